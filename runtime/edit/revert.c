/* Takes a level back to its file. */
#include "internal.h"

bool tl_i_prepare_revert(tl_level *level) {
    for (tl_layer layer = 1; layer <= level->layer_count; layer++) {
        const tl_i_edited_layer *edited = &level->overlay->layers[layer - 1];
        if (!tl_i_remember(level, TL_I_MEMO_LAYER, layer, 0, 0))
            return false;
        for (uint32_t i = 0; i < edited->chunk_count; i++) {
            const tl_i_edited_chunk chunk = edited->chunks[i];
            if (chunk.stamp && !tl_i_prepare_chunk(level, layer, chunk.x, chunk.y))
                return false;
        }
    }
    for (uint32_t i = 0; i < level->map.objects.count; i++)
        if (tl_i_is_toggled(level, i) && !tl_i_prepare_object(level, i))
            return false;
    return true;
}

void tl_i_write_revert(tl_level *level) {
    for (tl_layer layer = 1; layer <= level->layer_count; layer++) {
        tl_i_edited_layer *edited = &level->overlay->layers[layer - 1];
        edited->record = tl_i_unedited_layer(level, layer);
        for (uint32_t i = 0; i < edited->chunk_count; i++) {
            tl_i_edited_chunk *chunk = &edited->chunks[i];
            if (!chunk->stamp)
                continue;
            uint32_t gids[TL_CHUNK_CELLS];
            tl_i_extent changed = {0, 0, 0, 0};
            tl_i_unedited_gids(level, layer, chunk, gids);
            tl_i_swap_cells(level, layer, chunk, 0, TL_CHUNK_CELLS, gids, &changed);
        }
    }
    for (uint32_t i = 0; i < level->map.objects.count; i++)
        if (tl_i_is_toggled(level, i))
            tl_i_toggle_object(level, i);
    level->layer_count = level->map.layers.count;
    tl_i_forget_admitted(level);
    tl_i_post(level, TL_CHANGED_ALL, 0, 0);
}

bool tl_revert_edits(tl_level *level) {
    if (!tl_i_begin_edits(level))
        return false;
    const bool prepared = tl_i_prepare_revert(level);
    if (prepared)
        tl_i_write_revert(level);
    tl_i_sweep_chunks(level);
    return prepared;
}
