/* Which files the compiler's outputs may replace. These also run under Wine. */
#include "support/array.h"

#include "support/cli_maps.h"

static void no_output_overwrites_an_input(void **state) {
    (void)state;
    must("ln -s art/set.png soft && ln art/set.tsx hard && echo --strict > flags && "
         "cksum map.tmx art/* flags > before");
    static const char *const targets[] = {"map.tmx", "art/../map.tmx", "soft", "hard", "flags"};
    static const char *const flags[] = {"-o", "-o a.bin --header", "-o a.bin --depfile"};
    for (size_t i = 0; i < LENGTH(targets); i++)
        for (size_t j = 0; j < LENGTH(flags); j++)
            assert_refused(text("map.tmx @flags %s %s", flags[j], targets[i]), 1,
                           "would overwrite the input");
    assert_refused("map.tmx -o a.bin --header art/../a.bin", 1, "both name");
    must("cksum map.tmx art/* flags | cmp - before && test ! -e a.bin");
}

static const char *const output_options[] = {"-o", "--header", "-o a.bin --depfile"};

static void no_output_overwrites_a_file_written_by_hand(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"game.c", "int x;\n"},
        {"level.h", "/* Written by hand. */\n#define LEVEL_MAP_MAP \"map.tmx\"\n"},
        {"level.bin", "\x89TLS and the rest of a save"},
        {"other.tmx", MAP_START "</map>"},
        {"x", "\n"},
        {"Makefile", "all:\n"},
        {"list.mk", "all: \\\n  a.bin \\\n  b.bin\n"},
        {"recipe.mk", "a.bin: \\\n  map.tmx\n\ttiledc map.tmx -o a.bin\n"},
        {"extended.d", "a.bin: \\\n  map.tmx\nmap.tmx:\nclean:\n"},
        {"game.d", "game.o: game.c \\\n game.h\ngame.h:\n"},
    };
    for (size_t i = 0; i < LENGTH(files); i++) {
        put_text(files[i][0], files[i][1]);
        for (size_t j = 0; j < LENGTH(output_options); j++)
            assert_refused(text("map.tmx %s %s", output_options[j], files[i][0]), 1,
                           text("would overwrite %s, which is not a", files[i][0]));
        assert_string_equal(get_bytes(files[i][0], NULL), files[i][1]);
    }
    must("ln -s game.c link");
    assert_refused("map.tmx -o link", 1, "which is not a level");
    assert_null(get_bytes("a.bin", NULL));
}

static void an_output_replaces_only_its_own_kind_or_an_empty_file(void **state) {
    (void)state;
    static const char *const kinds[] = {"made.bin", "made.h", "made.d"};
    must("cp map.tmx 'a b%%.tmx' && cp map.tmx c=d.tmx && "
         "tiledc 'a b%%.tmx' c=d.tmx -o made.bin --header made.h --depfile made.d");
    for (size_t i = 0; i < LENGTH(output_options); i++) {
        must(": > out.json && tiledc map.tmx %s out.json && test -s out.json", output_options[i]);
        for (size_t j = 0; j < LENGTH(kinds); j++) {
            must("cp %s out.json", kinds[j]);
            assert_int_equal(run("tiledc map.tmx %s out.json", output_options[i]).status, i != j);
            assert_int_equal(run("cmp out.json %s", kinds[j]).status, i == j);
        }
    }
}

static void old_and_damaged_outputs_are_replaced(void **state) {
    (void)state;
    put_text("old.h", "/* Written by tiledc. Do not edit. It may be included twice. */\r\n");
    put_text("old.d", "old.bin: \\\r\n  a.tmx \\\r\n  b.png\r\na.tmx:\r\nb.png:\r\n");
    must("cp \"$ROOT/tests/frozen/version-1.bin\" old.bin && head -c 20 old.bin > short.bin && "
         "chmod u+w old.bin && tiledc map.tmx -o old.bin --header old.h --depfile old.d && "
         "tiledc map.tmx -o short.bin && cmp old.bin short.bin");
    assert_contains(get_bytes("old.h", NULL), "map.tmx");
    assert_contains(get_bytes("old.d", NULL), "map.tmx");
}

static void an_atlas_replaces_only_its_own_pages(void **state) {
    (void)state;
    must("tiledc map.tmx --dump-atlas pages && cp pages/page-0.png first.png");
    put_sheet("art/set.png", 8, 8, 3, 3);
    must("tiledc map.tmx --dump-atlas pages && ! cmp pages/page-0.png first.png");
    put_text("uses.tmx",
             MAP_START "<imagelayer><image source='pages/page-0.png'/></imagelayer></map>");
    assert_refused("uses.tmx --dump-atlas pages", 1, "would overwrite the input");
    must("cp art/set.png pages/page-0.png");
    assert_refused("map.tmx --dump-atlas pages", 1, "not a page that tiledc wrote");
    must("cmp art/set.png pages/page-0.png");
}

static void a_failed_run_keeps_the_earlier_level(void **state) {
    (void)state;
    must("tiledc map.tmx --no-textures -o level.bin && cp level.bin earlier.bin");
    assert_refused("gone.tmx -o level.bin", 1, "gone.tmx");
    assert_refused("map.tmx -o level.bin --header no/level.h", 1, "cannot write no/level.h");
    assert_refused("map.tmx -o art", 1, "cannot write art");
    assert_string_equal(must("cmp level.bin earlier.bin && find . -name '.tiledc*'"), "");
}

static void one_output_never_replaces_another(void **state) {
    (void)state;
    must("ln -s later.h link.bin && mkdir pages");
    assert_refused("map.tmx -o link.bin --header later.h", 1, "link.bin");
    assert_refused("map.tmx --dump-atlas pages -o pages/page-0.png", 1, "page-0.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(no_output_overwrites_an_input),
        PROJECT_TEST(no_output_overwrites_a_file_written_by_hand),
        PROJECT_TEST(an_output_replaces_only_its_own_kind_or_an_empty_file),
        PROJECT_TEST(old_and_damaged_outputs_are_replaced),
        PROJECT_TEST(an_atlas_replaces_only_its_own_pages),
        PROJECT_TEST(a_failed_run_keeps_the_earlier_level),
        PROJECT_TEST(one_output_never_replaces_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
