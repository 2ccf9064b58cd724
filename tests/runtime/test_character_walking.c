/* A character in a world that stands still. Every test runs under each placement. */
#include "support/characters.h"

#include "tiledc/edit.h"

#include <math.h>
#include <string.h>

#define RADIANS (3.14159265358979323846 / 180)
#define FLOOR "<object id='1' x='-400' y='320' width='2000' height='32'/>"

/* A floor at y = 320, and from x = 96 a slope up to a plateau at y = 160. */
static stage stage_of_slope(double degrees, double x, double y) {
    const double crest = 96 + 160 / tan(degrees * RADIANS);
    const char *hill = text("96,320 %.4f,160 1600,160 1600,320", crest);
    return stage_of_objects(text(FLOOR "%s", polygon_object(2, hill, "")), x, y);
}

static double distance(tl_point a, tl_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static void lands_and_reports_the_ground(void **state) {
    (void)state;
    stage scene = stage_of_rows("....\n....\n....\n#ii#\n", 24, 0);
    assert_false(scene.hero.on_ground);
    run_hero(&scene, 0, 30);
    assert_feet(&scene, 24, 48);
    assert_true(scene.hero.on_ground && !scene.hero.crushed && scene.hero.velocity.y == 0);
    assert_string_equal(scene.met.ground.class_name, "ice");
    assert_true(scene.met.ground.cell.x == 1 && scene.met.ground.cell.y == 3);
    assert_true(scene.met.ground.normal.y * scene.to_world.yy < 0);
    assert_false(scene.met.wall.layer || scene.met.ceiling.layer || scene.met.crusher.layer);

    const tl_box box = tl_character_box(scene.colliders, &scene.hero);
    const tl_point corner = tl_apply(&scene.to_world, (tl_point){18, 24});
    assert_near(box.left, corner.x, 1e-6);
    assert_near(box.right - box.left, scene.hero.width, 1e-6);
    assert_near(box.top, fmin(corner.y, scene.hero.position.y), 1e-6);
    assert_near(box.bottom - box.top, scene.hero.height, 1e-6);
    close_stage(&scene);
}

static void walls_and_ceilings_stop_it(void **state) {
    (void)state;
    stage scene = stage_of_rows("#####\n....i\n....i\n....i\n#####\n", 8, 64);
    run_hero(&scene, 2, 24);
    assert_feet(&scene, 56, 64);
    assert_false(scene.met.wall.layer);
    run_hero(&scene, 3, 1);
    assert_feet(&scene, 58, 64);
    assert_string_equal(scene.met.wall.class_name, "ice");
    assert_true(scene.met.wall.normal.x == -1 && scene.hero.velocity.x == 0);

    set_fall(&scene, -15 - 600); /* 10 pixels in this step, whatever the wall */
    run_hero(&scene, 3, 1);
    assert_feet(&scene, 58, 54);
    assert_true(!scene.hero.on_ground && scene.met.wall.layer && !scene.met.ceiling.layer);
    run_hero(&scene, -1, 2);
    assert_feet(&scene, 56, 40);
    assert_true(scene.met.ceiling.layer && !scene.met.wall.layer && scene.hero.velocity.y == 0);
    close_stage(&scene);
}

static void speed_along_any_slope_is_steady(void **state) {
    (void)state;
    for (int degrees = 8; degrees <= 88; degrees += 10) {
        stage scene = stage_of_slope(degrees, 60, 320);
        scene.hero.max_slope = 89;
        const double run = 160 / tan(degrees * RADIANS), length = hypot(run, 160);
        const int steps = (int)((30 + length) / 2.3) + 10;
        for (int side = 1; side >= -1; side -= 2) {
            for (int i = 0; i < steps; i++) {
                const tl_point before = feet_of(&scene);
                run_hero(&scene, side * 2.3, 1);
                const tl_point after = feet_of(&scene);
                assert_true(scene.hero.on_ground);
                assert_true(distance(before, after) < 2.3 + 0.02);
                if (fmax(before.y, after.y) < 319 && fmin(before.y, after.y) > 161)
                    assert_near(distance(before, after), 2.3, 1e-6);
            }
            /* The corners cost nothing either. Baking may have moved the crest by half a pixel. */
            const double wanted = side > 0 ? 60 + steps * 2.3 - length + run : 60;
            assert_near(feet_of(&scene).x, wanted, side > 0 ? 0.5 : 0.05);
            assert_near(feet_of(&scene).y, side > 0 ? 160 : 320, 0.02);
        }
        close_stage(&scene);
    }
}

static void keeps_to_hills_of_tiles_at_any_speed(void **state) {
    (void)state;
    stage scene = stage_of_rows("#......./\\...........#\n"
                                "#....../##\\.../\\/\\...#\n"
                                "######################\n",
                                24, 32);
    static const double speeds[] = {0.05, 1, 2.7, 9, 40, 1000};
    for (size_t i = 0; i < sizeof speeds / sizeof speeds[0]; i++)
        for (int side = 1; side >= -1; side -= 2) {
            for (int step = 0; step < 400 / speeds[i] + 1; step++) {
                run_hero(&scene, side * speeds[i], 1);
                assert_true(scene.hero.on_ground);
            }
            assert_feet(&scene, side > 0 ? 330 : 22, 32);
        }
    close_stage(&scene);
}

static void walks_on_polylines_and_curves(void **state) {
    (void)state;
    stage scene = stage_of_objects(
        "<object id='1' x='0' y='320'><polyline points='0,-99 0,0 96,0 160,-40 200,0 640,0 "
        "640,-99'/>"
        "</object><object id='2' x='300' y='300' width='200' height='200'><ellipse/></object>",
        40, 320);
    for (int side = 1; side >= -1; side -= 2) {
        double top = 320;
        for (int step = 0; step < 300; step++) {
            run_hero(&scene, side * 2.7, 1);
            assert_true(scene.hero.on_ground);
            top = fmin(top, feet_of(&scene).y);
        }
        assert_near(top, 280, 1e-5);
        assert_feet(&scene, side > 0 ? 634 : 6, 320);
    }
    close_stage(&scene);
}

static void slopes_are_measured_in_the_world(void **state) {
    (void)state;
    stage scene = stage_of_rows("......./\n....../#\n########\n", 0, 0);
    tl_place(scene.level, &(tl_placement){.scale_y = 2}); /* which makes 45 degrees 63 */
    scene.to_world = (tl_transform){.xx = 1, .yy = 1};
    scene.hero = (tl_character){.position = {20, 64}, .width = 12, .height = 24};
    run_hero(&scene, 2, 60);
    assert_feet(&scene, 90, 64);

    tl_place(scene.level, &(tl_placement){.rotation = 30}); /* and the floor a slope */
    put_hero(&scene, 0, 0);
    run_hero(&scene, 0, 30);
    const tl_point start = feet_of(&scene);
    run_hero(&scene, 2, 10);
    assert_feet(&scene, start.x + 20 * cos(30 * RADIANS), start.y + 10);
    close_stage(&scene);
}

static void stands_still_on_a_slope(void **state) {
    (void)state;
    stage scene = stage_of_slope(45, 150, 200);
    scene.hero.max_slope = 45;
    run_hero(&scene, 0, 600);
    assert_feet(&scene, 150, 260);
    assert_true(scene.hero.on_ground);
    close_stage(&scene);
}

static void a_steep_slope_is_a_wall(void **state) {
    (void)state;
    stage scene = stage_of_slope(73, 60, 320);
    scene.hero.step_height = 8 * scene.to_world.xx;
    run_hero(&scene, 2, 100);
    assert_feet(&scene, 90, 320);
    assert_true(scene.hero.on_ground && scene.met.wall.object == 2);

    /* Running into it adds nothing to a jump, and does not hold it there. */
    double top = 320;
    int steps = 0;
    set_fall(&scene, -300);
    do {
        run_hero(&scene, 5, 1);
        top = fmin(top, feet_of(&scene).y);
        assert_true(++steps < 45);
    } while (!scene.hero.on_ground);
    assert_near(top, 320 - 47.5, 1e-5);
    assert_feet(&scene, 90, 320);
    close_stage(&scene);
}

static void the_slope_limit_decides(void **state) {
    (void)state;
    static const double limits[] = {0, 10, 30, 45, 60, 80};
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++)
        for (int over = -1; over <= 1; over += 2) {
            stage scene = stage_of_slope((limits[i] > 0 ? limits[i] : 50) + over, 60, 320);
            scene.hero.max_slope = limits[i];
            run_hero(&scene, 4, 280);
            assert_near(feet_of(&scene).y, over > 0 ? 320 : 160, 0.02);
            close_stage(&scene);
        }
}

static void can_jump_out_of_a_wedge(void **state) {
    (void)state;
    stage scene = stage_of_objects(text("%s%s", polygon_object(1, "0,0 32,96 0,96", ""),
                                        polygon_object(2, "64,0 64,96 32,96", "")),
                                   20, 0);
    run_hero(&scene, 0, 60);
    assert_feet(&scene, 32, 78);
    for (int i = 0; i < 30; i++) {
        run_hero(&scene, i % 3 - 1, 1);
        assert_true(scene.hero.on_ground && scene.hero.velocity.y == 0);
    }
    assert_feet(&scene, 32, 78);
    set_fall(&scene, -315);
    run_hero(&scene, 0, 1);
    assert_feet(&scene, 32, 73);
    close_stage(&scene);
}

static void steps_up_and_down_low_ledges(void **state) {
    (void)state;
    const char *stairs =
        text(FLOOR "%s%s%s", box_object(2, 96, 316, 200, 4, ""),
             box_object(3, 104, 312, 200, 4, ""), box_object(4, 160, 307, 200, 5, ""));
    stage scene = stage_of_objects(stairs, 60, 320);
    run_hero(&scene, 2, 40);
    assert_feet(&scene, 90, 320); /* by default, it takes 2 pixels */

    scene.hero.step_height = 4 * scene.to_world.xx;
    run_hero(&scene, 0.001, 1);
    assert_near(feet_of(&scene).y, 316, 1e-5);
    put_hero(&scene, 80, 320);
    for (int i = 1; i <= 20; i++) {
        run_hero(&scene, 3, 1);
        assert_near(feet_of(&scene).x, 80 + 3 * i, 0.1); /* a foothold is 1/24 pixel wide */
        assert_true(scene.hero.on_ground && !scene.met.wall.layer);
    }
    run_hero(&scene, 3, 20);
    assert_feet(&scene, 154, 312);
    assert_int_equal(scene.met.wall.object, 4);
    for (int i = 0; i < 30; i++) {
        run_hero(&scene, -3, 1);
        assert_true(scene.hero.on_ground);
    }
    assert_feet(&scene, 64, 320);
    close_stage(&scene);
}

static void a_step_needs_room_and_may_lean(void **state) {
    (void)state;
    stage scene = stage_of_objects(text(FLOOR "%s%s%s", box_object(2, 96, 318, 64, 2, ""),
                                        box_object(3, 96, 200, 64, 95, ""),
                                        polygon_object(4, "-96,318 -1,318 0,320 -96,320", "")),
                                   60, 320);
    run_hero(&scene, 2, 40);
    assert_feet(&scene, 90, 320);

    put_hero(&scene, 6, 320);
    scene.hero.step_height = -1;
    run_hero(&scene, -0.1, 5);
    assert_feet(&scene, 6, 320);
    scene.hero.step_height = 8 * scene.to_world.xx;
    run_hero(&scene, -0.1, 1);
    assert_near(feet_of(&scene).x, 5, 0.05);
    assert_near(feet_of(&scene).y, 318, 1e-5);
    close_stage(&scene);
}

static void falls_off_a_cliff_whatever_the_limit(void **state) {
    (void)state;
    stage scene = stage_of_rows("##....\n......\n######\n", 36, 0);
    scene.hero.max_slope = 90;
    run_hero(&scene, 3, 1);
    assert_false(scene.hero.on_ground);
    assert_near(feet_of(&scene).x, 39, 1e-5);
    assert_true(feet_of(&scene).y < 0.25);
    for (int i = 1; i <= 16; i++) { /* landing takes nothing from its run */
        run_hero(&scene, 3, 1);
        assert_near(feet_of(&scene).x, 39 + 3 * i, 1e-5);
    }
    assert_true(scene.hero.on_ground);
    close_stage(&scene);
}

static void enters_passages_that_just_fit(void **state) {
    (void)state;
    const char *hill = polygon_object(2, "96,320 128,288 256,288 288,320", "");
    const char *roof = polygon_object(3, "112,200 300,200 300,296 268,264 112,264", "");
    stage scene = stage_of_objects(text(FLOOR "%s%s", hill, roof), 60, 320);
    run_hero(&scene, 2.9, 100);
    assert_true(feet_of(&scene).x > 320 && scene.hero.on_ground);
    run_hero(&scene, -2.9, 100);
    assert_near(feet_of(&scene).x, 60, 0.1);

    scene.hero.height *= 1.1;
    run_hero(&scene, 2.9, 100);
    assert_near(feet_of(&scene).y, 264 + 1.1 * HERO_HEIGHT, 1e-5);
    assert_true(scene.met.ceiling.object == 3 && scene.hero.on_ground);
    close_stage(&scene);
}

static void jumps_and_drops_through_one_way_tiles(void **state) {
    (void)state;
    stage scene = stage_of_rows("====\n....\n====\n....\n####\n", 32, 64);
    set_fall(&scene, -400);
    run_hero(&scene, 0, 60);
    assert_feet(&scene, 32, 0);
    assert_true(scene.met.ground.one_way);
    for (int floor = 32; floor <= 96; floor += 32) {
        /* One step is enough, however short. */
        const tl_filter dropping = {.skip_one_way = true};
        assert_true(tl_move_character(scene.colliders, &scene.hero, 1e-4, &dropping, NULL));
        run_hero(&scene, 0, 60);
        assert_feet(&scene, 32, fmin(floor, 64));
    }
    close_stage(&scene);
}

static void walks_on_one_way_slopes(void **state) {
    (void)state;
    const char *ramp = polygon_object(2, "96,320 196,277 300,276.5 400,320", ONE_WAY);
    stage scene = stage_of_objects(text(FLOOR "%s", ramp), 60, 320);
    for (int lap = 0; lap < 6; lap++) {
        put_hero(&scene, lap % 2 ? 420 : 60, 320);
        for (int i = 0; i < 600; i++) {
            run_hero(&scene, (lap % 2 ? -1 : 1) * (0.61 + lap * 0.01), 1);
            const tl_point feet = feet_of(&scene);
            assert_true(scene.hero.on_ground && (feet.x < 200 || feet.x > 296 || feet.y < 277.01));
        }
    }
    close_stage(&scene);
}

/* Each piece starts a pixel above where the last one ends. */
static void climbs_a_one_way_slope_of_ill_fitting_pieces(void **state) {
    (void)state;
    const char *objects = FLOOR;
    for (int i = 0; i < 4; i++) {
        const int x = 96 + 24 * i, y = 320 - 12 * i;
        const char *points =
            text("%d,%d %d,%d %d,%d %d,%d", x, y - 1, x + 24, y - 12, x + 24, y, x, y);
        objects = text("%s%s", objects, polygon_object((uint32_t)i + 2, points, ONE_WAY));
    }
    for (int quarters = 1; quarters <= 32; quarters *= 2) {
        const double speed = quarters / 4.0;
        stage scene = stage_of_objects(objects, 60, 320);
        while (feet_of(&scene).x < 186) {
            run_hero(&scene, speed, 1);
            assert_true(scene.hero.on_ground);
        }
        assert_near(feet_of(&scene).y, 272, 1e-5);

        put_hero(&scene, 200, 320); /* from behind, it passes under */
        while (feet_of(&scene).x > 60) {
            run_hero(&scene, -speed, 1);
            assert_near(feet_of(&scene).y, 320, 1e-5);
        }
        close_stage(&scene);
    }
}

static void is_freed_from_what_it_is_put_in(void **state) {
    (void)state;
    stage scene = stage_of_rows("......\n......\n######\n######\n######\n######\n######\n", 47, 45);
    assert_feet(&scene, 47, 32);
    assert_true(scene.hero.on_ground);

    assert_true(tl_set_gid(scene.level, 1, 3, 1, GID_ROCK));
    run_hero(&scene, 0, 1);
    assert_feet(&scene, 42, 32);

    put_hero(&scene, 47, 84);
    run_hero(&scene, 0, 5);
    assert_feet(&scene, 47, 84);
    assert_true(scene.hero.crushed && scene.met.crusher.layer);
    put_hero(&scene, 20, 35);
    run_hero(&scene, 0, 1);
    assert_feet(&scene, 20, 32);
    assert_false(scene.hero.crushed);
    close_stage(&scene);
}

static void growing_does_not_take_it_through_a_ceiling(void **state) {
    (void)state;
    stage scene = stage_of_rows("----\n....\n----\n", 32, 32);
    scene.hero.height *= 1.25;
    run_hero(&scene, 0, 5);
    assert_feet(&scene, 32, 32);
    assert_true(scene.hero.crushed);
    close_stage(&scene);
}

static bool is_not_ice(void *user, const tl_hit *hit) {
    ++*(int *)user;
    return strcmp(hit->class_name, "ice") != 0;
}

static void follows_its_filter_and_ignores_its_own_object(void **state) {
    (void)state;
    int asked = 0;
    stage scene = stage_of_rows("..i..#\n..i..#\n######\n", 8, 32);
    scene.filter = (tl_filter){.accept = is_not_ice, .user = &asked};
    run_hero(&scene, 2, 60);
    assert_feet(&scene, 74, 32);
    assert_true(asked > 0);
    close_stage(&scene);

    scene = stage_of_objects(text(FLOOR "%s", box_object(2, 96, 296, 12, 24, "")), 60, 320);
    scene.hero.object = 2;
    run_hero(&scene, 2, 30);
    assert_feet(&scene, 120, 320);
    close_stage(&scene);
}

static void assert_refused(const stage *scene, tl_character hero, double seconds) {
    const tl_character before = hero;
    tl_contacts met = scene->met;
    assert_false(tl_move_character(scene->colliders, &hero, seconds, NULL, &met));
    assert_memory_equal(&hero, &before, sizeof hero);
    assert_int_equal(met.ground.layer, 0);
    assert_string_equal(met.ground.class_name, "");
}

static void bad_arguments_change_nothing(void **state) {
    (void)state;
    stage scene = stage_of_rows("....\n....\n####\n", 32, 32);
    tl_character hero;
    double *const numbers[] = {&hero.position.x, &hero.position.y,  &hero.velocity.x,
                               &hero.velocity.y, &hero.step_height, &hero.max_slope,
                               &hero.reach,      &hero.width,       &hero.height};
    const size_t first_unsigned = 5;
    const double bad[] = {NAN, INFINITY, -INFINITY, 1e300, -1};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
        for (size_t j = 0; j < (i < first_unsigned ? 4 : 5); j++) {
            hero = scene.hero;
            *numbers[i] = bad[j];
            assert_refused(&scene, hero, STEP_SECONDS);
        }
    assert_refused(&scene, (tl_character){0}, STEP_SECONDS);
    assert_refused(&scene, scene.hero, -1);
    assert_refused(&scene, scene.hero, NAN);
    assert_refused(&scene, scene.hero, INFINITY);
    assert_false(tl_move_character(NULL, &scene.hero, 1, NULL, NULL));
    assert_false(tl_move_character(scene.colliders, NULL, 1, NULL, NULL));

    /* Damaged private fields and the longest steps are harmless too. */
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        uint8_t *bytes = (uint8_t *)scene.hero.platforms;
        for (int i = 0; i < 40; i++)
            bytes[random_below(&seed, sizeof scene.hero.platforms)] =
                (uint8_t)random_below(&seed, 256);
        put_hero(&scene, 32, 32);
        set_fall(&scene, random_between(&seed, -1e10, 1e10));
        run_hero(&scene, random_between(&seed, -9e8, 9e8), 1);
        assert_true(isfinite(scene.hero.position.x) && isfinite(scene.hero.position.y));
    }
    close_stage(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lands_and_reports_the_ground),
        cmocka_unit_test(walls_and_ceilings_stop_it),
        cmocka_unit_test(speed_along_any_slope_is_steady),
        cmocka_unit_test(keeps_to_hills_of_tiles_at_any_speed),
        cmocka_unit_test(walks_on_polylines_and_curves),
        cmocka_unit_test(slopes_are_measured_in_the_world),
        cmocka_unit_test(stands_still_on_a_slope),
        cmocka_unit_test(a_steep_slope_is_a_wall),
        cmocka_unit_test(the_slope_limit_decides),
        cmocka_unit_test(can_jump_out_of_a_wedge),
        cmocka_unit_test(steps_up_and_down_low_ledges),
        cmocka_unit_test(a_step_needs_room_and_may_lean),
        cmocka_unit_test(falls_off_a_cliff_whatever_the_limit),
        cmocka_unit_test(enters_passages_that_just_fit),
        cmocka_unit_test(jumps_and_drops_through_one_way_tiles),
        cmocka_unit_test(walks_on_one_way_slopes),
        cmocka_unit_test(climbs_a_one_way_slope_of_ill_fitting_pieces),
        cmocka_unit_test(is_freed_from_what_it_is_put_in),
        cmocka_unit_test(growing_does_not_take_it_through_a_ceiling),
        cmocka_unit_test(follows_its_filter_and_ignores_its_own_object),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    int failures = 0;
    for (int i = 0; i < PLACEMENT_COUNT; i++)
        failures += cmocka_run_group_tests_name(use_placement(i), tests, NULL, NULL);
    return failures;
}
