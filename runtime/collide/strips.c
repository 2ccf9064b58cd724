/* Trapezoidal decomposition in constant memory, for any polygon: it may cross or touch itself.
 *
 * Every point inside has one nearest edge to its left. So each edge is followed downward on its
 * own, through the "strips" that lie between it and the next edge to its right. A strip ends where
 * either of the two does, or where any other edge comes between them. It is solid if the winding
 * number in it is not 0.
 *
 *         /\
 *        /__\___          The long edge on the left has two strips, since its neighbour changes.
 *       /   /\  \
 *      /___/  \__\
 *
 * Each strip takes two passes over the outline, so the time is quadratic. The compiler, which may
 * allocate, uses a plane sweep instead.
 */
#include "convex.h"

typedef struct strip_edge {
    tl_point top, bottom;
    uint32_t index;
    int32_t direction; /* 1 if the outline goes down it, -1 if up, and 0 if it is level */
} strip_edge;

typedef struct edge_strip {
    strip_edge left, right; /* `right` has a direction of 0 if there is no such edge */
    double top, bottom;
    int32_t winding;
} edge_strip;

static strip_edge strip_edge_between(tl_point from, tl_point to, uint32_t index) {
    const bool down = from.y < to.y;
    const strip_edge edge = {down ? from : to, down ? to : from, index,
                             down            ? 1
                             : from.y > to.y ? -1
                                             : 0};
    return edge;
}

static double strip_edge_x(const strip_edge *edge, double y) {
    return edge->top.x +
           (edge->bottom.x - edge->top.x) * (y - edge->top.y) / (edge->bottom.y - edge->top.y);
}

/* Positive for a point to the right of the edge's line. */
static double right_of_edge(const strip_edge *edge, tl_point point) {
    return tl_i_turn(edge->bottom, edge->top, point);
}

/* Edges that coincide are ordered by their indices, so that just one has the strip beside them. */
static bool edge_is_left_of(const strip_edge *a, const strip_edge *b, double y) {
    const bool coincide = right_of_edge(a, b->top) == 0 && right_of_edge(a, b->bottom) == 0;
    const double apart = coincide ? 0 : strip_edge_x(b, y) - strip_edge_x(a, y);
    return apart != 0 ? apart > 0 : a->index < b->index;
}

/* Sets the strip's winding number and right edge, as they are at a height at which no corner is. */
static void find_strip_side(const tl_i_outline *outline, edge_strip *strip, double y) {
    strip->winding = strip->left.direction;
    strip->right.direction = 0;
    tl_point to = tl_i_traced_point(outline, outline->count - 1);
    for (uint32_t i = 0; i < outline->count; i++) {
        const tl_point from = to;
        to = tl_i_traced_point(outline, i);
        if ((from.y < y) == (to.y < y) || i == strip->left.index)
            continue;
        const strip_edge edge = strip_edge_between(from, to, i);
        if (edge_is_left_of(&edge, &strip->left, y))
            strip->winding += edge.direction;
        else if (!strip->right.direction || edge_is_left_of(&edge, &strip->right, y))
            strip->right = edge;
    }
}

/* Cuts a part of an edge down to where a measure, given at the edge's two ends, is positive. */
static void keep_positive_part(double part[2], double at_top, double at_bottom) {
    if (at_top <= 0 && at_bottom <= 0)
        part[1] = 0;
    else if (at_top < 0)
        part[0] = tl_i_max(part[0], at_top / (at_top - at_bottom));
    else if (at_bottom < 0)
        part[1] = tl_i_min(part[1], at_top / (at_top - at_bottom));
}

/* Ends the strip where an edge first comes into it below `y`, by Cyrus-Beck clipping. */
static void end_strip_at(edge_strip *strip, const strip_edge *edge, double y) {
    double part[2] = {0, 1};
    keep_positive_part(part, edge->top.y - y, edge->bottom.y - y);
    keep_positive_part(part, right_of_edge(&strip->left, edge->top),
                       right_of_edge(&strip->left, edge->bottom));
    if (strip->right.direction)
        keep_positive_part(part, -right_of_edge(&strip->right, edge->top),
                           -right_of_edge(&strip->right, edge->bottom));
    if (part[0] < part[1])
        strip->bottom = tl_i_min(strip->bottom, tl_i_between(edge->top, edge->bottom, part[0]).y);
}

static void find_strip_bottom(const tl_i_outline *outline, edge_strip *strip, double y) {
    strip->bottom = strip->left.bottom.y;
    if (strip->right.direction) {
        const strip_edge *right = &strip->right;
        const double at_top = right_of_edge(&strip->left, right->top);
        const double at_bottom = right_of_edge(&strip->left, right->bottom);
        const bool crosses = at_top >= 0 && at_bottom < 0;
        const double part = crosses ? at_top / (at_top - at_bottom) : 1;
        strip->bottom = tl_i_min(strip->bottom, tl_i_between(right->top, right->bottom, part).y);
    }
    tl_point to = tl_i_traced_point(outline, outline->count - 1);
    for (uint32_t i = 0; i < outline->count; i++) {
        const tl_point from = to;
        to = tl_i_traced_point(outline, i);
        if ((from.y > y || to.y > y) && (from.y < strip->bottom || to.y < strip->bottom)) {
            const strip_edge edge = strip_edge_between(from, to, i);
            end_strip_at(strip, &edge, y);
        }
    }
    strip->bottom = tl_i_max(strip->bottom, strip->top + 1.0 / TL_I_LATTICE_STEPS);
}

/* Heights are rounded, so the sides may have crossed by then. They meet midway instead. */
static void cut_across_strip(const edge_strip *strip, double y, tl_point *left, tl_point *right) {
    const double from = strip_edge_x(&strip->left, y), to = strip_edge_x(&strip->right, y);
    left->x = tl_i_min(from, (from + to) / 2);
    right->x = tl_i_max(to, (from + to) / 2);
    left->y = right->y = y;
}

static void add_strips_of_edge(const tl_i_outline *outline, const strip_edge *edge,
                               tl_i_part_sink *sink) {
    /* Each other edge ends a few strips at most. That bounds the work where numbers are too large
     * to be exact. */
    const uint64_t most_strips = 4 * (uint64_t)outline->count;
    edge_strip strip = {*edge, *edge, edge->top.y, edge->top.y, 0};
    for (uint64_t i = 0;
         i < most_strips && strip.top < edge->bottom.y && strip.top <= sink->area.bottom; i++) {
        const double just_below = strip.top + 0.5 / TL_I_LATTICE_STEPS;
        find_strip_side(outline, &strip, just_below);
        find_strip_bottom(outline, &strip, just_below);
        if (strip.winding && strip.right.direction) {
            tl_point corners[4];
            cut_across_strip(&strip, strip.top, &corners[0], &corners[1]);
            cut_across_strip(&strip, strip.bottom, &corners[3], &corners[2]);
            sink->add(sink, corners, 4);
        }
        strip.top = strip.bottom;
    }
}

void tl_i_cut_into_strips(const tl_i_outline *outline, tl_i_part_sink *sink) {
    const tl_box *area = &sink->area;
    tl_point to = tl_i_traced_point(outline, outline->count - 1);
    for (uint32_t i = 0; i < outline->count; i++) {
        const tl_point from = to;
        to = tl_i_traced_point(outline, i);
        const strip_edge edge = strip_edge_between(from, to, i);
        if (edge.direction && edge.bottom.y >= area->top && tl_i_min(from.x, to.x) <= area->right)
            add_strips_of_edge(outline, &edge, sink);
    }
}
