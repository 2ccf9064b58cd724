/* Finds which cells and steps the solids deny to a walker.
 *
 * There is one rule for tiles and objects: the walker's box is swept against each polygon, by the
 * test that the queries use (contact.c). A cell is closed if the box overlaps a polygon at its
 * centre, and a step is blocked if the box runs into one on the way. The box always holds the ray
 * between the two centres with a little to spare, so whatever stops that ray blocks the step,
 * however the level is placed in the world.
 *
 * The work goes from polygons to cells, a chunk at a time, so open ground costs nothing. Where a
 * layer's cells have the map's size, a tile obstructs the same cells around it wherever it stands.
 * That "footprint" is worked out once, and then stamped.
 */
#include "obstacles.h"

#include "../level/search.h"
#include "contact.h"
#include "internal.h"

#include <string.h>

/* Half the size of a point walker. Less the slop, it is just under a step of the lattice: a solid
 * that touches the point is in its way, and one a step further off is not. */
#define WALKER_LEAST_HALF (2.0 / TL_I_LATTICE_STEPS)
#define WALKER_GREATEST_HALF 1e9

/* Footprints stand under their gids, but for these. No tile has the highest ids. */
#define FOOTPRINT_OF_NOTHING 0
#define FOOTPRINT_OF_FILLED_CELL UINT32_MAX
#define FOOTPRINT_VARIES (UINT32_MAX - 1) /* a one-way cell's depends on the cell above it */

enum { MARKING_GIDS = 64, ESCAPE_ROUNDS = 32 };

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

void tl_i_forget_footprints(tl_i_obstacles *obstacles) {
    for (uint32_t i = 0; i < TL_I_FOOTPRINTS; i++)
        obstacles->footprints[i].tile = FOOTPRINT_OF_NOTHING;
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

static tl_box box_about(tl_point middle, tl_point half) {
    const tl_box box = {middle.x - half.x, middle.y - half.y, middle.x + half.x, middle.y + half.y};
    return box;
}

/* A cell's centre in the pixels of a layer that has this offset. */
static tl_point center_in_layer(const tl_i_obstacles *obstacles, tl_cell cell, tl_point offset) {
    const tl_point center = tl_i_center(&obstacles->grid, cell.x, cell.y);
    return tl_i_point(center.x - offset.x, center.y - offset.y);
}

/* Holds every cell from which a step could touch a box in the pixels of a layer. */
static tl_rect cells_in_reach_of(const tl_i_obstacles *obstacles, tl_box box, tl_point offset) {
    const tl_cell origin = {0, 0};
    const tl_point from_anchor =
        center_in_layer(obstacles, origin, tl_i_anchor(&obstacles->grid, 0, 0));
    const tl_box reach = box_about(from_anchor, obstacles->reach);
    box = tl_i_moved_box(&box, offset);
    return tl_i_cells_reaching(&obstacles->grid, &reach, &box);
}

/* The box around the anchors of some cells and of those next to them. Two cells at each corner
 * allow for a stagger. */
static tl_box box_around_anchors(const tl_i_grid *grid, tl_rect cells) {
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
    const tl_box anchors = box_around_anchors(&solids.grid, cells), *reach = &solids.reach;
    const tl_box box = {anchors.left + reach->left, anchors.top + reach->top,
                        anchors.right + reach->right, anchors.bottom + reach->bottom};
    return cells_in_reach_of(obstacles, box, tl_i_layer_offset(obstacles->level, layer));
}

tl_rect tl_i_cells_obstructed_from(const tl_i_obstacles *obstacles, tl_layer layer,
                                   tl_i_tree_box box) {
    const tl_rect none = {0, 0, 0, 0};
    if (box.left > box.right)
        return none;
    return cells_in_reach_of(obstacles,
                             tl_i_allow_for_snapping(&obstacles->grid, tl_i_tree_box_bounds(box)),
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

/* Aims a visit at a layer, and gives the layer's offset. */
static tl_point begin_obstacle_visit(tl_i_visit *visit, const tl_i_obstacles *obstacles,
                                     tl_layer layer) {
    tl_i_solid_layer_init(&visit->layer, obstacles->level, layer,
                          obstacle_traits(obstacles, layer));
    visit->on_cell = tl_i_visit_cell;
    visit->tile.gid = 0;
    return tl_i_layer_offset(obstacles->level, layer);
}

static void visit_all_in_box(tl_i_visit *visit) {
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

static void obstruct_cell(const tl_i_obstacles *obstacles, const tl_i_visit *visit,
                          const tl_i_polygon *polygon, tl_point center, tl_i_obstruction *found) {
    const tl_box box = box_about(center, obstacles->half);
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

/* The same for a solid box, as most are. The walker enters it just where, less the slop, it touches
 * it, which is several times quicker to find. */
static void obstruct_cell_by_box(const tl_i_obstacles *obstacles, const tl_box *solid,
                                 tl_point center, tl_i_obstruction *found) {
    const tl_box box = box_about(center, obstacles->core);
    found->closed = tl_i_boxes_touch(&box, solid);
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS && !found->closed; direction++)
        if (walker_steps_in(obstacles, direction) &&
            tl_i_sweep_touches(&box, obstacles->walker.steps[direction], solid))
            found->blocked_steps |= (uint8_t)(1u << direction);
}

/* ---- Marking the cells of a chunk ---- */

/* The filled cells around a chunk that have one footprint. Bit x of row y is a cell of `sources`.
 */
typedef struct filled_cells {
    uint32_t rows[2 * TL_CHUNK_SIZE];
    tl_cell sample; /* any one of them */
    uint32_t gid;   /* of that one; 0 while there are none */
} filled_cells;

typedef struct cell_marking {
    tl_i_visit visit; /* first, so that a visit leads back here */
    tl_i_obstacles *obstacles;
    tl_point offset;         /* of the layer in hand */
    tl_rect cells;           /* of the map's grid; no larger than a chunk */
    tl_i_obstruction *found; /* for those cells, in rows of TL_CHUNK_SIZE */

    /* For a layer that is stamped. */
    tl_rect spread;         /* from a tile's cell to the cells that it can affect */
    tl_rect sources;        /* the tiles that can affect `cells` */
    filled_cells filled[2]; /* in unshifted and in shifted lines */
    uint32_t gids[MARKING_GIDS], tiles[MARKING_GIDS]; /* a cache of footprint_tile() */
} cell_marking;

/* NULL outside the marking's cells. */
static tl_i_obstruction *marked_cell(const cell_marking *marking, int32_t x, int32_t y) {
    if (!tl_i_rect_holds(&marking->cells, x, y))
        return NULL;
    return &marking->found[(y - marking->cells.y) * TL_CHUNK_SIZE + (x - marking->cells.x)];
}

static void mark_polygon(tl_i_visit *visit, const tl_i_polygon *polygon) {
    const cell_marking *marking = (const cell_marking *)visit;
    const tl_i_obstacles *obstacles = marking->obstacles;
    const tl_rect cells = tl_i_intersect(
        cells_in_reach_of(obstacles, polygon->bounds, marking->offset), marking->cells);
    const bool is_solid_box = !tl_i_is_one_way(polygon->material) && tl_i_polygon_is_box(polygon);
    for (tl_cell cell = {cells.x, cells.y}; cell.y < cells.y + cells.height; cell.y++)
        for (cell.x = cells.x; cell.x < cells.x + cells.width; cell.x++) {
            tl_i_obstruction *found = marked_cell(marking, cell.x, cell.y);
            if (found->closed)
                continue;
            const tl_point center = center_in_layer(obstacles, cell, marking->offset);
            const tl_box reach = box_about(center, obstacles->reach);
            if (!tl_i_boxes_touch(&reach, &polygon->bounds))
                continue;
            if (is_solid_box)
                obstruct_cell_by_box(obstacles, &polygon->bounds, center, found);
            else
                obstruct_cell(obstacles, visit, polygon, center, found);
        }
}

/* The box that holds every step from the marking's cells, in the pixels of its layer. */
static tl_box box_around_steps(const cell_marking *marking) {
    const tl_i_obstacles *obstacles = marking->obstacles;
    const tl_cell origin = {0, 0};
    const tl_point anchor = tl_i_solid_anchor(&obstacles->grid, 0, 0);
    const tl_point center = center_in_layer(obstacles, origin, marking->offset);
    const tl_box steps =
        box_about(tl_i_point(center.x - anchor.x, center.y - anchor.y), obstacles->reach);
    const tl_box anchors = box_around_anchors(&obstacles->grid, marking->cells);
    const tl_box box = {anchors.left + steps.left, anchors.top + steps.top,
                        anchors.right + steps.right, anchors.bottom + steps.bottom};
    return box;
}

/* ---- Footprints ---- */

/* Leaves out the steps into cells that the same tile closes, which most of its steps are. */
static tl_i_obstruction needed_obstruction(const cell_marking *around, int32_t x, int32_t y) {
    const tl_i_obstacles *obstacles = around->obstacles;
    tl_i_obstruction found = *marked_cell(around, x, y);
    for (uint32_t direction = 0; found.blocked_steps >> direction; direction++) {
        const tl_point center = tl_i_center(&obstacles->grid, x, y);
        const tl_point step = obstacles->walker.steps[direction];
        const tl_cell to =
            tl_i_cell_at(&obstacles->grid, tl_i_point(center.x + step.x, center.y + step.y));
        const tl_i_obstruction *beyond = marked_cell(around, to.x, to.y);
        if (beyond && beyond->closed)
            found.blocked_steps &= (uint8_t) ~(1u << direction);
    }
    return found;
}

static void measure_footprint(const cell_marking *marking, tl_cell cell, uint32_t gid,
                              tl_i_footprint *footprint) {
    tl_i_obstruction found[TL_CHUNK_CELLS];
    cell_marking around = *marking;
    memset(found, 0, sizeof found);
    around.found = found;
    around.cells = marking->spread;
    around.cells.x += cell.x;
    around.cells.y += cell.y;
    around.visit.box = box_around_steps(&around);
    tl_i_visit_cell(&around.visit, cell, gid);

    footprint->count = 0;
    footprint->too_large = false;
    for (int32_t y = 0; y < around.cells.height; y++)
        for (int32_t x = 0; x < around.cells.width; x++) {
            const tl_i_obstruction needed =
                needed_obstruction(&around, around.cells.x + x, around.cells.y + y);
            if (!needed.closed && !needed.blocked_steps)
                continue;
            if (footprint->count == TL_I_FOOTPRINT_CELLS) {
                footprint->too_large = true;
                return;
            }
            footprint->cells[footprint->count].x = (uint8_t)x;
            footprint->cells[footprint->count].y = (uint8_t)y;
            footprint->cells[footprint->count++].obstruction = needed;
        }
}

/* What a gid's footprint stands under in the cache. */
static uint32_t footprint_tile(cell_marking *marking, uint32_t gid) {
    const uint32_t slot = gid % MARKING_GIDS;
    if (marking->gids[slot] == gid)
        return marking->tiles[slot];
    tl_i_solid_tile solid;
    tl_i_solid_tile_init(&solid, &marking->visit.layer, gid, NULL, NULL);
    uint32_t tile = gid;
    if (!solid.material)
        tile = FOOTPRINT_OF_NOTHING;
    else if (solid.fills_cell)
        tile = tl_i_is_one_way(solid.material) ? FOOTPRINT_VARIES : FOOTPRINT_OF_FILLED_CELL;
    marking->gids[slot] = gid;
    marking->tiles[slot] = tile;
    return tile;
}

static bool is_in_shifted_line(const tl_i_grid *grid, tl_cell cell) {
    return grid->orientation != TL_ORTHOGONAL && tl_i_is_staggered(grid, cell.x, cell.y);
}

/* NULL if the tile has none that can be stamped. */
static const tl_i_footprint *footprint_at(cell_marking *marking, tl_cell cell, uint32_t gid,
                                          uint32_t tile) {
    if (tile == FOOTPRINT_VARIES)
        return NULL;
    const tl_layer layer = marking->visit.layer.number;
    const bool shifted = is_in_shifted_line(&marking->obstacles->grid, cell);
    /* Fibonacci hashing. The two footprints of a tile on a staggered grid lie side by side. */
    const uint32_t hash = (tile + layer * 1021) * 0x9E3779B1u / (UINT32_MAX / TL_I_FOOTPRINTS + 1);
    tl_i_footprint *footprint = &marking->obstacles->footprints[(hash + shifted) % TL_I_FOOTPRINTS];
    if (footprint->tile != tile || footprint->layer != layer || footprint->shifted != shifted) {
        footprint->tile = tile;
        footprint->layer = layer;
        footprint->shifted = shifted;
        measure_footprint(marking, cell, gid, footprint);
    }
    return footprint->too_large ? NULL : footprint;
}

/* Sets a filled cell aside for stamp_filled_cells(). False if its footprint cannot be stamped. */
static bool note_filled_cell(cell_marking *marking, tl_cell cell, uint32_t gid) {
    filled_cells *filled = &marking->filled[is_in_shifted_line(&marking->obstacles->grid, cell)];
    if (!filled->gid) {
        if (!footprint_at(marking, cell, gid, FOOTPRINT_OF_FILLED_CELL))
            return false;
        filled->sample = cell;
        filled->gid = gid;
    }
    filled->rows[cell.y - marking->sources.y] |= 1u << (cell.x - marking->sources.x);
    return true;
}

/* Most solid cells are filled, and lie among others. So their footprint is stamped a row of bits at
 * a time: first the cells that it closes, and then the steps of the few cells that are left. */
static void stamp_filled_cells(cell_marking *marking, const filled_cells *filled) {
    const tl_i_footprint *footprint =
        footprint_at(marking, filled->sample, filled->gid, FOOTPRINT_OF_FILLED_CELL);
    for (int32_t y = 0; footprint && y < TL_CHUNK_SIZE; y++) {
        uint32_t stamped[TL_I_FOOTPRINT_CELLS], closed = 0;
        for (uint32_t i = 0; i < footprint->count; i++) {
            const uint32_t row =
                filled->rows[y + marking->spread.height - 1 - footprint->cells[i].y];
            stamped[i] = (row >> (marking->spread.width - 1 - footprint->cells[i].x)) %
                         (1u << TL_CHUNK_SIZE);
            closed |= footprint->cells[i].obstruction.closed ? stamped[i] : 0;
        }
        tl_i_obstruction *found = marking->found + (ptrdiff_t)y * TL_CHUNK_SIZE;
        for (uint32_t x = 0, bits = closed; bits; x++, bits >>= 1)
            found[x].closed |= bits & 1;
        for (uint32_t i = 0; i < footprint->count; i++)
            for (uint32_t x = 0, bits = stamped[i] & ~closed; bits; x++, bits >>= 1)
                if (bits & 1)
                    found[x].blocked_steps |= footprint->cells[i].obstruction.blocked_steps;
    }
}

static void stamp_cell(tl_i_visit *visit, tl_cell cell, uint32_t gid) {
    cell_marking *marking = (cell_marking *)visit;
    const uint32_t tile = footprint_tile(marking, gid);
    if (tile == FOOTPRINT_OF_NOTHING ||
        (tile == FOOTPRINT_OF_FILLED_CELL && note_filled_cell(marking, cell, gid)))
        return;
    const tl_i_footprint *footprint = footprint_at(marking, cell, gid, tile);
    if (!footprint) {
        tl_i_visit_cell(visit, cell, gid);
        return;
    }
    const tl_cell corner = {cell.x + marking->spread.x, cell.y + marking->spread.y};
    for (uint32_t i = 0; i < footprint->count; i++) {
        tl_i_obstruction *found = marked_cell(marking, corner.x + footprint->cells[i].x,
                                              corner.y + footprint->cells[i].y);
        if (found) {
            found->closed |= footprint->cells[i].obstruction.closed;
            found->blocked_steps |= footprint->cells[i].obstruction.blocked_steps;
        }
    }
}

/* Sets `spread`, and says whether the layer in hand can be stamped. Cells (0, 0) and (1, 1) stand
 * for the shifted and unshifted lines of a staggered grid. */
static bool find_spread(cell_marking *marking) {
    const tl_i_solid_layer *layer = &marking->visit.layer;
    const tl_i_grid *grid = &marking->obstacles->grid;
    if (layer->record->kind != TL_TILE_LAYER || layer->grid.width != grid->width ||
        layer->grid.height != grid->height)
        return false;
    tl_rect spread = {0, 0, 0, 0};
    for (int32_t i = 0; i < 2; i++) {
        const tl_box box = tl_i_moved_box(&layer->reach, tl_i_solid_anchor(grid, i, i));
        tl_rect cells = cells_in_reach_of(marking->obstacles, box, marking->offset);
        cells.x -= i;
        cells.y -= i;
        tl_i_unite(&spread, cells);
    }
    marking->spread = spread;
    const bool saturated = !tl_i_is_cell(spread.x, spread.y) ||
                           !tl_i_is_cell(spread.x + spread.width, spread.y + spread.height);
    return !saturated && spread.width <= TL_CHUNK_SIZE && spread.height <= TL_CHUNK_SIZE;
}

static void mark_layer(cell_marking *marking, tl_layer layer) {
    tl_i_visit *visit = &marking->visit;
    marking->offset = begin_obstacle_visit(visit, marking->obstacles, layer);
    visit->box = box_around_steps(marking);
    if (!find_spread(marking)) {
        visit_all_in_box(visit);
        return;
    }
    const tl_rect cells = marking->cells, spread = marking->spread;
    const tl_rect sources = {cells.x - (spread.x + spread.width - 1),
                             cells.y - (spread.y + spread.height - 1),
                             cells.width + spread.width - 1, cells.height + spread.height - 1};
    memset(marking->gids, 0, sizeof marking->gids);
    memset(marking->filled, 0, sizeof marking->filled);
    marking->sources = sources;
    visit->on_cell = stamp_cell;
    tl_i_visit_cells(visit, tl_i_intersect(sources, tl_i_all_cells()));
    for (uint32_t shifted = 0; shifted < 2; shifted++)
        if (marking->filled[shifted].gid)
            stamp_filled_cells(marking, &marking->filled[shifted]);
}

void tl_i_find_obstructions(tl_i_obstacles *obstacles, int32_t chunk_x, int32_t chunk_y,
                            tl_i_obstruction found[TL_CHUNK_CELLS]) {
    const tl_rect cells = {chunk_x * TL_CHUNK_SIZE, chunk_y * TL_CHUNK_SIZE, TL_CHUNK_SIZE,
                           TL_CHUNK_SIZE};
    cell_marking marking;
    memset(&marking, 0, sizeof marking);
    marking.visit.on_polygon = mark_polygon;
    marking.obstacles = obstacles;
    marking.cells = cells;
    marking.found = found;
    for (tl_layer layer = 1; layer <= obstacles->level->layer_count; layer++)
        if (tl_i_is_obstacle_layer(obstacles, layer))
            mark_layer(&marking, layer);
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
        box_about(escape->center, tl_i_point(WALKER_LEAST_HALF, WALKER_LEAST_HALF));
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
            const tl_point offset = begin_obstacle_visit(&escape.visit, obstacles, layer);
            escape.center = center_in_layer(obstacles, cell, offset);
            escape.visit.box = box_about(escape.center, obstacles->reach);
            visit_all_in_box(&escape.visit);
        }
    }
    return escape.blocked_steps;
}
