/* The compiler's containers, memory, threads and text encodings. */
#include "support/testing.h"
#undef fail /* cmocka's hides the compiler's */

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/system.h"
#include "support/table.h"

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
    warn(WARN_BAD_VALUE, NOWHERE, "%zu", number);
}

static void outer_task(void *context, size_t index) {
    (void)context;
    parallel_for(NULL, 10, inner_task, &index);
}

static void nested_tasks(void *context) {
    parallel_for(NULL, 10, outer_task, context);
}

static void diagnostics_keep_their_order_whatever_the_threads(void **state) {
    (void)state;
    for (unsigned threads = 1; threads <= 16; threads *= 4) {
        diagnostic_array diagnostics = {0};
        set_thread_count(threads);
        assert_false(attempt(nested_tasks, NULL, &diagnostics));
        assert_int_equal(diagnostics.count, 100);
        for (size_t i = 0; i < diagnostics.count; i++) {
            assert_string_equal(diagnostics.items[i].message, text("%zu", i));
            assert_int_equal(diagnostics.items[i].severity,
                             i == 42 ? SEVERITY_ERROR : SEVERITY_WARNING);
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
    diagnostic_array diagnostics = {0};
    assert_false(attempt(ask_too_much, NULL, &diagnostics));
    assert_string_equal(diagnostics.items[0].message, "out of memory");
    release_memory();
}

static void text_becomes_valid_utf8_up_to_its_first_fault(void **state) {
    (void)state;
    static const struct {
        const char *encoding, *bytes;
        size_t size;
        conversion_result result;
        const char *text;
    } cases[] = {
        {"utf-8", "", 0, CONVERSION_DONE, ""},
        {"ISO-8859-1", "caf\xE9", 4, CONVERSION_DONE, "café"},
        {"UTF-16BE", "\xD8\x3D\xDE\x42", 4, CONVERSION_DONE, "🙂"},
        {"UTF-8", "é\xF4\x90\x80\x80", 6, CONVERSION_INVALID_BYTES, "é"},
        {"UTF-8", "a\xE6\x97", 3, CONVERSION_INVALID_BYTES, "a"},
        {"UTF-16LE", "a\0\x3D\xD8z\0", 6, CONVERSION_INVALID_BYTES, "a"},
        {"runes", "a", 1, CONVERSION_UNKNOWN_ENCODING, ""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        buffer got;
        assert_int_equal(system_to_utf8(cases[i].encoding, cases[i].bytes, cases[i].size, &got),
                         cases[i].result);
        assert_string_equal(buffer_text(&got), cases[i].text);
    }
    buffer many = {0}, got;
    for (int i = 0; i < 30000; i++)
        buffer_print(&many, "%s", i % 3 ? "日" : "🙂");
    assert_int_equal(system_to_utf8("UTF-8", many.items, many.count, &got), CONVERSION_DONE);
    assert_string_equal(buffer_text(&got), buffer_text(&many));
    release_memory();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_keeps_what_it_is_given),
        cmocka_unit_test(diagnostics_keep_their_order_whatever_the_threads),
        cmocka_unit_test(running_out_of_memory_is_an_error),
        cmocka_unit_test(text_becomes_valid_utf8_up_to_its_first_fault),
    };
    return cmocka_run_group_tests_name("support", tests, NULL, NULL);
}
