/* Finds the border of a large polygon's trapezoids without clipping them against one another.
 *
 * Each trapezoid spans a whole solid run, so its slanted sides always lie on the border. Its level
 * sides do only where no other trapezoid lies against them. Tops run to the right and bottoms to
 * the left, so along each level line they cancel, and a running sum over their ends gives what is
 * left.
 */
#include "bake/colliders/convex.h"

#include <stdlib.h>

typedef struct side_end {
    tl_point at;
    int32_t change; /* in the number of tops, less bottoms, to the right of here */
} side_end;

static int compare_side_ends(const void *a, const void *b) {
    const tl_point left = ((const side_end *)a)->at, right = ((const side_end *)b)->at;
    return left.y != right.y ? COMPARE(left.y, right.y) : COMPARE(left.x, right.x);
}

static void add_segment(point_array *border, tl_point from, tl_point to) {
    ARRAY_ADD(*border, from);
    ARRAY_ADD(*border, to);
}

void find_border(const polygon_array *trapezoids, point_array *border) {
    ARRAY(side_end) ends = {0};
    border->count = 0;
    for (size_t i = 0; i < trapezoids->count; i++) {
        const tl_i_polygon *part = &trapezoids->items[i];
        for (uint32_t k = 0; k < part->count; k++) {
            const tl_point from = part->points[k], to = tl_i_edge_end(part, k);
            if (from.y != to.y) {
                add_segment(border, from, to);
            } else {
                ARRAY_ADD(ends, (side_end){from, 1});
                ARRAY_ADD(ends, (side_end){to, -1});
            }
        }
    }
    ARRAY_SORT(ends, compare_side_ends);
    int32_t tops = 0;
    for (size_t i = 0; i + 1 < ends.count; i++) {
        const tl_point left = ends.items[i].at, right = ends.items[i + 1].at;
        tops += ends.items[i].change;
        for (int32_t n = tl_i_same_point(left, right) ? 0 : abs(tops); n > 0; n--)
            add_segment(border, tops > 0 ? left : right, tops > 0 ? right : left);
    }
}
