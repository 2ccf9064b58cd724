/* The outlines and bounds of objects. */
#include "internal.h"

#include <math.h>
#include <string.h>

static tl_box outline_box(const tl_object *object) {
    const tl_point size = {object->width, object->height};
    tl_point corner = {0, 0};
    if (object->shape == TL_TILE) {
        const tl_i_tile tile = tl_i_tile_of(object->level, object->gid);
        const tl_point offset = tl_i_tile_offset(&tile, size);
        corner = tl_i_align(object->level, &tile, TL_ALIGN_UNSPECIFIED, size);
        corner.x += offset.x;
        corner.y = corner.y + offset.y - size.y;
    }
    const tl_box box = {corner.x, corner.y, corner.x + size.x, corner.y + size.y};
    return box;
}

static tl_point outline_radii(const tl_object *object) {
    tl_point radii = {object->width / 2.0, object->height / 2.0};
    if (object->shape == TL_CAPSULE)
        radii.x = radii.y = radii.x < radii.y ? radii.x : radii.y;
    return radii;
}

/* A capsule is two half circles, each with both of its end points. */
static tl_point outline_curve_point(const tl_object *object, uint32_t index, uint32_t count) {
    const tl_point radii = outline_radii(object);
    tl_point center = {object->width / 2.0, object->height / 2.0};
    double degrees = 360.0 * index / count;
    if (object->shape == TL_CAPSULE && object->width != object->height) {
        const bool second = index >= count / 2;
        const uint32_t first = second ? count / 2 : 0, end = second ? count : count / 2;
        degrees = 180.0 * (index - first) / (end - first - 1) + (second ? 180 : 0) -
                  (object->width > object->height ? 90 : 0);
        center.x = second ? radii.x : object->width - radii.x;
        center.y = second ? radii.y : object->height - radii.y;
    }
    const tl_point way = tl_i_direction(degrees);
    const tl_point point = {center.x + radii.x * way.x, center.y + radii.y * way.y};
    return point;
}

static bool outline_is_curve(const tl_object *object) {
    return object->shape == TL_ELLIPSE || object->shape == TL_CAPSULE;
}

/* Stores points, and encloses them all in `bounds` where that is given. */
static uint32_t outline_trace(const tl_object *object, tl_space space, uint32_t segments,
                              tl_point *points, uint32_t capacity, tl_box *bounds) {
    if (object->shape == TL_NO_OBJECT)
        return 0;
    const tl_file *file = object->level->file;
    const bool listed = object->shape == TL_POLYGON || object->shape == TL_POLYLINE;
    const tl_span span = TL_SPAN(file, points, TL_RECORD(file, objects, object->index)->detail);
    const tl_box box = outline_box(object);
    uint32_t count = listed ? span.count : object->shape == TL_POINT ? 1 : 4;
    if (outline_is_curve(object))
        count = segments == 0 ? 32 : segments < 4 ? 4 : segments;
    for (uint32_t i = 0; i < count && (bounds || i < capacity); i++) {
        const tl_point_record *record = TL_RECORD(file, points, span.first + i);
        tl_point point = {record->x, record->y};
        if (!listed)
            point = outline_is_curve(object) ? outline_curve_point(object, i, count)
                                             : tl_i_box_corner(&box, i);
        if (space == TL_WORLD)
            point = tl_apply(&object->transform, point);
        if (bounds)
            tl_i_enclose(bounds, point);
        else
            points[i] = point;
    }
    return count;
}

uint32_t tl_object_outline(const tl_object *object, tl_space space, uint32_t segments,
                           tl_point *points, uint32_t capacity) {
    return outline_trace(object, space, segments, points, capacity, NULL);
}

/* Exact, not that of a tessellation: the box of the centres, grown by the reach of the curve. */
static tl_box outline_curve_bounds(const tl_object *object, const tl_transform *to) {
    const tl_point radii = outline_radii(object);
    const tl_box centers = {radii.x, radii.y, object->width - radii.x, object->height - radii.y};
    const double reach_x = hypot(to->xx * radii.x, to->xy * radii.y);
    const double reach_y = hypot(to->yx * radii.x, to->yy * radii.y);
    const tl_box inner = tl_i_apply_box(to, &centers);
    const tl_box box = {inner.left - reach_x, inner.top - reach_y, inner.right + reach_x,
                        inner.bottom + reach_y};
    return box;
}

tl_box tl_object_bounds(const tl_object *object, tl_space space) {
    if (outline_is_curve(object))
        return outline_curve_bounds(object, space == TL_WORLD ? &object->transform : &tl_i_unmoved);
    tl_box bounds = TL_I_NO_BOX;
    if (!outline_trace(object, space, 0, NULL, 0, &bounds))
        memset(&bounds, 0, sizeof bounds);
    return bounds;
}
