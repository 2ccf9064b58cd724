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

typedef struct bakery {
    tl_file file;
    ARRAY(baked_region) regions; /* by map, layer, y and x */
} bakery;

static int compare_places(const void *a, const void *b) {
    const tl_cell *left = a, *right = b;
    return left->y != right->y ? COMPARE(left->y, right->y) : COMPARE(left->x, right->x);
}

static void list_regions(bakery *work, const tl_level *level, tl_layer number) {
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
    bakery *work = context;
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

static void write_region(output *out, const tl_file *file, const baked_region *region) {
    const uint32_t index = TL_RECORD(file, maps, region->map)->layers.first + region->layer - 1;
    const ptrdiff_t rule_index =
        tl_i_rule(file, TL_RULE_LAYR, index) - TL_RECORD(file, collision_rules, 0);
    const tl_region_record record = {region->at.x, region->at.y,
                                     OUTPUT_SHARE(out, shapes, region->words, region->count)};
    const tl_span added = OUTPUT_ADD(out, regions, &record, 1);
    tl_span *items = &OUTPUT_AT(out, collision_rules, rule_index)->items;
    if (items->count++ == 0)
        items->first = added.first;
    discard(region->words, region->count * sizeof(uint32_t));
}

void write_colliders(output *out) {
    write_collision_rules(out);
    bakery work = {.file = output_view(out)};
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
            write_region(out, &work.file, &work.regions.items[i]);
}
