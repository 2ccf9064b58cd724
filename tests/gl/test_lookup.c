/* Looking cells up in a shader gives the pictures that quads give. */
#include "support/picture.h"
#include "support/scenery.h"

#include "tiledc/edit.h"

#include <math.h>
#include <stdio.h>

enum { WIDTH = 150, HEIGHT = 101, SIZE = 70, TILE = 8, TILES = 64, OPAQUE_TILES = TILES / 2 };

static const char *tileset(bool translucent, const char *inner) {
    return noise_tileset(&(noise_sheet){"tiles", 1, TILE, TILE, 8, 8, translucent, inner, 1});
}

static const char *layer(double density, uint64_t seed, const char *attributes) {
    return scatter_layer(
        &(scatter){{0, 0, SIZE, SIZE}, density, 1, TILES, true, false, attributes, seed});
}

static const char *three_layers(const char *tilesets) {
    return map_around(
        ORTHOGONAL, SIZE, SIZE, TILE,
        text("%s%s%s%s", tilesets, layer(1, 1, NULL), layer(0.6, 2, NULL), layer(0.3, 3, NULL)));
}

/* Rasterisers round vertices to 1/256 of a pixel, so this near an edge either texel is right. */
static bool is_on_texel_edge(const tl_level *level, const tl_view *view, int x, int y) {
    const tl_point at = tl_screen_to_world(level, view, 0, (tl_point){x + 0.5, y + 0.5});
    return fmin(fabs(at.x - round(at.x)), fabs(at.y - round(at.y))) * view->zoom < 1 / 64.0;
}

/* Gives how many quads the backend drew. With `exact`, pixels on edges must agree too. */
static uint64_t compare_paths(tl_gl *gl, const tl_level *level, const tl_view *view, int slack,
                              bool exact) {
    const uint64_t before = tl_gl_get_stats(gl).quads;
    picture got = render_with(gl, level, view), wanted = render_with(quads_backend(), level, view);
    for (int y = 0; y < view->height; y++)
        for (int x = 0; x < view->width; x++) {
            const int column = x + view->viewport_x;
            if (color_distance(pixel_at(&got, column, y), pixel_at(&wanted, column, y)) > slack &&
                (exact || !is_on_texel_edge(level, view, x, y)))
                fail_msg(
                    "pixel %d, %d of the view at %.17g, %.17g, zoom %.17g, turned %.17g, linear %d",
                    x, y, view->x, view->y, view->zoom, view->rotation, view->linear);
        }
    free_picture(&got);
    free_picture(&wanted);
    return tl_gl_get_stats(gl).quads - before;
}

static tl_view view_at(double x, double y, double zoom) {
    return (tl_view){.x = x, .y = y, .width = WIDTH, .height = HEIGHT, .zoom = zoom};
}

static void assert_one_pass(tl_gl *gl, const tl_level *level, tl_view view) {
    assert_int_equal(compare_paths(gl, level, &view, 0, true), 1);
}

static tl_view random_view(uint64_t *seed) {
    tl_view view = view_at(random_between(seed, 0, SIZE * TILE), 0, 1);
    view.y = random_between(seed, 0, SIZE * TILE);
    view.zoom = exp(random_between(seed, log(0.1), log(20)));
    view.rotation = random_below(seed, 2) ? random_between(seed, 0, 360) : 0;
    view.viewport_x = (int32_t)random_below(seed, 9);
    view.viewport_y = (int32_t)random_below(seed, 9);
    return view;
}

static void equal_where_pixel_centres_lie_on_edges(void **state) {
    static const double zooms[] = {0.125, 0.25, 0.5, 1, 1.5, 2, 3};
    tl_level *level = compile_text(three_layers(tileset(false, NULL)));
    for (int i = 0; i < 7 * 4 * 2; i++) {
        tl_view view = view_at(300 + i % 2 * 0.5, 290 - i % 2 * 0.5, zooms[i / 8]);
        view.rotation = i / 2 % 4 * 90;
        assert_one_pass(*state, level, view);
    }
    tl_close(level);
}

static void equal_in_any_view(void **state) {
    tl_level *level = compile_text(three_layers(tileset(false, NULL)));
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        const tl_view view = random_view(&seed);
        tl_place(level, &(tl_placement){.y_up = i % 3 == 0, .bottom_left = i % 3 == 0});
        compare_paths(*state, level, &view, 0, false);
    }
    tl_close(level);
}

/* Quads round to 8 bits after each layer, and a lookup only after the last. */
static void translucent_art_differs_only_by_rounding(void **state) {
    tl_level *level = compile_text(three_layers(tileset(true, NULL)));
    uint64_t seed = 2;
    for (int i = 0; i < 40; i++) {
        tl_view view = random_view(&seed);
        view.linear = i % 2;
        view.zoom = fmax(view.zoom, 1);
        view.tint = i % 4 < 2 ? (tl_color){0} : (tl_color){255, 200, 100, 180};
        compare_paths(*state, level, &view, view.linear ? 4 : 2, false);
    }
    tl_close(level);
}

static void layers_that_differ_take_their_own_passes(void **state) {
    tl_level *level = compile_text(
        map_around(ORTHOGONAL " backgroundcolor='#204060'", SIZE, SIZE, TILE,
                   text("%s%s%s<objectgroup><object x='1' y='1'/></objectgroup>%s%s%s%s",
                        tileset(false, NULL), layer(0.9, 1, "opacity='0.5'"), layer(0.7, 2, NULL),
                        layer(0.7, 3, NULL), layer(0.7, 4, "offsetx='3'"),
                        layer(0.7, 5, "parallaxx='0.5'"), layer(0.7, 6, "mode='multiply'"))));
    const tl_view view = view_at(200, 200, 1);
    assert_int_equal(compare_paths(*state, level, &view, 1, true), 1 + 5);
    tl_close(level);
}

static void more_layers_than_a_stack_holds(void **state) {
    const char *body = tileset(false, NULL);
    for (uint64_t i = 0; i < 12; i++)
        body = text("%s%s", body,
                    scatter_layer(&(scatter){
                        {0, 0, 32, 32}, 0.8, OPAQUE_TILES + 1, OPAQUE_TILES, .seed = i}));
    tl_level *level = compile_text(map_around(ORTHOGONAL, 32, 32, TILE, body));
    tl_view view = view_at(128, 128, 1);
    assert_int_equal(compare_paths(*state, level, &view, 0, true), 2 + 1);
    assert_true(tl_fill(level, 1, (tl_rect){0, 0, 32, 32}, 1));
    view.last_layer = 8;
    assert_int_equal(compare_paths(*state, level, &view, 0, true), 2);
    assert_true(tl_fill(level, 5, (tl_rect){0, 0, 32, 32}, 1));
    assert_one_pass(*state, level, view);
    tl_close(level);
}

static void edits_and_hidden_layers_uncover_cells(void **state) {
    tl_level *level = compile_text(three_layers(tileset(false, NULL)));
    tl_level *twin = tl_level_open(tl_file_of(level), NULL, NULL);
    const tl_view view = view_at(40, 30, 1);
    const tl_snapshot start = tl_take_snapshot(level);
    uint64_t seed = 3;
    for (int i = 0; i < 40; i++) {
        const tl_layer edited = 1 + random_below(&seed, tl_layer_count(level));
        const tl_rect cells = {(int32_t)random_below(&seed, 20) - 6, i % 16 - 6, 3, 2};
        assert_true(tl_fill(level, edited, cells, i % 2 ? 0 : 1 + random_below(&seed, TILES)));
        if (i % 5 == 0)
            assert_true(tl_set_layer_visible(level, 2 + random_below(&seed, 2), i % 10));
        if (i == 20)
            assert_int_equal(tl_add_layer(level, "more", false), 4);
        assert_one_pass(*state, level, view);
        if (i % 4 == 0)
            assert_one_pass(*state, twin, view);
    }
    assert_true(tl_restore_snapshot(level, start));
    assert_one_pass(*state, level, view);
    tl_close(twin);
    tl_close(level);
}

static void an_edit_uploads_one_chunk(void **state) {
    tl_level *level = compile_text(three_layers(tileset(false, NULL)));
    const tl_view view = view_at(280, 280, 0.25);
    assert_one_pass(*state, level, view);
    const uint64_t before = tl_gl_get_stats(*state).uploaded_chunks;
    assert_true(tl_set_gid(level, 3, 20, 20, tl_gid_at(level, 3, 20, 20) == 1 ? 2 : 1));
    assert_one_pass(*state, level, view);
    assert_one_pass(*state, level, view);
    assert_int_equal(tl_gl_get_stats(*state).uploaded_chunks - before, 1);
    tl_close(level);
}

static void a_level_made_from_code_is_not_its_map(void **state) {
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, SIZE, SIZE, TILE, text("%s%s", tileset(false, NULL), layer(1, 1, NULL))));
    tl_level *made = tl_level_create(tl_file_of(level), &(tl_level_desc){0}, NULL);
    const tl_layer added = tl_add_layer(made, "ground", false);
    assert_true(tl_fill(made, added, (tl_rect){0, 0, 16, 32}, 5));
    assert_true(tl_fill(made, added, (tl_rect){32, 0, 16, 32}, 6));
    assert_one_pass(*state, level, view_at(200, 100, 0.5));
    assert_one_pass(*state, made, view_at(200, 100, 0.5));
    tl_close(made);
    tl_close(level);
}

static void added_layers_keep_their_own_chunks(void **state) {
    enum { ROOMS = 16 };
    tl_level *level = compile_text(three_layers(tileset(false, NULL))), *rooms[ROOMS];
    const tl_view view = view_at(200, 100, 0.5);
    for (uint32_t i = 0; i < ROOMS; i++) {
        rooms[i] = tl_level_create(tl_file_of(level), &(tl_level_desc){0}, NULL);
        for (uint32_t j = 0; j < 2; j++) {
            const tl_layer added = tl_add_layer(rooms[i], "", false);
            assert_true(tl_fill(rooms[i], added, (tl_rect){0, 0, 32, 32}, 1 + i + j * ROOMS));
            assert_true(tl_set_layer_offset(rooms[i], added, (tl_point){j * 16.0, 0}));
        }
        compare_paths(*state, rooms[i], &view, 0, true);
    }
    const uint64_t before = tl_gl_get_stats(*state).uploaded_chunks;
    for (uint32_t i = 0; i < ROOMS; i++) {
        compare_paths(*state, rooms[i], &view, 0, true);
        tl_close(rooms[i]);
    }
    assert_int_equal(tl_gl_get_stats(*state).uploaded_chunks, before);
    tl_close(level);
}

static void animated_tiles_need_no_new_chunks(void **state) {
    const char *tiles = "";
    for (int id = 0; id < TILES; id += 3)
        tiles = text("%s<tile id='%d'><animation><frame tileid='%d' duration='%d'/>"
                     "<frame tileid='%d' duration='70'/></animation></tile>",
                     tiles, id, id, 30 + id, TILES - 1 - id);
    tl_level *level = compile_text(three_layers(tileset(false, tiles)));
    assert_one_pass(*state, level, view_at(200, 200, 1));
    const uint64_t chunks = tl_gl_get_stats(*state).uploaded_chunks;
    for (int i = 0; i < 12; i++) {
        tl_advance(level, 0.023);
        assert_one_pass(*state, level, view_at(200, 200, 1));
    }
    assert_int_equal(tl_gl_get_stats(*state).uploaded_chunks, chunks);
    tl_close(level);
}

/* Past eight pages, both the lookup and a batch of quads run out of texture units. */
static void tiles_on_several_pages(void **state) {
    for (int rows = 2; rows <= 26; rows += 8) {
        const uint32_t count = 8 * (uint32_t)rows;
        put_text(
            "pages.tmx",
            map_around(
                ORTHOGONAL, 16, 16, 62,
                text("%s%s",
                     noise_tileset(&(noise_sheet){"large", 1, 62, 62, 8, rows, false, NULL, 4}),
                     scatter_layer(&(scatter){{0, 0, 16, 16}, 1, 1, count, true, .seed = 5}))));
        tl_level *level = compile("pages.tmx --page-size 256");
        const tl_view view = view_at(496, 496, 0.125);
        const uint64_t quads = compare_paths(*state, level, &view, 0, true);
        assert_true(quads == 1 || tl_page_count(tl_file_of(level)) > 8);
        assert_true(quads > 1 || rows < 26);
        tl_close(level);
    }
}

static void sparse_layers_far_apart(void **state) {
    const scatter west = {{-32768, -32768, 48, 48}, 0.9, 1, TILES, true, true, NULL, 1};
    const scatter east = {{32720, 32720, 48, 48}, 0.9, 1, TILES, true, true, NULL, 2};
    tl_level *level = compile_text(map_around(
        ORTHOGONAL " infinite='1'", 1, 1, TILE,
        text("%s%s%s", tileset(false, NULL), scatter_layer(&west), scatter_layer(&east))));
    assert_one_pass(*state, level, view_at(-32750 * TILE + 0.25, -32750 * TILE, 2));
    assert_one_pass(*state, level, view_at(32750 * TILE + 0.25, 32750 * TILE, 2));
    const tl_view between = view_at(0, 0, 1), all = view_at(0, 0, 1 / 8192.0);
    assert_int_equal(compare_paths(*state, level, &between, 0, true), 0);
    const uint64_t chunks = tl_gl_get_stats(*state).uploaded_chunks;
    compare_paths(*state, level, &all, 0, true);
    assert_int_equal(tl_gl_get_stats(*state).uploaded_chunks, chunks);
    tl_close(level);
}

static void a_window_wraps_around_and_grows(void **state) {
    const scatter strip = {{-800, -16, 1600, 32}, 1, 1, TILES, true, true, NULL, 1};
    tl_level *level =
        compile_text(map_around(ORTHOGONAL " infinite='1'", 1, 1, TILE,
                                text("%s%s", tileset(false, NULL), scatter_layer(&strip))));
    for (int x = -6400; x <= 6400; x += 500)
        assert_one_pass(*state, level, view_at(x, 0, 0.25));
    tl_view wide = view_at(0, 0, 0.125);
    wide.width = 1400;
    assert_one_pass(*state, level, wide);
    tl_close(level);
}

static void a_view_beyond_the_budget_is_drawn_in_turns(void **state) {
    (void)state;
    tl_gl *gl = tl_gl_create_with(&(tl_gl_desc){.loader = load_gl, .budget = 9 << 10}, NULL);
    tl_level *level = compile_text(three_layers(tileset(true, NULL)));
    tl_view view = view_at(280, 280, 0.25);
    assert_true(compare_paths(gl, level, &view, 2, true) > 4);
    view.rotation = 30;
    compare_paths(gl, level, &view, 2, false);
    tl_gl_destroy(gl);
    tl_close(level);
}

static bool is_looked_up(tl_gl *gl, const tl_level *level, double zoom, tl_layer first,
                         tl_layer last) {
    tl_view view = view_at(256, 256, zoom);
    view.first_layer = first;
    view.last_layer = last;
    return compare_paths(gl, level, &view, 0, true) == 1;
}

static void by_default_few_tiles_are_quads(void **state) {
    (void)state;
    tl_gl *gl = tl_gl_create(load_gl, NULL);
    tl_level *level =
        compile_text(map_around(ORTHOGONAL, SIZE, SIZE, TILE,
                                text("%s%s%s%s%s", tileset(false, NULL), layer(0.05, 1, NULL),
                                     layer(1, 2, NULL), layer(1, 3, NULL), layer(1, 4, NULL))));
    assert_false(is_looked_up(gl, level, 1, 1, 1)); /* scattered */
    assert_false(is_looked_up(gl, level, 4, 2, 2)); /* large */
    assert_true(is_looked_up(gl, level, 4, 2, 4));  /* large, but over each other */
    assert_true(is_looked_up(gl, level, 0.25, 2, 2));
    tl_gl_destroy(gl);
    tl_close(level);
}

static void more_animated_tiles_than_the_table_holds(void **state) {
    enum { ANIMATED = 40 * 40 };
    static char tiles[ANIMATED * 100];
    for (int id = 0, end = 0; id < ANIMATED; id++)
        end += snprintf(
            tiles + end, 100,
            "<tile id='%d'><animation><frame tileid='%d' duration='9'/></animation></tile>", id,
            ANIMATED - 1 - id);
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, SIZE, SIZE, 2,
        text("%s%s", noise_tileset(&(noise_sheet){"many", 1, 2, 2, 40, 40, false, tiles, 1}),
             scatter_layer(&(scatter){{0, 0, SIZE, SIZE}, 1, 1, ANIMATED, .seed = 1}))));
    const tl_view view = view_at(SIZE, SIZE, 1);
    assert_true(compare_paths(*state, level, &view, 0, true) > 1);
    tl_close(level);
}

static void a_wide_and_a_tall_view_share_a_window(void **state) {
    const scatter across = {{0, 0, 1024, 16}, 1, 1, TILES, true, true, NULL, 1};
    const scatter down = {{0, 0, 16, 1024}, 1, 1, TILES, true, true, NULL, 2};
    tl_level *level = compile_text(map_around(
        ORTHOGONAL " infinite='1'", 1, 1, TILE,
        text("%s%s%s", tileset(false, NULL), scatter_layer(&across), scatter_layer(&down))));
    const tl_view wide = view_from(0, 0, 640, 8, 0.125), tall = view_from(0, 0, 8, 640, 0.125);
    uint64_t chunks = 0;
    for (int round = 0; round < 3; round++) {
        chunks = tl_gl_get_stats(*state).uploaded_chunks;
        assert_one_pass(*state, level, wide);
        assert_one_pass(*state, level, tall);
    }
    assert_int_equal(tl_gl_get_stats(*state).uploaded_chunks, chunks);
    tl_close(level);
}

static void scaled_and_oblong_tiles(void **state) {
    const char *oblong = noise_tileset(&(noise_sheet){"oblong", 1, 12, 5, 4, 4, false, NULL, 1});
    const char *cells = scatter_layer(&(scatter){{0, 0, 20, 20}, 1, 1, 16, .seed = 1});
    tl_level *level = compile_text(
        text("<map " ORTHOGONAL " width='20' height='20' tilewidth='12' tileheight='5'>%s%s</map>",
             oblong, cells));
    const tl_view view = view_at(100, 50, 2);
    assert_one_pass(*state, level, view);
    assert_true(tl_set_gid(level, 1, 8, 10, 3 | TL_FLIP_DIAGONAL));
    assert_true(compare_paths(*state, level, &view, 0, true) > 1);
    tl_close(level);

    level = compile_text(
        map_around(ORTHOGONAL, 20, 20, 24,
                   text("<tileset firstgid='1' tilewidth='12' tileheight='5' "
                        "tilerendersize='grid'><image source='oblong.png'/></tileset>%s",
                        cells)));
    compare_paths(*state, level, &view, 0, true);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(equal_where_pixel_centres_lie_on_edges),
                                       cmocka_unit_test(equal_in_any_view),
                                       cmocka_unit_test(translucent_art_differs_only_by_rounding),
                                       cmocka_unit_test(layers_that_differ_take_their_own_passes),
                                       cmocka_unit_test(more_layers_than_a_stack_holds),
                                       cmocka_unit_test(edits_and_hidden_layers_uncover_cells),
                                       cmocka_unit_test(an_edit_uploads_one_chunk),
                                       cmocka_unit_test(a_level_made_from_code_is_not_its_map),
                                       cmocka_unit_test(added_layers_keep_their_own_chunks),
                                       cmocka_unit_test(animated_tiles_need_no_new_chunks),
                                       cmocka_unit_test(tiles_on_several_pages),
                                       cmocka_unit_test(sparse_layers_far_apart),
                                       cmocka_unit_test(a_window_wraps_around_and_grows),
                                       cmocka_unit_test(a_view_beyond_the_budget_is_drawn_in_turns),
                                       cmocka_unit_test(by_default_few_tiles_are_quads),
                                       cmocka_unit_test(more_animated_tiles_than_the_table_holds),
                                       cmocka_unit_test(a_wide_and_a_tall_view_share_a_window),
                                       cmocka_unit_test(scaled_and_oblong_tiles)};
    return run_gl_tests(tests);
}
