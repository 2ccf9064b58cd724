/* Runs the recipes of docs/build.md for one pack, and for a base with one file per map. */
#include "support/mods.h"
#include "support/small_game.h"

/* The code block that follows some words of the page. */
static const char *recipe_after(const char *words) {
    const char *at = strstr(must("cat \"$ROOT/docs/build.md\""), words);
    assert_non_null(at);
    const char *start = strchr(strstr(at, "```"), '\n') + 1;
    return text("%.*s", (int)(strstr(start, "```") - start), start);
}

static const char *map_showing(const char *gids) {
    put_map_of("draft", text("<tileset firstgid='1' source='../tilesets/town.tsx'/>%s",
                             layer_element(gids)));
    return get_bytes("draft", NULL);
}

static void put_sources(void) {
    must("rm -rf ./*");
    put_themed_sheet("tilesets/town.png", 4, 4, 1);
    put_text("tilesets/town.tsx", "<tileset version='1.10' name='town' tilewidth='8' "
                                  "tileheight='8'><image source='town.png'/></tileset>");
    put_text("maps/inn.tmx", map_showing("1,2,3,4"));
    put_text("maps/shop.tmx", map_showing("5,6,7,8"));
}

static void assert_shows(const char *folder, uint32_t gid, int theme) {
    tl_level *level = open_over(text("%s/levels/inn.bin", folder), text("%s/art.bin", folder));
    assert_int_equal(count_own_sprites(tl_file_of(level)), 0);
    assert_int_equal(tl_gid_at(level, 1, 0, 0), gid);
    assert_color(texel_of_tile(level, 1, NULL), themed_color(0, 0, theme));
    tl_close(level);
}

/* `build` prints the name of each file that it compiles, after `mark`. */
static void assert_follows_changes(const char *build, const char *mark, const char *folder) {
    const char *first = must("%s", build), *art = text("%sart.bin", mark);
    assert_contains(first, art);
    assert_null(strstr(strstr(first, art) + 1, art));
    assert_shows(folder, 1, 1);
    assert_null(strstr(must("%s", build), mark));

    save_after(text("%s/levels/inn.bin", folder), "maps/inn.tmx", map_showing("9,2,3,4"));
    const char *after_save = must("%s", build);
    assert_null(strstr(after_save, art));
    assert_null(strstr(after_save, "shop.bin"));
    assert_shows(folder, 9, 1);

    save_after(text("%s/levels/inn.bin", folder), "notes", ""); /* waits for the disk's clock */
    put_themed_sheet("tilesets/town.png", 4, 4, 2);
    must("%s", build);
    assert_shows(folder, 9, 2);
    assert_null(strstr(must("%s", build), mark));
}

static void assert_holds_both_maps(const char *pack) {
    const char *summary = must("tiledc --dump %s", pack);
    assert_contains(summary, "inn.tmx");
    assert_contains(summary, "shop.tmx");
}

static void make_ships_both_ways(void **state) {
    (void)state;
    put_sources();
    put_text("pack.mk", recipe_after("In Make, one pack is"));
    must("make -f pack.mk");
    assert_holds_both_maps("game.bin");
    put_text("Makefile", recipe_after("with one file per map, is"));
    assert_follows_changes("make -j4", "-o ", ".");
}

static void cmake_ships_both_ways(void **state) {
    (void)state;
    static const char *const generators[] = {"Unix Makefiles", "Ninja"};
    for (size_t i = 0; i < sizeof generators / sizeof *generators; i++) {
        put_sources();
        put_text("CMakeLists.txt", text("cmake_minimum_required(VERSION 3.20)\nproject(game NONE)\n"
                                        "include($ENV{ROOT}/tools/install/tiledcLevel.cmake)\n%s",
                                        recipe_after("The same two in CMake")));
        must("cmake -G '%s' -B out -DTILEDC_EXECUTABLE=\"$(command -v tiledc)\"", generators[i]);
        assert_follows_changes("cmake --build out -j4", "Compiling level ", "out");
        assert_holds_both_maps("out/game.bin");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(make_ships_both_ways),
        cmocka_unit_test(cmake_ships_both_ways),
    };
    leave_outer_make();
    return cmocka_run_group_tests_name("shipping", tests, NULL, NULL);
}
