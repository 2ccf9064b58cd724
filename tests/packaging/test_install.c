/* Installs the project with Make, and builds a small game against it outside the checkout. */
#include "support/small_game.h"

#include "support/array.h"

#define MAKE "make -s -j2 CFLAGS=-O0"

/* In a command: leaves only the installed copy to be found. */
#define USE(prefix)                                                                                \
    "PATH=\"$PWD/" prefix "/bin:${PATH#*:}\"; export PKG_CONFIG_PATH=\"$PWD/" prefix               \
    "/lib/pkgconfig\"; "

static int install_from_the_tarball(void **state) {
    leave_outer_make();
    put_small_project(state);
    must("make -s -C \"$ROOT\" dist BUILD=\"$PWD/dist\" && tar -xzf dist/tiledc-" TL_VERSION
         ".tar.gz");
    must(MAKE " -C tiledc-" TL_VERSION " install PREFIX=\"$PWD/my prefix\"");
    return 0;
}

static void everything_is_installed(void **state) {
    (void)state;
    must("cd 'my prefix' && test -x bin/tiledview && test -s lib/libtiledc.a && "
         "diff -r include/tiledc \"$ROOT/runtime/tiledc\" && cmp include/tiledc.h ../dist/tiledc.h "
         "&& "
         "for page in \"$ROOT\"/man/*; do "
         "cmp \"$page\" \"share/man/man${page##*.}/${page##*/}\" || exit; done");
    assert_string_equal(must(USE("my prefix") "pkg-config --modversion tiledc"), TL_VERSION "\n");
}

static void assert_builds_with_make(const char *use) {
    put_game("<tiledc/level.h>");
    put_text("game/Makefile", "game: game.c names.h\n"
                              "\t$(CC) game.c -o $@ $(shell pkg-config --cflags --libs tiledc)\n"
                              "level.bin: map.tmx\n"
                              "\ttiledc $< -o $@ --header names.h --depfile $@.d\n"
                              "names.h: level.bin ;\n"
                              "-include level.bin.d\n");
    assert_builds_what_changed(text("%s cd game && make && ./game", use), "game/level.bin",
                               "tiledc map.tmx");
}

static void a_game_builds_with_make(void **state) {
    (void)state;
    assert_builds_with_make(USE("my prefix"));
}

static void assert_builds_with_cmake(const char *prefix, const char *generator) {
    put_game("<tiledc/level.h>");
    put_text("game/CMakeLists.txt",
             "cmake_minimum_required(VERSION 3.20)\n"
             "project(game C)\n"
             "find_package(tiledc 1.0 REQUIRED)\n"
             "add_executable(game game.c)\n"
             "target_link_libraries(game PRIVATE tiledc::tiledc)\n"
             "tiledc_add_level(game map.tmx OUTPUT level.bin HEADER made/names.h)\n"
             "tiledc_add_level(server map.tmx OPTIONS --no-textures --set layer:*:a=b)\n");
    must("cmake -S game -B game/out -G '%s' -DCMAKE_PREFIX_PATH=\"$PWD/%s\"", generator, prefix);
    assert_contains(get_bytes("game/out/CMakeCache.txt", NULL), text("%s/bin/tiledc\n", prefix));
    assert_builds_what_changed("cd game/out && cmake --build . && ./game && test -s map.bin",
                               "game/out/level.bin", "Compiling level level.bin");
}

static void a_game_builds_with_cmake(void **state) {
    (void)state;
    assert_builds_with_cmake("my prefix", "Ninja");
    must("cp -R 'my prefix' moved");
    assert_builds_with_cmake("moved", "Unix Makefiles");
}

static void assert_builds_with_one_header(const char *header, const char *compiler) {
    put_game("\"tiledc.h\"");
    put_text("game/runtime.c", "#include <stdio.h>\n#include \"tiledc.h\"\n"
                               "#define TL_IMPLEMENTATION\n"
                               "#include \"tiledc.h\"\n#include \"tiledc.h\"\n");
    assert_string_equal(
        must("cp %s game && cd game && tiledc map.tmx -o level.bin --header names.h &&"
             " %s -pedantic -Wall -Wextra -Werror game.c runtime.c -lm -o game && "
             "./game",
             header, compiler),
        "gid 1");
}

static void a_game_builds_with_the_single_header(void **state) {
    (void)state;
    assert_builds_with_one_header("dist/tiledc.h", "cc -std=c99");
    assert_builds_with_one_header("dist/tiledc.h", "c++ -x c++ -std=c++11");
    assert_builds_with_one_header("dist/tiledc.h", "c++ -x c++ -std=c++20");
}

static void the_single_header_leaves_modules_out(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "tl_draw tl_find_path tl_gl_draw tl_set_gid tl_solid_at tl_wang_set_at"},
        {"-DTL_NO_DRAW -DTL_NO_PATH", "tl_set_gid tl_solid_at tl_wang_set_at"},
        {"-DTL_NO_GL -DTL_NO_EDIT", "tl_draw tl_find_path tl_solid_at"},
        {"-DTL_NO_TERRAIN -DTL_NO_COLLIDE", "tl_draw tl_gl_draw tl_set_gid"},
        {"-DTL_NO_DRAW -DTL_NO_EDIT -DTL_NO_COLLIDE", ""},
    };
    put_text("one.c", "#define TL_IMPLEMENTATION\n#include \"dist/tiledc.h\"\nint main(void) {}\n");
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(
            must("cc -Wall -Werror %s one.c -lm -o one && nm -g one | sed 's/.* _*//' | "
                 "grep -xE 'tl_(draw|gl_draw|set_gid|wang_set_at|solid_at|find_path)' "
                 "| LC_ALL=C sort | xargs",
                 cases[i][0]),
            text("%s\n", cases[i][1]));
}

static void destdir_stages_and_uninstall_leaves_nothing(void **state) {
    (void)state;
    const char *where =
        "-C tiledc-" TL_VERSION " DESTDIR=\"$PWD/stage\" PREFIX=/opt/t LIBDIR=/opt/t/l64";
    must("umask 077 && " MAKE " %s install && test -x stage/opt/t/bin/tiledc", where);
    assert_contains(get_bytes("stage/opt/t/l64/pkgconfig/tiledc.pc", NULL), "libdir=/opt/t/l64\n");
    assert_string_equal(must("find stage ! -perm -004"), "");
    assert_string_equal(must(MAKE " %s uninstall && find stage -type f -o -name '*tiledc*'", where),
                        "");
}

static void without_sdl2_all_but_the_viewer_is_installed(void **state) {
    (void)state;
    put_text("no-sdl2", "case \"$*\" in *sdl2*) exit 1; esac; exec pkg-config \"$@\"\n");
    must("rm tiledc-" TL_VERSION "/build/tiledview && " MAKE " -C tiledc-" TL_VERSION
         " install PREFIX=\"$PWD/plain\" PKG_CONFIG=\"sh $PWD/no-sdl2\"");
    assert_string_equal(must("ls plain/bin"), "tiledc\n");
}

/* The tarball is what the other tests install from, so a clone can do all that they show. */
static void a_git_clone_has_all_that_the_tarball_has(void **state) {
    (void)state;
    put_git_origin();
    must("git clone -q origin clone && diff -r -x .git -x .gitattributes -x build -x __pycache__ "
         "clone tiledc-" TL_VERSION " >&2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_is_installed),
        cmocka_unit_test(a_game_builds_with_make),
        cmocka_unit_test(a_game_builds_with_cmake),
        cmocka_unit_test(a_game_builds_with_the_single_header),
        cmocka_unit_test(the_single_header_leaves_modules_out),
        cmocka_unit_test(destdir_stages_and_uninstall_leaves_nothing),
        cmocka_unit_test(without_sdl2_all_but_the_viewer_is_installed),
        cmocka_unit_test(a_git_clone_has_all_that_the_tarball_has),
    };
    return cmocka_run_group_tests(tests, install_from_the_tarball, NULL);
}
