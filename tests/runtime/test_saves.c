/* Saves on the map that they were made of, and damaged saves. */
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

static void a_load_gives_back_every_cell(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        const saved_edits save = save_and_close(played_level(seed, (int)seed, &model));
        tl_level *level = played_level(seed + 1000, (int)(seed % 4) * 15, &other);
        const tl_snapshot before = seed % 3 ? tl_take_snapshot(level) : 0;
        assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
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
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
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
    assert_int_equal(load_status(level, frozen, sizeof frozen - 1), TL_OK);
    assert_level_is(level, &model);
    tl_close(level);
}

static void every_cut_and_altered_byte_is_refused(void **state) {
    (void)state;
    const saved_edits save = small_save();
    tl_level *level = played_level(7, 20, &other);
    const uint64_t revision = tl_revision(level);
    assert_int_equal(load_status(level, NULL, 0), TL_ERROR_CUT_SHORT);
    assert_int_equal(load_status(level, "<map>", 5), TL_ERROR_FOREIGN);
    for (size_t at = 0; at < save.size; at++) {
        assert_int_equal(load_status(level, save.bytes, at), TL_ERROR_CUT_SHORT);
        for (unsigned flip = 1; flip < 256; flip++) {
            save.bytes[at] ^= (uint8_t)flip;
            assert_int_not_equal(load_status(level, save.bytes, save.size), TL_OK);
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
    seal_save(bytes, size);
    const uint64_t revision = tl_revision(level);
    const bool loaded =
        tl_load_edits(level, bytes, size, &(tl_load_options){.take_rest = true}, NULL);
    free(bytes);
    assert_true(loaded || tl_revision(level) == revision);
    if (loaded) {
        const saved_edits again = save_edits(level);
        assert_int_equal(load_status(level, again.bytes, again.size), TL_OK);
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
    seal_save(grown, size);
    tl_level *level = played_level(0, 0, &other);
    assert_int_equal(load_status(level, grown, sizeof grown), TL_OK);
    assert_level_is(level, &model);
    grown[save.size] = 'Z';
    seal_save(grown, size);
    assert_int_equal(load_status(level, grown, size), TL_ERROR_NEWER);
    save.bytes[TL_I_SAVE_CHECKED_FROM]++;
    seal_save(save.bytes, save.size);
    assert_int_equal(load_status(level, save.bytes, save.size), TL_ERROR_NEWER);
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
            status = load_status(level, save.bytes, save.size);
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
    };
    return cmocka_run_group_tests(tests, open_file, close_file);
}
