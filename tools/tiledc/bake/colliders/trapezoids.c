/* Cuts a polygon that crosses or touches itself into level trapezoids. */
#include "bake/colliders/convex.h"

#include "support/memory.h"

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
    polygon_array *parts;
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
    ARRAY_ADD(*work->parts, (tl_i_polygon){.count = 4});
    tl_i_polygon *part = ARRAY_LAST(*work->parts);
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

void split_into_trapezoids(const tl_point *points, uint32_t count, polygon_array *parts) {
    tangle work = {.parts = parts, .points = points, .count = count};
    find_crossings(&work);
    split_tangled(&work);
}
