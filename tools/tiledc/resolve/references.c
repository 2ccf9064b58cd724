/* Finds what leads nowhere, or to two places: absent tilesets, and the ids of layers and objects.
 */
#include "stages.h"
#include "support/memory.h"
#include "support/table.h"
#include "usage.h"

#include <inttypes.h>

/* ---- Tilesets ---- */

static void note_use(void *used, tile_ref found) {
    const void *set = found.tileset;
    if (found.tileset->missing)
        table_put(used, &set, sizeof set, NULL);
}

static void explain_absent_tilesets(const document *doc) {
    table used = {0};
    for (size_t i = 0; doc->absent_tilesets.count && i < doc->maps.count; i++) {
        const map *owner = doc->maps.items[i];
        for (size_t j = 0; j < owner->layers.count; j++)
            visit_tiles(owner, &owner->layers.items[j], note_use, &used);
    }
    for (size_t i = 0; i < doc->absent_tilesets.count; i++) {
        const absent_tileset *absent = &doc->absent_tilesets.items[i];
        const void *set = absent->stand_in;
        if (absent->in_template || table_get(&used, &set, sizeof set))
            report(absent->stand_in->place, "%s", absent->message);
        else
            warn(absent->stand_in->place, "%s; none of its tiles is used", absent->message);
    }
}

/* ---- Ids ---- */

enum { MOST_WARNINGS = 10 }; /* for one map: a bad merge can repeat thousands of ids */

/* Tiled counts ids up from 1, so nearly all fit a bitmap a few times as long as their number. */
typedef struct id_set {
    uint8_t *bits;
    size_t bit_count;
    table others;
} id_set;

static id_set make_id_set(size_t count) {
    enum { BYTES_PER_ID = 4 };
    return (id_set){.bits = allocate(count, BYTES_PER_ID), .bit_count = count * BYTES_PER_ID * 8};
}

static bool has_id(const id_set *ids, uint32_t id) {
    if (id < ids->bit_count)
        return ids->bits[id / 8] >> id % 8 & 1;
    return table_get(&ids->others, &id, sizeof id) != NULL;
}

static void add_id(id_set *ids, uint32_t id) {
    if (id < ids->bit_count)
        ids->bits[id / 8] |= (uint8_t)(1u << id % 8);
    else
        table_put(&ids->others, &id, sizeof id, NULL);
}

typedef struct id_check {
    id_set layers, objects;
    size_t faults;
} id_check;

/* What a message is about. */
typedef struct holder {
    const char *kind, *name;
    uint32_t id;
    place place;
} holder;

static const char *describe(const holder *about) {
    if (about->name)
        return format_text("%s \"%s\"", about->kind, about->name);
    return format_text("%s %" PRIu32, about->kind, about->id);
}

static void claim_id(id_check *work, id_set *ids, const holder *about) {
    if (about->id && has_id(ids, about->id) && work->faults++ < MOST_WARNINGS)
        warn(about->place, "%s: an earlier %s has id %" PRIu32 " too, and look-ups find that one",
             describe(about), about->kind, about->id);
    add_id(ids, about->id);
}

/* `outer_name` is that of the property around the set, which the items of a list go by. */
static void follow_properties(id_check *work, const properties *set, const char *outer_name,
                              const holder *about) {
    for (size_t i = 0; i < set->count; i++) {
        const property *each = &set->items[i];
        const char *name = each->name ? each->name : outer_name;
        follow_properties(work, &each->members, name, about);
        if (each->type != TL_TYPE_OBJECT || each->number == 0)
            continue;
        const uint32_t id = (uint32_t)(int64_t)each->number;
        if (!has_id(&work->objects, id) && work->faults++ < MOST_WARNINGS)
            warn(about->place, "%s: property \"%s\" names object %.0f, which the map lacks",
                 describe(about), name, each->number);
    }
}

#define HOLDER(kind, thing) (&(holder){kind, (thing)->name, (thing)->id, (thing)->place})

static void check_ids(const map *owner) {
    size_t object_count = 0;
    for (size_t i = 0; i < owner->layers.count; i++)
        object_count += owner->layers.items[i].objects.count;
    id_check work = {make_id_set(owner->layers.count), make_id_set(object_count), 0};
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *each = &owner->layers.items[i];
        claim_id(&work, &work.layers, HOLDER("layer", each));
        for (size_t j = 0; j < each->objects.count; j++)
            claim_id(&work, &work.objects, HOLDER("object", &each->objects.items[j]));
    }
    follow_properties(&work, &owner->properties, "",
                      &(holder){"map", owner->name, 0, owner->place});
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *each = &owner->layers.items[i];
        follow_properties(&work, &each->properties, "", HOLDER("layer", each));
        for (size_t j = 0; j < each->objects.count; j++) {
            const object *item = &each->objects.items[j];
            follow_properties(&work, &item->properties, "", HOLDER("object", item));
        }
    }
    if (work.faults > MOST_WARNINGS)
        warn(owner->place, "%zu more ids are repeated or name no object",
             work.faults - MOST_WARNINGS);
}

void resolve_references(document *doc) {
    explain_absent_tilesets(doc);
    for (size_t i = 0; i < doc->maps.count; i++)
        check_ids(doc->maps.items[i]);
}
