/* Any bytes as saved edits for the frozen level, and as alterations to a save of its objects. */
#include "fuzz/fuzz.h"
#include "support/exercise.h"
#include "tiledc/game.h"

#include "edit/saves.h"

#include <stdlib.h>
#include <string.h>

/* Mutations would all stop at the checksum, which a stranger can compute too. */
static void seal(uint8_t *save, size_t size) {
    const uint32_t length = (uint32_t)size;
    memcpy(save + 4, &length, sizeof length);
    const uint64_t checksum = tl_i_save_checksum(save, size);
    memcpy(save + 8, &checksum, sizeof checksum);
}

static tl_level *open_level(void) {
    static tl_file *file;
    if (!file)
        file = tl_file_open(&(tl_file_desc){.path = "tests/frozen/version-1.bin"}, NULL);
    tl_level *level = tl_level_open(file, "map", NULL);
    REQUIRE(level != NULL);
    return level;
}

static void load(const uint8_t *save, size_t size, bool take_rest) {
    tl_level *level = open_level();
    if (tl_load_edits(level, save, size, &(tl_load_options){.take_rest = take_rest}, NULL)) {
        exercise_reading(level);
        exercise_playing(level);
    } else {
        REQUIRE(tl_revision(level) == 0);
    }
    tl_close(level);
}

static void load_game(tl_game *game, const uint8_t *save, size_t size) {
    const tl_level *before = tl_game_current(game);
    const uint64_t revision = tl_revision(before);
    if (tl_game_load(game, save, size, &(tl_load_options){.take_rest = true}, NULL))
        REQUIRE(tl_game_save(game, NULL, 0) > 0);
    else
        REQUIRE(tl_game_current(game) == before && tl_revision(before) == revision);
}

/* As a whole game's save, and as the section for another map in a sound one. */
static void load_into_game(const uint8_t *save, size_t size) {
    tl_game *game = tl_game_open(&(tl_file_desc){.path = "tests/frozen/version-1.bin"}, 1, NULL);
    const tl_file *file = tl_file_of(tl_game_current(game));
    REQUIRE(tl_game_enter(game, tl_map_at(file, tl_map_count(file) - 1).name, NULL) != NULL);
    const uint32_t length = (uint32_t)size;
    const size_t start = tl_game_save(game, NULL, 0), total = start + 1 + sizeof length + size;
    uint8_t *outer = malloc(total);
    if (outer && tl_game_save(game, outer, start)) {
        outer[start] = TL_I_SAVE_OTHER_MAP;
        memcpy(outer + start + 1, &length, sizeof length);
        memcpy(outer + total - size, save, size);
        seal(outer, total);
        load_game(game, outer, total);
    }
    load_game(game, save, size);
    free(outer);
    tl_game_close(game);
}

/* The first byte chooses the edits. Each three that follow give a place, and bits to flip there. */
static void alter_save_of_objects(const uint8_t *bytes, size_t size) {
    enum { HEADER_SIZE = 16, MOST_BYTES = 13 };
    tl_level *level = open_level();
    exercise_some_objects(level, bytes[0], 400);
    const size_t length = tl_save_edits(level, NULL, 0);
    uint8_t *save = malloc(length);
    if (save && tl_save_edits(level, save, length)) {
        for (size_t i = 1; i + 2 < size && i < MOST_BYTES; i += 3)
            save[HEADER_SIZE + (bytes[i] * 256u + bytes[i + 1]) % (length - HEADER_SIZE)] ^=
                bytes[i + 2];
        seal(save, length);
        load(save, length, true);
    }
    free(save);
    tl_close(level);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    load(bytes, size, false);
    if (size > 0 && size < 16)
        alter_save_of_objects(bytes, size);
    uint8_t *save = size >= 16 ? malloc(size) : NULL;
    if (save) {
        seal(memcpy(save, bytes, size), size);
        load(save, size, true);
        load_into_game(save, size);
    }
    free(save);
    return 0;
}
