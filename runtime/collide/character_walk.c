/* A character's own motion in one step.
 *
 * On the ground it walks: it follows the surface for the distance that its speed gives, whatever
 * the slope. It goes in short legs along the ground's tangent, and settles after each one (ground
 * snapping), which keeps it to the ground past a crest.
 *
 * In the air it falls: it follows its velocity, and what is left after a hit is deflected along the
 * surface (collide and slide). Walls never turn sideways motion into height, so a slope that is too
 * steep can neither be climbed nor hung on.
 *
 * Walking off an edge and landing hand the rest of the step's time from one to the other.
 */
#include "mover.h"

enum {
    WALK_STRIDES = 32, /* a long walk is cut into at most so many */
    WALK_LEGS = 96,    /* each stride takes one, and so does each corner */
    FALL_HITS = 5,
    WALK_AND_FALL_TURNS = 4
};

/* ---- Stepping up ---- */

/* Sweeps up by the step height, forward, and down again. True if that ends on ground. */
static bool try_step(tl_i_mover *mover, double forward) {
    const tl_point start = mover->position;
    tl_i_advance(mover, tl_i_upwards(mover, mover->step_height), NULL);
    tl_i_advance(mover, tl_i_point(forward, 0), NULL);
    const tl_point way = tl_i_offset_to(start, mover->position);
    if (fabs(way.x) > mover->slop) {
        const double drop = tl_i_rise(mover, way) + mover->slop;
        const tl_hit hit = tl_i_advance(mover, tl_i_upwards(mover, -drop), NULL);
        if (hit.layer && tl_i_surface_of(mover, hit.normal) == TL_I_GROUND) {
            mover->contacts.ground = hit;
            return true;
        }
    }
    mover->position = start;
    return false;
}

/* Puts it just on top of the wall that it touches, if that is low enough. A wall that leans back
 * has its top farther off: the first try finds its height, and a second goes only as far as that.
 */
static bool step_up(tl_i_mover *mover, tl_point wall, double side) {
    const double foothold = 2.5 * mover->slop;
    const double lean = tl_i_max(tl_i_rise(mover, wall), 0) / fabs(wall.x);
    const tl_point start = mover->position;
    if (mover->step_height <= 0 || !try_step(mover, side * (foothold + lean * mover->step_height)))
        return false;
    if (lean > 0) {
        const tl_point farther = mover->position;
        const double height = tl_i_rise(mover, tl_i_offset_to(start, farther));
        mover->position = start;
        if (!try_step(mover, side * (foothold + lean * height)))
            mover->position = farther;
    }
    return true;
}

/* Whether its feet, up to the step height, were in something when they were at `feet`. */
static bool was_wading(const tl_i_mover *mover, tl_point feet) {
    tl_i_mover shins = *mover;
    shins.position = feet;
    shins.height = mover->step_height + 4 * mover->slop;
    return tl_i_mover_overlaps(&shins);
}

/* A one-way ledge has no wall to run into, so it is looked for from above after each leg, which
 * began at `from`. Tiles that make a one-way slope often differ by a pixel where they meet. From
 * solid ground it must have just walked in, or it would pop up as it passed under a ramp. */
static bool step_onto_one_way(tl_i_mover *mover, tl_point from) {
    if (mover->step_height <= 0 || mover->filter.skip_one_way)
        return false;
    const tl_point start = mover->position;
    const double run = fabs(start.x - from.x), step = mover->step_height + mover->slop;
    const double highest = step + run * tl_i_min(mover->max_gradient, 1);
    const tl_point above = tl_i_along(start, tl_i_upwards(mover, 1), highest);
    const tl_hit ledge = tl_i_sweep_mover(mover, above, tl_i_upwards(mover, -highest), NULL);
    const double height = highest * (1 - ledge.time);
    if (!ledge.one_way || height <= mover->slop / 2 ||
        tl_i_surface_of(mover, ledge.normal) != TL_I_GROUND ||
        height > step + run * tl_i_gradient(mover, ledge.normal) ||
        (!mover->contacts.ground.one_way && was_wading(mover, from)))
        return false;
    const tl_hit ceiling = tl_i_advance(mover, tl_i_upwards(mover, height), NULL);
    if ((1 - ceiling.time) * height > mover->slop / 2) {
        mover->position = start;
        return false;
    }
    mover->contacts.ground = ledge;
    return true;
}

/* ---- Walking ---- */

/* A leg that overshoots a crest and then drops has gone along the ground by more or less than its
 * own length. This gives the difference, from where the two tangents cross.
 *
 *     ------+--->     `way`, for a horizontal distance of `run`
 *            \  |
 *             \ |     `drop`
 *              \v     `next_way`
 */
static double extra_past_crest(const tl_i_mover *mover, tl_point way, tl_point next_way, double run,
                               double drop) {
    const double bend =
        tl_i_rise(mover, way) / fabs(way.x) - tl_i_rise(mover, next_way) / fabs(next_way.x);
    if (bend <= 0 || drop > bend * (run + mover->slop))
        return 0; /* it was a ledge */
    const double past = drop / bend;
    return past / fabs(next_way.x) - past / fabs(way.x);
}

typedef struct ground_walk {
    tl_point heading; /* to the left or right, of length 1 */
    tl_point way;     /* of the next leg */
    double left;      /* the distance that is still to go */
    tl_hit ceiling;   /* what `way` follows in place of the ground, if anything */
} ground_walk;

static void follow_ground(const tl_i_mover *mover, ground_walk *walk) {
    walk->way = tl_i_tangent(mover->contacts.ground.normal, walk->heading);
    walk->ceiling.layer = 0;
}

/* Settles after a leg of some length. Gives how far it dropped. */
static double keep_to_ground(tl_i_mover *mover, ground_walk *walk, double length) {
    const tl_point way = walk->way, before = mover->position;
    const double climbed = tl_i_max(tl_i_rise(mover, way), 0) * length, run = fabs(way.x) * length;
    if (!tl_i_settle(mover, mover->step_height + climbed, run))
        return 0;
    const double drop = -tl_i_rise(mover, tl_i_offset_to(before, mover->position));
    follow_ground(mover, walk);
    if (drop > mover->slop / 16)
        walk->left -= extra_past_crest(mover, way, walk->way, run, drop);
    if (walk->left < 0) { /* it has gone too far, and goes back */
        tl_i_advance(mover, tl_i_scaled(walk->way, walk->left), NULL);
        tl_i_settle(mover, -walk->left, 0); /* there may have been two crests */
        walk->left = 0;
    }
    return drop;
}

static void stop_walking(tl_i_mover *mover, ground_walk *walk, const tl_hit *obstacle) {
    tl_i_note_obstacle(mover, obstacle);
    mover->velocity.x = 0;
    walk->left = 0;
}

/* Steps up a wall that it has walked into. It tries to duck along a ceiling, since a passage may
 * begin at a crest and leave no room to overshoot that. */
static void meet_obstacle(tl_i_mover *mover, ground_walk *walk, const tl_hit *obstacle) {
    const double start = mover->position.x;
    if (tl_i_surface_of(mover, obstacle->normal) == TL_I_CEILING) {
        walk->way = tl_i_tangent(obstacle->normal, walk->heading);
        walk->ceiling = *obstacle;
    } else if (step_up(mover, obstacle->normal, walk->heading.x)) {
        walk->left -= fabs(mover->position.x - start);
        follow_ground(mover, walk);
    } else {
        stop_walking(mover, walk, obstacle);
    }
}

static void walk_leg(tl_i_mover *mover, ground_walk *walk, double wanted) {
    const tl_point from = mover->position;
    const tl_hit hit = tl_i_advance(mover, tl_i_scaled(walk->way, wanted), NULL);
    const double length = wanted * hit.time;
    walk->left -= length;
    if (walk->ceiling.layer && hit.layer && length <= mover->slop) {
        stop_walking(mover, walk, &walk->ceiling);
    } else if (step_onto_one_way(mover, from)) {
        follow_ground(mover, walk);
    } else if (hit.layer && tl_i_surface_of(mover, hit.normal) == TL_I_GROUND) {
        mover->contacts.ground = hit;
        follow_ground(mover, walk);
    } else {
        /* What it hit while above the ground may not be in its way once it has dropped. */
        const double drop = keep_to_ground(mover, walk, length);
        if (hit.layer && mover->contacts.ground.layer && drop <= mover->slop)
            meet_obstacle(mover, walk, &hit);
    }
}

/* Walks for some seconds. Gives those that are left if it loses the ground, and otherwise 0. */
static double walk_on_ground(tl_i_mover *mover, double seconds) {
    const double speed = fabs(mover->velocity.x);
    ground_walk walk = {
        {mover->velocity.x < 0 ? -1.0 : 1.0, 0}, {0, 0}, speed * seconds, tl_i_no_hit()};
    const double stride = tl_i_max(mover->width / 2, walk.left / (int)WALK_STRIDES);
    follow_ground(mover, &walk);
    for (int leg = 0; leg < WALK_LEGS && walk.left > 0; leg++) {
        walk_leg(mover, &walk, tl_i_min(walk.left, stride));
        if (!mover->contacts.ground.layer)
            return walk.left / speed;
    }
    return 0;
}

/* ---- Falling ---- */

tl_point tl_i_deflect(const tl_i_mover *mover, tl_point motion, tl_point normal) {
    if (tl_i_surface_of(mover, normal) != TL_I_WALL) {
        if (motion.y * normal.y < 0)
            motion.y = 0;
    } else if (motion.y * normal.y >= 0) {
        /* Rising or falling does not lead into the wall, so that goes on, close beside it. */
        return tl_i_point(-motion.y * normal.y / normal.x, motion.y);
    } else if (motion.x * normal.x < 0) {
        motion.x = 0;
    }
    return tl_i_along(motion, normal, -tl_i_min(tl_i_dot(motion, normal), 0));
}

/* Takes away the part of the velocity that a wall or ceiling has stopped. A steep slope does not
 * stop a fall, so gravity speeds a slide up. */
static void stop_at_obstacle(tl_i_mover *mover, const tl_hit *hit) {
    const tl_i_surface surface = tl_i_surface_of(mover, hit->normal);
    tl_i_note_obstacle(mover, hit);
    if (surface == TL_I_WALL && mover->velocity.x * hit->normal.x < 0)
        mover->velocity.x = 0;
    if (surface == TL_I_CEILING && tl_i_rise(mover, mover->velocity) > 0)
        mover->velocity.y = 0;
}

/* What is not ground itself may have ground at its foot, or be one side of a wedge. */
static bool land_on(tl_i_mover *mover, const tl_hit *hit) {
    if (tl_i_surface_of(mover, hit->normal) != TL_I_GROUND)
        return tl_i_settle(mover, 0, 0);
    mover->contacts.ground = *hit;
    return true;
}

/* Falls or rises for some seconds. Gives those that are left if it lands, and otherwise 0. */
static double fall_through_air(tl_i_mover *mover, double seconds) {
    tl_point motion = tl_i_scaled(mover->velocity, seconds);
    for (int hits = 0; hits < FALL_HITS; hits++) {
        const tl_hit hit = tl_i_advance(mover, motion, NULL);
        if (!hit.layer)
            return 0;
        seconds *= 1 - hit.time;
        stop_at_obstacle(mover, &hit);
        if (tl_i_rise(mover, mover->velocity) <= 0 && land_on(mover, &hit))
            return seconds;
        motion = tl_i_deflect(mover, tl_i_scaled(motion, 1 - hit.time), hit.normal);
    }
    /* It is jammed in a corner, as between a wall and an overhang. */
    if (tl_i_rise(mover, mover->velocity) > 0)
        mover->velocity.y = 0;
    return 0;
}

void tl_i_walk_and_fall(tl_i_mover *mover) {
    double seconds = mover->seconds;
    for (int turn = 0; turn < WALK_AND_FALL_TURNS && seconds > 0; turn++)
        seconds = mover->contacts.ground.layer ? walk_on_ground(mover, seconds)
                                               : fall_through_air(mover, seconds);
    if (mover->contacts.ground.layer)
        mover->velocity.y = 0;
}
