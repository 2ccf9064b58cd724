/* Puts autotiled terrain into layers, once or as an autolayer.
 *
 * An autolayer's picture is a function of its cells. Each update reads the change feed, and redraws
 * the tiles around every changed rectangle. The picture is marked as derived, which keeps it out of
 * saves; when the mark is gone, so is the picture, and it is drawn anew. */
#include "../edit/derived.h"
#include "../tiledc/edit.h"
#include "internal.h"

enum { TILED_BLOCK = 2 * TL_CHUNK_SIZE };

static bool store_tiled_blocks(tl_level *level, tl_layer layer, const tl_i_tiler *tiler,
                               const tl_terrain *terrain, tl_rect tiles) {
    tl_rect block = {0, 0, TILED_BLOCK, TILED_BLOCK};
    uint32_t gids[TILED_BLOCK * TILED_BLOCK];
    for (block.y = tiles.y; block.y - tiles.y < tiles.height; block.y += TILED_BLOCK) {
        for (block.x = tiles.x; block.x - tiles.x < tiles.width; block.x += TILED_BLOCK) {
            const tl_rect part = tl_i_intersect(block, tiles);
            tl_i_tile_rect(tiler, terrain, part, gids, (size_t)part.width);
            if (!tl_set_gids(level, layer, part, gids))
                return false;
        }
    }
    return true;
}

bool tl_autotile_layer(tl_level *level, tl_layer layer, const tl_rules *rules,
                       const tl_terrain *terrain, tl_rect changed) {
    if (!level)
        return false;
    tl_i_tiler tiler;
    return tl_i_prepare_rules(&tiler, rules, level) && tl_i_suits_terrain(&tiler, terrain) &&
           store_tiled_blocks(level, layer, &tiler, terrain,
                              tl_i_affected_tiles(&tiler, terrain->area, changed));
}

/* ---- A layer of terrain, shown through another ---- */

static uint32_t autolayer_terrain(const tl_level *level, const tl_autolayer *autolayer,
                                  const tl_i_tiler *tiler, const tl_walk *cell) {
    const tl_rules *rules = &autolayer->rules;
    if (autolayer->terrain_of)
        return autolayer->terrain_of(autolayer->user, cell->gid);
    uint32_t art = rules->set.tileset;
    for (uint32_t i = 0; !tiler->record && !art && i < tl_i_scheme_size(rules->scheme); i++)
        art = tl_i_tile_of(level, rules->gids[i]).tileset;
    if (cell->tileset == art)
        return tl_i_gid_terrain(tiler, cell->gid);
    const uint32_t highest = tiler->record ? tiler->record->color_count : 255;
    return cell->id < highest ? cell->id + 1 : highest;
}

/* The side of the square of tiles that one chunk of terrain can affect. */
enum { CHUNK_REACH_SIDE = TL_CHUNK_SIZE + 2 * TL_I_NEIGHBOR_REACH };

/* `tiles` fit in such a square. */
static bool redraw_near_chunk(tl_level *level, const tl_autolayer *autolayer,
                              const tl_i_tiler *tiler, tl_rect bounds, tl_rect tiles) {
    enum { SIDE = CHUNK_REACH_SIDE + 2 * TL_I_NEIGHBOR_REACH };
    uint8_t values[SIDE * SIDE];
    const tl_terrain around = tl_i_window_around(tiles, bounds, values);
    uint32_t gid = 0, terrain = 0;
    for (tl_walk walk = tl_walk_cells(level, autolayer->cells, around.area); tl_next_cell(&walk);) {
        if (walk.gid != gid)
            terrain = autolayer_terrain(level, autolayer, tiler, &walk);
        gid = walk.gid;
        values[tl_i_rect_index(around.area, walk.x, walk.y)] = (uint8_t)terrain;
    }
    return store_tiled_blocks(level, autolayer->picture, tiler, &around, tiles);
}

/* Whether there are tiles where there is no terrain, as when Corner16's first is a background. */
static bool tiles_bare_ground(const tl_i_tiler *tiler) {
    const tl_rect one = {0, 0, 1, 1};
    uint8_t value;
    uint32_t gid;
    const tl_terrain bare = tl_i_window_around(one, one, &value);
    tl_i_tile_rect(tiler, &bare, one, &gid, 1);
    return gid != 0;
}

/* Redraws the picture's chunks that have no chunk of terrain under them, which mostly empties them.
 */
static bool redraw_bare_chunks(tl_level *level, const tl_autolayer *autolayer,
                               const tl_i_tiler *tiler, tl_rect bounds, tl_rect tiles) {
    const tl_rect chunks = tl_i_chunks_of(tiles);
    for (tl_cell at = {chunks.x, chunks.y}; tl_i_seek_chunk(level, autolayer->picture, chunks, &at);
         at.x++) {
        const bool bare = !tl_i_chunk_at(level, autolayer->cells, at.x, at.y).count ||
                          !tl_i_part_in_chunk(bounds, at.x, at.y).width;
        if (bare && !redraw_near_chunk(level, autolayer, tiler, bounds,
                                       tl_i_part_in_chunk(tiles, at.x, at.y)))
            return false;
    }
    return true;
}

/* Where it can, goes by the chunks that hold something, so that the empty parts cost nothing. It
 * writes each tile's final gid and no other, so the feed reports only the tiles that differ. */
static bool redraw_autolayer(tl_level *level, const tl_autolayer *autolayer,
                             const tl_i_tiler *tiler, tl_rect changed) {
    const tl_rect bounds = tl_i_terrain_bounds(level, autolayer->cells);
    const tl_rect tiles = tl_i_affected_tiles(tiler, bounds, changed);
    if (!tiles.width)
        return true;
    if (tiles.width <= CHUNK_REACH_SIDE && tiles.height <= CHUNK_REACH_SIDE)
        return redraw_near_chunk(level, autolayer, tiler, bounds, tiles);
    const bool everywhere = tiles_bare_ground(tiler);
    if (everywhere ? (int64_t)tiles.width * tiles.height > TL_FILL_LIMIT
                   : !redraw_bare_chunks(level, autolayer, tiler, bounds, tiles))
        return false;
    const tl_rect chunks = tl_i_chunks_of(tl_i_grow_rect(tiles, TL_I_NEIGHBOR_REACH));
    for (tl_cell at = {0, chunks.y}; at.y < chunks.y + chunks.height; at.y++) {
        for (at.x = chunks.x; at.x < chunks.x + chunks.width; at.x++) {
            if (!everywhere && !tl_i_seek_chunk(level, autolayer->cells, chunks, &at))
                return true;
            const tl_rect cells = tl_i_part_in_chunk(bounds, at.x, at.y);
            const tl_rect part = tl_i_intersect(tl_i_affected_tiles(tiler, bounds, cells), tiles);
            if (!redraw_near_chunk(level, autolayer, tiler, bounds, part))
                return false;
        }
    }
    return true;
}

/* A snapshot, a save or a revert may have taken away the layer that was added, or brought it back
 * under another number, so it is found by its name. That spells the layer, the set and the terrain
 * in hexadecimal, and saves hold it. */
static tl_layer added_picture(tl_level *level, const tl_autolayer *autolayer) {
    char name[] = "autolayer ................";
    const tl_rules *rules = &autolayer->rules;
    uint64_t key = (uint64_t)autolayer->cells << 32 | rules->set.index << 8 | rules->terrain;
    for (char *digit = name + sizeof name - 2; *digit == '.'; digit--, key >>= 4)
        *digit = "0123456789abcdef"[key & 15];
    const tl_layer found = tl_layer_named(level, name);
    const bool y_sort = tl_i_layer(level, autolayer->cells)->flags & TL_LAYER_Y_SORT;
    return found ? found : tl_add_layer(level, name, y_sort);
}

/* Lays the picture over the cells, and hides those. */
static bool arrange_autolayer(tl_level *level, tl_autolayer *autolayer, const tl_i_tiler *tiler) {
    if (autolayer->added || !autolayer->picture) {
        autolayer->picture = added_picture(level, autolayer);
        autolayer->added = true;
    }
    const tl_layer cells = autolayer->cells, picture = autolayer->picture;
    if (cells == picture || tl_i_layer(level, picture)->kind != TL_TILE_LAYER)
        return false;
    const tl_i_grid grid = tl_i_grid_of(level, cells);
    const tl_cell origin = {0, 0};
    const tl_point corner = tl_i_neighbor_offset(&grid, tiler->layout, origin, TL_I_TOP_LEFT);
    const double share = tiler->dual ? 0.5 : 0;
    const tl_point group = tl_i_layer_offset(level, tl_i_layer(level, picture)->parent);
    tl_point offset = tl_i_layer_offset(level, cells);
    offset.x += corner.x * share - group.x;
    offset.y += corner.y * share - group.y;
    const uint32_t parts =
        TL_I_DERIVED_CELLS | TL_I_DERIVED_OFFSET | (autolayer->added ? TL_I_DERIVED_LAYER : 0);
    return tl_i_mark_derived(level, picture, parts) &&
           tl_i_mark_derived(level, cells, TL_I_DERIVED_VISIBILITY) &&
           tl_set_layer_offset(level, picture, offset) && tl_set_layer_visible(level, cells, false);
}

static bool follow_autolayer_change(tl_level *level, tl_autolayer *autolayer,
                                    const tl_i_tiler *tiler, const tl_change *change) {
    if (change->kind == TL_CHANGED_LAYER) /* a group may have moved */
        return arrange_autolayer(level, autolayer, tiler);
    if (change->kind != TL_CHANGED_CELLS)
        return change->kind != TL_CHANGED_ALL;
    if (change->layer == autolayer->cells)
        return redraw_autolayer(level, autolayer, tiler, change->cells);
    /* The picture changes when a snapshot comes back, and may then be behind its cells. */
    return change->layer != autolayer->picture ||
           redraw_autolayer(level, autolayer, tiler,
                            tl_i_grow_rect(change->cells, TL_I_NEIGHBOR_REACH));
}

/* False if that fails, or everything must be drawn anew. */
static bool follow_autolayer_changes(tl_level *level, tl_autolayer *autolayer,
                                     const tl_i_tiler *tiler) {
    if (!autolayer->started || !tl_i_is_derived(level, autolayer->picture, TL_I_DERIVED_CELLS))
        return false;
    /* Later changes are this call's own, and need no reading unless the feed has meanwhile merged
     * earlier ones into them. */
    const uint64_t end = tl_revision(level);
    const tl_i_feed *feed = &level->overlay->feed;
    tl_change change;
    while ((autolayer->revision < end || autolayer->revision < feed->merged_until) &&
           tl_next_change(level, &autolayer->revision, &change))
        if (!follow_autolayer_change(level, autolayer, tiler, &change))
            return false;
    return true;
}

bool tl_update_autolayer(tl_level *level, tl_autolayer *autolayer) {
    if (!level)
        return false;
    tl_i_tiler tiler;
    if (!tl_i_prepare_rules(&tiler, &autolayer->rules, level) ||
        tl_i_layer(level, autolayer->cells)->kind != TL_TILE_LAYER)
        return false;
    autolayer->started = follow_autolayer_changes(level, autolayer, &tiler) ||
                         (arrange_autolayer(level, autolayer, &tiler) &&
                          redraw_autolayer(level, autolayer, &tiler, tl_i_all_cells()));
    autolayer->revision = tl_revision(level);
    return autolayer->started;
}
