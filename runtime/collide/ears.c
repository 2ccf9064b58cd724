/* Cuts a simple polygon into convex parts by ear clipping.
 *
 * An "ear" is a convex run of consecutive corners with no other corner inside it, so that it can be
 * cut off along one diagonal. The textbook method cuts triangles, and Hertel-Mehlhorn then merges
 * them wherever the result stays convex. Here each ear is grown before it is cut, corner by corner
 * up to eight, which has the same effect in one pass.
 *
 *     +---+              +---+
 *     |   |              | 2 |       Ear 1 starts at the inward corner r. What is left after it is
 *     |   r---+    ->    |  .r---+   convex, and is ear 2.
 *     |       |          | .  1  |
 *     +-------+          +-------+
 *
 * Each ear is tested against every corner, so the time is quadratic.
 */
#include "convex.h"

#include <string.h>

/* Each segment is a point and the one after it. */
static bool segments_meet(const tl_point *a, const tl_point *b) {
    if (tl_i_turn(a[0], a[1], b[0]) * tl_i_turn(a[0], a[1], b[1]) > 0 ||
        tl_i_turn(b[0], b[1], a[0]) * tl_i_turn(b[0], b[1], a[1]) > 0)
        return false;
    const tl_box a_bounds = tl_i_box_around(a, 2), b_bounds = tl_i_box_around(b, 2);
    return tl_i_boxes_touch(&a_bounds, &b_bounds); /* for those on one line */
}

/* Whether edges meet only their two neighbours. The first point is repeated at the end. */
static bool polygon_is_simple(const tl_point *points, uint32_t count) {
    for (uint32_t i = 2; i < count; i++)
        for (uint32_t j = i == count - 1 ? 1 : 0; j + 1 < i; j++)
            if (segments_meet(points + i, points + j))
                return false;
    return true;
}

/* Whether another corner of the polygon lies in or on the triangle. */
static bool ear_is_blocked(const tl_point *points, uint32_t count, tl_point a, tl_point b,
                           tl_point c) {
    for (uint32_t i = 0; i < count; i++) {
        const tl_point point = points[i];
        if (tl_i_turn(c, a, point) >= 0 && tl_i_turn(a, b, point) >= 0 &&
            tl_i_turn(b, c, point) >= 0 && !tl_i_same_point(point, a) &&
            !tl_i_same_point(point, b) && !tl_i_same_point(point, c))
            return true;
    }
    return false;
}

/* Grows a convex ear along the polygon from `first`, as far as it goes. */
static void grow_ear(const tl_point *points, uint32_t count, uint32_t first, tl_i_polygon *ear) {
    tl_point *corners = ear->points;
    uint32_t size = 2;
    corners[0] = points[first];
    corners[1] = points[(first + 1) % count];
    for (; size < TL_I_POLYGON_POINTS && size < count; size++) {
        const tl_point last = corners[size - 1], next = points[(first + size) % count];
        if (tl_i_turn(corners[0], last, next) <= 0 ||
            tl_i_turn(corners[size - 2], last, next) < 0 ||
            tl_i_turn(next, corners[0], corners[1]) < 0 ||
            ear_is_blocked(points, count, corners[0], last, next))
            break;
        corners[size] = next;
    }
    ear->count = size;
}

/* Drops repeated points, and corners at which the outline turns right back. Gives how many are
 * left. */
static uint32_t drop_spikes(tl_point *points, uint32_t count) {
    for (uint32_t i = 0, checked = 0; checked < count && count > 2;) {
        const tl_point a = points[(i + count - 1) % count], b = points[i],
                       c = points[(i + 1) % count];
        if (tl_i_turn(a, b, c) != 0 || tl_i_onward(a, b, c) > 0) {
            i = (i + 1) % count;
            checked++;
            continue;
        }
        memmove(points + i, points + i + 1, (--count - i) * sizeof *points);
        i = (i + count - 1) % count;
        checked = 0;
    }
    return count;
}

static void clip_ears(tl_point *points, uint32_t count, tl_i_part_sink *sink) {
    tl_i_polygon ear;
    if (tl_i_area(points, count) < 0)
        tl_i_reverse(points, count);
    /* Cuts from inward corners give the fewest parts, so those are tried for one round first. */
    for (uint32_t first = 0, misses = 0; count > 2 && misses < 2 * count; first++, misses++) {
        first %= count;
        if (misses < count && tl_i_turn(points[(first + count - 1) % count], points[first],
                                        points[(first + 1) % count]) >= 0)
            continue;
        grow_ear(points, count, first, &ear);
        if (ear.count < 3)
            continue;
        sink->add(sink, ear.points, ear.count);
        /* All its corners go but the first and the last. */
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++)
            if ((i + count - first - 1) % count >= ear.count - 2)
                points[kept++] = points[i];
        count = drop_spikes(points, kept);
        misses = 0;
    }
}

bool tl_i_cut_into_ears(tl_point *points, uint32_t *count, tl_i_part_sink *sink) {
    *count = drop_spikes(points, *count);
    if (*count < 3)
        return true;
    points[*count] = points[0];
    if (!polygon_is_simple(points, *count))
        return false;
    clip_ears(points, *count, sink);
    return true;
}
