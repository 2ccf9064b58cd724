/* Stores what the runtime's own geometry says about each map: its bounds, and how far tiles reach.
 */
#include "write/output.h"

static void measure_map(output *out, uint32_t index) {
    const map *owner = out->doc->maps.items[index];
    const tl_file file = output_view(out); /* only NODE grows here, and that is not read */
    tl_level level;
    tl_i_level_init(&level, &file, index);
    for (uint32_t i = 0; i < level.layer_count; i++) {
        const layer *from = &owner->layers.items[i];
        tl_layer_record *record = OUTPUT_AT(out, layers, level.map.layers.first + i);
        for (size_t j = 0; j < from->gids.count; j++)
            tl_i_admit_gid(&level, record, from->gids.items[j]);
        if (from->kind == TL_OBJECT_LAYER && !(from->flags & TL_LAYER_NO_DRAW))
            record->index = write_object_tree(out, &level, record);
    }
    const tl_box bounds = tl_i_map_bounds(&level);
    tl_map_record *record = OUTPUT_AT(out, maps, index);
    record->left = (float)bounds.left;
    record->top = (float)bounds.top;
    record->right = (float)bounds.right;
    record->bottom = (float)bounds.bottom;
}

void write_measures(output *out) {
    for (uint32_t i = 0; i < out->doc->maps.count; i++)
        measure_map(out, i);
}
