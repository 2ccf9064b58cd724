/* Keeps a level's colliders up to date as it is edited.
 *
 * A layer's regions are those baked into the file, with those built since laid over them. An update
 * reads the change feed and looks at the regions near each change. Each region has a "stamp": a
 * hash of how the cells that it depends on differ from the file's. It is built again only if its
 * stamp has changed, so many edits in one place cost one build. When the stamp is back at 0, as
 * after an undo, the built region is dropped and the baked one shows again.
 *
 * Running out of memory leaves every structure valid, and the next update carries on.
 */
#include "internal.h"

#include <string.h>

static tl_i_collision_layer *collision_layer(tl_colliders *colliders, tl_layer layer) {
    return (tl_i_collision_layer *)colliders->layers.items + (layer - 1);
}

static void drop_built_regions(tl_colliders *colliders, tl_i_collision_layer *state) {
    const tl_allocator *allocator = &colliders->builder.allocator;
    for (uint32_t i = 0; i < state->built.count; i++)
        tl_i_resize(allocator, ((tl_i_built_region *)state->built.items)[i].words, 0);
    tl_i_resize(allocator, state->built.items, 0);
    memset(&state->built, 0, sizeof state->built);
}

static void drop_collision_layers(tl_colliders *colliders) {
    for (; colliders->layers.count; colliders->layers.count--)
        drop_built_regions(colliders, collision_layer(colliders, colliders->layers.count));
}

/* Starts afresh after a reload, and takes in the layers that are new. */
static bool track_layers(tl_colliders *colliders) {
    const tl_level *level = colliders->level;
    colliders->builder.failed = false;
    if (colliders->checksum != level->file->checksum || colliders->map_index != level->map_index) {
        drop_collision_layers(colliders);
        colliders->checksum = level->file->checksum;
        colliders->map_index = level->map_index;
        colliders->revision = tl_revision(level);
        colliders->reloaded = true;
    }
    if (!tl_i_reserve(&colliders->builder, &colliders->layers, level->layer_count,
                      sizeof(tl_i_collision_layer)))
        return false;
    while (colliders->layers.count < level->layer_count) {
        const tl_layer number = ++colliders->layers.count;
        const tl_collision_rule_record *rule = tl_i_layer_rule(level, number);
        tl_i_collision_layer *state = collision_layer(colliders, number);
        memset(state, 0, sizeof *state);
        state->traits = state->compiled = rule->traits;
        state->baked = rule->items;
        state->stale = true;
        if (state->traits)
            state->to_world = tl_i_layer_to_world(level, number);
    }
    return true;
}

/* ---- Rebuilding ---- */

typedef struct layer_refresh {
    tl_colliders *colliders;
    tl_i_collision_layer *state;
    bool as_baked; /* with no edits, its regions are the file's */
    tl_i_solid_layer layer;
} layer_refresh;

static void report_region(tl_colliders *colliders, tl_layer layer, tl_cell at) {
    const tl_region region = {layer, at.x, at.y};
    *TL_I_APPEND(&colliders->builder, &colliders->changed, tl_region) = region;
}

static void report_layer(tl_colliders *colliders, tl_layer layer) {
    const tl_rect all = tl_i_regions_of(tl_i_all_cells(), 0);
    tl_cell at = {all.x, all.y};
    for (; tl_i_seek_region(colliders->level->file, collision_layer(colliders, layer), all, &at);
         at.x++)
        report_region(colliders, layer, at);
}

typedef struct object_gathering {
    tl_i_visit visit; /* first, so that a visit leads back here */
    tl_i_builder *builder;
} object_gathering;

static void gather_object_polygon(tl_i_visit *visit, const tl_i_polygon *baked) {
    tl_i_builder *builder = ((object_gathering *)visit)->builder;
    tl_i_polygon polygon = *baked;
    if (!tl_i_normalize_polygon(&polygon))
        return;
    *TL_I_APPEND(builder, &builder->polygons, tl_i_polygon) = polygon;
    if (!visit->layer.occluders)
        tl_i_put_polygon(builder, &polygon);
}

static void rebuild_object_pass(const layer_refresh *refresh, bool occluders) {
    const tl_box everything = {-1e15, -1e15, 1e15, 1e15}; /* wider than the lattice */
    tl_i_builder *builder = &refresh->colliders->builder;
    object_gathering gathering;
    memset(&gathering, 0, sizeof gathering);
    gathering.builder = builder;
    gathering.visit.layer = refresh->layer;
    gathering.visit.layer.occluders = occluders;
    gathering.visit.box = everything;
    gathering.visit.on_polygon = gather_object_polygon;
    builder->polygons.count = 0;
    tl_i_visit_objects(&gathering.visit);
    tl_i_expose_edges(builder);
    tl_i_link_edges(builder, tl_i_outline_kind(occluders));
}

/* Draws an object layer's outlines again, round the baked polygons of the objects that are left. */
static void rebuild_objects(const layer_refresh *refresh) {
    tl_i_start_items(&refresh->colliders->builder);
    rebuild_object_pass(refresh, false);
    rebuild_object_pass(refresh, true);
}

static uint64_t stamp_of_objects(const tl_i_solid_layer *layer) {
    const tl_span objects = TL_SPAN(layer->level->file, objects, layer->record->items);
    uint64_t stamp = 0;
    for (uint32_t i = 0; layer->level->overlay && i < objects.count; i++)
        if (tl_i_standing_of(layer->level, objects.first + i) != TL_I_IN_PLACE)
            stamp = layer->level->revision;
    return tl_objects_in_layer(layer->level, layer->number).count > objects.count
               ? layer->level->revision
               : stamp;
}

/* Each chunk's own stamp is weighted by an odd number that depends on its place. */
static uint64_t stamp_of_cells(const tl_i_solid_layer *layer, tl_cell region, int32_t margin) {
    const int32_t reach = 2 * margin;
    const tl_rect cells = {region.x * TL_REGION_SIZE - reach, region.y * TL_REGION_SIZE - reach,
                           TL_REGION_SIZE + 2 * reach, TL_REGION_SIZE + 2 * reach};
    const tl_rect chunks = tl_i_chunks_of(cells);
    uint64_t stamp = 0;
    for (int32_t y = chunks.y; y < chunks.y + chunks.height; y++)
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++)
            stamp += tl_i_chunk_at(layer->level, layer->number, x, y).stamp *
                     (2 * (uint64_t)tl_i_chunk_hash(x, y, 0) + 1);
    return stamp;
}

/* A hash of the edits that a region depends on. It is 0 where the file's region will do. */
static uint64_t region_stamp(const layer_refresh *refresh, tl_cell region) {
    const uint64_t stamp = refresh->layer.record->kind == TL_OBJECT_LAYER
                               ? stamp_of_objects(&refresh->layer)
                               : stamp_of_cells(&refresh->layer, region, refresh->state->margin);
    return refresh->as_baked ? stamp : stamp + 1;
}

/* Keeps the builder's words as the region at `index` of the built ones, which may be a new one. */
static void keep_region(layer_refresh *refresh, uint32_t index, bool is_new,
                        tl_i_built_region region) {
    tl_i_builder *builder = &refresh->colliders->builder;
    tl_i_list *list = &refresh->state->built;
    const size_t size = builder->words.count * sizeof(uint32_t);
    if (builder->failed || !tl_i_reserve(builder, list, list->count + is_new, sizeof region))
        return;
    tl_i_built_region *place = (tl_i_built_region *)list->items + index;
    TL_I_ASSERT(region.stamp != 0 && index < list->capacity);
    region.count = builder->words.count;
    region.words = (uint32_t *)tl_i_resize(&builder->allocator, is_new ? NULL : place->words, size);
    if (size && !region.words) {
        builder->failed = true;
        return;
    }
    if (size)
        memcpy(region.words, builder->words.items, size);
    if (is_new)
        memmove(place + 1, place, (list->count++ - index) * sizeof region);
    *place = region;
}

/* Builds a region again if its stamp has changed, and reports it if its shapes have. */
static void refresh_region(layer_refresh *refresh, tl_cell at) {
    tl_colliders *colliders = refresh->colliders;
    tl_i_builder *builder = &colliders->builder;
    tl_i_list *list = &refresh->state->built;
    tl_i_built_region *built = (tl_i_built_region *)list->items;
    const tl_i_places places = tl_i_built_places(refresh->state);
    const uint32_t index = tl_i_place_bound(&places, at);
    const bool is_new = index == list->count || built[index].x != at.x || built[index].y != at.y;
    const tl_i_built_region region = {at.x, at.y, NULL, 0, region_stamp(refresh, at)};
    if (builder->failed || region.stamp == (is_new ? 0 : built[index].stamp))
        return;

    if (refresh->layer.record->kind == TL_OBJECT_LAYER)
        rebuild_objects(refresh);
    else
        tl_i_build_cells(builder, &refresh->layer, at);
    const tl_i_items old = tl_i_region_items(colliders->level->file, refresh->state, at);
    if (!builder->failed &&
        !tl_i_same_shapes(colliders->level->file, old, tl_i_built_items(builder)))
        report_region(colliders, refresh->layer.number, at);
    if (region.stamp) {
        keep_region(refresh, index, is_new, region);
    } else if (!builder->failed) {
        tl_i_resize(&builder->allocator, built[index].words, 0);
        memmove(built + index, built + index + 1, (--list->count - index) * sizeof *built);
    }
}

/* Refreshes the regions that depend on some cells: those with shapes now, and those with tiles. */
static void refresh_cells(layer_refresh *refresh, tl_rect cells) {
    const tl_level *level = refresh->layer.level;
    const int32_t across = TL_I_REGION_CHUNKS;
    const tl_rect regions = tl_i_regions_of(cells, 2 * refresh->state->margin);
    const tl_rect chunks = {regions.x * across, regions.y * across, regions.width * across,
                            regions.height * across};
    tl_cell at = {regions.x, regions.y};
    for (; tl_i_seek_region(level->file, refresh->state, regions, &at); at.x++)
        refresh_region(refresh, at);
    at.x = chunks.x;
    at.y = chunks.y;
    while (tl_i_seek_chunk(level, refresh->layer.number, chunks, &at)) {
        const tl_cell region = tl_i_region_of_chunk(at.x, at.y);
        refresh_region(refresh, region);
        at.x = (region.x + 1) * across;
    }
}

/* For when the feed cannot say what changed. The cost follows the edits, not the layer. */
static void refresh_edited_cells(layer_refresh *refresh) {
    const tl_level *level = refresh->layer.level;
    const tl_i_list *list = &refresh->state->built;
    for (uint32_t i = list->count; i--;) {
        const tl_i_built_region *built = (const tl_i_built_region *)list->items + i;
        const tl_cell at = {built->x, built->y};
        refresh_region(refresh, at);
    }
    if (!level->overlay)
        return;
    const tl_i_edited_layer *edited = &level->overlay->layers[refresh->layer.number - 1];
    for (uint32_t i = 0; i < edited->chunk_count; i++) {
        const tl_i_edited_chunk *chunk = &edited->chunks[i];
        if (chunk->stamp)
            refresh_cells(refresh, tl_i_part_in_chunk(tl_i_all_cells(), chunk->x, chunk->y));
    }
}

/* Brings up to date what depends on `cells`, or with NULL the whole layer. */
static void refresh_layer(tl_colliders *colliders, tl_layer number, const tl_rect *cells) {
    layer_refresh refresh;
    refresh.colliders = colliders;
    refresh.state = collision_layer(colliders, number);
    if (!refresh.state->traits)
        return;
    refresh.as_baked = refresh.state->traits == tl_i_layer_rule(colliders->level, number)->traits;
    tl_i_solid_layer_init(&refresh.layer, colliders->level, number, refresh.state->traits);
    /* Taking a large tile away reaches as far as placing it did. */
    const int32_t margin = tl_i_margin(&refresh.layer);
    if (margin > refresh.state->margin)
        refresh.state->margin = margin;

    const tl_cell only = {0, 0};
    if (refresh.layer.record->kind == TL_OBJECT_LAYER)
        refresh_region(&refresh, only);
    else if (cells || !refresh.as_baked)
        refresh_cells(&refresh, cells ? *cells : tl_i_all_cells());
    else
        refresh_edited_cells(&refresh);
}

/* ---- Updating ---- */

static void follow_changes(tl_colliders *colliders) {
    tl_change change;
    for (uint64_t revision = colliders->revision;
         !colliders->builder.failed && tl_next_change(colliders->level, &revision, &change);) {
        if (change.kind == TL_CHANGED_ALL)
            for (tl_layer number = 1; number <= colliders->layers.count; number++)
                collision_layer(colliders, number)->stale = true;
        else if (change.kind == TL_CHANGED_OBJECT && change.layer - 1 < colliders->layers.count)
            collision_layer(colliders, change.layer)->stale = true;
        else if (change.kind == TL_CHANGED_CELLS && change.layer - 1 < colliders->layers.count)
            refresh_layer(colliders, change.layer, &change.cells);
        if (!colliders->builder.failed)
            colliders->revision = revision;
    }
}

/* Applies the game's choice for a layer, and notices if the layer has moved. */
static void update_collision_layer(tl_colliders *colliders, tl_layer number) {
    tl_i_collision_layer *state = collision_layer(colliders, number);
    const uint32_t wanted = tl_collision_of(colliders, number);
    if (!state->traits && !wanted) {
        state->choice_in_force = state->chosen;
        return;
    }
    const tl_transform to_world = tl_i_layer_to_world(colliders->level, number);
    if (state->traits != wanted) {
        const tl_collision_rule_record *rule = tl_i_layer_rule(colliders->level, number);
        report_layer(colliders, number);
        if (colliders->builder.failed)
            return;
        drop_built_regions(colliders, state);
        state->traits = wanted;
        state->baked.count = state->traits == rule->traits ? rule->items.count : 0;
        state->stale = true;
        memset(&state->to_world, 0, sizeof to_world); /* so that the new regions are reported */
    }
    state->choice_in_force = state->chosen;
    if (state->stale)
        refresh_layer(colliders, number, NULL);
    const tl_transform *was = &state->to_world;
    if (was->x != to_world.x || was->y != to_world.y || was->xx != to_world.xx ||
        was->xy != to_world.xy || was->yx != to_world.yx || was->yy != to_world.yy)
        report_layer(colliders, number);
    if (!colliders->builder.failed) {
        state->stale = false;
        state->to_world = to_world;
    }
}

static int compare_changed_regions(const void *a, const void *b) {
    const tl_region *left = (const tl_region *)a, *right = (const tl_region *)b;
    if (left->layer != right->layer)
        return left->layer < right->layer ? -1 : 1;
    if (left->y != right->y)
        return left->y < right->y ? -1 : 1;
    return (left->x > right->x) - (left->x < right->x);
}

static bool colliders_lack_memory(tl_error *error) {
    return tl_i_fail(error, TL_ERROR_MEMORY, "out of memory for colliders", NULL);
}

bool tl_colliders_update(tl_colliders *colliders, tl_rebuilt *rebuilt, tl_error *error) {
    tl_i_list *changed = &colliders->changed;
    if (rebuilt)
        memset(rebuilt, 0, sizeof *rebuilt);
    if (track_layers(colliders))
        follow_changes(colliders);
    for (tl_layer number = 1; number <= colliders->layers.count; number++)
        update_collision_layer(colliders, number);
    if (colliders->builder.failed)
        return colliders_lack_memory(error);

    /* Reports each region once. After a reload `everything` says it all. */
    tl_region *regions = (tl_region *)changed->items;
    uint32_t count = 0;
    tl_i_sort(changed, sizeof *regions, compare_changed_regions);
    for (uint32_t i = 0; i < changed->count && !colliders->reloaded; i++)
        if (!count || compare_changed_regions(&regions[count - 1], &regions[i]) != 0)
            regions[count++] = regions[i];
    if (rebuilt) {
        rebuilt->everything = colliders->reloaded;
        rebuilt->regions = regions;
        rebuilt->count = count;
    }
    changed->count = 0;
    colliders->reloaded = false;
    return true;
}

tl_colliders *tl_colliders_create(const tl_level *level, tl_error *error) {
    if (!level) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "colliders need a level", NULL);
        return NULL;
    }
    tl_colliders *colliders =
        (tl_colliders *)tl_i_allocate(&level->file->allocator, sizeof *colliders, error);
    if (!colliders)
        return NULL;
    colliders->level = level;
    colliders->revision = tl_revision(level);
    colliders->builder.allocator = level->file->allocator;
    if (tl_colliders_update(colliders, NULL, error))
        return colliders;
    tl_colliders_destroy(colliders);
    return NULL;
}

void tl_colliders_destroy(tl_colliders *colliders) {
    if (!colliders)
        return;
    const tl_allocator allocator = colliders->builder.allocator;
    drop_collision_layers(colliders);
    tl_i_release_builder(&colliders->builder);
    tl_i_resize(&allocator, colliders->layers.items, 0);
    tl_i_resize(&allocator, colliders->changed.items, 0);
    tl_i_resize(&allocator, colliders, 0);
}

bool tl_set_collision(tl_colliders *colliders, tl_layer layer, uint32_t collision,
                      tl_error *error) {
    const uint32_t kind = tl_i_layer(colliders->level, layer)->kind;
    collision = tl_i_layer_traits(collision);
    if (kind != TL_TILE_LAYER && kind != TL_OBJECT_LAYER && collision)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "only tile and object layers can collide", NULL);
    if (!track_layers(colliders))
        return colliders_lack_memory(error);
    if (layer - 1 < colliders->layers.count) {
        collision_layer(colliders, layer)->wanted = collision;
        collision_layer(colliders, layer)->chosen = true;
    }
    return true;
}

uint32_t tl_collision_of(const tl_colliders *colliders, tl_layer layer) {
    const tl_i_collision_layer *state = tl_i_collision_layer_of(colliders, layer);
    return state->chosen ? state->wanted
                         : tl_i_edited_traits(colliders->level, layer, state->compiled);
}
