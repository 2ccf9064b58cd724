/* The overlay's life. */
#include "internal.h"

#include <string.h>

void tl_i_discard(const tl_level *level, void *memory) {
    tl_i_resize(&level->file->allocator, memory, 0);
}

void *tl_i_grow(const tl_level *level, void *items, uint32_t *capacity, uint32_t needed,
                size_t item_size) {
    if (needed <= *capacity)
        return items;
    if (needed > INT32_MAX / item_size)
        return NULL;
    const uint32_t grown = needed + needed / 2;
    char *bytes = (char *)tl_i_resize(&level->file->allocator, items, grown * item_size);
    if (bytes) {
        memset(bytes + *capacity * item_size, 0, (grown - *capacity) * item_size);
        *capacity = grown;
    }
    return bytes;
}

static void release_edits(tl_level *level) {
    tl_i_edits *edits = tl_i_edits_of(level);
    for (uint32_t i = 0; i < edits->version_capacity; i++)
        while (edits->versions[i].memos)
            tl_i_discard(level, tl_i_take_memo(&edits->versions[i].memos));
    for (uint32_t i = 0; i < edits->layer_capacity; i++) {
        const tl_i_edited_layer *layer = &edits->overlay.layers[i];
        for (uint32_t j = 0; j < layer->chunk_count; j++)
            tl_i_discard(level, layer->chunks[j].gids);
        tl_i_discard(level, layer->chunks);
    }
    while (edits->names) {
        tl_i_layer_name *name = edits->names;
        edits->names = name->next;
        tl_i_discard(level, name);
    }
    tl_i_discard(level, edits->versions);
    tl_i_discard(level, edits->fresh);
    tl_i_discard(level, edits->overlay.feed.entries);
    tl_i_discard(level, edits->overlay.layers);
    tl_i_discard(level, edits->overlay.toggled);
    tl_i_discard(level, edits);
    level->overlay = NULL;
}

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

bool tl_i_begin_edits(tl_level *level) {
    if (!level || level->overlay)
        return level != NULL;
    tl_i_edits *edits = (tl_i_edits *)tl_i_allocate(&level->file->allocator, sizeof *edits, NULL);
    if (!edits)
        return false;
    edits->overlay.layers = (tl_i_edited_layer *)tl_i_grow(
        level, NULL, &edits->layer_capacity, level->layer_count + 1, sizeof(tl_i_edited_layer));
    if (!edits->overlay.layers || !tl_i_open_feed(level, &edits->overlay.feed)) {
        tl_i_discard(level, edits->overlay.layers);
        tl_i_discard(level, edits);
        return false;
    }
    for (uint32_t i = 0; i < level->layer_count; i++)
        edits->overlay.layers[i].record = tl_i_unedited_layer(level, i + 1);
    /* A reload raises the revision, so handles from before it match none of these. */
    edits->serial = tl_i_scramble(level->revision);
    edits->overlay.release = release_edits;
    level->overlay = &edits->overlay;
    return true;
}
