/* Which cells a walker cannot enter. */
#include "blocked.h"

#include "internal.h"

#include <string.h>

typedef struct blocked_chunk {
    tl_i_visit visit; /* first, so that a visit leads back here */
    tl_i_grid grid;   /* the map's */
    tl_rect cells;
    tl_point offset; /* of the layer */
    bool aligned;    /* the layer's cells are the map's */
    uint16_t *rows;
} blocked_chunk;

static void block_cell(blocked_chunk *chunk, int32_t x, int32_t y) {
    const uint32_t column = (uint32_t)x - (uint32_t)chunk->cells.x;
    const uint32_t row = (uint32_t)y - (uint32_t)chunk->cells.y;
    if (column < TL_CHUNK_SIZE && row < TL_CHUNK_SIZE)
        chunk->rows[row] |= (uint16_t)(1u << column);
}

/* A polygon blocks the middle of a cell; a polyline, which has no inside, the cells that it cuts.
 */
static bool polygon_blocks(const tl_i_polygon *polygon, const tl_i_grid *grid, tl_point offset,
                           int32_t x, int32_t y) {
    tl_point points[6];
    if (polygon->count == 2) {
        const uint32_t count = tl_i_corners(grid, x, y, points);
        bool left = false, right = false;
        for (uint32_t i = 0; i < count; i++) {
            points[i].x -= offset.x;
            points[i].y -= offset.y;
            left |= tl_i_turn(polygon->points[0], polygon->points[1], points[i]) < 0;
            right |= tl_i_turn(polygon->points[0], polygon->points[1], points[i]) > 0;
        }
        const tl_box box = tl_i_box_around(points, count);
        return left && right && tl_i_overlap(&box, &polygon->bounds);
    }
    tl_point middle = tl_i_center(grid, x, y);
    middle.x -= offset.x;
    middle.y -= offset.y;
    for (uint32_t i = 0, j = polygon->count - 1; i < polygon->count; j = i++)
        if (tl_i_turn(polygon->points[j], polygon->points[i], middle) < 0)
            return false;
    return true;
}

static void block_polygon(tl_i_visit *visit, const tl_i_polygon *polygon) {
    blocked_chunk *chunk = (blocked_chunk *)visit;
    const tl_box *bounds = &polygon->bounds;
    if (polygon->material & TL_I_MATERIAL_ONE_WAY)
        return;
    if (chunk->aligned) {
        const tl_point middle = {(bounds->left + bounds->right) / 2,
                                 (bounds->top + bounds->bottom) / 2};
        const tl_cell under = tl_i_cell_at(&chunk->grid, middle);
        block_cell(chunk, under.x, under.y);
        if (visit->tile.fills_cell)
            return;
    }
    const tl_box box = {bounds->left + chunk->offset.x, bounds->top + chunk->offset.y,
                        bounds->right + chunk->offset.x, bounds->bottom + chunk->offset.y};
    const tl_box cell = {0, -chunk->grid.height, chunk->grid.width, 0};
    const tl_rect nearby =
        tl_i_intersect(tl_i_cells_reaching(&chunk->grid, &cell, &box), chunk->cells);
    for (int32_t y = nearby.y; y < nearby.y + nearby.height; y++)
        for (int32_t x = nearby.x; x < nearby.x + nearby.width; x++)
            if (polygon_blocks(polygon, &chunk->grid, chunk->offset, x, y))
                block_cell(chunk, x, y);
}

/* For a layer whose tiles stay within their cells. */
static void block_plain_cells(blocked_chunk *chunk, const tl_i_chunk *cells) {
    tl_i_solid_tile *tile = &chunk->visit.tile;
    uint32_t seen[64] = {0};
    uint8_t blocks[64] = {0};
    for (uint32_t i = 0; cells->count && i < TL_CHUNK_CELLS; i++) {
        const uint32_t gid = tl_i_chunk_gid(cells, i), slot = gid % 64;
        if (seen[slot] != gid) {
            const tl_point origin = {0, 0};
            tl_i_polygon polygon;
            tl_i_solid_tile_init(tile, &chunk->visit.layer, gid, NULL, NULL);
            seen[slot] = gid;
            blocks[slot] = tile->fills_cell && !(tile->material & TL_I_MATERIAL_ONE_WAY);
            while (!blocks[slot] && tl_i_next_polygon(tile, &tile->items, origin, &polygon))
                blocks[slot] = !(polygon.material & TL_I_MATERIAL_ONE_WAY);
        }
        chunk->rows[i / TL_CHUNK_SIZE] |= (uint16_t)(blocks[slot] << i % TL_CHUNK_SIZE);
    }
}

/* The box around the chunk, in the pixels of the layer. */
static tl_box blocked_chunk_box(const blocked_chunk *chunk) {
    tl_point middles[4];
    for (int32_t i = 0; i < 4; i++)
        middles[i] = tl_i_center(&chunk->grid, chunk->cells.x + i % 2 * (TL_CHUNK_SIZE - 1),
                                 chunk->cells.y + i / 2 * (TL_CHUNK_SIZE - 1));
    tl_box box = tl_i_box_around(middles, 4);
    box.left -= chunk->offset.x + chunk->grid.width;
    box.right -= chunk->offset.x - chunk->grid.width;
    box.top -= chunk->offset.y + chunk->grid.height;
    box.bottom -= chunk->offset.y - chunk->grid.height;
    return box;
}

static void block_layer(blocked_chunk *chunk, const tl_level *level, tl_layer number,
                        const tl_i_collision_layer *state) {
    tl_i_visit *visit = &chunk->visit;
    const tl_i_solid_layer *layer = &visit->layer;
    tl_i_solid_layer_init(&visit->layer, level, number, state->traits);
    visit->tile.gid = 0;
    chunk->offset = tl_i_layer_offset(level, number);
    chunk->aligned = layer->record->kind == TL_TILE_LAYER && chunk->offset.x == 0 &&
                     chunk->offset.y == 0 && layer->grid.width == chunk->grid.width &&
                     layer->grid.height == chunk->grid.height;
    const tl_box *reach = &layer->reach, *cell = &layer->cell.bounds;
    if (chunk->aligned && reach->left >= cell->left && reach->top >= cell->top &&
        reach->right <= cell->right && reach->bottom <= cell->bottom) {
        const tl_i_chunk cells = tl_i_chunk_at(level, number, chunk->cells.x / TL_CHUNK_SIZE,
                                               chunk->cells.y / TL_CHUNK_SIZE);
        block_plain_cells(chunk, &cells);
        return;
    }
    visit->box = blocked_chunk_box(chunk);
    if (layer->record->kind == TL_OBJECT_LAYER)
        tl_i_visit_objects(visit);
    else
        tl_i_visit_cells(visit, tl_i_cells_reaching(&layer->grid, reach, &visit->box));
}

void tl_i_blocked_cells(const tl_level *level, const tl_colliders *colliders, int32_t chunk_x,
                        int32_t chunk_y, uint16_t rows[16]) {
    blocked_chunk chunk;
    memset(&chunk, 0, sizeof chunk);
    chunk.visit.on_cell = tl_i_visit_cell;
    chunk.visit.on_polygon = block_polygon;
    chunk.grid = tl_i_grid_of(level, 0);
    chunk.cells.x = chunk_x * TL_CHUNK_SIZE;
    chunk.cells.y = chunk_y * TL_CHUNK_SIZE;
    chunk.cells.width = chunk.cells.height = TL_CHUNK_SIZE;
    chunk.rows = rows;
    for (tl_layer number = 1; number <= level->layer_count; number++) {
        tl_i_collision_layer state;
        if (colliders) {
            state = *tl_i_collision_layer_of(colliders, number);
        } else {
            const tl_collision_rule_record *rule = tl_i_layer_rule(level, number);
            memset(&state, 0, sizeof state);
            state.traits = rule->traits;
            state.baked = rule->items;
        }
        if (state.traits & TL_I_COLLIDING)
            block_layer(&chunk, level, number, &state);
    }
}
