/* Opens a level through the runtime, as a game would, and hands each map to the dump asked for. */
#include "command/inspect.h"

#include "command/guard.h"
#include "dump/atlas.h"
#include "dump/colliders.h"
#include "dump/json.h"
#include "dump/summary.h"
#include "dump/terrain.h"
#include "support/memory.h"

#include "format/records.h"
#include "tiledc/draw.h"

static void close_file(void *file) {
    tl_file_close(file);
}

static void close_level(void *level) {
    tl_close(level);
}

static const char *list_maps(const tl_file *file) {
    enum { MOST_LISTED = 10 };
    buffer list = {0};
    for (uint32_t i = 0; i < tl_map_count(file) && i < MOST_LISTED; i++)
        buffer_print(&list, "%s\"%s\"", i ? ", " : "", tl_map_at(file, i).name);
    if (tl_map_count(file) > MOST_LISTED)
        buffer_print(&list, " and %u more", tl_map_count(file) - MOST_LISTED);
    return buffer_text(&list);
}

static void dump_map(const tl_file *file, const char *name, dump_kind kind, place where) {
    static void (*const dumps[])(const tl_level *, FILE *) = {
        [DUMP_SUMMARY] = dump_summary,
        [DUMP_JSON] = dump_json,
        [DUMP_TERRAIN] = dump_terrain,
        [DUMP_COLLIDERS] = dump_colliders,
    };
    tl_error error;
    tl_level *level = tl_level_open(file, name, &error);
    if (!level && name && error.status == TL_ERROR_NOT_FOUND)
        fail(where, "no map is named \"%s\": the maps are %s", name, list_maps(file));
    if (!level)
        fail(where, "%s", error.message);
    cleanup *closing = add_cleanup(close_level, level);
    dumps[kind](level, stdout);
    run_cleanup(closing);
}

static tl_file *open_level(const options *asked, const buffer *bytes, place where) {
    const tl_file_desc desc = {.bytes = bytes->items, .size = bytes->count};
    const char *base_path = asked->settings.base;
    tl_error error;
    tl_file *base =
        base_path ? tl_file_open(&(tl_file_desc){.path = base_path, .copy = true}, &error) : NULL;
    if (base_path && !base)
        fail(NOWHERE, "--base %s: %s", base_path, error.message);
    tl_file *file = base ? tl_file_open_over(&desc, base, &error) : tl_file_open(&desc, &error);
    tl_file_close(base);
    if (!file)
        fail(where, "%s%s", error.message,
             !base_path && error.status == TL_ERROR_NOT_FOUND ? " (give --base FILE)" : "");
    return file;
}

static void dump_images_and_templates(const tl_file *file) {
    tl_level *level = tl_level_open(file, NULL, NULL);
    cleanup *closing = add_cleanup(close_level, level);
    if (level) {
        dump_images(level, stdout);
        dump_templates(level, stdout);
    }
    run_cleanup(closing);
}

void inspect_level(const options *asked, const buffer *bytes, place where,
                   const input_file_array *inputs) {
    tl_error error;
    tl_file *file = open_level(asked, bytes, where);
    add_cleanup(close_file, file);
    if (!tl_file_verify(file, &error))
        fail(where, "%s", error.message);
    const tl_header_record *header = (const void *)bytes->items;
    if (header->file_size != bytes->count) /* a game may pad its levels, but tiledc never does */
        fail(where, "the level file is damaged: it has %zu bytes, and its header says %u",
             bytes->count, header->file_size);
    if (asked->atlas_folder)
        guard_atlas(asked, tl_page_count(file), inputs);

    if (asked->dump == DUMP_SUMMARY && !asked->map) {
        for (uint32_t i = 0; i < tl_map_count(file); i++)
            dump_map(file, tl_map_at(file, i).name, DUMP_SUMMARY, where);
        dump_images_and_templates(file);
    } else if (asked->dump) {
        dump_map(file, asked->map, asked->dump, where);
        if (!asked->map && tl_map_count(file) > 1)
            warn(WARN_FIRST_MAP, where,
                 "the dump is of \"%s\", the first of %u maps; --map chooses another",
                 tl_map_at(file, 0).name, tl_map_count(file));
    }
    if (asked->dump == DUMP_SUMMARY)
        dump_sizes(file, bytes->items, stdout);
    if (asked->atlas_folder)
        dump_atlas(file, asked->atlas_folder);
}
