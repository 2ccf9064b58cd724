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

/* Entries are merged if they have the same subject: the same kind, layer and object, and cells that
 * begin in the same square and end in the same square. Squares have a side of 2^shift cells. */
static inline uint32_t feed_square(int32_t coordinate, uint32_t shift) {
    return (uint32_t)(coordinate + TL_CELL_LIMIT) >> shift;
}

static inline bool in_same_squares(int32_t a, int32_t a_size, int32_t b, int32_t b_size,
                                   uint32_t shift) {
    return feed_square(a, shift) == feed_square(b, shift) &&
           feed_square(a + a_size - 1, shift) == feed_square(b + b_size - 1, shift);
}

static inline bool has_same_subject(const tl_i_feed_entry *a, const tl_i_feed_entry *b,
                                    uint32_t shift) {
    if (a->layer != b->layer || a->kind != b->kind || a->adds_layer != b->adds_layer ||
        a->object != b->object)
        return false;
    const tl_rect *one = &a->place.cells, *other = &b->place.cells;
    return a->kind != TL_CHANGED_CELLS ||
           (in_same_squares(one->x, one->width, other->x, other->width, shift) &&
            in_same_squares(one->y, one->height, other->y, other->height, shift));
}

/* Linear probing. Gives the slot with the number of the entry that has this one's subject, or else
 * a free one, which holds 0. */
static inline uint32_t *feed_slot(const tl_i_feed *feed, const tl_i_feed_entry *entry,
                                  uint32_t shift) {
    const tl_rect *cells = &entry->place.cells;
    uint32_t hash = (entry->object + entry->layer * 0x632BE5ABu) * 0x9E3779B1u;
    if (entry->kind == TL_CHANGED_CELLS)
        hash += feed_square(cells->x, shift) * 0x85EBCA6Bu +
                feed_square(cells->y, shift) * 0xC2B2AE35u +
                feed_square(cells->x + cells->width - 1, shift) * 0x27D4EB2Fu +
                feed_square(cells->y + cells->height - 1, shift) * 0x165667B1u;
    uint32_t *slots = (uint32_t *)(feed->entries + feed->capacity);
    for (uint64_t at = (uint64_t)hash * feed->capacity >> 32;; at++) {
        uint32_t *slot = &slots[at & (feed->capacity - 1)];
        if (!*slot || has_same_subject(&feed->entries[*slot - 1], entry, shift))
            return slot;
    }
}

static inline void widen_feed_span(int32_t *start, int32_t *size, int32_t other,
                                   int32_t other_size) {
    const int32_t end = *start + *size > other + other_size ? *start + *size : other + other_size;
    *start = *start < other ? *start : other;
    *size = end - *start;
}

static inline void merge_feed_entry(tl_i_feed_entry *later, const tl_i_feed_entry *earlier) {
    if (later->kind == TL_CHANGED_OBJECT) {
        later->place.was = tl_i_join_boxes(later->place.was, earlier->place.was);
        return;
    }
    tl_rect *cells = &later->place.cells;
    widen_feed_span(&cells->x, &cells->width, earlier->place.cells.x, earlier->place.cells.width);
    widen_feed_span(&cells->y, &cells->height, earlier->place.cells.y, earlier->place.cells.height);
}

/* Merges the entries from `first` to the middle of the log. Those that remain end at the middle,
 * and the result is where they begin. Going backwards meets the latest of each subject first. */
static inline uint32_t merge_feed(const tl_i_feed feed, uint32_t first, uint32_t shift) {
    memset(feed.entries + feed.capacity, 0, feed.capacity * sizeof(uint32_t));
    uint32_t kept = feed.capacity / 2;
    for (uint32_t i = kept; i-- > first;) {
        const tl_i_feed_entry *entry = &feed.entries[i];
        uint32_t *slot = feed_slot(&feed, entry, shift);
        if (*slot) {
            merge_feed_entry(&feed.entries[*slot - 1], entry);
        } else {
            *slot = kept;
            feed.entries[--kept] = *entry;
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
    uint64_t parts = (uint64_t)edits->chunk_total + edits->object_total + level->layer_count;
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
    uint32_t first = merge_feed(*feed, 0, TL_CHUNK_SHIFT);
    if (first < quarter &&
        !(feed_may_grow(level) && resize_feed(level, feed, feed->capacity * 2))) {
        for (uint32_t shift = TL_CHUNK_SHIFT + 1; first < quarter && shift < 32; shift++)
            first = merge_feed(*feed, first, shift);
        if (first < quarter) {
            level->feed_start = feed->entries[quarter - 1].revision;
            first = quarter;
        }
    }
    feed->count -= first;
    memmove(feed->entries, feed->entries + first, feed->count * sizeof *feed->entries);
    TL_I_ASSERT(feed->count + quarter <= feed->capacity);
}

static inline tl_i_feed_entry *post_entry(tl_level *level, tl_change_kind kind, tl_layer layer) {
    enum { LAYER_FIELD = (1 << 28) - 1, KIND_FIELD = 7 }; /* no file has room for more layers */
    tl_i_feed *feed = &level->overlay->feed;
    if (feed->count == feed->capacity)
        make_room_in_feed(level);
    tl_i_feed_entry *entry = &feed->entries[feed->count++];
    memset(entry, 0, sizeof *entry);
    entry->layer = layer & LAYER_FIELD;
    entry->kind = (unsigned)kind & KIND_FIELD;
    entry->revision = ++level->revision;
    return entry;
}

void tl_i_post_cells(tl_level *level, tl_layer layer, const tl_i_extent *cells) {
    const tl_rect rect = {cells->left, cells->top, cells->right - cells->left,
                          cells->bottom - cells->top};
    if (rect.width > 0 && layer <= level->layer_count)
        post_entry(level, TL_CHANGED_CELLS, layer)->place.cells = rect;
}

void tl_i_post_layer(tl_level *level, tl_layer layer) {
    if (layer <= level->layer_count)
        post_entry(level, layer ? TL_CHANGED_LAYER : TL_CHANGED_MAP, layer);
}

void tl_i_post_added_layer(tl_level *level, tl_layer layer) {
    post_entry(level, TL_CHANGED_LAYER, layer)->adds_layer = 1;
}

void tl_i_post_object(tl_level *level, tl_layer layer, uint32_t id, const tl_i_tree_box *was) {
    if (layer - 1 >= level->layer_count)
        return;
    tl_i_feed_entry *entry = post_entry(level, TL_CHANGED_OBJECT, layer);
    entry->object = id;
    entry->place.was = *was;
}

void tl_i_post_all(tl_level *level) {
    level->overlay->feed.count = 0;
    level->feed_start = ++level->revision;
}
