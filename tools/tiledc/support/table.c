/* A hash table with open addressing and linear probing. Its capacity is 0 or a power of two, and it
 * is at most three quarters full, so a probe always ends. Nothing is ever removed. */
#include "support/table.h"

#include "support/memory.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A short key lies in its entry, which spares an allocation, and a cache miss in each look-up. */
typedef struct table_entry {
    uint64_t hash; /* 0 in a free entry */
    size_t size;
    union {
        uint8_t bytes[8];
        const void *elsewhere;
    } key;
    table_value value;
} table_entry;

static bool is_short(size_t size) {
    return size <= sizeof((table_entry){0}.key.bytes);
}

static const void *key_of(const table_entry *entry) {
    return is_short(entry->size) ? entry->key.bytes : entry->key.elsewhere;
}

/* The address differs from run to run, so no input can be built to collide. */
static uint64_t hash_of(const void *key, size_t size) {
    static const char somewhere;
    const uint64_t hash = XXH3_64bits_withSeed(key, size, (uintptr_t)&somewhere);
    return hash ? hash : 1;
}

static table_entry *probe(const table *map, const void *key, size_t size, uint64_t hash) {
    for (size_t i = (size_t)hash;; i++) {
        table_entry *entry = &map->entries[i & (map->capacity - 1)]; /* i % capacity */
        if (!entry->hash || (entry->hash == hash && entry->size == size &&
                             (size == 0 || memcmp(key_of(entry), key, size) == 0)))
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
        if (entry->hash)
            *probe(map, key_of(entry), entry->size, entry->hash) = *entry;
    }
    discard(old.entries, old.capacity * sizeof(table_entry));
}

table_value *table_put(table *map, const void *key, size_t size, bool *added) {
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    const uint64_t hash = hash_of(key, size);
    table_entry *entry = probe(map, key, size, hash);
    if (added)
        *added = !entry->hash;
    if (!entry->hash) {
        if (!is_short(size))
            entry->key.elsewhere = map->borrows_keys ? key : copy_bytes(key, size);
        else if (size)
            memcpy(entry->key.bytes, key, size);
        entry->size = size;
        entry->hash = hash;
        map->count++;
    }
    return &entry->value;
}

table_value *table_get(const table *map, const void *key, size_t size) {
    if (map->count == 0)
        return NULL;
    table_entry *entry = probe(map, key, size, hash_of(key, size));
    return entry->hash ? &entry->value : NULL;
}
