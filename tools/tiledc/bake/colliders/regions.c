/* The stage that bakes colliders.
 *
 * It stores the rules first, since the runtime's builder reads them. It then lists the regions of
 * every collision layer and bakes them in parallel. They are stored in the order of that list, so
 * the bytes do not depend on the threads.
 */
#include "bake/colliders/colliders.h"

#include "support/parallel.h"

#include "tiledc/collide.h"

#include <math.h>
#include <stdlib.h>

enum { REGIONS_IN_TASK = 32 };

typedef struct region_job {
    uint32_t map;
    tl_layer layer;
    uint32_t index; /* of that layer in LAYR */
    tl_cell at;
    uint32_t *words, count; /* the result, with the next */
    tl_region_record *objects;
    uint32_t object_count;
} region_job;

typedef struct region_baking {
    const document *doc;
    const tl_file *draft;
    collider_store store;
    ARRAY(region_job) jobs; /* by map, layer, y and x */
} region_baking;

static int compare_rule_key(const void *key, const void *entry) {
    return COMPARE(*(const uint32_t *)key, ((const tl_collision_rule_record *)entry)->key);
}

/* NULL if the layer has no such rule. */
static tl_collision_rule_record *find_layer_rule(const baked_colliders *baked, uint32_t subject,
                                                 uint32_t index) {
    const uint32_t key = index * TL_RULE_SUBJECTS + subject;
    return baked->rules.count ? bsearch(&key, baked->rules.items, baked->rules.count,
                                        sizeof *baked->rules.items, compare_rule_key)
                              : NULL;
}

static int32_t region_line(int32_t chunk) {
    return (int32_t)floor((double)chunk * TL_CHUNK_SIZE / TL_REGION_SIZE);
}

static int compare_places(const void *a, const void *b) {
    const tl_cell *left = a, *right = b;
    return left->y != right->y ? COMPARE(left->y, right->y) : COMPARE(left->x, right->x);
}

/* Adds a copy of `job` for each region in which a layer has something. */
static void list_layer_regions(region_baking *work, const layer *holder, region_job job) {
    ARRAY(tl_cell) places = {0};
    if (holder->kind == TL_OBJECT_LAYER)
        ARRAY_ADD(places, (tl_cell){0, 0});
    for (size_t i = 0; i < holder->chunks.count; i++)
        ARRAY_ADD(places, (tl_cell){region_line(holder->chunks.items[i].x),
                                    region_line(holder->chunks.items[i].y)});
    ARRAY_SORT(places, compare_places);
    for (size_t i = 0; i < places.count; i++) {
        job.at = places.items[i];
        if (i == 0 || compare_places(&places.items[i - 1], &job.at) != 0)
            ARRAY_ADD(work->jobs, job);
    }
}

static void list_regions(region_baking *work) {
    for (uint32_t i = 0; i < work->doc->maps.count; i++) {
        const map *owner = work->doc->maps.items[i];
        const uint32_t first = TL_RECORD(work->draft, maps, i)->layers.first;
        for (tl_layer number = 1; number <= owner->layers.count; number++) {
            const region_job job = {.map = i, .layer = number, .index = first + number - 1};
            if (find_layer_rule(&work->store.baked, TL_RULE_LAYR, job.index))
                list_layer_regions(work, &owner->layers.items[number - 1], job);
        }
    }
}

static void bake_region(tl_i_baker *baker, region_job *job) {
    tl_i_baker_use_map(baker, job->map);
    const tl_i_item_run run = checked_run(tl_i_bake_region(baker, job->layer, job->at));
    job->count = run.count;
    job->object_count = run.object_count;
    if (run.count)
        job->words = copy_bytes(run.words, run.count * sizeof *run.words);
    if (run.object_count)
        job->objects = copy_bytes(run.objects, run.object_count * sizeof *run.objects);
}

static void run_region_task(void *context, size_t task) {
    region_baking *work = context;
    const size_t first = task * REGIONS_IN_TASK;
    cleanup *release;
    tl_i_baker *baker = new_baker(&work->store, work->draft, &release);
    for (size_t i = first; i < work->jobs.count && i < first + REGIONS_IN_TASK; i++)
        bake_region(baker, &work->jobs.items[i]);
    run_cleanup(release);
}

/* `first` is where the layer's run lies in CSHP. */
static void store_object_regions(baked_colliders *baked, const region_job *job, uint32_t first) {
    find_layer_rule(baked, TL_RULE_LAYR_OBJECTS, job->index)->items =
        (tl_span){(uint32_t)baked->object_regions.count, job->object_count};
    for (uint32_t i = 0; i < job->object_count; i++) {
        job->objects[i].items.first += first;
        ARRAY_ADD(baked->object_regions, job->objects[i]);
    }
}

static void store_region(collider_store *store, tl_i_baker *baker, const region_job *job) {
    const tl_span items =
        store_region_items(store, baker, (tl_i_item_run){.words = job->words, .count = job->count});
    tl_span *regions = &find_layer_rule(&store->baked, TL_RULE_LAYR, job->index)->items;
    if (regions->count++ == 0)
        regions->first = (uint32_t)store->baked.regions.count;
    ARRAY_ADD(store->baked.regions, (tl_region_record){job->at.x, job->at.y, items});
    if (job->object_count)
        store_object_regions(&store->baked, job, items.first);
    discard(job->words, job->count * sizeof *job->words);
}

void bake_colliders(document *doc, const tl_file *draft) {
    region_baking *work = NEW(region_baking);
    work->doc = doc;
    work->draft = draft;
    bake_collision_rules(&work->store, doc, draft);
    list_regions(work);
    parallel_for("colliders", (work->jobs.count + REGIONS_IN_TASK - 1) / REGIONS_IN_TASK,
                 run_region_task, work);
    cleanup *release;
    tl_i_baker *baker = new_baker(&work->store, draft, &release);
    for (size_t i = 0; i < work->jobs.count; i++)
        if (work->jobs.items[i].count)
            store_region(&work->store, baker, &work->jobs.items[i]);
    run_cleanup(release);
    doc->colliders = &work->store.baked;
}
