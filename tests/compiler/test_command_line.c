/* Options, exit statuses, messages, and the care taken over outputs. */
#include "command/messages.h"
#include "command/words.h"
#include "compile.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/printable.h"

#include "support/cli_maps.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* No file may pass one block. A coverage build's counts go aside, or this would cut them short. */
#define FULL_DISK "ulimit -f 1; GCOV_PREFIX=counts GCOV_ERROR_FILE=counts.log "

static void assert_refused(const char *arguments, int status, const char *message) {
    const outcome done = run("tiledc %s", arguments);
    assert_contains(done.err, message);
    assert_int_equal(done.status, status);
    assert_string_equal(done.out, "");
}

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

static void a_colon_makes_no_url_of_a_local_name(void **state) {
    (void)state;
    put_text("my:maps/room:1_2.tmx", MAP_START "</map>");
    put_text("my:maps/all.world", "{\"patterns\":[{\"regexp\":\"(\\\\d)_(\\\\d)\"}]}");
    put_text("my:types", "{\"folders\":[]}");
    assert_contains(must("tiledc --dump my:maps/all.world --root my:maps --project my:types"),
                    "map \"room:1_2.tmx\"");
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
    put_bytes("wide", "\xFF\xFE-\0h\0", 6);
    assert_refused("@loop", 2, "lead to one another");
    assert_refused("@open", 2, "quote is not closed");
    assert_refused("@wide", 2, "not UTF-8");
    assert_refused("@absent", 1, "cannot read @absent");

    text_array words = {0};
    assert_true(split_words("'' a#b #c\n'\\' d\\", &words));
    assert_int_equal(words.count, 4);
    assert_string_equal(
        text("%s|%s|%s|%s", words.items[0], words.items[1], words.items[2], words.items[3]),
        "|a#b|\\|d\\");
    release_memory();
}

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

    list = json_loads(run("tiledc --diagnostics=json --check '\"\033\xFF.tmx'").err, 0, NULL);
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
    assert_refused("--check 'a\033[2J\xFF.tmx'", 1, "a\\x1b[2J\\xff.tmx");
    assert_refused("'--\033'", 2, "--\\x1b");
}

/* What `work` writes to the standard error, when that is a terminal. */
static const char *on_terminal(void (*work)(const char *), const char *argument) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY), saved = dup(STDERR_FILENO);
    assert_true(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    const int slave = open(ptsname(master), O_RDWR | O_NOCTTY);
    dup2(slave, STDERR_FILENO);
    work(argument ? text("%s 2>%s", argument, ptsname(master)) : NULL);
    fputs("END\n", stderr);
    dup2(saved, STDERR_FILENO);
    char shown[4096] = "";
    for (size_t size = 0; !strstr(shown, "END");) {
        const ssize_t got = read(master, shown + size, sizeof shown - 1 - size);
        assert_true(got > 0);
        size += (size_t)got;
    }
    close(saved);
    close(slave);
    close(master);
    return text("%s", shown);
}

static void run_command(const char *command) {
    run("%s", command);
}

static void dawdle(void *context, size_t index) {
    (void)context, (void)index;
    system_sleep(0.15);
}

static void dawdle_thrice(void *unused) {
    (void)unused;
    parallel_for("dawdling", 3, dawdle, NULL);
}

static void work_with_progress(const char *unused) {
    (void)unused;
    diagnostic_array said = {0};
    set_thread_count(1);
    begin_progress();
    attempt(dawdle_thrice, NULL, &said);
    end_progress();
    release_memory();
}

static void long_work_shows_progress_and_clears_it(void **state) {
    (void)state;
    setenv("TERM", "xterm", 1);
    assert_contains(on_terminal(work_with_progress, NULL), "tiledc: dawdling 3/3\r\033[KEND");
    setenv("TERM", "dumb", 1);
    assert_string_equal(on_terminal(work_with_progress, NULL), "END\r\n");
}

static void only_a_willing_terminal_gets_colour(void **state) {
    (void)state;
    assert_contains(on_terminal(run_command, "NO_COLOR= TERM=xterm tiledc --check gone"),
                    "\033[1;31merror:");
    assert_null(
        strstr(on_terminal(run_command, "NO_COLOR=1 TERM=xterm tiledc --check gone"), "\033[1"));
    assert_null(strchr(on_terminal(run_command, "TERM=dumb tiledc --check gone"), '\033'));
}

static void strict_makes_warnings_errors(void **state) {
    (void)state;
    put_text("map.tmx", small_map("ground", 99));
    assert_refused("map.tmx -o strict.bin --strict", 1, " (--strict)\n");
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
    assert_refused("--check art/set.png", 1, "art/set.png");
    assert_refused("--check level.bin map.tmx", 1, "the only input");
    assert_refused("level.bin -o again.bin", 1, "compiled level");
}

static void no_output_overwrites_an_input(void **state) {
    (void)state;
    must("ln -s art/set.png soft && ln art/set.tsx hard && echo --strict > flags && "
         "cksum map.tmx art/* flags > before");
    static const char *const victims[] = {"map.tmx", "art/../map.tmx", "soft", "hard", "flags"};
    static const char *const flags[] = {"-o", "-o a.bin --header", "-o a.bin --depfile"};
    for (size_t i = 0; i < LENGTH(victims); i++)
        for (size_t j = 0; j < LENGTH(flags); j++)
            assert_refused(text("map.tmx @flags %s %s", flags[j], victims[i]), 1,
                           "would overwrite the input");
    assert_refused("map.tmx -o a.bin --header art/../a.bin", 1, "both name");
    must("cksum map.tmx art/* flags | cmp - before && test ! -e a.bin");
}

static void no_output_overwrites_a_source_that_was_not_read(void **state) {
    (void)state;
    static const char *const victims[] = {"a.tmx", "B.TMJ", "c.json", "d.png", "e.tiled-project"};
    static const char *const flags[] = {"-o", "--header", "-o a.bin --depfile"};
    for (size_t i = 0; i < LENGTH(victims); i++) {
        put_text(text("other/%s", victims[i]), "precious");
        for (size_t j = 0; j < LENGTH(flags); j++)
            assert_refused(text("map.tmx %s other/%s", flags[j], victims[i]), 1, "source or art");
        assert_string_equal(get_bytes(text("other/%s", victims[i]), NULL), "precious");
    }
    must("ln -s other/a.tmx link");
    assert_refused("map.tmx -o link", 1, "source or art");
    must("echo old > notes.txt && tiledc map.tmx -o notes.txt && tiledc --check notes.txt");
    must("tiledc map.tmx -o odd.json --no-textures && tiledc map.tmx -o odd.json && "
         "cmp odd.json notes.txt");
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
    assert_refused("map.tmx --dump-atlas pages", 1, "source or art");
    must("cmp art/set.png pages/page-0.png");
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

static volatile sig_atomic_t interrupt;

static void raise_interrupt(int number) {
    (void)number;
    (void)raise(interrupt);
}

/* The limit on a file's size gives a moment at which the write is certainly under way. */
static _Noreturn void write_until_interrupted(const char *path) {
    static const char bytes[4096];
    bool changed;
    (void)signal(interrupt, SIG_DFL);
    system_handle_signals();
    (void)signal(SIGXFSZ, raise_interrupt);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){512, 512});
    system_replace(path, &(byte_range){bytes, sizeof bytes}, 1, &changed);
    _exit(0);
}

static void an_interrupt_leaves_no_temporary_file(void **state) {
    (void)state;
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    put_text("level.bin", "earlier");
    for (size_t i = 0; i < LENGTH(numbers); i++) {
        interrupt = numbers[i];
        const pid_t child = fork();
        if (child == 0)
            write_until_interrupted(scratch("level.bin"));
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == numbers[i]);
        assert_string_equal(must("find . -name '.tiledc*'"), "");
        assert_string_equal(get_bytes("level.bin", NULL), "earlier");
    }
}

static void a_failed_run_keeps_the_earlier_level(void **state) {
    (void)state;
    put_text("level.bin", "earlier");
    const outcome full = run(FULL_DISK "tiledc \"$ROOT/samples/level/level.tmx\" -o level.bin");
    assert_int_equal(full.status, 1);
    assert_contains(full.err, "cannot write level.bin");
    assert_refused("gone.tmx -o level.bin", 1, "gone.tmx");
    assert_refused("map.tmx -o level.bin --header no/level.h", 1, "cannot write no/level.h");
    assert_refused("map.tmx -o art", 1, "cannot write art");
    assert_string_equal(get_bytes("level.bin", NULL), "earlier");
    assert_string_equal(must("find . -name '.tiledc*'"), "");
}

static void outputs_may_be_links_and_pipes(void **state) {
    (void)state;
    must("tiledc map.tmx -o plain.bin && echo old > real.bin && ln -s real.bin link.bin && "
         "tiledc map.tmx -o link.bin && test -L link.bin && cmp real.bin plain.bin");
    must("ln -s ../new.bin art/early && tiledc map.tmx -o art/early && test -L art/early && "
         "cmp new.bin plain.bin && ln -s loop loop");
    assert_refused("map.tmx -o loop", 1, "cannot write loop");
    must("mkfifo pipe && { cat pipe > piped.bin & tiledc map.tmx -o pipe && wait; } && "
         "test -p pipe && cmp piped.bin plain.bin");
    assert_refused("--check pipe", 1, "regular file");
}

static void a_lost_standard_output_is_an_error(void **state) {
    (void)state;
    put_text("wide.tmx", text(MAP_START "<properties><property name='a' value='%0500000d'/>"
                                        "</properties></map>",
                              0));
    static const char *const dumps[] = {"--dump", "--dump=json"};
    for (size_t i = 0; i < LENGTH(dumps); i++) {
        const outcome closed = run("{ tiledc %s wide.tmx; echo $? >&2; } | true", dumps[i]);
        assert_string_equal(closed.err, "1\n");
        const outcome full = run(FULL_DISK "tiledc %s wide.tmx > dump", dumps[i]);
        assert_int_equal(full.status, 1);
        assert_contains(full.err, "cannot write to the standard output: File too large");
    }
    assert_refused("--version >&-", 1, "cannot write to the standard output");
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
        diagnostic_array said = {0};
        assert_true(compile_sources(&asked, &result, &said));
        const buffer bytes = join_ranges(&result.level);
        assert_int_equal(bytes.count, size);
        assert_memory_equal(bytes.items, wanted, size);
        release_memory();
    }
}

#define TEST(name) cmocka_unit_test_setup(name, put_small_project)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(success_is_silent),
        TEST(help_and_version),
        TEST(the_man_page_lists_the_same_options),
        TEST(bad_usage_exits_with_2),
        TEST(every_spelling_gives_the_same_bytes),
        TEST(a_colon_makes_no_url_of_a_local_name),
        TEST(each_limit_has_its_flag),
        TEST(option_files_nest_and_quote),
        TEST(errors_give_the_place_and_the_chain),
        TEST(one_run_names_every_missing_file),
        TEST(diagnostics_come_as_json),
        TEST(names_never_steer_the_terminal),
        TEST(long_work_shows_progress_and_clears_it),
        TEST(only_a_willing_terminal_gets_colour),
        TEST(strict_makes_warnings_errors),
        TEST(check_verifies_a_level_file),
        TEST(no_output_overwrites_an_input),
        TEST(no_output_overwrites_a_source_that_was_not_read),
        TEST(an_atlas_replaces_only_its_own_pages),
        TEST(a_dump_of_one_map_among_several_says_which),
        TEST(an_interrupt_leaves_no_temporary_file),
        TEST(a_failed_run_keeps_the_earlier_level),
        TEST(outputs_may_be_links_and_pipes),
        TEST(a_lost_standard_output_is_an_error),
        TEST(the_pipeline_runs_in_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
