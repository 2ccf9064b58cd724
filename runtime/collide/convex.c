/* Traces an object's outline, and chooses how to cut it into convex polygons. */
#include "convex.h"

#include "../level/internal.h"

/* Ear clipping takes quadratic time however little of the polygon is wanted. */
enum { CUT_MOST_EAR_CORNERS = 32 };

static double snap_to_grid_line(double value, double step) {
    const double line = floor(value / step + 0.5) * step;
    return fabs(value - line) < 0.5 ? line : value;
}

/* An axis is not snapped if the shape could vanish. A polyline may flatten: it must snap like those
 * that it meets, or they would come apart. */
static void choose_snapping(tl_i_outline *outline) {
    tl_box box = TL_I_NO_BOX;
    for (uint32_t i = 0; i < outline->count; i++)
        tl_i_enclose(&box,
                     tl_apply(&outline->space.from_pixels,
                              tl_i_outline_point(outline->object, TL_WORLD, i, outline->count)));
    const bool wide = box.right - box.left >= 1, tall = box.bottom - box.top >= 1;
    const bool is_line = outline->object->shape == TL_POLYLINE;
    outline->snap_x = wide || (is_line && tall);
    outline->snap_y = tall || (is_line && wide);
}

/* Enough to look round, but not so many that edges get shorter than a pixel or two. */
uint32_t tl_i_curve_segments(const tl_object *shape) {
    const double size = tl_i_min(fabsf(shape->width), fabsf(shape->height));
    return size < 8 ? 8 : size < 32 ? 16 : 32;
}

tl_i_outline tl_i_trace_object(const tl_object *object, const tl_i_drawing_space *space) {
    const tl_shape shape = object->shape;
    tl_i_outline outline;
    memset(&outline, 0, sizeof outline);
    outline.object = object;
    if (shape != TL_POINT && shape != TL_TEXT)
        outline.count = tl_object_outline(object, TL_WORLD, tl_i_curve_segments(object), NULL, 0);
    if (space && (shape == TL_RECTANGLE || shape == TL_POLYGON || shape == TL_POLYLINE)) {
        outline.space = *space;
        choose_snapping(&outline);
    }
    return outline;
}

tl_point tl_i_traced_point(const tl_i_outline *outline, uint32_t index) {
    if (outline->points)
        return outline->points[index];
    tl_point point = tl_i_outline_point(outline->object, TL_WORLD, index, outline->count);
    if (outline->snap_x || outline->snap_y) {
        const tl_i_drawing_space *space = &outline->space;
        point = tl_apply(&space->from_pixels, point);
        if (outline->snap_x)
            point.x = snap_to_grid_line(point.x, space->cell_size.x);
        if (outline->snap_y)
            point.y = snap_to_grid_line(point.y, space->cell_size.y);
        point = tl_apply(&space->to_pixels, point);
    }
    return tl_i_to_lattice(point.x, point.y);
}

static void cut_into_segments(const tl_i_outline *outline, tl_i_part_sink *sink) {
    tl_point ends[2] = {{0, 0}, tl_i_traced_point(outline, 0)};
    for (uint32_t i = 1; i < outline->count; i++) {
        ends[0] = ends[1];
        ends[1] = tl_i_traced_point(outline, i);
        const tl_box bounds = tl_i_box_around(ends, 2);
        if (tl_i_boxes_touch(&bounds, &sink->area))
            sink->add(sink, ends, 2);
    }
}

static void cut_small_polygon(const tl_i_outline *outline, tl_i_part_sink *sink) {
    tl_point points[CUT_MOST_EAR_CORNERS + 1];
    tl_i_outline stored = *outline;
    for (uint32_t i = 0; i < outline->count; i++)
        points[i] = tl_i_traced_point(outline, i);
    stored.points = points;
    if (outline->object->shape == TL_RECTANGLE || outline->object->shape == TL_TILE)
        sink->add(sink, points, stored.count);
    else if (!tl_i_cut_into_ears(points, &stored.count, sink))
        tl_i_cut_into_strips(&stored, sink);
}

void tl_i_cut_outline(const tl_i_outline *outline, tl_i_part_sink *sink) {
    if (!outline->count)
        return;
    if (outline->object->shape == TL_POLYLINE)
        cut_into_segments(outline, sink);
    else if (outline->count <= CUT_MOST_EAR_CORNERS)
        cut_small_polygon(outline, sink);
    else
        tl_i_cut_by_windows(outline, sink);
}
