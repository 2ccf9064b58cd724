/* One step of a character: on tiles, and on a lift among few and among many solid objects. */
#include "bench/bench.h"
#include "support/characters.h"

#include "tiledc/objects.h"

enum { LAP_STEPS = 200 }; /* there and back */

static void run_a_lap(void *argument) {
    run_hero(argument, 2, LAP_STEPS / 2);
    run_hero(argument, -2, LAP_STEPS / 2);
}

static void jump_a_lap(void *argument) {
    stage *scene = argument;
    for (int step = 0; step < LAP_STEPS; step++) {
        if (scene->hero.on_ground)
            set_fall(scene, -300);
        run_hero(scene, step < LAP_STEPS / 2 ? 2 : -2, 1);
    }
}

static void ride_a_lap(void *argument) {
    stage *scene = argument;
    for (int step = 0; step < LAP_STEPS; step++) {
        const bool out = step < LAP_STEPS / 2;
        const double way = out ? step : LAP_STEPS - step;
        tl_move_object(scene->level, 1, (tl_point){way, -way / 4});
        run_hero(scene, out ? 0.2 : -0.2, 1);
    }
    assert_int_equal(scene->met.ground.object, 1);
}

/* The lift passes over a field of crates. */
static stage stage_of_crates(uint32_t count) {
    stage scene = stage_of_objects(box_object(1, 0, 0, 64, 8, ONE_WAY), 20, 0);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t column = i % 100, row = i / 100;
        const tl_object_desc desc = {
            .layer = 1, .position = {column * 40.0, 16 + row * 40.0}, .width = 16, .height = 16};
        assert_true(tl_spawn_object(scene.level, &desc));
    }
    return scene;
}

static double step_time(bench_fn *lap, stage *scene) {
    return bench_time(lap, scene, 0.2) / LAP_STEPS;
}

int main(void) {
    stage hills = stage_of_rows("#......./\\...........#\n"
                                "#....../##\\.../\\/\\...#\n"
                                "######################\n",
                                70, 32);
    stage few = stage_of_crates(100), many = stage_of_crates(100000);
    bench_heading("One step of a character");
    bench_row("run over hills of tiles", step_time(run_a_lap, &hills), NULL, 0);
    bench_row("jump over them", step_time(jump_a_lap, &hills), NULL, 0);
    bench_row("move a lift and walk on it, among 100,000 solid objects",
              step_time(ride_a_lap, &many), "among 100", step_time(ride_a_lap, &few));
    close_stage(&hills);
    close_stage(&few);
    close_stage(&many);
    return 0;
}
