/* A layer's edited chunks: copying them, writing them and freeing them. */
#include "internal.h"

#include <string.h>

static tl_i_cell_block *block_of_chunk(const tl_i_edited_chunk *chunk) {
    return (tl_i_cell_block *)chunk->gids;
}

static uint32_t is_litter(const tl_i_edited_chunk *chunk) {
    const tl_i_cell_block *block = block_of_chunk(chunk);
    return block && !block->pins && (!chunk->stamp || !block->filled);
}

tl_i_edited_chunk *tl_i_find_chunk(const tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    tl_i_edited_chunk *chunk = tl_i_edited_at(&level->overlay->layers[layer - 1], x, y);
    return chunk && chunk->gids ? chunk : NULL;
}

/* Gives a place that the layer has not edited a chunk among the fresh ones. */
static tl_i_edited_chunk *add_fresh_chunk(tl_level *level, tl_i_edited_layer *edited, int32_t x,
                                          int32_t y) {
    tl_i_edits *edits = tl_i_edits_of(level);
    const tl_i_edited_chunk chunk = {x, y, NULL, 0};
    const uint32_t count = edits->fresh_count + 1;
    void *fresh = tl_i_grow(level, edits->fresh, &edits->fresh_capacity, count, sizeof chunk);
    if (!fresh)
        return NULL;
    edits->fresh = (tl_i_edited_chunk *)fresh;
    void *chunks = tl_i_grow(level, edited->chunks, &edited->chunk_capacity,
                             edited->chunk_count + count, sizeof chunk);
    if (!chunks)
        return NULL;
    edited->chunks = (tl_i_edited_chunk *)chunks;
    edits->fresh[edits->fresh_count] = chunk;
    return &edits->fresh[edits->fresh_count++];
}

/* Gives a chunk a block that holds the cells it has now. */
static tl_i_edited_chunk *copy_chunk(tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    tl_i_edited_layer *edited = &level->overlay->layers[layer - 1];
    tl_i_cell_block *block =
        (tl_i_cell_block *)tl_i_allocate(&level->file->allocator, sizeof *block, NULL);
    tl_i_edited_chunk *chunk = tl_i_edited_at(edited, x, y);
    if (block && !chunk)
        chunk = add_fresh_chunk(level, edited, x, y);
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
    tl_i_edits_of(level)->litter += is_litter(chunk);
    return chunk;
}

tl_i_edited_chunk *tl_i_prepare_chunk(tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    tl_i_edited_chunk *chunk = tl_i_find_chunk(level, layer, x, y);
    if (!chunk)
        chunk = copy_chunk(level, layer, x, y);
    /* New cells may widen the layer's record. */
    const bool prepared =
        chunk && tl_i_remember_layer(level, layer) && tl_i_remember_chunk(level, layer, chunk);
    return prepared ? chunk : NULL;
}

/* Merges from the back, so that no chunk moves twice. */
void tl_i_list_fresh_chunks(tl_level *level, tl_layer layer) {
    tl_i_edits *edits = tl_i_edits_of(level);
    if (!edits->fresh_count)
        return;
    tl_i_edited_layer *edited = &edits->overlay.layers[layer - 1];
    tl_i_places unmoved = tl_i_edited_places(edited);
    edited->chunk_count += edits->fresh_count;
    edits->chunk_total += edits->fresh_count;
    while (edits->fresh_count) {
        const tl_i_edited_chunk *chunk = &edits->fresh[--edits->fresh_count];
        const tl_cell at = {chunk->x, chunk->y};
        const uint32_t index = tl_i_place_bound(&unmoved, at);
        tl_i_edited_chunk *place = edited->chunks + index + edits->fresh_count;
        memmove(place + 1, edited->chunks + index, (unmoved.count - index) * sizeof *chunk);
        *place = *chunk;
        unmoved.count = index;
    }
}

void tl_i_swap_cells(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk, uint32_t first,
                     uint32_t count, uint32_t *gids, tl_i_extent *changed) {
    tl_i_edits *edits = tl_i_edits_of(level);
    tl_i_cell_block *block = block_of_chunk(chunk);
    const uint64_t place = tl_i_place_hash(chunk->x, chunk->y);
    uint64_t difference = 0;
    uint32_t filled = block->filled;
    uint32_t left = TL_CHUNK_SIZE, right = 0, low = TL_CHUNK_CELLS, high = 0;
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t before = block->gids[i], after = gids[i - first];
        if (before == after)
            continue;
        block->gids[i] = after;
        gids[i - first] = before;
        filled += (uint32_t)(!before - !after);
        /* The terms for every gid between the file's and the last cancel out. */
        const uint64_t cell = place + ((uint64_t)i << 32);
        difference ^= tl_i_scramble(cell + before) ^ tl_i_scramble(cell + after);
        const uint32_t column = i % TL_CHUNK_SIZE;
        left = column < left ? column : left;
        right = column > right ? column : right;
        low = i < low ? i : low;
        high = i;
    }
    if (low > high)
        return;

    edits->litter -= is_litter(chunk);
    block->filled = filled;
    chunk->stamp ^= difference;
    edits->overlay.layers[layer - 1].stamp ^= difference;
    edits->litter += is_litter(chunk);

    const int32_t x = chunk->x * TL_CHUNK_SIZE, y = chunk->y * TL_CHUNK_SIZE;
    tl_i_widen_extent(changed, x + (int32_t)left, y + (int32_t)(low / TL_CHUNK_SIZE),
                      x + (int32_t)right + 1, y + (int32_t)(high / TL_CHUNK_SIZE) + 1);
}

void tl_i_unedited_gids(const tl_level *level, tl_layer layer, const tl_i_edited_chunk *chunk,
                        uint32_t gids[TL_CHUNK_CELLS]) {
    const tl_layer_record record = tl_i_unedited_layer(level, layer);
    const tl_i_chunk compiled = tl_i_file_chunk(level->file, &record, chunk->x, chunk->y);
    tl_i_unpack_chunk(&compiled, gids);
}

void tl_i_pin_chunk(tl_level *level, tl_i_edited_chunk *chunk, bool pin) {
    tl_i_edits *edits = tl_i_edits_of(level);
    edits->litter -= is_litter(chunk);
    block_of_chunk(chunk)->pins += pin ? 1 : UINT32_MAX;
    edits->litter += is_litter(chunk);
}

void tl_i_sweep_chunks(tl_level *level) {
    tl_i_edits *edits = tl_i_edits_of(level);
    /* The margin spares a game that flips a few cells back and forth from copying them anew. */
    if (edits->litter <= 16 + edits->chunk_total / 4)
        return;
    edits->litter = edits->chunk_total = 0;
    for (uint32_t i = 0; i < edits->layer_capacity; i++) {
        tl_i_edited_layer *layer = &edits->overlay.layers[i];
        uint32_t kept = 0;
        for (uint32_t j = 0; j < layer->chunk_count; j++) {
            tl_i_edited_chunk chunk = layer->chunks[j];
            if (is_litter(&chunk)) {
                tl_i_discard(level, chunk.gids);
                chunk.gids = NULL;
            }
            if (chunk.gids || chunk.stamp)
                layer->chunks[kept++] = chunk;
        }
        layer->chunk_count = kept;
        edits->chunk_total += kept;
    }
}
