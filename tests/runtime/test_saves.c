#include "edit/saves.h"
#include "support/editing.h"
#include "tiledc/path.h"

#include <stdlib.h>
#include <string.h>

static ledger account;
static tl_file *file;
static level_model model, other;

static int open_file(void **state) {
    (void)state;
    file = open_with_ledger(editing_map(), &account);
    return 0;
}

static int close_file(void **state) {
    (void)state;
    tl_file_close(file);
    return 0;
}

static tl_level *played_level(uint64_t seed, int edits, level_model *result) {
    tl_level *level = tl_level_open(file, NULL, NULL);
    read_model(level, result);
    for (int i = 0; i < edits; i++)
        assert_true(edit_at_random(level, result, &seed));
    return level;
}

static saved_edits save_and_close(tl_level *level) {
    const saved_edits save = save_edits(level);
    tl_close(level);
    return save;
}

static tl_status load(tl_level *level, const void *bytes, size_t size) {
    tl_error error = {0};
    const bool loaded = tl_load_edits(level, bytes, size, NULL, &error);
    assert_int_equal(loaded, error.status == TL_OK);
    return error.status;
}

/* Gives altered bytes the size and checksum that let them past the first check. */
static void seal(uint8_t *bytes, size_t size) {
    const uint32_t length = (uint32_t)size;
    const uint64_t checksum = tl_i_save_checksum(bytes, size);
    memcpy(bytes + 4, &length, sizeof length);
    memcpy(bytes + 8, &checksum, sizeof checksum);
}

static void a_load_gives_back_every_cell(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        const saved_edits save = save_and_close(played_level(seed, (int)seed, &model));
        tl_level *level = played_level(seed + 1000, (int)(seed % 4) * 15, &other);
        const tl_snapshot before = seed % 3 ? tl_take_snapshot(level) : 0;
        assert_int_equal(load(level, save.bytes, save.size), TL_OK);
        assert_level_is(level, &model);

        const saved_edits again = save_edits(level);
        assert_int_equal(again.size, save.size);
        assert_memory_equal(again.bytes, save.bytes, save.size);
        assert_level_is(level, tl_restore_snapshot(level, before) ? &other : &model);
        free(again.bytes);
        free(save.bytes);
        tl_close(level);
    }
}

static void a_save_is_small_and_keeps_to_its_buffer(void **state) {
    (void)state;
    tl_level *level = played_level(0, 0, &model);
    const size_t empty = tl_save_edits(level, NULL, 0);
    assert_in_range(empty, 1, 128);
    assert_true(tl_set_gid(level, GROUND, 3, 3, 12));
    assert_true(tl_set_gid(level, GROUND, TL_CELL_LIMIT, -TL_CELL_LIMIT, 1));
    const saved_edits save = save_edits(level);
    assert_in_range(save.size - empty, 1, 40);
    assert_int_equal(load(level, save.bytes, save.size), TL_OK);
    assert_int_equal(tl_gid_at(level, GROUND, TL_CELL_LIMIT, -TL_CELL_LIMIT), 1);
    for (size_t capacity = 0; capacity < save.size; capacity++) {
        memset(save.bytes, 0xEE, save.size);
        assert_int_equal(tl_save_edits(level, save.bytes, capacity), save.size);
        for (size_t i = capacity; i < save.size; i++)
            assert_int_equal(save.bytes[i], 0xEE);
    }
    free(save.bytes);
    tl_close(level);
}

/* A save with a section of every kind. */
static saved_edits small_save(void) {
    tl_level *level = played_level(0, 0, &model);
    const tl_layer added = tl_add_layer(level, "top", true);
    assert_true(tl_fill(level, GROUND, (tl_rect){14, 2, 4, 1}, 0));
    assert_true(tl_set_gids(level, added, (tl_rect){-1, -1, 3, 1},
                            (uint32_t[]){10 | TL_FLIP_HORIZONTAL, 3, 4}));
    assert_true(tl_set_layer_opacity(level, GROUP, 0.25f));
    assert_true(tl_set_layer_offset(level, added, (tl_point){1.5, -2}));
    assert_true(tl_set_layer_tint(level, THINGS, (tl_color){1, 2, 3, 4}));
    assert_true(tl_set_layer_visible(level, DETAILS, false));
    assert_true(tl_set_object_visible(level, 12, true));
    read_model(level, &model);
    return save_and_close(level);
}

static void the_first_version_loads_for_ever(void **state) {
    (void)state;
    static const char frozen[] =
        "\x89\x54\x4c\x53\xd8\x00\x00\x00\xcb\xa0\xa0\xf9\xb0\x89\x54\xa9\x01\x4d\x08\x00\x00\x00"
        "\x6d\x61\x70\x2e\x74\x6d\x78\x00\x54\x15\x00\x00\x00\x02\x00\x00\x61\x2e\x70\x6e\x67\x00"
        "\x61\x00\x00\x00\x62\x2e\x70\x6e\x67\x00\x62\x00\x4c\x2f\x00\x00\x00\x04\x01\x01\x67\x72"
        "\x6f\x75\x6e\x64\x00\x00\x04\x02\x67\x72\x6f\x75\x70\x00\x00\x01\x03\x67\x72\x6f\x75\x70"
        "\x2f\x64\x65\x74\x61\x69\x6c\x73\x00\x00\x02\x04\x74\x68\x69\x6e\x67\x73\x00\x00\x43\x0e"
        "\x00\x00\x00\x01\x00\x00\xb4\x01\x01\xc0\x06\x02\x00\x7c\x05\xf4\x06\x50\x07\x00\x00\x00"
        "\x02\x01\x80\x80\x80\xf4\x03\x50\x03\x00\x00\x00\x03\x00\x01\x50\x06\x00\x00\x00\x04\x02"
        "\x83\x84\x84\x20\x41\x05\x00\x00\x00\x74\x6f\x70\x00\x01\x50\x0d\x00\x00\x00\x05\x03\x80"
        "\x80\x80\xfe\x03\x04\x80\x80\x80\x80\x0c\x43\x12\x00\x00\x00\x05\x01\x01\xf8\x07\x03\x28"
        "\x01\x02\x00\xbc\x07\x03\x10\x02\x02\x03\x34\x4f\x02\x00\x00\x00\x0c\x01";
    free(small_save().bytes);
    tl_level *level = played_level(0, 0, &other);
    assert_int_equal(load(level, frozen, sizeof frozen - 1), TL_OK);
    assert_level_is(level, &model);
    tl_close(level);
}

static void every_cut_and_altered_byte_is_refused(void **state) {
    (void)state;
    const saved_edits save = small_save();
    tl_level *level = played_level(7, 20, &other);
    const uint64_t revision = tl_revision(level);
    assert_int_equal(load(level, NULL, 0), TL_ERROR_CUT_SHORT);
    assert_int_equal(load(level, "<map>", 5), TL_ERROR_FOREIGN);
    for (size_t at = 0; at < save.size; at++) {
        assert_int_equal(load(level, save.bytes, at), TL_ERROR_CUT_SHORT);
        for (unsigned flip = 1; flip < 256; flip++) {
            save.bytes[at] ^= (uint8_t)flip;
            assert_int_not_equal(load(level, save.bytes, save.size), TL_OK);
            save.bytes[at] ^= (uint8_t)flip;
        }
    }
    assert_int_equal(tl_revision(level), revision);
    assert_level_is(level, &other);
    free(save.bytes);
    tl_close(level);
}

/* Whatever loads must save and load again, and whatever does not must change nothing. */
static bool try_sealed(tl_level *level, const saved_edits *save, size_t size) {
    uint8_t *bytes = memcpy(malloc(size), save->bytes, size);
    seal(bytes, size);
    const uint64_t revision = tl_revision(level);
    const bool loaded =
        tl_load_edits(level, bytes, size, &(tl_load_options){.take_rest = true}, NULL);
    free(bytes);
    assert_int_equal(tl_revision(level) != revision, loaded);
    if (loaded) {
        const saved_edits again = save_edits(level);
        assert_int_equal(load(level, again.bytes, again.size), TL_OK);
        free(again.bytes);
    }
    return loaded;
}

static void any_bytes_with_a_right_checksum_are_safe(void **state) {
    (void)state;
    const saved_edits save = small_save();
    tl_level *level = played_level(8, 20, &other);
    const tl_snapshot before = tl_take_snapshot(level);
    size_t loaded = 0;
    for (size_t at = TL_I_SAVE_CHECKED_FROM; at < save.size; at++) {
        loaded += try_sealed(level, &save, at);
        for (unsigned flip = 1; flip < 256; flip++) {
            save.bytes[at] ^= (uint8_t)flip;
            loaded += try_sealed(level, &save, save.size);
            save.bytes[at] ^= (uint8_t)flip;
        }
    }
    assert_in_range(loaded, 1000, save.size * 200);
    assert_true(tl_restore_snapshot(level, before));
    assert_level_is(level, &other);
    free(save.bytes);
    tl_close(level);
}

static void later_sections_are_skipped_unless_required(void **state) {
    (void)state;
    const saved_edits save = small_save();
    const uint8_t section[] = {'z', 2, 0, 0, 0, 9, 9};
    uint8_t grown[512] = {0};
    const size_t size = save.size + sizeof section;
    memcpy(grown, save.bytes, save.size);
    memcpy(grown + save.size, section, sizeof section);
    seal(grown, size);
    tl_level *level = played_level(0, 0, &other);
    assert_int_equal(load(level, grown, sizeof grown), TL_OK);
    assert_level_is(level, &model);
    grown[save.size] = 'Z';
    seal(grown, size);
    assert_int_equal(load(level, grown, size), TL_ERROR_NEWER);
    save.bytes[TL_I_SAVE_CHECKED_FROM]++;
    seal(save.bytes, save.size);
    assert_int_equal(load(level, save.bytes, save.size), TL_ERROR_NEWER);
    free(save.bytes);
    tl_close(level);
}

static void each_allocation_of_a_load_may_fail(void **state) {
    (void)state;
    const saved_edits save = save_and_close(played_level(9, 60, &model));
    const size_t bytes = account.bytes;
    for (int played = 0; played < 2; played++) {
        tl_status status = TL_ERROR_MEMORY;
        size_t allowed = 0;
        for (; status == TL_ERROR_MEMORY; allowed++) {
            tl_level *level = played_level(10, played * 20, &other);
            assert_true(!played || tl_take_snapshot(level));
            const uint64_t revision = tl_revision(level);
            account.allowed = allowed;
            status = load(level, save.bytes, save.size);
            account.allowed = SIZE_MAX;
            assert_int_equal(tl_revision(level) == revision, status != TL_OK);
            assert_level_is(level, status == TL_OK ? &model : &other);
            tl_close(level);
            assert_int_equal(account.bytes, bytes);
        }
        assert_int_equal(status, TL_OK);
        assert_true(allowed > 20);
    }
    free(save.bytes);
}

static void play_on_damaged_level(tl_level *level, const saved_edits *save) {
    static uint64_t memory[8192];
    const tl_path_rules rules = {TL_EIGHT_WAY, {-4, -4, 30, 30}, .walls = DETAILS, .costs = GROUND};
    tl_pathfinder *finder = tl_pathfinder_init(level, &rules, memory, sizeof memory);
    const tl_path_query query = {{0, 0}, {20, 18}, .nearest = true};
    assert_true(tl_find_path(finder, &query, NULL, 0).count > 0);
    const saved_edits before = save_edits(level);
    const tl_snapshot snapshot = tl_take_snapshot(level);
    tl_load_edits(level, save->bytes, save->size, &(tl_load_options){.take_rest = true}, NULL);
    tl_fill(level, DETAILS, (tl_rect){-99, -99, 999, 999}, 0);
    tl_fill(level, GROUND, (tl_rect){10, 10, 9, 9}, 9);
    assert_true(tl_find_path(finder, &query, NULL, 0).count > 0);
    free(save_edits(level).bytes);
    assert_true(tl_restore_snapshot(level, snapshot));
    const saved_edits after = save_edits(level);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.bytes, before.bytes, before.size);
    free(before.bytes);
    free(after.bytes);
}

static void a_damaged_level_is_safe_to_edit(void **state) {
    (void)state;
    const saved_edits save = small_save();
    size_t size;
    const char *whole = get_bytes("map.bin", &size);
    uint8_t *bytes = malloc(size);
    uint64_t seed = 11;
    for (size_t i = 0; i < 3 * size; i++) {
        memcpy(bytes, whole, size);
        bytes[i / 3] = (uint8_t)(i % 3 == 0 ? 0xFF : i % 3 == 1 ? 0x7F : random_below(&seed, 8));
        tl_file *damaged = tl_file_open(&(tl_file_desc){.bytes = bytes, .size = size}, NULL);
        tl_level *level = tl_level_open(damaged, NULL, NULL);
        if (level)
            play_on_damaged_level(level, &save);
        tl_close(level);
        tl_file_close(damaged);
    }
    free(bytes);
    free(save.bytes);
}

static const char *tileset(int first_gid, const char *name, const char *image) {
    return text("<tileset firstgid='%d' name='%s' tilewidth='8' tileheight='8'>"
                "<image source='%s'/></tileset>",
                first_gid, name, image);
}

static const char *layer(int id, const char *name, const char *cells) {
    return text("<layer id='%d' name='%s' width='3' height='1'><data encoding='csv'>%s</data>"
                "</layer>",
                id, name, cells);
}

static tl_level *version(const char *name, const char *tilesets, const char *layers) {
    put_text(name, text("<map orientation='orthogonal' width='3' height='1' tilewidth='8' "
                        "tileheight='8'>%s%s</map>",
                        tilesets, layers));
    return compile(name);
}

static saved_edits save_before_patch(void) {
    put_sheet("rock.png", 8, 8, 4, 1);
    put_sheet("wood.png", 8, 8, 4, 1);
    put_sheet("less.png", 8, 8, 2, 1);
    tl_level *level = version(
        "game.tmx", text("%s%s", tileset(1, "rock", "rock.png"), tileset(5, "wood", "wood.png")),
        text("%s%s%s<objectgroup id='4' name='things'><object id='5'/><object id='6'/>"
             "</objectgroup>",
             layer(1, "low", "1,1,1"), layer(2, "high", "0,0,0"), layer(3, "idle", "0,0,0")));
    assert_true(
        tl_set_gids(level, 1, (tl_rect){0, 0, 2, 1}, (uint32_t[]){4 | TL_FLIP_VERTICAL, 6}));
    assert_true(tl_set_gid(level, 2, 0, 0, 2));
    assert_true(tl_set_layer_opacity(level, 2, 0.5f));
    assert_true(tl_set_object_visible(level, 6, false));
    return save_and_close(level);
}

static void a_save_survives_a_patch(void **state) {
    (void)state;
    const saved_edits save = save_before_patch();
    /* Tilesets move, and one is renamed and one repainted. A layer is made anew, another renamed.
     */
    tl_level *level = version(
        "game.tmx",
        text("%s%s%s", tileset(1, "new", "less.png"), tileset(3, "timber", "wood.png"),
             tileset(20, "rock", "a.png")),
        text("<objectgroup id='4' name='things'><object id='6'/></objectgroup>%s"
             "<layer id='2' name='upper' width='3' height='1' offsetx='7'><data encoding='csv'>"
             "0,0,0</data></layer>%s",
             layer(1, "low, old", "1,1,1"), layer(9, "low", "1,1,2")));
    assert_int_equal(load(level, save.bytes, save.size), TL_OK);
    const tl_layer low = tl_layer_named(level, "low"), upper = tl_layer_named(level, "upper");
    assert_int_equal(tl_gid_at(level, low, 0, 0), 23 | TL_FLIP_VERTICAL);
    assert_int_equal(tl_gid_at(level, low, 1, 0), 4);
    assert_int_equal(tl_gid_at(level, low, 2, 0), 2);
    assert_int_equal(tl_gid_at(level, tl_layer_named(level, "low, old"), 0, 0), 1);
    assert_int_equal(tl_gid_at(level, upper, 0, 0), 21);
    assert_true(tl_layer_get(level, upper).own.opacity == 0.5f);
    assert_true(tl_layer_get(level, upper).own.offset.x == 7);
    assert_false(tl_object_with_id(level, 6).visible);
    free(save.bytes);
    tl_close(level);
}

static void note_misfit(void *user, const tl_misfit *misfit) {
    const char **log = user;
    static const char *const kinds[] = {"map", "layer", "tile", "object"};
    *log = text("%s%s '%s' %u at %u %d %d; ", *log, kinds[misfit->kind], misfit->name, misfit->id,
                misfit->layer, misfit->cell.x, misfit->cell.y);
}

static void misfits_are_named_and_change_nothing_unless_asked(void **state) {
    (void)state;
    const saved_edits save = save_before_patch();
    /* "idle" has taken the id of "high", as in files whose ids tiledc hands out. */
    tl_level *level = version(
        "game.tmx", text("%s%s", tileset(1, "rock", "less.png"), tileset(3, "wood", "wood.png")),
        text("%s%s", layer(1, "low", "1,1,1"), layer(2, "idle", "0,0,0")));
    const char *log = "";
    tl_load_options options = {.report = note_misfit, .user = (void *)&log};
    tl_error error;
    assert_false(tl_load_edits(level, save.bytes, save.size, &options, &error));
    assert_int_equal(error.status, TL_ERROR_NOT_FOUND);
    assert_string_equal(error.message, "the map lacks saved tile 3 of a tileset: rock");
    assert_string_equal(log,
                        "tile 'rock' 3 at 1 0 0; layer 'high' 2 at 0 0 0; object '' 6 at 0 0 0; ");
    assert_int_equal(tl_revision(level), 0);
    assert_int_equal(tl_gid_at(level, 1, 1, 0), 1);

    const char *first_log = log;
    log = "";
    options.take_rest = true;
    assert_true(tl_load_edits(level, save.bytes, save.size, &options, &error));
    assert_string_equal(log, first_log);
    assert_int_equal(tl_gid_at(level, 1, 0, 0), 1);
    assert_int_equal(tl_gid_at(level, 1, 1, 0), 4);
    assert_int_equal(tl_gid_at(level, 2, 0, 0), 0);
    tl_close(level);

    level = version("sequel.tmx", "", "");
    assert_false(tl_load_edits(level, save.bytes, save.size, NULL, &error));
    assert_contains(error.message, "another map: game");
    free(save.bytes);
    tl_close(level);
}

static void twins_keep_their_order(void **state) {
    (void)state;
    const char *twin_sets = text("%s%s", tileset(1, "a", "a.png"), tileset(9, "a", "a.png"));
    tl_level *level = version("twins.tmx", twin_sets,
                              text("%s%s", layer(1, "x", "0,0,0"), layer(2, "x", "0,0,0")));
    assert_true(tl_set_gid(level, 2, 0, 0, 10));
    const saved_edits save = save_and_close(level);
    level = version("twins.tmx", twin_sets,
                    text("%s%s", layer(7, "x", "0,0,0"), layer(8, "x", "0,0,0")));
    assert_int_equal(load(level, save.bytes, save.size), TL_OK);
    assert_int_equal(tl_gid_at(level, 1, 0, 0), 0);
    assert_int_equal(tl_gid_at(level, 2, 0, 0), 10);
    free(save.bytes);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_gives_back_every_cell),
        cmocka_unit_test(a_save_is_small_and_keeps_to_its_buffer),
        cmocka_unit_test(the_first_version_loads_for_ever),
        cmocka_unit_test(every_cut_and_altered_byte_is_refused),
        cmocka_unit_test(any_bytes_with_a_right_checksum_are_safe),
        cmocka_unit_test(later_sections_are_skipped_unless_required),
        cmocka_unit_test(each_allocation_of_a_load_may_fail),
        cmocka_unit_test(a_damaged_level_is_safe_to_edit),
        cmocka_unit_test(a_save_survives_a_patch),
        cmocka_unit_test(misfits_are_named_and_change_nothing_unless_asked),
        cmocka_unit_test(twins_keep_their_order),
    };
    return cmocka_run_group_tests(tests, open_file, close_file);
}
