/* Stores runs of items for the CSHP section. Runs are looked up by a hash of their words, so that
 * equal regions, and tiles with equal shapes, share one copy. */
#include "bake/colliders/colliders.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

tl_span store_items(collider_store *store, const uint32_t *words, uint32_t count) {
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
