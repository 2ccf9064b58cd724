/* tiledc.exe and tiledview.exe under Wine, held against the native programs in $NATIVE_BUILD. What
 * is the same on every system is in tests/compiler, and `make test-windows` runs that here too. */
#include "support/array.h"

#include "support/cli_maps.h"
#include "support/picture.h"

#include <string.h>

#define NATIVE "\"$NATIVE_BUILD\"/"
#define SAMPLES "\"$ROOT\"/samples/level/"

/* The scratch folder as Windows spells it. Wine's drive Z: is the root. */
#define HERE "\"Z:$(pwd | tr / '\\\\')\""

static void assert_same_level(const char *windows_arguments, const char *native_arguments) {
    const outcome got = run("tiledc %s -o windows.bin", windows_arguments);
    const outcome wanted = run(NATIVE "tiledc %s -o native.bin", native_arguments);
    assert_string_equal(got.err, wanted.err);
    assert_int_equal(got.status, 0);
    must("cmp windows.bin native.bin && rm windows.bin native.bin");
}

static void the_compiler_needs_only_the_dlls_of_windows(void **state) {
    (void)state;
    assert_string_equal(
        must("x86_64-w64-mingw32-objdump -p \"$WINDOWS_PROGRAMS\"/tiledc.exe | tr A-Z a-z | "
             "sed -n 's/.*dll name: //p' | sort | xargs"),
        "kernel32.dll msvcrt.dll shell32.dll\n");
}

static void every_output_has_the_native_bytes(void **state) {
    (void)state;
    must("mkdir samples && cp " SAMPLES "* samples && mkdir native windows");
    static const char *const commands[] = {
        "../samples/valley.world -o a.bin --header a.h --depfile a.d --threads 4",
        "../samples/level.tmx -o b.bin --set 'layer:[A-Z]*:y_sort=true' --strip-unused --threads 1",
        "a.bin --dump > summary",
        "b.bin --dump=json > json",
        "b.bin --dump=colliders > colliders",
        "b.bin --dump=terrain --dump-atlas pages > terrain",
    };
    for (size_t i = 0; i < LENGTH(commands); i++)
        must("cd windows && tiledc %s && cd ../native && " NATIVE "tiledc %s", commands[i],
             commands[i]);
    must("diff -r native windows");
}

static void paths_may_be_spelled_in_every_way(void **state) {
    (void)state;
    must("mkdir 'é 日本🙂' && mv map.tmx 'é 日本🙂/карта.tmx' && mv art 'é "
         "日本🙂'");
    static const char *const spellings[] = {
        "'é 日本🙂\\карта.tmx'",
        "'.\\é 日本🙂\\art\\..\\карта.tmx' --root 'é 日本🙂\\'",
        HERE "'\\é 日本🙂\\карта.tmx'",
        "\"z:$PWD/é 日本🙂/карта.tmx\" --root 'é 日本🙂'",
        "'Z:é 日本🙂\\карта.tmx'",
        "'\\\\?\\'" HERE "'\\é 日本🙂\\карта.tmx'",
        "'\\\\host\\share\\é 日本🙂\\карта.tmx'",
    };
    must("mkdir -p \"$WINEPREFIX/dosdevices/unc/host\" && "
         "ln -sfn \"$PWD\" \"$WINEPREFIX/dosdevices/unc/host/share\"");
    for (size_t i = 0; i < LENGTH(spellings); i++)
        assert_same_level(spellings[i], "'é 日本🙂/карта.tmx'");
    must("tiledc 'é 日本🙂\\карта.tmx' -o 'é 日本🙂\\出.bin' && test -s 'é "
         "日本🙂/出.bin'");
    assert_refused("--check 'é 日本🙂\\нет.tmx'", 1, "é 日本🙂/нет.tmx");
    must("tiledc 'é 日本🙂\\карта.tmx' -o NUL && test ! -e NUL");
}

static void paths_may_pass_260_characters(void **state) {
    (void)state;
    const char *deep = text("%0200d/%0200d", 1, 2);
    must("mkdir -p %s && mv map.tmx art %s", deep, deep);
    assert_same_level(text("'%s/*.tmx'", deep), text("%s/map.tmx", deep));
    must("tiledc %s/map.tmx -o %s/a.bin --dump-atlas %s/pages && test -s %s/pages/page-0.png", deep,
         deep, deep, deep);
}

static void wildcards_are_expanded_as_a_shell_would(void **state) {
    (void)state;
    must("mkdir -p 'maps [old]/b' && cp -r art 'maps [old]/b' && mv art 'maps [old]' && "
         "for name in z.tmx B.TMX a.tmx a.tmxold ._a.tmx b/c.tmx; do "
         "cp map.tmx \"maps [old]/$name\"; done");
    assert_same_level("'maps [old]\\*.tmx' 'm*\\?\\*.tmx'",
                      "'maps [old]'/B.TMX 'maps [old]'/*.tmx 'maps [old]'/b/c.tmx");
    assert_refused("--check 'none\\*.tmx'", 1, "none/*.tmx");
}

static void an_option_file_may_be_written_in_notepad(void **state) {
    (void)state;
    must("mkdir -p 'my maps/town' && mv map.tmx art 'my maps/town'");
    put_text("flags/all.txt", "\xEF\xBB\xBF# rules\r\n\"my maps\\town\\map.tmx\"\r\n"
                              "--root .\\\r\n--set layer:ground:note=é\r\n");
    assert_same_level("'@flags\\all.txt'",
                      "'my maps/town/map.tmx' --root . --set layer:ground:note=é");
}

static void backslashes_and_letter_case_in_a_map_change_nothing(void **state) {
    (void)state;
    must("sed -i 's,art/set.tsx,.\\\\art\\\\set.tsx,' map.tmx");
    assert_same_level("map.tmx", "map.tmx");
    must("sed -i 's,set.png,..\\\\ART\\\\Set.PNG,' art/set.tsx");
    assert_same_level("map.tmx", "map.tmx");
    assert_refused("map.tmx -o a.bin --header A.BIN", 1, "both name");
    assert_refused("map.tmx -o MAP.TMX", 1, "would overwrite the input");
}

static void text_encodings_are_read_alike(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"UTF-16", "é🙂"}, {"ISO-8859-1", "é"},
                                           {"ISO-8859-2", "ő"},  {"windows-1252", "€"},
                                           {"KOI8-R", "ж"},      {"Shift_JIS", "日本"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        put_text("utf8", text("<?xml version='1.0' encoding='%s'?>\n%s", cases[i][0],
                              small_map(cases[i][1], 1)));
        must("iconv -f UTF-8 -t %s utf8 > map.tmx", cases[i][0]);
        assert_same_level("map.tmx", "map.tmx");
    }
    put_text("map.tmx", small_map("日本語\xE6\x97", 1));
    const outcome got = run("tiledc --check map.tmx");
    assert_int_equal(got.status, 1);
    assert_string_equal(got.err, run(NATIVE "tiledc --check map.tmx").err);
}

static void a_depfile_may_name_drives(void **state) {
    (void)state;
    must("mkdir out && tiledc " HERE "'\\map.tmx' -o 'out\\a.bin' --depfile a.d");
    assert_contains(get_bytes("a.d", NULL), "out/a.bin: \\\n");
    assert_contains(get_bytes("a.d", NULL), text("  Z:%s \\\n", scratch("art/set.tsx")));
    must("tiledc map.tmx -o 'out\\a.bin' --depfile a.d && touch -d 2001-01-01 out/a.bin && "
         "tiledc map.tmx -o 'out\\a.bin' && test out/a.bin -nt map.tmx");
}

/* A shell function: `rounds N` waits until the watching compiler has ended N compiles. */
#define ROUNDS                                                                                     \
    "rounds() { for i in $(seq 600); do [ $(grep -c watching log) -ge $1 ] && return; sleep 0.1; " \
    "done; cat log >&2; false; }; "

static void watching_follows_a_save(void **state) {
    (void)state;
    must("mkdir maps && mv map.tmx art maps && cp maps/map.tmx maps/other.tmx && sleep 0.2");
    put_text("saved", small_map("renamed", 3));
    must(ROUNDS ": > log; tiledc 'maps\\*.tmx' -o game.bin --watch 2> log & trap \"kill $!\" EXIT; "
                "rounds 1 && echo '<map' > maps/other.tmx && rounds 2 && grep -q failed log && "
                "mv saved maps/other.tmx && rounds 3");
    must(NATIVE "tiledc maps/*.tmx -o native.bin && cmp native.bin game.bin");
}

/* cmd.exe holds the file open, for as long as the command that it is the input of. */
static void a_level_that_stays_open_is_left_whole(void **state) {
    (void)state;
    must("tiledc map.tmx --no-textures -o a.bin && cp a.bin earlier.bin && "
         "cp \"$WINDOWS_PROGRAMS\"/tiledc.exe .");
    const outcome done = run("wine cmd /c 'tiledc.exe map.tmx -o a.bin < a.bin'");
    assert_contains(done.err, "another program has it open");
    assert_string_equal(must("cmp a.bin earlier.bin && find . -name '.tiledc*'"), "");
}

static void a_console_gets_colour(void **state) {
    (void)state;
    assert_contains(run("NO_COLOR= TERM=xterm script -qec 'tiledc --check gone' /dev/null").out,
                    "[1;31m");
}

static void a_closed_pipe_is_a_silent_failure(void **state) {
    (void)state;
    const outcome done = run("{ tiledc --dump=json " SAMPLES "level.tmx; echo $? >&2; } | true");
    assert_string_equal(done.err, "1\n");
}

static picture get_picture(const char *name) {
    picture image;
    image.pixels = (tl_color *)get_png(name, &image.width, &image.height);
    return image;
}

static void the_viewer_compiles_and_draws(void **state) {
    (void)state;
    must("mkdir 'é x' && cp " SAMPLES "* 'é x' && "
         "tiledview 'é x\\level.tmx' --png 'é x\\out.png' --time 600 && " NATIVE
         "tiledview 'é x/level.tmx' --png native.png --time 600");
    const picture got = get_picture("é x/out.png"), wanted = get_picture("native.png");
    assert_int_equal(got.width, wanted.width);
    assert_int_equal(got.height, wanted.height);
    assert_int_equal(count_differences(&got, &wanted, 1), 0);
    assert_string_equal(must("find \"$WINEPREFIX/drive_c/users\" -name 'tiledview-*'"), "");
    assert_contains(run("tiledview map.tmx --png a.png -- '--a \\\"b\\'").err, "\"--a \\\"b\\\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(the_compiler_needs_only_the_dlls_of_windows),
        PROJECT_TEST(every_output_has_the_native_bytes),
        PROJECT_TEST(paths_may_be_spelled_in_every_way),
        PROJECT_TEST(paths_may_pass_260_characters),
        PROJECT_TEST(wildcards_are_expanded_as_a_shell_would),
        PROJECT_TEST(an_option_file_may_be_written_in_notepad),
        PROJECT_TEST(backslashes_and_letter_case_in_a_map_change_nothing),
        PROJECT_TEST(text_encodings_are_read_alike),
        PROJECT_TEST(a_depfile_may_name_drives),
        PROJECT_TEST(watching_follows_a_save),
        PROJECT_TEST(a_level_that_stays_open_is_left_whole),
        PROJECT_TEST(a_console_gets_colour),
        PROJECT_TEST(a_closed_pipe_is_a_silent_failure),
        PROJECT_TEST(the_viewer_compiles_and_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
