/* The smallest sample, and the sample level. */
#include "support/picture.h"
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

static void demo_draws_the_picture_in_the_readme(void **state) {
    (void)state;
    assert_int_equal(run("cp \"$ROOT/docs/level.png\" readme.png && tiledview "
                         "\"$ROOT/samples/level/level.tmx\" --zoom 2 --png now.png")
                         .status,
                     0);
    picture kept, now;
    kept.pixels = (tl_color *)get_png("readme.png", &kept.width, &kept.height);
    now.pixels = (tl_color *)get_png("now.png", &now.width, &now.height);
    assert_int_equal(count_differences(&kept, &now, 2), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(minimal_is_short),
                                       cmocka_unit_test(sample_level_is_clean),
                                       cmocka_unit_test(demo_draws_the_picture_in_the_readme)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
