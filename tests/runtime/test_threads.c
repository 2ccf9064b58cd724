/* Readers on several threads, and the threaded compiler. `make test-races` runs this under TSan. */
#include "support/exercise.h"
#include "support/testing.h"

#include <pthread.h>

enum { THREADS = 4 };

typedef struct reader {
    const tl_level *shared;
    uint64_t read, played;
} reader;

static void *read_and_play(void *argument) {
    reader *self = argument;
    for (int round = 0; round < 10; round++) {
        self->read = exercise_reading(self->shared);
        tl_level *own = tl_level_open(tl_file_of(self->shared), NULL, NULL);
        self->played = exercise_playing(own);
        tl_close(own);
    }
    return NULL;
}

static void threads_share_a_file_and_a_level(void **state) {
    (void)state;
    tl_level *level = compile("\"$ROOT/tests/fuzz/sources/map.tmx\"");
    reader alone = {.shared = level}, readers[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        readers[i] = alone;
        assert_int_equal(pthread_create(&threads[i], NULL, read_and_play, &readers[i]), 0);
    }
    read_and_play(&alone);
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_true(readers[i].read == alone.read && readers[i].played == alone.played);
    }
    tl_close(level);
}

/* Goes from level to level, as a game that changes maps does. */
static void *change_maps(void *argument) {
    tl_level *level = argument;
    for (int round = 0; round < 1000; round++) {
        tl_level *next = tl_level_open(tl_file_of(level), NULL, NULL);
        tl_close(level);
        level = next;
    }
    const bool whole = tl_file_verify(tl_file_of(level), NULL);
    tl_close(level);
    return whole ? NULL : "the file is gone";
}

static void the_last_level_on_any_thread_frees_the_file(void **state) {
    (void)state;
    tl_level *first = compile("\"$ROOT/tests/fuzz/sources/map.tmx\"");
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        tl_level *own = tl_level_open(tl_file_of(first), NULL, NULL);
        assert_int_equal(pthread_create(&threads[i], NULL, change_maps, own), 0);
    }
    tl_close(first);
    for (size_t i = 0; i < THREADS; i++) {
        void *problem;
        assert_int_equal(pthread_join(threads[i], &problem), 0);
        assert_null(problem);
    }
}

static void the_thread_count_changes_no_byte(void **state) {
    (void)state;
    static const char *const worlds[] = {"tests/fuzz/sources/all.world",
                                         "samples/level/valley.world"};
    for (size_t i = 0; i < sizeof worlds / sizeof *worlds; i++) {
        assert_int_equal(run("tiledc \"$ROOT/%s\" --threads 1 -o one.bin", worlds[i]).status, 0);
        for (int threads = 2; threads <= 32; threads *= 2) {
            const outcome done =
                run("tiledc \"$ROOT/%s\" --threads %d -o many.bin && cmp one.bin many.bin",
                    worlds[i], threads);
            assert_string_equal(done.err, "");
            assert_int_equal(done.status, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_file_and_a_level),
        cmocka_unit_test(the_last_level_on_any_thread_frees_the_file),
        cmocka_unit_test(the_thread_count_changes_no_byte),
    };
    return cmocka_run_group_tests_name("threads", tests, NULL, NULL);
}
