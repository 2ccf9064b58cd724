/* Traces a shape's outline, and chooses how to cut it into convex polygons.
 *
 * Ear clipping (ears.c) gives few parts, of good shape, that use only the outline's own corners.
 * But it needs a simple polygon, and quadratic time. Any other polygon, and any large one, is cut
 * into trapezoids by a plane sweep (trapezoids.c).
 */
#include "bake/colliders/convex.h"

void trace_object(point_array *outline, const tl_object *shape) {
    /* Enough to look round, but not so many that edges get shorter than a pixel or two. */
    const double size = fminf(fabsf(shape->width), fabsf(shape->height));
    const uint32_t segments = size < 8 ? 8 : size < 32 ? 16 : 32;
    outline->count = 0;
    if (shape->shape == TL_POINT || shape->shape == TL_TEXT)
        return;
    const uint32_t count = tl_object_outline(shape, TL_WORLD, segments, NULL, 0);
    ARRAY_RESERVE(*outline, (size_t)count + 1);
    outline->count = tl_object_outline(shape, TL_WORLD, segments, outline->items, count);
}

/* Each segment is a point and the one after it. */
static bool segments_meet(const tl_point *a, const tl_point *b) {
    if (tl_i_turn(a[0], a[1], b[0]) * tl_i_turn(a[0], a[1], b[1]) > 0 ||
        tl_i_turn(b[0], b[1], a[0]) * tl_i_turn(b[0], b[1], a[1]) > 0)
        return false;
    const tl_box a_bounds = tl_i_box_around(a, 2), b_bounds = tl_i_box_around(b, 2);
    return tl_i_boxes_touch(&a_bounds, &b_bounds); /* for those on one line */
}

/* Whether edges meet only their two neighbours. The first point is repeated at the end. */
static bool is_simple(const tl_point *points, uint32_t count) {
    for (uint32_t i = 2; i < count; i++)
        for (uint32_t j = i == count - 1 ? 1 : 0; j + 1 < i; j++)
            if (segments_meet(points + i, points + j))
                return false;
    return true;
}

static uint32_t drop_repeats(tl_point *points, uint32_t count) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++)
        if (!tl_i_same_point(points[i], points[kept - 1]))
            points[kept++] = points[i];
    return tl_i_same_point(points[kept - 1], points[0]) ? kept - 1 : kept;
}

/* `points` has room for one more. */
static void split_polygon(tl_point *points, uint32_t count, polygon_array *parts) {
    const bool large = count > MOST_CORNERS_FOR_EARS;
    count = large ? drop_repeats(points, count) : drop_spikes(points, count);
    if (count < 3)
        return;
    points[count] = points[0];
    if (!large && is_simple(points, count))
        split_into_ears(points, count, parts);
    else
        split_into_trapezoids(points, count, parts);
}

void split_outline(point_array *outline, tl_shape shape, polygon_array *parts) {
    tl_point *points = outline->items;
    const uint32_t count = (uint32_t)outline->count;
    parts->count = 0;
    for (uint32_t i = 0; i < count; i++)
        points[i] = tl_i_to_lattice(points[i].x, points[i].y);
    if (shape != TL_POLYLINE) {
        split_polygon(points, count, parts);
        return;
    }
    for (uint32_t i = 1; i < count; i++)
        ARRAY_ADD(*parts, (tl_i_polygon){.count = 2, .points = {points[i - 1], points[i]}});
}
