/* Cuts up a large polygon one small window at a time, so that strips.c never sees much of it.
 *
 * Within a window, nothing changes if a corner is dropped that lies beyond the same side of it as
 * both its neighbours do (their Cohen-Sutherland outcodes share a bit). One pass over the outline
 * so leaves a small polygon, whose strips are then clipped to the window.
 *
 *       /\/\   +------+  /\            .   +------+   .
 *     /\    \/\|/\    |\/  \           |\__|/\    |__/|
 *     |        |  \/\/|    |     ->    |   |  \/\/|   |
 *     |        +------+    |           |   +------+   |
 *     +--------------------+           +--------------+
 *
 * A window that leaves too many corners is halved, as in a k-d tree.
 */
#include "convex.h"

#include "../level/internal.h"

/* A window reaches at least one step beyond the area that is wanted, and ends on whole steps, so
 * that a query which moves a little meets the same parts. */
enum { CROP_MOST_CORNERS = 128, CROP_WINDOW_STEP = 32 };

typedef struct polygon_cropping {
    tl_i_part_sink clipping; /* first, so that a sink leads back here. Its area is the window. */
    tl_i_part_sink *sink;
    const tl_i_outline *outline;
    tl_point kept[CROP_MOST_CORNERS];
} polygon_cropping;

enum { BEYOND_NONE = 0, BEYOND_LEFT = 1, BEYOND_TOP = 2, BEYOND_RIGHT = 4, BEYOND_BOTTOM = 8 };

static uint32_t sides_beyond(const tl_box *window, tl_point point) {
    const int across = point.x < window->left    ? BEYOND_LEFT
                       : point.x > window->right ? BEYOND_RIGHT
                                                 : BEYOND_NONE;
    const int down = point.y < window->top      ? BEYOND_TOP
                     : point.y > window->bottom ? BEYOND_BOTTOM
                                                : BEYOND_NONE;
    return (uint32_t)(across | down);
}

/* Gives how many corners matter within a window, and stores as many as fit. */
static uint32_t crop_outline(polygon_cropping *cropping, const tl_box *window) {
    const tl_i_outline *outline = cropping->outline;
    tl_point point = tl_i_traced_point(outline, 0);
    uint32_t count = 0, last_kept = 0, sides = sides_beyond(window, point);
    for (uint32_t i = 1; i <= outline->count; i++) {
        const tl_point next = tl_i_traced_point(outline, i < outline->count ? i : 0);
        const uint32_t next_sides = sides_beyond(window, next);
        if (!(last_kept & sides & next_sides)) {
            if (count < CROP_MOST_CORNERS)
                cropping->kept[count] = point;
            count++;
            last_kept = sides;
        }
        point = next;
        sides = next_sides;
    }
    return count;
}

/* One step of Sutherland-Hodgman clipping: keeps what lies to the right of the line from a to b. It
 * adds at most one corner. */
static uint32_t clip_to_side(tl_point *corners, uint32_t count, tl_point a, tl_point b) {
    tl_point clipped[2 * TL_I_POLYGON_POINTS];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tl_point from = corners[i], to = corners[(i + 1) % count];
        const double before = tl_i_turn(a, b, from), after = tl_i_turn(a, b, to);
        if (before >= 0)
            clipped[kept++] = from;
        if ((before < 0 && after > 0) || (before > 0 && after < 0)) {
            const double part = before / (before - after);
            clipped[kept++] =
                tl_i_point(from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part);
        }
    }
    kept = kept <= count ? kept : count + 1; /* more only where numbers are too large to be exact */
    memcpy(corners, clipped, kept * sizeof *corners);
    return kept;
}

static void add_clipped_strip(tl_i_part_sink *clipping, const tl_point *strip, uint32_t count) {
    tl_i_part_sink *sink = ((polygon_cropping *)clipping)->sink;
    tl_point corners[TL_I_POLYGON_POINTS];
    TL_I_ASSERT(count == 4);
    memcpy(corners, strip, count * sizeof *strip);
    for (uint32_t side = 0; side < 4; side++)
        count = clip_to_side(corners, count, tl_i_box_corner(&clipping->area, side),
                             tl_i_box_corner(&clipping->area, (side + 1) % 4));
    if (count > 2)
        sink->add(sink, corners, count);
}

/* Across the longer side, on a whole pixel. False if the window is too small. */
static bool halve_window(tl_box window, tl_box halves[2]) {
    const double width = window.right - window.left, height = window.bottom - window.top;
    halves[0] = halves[1] = window;
    if (width > height)
        halves[0].right = halves[1].left = window.left + floor(width / 2);
    else
        halves[0].bottom = halves[1].top = window.top + floor(height / 2);
    return tl_i_max(width, height) >= 2;
}

static void cut_in_window(polygon_cropping *cropping, tl_box window) {
    tl_i_outline outline = *cropping->outline;
    const uint32_t count = crop_outline(cropping, &window);
    tl_box halves[2];
    if (count <= CROP_MOST_CORNERS) {
        outline.points = cropping->kept;
        outline.count = count;
    } else if (halve_window(window, halves)) {
        /* Halving is no use where most edges are so long that both halves hold them. */
        const uint64_t both =
            (uint64_t)crop_outline(cropping, &halves[0]) + crop_outline(cropping, &halves[1]);
        if (both <= (uint64_t)count + count / 4) {
            cut_in_window(cropping, halves[0]);
            cut_in_window(cropping, halves[1]);
            return;
        }
    }
    cropping->clipping.area = window;
    tl_i_cut_into_strips(&outline, &cropping->clipping);
}

static tl_box bounds_of_outline(const tl_i_outline *outline) {
    tl_box bounds = TL_I_NO_BOX;
    for (uint32_t i = 0; i < outline->count; i++)
        tl_i_enclose(&bounds, tl_i_traced_point(outline, i));
    return bounds;
}

static double window_edge(double edge, double steps_out) {
    const double step = CROP_WINDOW_STEP;
    return (floor(edge / step) + steps_out) * step;
}

void tl_i_cut_by_windows(const tl_i_outline *outline, tl_i_part_sink *sink) {
    const tl_box *area = &sink->area;
    const tl_box bounds = bounds_of_outline(outline);
    if (!tl_i_boxes_touch(area, &bounds))
        return;
    const tl_box window = {window_edge(tl_i_max(area->left, bounds.left), -1),
                           window_edge(tl_i_max(area->top, bounds.top), -1),
                           window_edge(tl_i_min(area->right, bounds.right), 2),
                           window_edge(tl_i_min(area->bottom, bounds.bottom), 2)};
    polygon_cropping cropping;
    cropping.clipping.add = add_clipped_strip;
    cropping.sink = sink;
    cropping.outline = outline;
    cut_in_window(&cropping, window);
}
