#include "support/characters.h"

static const struct {
    const char *name;
    tl_placement placement;
} placements[PLACEMENT_COUNT] = {
    {"in map pixels", {.x = 0}},
    {"in metres with y up", {.x = -3, .y = 7, .scale_x = 0.03, .scale_y = 0.03, .y_up = true}},
    {"enlarged and far away", {.x = 1e6, .y = -2e6, .scale_x = 3, .scale_y = 3}}};

static int placement_in_use;

const char *use_placement(int index) {
    placement_in_use = index;
    return placements[index].name;
}

const char *box_object(uint32_t id, double x, double y, double width, double height,
                       const char *more) {
    return text("<object id='%u' x='%g' y='%g' width='%g' height='%g'>%s</object>", id, x, y, width,
                height, more);
}

const char *polygon_object(uint32_t id, const char *points, const char *more) {
    return text("<object id='%u' x='0' y='0'>%s<polygon points='%s'/></object>", id, more, points);
}

const char *solid_objects(const char *objects) {
    return text("<objectgroup id='2' name='solids'><properties>" COLLIDES "</properties>%s"
                "</objectgroup>",
                objects);
}

stage stage_of_level(tl_level *level, double x, double y) {
    tl_place(level, &placements[placement_in_use].placement);
    stage scene = {.level = level,
                   .colliders = tl_colliders_create(level, NULL),
                   .to_world = tl_map_to_world(level)};
    assert_non_null(scene.colliders);
    scene.hero.width = HERO_WIDTH * scene.to_world.xx;
    scene.hero.height = HERO_HEIGHT * scene.to_world.xx;
    put_hero(&scene, x, y);
    assert_true(tl_move_character(scene.colliders, &scene.hero, 0, NULL, &scene.met));
    return scene;
}

stage stage_of_rows(const char *rows, double x, double y) {
    return stage_of_level(compile_rows(COLLIDES, rows), x, y);
}

stage stage_of_objects(const char *objects, double x, double y) {
    return stage_of_level(compile_text(solid_map(SQUARE_GRID, solid_objects(objects))), x, y);
}

void close_stage(stage *scene) {
    tl_colliders_destroy(scene->colliders);
    tl_close(scene->level);
}

tl_point in_pixels(const stage *scene, tl_point vector) {
    return (tl_point){vector.x / scene->to_world.xx, vector.y / scene->to_world.yy};
}

tl_point feet_of(const stage *scene) {
    return in_pixels(scene, (tl_point){scene->hero.position.x - scene->to_world.x,
                                       scene->hero.position.y - scene->to_world.y});
}

void put_hero(stage *scene, double x, double y) {
    scene->hero.position = tl_apply(&scene->to_world, (tl_point){x, y});
}

void set_fall(stage *scene, double pixels_a_second) {
    scene->hero.velocity.y = pixels_a_second * scene->to_world.yy;
}

void run_hero(stage *scene, double speed, int steps) {
    for (int i = 0; i < steps; i++) {
        scene->hero.velocity.x = speed / STEP_SECONDS * scene->to_world.xx;
        scene->hero.velocity.y += GRAVITY * STEP_SECONDS * scene->to_world.yy;
        assert_true(tl_move_character(scene->colliders, &scene->hero, STEP_SECONDS, &scene->filter,
                                      &scene->met));
    }
}
