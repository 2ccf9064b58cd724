/* A character in a level, for the tests of tl_move_character(). A test speaks in map pixels with y
 * down, and these calls translate, so that it runs unchanged under each placement. */
#ifndef TESTS_CHARACTERS_H
#define TESTS_CHARACTERS_H

#include "support/solids.h"

#include "tiledc/character.h"

#define STEP_SECONDS (1.0 / 60)
#define GRAVITY 900.0 /* pixels a second, each second */
#define ONE_WAY "<properties><property name='one_way' type='bool' value='true'/></properties>"

enum { HERO_WIDTH = 12, HERO_HEIGHT = 24, PLACEMENT_COUNT = 3 };

typedef struct stage {
    tl_level *level;
    tl_colliders *colliders;
    tl_transform to_world;
    tl_character hero;
    tl_filter filter;
    tl_contacts met; /* in the last step */
} stage;

/* For the stages that are opened from here on: map pixels, metres with y up, or enlarged and far
 * from the origin. Gives its name. */
const char *use_placement(int index);

/* Markup for objects. `more` goes inside the element, as ONE_WAY does. */
const char *box_object(uint32_t id, double x, double y, double width, double height,
                       const char *more);
const char *polygon_object(uint32_t id, const char *points, const char *more);
const char *solid_objects(const char *objects); /* a layer that collides */

/* Each puts the hero's feet at (x, y), and takes a step of no time. */
stage stage_of_level(tl_level *level, double x, double y);
stage stage_of_rows(const char *rows, double x, double y); /* as compile_rows() */
stage stage_of_objects(const char *objects, double x, double y);
void close_stage(stage *scene);

tl_point feet_of(const stage *scene);
tl_point in_pixels(const stage *scene, tl_point vector); /* such as a velocity */
void put_hero(stage *scene, double x, double y);
void set_fall(stage *scene, double pixels_a_second); /* negative to jump */

/* Takes steps under gravity, at a speed in pixels a step. */
void run_hero(stage *scene, double speed, int steps);

#define assert_feet(scene, wanted_x, wanted_y)                                                     \
    (assert_near(feet_of(scene).x, wanted_x, 1e-5), assert_near(feet_of(scene).y, wanted_y, 1e-5))

#endif
