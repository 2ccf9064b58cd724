/* The right texels reach the right pixels, and no others do. */
#include "support/gl_calls.h"
#include "support/scenery.h"

#include <math.h>

enum { TILE = 8, SIDE = 96, MIDDLE_TILE = 4 };

static tl_color premultiplied(const uint8_t *rgba) {
    return (tl_color){(uint8_t)lround(rgba[0] * rgba[3] / 255.0),
                      (uint8_t)lround(rgba[1] * rgba[3] / 255.0),
                      (uint8_t)lround(rgba[2] * rgba[3] / 255.0), rgba[3]};
}

static void assert_color(tl_color got, tl_color wanted, int slack) {
    if (color_distance(got, wanted) > slack)
        fail_msg("%d %d %d %d is not %d %d %d %d", got.r, got.g, got.b, got.a, wanted.r, wanted.g,
                 wanted.b, wanted.a);
}

static tl_color texel_of(const uint8_t *sheet, uint32_t gid, int x, int y) {
    x = gid & TL_FLIP_HORIZONTAL ? TILE - 1 - x : x;
    y = gid & TL_FLIP_VERTICAL ? TILE - 1 - y : y;
    const int id = (int)(gid & TL_GID_MASK) - 1;
    const int column = id % 4 * TILE + (gid & TL_FLIP_DIAGONAL ? y : x);
    const int row = id / 4 * TILE + (gid & TL_FLIP_DIAGONAL ? x : y);
    return gid ? premultiplied(&sheet[(ptrdiff_t)(row * 4 * TILE + column) * 4]) : (tl_color){0};
}

static void pixels_are_the_sheets_own(void **state) {
    const scatter cells = {{0, 0, 12, 12}, 0.9, 1, 16, true, .seed = 1};
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, 12, 12, TILE,
        text("%s%s", noise_tileset(&(noise_sheet){"tiles", 1, TILE, TILE, 4, 4, true, NULL, 1}),
             scatter_layer(&cells))));
    int width = 0, height = 0;
    const uint8_t *sheet = get_png("tiles.png", &width, &height);
    for (int i = 0; i < 4; i++) {
        tl_view view = view_from(0, 0, SIDE, SIDE, 1);
        view.linear = i / 2;
        const picture got = render_with(i % 2 ? quads_backend() : *state, level, &view);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                assert_color(
                    pixel_at(&got, x, y),
                    texel_of(sheet, scattered_gid(&cells, x / TILE, y / TILE), x % TILE, y % TILE),
                    0);
    }
    tl_close(level);
}

static void assert_solid(tl_gl *gl, const tl_level *level, const tl_view *view, int samples,
                         tl_color wanted) {
    begin_picture_as(view->width, view->height, GL_RGBA8, samples);
    assert_true(tl_gl_draw(gl, level, view));
    picture got = end_picture();
    for (int i = 0; i < got.width * got.height; i++)
        if (color_distance(got.pixels[i], wanted) > 1)
            fail_msg("pixel %d of the view at %.17g, %.17g, zoom %.17g, turned %.17g, linear %d, "
                     "%d samples",
                     i, view->x, view->y, view->zoom, view->rotation, view->linear, samples);
    free_picture(&got);
}

/* At half opacity, a pixel drawn twice is as wrong as one left out. */
static void sweep(tl_gl *gl, const tl_level *level, tl_point middle, double reach, uint64_t seed) {
    static const double round_zooms[] = {0.25, 0.5, 1, 1.5, 2, 3};
    const tl_color solid = sheet_color(MIDDLE_TILE);
    const tl_color wanted = premultiplied((const uint8_t[]){solid.r, solid.g, solid.b, 128});
    for (int i = 0; i < 64; i++) {
        tl_view view = {.width = 61, .height = 48, .linear = i & 1, .tint = {255, 255, 255, 128}};
        view.x = middle.x + random_between(&seed, -16, 16);
        view.y = middle.y + random_between(&seed, -16, 16);
        view.zoom = exp(random_between(&seed, log(40 / (reach - 24)), log(300)));
        view.rotation = i & 2 ? random_between(&seed, -360, 360) : 0;
        if (i >= 48) {
            view.x = round(view.x * 2) / 2;
            view.y = round(view.y * 2) / 2;
            view.zoom = round_zooms[random_below(&seed, 6)];
            view.rotation = round(view.rotation / 45) * 45;
        }
        assert_solid(i & 4 ? quads_backend() : gl, level, &view, i & 8 ? 4 : 0, wanted);
    }
}

static void no_seams_between_tiles(void **state) {
    static const int32_t corners[][2] = {
        {-48, -48}, {32720, 32720}, {-32816, 32720}, {-32816, -32816}};
    put_sheet("loud.png", TILE, TILE, 3, 3);
    for (uint64_t i = 0; i < 4; i++) {
        const scatter cells = {
            {corners[i][0], corners[i][1], 96, 96}, 1, MIDDLE_TILE + 1, 1, true, true, NULL, i};
        tl_level *level =
            compile_text(map_around(ORTHOGONAL " infinite='1'", 1, 1, TILE,
                                    text("<tileset firstgid='1' tilewidth='8' "
                                         "tileheight='8'><image source='loud.png'/></tileset>%s",
                                         scatter_layer(&cells))));
        sweep(*state, level, tl_cell_center(level, 0, corners[i][0] + 48, corners[i][1] + 48),
              48 * TILE, i);
        tl_close(level);
    }
}

static void no_seams_in_large_or_repeating_images(void **state) {
    enum { WIDTH = 600, HEIGHT = 300 };
    static tl_color pixels[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        pixels[i] = sheet_color(MIDDLE_TILE);
    put_png("large.png", WIDTH, HEIGHT, (const uint8_t *)pixels);
    tl_level *level = compile_text(
        map_around(ORTHOGONAL, 1, 1, TILE,
                   "<imagelayer repeatx='1' repeaty='1'><image source='large.png'/></imagelayer>"));
    sweep(*state, level, (tl_point){252, 252}, 2000, 1);
    sweep(*state, level, (tl_point){WIDTH * 437, HEIGHT * -873}, 2000, 2);
    tl_close(level);
}

static void filtering_leaves_no_dark_fringes(void **state) {
    tl_color pixels[TILE * TILE];
    for (int i = 0; i < TILE * TILE; i++)
        pixels[i] = i % 3 ? (tl_color){0} : (tl_color){255, 255, 255, 255};
    put_png("dots.png", TILE, TILE, (const uint8_t *)pixels);
    tl_level *level = compile_text(
        map_around(ORTHOGONAL " backgroundcolor='#ffffff'", 9, 9, TILE,
                   text("<tileset firstgid='1' tilewidth='8' tileheight='8'><image "
                        "source='dots.png'/></tileset>%s",
                        scatter_layer(&(scatter){{0, 0, 9, 9}, 1, 1, 1, true, .seed = 1}))));
    const tl_view view = {.x = 30.3,
                          .y = 31.7,
                          .width = 64,
                          .height = 64,
                          .zoom = 3.3,
                          .rotation = 20,
                          .linear = true};
    assert_solid(*state, level, &view, 0, (tl_color){255, 255, 255, 255});
    assert_solid(quads_backend(), level, &view, 0, (tl_color){255, 255, 255, 255});
    tl_close(level);
}

/* A black texel beside a white one, four times as large. */
static void each_view_has_its_own_filter(void **state) {
    put_png("pair.png", 2, 1, (const uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255});
    tl_level *level = compile_text(
        "<map " ORTHOGONAL " width='1' height='1' tilewidth='2' tileheight='1'>"
        "<tileset firstgid='1' tilewidth='2' tileheight='1'><image source='pair.png'/></tileset>"
        "<layer width='1' height='1'><data encoding='csv'>1</data></layer></map>");
    static const uint8_t wanted[2][8] = {{0, 0, 0, 0, 255, 255, 255, 255},
                                         {0, 0, 32, 96, 159, 223, 255, 255}};
    tl_view view = view_from(0, 0, 8, 4, 4);
    for (int i = 0; i < 6; i++) {
        view.linear = i % 3 == 1;
        const picture got = render_with(i < 3 ? *state : quads_backend(), level, &view);
        for (int x = 0; x < 8; x++)
            assert_near(pixel_at(&got, x, 1).g, wanted[view.linear][x], view.linear);
    }
    tl_close(level);
}

static void a_view_keeps_to_its_viewport(void **state) {
    tl_level *level =
        compile_text(map_around(ORTHOGONAL " backgroundcolor='#80ff0000'", 1, 1, TILE, ""));
    const tl_view view = {.width = 5, .height = 3, .viewport_x = 2, .viewport_y = 1};
    begin_picture(10, 10);
    assert_true(tl_gl_draw(*state, level, &view));
    assert_true(tl_gl_draw(*state, level, &(tl_view){0}));
    const picture got = end_picture();
    for (int i = 0; i < 100; i++) {
        const bool inside = i % 10 >= 2 && i % 10 < 7 && i / 10 >= 6 && i / 10 < 9;
        assert_color(got.pixels[i], inside ? (tl_color){128, 0, 0, 128} : (tl_color){0}, 0);
    }
    tl_close(level);
}

static void a_view_can_hold_many_batches(void **state) {
    (void)state;
    put_sheet("dots.png", 1, 1, 4, 4);
    const scatter cells = {{0, 0, 150, 150}, 1, 1, 16, .seed = 1};
    tl_level *level =
        compile_text(map_around(ORTHOGONAL, 150, 150, 1,
                                text("<tileset firstgid='1' tilewidth='1' tileheight='1'><image "
                                     "source='dots.png'/></tileset>%s",
                                     scatter_layer(&cells))));
    const tl_view view = view_from(0, 0, 150, 150, 1);
    const picture got = render_with(quads_backend(), level, &view);
    for (int i = 0; i < 150 * 150; i++)
        assert_color(got.pixels[i], sheet_color(scattered_gid(&cells, i % 150, i / 150) - 1), 0);
    tl_close(level);
}

/* A post, three cells tall, stands on y = 32. */
static void sprites_go_behind_and_in_front(void **state) {
    put_sheet("tall.png", TILE, TILE * 3, 2, 1);
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, 1, 6, TILE,
        "<tileset firstgid='1' tilewidth='8' tileheight='24'><image source='tall.png'/></tileset>"
        "<layer width='1' height='6'><properties><property name='y_sort' type='bool' "
        "value='true'/></properties>"
        "<data encoding='csv'>0,0,0,1,0,0</data></layer>"));
    tl_view view = view_from(0, 0, TILE, 48, 1);
    view.pass = TL_PASS_SORTED;
    for (int feet = 30; feet <= 34; feet += 4) {
        const tl_sprite sprite = {.gid = 2, .y = feet};
        begin_picture(TILE, 48);
        assert_true(tl_gl_begin_bands(*state, level, &view));
        const uint64_t calls = tl_gl_get_stats(*state).draw_calls;
        assert_true(tl_gl_draw_band(*state, tl_depth(level, (tl_point){0, feet})));
        assert_true(tl_gl_draw_sprites(*state, level, &view, &sprite, 1));
        assert_true(tl_gl_draw_band(*state, HUGE_VAL));
        assert_true(tl_gl_draw_band(*state, HUGE_VAL));
        assert_int_equal(tl_gl_get_stats(*state).draw_calls - calls, 2);
        const picture got = end_picture();
        assert_color(pixel_at(&got, 4, 20), sheet_color(feet > 32), 0);
    }
    tl_close(level);
}

/* Two posts on two layers: the lower layer's stands in front. A roof lies between the layers. */
static void one_draw_sorts_the_y_sort_layers_together(void **state) {
    put_sheet("tall.png", TILE, TILE * 3, 3, 1);
    const char *y_sort =
        "<properties><property name='y_sort' type='bool' value='true'/></properties>";
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, 1, 6, TILE,
        text("<tileset firstgid='1' tilewidth='8' tileheight='24'><image "
             "source='tall.png'/></tileset>"
             "<layer width='1' height='6'>%s<data encoding='csv'>0,0,0,0,1,0</data></layer>"
             "<layer width='1' height='6'><data encoding='csv'>0,3,0,0,0,0</data></layer>"
             "<objectgroup>%s<object gid='2' x='0' y='32'/></objectgroup>",
             y_sort, y_sort)));
    const tl_view view = view_from(0, 0, TILE, 48, 1);
    for (int i = 0; i < 2; i++) {
        const picture got = render_with(i ? quads_backend() : *state, level, &view);
        assert_color(pixel_at(&got, 4, 20), sheet_color(0), 0);
        assert_color(pixel_at(&got, 4, 12), sheet_color(2), 0);
    }
    tl_close(level);
}

static void bands_add_up_to_the_layer(void **state) {
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, 12, 12, TILE,
        text("%s%s", noise_tileset(&(noise_sheet){"tall", 1, TILE, 20, 4, 4, true, NULL, 1}),
             scatter_layer(&(scatter){{0, 0, 12, 12}, 0.7, 1, 16, .seed = 1}))));
    const tl_view view = view_from(0, 0, SIDE, SIDE, 1);
    const picture whole = render_with(*state, level, &view);
    begin_picture(SIDE, SIDE);
    assert_true(tl_gl_begin_bands(*state, level, &view));
    for (int i = 0; i <= 500; i++)
        assert_true(tl_gl_draw_band(*state, i * SIDE / 500.0));
    const picture banded = end_picture();
    assert_int_equal(count_differences(&whole, &banded, 0), 0);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pixels_are_the_sheets_own),
                                       cmocka_unit_test(no_seams_between_tiles),
                                       cmocka_unit_test(no_seams_in_large_or_repeating_images),
                                       cmocka_unit_test(filtering_leaves_no_dark_fringes),
                                       cmocka_unit_test(each_view_has_its_own_filter),
                                       cmocka_unit_test(a_view_keeps_to_its_viewport),
                                       cmocka_unit_test(a_view_can_hold_many_batches),
                                       cmocka_unit_test(sprites_go_behind_and_in_front),
                                       cmocka_unit_test(one_draw_sorts_the_y_sort_layers_together),
                                       cmocka_unit_test(bands_add_up_to_the_layer)};
    return run_gl_tests(tests);
}
