/* Any bytes as saved edits for the frozen level. */
#include "fuzz/fuzz.h"
#include "support/exercise.h"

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

static void load(const uint8_t *save, size_t size, bool take_rest) {
    static tl_file *file;
    if (!file)
        file = tl_file_open(&(tl_file_desc){.path = "tests/frozen/version-1.bin"}, NULL);
    tl_level *level = tl_level_open(file, "map", NULL);
    REQUIRE(level != NULL);
    if (tl_load_edits(level, save, size, &(tl_load_options){.take_rest = take_rest}, NULL)) {
        exercise_reading(level);
        exercise_playing(level);
    } else {
        REQUIRE(tl_revision(level) == 0);
    }
    tl_close(level);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    load(bytes, size, false);
    uint8_t *save = size >= 16 ? malloc(size) : NULL;
    if (save) {
        seal(memcpy(save, bytes, size), size);
        load(save, size, true);
    }
    free(save);
    return 0;
}
