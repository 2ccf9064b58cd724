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

/* The record of a list that lies at a place, or NULL. */
static const void *region_at(const tl_i_places *list, tl_cell at) {
    const uint32_t index = tl_i_place_bound(list, at);
    if (index == list->count)
        return NULL;
    const void *record = (const uint8_t *)list->records + (size_t)index * list->stride;
    return memcmp(record, &at, sizeof at) == 0 ? record : NULL;
}

tl_i_items tl_i_region_items(const tl_file *file, const tl_i_collision_layer *layer, tl_cell at) {
    tl_i_places list = tl_i_built_places(layer);
    const tl_i_built_region *built = (const tl_i_built_region *)region_at(&list, at);
    if (built) {
        const tl_i_items items = {built->words, built->words ? built->words + built->count : NULL};
        return items;
    }
    list = tl_i_file_places(file, tl_i_section_regions, layer->baked);
    const tl_region_record *baked = (const tl_region_record *)region_at(&list, at);
    const tl_i_items none = {NULL, NULL};
    return baked ? tl_i_file_items(file, baked->items) : none;
}

bool tl_i_seek_region(const tl_file *file, const tl_i_collision_layer *layer, tl_rect area,
                      tl_cell *at) {
    const tl_i_places lists[2] = {tl_i_file_places(file, tl_i_section_regions, layer->baked),
                                  tl_i_built_places(layer)};
    return tl_i_step_place(lists, area, at, 1);
}

tl_rect tl_i_regions_of(tl_rect cells, int32_t margin) {
    const tl_rect chunks = tl_i_chunks_of(tl_i_grow_rect(cells, margin));
    const tl_cell first = tl_i_region_of_chunk(chunks.x, chunks.y);
    const tl_rect regions = {first.x, first.y, ((chunks.x & 1) + chunks.width + 1) / 2,
                             ((chunks.y & 1) + chunks.height + 1) / 2};
    return chunks.width ? regions : chunks;
}
