/* Changes how layers look, and adds layers. */
#include "derived.h"
#include "internal.h"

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
    const float held = tl_i_held_opacity(opacity);
    return tl_i_fits_float(opacity) &&
           change_look(level, layer, TL_I_LOOK_OPACITY, &held, sizeof held);
}

bool tl_set_layer_tint(tl_level *level, tl_layer layer, tl_color tint) {
    const uint32_t argb = tl_i_argb(tint);
    return change_look(level, layer, TL_I_LOOK_TINT, &argb, sizeof argb);
}

bool tl_set_layer_offset(tl_level *level, tl_layer layer, tl_point offset) {
    if (!tl_i_fits_float(offset.x) || !tl_i_fits_float(offset.y))
        return false;
    const float pair[2] = {tl_i_stored_real(offset.x), tl_i_stored_real(offset.y)};
    return change_look(level, layer, TL_I_LOOK_OFFSET_X, pair, sizeof pair);
}

tl_i_prop_edits *tl_i_swap_layer_props(tl_level *level, tl_layer layer, tl_i_prop_edits *props) {
    tl_i_prop_edits **live = tl_i_layer_prop_edits(level, layer), *before = *live;
    *live = props;
    if (before != props)
        tl_i_post_layer(level, layer);
    return before;
}

void tl_i_write_layer_collision(tl_level *level, tl_layer layer, uint32_t collision) {
    uint32_t *live = &level->overlay->layers[layer - 1].collision;
    if (*live != collision) {
        *live = collision;
        tl_i_post_layer(level, layer);
    }
}

bool tl_set_layer_collision(tl_level *level, tl_layer layer, uint32_t collision) {
    if (!level || tl_i_layer(level, layer)->kind != TL_OBJECT_LAYER ||
        collision > TL_I_COLLISION_BITS || !tl_i_begin_edits(level) ||
        !tl_i_prepare_layer(level, layer))
        return false;
    tl_i_write_layer_collision(level, layer, TL_I_COLLISION_CHOSEN | collision);
    return true;
}

bool tl_i_mark_derived(tl_level *level, tl_layer layer, uint32_t parts) {
    TL_I_ASSERT(layer - 1 < level->layer_count);
    if (!tl_i_begin_edits(level) || !tl_i_prepare_layer(level, layer))
        return false;
    level->overlay->layers[layer - 1].derived |= parts;
    return true;
}

const char *tl_i_prepare_added_layer(tl_level *level, tl_layer layer, const char *name) {
    tl_i_edits *edits = tl_i_edits_of(level);
    void *layers = tl_i_grow(level, edits->overlay.layers, &edits->layer_capacity, layer,
                             sizeof *edits->overlay.layers);
    if (!layers)
        return NULL;
    edits->overlay.layers = (tl_i_edited_layer *)layers;
    return tl_i_prepare_layer(level, layer) ? tl_i_keep_text(level, name) : NULL;
}

void tl_i_write_added_layer(tl_level *level, const char *name, tl_layer_kind kind, bool y_sort) {
    tl_i_edited_layer *added = &level->overlay->layers[level->layer_count++];
    added->name = name;
    added->record = tl_i_unedited_layer(level, level->layer_count);
    added->record.kind = (uint8_t)kind;
    set_layer_flag(&added->record, TL_LAYER_Y_SORT, y_sort);
    TL_I_ASSERT(!added->stamp && !added->derived && !added->props && !added->collision);
    tl_i_post_added_layer(level, level->layer_count);
}

tl_layer tl_i_add_layer(tl_level *level, const char *name, tl_layer_kind kind, bool y_sort) {
    if (!tl_i_begin_edits(level) ||
        level->layer_count - level->map.layers.count >= TL_ADDED_LAYER_LIMIT)
        return 0;
    name = tl_i_prepare_added_layer(level, level->layer_count + 1, name ? name : "");
    if (!name)
        return 0;
    tl_i_write_added_layer(level, name, kind, y_sort);
    return level->layer_count;
}

tl_layer tl_add_layer(tl_level *level, const char *name, bool y_sort) {
    return tl_i_add_layer(level, name, TL_TILE_LAYER, y_sort);
}
