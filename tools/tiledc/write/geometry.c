/* Completes the records of maps and layers with what bake_geometry() measured. */
#include "write/output.h"

#include <string.h>

static void write_search_tree(output *out, const tree_node_array *tree, uint32_t layer_index) {
    const uint32_t first = OUTPUT_ADD(out, trees, tree->items, tree->count).first;
    for (uint32_t i = 0; i < tree->count; i++) {
        uint32_t *children = OUTPUT_AT(out, trees, first + i)->children;
        for (size_t slot = 0; slot < TL_TREE_FAN_OUT; slot++) {
            if (children[slot] && !(children[slot] & TL_TREE_OBJECT))
                children[slot] += first;
        }
    }
    while (OUTPUT_COUNT(out, tree_roots) <= layer_index)
        OUTPUT_ADD(out, tree_roots, &(uint32_t){0}, 1);
    *OUTPUT_AT(out, tree_roots, layer_index) = first + 1;
}

static void complete_layer(output *out, const layer *from, uint32_t index) {
    const object_node_array *tree = &from->object_tree;
    tl_layer_record *record = OUTPUT_AT(out, layers, index);
    record->flags = from->flags;
    memcpy(record->reach, from->reach, sizeof record->reach);
    if (tree->count)
        record->index = OUTPUT_ADD(out, nodes, tree->items, tree->count);
    if (from->search_tree.count)
        write_search_tree(out, &from->search_tree, index);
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
