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
    return kind == TL_ITEM_OWNER || kind == TL_ITEM_COPIES ? 2 : kind == TL_ITEM_BOUNDS ? 1 : 0;
}

static bool item_count_is_valid(const tl_i_item *item) {
    if (item->kind == TL_ITEM_COPIES)
        return item->count >= 1 && item->count <= TL_REGION_SIZE * TL_REGION_SIZE;
    return item->count >= 2 || item->kind == TL_ITEM_OWNER;
}

bool tl_i_next_item(tl_i_items *items, tl_i_item *item) {
    if (items->next == items->end)
        return false;
    item->head = *items->next;
    item->kind = item->head & TL_ITEM_KIND;
    item->count = item->head >> TL_ITEM_COUNT_SHIFT;
    const uint32_t words = item->count * tl_i_point_words(item->head);
    const uint32_t extra = item_extra_words(item->kind);
    if (words + extra >= (size_t)(items->end - items->next) || !item_count_is_valid(item))
        return false;
    item->points = items->next + 1;
    item->extra = item->points + words;
    const uint32_t *after = item->extra + extra;
    if (item->kind == TL_ITEM_COPIES && item->extra[0] == TL_I_PATTERN_FOLLOWS) {
        if (item->extra[1] > (size_t)(items->end - after))
            return false;
        after += item->extra[1];
    }
    items->next = after;
    return true;
}

uint32_t tl_i_item_material(uint32_t head, uint32_t class_name) {
    return tl_i_material(class_name, (head & TL_ITEM_ONE_WAY) != 0);
}

/* ---- Copies ---- */

tl_i_items tl_i_copied_items(const tl_file *file, const tl_i_item *copies) {
    tl_span span = {copies->extra[0], copies->extra[1]};
    const uint32_t *first = copies->extra + item_extra_words(TL_ITEM_COPIES);
    if (span.first != TL_I_PATTERN_FOLLOWS) {
        span = TL_SPAN(file, patterns, span);
        first = TL_RECORD(file, patterns, span.first);
    }
    const tl_i_items items = {first, first + span.count};
    return items;
}

tl_collider_cursor tl_i_cursor_at(tl_i_items items) {
    const tl_collider_cursor cursor = {items.next, items.end, NULL, NULL, NULL, NULL, 0, 0, {0, 0}};
    return cursor;
}

/* Patterns do not nest: a copies item within one comes out as it is, and is no shape. */
bool tl_i_advance_cursor(const tl_file *file, tl_collider_cursor *cursor, tl_i_item *item) {
    for (;;) {
        tl_i_items items = {cursor->pattern_next, cursor->pattern_end};
        if (tl_i_next_item(&items, item)) {
            cursor->pattern_next = items.next;
            return true;
        }
        if (cursor->copies_done < cursor->head >> TL_ITEM_COUNT_SHIFT) {
            cursor->offset = tl_i_item_point(cursor->head, cursor->offsets, cursor->copies_done++);
            cursor->pattern_next = cursor->pattern;
            continue;
        }
        items.next = cursor->next;
        items.end = cursor->end;
        if (!tl_i_next_item(&items, item))
            return false;
        *cursor = tl_i_cursor_at(items);
        if (item->kind != TL_ITEM_COPIES)
            return true;
        items = tl_i_copied_items(file, item);
        cursor->pattern = items.next;
        cursor->pattern_next = cursor->pattern_end = items.end;
        cursor->offsets = item->points;
        cursor->head = item->head;
    }
}

static bool same_shape(const tl_i_item *a, tl_point a_offset, const tl_i_item *b,
                       tl_point b_offset) {
    if ((a->head ^ b->head) & ~(uint32_t)(TL_ITEM_FLOATS | TL_ITEM_DOUBLES))
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        const tl_point p = tl_i_item_point(a->head, a->points, i);
        const tl_point q = tl_i_item_point(b->head, b->points, i);
        if (p.x + a_offset.x != q.x + b_offset.x || p.y + a_offset.y != q.y + b_offset.y)
            return false;
    }
    return memcmp(a->extra, b->extra, item_extra_words(a->kind) * sizeof *a->extra) == 0;
}

bool tl_i_same_shapes(const tl_file *file, tl_i_items a, tl_i_items b) {
    tl_collider_cursor left = tl_i_cursor_at(a), right = tl_i_cursor_at(b);
    for (tl_i_item one, other;;) {
        const bool has_one = tl_i_advance_cursor(file, &left, &one);
        const bool has_other = tl_i_advance_cursor(file, &right, &other);
        if (!has_one || !has_other)
            return has_one == has_other;
        if (!same_shape(&one, left.offset, &other, right.offset))
            return false;
    }
}

/* ---- Regions ---- */

const tl_i_collision_layer *tl_i_collision_layer_of(const tl_colliders *colliders, tl_layer layer) {
    static const tl_i_collision_layer none = {0,      0,
                                              0,      false,
                                              false,  false,
                                              {0, 0}, {NULL, 0, 0},
                                              0,      false,
                                              false,  {NULL, 0, 0},
                                              0,      {0, 0, 0, 0, 0, 0}};
    if (!colliders || layer - 1 >= colliders->layers.count)
        return &none;
    return (const tl_i_collision_layer *)colliders->layers.items + (layer - 1);
}

uint32_t tl_i_traits_in_force(const tl_level *level, const tl_colliders *colliders,
                              tl_layer layer) {
    if (!colliders)
        return tl_i_edited_traits(level, layer, tl_i_layer_rule(level, layer)->traits);
    const tl_i_collision_layer *state = tl_i_collision_layer_of(colliders, layer);
    return state->choice_in_force ? state->traits
                                  : tl_i_edited_traits(level, layer, state->compiled);
}

/* The index of the record of a list that lies at a place, or TL_I_NONE. */
static uint32_t region_index_at(const tl_i_places *list, tl_cell at) {
    const uint32_t index = tl_i_place_bound(list, at);
    if (index == list->count)
        return TL_I_NONE;
    const tl_cell found = tl_i_place_at(list, index);
    return found.x == at.x && found.y == at.y ? index : TL_I_NONE;
}

static tl_i_places baked_places(const tl_file *file, const tl_i_collision_layer *layer) {
    return tl_i_file_places(
        file, layer->of_objects ? tl_i_section_object_regions : tl_i_section_regions, layer->baked);
}

tl_i_built_region *tl_i_built_region_at(const tl_i_collision_layer *layer, tl_cell at) {
    const tl_i_places list = tl_i_built_places(layer);
    const uint32_t index = region_index_at(&list, at);
    return index == TL_I_NONE ? NULL : (tl_i_built_region *)layer->built.items + index;
}

tl_i_items tl_i_region_items(const tl_file *file, const tl_i_collision_layer *layer, tl_cell at) {
    const tl_i_built_region *built = tl_i_built_region_at(layer, at);
    if (built) {
        const tl_i_items items = {built->words, built->words ? built->words + built->count : NULL};
        return items;
    }
    const tl_i_places list = baked_places(file, layer);
    const uint32_t index = region_index_at(&list, at);
    const tl_i_items none = {NULL, NULL};
    if (index == TL_I_NONE)
        return none;
    const void *baked = (const uint8_t *)list.records + (size_t)index * list.stride;
    return tl_i_file_items(file, ((const tl_region_record *)baked)->items);
}

bool tl_i_seek_region(const tl_file *file, const tl_i_collision_layer *layer, tl_rect area,
                      tl_cell *at) {
    const tl_i_places lists[2] = {baked_places(file, layer), tl_i_built_places(layer)};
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
