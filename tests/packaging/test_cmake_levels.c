/* tiledc_add_level() under CMake's Makefiles and Ninja: a change is noticed, and the build then
 * comes to rest. The projects enable no language, so they configure in a moment. */
#include "support/small_game.h"

#include "support/array.h"

#include <string.h>

static const char *const generators[] = {"Unix Makefiles", "Ninja"};

/* Writes a project in "my game", and configures it in `build_folder`. */
static void configure(const char *generator, const char *build_folder, const char *arguments) {
    put_text("my game/CMakeLists.txt", text("cmake_minimum_required(VERSION 3.20)\n"
                                            "project(game NONE)\n"
                                            "include($ENV{ROOT}/tools/install/tiledcLevel.cmake)\n"
                                            "tiledc_add_level(levels %s)\n",
                                            arguments));
    must("cmake -G '%s' -S 'my game' -B '%s' -DTILEDC_EXECUTABLE=\"$(command -v tiledc)\"",
         generator, build_folder);
}

static bool compiles_level(const char *build_folder) {
    return strstr(must("cmake --build '%s'", build_folder), "Compiling level") != NULL;
}

static void put_sources(void) {
    put_small_project(NULL);
    must("mkdir 'my game' && mv art map.tmx 'my game'");
}

static void a_renamed_tileset_is_forgotten(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(generators); i++) {
        put_sources();
        configure(generators[i], "out", "map.tmx");
        assert_true(compiles_level("out"));
        assert_false(compiles_level("out"));

        must("cd 'my game' && mv art/set.tsx art/new.tsx");
        save_after("out/map.bin", "my game/map.tmx", must("sed s/set.tsx/new.tsx/ my*/map.tmx"));
        assert_true(compiles_level("out"));
        assert_false(compiles_level("out"));

        save_after("out/map.bin", "my game/art/new.tsx", get_bytes("my game/art/new.tsx", NULL));
        assert_true(compiles_level("out"));
        assert_false(compiles_level("out"));
    }
}

/* A file that the build makes beside the maps may be a map, for all that a build tool knows. So the
 * step may run once more before it rests. */
static void assert_comes_to_rest(const char *build_folder) {
    assert_true(compiles_level(build_folder));
    if (compiles_level(build_folder))
        assert_false(compiles_level(build_folder));
    assert_false(compiles_level(build_folder));
}

static void assert_follows_world(const char *generator, const char *build_folder,
                                 const char *level) {
    put_sources();
    must("cd 'my game' && mv map.tmx m00.tmx");
    put_text("my game/all.world", "{\"patterns\":[{\"regexp\":\"m(.)(.).tmx\"}]}");
    configure(generator, build_folder, text("all.world OUTPUT \"%s\"", scratch(level)));
    assert_comes_to_rest(build_folder);

    save_after(level, "my game/notes", ""); /* waits for the disk's clock to move on */
    must("cd 'my game' && cp -p m00.tmx m10.tmx");
    assert_comes_to_rest(build_folder);
    assert_contains(must("tiledc --dump '%s'", level), "m10.tmx");

    save_after(level, "my game/notes", "");
    must("rm 'my game/m10.tmx'");
    assert_comes_to_rest(build_folder);
    assert_null(strstr(must("tiledc --dump '%s'", level), "m10.tmx"));
}

static void a_pattern_world_follows_its_folder_and_rests(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(generators); i++) {
        assert_follows_world(generators[i], "out", "my game/all.bin");
        assert_follows_world(generators[i], "my game", "my game/all.bin");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renamed_tileset_is_forgotten),
        cmocka_unit_test(a_pattern_world_follows_its_folder_and_rests),
    };
    leave_outer_make();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
