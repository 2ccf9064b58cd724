/* Moves a platformer's character: a kinematic character controller for an upright box.
 *
 *     tl_character hero = {.position = start, .width = 12, .height = 24};
 *     ...
 *     hero.velocity.x = 120 * stick;
 *     hero.velocity.y += 900 * seconds;
 *     if (jump && hero.on_ground)
 *         hero.velocity.y = -300;
 *     tl_move_character(colliders, &hero, seconds, NULL, NULL);
 *
 * Space      Everything is in the world. Up is towards lower y, unless tl_place() has set `y_up`.
 * Platforms  Move the solid objects first, and then each character once. Whatever has moved since
 *            a character's last step carries or pushes it, and so does a layer whose offset has.
 * Rollback   A tl_character holds no pointers and is the controller's whole state. Copy it with
 *            each snapshot. The same steps give bit-identical results on every system.
 * Threads    Any number may move characters of their own.
 * Memory     Nothing is allocated.
 */
#ifndef TL_CHARACTER_H
#define TL_CHARACTER_H

#include "collide.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TL_CHARACTER_PLATFORMS 8 /* how many moving things near it a character follows at once */

/* Private: a solid object or tile layer, and where it was after a character's last step. */
typedef struct tl_platform {
    tl_layer layer;    /* 0 in an unused place */
    uint32_t object;   /* an id, or 0 for a tile layer */
    tl_transform pose; /* from its own space to map pixels */
} tl_platform;

/* Start from zeros, and give it a position and a size. Any public field may change between steps.
 */
typedef struct tl_character {
    tl_point position;    /* the middle of its feet */
    double width, height; /* each at least 1/8 of a map pixel */

    /* Per second. On the ground, x is its speed along the ground, and a y that points up is a
     * jump. The game adds gravity, and each step removes the part that a surface has blocked. */
    tl_point velocity;

    double max_slope;   /* the steepest ground, in degrees; 0 means 50, and 89 to 90 mean 89 */
    double step_height; /* the highest ledge that it walks up or down; 0 means 2 map pixels, and
                           less than 0 means none */
    double reach;       /* a platform that moves farther in one step counts as teleported;
                           0 means twice the character's longer side */
    uint32_t object;    /* the id of its own solid object, which it ignores; or 0 */

    bool on_ground; /* each step sets these two */
    bool crushed;   /* it is in a solid, and has no way out */

    /* private from here on */
    uint16_t unused;        /* in place of padding, so that equal characters have equal bytes */
    tl_point last_position; /* where its last step ended */
    uint64_t map;           /* identifies the map that `platforms` are of */
    tl_platform platforms[TL_CHARACTER_PLATFORMS]; /* if it is on the ground, that comes first */
} tl_character;

/* What a step met. Each hit has a `layer` of 0 if there was no such thing, and only says what it
 * was and which way it faces: its time, position and depth are 0. */
typedef struct tl_contacts {
    tl_hit ground;  /* what it stands on after the step */
    tl_hit wall;    /* what stopped or pushed it sideways, such as a slope that is too steep */
    tl_hit ceiling; /* what stopped or pushed it from above */
    tl_hit crusher; /* what it is crushed by */
    tl_point ground_velocity; /* of what it stood on before the step, at its feet */
} tl_contacts;

/* Advances the character by `seconds`. To drop through one-way ground, set the filter's
 * `skip_one_way` for a step or more. `filter` and `contacts` may be NULL.
 *
 * Fails, and leaves the character as it is, if a number is out of its range or not finite. Lengths,
 * and the distance of one step, may be up to 1e9 map pixels. */
bool tl_move_character(const tl_colliders *colliders, tl_character *character, double seconds,
                       const tl_filter *filter, tl_contacts *contacts);

tl_box tl_character_box(const tl_colliders *colliders, const tl_character *character);

#ifdef __cplusplus
}
#endif
#endif
