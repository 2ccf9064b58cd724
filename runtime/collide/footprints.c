/* Applies the rule of obstacles.c to the cells of a chunk.
 *
 * The work goes from polygons to cells, so open ground costs nothing. Where a layer's cells have
 * the map's size, a tile obstructs the same cells around it wherever it stands. That "footprint" is
 * worked out once, and then stamped.
 */
#include "walker.h"

#include <string.h>

/* Footprints stand under their gids, but for these. No tile has the highest ids. */
#define FOOTPRINT_OF_NOTHING 0
#define FOOTPRINT_OF_FILLED_CELL UINT32_MAX
#define FOOTPRINT_VARIES (UINT32_MAX - 1) /* a one-way cell's depends on the cell above it */

enum { MARKING_GIDS = 64 };

void tl_i_forget_footprints(tl_i_obstacles *obstacles) {
    for (uint32_t i = 0; i < TL_I_FOOTPRINTS; i++)
        obstacles->footprints[i].tile = FOOTPRINT_OF_NOTHING;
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
        tl_i_cells_in_reach_of(obstacles, polygon->bounds, marking->offset), marking->cells);
    const bool is_solid_box = !tl_i_is_one_way(polygon->material) && tl_i_polygon_is_box(polygon);
    for (tl_cell cell = {cells.x, cells.y}; cell.y < cells.y + cells.height; cell.y++)
        for (cell.x = cells.x; cell.x < cells.x + cells.width; cell.x++) {
            tl_i_obstruction *found = marked_cell(marking, cell.x, cell.y);
            if (found->closed)
                continue;
            const tl_point center = tl_i_center_in_layer(obstacles, cell, marking->offset);
            const tl_box reach = tl_i_box_about(center, obstacles->reach);
            if (!tl_i_boxes_touch(&reach, &polygon->bounds))
                continue;
            if (is_solid_box)
                tl_i_obstruct_cell_by_box(obstacles, &polygon->bounds, center, found);
            else
                tl_i_obstruct_cell(obstacles, visit, polygon, center, found);
        }
}

/* The box that holds every step from the marking's cells, in the pixels of its layer. */
static tl_box box_around_steps(const cell_marking *marking) {
    const tl_i_obstacles *obstacles = marking->obstacles;
    const tl_cell origin = {0, 0};
    const tl_point anchor = tl_i_solid_anchor(&obstacles->grid, 0, 0);
    const tl_point center = tl_i_center_in_layer(obstacles, origin, marking->offset);
    const tl_box steps =
        tl_i_box_about(tl_i_point(center.x - anchor.x, center.y - anchor.y), obstacles->reach);
    const tl_box anchors = tl_i_box_around_anchors(&obstacles->grid, marking->cells);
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
        tl_rect cells = tl_i_cells_in_reach_of(marking->obstacles, box, marking->offset);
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
    marking->offset = tl_i_begin_obstacle_visit(visit, marking->obstacles, layer);
    visit->box = box_around_steps(marking);
    if (!find_spread(marking)) {
        tl_i_visit_all_in_box(visit);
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
