/* What the backend keeps, on the GPU and the heap, and for how long. */
#include "support/gl_calls.h"
#include "support/idle_gl.h"
#include "support/ledger.h"
#include "support/scenery.h"

#include "tiledc/edit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64, CELLS = 64 };

static const tl_view VIEW = {.x = 100, .y = 100, .width = SIDE, .height = SIDE};

/* Equal seeds give equal art, or equal cells. */
static void put_map(const char *name, uint64_t art_seed, uint64_t cell_seed) {
    const char *animation = "<tile id='9'><animation><frame tileid='12' duration='5'/>"
                            "<frame tileid='9' duration='5'/></animation></tile>";
    put_text(
        name,
        map_around(
            ORTHOGONAL, CELLS, CELLS, 8,
            text("%s%s%s<objectgroup mode='darken'><object gid='14' x='90' y='110'/></objectgroup>",
                 noise_tileset(&(noise_sheet){text("art%d", (int)art_seed), 1, 8, 8, 4, 4, false,
                                              animation, art_seed}),
                 scatter_layer(&(scatter){{0, 0, CELLS, CELLS}, 1, 1, 16, true, .seed = cell_seed}),
                 scatter_layer(
                     &(scatter){{0, 0, CELLS, CELLS}, 0.5, 1, 16, true, .seed = cell_seed + 1}))));
}

static tl_level *compile_map(uint64_t art_seed, uint64_t cell_seed) {
    put_map("map.tmx", art_seed, cell_seed);
    return compile("map.tmx");
}

static void assert_draws_right(tl_gl *gl, const tl_level *level) {
    tl_gl_release(quads_backend(), level);
    picture got = render_with(gl, level, &VIEW),
            wanted = render_with(quads_backend(), level, &VIEW);
    tl_gl_release(quads_backend(), level);
    assert_int_equal(count_differences(&got, &wanted, 0), 0);
    free_picture(&got);
    free_picture(&wanted);
}

static void assert_holds(const tl_gl *gl, uint32_t maps, uint32_t pages) {
    const tl_gl_stats stats = tl_gl_get_stats(gl);
    assert_int_equal(stats.maps, maps);
    assert_int_equal(stats.pages, pages);
    assert_int_equal(stats.texture_bytes != 0, pages != 0);
}

static int count_textures(void) {
    int count = 0;
    for (GLuint name = 1; name < 2000; name++)
        count += GL(IsTexture)(name);
    return count;
}

static void equal_pages_are_shared_until_the_last_release(void **state) {
    (void)state;
    tl_level *first = compile_map(1, 1), *second = compile_map(1, 5), *third = compile_map(2, 1);
    assert_draws_right(quads_backend(), first);
    const int textures = count_textures();
    tl_gl *gl = tl_gl_create(load_gl, NULL);
    assert_draws_right(gl, first);
    const uint64_t blocks = tl_gl_get_stats(gl).uploaded_blocks;
    assert_draws_right(gl, second);
    assert_int_equal(tl_gl_get_stats(gl).uploaded_blocks, blocks);
    assert_draws_right(gl, third);
    assert_holds(gl, 3, 2);
    tl_gl_release(gl, first);
    tl_gl_release(gl, first);
    assert_holds(gl, 2, 2);
    tl_gl_release(gl, second);
    assert_holds(gl, 1, 1);
    tl_gl_release(gl, third);
    assert_holds(gl, 0, 0);
    assert_draws_right(gl, second);
    tl_gl_destroy(gl);
    assert_int_equal(count_textures(), textures);
    tl_close(first);
    tl_close(second);
    tl_close(third);
}

static void blocks_upload_when_seen_or_all_at_once(void **state) {
    tl_level *level = compile_text(
        map_around(ORTHOGONAL, 1, 1, 8,
                   text("%s<imagelayer><image source='large.png'/></imagelayer>",
                        noise_tileset(&(noise_sheet){"large", 1, 8, 8, 80, 80, false, NULL, 1}))));
    const uint64_t start = tl_gl_get_stats(*state).uploaded_blocks;
    render_with(*state, level, &VIEW);
    assert_int_equal(tl_gl_get_stats(*state).uploaded_blocks - start, 1);
    assert_true(tl_gl_preload(*state, level));
    const uint64_t all = tl_gl_get_stats(*state).uploaded_blocks;
    assert_true(all - start >= 9);
    render_with(*state, level, &(tl_view){.width = SIDE, .height = SIDE, .zoom = 0.01});
    assert_int_equal(tl_gl_get_stats(*state).uploaded_blocks, all);
    tl_close(level);
}

static void reloads_leave_nothing_behind(void **state) {
    (void)state;
    tl_gl *gl = tl_gl_create(load_gl, NULL);
    tl_level *level = compile_map(1, 0);
    assert_draws_right(gl, level);
    for (uint64_t i = 1; i <= 8; i++) {
        const uint64_t blocks = tl_gl_get_stats(gl).uploaded_blocks;
        assert_true(tl_gl_begin_bands(gl, level, &VIEW));
        tl_close(compile_map(1 + i / 2, i));
        assert_int_equal(tl_reload(level, scratch("compiled.bin"), NULL), TL_RELOAD_DONE);
        assert_false(tl_gl_draw_band(gl, HUGE_VAL));
        assert_draws_right(gl, level);
        assert_holds(gl, 1, 1);
        assert_int_equal(tl_gl_get_stats(gl).uploaded_blocks == blocks, i % 2);
    }
    tl_close(compile_map(9, 9)); /* and one that is never drawn */
    assert_int_equal(tl_reload(level, scratch("compiled.bin"), NULL), TL_RELOAD_DONE);
    tl_gl_release(gl, level);
    assert_holds(gl, 0, 0);
    tl_gl_destroy(gl);
    tl_close(level);
}

static void the_budget_evicts_the_oldest_map(void **state) {
    (void)state;
    enum { BUDGET = 200 << 10, MAPS = 8 };
    tl_gl *gl = tl_gl_create_with(&(tl_gl_desc){.loader = load_gl, .budget = BUDGET}, NULL);
    tl_level *levels[MAPS];
    uint64_t blocks = 0;
    for (uint64_t i = 0; i < MAPS; i++) {
        levels[i] = compile_map(i, i);
        assert_draws_right(gl, levels[i]);
        blocks = tl_gl_get_stats(gl).uploaded_blocks;
        assert_draws_right(gl, levels[0]);
        assert_int_equal(tl_gl_get_stats(gl).uploaded_blocks, blocks);
        assert_true(tl_gl_get_stats(gl).texture_bytes <= BUDGET);
    }
    assert_draws_right(gl, levels[1]);
    assert_true(tl_gl_get_stats(gl).uploaded_blocks > blocks);
    for (int i = 0; i < MAPS; i++)
        tl_close(levels[i]);
    tl_gl_destroy(gl);
}

static tl_level *compile_wide_map(int side, int layers) {
    const char *body = noise_tileset(&(noise_sheet){"tiles", 1, 32, 32, 4, 4, false, NULL, 1});
    for (int i = 0; i < layers; i++)
        body = text("%s%s", body,
                    scatter_layer(&(scatter){{0, 0, side, side}, 0.8, 1, 16, .seed = (uint64_t)i}));
    return compile_text(map_around(ORTHOGONAL, side, side, 32, body));
}

static void toggling_layers_keeps_to_the_budget(void **state) {
    (void)state;
    enum { BUDGET = 2 << 20 };
    tl_level *level = compile_wide_map(16, 7);
    tl_gl *gl = tl_gl_create_with(&(tl_gl_desc){.loader = load_gl, .budget = BUDGET}, NULL);
    for (uint32_t shown = 1; shown < 128; shown += 3) {
        for (tl_layer layer = 1; layer <= 7; layer++)
            assert_true(tl_set_layer_visible(level, layer, shown >> (layer - 1) & 1));
        const uint64_t flattened = tl_gl_get_stats(gl).uploaded_chunks;
        assert_draws_right(gl, level);
        assert_true(tl_gl_get_stats(gl).uploaded_chunks > flattened);
        assert_true(tl_gl_get_stats(gl).texture_bytes <= BUDGET);
    }
    tl_gl_destroy(gl);
    tl_close(level);
}

static void scrolling_leaves_no_trail_of_textures(void **state) {
    (void)state;
    tl_level *level = compile_wide_map(128, 1);
    tl_gl *gl = tl_gl_create(load_idle_gl, NULL);
    tl_view view = VIEW;
    for (int i = 0; i < 2000; i++) {
        view.x = view.y = 2 * i;
        assert_true(tl_gl_draw(gl, level, &view));
    }
    assert_true(tl_gl_get_stats(gl).texture_bytes < 3 << 20); /* of the 11 MiB that it crossed */
    tl_gl_destroy(gl);
    tl_close(level);
}

static void a_whole_map_costs_what_its_pixels_do(void **state) {
    (void)state;
    tl_level *level = compile_wide_map(256, 3);
    tl_gl *gl = tl_gl_create(load_idle_gl, NULL);
    const tl_view view = view_from(0, 0, 128, 128, 1 / 64.0);
    assert_true(tl_gl_draw(gl, level, &view));
    const tl_gl_stats first = tl_gl_get_stats(gl);
    assert_true(first.texture_bytes < 200 << 10 && first.quads < 8);
    assert_true(tl_gl_draw(gl, level, &view));
    assert_int_equal(tl_gl_get_stats(gl).uploaded_chunks, first.uploaded_chunks);
    tl_gl_destroy(gl);
    tl_close(level);
}

static void a_view_beyond_the_budget_is_drawn_as_quads(void **state) {
    (void)state;
    tl_level *level = compile_wide_map(32, 2);
    const tl_view view = view_from(100, 100, 600, 600, 1);
    picture wanted = render_with(quads_backend(), level, &view);
    for (size_t budget = 1; budget < 8 << 20; budget = budget * 2 + (400 << 10)) {
        tl_gl *gl = tl_gl_create_with(&(tl_gl_desc){.loader = load_gl, .budget = budget}, NULL);
        picture got = render_with(gl, level, &view);
        assert_int_equal(count_differences(&got, &wanted, 0), 0);
        assert_true(budget == 1 || tl_gl_get_stats(gl).texture_bytes <= budget);
        assert_int_equal(tl_gl_get_stats(gl).uploaded_chunks != 0, budget > 4 << 20);
        free_picture(&got);
        tl_gl_destroy(gl);
    }
    free_picture(&wanted);
    tl_close(level);
}

static void report_small_textures(GLenum name, GLint *value) {
    GL(GetIntegerv)(name, value);
    *value = name == GL_MAX_TEXTURE_SIZE ? 512 : *value;
}

static void *load_small_gl(const char *name) {
    return strcmp(name, "glGetIntegerv") ? load_gl(name) : (void *)report_small_textures;
}

/* Ever more sprites, so that the atlas grows through every size. */
static void show_ever_more_blocks(tl_gl_loader *loader, size_t largest_atlas) {
    enum { COLUMNS = 10, TILE = 100 };
    put_sheet("large.png", TILE, TILE, COLUMNS, COLUMNS);
    const char *objects = "";
    for (int i = 0; i < COLUMNS * COLUMNS; i++)
        objects = text("%s<object gid='%d' x='%d' y='1' width='1' height='1'/>", objects, i + 1, i);
    tl_level *level = compile_text(
        map_around(ORTHOGONAL, 1, 1, TILE,
                   text("<tileset firstgid='1' tilewidth='100' tileheight='100'><image "
                        "source='large.png'/></tileset><objectgroup>%s</objectgroup>",
                        objects)));
    tl_gl *gl = tl_gl_create(loader, NULL);
    for (int count = 1; count <= COLUMNS * COLUMNS; count += 11) {
        const tl_view view = view_from(0, 0, count, 1, 1);
        picture got = render_with(gl, level, &view);
        for (int x = 0; x < count; x++)
            assert_int_equal(color_distance(got.pixels[x], sheet_color((uint32_t)x)), 0);
        const tl_gl_stats stats = tl_gl_get_stats(gl);
        assert_true(stats.texture_bytes <= stats.uploaded_blocks * 3 * (256 << 10));
        assert_true(stats.texture_bytes <= stats.uploaded_blocks * (256 << 10) + largest_atlas);
        free_picture(&got);
    }
    tl_gl_destroy(gl);
    tl_close(level);
}

static void quads_cost_about_the_blocks_that_they_show(void **state) {
    (void)state;
    show_ever_more_blocks(load_gl, 16 << 20);
}

static void quads_may_show_more_than_a_texture_holds(void **state) {
    (void)state;
    show_ever_more_blocks(load_small_gl, 1 << 20);
}

static void a_lost_context_is_rebuilt(void **state) {
    tl_level *level = compile_map(1, 1);
    const picture before = render_with(*state, level, &VIEW);
    tl_gl *abandoned = tl_gl_create(load_gl, NULL);
    render_with(abandoned, level, &VIEW);
    lose_gl();
    render_with(*state, level, &VIEW);

    /* Its names now belong to others, so it must not delete them. */
    const int textures = count_textures();
    tl_gl_abandon(abandoned);
    assert_false(tl_gl_draw(abandoned, level, &VIEW));
    assert_contains(tl_gl_error(abandoned)->message, "lost");
    tl_gl_destroy(abandoned);
    assert_int_equal(count_textures(), textures);
    const picture after = render_with(*state, level, &VIEW);
    assert_int_equal(count_differences(&before, &after, 0), 0);
    tl_close(level);
}

static bool draw_everything(tl_gl *gl, const tl_level *level, const tl_view *view) {
    const tl_sprite sprite = {.gid = 3, .x = 100, .y = 100};
    return tl_gl_draw(gl, level, view) && tl_gl_begin_bands(gl, level, view) &&
           tl_gl_draw_band(gl, HUGE_VAL) && tl_gl_draw_sprites(gl, level, view, &sprite, 1) &&
           tl_gl_preload(gl, level);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    tl_level *level = compile_map(1, 1);
    ledger counts = {0};
    for (size_t failing = 1; counts.requests >= counts.fail_at; failing++) {
        const tl_allocator allocator = ledger_allocator(&counts);
        counts.fail_at = failing;
        tl_error error;
        tl_gl *gl =
            tl_gl_create_with(&(tl_gl_desc){.loader = load_gl, .allocator = allocator}, &error);
        begin_picture(SIDE, SIDE);
        if (!gl || !draw_everything(gl, level, &VIEW))
            assert_int_equal(gl ? tl_gl_error(gl)->status : error.status, TL_ERROR_MEMORY);
        if (gl)
            assert_draws_right(gl, level);
        tl_gl_destroy(gl);
        assert_int_equal(counts.bytes, 0);
    }
    assert_true(counts.fail_at > 5);
    tl_close(level);
}

static void steady_frames_allocate_nothing(void **state) {
    (void)state;
    ledger counts;
    tl_gl *gl = tl_gl_create_with(
        &(tl_gl_desc){.loader = load_gl, .allocator = ledger_allocator(&counts)}, NULL);
    tl_level *level = compile_map(1, 1);
    tl_view view = VIEW;
    begin_picture(SIDE, SIDE);
    assert_true(draw_everything(gl, level, &view));
    counts.requests = 0;
    for (int i = 0; i < 40; i++) {
        view.x += 7.3;
        view.y += 5.1;
        tl_advance(level, 0.003);
        assert_true(tl_set_gid(level, 1, 12 + i, 12 + i, 1));
        assert_true(draw_everything(gl, level, &view));
    }
    assert_int_equal(counts.requests, 0);
    tl_gl_destroy(gl);
    tl_close(level);
}

static void absurd_views_keep_to_the_budget(void **state) {
    (void)state;
    static const double numbers[] = {1e-320, 1e-30, 1e-9,  1,        -0.3,
                                     3e10,   1e30,  1e308, HUGE_VAL, NAN};
    enum { COUNT = sizeof numbers / sizeof *numbers, BUDGET = 8 << 20 };
    tl_level *level = compile_map(1, 1);
    tl_gl *gl = tl_gl_create_with(&(tl_gl_desc){.loader = load_idle_gl, .budget = BUDGET}, NULL);
    for (int i = 0; i < COUNT * COUNT * 2; i++) {
        const double at = numbers[i % COUNT], zoom = numbers[i / COUNT % COUNT];
        const tl_view view =
            tl_make_view(at, -at, i < COUNT * COUNT ? SIDE : INT32_MAX, SIDE, zoom);
        assert_true(tl_gl_draw(gl, level, &view));
        assert_true(tl_gl_get_stats(gl).texture_bytes <= BUDGET);
    }
    tl_gl_destroy(gl);
    tl_close(level);
}

/* Each copy claims the same checksum and page hashes as the last, and some meet its leftovers. */
static void damaged_files_draw_or_fail_cleanly(void **state) {
    tl_close(compile_map(1, 1));
    size_t size = 0;
    const char *original = get_bytes("compiled.bin", &size);
    uint32_t *words = malloc(size);
    uint64_t seed = 1;
    int failures = 0;
    assert_non_null(words);
    begin_picture(SIDE, SIDE);
    for (int i = 0; i < 400; i++) {
        memcpy(words, original, size);
        for (int j = 0; j < 24; j++) {
            const uint32_t at = random_below(&seed, (uint32_t)size / 4 - 8) + 8;
            words[at] ^= 1u << random_below(&seed, 32);
        }
        tl_file *file = tl_file_open(&(tl_file_desc){.bytes = words, .size = size}, NULL);
        tl_level *level = file ? tl_level_open(file, NULL, NULL) : NULL;
        failures += level && !draw_everything(*state, level, &VIEW);
        if (i % 4)
            tl_gl_release(*state, level);
        tl_close(level);
        tl_file_close(file);
    }
    end_picture();
    assert_true(failures > 0);
    free(words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_pages_are_shared_until_the_last_release),
        cmocka_unit_test(blocks_upload_when_seen_or_all_at_once),
        cmocka_unit_test(reloads_leave_nothing_behind),
        cmocka_unit_test(the_budget_evicts_the_oldest_map),
        cmocka_unit_test(toggling_layers_keeps_to_the_budget),
        cmocka_unit_test(scrolling_leaves_no_trail_of_textures),
        cmocka_unit_test(a_whole_map_costs_what_its_pixels_do),
        cmocka_unit_test(a_view_beyond_the_budget_is_drawn_as_quads),
        cmocka_unit_test(quads_cost_about_the_blocks_that_they_show),
        cmocka_unit_test(quads_may_show_more_than_a_texture_holds),
        cmocka_unit_test(a_lost_context_is_rebuilt),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(steady_frames_allocate_nothing),
        cmocka_unit_test(absurd_views_keep_to_the_budget),
        cmocka_unit_test(damaged_files_draw_or_fail_cleanly)};
    return run_gl_tests(tests);
}
