/* Deals with references that lead nowhere, or to two places: absent tilesets, object properties
 * that name no object, and the repeated ids that merging two branches of a map leaves behind. */
#include "stages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/table.h"
#include "usage.h"

#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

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
            warn(WARN_MISSING_FILE, absent->stand_in->place, "%s; none of its tiles is used",
                 absent->message);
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
    size_t repeated_ids, missing_objects;
    table identities; /* from what fresh_id() hashes to how many ids it has tried for that */
    table followed;   /* the shared sets of properties that have been looked through */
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

static void claim_layer_id(id_check *work, const layer *target) {
    const holder about = {"layer", target->name, target->id, target->place};
    if (target->id && has_id(&work->layers, target->id) && work->repeated_ids++ < MOST_WARNINGS)
        warn(WARN_REPEATED_ID, about.place,
             "%s: an earlier layer has id %" PRIu32 " too, and look-ups find that one",
             describe(&about), about.id);
    add_id(&work->layers, target->id);
}

/* A fresh id must stay with its object when the map is edited, since saves hold it, and must never
 * be one that Tiled hands out later. So it is far above those, and is a hash of what tells the
 * object from its twins: its name and class or, with no name, its position. A save for an object
 * that has lost that identity is then a misfit, and never lands on a twin. */
static uint32_t fresh_id(id_check *work, const object *item) {
    enum { FIRST_FRESH_ID = 1000000000 };
    const char *identity = item->name && *item->name
                               ? format_text("%" PRIu32 " %s\n%s", item->id, item->name,
                                             item->class_name ? item->class_name : "")
                               : format_text("%" PRIu32 " %.0f %.0f", item->id, item->x, item->y);
    const size_t length = strlen(identity);
    size_t *tries = &table_put(&work->identities, identity, length, NULL)->number;
    uint32_t id;
    do
        id = FIRST_FRESH_ID + (uint32_t)(XXH3_64bits_withSeed(identity, length, (*tries)++) %
                                         (INT32_MAX - FIRST_FRESH_ID));
    while (has_id(&work->objects, id));
    return id;
}

/* The first object of an id keeps it, so that is the one that properties name, as in Tiled. */
static void make_object_ids_unique(id_check *work, const map *owner) {
    ARRAY(object *) repeats = {0};
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *each = &owner->layers.items[i];
        for (size_t j = 0; j < each->objects.count; j++) {
            if (has_id(&work->objects, each->objects.items[j].id))
                ARRAY_ADD(repeats, &each->objects.items[j]);
            add_id(&work->objects, each->objects.items[j].id);
        }
    }
    for (size_t i = 0; i < repeats.count; i++) {
        object *item = repeats.items[i];
        const holder about = {"object", item->name, item->id, item->place};
        item->repeated_id = item->id;
        item->id = fresh_id(work, item);
        add_id(&work->objects, item->id);
        if (work->repeated_ids++ < MOST_WARNINGS)
            warn(WARN_REPEATED_ID, about.place,
                 "%s: an earlier object has id %" PRIu32 " too, so this one gets %" PRIu32,
                 describe(&about), about.id, item->id);
    }
}

/* Inheritance shares large sets among many holders, and each need be looked through only once. */
static bool was_followed(id_check *work, const properties *set) {
    enum { LARGE_SET = 8 };
    bool has_members = false, is_new = true;
    for (size_t i = 0; i < set->count && i < LARGE_SET; i++)
        has_members |= set->items[i].members.count > 0;
    if (has_members || set->count > LARGE_SET)
        table_put(&work->followed, &set->items, sizeof set->items, &is_new);
    return !is_new;
}

/* `outer_name` is that of the property around the set, which the items of a list go by. */
static void follow_properties(id_check *work, const properties *set, const char *outer_name,
                              const holder *about) {
    if (was_followed(work, set))
        return;
    for (size_t i = 0; i < set->count; i++) {
        const property *each = &set->items[i];
        const char *name = each->name ? each->name : outer_name;
        follow_properties(work, &each->members, name, about);
        if (each->type != TL_TYPE_OBJECT || each->number == 0)
            continue;
        const uint32_t id = (uint32_t)(int64_t)each->number;
        if (!has_id(&work->objects, id) && work->missing_objects++ < MOST_WARNINGS)
            warn(WARN_MISSING_OBJECT, about->place,
                 "%s: property \"%s\" names object %.0f, which the map lacks", describe(about),
                 name, each->number);
    }
}

#define HOLDER(kind, thing) (&(holder){kind, (thing)->name, (thing)->id, (thing)->place})

static void check_ids(void *maps, size_t index) {
    const map *owner = ((map **)maps)[index];
    size_t object_count = 0;
    for (size_t i = 0; i < owner->layers.count; i++)
        object_count += owner->layers.items[i].objects.count;
    id_check work = {.layers = make_id_set(owner->layers.count),
                     .objects = make_id_set(object_count)};
    for (size_t i = 0; i < owner->layers.count; i++)
        claim_layer_id(&work, &owner->layers.items[i]);
    make_object_ids_unique(&work, owner);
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
    if (work.repeated_ids > MOST_WARNINGS)
        warn(WARN_REPEATED_ID, owner->place, "%zu more ids are repeated",
             work.repeated_ids - MOST_WARNINGS);
    if (work.missing_objects > MOST_WARNINGS)
        warn(WARN_MISSING_OBJECT, owner->place, "%zu more properties name no object",
             work.missing_objects - MOST_WARNINGS);
}

void resolve_references(document *doc) {
    explain_absent_tilesets(doc);
    parallel_for(NULL, doc->maps.count, check_ids, doc->maps.items);
}
