/* Writes the objects and properties of a save. Each object is written as the fields in which it
 * differs from what it started as, so a patch of the map or of a template reaches the others. */
#include "save_writer.h"

#include <string.h>

static void save_real(tl_i_save_writer *out, float real) {
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    tl_i_write_number(out, bits);
}

static void save_prop_edits(tl_i_save_writer *out, const tl_i_prop_edits *edits) {
    tl_i_write_number(out, edits ? edits->count : 0);
    for (uint32_t i = 0; edits && i < edits->count; i++) {
        const tl_i_edited_prop *edit = &edits->items[i];
        tl_i_write_text(out, edit->name);
        tl_i_write_number(out, edit->record.type);
        if (edit->record.type == TL_TYPE_STRING) {
            tl_i_write_text(out, edit->text);
        } else if (edit->record.type != TL_TYPE_NONE) {
            tl_i_write_number(out, edit->record.value[0]);
            tl_i_write_number(out, edit->record.value[1]);
        }
    }
}

void tl_i_save_settings(tl_i_save_writer *out, tl_layer layer) {
    const tl_level *level = out->level;
    if (!level->overlay)
        return;
    const tl_i_prop_edits *props = *tl_i_layer_prop_edits(level, layer);
    const uint32_t collision = layer ? level->overlay->layers[layer - 1].collision : 0;
    if (!props && !collision)
        return;
    tl_i_begin_save_section(out, TL_I_SAVE_SETTINGS);
    tl_i_write_number(out, layer);
    tl_i_write_number(out, collision);
    save_prop_edits(out, props);
}

/* ---- Objects ---- */

static uint32_t saved_if(bool differs, uint32_t field) {
    return differs ? field : 0;
}

static uint32_t saved_fields(uint32_t index, const tl_i_object_state *state) {
    if (!state->exists)
        return TL_I_SAVED_REMOVED;
    const bool spawned = index >= TL_I_FIRST_SPAWNED;
    tl_i_object_state start;
    tl_i_starting_state(state->file, state->origin, &start);
    const tl_object_record *now = &state->record, *then = &start.record;
    return saved_if(spawned, TL_I_SAVED_SPAWNED) |
           saved_if(spawned || now->x != then->x || now->y != then->y, TL_I_SAVED_POSITION) |
           saved_if(now->width != then->width || now->height != then->height, TL_I_SAVED_SIZE) |
           saved_if(state->stretch_x != 1 || state->stretch_y != 1, TL_I_SAVED_STRETCH) |
           saved_if(now->rotation != then->rotation, TL_I_SAVED_ROTATION) |
           saved_if(now->opacity != then->opacity, TL_I_SAVED_OPACITY) |
           saved_if(tl_i_argb(state->tint) != tl_i_argb(start.tint), TL_I_SAVED_TINT) |
           saved_if(now->shape != then->shape && now->shape != TL_TILE, TL_I_SAVED_SHAPE) |
           saved_if(now->gid != then->gid, TL_I_SAVED_TILE) |
           saved_if((now->flags ^ then->flags) & TL_OBJECT_HIDDEN, TL_I_SAVED_VISIBLE) |
           saved_if(state->solid_is_set, TL_I_SAVED_SOLID) |
           saved_if(state->has_own_time, TL_I_SAVED_TIME) |
           saved_if(strcmp(state->name, start.name) != 0, TL_I_SAVED_NAME) |
           saved_if(strcmp(state->class_name, start.class_name) != 0, TL_I_SAVED_CLASS) |
           saved_if(state->props != NULL, TL_I_SAVED_PROPS);
}

static void save_origin(tl_i_save_writer *out, const tl_i_object_state *state) {
    const tl_object_record *origin = TL_RECORD(state->file, objects, state->origin);
    tl_i_write_number(out, state->record.layer);
    if (state->origin == TL_I_NONE) {
        tl_i_write_number(out, TL_I_FROM_BLANK);
    } else if (origin->layer) {
        tl_i_write_number(out, TL_I_FROM_OBJECT);
        tl_i_write_number(out, origin->id);
    } else {
        tl_i_write_number(out, TL_I_FROM_TEMPLATE);
        tl_i_write_text(out, tl_i_string(state->file, origin->template_path));
    }
}

static void save_geometry(tl_i_save_writer *out, uint32_t fields, const tl_i_object_state *state) {
    if (fields & TL_I_SAVED_POSITION) {
        save_real(out, state->record.x);
        save_real(out, state->record.y);
    }
    if (fields & TL_I_SAVED_SIZE) {
        save_real(out, state->record.width);
        save_real(out, state->record.height);
    }
    if (fields & TL_I_SAVED_STRETCH) {
        save_real(out, state->stretch_x);
        save_real(out, state->stretch_y);
    }
    if (fields & TL_I_SAVED_ROTATION)
        save_real(out, state->record.rotation);
}

static void save_appearance(tl_i_save_writer *out, uint32_t fields,
                            const tl_i_object_state *state) {
    const tl_object_record *record = &state->record;
    if (fields & TL_I_SAVED_OPACITY)
        save_real(out, record->opacity);
    if (fields & TL_I_SAVED_TINT)
        tl_i_write_number(out, tl_i_argb(state->tint));
    if (fields & TL_I_SAVED_SHAPE)
        tl_i_write_number(out, record->shape);
    if (fields & TL_I_SAVED_TILE) {
        const tl_i_tile tile = tl_i_tile_of(out->level, record->gid);
        tl_i_write_number(out, tl_i_tile_source(&tile, record->gid));
        tl_i_write_tile(out, &tile);
    }
    if (fields & TL_I_SAVED_VISIBLE)
        tl_i_write_number(out, !(record->flags & TL_OBJECT_HIDDEN));
}

static void save_object(tl_i_save_writer *out, uint32_t fields, const tl_i_object_state *state) {
    tl_i_write_number(out, state->record.id);
    tl_i_write_number(out, fields);
    if (fields & TL_I_SAVED_SPAWNED)
        save_origin(out, state);
    save_geometry(out, fields, state);
    save_appearance(out, fields, state);
    if (fields & TL_I_SAVED_SOLID)
        tl_i_write_number(out, state->solid);
    if (fields & TL_I_SAVED_TIME) { /* how far it has played, since a save holds no clock */
        const int64_t now = out->level->milliseconds;
        const int64_t played = state->start <= now ? now - state->start : now;
        tl_i_write_number(out, played < UINT32_MAX ? (uint32_t)played : UINT32_MAX);
    }
    if (fields & TL_I_SAVED_NAME)
        tl_i_write_text(out, state->name);
    if (fields & TL_I_SAVED_CLASS)
        tl_i_write_text(out, state->class_name);
    if (fields & TL_I_SAVED_PROPS)
        save_prop_edits(out, state->props);
}

static void begin_objects_once(tl_i_save_writer *out, bool *begun) {
    if (*begun)
        return;
    *begun = true;
    tl_i_begin_save_section(out, TL_I_SAVE_OBJECTS);
    tl_i_write_number(out, tl_i_edits_of(out->level)->spawned_count);
}

/* An object that was only shown or hidden goes in a section that 1.0 reads too. `begun` is NULL for
 * that section. */
static void save_changed_objects(tl_i_save_writer *out, bool *begun) {
    const tl_level *level = out->level;
    const tl_span objects = level->map.objects;
    for (uint32_t index = objects.first; index < objects.first + objects.count; index++) {
        const tl_i_object_state *state = level->overlay->object_hooks->state(level, index);
        const uint32_t fields = state ? saved_fields(index, state) : 0;
        if (fields == TL_I_SAVED_VISIBLE && !begun) {
            tl_i_write_number(out, state->record.id);
            save_appearance(out, fields, state);
        } else if (fields && fields != TL_I_SAVED_VISIBLE && begun) {
            begin_objects_once(out, begun);
            save_object(out, fields, state);
        }
    }
}

static void save_spawned_objects(tl_i_save_writer *out) {
    const tl_i_object_hooks *hooks = out->level->overlay->object_hooks;
    const tl_objects all = tl_all_objects(out->level);
    uint32_t first = all.count;
    while (first > 0 && hooks->member(&all, first - 1) >= TL_I_FIRST_SPAWNED)
        first--;
    for (uint32_t i = first; i < all.count; i++) {
        const uint32_t index = hooks->member(&all, i);
        const tl_i_object_state *state = hooks->state(out->level, index);
        save_object(out, saved_fields(index, state), state);
    }
}

void tl_i_save_objects(tl_i_save_writer *out) {
    const tl_i_overlay *overlay = out->level->overlay;
    bool begun = false;
    tl_i_begin_save_section(out, TL_I_SAVE_VISIBILITY);
    if (overlay && overlay->object_hooks)
        save_changed_objects(out, NULL);
    if (overlay && tl_i_edits_of(out->level)->spawned_count)
        begin_objects_once(out, &begun);
    if (overlay && overlay->object_hooks) {
        save_changed_objects(out, &begun);
        save_spawned_objects(out);
    }
}
