/* Reads cells, one at a time or in a walk. A walk unpacks each chunk once, and keeps the range of
 * gids of the last tileset that it met, so that most cells need no search. */
#include "internal.h"

#include <string.h>

void tl_i_unpack_chunk(const tl_i_chunk *chunk, uint32_t gids[TL_CHUNK_CELLS]) {
    const tl_i_chunk copy = *chunk; /* which the stores cannot alias */
    for (uint32_t i = 0; i < TL_CHUNK_CELLS; i++)
        gids[i] = tl_i_chunk_gid(&copy, i);
}

uint32_t tl_gid_at(const tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    if (!level)
        return 0;
    const tl_i_chunk chunk = tl_i_chunk_at(level, layer, tl_i_chunk_of(x), tl_i_chunk_of(y));
    return tl_i_chunk_gid(&chunk, tl_i_cell_index(x, y));
}

tl_walk tl_walk_cells(const tl_level *level, tl_layer layer, tl_rect area) {
    level = tl_i_level_or_empty(level);
    tl_walk walk;
    memset(&walk, 0, sizeof walk);
    walk.level = level;
    walk.layer = layer;
    walk.area = tl_i_intersect(area, tl_i_layer_cells(tl_i_layer(level, layer)));
    walk.chunk.x = walk.chunk.y = INT32_MIN;
    walk.next = TL_CHUNK_CELLS;
    return walk;
}

static bool cell_enter_chunk(tl_walk *walk) {
    tl_cell at = {walk->chunk.x + 1, walk->chunk.y};
    if (!tl_i_seek_chunk(walk->level, walk->layer, tl_i_chunks_of(walk->area), &at))
        return false;
    const tl_i_chunk chunk = tl_i_chunk_at(walk->level, walk->layer, at.x, at.y);
    tl_i_unpack_chunk(&chunk, walk->gids);
    walk->chunk = at;
    walk->next = 0;
    return true;
}

static void cell_name_tile(tl_walk *walk, uint32_t gid) {
    const uint32_t plain = gid & TL_GID_MASK;
    if (plain >= TL_OVER_BASE_ZONE) { /* perhaps of a file-wide tileset, which is not kept */
        const tl_i_tile tile = tl_i_tile_of(walk->level, gid);
        walk->tileset = tile.tileset;
        walk->first_gid = plain - tile.id;
        walk->gid_count = 0;
    } else if (plain - walk->first_gid >= walk->gid_count) {
        const tl_span refs = walk->level->map.tilesets;
        const uint32_t index = tl_i_ref_of(walk->level, gid);
        const tl_tileset_ref_record *ref = TL_RECORD(walk->level->file, tileset_refs, index);
        const bool last = index - refs.first + 1 >= refs.count;
        const uint32_t end =
            last ? TL_GID_MASK : TL_RECORD(walk->level->file, tileset_refs, index + 1)->first_gid;
        walk->tileset = ref->number;
        walk->first_gid = ref->first_gid;
        walk->gid_count = index == TL_I_NONE ? 0 : end - ref->first_gid;
    }
    walk->gid = gid;
    walk->id = plain - walk->first_gid;
}

bool tl_next_cell(tl_walk *walk) {
    while (walk->next < TL_CHUNK_CELLS || cell_enter_chunk(walk)) {
        const uint32_t index = walk->next++, gid = walk->gids[index];
        if (!(gid & TL_GID_MASK))
            continue;
        walk->x = walk->chunk.x * TL_CHUNK_SIZE + (int32_t)(index % TL_CHUNK_SIZE);
        walk->y = walk->chunk.y * TL_CHUNK_SIZE + (int32_t)(index / TL_CHUNK_SIZE);
        if (tl_i_rect_holds(&walk->area, walk->x, walk->y)) {
            cell_name_tile(walk, gid);
            return true;
        }
    }
    return false;
}
