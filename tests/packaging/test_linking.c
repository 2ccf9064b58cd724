/* What each module of the runtime needs, and what the library shows to a game's linker. */
#include "support/cli_maps.h"

#include "support/array.h"

#include <string.h>

static const struct {
    const char *name, *needs[5];
} modules[] = {
    {"collide", {"level"}},
    {"draw", {"level"}},
    {"edit", {"level"}},
    {"game", {"level", "edit", "collide", "path"}},
    {"gl", {"level", "draw"}},
    {"level", {NULL}},
    {"objects", {"level", "edit"}},
    {"path", {"level", "collide"}},
    {"terrain", {"level", "edit"}},
};

/* With no pkg-config, because the runtime needs nothing but a C compiler. */
static int build_the_runtime(void **state) {
    (void)state;
    leave_outer_make();
    must("make -s -j2 -C \"$ROOT\" install-runtime BUILD=\"$PWD/build\" PREFIX=\"$PWD/prefix\" "
         "CFLAGS=-O0 PKG_CONFIG=false");
    put_text("main.c", "int main(void) { return 0; }\n");
    must("cc -c main.c");
    return 0;
}

/* Links all of a module, with all of those that it needs but the one at `skipped`, libc and libm.
 */
static outcome link_module(size_t index, size_t skipped) {
    const char *objects = text("build/runtime/%s/*.o", modules[index].name);
    for (size_t i = 0; modules[index].needs[i]; i++)
        if (i != skipped)
            objects = text("%s build/runtime/%s/*.o", objects, modules[index].needs[i]);
    return run("cc main.o %s -lm -o linked", objects);
}

static void every_module_is_listed(void **state) {
    (void)state;
    const char *names = "";
    for (size_t i = 0; i < LENGTH(modules); i++)
        names = text("%s%s\n", names, modules[i].name);
    assert_string_equal(must("ls build/runtime"), names);
    for (size_t i = 0; i < LENGTH(modules); i++)
        must("test -s prefix/include/tiledc/%s.h", modules[i].name);
}

static void each_module_needs_just_what_it_says(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(modules); i++) {
        check_success(link_module(i, SIZE_MAX), __FILE__, __LINE__);
        for (size_t j = 0; modules[i].needs[j]; j++)
            if (link_module(i, j).status == 0)
                fail_msg("%s does not need %s", modules[i].name, modules[i].needs[j]);
    }
}

static void the_library_needs_only_libc_and_libm(void **state) {
    (void)state;
    must("cc main.o $(nm -gP prefix/lib/libtiledc.a | awk '$2 == \"T\" {print \"-u\", $1}') "
         "prefix/lib/libtiledc.a -lm -o whole && ./whole");
    assert_contains(must("nm whole"), "tl_gl_draw");
    assert_string_equal(must("nm -uP prefix/lib/libtiledc.a | "
                             "awk '$1 ~ /^_*(f?printf|f?puts|exit|abort|dlsym|pthread_.*)$/'"),
                        "");
}

static void every_symbol_is_ours(void **state) {
    (void)state;
    assert_string_equal(must("nm -gP prefix/lib/libtiledc.a | "
                             "awk '$2 ~ /^[A-TV-Z]$/ && $1 !~ /^_?tl_/'"),
                        "");
}

static void each_header_stands_alone_in_c_and_cpp(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(modules); i++) {
        put_text("alone.c", text("#include <tiledc/%s.h>\n", modules[i].name));
        must("for compiler in 'cc -std=c99' 'c++ -x c++ -std=c++11'; do $compiler -pedantic -Wall "
             "-Wextra -Werror -Iprefix/include -fsyntax-only alone.c || exit; done");
    }
}

static void the_tools_include_no_private_header_but_shared_h(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(modules); i++)
        assert_string_equal(run("grep -rn '#include \"%s/' \"$ROOT/tools\"", modules[i].name).out,
                            "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_module_is_listed),
        cmocka_unit_test(each_module_needs_just_what_it_says),
        cmocka_unit_test(the_library_needs_only_libc_and_libm),
        cmocka_unit_test(every_symbol_is_ours),
        cmocka_unit_test(each_header_stands_alone_in_c_and_cpp),
        cmocka_unit_test(the_tools_include_no_private_header_but_shared_h),
    };
    return cmocka_run_group_tests(tests, build_the_runtime, NULL);
}
