/* Bakes the regions of the collision layers, with the code that rebuilds them after an edit. */
#include "bake/colliders/colliders.h"

#include "support/memory.h"
#include "support/parallel.h"

enum { REGIONS_IN_TASK = 32 };

typedef struct baked_region {
    uint32_t map;
    tl_layer layer;
    tl_cell at;
    uint32_t *words, count;
} baked_region;

typedef struct region_baker {
    tl_file file;
    ARRAY(baked_region) regions; /* by map, layer, y and x */
} region_baker;

static int compare_places(const void *a, const void *b) {
    const tl_cell *left = a, *right = b;
    return left->y != right->y ? COMPARE(left->y, right->y) : COMPARE(left->x, right->x);
}

static void list_regions(region_baker *work, const tl_level *level, tl_layer number) {
    const tl_layer_record *record = tl_i_layer(level, number);
    ARRAY(tl_cell) places = {0};
    if (record->kind == TL_OBJECT_LAYER)
        ARRAY_ADD(places, (tl_cell){0, 0});
    for (uint32_t i = 0; record->kind == TL_TILE_LAYER && i < record->items.count; i++) {
        const tl_chunk_record *chunk = TL_RECORD(level->file, chunks, record->items.first + i);
        ARRAY_ADD(places, tl_i_region_of_chunk(chunk->x, chunk->y));
    }
    ARRAY_SORT(places, compare_places);
    for (size_t i = 0; i < places.count; i++)
        if (i == 0 || compare_places(&places.items[i - 1], &places.items[i]) != 0)
            ARRAY_ADD(
                work->regions,
                (baked_region){.map = level->map_index, .layer = number, .at = places.items[i]});
}

static void bake_regions(void *context, size_t task) {
    region_baker *work = context;
    cleanup *release;
    tl_i_builder *builder = new_builder(&release);
    for (size_t i = task * REGIONS_IN_TASK; i < work->regions.count && i / REGIONS_IN_TASK == task;
         i++) {
        baked_region *region = &work->regions.items[i];
        tl_level level;
        tl_i_solid_layer solid;
        tl_i_level_init(&level, &work->file, region->map);
        tl_i_solid_layer_init(&solid, &level, region->layer,
                              tl_i_layer_rule(&level, region->layer)->traits);
        if (solid.record->kind == TL_OBJECT_LAYER)
            build_objects(builder, &solid);
        else
            tl_i_build_cells(builder, &solid, region->at);
        check_builder(builder);
        region->count = builder->words.count;
        if (region->count)
            region->words = copy_bytes(builder->words.items, region->count * sizeof(uint32_t));
    }
    run_cleanup(release);
}

static void store_region(collider_store *store, const tl_file *file, const baked_region *region) {
    const uint32_t index = TL_RECORD(file, maps, region->map)->layers.first + region->layer - 1;
    const ptrdiff_t rule_index = tl_i_rule(file, TL_RULE_LAYR, index) - store->baked.rules.items;
    tl_span *regions = &store->baked.rules.items[rule_index].items;
    if (regions->count++ == 0)
        regions->first = (uint32_t)store->baked.regions.count;
    ARRAY_ADD(store->baked.regions,
              (tl_region_record){region->at.x, region->at.y,
                                 store_items(store, region->words, region->count)});
    discard(region->words, region->count * sizeof(uint32_t));
}

void bake_colliders(document *doc, const tl_file *draft) {
    collider_store *store = NEW(collider_store);
    baked_colliders *baked = &store->baked;
    bake_collision_rules(store, doc, draft);
    region_baker work = {
        .file = tl_i_file_with_rules(draft, baked->rules.items, (uint32_t)baked->rules.count,
                                     baked->words.items, (uint32_t)baked->words.count)};
    for (uint32_t i = 0; i < TL_COUNT(&work.file, maps); i++) {
        tl_level level;
        tl_i_level_init(&level, &work.file, i);
        for (tl_layer number = 1; number <= level.layer_count; number++)
            if (tl_i_layer_rule(&level, number)->traits)
                list_regions(&work, &level, number);
    }
    parallel_for("colliders", (work.regions.count + REGIONS_IN_TASK - 1) / REGIONS_IN_TASK,
                 bake_regions, &work);
    for (size_t i = 0; i < work.regions.count; i++)
        if (work.regions.items[i].count)
            store_region(store, &work.file, &work.regions.items[i]);
    doc->colliders = baked;
}
