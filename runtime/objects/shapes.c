/* Tests objects by their true shapes.
 *
 * In the world, every shape is a union of at most one outline of straight edges and two ellipses.
 * A capsule is the rectangle between its ends and a circle at each; the projection of an isometric
 * map, or an uneven scale, makes those a parallelogram and ellipses. Whether a point is inside an
 * outline follows the even-odd rule. */
#include "shapes.h"

/* The points center + u * cos(t) + v * sin(t). */
typedef struct shape_ellipse {
    tl_point center, u, v;
} shape_ellipse;

typedef struct shape_outline {
    const tl_object *listed; /* whose points these are; or NULL, and they are the corners */
    tl_point corners[4];
    uint32_t count;
    bool closed;
} shape_outline;

typedef struct shape_parts {
    shape_outline outline;
    shape_ellipse ellipses[2];
    uint32_t ellipse_count;
} shape_parts;

static tl_point shape_minus(tl_point a, tl_point b) {
    const tl_point difference = {a.x - b.x, a.y - b.y};
    return difference;
}

static double shape_dot(tl_point a, tl_point b) {
    return a.x * b.x + a.y * b.y;
}

static double shape_cross(tl_point a, tl_point b) {
    return a.x * b.y - a.y * b.x;
}

static tl_point shape_step(tl_point from, tl_point way, double amount) {
    const tl_point to = {from.x + way.x * amount, from.y + way.y * amount};
    return to;
}

bool tl_i_has_inside(const tl_object *object) {
    if (object->shape == TL_POINT || object->shape == TL_POLYLINE)
        return false;
    const tl_box box = tl_object_bounds(object, TL_LOCAL);
    return box.left < box.right && box.top < box.bottom;
}

/* ---- Taking a shape apart ---- */

static void shape_set_corners(shape_outline *outline, const tl_object *object,
                              const tl_box *local) {
    outline->count = 4;
    for (uint32_t i = 0; i < 4; i++)
        outline->corners[i] = tl_apply(&object->transform, tl_i_box_corner(local, i));
}

static void shape_add_curves(shape_parts *parts, const tl_object *object) {
    const tl_transform *to = &object->transform;
    const tl_point radii = tl_i_curve_radii(object);
    const tl_point ends[2] = {radii, {object->width - radii.x, object->height - radii.y}};
    parts->ellipse_count = ends[0].x == ends[1].x && ends[0].y == ends[1].y ? 1 : 2;
    for (uint32_t i = 0; i < parts->ellipse_count; i++) {
        const shape_ellipse ellipse = {tl_apply(to, ends[i]),
                                       {to->xx * radii.x, to->yx * radii.x},
                                       {to->xy * radii.y, to->yy * radii.y}};
        parts->ellipses[i] = ellipse;
    }
    const tl_box wide = {ends[0].x, 0, ends[1].x, object->height};
    const tl_box tall = {0, ends[0].y, object->width, ends[1].y};
    if (parts->ellipse_count == 2)
        shape_set_corners(&parts->outline, object, object->width > object->height ? &wide : &tall);
}

static shape_parts shape_parts_of(const tl_object *object) {
    shape_parts parts;
    parts.outline.listed = NULL;
    parts.outline.count = parts.ellipse_count = 0;
    parts.outline.closed = object->shape != TL_POLYLINE;
    if (object->shape == TL_POLYGON || object->shape == TL_POLYLINE) {
        parts.outline.listed = object;
        parts.outline.count = tl_object_outline(object, TL_WORLD, 0, NULL, 0);
        if (parts.outline.count)
            return parts;
        parts.outline.listed = NULL; /* with no points, it is one at its position */
    }
    if ((object->shape == TL_ELLIPSE || object->shape == TL_CAPSULE) && object->width != 0 &&
        object->height != 0) {
        shape_add_curves(&parts, object);
    } else {
        const tl_box local = tl_object_bounds(object, TL_LOCAL);
        shape_set_corners(&parts.outline, object, &local);
    }
    return parts;
}

static tl_point shape_vertex(const shape_outline *outline, uint32_t index) {
    return outline->listed ? tl_i_outline_point(outline->listed, TL_WORLD, index, outline->count)
                           : outline->corners[index];
}

/* Where the edge that ends at the first point begins. An open outline's has no length. */
static tl_point shape_first_edge_start(const shape_outline *outline) {
    return shape_vertex(outline, outline->closed ? outline->count - 1 : 0);
}

/* ---- Outlines ---- */

/* Whether an edge crosses the ray that leads from a point to the right. */
static bool shape_crosses_ray(tl_point from, tl_point to, tl_point point) {
    return (from.y > point.y) != (to.y > point.y) &&
           point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x);
}

static tl_point shape_nearest_on_edge(tl_point from, tl_point to, tl_point point) {
    const tl_point way = shape_minus(to, from);
    const double along = shape_dot(shape_minus(point, from), way), whole = shape_dot(way, way);
    return along <= 0 ? from : along >= whole ? to : shape_step(from, way, along / whole);
}

static tl_point shape_nearer(tl_point a, tl_point b, tl_point point) {
    const tl_point to_a = shape_minus(a, point), to_b = shape_minus(b, point);
    return shape_dot(to_b, to_b) < shape_dot(to_a, to_a) ? b : a;
}

/* The outline has a point. */
static tl_point shape_nearest_on_outline(const shape_outline *outline, tl_point point) {
    tl_point from = shape_first_edge_start(outline), nearest = from;
    bool inside = false;
    for (uint32_t i = 0; i < outline->count; i++) {
        const tl_point to = shape_vertex(outline, i);
        inside = inside != shape_crosses_ray(from, to, point);
        nearest = shape_nearer(nearest, shape_nearest_on_edge(from, to, point), point);
        from = to;
    }
    return inside && outline->closed ? point : nearest;
}

/* By the separating axis theorem: the axes are those of the box, and the edge's normal. */
static bool shape_edge_meets_box(tl_point from, tl_point to, const tl_box *box) {
    if ((from.x < box->left && to.x < box->left) || (from.x > box->right && to.x > box->right) ||
        (from.y < box->top && to.y < box->top) || (from.y > box->bottom && to.y > box->bottom))
        return false;
    uint32_t on_left = 0, on_right = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const double side =
            shape_cross(shape_minus(to, from), shape_minus(tl_i_box_corner(box, i), from));
        on_left += side < 0;
        on_right += side > 0;
    }
    return on_left < 4 && on_right < 4;
}

/* If no edge meets the box, the box is wholly inside or wholly outside. */
static bool shape_outline_meets_box(const shape_outline *outline, const tl_box *box) {
    const tl_point corner = {box->left, box->top};
    tl_point from = shape_first_edge_start(outline);
    bool inside = false;
    for (uint32_t i = 0; i < outline->count; i++) {
        const tl_point to = shape_vertex(outline, i);
        if (shape_edge_meets_box(from, to, box))
            return true;
        inside = inside != shape_crosses_ray(from, to, corner);
        from = to;
    }
    return inside && outline->closed;
}

/* ---- Ellipses ---- */

/* Takes a point to the space in which the ellipse is the unit circle. */
static tl_point shape_to_circle(const shape_ellipse *ellipse, tl_point point) {
    const tl_point offset = shape_minus(point, ellipse->center);
    const double area = shape_cross(ellipse->u, ellipse->v);
    return tl_i_point(shape_cross(offset, ellipse->v) / area,
                      shape_cross(ellipse->u, offset) / area);
}

static bool shape_ellipse_meets_box(const shape_ellipse *ellipse, const tl_box *box) {
    /* Only the part of the box near the ellipse matters, and that keeps the numbers small. */
    const tl_point center = ellipse->center;
    const double reach_x = fabs(ellipse->u.x) + fabs(ellipse->v.x);
    const double reach_y = fabs(ellipse->u.y) + fabs(ellipse->v.y);
    const tl_box near_part = {
        fmax(box->left, center.x - reach_x), fmax(box->top, center.y - reach_y),
        fmin(box->right, center.x + reach_x), fmin(box->bottom, center.y + reach_y)};
    if (near_part.left > near_part.right || near_part.top > near_part.bottom)
        return false;
    shape_outline quad = {NULL, {{0, 0}, {0, 0}, {0, 0}, {0, 0}}, 4, true};
    for (uint32_t i = 0; i < 4; i++)
        quad.corners[i] = shape_to_circle(ellipse, tl_i_box_corner(&near_part, i));
    const tl_point nearest = shape_nearest_on_outline(&quad, tl_i_point(0, 0));
    return shape_dot(nearest, nearest) <= 1;
}

/* With S = u u' + v v', the nearest point to an outside point p is S (S + t I)^-1 p, for the one
 * t > 0 that puts it on the ellipse (a Lagrange multiplier). A smaller t gives a point outside and
 * a larger one a point inside, so bisection finds it. */
static tl_point shape_nearest_on_ellipse(const shape_ellipse *ellipse, tl_point point) {
    enum { HALVINGS = 64 };
    const tl_point round = shape_to_circle(ellipse, point), u = ellipse->u, v = ellipse->v;
    const tl_point p = shape_minus(point, ellipse->center);
    if (shape_dot(round, round) <= 1)
        return point;
    const double xx = u.x * u.x + v.x * v.x, xy = u.x * u.y + v.x * v.y, yy = u.y * u.y + v.y * v.y;
    if (fabs(xy) + fabs(xx - yy) <= 1e-12 * xx) /* a circle */
        return shape_step(ellipse->center, p, sqrt(xx / shape_dot(p, p)));
    const double determinant = shape_cross(u, v) * shape_cross(u, v); /* of S */
    double low = 0, high = sqrt((xx + yy) * shape_dot(p, p));
    tl_point nearest = p;
    for (int i = 0; i < HALVINGS; i++) {
        const double t = (low + high) / 2, divisor = determinant + t * (xx + yy + t);
        const tl_point q = {((yy + t) * p.x - xy * p.y) / divisor,
                            ((xx + t) * p.y - xy * p.x) / divisor};
        const tl_point on_circle = {shape_dot(u, q), shape_dot(v, q)};
        nearest = shape_step(shape_step(ellipse->center, u, on_circle.x), v, on_circle.y);
        if (shape_dot(on_circle, on_circle) > 1)
            low = t;
        else
            high = t;
    }
    return nearest;
}

/* ---- Whole shapes ---- */

bool tl_i_shape_meets_box(const tl_object *object, const tl_box *box) {
    const shape_parts parts = shape_parts_of(object);
    for (uint32_t i = 0; i < parts.ellipse_count; i++)
        if (shape_ellipse_meets_box(&parts.ellipses[i], box))
            return true;
    return parts.outline.count && shape_outline_meets_box(&parts.outline, box);
}

tl_point tl_i_nearest_on_shape(const tl_object *object, tl_point point) {
    const shape_parts parts = shape_parts_of(object);
    tl_point nearest = {HUGE_VAL, HUGE_VAL};
    if (parts.outline.count)
        nearest = shape_nearest_on_outline(&parts.outline, point);
    for (uint32_t i = 0; i < parts.ellipse_count; i++)
        nearest = shape_nearer(nearest, shape_nearest_on_ellipse(&parts.ellipses[i], point), point);
    return nearest;
}
