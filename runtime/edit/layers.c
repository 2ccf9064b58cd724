/* Changes how layers look, and adds layers. */
#include "derived.h"
#include "internal.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define LOOK_NO_TINT 0xFFFFFFFFu

static void set_layer_flag(tl_layer_record *layer, uint16_t flag, bool on) {
    layer->flags = (uint16_t)(on ? layer->flags | flag : layer->flags & ~flag);
}

void tl_i_get_look(const tl_layer_record *layer, uint32_t look[TL_I_LOOK_WORDS]) {
    look[TL_I_LOOK_HIDDEN] = (layer->flags & TL_LAYER_HIDDEN) != 0;
    look[TL_I_LOOK_TINT] = layer->flags & TL_LAYER_HAS_TINT ? layer->tint : LOOK_NO_TINT;
    memcpy(&look[TL_I_LOOK_OPACITY], &layer->opacity, sizeof *look);
    memcpy(&look[TL_I_LOOK_OFFSET_X], &layer->offset_x, sizeof *look);
    memcpy(&look[TL_I_LOOK_OFFSET_Y], &layer->offset_y, sizeof *look);
}

void tl_i_set_look(tl_layer_record *layer, const uint32_t look[TL_I_LOOK_WORDS]) {
    set_layer_flag(layer, TL_LAYER_HIDDEN, look[TL_I_LOOK_HIDDEN]);
    /* A tint of white that the author set stays set. */
    if (layer->tint != LOOK_NO_TINT || look[TL_I_LOOK_TINT] != LOOK_NO_TINT)
        set_layer_flag(layer, TL_LAYER_HAS_TINT, look[TL_I_LOOK_TINT] != LOOK_NO_TINT);
    layer->tint = look[TL_I_LOOK_TINT];
    memcpy(&layer->opacity, &look[TL_I_LOOK_OPACITY], sizeof *look);
    memcpy(&layer->offset_x, &look[TL_I_LOOK_OFFSET_X], sizeof *look);
    memcpy(&layer->offset_y, &look[TL_I_LOOK_OFFSET_Y], sizeof *look);
}

void tl_i_write_layer_record(tl_level *level, tl_layer layer, const tl_layer_record *record) {
    tl_layer_record *live = &level->overlay->layers[layer - 1].record;
    uint32_t before[TL_I_LOOK_WORDS], after[TL_I_LOOK_WORDS];
    tl_i_get_look(live, before);
    tl_i_get_look(record, after);
    *live = *record;
    if (memcmp(before, after, sizeof after) != 0)
        tl_i_post_layer(level, layer);
}

/* Replaces `size` bytes of a layer's look, starting at a word. */
static bool change_look(tl_level *level, tl_layer layer, int word, const void *value, size_t size) {
    if (!tl_i_begin_edits(level) || !layer || layer > level->layer_count)
        return false;
    tl_layer_record *record = &level->overlay->layers[layer - 1].record;
    uint32_t look[TL_I_LOOK_WORDS];
    tl_i_get_look(record, look);
    if (memcmp(&look[word], value, size) == 0)
        return true;
    if (!tl_i_prepare_layer(level, layer))
        return false;
    memcpy(&look[word], value, size);
    tl_i_set_look(record, look);
    tl_i_post_layer(level, layer);
    return true;
}

bool tl_set_layer_visible(tl_level *level, tl_layer layer, bool visible) {
    const uint32_t hidden = !visible;
    return change_look(level, layer, TL_I_LOOK_HIDDEN, &hidden, sizeof hidden);
}

bool tl_set_layer_opacity(tl_level *level, tl_layer layer, float opacity) {
    const float held = opacity > 1 ? 1 : opacity > 0 ? opacity : 0;
    return fabsf(opacity) <= FLT_MAX &&
           change_look(level, layer, TL_I_LOOK_OPACITY, &held, sizeof held);
}

bool tl_set_layer_tint(tl_level *level, tl_layer layer, tl_color tint) {
    const uint32_t argb = (uint32_t)tint.a << 24 | (uint32_t)(tint.r << 16 | tint.g << 8 | tint.b);
    return change_look(level, layer, TL_I_LOOK_TINT, &argb, sizeof argb);
}

bool tl_set_layer_offset(tl_level *level, tl_layer layer, tl_point offset) {
    if (!(fabs(offset.x) <= FLT_MAX && fabs(offset.y) <= FLT_MAX))
        return false;
    /* Adding 0 turns -0 into 0, which would otherwise count as a change. */
    const float pair[2] = {(float)offset.x + 0.0f, (float)offset.y + 0.0f};
    return change_look(level, layer, TL_I_LOOK_OFFSET_X, pair, sizeof pair);
}

bool tl_i_mark_derived(tl_level *level, tl_layer layer, uint32_t parts) {
    TL_I_ASSERT(layer - 1 < level->layer_count);
    if (!tl_i_begin_edits(level) || !tl_i_prepare_layer(level, layer))
        return false;
    level->overlay->layers[layer - 1].derived |= parts;
    return true;
}

static const char *keep_layer_name(tl_level *level, const char *name) {
    tl_i_edits *edits = tl_i_edits_of(level);
    for (const tl_i_layer_name *kept = edits->names; kept; kept = kept->next)
        if (strcmp((const char *)(kept + 1), name) == 0)
            return (const char *)(kept + 1);
    const size_t size = strlen(name) + 1;
    tl_i_layer_name *kept =
        (tl_i_layer_name *)tl_i_resize(&level->file->allocator, NULL, sizeof *kept + size);
    if (!kept)
        return NULL;
    kept->next = edits->names;
    edits->names = kept;
    return (const char *)memcpy(kept + 1, name, size);
}

const char *tl_i_prepare_added_layer(tl_level *level, tl_layer layer, const char *name) {
    tl_i_edits *edits = tl_i_edits_of(level);
    void *layers = tl_i_grow(level, edits->overlay.layers, &edits->layer_capacity, layer,
                             sizeof *edits->overlay.layers);
    if (!layers)
        return NULL;
    edits->overlay.layers = (tl_i_edited_layer *)layers;
    return tl_i_prepare_layer(level, layer) ? keep_layer_name(level, name) : NULL;
}

void tl_i_write_added_layer(tl_level *level, const char *name, bool y_sort) {
    tl_i_edited_layer *added = &level->overlay->layers[level->layer_count++];
    added->name = name;
    added->record = tl_i_unedited_layer(level, level->layer_count);
    set_layer_flag(&added->record, TL_LAYER_Y_SORT, y_sort);
    TL_I_ASSERT(!added->stamp && !added->derived);
    tl_i_post_added_layer(level, level->layer_count);
}

tl_layer tl_add_layer(tl_level *level, const char *name, bool y_sort) {
    if (!tl_i_begin_edits(level) ||
        level->layer_count - level->map.layers.count >= TL_ADDED_LAYER_LIMIT)
        return 0;
    name = tl_i_prepare_added_layer(level, level->layer_count + 1, name ? name : "");
    if (!name)
        return 0;
    tl_i_write_added_layer(level, name, y_sort);
    return level->layer_count;
}
