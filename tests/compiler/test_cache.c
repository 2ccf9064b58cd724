/* The cache of --watch, on steps that count their calls. test_watch.c tries it on real saves. */
#include "support/cache.h"
#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/parallel.h"

/* Before cmocka, which has a fail() of its own. */
static _Noreturn void fail_in_step(void) {
    fail(NOWHERE, "it failed");
}

#include "support/testing.h"

enum { WORD_COUNT = 5000 };

typedef enum habit { PLAIN, WARNS, FAILS, OBJECTS } habit;

typedef struct request {
    uint64_t number;
    habit habit;
    int calls;
    word_array *result;
    diagnostic_array diagnostics;
} request;

static void fill_word(void *words, size_t index) {
    ((uint32_t **)words)[index] = copy_bytes(&(uint32_t){(uint32_t)index}, sizeof(uint32_t));
}

/* Some of its memory is taken on other threads. */
static void *count_up(void *argument) {
    request *asked = argument;
    asked->calls++;
    if (asked->habit == WARNS)
        warn(WARN_BAD_VALUE, NOWHERE, "number %d", (int)asked->number);
    if (asked->habit == FAILS)
        fail_in_step();
    if (asked->habit == OBJECTS)
        do_not_cache();
    uint32_t **parts = allocate(WORD_COUNT, sizeof *parts);
    parallel_for(NULL, WORD_COUNT, fill_word, parts);
    word_array *words = NEW(word_array);
    for (size_t i = 0; i < WORD_COUNT; i++)
        ARRAY_ADD(*words, *parts[i]);
    return words;
}

static void ask(void *argument) {
    request *asked = argument;
    digest key = cache_key("count");
    digest_add_number(&key, asked->number);
    asked->result = cached(key, RESULT_IS_CHANGED, count_up, asked);
}

static bool begin_with(request *asked) {
    begin_cached_run((digest){0});
    asked->diagnostics = (diagnostic_array){0};
    return attempt(ask, asked, &asked->diagnostics);
}

static void end(bool succeeded) {
    release_memory();
    end_cached_run(succeeded);
}

static void run_with(request *asked, bool succeeds) {
    begin_with(asked);
    end(succeeds);
}

static void a_result_comes_back_as_it_was_made(void **state) {
    (void)state;
    request asked = {.habit = WARNS, .number = 7};
    for (int i = 0; i < 3; i++) {
        assert_true(begin_with(&asked));
        assert_int_equal(asked.diagnostics.count, 1);
        assert_string_equal(asked.diagnostics.items[0].message, "number 7");
        word_array *words = asked.result;
        assert_int_equal(words->count, WORD_COUNT);
        for (uint32_t j = 0; j < WORD_COUNT; j++)
            assert_int_equal(words->items[j], j);
        words->items[1] = 0;
        discard(words->items, words->capacity * sizeof *words->items);
        ARRAY_RESERVE(*words, 10 * (size_t)WORD_COUNT);
        ARRAY_ADD(*words, 1);
        end(true);
    }
    assert_int_equal(asked.calls, 1);
}

static void a_result_that_is_changed_is_not_given_twice_in_a_run(void **state) {
    (void)state;
    request asked = {0};
    run_with(&asked, true);
    begin_with(&asked);
    const word_array *first = asked.result;
    assert_true(attempt(ask, &asked, &asked.diagnostics));
    assert_ptr_not_equal(asked.result, first);
    end(true);
}

static void failures_and_objections_are_not_kept(void **state) {
    (void)state;
    request failing = {.habit = FAILS}, objecting = {.habit = OBJECTS};
    for (int i = 1; i <= 2; i++) {
        assert_false(begin_with(&failing));
        assert_string_equal(failing.diagnostics.items[0].message, "it failed");
        end(false);
        run_with(&objecting, true);
        assert_int_equal(failing.calls, i);
        assert_int_equal(objecting.calls, i);
    }
}

static void only_the_last_run_and_the_last_success_are_kept(void **state) {
    (void)state;
    request good = {.number = 1}, bad = {.number = 2}, worse = {.number = 3};
    run_with(&good, true);
    run_with(&bad, false);
    run_with(&worse, false);
    run_with(&bad, false);
    assert_int_equal(bad.calls, 2);
    run_with(&good, true);
    assert_int_equal(good.calls, 1);
    run_with(&bad, true);
    run_with(&good, true);
    assert_int_equal(good.calls, 2);
}

static int forget_all(void **state) {
    (void)state;
    clear_cache();
    return 0;
}

#define TEST(name) cmocka_unit_test_teardown(name, forget_all)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_result_comes_back_as_it_was_made),
        TEST(a_result_that_is_changed_is_not_given_twice_in_a_run),
        TEST(failures_and_objections_are_not_kept),
        TEST(only_the_last_run_and_the_last_success_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
