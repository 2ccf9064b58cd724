/* Warnings have names, by which --warn silences them or makes them errors. */
#include "support/sources.h"

#include "support/warnings.h"

/* It has a repeated id, and no format version. */
static int put_map(void **state) {
    (void)state;
    put_source("map", "<map orientation='orthogonal' width='1' height='1' tilewidth='8' "
                      "tileheight='8'>" XML_OBJECTS("<object id='1'/><object id='1'/>") "</map>");
    return 0;
}

static void a_warning_shows_its_name(void **state) {
    (void)state;
    assert_contains(warnings_of("map"), " [repeated-id]\n");
    assert_contains(warnings_of("map --diagnostics json"), "\"name\": \"repeated-id\"");
    assert_null(strstr(warnings_of("map"), "format-version"));
    assert_contains(warnings_of("map --warn format-version=on"), "[format-version]");
}

static void each_kind_has_a_level_of_its_own(void **state) {
    (void)state;
    assert_string_equal(warnings_of("map --warn repeated-id=off"), "");
    assert_contains(refusal_of("map --warn repeated-id=error"), "error: object 1");
    assert_string_equal(
        warnings_of("map --warn all=error --warn repeated-id=off --warn format-version=off"), "");
    assert_int_equal(run("tiledc map --warn repeated-id=error -o refused.bin").status, 1);
    assert_null(get_bytes("refused.bin", NULL));
}

static void a_level_beats_strict_in_any_order(void **state) {
    (void)state;
    assert_contains(refusal_of("map --strict --warn repeated-id=off"),
                    "(--strict) [format-version]");
    put_text("shared", "--warn unused-rule=off --warn format-version=off --warn repeated-id=on\n"
                       "--strict --set layer:absent:y_sort=true");
    const char *messages = warnings_of("map @shared");
    assert_contains(messages, "warning: object 1");
    assert_null(strstr(messages, "absent"));
}

static void an_unknown_name_lists_the_known_ones(void **state) {
    (void)state;
    const outcome done = run("tiledc map --check --warn repeated=off");
    assert_int_equal(done.status, 2);
    assert_contains(done.err, "repeated-id");
    assert_int_equal(run("tiledc map --check --warn repeated-id").status, 2);
}

#define NAME(constant, name, level) name,

static void the_manual_explains_every_name(void **state) {
    (void)state;
    static const char *const names[] = {WARNINGS(NAME)};
    const char *manual = run("cat \"$ROOT/docs/sources.md\"").out;
    for (size_t i = 0; i < COUNT(names); i++)
        assert_contains(manual, text("`%s`", names[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warning_shows_its_name),
        cmocka_unit_test(each_kind_has_a_level_of_its_own),
        cmocka_unit_test(a_level_beats_strict_in_any_order),
        cmocka_unit_test(an_unknown_name_lists_the_known_ones),
        cmocka_unit_test(the_manual_explains_every_name),
    };
    return cmocka_run_group_tests(tests, put_map, NULL);
}
