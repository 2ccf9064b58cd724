/* Finding objects and following lines: exact values, and what happens on edges. */
#include "support/testing.h"
#include "tiledc/objects.h"

#include <math.h>

enum { LEFT = 1, RIGHT, BELOW, DOT, LINE, OVAL, PILL, UPPER, LOWER };

static tl_level *level;

static int open_level(void **state) {
    (void)state;
    level = compile_text(
        "<map orientation='orthogonal' width='9' height='9' tilewidth='16' tileheight='16'>"
        "<objectgroup><object id='1' width='16' height='16'/><object id='2' x='16' width='16' "
        "height='16'/><object id='3' y='16' width='32' height='16'/><object id='4' x='100' y='0'>"
        "<point/></object><object id='5' x='200' y='0'><polyline points='0,0 30,0 30,0 30,40'/>"
        "</object><object id='6' x='300' y='0' width='80' height='20'><ellipse/></object><object "
        "id='7' x='500' y='0' width='20' height='80'><capsule/></object><object id='8' x='600'>"
        "<polygon points='0,0 40,0 40,40'/></object><object id='9' x='600'><polygon points='0,0 "
        "40,40 0,40'/></object></objectgroup></map>");
    return 0;
}

static int close_level(void **state) {
    (void)state;
    tl_close(level);
    return 0;
}

/* 0 if there is none, and -1 if there are several. */
static int64_t only_in(tl_box box) {
    uint32_t id = 0;
    return tl_objects_in_box(level, box, NULL, &id, 1) > 1 ? -1 : (int64_t)id;
}

static int64_t only_at(double x, double y) {
    return only_in((tl_box){x, y, x, y});
}

static void a_point_on_an_edge_belongs_to_one_object(void **state) {
    (void)state;
    assert_true(only_at(0, 0) == LEFT && only_at(16, 8) == RIGHT && only_at(16, 16) == BELOW);
    assert_true(only_at(32, 8) == 0 && only_at(8, 32) == 0 && only_at(620, 20) == UPPER);
    assert_true(only_at(100, 0) == DOT && only_at(230, 10) == LINE && only_at(220, 10) == 0);
    tl_place(level, &(tl_placement){.y_up = true});
    assert_true(only_at(0, 0) == LEFT && only_at(16, -16) == BELOW && only_at(8, -32) == 0);
}

static void touching_is_not_overlapping(void **state) {
    (void)state;
    assert_true(only_in((tl_box){16, 0, 32, 16}) == RIGHT && only_in((tl_box){32, 0, 48, 16}) == 0);
    assert_true(only_in((tl_box){90, -9, 100, 0}) == DOT && only_in((tl_box){300, 0, 304, 2}) == 0);
    assert_int_equal(tl_objects_in_circle(level, (tl_point){8, 8}, 8, NULL, NULL, 0), 1);
    assert_int_equal(tl_objects_in_circle(level, (tl_point){8, 8}, 8.1, NULL, NULL, 0), 3);
    assert_int_equal(tl_objects_in_circle(level, (tl_point){8, 8}, 0, NULL, NULL, 0), 1);
}

static void endless_and_senseless_queries_are_answered(void **state) {
    (void)state;
    const tl_box all = {-HUGE_VAL, -HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (int turn = 0; turn < 2; turn++) {
        assert_int_equal(tl_objects_in_box(level, all, NULL, NULL, 0), LOWER);
        assert_int_equal(tl_objects_in_circle(level, (tl_point){0, 0}, HUGE_VAL, NULL, NULL, 9),
                         LOWER);
        tl_place(level, &(tl_placement){.rotation = 40});
    }
    assert_true(only_in((tl_box){9, 0, 0, 9}) == 0 && only_at(NAN, 0) == 0);
    assert_int_equal(tl_objects_in_circle(level, (tl_point){0, 0}, -1, NULL, NULL, 0), 0);
    assert_int_equal(tl_objects_in_box(NULL, all, NULL, NULL, 0), 0);
    assert_int_equal(tl_objects_in_box(level, all, &(tl_object_filter){.layer = 7}, NULL, 0), 0);
    assert_int_equal(tl_nearest_object(NULL, (tl_point){0, 0}, 9, NULL).id, 0);
    assert_int_equal(tl_nearest_object(level, (tl_point){HUGE_VAL, 0}, 9, NULL).id, 0);
}

static void the_nearest_point_of_a_curve_is_exact(void **state) {
    (void)state;
    const tl_point on = {340 + 40 * cos(1), 10 + 10 * sin(1)}, normal = {cos(1) / 40, sin(1) / 10};
    const double step = 7 / hypot(normal.x, normal.y);
    const tl_point from = {on.x + normal.x * step, on.y + normal.y * step};
    const tl_nearest oval = tl_nearest_object(level, from, 50, NULL);
    assert_int_equal(oval.id, OVAL);
    assert_near(oval.distance, 7, 1e-9);
    assert_near(oval.point.x, on.x, 1e-9);
    assert_int_equal(tl_nearest_object(level, from, 6.9, NULL).id, 0);
    assert_near(tl_nearest_object(level, (tl_point){522, 86}, 50, NULL).distance, 10, 1e-9);
    assert_int_equal(tl_nearest_object(level, (tl_point){16, -5}, 50, NULL).id, LEFT);
}

static void assert_along(uint32_t id, double distance, tl_point position, tl_point direction) {
    const tl_object object = tl_object_with_id(level, id);
    const tl_waypoint way = tl_point_along(&object, distance);
    assert_near(hypot(way.position.x - position.x, way.position.y - position.y), 0, 1e-9);
    assert_near(hypot(way.direction.x - direction.x, way.direction.y - direction.y), 0, 1e-9);
}

static void lines_stop_and_polygons_go_round(void **state) {
    (void)state;
    assert_along(LINE, -5, (tl_point){200, 0}, (tl_point){1, 0});
    assert_along(LINE, 30, (tl_point){230, 0}, (tl_point){0, 1});
    assert_along(LINE, 45, (tl_point){230, 15}, (tl_point){0, 1});
    assert_along(LINE, HUGE_VAL, (tl_point){230, 40}, (tl_point){0, 1});
    assert_along(LEFT, 64 + 20, (tl_point){16, 4}, (tl_point){0, 1});
    assert_along(LEFT, -4, (tl_point){0, 4}, (tl_point){0, -1});
    assert_along(DOT, 3, (tl_point){100, 0}, (tl_point){0, 0});
    assert_along(99, 3, (tl_point){0, 0}, (tl_point){0, 0});
    const tl_object line = tl_object_with_id(level, LINE);
    assert_near(tl_point_along(&line, 0).length, 70, 0);
    assert_true(tl_set_object_rotation(level, LINE, 90));
    assert_along(LINE, 45, (tl_point){185, 30}, (tl_point){-1, 0});
}

static void two_results_tell_what_was_entered_and_left(void **state) {
    (void)state;
    uint32_t before[] = {2, 5, 7, 9}, now[] = {1, 5, 9, 12}, changed[4];
    assert_int_equal(tl_ids_missing(now, 4, before, 4, changed), 2);
    assert_true(changed[0] == 1 && changed[1] == 12);
    assert_int_equal(tl_ids_missing(before, 4, now, 4, before), 2);
    assert_true(before[0] == 2 && before[1] == 7);
    assert_int_equal(tl_ids_missing(now, 4, NULL, 0, changed), 4);
}

#define LEVEL_TEST(name) cmocka_unit_test_setup_teardown(name, open_level, close_level)

int main(void) {
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_point_on_an_edge_belongs_to_one_object),
        LEVEL_TEST(touching_is_not_overlapping),
        LEVEL_TEST(endless_and_senseless_queries_are_answered),
        LEVEL_TEST(the_nearest_point_of_a_curve_is_exact),
        LEVEL_TEST(lines_stop_and_polygons_go_round),
        LEVEL_TEST(two_results_tell_what_was_entered_and_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
