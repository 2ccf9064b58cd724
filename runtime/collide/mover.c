/* What a character asks of the queries: sweeps and overlaps through its filter, and the ground.
 *
 * Everything goes through tl_sweep_box() and tl_overlap_box(), whose `accept` callback sees each
 * polygon that is hit. That callback leaves out the character's own object and what the game
 * refuses, and picks or skips one platform.
 */
#include "mover.h"

#include <string.h>

enum {
    WEDGE_SLIDES = 3,     /* how many steep surfaces are followed in search of a foothold */
    WEDGE_SLIDE_SLOPS = 4 /* and how far each */
};

tl_i_surface tl_i_surface_of(const tl_i_mover *mover, tl_point normal) {
    const double rise = tl_i_rise(mover, normal), rounding = 1e-9;
    if (rise >= mover->ground_cosine)
        return TL_I_GROUND;
    return -rise + rounding >= fabs(normal.x) ? TL_I_CEILING : TL_I_WALL;
}

void tl_i_note_obstacle(tl_i_mover *mover, const tl_hit *hit) {
    const tl_i_surface surface = tl_i_surface_of(mover, hit->normal);
    if (surface == TL_I_WALL)
        mover->contacts.wall = *hit;
    else if (surface == TL_I_CEILING)
        mover->contacts.ceiling = *hit;
}

tl_hit tl_i_no_hit(void) {
    tl_hit hit;
    memset(&hit, 0, sizeof hit);
    hit.class_name = "";
    return hit;
}

tl_box tl_i_mover_box(const tl_i_mover *mover, tl_point feet) {
    const double head = feet.y + mover->height * mover->up;
    const tl_box box = {feet.x - mover->width / 2, tl_i_min(feet.y, head),
                        feet.x + mover->width / 2, tl_i_max(feet.y, head)};
    return box;
}

/* ---- Queries ---- */

typedef struct mover_query {
    const tl_i_mover *mover;
    const tl_platform *only, *except; /* either may be NULL */
    tl_hit *deepest;                  /* for an overlap */
} mover_query;

static bool is_in_the_way(void *user, const tl_hit *hit) {
    const mover_query *query = (const mover_query *)user;
    const tl_filter *filter = &query->mover->filter;
    if ((hit->object && hit->object == query->mover->own_object) ||
        (query->only && !tl_i_is_of_platform(hit, query->only)) ||
        (query->except && tl_i_is_of_platform(hit, query->except)))
        return false;
    return !filter->accept || filter->accept(filter->user, hit);
}

/* A box that only touches a surface is at most the slop past it, on each axis. */
static bool is_ahead_and_in_the_way(void *user, const tl_hit *hit) {
    const mover_query *query = (const mover_query *)user;
    const double touching = query->mover->slop * (fabs(hit->normal.x) + fabs(hit->normal.y));
    const bool starts_inside = hit->time == 0 && hit->depth > touching * (1 + 1e-6);
    return !starts_inside && is_in_the_way(user, hit);
}

/* Accepts nothing, so that the query does not go on to look for a way out. Objects come in no fixed
 * order, so of two that are equally deep the lower id counts. */
static bool keep_deepest(void *user, const tl_hit *hit) {
    tl_hit *deepest = ((const mover_query *)user)->deepest;
    const bool is_deeper = hit->depth > deepest->depth ||
                           (hit->depth == deepest->depth && hit->object < deepest->object);
    if (is_deeper && is_in_the_way(user, hit))
        *deepest = *hit;
    return false;
}

static tl_filter filter_of_query(mover_query *query, bool (*accept)(void *, const tl_hit *)) {
    tl_filter filter = query->mover->filter;
    filter.accept = accept;
    filter.user = query;
    if (query->only && !filter.layer)
        filter.layer = query->only->layer;
    return filter;
}

static tl_hit sweep_for_query(mover_query query, tl_point feet, tl_point motion) {
    const tl_filter filter = filter_of_query(&query, is_ahead_and_in_the_way);
    return tl_sweep_box(query.mover->colliders, tl_i_mover_box(query.mover, feet), motion, &filter);
}

tl_hit tl_i_sweep_mover(const tl_i_mover *mover, tl_point feet, tl_point motion,
                        const tl_platform *except) {
    const mover_query query = {mover, NULL, except, NULL};
    return sweep_for_query(query, feet, motion);
}

tl_hit tl_i_sweep_platform(const tl_i_mover *mover, tl_point feet, tl_point motion,
                           const tl_platform *only) {
    const mover_query query = {mover, only, NULL, NULL};
    return sweep_for_query(query, feet, motion);
}

tl_hit tl_i_advance(tl_i_mover *mover, tl_point motion, const tl_platform *except) {
    const tl_hit hit = tl_i_sweep_mover(mover, mover->position, motion, except);
    mover->position = tl_i_along(mover->position, motion, hit.time);
    return hit;
}

tl_hit tl_i_deepest_overlap(const tl_i_mover *mover) {
    tl_hit deepest = tl_i_no_hit();
    mover_query query = {mover, NULL, NULL, &deepest};
    tl_filter filter = filter_of_query(&query, keep_deepest);
    filter.skip_one_way = true;
    tl_overlap_box(mover->colliders, tl_i_mover_box(mover, mover->position), &filter, NULL, 0);
    return deepest;
}

bool tl_i_mover_overlaps(const tl_i_mover *mover) {
    mover_query query = {mover, NULL, NULL, NULL};
    const tl_filter filter = filter_of_query(&query, is_in_the_way);
    const tl_box box = tl_i_mover_box(mover, mover->position);
    return tl_overlap_box(mover->colliders, box, &filter, NULL, 0) > 0;
}

tl_hit tl_i_way_out(const tl_i_mover *mover) {
    mover_query query = {mover, NULL, NULL, NULL};
    const tl_filter filter = filter_of_query(&query, is_in_the_way);
    return tl_sweep_box(mover->colliders, tl_i_mover_box(mover, mover->position), tl_i_point(0, 0),
                        &filter);
}

/* ---- The ground ---- */

/* For a box at `*feet` that touches the steep surface `*hit`: whether it cannot slide down. It may
 * stand at the foot of that surface, or be wedged between it and another. A wedge counts as level
 * ground, or a character could never jump out of one.
 *
 *       |  |/        \|  |/
 *     __|__/          \__/
 *                      \/
 */
static bool find_foothold(const tl_i_mover *mover, tl_point *feet, tl_hit *hit) {
    for (int slide = 0; slide < WEDGE_SLIDES; slide++) {
        const tl_point downhill = tl_i_tangent(hit->normal, tl_i_upwards(mover, -1));
        const tl_point motion = tl_i_scaled(downhill, (int)WEDGE_SLIDE_SLOPS * mover->slop);
        const tl_hit next = tl_i_sweep_mover(mover, *feet, motion, NULL);
        if (!next.layer)
            return false;
        *feet = tl_i_along(*feet, motion, next.time);
        if (tl_i_surface_of(mover, next.normal) == TL_I_GROUND) {
            *hit = next;
            return true;
        }
        if (next.normal.x * hit->normal.x < 0) {
            hit->normal = tl_i_upwards(mover, 1);
            hit->depth = 0;
            return true;
        }
        *hit = next;
    }
    return false;
}

bool tl_i_settle(tl_i_mover *mover, double drop, double run) {
    drop += 2 * mover->slop;
    const double farthest = drop + run * mover->max_gradient;
    const tl_point motion = tl_i_upwards(mover, -farthest);
    tl_hit hit = tl_i_sweep_mover(mover, mover->position, motion, NULL);
    tl_point feet = tl_i_along(mover->position, motion, hit.time);
    const double fallen = farthest * hit.time;
    mover->contacts.ground = tl_i_no_hit();
    if (!hit.layer ||
        (tl_i_surface_of(mover, hit.normal) != TL_I_GROUND && !find_foothold(mover, &feet, &hit)))
        return false;

    /* With a high slope limit the sweep is long, and may find the floor below a cliff. So the drop
     * must suit the ground that was found, or a short slope of 45 degrees that was passed over. */
    if (fallen > drop + run * tl_i_max(tl_i_gradient(mover, hit.normal), 1))
        return false;

    mover->position = feet;
    mover->contacts.ground = hit;
    /* Touching allows a little depth. Left to add up, it would let it through one-way ground. */
    if (hit.depth > mover->slop / 4)
        tl_i_advance(mover, tl_i_scaled(hit.normal, hit.depth), NULL);
    return true;
}
