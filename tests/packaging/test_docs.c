/* Compiles every C example of the README and docs/, runs every shell example, and follows links. */
#include "support/testing.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

typedef void check_fn(const char *page, const char *part);

/* A copy, because examples write files. The build folder's programs and library come along. */
static int copy_project(void **state) {
    (void)state;
    return run("mkdir -p project/build && cd \"$ROOT\" && cp -R Makefile CMakeLists.txt "
               "vcpkg.json *.md docs format man runtime "
               "samples tests tools \"$OLDPWD/project\" && cd \"$TILEDC_BUILD\" && "
               "cp tiledc tiledview libtiledc.a tiledc.h \"%s\"",
               scratch("project/build"))
        .status;
}

/* Calls `check` on the text between each `open` and the next `close`, and gives how often. */
static int each_part(const char *open, const char *close, check_fn *check) {
    glob_t pages;
    int count = 0;
    assert_int_equal(glob(scratch("project/*.md"), 0, NULL, &pages), 0);
    assert_int_equal(glob(scratch("project/*/*.md"), GLOB_APPEND, NULL, &pages), 0);
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        const char *page = pages.gl_pathv[i] + strlen(scratch(""));
        for (const char *at = get_bytes(page, NULL); (at = strstr(at, open)); count++) {
            at += strlen(open);
            const char *end = strstr(at, close);
            assert_non_null(end);
            check(page, text("%.*s", (int)(end - at), at));
        }
    }
    globfree(&pages);
    return count;
}

static void require_success(const char *page, const char *example, outcome done) {
    if (done.status != 0)
        fail_msg("%s:\n%s\n%s", page, example, done.err);
}

static void compile_example(const char *page, const char *example) {
    put_text("example.c", text("%s\n", example));
    require_success(page, example,
                    run("cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -Iproject/runtime "
                        "-Iproject/build $(pkg-config --cflags sdl2) example.c"));
}

static void run_example(const char *page, const char *example) {
    put_text("example.sh", text("%s\n", example));
    require_success(page, example,
                    run("cd project && env -u MAKEFLAGS -u DISPLAY -u WAYLAND_DISPLAY timeout 300 "
                        "sh -e ../example.sh"));
}

static void follow_link(const char *page, const char *target) {
    const int folder = (int)(strrchr(page, '/') - page), name = (int)strcspn(target, "#");
    if (!strstr(target, "://") && !get_bytes(text("%.*s/%.*s", folder, page, name, target), NULL) &&
        name)
        fail_msg("%s links to %s, which is not there", page, target);
}

static void c_examples_compile(void **state) {
    (void)state;
    assert_true(each_part("```c\n", "\n```", compile_example) > 0);
}

static void shell_examples_run(void **state) {
    (void)state;
    assert_true(each_part("```sh\n", "\n```", run_example) > 0);
}

static void links_lead_somewhere(void **state) {
    (void)state;
    assert_true(each_part("](", ")", follow_link) > 0);
}

/* The single header has every module, and none of the adapters, which document themselves. */
static void the_manual_names_every_function(void **state) {
    (void)state;
    const outcome missing =
        run("cd project && cc -E -P -x c build/tiledc.h | grep -v typedef | "
            "grep -oE '\\<tl_[a-z0-9_]+\\(' | tr -d '(' | grep -v ^tl_i_ | sort -u >../functions; "
            "while read name; do grep -qw $name man/tiledc.3 || echo $name; done <../functions");
    assert_contains(get_bytes("functions", NULL), "tl_find_path\n");
    assert_string_equal(missing.out, "");
    const outcome extra = run("grep -oE '^\\.(It )?Fn tl_[a-z0-9_]+' project/man/tiledc.3 | "
                              "sed 's/.* //' | grep -vxFf functions");
    assert_string_equal(extra.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_lead_somewhere),
        cmocka_unit_test(c_examples_compile),
        cmocka_unit_test(shell_examples_run),
        cmocka_unit_test(the_manual_names_every_function),
    };
    return cmocka_run_group_tests_name("docs", tests, copy_project, NULL);
}
