/* Finds rules and regions, and reads items. */
#include "internal.h"

#include <string.h>

const tl_collision_rule_record *tl_i_rule(const tl_file *file, uint32_t subject, uint32_t index) {
    const tl_span all = {0, TL_COUNT(file, collision_rules)};
    const uint32_t key = index * TL_RULE_SUBJECTS + subject;
    return TL_RECORD(file, collision_rules,
                     tl_i_find_first(file, tl_i_section_collision_rules, all, NULL, key));
}

const tl_collision_rule_record *tl_i_layer_rule(const tl_level *level, tl_layer layer) {
    if (layer - 1 >= level->map.layers.count)
        return TL_RECORD(level->file, collision_rules, TL_I_NONE);
    return tl_i_rule(level->file, TL_RULE_LAYR, level->map.layers.first + layer - 1);
}

uint32_t tl_i_tile_index(const tl_file *file, const tl_i_tile *tile) {
    const tl_i_section *tiles = &file->sections[tl_i_section_tiles];
    if ((const void *)tile->record == (const void *)tl_i_zeros)
        return TL_I_NONE;
    return (uint32_t)((const uint8_t *)tile->record - tiles->bytes) / tiles->stride;
}

tl_i_items tl_i_file_items(const tl_file *file, tl_span span) {
    span = TL_SPAN(file, shapes, span);
    const uint32_t *first = TL_RECORD(file, shapes, span.first);
    const tl_i_items items = {first, first + span.count};
    return items;
}

static uint32_t item_point_words(uint32_t head) {
    return head & TL_ITEM_DOUBLES ? 4 : head & TL_ITEM_FLOATS ? 2 : 1;
}

bool tl_i_next_item(tl_i_items *items, tl_i_item *item) {
    if (items->next == items->end)
        return false;
    item->head = *items->next;
    item->kind = item->head & TL_ITEM_KIND;
    item->count = item->head >> TL_ITEM_COUNT_SHIFT;
    const uint32_t words = item->count * item_point_words(item->head);
    const uint32_t rest = item->kind == TL_ITEM_OWNER ? 2 : item->kind == TL_ITEM_BOUNDS;
    if (words + rest >= (size_t)(items->end - items->next) ||
        (item->count < 2 && item->kind != TL_ITEM_OWNER))
        return false;
    item->points = items->next + 1;
    item->rest = item->points + words;
    items->next = item->rest + rest;
    return true;
}

tl_point tl_i_item_point(uint32_t head, const uint32_t *points, uint32_t index) {
    tl_point point;
    points += (size_t)index * item_point_words(head);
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

uint32_t tl_i_item_material(uint32_t head, uint32_t class_name) {
    return class_name << TL_I_MATTER_SHIFT | TL_I_MATTER |
           (head & TL_ITEM_ONE_WAY ? (uint32_t)TL_I_MATTER_ONE_WAY : 0);
}

/* ---- Regions ---- */

const tl_i_collision_layer *tl_i_collision_layer_of(const tl_colliders *colliders, tl_layer layer) {
    static const tl_i_collision_layer none = {
        0, 0, {0, 0}, {NULL, 0, 0}, 0, false, {0, 0, 0, 0, 0, 0}};
    if (layer - 1 >= colliders->layers.count)
        return &none;
    return (const tl_i_collision_layer *)colliders->layers.items + (layer - 1);
}

static tl_cell region_place(const void *records, size_t stride, uint32_t index) {
    tl_cell place;
    memcpy(&place, (const uint8_t *)records + stride * index, sizeof place);
    return place;
}

static bool region_precedes(tl_cell a, tl_cell b) {
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

uint32_t tl_i_region_bound(const void *records, size_t stride, uint32_t count, tl_cell at) {
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (region_precedes(region_place(records, stride, middle), at))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The first region of each kind at or after a place; either may be NULL. */
typedef struct region_pair {
    const tl_region_record *baked;
    const tl_i_built_region *built;
} region_pair;

static region_pair regions_from(const tl_file *file, const tl_i_collision_layer *layer,
                                tl_cell at) {
    const tl_span baked = TL_SPAN(file, regions, layer->baked);
    const tl_i_built_region *built = (const tl_i_built_region *)layer->built.items;
    const uint32_t i =
        tl_i_region_bound(TL_RECORD(file, regions, baked.first),
                          file->sections[tl_i_section_regions].stride, baked.count, at);
    const uint32_t j = tl_i_region_bound(built, sizeof *built, layer->built.count, at);
    const region_pair pair = {i < baked.count ? TL_RECORD(file, regions, baked.first + i) : NULL,
                              j < layer->built.count ? built + j : NULL};
    return pair;
}

tl_i_items tl_i_region_items(const tl_file *file, const tl_i_collision_layer *layer, tl_cell at) {
    const region_pair pair = regions_from(file, layer, at);
    tl_i_items items = {NULL, NULL};
    if (pair.built && pair.built->x == at.x && pair.built->y == at.y) {
        items.next = pair.built->words;
        items.end = items.next ? items.next + pair.built->count : NULL;
    } else if (pair.baked && pair.baked->x == at.x && pair.baked->y == at.y) {
        items = tl_i_file_items(file, pair.baked->items);
    }
    return items;
}

bool tl_i_seek_region(const tl_file *file, const tl_i_collision_layer *layer, tl_rect area,
                      tl_cell *at) {
    for (;;) {
        const region_pair pair = regions_from(file, layer, *at);
        tl_cell next = {0, INT32_MAX};
        if (pair.baked)
            next = region_place(pair.baked, 0, 0);
        if (pair.built && region_precedes(region_place(pair.built, 0, 0), next))
            next = region_place(pair.built, 0, 0);
        if (next.y >= area.y + area.height)
            return false;
        *at = next;
        if (next.x >= area.x + area.width)
            at->y++;
        else if (next.x >= area.x)
            return true;
        at->x = area.x;
    }
}

static int32_t region_of_cell(int64_t cell) {
    const int64_t limit = TL_CELL_LIMIT + TL_REGION_SIZE;
    cell = cell < -limit ? -limit : cell > limit ? limit : cell;
    return (int32_t)((cell + limit) / TL_REGION_SIZE - limit / TL_REGION_SIZE);
}

tl_rect tl_i_regions_of(tl_rect cells, int32_t margin) {
    tl_rect regions;
    regions.x = region_of_cell((int64_t)cells.x - margin);
    regions.y = region_of_cell((int64_t)cells.y - margin);
    regions.width = region_of_cell((int64_t)cells.x + cells.width - 1 + margin) - regions.x + 1;
    regions.height = region_of_cell((int64_t)cells.y + cells.height - 1 + margin) - regions.y + 1;
    return regions;
}

tl_rect tl_i_everywhere(void) {
    const tl_rect all = {-TL_CELL_LIMIT, -TL_CELL_LIMIT, 2 * TL_CELL_LIMIT + 1,
                         2 * TL_CELL_LIMIT + 1};
    return all;
}
