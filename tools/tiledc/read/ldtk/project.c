/* An LDtk project: its worlds, and a map for each level. The definitions are read first, then the
 * levels in parallel, and last the references between levels are linked. */
#include "read/ldtk/ldtk.h"
#include "read/ldtk/parts.h"
#include "support/parallel.h"

#include <stdlib.h>
#include <string.h>

typedef enum layout { LAYOUT_FREE, LAYOUT_GRID, LAYOUT_ROW, LAYOUT_COLUMN } layout;
static const char *const layouts[] = {[LAYOUT_FREE] = "Free",
                                      [LAYOUT_GRID] = "GridVania",
                                      [LAYOUT_ROW] = "LinearHorizontal",
                                      [LAYOUT_COLUMN] = "LinearVertical",
                                      NULL};

typedef struct level_job {
    node element;
    const char *world; /* NULL unless the project has a list of worlds */
    map *map;
} level_job;

typedef struct level_jobs {
    ldtk_project defined;
    ARRAY(level_job) jobs;
} level_jobs;

static int32_t read_length(const node *level, const char *key) {
    return (int32_t)node_whole(level, key, 0, LDTK_SIZE_LIMIT, 0);
}

/* ---- One level ---- */

static property read_neighbours(const node *element) {
    property list = {.type = TL_TYPE_LIST};
    for (cursor at = node_list(element, LIST("__neighbours")); next_item(&at);) {
        properties members = {0};
        add_property(&members, "direction", string_value(node_text(&at.item, "dir")));
        add_property(&members, "level", string_value(node_text(&at.item, "levelIid")));
        ARRAY_ADD(list.members, class_value("Neighbour", members));
    }
    return list;
}

static properties describe_level(const ldtk_level *level, const node *element, const char *world) {
    properties set = read_fields(level->project, element);
    add_property(&set, "ldtk.width", number_value(TL_TYPE_INT, level->size.x));
    add_property(&set, "ldtk.height", number_value(TL_TYPE_INT, level->size.y));
    add_property(&set, "ldtk.depth", number_value(TL_TYPE_INT, node_int(element, "worldDepth", 0)));
    add_property(&set, "ldtk.neighbours", read_neighbours(element));
    if (world)
        add_property(&set, "ldtk.world", string_value(world));
    sort_properties(&set);
    return set;
}

/* That of the top IntGrid layer, which is the one that a game plays on, or else of the top layer.
 */
static int32_t choose_grid(const node *element) {
    int32_t grid = 0;
    for (cursor at = node_list(element, LIST("layerInstances")); next_item(&at);) {
        int32_t own = (int32_t)node_whole(&at.item, "__gridSize", 1, UINT16_MAX, 1);
        if (!strcmp(node_peek(&at.item, "__type"), "IntGrid"))
            return own;
        grid = grid ? grid : own;
    }
    return grid ? grid : 1;
}

static void read_level(const ldtk_project *defined, const level_job *job, const node *element) {
    map *result = job->map;
    int32_t width = read_length(element, "pxWid"), height = read_length(element, "pxHei");
    int32_t grid = choose_grid(element);
    ldtk_level level = {.project = defined, .map = result, .size = {width, height}};
    result->tile_width = result->tile_height = grid;
    result->width = (width + grid - 1) / grid;
    result->height = (height + grid - 1) / grid;
    result->parallax_x = width / 2.0;
    result->parallax_y = height / 2.0;
    if (node_color(element, "__bgColor", &result->background))
        result->flags |= TL_MAP_HAS_BACKGROUND;
    result->properties = describe_level(&level, element, job->world);
    for (size_t i = 0; i < defined->tilesets.count; i++)
        ARRAY_ADD(result->tilesets, defined->tilesets.items[i]);
    read_ldtk_layers(&level, element);
    if (level.crops.tileset)
        ARRAY_ADD(result->tilesets, level.crops);
}

static void read_level_task(void *context, size_t index) {
    const level_jobs *all = context;
    const level_job *job = &all->jobs.items[index];
    const reader *in = all->defined.in;
    const char *authored = node_text(&job->element, "externalRelPath");
    if (!authored || node_has(&job->element, "layerInstances")) {
        read_level(&all->defined, job, &job->element);
        return;
    }
    place named_at = node_place(&job->element, "externalRelPath");
    const char *path = resolve_reference(in->doc, in->path, authored, named_at).path;
    buffer bytes;
    const char *reason = load_file(in->doc, path, named_at, &bytes);
    if (reason)
        fail(named_at, "cannot read level %s: %s", brief_path(path), reason);
    node root = open_tree(in->doc->settings, source_at(path, named_at, in->work_tree), bytes);
    if (is_xml(&root) || !node_has(&root, "layerInstances"))
        node_fail(&root, NULL, "the file is not an LDtk level");
    root.subject = job->element.subject;
    read_level(&all->defined, job, &root);
    close_tree(&root);
}

/* ---- Worlds ---- */

/* In a linear layout LDtk stores no positions: the levels follow each other, edge to edge. */
static void place_level(map *result, const node *element, layout arrangement, int32_t *next) {
    if (arrangement == LAYOUT_FREE || arrangement == LAYOUT_GRID) {
        result->world_x = node_int(element, "worldX", 0);
        result->world_y = node_int(element, "worldY", 0);
        return;
    }
    *(arrangement == LAYOUT_ROW ? &result->world_x : &result->world_y) = *next;
    int32_t length = read_length(element, arrangement == LAYOUT_ROW ? "pxWid" : "pxHei");
    if (length > INT32_MAX - *next)
        node_fail(element, NULL, "the world is longer than %d pixels", INT32_MAX);
    *next += length;
}

static void list_levels(level_jobs *all, const node *world, const char *world_name) {
    layout arrangement = node_choice(world, "worldLayout", layouts);
    world_layout placed = {.path = all->defined.in->path, .name = world_name};
    int32_t next = 0;
    for (cursor at = node_list(world, LIST("levels")); next_item(&at);) {
        map *result = NEW(map);
        *result = (map){.path = all->defined.in->path,
                        .name = node_text(&at.item, "identifier"),
                        .project = all->defined.types,
                        .place = node_place(&at.item, NULL)};
        if (!result->name)
            node_fail(&at.item, NULL, "the level has no identifier");
        at.item.subject = (subject){"level", result->name, -1};
        place_level(result, &at.item, arrangement, &next);
        ARRAY_ADD(placed.members,
                  (world_member){(uint32_t)all->jobs.count, result->world_x, result->world_y});
        ARRAY_ADD(all->jobs, (level_job){at.item, world_name, result});
    }
    if (placed.members.count)
        ARRAY_ADD(all->defined.in->worlds, placed);
}

/* Identifiers are unique only within a world. Those that recur become "World/Level". */
static void qualify_names(const level_jobs *all) {
    table uses = {0};
    for (size_t i = 0; i < all->jobs.count; i++) {
        const char *name = all->jobs.items[i].map->name;
        table_put(&uses, name, strlen(name), NULL)->number++;
    }
    for (size_t i = 0; i < all->jobs.count; i++) {
        const level_job *job = &all->jobs.items[i];
        if (job->world && table_get(&uses, job->map->name, strlen(job->map->name))->number > 1)
            job->map->name = format_text("%s/%s", job->world, job->map->name);
    }
}

static void check_version(const node *root) {
    const char *version = node_peek(root, "jsonVersion");
    long major = strtol(version, NULL, 10);
    if (major < 1)
        node_fail(root, "jsonVersion",
                  "the project is from LDtk %.20s: open and save it in version 1.0 or later",
                  version);
    if (major > 1)
        node_warn(WARN_FORMAT_VERSION, root, "jsonVersion", "format version %.20s is newer than 1",
                  version);
}

void read_ldtk_project(reader *in, const node *root) {
    check_version(root);
    level_jobs all = {.defined = {.in = in, .types = NEW(project), .next_gid = 1}};
    node definitions = node_child(root, "defs");
    read_ldtk_definitions(&all.defined, &definitions);
    list_levels(&all, root, NULL);
    for (cursor at = node_list(root, LIST("worlds")); next_item(&at);)
        list_levels(&all, &at.item, node_text(&at.item, "identifier"));
    qualify_names(&all);
    parallel_for("reading levels", all.jobs.count, read_level_task, &all);
    for (size_t i = 0; i < all.jobs.count; i++)
        ARRAY_ADD(in->maps, all.jobs.items[i].map);
    link_references(in->maps.items, in->maps.count);
    in->project = all.defined.types;
}
