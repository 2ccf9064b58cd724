/* Makes a level's edits when it is first changed, and frees them when it is closed or reloaded. */
#include "versions.h"

static void release_edits(tl_level *level) {
    tl_i_edits *edits = tl_i_edits_of(level);
    for (uint32_t i = 0; i < edits->version_capacity; i++)
        tl_i_free_differences(level, &edits->versions[i].differences);
    for (uint32_t i = 0; i < edits->layer_capacity; i++) {
        const tl_i_edited_layer *layer = &edits->overlay.layers[i];
        for (uint32_t j = 0; j < layer->chunk_count; j++)
            tl_i_discard(level, layer->chunks[j].gids);
        tl_i_discard(level, layer->chunks);
        tl_i_release_props(level, layer->props);
    }
    while (edits->spare_differences) {
        tl_i_difference *spare = edits->spare_differences;
        edits->spare_differences = spare->branches[0];
        tl_i_discard(level, spare);
    }
    if (edits->object_keeper)
        edits->object_keeper->release(level);
    for (uint32_t i = 0; i < edits->texts.capacity; i++)
        tl_i_discard(level, edits->texts.slots[i]);
    tl_i_discard(level, (void *)edits->texts.slots);
    tl_i_discard(level, edits->versions);
    tl_i_discard(level, edits->unlisted);
    tl_i_discard(level, edits->overlay.feed.entries);
    tl_i_discard(level, edits->overlay.layers);
    tl_i_release_props(level, edits->overlay.map_props);
    tl_i_discard(level, edits);
    level->overlay = NULL;
}

bool tl_i_create_edits(tl_level *level) {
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
    edits->overlay.release = release_edits;
    level->overlay = &edits->overlay;
    return true;
}
