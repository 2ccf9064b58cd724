/* Reads the inputs in waves: each wave is the files that the one before it named. */
#include "read/files.h"
#include "read/reader.h"
#include "read/work_tree.h"
#include "stages.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/system.h"
#include "values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_MAJOR = 1, NEWEST_MINOR = 12 };

/* By file_kind. These are also the names of XML's root elements, and JSON's types. */
static const char *const kind_names[] = {"file",  "map",          "tileset",    "template",
                                         "world", "LDtk project", "LDtk level", NULL};

typedef struct reading {
    document *doc;
    ARRAY(reader *) files;
    table known;
    project_finder projects;
    size_t wave; /* its first file */
} reading;

/* ---- One file ---- */

static file_kind kind_of_file(const node *root) {
    /* Old JSON has no type, but each kind has a member that those before it here lack. */
    static const struct {
        const char *member;
        file_kind kind;
    } signs[] = {{"jsonVersion", FILE_LDTK}, {"layerInstances", FILE_LDTK_LEVEL},
                 {"layers", FILE_MAP},       {"orientation", FILE_MAP},
                 {"object", FILE_TEMPLATE},  {"tilewidth", FILE_TILESET},
                 {"maps", FILE_WORLD},       {"patterns", FILE_WORLD}};
    int named = find_name(kind_names, is_xml(root) ? node_name(root) : node_peek(root, "type"));
    if (is_xml(root) || named > 0)
        return named < 0 || (is_xml(root) && named == FILE_WORLD) ? FILE_UNKNOWN : (file_kind)named;
    for (size_t i = 0; i < LENGTH(signs); i++)
        if (node_has(root, signs[i].member))
            return signs[i].kind;
    return FILE_UNKNOWN;
}

static void check_version(const node *root) {
    const char *version = node_peek(root, "version");
    char *end;
    long major = strtol(version, &end, 10), minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    if (end == version)
        report(node_place(root, NULL),
               "the file declares no format version, which --strict refuses");
    else if (major > NEWEST_MAJOR || (major == NEWEST_MAJOR && minor > NEWEST_MINOR))
        report(node_place(root, "version"),
               "format version %.20s is newer than %d.%d, which --strict refuses", version,
               NEWEST_MAJOR, NEWEST_MINOR);
}

/* A tileset given as an input stands in an empty map, and is read as any map's tileset is. */
static void make_map_for_tileset(reader *in, const node *root) {
    map *result = NEW(map);
    *result = (map){.path = in->path, .project = in->project, .place = node_place(root, NULL)};
    result->tile_width = node_size(root, "tilewidth");
    result->tile_height = node_size(root, "tileheight");
    result->tile_width += !result->tile_width;
    result->tile_height += !result->tile_height;
    ARRAY_ADD(result->tilesets, (tileset_use){.first_gid = 1});
    ARRAY_ADD(in->references, (reference){.kind = FILE_TILESET, .path = in->path});
    ARRAY_ADD(in->maps, result);
}

static void read_contents(reader *in, const node *root, file_kind kind) {
    if (kind == FILE_TILESET && !in->wanted) {
        make_map_for_tileset(in, root);
        return;
    }
    if (in->doc->settings->strict && (kind == FILE_MAP || kind == FILE_TILESET))
        check_version(root);
    warn_of_unknown_elements(root);
    if (kind == FILE_MAP) {
        read_map(in, root);
    } else if (kind == FILE_TILESET) {
        in->tileset = read_tileset(in, root);
        in->tileset->path = in->path;
    } else if (kind == FILE_TEMPLATE) {
        read_template(in, root);
    } else if (kind == FILE_LDTK) {
        read_ldtk_project(in, root);
    } else if (kind == FILE_LDTK_LEVEL) {
        node_fail(root, NULL, "the file is one level of an LDtk project: compile the .ldtk file");
    } else {
        read_world(in, root);
    }
}

/* Whether an absent tileset matters is known only once the cells are. A world, as in Tiled, does
 * without a map that is not there. */
static void explain_unreadable(reader *in, const char *reason) {
    const char *message =
        format_text("cannot read %s%s%s: %s", in->wanted ? kind_names[in->wanted] : "",
                    in->wanted ? " " : "", brief_path(in->path), reason);
    const file_status status = path_is_url(in->path) ? (file_status){0} : system_status(in->path);
    if (in->wanted == FILE_TILESET && !status.exists)
        in->absence = message;
    else if (in->wanted == FILE_MAP && !status.is_regular)
        warn(in->named_at, "%s; it is left out of the world", message);
    else
        report(in->named_at, "%s", message);
}

static void warn_of_other_kind(place where, const char *path, file_kind kind) {
    warn(where, "%s is %snot a map, and is left out of the world", brief_path(path),
         kind ? format_text("a %s, ", kind_names[kind]) : "");
}

static void read_file(void *argument) {
    reader *in = argument;
    buffer bytes;
    const char *reason = load_file(in->doc, in->path, in->named_at, &bytes);
    if (reason) {
        explain_unreadable(in, reason);
        return;
    }
    const bool in_world = in->wanted == FILE_MAP;
    const source origin = source_at(in->path, in->named_at, in->work_tree);
    node root = (in_world ? try_open_tree : open_tree)(in->doc->settings, origin, bytes);
    file_kind kind = root.handle ? kind_of_file(&root) : FILE_UNKNOWN;
    node editor = node_child(&root, "editorsettings");
    in->is_dump = !strcmp(node_peek(&editor, "resolvedby"), "tiledc");
    if (in->wanted ? kind == in->wanted : kind != FILE_UNKNOWN && kind != FILE_TEMPLATE) {
        read_contents(in, &root, kind);
        in->kind = kind;
    } else if (in_world) {
        warn_of_other_kind(in->named_at, in->path, kind);
    } else {
        node_fail(&root, NULL, "the file is %snot a Tiled %s",
                  kind ? format_text("a %s, ", kind_names[kind]) : "",
                  in->wanted ? kind_names[in->wanted] : "map, world or tileset");
    }
    close_tree(&root);
}

/* A bad file does not stop the others, so that one run reports them all. */
static void read_task(void *context, size_t index) {
    const reading *all = context;
    reader *in = all->files.items[all->wave + index];
    if (!attempt(read_file, in, NULL))
        in->references.count = in->maps.count = in->worlds.count = 0;
}

/* ---- All files ---- */

/* A map is the same file whether a world or the command line names it. A tileset or template means
 * different things under different projects, and may reach different files from different work
 * trees, so it is read once for each. `holder` is NULL for an input. */
static reader *enlist(reading *all, const reference *name, const reader *holder) {
    reader in = {.doc = all->doc,
                 .path = name->path,
                 .project = holder ? holder->project : NULL,
                 .work_tree = holder ? holder->work_tree : NULL,
                 .named_at = name->place,
                 .wanted = name->kind};
    const bool is_map_or_input = name->kind == FILE_UNKNOWN || name->kind == FILE_MAP;
    const char *key = is_map_or_input
                          ? name->path
                          : format_text("%d %p %s\n%s", (int)name->kind, (const void *)in.project,
                                        in.work_tree ? in.work_tree : "", name->path);
    table_value *known = table_put(&all->known, key, strlen(key), NULL);
    if (known->pointer)
        return known->pointer;
    if (is_map_or_input && !path_is_url(in.path)) {
        if (!in.work_tree)
            in.work_tree = find_work_tree(in.path);
        in.project = find_project(all->doc, &all->projects, in.path, in.work_tree);
    }
    known->pointer = copy_bytes(&in, sizeof in);
    ARRAY_ADD(all->files, known->pointer);
    return known->pointer;
}

static void read_waves(reading *all) {
    uint64_t limit = all->doc->settings->limits.references;
    for (uint64_t depth = 0; all->wave < all->files.count; depth++) {
        size_t end = all->files.count;
        if (depth > limit)
            fail(all->files.items[all->wave]->named_at,
                 "files lead to files more than %" PRIu64 " deep (--max-references)", limit);
        parallel_for("reading", end - all->wave, read_task, all);
        for (; all->wave < end; all->wave++) {
            reader *in = all->files.items[all->wave];
            for (size_t i = 0; i < in->references.count; i++)
                in->references.items[i].target = enlist(all, &in->references.items[i], in);
        }
    }
}

/* Once for a run, since the cure is the same for every file. A dump's values are complete. */
static void warn_of_missing_project(const reading *all) {
    for (size_t i = 0; i < all->files.count && !all->doc->settings->no_project; i++) {
        const reader *in = all->files.items[i];
        if (in->unknown_type.source && !in->is_dump) {
            warn(in->unknown_type,
                 "this value names a custom type, but no Tiled project was found, so defaults are "
                 "missing: give --project FILE, or --no-project to do without");
            return;
        }
    }
}

static void add_maps(document *doc, reader *in) {
    if (in->listed)
        return;
    in->listed = true;
    in->first_map = (uint32_t)doc->maps.count;
    for (size_t i = 0; i < in->maps.count; i++)
        ARRAY_ADD(doc->maps, in->maps.items[i]);
    for (size_t i = 0; i < in->worlds.count; i++) {
        const world_layout *world = &in->worlds.items[i];
        for (size_t j = 0; j < world->members.count; j++)
            world->members.items[j].map += in->first_map;
        ARRAY_ADD(doc->worlds, *world);
    }
}

static void add_world(document *doc, const reader *world) {
    world_layout layout = {.path = world->path};
    for (size_t i = 0; i < world->references.count; i++) {
        const reference *entry = &world->references.items[i];
        reader *in = entry->target;
        if (in->kind != FILE_MAP) {
            if (in->kind) /* an input too, so it was read as what it is */
                warn_of_other_kind(entry->place, in->path, in->kind);
            continue;
        }
        if (in->last_world == world) {
            const world_member *first = &layout.members.items[in->last_member];
            if (!entry->by_pattern && (first->x != entry->x || first->y != entry->y))
                warn(entry->place, "%s already has another position in this world, which it keeps",
                     brief_path(in->path));
            continue;
        }
        if (!in->last_world) {
            in->maps.items[0]->world_x = entry->x;
            in->maps.items[0]->world_y = entry->y;
        }
        in->last_world = world;
        in->last_member = layout.members.count;
        add_maps(doc, in);
        ARRAY_ADD(layout.members, (world_member){in->first_map, entry->x, entry->y});
    }
    ARRAY_ADD(doc->worlds, layout);
}

/* An LDtk world goes by its identifier, after its project's path if another world has that too. */
static void name_worlds(const document *doc) {
    table uses = {0};
    for (size_t i = 0; i < doc->worlds.count; i++) {
        const char *name = doc->worlds.items[i].name;
        if (name)
            table_put(&uses, name, strlen(name), NULL)->number++;
    }
    for (size_t i = 0; i < doc->worlds.count; i++) {
        world_layout *world = &doc->worlds.items[i];
        const char *path = path_relative(doc->root, world->path);
        if (!world->name)
            world->name = path;
        else if (table_get(&uses, world->name, strlen(world->name))->number > 1)
            world->name = format_text("%s/%s", path_without_extension(path), world->name);
    }
}

/* Levels of several LDtk projects may share a name. Each then gets its project's path before it. */
static void qualify_level_names(const document *doc) {
    table uses = {0};
    for (size_t i = 0; i < doc->maps.count; i++)
        if (doc->maps.items[i]->name)
            table_put(&uses, doc->maps.items[i]->name, strlen(doc->maps.items[i]->name), NULL)
                ->number++;
    for (size_t i = 0; i < doc->maps.count; i++) {
        map *level = doc->maps.items[i];
        if (level->name && table_get(&uses, level->name, strlen(level->name))->number > 1)
            level->name =
                format_text("%s/%s", path_without_extension(path_relative(doc->root, level->path)),
                            level->name);
    }
}

static void name_maps(document *doc, reader *const *inputs, size_t input_count) {
    const char *root = path_folder(doc->maps.items[0]->path);
    for (size_t i = 0; i < input_count; i++)
        root = path_common_folder(root, path_folder(inputs[i]->path));
    for (size_t i = 0; i < doc->maps.count; i++)
        root = path_common_folder(root, path_folder(doc->maps.items[i]->path));
    doc->root =
        doc->settings->root ? path_join_local(system_current_folder(), doc->settings->root) : root;
    qualify_level_names(doc);
    for (size_t i = 0; i < doc->maps.count; i++)
        if (!doc->maps.items[i]->name)
            doc->maps.items[i]->name = path_relative(doc->root, doc->maps.items[i]->path);
}

void read_inputs(document *doc) {
    const text_array *inputs = &doc->settings->inputs;
    reading all = {.doc = doc};
    open_file_log(doc);
    const char *here = system_current_folder();
    for (size_t i = 0; i < inputs->count; i++)
        enlist(&all, &(reference){.path = path_join_local(here, inputs->items[i])}, NULL);
    size_t input_count = all.files.count;
    read_waves(&all);
    warn_of_missing_project(&all);

    for (size_t i = 0; i < input_count; i++) {
        if (all.files.items[i]->kind == FILE_WORLD)
            add_world(doc, all.files.items[i]);
        else
            add_maps(doc, all.files.items[i]);
    }
    if (!doc->maps.count && error_count())
        abandon();
    if (!doc->maps.count)
        fail(NOWHERE, "the inputs hold no map");
    name_maps(doc, all.files.items, input_count);
    name_worlds(doc);
    link_files(doc, all.files.items, all.files.count);
}
