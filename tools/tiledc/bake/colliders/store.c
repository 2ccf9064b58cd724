/* Takes runs of items from a baker, and stores them for the CSHP section. Runs are looked up by a
 * hash of their words, so that equal regions, and tiles with equal shapes, share one copy. */
#include "bake/colliders/colliders.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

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

tl_span store_items(collider_store *store, tl_i_items items) {
    const uint32_t *words = items.next, count = tl_i_word_count(items);
    word_array *stored = &store->baked.words;
    if (count == 0)
        return (tl_span){0, 0};
    const size_t size = count * sizeof *words;
    const uint64_t hash = XXH3_64bits(words, size);
    bool added;
    table_value *first = table_put(&store->runs, &hash, sizeof hash, &added);
    if (added || count > stored->count - first->number ||
        memcmp(stored->items + first->number, words, size) != 0) {
        if (stored->count + count > UINT32_MAX / sizeof *words)
            fail(NOWHERE, "the level would be larger than the format's limit of 4 GiB");
        first->number = stored->count;
        ARRAY_RESERVE(*stored, stored->count + count);
        memcpy(stored->items + stored->count, words, size);
        stored->count += count;
    }
    return (tl_span){(uint32_t)first->number, count};
}
