/* The classes, enums and object types of a Tiled project. A member of a class may be of any type in
 * the project, so there are two passes: one declares every type, and one reads the defaults. */
#include "read/tiled/parts.h"
#include "read/tiled/tiled.h"
#include "support/cache.h"
#include "support/system.h"

#include <string.h>

static const struct {
    const char *name;
    custom_use bit;
} uses[] = {{"property", USE_PROPERTY},    {"map", USE_MAP},         {"layer", USE_LAYER},
            {"object", USE_OBJECT},        {"tile", USE_TILE},       {"tileset", USE_TILESET},
            {"wangcolor", USE_WANG_COLOR}, {"wangset", USE_WANG_SET}};

static uint32_t read_uses(const node *entry) {
    if (!node_has(entry, "useAs"))
        return USE_PROPERTY;
    uint32_t bits = 0;
    for (cursor at = node_list(entry, LIST("useAs")); next_item(&at);) {
        const char *name = node_peek(&at.item, NULL);
        for (size_t i = 0; i < LENGTH(uses); i++)
            if (!strcmp(uses[i].name, name))
                bits |= (uint32_t)uses[i].bit;
    }
    return bits;
}

/* Tiled leaves out a plain member that has no value, which only another program writes. */
static bool is_member(const node *entry) {
    property declared = read_declaration(entry);
    return node_child(entry, "value").handle || declared.custom_type ||
           declared.type == TL_TYPE_FILE || declared.type == TL_TYPE_OBJECT ||
           declared.type == TL_TYPE_CLASS || declared.type == TL_TYPE_LIST;
}

static custom_type declare_type(const node *entry, bool is_object_type) {
    custom_type type = {.name = entry->subject.name,
                        .place = node_place(entry, NULL),
                        .uses = is_object_type ? USE_OBJECT | USE_TILE : USE_PROPERTY};
    if (is_object_type)
        return type; /* no value can be of it, so nothing asks what its members are */
    type.is_enum = strcmp(node_peek(entry, "type"), "class") != 0;
    if (type.is_enum) {
        type.as_flags = node_flag(entry, "valuesAsFlags", false);
        type.stored_as_int = !strcmp(node_peek(entry, "storageType"), "int");
        for (cursor at = node_list(entry, LIST("values")); next_item(&at);)
            ARRAY_ADD(type.values, format_text("%s", node_peek(&at.item, NULL)));
        return type;
    }
    type.uses = read_uses(entry);
    for (cursor at = node_list(entry, LIST("members")); next_item(&at);)
        if (is_member(&at.item))
            ARRAY_ADD(type.members, read_declaration(&at.item));
    sort_properties(&type.members);
    return type;
}

typedef struct type_entry {
    node entry;
    size_t index;
    bool is_object_type;
} type_entry;

typedef ARRAY(type_entry) type_entries;

static int compare_entries(const void *a, const void *b) {
    const type_entry *first = a, *second = b;
    int order = strcmp(first->entry.subject.name, second->entry.subject.name);
    return order ? order : COMPARE(first->index, second->index);
}

static void add_entries(type_entries *entries, cursor at, bool are_object_types) {
    while (next_item(&at)) {
        at.item.subject = (subject){"type", node_text(&at.item, "name"), -1};
        type_entry found = {at.item, entries->count, are_object_types};
        if (at.item.subject.name)
            ARRAY_ADD(*entries, found);
    }
}

/* Declares the types in order of name, and gives the entry of each. As in Tiled, an object type
 * replaces an earlier class of its name that objects or tiles use. */
static type_entries declare_types(project *result, type_entries entries) {
    type_entries kept = {0};
    ARRAY_SORT(entries, compare_entries);
    for (size_t i = 0; i < entries.count; i++) {
        const type_entry *each = &entries.items[i];
        const custom_type type = declare_type(&each->entry, each->is_object_type);
        const custom_type *earlier =
            each->is_object_type ? find_custom_type(result, type.name, type.uses) : NULL;
        const size_t at = earlier ? (size_t)(earlier - result->types.items) : kept.count;
        if (at < kept.count) {
            result->types.items[at] = type;
            kept.items[at] = *each;
        } else {
            ARRAY_ADD(result->types, type);
            ARRAY_ADD(kept, *each);
        }
    }
    return kept;
}

static void index_enums(indexed_project *types) {
    types->enum_values = allocate(types->project.types.count, sizeof(table));
    for (size_t i = 0; i < types->project.types.count; i++) {
        const text_array *values = &types->project.types.items[i].values;
        for (size_t j = values->count; j-- > 0;)
            table_put(&types->enum_values[i], values->items[j], strlen(values->items[j]), NULL)
                ->number = j;
    }
}

static properties read_defaults(reader *in, const type_entry *type) {
    properties members = {0};
    if (type->is_object_type) {
        for (cursor at = node_list(&type->entry, LIST("properties", "property")); next_item(&at);)
            ARRAY_ADD(members, read_object_type_property(in, &at.item));
    } else {
        for (cursor at = node_list(&type->entry, LIST("members")); next_item(&at);)
            if (is_member(&at.item))
                ARRAY_ADD(members, read_property(in, &at.item));
    }
    sort_properties(&members);
    return members;
}

/* Before Tiled 1.9, the classes of objects and tiles were in a file of their own. Gives no node if
 * there is none. */
static node open_object_types(const reader *file, const node *project_root) {
    const document *doc = file->doc;
    const char *authored = node_text(project_root, "objectTypesFile");
    if (!authored)
        return (node){0};
    const place where = node_place(project_root, "objectTypesFile");
    const char *path = resolve_reference(doc, file->path, authored, where).path;
    buffer bytes;
    const char *reason = load_file(doc, path, where, &bytes);
    if (reason) {
        const char *message =
            format_text("cannot read the object types %s: %s", brief_path(path), reason);
        if (system_status(path).exists)
            report(where, "%s", message);
        else /* Tiled opens a project whose file is gone */
            warn(WARN_MISSING_FILE, where, "%s", message);
        return (node){0};
    }
    node root = open_tree(doc->settings, source_at(path, where, file->work_tree), bytes);
    if (is_xml(&root) ? strcmp(node_name(&root), "objecttypes") != 0
                      : node_field(&root, NULL).kind != SCALAR_ARRAY)
        node_fail(&root, NULL, "the file is not a list of Tiled object types");
    return root;
}

uint64_t project_number(const project *types) {
    return types ? ((const indexed_project *)types)->number : 0;
}

typedef struct type_sources {
    const document *doc;
    node root, object_types; /* the second may not exist */
} type_sources;

static reader reader_of(const type_sources *from, const node *root, const project *types) {
    if (root->handle)
        copy_source(root);
    const char *path = root->handle ? node_source(root)->path : NULL;
    return (reader){.doc = from->doc, .path = path, .project = types};
}

static void *read_types(void *argument) {
    static system_counter projects_read;
    const type_sources *from = argument;
    indexed_project *indexed = NEW(indexed_project);
    indexed->number = system_count_up(&projects_read, 1) + 1;
    project *result = &indexed->project;
    reader in = reader_of(from, &from->root, result);
    reader in_object_types = reader_of(from, &from->object_types, result);
    if (from->object_types.handle)
        node_source(&from->object_types)->named_at = node_place(&from->root, "objectTypesFile");
    type_entries entries = {0};
    add_entries(&entries, node_list(&from->root, LIST("propertyTypes")), false);
    add_entries(&entries, node_list(&from->object_types, LIST(NULL, "objecttype")), true);
    entries = declare_types(result, entries);
    index_enums(indexed);

    properties *members = allocate(entries.count, sizeof *members);
    for (size_t i = 0; i < entries.count; i++) {
        const type_entry *type = &entries.items[i];
        members[i] = read_defaults(type->is_object_type ? &in_object_types : &in, type);
    }
    for (size_t i = 0; i < entries.count; i++)
        result->types.items[i].members = members[i];
    return result;
}

static void add_tree_to_key(digest *key, const node *root) {
    if (!root->handle || !is_caching())
        return;
    const digest text = digest_of_tree(root);
    digest_add(key, &text, sizeof text);
    digest_add_text(key, node_source(root)->path);
    digest_add_text(key, node_source(root)->work_tree);
}

/* Maps point into their project. So it is cached too, or else they could not be. */
project *read_project_types(const reader *file, const node *root) {
    type_sources from = {file->doc, *root, open_object_types(file, root)};
    digest key = cache_key("project");
    add_tree_to_key(&key, &from.root);
    add_tree_to_key(&key, &from.object_types);
    project *result = cached(key, RESULT_IS_CHANGED, read_types, &from);
    if (from.object_types.handle)
        close_tree(&from.object_types);
    return result;
}
