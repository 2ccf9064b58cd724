/* Paths as text, wildcards, and the listing of folders. */
#include "support/memory.h"
#include "support/paths.h"
#include "support/system.h"
#include "support/wildcards.h"

#include "support/cli_maps.h"

#include <fnmatch.h>
#include <string.h>

static void paths_are_joined_as_text(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"/a/b", "c.png", "/a/b/c.png"}, {"/a/b", "../../../c", "/c"},
        {"/a", ".//b/./", "/a/b"},       {"/a", "/b/../c", "/c"},
        {"/a", "C:/b/../../c", "C:/c"},  {"/a", "..", "/"},
        {"a", "../../b/..", ".."},       {"a", "..", "."},
        {"/a", "..b/.c", "/a/..b/.c"},   {"/a", "qrc:/x/../y", "qrc:/x/../y"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(path_join(cases[i][0], cases[i][1]), cases[i][2]);
}

static void paths_are_compared_by_whole_names(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        /* folder, path, relative, common */
        {"/a/b", "/a/b/c", "c", "/a/b"}, {"/a/b", "/a/bc/d", "../bc/d", "/a"},
        {"/", "/a", "a", "/"},           {"/a/b", "/a", "..", "/a"},
        {"/a", "/a", ".", "/a"},         {"/a", "/b", "../b", "/"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_string_equal(path_relative(cases[i][0], cases[i][1]), cases[i][2]);
        assert_string_equal(path_common_folder(cases[i][0], cases[i][1]), cases[i][3]);
        assert_int_equal(path_is_inside(cases[i][0], cases[i][1]), i % 2 == 0);
    }
    assert_string_equal(path_folder("/a"), "/");
    assert_string_equal(path_without_extension("a.b/c.d.tmx"), "a.b/c.d");
    assert_string_equal(path_without_extension("a.b/.c"), "a.b/.c");
}

static const char *random_text(uint64_t *seed, const char *const *parts, uint32_t part_count) {
    const char *result = "";
    for (uint32_t i = random_below(seed, 6); i > 0; i--)
        result = text("%s%s", result, parts[random_below(seed, part_count)]);
    return result;
}

static void wildcards_match_as_fnmatch_does(void **state) {
    (void)state;
    static const char *const items[] = {"*",     "*",    "?",     "a",           "b",
                                        "/",     "]",    "\\*",   "[ab]",        "[!a]",
                                        "[a-c]", "[]-]", "[\\]]", "[[:digit:]b]"};
    static const char *const letters[] = {"a", "a", "b", "c", "/", "]", "-", "*", "7", "."};
    uint64_t seed = 1;
    int matched = 0;
    for (int i = 0; i < 20000; i++) {
        const char *pattern = random_text(&seed, items, LENGTH(items));
        const char *name = random_text(&seed, letters, LENGTH(letters));
        const bool wanted = fnmatch(pattern, name, 0) == 0;
        if (matches_wildcards(pattern, name, WILDCARDS_OF_SHELL) != wanted)
            fail_msg("%s against %s", pattern, name);
        matched += wanted;
    }
    assert_true(matched > 1000);
    assert_true(matches_wildcards("a[b", "a[b", WILDCARDS_OF_SHELL));
    assert_true(matches_wildcards("caf?-[日本]", "café-本", WILDCARDS_OF_SHELL));
    assert_true(matches_wildcards("[a]*.TMX", "[A] é.tmx", WILDCARDS_OF_WINDOWS));
    assert_false(matches_wildcards("*.tmx", "a.tmx.orig", WILDCARDS_OF_WINDOWS));
}

static const char *joined(text_array paths, size_t skipped) {
    const char *result = "";
    for (size_t i = 0; i < paths.count; i++)
        result = text("%s<%s>", result, paths.items[i] + skipped);
    return result;
}

static void folders_are_listed_and_searched_in_order(void **state) {
    (void)state;
    must("mkdir -p w/b w/a w/.c && cd w && ln -s a link && "
         "touch b/1.tmx a/2.tmx a/1.tmx a/.3.tmx a/4.tsx .c/1.tmx file");
    assert_string_equal(joined(system_scan_folder(scratch("w"), NULL).subfolders, 0), "<.c><a><b>");
    const text_array found = expand_wildcards(scratch("w/?/*.tmx"), WILDCARDS_OF_WINDOWS);
    assert_string_equal(joined(found, strlen(scratch("w/"))), "<a/1.tmx><a/2.tmx><b/1.tmx>");
    assert_int_equal(expand_wildcards(scratch("w/*/2.tmx"), WILDCARDS_OF_SHELL).count, 2);
    release_memory();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_joined_as_text),
        cmocka_unit_test(paths_are_compared_by_whole_names),
        cmocka_unit_test(wildcards_match_as_fnmatch_does),
        cmocka_unit_test(folders_are_listed_and_searched_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
