/* The builder's lists, and the items that it writes. */
#include "internal.h"

#include <math.h>
#include <stdlib.h>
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
    if (list->count == list->capacity && !tl_i_reserve(builder, list, list->count + 1u, size))
        return &builder->spare;
    return (uint8_t *)list->items + size * list->count++;
}

void tl_i_sort(tl_i_list *list, size_t size, int (*compare)(const void *, const void *)) {
    /* A heap sort: qsort() may allocate, and orders ties differently from one library to the next.
     */
    uint8_t *items = (uint8_t *)list->items, held[64];
    for (size_t end = list->count, start = end / 2; end > 1;) {
        if (start) {
            memcpy(held, items + --start * size, size);
        } else {
            memcpy(held, items + --end * size, size);
            memcpy(items + end * size, items, size);
        }
        size_t hole = start;
        for (size_t child; (child = 2 * hole + 1) < end; hole = child) {
            child +=
                child + 1 < end && compare(items + child * size, items + (child + 1) * size) < 0;
            if (compare(held, items + child * size) >= 0)
                break;
            memcpy(items + hole * size, items + child * size, size);
        }
        memcpy(items + hole * size, held, size);
    }
}

void tl_i_start_items(tl_i_builder *builder) {
    builder->words.count = builder->pieces.count = 0;
    builder->class_name = builder->object = 0;
}

void tl_i_release_builder(tl_i_builder *builder) {
    const tl_i_list *const lists[] = {
        &builder->words, &builder->pieces, &builder->nodes, &builder->edges, &builder->slots,
        &builder->gaps,  &builder->points, &builder->boxes, &builder->cells, &builder->chains};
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
    const size_t width = form == TL_ITEM_DOUBLES ? 4 : form ? 2 : 1;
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

void tl_i_put_shape(tl_i_builder *builder, uint32_t head, uint32_t material, uint32_t object,
                    const tl_point *points, uint32_t count) {
    if (builder->class_name != material >> TL_I_MATTER_SHIFT || builder->object != object) {
        builder->class_name = material >> TL_I_MATTER_SHIFT;
        builder->object = object;
        tl_i_put_item(builder, TL_ITEM_OWNER, NULL, 0);
        *TL_I_APPEND(builder, &builder->words, uint32_t) = builder->class_name;
        *TL_I_APPEND(builder, &builder->words, uint32_t) = object;
    }
    tl_i_put_item(builder, material & TL_I_MATTER_ONE_WAY ? head | TL_ITEM_ONE_WAY : head, points,
                  count);
}

void tl_i_put_box(tl_i_builder *builder, const tl_box *box, uint32_t material, uint32_t object) {
    const tl_point corners[2] = {{box->left, box->top}, {box->right, box->bottom}};
    tl_i_put_shape(builder, TL_ITEM_BOX, material, object, corners, 2);
}

void tl_i_put_piece(tl_i_builder *builder, const tl_i_piece *piece) {
    if (tl_i_piece_is_box(piece))
        tl_i_put_box(builder, &piece->bounds, piece->material, piece->object);
    else
        tl_i_put_shape(builder, TL_ITEM_POLYGON, piece->material, piece->object, piece->points,
                       piece->count);
}

/* ---- Outlines ---- */

static double onward_part(tl_point a, tl_point b, tl_point c) {
    return (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
}

static bool runs_straight(tl_point a, tl_point b, tl_point c) {
    return tl_i_turn(a, b, c) == 0 && onward_part(a, b, c) > 0;
}

/* Whether b is the end of a hairline crack, such as rounding leaves between turned shapes. */
static bool ends_crack(tl_point a, tl_point b, tl_point c) {
    if (onward_part(a, b, c) >= 0)
        return false;
    /* Rounding may also have made its sides cross a little. */
    const double turn = tl_i_turn(a, b, c);
    return turn * turn * (turn < 0 ? 64 : 1024) <
           -tl_i_least(onward_part(a, b, a), onward_part(c, b, c));
}

/* Drops straight corners, tiny edges and, with `seal`, cracks. The two ends stay where they are. */
static uint32_t tidy_path(tl_point *points, uint32_t count, bool seal) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        const tl_point next = points[i];
        for (;; kept--) {
            const tl_point last = points[kept - 1];
            const bool close = tl_i_too_close(last, next);
            if (close && i + 1 < count)
                break;
            if (kept == 1 || !(close || runs_straight(points[kept - 2], last, next) ||
                               (seal && (kept > 2 || i + 1 < count) &&
                                ends_crack(points[kept - 2], last, next)))) {
                points[kept++] = next;
                break;
            }
        }
    }
    return kept;
}

/* `points` has room for three more. Gives 0 for a loop around nothing. */
static uint32_t tidy_loop(tl_point *points, uint32_t count, bool seal) {
    const bool is_hole = seal && tl_i_area(points, count) <= 0;
    points[count] = points[0];
    count = tidy_path(points, count + 1, seal) - 1;
    if (count > 2 && (runs_straight(points[count - 1], points[0], points[1]) ||
                      (seal && ends_crack(points[count - 1], points[0], points[1])))) {
        points[0] = points[count - 1];
        count = tidy_path(points, count, seal) - 1;
    }
    if (count < 2u + is_hole)
        return 0;
    /* Box2D 3 wants four points, so halve the longest edge until there are. */
    for (; count < 4; count++) {
        uint32_t longest = 0;
        double most = 0;
        points[count] = points[0];
        for (uint32_t i = 0; i < count; i++) {
            const double length =
                fabs(points[i + 1].x - points[i].x) + fabs(points[i + 1].y - points[i].y);
            longest = length > most ? i : longest;
            most = tl_i_most(most, length);
        }
        if (most < 1)
            return 0;
        tl_point *edge = points + longest;
        memmove(edge + 2, edge + 1, (count - longest) * sizeof *points);
        edge[1].x = (edge[0].x + edge[2].x) / 2;
        edge[1].y = (edge[0].y + edge[2].y) / 2;
    }
    return count;
}

void tl_i_put_outline(tl_i_builder *builder, uint32_t head, uint32_t material) {
    const bool seal = !(head & TL_ITEM_THIN); /* a polyline would look like a crack */
    uint32_t count = builder->points.count;
    builder->points.count = 0;
    if (count < (head & TL_ITEM_CLOSED ? 2 : 4) ||
        !tl_i_reserve(builder, &builder->points, (size_t)count + 3, sizeof(tl_point)))
        return;
    tl_point *points = (tl_point *)builder->points.items;
    if (head & TL_ITEM_CLOSED) {
        count = tidy_loop(points, count, seal);
    } else {
        const tl_point ghost = points[count - 1];
        count = tidy_path(points + 1, count - 2, seal) + 2;
        points[count - 1] = ghost;
    }
    if (count)
        tl_i_put_shape(builder, head, material, 0, points, count);
}

/* ---- Boxes ---- */

static int compare_box_rows(const void *a, const void *b) {
    const tl_i_solid_box *left = (const tl_i_solid_box *)a, *right = (const tl_i_solid_box *)b;
    if (left->material != right->material)
        return left->material < right->material ? -1 : 1;
    const double order = left->box.top != right->box.top ? left->box.top - right->box.top
                         : left->box.bottom != right->box.bottom
                             ? left->box.bottom - right->box.bottom
                             : left->box.left - right->box.left;
    return (order > 0) - (order < 0);
}

/* Merges boxes that lie side by side, then swaps x and y, so that a second call merges stacks. */
static void merge_box_rows(tl_i_list *list) {
    tl_i_solid_box *boxes = (tl_i_solid_box *)list->items;
    uint32_t kept = 0;
    tl_i_sort(list, sizeof *boxes, compare_box_rows);
    for (uint32_t i = 0; i < list->count;) {
        const uint32_t material = boxes[i].material;
        tl_box box = boxes[i].box;
        while (++i < list->count && boxes[i].material == material && boxes[i].box.top == box.top &&
               boxes[i].box.bottom == box.bottom && boxes[i].box.left <= box.right)
            box.right = tl_i_most(box.right, boxes[i].box.right);
        const tl_i_solid_box swapped = {{box.top, box.left, box.bottom, box.right}, material};
        boxes[kept++] = swapped;
    }
    list->count = kept;
}

void tl_i_put_merged_boxes(tl_i_builder *builder) {
    const tl_i_solid_box *boxes = (const tl_i_solid_box *)builder->boxes.items;
    merge_box_rows(&builder->boxes);
    merge_box_rows(&builder->boxes);
    for (uint32_t i = 0; i < builder->boxes.count; i++)
        tl_i_put_box(builder, &boxes[i].box, boxes[i].material, 0);
    builder->boxes.count = 0;
}
