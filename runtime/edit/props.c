/* Sets and removes the properties of objects, layers and the map.
 *
 * An owner keeps only how its properties differ from the compiled ones, as a list sorted by name.
 * Lists are shared by reference counting, between snapshots and between copies of an object, and
 * are copied on write. */
#include "object_store.h"

#include <float.h>
#include <string.h>

/* ---- Reading ---- */

static bool is_owned_by_object(const tl_props *props) {
    return props->owner < TL_I_MAP_OWNER || props->owner >= TL_I_FIRST_SPAWNED;
}

static const tl_i_prop_edits *prop_edits_of(const tl_props *props) {
    const tl_level *level = props->level;
    if (is_owned_by_object(props)) {
        const tl_i_object_hooks *hooks = level->overlay->object_hooks;
        const tl_i_object_state *state = hooks ? hooks->state(level, props->owner) : NULL;
        return state ? state->props : NULL;
    }
    const tl_layer layer = props->owner - TL_I_MAP_OWNER;
    return layer <= level->layer_count ? *tl_i_layer_prop_edits(level, layer) : NULL;
}

/* How many of the edits have a name before this one. */
static uint32_t edits_before(const tl_i_prop_edits *edits, const char *name) {
    uint32_t low = 0, high = edits ? edits->count : 0;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(edits->items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static tl_i_edited_prop *edit_named(const tl_i_prop_edits *edits, const char *name) {
    const uint32_t at = edits_before(edits, name);
    const bool found = edits && at < edits->count && strcmp(edits->items[at].name, name) == 0;
    return found ? &edits->items[at] : NULL;
}

static const tl_i_edited_prop *edited_prop_named(const tl_props *props, const char *name) {
    return edit_named(prop_edits_of(props), name);
}

static uint32_t edited_prop_count(const tl_props *props) {
    const tl_i_prop_edits *edits = prop_edits_of(props);
    return edits ? edits->total : props->compiled_count;
}

/* Merges the two sorted lists as far as the position. */
static const char *edited_prop_name_at(const tl_props *props, uint32_t position) {
    const tl_i_prop_edits *edits = prop_edits_of(props);
    const uint32_t edit_count = edits ? edits->count : 0;
    uint32_t compiled = edit_count ? 0 : position, edited = 0;
    for (uint32_t passed = compiled; compiled < props->compiled_count || edited < edit_count;) {
        const tl_file *file = props->file;
        const char *name =
            tl_i_string(file, TL_RECORD(file, properties, props->first + compiled)->name);
        const int order = edited == edit_count ? -1
                          : compiled >= props->compiled_count
                              ? 1
                              : strcmp(name, edits->items[edited].name);
        if (order <= 0)
            compiled++;
        if (order >= 0) {
            const tl_i_edited_prop *edit = &edits->items[edited++];
            name = edit->record.type != TL_TYPE_NONE ? edit->name : NULL;
        }
        if (name && passed++ == position)
            return name;
    }
    return NULL;
}

/* ---- Lists of edits ---- */

static bool is_same_value(const tl_property_record *a, const char *a_text,
                          const tl_i_edited_prop *b) {
    if (a->type != b->record.type)
        return false;
    if (a->type == TL_TYPE_STRING)
        return strcmp(a_text, b->text) == 0;
    return a->flags == b->record.flags && memcmp(a->value, b->record.value, sizeof a->value) == 0;
}

bool tl_i_is_compiled_value(const tl_props *props, const tl_i_edited_prop *value) {
    const tl_property_record *record =
        TL_RECORD(props->file, properties, tl_i_compiled_prop(props, value->name));
    return is_same_value(record, tl_i_string(props->file, record->text), value);
}

tl_i_prop_edits *tl_i_new_prop_edits(tl_level *level, const tl_props *props, uint32_t capacity) {
    static const tl_i_prop_hooks hooks = {edited_prop_count, edited_prop_named,
                                          edited_prop_name_at};
    if (capacity > INT32_MAX / sizeof(tl_i_edited_prop))
        return NULL;
    tl_i_prop_edits *edits = (tl_i_prop_edits *)tl_i_resize(
        &level->file->allocator, NULL, sizeof *edits + capacity * sizeof(tl_i_edited_prop));
    if (!edits)
        return NULL;
    edits->references = 1;
    edits->count = 0;
    edits->total = props->compiled_count;
    edits->items = (tl_i_edited_prop *)(edits + 1);
    level->overlay->prop_hooks = &hooks;
    return edits;
}

void tl_i_append_prop_edit(tl_i_prop_edits *edits, const tl_props *props,
                           const tl_i_edited_prop *value) {
    edits->items[edits->count++] = *value;
    if (value->record.type != TL_TYPE_NONE)
        edits->total++;
    if (tl_i_compiled_prop(props, value->name) != TL_I_NONE)
        edits->total--;
}

/* Stores a new list that has `value` in place of any edit of its name. False for want of memory. */
static bool copy_prop_edits(tl_level *level, const tl_props *props, const tl_i_prop_edits *before,
                            const tl_i_edited_prop *value, tl_i_prop_edits **after) {
    const uint32_t count = before ? before->count : 0, at = edits_before(before, value->name);
    const uint32_t rest = edit_named(before, value->name) ? at + 1 : at;
    const bool needed = !tl_i_is_compiled_value(props, value);
    *after = NULL;
    if (!needed && at == 0 && rest == count)
        return true;
    *after = tl_i_new_prop_edits(level, props, count + 1);
    if (!*after)
        return false;
    for (uint32_t i = 0; i < at; i++)
        tl_i_append_prop_edit(*after, props, &before->items[i]);
    if (needed)
        tl_i_append_prop_edit(*after, props, value);
    for (uint32_t i = rest; i < count; i++)
        tl_i_append_prop_edit(*after, props, &before->items[i]);
    return true;
}

/* `*edits` belongs to a prepared owner. Where no one else shares it, it may be written in place.
 * Otherwise it is replaced by a new list, and the old one is the caller's to release. */
static bool write_prop(tl_level *level, const tl_props *props, tl_i_prop_edits **edits,
                       const tl_i_edited_prop *value) {
    tl_i_edited_prop *held = edit_named(*edits, value->name);
    if (held && (*edits)->references == 1 && held->record.type != TL_TYPE_NONE &&
        value->record.type != TL_TYPE_NONE && !tl_i_is_compiled_value(props, value)) {
        *held = *value;
        return true;
    }
    tl_i_prop_edits *after;
    if (!copy_prop_edits(level, props, *edits, value, &after))
        return false;
    *edits = after;
    return true;
}

/* ---- Owners ---- */

static bool set_object_prop(tl_level *level, const tl_props *props, const tl_i_edited_prop *value) {
    tl_i_object_state scratch;
    tl_i_object_state state = *tl_i_object(level, props->owner, &scratch);
    const tl_layer layer = state.record.layer;
    tl_i_object_entry *entry = tl_i_prepare_object(level, props->owner, state.record.id, layer);
    if (!entry)
        return false;
    tl_i_prop_edits *before = state.props;
    if (!write_prop(level, props, &state.props, value))
        return false;
    if (state.props == before) {
        const tl_i_tree_box box = tl_i_entry_box(level, entry);
        tl_i_post_object(level, layer, entry->id, &box);
        return true;
    }
    tl_i_write_object(level, entry, &state);
    tl_i_release_props(level, state.props);
    return true;
}

static bool set_layer_prop(tl_level *level, const tl_props *props, const tl_i_edited_prop *value) {
    const tl_layer layer = props->owner - TL_I_MAP_OWNER;
    tl_i_prop_edits **edits = tl_i_layer_prop_edits(level, layer), *before = *edits;
    if (!(layer ? tl_i_prepare_layer(level, layer) : tl_i_prepare_map(level)) ||
        !write_prop(level, props, edits, value))
        return false;
    if (*edits != before)
        tl_i_release_props(level, before);
    tl_i_post_layer(level, layer);
    return true;
}

/* The game's copy may be stale, so this looks its owner up afresh. False if that is gone. */
static bool find_prop_owner(const tl_level *level, tl_props *props) {
    const uint32_t owner = props->owner;
    const tl_layer layer = owner - TL_I_MAP_OWNER;
    if (is_owned_by_object(props)) {
        tl_i_object_state state;
        const uint32_t id =
            owner >= TL_I_FIRST_SPAWNED ? owner : TL_RECORD(level->file, objects, owner)->id;
        if (tl_i_read_object(level, id, &state) != owner || owner == TL_I_NONE)
            return false;
        *props = tl_i_props(state.file, state.record.properties);
    } else if (layer <= level->layer_count) {
        *props = tl_i_layer_props(level, layer);
    } else {
        return false;
    }
    *props = tl_i_owned_props(level, owner, *props);
    return true;
}

static bool set_prop(tl_level *level, tl_props props, tl_i_edited_prop value) {
    if (!level || props.level != level || !value.name || !value.text ||
        !find_prop_owner(level, &props) || !tl_i_begin_edits(level))
        return false;
    const tl_i_edited_prop *held = edited_prop_named(&props, value.name);
    if (held ? is_same_value(&held->record, held->text, &value)
             : tl_i_is_compiled_value(&props, &value))
        return true;
    value.name = held ? held->name : tl_i_keep_text(level, value.name);
    value.text = *value.text ? tl_i_keep_text(level, value.text) : "";
    if (!value.name || !value.text)
        return false;
    return is_owned_by_object(&props) ? set_object_prop(level, &props, &value)
                                      : set_layer_prop(level, &props, &value);
}

/* ---- The calls ---- */

tl_i_edited_prop tl_i_make_prop(const char *name, tl_type type, double number, const char *text) {
    tl_i_edited_prop value;
    memset(&value, 0, sizeof value);
    value.name = name;
    value.text = text;
    value.record.type = (uint8_t)type;
    if (type == TL_TYPE_COLOR) {
        value.record.flags = TL_PROPERTY_HAS_COLOR;
        value.record.value[0] = (uint32_t)number;
    } else if (type != TL_TYPE_NONE && type != TL_TYPE_STRING) {
        value.record.flags = TL_PROPERTY_HAS_NUMBER;
        memcpy(value.record.value, &number, sizeof number);
    }
    return value;
}

bool tl_set_prop_int(tl_level *level, tl_props props, const char *name, int value) {
    return set_prop(level, props, tl_i_make_prop(name, TL_TYPE_INT, value, ""));
}

bool tl_set_prop_float(tl_level *level, tl_props props, const char *name, double value) {
    return fabs(value) <= DBL_MAX &&
           set_prop(level, props, tl_i_make_prop(name, TL_TYPE_FLOAT, value, ""));
}

bool tl_set_prop_bool(tl_level *level, tl_props props, const char *name, bool value) {
    return set_prop(level, props, tl_i_make_prop(name, TL_TYPE_BOOL, value ? 1 : 0, ""));
}

bool tl_set_prop_string(tl_level *level, tl_props props, const char *name, const char *value) {
    return set_prop(level, props, tl_i_make_prop(name, TL_TYPE_STRING, 0, value));
}

bool tl_set_prop_color(tl_level *level, tl_props props, const char *name, tl_color value) {
    return set_prop(level, props, tl_i_make_prop(name, TL_TYPE_COLOR, tl_i_argb(value), ""));
}

bool tl_set_prop_object(tl_level *level, tl_props props, const char *name, uint32_t id) {
    return set_prop(level, props, tl_i_make_prop(name, TL_TYPE_OBJECT, id, ""));
}

bool tl_remove_prop(tl_level *level, tl_props props, const char *name) {
    return set_prop(level, props, tl_i_make_prop(name, TL_TYPE_NONE, 0, ""));
}
