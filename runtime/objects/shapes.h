/* Exact tests of an object's true shape, in the world. */
#ifndef TL_OBJECTS_SHAPES_H
#define TL_OBJECTS_SHAPES_H

#include "../level/search.h"
#include "../tiledc/objects.h"

/* False for a point, a polyline, and a shape with no width or no height. */
bool tl_i_has_inside(const tl_object *object);

/* Whether the shape and the box have any point in common, their edges included. */
bool tl_i_shape_meets_box(const tl_object *object, const tl_box *box);

/* The point of the shape that is nearest to `point`, which is that point itself if it is inside. */
tl_point tl_i_nearest_on_shape(const tl_object *object, tl_point point);

/* hypot() differs from one C library to the next, and a square root does not. */
static inline double tl_i_distance(tl_point a, tl_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

#endif
