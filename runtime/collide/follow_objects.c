/* Keeps the regions of an object layer, one for each object, up to date.
 *
 * An object that the feed names is built again. If it has left its place or come back to it, so are
 * the objects around that place, whose outlines it was merged with. Each is reported only if its
 * shapes turn out to differ. So an update costs what changed, however many objects the layer has.
 *
 * A layer without baked regions for its objects is built whole, once: one that the game chose, or
 * one from a file of version 1.0. That is also how an update carries on after running out of
 * memory.
 */
#include "../level/search.h"
#include "internal.h"

#include <float.h>
#include <string.h>

/* Past this many objects in place to rebuild, and a quarter of the layer, all are built together.
 */
enum { MOST_BUILT_ONE_BY_ONE = 64 };

typedef struct object_refresh {
    tl_i_visit visit; /* first, so that a visit leads back here. It holds the layer. */
    tl_colliders *colliders;
    tl_i_collision_layer *state;
    tl_span objects; /* the layer's, in OBJS */
    bool gathered_all;
} object_refresh;

void tl_i_note_object(tl_colliders *colliders, tl_i_collision_layer *state, uint32_t id,
                      bool reshaped) {
    const tl_i_noted_object noted = {id, reshaped};
    *TL_I_APPEND(&colliders->builder, &state->noted, tl_i_noted_object) = noted;
}

static int compare_noted_objects(const void *a, const void *b) {
    const uint32_t left = ((const tl_i_noted_object *)a)->id,
                   right = ((const tl_i_noted_object *)b)->id;
    return (left > right) - (left < right);
}

/* Sorts them by id, and leaves one of each. */
static void tidy_noted_objects(tl_i_list *list) {
    tl_i_noted_object *noted = (tl_i_noted_object *)list->items;
    uint32_t kept = 0;
    tl_i_sort(list, sizeof *noted, compare_noted_objects);
    for (uint32_t i = 0; i < list->count; i++) {
        if (kept && noted[kept - 1].id == noted[i].id)
            noted[kept - 1].reshaped |= noted[i].reshaped;
        else
            noted[kept++] = noted[i];
    }
    list->count = kept;
}

/* Where the file has one of the layer's objects, even if it was removed; or TL_I_NONE. */
static uint32_t compiled_index_of(const object_refresh *refresh, uint32_t id) {
    const tl_level *level = refresh->visit.layer.level;
    const uint32_t index = tl_i_look_up(level->file, level->map.object_ids, NULL, id) - 1;
    return index - refresh->objects.first < refresh->objects.count ? index : TL_I_NONE;
}

/* TL_I_NONE unless it is of the layer. A restore may have given a spawned id to another layer. */
static uint32_t layer_index_of(const object_refresh *refresh, uint32_t id) {
    const tl_i_solid_layer *layer = &refresh->visit.layer;
    tl_i_object_state scratch;
    if (id < TL_I_FIRST_SPAWNED)
        return compiled_index_of(refresh, id);
    return tl_i_object(layer->level, id, &scratch)->record.layer == layer->number ? id : TL_I_NONE;
}

/* Holds the polygons of one of the file's objects while it is in place. */
static tl_box compiled_place_of(const object_refresh *refresh, uint32_t index) {
    const tl_i_solid_layer *layer = &refresh->visit.layer;
    tl_i_tree_box box;
    tl_i_compiled_object_box(layer->level, index, &box);
    return tl_i_allow_for_snapping(&layer->grid, tl_i_tree_box_bounds(box));
}

/* ---- Choosing what to build ---- */

typedef struct changed_search {
    tl_i_search search; /* first, so that a search leads back here */
    object_refresh *refresh;
} changed_search;

static void note_found_object(tl_i_search *search, const tl_i_candidate *candidate) {
    const object_refresh *refresh = ((const changed_search *)search)->refresh;
    tl_i_note_object(refresh->colliders, refresh->state, candidate->id, false);
}

/* For when the feed cannot say what changed: notes all that differ from the file, or once did. */
static void note_suspect_objects(object_refresh *refresh, bool rebuilds_all) {
    const tl_level *level = refresh->visit.layer.level;
    tl_i_collision_layer *state = refresh->state;
    for (uint32_t i = 0; i < state->built.count; i++) {
        const tl_i_built_region *built = (const tl_i_built_region *)state->built.items + i;
        const tl_cell at = {built->x, built->y};
        tl_i_note_object(refresh->colliders, state, tl_i_object_of_region(at), false);
    }
    for (uint32_t i = 0; (rebuilds_all || level->overlay) && i < refresh->objects.count; i++) {
        const uint32_t index = refresh->objects.first + i;
        if (rebuilds_all || tl_i_object_is_changed(level, index))
            tl_i_note_object(refresh->colliders, state, TL_RECORD(level->file, objects, index)->id,
                             rebuilds_all);
    }
    const tl_box all = {-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX};
    changed_search spawned = {{level, refresh->visit.layer.number, all, note_found_object, true},
                              refresh};
    tl_i_search_layer(&spawned.search);
}

static void note_neighbour(tl_i_visit *visit, const tl_i_polygon *polygon) {
    const object_refresh *refresh = (const object_refresh *)visit;
    const tl_i_list *list = &refresh->state->noted;
    const uint32_t id = TL_RECORD(visit->layer.level->file, objects, polygon->object - 1)->id;
    const tl_i_noted_object *last = (const tl_i_noted_object *)list->items + (list->count - 1);
    if (last->id != id || !last->reshaped)
        tl_i_note_object(refresh->colliders, refresh->state, id, true);
}

static bool was_in_place(const object_refresh *refresh, uint32_t id) {
    const tl_i_built_region *built =
        tl_i_built_region_at(refresh->state, tl_i_region_of_object(id));
    return built ? built->in_place : true;
}

/* Notes the objects around each that has left its place or come back. False if they are so many
 * that the whole layer had better be built. */
static bool note_neighbours(object_refresh *refresh) {
    tl_i_list *list = &refresh->state->noted;
    tl_i_visit *visit = &refresh->visit;
    const uint32_t count = list->count, traits = visit->layer.traits;
    for (uint32_t i = 0; i < count; i++) {
        tl_i_noted_object *noted = (tl_i_noted_object *)list->items + i;
        const uint32_t index = compiled_index_of(refresh, noted->id);
        if (index == TL_I_NONE ||
            was_in_place(refresh, noted->id) ==
                (tl_i_standing_of(visit->layer.level, index) == TL_I_IN_PLACE))
            continue;
        noted->reshaped = true;
        visit->box = compiled_place_of(refresh, index);
        visit->layer.occluders = false;
        if (traits & TL_I_COLLIDING)
            tl_i_visit_objects(visit);
        visit->layer.occluders = true;
        if (traits & TL_TRAIT_OCCLUDER)
            tl_i_visit_objects(visit);
        if (list->count - count > MOST_BUILT_ONE_BY_ONE + refresh->objects.count / 4)
            return false;
    }
    return true;
}

/* ---- Keeping what was built ---- */

/* Gives a region room for the builder's words. A moving object's vary a little in number, so it
 * gets more than it needs, and keeps it. */
static bool reserve_object_words(tl_colliders *colliders, tl_i_built_region *region) {
    tl_i_builder *builder = &colliders->builder;
    tl_i_list *spares = &colliders->spare_regions;
    if (!region->capacity && builder->words.count && spares->count) {
        const tl_i_built_region *spare = (const tl_i_built_region *)spares->items + --spares->count;
        region->words = spare->words;
        region->capacity = spare->capacity;
    }
    tl_i_list words = {region->words, 0, region->capacity};
    if (!tl_i_reserve(builder, &words, builder->words.count, sizeof(uint32_t)))
        return false;
    region->words = (uint32_t *)words.items;
    region->capacity = words.capacity;
    return true;
}

/* A region that is not among the built ones yet waits in `new_regions`, with room kept for it. */
static tl_i_built_region *add_object_region(const object_refresh *refresh, tl_cell at) {
    tl_i_builder *builder = &refresh->colliders->builder;
    tl_i_list *built = &refresh->state->built, *added = &refresh->colliders->new_regions;
    const tl_i_built_region region = {at.x, at.y, NULL, 0, 0, 0, false};
    if (!tl_i_reserve(builder, built, (size_t)built->count + added->count + 1, sizeof region) ||
        !tl_i_reserve(builder, added, (size_t)added->count + 1, sizeof region))
        return NULL;
    tl_i_built_region *place = (tl_i_built_region *)added->items + added->count++;
    *place = region;
    return place;
}

/* Makes the builder's words an object's region, and reports it if they are not those that it had.
 * A restore can give a spawned id to an object of another class, so that is compared too. */
static void keep_object(const object_refresh *refresh, uint32_t id, uint32_t index, bool in_place) {
    tl_colliders *colliders = refresh->colliders;
    tl_i_builder *builder = &colliders->builder;
    const tl_level *level = colliders->level;
    const tl_cell at = tl_i_region_of_object(id);
    tl_i_built_region *region = tl_i_built_region_at(refresh->state, at);
    tl_i_object_state scratch;
    const bool is_spawned = id >= TL_I_FIRST_SPAWNED;
    const char *class_name =
        is_spawned && builder->words.count ? tl_i_object(level, index, &scratch)->class_name : "";
    const uint64_t stamp = tl_i_hash(TL_I_HASH_START, class_name, strlen(class_name));
    const bool same =
        (!region || region->stamp == stamp) &&
        tl_i_same_shapes(level->file, tl_i_region_items(level->file, refresh->state, at),
                         tl_i_built_items(builder));
    if (builder->failed || (same && !region && (in_place || is_spawned)))
        return;
    if (!same)
        tl_i_report_region(colliders, refresh->visit.layer.number, at);
    if (!region)
        region = add_object_region(refresh, at);
    if (builder->failed || !reserve_object_words(colliders, region))
        return;
    if (is_spawned && region->count && !builder->words.count)
        refresh->state->emptied++;
    region->count = builder->words.count;
    region->stamp = stamp;
    region->in_place = in_place;
    if (region->count)
        memcpy(region->words, builder->words.items, region->count * sizeof(uint32_t));
}

/* Merges the two sorted lists from their ends, in the room that was kept. */
static void merge_new_regions(tl_i_list *list, tl_i_list *added) {
    tl_i_built_region *built = (tl_i_built_region *)list->items;
    uint32_t end = list->count;
    list->count += added->count;
    TL_I_ASSERT(list->count <= list->capacity);
    for (; added->count; added->count--) {
        const tl_i_built_region *region =
            (const tl_i_built_region *)added->items + (added->count - 1);
        const tl_i_places places = {built, end, sizeof *built};
        const tl_cell at = {region->x, region->y};
        const uint32_t start = tl_i_place_bound(&places, at);
        memmove(built + start + added->count, built + start, (end - start) * sizeof *built);
        built[start + added->count - 1] = *region;
        end = start;
    }
}

/* A game may spawn and remove without end, so the empty regions of spawned objects are dropped once
 * they could be half of all. Their memory is kept for the next ones. */
static void drop_emptied_regions(tl_colliders *colliders, tl_i_collision_layer *state) {
    tl_i_built_region *built = (tl_i_built_region *)state->built.items;
    tl_i_list *spares = &colliders->spare_regions;
    if (state->emptied <= state->built.count / 2 ||
        !tl_i_reserve(&colliders->builder, spares, (size_t)spares->count + state->built.count,
                      sizeof *built))
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->built.count; i++) {
        const tl_cell at = {built[i].x, built[i].y};
        if (built[i].count || tl_i_object_of_region(at) < TL_I_FIRST_SPAWNED)
            built[kept++] = built[i];
        else if (built[i].capacity)
            ((tl_i_built_region *)spares->items)[spares->count++] = built[i];
    }
    state->built.count = kept;
    state->emptied = 0;
}

/* ---- Building ---- */

/* Takes the noted objects that are in place, or all the others. */
static void rebuild_noted_objects(object_refresh *refresh, bool in_place) {
    tl_i_builder *builder = &refresh->colliders->builder;
    const tl_i_solid_layer *layer = &refresh->visit.layer;
    const tl_i_noted_object *noted = (const tl_i_noted_object *)refresh->state->noted.items;
    for (uint32_t i = 0; i < refresh->state->noted.count && !builder->failed; i++) {
        if (in_place && !noted[i].reshaped)
            continue;
        const uint32_t index = layer_index_of(refresh, noted[i].id);
        const tl_i_standing standing = tl_i_standing_of(layer->level, index);
        if (in_place != (standing == TL_I_IN_PLACE))
            continue;
        if (standing == TL_I_DISPLACED)
            tl_i_gather_displaced(builder, layer, index);
        else if (in_place && !refresh->gathered_all)
            tl_i_gather_in_place(builder, layer, compiled_place_of(refresh, index));
        builder->words.count = 0;
        if (standing != TL_I_ABSENT)
            tl_i_put_object(builder, index);
        keep_object(refresh, noted[i].id, index, in_place);
    }
    merge_new_regions(&refresh->state->built, &refresh->colliders->new_regions);
}

void tl_i_refresh_objects(tl_colliders *colliders, tl_i_collision_layer *state, tl_layer number) {
    const tl_level *level = colliders->level;
    if (!state->noted.count && !state->stale && !state->unbuilt)
        return;
    object_refresh refresh;
    memset(&refresh, 0, sizeof refresh);
    refresh.colliders = colliders;
    refresh.state = state;
    refresh.objects = TL_SPAN(level->file, objects, tl_i_layer(level, number)->items);
    refresh.visit.on_polygon = note_neighbour;
    refresh.visit.only_in_place = true;
    tl_i_solid_layer_init(&refresh.visit.layer, level, number, state->traits);

    if (state->stale && !state->unbuilt)
        note_suspect_objects(&refresh, false);
    tidy_noted_objects(&state->noted);
    const uint32_t count = state->noted.count;
    refresh.gathered_all = state->unbuilt || !note_neighbours(&refresh);
    if (refresh.gathered_all) {
        note_suspect_objects(&refresh, true);
        tl_i_gather_in_place(&colliders->builder, &refresh.visit.layer, tl_i_everywhere());
    }
    if (state->noted.count != count)
        tidy_noted_objects(&state->noted);
    rebuild_noted_objects(&refresh, true);
    rebuild_noted_objects(&refresh, false);
    drop_emptied_regions(colliders, state);
    state->noted.count = 0;
    state->unbuilt = colliders->builder.failed;
}
