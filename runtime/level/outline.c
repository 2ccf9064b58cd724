/* The outlines and bounds of objects. Each is worked out in the object's local space, whose origin
 * is its position, and then taken to the world by its transform. Curves become polygons on request.
 */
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

tl_point tl_i_curve_radii(const tl_object *object) {
    tl_point radii = {object->width / 2.0, object->height / 2.0};
    if (object->shape == TL_CAPSULE)
        radii.x = radii.y = radii.x < radii.y ? radii.x : radii.y;
    return radii;
}

/* A capsule is two half circles, each with both of its end points. */
static tl_point outline_curve_point(const tl_object *object, uint32_t index, uint32_t count) {
    const tl_point radii = tl_i_curve_radii(object);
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

static bool outline_is_listed(const tl_object *object) {
    return object->shape == TL_POLYGON || object->shape == TL_POLYLINE;
}

static tl_span outline_listed_points(const tl_object *object) {
    const tl_span points = {object->first_detail, object->detail_count};
    return TL_SPAN(object->file, points, points);
}

static uint32_t outline_point_count(const tl_object *object, uint32_t segments) {
    enum { DEFAULT_SEGMENTS = 32, FEWEST_SEGMENTS = 4 };
    if (object->shape == TL_NO_OBJECT)
        return 0;
    if (outline_is_listed(object))
        return outline_listed_points(object).count;
    if (!outline_is_curve(object))
        return object->shape == TL_POINT ? 1 : 4;
    if (segments == 0)
        return DEFAULT_SEGMENTS;
    return segments < FEWEST_SEGMENTS ? (uint32_t)FEWEST_SEGMENTS : segments;
}

tl_point tl_i_outline_point(const tl_object *object, tl_space space, uint32_t index,
                            uint32_t count) {
    tl_point point;
    if (outline_is_listed(object)) {
        const tl_point_record *record =
            TL_HOT_RECORD(object->file, points, outline_listed_points(object).first + index);
        point = tl_i_point((double)record->x * object->stretch_x,
                           (double)record->y * object->stretch_y);
    } else if (outline_is_curve(object)) {
        point = outline_curve_point(object, index, count);
    } else {
        const tl_box box = outline_box(object);
        point = tl_i_box_corner(&box, index);
    }
    return space == TL_WORLD ? tl_apply(&object->transform, point) : point;
}

uint32_t tl_object_outline(const tl_object *object, tl_space space, uint32_t segments,
                           tl_point *points, uint32_t capacity) {
    const uint32_t count = outline_point_count(object, segments);
    for (uint32_t i = 0; i < count && i < capacity; i++)
        points[i] = tl_i_outline_point(object, space, i, count);
    return count;
}

/* Exact, not that of a tessellation: the box of the centres, grown by the reach of the curve. */
static tl_box outline_curve_bounds(const tl_object *object, const tl_transform *to) {
    const tl_point radii = tl_i_curve_radii(object);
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
        return outline_curve_bounds(object, space == TL_WORLD ? &object->transform
                                                              : &tl_i_identity_transform);
    tl_box bounds = TL_I_NO_BOX;
    const uint32_t count = outline_point_count(object, 0);
    for (uint32_t i = 0; i < count; i++)
        tl_i_enclose(&bounds, tl_i_outline_point(object, space, i, count));
    if (count == 0)
        memset(&bounds, 0, sizeof bounds);
    return bounds;
}
