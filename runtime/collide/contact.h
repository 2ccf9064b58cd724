/* One moving box against one convex polygon: the test behind every query and every step of a path.
 * contact.c explains the method. */
#ifndef TL_COLLIDE_CONTACT_H
#define TL_COLLIDE_CONTACT_H

#include "solids.h"

/* An upright box that moves from time 0 to time 1. A point or a ray is a box of no size. */
typedef struct tl_i_sweep {
    tl_point middle, half, motion; /* `half` is half its width and height */
    tl_transform to_world;         /* from the polygons' coordinates to those of the box */
    double slop;                   /* going less deep than this is only touching */
    bool thin;                     /* it has no area and could slip into a seam: touching counts */
    bool escaping;                 /* it wants the time at which it is fully out */
} tl_i_sweep;

/* Gives a sweep its transform, and the `slop` and `thin` that follow from that and its size.
 * Returns how far outside the box a polygon may lie and still matter. */
double tl_i_place_sweep(tl_i_sweep *sweep, const tl_transform *to_world);

typedef struct tl_i_contact {
    bool missed;         /* if so, the rest means nothing */
    double enter, leave; /* the times between which the box counts as inside; `enter` >= 0 */
    double time;         /* when it first touches. This may be later than 1. */

    /* For a box that starts outside: the face through which it enters. */
    double rank; /* when it is past that face by the slop; negative if it starts inside */
    double gap;  /* from that face to the box, at time 0 */
    tl_point normal;

    /* For a box that starts inside: the face that it is least far behind. */
    double depth;
    tl_point nearest; /* that face's normal */
} tl_i_contact;

tl_i_contact tl_i_find_contact(const tl_i_sweep *sweep, const tl_i_polygon *polygon);

static inline bool tl_i_is_hit(const tl_i_contact *contact) {
    return !contact->missed && !(contact->time > 1);
}

static inline bool tl_i_starts_inside(const tl_i_contact *contact) {
    return !(contact->rank >= 0);
}

/* Whether a one-way polygon, which `visit` has just met, stops a sweep that hits this face. */
bool tl_i_one_way_stops(const tl_i_sweep *sweep, const tl_i_visit *visit,
                        const tl_i_polygon *polygon, tl_point normal);

#endif
