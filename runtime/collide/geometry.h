/* The points and convex polygons from which all colliders are made.
 *
 * Coordinates are pixels of a layer, with y down, rounded to a lattice of 1/64 pixel. Products of
 * such numbers are exact in a double, so edges that should meet do, and a test of which side of a
 * line a point lies on needs no tolerance.
 */
#ifndef TL_COLLIDE_GEOMETRY_H
#define TL_COLLIDE_GEOMETRY_H

#include "../shared.h"

#include <math.h>

#define TL_I_LATTICE_STEPS 64 /* in a pixel */

/* fmin() and fmax() would be calls into libm. */
static inline double tl_i_min(double a, double b) {
    return a < b ? a : b;
}

static inline double tl_i_max(double a, double b) {
    return a > b ? a : b;
}

/* The orientation test: the cross product of b - a and c - a. It is positive where a, b, c turn
 * clockwise on the screen, as a solid's outline does, and 0 where they are collinear. */
static inline double tl_i_turn(tl_point a, tl_point b, tl_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The dot product of b - a and c - b: positive where c goes on beyond b, negative where it turns
 * back. */
static inline double tl_i_onward(tl_point a, tl_point b, tl_point c) {
    return (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
}

static inline bool tl_i_same_point(tl_point a, tl_point b) {
    return a.x == b.x && a.y == b.y;
}

/* Whether an edge between the two would be so short that physics engines refuse it. */
static inline bool tl_i_too_close(tl_point a, tl_point b) {
    return fabs(a.x - b.x) < 0.25 && fabs(a.y - b.y) < 0.25;
}

static inline bool tl_i_boxes_touch(const tl_box *a, const tl_box *b) {
    return a->left <= b->right && b->left <= a->right && a->top <= b->bottom && b->top <= a->bottom;
}

/* Whether a box that moves would touch another that stands still. */
static inline bool tl_i_sweep_touches(const tl_box *moving, tl_point motion, const tl_box *still) {
    /* The motions after which the two would touch, and the box around the segment from 0 to ours.
     */
    const tl_box target = {still->left - moving->right, still->top - moving->bottom,
                           still->right - moving->left, still->bottom - moving->top};
    const double x = motion.x, y = motion.y;
    const tl_box path = {x < 0 ? x : 0, y < 0 ? y : 0, x > 0 ? x : 0, y > 0 ? y : 0};
    /* The separating axis test: on x and y, and then across the segment. */
    return tl_i_boxes_touch(&target, &path) &&
           fabs(x * (target.top + target.bottom) - y * (target.left + target.right)) <=
               fabs(x) * (target.bottom - target.top) + fabs(y) * (target.right - target.left);
}

static inline tl_box tl_i_moved_box(const tl_box *box, tl_point by) {
    const tl_box moved = {box->left + by.x, box->top + by.y, box->right + by.x, box->bottom + by.y};
    return moved;
}

/* A box that is wider than the lattice. */
static inline tl_box tl_i_everywhere(void) {
    const tl_box all = {-1e15, -1e15, 1e15, 1e15};
    return all;
}

/* On the lattice. A `part` above 1 gives a point beyond `to`. */
tl_point tl_i_between(tl_point from, tl_point to, double part);
double tl_i_area(const tl_point *points, uint32_t count); /* signed, and doubled */
void tl_i_reverse(tl_point *points, uint32_t count);
tl_box tl_i_box_around(const tl_point *points, uint32_t count); /* one point or more */

/* Unlike qsort(), it never allocates, and orders ties alike everywhere. */
void tl_i_sort_items(void *array, size_t count, size_t size,
                     int (*compare)(const void *, const void *));

/* A material says which shapes may merge: only those whose materials are equal. It packs a class,
 * as an offset into STRS, above these two bits. It is never 0, which stands for "not solid". */
enum { TL_I_PLAIN_MATERIAL = 1, TL_I_MATERIAL_ONE_WAY = 2, TL_I_MATERIAL_CLASS_SHIFT = 2 };

/* Lacking the first of them, this equals no other. It lets shadows be outlined along with
 * colliders. */
enum { TL_I_SHADOW_MATERIAL = 1 << TL_I_MATERIAL_CLASS_SHIFT };

static inline uint32_t tl_i_material(uint32_t class_name, bool one_way) {
    return class_name << TL_I_MATERIAL_CLASS_SHIFT | TL_I_PLAIN_MATERIAL |
           (one_way ? (uint32_t)TL_I_MATERIAL_ONE_WAY : 0);
}

static inline uint32_t tl_i_class_of(uint32_t material) {
    return material >> TL_I_MATERIAL_CLASS_SHIFT;
}

static inline bool tl_i_is_one_way(uint32_t material) {
    return (material & TL_I_MATERIAL_ONE_WAY) != 0;
}

enum { TL_I_POLYGON_POINTS = 8, TL_I_ALL_EDGES = 0xFF };

/* A convex polygon; or with two points, a segment of a polyline, which is a wall of no thickness.
 * Edge k runs from point k to the next.
 *
 * Once normalized, its points lie on the lattice, every corner turns clockwise (none is straight),
 * and `bounds` is the box around them. */
typedef struct tl_i_polygon {
    tl_box bounds;
    uint32_t count, material;
    uint32_t object;      /* its index plus 1, or 0 for a cell's */
    uint8_t hidden_edges; /* bit k is set if edge k is known to be no part of an outline */
    bool foreign;         /* it belongs to a neighbour of the region that is being built */
    bool copied;          /* it is stored in a pattern, and is here only for its edges */
    tl_point points[TL_I_POLYGON_POINTS];
} tl_i_polygon;

/* Takes points that are convex but for rounding, in either order. False if nothing is left. */
bool tl_i_normalize_polygon(tl_i_polygon *polygon);
bool tl_i_polygon_is_box(const tl_i_polygon *polygon);

static inline tl_point tl_i_edge_end(const tl_i_polygon *polygon, uint32_t edge) {
    return polygon->points[edge + 1 < polygon->count ? edge + 1 : 0];
}

#endif
