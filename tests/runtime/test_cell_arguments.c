/* The calls that take a cell as `x, y` take a tl_cell under the same name. */
#include "support/testing.h"
#include "tiledc/edit.h"
#include "tiledc/terrain.h"

static tl_level *open_sample(void) {
    return compile("\"$ROOT/samples/level/level.tmx\"");
}

static void both_forms_read_the_same(void **state) {
    (void)state;
    tl_level *level = open_sample();
    const tl_layer ground = tl_layer_named(level, "ground");
    const tl_layer scenery = tl_layer_named(level, "scenery");
    const tl_rules land = {.set = tl_wang_set_named(level, "land")};
    const uint8_t grass[8] = {0, 1, 0, 1, 0, 1, 0, 1};
    for (int32_t i = 0; i < 40 * 24; i++) {
        const int32_t x = i % 40, y = i / 40;
        const tl_cell cell = {x, y};
        assert_int_equal(tl_gid_at(level, ground, cell), tl_gid_at(level, ground, x, y));
        assert_int_equal(tl_cell_shapes(level, scenery, cell).count,
                         tl_cell_shapes(level, scenery, x, y).count);
        assert_true(tl_cell_center(level, 0, cell).x == tl_cell_center(level, 0, x, y).x);
        tl_point corners[6], wanted[6];
        assert_int_equal(tl_cell_outline(level, 0, cell, corners),
                         tl_cell_outline(level, 0, x, y, wanted));
        assert_memory_equal(corners, wanted, 4 * sizeof *corners);
        assert_int_equal(tl_layout_neighbor(TL_LAYOUT_SQUARE, cell, 2).x, x + 1);
        assert_int_equal(tl_wang_gid(&land, grass, cell), tl_wang_gid(&land, grass, x, y));
        assert_int_equal(tl_terrain_of_cell(level, ground, &land, cell),
                         tl_terrain_of_cell(level, ground, &land, x, y));
    }
    tl_close(level);
}

static void a_cell_is_evaluated_once_and_calls_nest(void **state) {
    (void)state;
    tl_level *level = open_sample();
    const tl_layer ground = tl_layer_named(level, "ground");
    const tl_rules land = {.set = tl_wang_set_named(level, "land")};
    const tl_cell cells[] = {{3, 1}, {22, 2}, {8, 3}}, *next = cells;
    assert_true(tl_set_gid(level, ground, *next++, tl_gid_at(level, ground, cells[1])));
    assert_ptr_equal(next, cells + 1);
    assert_int_equal(tl_gid_at(level, ground, 3, 1), tl_gid_at(level, ground, 22, 2));
    assert_true(tl_paint_cell(level, ground, &land, cells[2], 3));
    assert_int_equal(tl_terrain_of_cell(level, ground, &land, 8, 3), 3);
    tl_close(level);
}

static void pointers_and_compound_literals_work(void **state) {
    (void)state;
    tl_level *level = open_sample();
    const tl_layer ground = tl_layer_named(level, "ground");
    uint32_t (*const read)(const tl_level *, tl_layer, int32_t, int32_t) = tl_gid_at;
    assert_int_equal(read(level, ground, 22, 2), tl_gid_at(level, ground, ((tl_cell){22, 2})));
    const tl_wang_set set = tl_wang_set_named(level, "land");
    assert_true(tl_paint_cell(level, ground, &(tl_rules){.set = set, .seed = 1}, 8, 3, 3));
    assert_int_not_equal(
        tl_wang_gid(&(tl_rules){.set = set, .seed = 1}, (uint8_t[]){0, 1, 0, 1, 0, 1, 0, 1}, 2, 3),
        0);
    tl_close(level);
}

static void both_forms_compile_strictly_in_c_and_cpp(void **state) {
    (void)state;
    put_text("both.c", "#include <tiledc/edit.h>\n"
                       "bool f(tl_level *level, tl_cell cell);\n"
                       "bool f(tl_level *level, tl_cell cell) {\n"
                       "    return tl_set_gid(level, 1, cell, tl_gid_at(level, 1, 2, 3));\n"
                       "}\n");
    assert_string_equal(
        run("for compiler in 'cc -std=c99' 'c++ -x c++ -std=c++11'; do $compiler "
            "-pedantic -Wall -Wextra -I\"$ROOT/runtime\" -fsyntax-only both.c; done")
            .err,
        "");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_forms_read_the_same),
                                       cmocka_unit_test(a_cell_is_evaluated_once_and_calls_nest),
                                       cmocka_unit_test(pointers_and_compound_literals_work),
                                       cmocka_unit_test(both_forms_compile_strictly_in_c_and_cpp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
