/* Properties. The compiler has done the inheriting, the sorting and the parsing, so a look-up is a
 * binary search by name in one run of records. What the game has set is asked for first. */
#include "internal.h"

#include <limits.h>
#include <string.h>

tl_props tl_i_props(const tl_file *file, tl_span span) {
    span = TL_SPAN(file, properties, span);
    const tl_props props = {span.count, span.first, span.count, 0, file, NULL};
    return props;
}

static const tl_i_prop_hooks *prop_hooks(const tl_props *props) {
    return props->level && props->level->overlay ? props->level->overlay->prop_hooks : NULL;
}

tl_props tl_i_owned_props(const tl_level *level, uint32_t owner, tl_props compiled) {
    compiled.level = level;
    compiled.owner = owner;
    if (prop_hooks(&compiled))
        compiled.count = prop_hooks(&compiled)->count(&compiled);
    return compiled;
}

/* A property that was found: one that the game set, else the file's, else a record of zeros. */
typedef struct prop_found {
    const tl_property_record *record;
    const tl_i_edited_prop *edited;
    uint32_t index; /* of the file's; else TL_I_NONE */
} prop_found;

static prop_found prop_in_file(const tl_props *props, uint32_t index) {
    prop_found found = {(const tl_property_record *)tl_i_zeros, NULL, index};
    if (index != TL_I_NONE) /* a zeroed tl_props has no file */
        found.record = TL_RECORD(props->file, properties, index);
    return found;
}

uint32_t tl_i_compiled_prop(const tl_props *props, const char *name) {
    const tl_span span = {props->first, props->compiled_count};
    return span.count ? tl_i_find_first(props->file, tl_i_section_properties, span, name, 0)
                      : TL_I_NONE;
}

static prop_found prop_find(const tl_props *props, const char *name) {
    if (!name)
        return prop_in_file(props, TL_I_NONE);
    const tl_i_prop_hooks *hooks = prop_hooks(props);
    const tl_i_edited_prop *edited = hooks ? hooks->named(props, name) : NULL;
    prop_found found = prop_in_file(props, edited ? TL_I_NONE : tl_i_compiled_prop(props, name));
    if (edited && edited->record.type != TL_TYPE_NONE) {
        found.edited = edited;
        found.record = &edited->record;
    }
    return found;
}

static double prop_number(const tl_property_record *record, double fallback) {
    if (record->flags & TL_PROPERTY_HAS_NUMBER)
        memcpy(&fallback, record->value, sizeof fallback);
    return fallback;
}

static void prop_describe_compiled(const tl_file *file, uint32_t index, tl_property *property) {
    const tl_property_record *record = TL_RECORD(file, properties, index);
    const tl_origin_record *origin = TL_RECORD(file, origins, index);
    property->name = tl_i_string(file, record->name);
    property->custom_type = tl_i_string(file, record->custom_type);
    property->text = tl_i_string(file, record->text);
    /* Members come before their holder, so no walk can go round in a circle. */
    const tl_span members = {record->value[0], record->value[1]};
    const bool has_members = property->type == TL_TYPE_CLASS || property->type == TL_TYPE_LIST;
    if (has_members && (uint64_t)members.first + members.count <= index)
        property->members = tl_i_props(file, members);
    property->source = tl_i_string(file, origin->source);
    property->authored_path = tl_i_string(file, origin->authored_path);
}

static tl_property prop_describe(const tl_file *file, prop_found found) {
    const tl_property_record *record = found.record;
    tl_property property;
    memset(&property, 0, sizeof property);
    property.name = found.edited ? found.edited->name : "";
    property.text = found.edited ? found.edited->text : "";
    property.custom_type = property.source = property.authored_path = "";
    property.type = TL_I_ENUM(tl_type, record->type, TL_TYPE_LIST);
    property.number = prop_number(record, 0);
    property.has_number = record->flags & TL_PROPERTY_HAS_NUMBER;
    property.has_color = record->flags & TL_PROPERTY_HAS_COLOR;
    if (property.has_color)
        property.color = tl_i_color(record->value[0]);
    property.origin = TL_I_ENUM(tl_origin, record->origin, TL_ORIGIN_COMMAND_LINE);
    if (found.index != TL_I_NONE)
        prop_describe_compiled(file, found.index, &property);
    return property;
}

tl_property tl_prop(tl_props props, const char *name) {
    return prop_describe(props.file, prop_find(&props, name));
}

tl_property tl_prop_at(tl_props props, uint32_t index) {
    if (prop_hooks(&props))
        return tl_prop(props, prop_hooks(&props)->name_at(&props, index));
    const uint32_t at = index < props.compiled_count ? props.first + index : TL_I_NONE;
    return prop_describe(props.file, prop_in_file(&props, at));
}

bool tl_has_prop(tl_props props, const char *name) {
    const prop_found found = prop_find(&props, name);
    return found.edited || found.index != TL_I_NONE;
}

double tl_prop_float(tl_props props, const char *name, double fallback) {
    return prop_number(prop_find(&props, name).record, fallback);
}

int tl_prop_int(tl_props props, const char *name, int fallback) {
    const double number = tl_prop_float(props, name, fallback);
    return number >= INT_MAX ? INT_MAX : number > INT_MIN ? (int)number : INT_MIN;
}

bool tl_prop_bool(tl_props props, const char *name, bool fallback) {
    return tl_prop_float(props, name, fallback) != 0;
}

const char *tl_prop_string(tl_props props, const char *name, const char *fallback) {
    const prop_found found = prop_find(&props, name);
    const tl_property_record *record = found.record;
    if (found.edited)
        return record->type == TL_TYPE_STRING ? found.edited->text : fallback;
    const bool has_text =
        record->text || record->type == TL_TYPE_STRING || record->type == TL_TYPE_FILE;
    return has_text ? tl_i_string(props.file, record->text) : fallback;
}

tl_color tl_prop_color(tl_props props, const char *name, tl_color fallback) {
    const tl_property_record *record = prop_find(&props, name).record;
    return record->flags & TL_PROPERTY_HAS_COLOR ? tl_i_color(record->value[0]) : fallback;
}
