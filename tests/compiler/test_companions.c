/* tiledc --companion: images such as normal maps, in the same places on parallel pages. */
#include "support/mods.h"

#include <stdlib.h>

static const tl_color none = {0}, red = {255, 0, 0, 255};

static int put_game_with_normals(void **state) {
    put_game_and_mod(state);
    put_themed_sheet("art/town_n.png", 4, 4, 11);
    put_themed_sheet("art/cave_e.png", 2, 2, 12);
    run_tiledc("maps/town.tmx maps/cave.tmx --companion _n --companion _e -o game.bin");
    return 0;
}

static void each_tile_has_its_own_companions(void **state) {
    (void)state;
    const tl_color data_without_alpha = {1, 2, 3, 0};
    retouch("art/town_n.png", 0, 0, data_without_alpha);
    tl_level *level = compile("maps/mod.tmx --companion _n --companion _e --companion _n");
    assert_string_equal(tl_companion_at(tl_file_of(level), 0), "_e");
    assert_string_equal(tl_companion_at(tl_file_of(level), 1), "_n");
    assert_null(tl_companion_at(tl_file_of(level), 2));
    assert_color(texel_of_tile(level, 1, "_n"), data_without_alpha);
    for (uint32_t id = 1; id < 16; id++) {
        const int column = (int)id % 4, row = (int)id / 4;
        assert_color(texel_of_tile(level, id + 1, NULL), themed_color(column, row, 1));
        assert_color(texel_of_tile(level, id + 1, "_n"), themed_color(column, row, 11));
        assert_color(texel_of_tile(level, id + 1, "_e"), none);
        assert_color(texel_of_tile(level, id + 1, "_unknown"), none);
    }
    assert_color(texel_of_tile(level, 104, "_e"), themed_color(1, 1, 12));
    tl_close(level);
}

static void tiles_merge_only_if_their_companions_are_equal_too(void **state) {
    (void)state;
    tl_color pixels[32 * 8] = {{0}};
    for (int i = 0; i < 32 * 8; i++)
        pixels[i] = i % 32 < 24 ? red : none;
    put_png("flat.png", 32, 8, (const uint8_t *)pixels);
    memset(pixels, 0, sizeof pixels);
    pixels[16] = pixels[24] = red; /* the last tile has nothing but its glow */
    put_png("flat_e.png", 32, 8, (const uint8_t *)pixels);
    put_map_of("flat.tmx",
               text("%s%s", sheet_element(1, "flat.png", ""), layer_element("1,2,3,4")));
    tl_level *level = compile("flat.tmx --companion _e");
    assert_int_equal(count_own_sprites(tl_file_of(level)), 3);
    for (uint32_t gid = 1; gid <= 4; gid++)
        assert_color(texel_of_tile(level, gid, "_e"), gid >= 3 ? red : none);
    tl_close(level);
}

/* With each image as its own companion, the two must come out the same, however they are cut. */
static void slices_repeats_parts_and_blobs_are_cut_alike(void **state) {
    (void)state;
    put_themed_sheet("art/sky.png", 40, 33, 4);
    put_themed_sheet("art/wall.png", 2, 3, 6);
    run("cd art && for name in sky wall cave; do cp $name.png ${name}_same.png; done");
    put_map_of(
        "all.tmx",
        text("%s<tileset firstgid='7' name='parts' tilewidth='9' tileheight='9'><tile id='0' x='3' "
             "y='5' width='9' height='9'><image source='art/sky.png'/></tile></tileset>%s"
             "<imagelayer><image source='art/sky.png'/></imagelayer>"
             "<imagelayer repeatx='1'><image source='art/cave.png'/></imagelayer>",
             sheet_element(1, "art/wall.png",
                           "<properties><property name='blob_template' value='2x3'/></properties>"),
             layer_element("1,7,3,4")));
    tl_level *level = compile("all.tmx --companion _same");
    assert_int_equal(hash_of_picture(level, "_same"), hash_of_picture(level, NULL));
    assert_true(hash_of_tile(level, 30, NULL) != 0);
    assert_int_equal(hash_of_tile(level, 30, "_same"), hash_of_tile(level, 30, NULL));

    const tl_file *file = tl_file_of(level);
    const size_t size = (size_t)tl_page_at(file, 0).width * (size_t)tl_page_at(file, 0).height * 4;
    uint8_t *room = malloc(2 * size + TL_UNPACK_BYTES);
    assert_true(tl_unpack_page(file, 0, TL_STRAIGHT, room, room + 2 * size));
    assert_true(
        tl_unpack_companion_page(file, "_same", 0, TL_STRAIGHT, room + size, room + 2 * size));
    assert_memory_equal(room, room + size, size);
    free(room);
    tl_close(level);
}

static void a_mod_shows_the_bases_companions(void **state) {
    (void)state;
    run("rm -r art");
    tl_level *level = open_over("mod.bin", "game.bin"); /* from before the game had any */
    assert_string_equal(tl_companion_at(tl_file_of(level), 1), "_n");
    assert_color(texel_of_tile(level, 7, "_n"), themed_color(2, 1, 11));
    tl_close(level);

    run_tiledc("maps/mod.tmx --base game.bin -o mod.bin");
    level = open_over("mod.bin", "game.bin");
    assert_null(tl_companion_at(tl_file_of(level), 2));
    assert_color(texel_of_tile(level, 104, "_e"), themed_color(1, 1, 12));
    tl_close(level);
}

static void a_mod_stores_the_tiles_whose_companions_changed(void **state) {
    (void)state;
    retouch("art/town_n.png", 16, 8, red);
    put_themed_sheet("art/cave_h.png", 2, 2, 13);
    run_tiledc("maps/mod.tmx --base game.bin --companion _h -o mod.bin");
    tl_level *level = open_over("mod.bin", "game.bin");
    assert_int_equal(count_own_sprites(tl_file_of(level)), 1 + 4);
    assert_string_equal(tl_companion_at(tl_file_of(level), 2), "_h");
    assert_color(texel_of_tile(level, 7, "_n"), red);
    assert_color(texel_of_tile(level, 7, NULL), themed_color(2, 1, 1));
    assert_color(texel_of_tile(level, 8, "_n"), themed_color(3, 1, 11));
    assert_color(texel_of_tile(level, 101, "_e"), themed_color(0, 0, 12));
    assert_color(texel_of_tile(level, 101, "_h"), themed_color(0, 0, 13));
    tl_close(level);
}

static void faults_are_named(void **state) {
    (void)state;
    assert_contains(run("tiledc maps/town.tmx --companion _typo --check").err, "--companion _typo");
    assert_int_equal(run("tiledc maps/town.tmx --companion /../x --check").status, 2);
    put_themed_sheet("art/town_n.png", 4, 3, 11);
    const outcome result = run("tiledc maps/town.tmx --companion _n --check");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "\"town_n.png\" cannot be used: it is 32 by 24");
    run("rm art/town.png");
    assert_int_equal(run("tiledc maps/mod.tmx --base game.bin --check").status, 1);

    run("rm art/town_n.png");
    put_themed_sheet("art/town.png", 4, 5, 1);
    assert_contains(run("tiledc maps/mod.tmx --base game.bin --check").err,
                    "its companions are not on the disk");
}

static void the_depfile_lists_them(void **state) {
    (void)state;
    run_tiledc("maps/town.tmx --companion _n -o town.bin --depfile town.d");
    assert_contains(get_bytes("town.d", NULL), "art/town_n.png");
}

#define TEST(name) cmocka_unit_test_setup(name, put_game_with_normals)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_tile_has_its_own_companions),
        TEST(tiles_merge_only_if_their_companions_are_equal_too),
        TEST(slices_repeats_parts_and_blobs_are_cut_alike),
        TEST(a_mod_shows_the_bases_companions),
        TEST(a_mod_stores_the_tiles_whose_companions_changed),
        TEST(faults_are_named),
        TEST(the_depfile_lists_them),
    };
    return cmocka_run_group_tests_name("companions", tests, NULL, NULL);
}
