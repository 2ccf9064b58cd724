/* Finds rules and regions, and reads items. The bytes may be damaged, so every length is checked
 * here, and no other file has to. */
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

/* Fails to compile unless the public bits have the values of the format's. */
typedef char
    traits_match_collision_bits[(int)TL_COLLIDE == (int)TL_TRAIT_SOLID &&
                                        (int)TL_COLLIDE_SHAPES == (int)TL_TRAIT_SHAPES_ONLY &&
                                        (int)TL_ONE_WAY == (int)TL_TRAIT_ONE_WAY &&
                                        (int)TL_OCCLUDE == (int)TL_TRAIT_OCCLUDER
                                    ? 1
                                    : -1];

uint32_t tl_i_layer_traits(uint32_t collision) {
    uint32_t traits = collision & (TL_ONE_WAY | TL_OCCLUDE);
    if (collision & TL_COLLIDE_SHAPES)
        traits |= TL_COLLIDE_SHAPES;
    else if (collision & (TL_COLLIDE | TL_ONE_WAY))
        traits |= TL_COLLIDE;
    return traits;
}

/* ---- Items ---- */

tl_i_items tl_i_file_items(const tl_file *file, tl_span span) {
    span = TL_SPAN(file, shapes, span);
    const uint32_t *first = TL_RECORD(file, shapes, span.first);
    const tl_i_items items = {first, first + span.count};
    return items;
}

static uint32_t item_extra_words(uint32_t kind) {
    return kind == TL_ITEM_OWNER ? 2 : kind == TL_ITEM_BOUNDS ? 1 : 0;
}

bool tl_i_next_item(tl_i_items *items, tl_i_item *item) {
    if (items->next == items->end)
        return false;
    item->head = *items->next;
    item->kind = item->head & TL_ITEM_KIND;
    item->count = item->head >> TL_ITEM_COUNT_SHIFT;
    const uint32_t words = item->count * tl_i_point_words(item->head);
    const uint32_t extra = item_extra_words(item->kind);
    if (words + extra >= (size_t)(items->end - items->next) ||
        (item->count < 2 && item->kind != TL_ITEM_OWNER))
        return false;
    item->points = items->next + 1;
    item->extra = item->points + words;
    items->next = item->extra + extra;
    return true;
}

tl_point tl_i_item_point(uint32_t head, const uint32_t *points, uint32_t index) {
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

uint32_t tl_i_item_material(uint32_t head, uint32_t class_name) {
    return tl_i_material(class_name, (head & TL_ITEM_ONE_WAY) != 0);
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

/* Division that rounds down, for negative numbers too. */
static int32_t region_of_chunk_line(int32_t chunk) {
    return (chunk < 0 ? chunk - (TL_I_REGION_CHUNKS - 1) : chunk) / TL_I_REGION_CHUNKS;
}

tl_cell tl_i_region_of_chunk(int32_t x, int32_t y) {
    const tl_cell region = {region_of_chunk_line(x), region_of_chunk_line(y)};
    return region;
}

tl_rect tl_i_regions_of(tl_rect cells, int32_t margin) {
    const tl_rect chunks = tl_i_chunks_of(tl_i_grow_rect(cells, margin));
    const tl_cell first = tl_i_region_of_chunk(chunks.x, chunks.y);
    const tl_cell last =
        tl_i_region_of_chunk(chunks.x + chunks.width - 1, chunks.y + chunks.height - 1);
    const tl_rect regions = {first.x, first.y, last.x + 1 - first.x, last.y + 1 - first.y};
    return chunks.width ? regions : chunks;
}
