/* Reads the inputs in waves: each wave is the files that the one before it named. It is a
 * breadth-first search, in which the files of a wave are read in parallel. */
#include "read/images/inputs.h"
#include "read/tiled/tiled.h"
#include "read/work_tree.h"
#include "stages.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/system.h"

#include <inttypes.h>
#include <string.h>

typedef struct reading {
    document *doc;
    ARRAY(reader *) files; /* the inputs first */
    table known;           /* the same readers, by identity_of() */
    table folders;         /* their surroundings */
    project_finder projects;
    size_t wave; /* the first file of the current one */
} reading;

static void read_file(void *in) {
    read_source_file(in);
}

/* A bad file does not stop the others, so that one run reports them all. */
static void read_task(void *context, size_t index) {
    const reading *all = context;
    reader *in = all->files.items[all->wave + index];
    if (!attempt(read_file, in, NULL))
        in->references.count = in->maps.count = in->worlds.count = 0;
}

/* It is compared as bytes, so it has no padding. */
typedef struct identity {
    digest file;
    uint64_t project; /* an address */
} identity;

/* A map is the same file whether a world or the command line names it. A tileset or template means
 * different things under different projects, and may reach different files from different work
 * trees, so it is read once for each. */
static identity identity_of(const reference *name, const reader *holder) {
    if (name->embedded)
        return (identity){name->meaning, (uintptr_t)holder->project};
    digest file = digest_of(name->path, strlen(name->path));
    if (is_map_or_input(name->kind) || name->kind == FILE_IMAGE)
        return (identity){file, 0};
    digest_add_number(&file, name->kind);
    digest_add_text(&file, holder->work_tree);
    return (identity){file, (uintptr_t)holder->project};
}

/* What the maps of one folder share. */
typedef struct surroundings {
    const char *work_tree;
    const project *project;
} surroundings;

/* A map that is a link may lead into a work tree although its folder lies in none. That is seen
 * when it is read. */
static void find_surroundings(reading *all, reader *in) {
    const size_t folder_length = (size_t)(path_name(in->path) - in->path);
    table_value *known = table_put(&all->folders, in->path, folder_length, NULL);
    surroundings *around = known->pointer;
    if (!around) {
        around = known->pointer = NEW(surroundings);
        around->work_tree = find_work_tree_of_folder(path_folder(in->path));
        around->project = find_project(all->doc, &all->projects, in->path,
                                       in->work_tree ? in->work_tree : find_work_tree(in->path));
    }
    in->work_tree = in->work_tree ? in->work_tree : around->work_tree;
    in->project = around->project;
}

/* Gives the reader of a file, which is added if it is new. `holder` is NULL for an input. */
static reader *enlist(reading *all, const reference *name, const reader *holder) {
    const identity key = identity_of(name, holder);
    table_value *known = table_put(&all->known, &key, sizeof key, NULL);
    if (known->pointer)
        return known->pointer;
    reader *in = known->pointer = NEW(reader);
    *in = (reader){.doc = all->doc,
                   .path = name->path,
                   .named_at = name->embedded ? holder->named_at : name->place,
                   .wanted = name->kind,
                   .embedded = name->embedded};
    if (holder) {
        in->project = holder->project;
        in->work_tree = holder->work_tree;
        in->is_dump = name->embedded && holder->is_dump;
        in->depth = name->embedded ? holder->depth : holder->depth + 1;
    }
    const uint64_t limit = all->doc->settings->limits.references;
    if (in->depth > limit)
        fail(in->named_at, "files lead to files more than %" PRIu64 " deep (--max-references)",
             limit);
    if (is_map_or_input(name->kind) && !path_is_url(in->path))
        find_surroundings(all, in);
    ARRAY_ADD(all->files, in);
    return in;
}

static void read_waves(reading *all) {
    while (all->wave < all->files.count) {
        const size_t end = all->files.count;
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
            warn(WARN_MISSING_PROJECT, in->unknown_type,
                 "this value names a custom type, but no Tiled project was found, so defaults are "
                 "missing: give --project FILE, or --no-project to do without");
            return;
        }
    }
}

/* An image that several --images name has the grid of the last. */
static void enlist_images(reading *all, const image_input *given) {
    const text_array paths = find_images(all->doc, given->pattern);
    for (size_t i = 0; i < paths.count; i++)
        enlist(all, &(reference){.kind = FILE_IMAGE, .path = paths.items[i]}, NULL)->grid =
            given->grid;
}

void read_inputs(document *doc) {
    const text_array *inputs = &doc->settings->inputs;
    reading all = {.doc = doc};
    open_file_log(doc);
    const char *here = system_current_folder();
    for (size_t i = 0; i < inputs->count; i++)
        enlist(&all, &(reference){.path = path_join_local(here, inputs->items[i])}, NULL);
    for (size_t i = 0; i < doc->settings->images.count; i++)
        enlist_images(&all, &doc->settings->images.items[i]);
    size_t input_count = all.files.count;
    read_waves(&all);
    warn_of_missing_project(&all);
    list_maps_and_worlds(doc, all.files.items, input_count);
    link_files(doc, all.files.items, all.files.count);
    list_image_inputs(doc, all.files.items, input_count);
}
