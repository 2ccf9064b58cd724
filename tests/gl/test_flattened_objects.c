/* Tile objects and y_sort layers are flattened with the ground until the game changes them. */
#include "against_quads.h"

#include "tiledc/objects.h"

#include <string.h>

enum { OBJECTS = 60, ANIMATED_GID = 1, STILL_GID = 2, TALL_GID = TILES + 10 };

#define Y_SORT "<properties><property name='y_sort' type='bool' value='true'/></properties>"

static const char *ground(void) {
    return scatter_layer(&(scatter){{0, 0, CELLS, CELLS}, 1, 2, 12, .seed = 2});
}

static const char *with_y_sort(const char *layer) {
    const char *data = strstr(layer, "<data");
    return text("%.*s" Y_SORT "%s", (int)(data - layer), layer, data);
}

/* Of all kinds that stay on the grid: flipped, turned by quarters, faded and animated. Their
 * positions are even, which an isometric map projects onto whole pixels. */
static const char *random_objects(uint32_t first_id, const char *inner, uint64_t *seed) {
    const char *objects = inner;
    for (uint32_t i = 0; i < OBJECTS; i++) {
        const uint32_t gid = 1 + random_below(seed, TILES + TALL_TILES);
        const uint32_t x = 2 * random_below(seed, CELLS * TILE / 2);
        const uint32_t y = 2 * random_below(seed, CELLS * TILE / 2);
        objects = text("%s<object id='%u' gid='%u' x='%u' y='%u' rotation='%d' opacity='%s'/>",
                       objects, first_id + i, i % 3 ? gid : gid | TL_FLIP_HORIZONTAL, x, y,
                       i % 7 ? 0 : 90, i % 5 ? "1" : "0.5");
    }
    return text("<objectgroup>%s</objectgroup>", objects);
}

/* As in compile_random_scene(), the first TILE_LAYERS layers have tiles. */
static tl_level *compile_town(int orientation, uint64_t *seed) {
    const char *tilesets = scene_tilesets(true);
    const char *tiles = text("%s%s%s%s%s", ground(), scene_layer(0.2, TILES, NULL, 4),
                             with_y_sort(scene_layer(0.1, TILES + TALL_TILES, NULL, 6)),
                             scene_layer(0.05, TILES, "opacity='0.6'", 8),
                             with_y_sort(scene_layer(0.1, TILES + TALL_TILES, "offsety='-3'", 10)));
    const char *sorted = random_objects(1, Y_SORT, seed);
    const char *unsorted = random_objects(1 + OBJECTS, "", seed);
    return compile_text(map_around(orientations[orientation], CELLS, CELLS, TILE,
                                   text("%s%s%s%s", tilesets, tiles, sorted, unsorted)));
}

static void change_object(tl_level *level, uint64_t *seed) {
    const uint32_t id = 1 + random_below(seed, 2 * OBJECTS), kind = random_below(seed, 5);
    const tl_point middle = tl_cell_center(level, 1, CELLS / 2, CELLS / 2);
    if (kind == 0)
        tl_move_object(level, id, (tl_point){middle.x + 0.25, middle.y});
    else if (kind == 1)
        tl_set_object_gid(level, id, TALL_GID);
    else if (kind == 2)
        tl_set_object_time(level, id, 0.031);
    else if (kind == 3)
        tl_set_object_tint(level, id, (tl_color){255, 0, 0, 255});
    else
        tl_remove_object(level, id);
}

static void any_view_of_a_town_after_any_changes(void **state) {
    uint64_t seed = 5 + (uint64_t)current_api();
    for (int orientation = 0; orientation < ORIENTATIONS; orientation++) {
        tl_level *level = compile_town(orientation, &seed);
        const tl_snapshot start = tl_take_snapshot(level);
        tl_snapshot snapshot = start;
        uint64_t flattened = 0;
        for (int frame = 0; frame < 48; frame++) {
            const tl_override override = random_override(&seed);
            tl_view view = random_view(level, &seed);
            view.pass = frame % 6 ? TL_PASS_ALL : (tl_pass)random_below(&seed, TL_PASS_FRONT + 1);
            view.overrides = &override;
            view.override_count = frame % 3 == 0;
            flattened += compare_with_quads(*state, level, &view, 5, false);
            change_scene(level, &snapshot, &seed);
            if (frame % 8 == 5)
                change_object(level, &seed);
            flattened += compare_with_quads(*state, level, &view, 5, false);
            if (frame % 8 == 7)
                assert_true(tl_restore_snapshot(level, start));
        }
        assert_true(flattened > 100);
        tl_close(level);
    }
}

static tl_level *compile_over_ground(const char *layers) {
    return compile_text(map_around(ORTHOGONAL, CELLS, CELLS, TILE,
                                   text("%s%s%s", scene_tilesets(false), ground(), layers)));
}

/* Checks the picture, and gives how many quads it took. */
static uint64_t quads_drawn(tl_gl *gl, const tl_level *level, tl_view view) {
    const uint64_t before = tl_gl_get_stats(gl).quads;
    sectors_flattened(gl, level, view);
    return tl_gl_get_stats(gl).quads - before;
}

static const char *two_trees(const char *first_attributes) {
    return text("<objectgroup>" Y_SORT "<object id='1' gid='%d' %s/></objectgroup>"
                "<objectgroup>" Y_SORT "<object id='2' gid='%d' x='98' y='96'/></objectgroup>",
                TALL_GID, first_attributes, TILES + 1);
}

static void objects_are_part_of_the_ground_while_they_stand_still(void **state) {
    tl_level *level = compile_over_ground(two_trees("x='100' y='100'"));
    const tl_view view = view_at(100, 100, 2);
    const tl_snapshot start = tl_take_snapshot(level);
    assert_int_equal(quads_drawn(*state, level, view), 1);
    for (int step = 0; step < 3; step++) {
        assert_true(tl_move_object(level, 1, (tl_point){100.25, 94.25 + 2 * step}));
        assert_int_equal(quads_drawn(*state, level, view), 1 + 2);
        assert_int_equal(sectors_flattened(*state, level, view), 0);
    }
    assert_true(tl_restore_snapshot(level, start));
    assert_int_equal(quads_drawn(*state, level, view), 1);
    tl_close(level);
}

static void an_object_off_the_grid_leaves_the_ground_flattened(void **state) {
    static const char *const places[] = {"x='100.25' y='100'",
                                         "x='100' y='100' width='24' height='42'",
                                         "x='100' y='100' rotation='30'"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        tl_level *level = compile_over_ground(two_trees(places[i]));
        assert_int_equal(quads_drawn(*state, level, view_at(100, 100, 2)), 1 + 2);
        assert_int_equal(quads_drawn(*state, level, view_at(-2000, 0, 2)), 0);
        tl_close(level);
    }
}

static void sorted_layers_that_move_apart_stay_sorted(void **state) {
    tl_level *level = compile_over_ground(two_trees("x='100' y='100'"));
    const tl_override shaken = {3, TL_OVERRIDE_OFFSET, .offset = {1, 0}};
    tl_view view = view_at(100, 100, 2);
    view.overrides = &shaken;
    view.override_count = 1;
    assert_int_equal(quads_drawn(*state, level, view), 1 + 2);
    tl_close(level);
}

static void an_animated_object_flattens_only_where_it_stands(void **state) {
    tl_level *level = compile_over_ground(
        text("<objectgroup><object gid='%d' x='100' y='100'/><object gid='%d' x='200' y='200'/>"
             "</objectgroup>",
             ANIMATED_GID, STILL_GID));
    const tl_view view = view_from(0, 0, CELLS * TILE, CELLS * TILE, 1);
    assert_int_equal(sectors_flattened(*state, level, view), 6 * 6);
    tl_set_time(level, 0.02);
    assert_int_equal(sectors_flattened(*state, level, view), 0);
    tl_set_time(level, 0.04);
    assert_int_equal(sectors_flattened(*state, level, view), 1);
    tl_close(level);
}

static void objects_outside_the_map_are_flattened_too(void **state) {
    tl_level *level = compile_over_ground(
        text("<objectgroup><object gid='%d' x='-300' y='900'/></objectgroup>", TALL_GID));
    assert_true(sectors_flattened(*state, level, view_at(-300, 900, 2)) > 0);
    tl_close(level);
}

/* The two frames have one sprite, in different slices. */
static void a_large_object_shows_each_frame(void **state) {
    enum { SIDE = 504, ROWS = 8 };
    static tl_color pixels[2 * ROWS][SIDE];
    for (int y = 0; y < ROWS; y++)
        for (int x = 40; x < 200; x++)
            pixels[y][x] = pixels[ROWS + y][SIDE / 2 + x] = sheet_color(1);
    put_png("wide.png", SIDE, 2 * ROWS, (const uint8_t *)pixels);
    tl_level *level = compile_over_ground(
        "<tileset firstgid='100' tilewidth='504' tileheight='8'><image source='wide.png'/>"
        "<tile id='0'><animation><frame tileid='0' duration='10'/><frame tileid='1' duration='10'/>"
        "</animation></tile></tileset><objectgroup><object gid='100' x='-150' "
        "y='100'/></objectgroup>");
    for (int frame = 0; frame < 3; frame++) {
        tl_set_time(level, 0.005 + frame * 0.01);
        assert_true(sectors_flattened(*state, level, view_at(100, 100, 1)) > 0);
    }
    tl_close(level);
}

static void scaled_tiles_of_a_sorted_layer_leave_the_ground_flattened(void **state) {
    tl_level *level = compile_over_ground(
        "<tileset firstgid='100' tilewidth='12' tileheight='21' tilerendersize='grid'>"
        "<image source='tall.png'/></tileset><layer width='2' height='1'>" Y_SORT
        "<data encoding='csv'>0,100</data></layer>");
    assert_int_equal(quads_drawn(*state, level, view_at(38, 26, 2)), 1 + 1);
    tl_close(level);
}

static void objects_never_make_a_minimap_flatten_again(void **state) {
    tl_level *level = compile_over_ground(
        text("<objectgroup><object id='1' gid='%d' x='100' y='100'/></objectgroup>", ANIMATED_GID));
    const tl_view view = view_at(192, 192, 0.125);
    render_with(*state, level, &view);
    const uint64_t before = tl_gl_get_stats(*state).uploaded_chunks;
    tl_set_time(level, 0.04);
    render_with(*state, level, &view);
    assert_true(tl_remove_object(level, 1));
    render_with(*state, level, &view);
    assert_int_equal(tl_gl_get_stats(*state).uploaded_chunks, before);
    tl_close(level);
}

/* At both zooms a texel is four pixels, but only the first is sorted. */
static void a_sorted_picture_is_not_taken_for_an_unsorted_one(void **state) {
    const char *trees = with_y_sort(scene_layer(0.5, TILES + TALL_TILES, NULL, 4));
    tl_level *level = compile_over_ground(
        text("%s%s", trees, with_y_sort(scene_layer(0.5, TILES + TALL_TILES, NULL, 6))));
    const tl_view sorted = view_at(100, 100, 0.25), unsorted = view_at(100, 100, 0.24);
    const picture wanted = render_with(*state, level, &sorted);
    tl_gl_release(*state, level);
    render_with(*state, level, &unsorted);
    const picture got = render_with(*state, level, &sorted);
    assert_int_equal(count_differences(&got, &wanted, 0), 0);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_of_a_town_after_any_changes),
        cmocka_unit_test(objects_are_part_of_the_ground_while_they_stand_still),
        cmocka_unit_test(an_object_off_the_grid_leaves_the_ground_flattened),
        cmocka_unit_test(sorted_layers_that_move_apart_stay_sorted),
        cmocka_unit_test(an_animated_object_flattens_only_where_it_stands),
        cmocka_unit_test(objects_outside_the_map_are_flattened_too),
        cmocka_unit_test(a_large_object_shows_each_frame),
        cmocka_unit_test(scaled_tiles_of_a_sorted_layer_leave_the_ground_flattened),
        cmocka_unit_test(objects_never_make_a_minimap_flatten_again),
        cmocka_unit_test(a_sorted_picture_is_not_taken_for_an_unsorted_one)};
    return run_gl_tests(tests);
}
