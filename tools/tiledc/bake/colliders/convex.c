/* Cuts polygons and curves into convex pieces. */
#include "bake/colliders/colliders.h"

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

typedef struct tangle {
    tl_i_builder *builder;
    const tl_i_piece *model;
    const tl_point *points; /* the first is repeated at the end */
    uint32_t count;
    ARRAY(double) heights;
    ARRAY(band_side) sides;
    open_trapezoid *open; /* for each edge */
} tangle;

static int compare_heights(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static int compare_sides(const void *a, const void *b) {
    const band_side *left = a, *right = b;
    return left->x != right->x ? COMPARE(left->x, right->x) : COMPARE(left->edge, right->edge);
}

static double edge_x_at(const tl_point *edge, double y) {
    return edge[0].x + (edge[1].x - edge[0].x) * (y - edge[0].y) / (edge[1].y - edge[0].y);
}

/* Lists the heights at which edges that are not neighbours meet. */
static void find_crossings(tangle *work) {
    for (uint32_t i = 2; i < work->count; i++) {
        const tl_point *a = work->points + i;
        const tl_box bounds = tl_i_box_around(a, 2);
        for (const tl_point *b = work->points + (i == work->count - 1); b < a - 1; b++) {
            const double from = tl_i_turn(a[0], a[1], b[0]), to = tl_i_turn(a[0], a[1], b[1]);
            if (from * to > 0 || tl_i_turn(b[0], b[1], a[0]) * tl_i_turn(b[0], b[1], a[1]) > 0)
                continue;
            const tl_box other = tl_i_box_around(b, 2);
            if (tl_i_boxes_touch(&bounds, &other))
                ARRAY_ADD(work->heights,
                          tl_i_between(b[0], b[1], from != to ? from / (from - to) : 0).y);
        }
    }
}

static void close_trapezoid(tangle *work, uint32_t left) {
    open_trapezoid *open = &work->open[left];
    if (!open->right)
        return;
    tl_i_piece *part = TL_I_APPEND(work->builder, &work->builder->pieces, tl_i_piece);
    *part = *work->model;
    part->count = 4;
    for (uint32_t i = 0; i < 2; i++) {
        const double y = i ? open->bottom : open->top, x = edge_x_at(work->points + left, y);
        const double right = edge_x_at(work->points + open->right - 1, y);
        /* Heights are rounded, so the sides may have crossed by now. */
        part->points[i ? 3 : 0] = tl_i_to_lattice(fmin(x, (x + right) / 2), y);
        part->points[i ? 2 : 1] = tl_i_to_lattice(fmax(right, (x + right) / 2), y);
    }
    open->right = 0;
}

/* Covers what the polygon winds round between two heights, between which no edges cross. */
static void cover_band(tangle *work, double top, double bottom) {
    const tl_point *points = work->points;
    const double middle = (top + bottom) / 2;
    work->sides.count = 0;
    for (uint32_t i = 0; i < work->count; i++)
        if ((points[i].y < middle) != (points[i + 1].y < middle))
            ARRAY_ADD(work->sides, (band_side){edge_x_at(points + i, middle), i});
    ARRAY_SORT(work->sides, compare_sides);
    const band_side *sides = work->sides.items;
    int32_t winding = 0;
    for (size_t i = 0, first = 0; i < work->sides.count; i++) {
        winding += points[sides[i].edge].y < middle ? 1 : -1;
        if (winding || (i + 1 < work->sides.count && sides[i + 1].x - sides[i].x < 1e-6))
            continue;
        open_trapezoid *open = &work->open[sides[first].edge];
        if (open->right != sides[i].edge + 1 || open->bottom != top) {
            close_trapezoid(work, sides[first].edge);
            open->right = sides[i].edge + 1;
            open->top = top;
        }
        open->bottom = bottom;
        first = i + 1;
    }
}

static void split_tangled(tangle *work) {
    work->open = allocate(work->count, sizeof *work->open);
    for (uint32_t i = 0; i < work->count; i++)
        ARRAY_ADD(work->heights, work->points[i].y);
    ARRAY_SORT(work->heights, compare_heights);
    const double *heights = work->heights.items;
    for (size_t i = 1; i < work->heights.count; i++)
        if (heights[i - 1] < heights[i])
            cover_band(work, heights[i - 1], heights[i]);
    for (uint32_t i = 0; i < work->count; i++)
        close_trapezoid(work, i);
}

/* `points` has room for one more. */
static void split_polygon(tl_i_builder *builder, tl_point *points, uint32_t count,
                          const tl_i_piece *model) {
    tangle work = {
        .builder = builder, .model = model, .points = points, .count = drop_spikes(points, count)};
    if (work.count < 3)
        return;
    points[work.count] = points[0];
    find_crossings(&work);
    if (work.heights.count)
        split_tangled(&work);
    else
        split_simple(builder, points, work.count, model);
}

/* ---- Objects ---- */

void trace_object(tl_i_builder *builder, const tl_object *shape) {
    /* Enough to look round, but not so many that edges get shorter than a pixel or two. */
    const double size = fminf(fabsf(shape->width), fabsf(shape->height));
    const uint32_t segments = size < 8 ? 8 : size < 32 ? 16 : 32;
    tl_i_list *list = &builder->points;
    const uint32_t count = tl_object_outline(shape, TL_WORLD, segments, NULL, 0);
    list->count = 0;
    if (shape->shape != TL_POINT && shape->shape != TL_TEXT &&
        tl_i_reserve(builder, list, (size_t)count + 1, sizeof(tl_point)))
        list->count = tl_object_outline(shape, TL_WORLD, segments, list->items, count);
}

void split_outline(tl_i_builder *builder, tl_shape shape, const tl_i_piece *model) {
    tl_point *points = builder->points.items;
    const uint32_t count = builder->points.count;
    builder->points.count = 0;
    for (uint32_t i = 0; i < count; i++)
        points[i] = tl_i_to_lattice(points[i].x, points[i].y);
    if (shape != TL_POLYLINE) {
        split_polygon(builder, points, count, model);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        tl_i_piece *part = TL_I_APPEND(builder, &builder->pieces, tl_i_piece);
        *part = *model;
        part->points[0] = points[i - 1];
        part->points[1] = points[i];
        part->count = 2;
    }
}
