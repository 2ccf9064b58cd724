/* The last step of making an outline: removing what a physics engine would trip over.
 *
 * Linking gives a point for every cell's corner and every crossing. This drops the corners that are
 * straight, the edges that are tiny, and the hairline cracks that rounding leaves between shapes.
 * It works in one pass with a stack of kept points, as Graham's scan does: each new point pops
 * those that it makes needless.
 */
#include "builder.h"

#include <string.h>

enum { FEWEST_LOOP_POINTS = 4 }; /* Box2D 3 wants so many */

static bool runs_straight(tl_point a, tl_point b, tl_point c) {
    return tl_i_turn(a, b, c) == 0 && tl_i_onward(a, b, c) > 0;
}

static double squared_distance(tl_point a, tl_point b) {
    return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

/* Whether the outline turns back on itself at b, leaving a crack of under 1/8 pixel. Rounding may
 * also have made the crack's sides cross, by up to 1/32. */
static bool ends_crack(tl_point a, tl_point b, tl_point c) {
    if (tl_i_onward(a, b, c) >= 0)
        return false;
    /* The width is the turn divided by the length of the longer side. */
    const double turn = tl_i_turn(a, b, c), widest = turn < 0 ? 1.0 / 8 : 1.0 / 32;
    return turn * turn < widest * widest * tl_i_max(squared_distance(a, b), squared_distance(c, b));
}

/* Drops straight corners, tiny edges and, with `seal`, cracks. The two ends stay where they are. */
static uint32_t tidy_path(tl_point *points, uint32_t count, bool seal) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        const tl_point next = points[i];
        const bool is_end = i + 1 == count;
        for (;; kept--) {
            const tl_point last = points[kept - 1];
            const bool close = tl_i_too_close(last, next);
            if (close && !is_end)
                break; /* drops `next` */
            const bool may_seal = seal && (kept > 2 || !is_end);
            const bool drops_last =
                kept > 1 && (close || runs_straight(points[kept - 2], last, next) ||
                             (may_seal && ends_crack(points[kept - 2], last, next)));
            if (!drops_last) {
                points[kept++] = next;
                break;
            }
        }
    }
    return kept;
}

/* Adds a point midway along the longest edge of a loop. False if even that is under a pixel. */
static bool halve_longest_edge(tl_point *points, uint32_t count) {
    uint32_t longest = 0;
    double longest_length = 0;
    points[count] = points[0];
    for (uint32_t i = 0; i < count; i++) {
        const double length =
            fabs(points[i + 1].x - points[i].x) + fabs(points[i + 1].y - points[i].y);
        if (length > longest_length) {
            longest = i;
            longest_length = length;
        }
    }
    if (longest_length < 1)
        return false;
    tl_point *edge = points + longest;
    memmove(edge + 2, edge + 1, (count - longest) * sizeof *points);
    edge[1].x = (edge[0].x + edge[2].x) / 2;
    edge[1].y = (edge[0].y + edge[2].y) / 2;
    return true;
}

/* `points` has room for three more. Gives 0 for a loop around nothing. */
static uint32_t tidy_loop(tl_point *points, uint32_t count, bool seal) {
    const bool is_hole = seal && tl_i_area(points, count) <= 0;
    points[count] = points[0];
    count = tidy_path(points, count + 1, seal) - 1;
    /* That kept the first point, which may be needless too. */
    if (count > 2 && (runs_straight(points[count - 1], points[0], points[1]) ||
                      (seal && ends_crack(points[count - 1], points[0], points[1])))) {
        points[0] = points[count - 1];
        count = tidy_path(points, count, seal) - 1;
    }
    /* A solid that has shrunk to a line is still a wall, but such a hole is nothing. */
    if (count < (is_hole ? 3u : 2u))
        return 0;
    for (; count < FEWEST_LOOP_POINTS; count++)
        if (!halve_longest_edge(points, count))
            return 0;
    return count;
}

void tl_i_put_outline(tl_i_builder *builder, uint32_t head, uint32_t material) {
    const bool seal = !(head & TL_ITEM_THIN); /* a polyline would look like a crack */
    uint32_t count = builder->points.count;
    builder->points.count = 0;
    if (count < (head & TL_ITEM_CLOSED ? 2 : 4) ||
        !tl_i_reserve(builder, &builder->points, (size_t)count + 3, sizeof(tl_point)))
        return;
    tl_point *points = (tl_point *)builder->points.items;
    if (head & TL_ITEM_CLOSED) {
        count = tidy_loop(points, count, seal);
    } else { /* only what lies between the two ghosts */
        const tl_point ghost = points[count - 1];
        count = tidy_path(points + 1, count - 2, seal) + 2;
        points[count - 1] = ghost;
    }
    if (count)
        tl_i_put_shape(builder, head, material, 0, points, count);
}
