/* Loads the objects and properties of a save. The first reading builds each one's whole state, with
 * all the memory that it needs, and keeps it pending. Writing those later cannot fail. */
#include "../level/file_tilesets.h"
#include "loader.h"
#include "object_store.h"

#include <string.h>

/* An object's state; or with `is_settings`, only the `props` of a layer or of the map. */
typedef struct tl_i_pending {
    tl_i_object_state state; /* it holds a reference to `props` */
    uint32_t id;
    bool is_settings;
    tl_layer layer;
    uint32_t collision;
} tl_i_pending;

static bool has_memory(tl_i_loader *load, const void *memory) {
    return tl_i_save_needs(&load->in, memory != NULL, TL_ERROR_MEMORY) && memory;
}

/* Takes over the reference to the properties, and drops it if the item does not fit. */
static void add_pending(tl_i_loader *load, const tl_i_pending *item, bool fits) {
    void *items = fits && !load->in.status
                      ? tl_i_grow(load->level, load->pending, &load->pending_capacity,
                                  load->pending_count + 1, sizeof *load->pending)
                      : NULL;
    if (fits && has_memory(load, items)) {
        load->pending = (tl_i_pending *)items;
        load->pending[load->pending_count++] = *item;
    } else {
        tl_i_release_props(load->level, item->state.props);
    }
}

static const char *load_kept_text(tl_i_loader *load) {
    const char *text = tl_i_read_text(&load->in);
    const char *kept = *text ? tl_i_keep_text(load->level, text) : "";
    return has_memory(load, kept) ? kept : "";
}

/* ---- Properties ---- */

static tl_i_edited_prop load_prop_edit(tl_i_loader *load) {
    tl_i_save_reader *in = &load->in;
    const char *name = load_kept_text(load);
    const uint32_t type = tl_i_read_number(in);
    if (!tl_i_save_expects(in, type <= TL_TYPE_OBJECT && type != TL_TYPE_FILE) ||
        type == TL_TYPE_NONE)
        return tl_i_make_prop(name, TL_TYPE_NONE, 0, "");
    if (type == TL_TYPE_STRING)
        return tl_i_make_prop(name, TL_TYPE_STRING, 0, load_kept_text(load));
    uint32_t words[2];
    double number;
    words[0] = tl_i_read_number(in);
    words[1] = tl_i_read_number(in);
    memcpy(&number, words, sizeof number);
    if (type == TL_TYPE_COLOR)
        number = words[0];
    tl_i_save_expects(in, fabs(number) <= DBL_MAX);
    return tl_i_make_prop(name, (tl_type)type, number, "");
}

/* Leaves out those that the file has come to agree with. NULL if that leaves none. */
static tl_i_prop_edits *load_prop_edits(tl_i_loader *load, tl_props compiled) {
    tl_i_save_reader *in = &load->in;
    const uint32_t count = tl_i_read_number(in);
    if (!tl_i_save_expects(in, count <= tl_i_left_in_section(in) / 2) || !count)
        return NULL;
    tl_i_prop_edits *edits = tl_i_new_prop_edits(load->level, &compiled, count);
    if (!has_memory(load, edits))
        return NULL;
    const char *last = NULL;
    for (uint32_t i = 0; i < count && !in->status; i++) {
        const tl_i_edited_prop edit = load_prop_edit(load);
        if (tl_i_save_expects(in, !last || strcmp(last, edit.name) < 0) &&
            !tl_i_is_compiled_value(&compiled, &edit))
            tl_i_append_prop_edit(edits, &compiled, &edit);
        last = edit.name;
    }
    if (edits->count)
        return edits;
    tl_i_release_props(load->level, edits);
    return NULL;
}

static void load_settings(tl_i_loader *load) {
    tl_i_save_reader *in = &load->in;
    tl_i_pending item;
    memset(&item, 0, sizeof item);
    const uint32_t saved = tl_i_read_number(in);
    item.is_settings = true;
    item.layer = saved ? tl_i_loaded_layer(load, saved) : 0;
    item.collision = tl_i_read_number(in);
    if (saved && !item.layer)
        return;
    const bool may_collide =
        (item.collision & ~(uint32_t)TL_I_COLLISION_BITS) == TL_I_COLLISION_CHOSEN &&
        tl_i_loaded_kind(load, item.layer) == TL_OBJECT_LAYER;
    tl_i_save_expects(in, !item.collision || may_collide);
    item.state.props = load_prop_edits(load, tl_i_layer_props(load->level, item.layer));
    add_pending(load, &item, true); /* reverting prepares every layer, and the map */
}

/* ---- Objects ---- */

static float load_real(tl_i_save_reader *in, float least, float most) {
    const uint32_t bits = tl_i_read_number(in);
    float real;
    memcpy(&real, &bits, sizeof real);
    return tl_i_save_expects(in, real >= least && real <= most) ? real : 0;
}

static void note_object_misfit(tl_i_loader *load, tl_misfit_kind kind, const char *name,
                               uint32_t id, uint32_t object) {
    const tl_misfit misfit = {kind, name, id, 0, {0, 0}, object};
    tl_i_note_misfit(load, &misfit);
}

/* The index of the file's object with an id, or TL_I_NONE. `object` is the one that needs it. */
static uint32_t loaded_object(tl_i_loader *load, uint32_t id, uint32_t object) {
    const uint32_t index = tl_i_compiled_index(load->level, id);
    if (index == TL_I_NONE)
        note_object_misfit(load, TL_MISFIT_OBJECT, "", id, object);
    return index;
}

/* Starts a spawned object's state. Gives whether its layer and origin are still there. */
static bool load_origin(tl_i_loader *load, uint32_t id, tl_i_object_state *state) {
    tl_i_save_reader *in = &load->in;
    const tl_layer layer = tl_i_loaded_layer(load, tl_i_read_number(in));
    const uint32_t from = tl_i_read_number(in);
    const tl_file *file = load->level->file;
    uint32_t origin = TL_I_NONE;
    tl_i_save_expects(in, from <= TL_I_FROM_TEMPLATE && id >= TL_I_FIRST_SPAWNED &&
                              id - TL_I_FIRST_SPAWNED < load->spawned_count &&
                              (!layer || tl_i_loaded_kind(load, layer) == TL_OBJECT_LAYER));
    if (from == TL_I_FROM_OBJECT) {
        origin = loaded_object(load, tl_i_read_number(in), id);
    } else if (from == TL_I_FROM_TEMPLATE) {
        const char *path = tl_i_read_text(in);
        origin = tl_i_find_template(load->level, path, load->saved_map, &file);
        if (origin == TL_I_NONE)
            note_object_misfit(load, TL_MISFIT_TEMPLATE, path, 0, id);
    }
    const bool id_is_free = tl_i_compiled_index(load->level, id) == TL_I_NONE;
    if (!id_is_free)
        note_object_misfit(load, TL_MISFIT_OBJECT, "", id, id);
    tl_i_starting_state(file, origin, state);
    tl_i_name_spawned_state(state, id, layer);
    return layer && id_is_free && (from == TL_I_FROM_BLANK || origin != TL_I_NONE);
}

static void load_geometry(tl_i_save_reader *in, uint32_t fields, tl_i_object_state *state) {
    if (fields & TL_I_SAVED_POSITION) {
        state->record.x = load_real(in, -FLT_MAX, FLT_MAX);
        state->record.y = load_real(in, -FLT_MAX, FLT_MAX);
    }
    if (fields & TL_I_SAVED_SIZE) {
        state->record.width = load_real(in, -FLT_MAX, FLT_MAX);
        state->record.height = load_real(in, -FLT_MAX, FLT_MAX);
    }
    if (fields & TL_I_SAVED_STRETCH) {
        state->stretch_x = load_real(in, 0, FLT_MAX);
        state->stretch_y = load_real(in, 0, FLT_MAX);
    }
    if (fields & TL_I_SAVED_ROTATION)
        state->record.rotation = load_real(in, -FLT_MAX, FLT_MAX);
}

/* An object whose tile is lost keeps the look that it starts with. */
static void load_object_tile(tl_i_loader *load, uint32_t id, tl_object_record *record) {
    tl_misfit misfit = {TL_MISFIT_OBJECT_TILE, NULL, 0, record->layer, {0, 0}, id};
    const uint32_t gid = tl_i_load_tile(load, tl_i_read_number(&load->in), &misfit);
    if (gid) {
        record->gid = gid;
        record->shape = TL_TILE;
    } else {
        tl_i_note_misfit(load, &misfit);
    }
}

static void load_appearance(tl_i_loader *load, uint32_t id, uint32_t fields,
                            tl_i_object_state *state) {
    tl_i_save_reader *in = &load->in;
    if (fields & TL_I_SAVED_OPACITY)
        state->record.opacity = load_real(in, 0, 1);
    if (fields & TL_I_SAVED_TINT)
        state->tint = tl_i_color(tl_i_read_number(in));
    if (fields & TL_I_SAVED_SHAPE) {
        const uint32_t shape = tl_i_read_number(in);
        if (tl_i_save_expects(in, tl_i_is_blank_shape(shape)))
            state->record.shape = (uint8_t)shape;
    }
    if (fields & TL_I_SAVED_TILE)
        load_object_tile(load, id, &state->record);
    if (fields & TL_I_SAVED_VISIBLE)
        tl_i_set_state_visible(state, tl_i_read_number(in) % 2);
}

static void load_fields(tl_i_loader *load, uint32_t id, uint32_t fields, tl_i_object_state *state) {
    tl_i_save_reader *in = &load->in;
    load_geometry(in, fields, state);
    load_appearance(load, id, fields, state);
    if (fields & TL_I_SAVED_SOLID) {
        state->solid = tl_i_read_number(in) % 2;
        state->solid_is_set = true;
    }
    if (fields & TL_I_SAVED_TIME) {
        state->start = load->level->milliseconds - tl_i_read_number(in);
        state->has_own_time = true;
    }
    if (fields & TL_I_SAVED_NAME)
        state->name = load_kept_text(load);
    if (fields & TL_I_SAVED_CLASS)
        state->class_name = load_kept_text(load);
    if (fields & TL_I_SAVED_PROPS)
        state->props = load_prop_edits(load, tl_i_props(state->file, state->record.properties));
}

/* Only a spawned object has a name, class or shape of its own, and a removed one has nothing. */
static bool are_sound_fields(uint32_t fields) {
    if (fields & TL_I_SAVED_REMOVED)
        return fields == TL_I_SAVED_REMOVED;
    return fields & TL_I_SAVED_SPAWNED ||
           !(fields & (TL_I_SAVED_NAME | TL_I_SAVED_CLASS | TL_I_SAVED_SHAPE));
}

static void load_object(tl_i_loader *load, uint32_t id, uint32_t fields) {
    tl_i_pending item;
    memset(&item, 0, sizeof item);
    item.id = id;
    if (!tl_i_save_needs(&load->in, fields <= TL_I_SAVED_ALL, TL_ERROR_NEWER) ||
        !tl_i_save_expects(&load->in, are_sound_fields(fields)))
        return;
    uint32_t index = id;
    bool fits;
    if (fields & TL_I_SAVED_SPAWNED) {
        fits = load_origin(load, id, &item.state);
    } else {
        /* What the game removed and a patch has deleted too is gone either way. */
        index = fields == TL_I_SAVED_REMOVED ? tl_i_compiled_index(load->level, id)
                                             : loaded_object(load, id, id);
        fits = index != TL_I_NONE;
        tl_i_compiled_object(load->level->file, index, &item.state);
        item.state.exists = fields != TL_I_SAVED_REMOVED;
    }
    load_fields(load, id, fields, &item.state);
    if (fits && !load->in.status)
        has_memory(load, tl_i_prepare_object(load->level, index, id, item.state.record.layer));
    add_pending(load, &item, fits);
}

/* ---- The whole ---- */

void tl_i_read_pending(tl_i_loader *load, uint32_t tag) {
    tl_i_save_reader *in = &load->in;
    if (tag == TL_I_SAVE_SETTINGS) {
        load_settings(load);
        return;
    }
    if (tag == TL_I_SAVE_OBJECTS) {
        const uint32_t count = tl_i_read_number(in);
        if (tl_i_save_expects(in, count >= load->spawned_count && count <= TL_I_MOST_SPAWNED))
            load->spawned_count = count;
    }
    while (tl_i_left_in_section(in)) {
        const uint32_t id = tl_i_read_number(in);
        load_object(load, id,
                    tag == TL_I_SAVE_OBJECTS ? tl_i_read_number(in) : (uint32_t)TL_I_SAVED_VISIBLE);
    }
}

void tl_i_write_pending(tl_i_loader *load) {
    tl_level *level = load->level;
    tl_i_edits_of(level)->spawned_count = load->spawned_count;
    for (uint32_t i = 0; i < load->pending_count; i++) {
        tl_i_pending *item = &load->pending[i];
        if (!item->is_settings) {
            tl_i_write_object(level, tl_i_find_entry(tl_i_store_of(level), item->id), &item->state);
            continue;
        }
        item->state.props = tl_i_swap_layer_props(level, item->layer, item->state.props);
        if (item->layer)
            tl_i_write_layer_collision(level, item->layer, item->collision);
    }
}

void tl_i_free_pending(tl_i_loader *load) {
    for (uint32_t i = 0; i < load->pending_count; i++)
        tl_i_release_props(load->level, load->pending[i].state.props);
    tl_i_discard(load->level, load->pending);
}
