/* Sweeps a box against a convex polygon, by the separating axis test extended over time.
 *
 * The box meets the polygon where its middle meets their Minkowski sum: the polygon grown by the
 * box. That sum is convex, and lies behind one plane for each edge of either shape. So the middle's
 * path is clipped against each plane in turn (Cyrus-Beck clipping). It is inside from the last time
 * that it goes behind a plane until the first time that it comes out of one.
 *
 * Hits are judged and ordered as if the box were smaller by the "slop" on every side. That box
 * stays clear of whatever the real one slides along, so it never meets the seam between two tiles,
 * or the tip of a slope. The time that is reported is still the real box's.
 */
#include "contact.h"

/* Of a pixel. Not a step of the lattice, or rounding would decide whether a rise of one step is a
 * wall. A thin sweep's only has to absorb the rounding of doubles. */
#define CONTACT_SLOPS_IN_PIXEL 60
#define CONTACT_THIN_SLOP_DIVISOR 16384

enum { BOX_SIDE_TOP, BOX_SIDE_BOTTOM, BOX_SIDE_LEFT, BOX_SIDE_RIGHT, BOX_SIDES };

double tl_i_place_sweep(tl_i_sweep *sweep, const tl_transform *to_world) {
    const double pixel = sqrt(fabs(to_world->xx * to_world->yy - to_world->xy * to_world->yx));
    const double slop = pixel / CONTACT_SLOPS_IN_PIXEL;
    sweep->to_world = *to_world;
    sweep->thin = sweep->half.x <= slop || sweep->half.y <= slop;
    sweep->slop = sweep->thin ? slop / CONTACT_THIN_SLOP_DIVISOR : slop;
    return slop;
}

/* A thin sweep that runs exactly along a plane is inside a polygon that lies to the right of it, or
 * below a level one. So it is inside exactly one of two polygons that share an edge. */
static bool faces_right_or_down(const tl_transform *to_world, tl_point normal) {
    const double right = normal.x * to_world->xx + normal.y * to_world->yx;
    const double down = normal.x * to_world->xy + normal.y * to_world->yy;
    return right + down * 1e-6 > 0;
}

/* Clips the path against one plane. `gap` is from the polygon to the box along `normal`, at time 0.
 * A plane that is no face only touches the Minkowski sum at a corner, and so gives no normal. */
static void clip_to_plane(const tl_i_sweep *sweep, tl_i_contact *contact, tl_point normal,
                          double gap, bool is_face) {
    const double speed = normal.x * sweep->motion.x + normal.y * sweep->motion.y;
    const double slop = sweep->slop * (fabs(normal.x) + fabs(normal.y));
    const double inside_from = sweep->thin ? -slop : sweep->escaping ? 0 : slop; /* a depth */
    const bool outside = gap >= -slop;
    if (is_face && -gap < contact->depth) {
        contact->depth = -gap;
        contact->nearest = normal;
    }
    if (fabs(speed) <= slop * 1e-6) { /* parallel to the plane */
        contact->missed |=
            sweep->thin ? gap > slop || (outside && faces_right_or_down(&sweep->to_world, normal))
                        : outside;
    } else if (speed > 0) { /* coming out */
        contact->missed |= outside;
        contact->leave = tl_i_min(contact->leave, (gap + inside_from) / -speed);
    } else if (outside) { /* going in */
        const double rank = (gap + slop) / -speed;
        contact->enter = tl_i_max(contact->enter, (gap + inside_from) / -speed);
        contact->time = tl_i_max(contact->time, gap / -speed);
        if (is_face && rank > contact->rank) {
            contact->rank = rank;
            contact->gap = gap;
            contact->normal = normal;
        }
    }
}

/* The side of its bounding box that a level or upright edge lies on, given its direction. */
static uint32_t side_along(double x, double y) {
    if (y == 0)
        return x < 0 ? BOX_SIDE_BOTTOM : BOX_SIDE_TOP;
    return y > 0 ? BOX_SIDE_RIGHT : BOX_SIDE_LEFT;
}

tl_i_contact tl_i_find_contact(const tl_i_sweep *sweep, const tl_i_polygon *polygon) {
    const tl_transform *to_world = &sweep->to_world;
    const tl_point half = sweep->half;
    const bool mirrored = to_world->xx * to_world->yy < to_world->xy * to_world->yx;
    const double winding = mirrored ? -1 : 1;
    tl_i_contact contact = {false, 0, HUGE_VAL, 0, -1, 0, {0, 0}, HUGE_VAL, {0, 0}};
    tl_point points[TL_I_POLYGON_POINTS] = {{0, 0}}; /* from the box's middle */
    for (uint32_t i = 0; i < polygon->count; i++) {
        points[i] = tl_apply(to_world, polygon->points[i]);
        points[i].x -= sweep->middle.x;
        points[i].y -= sweep->middle.y;
    }

    /* The planes of the polygon's slanted edges. Its others coincide with those of the box. */
    bool is_face[BOX_SIDES] = {half.x > 0, half.x > 0, half.y > 0, half.y > 0};
    for (uint32_t i = 0, j = polygon->count - 1; i < polygon->count; j = i++) {
        const double x = winding * (points[i].x - points[j].x);
        const double y = winding * (points[i].y - points[j].y);
        if (x == 0 || y == 0) {
            is_face[side_along(x, y)] = true;
            continue;
        }
        const double length = sqrt(x * x + y * y);
        const tl_point normal = {y / length, -x / length};
        const double gap = -normal.x * points[i].x - normal.y * points[i].y -
                           fabs(normal.x) * half.x - fabs(normal.y) * half.y;
        clip_to_plane(sweep, &contact, normal, gap, true);
    }

    /* The planes of the box's edges. */
    const tl_box bounds = tl_i_box_around(points, polygon->count);
    const tl_point normals[BOX_SIDES] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    const double gaps[BOX_SIDES] = {bounds.top - half.y, -bounds.bottom - half.y,
                                    bounds.left - half.x, -bounds.right - half.x};
    for (uint32_t side = 0; side < BOX_SIDES && !contact.missed; side++)
        clip_to_plane(sweep, &contact, normals[side], gaps[side], is_face[side]);
    contact.missed |= !(contact.enter < contact.leave);
    return contact;
}

/* It stops what lands on it, unless it is a lower cell of a stack such as a ladder. */
bool tl_i_one_way_stops(const tl_i_sweep *sweep, const tl_i_visit *visit,
                        const tl_i_polygon *polygon, tl_point normal) {
    const tl_i_solid_layer *layer = &visit->layer;
    const tl_transform *to_world = &sweep->to_world;
    const double down = normal.x * to_world->xy + normal.y * to_world->yy;
    if (!(down < -1e-6 * (fabs(to_world->xy) + fabs(to_world->yy))))
        return false;
    if (polygon->object || !visit->tile.fills_cell || layer->grid.orientation != TL_ORTHOGONAL)
        return true;
    const uint32_t gid = tl_gid_at(layer->level, layer->number, visit->cell.x, visit->cell.y - 1);
    tl_i_solid_tile above;
    tl_i_solid_tile_init(&above, layer, gid, NULL, NULL);
    return !above.fills_cell || above.material != polygon->material;
}
