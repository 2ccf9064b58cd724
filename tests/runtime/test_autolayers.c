/* Autolayers, through edits, snapshots and saves. */
#include "support/editing.h"
#include "support/wang_maps.h"

#include "tiledc/collide.h"

#include <stdlib.h>

enum { ROCK = 1, PICTURE = 2, SIZE = 24, CELLS = SIZE * SIZE };

static const tl_rect whole = {0, 0, SIZE, SIZE};

enum { NUMBERS = 5000 }; /* the gid of terrain 1 */

static tl_level *open_numbered(tl_layout layout, int size) {
    wang_map *map = new_wang_map(layout, TL_WANG_CORNER, 2);
    add_wang_pairs(map, 0xAA, 0, 1);
    add_wang_pairs(map, 0xAA, 1, 2);
    map->size = size;
    map->more = "<tileset firstgid='5000' name='numbers' tilewidth='16' tileheight='16'>"
                "<image source='wang.png'/></tileset>";
    return compile_wang_map(map);
}

static void check_picture(tl_level *level, tl_autolayer *shown, bool infinite) {
    assert_true(tl_update_autolayer(level, shown));
    uint8_t values[CELLS];
    for (int32_t i = 0; i < CELLS; i++) {
        const uint32_t gid = tl_gid_at(level, ROCK, i % SIZE, i / SIZE);
        values[i] = (uint8_t)(gid ? gid - NUMBERS + 1 : 0);
    }
    const tl_terrain terrain = {.area = whole, .values = values, .bordered = infinite};
    uint32_t gids[(SIZE + 2) * (SIZE + 2)];
    assert_true(tl_autotile(&shown->rules, &terrain, whole, gids));
    assert_layer_equals(level, shown->picture, tl_tiled_area(&shown->rules, &terrain), gids);
    assert_false(tl_layer_get(level, ROCK).own.visible);

    tl_point corners[6];
    tl_cell_outline(level, ROCK, 3, 4, corners);
    const tl_point middle = tl_cell_center(level, shown->picture, 3, 4);
    tl_point top = corners[0]; /* of a diamond; a square's top left */
    for (int i = 1; i < 4; i++)
        top = corners[i].x + 4 * corners[i].y < top.x + 4 * top.y ? corners[i] : top;
    assert_near(middle.x, top.x, 0);
    assert_near(middle.y, top.y, 0);

    const uint64_t revision = tl_revision(level);
    assert_true(tl_update_autolayer(level, shown));
    assert_int_equal(tl_revision(level), revision);
}

static void edit_numbers(tl_level *level, uint64_t *seed, int count) {
    for (int i = 0; i < count; i++) {
        const tl_cell cell = {(int32_t)random_below(seed, SIZE), (int32_t)random_below(seed, SIZE)};
        const uint32_t terrain = random_below(seed, 3);
        const tl_rect cells = {cell.x, cell.y, i % 9 ? 1 : SIZE - cell.x, 1};
        assert_true(tl_fill(level, ROCK, cells, terrain ? NUMBERS + terrain - 1 : 0));
    }
}

static void a_dual_picture_follows_its_cells(void **state) {
    (void)state;
    uint64_t seed = 4;
    EACH_MAP_LAYOUT(layout) {
        for (int way = 0; way < 2 && !is_hex(layout); way++) {
            tl_level *level = open_numbered(layout, way ? 0 : SIZE);
            tl_autolayer shown = {.cells = ROCK,
                                  .picture = (layout + (uint32_t)way) % 2 ? PICTURE : 0,
                                  .rules = {.set = tl_wang_set_named(level, "set"), .dual = true}};
            edit_numbers(level, &seed, 200);
            tl_snapshot snapshots[8];
            for (int round = 0; round < 8; round++) {
                snapshots[round] = tl_take_snapshot(level);
                check_picture(level, &shown, way);
                edit_numbers(level, &seed, round == 5 ? 3000 : 20);
            }
            for (int round = 0; round < 8; round++) {
                assert_true(tl_restore_snapshot(level, snapshots[(round * 3 + 2) % 8]));
                check_picture(level, &shown, way);
            }
            assert_true(tl_set_layer_offset(level, ROCK, (tl_point){3, -5}));
            check_picture(level, &shown, way);
            assert_true(tl_revert_edits(level));
            check_picture(level, &shown, way);
            assert_true(tl_layer_count(level) <= 3);
            tl_close(level);
        }
    }
}

static void a_background_tile_covers_a_finite_map(void **state) {
    (void)state;
    uint32_t table[16];
    for (uint32_t i = 0; i < 16; i++)
        table[i] = 100 + i;
    for (int size = 0; size <= 70; size += 70) {
        tl_level *level = open_numbered(TL_LAYOUT_SQUARE, size);
        tl_autolayer shown = {.cells = ROCK,
                              .rules = {.scheme = TL_SCHEME_CORNER16, .terrain = 1, .gids = table}};
        assert_true(tl_set_gid(level, ROCK, 5, 5, NUMBERS));
        assert_int_equal(tl_update_autolayer(level, &shown), size != 0);
        for (int32_t i = 0; size && i < 71 * 71; i++)
            assert_int_equal(tl_gid_at(level, shown.picture, i % 71, i / 71) == 100,
                             (i % 71 + 1) / 2 != 3 || (i / 71 + 1) / 2 != 3);
        tl_close(level);
    }
}

static void a_picture_keeps_to_cells_in_a_group(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_CORNER, 1);
    add_wang_pairs(map, 0xAA, 0, 1);
    map->more = "<group id='7' name='room'><layer id='8' name='rock' visible='0' width='1' "
                "height='1'><data encoding='csv'>1</data></layer></group>";
    map->size = 1;
    tl_level *level = compile_wang_map(map);
    tl_autolayer shown = {.cells = tl_layer_named(level, "rock"),
                          .picture = tl_layer_named(level, "picture"),
                          .rules = {.set = tl_wang_set_named(level, "set"), .dual = true}};
    const tl_snapshot start = tl_take_snapshot(level);
    for (int round = 0; round < 3; round++) {
        assert_true(round == 1 ? tl_set_layer_offset(level, tl_layer_named(level, "room"),
                                                     (tl_point){40, 0})
                               : tl_restore_snapshot(level, start));
        assert_true(tl_update_autolayer(level, &shown));
        tl_point corners[6];
        tl_cell_outline(level, shown.cells, 0, 0, corners);
        assert_near(tl_cell_center(level, shown.picture, 0, 0).x, corners[0].x, 0);
    }
    tl_close(level);
}

static uint8_t always_second(void *user, uint32_t gid) {
    (void)user;
    return gid ? 2 : 0;
}

static void collision_reads_the_cells_under_a_dual_picture(void **state) {
    (void)state;
    tl_level *level = open_numbered(TL_LAYOUT_SQUARE, 0);
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    uint32_t table[16] = {0};
    for (uint32_t i = 1; i < 16; i++)
        table[i] = 100 + i;
    tl_autolayer shown = {.cells = ROCK,
                          .rules = {.scheme = TL_SCHEME_CORNER16, .terrain = 1, .gids = table}};
    const int32_t far = 100000000;
    assert_true(tl_set_gid(level, ROCK, 0, 0, NUMBERS) && tl_set_gid(level, ROCK, far, far, 115));
    assert_true(tl_update_autolayer(level, &shown));
    const uint32_t around[] = {108, 104, 102, 101};
    assert_layer_equals(level, shown.picture, (tl_rect){0, 0, 2, 2}, around);
    assert_layer_equals(level, shown.picture, (tl_rect){far, far, 2, 2}, around);
    assert_int_equal(tl_solid_at(colliders, (tl_point){15, 15}, NULL).layer, ROCK);
    assert_int_equal(tl_solid_at(colliders, (tl_point){17, 17}, NULL).layer, 0);

    tl_autolayer other = {.cells = ROCK, .rules = shown.rules, .terrain_of = always_second};
    other.rules.terrain = 2;
    assert_true(tl_update_autolayer(level, &other));
    assert_int_not_equal(other.picture, shown.picture);
    assert_layer_equals(level, other.picture, (tl_rect){0, 0, 2, 2}, around);

    assert_true(tl_set_gid(level, ROCK, 0, 0, 0) && tl_update_autolayer(level, &shown));
    assert_layer_equals(level, shown.picture, (tl_rect){0, 0, 2, 2}, (const uint32_t[4]){0});
    assert_int_equal(tl_solid_at(colliders, (tl_point){15, 15}, NULL).layer, 0);
    assert_false(tl_update_autolayer(
        level, &(tl_autolayer){.cells = ROCK, .picture = ROCK, .rules = shown.rules}));
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static tl_autolayer dual_autolayer(const tl_level *level, tl_layer picture) {
    return (tl_autolayer){.cells = ROCK,
                          .picture = picture,
                          .rules = {.set = tl_wang_set_named(level, "set"), .dual = true}};
}

static void a_picture_stays_out_of_saves(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (tl_layer picture = 0; picture <= PICTURE; picture += PICTURE) {
        tl_level *level = open_numbered(TL_LAYOUT_SQUARE, SIZE);
        tl_autolayer shown = dual_autolayer(level, picture);
        edit_numbers(level, &seed, 200);
        const saved_edits plain = save_edits(level);
        check_picture(level, &shown, false);
        const tl_snapshot drawn = tl_take_snapshot(level);
        for (int round = 0; round < 3; round++) {
            const saved_edits save = save_edits(level);
            assert_int_equal(save.size, plain.size);
            assert_memory_equal(save.bytes, plain.bytes, plain.size);
            edit_numbers(level, &seed, 50);
            check_picture(level, &shown, false);
            assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
            assert_true(round != 1 || tl_restore_snapshot(level, drawn));
            check_picture(level, &shown, false);
            free(save.bytes);
        }

        /* What the game did to the picture's layer is saved, and later layers keep their numbers.
         */
        assert_true(tl_set_layer_opacity(level, shown.picture, 0.5f));
        const tl_layer top = tl_add_layer(level, "top", false);
        const saved_edits save = save_and_close(level);
        level = open_numbered(TL_LAYOUT_SQUARE, SIZE);
        shown = dual_autolayer(level, picture);
        assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
        check_picture(level, &shown, false);
        assert_true(tl_layer_get(level, shown.picture).own.opacity == 0.5f);
        assert_int_equal(tl_layer_named(level, "top"), top);
        assert_int_equal(tl_layer_count(level), top);
        free(save.bytes);
        free(plain.bytes);
        tl_close(level);
    }
}

static void many_edits_redraw_only_their_own_tiles(void **state) {
    (void)state;
    enum { SIDE = 640, EDITS = 3000 };
    tl_level *level = open_numbered(TL_LAYOUT_SQUARE, 0);
    tl_autolayer shown = dual_autolayer(level, PICTURE), fresh = dual_autolayer(level, 0);
    for (int32_t y = 0; y < SIDE; y++)
        assert_true(tl_fill(level, ROCK, (tl_rect){0, y, SIDE, 1}, NUMBERS + (uint32_t)y % 2));
    assert_true(tl_update_autolayer(level, &shown));
    /* A redraw of everything would come across this tile, which nothing else tells it of. */
    assert_true(tl_set_gid(level, PICTURE, 300, 300, 0));
    shown.revision = tl_revision(level);
    uint64_t seed = 8, revision = tl_revision(level);
    for (int i = 0; i < EDITS; i++)
        assert_true(tl_set_gid(level, ROCK, (int32_t)random_below(&seed, 64),
                               (int32_t)random_below(&seed, 64), NUMBERS + (uint32_t)i % 2));
    assert_true(tl_update_autolayer(level, &shown));
    for (tl_change change; tl_next_change(level, &revision, &change);)
        assert_true(change.kind == TL_CHANGED_CELLS && change.cells.x + change.cells.width <= 65);
    assert_int_equal(tl_gid_at(level, PICTURE, 300, 300), 0);
    assert_true(tl_set_gid(level, ROCK, 300, 300, 0));

    for (int i = 0; i < EDITS; i++)
        assert_true(tl_set_gid(level, ROCK, (int32_t)random_below(&seed, SIDE),
                               (int32_t)random_below(&seed, SIDE), 0));
    /* Taken between edits and their update, a snapshot has a picture that is behind its cells. */
    const tl_snapshot behind = tl_take_snapshot(level);
    assert_true(tl_update_autolayer(level, &shown) && tl_restore_snapshot(level, behind));
    assert_true(tl_update_autolayer(level, &shown) && tl_update_autolayer(level, &fresh));
    for (int32_t y = 0; y <= SIDE; y++)
        for (int32_t x = 0; x <= SIDE; x++)
            assert_int_equal(tl_gid_at(level, PICTURE, x, y),
                             tl_gid_at(level, fresh.picture, x, y));
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dual_picture_follows_its_cells),
        cmocka_unit_test(a_background_tile_covers_a_finite_map),
        cmocka_unit_test(a_picture_keeps_to_cells_in_a_group),
        cmocka_unit_test(collision_reads_the_cells_under_a_dual_picture),
        cmocka_unit_test(a_picture_stays_out_of_saves),
        cmocka_unit_test(many_edits_redraw_only_their_own_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
