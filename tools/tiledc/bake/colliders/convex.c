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

static uint32_t drop_repeats(tl_point *points, uint32_t count) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++)
        if (!tl_i_same_point(points[i], points[kept - 1]))
            points[kept++] = points[i];
    return tl_i_same_point(points[kept - 1], points[0]) ? kept - 1 : kept;
}

typedef struct part_list {
    tl_i_part_sink sink; /* first, so that a sink leads back here */
    polygon_array *parts;
} part_list;

static void list_part(tl_i_part_sink *sink, const tl_point *corners, uint32_t count) {
    tl_i_polygon part = {.count = count};
    memcpy(part.points, corners, count * sizeof *corners);
    ARRAY_ADD(*((part_list *)sink)->parts, part);
}

/* `points` has room for one more. */
static void split_polygon(tl_point *points, uint32_t count, polygon_array *parts) {
    part_list list = {.sink.add = list_part, .parts = parts};
    if (count > MOST_CORNERS_FOR_EARS)
        count = drop_repeats(points, count);
    else if (tl_i_cut_into_ears(points, &count, &list.sink))
        return;
    if (count >= 3)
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
