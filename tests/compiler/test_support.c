/* The compiler's paths, containers and threads. */
#include "support/testing.h"
#undef fail /* cmocka's hides the compiler's */

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/table.h"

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

static void the_table_keeps_what_it_is_given(void **state) {
    (void)state;
    table map = {0};
    for (size_t i = 0; i < 5000; i++)
        table_put(&map, &i, sizeof i, NULL)->number = i * 3;
    table_put(&map, "", 0, NULL)->number = 7;
    for (size_t i = 0; i < 6000; i++) {
        const table_value *found = table_get(&map, &i, sizeof i);
        assert_true(i < 5000 ? found && found->number == i * 3 : !found);
    }
    assert_int_equal(table_get(&map, "", 0)->number, 7);
    release_memory();
}

static void inner_task(void *outer, size_t index) {
    const size_t number = *(size_t *)outer * 10 + index;
    if (number == 42)
        fail(NOWHERE, "%zu", number);
    warn(NOWHERE, "%zu", number);
}

static void outer_task(void *context, size_t index) {
    (void)context;
    parallel_for(NULL, 10, inner_task, &index);
}

static void nested_tasks(void *context) {
    parallel_for(NULL, 10, outer_task, context);
}

static void tasks_speak_in_order_whatever_the_threads(void **state) {
    (void)state;
    for (unsigned threads = 1; threads <= 16; threads *= 4) {
        diagnostic_array said = {0};
        set_thread_count(threads);
        assert_false(attempt(nested_tasks, NULL, &said));
        assert_int_equal(said.count, 100);
        for (size_t i = 0; i < said.count; i++) {
            assert_string_equal(said.items[i].message, text("%zu", i));
            assert_int_equal(said.items[i].severity, i == 42 ? SEVERITY_ERROR : SEVERITY_WARNING);
        }
    }
    release_memory();
}

static void ask_too_much(void *context) {
    (void)context;
    allocate(SIZE_MAX / 2, 4);
}

static void running_out_of_memory_is_an_error(void **state) {
    (void)state;
    diagnostic_array said = {0};
    assert_false(attempt(ask_too_much, NULL, &said));
    assert_string_equal(said.items[0].message, "out of memory");
    release_memory();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_joined_as_text),
        cmocka_unit_test(paths_are_compared_by_whole_names),
        cmocka_unit_test(the_table_keeps_what_it_is_given),
        cmocka_unit_test(tasks_speak_in_order_whatever_the_threads),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests_name("support", tests, NULL, NULL);
}
