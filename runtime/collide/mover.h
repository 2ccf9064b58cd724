/* A character in the course of one step. The controller's files, from the bottom up:
 *
 *     mover.c                asks the queries what is in its way, and finds the ground
 *     character_walk.c       its own motion, along the ground and through the air
 *     character_push.c       pushes it, and frees it from solids that it is in
 *     character_platforms.c  notices what has moved near it, and lets that carry and push it
 *     character.c            the public call, which runs these in order
 *
 * The box moves only along ways that a sweep has found free. So it never gets into a solid by
 * itself: only a solid that moves or appears, or the game, can put it there.
 */
#ifndef TL_COLLIDE_MOVER_H
#define TL_COLLIDE_MOVER_H

#include "../tiledc/character.h"
#include "internal.h"

typedef struct tl_i_mover {
    const tl_colliders *colliders;
    tl_filter filter;
    uint32_t own_object;
    tl_point position, velocity; /* the position is that of its feet */
    double width, height;
    double seconds;

    double up;            /* the y of a unit step upwards: 1 or -1 */
    double pixel;         /* the size of a map pixel */
    double slop;          /* going less deep than this is only touching, as in contact.h */
    double ground_cosine; /* ground has a normal that points up by at least this much */
    double max_gradient;  /* the tangent of the steepest ground */
    double step_height, reach;

    tl_contacts contacts; /* it is on the ground just when `ground.layer` is not 0 */
} tl_i_mover;

/* ---- Vectors ---- */

static inline double tl_i_dot(tl_point a, tl_point b) {
    return a.x * b.x + a.y * b.y;
}

static inline tl_point tl_i_scaled(tl_point vector, double factor) {
    return tl_i_point(vector.x * factor, vector.y * factor);
}

static inline tl_point tl_i_along(tl_point from, tl_point way, double distance) {
    return tl_i_point(from.x + way.x * distance, from.y + way.y * distance);
}

static inline tl_point tl_i_offset_to(tl_point from, tl_point to) {
    return tl_i_point(to.x - from.x, to.y - from.y);
}

/* Of the two directions along a surface, the one that goes more with `heading`. */
static inline tl_point tl_i_tangent(tl_point normal, tl_point heading) {
    const tl_point tangent = tl_i_point(-normal.y, normal.x);
    return tl_i_dot(tangent, heading) < 0 ? tl_i_scaled(tangent, -1) : tangent;
}

/* How far up a vector goes, and the vector that goes so far up. */
static inline double tl_i_rise(const tl_i_mover *mover, tl_point vector) {
    return vector.y * mover->up;
}

static inline tl_point tl_i_upwards(const tl_i_mover *mover, double rise) {
    return tl_i_point(0, rise * mover->up);
}

/* How steep a surface that faces up is: the tangent of its angle. */
static inline double tl_i_gradient(const tl_i_mover *mover, tl_point normal) {
    return fabs(normal.x) / tl_i_rise(mover, normal);
}

/* ---- mover.c ---- */

typedef enum tl_i_surface {
    TL_I_GROUND, /* faces up, and is no steeper than the limit */
    TL_I_WALL,
    TL_I_CEILING /* faces more down than sideways */
} tl_i_surface;

tl_i_surface tl_i_surface_of(const tl_i_mover *mover, tl_point normal);

/* Reports a wall or a ceiling. Ground is reported only once the character stands on it. */
void tl_i_note_obstacle(tl_i_mover *mover, const tl_hit *hit);

tl_hit tl_i_no_hit(void);
tl_box tl_i_mover_box(const tl_i_mover *mover, tl_point feet);

static inline bool tl_i_is_of_platform(const tl_hit *hit, const tl_platform *platform) {
    return hit->layer == platform->layer && hit->object == platform->object;
}

/* Each sweeps the box from `feet`, and passes through any polygon that it starts in. The first
 * leaves out one platform, unless that is NULL, and the second leaves out all else. */
tl_hit tl_i_sweep_mover(const tl_i_mover *mover, tl_point feet, tl_point motion,
                        const tl_platform *except);
tl_hit tl_i_sweep_platform(const tl_i_mover *mover, tl_point feet, tl_point motion,
                           const tl_platform *only);

/* Sweeps from where it is, and moves it as far as is free. */
tl_hit tl_i_advance(tl_i_mover *mover, tl_point motion, const tl_platform *except);

/* The polygon that the box is deepest in, with the way out of that one. */
tl_hit tl_i_deepest_overlap(const tl_i_mover *mover);

/* Whether the box is in anything, one-way polygons included. */
bool tl_i_mover_overlaps(const tl_i_mover *mover);

/* The shortest straight way out of every solid, as a normal and a depth; that is 0 if none is. */
tl_hit tl_i_way_out(const tl_i_mover *mover);

/* Puts it on ground that is at most `drop` below it, or as much further as that ground may have
 * fallen away over a horizontal distance of `run`. With no such ground, it is in the air. */
bool tl_i_settle(tl_i_mover *mover, double drop, double run);

/* ---- character_walk.c ---- */

/* What is left of a motion once it has met a surface. */
tl_point tl_i_deflect(const tl_i_mover *mover, tl_point motion, tl_point normal);

void tl_i_walk_and_fall(tl_i_mover *mover);

/* ---- character_push.c ---- */

/* Moves it `depth` out of a surface, sliding along what is in the way, but for `except`. Gives how
 * much of the depth is left. */
double tl_i_push_mover(tl_i_mover *mover, tl_point normal, double depth, const tl_platform *except);

/* Why it may be in a solid, which decides how far it may go to get out. */
typedef enum tl_i_overlap_cause {
    TL_I_PUT_INSIDE, /* it slides out, or leaps to the nearest free place */
    TL_I_SQUEEZED,   /* a platform has moved: it only slides */
    TL_I_CRUSHED     /* it slides just a little, and so does not pop out of what crushes it */
} tl_i_overlap_cause;

/* Gets it out of any solids that it is in, or else reports a crusher. */
void tl_i_free_mover(tl_i_mover *mover, tl_i_overlap_cause cause);

/* ---- character_platforms.c ---- */

typedef struct tl_i_platform_effects {
    bool any_moved;
    bool landed; /* one rose into it from below while it was in the air */
} tl_i_platform_effects;

/* Lets what has moved since the last step carry and push it. Brings the poses up to date. */
tl_i_platform_effects tl_i_follow_platforms(tl_i_mover *mover, tl_character *character);

/* Chooses the platforms for the next step. */
void tl_i_watch_platforms(const tl_i_mover *mover, tl_character *character);

#endif
