/* Writes the change feed, a compacted log that level/feed.h describes.
 *
 * Posting cannot fail. A full log merges its older half, and needs that to free a quarter of the
 * whole, so that a post takes constant time on average. If it does not, the log
 *
 *   1. doubles, unless it is already large for its level, or memory may not or cannot be had; or
 *   2. merges cells over ever larger squares; or, if even that is not enough,
 *   3. forgets its oldest entries, and readers that still need them get TL_CHANGED_ALL. */
#include "internal.h"

#include <string.h>

enum { FEED_FIRST_CAPACITY = 1024, FEED_MAX_CAPACITY = 1 << 25 };

/* The entries are followed by as many slots of a hash table, which only merging uses. */
static bool resize_feed(const tl_level *level, tl_i_feed *feed, uint32_t capacity) {
    void *entries = tl_i_resize(&level->file->allocator, feed->entries,
                                capacity * (sizeof *feed->entries + sizeof(uint32_t)));
    if (!entries)
        return false;
    feed->entries = (tl_i_feed_entry *)entries;
    feed->capacity = capacity;
    return true;
}

bool tl_i_open_feed(const tl_level *level, tl_i_feed *feed) {
    return resize_feed(level, feed, FEED_FIRST_CAPACITY);
}

/* What an entry concerns. Those with equal subjects are merged. */
typedef struct feed_subject {
    uint64_t thing;       /* its kind, layer and object */
    uint64_t first, last; /* the squares that hold its first and its last cell */
} feed_subject;

/* Squares have a side of 2^shift cells, and are counted from the corner of all cells. */
static inline uint64_t feed_square(int32_t x, int32_t y, uint32_t shift) {
    return (uint64_t)((uint32_t)(y + TL_CELL_LIMIT) >> shift) << 32 |
           (uint32_t)(x + TL_CELL_LIMIT) >> shift;
}

static inline feed_subject feed_subject_of(const tl_i_feed_entry *entry, uint32_t shift) {
    const tl_rect *cells = &entry->cells;
    const feed_subject subject = {
        (uint64_t)entry->object << 32 | (uint32_t)entry->adds_layer << 31 |
            (uint32_t)entry->kind << 28 | entry->layer,
        feed_square(cells->x, cells->y, shift),
        feed_square(cells->x + cells->width - 1, cells->y + cells->height - 1, shift)};
    return subject;
}

/* The slot that holds the index of the entry with that subject, or else a free one, which is 0. */
static uint32_t *feed_slot(const tl_i_feed *feed, feed_subject subject, uint32_t shift) {
    const uint64_t odd = 0x9E3779B97F4A7C15u;
    uint32_t *slots = (uint32_t *)(feed->entries + feed->capacity);
    const uint64_t hash = ((subject.thing * odd + subject.first) * odd + subject.last) * odd;
    for (uint64_t at = (hash >> 32) * feed->capacity >> 32;; at++) {
        uint32_t *slot = &slots[at & (feed->capacity - 1)];
        if (!*slot)
            return slot;
        const feed_subject held = feed_subject_of(&feed->entries[*slot - 1], shift);
        if (held.thing == subject.thing && held.first == subject.first && held.last == subject.last)
            return slot;
    }
}

/* Merges the entries from `first` to the middle of the log. Those that remain end at the middle,
 * and the result is where they begin. Going backwards meets the latest of each subject first. */
static uint32_t merge_feed(tl_i_feed *feed, uint32_t first, uint32_t shift) {
    memset(feed->entries + feed->capacity, 0, feed->capacity * sizeof(uint32_t));
    uint32_t kept = feed->capacity / 2;
    for (uint32_t i = kept; i-- > first;) {
        const tl_i_feed_entry *entry = &feed->entries[i];
        uint32_t *slot = feed_slot(feed, feed_subject_of(entry, shift), shift);
        if (*slot) {
            tl_i_unite(&feed->entries[*slot - 1].cells, entry->cells);
        } else {
            *slot = kept;
            feed->entries[--kept] = *entry;
        }
    }
    return kept;
}

/* A log with more subjects than its level has parts is no cheaper to follow than the whole level,
 * so it grows no further. That bounds it in a game that edits ever new places and clears them. */
static bool feed_may_grow(const tl_level *level) {
    enum { SUBJECTS_PER_PART = 4 }; /* a small edit may also reach into 3 neighbouring chunks */
    const tl_i_edits *edits = tl_i_edits_of(level);
    const tl_i_feed *feed = &edits->overlay.feed;
    uint64_t parts = (uint64_t)edits->chunk_total + level->layer_count;
    for (uint32_t i = 0; i < level->layer_count; i++)
        parts += edits->overlay.layers[i].record.items.count; /* chunks or objects */
    return !feed->must_not_allocate && feed->capacity < FEED_MAX_CAPACITY &&
           feed->capacity / 4 < parts * SUBJECTS_PER_PART;
}

static void make_room_in_feed(tl_level *level) {
    tl_i_feed *feed = &level->overlay->feed;
    const uint32_t quarter = feed->capacity / 4, middle = feed->capacity / 2;
    if (feed->merged_until < feed->entries[middle - 1].revision)
        feed->merged_until = feed->entries[middle - 1].revision;
    uint32_t first = merge_feed(feed, 0, TL_CHUNK_SHIFT);
    if (first < quarter &&
        !(feed_may_grow(level) && resize_feed(level, feed, feed->capacity * 2))) {
        for (uint32_t shift = TL_CHUNK_SHIFT + 1; first < quarter && shift < 32; shift++)
            first = merge_feed(feed, first, shift);
        if (first < quarter) {
            level->feed_start = feed->entries[quarter - 1].revision;
            first = quarter;
        }
    }
    feed->count -= first;
    memmove(feed->entries, feed->entries + first, feed->count * sizeof *feed->entries);
    TL_I_ASSERT(feed->count + quarter <= feed->capacity);
}

static inline void post_entry(tl_level *level, tl_i_feed_entry entry) {
    tl_i_feed *feed = &level->overlay->feed;
    if (feed->count == feed->capacity)
        make_room_in_feed(level);
    entry.revision = ++level->revision;
    feed->entries[feed->count++] = entry;
}

static inline tl_i_feed_entry feed_entry_for(tl_change_kind kind, tl_layer layer) {
    enum { LAYER_FIELD = (1 << 28) - 1, KIND_FIELD = 7 }; /* no file has room for more layers */
    const tl_i_feed_entry entry = {0, {0, 0, 0, 0}, 0, layer & LAYER_FIELD, kind & KIND_FIELD, 0};
    return entry;
}

void tl_i_post_cells(tl_level *level, tl_layer layer, const tl_i_extent *cells) {
    tl_i_feed_entry entry = feed_entry_for(TL_CHANGED_CELLS, layer);
    const tl_rect rect = {cells->left, cells->top, cells->right - cells->left,
                          cells->bottom - cells->top};
    entry.cells = rect;
    if (rect.width > 0 && layer <= level->layer_count)
        post_entry(level, entry);
}

void tl_i_post_layer(tl_level *level, tl_layer layer) {
    if (layer <= level->layer_count)
        post_entry(level, feed_entry_for(TL_CHANGED_LAYER, layer));
}

void tl_i_post_added_layer(tl_level *level, tl_layer layer) {
    tl_i_feed_entry entry = feed_entry_for(TL_CHANGED_LAYER, layer);
    entry.adds_layer = 1;
    post_entry(level, entry);
}

void tl_i_post_object(tl_level *level, tl_layer layer, uint32_t id) {
    tl_i_feed_entry entry = feed_entry_for(TL_CHANGED_OBJECT, layer);
    entry.object = id;
    post_entry(level, entry);
}

void tl_i_post_all(tl_level *level) {
    level->overlay->feed.count = 0;
    level->feed_start = ++level->revision;
}
