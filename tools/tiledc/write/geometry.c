/* Completes the records of maps and layers with what bake_geometry() measured. */
#include "write/output.h"

#include <string.h>

static void complete_layer(output *out, const layer *from, uint32_t index) {
    const object_node_array *tree = &from->object_tree;
    tl_layer_record *record = OUTPUT_AT(out, layers, index);
    record->flags = from->flags;
    memcpy(record->reach, from->reach, sizeof record->reach);
    if (tree->count)
        record->index = OUTPUT_ADD(out, nodes, tree->items, tree->count);
}

void write_geometry(output *out) {
    for (uint32_t i = 0; i < out->doc->maps.count; i++) {
        const map *from = out->doc->maps.items[i];
        tl_map_record *record = OUTPUT_AT(out, maps, i);
        record->left = (float)from->bounds.left;
        record->top = (float)from->bounds.top;
        record->right = (float)from->bounds.right;
        record->bottom = (float)from->bounds.bottom;
        for (uint32_t j = 0; j < from->layers.count; j++)
            complete_layer(out, &from->layers.items[j], record->layers.first + j);
    }
}
