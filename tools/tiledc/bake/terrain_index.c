/* Builds the tables that lead from wanted colours to a pattern of a Wang set: a minimal perfect
 * hash for the patterns that it has (shared.h describes that), the closest pattern for any
 * that it lacks, and the number of transitions between each two colours. */
#include "bake/terrain_index.h"

#include "support/memory.h"

#include "shared.h"

/* ---- A minimal perfect hash, by hashing and displacing ---- */

typedef struct bucket_key {
    uint64_t hash;
    uint32_t pattern, bucket, bucket_size;
} bucket_key;

/* The fullest buckets go first, while there is room. */
static int compare_keys(const void *left, const void *right) {
    const bucket_key *a = left, *b = right;
    if (a->bucket_size != b->bucket_size)
        return COMPARE(b->bucket_size, a->bucket_size);
    return a->bucket != b->bucket ? COMPARE(a->bucket, b->bucket) : COMPARE(a->pattern, b->pattern);
}

/* `places` holds a pattern's number for each place that is taken. */
static bool try_shift(const bucket_key *keys, uint32_t shift, uint32_t *places, uint32_t count) {
    for (uint32_t i = 0; i < keys->bucket_size; i++) {
        uint32_t *taker = &places[tl_i_pattern_place(keys[i].hash, shift, count)];
        if (*taker) {
            while (i--)
                places[tl_i_pattern_place(keys[i].hash, shift, count)] = 0;
            return false;
        }
        *taker = keys[i].pattern + 1;
    }
    return true;
}

static bool try_seed(wang_table *table, bucket_key *keys, uint32_t *places) {
    const uint32_t count = (uint32_t)table->patterns.count;
    uint32_t *buckets = table->buckets.items;
    memset(buckets, 0, table->buckets.count * sizeof *buckets);
    memset(places, 0, count * sizeof *places);
    for (uint32_t i = 0; i < count; i++) {
        keys[i].pattern = i;
        keys[i].hash = tl_i_pattern_hash(tl_i_pattern_of(table->patterns.items[i].colors),
                                         tl_i_seed_factor(table->seed));
        keys[i].bucket = tl_i_hash_below(keys[i].hash, (uint32_t)table->buckets.count);
        buckets[keys[i].bucket]++;
    }
    for (uint32_t i = 0; i < count; i++)
        keys[i].bucket_size = buckets[keys[i].bucket];
    sort_items(keys, count, sizeof *keys, compare_keys);

    /* The last key expects `count` tries. Far more than that means an unlucky seed. */
    for (uint32_t i = 0; i < count; i += keys[i].bucket_size) {
        uint32_t shift = 0;
        while (!try_shift(&keys[i], shift, places, count))
            if (++shift / 32 > count)
                return false;
        buckets[keys[i].bucket] = shift;
    }
    return true;
}

/* Gives where each pattern went. */
static uint32_t *place_patterns(wang_table *table) {
    const size_t count = table->patterns.count;
    bucket_key *keys = allocate(count, sizeof *keys);
    uint32_t *places = allocate(count, sizeof *places), *moved = allocate(count, sizeof *moved);
    table->buckets.count = (count + 1) / 2;
    ARRAY_RESERVE(table->buckets, table->buckets.count);
    while (!try_seed(table, keys, places))
        table->seed++;

    const tl_wang_pattern_record *before =
        copy_bytes(table->patterns.items, count * sizeof *before);
    for (uint32_t i = 0; i < count; i++) {
        table->patterns.items[i] = before[places[i] - 1];
        moved[places[i] - 1] = i;
    }
    return moved;
}

/* ---- Tables of bytes ---- */

/* A byte for each way to choose `dimensions` colours. Zeroed, or empty if it would be out of
 * proportion to the set. */
static buffer byte_table(const wang_table *table, uint32_t dimensions) {
    const size_t limit = 256 + 32 * table->patterns.count;
    uint64_t size = 1;
    for (uint32_t i = 0; i < dimensions && size <= limit; i++)
        size *= table->color_count + 1u;
    if (size > limit)
        return (buffer){0};
    const size_t padded = ((size_t)size + 3) / 4 * 4;
    return (buffer){allocate(padded, 1), padded, padded};
}

/* The pattern after this one in the table of closest patterns; 0 after the last. */
static tl_i_pattern next_pattern(const wang_table *table, tl_i_pattern pattern) {
    for (uint32_t slot = 0; slot < 8; slot++) {
        if (!tl_i_has_slot(table->slots, slot))
            continue;
        if (tl_i_slot_color(pattern, slot) < table->color_count)
            return pattern + ((tl_i_pattern)1 << 8 * slot);
        pattern &= ~((tl_i_pattern)0xFF << 8 * slot);
    }
    return 0;
}

static void fill_closest(wang_table *table, const uint32_t *by_preference) {
    if (table->patterns.count > UINT8_MAX + 1) /* an entry is one byte */
        return;
    const uint32_t slot_count = tl_i_pattern_distance(tl_i_slot_mask(table->slots), 0);
    table->closest = byte_table(table, slot_count);
    tl_i_pattern wanted = 0;
    for (size_t entry = 0; entry < table->closest.count; entry++) {
        uint32_t least = UINT32_MAX;
        for (size_t i = 0; i < table->patterns.count; i++) {
            const uint8_t *colors = table->patterns.items[by_preference[i]].colors;
            const uint32_t distance = tl_i_pattern_distance(tl_i_pattern_of(colors), wanted);
            if (distance < least) {
                least = distance;
                table->closest.items[entry] = (uint8_t)by_preference[i];
            }
        }
        wanted = next_pattern(table, wanted);
    }
}

/* Two colours are a step apart if some tile has both. Floyd-Warshall gives the longer ways. */
static void fill_steps(wang_table *table) {
    const size_t size = table->color_count + 1u;
    table->steps = byte_table(table, 2);
    uint8_t *steps = table->steps.items;
    if (!steps)
        return;
    memset(steps, TL_WANG_NO_WAY, size * size);
    for (size_t i = 0; i < table->patterns.count; i++) {
        const uint8_t *colors = table->patterns.items[i].colors;
        for (uint32_t a = 0; a < TL_I_SLOT_COUNT; a++)
            for (uint32_t b = 0; b < TL_I_SLOT_COUNT; b++)
                if (tl_i_has_slot(table->slots, a) && tl_i_has_slot(table->slots, b))
                    steps[colors[a] * size + colors[b]] = 1;
    }
    for (size_t via = 0; via < size; via++) {
        steps[via * size + via] = 0;
        for (size_t from = 0; from < size; from++) {
            const int first_leg = steps[from * size + via];
            for (size_t to = 0; to < size && first_leg != TL_WANG_NO_WAY; to++)
                if (first_leg + steps[via * size + to] < steps[from * size + to])
                    steps[from * size + to] = (uint8_t)(first_leg + steps[via * size + to]);
        }
    }
}

void index_wang_table(wang_table *table) {
    if (!table->patterns.count)
        return;
    fill_closest(table, place_patterns(table));
    fill_steps(table);
}
