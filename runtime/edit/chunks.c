/* Stores a layer's edited chunks, by copy on write.
 *
 * Each layer has a list of them, sorted by y then x. A chunk's cells are in a block of their own,
 * which is copied from the file before the first write.
 *
 * Stamps     A chunk's stamp is a Zobrist hash of how it differs from the file: the XOR, over its
 *            cells, of hash(cell, the file's gid) and hash(cell, its gid). A write updates that in
 *            constant time, and it is 0 exactly when the chunk is as compiled, however it got
 * there. Listing    Inserting many chunks one by one would move the list's tail for each. So new
 * chunks wait in `unlisted`, and are merged into the list together. Sweeping   A block is
 * reclaimable if it is not pinned, and is either empty or equal to the file's. A sweep frees those.
 * An emptied chunk stays listed, with no block, to hide the file's.
 */
#include "internal.h"

#include <string.h>

/* What an edited chunk's `gids` point at. */
typedef struct cell_block {
    uint32_t gids[TL_CHUNK_CELLS];
    uint32_t filled; /* how many are not 0 */
    uint32_t pins;
} cell_block;

static cell_block *block_of_chunk(const tl_i_edited_chunk *chunk) {
    return (cell_block *)chunk->gids;
}

static bool is_reclaimable(const tl_i_edited_chunk *chunk) {
    const cell_block *block = block_of_chunk(chunk);
    return block && !block->pins && (!chunk->stamp || !block->filled);
}

/* Adds a chunk with no block to the unlisted ones, and reserves its room in the layer's list. */
static tl_i_edited_chunk *add_unlisted_chunk(tl_level *level, tl_i_edited_layer *edited, int32_t x,
                                             int32_t y) {
    tl_i_edits *edits = tl_i_edits_of(level);
    const tl_i_edited_chunk chunk = {x, y, NULL, 0};
    const uint32_t count = edits->unlisted_count + 1;
    void *unlisted =
        tl_i_grow(level, edits->unlisted, &edits->unlisted_capacity, count, sizeof chunk);
    if (!unlisted)
        return NULL;
    edits->unlisted = (tl_i_edited_chunk *)unlisted;
    void *chunks = tl_i_grow(level, edited->chunks, &edited->chunk_capacity,
                             edited->chunk_count + count, sizeof chunk);
    if (!chunks)
        return NULL;
    edited->chunks = (tl_i_edited_chunk *)chunks;
    edits->unlisted[edits->unlisted_count] = chunk;
    return &edits->unlisted[edits->unlisted_count++];
}

/* Gives a chunk a block that holds the cells it has now. */
static tl_i_edited_chunk *copy_chunk(tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    tl_i_edited_layer *edited = &level->overlay->layers[layer - 1];
    cell_block *block = (cell_block *)tl_i_allocate(&level->file->allocator, sizeof *block, NULL);
    tl_i_edited_chunk *chunk = tl_i_edited_at(edited, x, y);
    if (block && !chunk)
        chunk = add_unlisted_chunk(level, edited, x, y);
    if (!block || !chunk) {
        tl_i_discard(level, block);
        return NULL;
    }
    const tl_i_chunk now = tl_i_chunk_at(level, layer, x, y);
    if (now.count) {
        tl_i_unpack_chunk(&now, block->gids);
        for (uint32_t i = 0; i < TL_CHUNK_CELLS; i++)
            block->filled += block->gids[i] != 0;
    }
    chunk->gids = block->gids;
    tl_i_edits_of(level)->reclaimable_blocks += is_reclaimable(chunk);
    return chunk;
}

tl_i_edited_chunk *tl_i_open_chunk(tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    tl_i_edited_chunk *chunk = tl_i_find_chunk(level, layer, x, y);
    return chunk ? chunk : copy_chunk(level, layer, x, y);
}

/* Merges from the back, so that no chunk moves twice. */
void tl_i_list_new_chunks(tl_level *level, tl_layer layer) {
    tl_i_edits *edits = tl_i_edits_of(level);
    if (!edits->unlisted_count)
        return;
    tl_i_edited_layer *edited = &edits->overlay.layers[layer - 1];
    tl_i_places unmoved = tl_i_edited_places(edited);
    edited->chunk_count += edits->unlisted_count;
    edits->chunk_total += edits->unlisted_count;
    while (edits->unlisted_count) {
        const tl_i_edited_chunk *chunk = &edits->unlisted[--edits->unlisted_count];
        const tl_cell at = {chunk->x, chunk->y};
        const uint32_t index = tl_i_place_bound(&unmoved, at);
        tl_i_edited_chunk *place = edited->chunks + index + edits->unlisted_count;
        memmove(place + 1, edited->chunks + index, (unmoved.count - index) * sizeof *chunk);
        *place = *chunk;
        unmoved.count = index;
    }
}

/* What it does to a stamp when a cell goes from one gid to another. `place` is the chunk's hash. */
static inline uint64_t stamp_change_of(uint64_t place, uint32_t index, uint32_t before,
                                       uint32_t after) {
    const uint64_t cell = place + ((uint64_t)index << 32);
    return tl_i_scramble(cell + before) ^ tl_i_scramble(cell + after);
}

/* Brings the stamps and the counts up to date after a write. */
static inline void account_for_write(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk,
                                     uint64_t stamp_change, uint32_t filled) {
    tl_i_edits *edits = tl_i_edits_of(level);
    TL_I_ASSERT(filled <= TL_CHUNK_CELLS);
    edits->reclaimable_blocks -= is_reclaimable(chunk);
    block_of_chunk(chunk)->filled = filled;
    chunk->stamp ^= stamp_change;
    edits->overlay.layers[layer - 1].stamp ^= stamp_change;
    edits->reclaimable_blocks += is_reclaimable(chunk);
}

void tl_i_write_cell(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk, uint32_t index,
                     uint32_t gid) {
    const uint32_t before = chunk->gids[index];
    chunk->gids[index] = gid;
    account_for_write(level, layer, chunk,
                      stamp_change_of(tl_i_place_hash(chunk->x, chunk->y), index, before, gid),
                      block_of_chunk(chunk)->filled + (gid != 0) - (before != 0));
}

void tl_i_swap_cells(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk,
                     uint32_t gids[TL_CHUNK_CELLS], tl_i_extent *changed) {
    cell_block *block = block_of_chunk(chunk);
    const uint64_t place = tl_i_place_hash(chunk->x, chunk->y);
    uint64_t stamp_change = 0;
    uint32_t filled = block->filled;
    /* The least and greatest column, and the least and greatest index, that change. */
    uint32_t left = TL_CHUNK_SIZE, right = 0, low = TL_CHUNK_CELLS, high = 0;
    for (uint32_t i = 0; i < TL_CHUNK_CELLS; i++) {
        const uint32_t before = block->gids[i], after = gids[i];
        if (before == after)
            continue;
        block->gids[i] = after;
        gids[i] = before;
        filled = filled + (after != 0) - (before != 0);
        stamp_change ^= stamp_change_of(place, i, before, after);
        const uint32_t column = i % TL_CHUNK_SIZE;
        left = column < left ? column : left;
        right = column > right ? column : right;
        low = i < low ? i : low;
        high = i;
    }
    if (low > high)
        return;
    account_for_write(level, layer, chunk, stamp_change, filled);
    const int32_t x = chunk->x * TL_CHUNK_SIZE, y = chunk->y * TL_CHUNK_SIZE;
    tl_i_widen_extent(changed, x + (int32_t)left, y + (int32_t)(low / TL_CHUNK_SIZE),
                      x + (int32_t)right + 1, y + (int32_t)(high / TL_CHUNK_SIZE) + 1);
}

void tl_i_pin_chunk(tl_level *level, tl_i_edited_chunk *chunk) {
    tl_i_edits_of(level)->reclaimable_blocks -= is_reclaimable(chunk);
    block_of_chunk(chunk)->pins++;
}

void tl_i_unpin_chunk(tl_level *level, tl_i_edited_chunk *chunk) {
    TL_I_ASSERT(block_of_chunk(chunk)->pins > 0);
    block_of_chunk(chunk)->pins--;
    tl_i_edits_of(level)->reclaimable_blocks += is_reclaimable(chunk);
}

void tl_i_sweep_chunks(tl_level *level) {
    tl_i_edits *edits = tl_i_edits_of(level);
    /* The margin spares a game that flips a few cells back and forth from copying them anew. */
    enum { MARGIN = 16 };
    TL_I_ASSERT(!edits->unlisted_count);
    if (edits->reclaimable_blocks <= MARGIN + edits->chunk_total / 4)
        return;
    edits->chunk_total = 0;
    for (uint32_t i = 0; i < edits->layer_capacity; i++) {
        tl_i_edited_layer *layer = &edits->overlay.layers[i];
        uint32_t kept = 0;
        for (uint32_t j = 0; j < layer->chunk_count; j++) {
            tl_i_edited_chunk chunk = layer->chunks[j];
            if (is_reclaimable(&chunk)) {
                tl_i_discard(level, chunk.gids);
                chunk.gids = NULL;
                edits->reclaimable_blocks--;
            }
            if (chunk.gids || chunk.stamp)
                layer->chunks[kept++] = chunk;
        }
        layer->chunk_count = kept;
        edits->chunk_total += kept;
    }
    TL_I_ASSERT(!edits->reclaimable_blocks);
}
