/* The compiler's options, option files and exit statuses. These also run under Wine. */
#include "command/option_file.h"
#include "compile.h"
#include "support/memory.h"

#include "support/cli_maps.h"

#include <string.h>

static void success_is_silent(void **state) {
    (void)state;
    const outcome done = run("tiledc map.tmx -o level.bin");
    assert_int_equal(done.status, 0);
    assert_string_equal(text("%s%s", done.out, done.err), "");
    assert_string_equal(must("ls -A | grep -v '^.out\\|^.err'"), "art\nlevel.bin\nmap.tmx\n");
}

static void help_and_version(void **state) {
    (void)state;
    assert_string_equal(must("tiledc --version"), "tiledc " TL_VERSION "\n");
    assert_contains(must("tiledc -h"), "usage: tiledc");
    assert_true(strlen(must("tiledc -h")) < strlen(must("tiledc --help")) / 4);
    assert_string_equal(must("tiledc --help | awk 'length > 80'"), "");
}

static void the_man_page_lists_the_same_options(void **state) {
    (void)state;
    const char *help = must("tiledc --help | sed -n 's/^  -\\([-a-z]*\\).*/\\1/p'");
    assert_contains(help, "-max-nesting\n");
    assert_string_equal(must("awk '/^.It Fl /{print $3}' \"$ROOT/man/tiledc.1\""), help);
}

static void bad_usage_exits_with_2(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "no input files"},
        {"map.tmx", "give -o FILE"},
        {"map.tmx -o", "-o needs its FILE"},
        {"map.tmx -o --strict", "-o needs its FILE"},
        {"map.tmx -o ''", "-o needs its FILE"},
        {"map.tmx -o a --colour", "unknown option \"--colour\""},
        {"map.tmx -o a -", "unknown option \"-\""},
        {"map.tmx -o a --strict=yes", "--strict takes no value"},
        {"map.tmx -o a --check", "--check writes nothing"},
        {"map.tmx --check --depfile d", "--depfile needs -o"},
        {"map.tmx -o a --map town", "--map needs --dump"},
        {"map.tmx -o a --project p --no-project", "contradict"},
        {"map.tmx -o a --keep set", "--keep needs --strip-unused"},
        {"map.tmx -o -", "-o cannot write to the standard output"},
        {"map.tmx -o a --depfile=-", "--depfile cannot write to the standard output"},
        {"map.tmx -o a -o b", "-o is given twice"},
        {"map.tmx --dump --dump=json", "--dump is given twice"},
        {"--dump json map.tmx", "--dump=json"},
        {"map.tmx --dump-atlas a --no-textures", "no pages"},
        {"--dump level.bin --set layer:a:b=c", "--set applies to sources"},
        {"--check --no-project level.bin", "--no-project applies to sources"},
        {"--check level.bin --max-files 3", "--max-files applies to sources"},
        {"map.tmx --dump=xml", "not \"xml\""},
        {"map.tmx -o a --diagnostics=xml", "text or json"},
        {"map.tmx -o a --page-size 255", "from 256 to 8192"},
        {"map.tmx -o a --page-size 8193", "from 256 to 8192"},
        {"map.tmx -o a --threads -1", "a number from 0"},
        {"map.tmx -o a --max-files 0", "a number from 1"},
        {"map.tmx -o a --max-files 12x", "not \"12x\""},
        {"map.tmx -o a --max-cell-bytes 17179869184G", "a number from 1"},
        {"map.tmx -o a --max-cell-bytes 99999999999999999999", "a number from 1"},
        {"map.tmx -o a --set layer:a=b", "KIND:PATTERN:NAME=VALUE"},
        {"map.tmx -o a --set layer:a:b", "KIND:PATTERN:NAME=VALUE"},
        {"map.tmx -o a --set layer:a:=b", "KIND:PATTERN:NAME=VALUE"},
        {"map.tmx -o a --set lair:a:b=c", "not \"lair\""},
    };
    must("tiledc map.tmx -o level.bin -o level.bin");
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_refused(cases[i][0], 2, cases[i][1]);
    assert_null(get_bytes("a", NULL));
    must("cp map.tmx json && tiledc --dump json");
}

static void every_spelling_gives_the_same_bytes(void **state) {
    (void)state;
    must("tiledc map.tmx -o a.bin --page-size 1024 --threads 1 && "
         "tiledc -ob.bin --page-size=1K --threads=4 -- map.tmx && cmp a.bin b.bin && "
         "cd art && LC_ALL=C.UTF-8 tiledc \"$PWD/../map.tmx\" --page-size 1024 -o ../c.bin && "
         "cmp ../a.bin ../c.bin");
    must("cp map.tmx ./-@.tmx && tiledc -o @d.bin -- -@.tmx && test -s @d.bin");
}

static void each_limit_has_its_flag(void **state) {
    (void)state;
    put_text("deep.tmx", MAP_START "<group><group><group><group/></group></group></group></map>");
    static const char *const cases[][3] = {
        {"map.tmx --max-source-bytes", "1K", "100"}, {"map.tmx --max-cell-bytes", "8", "7"},
        {"map.tmx --max-pixel-bytes", "1K", "1023"}, {"map.tmx --max-files", "3", "2"},
        {"deep.tmx --max-nesting", "8", "2"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        must("tiledc --check --no-project %s %s", cases[i][0], cases[i][1]);
        assert_refused(text("--check --no-project %s %s", cases[i][0], cases[i][2]), 1, "error: ");
    }
}

static void option_files_nest_and_quote(void **state) {
    (void)state;
    put_text("outer", "\xEF\xBB\xBF# rules\r\n--set 'layer:gr*:note=a: b=c'\r\n@inner \\\r\n");
    put_text("inner", "--set=layer:ground:say=\"\\\"hi\\\"\\n\"\\ there map.tmx");
    tl_level *level = compile("@outer");
    const tl_props props = tl_layer_get(level, 1).props;
    assert_string_equal(tl_prop_string(props, "note", ""), "a: b=c");
    assert_string_equal(tl_prop_string(props, "say", ""), "\"hi\"\\n there");
    tl_close(level);

    put_text("loop", "@loop");
    put_text("open", "--set 'layer");
    put_bytes("wide", "\xFF\xFE-\0h\0\r\0\n\0", 10);
    put_bytes("binary", "-h\0", 3);
    assert_contains(must("tiledc @wide"), "usage: ");
    assert_refused("@loop", 2, "lead to one another");
    assert_refused("@open", 2, "quote is not closed");
    assert_refused("@binary", 2, "not UTF-8");
    assert_refused("@absent", 1, "cannot read @absent");
}

static const char *words_of(const char *contents, bool windows_paths) {
    text_array words = {0};
    assert_true(split_words(contents, windows_paths, &words));
    const char *joined = "";
    for (size_t i = 0; i < words.count; i++)
        joined = text("%s<%s>", joined, words.items[i]);
    release_memory();
    return joined;
}

static void backslashes_in_option_files_suit_the_system(void **state) {
    (void)state;
    assert_string_equal(words_of("'' a#b #c\n'\\' d\\", false), "<><a#b><\\><d\\>");
    assert_string_equal(words_of("a\\\r\nb c\\\nd e\\f", false), "<ab><cd><ef>");
    assert_string_equal(words_of("maps\\a.tmx \\\r\n--root maps\\\r\n\\\\host\\x", true),
                        "<maps\\a.tmx><--root><maps\\><\\\\host\\x>");
    assert_string_equal(words_of("\"\\\\host\\my maps\" a\\ b \\\"", true),
                        "<\\\\host\\my maps><a b><\">");
}

static void strict_makes_warnings_errors(void **state) {
    (void)state;
    put_text("map.tmx", small_map("ground", 99));
    assert_refused("map.tmx -o strict.bin --strict", 1, " (--strict) [missing-tile]\n");
    assert_null(get_bytes("strict.bin", NULL));
    assert_refused("map.tmx -o lax.bin", 0, ": warning: ");
}

static void check_verifies_a_level_file(void **state) {
    (void)state;
    must("tiledc map.tmx -o level.bin && tiledc --check level.bin");
    size_t size = 0;
    char *bytes = (char *)get_bytes("level.bin", &size);
    put_bytes("short.bin", bytes, size - 1);
    assert_refused("--check short.bin", 1, "short");
    put_bytes("long.bin", bytes, size + 1);
    assert_refused("--check long.bin", 1, "damaged");
    bytes[size - 9] ^= 1;
    put_bytes("altered.bin", bytes, size);
    assert_refused("--check altered.bin", 1, "checksum");
    assert_refused("--dump altered.bin", 1, "checksum");
    bytes[8] = 99;
    put_bytes("newer.bin", bytes, size);
    assert_refused("--check newer.bin", 1, "newer");
    put_text("notes.txt", "neither a level nor a source");
    assert_refused("--check notes.txt", 1, "notes.txt");
}

static void a_dump_of_one_map_among_several_says_which(void **state) {
    (void)state;
    must("cp map.tmx other.tmx");
    const outcome done = run("tiledc --dump=json other.tmx map.tmx -o both.bin");
    assert_int_equal(done.status, 0);
    assert_contains(done.err, "\"other.tmx\", the first of 2 maps");
    const outcome chosen = run("tiledc --dump=json both.bin --map other");
    assert_string_equal(chosen.out, done.out);
    assert_string_equal(chosen.err, "");
}

static void the_pipeline_runs_in_process(void **state) {
    (void)state;
    must("tiledc map.tmx -o level.bin");
    size_t size = 0;
    const char *wanted = get_bytes("level.bin", &size);
    for (int round = 0; round < 2; round++) {
        settings asked = default_settings();
        ARRAY_ADD(asked.inputs, scratch("map.tmx"));
        compilation result;
        diagnostic_array diagnostics = {0};
        assert_true(compile_sources(&asked, &result, &diagnostics));
        const buffer bytes = join_ranges(&result.level);
        assert_int_equal(bytes.count, size);
        assert_memory_equal(bytes.items, wanted, size);
        release_memory();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(success_is_silent),
        PROJECT_TEST(help_and_version),
        PROJECT_TEST(the_man_page_lists_the_same_options),
        PROJECT_TEST(bad_usage_exits_with_2),
        PROJECT_TEST(every_spelling_gives_the_same_bytes),
        PROJECT_TEST(each_limit_has_its_flag),
        PROJECT_TEST(option_files_nest_and_quote),
        PROJECT_TEST(backslashes_in_option_files_suit_the_system),
        PROJECT_TEST(strict_makes_warnings_errors),
        PROJECT_TEST(check_verifies_a_level_file),
        PROJECT_TEST(a_dump_of_one_map_among_several_says_which),
        PROJECT_TEST(the_pipeline_runs_in_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
