/* Finds the border of a large polygon's trapezoids without clipping them against one another, which
 * for long thin ones takes quadratic time.
 *
 * Each trapezoid spans a whole solid run, so its slanted sides always lie on the border. Its level
 * sides do only where no other trapezoid lies against them. Tops run to the right and bottoms to
 * the left, so along each level line they cancel, and a running sum over their ends gives what is
 * left.
 */
#include "builder.h"

#include <stdlib.h>

typedef struct side_end {
    tl_point at;
    int32_t change; /* in the number of tops, less bottoms, to the right of here */
} side_end;

static int compare_side_ends(const void *a, const void *b) {
    const tl_point left = ((const side_end *)a)->at, right = ((const side_end *)b)->at;
    const double order = left.y != right.y ? left.y - right.y : left.x - right.x;
    return (order > 0) - (order < 0);
}

void tl_i_expose_border(tl_i_builder *builder, tl_span trapezoids) {
    tl_i_list *list = &builder->side_ends;
    list->count = 0;
    for (uint32_t i = 0; i < trapezoids.count; i++) {
        const tl_i_polygon *part =
            (const tl_i_polygon *)builder->polygons.items + trapezoids.first + i;
        for (uint32_t k = 0; k < part->count; k++) {
            const side_end from = {part->points[k], 1}, to = {tl_i_edge_end(part, k), -1};
            if (from.at.y != to.at.y) {
                tl_i_expose_edge(builder, trapezoids, from.at, to.at);
            } else {
                *TL_I_APPEND(builder, list, side_end) = from;
                *TL_I_APPEND(builder, list, side_end) = to;
            }
        }
    }
    tl_i_sort(list, sizeof(side_end), compare_side_ends);
    const side_end *ends = (const side_end *)list->items;
    int32_t tops = 0;
    for (uint32_t i = 0; i + 1 < list->count; i++) {
        const tl_point left = ends[i].at, right = ends[i + 1].at;
        tops += ends[i].change;
        for (int32_t n = tl_i_same_point(left, right) ? 0 : abs(tops); n > 0; n--)
            tl_i_expose_edge(builder, trapezoids, tops > 0 ? left : right, tops > 0 ? right : left);
    }
}
