/* Pushes a character out of a surface, and frees it from solids that it is in (depenetration).
 *
 * A push has to clear a plane by some depth, and does not mind in which direction. When something
 * is in the way it slides along that, and goes as much farther as it takes. So a wall shoves a
 * character up a slope, and a sloping ceiling squeezes it out sideways. Where the two surfaces are
 * nearly parallel it has no way out, and is crushed.
 */
#include "mover.h"

/* The sine of the narrowest wedge that a character is squeezed out of: about 15 degrees. */
#define PUSH_LEAST_YIELD 0.25

enum {
    PUSH_SLIDES = 4,
    FREEING_PUSHES = 4 /* out of one polygon after another */
};

double tl_i_push_mover(tl_i_mover *mover, tl_point normal, double depth,
                       const tl_platform *except) {
    /* It starts along an axis, so that ground does not slide it, nor a wall lift it. */
    const bool is_upright =
        tl_i_surface_of(mover, normal) == TL_I_GROUND || fabs(normal.y) > fabs(normal.x);
    tl_point way =
        is_upright ? tl_i_point(0, copysign(1, normal.y)) : tl_i_point(copysign(1, normal.x), 0);
    for (int slide = 0; slide < PUSH_SLIDES; slide++) {
        const tl_hit hit =
            tl_i_advance(mover, tl_i_scaled(way, depth / tl_i_dot(way, normal)), except);
        if (!hit.layer)
            return 0;
        depth *= 1 - hit.time;
        tl_i_note_obstacle(mover, &hit);
        way = tl_i_tangent(hit.normal, normal);
        if (tl_i_dot(way, normal) < PUSH_LEAST_YIELD)
            break;
    }
    return depth;
}

/* Gives how far it went, or HUGE_VAL if it is not free. */
static double slide_out(tl_i_mover *mover, tl_hit overlap) {
    const tl_point start = mover->position;
    for (int push = 0; push < FREEING_PUSHES && overlap.layer; push++) {
        tl_i_push_mover(mover, overlap.normal, overlap.depth, NULL);
        overlap = tl_i_deepest_overlap(mover);
    }
    const tl_point way = tl_i_offset_to(start, mover->position);
    return overlap.layer ? HUGE_VAL : sqrt(tl_i_dot(way, way));
}

/* Whether the side of the box that comes last along a way is in a solid. If it is not, the way out
 * leads through one, as when a character stands up under a thin ceiling. */
static bool is_trailing_side_inside(const tl_i_mover *mover, tl_point way) {
    const double thickness = 4 * mover->slop;
    tl_i_mover side = *mover;
    if (fabs(way.x) > fabs(way.y)) {
        side.position.x -= copysign((mover->width - thickness) / 2, way.x);
        side.width = thickness;
    } else {
        if (tl_i_rise(mover, way) < 0)
            side.position.y += (mover->height - thickness) * mover->up;
        side.height = thickness;
    }
    return tl_i_deepest_overlap(&side).layer != 0;
}

/* Takes the shortest way out of everything, which helps where the way out of one tile leads into
 * the next. It must be no longer than `limit`, and not lead through anything. */
static bool leap_out(tl_i_mover *mover, double limit) {
    const tl_hit out = tl_i_way_out(mover);
    const tl_point motion = tl_i_scaled(out.normal, out.depth);
    if (out.depth <= 0 || out.depth > limit || !is_trailing_side_inside(mover, out.normal))
        return false;
    const tl_hit hit = tl_i_sweep_mover(mover, mover->position, motion, NULL);
    if ((1 - hit.time) * out.depth > mover->slop / 2)
        return false;
    mover->position = tl_i_along(mover->position, motion, hit.time);
    return true;
}

void tl_i_free_mover(tl_i_mover *mover, tl_i_overlap_cause cause) {
    const tl_hit overlap = tl_i_deepest_overlap(mover);
    if (!overlap.layer)
        return;
    tl_i_mover slid = *mover;
    const double distance = slide_out(&slid, overlap);
    if (cause == TL_I_PUT_INSIDE &&
        leap_out(mover, tl_i_min(distance, mover->width + mover->height)))
        return;
    if (distance < (cause == TL_I_CRUSHED ? tl_i_min(mover->width, mover->height) / 4 : HUGE_VAL))
        mover->position = slid.position;
    else if (!mover->contacts.crusher.layer)
        mover->contacts.crusher = overlap;
}
