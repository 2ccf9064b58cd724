/* Reads the collider sections of a file: rules, and runs of items. See format/colliders.md. */
#ifndef TL_COLLIDE_ITEMS_H
#define TL_COLLIDE_ITEMS_H

#include "../tiledc/collide.h"
#include "geometry.h"

/* ---- Rules. What has none gets one of zeros, so neither call gives NULL. ---- */

/* `subject` is TL_RULE_MAPS or the like, and `index` counts in that section. */
const tl_collision_rule_record *tl_i_rule(const tl_file *file, uint32_t subject, uint32_t index);
const tl_collision_rule_record *tl_i_layer_rule(const tl_level *level, tl_layer layer);

/* A layer's traits double as its tl_collision bits; items.c checks that the values agree. It has
 * colliders if it has one of these. */
enum { TL_I_COLLIDING = TL_TRAIT_SOLID | TL_TRAIT_SHAPES_ONLY };

/* Gives each choice of tl_collision bits one spelling: "shapes only" replaces "solid", and "one
 * way" implies it. */
uint32_t tl_i_layer_traits(uint32_t collision);

/* ---- Items ---- */

/* The words of a run that are still to be read. Both may be NULL. */
typedef struct tl_i_items {
    const uint32_t *next, *end;
} tl_i_items;

static inline uint32_t tl_i_word_count(tl_i_items items) {
    return items.next ? (uint32_t)(items.end - items.next) : 0;
}

typedef struct tl_i_item {
    uint32_t head;
    uint32_t kind, count;   /* from the head */
    const uint32_t *points; /* packed as the head says; read them with tl_i_item_point() */
    const uint32_t *extra;  /* the words that follow the points in some kinds */
} tl_i_item;

tl_i_items tl_i_file_items(const tl_file *file, tl_span span); /* in CSHP */

/* False at the end, or at an item that is damaged. An item that it gives lies within the run. */
bool tl_i_next_item(tl_i_items *items, tl_i_item *item);
uint32_t tl_i_item_material(uint32_t head, uint32_t class_name);

/* In place of a pattern's first index in CPAT: its words come straight after the copies item. The
 * builder writes them so, and the compiler then moves them to CPAT. */
#define TL_I_PATTERN_FOLLOWS UINT32_MAX

tl_i_items tl_i_copied_items(const tl_file *file, const tl_i_item *copies);

/* Reads a run with its copies spelt out. Each item is to be moved by the cursor's `offset`. */
tl_collider_cursor tl_i_cursor_at(tl_i_items items);
bool tl_i_advance_cursor(const tl_file *file, tl_collider_cursor *cursor, tl_i_item *item);

/* Whether two runs hold the same shapes in the same order, however they are stored. */
bool tl_i_same_shapes(const tl_file *file, tl_i_items a, tl_i_items b);

/* How many words each point of an item takes. */
static inline uint32_t tl_i_point_words(uint32_t head) {
    return head & TL_ITEM_DOUBLES ? 4 : head & TL_ITEM_FLOATS ? 2 : 1;
}

static inline tl_point tl_i_item_point(uint32_t head, const uint32_t *points, uint32_t index) {
    tl_point point;
    points += (size_t)index * tl_i_point_words(head);
    if (head & TL_ITEM_DOUBLES) {
        memcpy(&point, points, sizeof point);
    } else if (head & TL_ITEM_FLOATS) {
        float pair[2];
        memcpy(pair, points, sizeof pair);
        point.x = pair[0];
        point.y = pair[1];
    } else {
        int16_t pair[2];
        memcpy(pair, points, sizeof pair);
        point.x = pair[0];
        point.y = pair[1];
    }
    return point;
}

/* ---- Regions ---- */

static inline tl_cell tl_i_region_of_object(uint32_t id) {
    const tl_cell at = {(int32_t)(id % (1u << TL_OBJECT_REGION_BITS)),
                        (int32_t)(1 + (id >> TL_OBJECT_REGION_BITS))};
    return at;
}

static inline uint32_t tl_i_object_of_region(tl_cell at) {
    return ((uint32_t)at.y - 1) << TL_OBJECT_REGION_BITS | (uint32_t)at.x;
}

enum { TL_I_REGION_CHUNKS = TL_REGION_SIZE / TL_CHUNK_SIZE }; /* along each side */

tl_cell tl_i_region_of_chunk(int32_t x, int32_t y);
tl_rect tl_i_regions_of(tl_rect cells, int32_t margin); /* those within `margin` cells of them */

#endif
