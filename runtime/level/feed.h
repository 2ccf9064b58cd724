/* The change feed: a compacted log. edit/feed.c writes it and level/changes.c reads it.
 *
 * Each edit raises the level's revision and appends an entry. The feed does not know its readers,
 * so it cannot wait for them. When the log is full, entries of its older half that concern the same
 * thing (the same chunks, a layer's appearance, an object) are merged into the latest of them:
 *
 *     revision   1        2          3        4
 *     before     cell A   object 7   cell B   object 7      A and B lie in one chunk
 *     after                          A and B  object 7
 *
 * A reader at any revision still hears of everything that changed after it, and at worst of some
 * more cells in those chunks. So catching up costs what was edited, however far behind it is.
 *
 * Invariants: revisions rise from entry to entry, the last entry has the level's revision, and the
 * entries after `merged_until` are as they were posted. */
#ifndef TL_LEVEL_FEED_H
#define TL_LEVEL_FEED_H

#include "../shared.h"

/* A tl_change, packed into 32 bytes with its revision. */
typedef struct tl_i_feed_entry {
    uint64_t revision; /* the level's, once this change was made */
    union {
        tl_rect cells;
        tl_i_tree_box was; /* of an object: see tl_i_next_change() */
    } place;
    uint32_t object;
    unsigned layer : 28;
    unsigned kind : 3;
    unsigned adds_layer : 1; /* keeps it unmerged, so that it stays ahead of the layer's edits */
} tl_i_feed_entry;

typedef struct tl_i_feed {
    tl_i_feed_entry *entries;
    uint32_t count, capacity; /* the capacity is a power of two */
    uint64_t merged_until;    /* a revision */
    bool must_not_allocate;   /* set while a snapshot is restored */
} tl_i_feed;

/* As tl_next_change(). For an object, `*was` holds its box from before the change, in its layer's
 * pixels, and those from before any that were merged with it. It is inside out if there was none.
 */
bool tl_i_next_change(const tl_level *level, uint64_t *revision, tl_change *change,
                      tl_i_tree_box *was);

#endif
