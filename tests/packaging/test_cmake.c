/* The project's CMakeLists.txt: inside a game's build, and on its own. To save time, the compiler
 * is built once, and without optimisation. */
#include "support/small_game.h"

#include <string.h>

#define CONFIGURE "cmake -G Ninja -DCMAKE_BUILD_TYPE=None "
#define RUN_GAME "cd game/out && cmake --build . -j2 && ./game"

/* CMake then finds no header and no library, as on a machine that has only a C compiler. */
#define NO_LIBRARIES                                                                               \
    " -DCMAKE_FIND_ROOT_PATH=\"$PWD/nowhere\" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"            \
    " -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"

/* The tests' own tiledc is on PATH. This hides it from CMake. */
#define NO_PROGRAM " -DCMAKE_IGNORE_PATH=\"$(dirname \"$(command -v tiledc)\")\""

#define SUBDIRECTORY "add_subdirectory($ENV{ROOT} tiledc)\n"
#define LEVEL "tiledc_add_level(game map.tmx OUTPUT level.bin HEADER made/names.h)\n"

static void put_game_lists(const char *way_in, const char *levels) {
    put_text("game/CMakeLists.txt", text("cmake_minimum_required(VERSION 3.20)\n"
                                         "project(game C)\n"
                                         "%s"
                                         "add_executable(game game.c)\n"
                                         "target_link_libraries(game PRIVATE tiledc::tiledc)\n"
                                         "%s",
                                         way_in, levels));
}

static void assert_game_finds_package(const char *prefix) {
    put_game("<tiledc.h>");
    put_game_lists("find_package(tiledc 1.0 REQUIRED)\n", LEVEL);
    must(CONFIGURE "-S game -B game/out -DCMAKE_PREFIX_PATH=\"$PWD/%s\"", prefix);
    assert_contains(must(RUN_GAME), "gid 1");
}

static void a_game_fetches_the_project(void **state) {
    (void)state;
    put_git_origin();
    put_game("<tiledc/level.h>");
    put_game_lists(text("include(FetchContent)\n"
                        "FetchContent_Declare(tiledc GIT_REPOSITORY file://%s GIT_TAG release)\n"
                        "FetchContent_MakeAvailable(tiledc)\n",
                        scratch("origin")),
                   LEVEL);
    must(CONFIGURE "-S game -B game/out");
    must(RUN_GAME);
    assert_contains(must("cd game/out && ninja -t commands level.bin | tail -n 1"),
                    "_deps/tiledc-build/tiledc ");
    must("tiledc game/map.tmx -o level.bin && cmp level.bin game/out/level.bin");
    must("cmake --install game/out --prefix nothing && test ! -e nothing");

    /* Asked to, the same build makes and installs all that `make install` does. */
    must("cmake game/out -DTILEDC_INSTALL=ON -DTILEDC_BUILD_VIEWER=ON -DCMAKE_INSTALL_LIBDIR=lib");
    assert_builds_what_changed(RUN_GAME, "game/out/level.bin", "Compiling level");
    must("cmake --install game/out --prefix \"$PWD/my prefix\" && cd 'my prefix' && "
         "bin/tiledview --version && diff -r include/tiledc \"$ROOT/runtime/tiledc\" && "
         "cmp include/tiledc.h \"$TILEDC_BUILD/tiledc.h\" && for page in \"$ROOT\"/man/*; do "
         "cmp \"$page\" \"share/man/man${page##*.}/${page##*/}\" || exit; done");
    assert_game_finds_package("my prefix");
    assert_contains(get_bytes("game/out/CMakeCache.txt", NULL), "my prefix/bin/tiledc\n");
}

static void the_runtime_needs_none_of_the_compilers_libraries(void **state) {
    (void)state;
    put_game("<tiledc/level.h>");
    put_game_lists(SUBDIRECTORY, "");
    must("cd game && tiledc map.tmx -o level.bin --header names.h");
    must("cmake -G 'Unix Makefiles' -S game -B game/out" NO_LIBRARIES NO_PROGRAM);
    assert_contains(must("cmake --build game/out -j2 && cd game && out/game"), "gid 1");

    /* A level needs a compiler, and the error says how to get one. */
    put_game_lists(SUBDIRECTORY, LEVEL);
    const outcome refused = run("cmake game/out");
    assert_int_not_equal(refused.status, 0);
    assert_contains(refused.err, "libjansson-dev");
    assert_contains(refused.err, "TILEDC_EXECUTABLE");
    must("cmake game/out -DTILEDC_EXECUTABLE=\"$(command -v tiledc)\"");
    assert_contains(must(RUN_GAME), "gid 1");
}

static void a_game_with_no_level_does_not_build_the_compiler(void **state) {
    (void)state;
    put_game("<tiledc/level.h>");
    put_game_lists(SUBDIRECTORY, "");
    const char *commands = must(CONFIGURE "-S game -B game/out && ninja -C game/out -t commands");
    assert_contains(commands, "runtime/level/file.c");
    assert_null(strstr(commands, "tools/tiledc"));
}

/* As conda's does, whose iconv.h comes along with any other header taken from there. */
static void a_prefix_may_have_an_iconv_of_its_own(void **state) {
    (void)state;
    put_text("prefix/lib/libiconv.a", "");
    must(CONFIGURE "-S \"$ROOT\" -B alone -DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
    assert_contains(must("ninja -C alone -t commands tiledc | tail -n 1"), "prefix/lib/libiconv.a");
}

/* Naming the system is what makes a build a cross build, even if it is this machine's. */
static void a_cross_build_uses_the_program_on_path(void **state) {
    (void)state;
    put_game("<tiledc/level.h>");
    put_game_lists(SUBDIRECTORY, LEVEL);
    must("mkdir -p target/bin && echo 'exit 1' > target/bin/tiledc && chmod +x target/bin/tiledc");
    must(CONFIGURE "-S game -B game/out -DCMAKE_SYSTEM_NAME=$(uname) "
                   "-DCMAKE_PREFIX_PATH=\"$PWD/target\"");
    assert_null(strstr(must("ninja -C game/out -t commands"), "tools/tiledc"));
    must("ninja -C game/out level.bin && tiledc --check game/out/level.bin");
}

static void the_runtime_builds_and_installs_on_its_own(void **state) {
    (void)state;
    const outcome refused = run(CONFIGURE "-S \"$ROOT\" -B alone" NO_LIBRARIES);
    assert_int_not_equal(refused.status, 0);
    assert_contains(refused.err, "-DTILEDC_BUILD_COMPILER=OFF");
    must("cmake alone -DTILEDC_BUILD_COMPILER=OFF -DCMAKE_INSTALL_LIBDIR=lib && "
         "cmake --build alone -j2 && cmake --install alone --prefix \"$PWD/prefix\"");
    assert_game_finds_package("prefix");
    assert_string_equal(must("export PKG_CONFIG_PATH=\"$PWD/prefix/lib/pkgconfig\" && cd game/out "
                             "&& cc ../game.c -Imade $(pkg-config --cflags --libs tiledc) && "
                             "./a.out && pkg-config --modversion tiledc"),
                        "gid 1" TL_VERSION "\n");
}

static void configuring_in_place_spares_the_makefile(void **state) {
    (void)state;
    must("mkdir copy && cp \"$ROOT/CMakeLists.txt\" \"$ROOT/Makefile\" copy");
    assert_contains(run("cd copy && cmake .").err, "cmake -B");
    must("cmp copy/Makefile \"$ROOT/Makefile\"");
}

#define TEST(name) cmocka_unit_test_setup(name, put_small_project)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_game_fetches_the_project),
        TEST(the_runtime_needs_none_of_the_compilers_libraries),
        TEST(a_game_with_no_level_does_not_build_the_compiler),
        TEST(a_prefix_may_have_an_iconv_of_its_own),
        TEST(a_cross_build_uses_the_program_on_path),
        TEST(the_runtime_builds_and_installs_on_its_own),
        TEST(configuring_in_place_spares_the_makefile),
    };
    leave_outer_make();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
