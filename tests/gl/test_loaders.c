/* tl_gl_create() takes each library's loader with no cast and no warning, in each language. */
#include "support/testing.h"

/* The loaders, declared as their libraries declare them. */
static const char program[] =
    "#include <tiledc/gl.h>\n"
    "typedef void (*function_pointer)(void);\n"
    "void *sdl2_loader(const char *name);\n"
    "function_pointer sdl3_glfw_or_egl_loader(const char *name);\n"
    "tl_gl *create(int kind, tl_error *error) {\n"
    "    tl_gl *(*by_address)(tl_gl_loader *, tl_error *) = tl_gl_create;\n"
    "    tl_gl_loader *variable = sdl2_loader;\n"
    "    switch (kind) {\n"
    "    case 0: return tl_gl_create(sdl2_loader, error);\n"
    "    case 1: return tl_gl_create(sdl3_glfw_or_egl_loader, error);\n"
    "    case 2: return tl_gl_create(&sdl3_glfw_or_egl_loader, NULL);\n"
    "    case 3: return tl_gl_create(variable, error);\n"
    "    case 4: return tl_gl_create(NULL, error);\n"
    "#ifdef __cplusplus\n"
    "    case 5: return tl_gl_create([](const char *n) { return sdl2_loader(n); }, error);\n"
    "    case 6: return tl_gl_create(nullptr, error);\n"
    "#endif\n"
    "    default: return by_address(sdl2_loader, error);\n"
    "    }\n"
    "}\n";

static const char *const languages[] = {"cc -std=c99", "cc -std=c11", "c++ -x c++ -std=c++11",
                                        "c++ -x c++ -std=c++17"};

static outcome check_syntax(const char *language, const char *file) {
    return run("%s -pedantic -Wall -Wextra -Werror -fsyntax-only -I\"$ROOT/runtime\" %s", language,
               file);
}

static void both_kinds_compile(void **state) {
    (void)state;
    put_text("loaders.c", program);
    for (size_t i = 0; i < sizeof languages / sizeof *languages; i++)
        assert_string_equal(check_syntax(languages[i], "loaders.c").err, "");
}

static void another_function_is_refused(void **state) {
    (void)state;
    put_text("wrong.c", "#include <tiledc/gl.h>\n"
                        "int wrong(int);\n"
                        "tl_gl *create(void) { return tl_gl_create(wrong, NULL); }\n");
    for (size_t i = 0; i < sizeof languages / sizeof *languages; i++)
        assert_int_not_equal(check_syntax(languages[i], "wrong.c").status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_kinds_compile),
                                       cmocka_unit_test(another_function_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
