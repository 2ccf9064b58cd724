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

/* For a polygon that neither crosses nor touches itself. */
static void split_simple(tl_i_builder *builder, tl_point *points, uint32_t count,
                         const tl_i_piece *model) {
    tl_i_piece ear = *model;
    if (tl_i_area(points, count) < 0)
        tl_i_reverse(points, count);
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

/* ---- Polygons that cross or touch themselves, which are cut into level trapezoids ---- */

typedef struct band_side {
    double x;      /* in the middle of the band */
    uint32_t edge; /* the index of its first point */
} band_side;

/* For an edge that is the left side of a trapezoid that is still growing downward. */
typedef struct open_trapezoid {
    uint32_t right; /* the number of its other side */
    double top, bottom;
} open_trapezoid;

/* Of a polygon whose first point is repeated at its end. */
static double edge_x_at(const tl_point *edge, double y) {
    return edge[0].x + (edge[1].x - edge[0].x) * (y - edge[0].y) / (edge[1].y - edge[0].y);
}

/* Lists in `heights` where edges that are not neighbours meet. */
static void find_tangles(tl_i_builder *builder, const tl_point *points, uint32_t count) {
    builder->heights.count = 0;
    for (uint32_t i = 2; i < count; i++) {
        const tl_point *a = points + i;
        const tl_box bounds = tl_i_box_around(a, 2);
        for (const tl_point *b = points + (i == count - 1); b < a - 1; b++) {
            const double from = tl_i_turn(a[0], a[1], b[0]), to = tl_i_turn(a[0], a[1], b[1]);
            if (from * to > 0 || tl_i_turn(b[0], b[1], a[0]) * tl_i_turn(b[0], b[1], a[1]) > 0)
                continue;
            const tl_box other = tl_i_box_around(b, 2);
            if (tl_i_boxes_touch(&bounds, &other))
                *TL_I_APPEND(builder, &builder->heights, double) =
                    tl_i_between(b[0], b[1], from != to ? from / (from - to) : 0).y;
        }
    }
}

static void close_trapezoid(tl_i_builder *builder, const tl_point *points, uint32_t left,
                            const tl_i_piece *model) {
    open_trapezoid *open = (open_trapezoid *)builder->trapezoids.items + left;
    if (!open->right)
        return;
    tl_i_piece *piece = TL_I_APPEND(builder, &builder->pieces, tl_i_piece);
    *piece = *model;
    piece->count = 4;
    for (uint32_t i = 0; i < 2; i++) {
        const double y = i ? open->bottom : open->top, x = edge_x_at(points + left, y);
        const double right = edge_x_at(points + open->right - 1, y);
        /* Heights are rounded, so the sides may have crossed by now. */
        piece->points[i ? 3 : 0] = tl_i_to_lattice(tl_i_least(x, (x + right) / 2), y);
        piece->points[i ? 2 : 1] = tl_i_to_lattice(tl_i_most(right, (x + right) / 2), y);
    }
    open->right = 0;
}

/* Covers what the polygon winds round between two heights, between which no edges cross. */
static void cover_band(tl_i_builder *builder, const tl_point *points, uint32_t count,
                       const double *heights, const tl_i_piece *model) {
    const double middle = (heights[0] + heights[1]) / 2;
    builder->sides.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if ((points[i].y < middle) != (points[i + 1].y < middle)) {
            const band_side side = {edge_x_at(points + i, middle), i};
            *TL_I_APPEND(builder, &builder->sides, band_side) = side;
        }
    tl_i_sort(&builder->sides, sizeof(band_side), tl_i_compare_doubles);
    const band_side *sides = (const band_side *)builder->sides.items;
    int32_t winding = 0;
    for (uint32_t i = 0, first = 0; i < builder->sides.count; i++) {
        winding += points[sides[i].edge].y < middle ? 1 : -1;
        if (winding || (i + 1 < builder->sides.count && sides[i + 1].x - sides[i].x < 1e-6))
            continue;
        open_trapezoid *open = (open_trapezoid *)builder->trapezoids.items + sides[first].edge;
        if (open->right != sides[i].edge + 1 || open->bottom != heights[0]) {
            close_trapezoid(builder, points, sides[first].edge, model);
            open->right = sides[i].edge + 1;
            open->top = heights[0];
        }
        open->bottom = heights[1];
        first = i + 1;
    }
}

static void split_tangled(tl_i_builder *builder, const tl_point *points, uint32_t count,
                          const tl_i_piece *model) {
    for (uint32_t i = 0; i < count; i++)
        *TL_I_APPEND(builder, &builder->heights, double) = points[i].y;
    if (!tl_i_reserve(builder, &builder->trapezoids, count, sizeof(open_trapezoid)))
        return;
    memset(builder->trapezoids.items, 0, count * sizeof(open_trapezoid));
    tl_i_sort(&builder->heights, sizeof(double), tl_i_compare_doubles);
    const double *heights = (const double *)builder->heights.items;
    for (uint32_t i = 0; i + 1 < builder->heights.count; i++)
        if (heights[i] < heights[i + 1])
            cover_band(builder, points, count, heights + i, model);
    for (uint32_t i = 0; i < count; i++)
        close_trapezoid(builder, points, i, model);
}

/* `points` has room for one more. */
static void split_polygon(tl_i_builder *builder, tl_point *points, uint32_t count,
                          const tl_i_piece *model) {
    count = drop_spikes(points, count);
    if (count < 3)
        return;
    points[count] = points[0];
    find_tangles(builder, points, count);
    if (builder->heights.count)
        split_tangled(builder, points, count, model);
    else
        split_simple(builder, points, count, model);
}

/* ---- Objects ---- */

void tl_i_trace_object(tl_i_builder *builder, const tl_object *object) {
    /* Enough to look round, but not so many that edges get shorter than a pixel or two. */
    const double size = tl_i_least(fabs(object->width), fabs(object->height));
    const uint32_t segments = size < 8 ? 8 : size < 32 ? 16 : 32;
    tl_i_list *list = &builder->points;
    const uint32_t count = tl_object_outline(object, TL_WORLD, segments, NULL, 0);
    list->count = 0;
    if (object->shape != TL_POINT && object->shape != TL_TEXT &&
        tl_i_reserve(builder, list, (size_t)count + 1, sizeof(tl_point)))
        list->count = tl_object_outline(object, TL_WORLD, segments, (tl_point *)list->items, count);
}

void tl_i_split_object(tl_i_builder *builder, tl_shape shape, const tl_i_piece *model) {
    tl_point *points = (tl_point *)builder->points.items;
    const uint32_t count = builder->points.count;
    builder->points.count = 0;
    for (uint32_t i = 0; i < count; i++)
        points[i] = tl_i_to_lattice(points[i].x, points[i].y);
    if (shape != TL_POLYLINE) {
        split_polygon(builder, points, count, model);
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
