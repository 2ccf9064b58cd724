#include "level/internal.h"
#include "support/editing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ledger account;
static tl_file *file;
static tl_level *level;
static size_t bytes_of_file;
static level_model model, original;

static int open_file(void **state) {
    (void)state;
    file = open_with_ledger(editing_map(), &account);
    bytes_of_file = account.bytes;
    return 0;
}

static int close_file(void **state) {
    (void)state;
    tl_file_close(file);
    return 0;
}

static int open_level(void **state) {
    (void)state;
    account.allowed = SIZE_MAX;
    level = tl_level_open(file, NULL, NULL);
    read_model(level, &original);
    model = original;
    return 0;
}

static int close_level(void **state) {
    (void)state;
    tl_close(level);
    return account.bytes != bytes_of_file;
}

static uint64_t stamp_of(const tl_level *of, tl_layer layer) {
    return of->overlay ? of->overlay->layers[layer - 1].stamp : 0;
}

/* A reader that copies only what the feed names. */
static void follow_feed(level_model *copy, uint64_t *revision, const level_model *now) {
    tl_change change;
    while (tl_next_change(level, revision, &change)) {
        if (change.kind == TL_CHANGED_ALL) {
            *copy = *now;
        } else if (change.kind == TL_CHANGED_OBJECT) {
            assert_int_equal(change.layer, THINGS);
            const uint32_t object = change.object - FIRST_OBJECT;
            copy->objects_visible[object] = now->objects_visible[object];
        } else if (change.kind == TL_CHANGED_LAYER) {
            copy->layer_count = now->layer_count;
            memcpy(&copy->layers[change.layer - 1], &now->layers[change.layer - 1],
                   offsetof(model_layer, gids));
        } else {
            const int32_t x = change.cells.x - MODEL_EDGE, top = change.cells.y - MODEL_EDGE;
            for (int32_t y = top; y < top + change.cells.height; y++)
                memcpy(&copy->layers[change.layer - 1].gids[y][x],
                       &now->layers[change.layer - 1].gids[y][x],
                       (size_t)change.cells.width * sizeof(uint32_t));
        }
    }
}

static void edits_match_a_plain_array(void **state) {
    (void)state;
    tl_level *sibling = tl_level_open(file, NULL, NULL);
    uint64_t seed = 1;
    for (int i = 0; i < 1500; i++) {
        assert_true(edit_at_random(level, &model, &seed));
        assert_level_is(level, &model);
    }
    assert_level_is(sibling, &original);
    assert_true(tl_revert_edits(level));
    assert_level_is(level, &original);
    tl_close(sibling);
}

static void readers_follow_the_feed_at_their_own_pace(void **state) {
    (void)state;
    static level_model copies[3];
    const int paces[3] = {1, 37, 1900};
    uint64_t revisions[3] = {0}, seed = 2;
    copies[0] = copies[1] = copies[2] = original;
    for (int i = 1; i <= 2000; i++) {
        assert_true(edit_at_random(level, &model, &seed));
        for (int reader = 0; reader < 3; reader++) {
            if (i % paces[reader] == 0) {
                follow_feed(&copies[reader], &revisions[reader], &model);
                assert_level_is(level, &copies[reader]);
            }
        }
    }
}

static void the_feed_names_only_what_changed(void **state) {
    (void)state;
    const tl_layer layer = tl_add_layer(level, "top", false);
    assert_true(tl_fill(level, layer, (tl_rect){-3, 14, 5, 4}, 2));
    uint64_t revision = tl_revision(level);
    assert_true(tl_fill(level, layer, (tl_rect){-3, 14, 5, 4}, 2));
    assert_true(tl_set_gid(level, layer, 0, 15, 2));
    assert_true(tl_set_gid(level, layer, 9, 9, TL_FLIP_VERTICAL));
    assert_true(tl_set_layer_visible(level, layer, true));
    assert_true(tl_set_layer_tint(level, layer, (tl_color){255, 255, 255, 255}));
    assert_true(tl_set_layer_offset(level, layer, (tl_point){-0.0, 0}));
    assert_true(tl_set_object_visible(level, FIRST_OBJECT, true));
    assert_true(tl_fill(level, layer, (tl_rect){0, 0, -1, 5}, 1));
    assert_int_equal(tl_revision(level), revision);

    assert_true(tl_fill(level, layer, (tl_rect){INT32_MIN / 2, -99, INT32_MAX, INT32_MAX}, 0));
    tl_change change;
    assert_true(tl_next_change(level, &revision, &change));
    assert_memory_equal(&change.cells, &((tl_rect){-3, 14, 5, 4}), sizeof change.cells);
    assert_false(tl_next_change(level, &revision, &change));
}

static void stamps_depend_on_content_alone(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++)
        assert_true(edit_at_random(level, &model, &seed));
    const tl_rect whole = {MODEL_EDGE, MODEL_EDGE, MODEL_SIDE, MODEL_SIDE};
    tl_level *twin = tl_level_open(file, NULL, NULL);
    assert_true(tl_set_gids(twin, GROUND, whole, model.layers[GROUND - 1].gids[0]));
    assert_int_not_equal(stamp_of(level, GROUND), 0);
    assert_int_equal(stamp_of(twin, GROUND), stamp_of(level, GROUND));
    for (int32_t i = -2; i < 3; i++)
        assert_int_equal(tl_i_chunk_at(twin, GROUND, i, -i).stamp,
                         tl_i_chunk_at(level, GROUND, i, -i).stamp);
    assert_true(tl_set_gids(twin, GROUND, whole, original.layers[GROUND - 1].gids[0]));
    assert_int_equal(stamp_of(twin, GROUND), 0);
    tl_close(twin);
}

static void bad_arguments_change_nothing(void **state) {
    (void)state;
    const tl_rect pair = {40, 40, 2, 1};
    const tl_layer_record before = *tl_i_layer(level, GROUND);
    assert_false(tl_set_gid(NULL, GROUND, 0, 0, 1));
    assert_false(tl_set_gid(level, 0, 0, 0, 1));
    assert_false(tl_set_gid(level, THINGS, 0, 0, 1));
    assert_false(tl_set_gid(level, EDITING_LAYERS + 1, 0, 0, 1));
    assert_false(tl_set_gid(level, GROUND, 0, 0, EDITING_GIDS + 1));
    assert_false(tl_set_gid(level, GROUND, TL_CELL_LIMIT + 1, 0, 1));
    assert_false(tl_set_gid(level, GROUND, 0, INT32_MIN, 1));
    assert_false(tl_set_gids(level, GROUND, pair, (uint32_t[]){9, EDITING_GIDS + 1}));
    assert_false(tl_set_gids(level, GROUND, pair, NULL));
    assert_false(tl_fill(level, GROUND, (tl_rect){0, 0, 65536, 65536}, 1));
    assert_false(tl_fill(level, GROUND, (tl_rect){INT32_MAX, 0, INT32_MAX, 1}, 1));
    assert_false(tl_set_layer_visible(level, 0, false));
    assert_false(tl_set_layer_opacity(level, GROUND, NAN));
    assert_false(tl_set_layer_offset(level, GROUND, (tl_point){0, 1e300}));
    assert_false(tl_set_object_visible(level, 99, false));
    assert_false(tl_restore_snapshot(level, 0));
    assert_int_equal(tl_revision(level), 0);
    assert_memory_equal(tl_i_layer(level, GROUND), &before, sizeof before);
    assert_level_is(level, &original);
}

static void appearance_reaches_a_groups_members(void **state) {
    (void)state;
    assert_true(tl_set_layer_opacity(level, GROUP, 0.5f));
    assert_true(tl_set_layer_offset(level, GROUP, (tl_point){3, -4}));
    assert_true(tl_set_layer_visible(level, GROUP, false));
    const tl_appearance inner = tl_layer_get(level, DETAILS).effective;
    assert_true(inner.opacity == 0.25f && inner.offset.y == -4 && !inner.visible);
    assert_true(tl_set_layer_opacity(level, GROUND, 7));
    assert_true(tl_layer_get(level, GROUND).own.opacity == 1);
}

static void a_large_tile_widens_the_reach_until_it_is_taken_back(void **state) {
    (void)state;
    const tl_layer_record before = *tl_i_layer(level, GROUND);
    const tl_snapshot snapshot = tl_take_snapshot(level);
    for (int round = 0; round < 2; round++) {
        assert_true(tl_set_gid(level, GROUND, 100, 100, 9));
        assert_true(tl_i_layer(level, GROUND)->flags & TL_LAYER_IRREGULAR);
        assert_true(tl_i_layer(level, GROUND)->reach[1] <= -24);
        assert_true(tl_restore_snapshot(level, snapshot));
        assert_memory_equal(tl_i_layer(level, GROUND), &before, sizeof before);
    }
}

static void layers_pay_only_for_chunks_that_hold_something(void **state) {
    (void)state;
    const int32_t ends[] = {-32768, 32767, -TL_CELL_LIMIT, TL_CELL_LIMIT};
    for (int i = 0; i < 16; i++)
        assert_true(tl_set_gid(level, GROUND, ends[i / 4], ends[i % 4], 1 + (uint32_t)i % 8));
    for (int i = 0; i < 16; i++)
        assert_int_equal(tl_gid_at(level, GROUND, ends[i / 4], ends[i % 4]), 1 + i % 8);
    assert_in_range(account.bytes - bytes_of_file, 0, 64 << 10);

    static const uint32_t nothing[256 * 256];
    const size_t allocations = account.allocations;
    assert_true(tl_set_gids(level, GROUND, (tl_rect){100, 100, 256, 256}, nothing));
    assert_true(tl_fill(level, GROUND, (tl_rect){100, 100, 30000, 30000}, 0));
    assert_int_equal(account.allocations, allocations);

    for (int32_t x = 100; x < 100000; x += 7) {
        assert_true(tl_set_gid(level, GROUND, x, 0, 1));
        assert_true(tl_set_gid(level, GROUND, x, 0, 0));
    }
    assert_in_range(account.bytes - bytes_of_file, 0, 96 << 10);
}

static void snapshots_restore_in_any_order(void **state) {
    (void)state;
    enum { HELD = 12 };
    static level_model models[HELD], copy, saved_model;
    saved_edits save = {0};
    tl_snapshot snapshots[HELD] = {0};
    uint64_t seed = 4, revision = 0;
    copy = original;
    for (int i = 0; i < 4000; i++) {
        const uint32_t choice = random_below(&seed, 12), slot = random_below(&seed, HELD);
        const tl_snapshot old = snapshots[slot];
        if (choice < 3) {
            snapshots[slot] = choice ? tl_take_snapshot(level) : 0;
            models[slot] = model;
            tl_drop_snapshot(level, old);
            tl_drop_snapshot(level, old);
            assert_false(tl_restore_snapshot(level, old));
        } else if (choice < 5 && old) {
            account.allowed = 0;
            assert_true(tl_restore_snapshot(level, old));
            account.allowed = SIZE_MAX;
            model = models[slot];
        } else if (choice == 5 && slot < 3) {
            assert_true(tl_revert_edits(level));
            model = original;
        } else if (choice == 5 && slot == 3) {
            free(save.bytes);
            save = save_edits(level);
            saved_model = model;
        } else if (choice == 5 && slot < 7 && save.bytes) {
            assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
            model = saved_model;
        } else {
            assert_true(edit_at_random(level, &model, &seed));
        }
        follow_feed(&copy, &revision, &model);
        assert_true(memcmp((const char *)&copy, (const char *)&model, sizeof copy) == 0);
        assert_level_is(level, &model);
    }
    free(save.bytes);
}

static void loading_and_reverting_report_what_they_change(void **state) {
    (void)state;
    const tl_layer added = tl_add_layer(level, "top", true);
    const saved_edits save = save_edits(level);
    assert_true(tl_set_gid(level, added, 3, 4, 1));
    uint64_t revision = tl_revision(level);
    tl_change change;
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    assert_true(tl_next_change(level, &revision, &change) && change.layer == added);
    assert_memory_equal(&change.cells, &((tl_rect){3, 4, 1, 1}), sizeof change.cells);
    assert_false(tl_next_change(level, &revision, &change));

    assert_true(tl_revert_edits(level));
    assert_true(tl_next_change(level, &revision, &change) && change.kind == TL_CHANGED_ALL);
    assert_true(tl_set_object_visible(level, FIRST_OBJECT, false));
    revision = tl_revision(level);
    assert_true(tl_revert_edits(level));
    assert_true(tl_next_change(level, &revision, &change) && change.object == FIRST_OBJECT);
    assert_false(tl_next_change(level, &revision, &change));
    free(save.bytes);
}

static void rollback_does_not_grow_without_bound(void **state) {
    (void)state;
    const tl_snapshot start = tl_take_snapshot(level);
    tl_snapshot frames[8] = {0};
    uint64_t seed = 5;
    size_t most = 0;
    for (uint32_t frame = 0; frame < 30000; frame++) {
        tl_drop_snapshot(level, frames[frame % 8]);
        frames[frame % 8] = tl_take_snapshot(level);
        const tl_layer layer = tl_layer_named(level, "mispredicted");
        assert_true(tl_set_gid(level, layer ? layer : GROUND, (int32_t)random_below(&seed, 32),
                               (int32_t)random_below(&seed, 32), random_below(&seed, 9)));
        if (frame > 8 && frame % 5 == 0) {
            assert_true(tl_add_layer(level, "mispredicted", false));
            assert_true(tl_set_gid(level, GROUND, (int32_t)frame * 16, 0, 1));
            assert_true(tl_restore_snapshot(level, frames[(frame - random_below(&seed, 7)) % 8]));
        }
        most = account.bytes > most ? account.bytes : most;
    }
    assert_in_range(most - bytes_of_file, 0, 128 << 10);
    assert_true(tl_restore_snapshot(level, start));
    assert_level_is(level, &original);
}

static void a_snapshot_costs_what_changes(void **state) {
    (void)state;
    assert_true(tl_fill(level, GROUND, (tl_rect){0, 0, 512, 512}, 1));
    const size_t bytes = account.bytes;
    const tl_snapshot snapshot = tl_take_snapshot(level);
    for (uint32_t i = 0; i < 1000; i++)
        assert_true(tl_set_gid(level, GROUND, 300, 200, 2 + i % 2));
    assert_in_range(account.bytes - bytes, 0, 2048);
    uint64_t revision = tl_revision(level);
    assert_true(tl_restore_snapshot(level, snapshot));
    tl_change change;
    assert_true(tl_next_change(level, &revision, &change));
    assert_memory_equal(&change.cells, &((tl_rect){300, 200, 1, 1}), sizeof change.cells);
    assert_false(tl_next_change(level, &revision, &change));
}

static void a_reload_voids_snapshots(void **state) {
    (void)state;
    /* A reloaded file keeps a note of its successor, so this one is not the file of all tests. */
    ledger own_account;
    tl_file *own_file = open_with_ledger(editing_map(), &own_account);
    tl_level *own = tl_level_open(own_file, NULL, NULL);
    const tl_snapshot old = tl_take_snapshot(own);
    put_text("other.tmx", "<map orientation='orthogonal' width='1' height='1' tilewidth='8' "
                          "tileheight='8'/>");
    assert_int_equal(run("tiledc other.tmx -o other.bin").status, 0);
    assert_int_equal(tl_reload(own, scratch("other.bin"), NULL), TL_RELOAD_DONE);
    assert_false(tl_restore_snapshot(own, old));
    assert_int_not_equal(tl_take_snapshot(own), 0);
    assert_false(tl_restore_snapshot(own, old));
    tl_close(own);
    tl_file_close(own_file);
    assert_int_equal(own_account.bytes, 0);
}

static void another_levels_snapshot_is_refused(void **state) {
    (void)state;
    enum { LEVELS = 200 };
    tl_snapshot taken[LEVELS];
    const tl_snapshot own = tl_take_snapshot(level);
    for (int i = 0; i < LEVELS; i++) { /* most allocators give these one address */
        tl_level *other = tl_level_open(file, NULL, NULL);
        taken[i] = tl_take_snapshot(other);
        assert_false(tl_restore_snapshot(other, own));
        assert_false(i > 0 && tl_restore_snapshot(other, taken[i - 1]));
        tl_close(other);
    }
    for (int i = 0; i < LEVELS; i++) {
        assert_false(tl_restore_snapshot(level, taken[i]));
        tl_drop_snapshot(level, taken[i]);
    }
    assert_true(tl_restore_snapshot(level, own));
}

/* Dropping the newest first merges a large set into small ones, whose values must still win. */
static void the_oldest_snapshot_outlives_the_rest_in_any_order(void **state) {
    (void)state;
    enum { TAKEN = 97 };
    const uint32_t steps[] = {1, TAKEN - 1, 35};
    uint64_t seed = 6;
    for (size_t order = 0; order < sizeof steps / sizeof *steps; order++) {
        tl_snapshot taken[TAKEN];
        for (int i = 0; i < TAKEN; i++) {
            taken[i] = tl_take_snapshot(level);
            assert_true(edit_at_random(level, &model, &seed));
        }
        for (uint32_t i = 1; i < TAKEN; i++)
            tl_drop_snapshot(level, taken[i * steps[order] % TAKEN]);
        assert_true(tl_restore_snapshot(level, taken[0]));
        model = original;
        assert_level_is(level, &model);
    }
}

/* One step of a game: a snapshot, a revert or an edit. */
static bool play(uint64_t seed, tl_snapshot *snapshot, level_model *then) {
    const uint32_t choice = random_below(&seed, 16);
    if (choice > 3)
        return edit_at_random(level, &model, &seed);
    if (choice == 3) {
        if (!tl_revert_edits(level))
            return false;
        model = original;
        return true;
    }
    const tl_snapshot taken = tl_take_snapshot(level);
    if (taken) {
        *snapshot = taken;
        *then = model;
    }
    return taken != 0;
}

static void each_allocation_may_fail(void **state) {
    static level_model then;
    size_t failures = 0;
    for (uint64_t game = 0; game < 8; game++) {
        tl_snapshot snapshot = 0;
        for (uint64_t step = 0; step < 40; step++) {
            /* A failed call keeps what it prepared, so each try gets one allocation further. */
            for (size_t tries = 0;; tries++, failures++) {
                const uint64_t revision = tl_revision(level);
                const tl_layer_record record = *tl_i_layer(level, GROUND);
                account.allowed = tries < 24 ? tries > 0 : tries - 23;
                if (play(game * 100 + step, &snapshot, &then))
                    break;
                assert_int_equal(tl_revision(level), revision);
                assert_memory_equal(tl_i_layer(level, GROUND), &record, sizeof record);
                assert_level_is(level, &model);
            }
            assert_level_is(level, &model);
        }
        assert_true(tl_restore_snapshot(level, snapshot));
        assert_level_is(level, &then);
        assert_int_equal(close_level(state), 0);
        open_level(state);
    }
    assert_true(failures > 200);
}

static void added_layers_have_a_limit(void **state) {
    (void)state;
    for (tl_layer i = 1; i <= TL_ADDED_LAYER_LIMIT; i++)
        assert_int_equal(tl_add_layer(level, NULL, false), EDITING_LAYERS + i);
    assert_int_equal(tl_add_layer(level, "one more", false), 0);
}

static void a_level_is_made_over_a_tileset(void **state) {
    (void)state;
    put_text("tiles.tsx", "<tileset name='tiles' tilewidth='8' tileheight='8'>"
                          "<image source='a.png'/></tileset>");
    tl_level *tiles = compile("tiles.tsx");
    const tl_level_desc desc = {
        .orientation = TL_ISOMETRIC, .width = 3, .height = 2, .tile_width = 16};
    tl_level *made = tl_level_create(tl_file_of(tiles), &desc, NULL);
    assert_int_equal(tl_add_layer(made, "floor", false), 1);
    assert_true(tl_set_gids(made, 1, (tl_rect){0, 0, 3, 2}, (uint32_t[]){1, 2, 3, 4, 0, 8}));
    assert_int_equal(tl_gid_at(made, tl_layer_named(made, "floor"), 2, 1), 8);
    assert_int_equal(tl_tileset_named(made, "tiles").first_gid, 1);
    assert_false(tl_map_of(made).infinite);
    assert_near(tl_bounds(made).right, 40, 0);
    assert_near(tl_bounds(made).bottom, 20, 0);
    assert_near(tl_cell_center(made, 1, 0, 0).x, 16, 0);
    assert_int_equal(tl_layer_count(tiles), 0);
    tl_close(made);
    tl_close(tiles);
}

static void a_made_level_has_none_of_its_maps_content(void **state) {
    (void)state;
    tl_level *made = tl_level_create(file, &(tl_level_desc){0}, NULL);
    assert_true(tl_map_of(made).infinite);
    assert_int_equal(tl_layer_named(made, "ground"), 0);
    assert_int_equal(tl_all_objects(made).count, 0);
    assert_int_equal(tl_gid_at(made, tl_add_layer(made, "new", false), 1, 1), 0);
    tl_close(made);

    tl_error error;
    assert_null(tl_level_create(file, &(tl_level_desc){.width = -1, .height = 1}, &error));
    assert_int_equal(error.status, TL_ERROR_ARGUMENT);
    assert_null(tl_level_create(file, &(tl_level_desc){.map = "absent"}, &error));
    assert_int_equal(error.status, TL_ERROR_NOT_FOUND);
}

#define LEVEL_TEST(name) cmocka_unit_test_setup_teardown(name, open_level, close_level)

int main(void) {
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(edits_match_a_plain_array),
        LEVEL_TEST(readers_follow_the_feed_at_their_own_pace),
        LEVEL_TEST(the_feed_names_only_what_changed),
        LEVEL_TEST(stamps_depend_on_content_alone),
        LEVEL_TEST(bad_arguments_change_nothing),
        LEVEL_TEST(appearance_reaches_a_groups_members),
        LEVEL_TEST(a_large_tile_widens_the_reach_until_it_is_taken_back),
        LEVEL_TEST(layers_pay_only_for_chunks_that_hold_something),
        LEVEL_TEST(snapshots_restore_in_any_order),
        LEVEL_TEST(loading_and_reverting_report_what_they_change),
        LEVEL_TEST(rollback_does_not_grow_without_bound),
        LEVEL_TEST(a_snapshot_costs_what_changes),
        LEVEL_TEST(a_reload_voids_snapshots),
        LEVEL_TEST(another_levels_snapshot_is_refused),
        LEVEL_TEST(the_oldest_snapshot_outlives_the_rest_in_any_order),
        LEVEL_TEST(each_allocation_may_fail),
        LEVEL_TEST(added_layers_have_a_limit),
        LEVEL_TEST(a_level_is_made_over_a_tileset),
        LEVEL_TEST(a_made_level_has_none_of_its_maps_content),
    };
    return cmocka_run_group_tests(tests, open_file, close_file);
}
