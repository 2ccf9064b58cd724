/* Cuts polygons and curves into convex pieces. */
#include "internal.h"

#include <math.h>
#include <string.h>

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
static void grow_ear(const tl_point *points, uint32_t count, uint32_t first, tl_i_piece *ear) {
    tl_point *corners = ear->points;
    uint32_t size = 2;
    corners[0] = points[first];
    corners[1] = points[(first + 1) % count];
    for (; size < TL_I_PIECE_POINTS && size < count; size++) {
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

/* Drops repeated points, and corners at which the outline turns right back. */
static uint32_t drop_spikes(tl_point *points, uint32_t count) {
    for (uint32_t i = 0, checked = 0; checked < count && count > 2;) {
        const tl_point a = points[(i + count - 1) % count], b = points[i],
                       c = points[(i + 1) % count];
        if (tl_i_turn(a, b, c) != 0 || (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) > 0) {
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

/* For a polygon that does not cross itself. */
static void split_simple(tl_i_builder *builder, tl_point *points, uint32_t count,
                         const tl_i_piece *model) {
    tl_i_piece ear = *model;
    if (tl_i_area(points, count) < 0)
        tl_i_reverse(points, count);
    count = drop_spikes(points, count);
    /* Cuts from inward corners give the fewest pieces, so those are tried for one round first. */
    for (uint32_t first = 0, misses = 0; count > 2 && misses < 2 * count; first++, misses++) {
        first %= count;
        if (misses < count && tl_i_turn(points[(first + count - 1) % count], points[first],
                                        points[(first + 1) % count]) >= 0)
            continue;
        grow_ear(points, count, first, &ear);
        if (ear.count < 3)
            continue;
        *TL_I_APPEND(builder, &builder->pieces, tl_i_piece) = ear;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++)
            if ((i + count - first - 1) % count >= ear.count - 2)
                points[kept++] = points[i];
        count = drop_spikes(points, kept);
        misses = 0;
    }
}

/* Whether the edges meet anywhere but at the start of the second; if so, where. */
static bool edges_cross(tl_point a, tl_point b, tl_point from, tl_point to, tl_point *crossing) {
    const double from_side = tl_i_turn(a, b, from), to_side = tl_i_turn(a, b, to);
    if (from_side * to_side >= 0 || tl_i_turn(from, to, a) * tl_i_turn(from, to, b) >= 0)
        return false;
    *crossing = tl_i_between(from, to, from_side / (from_side - to_side));
    return true;
}

void tl_i_split_polygon(tl_i_builder *builder, tl_point *points, uint32_t count,
                        const tl_i_piece *model) {
    /* Walks the outline, and cuts off a loop wherever it crosses the part already walked. */
    uint32_t kept = 1;
    if (count < 3)
        return;
    for (uint32_t i = 1; i <= count; i++) {
        const tl_point to = points[i % count];
        for (uint32_t j = kept - 1; j-- > 1;) {
            tl_point crossing;
            if (!edges_cross(points[j - 1], points[j], points[kept - 1], to, &crossing))
                continue;
            const tl_point before = points[j - 1];
            points[j - 1] = crossing;
            split_simple(builder, points + j - 1, kept - j + 1, model);
            points[j - 1] = before;
            points[j] = crossing;
            kept = j + 1;
        }
        if (i < count)
            points[kept++] = to;
    }
    split_simple(builder, points, kept, model);
}

void tl_i_trace_object(tl_i_builder *builder, const tl_object *object) {
    /* Enough to look round, but not so many that edges get shorter than a pixel or two. */
    const double size = fmin(fabs(object->width), fabs(object->height));
    const uint32_t segments = size < 8 ? 8 : size < 32 ? 16 : 32;
    tl_i_list *list = &builder->points;
    const uint32_t count = tl_object_outline(object, TL_WORLD, segments, NULL, 0);
    list->count = 0;
    if (object->shape != TL_POINT && object->shape != TL_TEXT &&
        tl_i_reserve(builder, list, count, sizeof(tl_point)))
        list->count = tl_object_outline(object, TL_WORLD, segments, (tl_point *)list->items, count);
}

void tl_i_split_object(tl_i_builder *builder, tl_shape shape, const tl_i_piece *model) {
    tl_point *points = (tl_point *)builder->points.items;
    const uint32_t count = builder->points.count;
    builder->points.count = 0;
    for (uint32_t i = 0; i < count; i++)
        points[i] = tl_i_to_lattice(points[i].x, points[i].y);
    if (shape != TL_POLYLINE) {
        tl_i_split_polygon(builder, points, count, model);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        tl_i_piece *piece = TL_I_APPEND(builder, &builder->pieces, tl_i_piece);
        *piece = *model;
        piece->points[0] = points[i - 1];
        piece->points[1] = points[i];
        piece->count = 2;
    }
}
