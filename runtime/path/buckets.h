/* The open nodes of a search, in a ring with a bucket for each estimated total. The last node into
 * a bucket is the first out, which among equal totals favours the one that is furthest along. */
#ifndef TL_PATH_BUCKETS_H
#define TL_PATH_BUCKETS_H

#include "internal.h"

static inline uint32_t tl_i_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t bit = 0;
    while (!(bits >> bit & 1))
        bit++;
    return bit;
#endif
}

/* Makes a bucket, or a node's `next`, lead to a node. */
static inline void tl_i_link_node(tl_pathfinder *finder, tl_i_path_spot from, tl_i_path_spot node) {
    *(tl_i_path_spot *)((char *)finder + from) = node;
    tl_i_node(finder, node)->link = from;
}

static inline tl_i_path_spot tl_i_bucket_spot(uint32_t bucket) {
    return (tl_i_path_spot)(offsetof(tl_pathfinder, buckets) + bucket * sizeof(tl_i_path_spot));
}

static inline void tl_i_open_node(tl_pathfinder *finder, tl_i_path_spot node, uint32_t total) {
    const uint32_t bucket = total & finder->search.ring;
    tl_i_link_node(finder, node, finder->buckets[bucket]);
    tl_i_link_node(finder, tl_i_bucket_spot(bucket), node);
    finder->occupied[bucket / 64] |= (uint64_t)1 << bucket % 64;
}

/* 0 if the bucket is empty. */
static inline tl_i_path_spot tl_i_take_node(tl_pathfinder *finder, uint32_t total) {
    const uint32_t bucket = total & finder->search.ring;
    const tl_i_path_spot node = finder->buckets[bucket];
    tl_i_link_node(finder, tl_i_bucket_spot(bucket), tl_i_node(finder, node)->next);
    return node;
}

/* Moves `*total` on to the first bucket that holds something. False if none does. */
static inline bool tl_i_seek_bucket(tl_pathfinder *finder, uint32_t *total) {
    const uint32_t ring = finder->search.ring;
    for (uint32_t bucket; !finder->buckets[bucket = *total & ring];) {
        finder->occupied[bucket / 64] &= ~((uint64_t)1 << bucket % 64);
        uint64_t ahead = finder->occupied[bucket / 64] >> bucket % 64;
        for (uint32_t words = 0; !ahead; words++) {
            if (words > ring / 64)
                return false;
            *total = (*total | 63) + 1;
            ahead = finder->occupied[(*total & ring) / 64];
        }
        *total += tl_i_lowest_bit(ahead);
    }
    return true;
}

static inline void tl_i_empty_buckets(tl_pathfinder *finder) {
    for (uint32_t word = 0; word <= finder->search.ring / 64; word++)
        for (uint64_t *bits = &finder->occupied[word]; *bits; *bits &= *bits - 1)
            finder->buckets[word * 64 + tl_i_lowest_bit(*bits)] = 0;
}

#endif
