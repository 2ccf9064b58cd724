/* Finds the Tiled project of a map, and reads its classes, enums and object types. */
#include "read/files.h"
#include "read/reader.h"
#include "support/paths.h"
#include "support/system.h"
#include "values.h"

#include <string.h>

/* In the order of their custom_use bits. */
static const char *const uses[] = {"property", "map",       "layer",   "object", "tile",
                                   "tileset",  "wangcolor", "wangset", NULL};

typedef struct project_file {
    const char *path;
    node root; /* open until `types` is read */
    text_array folders;
    project *types;
} project_file;

/* ---- Types ---- */

static uint32_t read_uses(const node *entry) {
    if (!node_has(entry, "useAs"))
        return USE_PROPERTY;
    uint32_t bits = 0;
    for (cursor at = node_list(entry, LIST("useAs")); next_item(&at);) {
        int index = find_name(uses, node_peek(&at.item, NULL));
        bits |= index < 0 ? 0 : 1u << index;
    }
    return bits;
}

/* Tiled leaves out a plain member that has no value, which only another program writes. */
static bool is_member(const node *entry) {
    property declared = read_declaration(entry);
    return node_child(entry, "value").handle || declared.custom_type ||
           declared.type >= TL_TYPE_FILE;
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
static node open_object_types(const document *doc, const project_file *file, const char **path) {
    const char *authored = node_text(&file->root, "objectTypesFile");
    if (!authored)
        return (node){0};
    const place where = node_place(&file->root, "objectTypesFile");
    *path = resolve_reference(doc, file->path, authored, where).path;
    buffer bytes;
    const char *reason = load_file(doc, *path, where, &bytes);
    if (reason) {
        /* Tiled opens a project whose file is gone. */
        (system_status(*path).exists ? report : warn)(where, "cannot read the object types %s: %s",
                                                      brief_path(*path), reason);
        return (node){0};
    }
    node root = open_tree(doc->settings, *path, where, bytes);
    if (is_xml(&root) ? strcmp(node_name(&root), "objecttypes") != 0
                      : node_field(&root, NULL).kind != SCALAR_ARRAY)
        node_fail(&root, NULL, "the file is not a list of Tiled object types");
    return root;
}

/* A member's value may be of any type in the project, so all are declared before any is read. */
static project *read_types(const document *doc, const project_file *file) {
    indexed_project *indexed = NEW(indexed_project);
    project *result = &indexed->project;
    reader in = {.doc = doc, .path = file->path, .project = result}, in_object_types = in;
    const node object_types = open_object_types(doc, file, &in_object_types.path);
    type_entries entries = {0};
    add_entries(&entries, node_list(&file->root, LIST("propertyTypes")), false);
    add_entries(&entries, node_list(&object_types, LIST(NULL, "objecttype")), true);
    entries = declare_types(result, entries);
    index_enums(indexed);

    properties *members = allocate(entries.count, sizeof *members);
    for (size_t i = 0; i < entries.count; i++) {
        const type_entry *type = &entries.items[i];
        members[i] = read_defaults(type->is_object_type ? &in_object_types : &in, type);
    }
    for (size_t i = 0; i < entries.count; i++)
        result->types.items[i].members = members[i];
    if (object_types.handle)
        close_tree(&object_types);
    return result;
}

static const project *types_of(document *doc, project_file *file) {
    if (!file->types) {
        file->types = read_types(doc, file);
        close_tree(&file->root);
        ARRAY_ADD(doc->projects, file->types);
    }
    return file->types;
}

/* ---- Finding one ---- */

static project_file *open_project(const document *doc, project_finder *finder, const char *path) {
    table_value *known = table_put(&finder->by_path, path, strlen(path), NULL);
    if (known->pointer)
        return known->pointer;
    project_file *file = known->pointer = NEW(project_file);
    file->path = path;
    buffer bytes;
    const char *reason = load_file(doc, path, NOWHERE, &bytes);
    if (reason)
        fail(NOWHERE, "cannot read the project %s: %s", brief_path(path), reason);
    file->root = open_tree(doc->settings, path, NOWHERE, bytes);
    bool has_parts = node_has(&file->root, "folders") || node_has(&file->root, "propertyTypes") ||
                     node_has(&file->root, "objectTypesFile");
    if (is_xml(&file->root) || (doc->settings->project && !has_parts))
        node_fail(&file->root, NULL, "the file is not a Tiled project");
    for (cursor at = node_list(&file->root, LIST("folders")); next_item(&at);)
        ARRAY_ADD(file->folders,
                  path_join(path_folder(path), format_text("%s", node_peek(&at.item, NULL))));
    return file;
}

/* The length of the project's innermost folder that holds the map, or 0 if none does. */
static size_t closeness(const project_file *file, const char *map_path) {
    size_t best = 0;
    for (size_t i = 0; i < file->folders.count; i++) {
        const char *folder = file->folders.items[i];
        if (path_is_inside(folder, map_path) && strlen(folder) > best)
            best = strlen(folder);
    }
    return best;
}

bool names_project(const char *name) {
    const char *extension = strrchr(name, '.');
    /* macOS leaves "._" files beside the real ones on foreign disks. */
    return extension && !strcmp(extension, ".tiled-project") && strncmp(name, "._", 2) != 0;
}

static text_array *list_projects(document *doc, const char *folder) {
    text_array names = system_list_folder(folder), *found = NEW(text_array);
    project_folder searched = {folder, 0};
    for (size_t i = 0; i < names.count; i++) {
        if (!names_project(names.items[i]))
            continue;
        searched.count++;
        const char *path = path_join_local(folder, names.items[i]);
        if (system_status(path).is_regular)
            ARRAY_ADD(*found, path);
    }
    ARRAY_ADD(doc->project_folders, searched);
    return found;
}

static project_file *project_in(document *doc, project_finder *finder, const char *folder,
                                const char *map_path) {
    table_value *known = table_put(&finder->paths_in_folder, folder, strlen(folder), NULL);
    if (!known->pointer)
        known->pointer = list_projects(doc, folder);
    const text_array *paths = known->pointer;
    project_file *best = NULL, *rival = NULL;
    size_t best_closeness = 0;
    for (size_t i = 0; i < paths->count; i++) {
        project_file *file = open_project(doc, finder, paths->items[i]);
        size_t own = closeness(file, map_path);
        if (own > best_closeness) {
            best = file;
            best_closeness = own;
            rival = NULL;
        } else if (own && own == best_closeness) {
            rival = file;
        }
    }
    if (rival)
        warn(node_place(&best->root, NULL),
             "%s lists the folder of %s too; this project is used unless --project names one",
             path_name(rival->path), path_name(map_path));
    return best;
}

typedef struct search {
    document *doc;
    project_finder *finder;
    const char *map_path;
    const project *found;
} search;

static void search_upward(void *argument) {
    search *s = argument;
    for (const char *below = s->map_path, *folder;
         !s->found && strcmp(folder = path_folder(below), below) != 0; below = folder) {
        project_file *file = project_in(s->doc, s->finder, folder, s->map_path);
        if (file)
            s->found = types_of(s->doc, file);
    }
}

static const project *nearest_project(document *doc, project_finder *finder, const char *map_path) {
    search s = {doc, finder, map_path, NULL};
    if (!attempt(search_upward, &s, NULL))
        fail(NOWHERE,
             "that project lies above %s; --project names another, and --no-project uses none",
             brief_path(map_path));
    return s.found;
}

const project *find_project(document *doc, project_finder *finder, const char *map_path) {
    const settings *options = doc->settings;
    if (options->no_project)
        return NULL;
    const char *folder = path_folder(map_path);
    const table_value *known = table_get(&finder->by_folder, folder, strlen(folder));
    if (known)
        return known->pointer;
    const project *found =
        options->project
            ? types_of(doc,
                       open_project(doc, finder,
                                    path_join_local(system_current_folder(), options->project)))
            : nearest_project(doc, finder, map_path);
    table_put(&finder->by_folder, folder, strlen(folder), NULL)->pointer = (void *)found;
    return found;
}
