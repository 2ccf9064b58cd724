/* Properties. The compiler has done the inheriting, the sorting and the parsing, so a look-up is a
 * binary search by name in one run of records. */
#include "internal.h"

#include <limits.h>
#include <string.h>

tl_props tl_i_props(const tl_file *file, tl_span span) {
    span = TL_SPAN(file, properties, span);
    const tl_props props = {span.count, span.first, file};
    return props;
}

static uint32_t prop_index(tl_props props, const char *name) {
    const tl_span span = {props.first, props.count};
    return props.count ? tl_i_find_first(props.file, tl_i_section_properties, span, name, 0)
                       : TL_I_NONE;
}

/* A zeroed tl_props has no file. */
static const tl_property_record *prop_find(tl_props props, const char *name) {
    return props.count ? TL_RECORD(props.file, properties, prop_index(props, name))
                       : (const tl_property_record *)tl_i_zeros;
}

static double prop_number(const tl_property_record *record, double fallback) {
    if (record->flags & TL_PROPERTY_HAS_NUMBER)
        memcpy(&fallback, record->value, sizeof fallback);
    return fallback;
}

static tl_property prop_describe(const tl_file *file, uint32_t index) {
    tl_property property;
    memset(&property, 0, sizeof property);
    property.name = property.custom_type = property.text = "";
    property.source = property.authored_path = "";
    if (index == TL_I_NONE)
        return property;
    const tl_property_record *record = TL_RECORD(file, properties, index);
    const tl_origin_record *origin = TL_RECORD(file, origins, index);
    property.type = TL_I_ENUM(tl_type, record->type, TL_TYPE_LIST);
    property.name = tl_i_string(file, record->name);
    property.custom_type = tl_i_string(file, record->custom_type);
    property.text = tl_i_string(file, record->text);
    property.number = prop_number(record, 0);
    property.has_number = record->flags & TL_PROPERTY_HAS_NUMBER;
    property.has_color = record->flags & TL_PROPERTY_HAS_COLOR;
    if (property.has_color)
        property.color = tl_i_color(record->value[0]);
    /* Members come before their holder, so no walk can go round in a circle. */
    const tl_span members = {record->value[0], record->value[1]};
    const bool has_members = property.type == TL_TYPE_CLASS || property.type == TL_TYPE_LIST;
    if (has_members && (uint64_t)members.first + members.count <= index)
        property.members = tl_i_props(file, members);
    property.origin = TL_I_ENUM(tl_origin, record->origin, TL_ORIGIN_COMMAND_LINE);
    property.source = tl_i_string(file, origin->source);
    property.authored_path = tl_i_string(file, origin->authored_path);
    return property;
}

tl_property tl_prop(tl_props props, const char *name) {
    return prop_describe(props.file, prop_index(props, name));
}

tl_property tl_prop_at(tl_props props, uint32_t index) {
    return prop_describe(props.file, index < props.count ? props.first + index : TL_I_NONE);
}

bool tl_has_prop(tl_props props, const char *name) {
    return prop_index(props, name) != TL_I_NONE;
}

double tl_prop_float(tl_props props, const char *name, double fallback) {
    return prop_number(prop_find(props, name), fallback);
}

int tl_prop_int(tl_props props, const char *name, int fallback) {
    const double number = tl_prop_float(props, name, fallback);
    return number >= INT_MAX ? INT_MAX : number > INT_MIN ? (int)number : INT_MIN;
}

bool tl_prop_bool(tl_props props, const char *name, bool fallback) {
    return tl_prop_float(props, name, fallback) != 0;
}

const char *tl_prop_string(tl_props props, const char *name, const char *fallback) {
    const tl_property_record *record = prop_find(props, name);
    const bool has_text =
        record->text || record->type == TL_TYPE_STRING || record->type == TL_TYPE_FILE;
    return has_text ? tl_i_string(props.file, record->text) : fallback;
}

tl_color tl_prop_color(tl_props props, const char *name, tl_color fallback) {
    const tl_property_record *record = prop_find(props, name);
    return record->flags & TL_PROPERTY_HAS_COLOR ? tl_i_color(record->value[0]) : fallback;
}
