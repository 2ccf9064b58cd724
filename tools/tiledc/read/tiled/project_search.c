/* Finds the Tiled project of a map. A map does not name its project, so the search goes by what the
 * projects around it list under "folders". The first of these that exists is used:
 *
 *   1. the nearest project above the map that lists a folder which holds it;
 *   2. such a project beside the map, in its git work tree: in tiled/ or tools/tiled/, say;
 *   3. the nearest project above the map that lists no folder at all;
 *   4. the only project that those steps met in the work tree, whatever it lists.
 */
#include "read/tiled/parts.h"
#include "read/tiled/tiled.h"
#include "read/work_tree.h"
#include "support/cache.h"
#include "support/paths.h"
#include "support/system.h"

#include <string.h>

/* How far below each folder above the map step 2 looks. Every compile of a map with no project pays
 * for that step, so it does not walk the whole work tree. */
enum { BESIDE_DEPTH = 2 };

typedef struct project_file {
    reader in;
    node root;          /* open until `types` is read */
    place place;        /* of the root */
    text_array folders; /* absolute */
    project *types;
} project_file;

typedef ARRAY(project_file *) project_file_array;

typedef struct search {
    document *doc;
    project_finder *finder;
    const char *map_path, *work_tree;
    const char *opening; /* for try_opening() */
    project_file *found;
} search;

/* ---- One project ---- */

static project_file *open_project(const search *s, const char *path) {
    const table_value *known = table_get(&s->finder->by_path, path, strlen(path));
    if (known)
        return known->pointer;
    const settings *options = s->doc->settings;
    project_file *file = NEW(project_file);
    file->in = (reader){.doc = s->doc, .path = path, .work_tree = s->work_tree};
    buffer bytes;
    const char *reason = load_file_anywhere(s->doc, path, NOWHERE, &bytes);
    if (reason)
        fail(NOWHERE, "cannot read the project %s: %s", brief_path(path), reason);
    file->root = open_tree(options, source_at(path, NOWHERE, s->work_tree), bytes);
    file->place = node_place(&file->root, NULL);
    bool has_parts = node_has(&file->root, "folders") || node_has(&file->root, "propertyTypes") ||
                     node_has(&file->root, "objectTypesFile");
    if (is_xml(&file->root) || (options->project && !has_parts))
        node_fail(&file->root, NULL, "the file is not a Tiled project");
    for (cursor at = node_list(&file->root, LIST("folders")); next_item(&at);)
        ARRAY_ADD(file->folders, resolve_path(path, format_text("%s", node_peek(&at.item, NULL))));
    table_put(&s->finder->by_path, path, strlen(path), NULL)->pointer = file;
    return file;
}

static void try_opening(void *argument) {
    const search *s = argument;
    open_project(s, s->opening);
}

/* A project is a source only once it is chosen, so that is when its location is checked. */
static const project *use_project(const search *s, project_file *file) {
    const char *reason = check_location(s->doc, s->work_tree, file->in.path, NOWHERE);
    if (reason)
        fail(NOWHERE, "cannot read the project %s: %s", brief_path(file->in.path), reason);
    if (!file->types) {
        file->types = read_project_types(&file->in, &file->root);
        close_tree(&file->root);
        ARRAY_ADD(s->doc->projects, file->types);
    }
    return file->types;
}

/* ---- The projects in a folder ---- */

static void *scan_for_projects(void *folder) {
    const folder_listing listing = system_scan_folder(folder, names_project);
    return copy_bytes(&listing, sizeof listing);
}

/* Its names are those that projects have. */
static const folder_listing *listing_of(const search *s, const char *folder) {
    table_value *known = table_put(&s->finder->listings, folder, strlen(folder), NULL);
    if (!known->pointer) {
        const folder_listing *listing = known->pointer =
            cached_by_status("listing", (input_file){folder, system_status(folder)},
                             scan_for_projects, (void *)folder);
        ARRAY_ADD(s->doc->project_folders, (project_folder){folder, listing->names.count, false});
    }
    return known->pointer;
}

static void add_paths_in(const search *s, const char *folder, text_array *paths) {
    const text_array *names = &listing_of(s, folder)->names;
    for (size_t i = 0; i < names->count; i++) {
        const char *path = path_join_local(folder, names->items[i]);
        if (system_status(path).is_regular)
            ARRAY_ADD(*paths, path);
    }
}

static void add_paths_below(const search *s, const char *folder, unsigned depth,
                            text_array *paths) {
    const text_array *names = &listing_of(s, folder)->subfolders;
    ARRAY_ADD(s->doc->project_folders, (project_folder){folder, names->count, true});
    for (size_t i = 0; i < names->count; i++) {
        if (!strcmp(names->items[i], ".git"))
            continue;
        const char *subfolder = path_join_local(folder, names->items[i]);
        add_paths_in(s, subfolder, paths);
        if (depth > 1)
            add_paths_below(s, subfolder, depth - 1, paths);
    }
}

static project_file_array projects_in(const search *s, const char *folder) {
    text_array paths = {0};
    add_paths_in(s, folder, &paths);
    project_file_array files = {0};
    for (size_t i = 0; i < paths.count; i++)
        ARRAY_ADD(files, open_project(s, paths.items[i]));
    return files;
}

/* These may have nothing to do with the map, so one that is broken is only a warning. */
static project_file_array projects_below(search *s, const char *folder) {
    const table_value *known = table_get(&s->finder->below, folder, strlen(folder));
    if (known)
        return *(const project_file_array *)known->pointer;
    text_array paths = {0};
    add_paths_below(s, folder, BESIDE_DEPTH, &paths);
    project_file_array *files = NEW(project_file_array);
    for (size_t i = 0; i < paths.count; i++) {
        diagnostic_array problems = {0};
        s->opening = paths.items[i];
        if (attempt(try_opening, s, &problems)) {
            ARRAY_ADD(*files, open_project(s, s->opening));
            continue;
        }
        bool is_first;
        table_put(&s->finder->broken, s->opening, strlen(s->opening), &is_first);
        if (is_first && problems.count)
            warn(WARN_BAD_PROJECT, ARRAY_LAST(problems)->place, "%s; this project is passed over",
                 ARRAY_LAST(problems)->message);
    }
    table_put(&s->finder->below, folder, strlen(folder), NULL)->pointer = files;
    return *files;
}

/* ---- Choosing ---- */

/* How well a project suits a map. 0 is not at all. */
typedef size_t suitability(const project_file *file, const char *map_path);

/* The length of the project's innermost folder that holds the map. */
static size_t lists_the_map(const project_file *file, const char *map_path) {
    size_t best = 0;
    for (size_t i = 0; i < file->folders.count; i++) {
        const char *folder = file->folders.items[i];
        if (path_is_inside(folder, map_path) && strlen(folder) > best)
            best = strlen(folder);
    }
    return best;
}

static size_t lists_nothing(const project_file *file, const char *map_path) {
    (void)map_path;
    return file->folders.count == 0;
}

static project_file *choose(const search *s, project_file_array files, suitability *rate) {
    project_file *best = NULL, *rival = NULL;
    size_t best_rating = 0;
    for (size_t i = 0; i < files.count; i++) {
        const size_t rating = rate(files.items[i], s->map_path);
        if (rating > best_rating) {
            best = files.items[i];
            best_rating = rating;
            rival = NULL;
        } else if (rating && rating == best_rating) {
            rival = files.items[i];
        }
    }
    if (rival)
        warn(WARN_AMBIGUOUS_PROJECT, best->place,
             "%s suits %s as well; this project is used unless --project names one",
             brief_path(rival->in.path), path_name(s->map_path));
    return best;
}

static void note_candidates(project_file_array files, project_file **only, bool *several) {
    for (size_t i = 0; i < files.count; i++) {
        *several |= *only && *only != files.items[i];
        *only = files.items[i];
    }
}

/* Tiled applies the open project to any map, and a game with one project has that one open. */
static project_file *only_project(search *s, const text_array *above, size_t inside) {
    project_file *only = NULL;
    bool several = false;
    for (size_t i = 0; i < inside; i++) {
        note_candidates(projects_in(s, above->items[i]), &only, &several);
        note_candidates(projects_below(s, above->items[i]), &only, &several);
    }
    return several ? NULL : only;
}

static void search_around_map(void *argument) {
    search *s = argument;
    text_array above = {0}; /* the map's folder first */
    for (const char *below = s->map_path, *folder; strcmp(folder = path_folder(below), below) != 0;
         below = folder)
        ARRAY_ADD(above, folder);

    for (size_t i = 0; i < above.count && !s->found; i++)
        s->found = choose(s, projects_in(s, above.items[i]), lists_the_map);
    if (s->found)
        return;

    size_t inside = 0; /* how many of those folders the work tree holds; all if there is none */
    while (inside < above.count &&
           (!s->work_tree || is_in_work_tree(s->work_tree, above.items[inside])))
        inside++;
    for (size_t i = 0; s->work_tree && i < inside && !s->found; i++)
        s->found = choose(s, projects_below(s, above.items[i]), lists_the_map);
    for (size_t i = 0; i < inside && !s->found; i++)
        s->found = choose(s, projects_in(s, above.items[i]), lists_nothing);
    if (s->work_tree && !s->found)
        s->found = only_project(s, &above, inside);
}

const project *find_project(document *doc, project_finder *finder, const char *map_path,
                            const char *work_tree) {
    const settings *options = doc->settings;
    if (options->no_project)
        return NULL;
    search s = {.doc = doc, .finder = finder, .map_path = map_path, .work_tree = work_tree};
    if (options->project) {
        const char *path = path_join_local(system_current_folder(), options->project);
        s.work_tree = find_work_tree(path);
        s.found = open_project(&s, path);
    } else if (!attempt(search_around_map, &s, NULL)) {
        fail(NOWHERE,
             "that project lies above %s; --project names another, and --no-project uses none",
             brief_path(map_path));
    }
    return s.found ? use_project(&s, s.found) : NULL;
}
