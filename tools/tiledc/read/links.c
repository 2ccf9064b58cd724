/* Once every file is read: joins maps, tilesets and templates to one another, and lists the
 * document's tilesets in order of first use. */
#include "read/files.h"
#include "read/images/formats.h"
#include "read/reader.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "values.h"

#include <inttypes.h>
#include <string.h>

/* Stands in for a file that could not be read. It keeps the gids that the map gives it. */
static tileset *missing_tileset(const reader *in) {
    tileset *set = NEW(tileset);
    *set = (tileset){.name = path_without_extension(path_name(in->path)),
                     .path = in->path,
                     .place = in->named_at,
                     .flags = TL_TILESET_COLLECTION,
                     .missing = true};
    return set;
}

static void link_tilesets(reader *in) {
    map *owner = in->maps.count ? in->maps.items[0] : &in->scope;
    for (size_t i = 0; i < in->references.count; i++) {
        const reference *name = &in->references.items[i];
        if (name->kind == FILE_TILESET)
            owner->tilesets.items[name->tileset].tileset = name->target->tileset;
    }
    for (size_t i = 0; i < in->maps.count; i++)
        sort_tilesets(in->maps.items[i]);
}

/* ---- Templates ---- */

static reader *template_of(const reader *in, const object *instance) {
    const char *path = instance->template_path;
    const table_value *known = path ? table_get(&in->templates, path, strlen(path)) : NULL;
    return known ? in->references.items[known->number].target : NULL;
}

static void link_object(const reader *in, object *instance) {
    const reader *template = template_of(in, instance);
    instance->prototype = template && template->kind ? template->prototype : NULL;
}

static void link_layer(const reader *in, const layer *owner) {
    for (size_t i = 0; owner && in->templates.count && i < owner->objects.count; i++)
        link_object(in, &owner->objects.items[i]);
}

static void link_shapes(const reader *in, const tileset *set) {
    for (size_t i = 0; i < set->tiles.count; i++)
        link_layer(in, set->tiles.items[i].shapes);
}

static void link_map(const reader *in, map *owner) {
    for (size_t i = 0; i < owner->layers.count; i++) {
        link_layer(in, &owner->layers.items[i]);
        if (owner->layers.items[i].image)
            ARRAY_ADD(owner->image_layers, &owner->layers.items[i]);
    }
    if (!in->templates.count)
        return;
    for (size_t i = 0; i < owner->tilesets.count; i++) {
        const tileset *set = owner->tilesets.items[i].tileset;
        if (!set->path && set->place.source == owner->place.source) /* `in` itself read it */
            link_shapes(in, set);
    }
}

/* A template's gid counts from the template's own tileset. */
static void link_template(reader *in) {
    object *prototype = in->prototype;
    link_map(in, &in->scope);
    link_object(in, prototype);
    if (!prototype->gid)
        return;
    sort_tilesets(&in->scope);
    const tileset_use *use = find_tileset(&in->scope, prototype->gid & TL_GID_MASK);
    if (use) {
        prototype->tileset = use->tileset;
        prototype->tile_id = (prototype->gid & TL_GID_MASK) - use->first_gid;
        if (use->tileset->path) /* a template has one tileset, which it names first */
            in->references.items[0].target->in_template = true;
    } else {
        report(prototype->place, "the template has no tileset for gid %" PRIu32,
               prototype->gid & TL_GID_MASK);
    }
    prototype->gid &= ~TL_GID_MASK;
}

static void check_chain(const reader *in, size_t file_count) {
    uint64_t limit = in->doc->settings->limits.references;
    const object *first = in->prototype, *next = first->prototype;
    size_t length = 1;
    /* A chain that only runs into a cycle is left for that cycle's own members to report. */
    for (; next && next != first && length <= file_count; next = next->prototype)
        length++;
    if (next == first)
        fail(first->place, "the template leads back to itself through %s",
             brief_path(first->template_path));
    if (!next && length > limit)
        fail(first->place,
             "templates lead to templates more than %" PRIu64 " deep (--max-references)", limit);
}

/* ---- The document's tilesets ---- */

/* --set may name any tile of a sheet, and only the image says for sure how many it has. Whatever is
 * wrong with the image is reported when it is read for its pixels. */
static void count_sheet_tiles(const document *doc, tileset *set) {
    const image *sheet = set->image;
    image_size size = {sheet->width, sheet->height}, measured;
    buffer bytes = sheet->embedded;
    if (sheet->file.path && load_file(doc, sheet->file.path, sheet->place, &bytes))
        bytes.count = 0;
    if (bytes.count && !measure_image(&bytes, &measured))
        size = measured;
    if (sheet->file.path)
        discard(bytes.items, bytes.capacity);
    int64_t count = sheet_tiles_along(set, size.width, set->tile_width) *
                    sheet_tiles_along(set, size.height, set->tile_height);
    if (size.width)
        set->sheet_count = count < TL_GID_MASK ? (uint32_t)count : TL_GID_MASK;
}

static void list_tileset(document *doc, tileset *set) {
    if (list_tileset_once(doc, set) && set->image && has_rules(doc->settings, RULE_TILE))
        count_sheet_tiles(doc, set);
}

static tileset *inherited_tileset(const object *instance) {
    while (!(instance->given & TL_FIELD_GID) && instance->prototype)
        instance = instance->prototype;
    return instance->tileset;
}

static bool is_new(table *seen, const tileset *set) {
    bool added;
    table_put(seen, &set, sizeof set, &added);
    return added;
}

static void add_template_tilesets(map *owner) {
    table seen = {0};
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *each = &owner->layers.items[i];
        for (size_t j = 0; j < each->objects.count; j++) {
            const object *instance = &each->objects.items[j];
            tileset *set = instance->prototype ? inherited_tileset(instance) : NULL;
            if (set && !seen.count)
                for (size_t k = 0; k < owner->tilesets.count; k++)
                    is_new(&seen, owner->tilesets.items[k].tileset);
            if (set && is_new(&seen, set))
                ARRAY_ADD(owner->tilesets, (tileset_use){.tileset = set});
        }
    }
}

/* No map need list its tileset, so that becomes file-wide. */
static void list_template_input(document *doc, const reader *in) {
    const object instance = {
        .place = in->prototype->place, .template_path = in->path, .prototype = in->prototype};
    ARRAY_ADD(doc->templates, (template_input){instance, in->project});
    tileset *set = inherited_tileset(&instance);
    if (set) {
        list_tileset(doc, set);
        add_file_tileset(doc, set);
    }
}

/* It changes only what that file holds. */
static void link_file(void *files, size_t index) {
    reader *in = ((reader **)files)[index];
    link_tilesets(in);
    for (size_t i = 0; i < in->maps.count; i++)
        link_map(in, in->maps.items[i]);
    if (in->kind && in->tileset)
        link_shapes(in, in->tileset);
}

void link_files(document *doc, reader *const *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (files[i]->wanted == FILE_TILESET && !files[i]->tileset)
            files[i]->tileset = missing_tileset(files[i]);
    parallel_for(NULL, count, link_file, (void *)files);
    bool has_templates = false;
    for (size_t i = 0; i < count; i++) {
        if (files[i]->kind == FILE_LDTK)
            ARRAY_ADD(doc->projects, (project *)files[i]->project);
        if (files[i]->kind == FILE_TEMPLATE) {
            link_template(files[i]);
            has_templates = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const reader *in = files[i];
        if (in->kind == FILE_TEMPLATE)
            check_chain(in, count);
        if (in->absence)
            ARRAY_ADD(doc->absent_tilesets,
                      (absent_tileset){in->tileset, in->absence, in->in_template});
    }
    for (size_t i = 0; i < doc->maps.count; i++) {
        map *owner = doc->maps.items[i];
        if (has_templates)
            add_template_tilesets(owner);
        for (size_t j = 0; j < owner->tilesets.count; j++)
            list_tileset(doc, owner->tilesets.items[j].tileset);
    }
    for (size_t i = 0; i < count; i++)
        if (files[i]->kind == FILE_TEMPLATE && files[i]->wanted == FILE_UNKNOWN)
            list_template_input(doc, files[i]);
}
