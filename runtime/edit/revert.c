/* Takes a level back to its file, in two passes of the same code: one prepares, and one writes. */
#include "internal.h"

static bool revert_cells(tl_level *level, tl_layer layer, bool writing) {
    const tl_i_edited_layer *edited = &level->overlay->layers[layer - 1];
    for (uint32_t i = 0; i < edited->chunk_count; i++) {
        if (!edited->chunks[i].stamp)
            continue;
        tl_i_edited_chunk *chunk =
            tl_i_prepare_chunk(level, layer, edited->chunks[i].x, edited->chunks[i].y);
        if (!chunk)
            return false;
        if (writing) {
            uint32_t gids[TL_CHUNK_CELLS];
            tl_i_extent changed = {0, 0, 0, 0};
            tl_i_unedited_gids(level, layer, chunk, gids);
            tl_i_swap_cells(level, layer, chunk, gids, &changed);
            tl_i_post_cells(level, layer, &changed);
        }
    }
    return true;
}

static void revert_layer(tl_level *level, tl_layer layer) {
    tl_i_edited_layer *edited = &level->overlay->layers[layer - 1];
    tl_layer_record record = tl_i_unedited_layer(level, layer);
    record.flags |= edited->record.flags & TL_LAYER_Y_SORT; /* an added layer may be kept */
    record.kind = edited->record.kind;
    tl_i_write_layer_record(level, layer, &record);
    tl_i_write_layer_collision(level, layer, 0);
    tl_i_release_props(level, tl_i_swap_layer_props(level, layer, NULL));
    edited->derived = 0;
}

/* Once this has succeeded without `writing`, it cannot fail with it. */
static bool revert_parts(tl_level *level, bool writing) {
    for (tl_layer layer = 1; layer <= level->layer_count; layer++) {
        if (!tl_i_prepare_layer(level, layer) || !revert_cells(level, layer, writing))
            return false;
        if (writing)
            revert_layer(level, layer);
    }
    tl_i_edits *edits = tl_i_edits_of(level);
    if (!tl_i_prepare_map(level))
        return false;
    if (writing) {
        tl_i_release_props(level, tl_i_swap_layer_props(level, 0, NULL));
        edits->spawned_count = 0;
    }
    return !edits->object_keeper || edits->object_keeper->revert(level, writing);
}

bool tl_i_revert(tl_level *level, uint32_t kept_layers) {
    const uint32_t layer_count = level->map.layers.count + kept_layers;
    TL_I_ASSERT(layer_count <= level->layer_count);
    if (!revert_parts(level, false))
        return false;
    revert_parts(level, true);
    if (level->layer_count != layer_count)
        tl_i_post_all(level);
    level->layer_count = layer_count;
    tl_i_clear_checked_gids(level);
    return true;
}

void tl_i_sweep_edits(tl_level *level) {
    tl_i_sweep_chunks(level);
    if (tl_i_edits_of(level)->object_keeper)
        tl_i_edits_of(level)->object_keeper->sweep(level);
}

bool tl_revert_edits(tl_level *level) {
    if (!tl_i_begin_edits(level))
        return false;
    const bool reverted = tl_i_revert(level, 0);
    tl_i_sweep_edits(level);
    return reverted;
}
