/* Convex decomposition: from the outline of any Tiled shape to convex polygons that cover it. */
#ifndef TILEDC_CONVEX_H
#define TILEDC_CONVEX_H

#include "support/array.h"

#include "collide/baking.h"

typedef ARRAY(tl_point) point_array;
typedef ARRAY(tl_i_polygon) polygon_array;

/* An outline with more corners than this is "large". It is always cut into trapezoids. */
enum { MOST_CORNERS_FOR_EARS = 1024 };

/* Replaces `outline` with an object's, in the space of its transform. Points and text have none. */
void trace_object(point_array *outline, const tl_object *shape);

/* Replaces `parts` with the convex parts of an outline, or with the segments of a polyline. They
 * are not normalized: they keep the straight corners that their neighbours share. Spoils `outline`.
 */
void split_outline(point_array *outline, tl_shape shape, polygon_array *parts);

/* Drops repeated points, and corners at which a closed outline turns right back. Gives how many are
 * left. */
uint32_t drop_spikes(tl_point *points, uint32_t count);

/* The two methods between which split_outline() chooses. Both add to `parts`, and neither
 * takes a point that repeats the one before it. */
void split_into_ears(tl_point *points, uint32_t count, polygon_array *parts);
void split_into_trapezoids(const tl_point *points, uint32_t count, polygon_array *parts);

/* Replaces `border` with the edges around a polygon's normalized trapezoids, as pairs of points. */
void find_border(const polygon_array *trapezoids, point_array *border);

#endif
