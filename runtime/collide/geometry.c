/* Rounding to the lattice, and normalizing convex polygons. geometry.h has the conventions. */
#include "geometry.h"

#include <string.h>

/* Two edges each work out their crossing, with errors of their own. Crossings often lie exactly
 * midway between lattice points, so the tipping point of the rounding is a little off the middle.
 */
static double lattice_round(double value) {
    const double about_half = 0.50012345, limit = 1e14;
    if (!(value > -limit))
        return -limit;
    if (value >= limit)
        return limit;
    return floor(value * TL_I_LATTICE_STEPS + about_half) / TL_I_LATTICE_STEPS;
}

tl_point tl_i_to_lattice(double x, double y) {
    const tl_point point = {lattice_round(x), lattice_round(y)};
    return point;
}

tl_point tl_i_between(tl_point from, tl_point to, double part) {
    return tl_i_to_lattice(from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part);
}

double tl_i_area(const tl_point *points, uint32_t count) {
    double area = 0;
    for (uint32_t i = 2; i < count; i++)
        area += tl_i_turn(points[0], points[i - 1], points[i]);
    return area;
}

void tl_i_reverse(tl_point *points, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const tl_point point = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = point;
    }
}

tl_box tl_i_box_around(const tl_point *points, uint32_t count) {
    tl_box box = {points[0].x, points[0].y, points[0].x, points[0].y};
    for (uint32_t i = 1; i < count; i++) {
        box.left = tl_i_min(box.left, points[i].x);
        box.top = tl_i_min(box.top, points[i].y);
        box.right = tl_i_max(box.right, points[i].x);
        box.bottom = tl_i_max(box.bottom, points[i].y);
    }
    return box;
}

bool tl_i_normalize_polygon(tl_i_polygon *polygon) {
    tl_point *points = polygon->points;
    uint32_t count = polygon->count;
    for (uint32_t i = 0; i < count; i++)
        points[i] = tl_i_to_lattice(points[i].x, points[i].y);
    if (count > 2) {
        if (tl_i_area(points, count) < 0)
            tl_i_reverse(points, count);
        /* Dropping a corner that is not convex only adds area, so it opens no crack. */
        for (uint32_t i = 0; i < count && count > 2;) {
            const tl_point before = points[i ? i - 1 : count - 1];
            if (tl_i_turn(before, points[i], points[i + 1 < count ? i + 1 : 0]) > 0) {
                i++;
                continue;
            }
            memmove(points + i, points + i + 1, (--count - i) * sizeof *points);
            i = 0;
        }
        if (count < 3)
            return false;
    } else if (count < 2 || tl_i_same_point(points[0], points[1])) {
        return false;
    }
    polygon->count = count;
    polygon->bounds = tl_i_box_around(points, count);
    return true;
}

bool tl_i_polygon_is_box(const tl_i_polygon *polygon) {
    const tl_box *box = &polygon->bounds;
    return polygon->count == 4 &&
           tl_i_area(polygon->points, 4) == 2 * (box->right - box->left) * (box->bottom - box->top);
}
