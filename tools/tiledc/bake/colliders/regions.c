/* The stage that bakes colliders.
 *
 * It stores the rules first, since the runtime's builder reads them. It then lists the regions of
 * every collision layer and bakes them in parallel. They are stored in the order of that list, so
 * the bytes do not depend on the threads.
 */
#include "bake/colliders/colliders.h"

#include "support/parallel.h"

enum { REGIONS_IN_TASK = 32 };

typedef struct region_job {
    uint32_t map;
    tl_layer layer;
    uint32_t rule; /* the index of that layer's */
    tl_cell at;
    uint32_t *words, count; /* the result */
} region_job;

typedef struct region_baking {
    const document *doc;
    const tl_file *draft;
    collider_store store;
    ARRAY(region_job) jobs; /* by map, layer, y and x */
} region_baking;

static tl_i_baker *new_region_baker(const region_baking *work, cleanup **release) {
    const baked_colliders *baked = &work->store.baked;
    tl_i_baker *baker = new_baker(work->draft, release);
    tl_i_baker_use_rules(baker, baked->rules.items, (uint32_t)baked->rules.count,
                         baked->words.items, (uint32_t)baked->words.count);
    return baker;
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
        ARRAY_ADD(places,
                  tl_i_region_of_chunk(holder->chunks.items[i].x, holder->chunks.items[i].y));
    ARRAY_SORT(places, compare_places);
    for (size_t i = 0; i < places.count; i++) {
        job.at = places.items[i];
        if (i == 0 || compare_places(&places.items[i - 1], &job.at) != 0)
            ARRAY_ADD(work->jobs, job);
    }
}

static void list_regions(region_baking *work) {
    cleanup *release;
    tl_i_baker *baker = new_region_baker(work, &release);
    for (uint32_t i = 0; i < work->doc->maps.count; i++) {
        const map *owner = work->doc->maps.items[i];
        const tl_level *level = tl_i_baker_use_map(baker, i);
        for (tl_layer number = 1; number <= owner->layers.count; number++) {
            const tl_collision_rule_record *found = tl_i_layer_rule(level, number);
            if (!found->traits)
                continue;
            const region_job job = {.map = i,
                                    .layer = number,
                                    .rule = (uint32_t)(found - work->store.baked.rules.items)};
            list_layer_regions(work, &owner->layers.items[number - 1], job);
        }
    }
    run_cleanup(release);
}

static void bake_region(const region_baking *work, tl_i_baker *baker, region_job *job) {
    const tl_level *level = tl_i_baker_use_map(baker, job->map);
    tl_i_begin_run(baker);
    if (work->doc->maps.items[job->map]->layers.items[job->layer - 1].kind == TL_OBJECT_LAYER)
        bake_object_layer(baker, level, job->layer);
    else
        tl_i_bake_cells(baker, job->layer, job->at);
    const tl_i_items items = end_run(baker);
    job->count = tl_i_word_count(items);
    if (job->count)
        job->words = copy_bytes(items.next, job->count * sizeof *job->words);
}

static void run_region_task(void *context, size_t task) {
    region_baking *work = context;
    const size_t first = task * REGIONS_IN_TASK;
    cleanup *release;
    tl_i_baker *baker = new_region_baker(work, &release);
    for (size_t i = first; i < work->jobs.count && i < first + REGIONS_IN_TASK; i++)
        bake_region(work, baker, &work->jobs.items[i]);
    run_cleanup(release);
}

static void store_region(collider_store *store, tl_i_baker *baker, const region_job *job) {
    const tl_span items =
        store_region_items(store, baker, (tl_i_items){job->words, job->words + job->count});
    tl_span *regions = &store->baked.rules.items[job->rule].items;
    if (regions->count++ == 0)
        regions->first = (uint32_t)store->baked.regions.count;
    ARRAY_ADD(store->baked.regions, (tl_region_record){job->at.x, job->at.y, items});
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
    tl_i_baker *baker = new_baker(draft, &release);
    for (size_t i = 0; i < work->jobs.count; i++)
        if (work->jobs.items[i].count)
            store_region(&work->store, baker, &work->jobs.items[i]);
    run_cleanup(release);
    doc->colliders = &work->store.baked;
}
