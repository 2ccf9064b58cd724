/* Turns a tile layer's cells into quads, and leaves out those that miss the view.
 *
 * A cell's anchor is the point where the bottom left of its tile goes. A view shows few different
 * gids many times over, so each gid's quad and its corners around the anchor are worked out once
 * and cached. Drawing a cell then only adds its anchor. */
#include "cells.h"

#include <string.h>

void tl_i_cull_layer(tl_i_layer_part *part, const tl_i_scene *scene) {
    /* A layer's reach is how far any of its tiles sticks out from its anchor. */
    const float *edges = scene->record->reach;
    const tl_box reach = {edges[0], edges[1], edges[2], edges[3]};
    part->anchors = tl_i_anchors_reaching(&reach, &scene->visible);
    part->grid = tl_i_grid_of(scene->level, scene->layer);
    part->cells = tl_i_intersect(tl_i_cells_anchored_in(&part->grid, &part->anchors),
                                 tl_i_layer_cells(scene->record));
    part->chunks = tl_i_chunks_of(part->cells);
    tl_i_list_chunks(&part->all_chunks, scene->level, scene->layer);
}

bool tl_i_start_drawer(tl_i_cell_drawer *drawer, const tl_i_scene *scene, tl_i_sink *sink) {
    drawer->scene = scene;
    drawer->sink = sink;
    tl_i_cull_layer(&drawer->part, scene);

    const tl_orientation orientation = drawer->part.grid.orientation;
    const bool stands_on_edge = orientation == TL_ORTHOGONAL || orientation == TL_OBLIQUE;
    drawer->depth_offset = scene->offset_y - (stands_on_edge ? 0 : drawer->part.grid.height / 2);

    memset(&drawer->shape_key, 0, sizeof drawer->shape_key); /* the key of no tile at all, */
    memset(&drawer->shape, 0, sizeof drawer->shape);         /* which has no size */
    memset(drawer->look_gids, 0, sizeof drawer->look_gids);
    return drawer->part.cells.width > 0;
}

/* `shown` is the frame that `tile` shows. */
static const tl_i_tile_shape *cells_shape_of(tl_i_cell_drawer *drawer, const tl_i_tile *tile,
                                             const tl_i_tile *shown, uint32_t gid) {
    const tl_i_scene *scene = drawer->scene;
    const tl_i_shape_key key = {tile->tileset, gid & ~TL_GID_MASK, tile->width,
                                tile->height,  shown->width,       shown->height};
    tl_i_tile_shape *shape = &drawer->shape;
    if (memcmp(&key, &drawer->shape_key, sizeof key) != 0) {
        const tl_box picture = {0, 0, (double)shown->width, (double)shown->height};
        drawer->shape_key = key;
        shape->place = tl_i_fit_tile(scene->level, shown, gid, tl_i_cell_box(tile, scene->record));
        shape->bounds = tl_i_apply_corners(&shape->place, &picture, shape->corners);
    }
    return shape;
}

static tl_i_tile_look *cells_look_of(tl_i_cell_drawer *drawer, uint32_t gid) {
    /* Neighbouring gids get neighbouring slots, and a tile's flips are spread among the others. */
    const uint32_t flips = gid / (TL_GID_MASK + 1), slot = (gid + flips * 11) % TL_I_CACHED_LOOKS;
    tl_i_tile_look *look = &drawer->looks[slot];
    if (drawer->look_gids[slot] == gid)
        return look;
    drawer->look_gids[slot] = gid;
    const tl_level *level = drawer->scene->level;
    const tl_i_tile tile = tl_i_tile_of(level, gid), shown = tl_i_shown(level, &tile);
    look->art = shown.art;
    look->width = shown.width;
    look->height = shown.height;
    look->is_sprite = tl_i_prepare_quad(drawer->scene, shown.art, &look->quad);
    look->quad.gid = gid;
    look->shape = *cells_shape_of(drawer, &tile, &shown, gid);
    return look;
}

static void cells_draw_slices(const tl_i_cell_drawer *drawer, const tl_i_tile_look *look,
                              tl_point anchor, double depth) {
    tl_i_scene scene = *drawer->scene;
    scene.gid = look->quad.gid;
    scene.cell = look->quad.cell;
    tl_transform place = look->shape.place;
    place.x += anchor.x;
    place.y += anchor.y;
    tl_i_draw_art(&scene, drawer->sink, look->art, look->width, look->height, &place, depth);
}

static void cells_draw_one(tl_i_cell_drawer *drawer, uint32_t gid, int32_t x, int32_t y) {
    const tl_i_scene *scene = drawer->scene;
    const tl_point anchor = tl_i_anchor(&drawer->part.grid, x, y);
    const tl_box spot = {anchor.x, anchor.y, anchor.x, anchor.y};
    if (!tl_i_overlap(&spot, &drawer->part.anchors))
        return;
    tl_i_tile_look *look = cells_look_of(drawer, gid);
    const tl_i_tile_shape *shape = &look->shape;
    const tl_box bounds = {anchor.x + shape->bounds.left, anchor.y + shape->bounds.top,
                           anchor.x + shape->bounds.right, anchor.y + shape->bounds.bottom};
    if (!tl_i_overlap(&bounds, &scene->visible))
        return;
    const double depth = anchor.y + drawer->depth_offset;
    look->quad.cell.x = x;
    look->quad.cell.y = y;
    if (look->is_sprite)
        tl_i_emit_quad(scene, drawer->sink, &look->quad, shape->corners, anchor, depth);
    else if (look->art)
        cells_draw_slices(drawer, look, anchor, depth);
}

void tl_i_draw_run(tl_i_cell_drawer *drawer, const tl_i_placed_chunk *chunk, int32_t first,
                   int32_t step, int32_t count) {
    const tl_i_chunk content = chunk->content;
    for (int32_t index = first; count > 0; count--, index += step) {
        TL_I_ASSERT(index >= 0 && index < TL_CHUNK_CELLS);
        const uint32_t gid = tl_i_chunk_gid(&content, (uint32_t)index);
        if (gid & TL_GID_MASK)
            cells_draw_one(drawer, gid, chunk->at.x * TL_CHUNK_SIZE + index % TL_CHUNK_SIZE,
                           chunk->at.y * TL_CHUNK_SIZE + index / TL_CHUNK_SIZE);
    }
}
