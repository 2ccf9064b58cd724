/* Changes and spawns objects. Each call copies the object's state, alters the copy, and hands that
 * to the edit module's store, which takes care of snapshots, the indexes and the change feed. */
#include "../edit/object_store.h"
#include "../level/file_tilesets.h"
#include "../tiledc/objects.h"

#include <string.h>

/* ---- Altering a state. Each gives false for a bad argument. ---- */

static inline bool place_record(const tl_level *level, const tl_transform *unprojection,
                                tl_point world, tl_layer layer, float *x, float *y) {
    const tl_point offset = tl_i_quick_layer_offset(level, layer, tl_i_layer(level, layer));
    tl_point at = tl_i_apply(&level->to_map, world);
    at.x -= offset.x;
    at.y -= offset.y;
    at = tl_i_apply(unprojection, at);
    if (!tl_i_fits_float(at.x) || !tl_i_fits_float(at.y))
        return false;
    *x = tl_i_stored_real(at.x);
    *y = tl_i_stored_real(at.y);
    return true;
}

static bool place_state(const tl_level *level, tl_i_object_state *state, tl_point world) {
    const tl_i_grid grid = tl_i_grid_of(level, 0);
    const tl_transform projection = tl_i_object_projection(&grid);
    const tl_transform unprojection = tl_i_invert(&projection);
    tl_object_record *record = &state->record;
    return place_record(level, &unprojection, world, record->layer, &record->x, &record->y);
}

static bool has_listed_points(const tl_i_object_state *state) {
    return state->record.shape == TL_POLYGON || state->record.shape == TL_POLYLINE;
}

/* For a polygon or polyline, that of the box around its points. */
static tl_point size_of_state(const tl_level *level, const tl_i_object_state *state) {
    if (!has_listed_points(state))
        return tl_i_point(state->record.width, state->record.height);
    const tl_object object = tl_i_object_in_pixels(level, TL_I_NONE, state);
    const tl_box box = tl_object_bounds(&object, TL_LOCAL);
    return tl_i_point(box.right - box.left, box.bottom - box.top);
}

static bool resize_state(const tl_level *level, tl_i_object_state *state, tl_point size) {
    if (!(size.x >= 0 && size.y >= 0 && size.x <= FLT_MAX && size.y <= FLT_MAX) ||
        state->record.shape == TL_POINT)
        return false;
    if (has_listed_points(state)) {
        state->stretch_x = state->stretch_y = 1;
        const tl_point own = size_of_state(level, state);
        const tl_point stretch = {own.x > 0 ? size.x / own.x : 1, own.y > 0 ? size.y / own.y : 1};
        if (!tl_i_fits_float(stretch.x) || !tl_i_fits_float(stretch.y))
            return false;
        state->stretch_x = tl_i_stored_real(stretch.x);
        state->stretch_y = tl_i_stored_real(stretch.y);
    }
    state->record.width = tl_i_stored_real(size.x);
    state->record.height = tl_i_stored_real(size.y);
    return true;
}

static bool retile_state(const tl_level *level, tl_i_object_state *state, uint32_t gid) {
    tl_object_record *record = &state->record;
    const tl_i_tile before = tl_i_tile_of(level, record->gid), after = tl_i_tile_of(level, gid);
    if (!after.exists)
        return false;
    if (record->shape != TL_TILE ||
        (record->width == (float)before.width && record->height == (float)before.height)) {
        record->width = (float)after.width;
        record->height = (float)after.height;
    }
    record->shape = TL_TILE;
    record->gid = gid;
    return true;
}

/* ---- Changing ---- */

/* An object that is in a tree has moved before, and games move thousands on each frame. This does
 * for it what tl_i_change_object() would, without copying and comparing its whole state. */
static bool move_entry(tl_level *level, const tl_i_object_store *store, tl_i_object_entry *entry,
                       tl_point position) {
    tl_object_record *record = &entry->state.record;
    float x, y;
    if (!place_record(level, &store->unprojection, position, record->layer, &x, &y))
        return false;
    if (x == record->x && y == record->y)
        return true;
    if (!tl_i_remember_entry(level, entry))
        return false;
    const tl_i_tree_box was = tl_i_entry_box(level, entry);
    record->x = x;
    record->y = y;
    tl_i_move_in_tree(level, entry);
    tl_i_post_object(level, record->layer, entry->id, &was);
    return true;
}

bool tl_move_object(tl_level *level, uint32_t id, tl_point position) {
    if (!level)
        return false;
    const tl_i_object_store *store = tl_i_store_of(level);
    tl_i_object_entry *entry = store ? tl_i_find_entry(store, id) : NULL;
    if (entry && entry->leaf)
        return move_entry(level, store, entry, position);
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    return index != TL_I_NONE && place_state(level, &state, position) &&
           tl_i_change_object(level, index, &state);
}

bool tl_set_object_rotation(tl_level *level, uint32_t id, double degrees) {
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    if (index == TL_I_NONE || !tl_i_fits_float(degrees))
        return false;
    state.record.rotation = tl_i_stored_real(degrees);
    return tl_i_change_object(level, index, &state);
}

bool tl_set_object_size(tl_level *level, uint32_t id, double width, double height) {
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    return index != TL_I_NONE && resize_state(level, &state, tl_i_point(width, height)) &&
           tl_i_change_object(level, index, &state);
}

bool tl_set_object_gid(tl_level *level, uint32_t id, uint32_t gid) {
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    return index != TL_I_NONE && retile_state(level, &state, gid) &&
           tl_i_change_object(level, index, &state);
}

bool tl_set_object_opacity(tl_level *level, uint32_t id, float opacity) {
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    if (index == TL_I_NONE || !tl_i_fits_float(opacity))
        return false;
    state.record.opacity = tl_i_held_opacity(opacity);
    return tl_i_change_object(level, index, &state);
}

bool tl_set_object_tint(tl_level *level, uint32_t id, tl_color tint) {
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    if (index == TL_I_NONE)
        return false;
    state.tint = tint;
    return tl_i_change_object(level, index, &state);
}

bool tl_set_object_time(tl_level *level, uint32_t id, double seconds) {
    const double most_seconds = UINT32_MAX / 1000.0; /* which a save can hold */
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    if (index == TL_I_NONE || !(seconds >= 0 && seconds <= most_seconds))
        return false;
    state.start = level->milliseconds - tl_i_milliseconds(seconds);
    state.has_own_time = true;
    return tl_i_change_object(level, index, &state);
}

bool tl_set_object_solid(tl_level *level, uint32_t id, bool solid) {
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    if (index == TL_I_NONE)
        return false;
    state.solid = solid;
    state.solid_is_set = true;
    return tl_i_change_object(level, index, &state);
}

bool tl_remove_object(tl_level *level, uint32_t id) {
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    if (index == TL_I_NONE)
        return false;
    tl_i_removed_object(level, index, &state);
    return tl_i_change_object(level, index, &state);
}

/* ---- Spawning ---- */

static bool start_spawned_state(const tl_level *level, const tl_object_desc *desc,
                                tl_i_object_state *state) {
    const bool is_blank = !desc->copy_of && !desc->template_name;
    if (desc->shape && !(is_blank && tl_i_is_blank_shape((uint32_t)desc->shape) && !desc->gid) &&
        !(desc->shape == TL_TILE && desc->gid))
        return false;
    if (desc->copy_of)
        return !desc->template_name && tl_i_read_object(level, desc->copy_of, state) != TL_I_NONE;
    const tl_file *file = level->file;
    const uint32_t origin =
        is_blank ? TL_I_NONE : tl_i_find_template(level, desc->template_name, NULL, &file);
    tl_i_starting_state(file, origin, state);
    if (desc->shape && !desc->gid)
        state->record.shape = (uint8_t)desc->shape;
    return is_blank || origin != TL_I_NONE;
}

static bool shape_spawned_state(const tl_level *level, const tl_object_desc *desc,
                                tl_i_object_state *state) {
    if (desc->gid && !retile_state(level, state, desc->gid))
        return false;
    if (desc->width == 0 && desc->height == 0)
        return true;
    const tl_point own = size_of_state(level, state);
    return resize_state(level, state,
                        tl_i_point(desc->width != 0 ? desc->width : own.x,
                                   desc->height != 0 ? desc->height : own.y));
}

static bool keep_spawned_text(tl_level *level, const char *given, const char **text) {
    if (given)
        *text = tl_i_keep_text(level, given);
    return *text != NULL;
}

/* TL_I_NONE once they have run out. It passes over any that the map's own objects have. */
static uint32_t next_spawned_id(const tl_level *level) {
    uint32_t id = TL_I_FIRST_SPAWNED + (level->overlay ? tl_i_edits_of(level)->spawned_count : 0);
    while (id != TL_I_NONE && tl_i_compiled_index(level, id) != TL_I_NONE)
        id++;
    return id;
}

uint32_t tl_spawn_object(tl_level *level, const tl_object_desc *desc) {
    tl_i_object_state state;
    if (!level || !desc || !start_spawned_state(level, desc, &state))
        return 0;
    const tl_layer layer = desc->layer || !desc->copy_of ? desc->layer : state.record.layer;
    const uint32_t id = next_spawned_id(level);
    tl_i_name_spawned_state(&state, id, layer);
    const bool spawned = id != TL_I_NONE && tl_i_layer(level, layer)->kind == TL_OBJECT_LAYER &&
                         place_state(level, &state, desc->position) &&
                         shape_spawned_state(level, desc, &state) && tl_i_begin_edits(level) &&
                         keep_spawned_text(level, desc->name, &state.name) &&
                         keep_spawned_text(level, desc->class_name, &state.class_name) &&
                         tl_i_change_object(level, id, &state);
    if (!spawned)
        return 0;
    tl_i_edits_of(level)->spawned_count = id - TL_I_FIRST_SPAWNED + 1;
    return id;
}

tl_layer tl_add_object_layer(tl_level *level, const char *name, bool y_sort) {
    return tl_i_add_layer(level, name, TL_OBJECT_LAYER, y_sort);
}
