/* The small samples, the SDL painter and the overlay. */
#include "support/picture.h"
#include "support/testing.h"

#include "overlay.h"
#include "sdl_painter.h"

#include <string.h>

static const char *const grids[] = {
    "orientation='orthogonal' renderorder='left-up'", "orientation='isometric'",
    "orientation='staggered' staggeraxis='x' staggerindex='even'",
    "orientation='hexagonal' hexsidelength='6' staggeraxis='y' staggerindex='odd'",
    "orientation='oblique' skewx='4'"};
enum { GRID_COUNT = sizeof grids / sizeof *grids, SIDE = 6 };

static const char *random_cells(uint64_t *seed) {
    const char *cells = "1";
    for (int i = 1; i < SIDE * SIDE; i++) {
        uint32_t gid = 1 + random_below(seed, 40);
        cells = text("%s,%u", cells, gid | random_below(seed, 8) << 29);
    }
    return text("<data encoding='csv'>%s</data>", cells);
}

/* Every blend mode that SDL has, over an opaque background, with flips, tint and objects. */
static tl_level *busy_map(const char *grid) {
    static const char *const looks[] = {"", "mode='multiply' opacity='0.7'",
                                        "mode='screen' offsetx='5' tintcolor='#ff8040'",
                                        "mode='add' tintcolor='#303050' parallaxx='0.5'"};
    uint64_t seed = 7;
    const char *layers = "";
    for (int i = 0; i < 4; i++)
        layers = text("%s<layer width='%d' height='%d' %s>%s</layer>", layers, SIDE, SIDE, looks[i],
                      random_cells(&seed));
    assert_int_equal(run("cp \"$ROOT\"/samples/level/*.png .").status, 0);
    return compile_text(text(
        "<map %s width='%d' height='%d' tilewidth='16' tileheight='12' backgroundcolor='#405060'>"
        "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='props.png'/></tileset>"
        "%s<objectgroup><object gid='9' x='30' y='40' width='32' height='16' rotation='90'/>"
        "</objectgroup><imagelayer offsetx='60' opacity='0.5'><image source='tent.png'/>"
        "</imagelayer></map>",
        grid, SIDE, SIDE, layers));
}

static picture paint(const tl_level *level, const tl_view *view) {
    SDL_Window *window = SDL_CreateWindow("", 0, 0, view->width, view->height, SDL_WINDOW_HIDDEN);
    SDL_Renderer *renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED);
    assert_non_null(renderer);
    SDL_SetRenderTarget(renderer,
                        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                          SDL_TEXTUREACCESS_TARGET, view->width, view->height));
    SDL_RenderClear(renderer);
    painter art;
    assert_true(open_painter(&art, renderer, tl_file_of(level)));
    paint_level(&art, level, view);
    picture image = {view->width, view->height,
                     calloc((size_t)view->width * (size_t)view->height, 4)};
    assert_int_equal(
        SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, image.pixels, 4 * view->width),
        0);
    close_painter(&art);
    SDL_SetRenderTarget(renderer, NULL);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    return image;
}

/* On tiles turned by 60 degrees, a few pixel centres lie on the edge between two texels. */
static void compare_painters(tl_level *level, tl_view view) {
    int ties = tl_map_of(level).orientation == TL_HEXAGONAL ? view.width * view.height / 1000 : 0;
    picture wanted = render(DESKTOP_GL, level, &view), got = paint(level, &view);
    int differences = count_differences(&got, &wanted, 4);
    free(got.pixels);
    assert_in_range(differences, 0, ties);
}

static void sdl_draws_every_orientation_as_gl_does(void **state) {
    (void)state;
    for (int i = 0; i < GRID_COUNT; i++) {
        tl_level *level = busy_map(grids[i]);
        tl_view view = view_from(-10, -10, 280, 200, 2);
        compare_painters(level, view);
        view.linear = true;
        compare_painters(level, view);
        tl_close(level);
    }
}

static void sdl_draws_the_sample_as_gl_does(void **state) {
    (void)state;
    tl_level *level = compile("\"$ROOT/samples/level/level.tmx\"");
    tl_set_time(level, 0.6);
    compare_painters(level, view_from(0, 0, 640, 384, 1));
    tl_close(level);
}

/* ---- The overlay ---- */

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
    overlay_draw(&(overlay){level, view, record_line, &lines}, parts);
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
        tl_level *level = busy_map(grids[i]);
        tl_view view = {.x = 50, .y = 40, .width = 400, .height = 400, .zoom = 2, .rotation = 20};
        drawing lines = draw_overlay(level, &view, OVERLAY_GRID);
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
        assert_int_equal(draw_overlay(level, &view, OVERLAY_GRID).count, 0);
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
    assert_near(draw_overlay(level, &view, OVERLAY_TILE_SHAPES).length, 2 * 2 * 28, 1e-6);
    drawing objects = draw_overlay(level, &view, OVERLAY_OBJECTS);
    assert_near(objects.length, 2 * 70, 1e-6);
    assert_int_equal(lines_through(&objects, (tl_point){62, 42}), 1);

    view.overrides = &(tl_override){.layer = 2, .fields = TL_OVERRIDE_VISIBLE};
    view.override_count = 1;
    assert_int_equal(draw_overlay(level, &view, OVERLAY_OBJECTS).count, 0);

    drawing solids = {0};
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    overlay_colliders(&(overlay){level, &view, record_line, &solids}, colliders);
    assert_near(solids.length, 2 * 2 * 48, 1e-6); /* one box, and its outline */
    tl_colliders_destroy(colliders);
    tl_close(level);
}

/* ---- The programs ---- */

static void minimal_is_short(void **state) {
    (void)state;
    assert_in_range(strtol(run("wc -l <\"$ROOT/samples/minimal.c\"").out, NULL, 10), 1, 59);
}

static void sample_level_is_clean(void **state) {
    (void)state;
    outcome done = run("tiledc --strict \"$ROOT/samples/level/valley.world\" -o valley.bin");
    assert_string_equal(done.err, "");
    assert_contains(run("tiledc --dump=terrain valley.bin --map level").out, "land: 81 of 81");
}

static void demo_draws_the_picture_in_the_readme(void **state) {
    (void)state;
    assert_int_equal(run("cp \"$ROOT/docs/level.png\" readme.png && tiledview "
                         "\"$ROOT/samples/level/level.tmx\" --zoom 2 --png now.png")
                         .status,
                     0);
    picture kept, now;
    kept.pixels = (tl_color *)get_png("readme.png", &kept.width, &kept.height);
    now.pixels = (tl_color *)get_png("now.png", &now.width, &now.height);
    assert_int_equal(count_differences(&kept, &now, 2), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sdl_draws_every_orientation_as_gl_does),
                                       cmocka_unit_test(sdl_draws_the_sample_as_gl_does),
                                       cmocka_unit_test(grid_has_each_edge_once),
                                       cmocka_unit_test(overlay_outlines_shapes_and_colliders),
                                       cmocka_unit_test(minimal_is_short),
                                       cmocka_unit_test(sample_level_is_clean),
                                       cmocka_unit_test(demo_draws_the_picture_in_the_readme)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
