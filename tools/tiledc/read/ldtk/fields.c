/* LDtk's fields as properties. A reference to an entity may lead to a level that is not yet read,
 * so it holds the entity's iid until link_references() has seen them all. */
#include "read/ldtk/parts.h"

#include <string.h>

/* ---- Values ---- */

static property read_int(const ldtk_project *defined, const node *value) {
    (void)defined;
    return number_value(TL_TYPE_INT, node_int(value, NULL, 0));
}

static property read_float(const ldtk_project *defined, const node *value) {
    (void)defined;
    property result = number_value(TL_TYPE_FLOAT, 0);
    node_number(value, NULL, &result.number);
    return result;
}

static property read_bool(const ldtk_project *defined, const node *value) {
    (void)defined;
    return number_value(TL_TYPE_BOOL, node_flag(value, NULL, false));
}

static property read_color(const ldtk_project *defined, const node *value) {
    (void)defined;
    property result = {.type = TL_TYPE_COLOR};
    result.has_color = node_color(value, NULL, &result.color);
    return result;
}

static property read_path(const ldtk_project *defined, const node *value) {
    return read_file_property(defined->in->doc, defined->in->path, value, NULL);
}

/* `keys` ends with NULL. */
static properties read_ints(const node *value, const char *const *keys) {
    properties members = {0};
    for (; *keys; keys++)
        add_property(&members, *keys, number_value(TL_TYPE_INT, node_int(value, *keys, 0)));
    return members;
}

static property read_point(const ldtk_project *defined, const node *value) {
    (void)defined;
    return class_value("Point", read_ints(value, (const char *[]){"cx", "cy", NULL}));
}

static property read_tile(const ldtk_project *defined, const node *value) {
    properties members = read_ints(value, (const char *[]){"x", "y", "w", "h", NULL});
    const ldtk_sheet *sheet = find_definition(defined, LDTK_SHEET, value, "tilesetUid");
    if (sheet) {
        tl_rect crop = {node_size(value, "x"), node_size(value, "y"), node_size(value, "w"),
                        node_size(value, "h")};
        add_property(&members, "gid", number_value(TL_TYPE_INT, gid_in_sheet(sheet, crop)));
        add_property(&members, "tileset", string_value(sheet->name));
    }
    return class_value("Tile", members);
}

/* Until link_references(), it holds the entity's iid. */
static property read_reference(const ldtk_project *defined, const node *value) {
    (void)defined;
    property result = number_value(TL_TYPE_OBJECT, 0);
    result.text = node_text(value, "entityIid");
    return result;
}

static property read_enum(const ldtk_project *defined, const char *name, const node *value) {
    property result = string_value(node_text(value, NULL));
    const custom_type *type = find_custom_type(defined->types, name, USE_PROPERTY);
    const char *key = format_text("%s.%s", name, node_peek(value, NULL));
    const table_value *index = table_get(&defined->enum_numbers, key, strlen(key));
    result.custom_type = type ? type->name : NULL;
    if (index) {
        result.number = (double)index->number;
        result.has_number = true;
    }
    return result;
}

/* A null item of a list keeps its place as an empty string. */
static property read_scalar(const ldtk_project *defined, const char *type, const node *value) {
    static const struct {
        const char *type;
        property (*read)(const ldtk_project *, const node *);
    } readers[] = {{"Int", read_int},       {"Float", read_float},        {"Bool", read_bool},
                   {"Color", read_color},   {"Point", read_point},        {"Tile", read_tile},
                   {"FilePath", read_path}, {"EntityRef", read_reference}};
    if (!node_has(value, NULL))
        return string_value(NULL);
    for (size_t i = 0; i < LENGTH(readers); i++)
        if (!strcmp(type, readers[i].type))
            return readers[i].read(defined, value);
    const char *enum_name = strstr(type, "Enum.");
    return enum_name ? read_enum(defined, enum_name + strlen("Enum."), value)
                     : string_value(node_text(value, NULL));
}

static property read_field(const ldtk_project *defined, const char *type, const node *value) {
    if (strncmp(type, "Array<", strlen("Array<")) != 0)
        return read_scalar(defined, type, value);
    type += strlen("Array<");
    type = copy_text(type, strcspn(type, ">"));
    property list = {.type = TL_TYPE_LIST};
    for (cursor at = node_list(value, LIST(NULL)); next_item(&at);)
        ARRAY_ADD(list.members, read_scalar(defined, type, &at.item));
    return list;
}

properties read_fields(const ldtk_project *defined, const node *owner) {
    properties set = {0};
    for (cursor at = node_list(owner, LIST("fieldInstances")); next_item(&at);) {
        const char *name = node_text(&at.item, "__identifier");
        node value = node_child(&at.item, "__value");
        if (name && value.handle)
            add_property(&set, name, read_field(defined, node_peek(&at.item, "__type"), &value));
    }
    add_property(&set, "ldtk.iid", string_value(node_text(owner, "iid")));
    return set;
}

/* ---- References ---- */

typedef struct target {
    const map *level;
    uint32_t id; /* of an object; 0 for the level itself */
} target;

typedef struct linker {
    table by_iid;
    const map *level;
} linker;

static void note_target(linker *links, properties *set, uint32_t id, place where) {
    (void)where;
    const property *iid = find_property(set, "ldtk.iid");
    if (iid && iid->text)
        table_put(&links->by_iid, iid->text, strlen(iid->text), NULL)->pointer =
            copy_bytes(&(target){links->level, id}, sizeof(target));
}

static const target *find_target(const linker *links, const char *iid) {
    const table_value *found = iid ? table_get(&links->by_iid, iid, strlen(iid)) : NULL;
    return found ? found->pointer : NULL;
}

static void link_reference(const linker *links, property *value, const char *name, place where) {
    const target *found = find_target(links, value->text);
    if (!found)
        warn(WARN_MISSING_OBJECT, where,
             "field \"%s\" refers to an entity that is not in the project", name);
    value->text = NULL;
    if (found && found->level == links->level) {
        value->number = found->id;
    } else if (found) {
        properties members = {0};
        add_property(&members, "id", number_value(TL_TYPE_INT, found->id));
        add_property(&members, "level", string_value(found->level->name));
        property remote = class_value("EntityRef", members);
        remote.name = value->name;
        *value = remote;
    }
}

static void link_fields(linker *links, properties *set, uint32_t id, place where) {
    (void)id;
    for (size_t i = 0; i < set->count; i++) {
        property *field = &set->items[i];
        bool is_list = field->type == TL_TYPE_LIST;
        for (size_t j = 0; j < (is_list ? field->members.count : 1); j++) {
            property *value = is_list ? &field->members.items[j] : field;
            if (value->type == TL_TYPE_OBJECT && value->text)
                link_reference(links, value, field->name, where);
        }
    }
}

static void name_neighbours(const linker *links) {
    const properties *list = &find_property(&links->level->properties, "ldtk.neighbours")->members;
    for (size_t i = 0; i < list->count; i++) {
        property *name = ARRAY_LAST(list->items[i].members); /* after "direction" */
        const target *found = find_target(links, name->text);
        name->text = found ? found->level->name : NULL;
    }
}

static void visit_owners(linker *links, map *level,
                         void (*visit)(linker *, properties *, uint32_t id, place)) {
    links->level = level;
    visit(links, &level->properties, 0, level->place);
    for (size_t i = 0; i < level->layers.count; i++)
        for (size_t j = 0; j < level->layers.items[i].objects.count; j++) {
            object *item = &level->layers.items[i].objects.items[j];
            visit(links, &item->properties, item->id, item->place);
        }
}

void link_references(map *const *maps, size_t count) {
    linker links = {.by_iid.borrows_keys = true};
    for (size_t i = 0; i < count; i++)
        visit_owners(&links, maps[i], note_target);
    for (size_t i = 0; i < count; i++) {
        visit_owners(&links, maps[i], link_fields);
        name_neighbours(&links);
    }
}
