/* The ways of saving one map, which must all compile to the same thing. */
#include "values.h"

#include "support/sources.h" /* last, since cmocka has a macro named fail */

#include <locale.h>
#include <stdlib.h>

#define BODY(name)                                                                                 \
    "<map orientation=\"orthogonal\" width=\"2\" height=\"2\" tilewidth=\"8\" tileheight=\"8\">\n" \
    " <properties>\n  <property name=\"note\">one\n two&#13;</property>\n </properties>\n"         \
    " " XML_SHEET("") "\n <layer name=\"" name "\" width=\"2\" height=\"2\" opacity=\"0.25\">\n"   \
                      "  <data encoding=\"csv\">\n1,2,\n3,4\n</data>\n </layer>\n</map>\n"
#define NAME "caf\xC3\xA9 &amp; it&apos;s"
#define DECLARATION(encoding) "<?xml version=\"1.0\" encoding=\"" encoding "\"?>\n"

static const char *clean_dump(void) {
    put_text("clean", DECLARATION("UTF-8") BODY(NAME));
    return dump_of("clean");
}

static void the_clean_map_is_right(void **state) {
    (void)state;
    tl_level *level = compile_text(BODY(NAME));
    assert_string_equal(tl_layer_get(level, 1).name, "caf\xC3\xA9 & it's");
    assert_string_equal(tl_prop(tl_map_of(level).props, "note").text, "one\n two\r");
    tl_close(level);
}

static void markup_around_the_map_changes_nothing(void **state) {
    (void)state;
    static const char *const maps[] = {
        "\xEF\xBB\xBF" DECLARATION("utf-8") BODY(NAME),
        "\n" BODY(NAME) "<!-- <data>1</data> --><?done?>\n",
        DECLARATION("UTF-16") BODY(NAME),
        DECLARATION("ISO-8859-1") BODY("caf\xE9 &amp; it's"),
        "<?xml version='1.0' encoding = 'windows-1252'?>" BODY("caf\xE9\n&#38;\tit's"),
        "<!----><!DOCTYPE map SYSTEM 'a>b.dtd' [<!-- it's --><!ELEMENT a ANY>]>" BODY(
            "caf&#xE9; &amp; it's"),
    };
    const char *wanted = clean_dump();
    for (size_t i = 0; i < COUNT(maps); i++) {
        put_text("map", maps[i]);
        assert_string_equal(dump_of("map"), wanted);
    }
}

static void line_ends_and_encodings_change_nothing(void **state) {
    (void)state;
    static const char *const filters[] = {
        "awk '{printf \"%s\\r\\n\", $0}'",
        "iconv -f UTF-8 -t UTF-16",
        "{ printf '\\377\\376'; iconv -f UTF-8 -t UTF-16LE; }",
        "{ printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE; }",
        "{ printf '\\357\\273\\277'; cat; }",
        "tr '\\n' '\\r'",
    };
    const char *wanted = clean_dump();
    put_text("clean.json", wanted);
    for (size_t i = 0; i < COUNT(filters); i++) {
        assert_int_equal(
            run("%s < clean > map && %s < clean.json > map.json", filters[i], filters[i]).status,
            0);
        assert_string_equal(dump_of("map"), wanted);
        assert_string_equal(dump_of("map.json"), wanted);
    }
    run("iconv -f UTF-8 -t UTF-16LE < clean > map");
    assert_contains(refusal_of("map"), "UTF-16 needs a byte order mark");
}

static void text_may_be_split_by_comments_and_cdata(void **state) {
    (void)state;
    tl_level *level = compile_source(XML_MAP(
        "<properties><property name='a'> x<!-- y --> <![CDATA[<&]]>\xF0\x9F\x99\x82</property>"
        "<property name='b' value='1 > 0&#10;'/></properties>"));
    assert_string_equal(tl_prop(tl_map_of(level).props, "a").text, " x <&\xF0\x9F\x99\x82");
    assert_string_equal(tl_prop(tl_map_of(level).props, "b").text, "1 > 0\n");
    tl_close(level);
}

static void json_that_only_looks_like_cells_is_kept(void **state) {
    (void)state;
    tl_level *level = compile_source(
        JSON_MAP("'properties':[{'name':'data','value':'\\'layers\\':[{\\'data\\':[1]}]\\\\'},"
                 "{'name':'c','type':'class','value':{'data':[7,8]}}]," JSON_OBJECTS(
                     "{'name':'] } \\' ['}")));
    const tl_props props = tl_map_of(level).props;
    assert_string_equal(tl_prop(props, "data").text, "\"layers\":[{\"data\":[1]}]\\");
    assert_true(tl_prop_at(tl_prop(tl_prop(props, "c").members, "data").members, 1).number == 8);
    assert_string_equal(tl_object_with_id(level, 1).name, "] } \" [");
    tl_close(level);
}

static void folders_with_odd_names_change_nothing(void **state) {
    (void)state;
    const char *wanted = clean_dump();
    run("mkdir 'a b:\xC3\xA9' && cp clean sheet.png 'a b:\xC3\xA9'");
    assert_string_equal(dump_of("'a b:\xC3\xA9/clean'"), wanted);
}

static void numbers_read_as_the_c_library_reads_them(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 5000; i++) {
        const double value = random_between(&seed, -1, 1) * (1 << random_below(&seed, 30));
        const int digits = (int)random_below(&seed, 20);
        const char *written = i % 2 ? text("%.*f", digits, value) : text("%.*e", digits, value);
        double number;
        assert_true(parse_number(written, &number));
        assert_true(number == strtod(written, NULL));
    }
    static const char *const others[] = {"", ".", "-", "1e", "1,5", "0x10", "1 2", "e5"};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_false(parse_number(others[i], &(double){0}));
}

static void a_decimal_comma_changes_nothing(void **state) {
    (void)state;
    const char *wanted = clean_dump();
    put_text("comma.def", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\n"
                          "grouping -1\nEND LC_NUMERIC\n");
    run("mkdir locales; localedef -c -i ./comma.def locales/comma");
    setenv("LOCPATH", scratch("locales"), 1);
    if (!setlocale(LC_NUMERIC, "comma") && !setlocale(LC_NUMERIC, "de_DE.UTF-8"))
        skip();
    assert_string_equal(text("%.1f", 0.5), "0,5");
    double brief = 0, full = 0;
    assert_true(parse_number("1.5", &brief) && parse_number("1.50000000000000000e1", &full));
    assert_true(brief == 1.5 && full == 15);
    const char *name = text("%s", setlocale(LC_NUMERIC, NULL));
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_string_equal(run("LC_ALL= LC_NUMERIC=%s tiledc --dump=json clean", name).out, wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clean_map_is_right),
        cmocka_unit_test(markup_around_the_map_changes_nothing),
        cmocka_unit_test(line_ends_and_encodings_change_nothing),
        cmocka_unit_test(text_may_be_split_by_comments_and_cdata),
        cmocka_unit_test(json_that_only_looks_like_cells_is_kept),
        cmocka_unit_test(folders_with_odd_names_change_nothing),
        cmocka_unit_test(numbers_read_as_the_c_library_reads_them),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
