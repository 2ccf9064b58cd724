/* A hash table with open addressing and linear probing. Its capacity is 0 or a power of two, and it
 * is at most three quarters full, so a probe always ends. Nothing is ever removed. */
#include "support/table.h"

#include "support/memory.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct table_entry {
    const void *key; /* NULL in a free entry */
    size_t size;
    uint64_t hash;
    table_value value;
} table_entry;

/* The address differs from run to run, so no input can be built to collide. */
static uint64_t hash_of(const void *key, size_t size) {
    static const char somewhere;
    return XXH3_64bits_withSeed(key, size, (uintptr_t)&somewhere);
}

static table_entry *probe(const table *map, const void *key, size_t size, uint64_t hash) {
    for (size_t i = (size_t)hash;; i++) {
        table_entry *entry = &map->entries[i & (map->capacity - 1)]; /* i % capacity */
        if (!entry->key || (entry->hash == hash && entry->size == size &&
                            (size == 0 || memcmp(entry->key, key, size) == 0)))
            return entry;
    }
}

static void grow(table *map) {
    const table old = *map;
    const size_t capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = allocate(capacity, sizeof(table_entry));
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++) {
        const table_entry *entry = &old.entries[i];
        if (entry->key)
            *probe(map, entry->key, entry->size, entry->hash) = *entry;
    }
    discard(old.entries, old.capacity * sizeof(table_entry));
}

table_value *table_put(table *map, const void *key, size_t size, bool *added) {
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    const uint64_t hash = hash_of(key, size);
    table_entry *entry = probe(map, key, size, hash);
    if (added)
        *added = !entry->key;
    if (!entry->key) {
        const void *kept = map->borrows_keys && size ? key : copy_bytes(key, size);
        *entry = (table_entry){.key = kept, .size = size, .hash = hash};
        map->count++;
    }
    return &entry->value;
}

table_value *table_get(const table *map, const void *key, size_t size) {
    if (map->count == 0)
        return NULL;
    table_entry *entry = probe(map, key, size, hash_of(key, size));
    return entry->key ? &entry->value : NULL;
}
