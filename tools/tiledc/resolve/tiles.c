/* Settles what depends on the real sizes of images: which tiles exist, and how large they are. */
#include "resolve/resolver.h"
#include "stages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/table.h"
#include "usage.h"
#include "values.h"

static const char *or_empty(const char *name) {
    return name ? name : "";
}

/* ---- Tilesets ---- */

static void count_sheet(tileset *set) {
    const int64_t columns = sheet_tiles_along(set, set->image->width, set->tile_width);
    const int64_t count = columns * sheet_tiles_along(set, set->image->height, set->tile_height);
    if (count > TL_GID_MASK)
        fail(set->place, "tileset \"%s\": it has more tiles than gids can number",
             or_empty(set->name));
    set->columns = (int32_t)columns;
    set->sheet_count = (uint32_t)count;
}

static void cut_sheet(tileset *set) {
    if (set->tile_width <= 0 || set->tile_height <= 0 || set->tile_width > UINT16_MAX ||
        set->tile_height > UINT16_MAX)
        fail(set->place, "tileset \"%s\": tiles of %d by %d pixels cannot be cut from a sheet",
             or_empty(set->name), set->tile_width, set->tile_height);
    if (set->margin < 0 || set->spacing < 0)
        fail(set->place, "tileset \"%s\": its margin or spacing is negative", or_empty(set->name));
    if (set->image->width > 0 && set->image->height > 0)
        count_sheet(set);
    for (size_t i = 0; i < set->tiles.count; i++) {
        set->tiles.items[i].image = NULL;
        set->tiles.items[i].source = (tl_rect){0, 0, set->tile_width, set->tile_height};
    }
}

static bool fits_record(int32_t value) {
    return value >= 0 && value <= UINT16_MAX;
}

static void size_collection(tileset *set) {
    int32_t width = 0, height = 0;
    for (size_t i = 0; i < set->tiles.count; i++) {
        tile *member = &set->tiles.items[i];
        tl_rect *area = &member->source;
        if (member->image && area->width == 0)
            *area = (tl_rect){0, 0, member->image->width, member->image->height};
        if (!fits_record(area->x) || !fits_record(area->y) || !fits_record(area->width) ||
            !fits_record(area->height))
            fail(member->place,
                 "tileset \"%s\": tile %u is %d by %d at %d, %d, and each must be from 0 to %d",
                 or_empty(set->name), member->id, area->width, area->height, area->x, area->y,
                 UINT16_MAX);
        width = area->width > width ? area->width : width;
        height = area->height > height ? area->height : height;
    }
    set->sheet_count = 0;
    if (width > 0 && height > 0) {
        set->tile_width = width;
        set->tile_height = height;
    }
}

static bool tile_exists(tile_ref used) {
    return used.tileset &&
           (used.id < used.tileset->sheet_count || find_tile(used.tileset, used.id));
}

/* A sheet that has shrunk leaves the tileset's words about a tile behind, with no picture. Such a
 * tile still shows its frames, if it is animated. */
static bool fell_off_sheet(tile_ref used) {
    const tileset *set = used.tileset;
    if (!set->image || !set->image->contents || set->image->contents->problem ||
        used.id < set->sheet_count)
        return false;
    return find_tile(set, used.id)->frames.count == 0;
}

/* ---- Gids for the tilesets that only templates name ---- */

static bool awaits_gid(const object *item) {
    return item->tileset && !(item->gid & TL_GID_MASK);
}

typedef struct gid_range {
    uint64_t first, length;
} gid_range;

static gid_range *range_of(table *ranges, const tileset *set) {
    table_value *entry = table_put(ranges, &set->index, sizeof set->index, NULL);
    if (!entry->pointer)
        entry->pointer = NEW(gid_range);
    return entry->pointer;
}

/* Gives the range of gids of each of the map's tilesets, if any object awaits one. */
static table number_tilesets(map *owner) {
    table ranges = {0};
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *holder = &owner->layers.items[i];
        for (size_t j = 0; j < holder->objects.count; j++) {
            const object *item = &holder->objects.items[j];
            gid_range *range = awaits_gid(item) ? range_of(&ranges, item->tileset) : NULL;
            if (range && range->length <= item->tile_id)
                range->length = (uint64_t)item->tile_id + 1;
        }
    }
    if (ranges.count == 0 && owner->by_gid.count == owner->tilesets.count)
        return ranges;
    uint64_t next = 0;
    for (size_t i = 0; i < owner->tilesets.count; i++) {
        tileset_use *use = &owner->tilesets.items[i];
        gid_range *range = range_of(&ranges, use->tileset);
        if (!use->first_gid) {
            next = next ? next : first_free_gid(owner);
            use->first_gid = (uint32_t)next;
            const uint64_t own_length = tile_id_limit(use->tileset);
            next += range->length > own_length ? range->length : own_length;
            if (next - 1 > TL_GID_MASK)
                fail(owner->place,
                     "tileset \"%s\", which a template names: no gids are left for it",
                     or_empty(use->tileset->name));
        }
        range->first = range->first ? range->first : use->first_gid;
    }
    sort_tilesets(owner);
    return ranges;
}

/* ---- Layers ---- */

/* The gids of a layer that show nothing for one reason. Only the first is named. */
typedef struct blank_gids {
    size_t count;
    uint32_t first_gid;
    place place;
} blank_gids;

typedef struct layer_check {
    gid_walk walk;
    blank_gids without_tile, off_sheet;
} layer_check;

static void note_blank(blank_gids *found, uint32_t gid, place where) {
    if (found->count++ == 0) {
        found->first_gid = gid & TL_GID_MASK;
        found->place = where;
    }
}

static void check_gid(layer_check *check, uint32_t gid, place where) {
    const tile_ref used = next_tile(&check->walk, gid);
    if (!tile_exists(used))
        note_blank(&check->without_tile, gid, where);
    else if (fell_off_sheet(used))
        note_blank(&check->off_sheet, gid, where);
}

static void warn_of_blanks(const layer_check *check, const map *owner, const layer *holder) {
    const blank_gids *found = &check->without_tile;
    if (found->count)
        warn(WARN_MISSING_TILE, found->place, "layer \"%s\": gid %u has no tile%s",
             or_empty(holder->name), found->first_gid,
             found->count > 1 ? format_text(", nor have %zu more", found->count - 1) : "");
    found = &check->off_sheet;
    if (!found->count)
        return;
    const tile_ref first = tile_of_gid(owner, found->first_gid);
    warn(WARN_MISSING_TILE, found->place,
         "layer \"%s\": tile %u of tileset \"%s\" shows nothing, since the sheet has only %u "
         "tiles%s",
         or_empty(holder->name), first.id, or_empty(first.tileset->name),
         first.tileset->sheet_count,
         found->count > 1 ? format_text("; so do %zu more", found->count - 1) : "");
}

static void complete_gid(const map *owner, table *ranges, object *item) {
    const uint64_t gid = range_of(ranges, item->tileset)->first + item->tile_id;
    if (gid > TL_GID_MASK || tile_of_gid(owner, (uint32_t)gid).tileset != item->tileset)
        fail(item->place, "object %u: the map has no gid for tile %u of tileset \"%s\"", item->id,
             item->tile_id, or_empty(item->tileset->name));
    item->gid |= (uint32_t)gid;
}

static void size_object(object *item, tile_ref used) {
    const tileset *set = used.tileset;
    const tile *member = set->image ? NULL : find_tile(set, used.id);
    if (item->width == 0)
        item->width = member ? member->source.width : set->tile_width;
    if (item->height == 0)
        item->height = member ? member->source.height : set->tile_height;
}

static void resolve_layer(const map *owner, table *ranges, layer *holder) {
    layer_check check = {.walk.owner = owner};
    for (size_t i = 0; i < holder->gids.count; i++)
        check_gid(&check, holder->gids.items[i], holder->place);
    for (size_t i = 0; i < holder->objects.count; i++) {
        object *item = &holder->objects.items[i];
        if (awaits_gid(item))
            complete_gid(owner, ranges, item);
        if (!(item->gid & TL_GID_MASK))
            continue;
        const tile_ref used = tile_of_gid(owner, item->gid);
        item->tileset = used.tileset;
        item->tile_id = used.id;
        if (tile_exists(used))
            size_object(item, used);
        check_gid(&check, item->gid, item->place);
    }
    warn_of_blanks(&check, owner, holder);
}

static void resolve_map(void *maps, size_t index) {
    map *owner = ((map **)maps)[index];
    table ranges = number_tilesets(owner);
    for (size_t i = 0; i < owner->layers.count; i++)
        resolve_layer(owner, &ranges, &owner->layers.items[i]);
}

static void resolve_template_tile(object *item) {
    const tile_ref used = {item->tileset, item->tile_id};
    if (!used.tileset)
        return;
    if (!tile_exists(used)) {
        report(item->place, "the template shows tile %u of tileset \"%s\", which has no such tile",
               used.id, or_empty(used.tileset->name));
        return;
    }
    item->gid |= used.tileset->file_gid + used.id;
    size_object(item, used);
}

void resolve_tiles(document *doc) {
    for (size_t i = 0; i < doc->tilesets.count; i++) {
        tileset *set = doc->tilesets.items[i];
        if (set->image)
            cut_sheet(set);
        else
            size_collection(set);
    }
    parallel_for(NULL, doc->maps.count, resolve_map, doc->maps.items);
    number_file_tilesets(doc);
    for (size_t i = 0; i < doc->templates.count; i++)
        resolve_template_tile(&doc->templates.items[i].instance);
}
