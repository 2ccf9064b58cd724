/* Cells, objects and views in every orientation. */
#include "support/testing.h"

#include "tiledc/edit.h"

#include <math.h>

static const char *const grids[] = {
    "orientation='orthogonal' tilewidth='16' tileheight='12'",
    "orientation='isometric' tilewidth='32' tileheight='16'",
    "orientation='isometric' tilewidth='31' tileheight='15'",
    "orientation='oblique' tilewidth='16' tileheight='16' skewx='6' skewy='-3'",
    "orientation='staggered' tilewidth='32' tileheight='16' staggeraxis='y' staggerindex='odd'",
    "orientation='staggered' tilewidth='33' tileheight='17' staggeraxis='x' staggerindex='even'",
    "orientation='hexagonal' tilewidth='28' tileheight='32' hexsidelength='16' staggeraxis='y' "
    "staggerindex='even'",
    "orientation='hexagonal' tilewidth='31' tileheight='27' hexsidelength='14' staggeraxis='x' "
    "staggerindex='odd'",
};
enum { GRID_COUNT = sizeof grids / sizeof *grids };

static tl_level *level_with(const char *grid, const char *body) {
    put_sheet("sheet.png", 16, 16, 2, 2);
    return compile_text(text("<map %s width='4' height='3'>%s</map>", grid, body));
}

#define assert_point(got, want_x, want_y)                                                          \
    (assert_near((got).x, want_x, 1e-4), assert_near((got).y, want_y, 1e-4))

static void assert_box(tl_box box, double left, double top, double right, double bottom) {
    assert_point(((tl_point){box.left, box.top}), left, top);
    assert_point(((tl_point){box.right, box.bottom}), right, bottom);
}

static tl_placement random_placement(uint64_t *seed) {
    tl_placement placement = {.x = random_between(seed, -500, 500)};
    placement.y = random_between(seed, -500, 500);
    placement.scale_x = random_between(seed, 0.05, 3);
    placement.scale_y = random_between(seed, 0.05, 3);
    placement.rotation = random_between(seed, -180, 180);
    placement.y_up = random_below(seed, 2);
    placement.bottom_left = random_below(seed, 2);
    return placement;
}

static void cells_round_trip_through_world_and_screen(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < GRID_COUNT; i++) {
        tl_level *level = level_with(grids[i], "<group offsetx='3.5' parallaxx='0.5'>"
                                               "<layer offsety='-7' parallaxy='2' width='4' "
                                               "height='3'><data/></layer></group>");
        for (int round = 0; round < 2000; round++) {
            const tl_placement placement = random_placement(&seed);
            tl_place(level, &placement);
            const int32_t x = (int32_t)random_below(&seed, 65536) - 32768;
            const int32_t y = (int32_t)random_below(&seed, 65536) - 32768;
            const tl_point center = tl_cell_center(level, 2, x, y);
            const tl_cell back = tl_cell_at(level, 2, center);
            assert_true(back.x == x && back.y == y);
            const tl_view view = {.x = 40,
                                  .y = -9,
                                  .width = 641,
                                  .height = 480,
                                  .zoom = 1.7,
                                  .rotation = random_between(&seed, 0, 360)};
            const tl_cell picked =
                tl_pick(level, &view, 2, tl_world_to_screen(level, &view, 2, center));
            assert_true(picked.x == x && picked.y == y);
        }
        tl_close(level);
    }
}

static void a_point_lies_inside_the_outline_of_its_cell(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t i = 0; i < GRID_COUNT; i++) {
        tl_level *level = level_with(grids[i], "");
        for (int round = 0; round < 5000; round++) {
            tl_point point = {random_between(&seed, -200, 200), 0}, corners[6];
            point.y = random_between(&seed, -200, 200);
            const tl_cell cell = tl_cell_at(level, 0, point);
            const uint32_t count = tl_cell_outline(level, 0, cell.x, cell.y, corners);
            assert_int_equal(count, tl_map_of(level).orientation == TL_HEXAGONAL ? 6 : 4);
            for (uint32_t j = 0; j < count; j++) {
                const tl_point a = corners[j], b = corners[(j + 1) % count];
                assert_true((b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x) >= 0);
            }
        }
        tl_close(level);
    }
}

static void an_edge_belongs_to_the_cell_that_the_header_names(void **state) {
    (void)state;
    static const struct {
        size_t grid;
        tl_point point;
        tl_cell cell;
    } cases[] = {
        {0, {16, 12}, {1, 1}}, {0, {-16, 0}, {-1, 0}}, {1, {56, 12}, {1, 0}}, {1, {40, 12}, {0, 1}},
        {4, {8, 4}, {0, 0}},   {4, {24, 4}, {0, -1}},  {4, {24, 12}, {0, 1}}, {6, {14, 16}, {0, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tl_level *level = level_with(grids[cases[i].grid], "");
        const tl_cell cell = tl_cell_at(level, 0, cases[i].point);
        assert_point(cell, cases[i].cell.x, cases[i].cell.y);
        tl_close(level);
    }
}

static void bounds_hold_the_grid(void **state) {
    (void)state;
    static const struct {
        size_t grid;
        tl_box box;
    } cases[] = {{0, {0, 0, 64, 36}},
                 {1, {0, 0, 112, 56}},
                 {3, {0, -12, 82, 48}},
                 {4, {0, 0, 144, 32}},
                 {6, {0, 0, 126, 80}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tl_level *level = level_with(grids[cases[i].grid], "");
        const tl_box box = cases[i].box;
        assert_box(tl_bounds(level), box.left, box.top, box.right, box.bottom);
        assert_box(tl_map_of(level).world_bounds, box.left, box.top, box.right, box.bottom);
        tl_close(level);
    }
}

static tl_box box_of_outlines(const tl_level *level, tl_rect cells) {
    tl_box box = {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (int32_t y = cells.y; y < cells.y + cells.height; y++)
        for (int32_t x = cells.x; x < cells.x + cells.width; x++) {
            tl_point corners[6];
            const uint32_t count = tl_cell_outline(level, 1, x, y, corners);
            for (uint32_t i = 0; i < count; i++)
                box = (tl_box){fmin(box.left, corners[i].x), fmin(box.top, corners[i].y),
                               fmax(box.right, corners[i].x), fmax(box.bottom, corners[i].y)};
        }
    return box;
}

/* One line of a staggered grid may be shifted or not, and more have some of each. */
static void bounds_are_those_of_the_cells_outlines(void **state) {
    (void)state;
    static const tl_rect areas[] = {{0, 0, 1, 1},  {1, 1, 1, 1},  {-3, 2, 3, 1},  {2, -3, 3, 1},
                                    {-3, 2, 1, 3}, {2, -3, 1, 3}, {-1, -1, 2, 2}, {4, 7, 3, 4}};
    for (size_t i = 0; i < GRID_COUNT; i++)
        for (size_t k = 0; k < sizeof areas / sizeof *areas; k++) {
            const tl_rect area = areas[k];
            tl_level *level = level_with(
                text("%s infinite='1'", grids[i]),
                "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='sheet.png'/>"
                "</tileset><layer><data encoding='csv'/></layer>");
            assert_true(tl_set_gid(level, 1, area.x, area.y, 1));
            assert_true(tl_set_gid(level, 1, area.x + area.width - 1, area.y + area.height - 1, 1));
            const tl_box box = box_of_outlines(level, area);
            assert_box(tl_bounds(level), box.left, box.top, box.right, box.bottom);
            tl_close(level);
        }
}

static void a_level_stands_in_a_world_with_y_up(void **state) {
    (void)state;
    tl_level *level = level_with(grids[0], "");
    tl_place(
        level,
        &(tl_placement){
            .x = 10, .y = 20, .scale_x = 0.25, .scale_y = 0.25, .y_up = true, .bottom_left = true});
    assert_box(tl_bounds(level), 10, 20, 26, 29);
    assert_point(tl_cell_center(level, 0, 0, 2), 12, 21.5);
    const tl_view view = {.x = 10, .y = 20, .width = 100, .height = 100, .zoom = 4};
    assert_point(tl_world_to_screen(level, &view, 0, (tl_point){11, 22}), 54, 42);

    /* Clockwise on the screen, whichever way y points. */
    tl_place(level, &(tl_placement){.rotation = 90, .y_up = true});
    const tl_transform to_world = tl_map_to_world(level);
    assert_point(tl_apply(&to_world, (tl_point){5, 0}), 0, -5);
    tl_close(level);
}

static void parallax_follows_the_manual(void **state) {
    (void)state;
    tl_level *level = level_with(text("%s parallaxoriginx='100' parallaxoriginy='-40'", grids[0]),
                                 "<group parallaxx='0.5'><imagelayer parallaxx='0.5' "
                                 "parallaxy='2'/></group>");
    tl_view view = {.x = 300, .y = 60, .width = 200, .height = 100};
    const tl_point origin = {0, 0};
    assert_point(tl_world_to_screen(level, &view, 0, origin), -200, -10);
    assert_point(tl_world_to_screen(level, &view, 2, origin), -200 + 0.75 * 200, -10 - 100);
    const tl_override fixed = {.layer = 1, .fields = TL_OVERRIDE_PARALLAX, .parallax = {2, 0.5}};
    view.overrides = &fixed;
    view.override_count = 1;
    assert_point(tl_world_to_screen(level, &view, 2, origin), -200, -10);
    view = (tl_view){.x = 300, .y = 60, .width = 200, .height = 100, .no_parallax = true};
    assert_point(tl_screen_to_world(level, &view, 2, (tl_point){-200, -10}), 0, 0);
    tl_close(level);
}

static tl_box bounds_of(const tl_level *level, uint32_t id, tl_space space) {
    const tl_object object = tl_object_with_id(level, id);
    return tl_object_bounds(&object, space);
}

static void objects_have_outlines_and_bounds(void **state) {
    (void)state;
    tl_level *level = level_with(
        grids[0], "<objectgroup offsetx='100'>"
                  "<object id='1' x='10' y='20' width='8' height='4' rotation='90'/>"
                  "<object id='2' width='20' height='10' rotation='30'><ellipse/></object>"
                  "<object id='3' width='10' height='30'><capsule/></object>"
                  "<object id='4' x='1' y='2'><polyline points='0,0 5,-3 2,7'/></object>"
                  "<object id='5' x='3' y='4'><point/></object></objectgroup>");
    assert_box(bounds_of(level, 1, TL_LOCAL), 0, 0, 8, 4);
    assert_box(bounds_of(level, 1, TL_WORLD), 106, 20, 110, 28);
    assert_box(bounds_of(level, 4, TL_WORLD), 101, -1, 106, 9);
    assert_box(bounds_of(level, 5, TL_WORLD), 103, 4, 103, 4);
    assert_box(bounds_of(level, 99, TL_WORLD), 0, 0, 0, 0);

    static tl_point points[4000];
    for (uint32_t id = 2; id <= 3; id++) {
        const tl_object curve = tl_object_with_id(level, id);
        assert_int_equal(tl_object_outline(&curve, TL_WORLD, 0, NULL, 0), 32);
        assert_int_equal(tl_object_outline(&curve, TL_WORLD, 4000, points, 4000), 4000);
        double area = 0, left = HUGE_VAL, bottom = -HUGE_VAL;
        for (size_t i = 0; i < 4000; i++) {
            const tl_point a = points[i], b = points[(i + 1) % 4000];
            area += (a.x * b.y - b.x * a.y) / 2;
            left = fmin(left, a.x);
            bottom = fmax(bottom, a.y);
        }
        assert_near(area, id == 2 ? M_PI * 50 : M_PI * 25 + 200, 0.01);
        const tl_box box = tl_object_bounds(&curve, TL_WORLD);
        assert_point(((tl_point){box.left, box.bottom}), left, bottom);
    }
    tl_close(level);
}

#define SHAPED_TILESET(more)                                                                       \
    "<tileset firstgid='1' name='s' tilewidth='16' tileheight='16'>" more                          \
    "<image source='sheet.png'/><tile id='0'><objectgroup name='hit'>"                             \
    "<object id='1' x='0' y='0' width='4' height='2'/></objectgroup><animation>"                   \
    "<frame tileid='0' duration='100'/><frame tileid='1' duration='100'/></animation></tile>"      \
    "</tileset>"

static void isometric_objects_are_projected(void **state) {
    (void)state;
    tl_level *level = level_with(
        grids[1], SHAPED_TILESET("") "<objectgroup><object id='1' x='16' width='16' height='16'/>"
                                     "<object id='2' gid='1' x='16' y='16'/></objectgroup>");
    assert_point(tl_object_with_id(level, 1).position, 64, 8);
    assert_box(bounds_of(level, 1, TL_WORLD), 48, 8, 80, 24);
    assert_box(bounds_of(level, 2, TL_WORLD), 40, 0, 56, 16);
    tl_close(level);
}

static tl_box first_shape(tl_objects shapes) {
    assert_int_equal(shapes.count, 1);
    const tl_object shape = tl_object_at(&shapes, 0);
    return tl_object_bounds(&shape, TL_WORLD);
}

static void tile_shapes_follow_their_tile(void **state) {
    (void)state;
    tl_level *level = level_with(
        "orientation='orthogonal' tilewidth='16' tileheight='16'",
        SHAPED_TILESET("<tileoffset x='1' y='0'/>") "<layer width='4' height='1'>"
                                                    "<data "
                                                    "encoding='csv'>1,2147483649,536870913,0</"
                                                    "data></layer><objectgroup>"
                                                    "<object id='7' gid='1073741825' x='100' "
                                                    "y='50' width='32' height='32' rotation='90'/>"
                                                    "</objectgroup>");
    const tl_tile tile = tl_tile_of(level, 1);
    assert_string_equal(tl_tile_shape_layer(&tile).name, "hit");
    assert_box(first_shape(tl_tile_shapes(&tile)), 0, 0, 4, 2);
    assert_box(first_shape(tl_cell_shapes(level, 1, 0, 0)), 1, 0, 5, 2);
    assert_box(first_shape(tl_cell_shapes(level, 1, 1, 0)), 29, 0, 33, 2);
    assert_box(first_shape(tl_cell_shapes(level, 1, 2, 0)), 33, 0, 35, 4);
    assert_int_equal(tl_cell_shapes(level, 1, 3, 0).count, 0);
    const tl_object object = tl_object_with_id(level, 7);
    assert_box(first_shape(tl_object_shapes(&object)), 100, 52, 104, 60);
    tl_set_time(level, 0.15); /* the second frame has no shapes */
    assert_int_equal(tl_cell_shapes(level, 1, 0, 0).count, 0);
    assert_int_equal(tl_object_shapes(&object).count, 0);
    tl_close(level);
}

static void tile_shapes_follow_the_grid_of_their_tileset(void **state) {
    (void)state;
    tl_level *level = level_with(
        grids[0], SHAPED_TILESET("<grid orientation='isometric' width='16' height='8'/>"));
    const tl_tile tile = tl_tile_of(level, 1);
    assert_box(first_shape(tl_tile_shapes(&tile)), 6, 8, 12, 11);
    tl_close(level);
}

static void a_reloaded_map_stands_on_its_new_bottom_left(void **state) {
    (void)state;
    tl_level *level = level_with(grids[0], "");
    tl_place(level, &(tl_placement){.x = 10, .y = 20, .y_up = true, .bottom_left = true});
    tl_close(compile_text(text("<map %s width='4' height='5'/>", grids[0])));
    assert_int_equal(tl_reload(level, scratch("compiled.bin"), NULL), TL_RELOAD_DONE);
    assert_box(tl_bounds(level), 10, 20, 74, 80);
    tl_close(level);
}

static void every_point_of_a_world_touches_one_map(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++)
        put_text(text("%d_%d.tmx", i % 2, i / 2), text("<map %s width='4' height='3'/>", grids[0]));
    put_text("all.world", "{\"type\": \"world\", \"patterns\": [{\"regexp\": \"(.)_(.).tmx\", "
                          "\"multiplierX\": 64, \"multiplierY\": 36}]}");
    tl_level *level = compile("all.world");
    const tl_file *file = tl_file_of(level);
    uint32_t index = 0;
    for (int y = 0; y < 72; y += 18)
        for (int x = 0; x < 128; x += 32) {
            assert_int_equal(tl_maps_touching(file, (tl_box){x, y, x, y}, &index, 1), 1);
            assert_point(tl_map_at(file, index).world_position, x - x % 64, y - y % 36);
        }
    assert_int_equal(tl_maps_touching(file, (tl_box){0, 0, 64, 36}, NULL, 0), 1);
    assert_int_equal(tl_maps_touching(file, (tl_box){63, 35, 65, 37}, &index, 1), 4);
    assert_int_equal(tl_maps_touching(file, (tl_box){128, 0, 128, 0}, NULL, 0), 0);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_round_trip_through_world_and_screen),
        cmocka_unit_test(a_point_lies_inside_the_outline_of_its_cell),
        cmocka_unit_test(an_edge_belongs_to_the_cell_that_the_header_names),
        cmocka_unit_test(bounds_hold_the_grid),
        cmocka_unit_test(bounds_are_those_of_the_cells_outlines),
        cmocka_unit_test(a_level_stands_in_a_world_with_y_up),
        cmocka_unit_test(parallax_follows_the_manual),
        cmocka_unit_test(objects_have_outlines_and_bounds),
        cmocka_unit_test(isometric_objects_are_projected),
        cmocka_unit_test(tile_shapes_follow_their_tile),
        cmocka_unit_test(tile_shapes_follow_the_grid_of_their_tileset),
        cmocka_unit_test(a_reloaded_map_stands_on_its_new_bottom_left),
        cmocka_unit_test(every_point_of_a_world_touches_one_map),
    };
    return cmocka_run_group_tests_name("geometry", tests, NULL, NULL);
}
