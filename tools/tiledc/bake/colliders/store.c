/* Takes runs of items from a baker, and stores them for the CSHP section. Runs are looked up by a
 * hash of their words, so that equal regions, and tiles with equal shapes, share one copy. */
#include "bake/colliders/colliders.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void destroy_baker(void *baker) {
    tl_i_baker_destroy(baker);
}

tl_i_baker *new_baker(const collider_store *store, const tl_file *draft, cleanup **release) {
    const baked_colliders *baked = &store->baked;
    tl_i_baker *baker =
        tl_i_baker_create(&(tl_i_baker_desc){.draft = draft,
                                             .rules = baked->rules.items,
                                             .rule_count = (uint32_t)baked->rules.count,
                                             .words = baked->words.items,
                                             .word_count = (uint32_t)baked->words.count,
                                             .sweep = split_into_trapezoids});
    if (!baker)
        fail(NOWHERE, "out of memory for colliders");
    *release = add_cleanup(destroy_baker, baker);
    return baker;
}

tl_i_item_run checked_run(tl_i_item_run run) {
    if (run.failed)
        fail(NOWHERE, "out of memory for colliders");
    return run;
}

static void append_words(word_array *to, const uint32_t *words, size_t count) {
    ARRAY_RESERVE(*to, to->count + count);
    memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += count;
}

static tl_span store_run(word_array *stored, table *runs, const uint32_t *words, uint32_t count) {
    if (count == 0)
        return (tl_span){0, 0};
    const size_t size = count * sizeof *words;
    const uint64_t hash = XXH3_64bits(words, size);
    bool added;
    table_value *first = table_put(runs, &hash, sizeof hash, &added);
    if (added || count > stored->count - first->number ||
        memcmp(stored->items + first->number, words, size) != 0) {
        if (stored->count + count > UINT32_MAX / sizeof *words)
            fail(NOWHERE, "the level would be larger than the format's limit of 4 GiB");
        first->number = stored->count;
        append_words(stored, words, count);
    }
    return (tl_span){(uint32_t)first->number, count};
}

tl_span store_items(collider_store *store, tl_i_item_run run) {
    return store_run(&store->baked.words, &store->runs, run.words, run.count);
}

static tl_span store_pattern(void *context, const uint32_t *words, uint32_t count) {
    collider_store *store = context;
    return store_run(&store->baked.patterns, &store->pattern_runs, words, count);
}

tl_span store_region_items(collider_store *store, tl_i_baker *baker, tl_i_item_run run) {
    return store_items(store, checked_run(tl_i_share_patterns(baker, run, store_pattern, store)));
}
