/* What the adapters share, with a driver that only keeps count. */
#include "support/scenery.h"

#include "tiledc/adapter.h"
#include "tiledc/objects.h"

typedef struct tally {
    int textures, made, uploads, calls, quads;
    double area, texels; /* of the quads; of the textures that exist */
    float first_x;       /* of the first quad */
    bool refuses_textures;
} tally;

static tally seen;
static const tl_view VIEW = {.x = 32, .y = 32, .width = 64, .height = 64};

static tl_point begin(void *user) {
    (void)user;
    seen.calls++;
    return (tl_point){VIEW.width, VIEW.height};
}

static bool draw(void *user, const tl_adapter_batch *batch) {
    (void)user;
    for (size_t i = 0; i < batch->quad_count; i++, seen.quads++) {
        const tl_adapter_vertex *at = &batch->vertices[4 * i];
        /* Half the cross product of the diagonals: positive if it runs counter-clockwise. */
        const double area = ((at[3].x - at[1].x) * (at[2].y - at[0].y) -
                             (at[3].y - at[1].y) * (at[2].x - at[0].x)) /
                            2;
        assert_true(area > -1e-3);
        assert_true(!batch->texture || batch->texture->id);
        seen.area += area;
        seen.first_x = seen.quads ? seen.first_x : at[0].x;
    }
    return true;
}

static bool create_texture(void *user, tl_adapter_texture *texture, const tl_file *file,
                           uint32_t page) {
    (void)user, (void)file, (void)page;
    if (seen.refuses_textures)
        return false;
    seen.texels += texture->width * texture->height;
    seen.textures++;
    texture->id = (uint32_t)++seen.made;
    return true;
}

static bool update_texture(void *user, tl_adapter_texture *texture, tl_block block,
                           const void *pixels) {
    (void)user, (void)pixels;
    assert_in_range(block.x, 0, texture->width - block.width);
    assert_in_range(block.y, 0, texture->height - block.height);
    seen.uploads++;
    return true;
}

static void destroy_texture(void *user, tl_adapter_texture *texture) {
    (void)user;
    seen.texels -= texture->width * texture->height;
    seen.textures--;
}

static int create_adapter(void **state) {
    const tl_adapter_driver driver = {.begin = begin,
                                      .draw = draw,
                                      .create_texture = create_texture,
                                      .update_texture = update_texture,
                                      .destroy_texture = destroy_texture};
    seen = (tally){0};
    *state = tl_adapter_create(&driver, NULL, 0, NULL);
    return *state == NULL;
}

static int destroy_adapter(void **state) {
    tl_adapter_destroy(*state);
    return seen.textures;
}

/* Writes a level of 8 by 8 flipped cells, which uses all of its one page, and gives its path. */
static const char *write_level(const char *name, uint64_t art, const char *attributes) {
    put_text(
        "map.tmx",
        map_around(ORTHOGONAL, 8, 8, 8,
                   text("%s%s",
                        noise_tileset(&(noise_sheet){"tiles", 1, 8, 8, 2, 2, false, NULL, art}),
                        scatter_layer(&(scatter){
                            {0, 0, 8, 8}, 1, 1, 4, true, .attributes = attributes, .seed = 1}))));
    assert_int_equal(run("tiledc map.tmx -o %s", name).status, 0);
    return scratch(name);
}

static void an_object_is_sorted_among_another_layers_tiles(void **state) {
    tl_level *level = tl_open(write_level("a.bin", 1, "visible='0'"), NULL);
    assert_true(tl_set_gid(level, tl_add_layer(level, "trees", true), 0, 3, 1));
    const tl_object_desc desc = {.layer = tl_add_object_layer(level, "actors", true), .gid = 2};
    const uint32_t hero = tl_spawn_object(level, &desc);
    for (int y = 31; y <= 33; y += 2) {
        seen.quads = 0;
        assert_true(tl_move_object(level, hero, (tl_point){20, y}));
        assert_true(tl_adapter_draw(*state, level, &VIEW) && seen.quads == 2);
        assert_int_equal(seen.first_x > 10, y < 32);
    }
    tl_close(level);
}

static void art_is_uploaded_once_for_all_files(void **state) {
    tl_level *first = tl_open(write_level("a.bin", 1, NULL), NULL);
    tl_level *second = tl_open(write_level("b.bin", 1, "opacity='0.5'"), NULL);
    assert_true(tl_adapter_draw(*state, first, &VIEW));
    const int uploads = seen.uploads;
    assert_true(uploads > 0 && seen.quads == 64);
    assert_true(tl_adapter_draw(*state, second, &VIEW) && tl_adapter_draw(*state, first, &VIEW));
    assert_int_equal(seen.uploads, uploads);
    tl_adapter_release_all(*state);
    assert_int_equal(seen.textures, 0);
    assert_true(tl_adapter_draw(*state, first, &VIEW));
    assert_int_equal(seen.uploads, 2 * uploads);
    tl_close(first);
    tl_close(second);
}

static void a_reload_replaces_only_changed_pages(void **state) {
    tl_level *level = tl_open(write_level("a.bin", 1, NULL), NULL);
    for (int art = 1; art <= 4; art++) {
        assert_int_equal(tl_reload(level, write_level("a.bin", (uint64_t)art, "name='x'"), NULL),
                         TL_RELOAD_DONE);
        assert_true(tl_adapter_draw(*state, level, &VIEW));
        assert_int_equal(tl_reload(level, write_level("a.bin", (uint64_t)art, "name='y'"), NULL),
                         TL_RELOAD_DONE);
        assert_true(tl_adapter_draw(*state, level, &VIEW));
        assert_int_equal(seen.made, art);
        assert_int_equal(seen.textures, 1);
    }
    tl_close(level);
}

static void the_budget_drops_the_least_recently_used(void **state) {
    tl_level *levels[3];
    for (unsigned i = 0; i < 3; i++)
        levels[i] = tl_open(write_level(text("%u.bin", i), i + 1, NULL), NULL);
    const tl_page page = tl_page_at(tl_file_of(levels[0]), 0);
    tl_adapter_set_budget(*state, 2 * (size_t)(4 * page.width * page.height));
    static const int order[] = {0, 1, 0, 2, 0, 1}, made[] = {1, 2, 2, 3, 3, 4};
    for (size_t i = 0; i < 6; i++) {
        assert_true(tl_adapter_draw(*state, levels[order[i]], &VIEW));
        assert_int_equal(seen.made, made[i]);
        assert_in_range(seen.textures, 1, 2);
    }
    tl_adapter_set_budget(*state, 0);
    assert_true(tl_adapter_draw(*state, levels[1], &VIEW));
    assert_true(seen.textures == 1 && seen.made == 4);
    for (size_t i = 0; i < 3; i++)
        tl_close(levels[i]);
}

/* The maps show different tiles of one sheet. */
static void a_map_of_a_pack_takes_about_the_texture_of_its_own_file(void **state) {
    enum { MAPS = 16, TILES_A_MAP = 16 };
    const char *tileset = noise_tileset(&(noise_sheet){"pack", 1, 32, 32, 16, 16, false, NULL, 1});
    for (uint32_t i = 0; i < MAPS; i++) {
        const scatter layer = {{0, 0, 8, 8}, 1, 1 + i * TILES_A_MAP, TILES_A_MAP, .seed = i};
        put_text(text("part%u.tmx", i),
                 map_around(ORTHOGONAL, 8, 8, 32, text("%s%s", tileset, scatter_layer(&layer))));
    }
    tl_level *pack = compile("part*.tmx");
    const tl_view whole = tl_make_view(128, 128, 256, 256, 1);
    for (uint32_t round = 0; round < 2; round++) {
        const int made = seen.made;
        for (uint32_t i = 0; i < MAPS; i++) {
            tl_level *level = tl_level_open(tl_file_of(pack), text("part%u", i), NULL);
            assert_true(tl_adapter_draw(*state, level, &whole));
            if (round == 0)
                assert_true(seen.texels <= 3.0 * (i + 1) * TILES_A_MAP * 34 * 34);
            tl_close(level);
        }
        assert_int_equal(seen.made > made, round == 0);
    }
    tl_close(pack);
}

static void a_tile_that_the_map_never_showed_gets_room_in_the_middle_of_a_draw(void **state) {
    const char *tileset = noise_tileset(&(noise_sheet){"large", 1, 8, 8, 32, 32, false, NULL, 1});
    tl_level *level = compile_text(map_around(
        ORTHOGONAL, 8, 8, 8,
        text("%s%s", tileset, scatter_layer(&(scatter){{0, 0, 8, 8}, 1, 1, 4, .seed = 1}))));
    assert_true(tl_set_gid(level, 1, 4, 4, 1000));
    assert_true(tl_adapter_draw(*state, level, &VIEW));
    assert_true(seen.quads == 64 && seen.made == 2 && seen.textures == 1);
    assert_true(tl_adapter_draw(*state, level, &VIEW));
    assert_true(seen.quads == 2 * 64 && seen.made == 2);
    tl_close(level);
}

static void a_small_view_is_covered_exactly(void **state) {
    tl_level *level = tl_open(write_level("a.bin", 1, NULL), NULL);
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        tl_view view =
            tl_make_view(random_between(&seed, 28, 36), 32, 30, 20, random_between(&seed, 1, 6));
        view.rotation = random_between(&seed, 0, 360);
        seen.area = 0;
        assert_true(tl_adapter_draw(*state, level, &view));
        assert_near(seen.area, 30 * 20, 0.01);
    }
    tl_close(level);
}

static void bands_draw_each_quad_once(void **state) {
    tl_level *level = tl_open(write_level("a.bin", 1, NULL), NULL);
    assert_true(tl_adapter_begin_bands(*state, level, &VIEW) && tl_adapter_draw_band(*state, 0));
    assert_int_equal(seen.calls, 0);
    assert_true(tl_adapter_draw_band(*state, 24) && tl_adapter_draw_band(*state, 10));
    assert_int_equal(seen.quads, 3 * 8);
    assert_true(tl_adapter_draw_band(*state, HUGE_VAL));
    assert_int_equal(seen.quads, 8 * 8);

    assert_true(tl_adapter_begin_bands(*state, level, &VIEW));
    assert_int_equal(tl_reload(level, write_level("a.bin", 2, NULL), NULL), TL_RELOAD_DONE);
    assert_false(tl_adapter_draw_band(*state, HUGE_VAL));
    assert_contains(tl_adapter_error(*state)->message, "reloaded");
    tl_close(level);
}

static void failures_say_why_and_pass(void **state) {
    tl_level *level = tl_open(write_level("a.bin", 1, NULL), NULL);
    assert_false(tl_adapter_draw(NULL, level, &VIEW) || tl_adapter_draw_band(NULL, 0));
    assert_false(tl_adapter_draw(*state, NULL, &VIEW));
    assert_contains(tl_adapter_error(*state)->message, "no level");
    seen.refuses_textures = true;
    assert_false(tl_adapter_draw(*state, level, &VIEW));
    assert_contains(tl_adapter_error(*state)->message, "texture");
    seen.refuses_textures = false;
    assert_true(tl_adapter_draw(*state, level, &VIEW));
    assert_int_equal(seen.quads, 64);
    tl_close(level);
}

static void the_headers_compile_as_c99_and_cpp(void **state) {
    (void)state;
    put_text(
        "game.c",
        "#include <SDL.h>\n#include <tiledc/debug_overlay.h>\n#include <tiledc/sdl_renderer.h>\n");
    assert_string_equal(
        run("for compiler in 'cc -std=c99' 'c++ -x c++ -std=c++11'; do $compiler -pedantic "
            "-Wall -Wextra -fsyntax-only -I\"$ROOT/runtime\" $(pkg-config --cflags sdl2) game.c; "
            "done")
            .err,
        "");
}

#define WITH_ADAPTER(test) cmocka_unit_test_setup_teardown(test, create_adapter, destroy_adapter)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ADAPTER(an_object_is_sorted_among_another_layers_tiles),
        WITH_ADAPTER(art_is_uploaded_once_for_all_files),
        WITH_ADAPTER(a_reload_replaces_only_changed_pages),
        WITH_ADAPTER(the_budget_drops_the_least_recently_used),
        WITH_ADAPTER(a_map_of_a_pack_takes_about_the_texture_of_its_own_file),
        WITH_ADAPTER(a_tile_that_the_map_never_showed_gets_room_in_the_middle_of_a_draw),
        WITH_ADAPTER(a_small_view_is_covered_exactly),
        WITH_ADAPTER(bands_draw_each_quad_once),
        WITH_ADAPTER(failures_say_why_and_pass),
        cmocka_unit_test(the_headers_compile_as_c99_and_cpp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
