/* Sets and fills cells.
 *
 * A layer's record says how far its tiles reach beyond their cells, for drawing to cull by. So each
 * gid is admitted before it is written, which checks it and widens the record. A small
 * direct-mapped cache spares most edits that work. */
#include "versions.h"

#include <string.h>

/* A rectangle and its new gids: an array of them, or one for every cell. */
typedef struct cell_stroke {
    tl_layer layer;
    tl_rect cells;
    const uint32_t *gids;
    uint32_t gid;
} cell_stroke;

static inline bool admit_cell_gid(tl_level *level, tl_layer layer, uint32_t gid) {
    tl_i_edits *edits = tl_i_edits_of(level);
    const uint64_t pair = (uint64_t)layer << 32 | gid;
    uint64_t *known =
        &edits->admitted[(gid + (gid >> 28) * 83 + layer * 37) % TL_I_ADMITTED_CACHE_SIZE];
    if (*known == pair)
        return true;
    if (gid && !tl_i_tile_of(level, gid).exists)
        return false;
    if (gid)
        tl_i_admit_gid(level, &edits->overlay.layers[layer - 1].record, gid);
    *known = pair;
    return true;
}

bool tl_i_admit(tl_level *level, tl_layer layer, uint32_t gid) {
    return admit_cell_gid(level, layer, gid);
}

void tl_i_clear_checked_gids(tl_level *level) {
    tl_i_edits *edits = tl_i_edits_of(level);
    memset(edits->admitted, 0, sizeof edits->admitted);
}

void tl_i_widen_layer(tl_level *level, tl_layer layer, const tl_i_extent *cells) {
    tl_layer_record *record = &level->overlay->layers[layer - 1].record;
    tl_i_extent bounds = {record->left, record->top, record->right, record->bottom};
    if (cells->left >= cells->right)
        return;
    tl_i_widen_extent(&bounds, cells->left, cells->top, cells->right, cells->bottom);
    record->left = bounds.left;
    record->top = bounds.top;
    record->right = bounds.right;
    record->bottom = bounds.bottom;
}

/* Flags on no tile mean nothing. */
static uint32_t plain_gid(uint32_t gid) {
    return gid & TL_GID_MASK ? gid : 0;
}

static inline bool begin_cells(tl_level *level, tl_layer layer) {
    return tl_i_begin_edits(level) && layer - 1 < level->layer_count &&
           level->overlay->layers[layer - 1].record.kind == TL_TILE_LAYER;
}

static inline bool finish_cells(tl_level *level, tl_layer layer, const tl_i_extent *changed,
                                bool done) {
    /* These tests spare most single cells three calls. */
    const tl_i_edits *edits = tl_i_edits_of(level);
    const tl_layer_record *record = &edits->overlay.layers[layer - 1].record;
    if (edits->unlisted_count)
        tl_i_list_new_chunks(level, layer);
    if (changed->left < record->left || changed->right > record->right ||
        changed->top < record->top || changed->bottom > record->bottom)
        tl_i_widen_layer(level, layer, changed);
    tl_i_post_cells(level, layer, changed);
    if (edits->reclaimable_blocks)
        tl_i_sweep_chunks(level);
    return done;
}

bool tl_set_gid(tl_level *level, tl_layer layer, int32_t x, int32_t y, uint32_t gid) {
    if (!begin_cells(level, layer))
        return false;
    gid = plain_gid(gid);
    const tl_cell at = {tl_i_chunk_of(x), tl_i_chunk_of(y)};
    const uint32_t index = tl_i_cell_index(x, y);
    tl_i_edited_chunk *chunk = tl_i_find_chunk(level, layer, at.x, at.y);
    if (gid == (chunk ? chunk->gids[index] : tl_gid_at(level, layer, x, y)))
        return true;
    if (!tl_i_is_cell(x, y))
        return false;
    if (!chunk || tl_i_has_snapshots(level))
        chunk = tl_i_prepare_chunk(level, layer, at.x, at.y);
    const bool ready = chunk && admit_cell_gid(level, layer, gid);
    if (ready)
        tl_i_write_cell(level, layer, chunk, index, gid);
    const tl_i_extent changed = {x, y, ready ? x + 1 : x, y + 1};
    return finish_cells(level, layer, &changed, ready);
}

static bool stroke_clears(const cell_stroke *stroke) {
    return !stroke->gids && !stroke->gid;
}

/* Moves to the first chunk at or after `*at` that the stroke may change. */
static bool seek_stroke(const tl_level *level, const cell_stroke *stroke, tl_cell *at) {
    const tl_rect chunks = tl_i_chunks_of(stroke->cells);
    if (stroke_clears(stroke))
        return tl_i_seek_chunk(level, stroke->layer, chunks, at);
    if (at->x == chunks.x + chunks.width) {
        at->x = chunks.x;
        at->y++;
    }
    return at->y < chunks.y + chunks.height;
}

/* Lays the stroke over a copy of one chunk's gids. */
static void lay_stroke(const cell_stroke *stroke, tl_cell at, uint32_t gids[TL_CHUNK_CELLS]) {
    const tl_rect part = tl_i_part_in_chunk(stroke->cells, at.x, at.y);
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        uint32_t *row = gids + tl_i_cell_index(part.x, y);
        const size_t from = (size_t)(y - stroke->cells.y) * (size_t)stroke->cells.width +
                            (size_t)(part.x - stroke->cells.x);
        for (size_t i = 0; i < (size_t)part.width; i++)
            row[i] = stroke->gids ? plain_gid(stroke->gids[from + i]) : stroke->gid;
    }
}

static bool prepare_stroke(tl_level *level, const cell_stroke *stroke, tl_cell at) {
    uint32_t before[TL_CHUNK_CELLS], after[TL_CHUNK_CELLS];
    const tl_i_chunk chunk = tl_i_chunk_at(level, stroke->layer, at.x, at.y);
    tl_i_unpack_chunk(&chunk, before);
    memcpy(after, before, sizeof after);
    lay_stroke(stroke, at, after);
    if (memcmp(before, after, sizeof after) == 0)
        return true;
    if (!tl_i_prepare_chunk(level, stroke->layer, at.x, at.y))
        return false;
    for (uint32_t i = 0; i < TL_CHUNK_CELLS; i++)
        if (!admit_cell_gid(level, stroke->layer, after[i]) && after[i] != before[i])
            return false;
    return true;
}

static bool paint_stroke(tl_level *level, const cell_stroke *stroke) {
    const tl_layer layer = stroke->layer;
    const tl_layer_record before = *tl_i_layer(level, layer);
    const tl_cell first = {tl_i_chunk_of(stroke->cells.x), tl_i_chunk_of(stroke->cells.y)};
    tl_i_extent changed = {0, 0, 0, 0};
    for (tl_cell at = first; seek_stroke(level, stroke, &at); at.x++) {
        if (!prepare_stroke(level, stroke, at)) {
            level->overlay->layers[layer - 1].record = before;
            tl_i_clear_checked_gids(level);
            return finish_cells(level, layer, &changed, false);
        }
    }
    tl_i_list_new_chunks(level, layer);
    for (tl_cell at = first; seek_stroke(level, stroke, &at); at.x++) {
        tl_i_edited_chunk *chunk = tl_i_find_chunk(level, layer, at.x, at.y);
        if (!chunk)
            continue;
        uint32_t gids[TL_CHUNK_CELLS];
        memcpy(gids, chunk->gids, sizeof gids);
        lay_stroke(stroke, at, gids);
        tl_i_swap_cells(level, layer, chunk, gids, &changed);
    }
    return finish_cells(level, layer, &changed, true);
}

static bool set_cells(tl_level *level, tl_layer layer, tl_rect cells, const uint32_t *gids,
                      uint32_t gid) {
    const cell_stroke stroke = {layer, tl_i_intersect(cells, tl_i_all_cells()), gids,
                                plain_gid(gid)};
    if (!begin_cells(level, layer))
        return false;
    if (cells.width <= 0 || cells.height <= 0)
        return true;
    const bool fits = stroke.cells.width == cells.width && stroke.cells.height == cells.height &&
                      (int64_t)cells.width * cells.height <= TL_FILL_LIMIT;
    return (fits || stroke_clears(&stroke)) && paint_stroke(level, &stroke);
}

bool tl_fill(tl_level *level, tl_layer layer, tl_rect cells, uint32_t gid) {
    return set_cells(level, layer, cells, NULL, gid);
}

bool tl_set_gids(tl_level *level, tl_layer layer, tl_rect cells, const uint32_t *gids) {
    return gids && set_cells(level, layer, cells, gids, 0);
}
