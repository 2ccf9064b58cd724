/* Walks a distance along an object's outline, edge by edge. */
#include "shapes.h"

enum { ALONG_CURVE_SEGMENTS = 128 };

typedef struct along_edge {
    tl_point from, to;
    double length;
} along_edge;

static along_edge along_edge_at(const tl_object *object, uint32_t index, uint32_t point_count) {
    along_edge edge;
    edge.from = tl_i_outline_point(object, TL_WORLD, index, point_count);
    edge.to = tl_i_outline_point(object, TL_WORLD, (index + 1) % point_count, point_count);
    edge.length = tl_i_distance(edge.from, edge.to);
    return edge;
}

tl_waypoint tl_point_along(const tl_object *object, double distance) {
    tl_waypoint way = {{0, 0}, {0, 0}, 0};
    if (!object)
        return way;
    const uint32_t count = tl_object_outline(object, TL_WORLD, ALONG_CURVE_SEGMENTS, NULL, 0);
    const bool closed = object->shape != TL_POLYLINE;
    const uint32_t edge_count = closed || !count ? count : count - 1;
    way.position = count ? tl_i_outline_point(object, TL_WORLD, 0, count) : object->position;
    for (uint32_t i = 0; i < edge_count; i++)
        way.length += along_edge_at(object, i, count).length;
    if (closed && way.length > 0) {
        distance = fmod(distance, way.length);
        distance += distance < 0 ? way.length : 0;
    }
    distance = distance > 0 ? distance : 0; /* NaN counts as 0 */
    for (uint32_t i = 0; i < edge_count && distance >= 0; i++) {
        const along_edge edge = along_edge_at(object, i, count);
        if (!(edge.length > 0))
            continue;
        way.direction = tl_i_point((edge.to.x - edge.from.x) / edge.length,
                                   (edge.to.y - edge.from.y) / edge.length);
        way.position = distance < edge.length ? tl_i_point(edge.from.x + way.direction.x * distance,
                                                           edge.from.y + way.direction.y * distance)
                                              : edge.to;
        distance -= edge.length;
    }
    return way;
}
