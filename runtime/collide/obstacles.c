/* Finds which cells and steps the solids deny to a walker.
 *
 * There is one rule for tiles and objects: the walker's box is swept against each polygon, by the
 * test that the queries use (contact.c). A cell is closed if the box overlaps a polygon at its
 * centre, and a step is blocked if the box runs into one on the way. The box always holds the ray
 * between the two centres with a little to spare, so whatever stops that ray blocks the step,
 * however the level is placed in the world.
 */
#include "walker.h"

#include "../level/search.h"
#include "contact.h"
#include "internal.h"

#include <string.h>

/* Half the size of a point walker. Less the slop, it is just under a step of the lattice: a solid
 * that touches the point is in its way, and one a step further off is not. */
#define WALKER_LEAST_HALF (2.0 / TL_I_LATTICE_STEPS)
#define WALKER_GREATEST_HALF 1e9

enum { ESCAPE_ROUNDS = 32 };

static double walker_half(double size) {
    return tl_i_min(tl_i_max(size / 2, WALKER_LEAST_HALF), WALKER_GREATEST_HALF); /* also of NaN */
}

static bool walker_steps_in(const tl_i_obstacles *obstacles, uint32_t direction) {
    return obstacles->walker.directions >> direction & 1;
}

void tl_i_obstacles_init(tl_i_obstacles *obstacles, const tl_level *level,
                         const tl_colliders *colliders, const tl_i_walker *walker) {
    obstacles->level = level;
    obstacles->colliders = colliders;
    obstacles->grid = tl_i_grid_of(level, 0);
    obstacles->walker = *walker;
    obstacles->half = tl_i_point(walker_half(walker->width), walker_half(walker->height));
    tl_i_sweep sweep;
    sweep.half = obstacles->half;
    const double slop = tl_i_place_sweep(&sweep, &tl_i_identity_transform);
    obstacles->core = tl_i_point(obstacles->half.x - slop, obstacles->half.y - slop);
    tl_point longest = {0, 0};
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS; direction++)
        if (walker_steps_in(obstacles, direction)) {
            longest.x = tl_i_max(longest.x, fabs(walker->steps[direction].x));
            longest.y = tl_i_max(longest.y, fabs(walker->steps[direction].y));
        }
    obstacles->reach = tl_i_point(obstacles->half.x + longest.x, obstacles->half.y + longest.y);
    tl_i_forget_footprints(obstacles);
}

/* ---- Layers ---- */

static uint32_t obstacle_traits(const tl_i_obstacles *obstacles, tl_layer layer) {
    return tl_i_traits_in_force(obstacles->level, obstacles->colliders, layer);
}

bool tl_i_is_obstacle_layer(const tl_i_obstacles *obstacles, tl_layer layer) {
    return (obstacle_traits(obstacles, layer) & TL_I_COLLIDING) != 0;
}

uint64_t tl_i_obstacle_layout(const tl_i_obstacles *obstacles) {
    uint64_t hash = TL_I_HASH_START;
    for (tl_layer layer = 1; layer <= obstacles->level->layer_count; layer++) {
        if (!tl_i_is_obstacle_layer(obstacles, layer))
            continue;
        const tl_point offset = tl_i_layer_offset(obstacles->level, layer);
        const tl_layer_record *record = tl_i_layer(obstacles->level, layer);
        hash = tl_i_hash(hash, &offset, sizeof offset);
        const uint32_t identity[2] = {layer, obstacle_traits(obstacles, layer)};
        hash = tl_i_hash(hash, identity, sizeof identity);
        if (record->kind == TL_TILE_LAYER)
            hash = tl_i_hash(hash, record->reach, sizeof record->reach);
    }
    return hash;
}

tl_rect tl_i_cells_in_reach_of(const tl_i_obstacles *obstacles, tl_box box, tl_point offset) {
    const tl_cell origin = {0, 0};
    const tl_point from_anchor =
        tl_i_center_in_layer(obstacles, origin, tl_i_anchor(&obstacles->grid, 0, 0));
    const tl_box reach = tl_i_box_about(from_anchor, obstacles->reach);
    box = tl_i_moved_box(&box, offset);
    return tl_i_cells_reaching(&obstacles->grid, &reach, &box);
}

tl_box tl_i_box_around_anchors(const tl_i_grid *grid, tl_rect cells) {
    const int32_t right = cells.x + cells.width, bottom = cells.y + cells.height;
    const int32_t columns[4] = {cells.x - 1, cells.x, right - 1, right};
    const int32_t rows[4] = {cells.y - 1, cells.y, bottom - 1, bottom};
    tl_box box = TL_I_NO_BOX;
    for (uint32_t i = 0; i < 4; i++)
        for (uint32_t j = 0; j < 4; j++)
            tl_i_enclose(&box, tl_i_solid_anchor(grid, columns[i], rows[j]));
    return box;
}

/* The cells next to those given count too, since a one-way cell depends on the one above it. */
tl_rect tl_i_cells_obstructed_by(const tl_i_obstacles *obstacles, tl_layer layer, tl_rect cells) {
    tl_i_solid_layer solids;
    tl_i_solid_layer_init(&solids, obstacles->level, layer, 0);
    const tl_box anchors = tl_i_box_around_anchors(&solids.grid, cells), *reach = &solids.reach;
    const tl_box box = {anchors.left + reach->left, anchors.top + reach->top,
                        anchors.right + reach->right, anchors.bottom + reach->bottom};
    return tl_i_cells_in_reach_of(obstacles, box, tl_i_layer_offset(obstacles->level, layer));
}

tl_rect tl_i_cells_obstructed_from(const tl_i_obstacles *obstacles, tl_layer layer,
                                   tl_i_tree_box box) {
    const tl_rect none = {0, 0, 0, 0};
    if (box.left > box.right)
        return none;
    return tl_i_cells_in_reach_of(
        obstacles, tl_i_allow_for_snapping(&obstacles->grid, tl_i_tree_box_bounds(box)),
        tl_i_layer_offset(obstacles->level, layer));
}

tl_rect tl_i_cells_obstructed_by_object(const tl_i_obstacles *obstacles, tl_layer layer,
                                        uint32_t id) {
    const tl_level *level = obstacles->level;
    const tl_rect none = {0, 0, 0, 0};
    tl_i_object_state scratch;
    const tl_i_object_state *state = tl_i_object(level, tl_i_object_index(level, id), &scratch);
    tl_box reach;
    if (!state->exists)
        return none;
    tl_i_measure_object(level, state, &reach);
    return tl_i_cells_obstructed_from(
        obstacles, layer, tl_i_tree_box_at(&reach, tl_i_project_object(level, &state->record)));
}

tl_point tl_i_begin_obstacle_visit(tl_i_visit *visit, const tl_i_obstacles *obstacles,
                                   tl_layer layer) {
    tl_i_solid_layer_init(&visit->layer, obstacles->level, layer,
                          obstacle_traits(obstacles, layer));
    visit->on_cell = tl_i_visit_cell;
    visit->tile.gid = 0;
    return tl_i_layer_offset(obstacles->level, layer);
}

void tl_i_visit_all_in_box(tl_i_visit *visit) {
    const tl_i_solid_layer *layer = &visit->layer;
    if (layer->record->kind == TL_OBJECT_LAYER)
        tl_i_visit_objects(visit);
    else
        tl_i_visit_cells(visit, tl_i_cells_reaching(&layer->grid, &layer->reach, &visit->box));
}

/* ---- The rule ---- */

static tl_i_sweep sweep_in_layer(tl_point middle, tl_point half, tl_point motion) {
    tl_i_sweep sweep;
    sweep.middle = middle;
    sweep.half = half;
    sweep.motion = motion;
    sweep.escaping = false;
    tl_i_place_sweep(&sweep, &tl_i_identity_transform);
    return sweep;
}

/* A box that only comes to rest against the polygon still fits. */
static bool sweep_enters(const tl_i_contact *contact) {
    return !contact->missed && contact->enter < 1;
}

static bool polygon_stops(const tl_i_visit *visit, const tl_i_polygon *polygon, tl_point middle,
                          tl_point half, tl_point motion) {
    const tl_i_sweep sweep = sweep_in_layer(middle, half, motion);
    const tl_i_contact contact = tl_i_find_contact(&sweep, polygon);
    return sweep_enters(&contact) && (!tl_i_is_one_way(polygon->material) ||
                                      tl_i_one_way_stops(&sweep, visit, polygon, contact.normal));
}

/* A one-way polygon lets through a box that already overlaps it, but may still stop the ray in that
 * box's middle. Which face a ray hits at a corner is a matter of rounding, so each edge is asked on
 * its own whether a point walker lands on it. */
static bool one_way_stops_ray(const tl_i_visit *visit, const tl_i_polygon *polygon, tl_point center,
                              tl_point step) {
    const tl_point least = {WALKER_LEAST_HALF, WALKER_LEAST_HALF};
    const tl_i_sweep sweep = sweep_in_layer(center, least, step);
    tl_i_polygon edge = *polygon;
    edge.count = 2;
    for (uint32_t k = 0; k < polygon->count; k++) {
        const tl_point a = edge.points[0] = polygon->points[k];
        const tl_point b = edge.points[1] = tl_i_edge_end(polygon, k);
        const double length = sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
        const tl_point normal = {(b.y - a.y) / length, (a.x - b.x) / length};
        const bool starts_before = tl_i_turn(a, b, center) / length < 1e-4;
        const bool approaches = normal.x * step.x + normal.y * step.y < -1e-9;
        if (!starts_before || !approaches)
            continue;
        const tl_i_contact contact = tl_i_find_contact(&sweep, &edge);
        if (sweep_enters(&contact) && tl_i_one_way_stops(&sweep, visit, polygon, normal))
            return true;
    }
    return false;
}

void tl_i_obstruct_cell(const tl_i_obstacles *obstacles, const tl_i_visit *visit,
                        const tl_i_polygon *polygon, tl_point center, tl_i_obstruction *found) {
    const tl_box box = tl_i_box_about(center, obstacles->half);
    const tl_point still = {0, 0};
    const bool one_way = tl_i_is_one_way(polygon->material);
    if (!one_way && tl_i_boxes_touch(&box, &polygon->bounds) &&
        polygon_stops(visit, polygon, center, obstacles->half, still)) {
        found->closed = true;
        return;
    }
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS; direction++) {
        const tl_point step = obstacles->walker.steps[direction];
        if (!walker_steps_in(obstacles, direction) || found->blocked_steps >> direction & 1 ||
            !tl_i_sweep_touches(&box, step, &polygon->bounds))
            continue;
        if (polygon_stops(visit, polygon, center, obstacles->half, step) ||
            (one_way && one_way_stops_ray(visit, polygon, center, step)))
            found->blocked_steps |= (uint8_t)(1u << direction);
    }
}

void tl_i_obstruct_cell_by_box(const tl_i_obstacles *obstacles, const tl_box *solid,
                               tl_point center, tl_i_obstruction *found) {
    const tl_box box = tl_i_box_about(center, obstacles->core);
    found->closed = tl_i_boxes_touch(&box, solid);
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS && !found->closed; direction++)
        if (walker_steps_in(obstacles, direction) &&
            tl_i_sweep_touches(&box, obstacles->walker.steps[direction], solid))
            found->blocked_steps |= (uint8_t)(1u << direction);
}

/* ---- Starting in a closed cell ---- */

/* The solid that a centre is in may be many polygons. So each round over them follows every ray a
 * little further, through those that it enters before it has left the last. */
typedef struct cell_escape {
    tl_i_visit visit; /* first, so that a visit leads back here */
    const tl_i_obstacles *obstacles;
    tl_point center;                      /* in the layer in hand */
    double inside_until[TL_I_DIRECTIONS]; /* a time along each ray; 0 if it starts outside */
    bool got_further;                     /* in this round */
    uint32_t blocked_steps;               /* likewise */
} cell_escape;

/* The ray starts a little behind the centre, so that one on a solid's face is outside it, and one
 * on a seam is inside. */
static bool polygon_blocks_escape(cell_escape *escape, const tl_i_polygon *polygon,
                                  uint32_t direction) {
    const double behind = 1e-5;
    const tl_point point = {0, 0}, step = escape->obstacles->walker.steps[direction];
    if (tl_i_is_one_way(polygon->material))
        return one_way_stops_ray(&escape->visit, polygon, escape->center, step);
    const tl_i_sweep ray = sweep_in_layer(
        tl_i_point(escape->center.x - step.x * behind, escape->center.y - step.y * behind), point,
        tl_i_point(step.x * (1 + behind), step.y * (1 + behind)));
    const tl_i_contact contact = tl_i_find_contact(&ray, polygon);
    const bool starts_on_line = polygon->count == 2 && contact.time <= 2 * behind;
    if (!tl_i_is_hit(&contact) || starts_on_line)
        return false;
    double *until = &escape->inside_until[direction];
    if (!tl_i_starts_inside(&contact) && !(*until > 0 && contact.enter <= *until))
        return true;
    if (contact.leave > *until) {
        *until = contact.leave;
        escape->got_further = true;
    }
    return false;
}

static void escape_polygon(tl_i_visit *visit, const tl_i_polygon *polygon) {
    cell_escape *escape = (cell_escape *)visit;
    const tl_box start =
        tl_i_box_about(escape->center, tl_i_point(WALKER_LEAST_HALF, WALKER_LEAST_HALF));
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS; direction++)
        if (walker_steps_in(escape->obstacles, direction) &&
            tl_i_sweep_touches(&start, escape->obstacles->walker.steps[direction],
                               &polygon->bounds) &&
            polygon_blocks_escape(escape, polygon, direction))
            escape->blocked_steps |= 1u << direction;
}

uint32_t tl_i_blocked_escapes(const tl_i_obstacles *obstacles, tl_cell cell) {
    cell_escape escape;
    memset(&escape, 0, sizeof escape);
    escape.visit.on_polygon = escape_polygon;
    escape.obstacles = obstacles;
    escape.got_further = true;
    for (uint32_t round = 0; round < ESCAPE_ROUNDS && escape.got_further; round++) {
        escape.got_further = false;
        escape.blocked_steps = 0;
        for (tl_layer layer = 1; layer <= obstacles->level->layer_count; layer++) {
            if (!tl_i_is_obstacle_layer(obstacles, layer))
                continue;
            const tl_point offset = tl_i_begin_obstacle_visit(&escape.visit, obstacles, layer);
            escape.center = tl_i_center_in_layer(obstacles, cell, offset);
            escape.visit.box = tl_i_box_about(escape.center, obstacles->reach);
            tl_i_visit_all_in_box(&escape.visit);
        }
    }
    return escape.blocked_steps;
}
