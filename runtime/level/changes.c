/* Reads the change feed, which feed.h describes. */
#include "internal.h"

#include <string.h>

uint64_t tl_revision(const tl_level *level) {
    return level ? level->revision : 0;
}

/* The first entry after a revision, which is below the last entry's. */
static const tl_i_feed_entry *feed_entry_after(const tl_i_feed *feed, uint64_t revision) {
    uint32_t low = 0, high = feed->count - 1;
    if (revision >= feed->merged_until) /* no revision is missing from there on */
        return &feed->entries[high - (feed->entries[high].revision - revision - 1)];
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (feed->entries[middle].revision <= revision)
            low = middle + 1;
        else
            high = middle;
    }
    return &feed->entries[low];
}

bool tl_i_next_change(const tl_level *level, uint64_t *revision, tl_change *change,
                      tl_i_tree_box *was) {
    if (*revision == level->revision)
        return false;
    if (!level->overlay || *revision < level->feed_start || *revision > level->revision) {
        memset(change, 0, sizeof *change);
        change->kind = TL_CHANGED_ALL;
        *revision = level->revision;
        return true;
    }
    const tl_i_feed_entry *entry = feed_entry_after(&level->overlay->feed, *revision);
    TL_I_ASSERT(entry->revision > *revision);
    change->kind = (tl_change_kind)entry->kind;
    change->layer = entry->layer;
    memset(&change->cells, 0, sizeof change->cells);
    if (change->kind == TL_CHANGED_OBJECT)
        *was = entry->place.was;
    else
        change->cells = entry->place.cells;
    change->object = entry->object;
    *revision = entry->revision;
    return true;
}

bool tl_next_change(const tl_level *level, uint64_t *revision, tl_change *change) {
    tl_i_tree_box was;
    return level && tl_i_next_change(level, revision, change, &was);
}
