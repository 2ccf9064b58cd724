/* What layers, chunks and objects are before any edit: as in the file or, if added, empty. */
#include "internal.h"

#include <string.h>

tl_layer_record tl_i_unedited_layer(const tl_level *level, tl_layer layer) {
    if (layer <= level->map.layers.count)
        return *TL_RECORD(level->file, layers, level->map.layers.first + layer - 1);
    tl_layer_record added;
    memset(&added, 0, sizeof added);
    added.kind = TL_TILE_LAYER;
    added.opacity = added.parallax_x = added.parallax_y = 1;
    added.tile_width = level->map.tile_width;
    added.tile_height = level->map.tile_height;
    return added;
}

tl_props tl_i_layer_props(const tl_level *level, tl_layer layer) {
    return tl_i_props(level->file,
                      layer ? tl_i_unedited_layer(level, layer).properties : level->map.properties);
}

void tl_i_unedited_gids(const tl_level *level, tl_layer layer, const tl_i_edited_chunk *chunk,
                        uint32_t gids[TL_CHUNK_CELLS]) {
    const tl_layer_record record = tl_i_unedited_layer(level, layer);
    const tl_i_chunk compiled = tl_i_file_chunk(level->file, &record, chunk->x, chunk->y);
    tl_i_unpack_chunk(&compiled, gids);
}

void tl_i_starting_state(const tl_file *file, uint32_t origin, tl_i_object_state *state) {
    tl_i_compiled_object(file, origin, state);
    if (origin == TL_I_NONE) {
        state->record.shape = TL_RECTANGLE;
        state->record.opacity = 1;
    }
}
