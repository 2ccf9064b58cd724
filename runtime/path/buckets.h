/* The open set of the search: a bucket queue, as in Dial's algorithm.
 *
 * Costs are small integers, and A* takes its nodes in order of rising total (cost so far plus
 * estimate). All the totals in the queue lie within a short range above the last one taken. So a
 * ring of buckets, one for each total, replaces a heap, and every operation takes constant time:
 *
 *     total & bucket_mask    40      41      42      43
 *     buckets              [ a ]   [   ]   [ c ]   [   ]
 *                            b
 *
 * A bucket is a doubly linked list through its nodes. The last node in is the first out, which
 * among equal totals favours the one that is furthest along. The bitmap `occupied` lets a search
 * skip 64 empty buckets at once: a bucket that holds something has its bit set, but a set bit may
 * be stale.
 */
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

/* Makes a bucket, or a node's `next`, lead to a node. Either may be 0, the sentinel. */
static inline void tl_i_link_node(tl_pathfinder *finder, tl_i_node_offset from,
                                  tl_i_node_offset node) {
    *(tl_i_node_offset *)((char *)finder + from) = node;
    tl_i_node(finder, node)->previous = from;
}

static inline tl_i_node_offset tl_i_bucket_offset(uint32_t bucket) {
    return (tl_i_node_offset)(offsetof(tl_pathfinder, buckets) + bucket * sizeof(tl_i_node_offset));
}

static inline void tl_i_open_node(tl_pathfinder *finder, tl_i_node_offset node, uint32_t total) {
    const uint32_t bucket = total & finder->search.bucket_mask;
    TL_I_ASSERT(node >= finder->first_node && bucket < TL_I_BUCKETS);
    tl_i_link_node(finder, node, finder->buckets[bucket]);
    tl_i_link_node(finder, tl_i_bucket_offset(bucket), node);
    finder->occupied[bucket / 64] |= (uint64_t)1 << bucket % 64;
}

/* 0 if the bucket is empty. */
static inline tl_i_node_offset tl_i_take_node(tl_pathfinder *finder, uint32_t total) {
    const uint32_t bucket = total & finder->search.bucket_mask;
    const tl_i_node_offset node = finder->buckets[bucket];
    tl_i_link_node(finder, tl_i_bucket_offset(bucket), tl_i_node(finder, node)->next);
    return node;
}

/* Moves `*total` on to the first bucket that holds something. False if none does. */
static inline bool tl_i_seek_bucket(tl_pathfinder *finder, uint32_t *total) {
    const uint32_t mask = finder->search.bucket_mask;
    for (uint32_t bucket; !finder->buckets[bucket = *total & mask];) {
        finder->occupied[bucket / 64] &= ~((uint64_t)1 << bucket % 64);
        uint64_t ahead = finder->occupied[bucket / 64] >> bucket % 64;
        for (uint32_t words = 0; !ahead; words++) {
            if (words > mask / 64)
                return false;
            *total = (*total | 63) + 1; /* the first bucket of the next word */
            ahead = finder->occupied[(*total & mask) / 64];
        }
        *total += tl_i_lowest_bit(ahead);
    }
    return true;
}

static inline void tl_i_empty_buckets(tl_pathfinder *finder) {
    for (uint32_t word = 0; word <= finder->search.bucket_mask / 64; word++)
        for (uint64_t *bits = &finder->occupied[word]; *bits; *bits &= *bits - 1)
            finder->buckets[word * 64 + tl_i_lowest_bit(*bits)] = 0;
}

#endif
