/* Takes runs of items from a baker, and stores them for the CSHP section. Runs are looked up by a
 * hash of their words, so that equal regions, and tiles with equal shapes, share one copy. */
#include "bake/colliders/colliders.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST_UNSHARED_POINTS = 8 }; /* a shorter outline is not worth a pattern */

static void destroy_baker(void *baker) {
    tl_i_baker_destroy(baker);
}

tl_i_baker *new_baker(const tl_file *draft, cleanup **release) {
    tl_i_baker *baker = tl_i_baker_create(draft);
    if (!baker)
        fail(NOWHERE, "out of memory for colliders");
    *release = add_cleanup(destroy_baker, baker);
    return baker;
}

tl_i_items end_run(tl_i_baker *baker) {
    tl_i_items items;
    if (!tl_i_end_run(baker, &items))
        fail(NOWHERE, "out of memory for colliders");
    return items;
}

static void append_words(word_array *to, const uint32_t *words, size_t count) {
    ARRAY_RESERVE(*to, to->count + count);
    memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += count;
}

static tl_span store_run(word_array *stored, table *runs, tl_i_items items) {
    const uint32_t *words = items.next, count = tl_i_word_count(items);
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

tl_span store_items(collider_store *store, tl_i_items items) {
    return store_run(&store->baked.words, &store->runs, items);
}

/* ---- Patterns ---- */

static tl_span store_pattern(collider_store *store, tl_i_items items) {
    return store_run(&store->baked.patterns, &store->pattern_runs, items);
}

/* Adds a copies item to the region in hand. `start` is its head and its offsets. */
static void add_copies(collider_store *store, tl_i_items start, tl_span pattern) {
    append_words(&store->rewritten, start.next, tl_i_word_count(start));
    ARRAY_ADD(store->rewritten, pattern.first);
    ARRAY_ADD(store->rewritten, pattern.count);
}

/* Round tiles that overlap have one outline for each clump, and the same clumps recur all over a
 * forest. So such an outline is moved to the origin, and becomes a single copy of a pattern. */
static void add_outline_as_copy(collider_store *store, tl_i_baker *baker, const tl_i_item *item) {
    const tl_point first = tl_i_item_point(item->head, item->points, 0);
    const tl_point offset = {floor(first.x), floor(first.y)};
    const uint32_t flags = item->head & (TL_ITEM_CLOSED | TL_ITEM_ONE_WAY | TL_ITEM_THIN);
    store->points.count = 0;
    for (uint32_t i = 0; i < item->count; i++) {
        const tl_point point = tl_i_item_point(item->head, item->points, i);
        ARRAY_ADD(store->points, (tl_point){point.x - offset.x, point.y - offset.y});
    }
    tl_i_begin_run(baker);
    tl_i_bake_item(baker, item->kind | flags, store->points.items, item->count);
    const tl_span pattern = store_pattern(store, end_run(baker));
    tl_i_begin_run(baker);
    tl_i_bake_item(baker, TL_ITEM_COPIES, &offset, 1);
    add_copies(store, end_run(baker), pattern);
}

static bool has_copies(tl_i_items items) {
    for (tl_i_item item; tl_i_next_item(&items, &item);)
        if (item.kind == TL_ITEM_COPIES)
            return true;
    return false;
}

tl_span store_region_items(collider_store *store, tl_i_baker *baker, tl_i_items items) {
    if (!has_copies(items))
        return store_items(store, items);
    word_array *words = &store->rewritten;
    words->count = 0;
    tl_i_item item;
    for (const uint32_t *head = items.next; tl_i_next_item(&items, &item); head = items.next) {
        const bool is_outline = item.kind == TL_ITEM_OUTLINE || item.kind == TL_ITEM_OCCLUDER;
        if (item.kind == TL_ITEM_COPIES) /* fresh from the builder, so no file has its pattern */
            add_copies(store, (tl_i_items){head, item.extra},
                       store_pattern(store, tl_i_copied_items(NULL, &item)));
        else if (is_outline && item.count > MOST_UNSHARED_POINTS)
            add_outline_as_copy(store, baker, &item);
        else
            append_words(words, head, (size_t)(items.next - head));
    }
    return store_items(store, (tl_i_items){words->items, words->items + words->count});
}
