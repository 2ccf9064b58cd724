/* The driver. It runs the stages of stages.h over one document:
 *
 *     sources -> read -> resolve -> bake -> write -> second pass -> level file
 *
 * Only the baking of textures, the longest job, overlaps with the stage after it.
 */
#include "compile.h"

#include "pixels.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "warning_levels.h"

enum { DEFAULT_PAGE_SIZE = 2048 };

settings default_settings(void) {
    return (settings){.limits = DEFAULT_LIMITS, .page_size = DEFAULT_PAGE_SIZE};
}

static void stop_after_errors(void) {
    if (error_count())
        abandon();
}

static void read_sources(document *doc) {
    read_base(doc);
    read_inputs(doc);
    read_images(doc);
}

static void resolve(document *doc) {
    resolve_properties(doc);
    resolve_references(doc);
    resolve_images(doc);
    stop_after_errors(); /* not sooner, so that one run names every missing file */
    resolve_tiles(doc);
    stop_after_errors();
}

static void bake(document *doc) {
    bake_blobs(doc);
    bake_terrain(doc);
}

typedef struct writing {
    document *doc;
    output *out;
} writing;

typedef enum side_task { WRITING_MAPS, WRITING_CELLS, BAKING_TEXTURES, SIDE_TASKS } side_task;

static void run_side_task(void *context, size_t task) {
    const writing *work = context;
    if (task == WRITING_MAPS)
        write_maps(work->out);
    else if (task == WRITING_CELLS)
        write_cells(work->out);
    else
        bake_textures(work->doc);
}

/* Each writer takes one thread. They need no textures, so all three run side by side. */
static output *bake_textures_and_write(document *doc) {
    writing work = {doc, begin_output(doc)};
    parallel_for(NULL, SIDE_TASKS, run_side_task, &work);
    stop_after_errors();
    write_art(work.out);
    return work.out;
}

/* The baking that needs the runtime to read the level. */
static void run_second_pass(document *doc, output *out) {
    bake_geometry(doc, open_draft(out));
    write_geometry(out);
    bake_colliders(doc, open_draft(out));
    write_colliders(out);
}

static void run_stages(void *argument) {
    compilation *result = argument;
    document *doc = &result->doc;
    read_sources(doc);
    resolve(doc);
    bake(doc);
    output *out = bake_textures_and_write(doc);
    run_second_pass(doc, out);
    result->level = write_file(out);
}

static void run_check_images(void *doc) {
    check_remaining_images(doc);
}

static void run_list_files(void *doc) {
    list_files(doc);
}

bool compile_sources(const settings *asked, compilation *result, diagnostic_array *diagnostics) {
    *result = (compilation){.doc.settings = asked};
    bool succeeded = attempt(run_stages, result, diagnostics);
    if (!succeeded) /* one run should name the damaged images too */
        attempt(run_check_images, &result->doc, diagnostics);
    tl_file_close(result->doc.base); /* Windows lets nothing replace a file that is mapped */
    result->doc.base = NULL;
    succeeded &= attempt(run_list_files, &result->doc, diagnostics);
    return apply_warning_levels(asked, diagnostics) && succeeded;
}

buffer join_ranges(const byte_range_array *ranges) {
    buffer bytes = {0};
    for (size_t i = 0; i < ranges->count; i++)
        buffer_append(&bytes, ranges->items[i].bytes, ranges->items[i].size);
    return bytes;
}
