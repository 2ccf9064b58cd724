/* The smallest sample, and the sample level. */
#include "support/testing.h"

#include <stdlib.h>

static void minimal_is_short(void **state) {
    (void)state;
    assert_in_range(strtol(run("wc -l <\"$ROOT/samples/minimal.c\"").out, NULL, 10), 1, 59);
}

static void sample_level_is_clean(void **state) {
    (void)state;
    outcome done = run("tiledc --strict \"$ROOT/samples/level/valley.world\" -o valley.bin");
    assert_string_equal(done.err, "");
    assert_contains(run("tiledc --dump=terrain valley.bin --map level").out, "land: 81 of 81");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(minimal_is_short),
                                       cmocka_unit_test(sample_level_is_clean)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
