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

/* Adds to `parts`. No point may repeat the one before it. */
void split_into_trapezoids(const tl_point *points, uint32_t count, polygon_array *parts);

/* Replaces `border` with the edges around a polygon's normalized trapezoids, as pairs of points. */
void find_border(const polygon_array *trapezoids, point_array *border);

#endif
