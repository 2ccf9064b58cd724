/* The form of the compiler's errors and warnings. These also run under Wine. */
#include "support/array.h"
#include "support/memory.h"
#include "support/printable.h"

#include "support/cli_maps.h"

#include <jansson.h>
#include <string.h>

static void errors_give_the_place_and_the_chain(void **state) {
    (void)state;
    must("rm art/set.png");
    const outcome done = run("tiledc map.tmx -o level.bin");
    assert_int_equal(done.status, 1);
    assert_contains(done.err, "art/set.tsx:2:3: error: ");
    assert_contains(done.err, "\nmap.tmx:2:1: note: art/set.tsx is named here\n");
    assert_null(strchr(done.err, '\033'));
    assert_contains(run("tiledc \"$PWD/map.tmx\" --check").err, scratch("art/set.tsx:2:3"));

    put_text("map.tmj", "{\"type\":\"map\",\"orientation\":\"round\",\"width\":1,\"height\":1,"
                        "\"tilewidth\":8,\"tileheight\":8,\"layers\":[{\"type\":\"group\"}]}");
    assert_refused("map.tmj --check", 1, "map.tmj:/orientation: error: ");
    assert_refused("map.tmj --check --diagnostics=json", 1, "\"pointer\": \"/orientation\"");
}

static void one_run_names_every_missing_file(void **state) {
    (void)state;
    put_text("map.tmx", MAP_START "<tileset firstgid='1' source='gone.tsx'/>"
                                  "<imagelayer><image source='gone.png'/></imagelayer>"
                                  "<objectgroup><object template='gone.tx'/></objectgroup></map>");
    const outcome done = run("tiledc map.tmx gone.tmx -o level.bin");
    assert_int_equal(done.status, 1);
    assert_contains(done.err, "gone.tsx");
    assert_contains(done.err, "gone.png");
    assert_contains(done.err, "gone.tx");
    assert_contains(done.err, "gone.tmx");
}

static void a_level_among_the_inputs_is_the_one_blamed(void **state) {
    (void)state;
    must("tiledc map.tmx -o pack.bin");
    static const char *const inputs[] = {"pack.bin map.tmx", "map.tmx pack.bin",
                                         "pack.bin map.tmx --strict"};
    for (size_t i = 0; i < LENGTH(inputs); i++) {
        assert_refused(text("%s -o x", inputs[i]), 1, "pack.bin: error: this is a compiled level");
        assert_refused(text("%s --check", inputs[i]), 1, "pack.bin: error: a compiled level must");
    }
    assert_refused("pack.bin -o x", 1, "pack.bin: error: this is a compiled level");
}

static const char *member(const json_t *holder, const char *key) {
    return text("%s", json_string_value(json_object_get(holder, key)));
}

static void diagnostics_come_as_json(void **state) {
    (void)state;
    assert_string_equal(run("tiledc --check map.tmx --diagnostics=json").err, "[]\n");
    must("rm art/set.png");
    json_t *list = json_loads(run("tiledc --check map.tmx --diagnostics json").err, 0, NULL);
    assert_int_equal(json_array_size(list), 1);
    const json_t *entry = json_array_get(list, 0);
    assert_string_equal(member(entry, "severity"), "error");
    assert_string_equal(member(entry, "file"), "art/set.tsx");
    assert_contains(member(entry, "message"), "set.png");
    assert_int_equal(json_integer_value(json_object_get(entry, "line")), 2);
    assert_int_equal(json_integer_value(json_object_get(entry, "column")), 3);
    assert_string_equal(member(json_array_get(json_object_get(entry, "chain"), 0), "file"),
                        "map.tmx");
    json_decref(list);

    list = json_loads(run("tiledc --diagnostics=json --check '\"\033.tmx'").err, 0, NULL);
    assert_int_equal(json_array_size(list), 1);
    json_decref(list);
}

static void names_never_steer_the_terminal(void **state) {
    (void)state;
    assert_string_equal(printable("é日本🙂"), "é日本🙂");
    assert_string_equal(printable("a\033[2J\n\x7F\xC2\x9Bz"), "a\\x1b[2J\\n\\x7f\\u009bz");
    assert_string_equal(printable("\xC0\x80\xED\xA0\x80\xF4\x90\x80\x80\xE6\x97"),
                        "\\xc0\\x80\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80\\xe6\\x97");
    assert_string_equal(well_formed("\033\xFF"), "\033\\xff");
    release_memory();
    assert_refused("--check 'a\033[2J.tmx'", 1, "a\\x1b[2J.tmx");
    assert_refused("'--\033'", 2, "--\\x1b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(errors_give_the_place_and_the_chain),
        PROJECT_TEST(one_run_names_every_missing_file),
        PROJECT_TEST(a_level_among_the_inputs_is_the_one_blamed),
        PROJECT_TEST(diagnostics_come_as_json),
        PROJECT_TEST(names_never_steer_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
