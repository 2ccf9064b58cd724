/* Look-ups in the document that several stages need. */
#include "document.h"

#include "support/paths.h"
#include "support/system.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

static int compare_name(const void *name, const void *entry) {
    return strcmp(name, ((const property *)entry)->name);
}

const property *find_property(const properties *set, const char *name) {
    return set->count ? bsearch(name, set->items, set->count, sizeof(property), compare_name)
                      : NULL;
}

static int strength_of(const property *value) {
    static const int strengths[] = {[TL_ORIGIN_CLASS] = 1,
                                    [TL_ORIGIN_TILE] = 2,
                                    [TL_ORIGIN_TEMPLATE] = 3,
                                    [TL_ORIGIN_AUTHORED] = 4,
                                    [TL_ORIGIN_COMMAND_LINE] = 5};
    return strengths[value->origin];
}

/* Of several spellings, the one wins that would have won under one name. */
const property *find_setting(const properties *set, const char *name) {
    const property *found = NULL;
    for (size_t i = 0; i < set->count; i++) {
        const property *entry = &set->items[i];
        if (!equal_ignoring_case(entry->name, name))
            continue;
        if (entry->origin == TL_ORIGIN_COMMAND_LINE)
            return entry;
        if (!found || strength_of(entry) >= strength_of(found))
            found = entry;
    }
    return found;
}

bool setting_is_true(const properties *set, const char *name, bool fallback) {
    const property *setting = find_setting(set, name);
    return setting && setting->has_number ? setting->number != 0 : fallback;
}

static int compare_id(const void *id, const void *entry) {
    return COMPARE(*(const uint32_t *)id, ((const tile *)entry)->id);
}

tile *find_tile(const tileset *set, uint32_t id) {
    return set->tiles.count
               ? bsearch(&id, set->tiles.items, set->tiles.count, sizeof(tile), compare_id)
               : NULL;
}

static int compare_tiles(const void *a, const void *b) {
    return compare_id(&((const tile *)a)->id, b);
}

void sort_tiles(tileset *set) {
    ARRAY_SORT(set->tiles, compare_tiles);
}

static void print_layer_path(buffer *path, const map *owner, const layer *member) {
    if (member->parent) {
        print_layer_path(path, owner, &owner->layers.items[member->parent - 1]);
        buffer_append(path, "/", 1);
    }
    buffer_print(path, "%s", member->name ? member->name : "");
}

const char *layer_path(const map *owner, const layer *member) {
    buffer path = {0};
    print_layer_path(&path, owner, member);
    return buffer_text(&path);
}

static int compare_uses(const void *a, const void *b) {
    const tileset_use *left = a, *right = b;
    return left->first_gid != right->first_gid ? COMPARE(left->first_gid, right->first_gid)
                                               : COMPARE(left->number, right->number);
}

void sort_tilesets(map *owner) {
    owner->by_gid.count = 0;
    ARRAY_RESERVE(owner->by_gid, owner->tilesets.count);
    for (size_t i = 0; i < owner->tilesets.count; i++) {
        owner->tilesets.items[i].number = (uint32_t)i + 1;
        if (owner->tilesets.items[i].first_gid)
            ARRAY_ADD(owner->by_gid, owner->tilesets.items[i]);
    }
    ARRAY_SORT(owner->by_gid, compare_uses);
}

const tileset_use *find_tileset(const map *owner, uint32_t gid) {
    size_t low = 0, high = owner->by_gid.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (owner->by_gid.items[middle].first_gid <= (gid & TL_GID_MASK))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &owner->by_gid.items[low - 1] : NULL;
}

bool list_tileset_once(document *doc, tileset *set) {
    if (set->index < doc->tilesets.count && doc->tilesets.items[set->index] == set)
        return false;
    set->index = (uint32_t)doc->tilesets.count;
    ARRAY_ADD(doc->tilesets, set);
    return true;
}

void add_file_tileset(document *doc, tileset *set) {
    list_tileset_once(doc, set);
    if (!set->file_wide)
        ARRAY_ADD(doc->file_tilesets, set);
    set->file_wide = true;
}

uint32_t file_tileset_zone(const document *doc) {
    return doc->settings->base ? TL_OVER_BASE_ZONE : TL_FILE_ZONE;
}

static size_t steps_up(const char *relative) {
    size_t count = 0;
    for (; !strncmp(relative, "../", 3); relative += 3)
        count++;
    return count;
}

/* A map that was reached through a link may name a file by its real path, and the other way round.
 * The way from the root would then lead up and down through the machine's folders. */
const char *path_from_root(const document *doc, const char *path) {
    const char *relative = path_relative(doc->root, path);
    if (!steps_up(relative) || path_is_url(path))
        return relative;
    const char *real_path = system_real_path(path);
    const char *real =
        doc->real_root ? path_relative(doc->real_root, real_path ? real_path : path) : relative;
    return steps_up(real) < steps_up(relative) ? real : relative;
}
