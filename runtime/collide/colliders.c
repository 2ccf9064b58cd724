/* Keeps a level's colliders up to date as it is edited.
 *
 * A layer's regions are those baked into the file, with those built since laid over them. An update
 * reads the change feed and looks at the regions near each change. Each region has a "stamp": a
 * hash of how the cells that it depends on differ from the file's. It is built again only if its
 * stamp has changed, so many edits in one place cost one build. When the stamp is back at 0, as
 * after an undo, the built region is dropped and the baked one shows again. Object
 * layers are left to follow_objects.c.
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
    tl_i_resize(allocator, state->noted.items, 0);
    memset(&state->built, 0, sizeof state->built);
    memset(&state->noted, 0, sizeof state->noted);
    state->emptied = 0;
}

static void drop_collision_layers(tl_colliders *colliders) {
    for (; colliders->layers.count; colliders->layers.count--)
        drop_built_regions(colliders, collision_layer(colliders, colliders->layers.count));
}

/* Makes a layer's regions the baked ones, if any were baked for these traits. */
static void start_collision_layer(const tl_level *level, tl_layer number,
                                  tl_i_collision_layer *state, uint32_t traits) {
    const tl_span none = {0, 0};
    const tl_collision_rule_record *rule = tl_i_layer_rule(level, number);
    state->of_objects = tl_i_layer(level, number)->kind == TL_OBJECT_LAYER;
    if (state->of_objects && rule->traits)
        rule = tl_i_rule(level->file, TL_RULE_LAYR_OBJECTS, level->map.layers.first + number - 1);
    state->traits = traits;
    state->baked = traits == rule->traits ? rule->items : none;
    state->unbuilt = traits != rule->traits;
    state->stale = true;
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
        tl_i_collision_layer *state = collision_layer(colliders, number);
        memset(state, 0, sizeof *state);
        state->compiled = tl_i_layer_rule(level, number)->traits;
        start_collision_layer(level, number, state, state->compiled);
        if (state->traits)
            state->to_world = tl_i_layer_to_world(level, number);
    }
    return true;
}

/* ---- Rebuilding ---- */

typedef struct layer_refresh {
    tl_colliders *colliders;
    tl_i_collision_layer *state;
    bool as_baked;    /* with no edits, its regions are the file's */
    bool skips_built; /* those regions are known to be up to date */
    tl_i_solid_layer layer;
} layer_refresh;

void tl_i_report_region(tl_colliders *colliders, tl_layer layer, tl_cell at) {
    const tl_region region = {layer, at.x, at.y};
    *TL_I_APPEND(&colliders->builder, &colliders->changed, tl_region) = region;
}

static void report_layer(tl_colliders *colliders, tl_layer layer) {
    const tl_rect all = tl_i_regions_of(tl_i_all_cells(), 0);
    tl_cell at = {all.x, all.y};
    for (; tl_i_seek_region(colliders->level->file, collision_layer(colliders, layer), all, &at);
         at.x++)
        tl_i_report_region(colliders, layer, at);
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
    const uint64_t stamp = stamp_of_cells(&refresh->layer, region, refresh->state->margin);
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
    if (!is_new && refresh->skips_built)
        return;
    const tl_i_built_region region = {at.x, at.y, NULL, 0, 0, region_stamp(refresh, at), false};
    if (builder->failed || region.stamp == (is_new ? 0 : built[index].stamp))
        return;

    tl_i_build_cells(builder, &refresh->layer, at);
    const tl_i_items old = tl_i_region_items(colliders->level->file, refresh->state, at);
    if (!builder->failed &&
        !tl_i_same_shapes(colliders->level->file, old, tl_i_built_items(builder)))
        tl_i_report_region(colliders, refresh->layer.number, at);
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
    refresh->skips_built = true;
    const tl_i_edited_layer *edited = &level->overlay->layers[refresh->layer.number - 1];
    for (uint32_t i = 0; i < edited->chunk_count; i++) {
        const tl_i_edited_chunk *chunk = &edited->chunks[i];
        if (chunk->stamp)
            refresh_cells(refresh, tl_i_part_in_chunk(tl_i_all_cells(), chunk->x, chunk->y));
    }
}

/* Brings up to date what depends on `cells`, or with NULL the whole tile layer. */
static void refresh_layer(tl_colliders *colliders, tl_layer number, const tl_rect *cells) {
    layer_refresh refresh;
    refresh.colliders = colliders;
    refresh.state = collision_layer(colliders, number);
    refresh.skips_built = false;
    if (!refresh.state->traits || refresh.state->of_objects)
        return;
    refresh.as_baked = refresh.state->traits == tl_i_layer_rule(colliders->level, number)->traits;
    tl_i_solid_layer_init(&refresh.layer, colliders->level, number, refresh.state->traits);
    /* Taking a large tile away reaches as far as placing it did. */
    const int32_t margin = tl_i_margin(&refresh.layer);
    if (margin > refresh.state->margin)
        refresh.state->margin = margin;

    if (cells || !refresh.as_baked)
        refresh_cells(&refresh, cells ? *cells : tl_i_all_cells());
    else
        refresh_edited_cells(&refresh);
}

/* ---- Updating ---- */

static void follow_change(tl_colliders *colliders, const tl_change *change) {
    if (change->kind == TL_CHANGED_ALL)
        for (tl_layer number = 1; number <= colliders->layers.count; number++)
            collision_layer(colliders, number)->stale = true;
    if (!tl_i_collision_layer_of(colliders, change->layer)->traits)
        return;
    tl_i_collision_layer *state = collision_layer(colliders, change->layer);
    if (change->kind == TL_CHANGED_OBJECT && state->of_objects)
        tl_i_note_object(colliders, state, change->object, false);
    else if (change->kind == TL_CHANGED_CELLS)
        refresh_layer(colliders, change->layer, &change->cells);
}

static void follow_changes(tl_colliders *colliders) {
    tl_change change;
    for (uint64_t revision = colliders->revision;
         !colliders->builder.failed && tl_next_change(colliders->level, &revision, &change);) {
        follow_change(colliders, &change);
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
    /* After a restore, the number of an added layer may stand for one of the other kind. */
    const bool of_objects = tl_i_layer(colliders->level, number)->kind == TL_OBJECT_LAYER;
    if (state->traits != wanted || state->of_objects != of_objects) {
        report_layer(colliders, number);
        if (colliders->builder.failed)
            return;
        drop_built_regions(colliders, state);
        start_collision_layer(colliders->level, number, state, wanted);
        memset(&state->to_world, 0, sizeof to_world); /* so that the new regions are reported */
    }
    state->choice_in_force = state->chosen;
    if (state->traits && of_objects)
        tl_i_refresh_objects(colliders, state, number);
    else if (state->stale)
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
    if (rebuilt)
        memset(rebuilt, 0, sizeof *rebuilt);
    if (!colliders)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "no colliders", NULL);
    tl_i_list *changed = &colliders->changed;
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
    for (uint32_t i = 0; i < colliders->spare_regions.count; i++)
        tl_i_resize(&allocator, ((tl_i_built_region *)colliders->spare_regions.items)[i].words, 0);
    tl_i_resize(&allocator, colliders->spare_regions.items, 0);
    tl_i_resize(&allocator, colliders->new_regions.items, 0);
    tl_i_resize(&allocator, colliders, 0);
}

bool tl_set_collision(tl_colliders *colliders, tl_layer layer, uint32_t collision,
                      tl_error *error) {
    if (!colliders)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "no colliders", NULL);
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
    if (!colliders)
        return 0;
    const tl_i_collision_layer *state = tl_i_collision_layer_of(colliders, layer);
    return state->chosen ? state->wanted
                         : tl_i_edited_traits(colliders->level, layer, state->compiled);
}
