/* Convex decomposition: from the outline of any Tiled shape to convex polygons that cover it.
 *
 *     convex.c     traces an object's outline, and chooses among these
 *     ears.c       ear clipping: few parts of good shape, for a small and simple polygon
 *     strips.c     trapezoids, for any polygon
 *     cropping.c   the same for a large one, of which it takes only what is near a box
 *
 * None of it allocates, since a query has to cut up whatever the game has just moved.
 */
#ifndef TL_COLLIDE_CONVEX_H
#define TL_COLLIDE_CONVEX_H

#include "geometry.h"

/* The coordinates in which Tiled shows objects to their author. They are skewed on some grids. */
typedef struct tl_i_drawing_space {
    tl_transform to_pixels, from_pixels;
    tl_point cell_size; /* of the map's grid, in these coordinates */
} tl_i_drawing_space;

/* An object's outline on the lattice of its layer. Its points are worked out on demand. */
typedef struct tl_i_outline {
    const tl_object *object;
    uint32_t count;
    const tl_point *points; /* all of them, if somebody had room for that; else NULL */
    bool snap_x, snap_y;    /* to the lines of the grid */
    tl_i_drawing_space space;
} tl_i_outline;

/* With a grid's `space`, corners that just miss one of its lines are moved on to it. It may be
 * NULL. Points and text have no outline. */
tl_i_outline tl_i_trace_object(const tl_object *object, const tl_i_drawing_space *space);
tl_point tl_i_traced_point(const tl_i_outline *outline, uint32_t index);

/* Cuts up any outline; a polyline gives its segments. The parts are not normalized. */
void tl_i_cut_outline(const tl_i_outline *outline, tl_i_part_sink *sink);

/* False, having added nothing, if the polygon crosses or touches itself. `points` has room for one
 * more, and `*count` of them are left, without repeats, for another method to try. */
bool tl_i_cut_into_ears(tl_point *points, uint32_t *count, tl_i_part_sink *sink);

void tl_i_cut_into_strips(const tl_i_outline *outline, tl_i_part_sink *sink);
void tl_i_cut_by_windows(const tl_i_outline *outline, tl_i_part_sink *sink);

#endif
