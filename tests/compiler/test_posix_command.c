/* The compiler among things that only POSIX has: terminals, signals, pipes and odd file names. */
#include "command/messages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/system.h"

#include "support/cli_maps.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* No file may pass one block. A coverage build's counts go aside, or this would cut them short. */
#define FULL_DISK "ulimit -f 1; GCOV_PREFIX=counts GCOV_ERROR_FILE=counts.log "

static void a_colon_makes_no_url_of_a_local_name(void **state) {
    (void)state;
    put_text("my:maps/room:1_2.tmx", MAP_START "</map>");
    put_text("my:maps/all.world", "{\"patterns\":[{\"regexp\":\"(\\\\d)_(\\\\d)\"}]}");
    put_text("my:types", "{\"folders\":[]}");
    assert_contains(must("tiledc --dump my:maps/all.world --root my:maps --project my:types"),
                    "map \"room:1_2.tmx\"");
}

static void a_name_need_not_be_utf8(void **state) {
    (void)state;
    assert_refused("--check 'a\xFF.tmx'", 1, "a\\xff.tmx");
    assert_refused("--diagnostics=json --check 'a\xFF.tmx'", 1, "a\\\\xff.tmx");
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

static void sleep_briefly(void *context, size_t index) {
    (void)context, (void)index;
    system_sleep(0.15);
}

static void sleep_three_times(void *unused) {
    (void)unused;
    parallel_for("sleeping", 3, sleep_briefly, NULL);
}

static void work_with_progress(const char *unused) {
    (void)unused;
    diagnostic_array diagnostics = {0};
    set_thread_count(1);
    begin_progress();
    attempt(sleep_three_times, NULL, &diagnostics);
    end_progress();
    release_memory();
}

static void long_work_shows_progress_and_clears_it(void **state) {
    (void)state;
    setenv("TERM", "xterm", 1);
    assert_contains(on_terminal(work_with_progress, NULL), "tiledc: sleeping 3/3\r\033[KEND");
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

static void a_full_disk_keeps_the_earlier_level(void **state) {
    (void)state;
    must("tiledc map.tmx -o level.bin && cp level.bin earlier.bin");
    const outcome full = run(FULL_DISK "tiledc \"$ROOT/samples/level/level.tmx\" -o level.bin");
    assert_int_equal(full.status, 1);
    assert_contains(full.err, "cannot write level.bin");
    assert_string_equal(must("cmp level.bin earlier.bin && find . -name '.tiledc*'"), "");
}

static void outputs_may_be_links_and_pipes(void **state) {
    (void)state;
    must("tiledc map.tmx -o plain.bin && : > real.bin && ln -s real.bin link.bin && "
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

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(a_colon_makes_no_url_of_a_local_name),
        PROJECT_TEST(a_name_need_not_be_utf8),
        PROJECT_TEST(long_work_shows_progress_and_clears_it),
        PROJECT_TEST(only_a_willing_terminal_gets_colour),
        PROJECT_TEST(an_interrupt_leaves_no_temporary_file),
        PROJECT_TEST(a_full_disk_keeps_the_earlier_level),
        PROJECT_TEST(outputs_may_be_links_and_pipes),
        PROJECT_TEST(a_lost_standard_output_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
