/* A character among things that move. Every test runs under each placement. */
#include "support/characters.h"
#include "support/ledger.h"

#include "tiledc/objects.h"

#include <math.h>

#define FLOOR "<object id='1' x='-400' y='320' width='2000' height='32'/>"
#define LATTICE 0.02 /* a moved object's corners are rounded to 1/64 pixel */

#define assert_feet_near(scene, wanted_x, wanted_y)                                                \
    (assert_near(feet_of(scene).x, wanted_x, LATTICE),                                             \
     assert_near(feet_of(scene).y, wanted_y, LATTICE))

enum { PLATFORM = 2 }; /* the id of the object that moves */

static void put_object(stage *scene, uint32_t id, double x, double y) {
    assert_true(tl_move_object(scene->level, id, tl_apply(&scene->to_world, (tl_point){x, y})));
}

/* Takes steps in which the platform moves by (x, y), and the hero runs at a speed. */
static void run_platform(stage *scene, double x, double y, double speed, int steps) {
    const tl_object start = tl_object_with_id(scene->level, PLATFORM);
    for (int i = 1; i <= steps; i++) {
        put_object(scene, PLATFORM, start.x + x * i, start.y + y * i);
        run_hero(scene, speed, 1);
    }
}

/* The hero stands in the middle of a platform, at (128, 160). */
static stage stage_of_lift(const char *kind, const char *more) {
    return stage_of_objects(text(FLOOR "%s%s", box_object(PLATFORM, 96, 160, 64, 2, kind), more),
                            128, 160);
}

static void is_carried_every_way(void **state) {
    (void)state;
    static const tl_point ways[] = {{1.37, 0}, {0, -2.11}, {-0.003, 0.004}, {20, -30}, {-9, 5.3}};
    for (int one_way = 0; one_way <= 1; one_way++) {
        stage scene = stage_of_lift(one_way ? ONE_WAY : "", "");
        tl_point wanted = {128, 160};
        for (size_t i = 0; i < sizeof ways / sizeof ways[0]; i++)
            for (int step = 0; step < 100; step++) {
                run_platform(&scene, ways[i].x, ways[i].y, 0, 1);
                const tl_object lift = tl_object_with_id(scene.level, PLATFORM);
                wanted = (tl_point){lift.x + 32, lift.y};
                assert_feet_near(&scene, wanted.x, wanted.y);
                assert_int_equal(scene.met.ground.object, PLATFORM);
                const tl_point velocity = in_pixels(&scene, scene.met.ground_velocity);
                assert_near(velocity.x * STEP_SECONDS, ways[i].x, 1e-3);
                assert_near(velocity.y * STEP_SECONDS, ways[i].y, 1e-3);
            }
        run_platform(&scene, 3, 0, -1, 10);
        assert_feet_near(&scene, wanted.x + 20, wanted.y);
        close_stage(&scene);
    }
}

static void a_rising_one_way_platform_catches_it(void **state) {
    (void)state;
    static const double speeds[] = {0.3, 2, 11, 40};
    for (size_t i = 0; i < sizeof speeds / sizeof speeds[0]; i++)
        for (int start = 100; start < 160; start += 7) {
            stage scene = stage_of_lift(ONE_WAY, "");
            put_hero(&scene, 128, start);
            run_platform(&scene, 0, -speeds[i], 0, 40);
            assert_feet_near(&scene, 128, 160 - 40 * speeds[i]);
            assert_true(scene.hero.on_ground);
            close_stage(&scene);
        }
}

static void a_one_way_platform_picks_it_up_and_puts_it_down(void **state) {
    (void)state;
    stage scene = stage_of_lift(ONE_WAY, "");
    run_platform(&scene, 0, 3, 0, 60);
    assert_feet_near(&scene, 128, 320);
    assert_int_equal(scene.met.ground.object, 1);
    run_platform(&scene, 0, -3, 0, 20);
    assert_feet_near(&scene, 128, 280);

    /* From above or from the side, it passes by. */
    put_hero(&scene, 128, 320);
    run_platform(&scene, 0, 1.5, 0, 20);
    run_platform(&scene, 5, 0, 0, 20);
    run_platform(&scene, -5, 0, 0, 40);
    assert_feet_near(&scene, 128, 320);
    close_stage(&scene);
}

static void jumps_off_a_lift_and_drops_through_it(void **state) {
    (void)state;
    stage scene = stage_of_lift(ONE_WAY, "");
    run_platform(&scene, 0, -8, 0, 3);
    set_fall(&scene, -315); /* slower than the lift */
    run_platform(&scene, 0, -8, 0, 20);
    assert_near(tl_object_with_id(scene.level, PLATFORM).y - feet_of(&scene).y, 52.5 + 8, LATTICE);
    run_platform(&scene, 0, -8, 0, 30);
    assert_true(scene.hero.on_ground);

    for (int speed = -6; speed <= 6; speed += 6) {
        put_hero(&scene, 128, tl_object_with_id(scene.level, PLATFORM).y);
        set_fall(&scene, 0);
        run_platform(&scene, 0, 0, 0, 1);
        scene.filter.skip_one_way = true;
        run_platform(&scene, 0, speed, 0, 1);
        scene.filter.skip_one_way = false;
        run_platform(&scene, 0, speed, 0, 10);
        assert_true(feet_of(&scene).y > tl_object_with_id(scene.level, PLATFORM).y + 10);
    }
    close_stage(&scene);
}

static void a_wall_sweeps_it_off_its_platform(void **state) {
    (void)state;
    stage scene = stage_of_lift("", box_object(3, 160, 100, 16, 56, ""));
    run_platform(&scene, 2, 0, 0, 20);
    assert_feet_near(&scene, 154, 160);
    assert_true(scene.met.wall.object == 3 && !scene.hero.crushed);
    run_platform(&scene, 2, 0, 0, 60);
    assert_feet_near(&scene, 154, 320);
    close_stage(&scene);
}

static void is_pushed_however_thin_and_fast_the_wall(void **state) {
    (void)state;
    static const double speeds[] = {0.5, 7, 30};
    for (size_t i = 0; i < sizeof speeds / sizeof speeds[0]; i++) {
        stage scene =
            stage_of_objects(text(FLOOR "%s", box_object(PLATFORM, 96, 200, 1, 120, "")), 110, 320);
        run_platform(&scene, speeds[i], 0, -1, 30);
        assert_feet_near(&scene, 103 + 30 * speeds[i], 320);
        assert_true(scene.met.wall.object == PLATFORM && scene.hero.on_ground);
        close_stage(&scene);
    }
}

static void is_pushed_over_a_hill(void **state) {
    (void)state;
    const char *hill = polygon_object(3, "128,320 160,288 192,320", "");
    stage scene = stage_of_objects(
        text(FLOOR "%s%s", box_object(PLATFORM, 80, 200, 16, 120, ""), hill), 110, 320);
    for (int i = 0; i < 40; i++) {
        run_platform(&scene, 3, 0, 0, 1);
        assert_true(scene.hero.on_ground && !scene.hero.crushed);
    }
    assert_feet_near(&scene, 222, 320);
    close_stage(&scene);
}

static void is_crushed_and_let_go(void **state) {
    (void)state;
    static const double speeds[] = {0.25, 3, 40};
    for (size_t i = 0; i < sizeof speeds / sizeof speeds[0]; i++) {
        stage scene =
            stage_of_objects(text(FLOOR "%s", box_object(PLATFORM, 96, 292, 64, 4, "")), 128, 320);
        run_platform(&scene, 1, 0, 0, 1);
        assert_false(scene.hero.crushed); /* touching is not crushing */
        run_platform(&scene, 0, speeds[i], 0, 1);
        assert_true(scene.hero.crushed && scene.met.crusher.object == PLATFORM);
        assert_feet_near(&scene, 128, 320);
        put_object(&scene, PLATFORM, 96, 200);
        run_hero(&scene, 0, 1);
        assert_true(!scene.hero.crushed && scene.hero.on_ground);
        close_stage(&scene);
    }
}

static void can_walk_out_of_a_door_that_has_shut_on_it(void **state) {
    (void)state;
    stage scene =
        stage_of_objects(text(FLOOR "%s", box_object(PLATFORM, 112, 226, 32, 64, "")), 128, 320);
    run_platform(&scene, 0, 1, 0, 30);
    run_hero(&scene, 0, 30);
    assert_feet_near(&scene, 128, 320);
    assert_true(scene.hero.crushed);
    run_hero(&scene, 1, 30);
    assert_true(!scene.hero.crushed && feet_of(&scene).x > 150);
    close_stage(&scene);
}

static void only_a_solid_lift_crushes_against_a_ceiling(void **state) {
    (void)state;
    for (int one_way = 0; one_way <= 1; one_way++) {
        stage scene = stage_of_lift(one_way ? ONE_WAY : "", box_object(3, 0, 96, 256, 16, ""));
        run_platform(&scene, 0, -5, 0, 5);
        assert_near(feet_of(&scene).y, 136, 0.3);
        assert_int_equal(scene.met.ceiling.object, 3);
        assert_int_equal(scene.hero.crushed, !one_way);
        close_stage(&scene);
    }
}

static void rides_what_turns_or_grows(void **state) {
    (void)state;
    stage scene = stage_of_lift(ONE_WAY, "");
    for (int degrees = 1; degrees <= 45; degrees++) {
        assert_true(tl_set_object_rotation(scene.level, PLATFORM, -degrees));
        run_hero(&scene, 0, 1);
        assert_int_equal(scene.met.ground.object, PLATFORM);
    }
    const tl_point feet = feet_of(&scene);
    assert_near(feet.y, 160 - (feet.x + 6 - 96), 0.05);
    assert_near(hypot(feet.x + 6 - 96, feet.y - 160), 38, 2);
    close_stage(&scene);

    scene = stage_of_objects(polygon_object(PLATFORM, "0,0 0,-16 64,-16 64,0", ONE_WAY), 32, -16);
    for (int height = 20; height <= 100; height += 4) {
        assert_true(tl_set_object_size(scene.level, PLATFORM, 64, height));
        run_hero(&scene, 0, 1);
        assert_feet_near(&scene, 32, -height);
    }
    close_stage(&scene);
}

static void rides_a_layer_of_tiles(void **state) {
    (void)state;
    stage scene = stage_of_rows("....\n....\n====\n", 32, 32);
    for (int i = 1; i <= 20; i++) {
        assert_true(tl_set_layer_offset(scene.level, 1, (tl_point){3 * i, -5 * i}));
        run_hero(&scene, 0, 1);
        assert_feet_near(&scene, 32 + 3 * i, 32 - 5 * i);
    }
    close_stage(&scene);
}

static void a_crowd_does_not_hide_a_platform(void **state) {
    (void)state;
    const char *bricks = "";
    for (uint32_t i = 0; i < 40; i++)
        bricks = text("%s%s", bricks, box_object(10 + i, 108 + i, 320, 1, 8, ""));
    stage scene = stage_of_objects(
        text("%s%s", bricks, box_object(PLATFORM, 96, 420, 64, 2, ONE_WAY)), 128, 320);
    run_platform(&scene, 0, -15, 0, 10);
    assert_feet_near(&scene, 128, 270);
    close_stage(&scene);
}

/* Markup for twelve small objects from id 10, each one pixel to the right of the last. */
static const char *crowd_at(double x, double y, const char *kind) {
    const char *crowd = "";
    for (uint32_t i = 0; i < 12; i++)
        crowd = text("%s%s", crowd, box_object(10 + i, x + i, y, 1, 2, kind));
    return crowd;
}

/* The crowd is under the hero's feet, at its waist, over its head, or beside it. The lift starts
 * just below its feet, or far below. */
static void a_crowd_of_changed_objects_does_not_hide_a_lift(void **state) {
    (void)state;
    static const struct {
        double x, y;
        const char *kind;
    } crowds[] = {{122, 320, ""}, {122, 308, ONE_WAY}, {122, 293, ONE_WAY}, {140, 310, ""}};
    for (size_t i = 0; i < sizeof crowds / sizeof crowds[0]; i++)
        for (int start = 325; start <= 355; start += 30) {
            stage scene = stage_of_objects(text(FLOOR "%s%s",
                                                crowd_at(crowds[i].x, crowds[i].y, crowds[i].kind),
                                                box_object(PLATFORM, 96, start, 36, 2, ONE_WAY)),
                                           128, 320);
            for (uint32_t id = 10; id < 22; id++)
                assert_true(tl_set_object_opacity(scene.level, id, 0.5f));
            run_hero(&scene, 0, 1);
            run_platform(&scene, 0, -15, 0, 8);
            assert_feet_near(&scene, 128, start - 120);
            close_stage(&scene);
        }
}

static void rides_a_spawned_object_until_it_goes(void **state) {
    (void)state;
    stage scene = stage_of_objects(FLOOR, 128, 150);
    const tl_object_desc desc = {.layer = 1,
                                 .position = tl_apply(&scene.to_world, (tl_point){96, 160}),
                                 .width = 64,
                                 .height = 8};
    const uint32_t id = tl_spawn_object(scene.level, &desc);
    run_hero(&scene, 0, 20);
    put_object(&scene, id, 100, 150);
    put_object(&scene, id, 106, 155);
    run_hero(&scene, 0, 1);
    assert_feet_near(&scene, 138, 155);
    assert_true(tl_remove_object(scene.level, id));
    run_hero(&scene, 0, 60);
    assert_feet_near(&scene, 138, 320);
    close_stage(&scene);
}

static void what_is_put_elsewhere_takes_nobody_along(void **state) {
    (void)state;
    stage scene = stage_of_lift("", "");
    put_hero(&scene, 300, 320); /* the hero */
    run_platform(&scene, 5, 0, 0, 1);
    assert_feet_near(&scene, 300, 320);

    put_hero(&scene, 128, 160); /* the platform */
    run_hero(&scene, 0, 1);
    run_platform(&scene, 200, 0, 0, 1);
    assert_feet_near(&scene, 128, 160.25);

    put_hero(&scene, 328, 160); /* unless it is within reach */
    scene.hero.reach = 201 * scene.to_world.xx;
    run_hero(&scene, 0, 1);
    run_platform(&scene, -200, 0, 0, 1);
    assert_feet_near(&scene, 128, 160);

    const tl_point origin = {scene.to_world.x + 5 * scene.to_world.xx, scene.to_world.y};
    tl_place(scene.level, &(tl_placement){.x = origin.x, /* the whole level */
                                          .y = origin.y,
                                          .scale_x = scene.to_world.xx,
                                          .scale_y = scene.to_world.xx,
                                          .y_up = scene.to_world.yy < 0});
    scene.to_world = tl_map_to_world(scene.level);
    put_hero(&scene, 128, 160);
    run_hero(&scene, 0, 1);
    assert_feet_near(&scene, 128, 160);
    close_stage(&scene);
}

static void a_reload_takes_nobody_along(void **state) {
    (void)state;
    stage scene = stage_of_lift("", "");
    run_platform(&scene, 1, 0, 0, 20);
    put_text("next.tmx",
             solid_map(SQUARE_GRID, solid_objects(box_object(PLATFORM, 90, 160, 80, 2, ""))));
    assert_int_equal(run("tiledc next.tmx -o next.bin").status, 0);
    assert_int_equal(tl_reload(scene.level, scratch("next.bin"), NULL), TL_RELOAD_DONE);
    assert_true(tl_colliders_update(scene.colliders, NULL, NULL));
    run_hero(&scene, 0, 1);
    assert_feet_near(&scene, 148, 160);
    run_platform(&scene, 1, 0, 0, 2);
    assert_feet_near(&scene, 150, 160);
    close_stage(&scene);
}

static void stays_on_a_one_way_lift_that_rises_during_a_reload(void **state) {
    (void)state;
    stage scene = stage_of_lift(ONE_WAY, "");
    put_text("next.tmx",
             solid_map(SQUARE_GRID, solid_objects(box_object(PLATFORM, 90, 160, 80, 2, ONE_WAY))));
    assert_int_equal(run("tiledc next.tmx -o next.bin").status, 0);
    assert_int_equal(tl_reload(scene.level, scratch("next.bin"), NULL), TL_RELOAD_DONE);
    assert_true(tl_colliders_update(scene.colliders, NULL, NULL));
    run_platform(&scene, 0, -3, 0, 10);
    assert_feet_near(&scene, 128, 130);
    close_stage(&scene);
}

/* It straddles two platforms that are level with each other, and move apart. */
static void play_on_two_platforms(stage *scene) {
    for (int i = 0; i < 80; i++) {
        const tl_object other = tl_object_with_id(scene->level, 3);
        put_object(scene, 3, other.x + 0.07, other.y - 0.3);
        if (i == 30)
            set_fall(scene, -200);
        run_platform(scene, -0.05, -0.3, i < 50 ? 0 : 0.7, 1);
    }
}

static void a_copy_rolls_back_with_a_snapshot(void **state) {
    (void)state;
    stage scene = stage_of_lift("", box_object(3, 130, 160, 64, 2, ""));
    run_platform(&scene, -2, 0, 1, 8);
    run_platform(&scene, -1, 0, 0, 10);
    put_hero(&scene, 132, 160);
    run_hero(&scene, 0, 1);
    const tl_snapshot snapshot = tl_take_snapshot(scene.level);
    const tl_character saved = scene.hero;
    play_on_two_platforms(&scene);
    const tl_character first = scene.hero;
    assert_true(first.on_ground && feet_of(&scene).y < 140);
    for (int round = 0; round < 3; round++) {
        run_platform(&scene, 9, -7, 3, 10 * round);
        assert_true(tl_restore_snapshot(scene.level, snapshot));
        scene.hero = saved;
        play_on_two_platforms(&scene);
        assert_memory_equal(&scene.hero, &first, sizeof first);
    }
    close_stage(&scene);
}

static void steps_allocate_nothing(void **state) {
    (void)state;
    ledger account;
    const tl_allocator allocator = ledger_allocator(&account);
    put_text("lift.tmx",
             solid_map(SQUARE_GRID, solid_objects(box_object(PLATFORM, 96, 160, 64, 2, ""))));
    assert_int_equal(run("tiledc lift.tmx -o lift.bin").status, 0);
    tl_file *file =
        tl_file_open(&(tl_file_desc){.path = scratch("lift.bin"), .allocator = allocator}, NULL);
    stage scene = stage_of_level(tl_level_open(file, NULL, NULL), 128, 150);
    run_platform(&scene, 1, -1, 0, 1);
    const size_t requests = account.requests;
    run_platform(&scene, 1, -1, 1, 25);
    assert_true(requests > 0 && scene.hero.on_ground);
    assert_int_equal(account.requests, requests);
    close_stage(&scene);
    tl_file_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_carried_every_way),
        cmocka_unit_test(a_rising_one_way_platform_catches_it),
        cmocka_unit_test(a_one_way_platform_picks_it_up_and_puts_it_down),
        cmocka_unit_test(jumps_off_a_lift_and_drops_through_it),
        cmocka_unit_test(a_wall_sweeps_it_off_its_platform),
        cmocka_unit_test(is_pushed_however_thin_and_fast_the_wall),
        cmocka_unit_test(is_pushed_over_a_hill),
        cmocka_unit_test(is_crushed_and_let_go),
        cmocka_unit_test(can_walk_out_of_a_door_that_has_shut_on_it),
        cmocka_unit_test(only_a_solid_lift_crushes_against_a_ceiling),
        cmocka_unit_test(rides_what_turns_or_grows),
        cmocka_unit_test(rides_a_layer_of_tiles),
        cmocka_unit_test(a_crowd_does_not_hide_a_platform),
        cmocka_unit_test(a_crowd_of_changed_objects_does_not_hide_a_lift),
        cmocka_unit_test(rides_a_spawned_object_until_it_goes),
        cmocka_unit_test(what_is_put_elsewhere_takes_nobody_along),
        cmocka_unit_test(a_reload_takes_nobody_along),
        cmocka_unit_test(stays_on_a_one_way_lift_that_rises_during_a_reload),
        cmocka_unit_test(a_copy_rolls_back_with_a_snapshot),
        cmocka_unit_test(steps_allocate_nothing),
    };
    int failures = 0;
    for (int i = 0; i < PLACEMENT_COUNT; i++)
        failures += cmocka_run_group_tests_name(use_placement(i), tests, NULL, NULL);
    return failures;
}
