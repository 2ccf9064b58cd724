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

typedef struct id_check {
    table layers, objects;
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

static void claim_id(id_check *work, table *ids, const uint32_t *id, const holder *about) {
    bool added;
    table_put(ids, id, sizeof *id, &added);
    if (!added && *id && work->faults++ < MOST_WARNINGS)
        warn(about->place, "%s: an earlier %s has id %" PRIu32 " too, and look-ups find that one",
             describe(about), about->kind, *id);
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
        if (!table_get(&work->objects, &id, sizeof id) && work->faults++ < MOST_WARNINGS)
            warn(about->place, "%s: property \"%s\" names object %.0f, which the map lacks",
                 describe(about), name, each->number);
    }
}

static holder as_holder(const object *item) {
    return (holder){"object", item->name, item->id, item->place};
}

static void check_ids(const map *owner) {
    id_check work = {.layers.borrows_keys = true, .objects.borrows_keys = true};
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *each = &owner->layers.items[i];
        claim_id(&work, &work.layers, &each->id,
                 &(holder){"layer", each->name, each->id, each->place});
        for (size_t j = 0; j < each->objects.count; j++) {
            const holder about = as_holder(&each->objects.items[j]);
            claim_id(&work, &work.objects, &each->objects.items[j].id, &about);
        }
    }
    follow_properties(&work, &owner->properties, "",
                      &(holder){"map", owner->name, 0, owner->place});
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *each = &owner->layers.items[i];
        follow_properties(&work, &each->properties, "",
                          &(holder){"layer", each->name, each->id, each->place});
        for (size_t j = 0; j < each->objects.count; j++) {
            const holder about = as_holder(&each->objects.items[j]);
            follow_properties(&work, &each->objects.items[j].properties, "", &about);
        }
    }
    if (work.faults > MOST_WARNINGS)
        warn(owner->place, "%zu more ids are repeated or name no object",
             work.faults - MOST_WARNINGS);
}

void check_references(const document *doc) {
    explain_absent_tilesets(doc);
    for (size_t i = 0; i < doc->maps.count; i++)
        check_ids(doc->maps.items[i]);
}
