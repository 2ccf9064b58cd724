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
        uint64_t word; /* its bytes, and then zeros */
        const void *elsewhere;
    } key;
    table_value value;
} table_entry;

static bool is_short(size_t size) {
    return size <= sizeof(uint64_t);
}

/* The entry that a key would have. The seed is an address, which differs from run to run, so no
 * input can be built to collide. Most keys are numbers and pointers, and a constant size lets the
 * compiler inline their hashing. */
static inline table_entry entry_for(const void *key, size_t size) {
    static const char somewhere;
    const uint64_t seed = (uintptr_t)&somewhere;
    table_entry entry = {.size = size};
    if (!is_short(size)) {
        entry.key.elsewhere = key;
        entry.hash = XXH3_64bits_withSeed(key, size, seed);
    } else {
        if (size == sizeof(uint64_t))
            memcpy(&entry.key.word, key, sizeof(uint64_t));
        else if (size)
            memcpy(&entry.key.word, key, size);
        entry.hash = XXH3_64bits_withSeed(&entry.key.word, sizeof(uint64_t), seed);
    }
    entry.hash = entry.hash ? entry.hash : 1;
    return entry;
}

static bool have_same_key(const table_entry *a, const table_entry *b) {
    return a->hash == b->hash && a->size == b->size &&
           (is_short(a->size) ? a->key.word == b->key.word
                              : memcmp(a->key.elsewhere, b->key.elsewhere, a->size) == 0);
}

/* Gives the entry with that key, or the free one where it would go. */
static inline table_entry *probe(const table *map, const table_entry *wanted) {
    for (size_t i = (size_t)wanted->hash;; i++) {
        table_entry *entry = &map->entries[i & (map->capacity - 1)]; /* i % capacity */
        if (!entry->hash || have_same_key(entry, wanted))
            return entry;
    }
}

static void grow(table *map) {
    const table old = *map;
    const size_t capacity = old.capacity ? old.capacity * 2 : 16;
    /* Fresh memory that is read before it is written costs two page faults, not one. */
    map->entries =
        memset(allocate_dirty(capacity, sizeof(table_entry)), 0, capacity * sizeof(table_entry));
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++) {
        const table_entry *entry = &old.entries[i];
        if (entry->hash)
            *probe(map, entry) = *entry;
    }
    discard(old.entries, old.capacity * sizeof(table_entry));
}

table_value *table_put(table *map, const void *key, size_t size, bool *added) {
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    table_entry wanted = entry_for(key, size);
    table_entry *entry = probe(map, &wanted);
    if (added)
        *added = !entry->hash;
    if (!entry->hash) {
        if (!is_short(size) && !map->borrows_keys)
            wanted.key.elsewhere = copy_bytes(key, size);
        *entry = wanted;
        map->count++;
    }
    return &entry->value;
}

table_value *table_get(const table *map, const void *key, size_t size) {
    if (map->count == 0)
        return NULL;
    const table_entry wanted = entry_for(key, size);
    table_entry *entry = probe(map, &wanted);
    return entry->hash ? &entry->value : NULL;
}
