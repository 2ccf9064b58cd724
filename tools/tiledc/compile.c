#include "compile.h"

#include "support/memory.h"

enum { DEFAULT_PAGE_SIZE = 2048 };

settings default_settings(void) {
    return (settings){.limits = DEFAULT_LIMITS, .page_size = DEFAULT_PAGE_SIZE};
}

static void stop_after_errors(void) {
    if (error_count())
        abandon();
}

static void run_stages(void *argument) {
    compilation *result = argument;
    document *doc = &result->doc;

    /* These go on past errors, so that one run names every missing file. */
    read_inputs(doc);
    resolve_properties(doc);
    bake_cells(doc);
    check_references(doc);
    read_images(doc);
    stop_after_errors();

    resolve_tiles(doc);
    stop_after_errors();
    bake_blobs(doc);
    bake_terrain(doc);
    bake_textures(doc);
    stop_after_errors();
    result->level = write_level(doc);
}

static void run_list_files(void *doc) {
    list_files(doc);
}

bool compile_sources(const settings *asked, compilation *result, diagnostic_array *diagnostics) {
    *result = (compilation){.doc.settings = asked};
    const size_t first = diagnostics->count;
    bool succeeded = attempt(run_stages, result, diagnostics);
    succeeded &= attempt(run_list_files, &result->doc, diagnostics);
    for (size_t i = first; i < diagnostics->count; i++) {
        diagnostic *entry = &diagnostics->items[i];
        if (asked->strict && entry->severity == SEVERITY_WARNING) {
            entry->severity = SEVERITY_ERROR;
            entry->message = format_text("%s (--strict)", entry->message);
        }
        succeeded &= entry->severity != SEVERITY_ERROR;
    }
    return succeeded;
}

buffer join_ranges(const byte_range_array *ranges) {
    buffer bytes = {0};
    for (size_t i = 0; i < ranges->count; i++)
        buffer_append(&bytes, ranges->items[i].bytes, ranges->items[i].size);
    return bytes;
}
