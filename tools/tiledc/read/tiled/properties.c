/* Properties as their owner's element gives them, typed by the project.
 *
 * A value of a class or a list holds further values, so read_value() and read_entry() recurse. An
 * entry is a name, a type and a value. A member of a JSON class value is only a name and a value,
 * and takes its type from the class, or else from what the value looks like.
 */
#include "read/tiled/parts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_FLAGS = 32 };

static const char *const type_names[] = {[TL_TYPE_NONE] = "",
                                         [TL_TYPE_STRING] = "string",
                                         [TL_TYPE_INT] = "int",
                                         [TL_TYPE_FLOAT] = "float",
                                         [TL_TYPE_BOOL] = "bool",
                                         [TL_TYPE_COLOR] = "color",
                                         [TL_TYPE_FILE] = "file",
                                         [TL_TYPE_OBJECT] = "object",
                                         [TL_TYPE_CLASS] = "class",
                                         [TL_TYPE_LIST] = "list",
                                         NULL};

/* Where a value lies: in a field of a node, or with a NULL key in the node itself. */
typedef struct slot {
    const node *owner;
    const char *key;
    unsigned depth; /* of the classes and lists around it */
} slot;

static property read_value(reader *in, slot where, property declared);
static property read_entry(reader *in, const node *entry, const custom_type *owner, unsigned depth);

/* Unlike an attribute, a value keeps its low 32 bits in both forms, and its text must be digits. */
static int32_t read_int(slot where) {
    const scalar value = node_field(where.owner, where.key);
    if (value.kind == SCALAR_TEXT && strpbrk(value.text, ".eE")) {
        node_warn(WARN_BAD_VALUE, where.owner, where.key,
                  "value %.40s is not a whole number, and counts as 0", value.text);
        return 0;
    }
    int64_t number = 0;
    node_integer(where.owner, where.key, &number);
    return node_wrap_int(where.owner, where.key, number);
}

/* ---- Enums ---- */

static int find_value(const reader *in, const custom_type *type, const char *name, size_t length) {
    const table *values = ((const indexed_project *)in->project)->enum_values;
    const table_value *found = table_get(&values[type - in->project->types.items], name, length);
    return found ? (int)found->number : -1;
}

static bool enum_number(const reader *in, const custom_type *type, const char *names,
                        double *number) {
    if (!type->as_flags) {
        *number = find_value(in, type, names, strlen(names));
        return *number >= 0;
    }
    uint32_t flags = 0;
    for (names += strspn(names, ","); *names; names += strspn(names, ",")) {
        size_t length = strcspn(names, ",");
        int index = find_value(in, type, names, length);
        if (index < 0 || index >= MAX_FLAGS)
            return false;
        flags |= 1u << index;
        names += length;
    }
    *number = (int32_t)flags;
    return true;
}

/* NULL if the enum has no such value. */
static const char *enum_names(const custom_type *type, int32_t number) {
    if (!type->as_flags)
        return number >= 0 && (size_t)number < type->values.count ? type->values.items[number]
                                                                  : NULL;
    buffer names = {0};
    for (size_t i = 0; i < type->values.count && i < MAX_FLAGS; i++)
        if ((uint32_t)number >> i & 1)
            buffer_print(&names, "%s%s", names.count ? "," : "", type->values.items[i]);
    return buffer_text(&names);
}

/* As in Tiled, a value that the enum lacks stays as it was written. */
static property read_enum(const reader *in, slot where, tl_type written, const custom_type *type) {
    const char *text = node_peek(where.owner, where.key);
    double number;
    if (written != TL_TYPE_STRING && parse_number(text, &number))
        number = read_int(where);
    else if (!enum_number(in, type, text, &number))
        return string_value(node_text(where.owner, where.key));
    const char *names = enum_names(type, (int32_t)number);
    return (property){.type = type->stored_as_int || !names ? TL_TYPE_INT : TL_TYPE_STRING,
                      .text = names,
                      .number = number,
                      .has_number = true};
}

/* ---- Classes and lists ---- */

/* A class says what its members are, whatever a file that predates a change to it says. */
static void declare_as_member(property *declared, const custom_type *owner) {
    const property *member = owner ? find_property(&owner->members, declared->name) : NULL;
    if (!member)
        return;
    declared->custom_type = member->custom_type;
    bool is_enum = member->custom_type && member->type != TL_TYPE_CLASS;
    if (!is_enum)
        declared->type = member->type;
}

static properties with_room_for(const cursor *at) {
    properties set = {0};
    ARRAY_RESERVE(set, count_items(at));
    return set;
}

static properties read_entries(reader *in, const node *holder, const custom_type *owner,
                               unsigned depth) {
    cursor at = node_list(holder, LIST("properties", "property", "properties"));
    properties set = with_room_for(&at);
    while (next_item(&at))
        ARRAY_ADD(set, read_entry(in, &at.item, owner, depth));
    sort_properties(&set);
    return set;
}

static tl_type read_type(const node *owner, const char *key) {
    const int index = find_name(type_names, node_peek(owner, key));
    return index < 0 ? TL_TYPE_NONE : (tl_type)index;
}

/* The members of a JSON object, typed by a class or by another object. */
static properties read_members(reader *in, const node *values, const node *types,
                               const custom_type *owner, unsigned depth) {
    cursor at = node_list(values, LIST(NULL));
    properties set = with_room_for(&at);
    while (next_item(&at)) {
        property declared = {.name = node_name(&at.item)};
        if (types)
            declared.type = read_type(types, declared.name);
        declare_as_member(&declared, owner);
        ARRAY_ADD(set, read_value(in, (slot){&at.item, NULL, depth}, declared));
    }
    sort_properties(&set);
    return set;
}

static properties read_items(reader *in, const node *list, unsigned depth) {
    cursor at = node_list(list, LIST(NULL, "item"));
    properties items = with_room_for(&at);
    while (next_item(&at)) {
        bool is_entry = is_xml(list) || node_has(&at.item, "type");
        property item = is_entry ? read_entry(in, &at.item, NULL, depth)
                                 : read_value(in, (slot){&at.item, NULL, depth}, (property){0});
        item.name = NULL;
        ARRAY_ADD(items, item);
    }
    return items;
}

static properties read_compound(reader *in, slot where, tl_type type, const custom_type *custom) {
    if (where.depth == in->doc->settings->limits.nesting)
        node_fail(where.owner, where.key, "values are nested more than %u deep (--max-nesting)",
                  where.depth);
    bool xml = is_xml(where.owner);
    node value = xml || !where.key ? *where.owner : node_child(where.owner, where.key);
    if (!xml &&
        node_field(&value, NULL).kind != (type == TL_TYPE_LIST ? SCALAR_ARRAY : SCALAR_OBJECT)) {
        if (node_has(&value, NULL))
            node_warn(WARN_BAD_VALUE, &value, NULL, "the value is not a %s", type_names[type]);
        return (properties){0};
    }
    if (type == TL_TYPE_LIST)
        return read_items(in, &value, where.depth + 1);
    return xml ? read_entries(in, &value, custom, where.depth + 1)
               : read_members(in, &value, NULL, custom, where.depth + 1);
}

/* ---- Values ---- */

static tl_type guess_type(slot where) {
    scalar value = node_field(where.owner, where.key);
    switch (value.kind) {
    case SCALAR_NUMBER:
        return value.number >= INT32_MIN && value.number <= INT32_MAX &&
                       value.number == (int32_t)value.number
                   ? TL_TYPE_INT
                   : TL_TYPE_FLOAT;
    case SCALAR_BOOLEAN:
        return TL_TYPE_BOOL;
    case SCALAR_ARRAY:
        return TL_TYPE_LIST;
    case SCALAR_OBJECT:
        return TL_TYPE_CLASS;
    default:
        return TL_TYPE_STRING;
    }
}

static property read_plain(reader *in, slot where, tl_type type) {
    property value = {.type = type};
    switch (type) {
    case TL_TYPE_INT:
    case TL_TYPE_OBJECT:
        value.number = read_int(where);
        break;
    case TL_TYPE_FLOAT:
        if (node_number(where.owner, where.key, &value.number) && !isfinite(value.number))
            node_warn(WARN_BAD_VALUE, where.owner, where.key, "value %.40s is not finite",
                      node_peek(where.owner, where.key));
        break;
    case TL_TYPE_BOOL:
        value.number = node_truth(where.owner, where.key);
        break;
    case TL_TYPE_COLOR:
        value.has_color = node_color(where.owner, where.key, &value.color);
        return value;
    case TL_TYPE_FILE:
        return read_file_property(in->doc, in->path, where.owner, where.key);
    default:
        return string_value(node_text(where.owner, where.key));
    }
    value.has_number = true;
    return value;
}

/* A number of a few bytes may stand for the longest names in the project. */
static void borrow_names(reader *in, slot where, const property *value) {
    uint64_t limit = in->doc->settings->limits.source_bytes;
    in->borrowed_bytes += strlen(value->custom_type) + (value->text ? strlen(value->text) : 0);
    if (in->borrowed_bytes > limit)
        node_fail(where.owner, where.key,
                  "with its enums written out, the file is larger than %" PRIu64
                  " bytes (--max-source-bytes)",
                  limit);
}

static property read_value(reader *in, slot where, property declared) {
    node named = *where.owner;
    if (declared.name && *declared.name) /* the items of a list go by its name */
        named.property = declared.name;
    where.owner = &named;
    const custom_type *custom = find_custom_type(in->project, declared.custom_type, USE_PROPERTY);
    if (declared.custom_type && !in->project && !in->unknown_type.source)
        in->unknown_type = node_place(where.owner, NULL);
    tl_type type = declared.type ? declared.type : guess_type(where);
    if (custom && !custom->is_enum)
        type = TL_TYPE_CLASS;
    else if (type == TL_TYPE_CLASS && is_xml(where.owner) &&
             !node_child(where.owner, "properties").handle)
        type = TL_TYPE_STRING; /* as Tiled reads an unknown class with no members */
    property value;
    if (custom && custom->is_enum)
        value = read_enum(in, where, type, custom);
    else if (type == TL_TYPE_CLASS || type == TL_TYPE_LIST)
        value = (property){.type = type, .members = read_compound(in, where, type, custom)};
    else
        value = read_plain(in, where, type);
    value.name = declared.name;
    value.custom_type = custom ? custom->name : NULL;
    if (custom)
        borrow_names(in, where, &value);
    return value;
}

property read_declaration(const node *entry) {
    property declared = {.name = node_text(entry, "name"),
                         .type = read_type(entry, "type"),
                         .custom_type = node_text(entry, "propertytype")};
    if (!declared.name)
        declared.name = "";
    if (!declared.custom_type)
        declared.custom_type = node_text(entry, "propertyType"); /* as a project spells it */
    return declared;
}

static property read_entry(reader *in, const node *entry, const custom_type *owner,
                           unsigned depth) {
    property declared = read_declaration(entry);
    tl_type written = declared.type;
    declare_as_member(&declared, owner);
    slot where = {entry, "value", depth};
    /* XML keeps a string of several lines in the element's text. */
    if (is_xml(entry) && !node_has(entry, "value") && *skip_space(node_peek(entry, NULL)))
        where.key = NULL;
    double real;
    if (written == TL_TYPE_FLOAT && declared.type == TL_TYPE_INT &&
        parse_number(node_peek(entry, where.key), &real) && fabs(real) < INT32_MAX) {
        declared.number = round(real);
        declared.has_number = true;
        return declared;
    }
    return read_value(in, where, declared);
}

property read_property(reader *in, const node *entry) {
    return read_entry(in, entry, NULL, 0);
}

property read_object_type_property(reader *in, const node *entry) {
    return read_value(in, (slot){entry, is_xml(entry) ? "default" : "value", 0},
                      read_declaration(entry));
}

properties read_keyed_properties(reader *in, const node *values, const node *types) {
    return read_members(in, values, types, NULL, 0);
}

properties read_properties(reader *in, const node *owner) {
    if (node_field(owner, "properties").kind != SCALAR_OBJECT)
        return read_entries(in, owner, NULL, 0);
    node values = node_child(owner, "properties"), types = node_child(owner, "propertytypes");
    return read_keyed_properties(in, &values, &types);
}
