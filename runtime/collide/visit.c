/* Finds the polygons of a tile layer near a moving box: the broad phase of queries and paths. Such
 * a layer is its own spatial index. objects.c does the same for object layers. */
#include "solids.h"

enum { VISIT_FEW_CHUNKS = 4 }; /* looking up so many is cheaper than seeking those that exist */

void tl_i_visit_cell(tl_i_visit *visit, tl_cell cell, uint32_t gid) {
    const tl_i_solid_layer *layer = &visit->layer;
    const tl_point anchor = tl_i_solid_anchor(&layer->grid, cell.x, cell.y);
    const tl_box reach = tl_i_moved_box(&layer->reach, anchor);
    tl_i_polygon polygon;
    if (!tl_i_sweep_touches(&visit->box, visit->motion, &reach))
        return;
    visit->cell = cell;
    if (visit->tile.gid != gid)
        tl_i_solid_tile_init(&visit->tile, layer, gid, NULL, NULL);
    if (visit->tile.fills_cell) {
        tl_i_cell_polygon(layer, anchor, visit->tile.material, &polygon);
        if (polygon.count)
            visit->on_polygon(visit, &polygon);
        return;
    }
    tl_i_items items = visit->tile.items;
    while (tl_i_next_polygon(&visit->tile, &items, anchor, &polygon))
        visit->on_polygon(visit, &polygon);
}

static void visit_chunk(tl_i_visit *visit, tl_rect cells, tl_cell at) {
    const tl_i_chunk chunk = tl_i_chunk_at(visit->layer.level, visit->layer.number, at.x, at.y);
    const tl_rect part = tl_i_part_in_chunk(cells, at.x, at.y);
    for (tl_cell cell = {part.x, part.y}; cell.y < part.y + part.height; cell.y++)
        for (cell.x = part.x; cell.x < part.x + part.width; cell.x++) {
            const uint32_t gid = tl_i_chunk_gid(&chunk, tl_i_cell_index(cell.x, cell.y));
            if (gid)
                visit->on_cell(visit, cell, gid);
        }
}

void tl_i_visit_cells(tl_i_visit *visit, tl_rect cells) {
    const tl_rect chunks = tl_i_chunks_of(cells);
    tl_cell at = {chunks.x, chunks.y};
    if ((int64_t)chunks.width * chunks.height > VISIT_FEW_CHUNKS) {
        for (; tl_i_seek_chunk(visit->layer.level, visit->layer.number, chunks, &at); at.x++)
            visit_chunk(visit, cells, at);
        return;
    }
    for (; at.y < chunks.y + chunks.height; at.y++)
        for (at.x = chunks.x; at.x < chunks.x + chunks.width; at.x++)
            visit_chunk(visit, cells, at);
}
