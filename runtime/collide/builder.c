/* The builder's growable lists, and the packing of items into words (format/colliders.md). */
#include "builder.h"

#include <string.h>

bool tl_i_reserve(tl_i_builder *builder, tl_i_list *list, size_t count, size_t size) {
    if (count <= list->capacity)
        return true;
    const size_t limit = INT32_MAX / size;
    const size_t capacity = count < limit / 2 ? count + count / 2 + 16 : limit;
    void *items = count <= limit && !builder->failed
                      ? tl_i_resize(&builder->allocator, list->items, capacity * size)
                      : NULL;
    if (!items) {
        builder->failed = true;
        return false;
    }
    list->items = items;
    list->capacity = (uint32_t)capacity;
    return true;
}

void *tl_i_append(tl_i_builder *builder, tl_i_list *list, size_t size) {
    TL_I_ASSERT(list->count <= list->capacity && size <= sizeof builder->scrap);
    if (list->count == list->capacity && !tl_i_reserve(builder, list, list->count + 1u, size))
        return &builder->scrap;
    return (uint8_t *)list->items + size * list->count++;
}

void tl_i_sort(tl_i_list *list, size_t size, int (*compare)(const void *, const void *)) {
    tl_i_sort_items(list->items, list->count, size, compare);
}

void tl_i_start_items(tl_i_builder *builder) {
    builder->words.count = builder->polygons.count = 0;
    builder->class_name = builder->object = 0;
}

tl_i_items tl_i_built_items(const tl_i_builder *builder) {
    const uint32_t *words = (const uint32_t *)builder->words.items;
    const tl_i_items items = {words, words ? words + builder->words.count : NULL};
    return items;
}

void tl_i_release_builder(tl_i_builder *builder) {
    const tl_i_list *const lists[] = {&builder->words,  &builder->polygons,  &builder->nodes,
                                      &builder->edges,  &builder->slots,     &builder->covered,
                                      &builder->groups, &builder->side_ends, &builder->points,
                                      &builder->boxes,  &builder->cells,     &builder->chains,
                                      &builder->shaped, &builder->occupants};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++)
        tl_i_resize(&builder->allocator, lists[i]->items, 0);
}

/* The narrowest form that holds a coordinate exactly, as the bits of a head. */
static uint32_t coordinate_form(double value) {
    if (fabs(value) <= INT16_MAX && (int16_t)value == value)
        return 0;
    return fabs(value) < 1e30 && (float)value == value ? TL_ITEM_FLOATS : TL_ITEM_DOUBLES;
}

void tl_i_put_item(tl_i_builder *builder, uint32_t head, const tl_point *points, uint32_t count) {
    uint32_t form = 0;
    for (uint32_t i = 0; i < count; i++)
        form |= coordinate_form(points[i].x) | coordinate_form(points[i].y);
    form = form & TL_ITEM_DOUBLES ? (uint32_t)TL_ITEM_DOUBLES : form;
    const size_t width = tl_i_point_words(form);
    tl_i_list *list = &builder->words;
    if (count > UINT32_MAX >> TL_ITEM_COUNT_SHIFT)
        builder->failed = true;
    if (builder->failed ||
        !tl_i_reserve(builder, list, list->count + 1 + width * count, sizeof head))
        return;
    uint32_t *words = (uint32_t *)list->items + list->count;
    list->count += 1 + (uint32_t)width * count;
    *words++ = head | form | count << TL_ITEM_COUNT_SHIFT;
    for (uint32_t i = 0; i < count; i++, words += width) {
        if (form == TL_ITEM_DOUBLES) {
            memcpy(words, &points[i], sizeof points[i]);
        } else if (form) {
            const float pair[2] = {(float)points[i].x, (float)points[i].y};
            memcpy(words, pair, sizeof pair);
        } else {
            *words = (uint16_t)(int16_t)points[i].x | (uint32_t)(int16_t)points[i].y << 16;
        }
    }
}

void tl_i_put_owner(tl_i_builder *builder, uint32_t class_name, uint32_t object) {
    builder->class_name = class_name;
    builder->object = object;
    tl_i_put_item(builder, TL_ITEM_OWNER, NULL, 0);
    *TL_I_APPEND(builder, &builder->words, uint32_t) = class_name;
    *TL_I_APPEND(builder, &builder->words, uint32_t) = object;
}

uint32_t tl_i_open_bounds(tl_i_builder *builder, tl_box bounds) {
    const tl_point corners[2] = {{bounds.left, bounds.top}, {bounds.right, bounds.bottom}};
    tl_i_put_item(builder, TL_ITEM_BOUNDS, corners, 2);
    *TL_I_APPEND(builder, &builder->words, uint32_t) = 0; /* the length, which closing fills in */
    return builder->words.count;
}

void tl_i_close_bounds(tl_i_builder *builder, uint32_t start) {
    if (!builder->failed)
        ((uint32_t *)builder->words.items)[start - 1] = builder->words.count - start;
}

void tl_i_put_shape(tl_i_builder *builder, uint32_t head, uint32_t material, uint32_t object,
                    const tl_point *points, uint32_t count) {
    if (!builder->owner_is_fixed &&
        (builder->class_name != tl_i_class_of(material) || builder->object != object))
        tl_i_put_owner(builder, tl_i_class_of(material), object);
    tl_i_put_item(builder, tl_i_is_one_way(material) ? head | TL_ITEM_ONE_WAY : head, points,
                  count);
}

void tl_i_put_box(tl_i_builder *builder, const tl_box *box, uint32_t material, uint32_t object) {
    const tl_point corners[2] = {{box->left, box->top}, {box->right, box->bottom}};
    tl_i_put_shape(builder, TL_ITEM_BOX, material, object, corners, 2);
}

void tl_i_put_polygon(tl_i_builder *builder, const tl_i_polygon *polygon) {
    if (tl_i_polygon_is_box(polygon))
        tl_i_put_box(builder, &polygon->bounds, polygon->material, polygon->object);
    else
        tl_i_put_shape(builder, TL_ITEM_POLYGON, polygon->material, polygon->object,
                       polygon->points, polygon->count);
}
