/* The GL backend, the adapters and tiledview on files over a base. */
#include "support/mods.h"
#include "support/picture.h"

#include "tiledc/adapter.h"

static const tl_view VIEW = {.x = 16, .y = 4, .width = 32, .height = 8};

/* The game's town, and two files over the game: a copy of the town, and one with art of its own. */
typedef struct towns {
    tl_level *original, *copy, *mixed;
} towns;

static towns open_towns(void) {
    put_game_and_mod(NULL);
    put_themed_sheet("art/new.png", 2, 1, 3);
    put_map_of("maps/mixed.tmx",
               text("%s%s%s", sheet_element(1, "../art/town.png", ""),
                    sheet_element(17, "../art/new.png", ""), layer_element("2,17,18,3")));
    run_tiledc("maps/town.tmx --base game.bin -o copy.bin");
    run_tiledc("maps/mixed.tmx --base game.bin -o mixed.bin");
    return (towns){tl_open(scratch("game.bin"), NULL), open_over("copy.bin", "game.bin"),
                   open_over("mixed.bin", "game.bin")};
}

static void close_towns(towns all) {
    tl_close(all.original);
    tl_close(all.copy);
    tl_close(all.mixed);
}

static void assert_is_mixed_town(picture image, int theme) {
    assert_color(pixel_at(&image, 4, 4), themed_color(1, 0, theme));
    assert_color(pixel_at(&image, 12, 4), themed_color(0, 0, 3));
    assert_color(pixel_at(&image, 20, 4), themed_color(1, 0, 3));
    assert_color(pixel_at(&image, 28, 4), themed_color(2, 0, theme));
}

static void gl_shares_the_bases_textures_and_follows_a_new_base(void **state) {
    tl_gl *gl = *state;
    const towns all = open_towns();
    const picture original = render_with(gl, all.original, &VIEW);
    const uint64_t uploads = tl_gl_get_stats(gl).uploaded_blocks;
    const picture copy = render_with(gl, all.copy, &VIEW);
    assert_int_equal(count_differences(&copy, &original, 0), 0);
    assert_true(tl_gl_preload(gl, all.copy));
    assert_int_equal(tl_gl_get_stats(gl).uploaded_blocks, uploads);
    assert_is_mixed_town(render_with(gl, all.mixed, &VIEW), 1);
    assert_int_equal(tl_gl_get_stats(gl).uploaded_blocks, uploads + 1);

    put_themed_sheet("art/town.png", 4, 4, 7);
    run_tiledc("maps/town.tmx -o patched.bin");
    tl_level *patched = open_over("mixed.bin", "patched.bin");
    assert_int_equal(tl_reload_from(all.mixed, tl_file_of(patched), NULL), TL_RELOAD_DONE);
    assert_is_mixed_town(render_with(gl, all.mixed, &VIEW), 7);
    tl_close(patched);
    close_towns(all);
}

/* ---- An adapter whose driver counts textures ---- */

static int textures;

static tl_point begin(void *user) {
    (void)user;
    return (tl_point){VIEW.width, VIEW.height};
}

static bool draw(void *user, const tl_adapter_batch *batch) {
    (void)user, (void)batch;
    return true;
}

static bool create_texture(void *user, tl_adapter_texture *texture, const tl_file *file,
                           uint32_t page) {
    (void)user, (void)texture, (void)file, (void)page;
    textures++;
    return true;
}

static void destroy_texture(void *user, tl_adapter_texture *texture) {
    (void)user, (void)texture;
}

static void an_adapter_shares_the_bases_textures(void **state) {
    (void)state;
    const tl_adapter_driver driver = {.begin = begin,
                                      .draw = draw,
                                      .create_texture = create_texture,
                                      .destroy_texture = destroy_texture};
    tl_adapter *adapter = tl_adapter_create(&driver, NULL, 0, NULL);
    const towns all = open_towns();
    assert_true(tl_adapter_draw(adapter, all.original, &VIEW));
    assert_true(tl_adapter_draw(adapter, all.copy, &VIEW));
    assert_int_equal(textures, 1);
    assert_true(tl_adapter_draw(adapter, all.mixed, &VIEW));
    assert_int_equal(textures, 2);
    tl_adapter_destroy(adapter);
    close_towns(all);
}

/* ---- tiledview ---- */

static picture view(const char *arguments) {
    assert_string_equal(run("tiledview --png out.png %s", arguments).err, "");
    picture image;
    image.pixels = (tl_color *)get_png("out.png", &image.width, &image.height);
    return image;
}

static void tiledview_takes_a_base(void **state) {
    (void)state;
    close_towns(open_towns());
    assert_is_mixed_town(view("mixed.bin --base game.bin"), 1);
    run("rm art/town.png");
    assert_is_mixed_town(view("maps/mixed.tmx --base=game.bin"), 1);
    assert_contains(run("tiledview mixed.bin --png out.png").err, "its base: game.bin");
    const outcome foreign = run("tiledview mixed.bin --base maps/town.tmx --png out.png");
    assert_int_equal(foreign.status, 1);
    assert_contains(foreign.err, "--base: this is not a level");
}

int main(void) {
    const struct CMUnitTest gl_tests[] = {
        cmocka_unit_test(gl_shares_the_bases_textures_and_follows_a_new_base)};
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_adapter_shares_the_bases_textures),
                                       cmocka_unit_test(tiledview_takes_a_base)};
    return run_gl_tests(gl_tests) + cmocka_run_group_tests_name("over a base", tests, NULL, NULL);
}
