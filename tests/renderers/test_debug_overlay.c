/* The lines that tiledc/debug_overlay.h draws. */
#include "support/picture.h"
#include "support/testing.h"

#include "tiledc/debug_overlay.h"

static const char *const grids[] = {
    "orientation='orthogonal' renderorder='left-up'", "orientation='isometric'",
    "orientation='staggered' staggeraxis='x' staggerindex='even'",
    "orientation='hexagonal' hexsidelength='6' staggeraxis='y' staggerindex='odd'",
    "orientation='oblique' skewx='4'"};
enum { GRID_COUNT = sizeof grids / sizeof *grids, SIDE = 6 };

typedef struct drawing {
    int count;
    double length;
    tl_point middles[256];
} drawing;

static void record_line(tl_point from, tl_point to, tl_color color, void *user) {
    (void)color;
    drawing *lines = user;
    assert_in_range(lines->count, 0, 255);
    lines->middles[lines->count++] = (tl_point){(from.x + to.x) / 2, (from.y + to.y) / 2};
    lines->length += hypot(to.x - from.x, to.y - from.y);
}

static drawing draw_overlay(const tl_level *level, const tl_view *view, unsigned parts) {
    drawing lines = {0};
    tl_debug_draw(&(tl_debug_overlay){level, view, record_line, &lines}, parts);
    return lines;
}

static int lines_through(const drawing *lines, tl_point at) {
    int count = 0;
    for (int i = 0; i < lines->count; i++)
        count += hypot(lines->middles[i].x - at.x, lines->middles[i].y - at.y) < 1e-6;
    return count;
}

static void grid_has_each_edge_once(void **state) {
    (void)state;
    for (int i = 0; i < GRID_COUNT; i++) {
        tl_level *level =
            compile_text(text("<map %s width='%d' height='%d' tilewidth='16' tileheight='12'/>",
                              grids[i], SIDE, SIDE));
        tl_view view = {.x = 50, .y = 40, .width = 400, .height = 400, .zoom = 2, .rotation = 20};
        drawing lines = draw_overlay(level, &view, TL_DEBUG_GRID);
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            tl_point corners[6];
            uint32_t count = tl_cell_outline(level, 0, cell % SIDE, cell / SIDE, corners);
            for (uint32_t edge = 0; edge < count; edge++) {
                tl_point from = corners[edge], to = corners[(edge + 1) % count];
                tl_point middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
                assert_int_equal(lines_through(&lines, tl_world_to_screen(level, &view, 0, middle)),
                                 1);
            }
        }
        view.zoom = 0.1;
        assert_int_equal(draw_overlay(level, &view, TL_DEBUG_GRID).count, 0);
        tl_close(level);
    }
}

static void overlay_outlines_shapes_and_colliders(void **state) {
    (void)state;
    put_sheet("sheet.png", 10, 10, 1, 1);
    tl_level *level = compile_text(
        "<map orientation='orthogonal' width='2' height='1' tilewidth='10' tileheight='10'>"
        "<tileset firstgid='1' tilewidth='10' tileheight='10'><image source='sheet.png'/>"
        "<tile id='0'><objectgroup><object width='10' height='4'/></objectgroup></tile></tileset>"
        "<layer width='2' height='1'><properties><property name='collision' value='shapes'/>"
        "</properties><data encoding='csv'>1,1</data></layer><group><objectgroup offsetx='5'>"
        "<object x='10' y='20'><polyline points='0,0 30,0 30,40'/></object>"
        "<object x='900' width='5' height='5'/></objectgroup></group></map>");
    tl_view view = view_from(-1, -1, 200, 200, 2);
    assert_near(draw_overlay(level, &view, TL_DEBUG_TILE_SHAPES).length, 2 * 2 * 28, 1e-6);
    drawing objects = draw_overlay(level, &view, TL_DEBUG_OBJECTS);
    assert_near(objects.length, 2 * 70, 1e-6);
    assert_int_equal(lines_through(&objects, (tl_point){62, 42}), 1);

    view.overrides = &(tl_override){.layer = 2, .fields = TL_OVERRIDE_VISIBLE};
    view.override_count = 1;
    assert_int_equal(draw_overlay(level, &view, TL_DEBUG_OBJECTS).count, 0);

    drawing solids = {0};
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    tl_debug_draw_colliders(&(tl_debug_overlay){level, &view, record_line, &solids}, colliders);
    assert_near(solids.length, 2 * 2 * 48, 1e-6); /* one box, and its outline */
    tl_colliders_destroy(colliders);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(grid_has_each_edge_once),
                                       cmocka_unit_test(overlay_outlines_shapes_and_colliders)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
