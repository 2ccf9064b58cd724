/* Builds a bounding volume hierarchy over a layer's tile objects, for culling.
 *
 * The leaves are in drawing order, so a walk that skips the branches out of view meets the objects
 * in view already sorted. Such a tree culls well only if objects that are close in that order are
 * close on the map, which reorder_by_place() brings about. The tree is stored flat, in preorder,
 * and each branch says how many nodes to skip to get past it:
 *
 *     branch(skip 4)  branch(skip 2)  leaf  leaf  leaf
 */
#include "bake/object_tree.h"

#include "support/memory.h"

#include <math.h>

enum { FAN_OUT = 8, FEW_OBJECTS = FAN_OUT * FAN_OUT };

typedef struct item {
    tl_box bounds;
    double depth;
    uint64_t rank; /* the second key of the order */
    uint32_t object;
} item;

typedef ARRAY(item) item_array;

static int compare_items(const void *a, const void *b) {
    const item *left = a, *right = b;
    if (left->depth != right->depth)
        return COMPARE(left->depth, right->depth);
    return left->rank != right->rank ? COMPARE(left->rank, right->rank)
                                     : COMPARE(left->object, right->object);
}

static item_array list_items(const tl_level *level, const tl_layer_record *holder,
                             uint16_t *flags) {
    item_array items = {0};
    for (uint32_t i = holder->items.first; i < holder->items.first + holder->items.count; i++) {
        const tl_object_record *record = TL_RECORD(tl_file_of(level), objects, i);
        item entry = {.object = i};
        if (record->shape != TL_TILE ||
            !tl_i_measure_tile_object(level, record, &entry.bounds, flags))
            continue;
        if (!(holder->flags & TL_LAYER_INDEX_ORDER))
            entry.depth = tl_i_project_object(level, record).y;
        ARRAY_ADD(items, entry);
    }
    ARRAY_SORT(items, compare_items);
    return items;
}

/* A grid over the items. Its squares are so large that it has a few for each item, and that the
 * average item covers a few. */
typedef struct squares {
    tl_box bounds;
    double size;
    size_t columns, rows;
} squares;

static squares squares_for(const item_array *items) {
    squares grid = {.bounds = items->items[0].bounds};
    double area = 0;
    for (size_t i = 0; i < items->count; i++) {
        const tl_box *box = &items->items[i].bounds;
        tl_i_enclose_box(&grid.bounds, box);
        area += pow(fmax(box->right - box->left, box->bottom - box->top), 2);
    }
    const double width = grid.bounds.right - grid.bounds.left;
    const double height = grid.bounds.bottom - grid.bounds.top;
    const double budget = 4.0 * (double)items->count;
    grid.size = fmax(sqrt(fmax(area, width * height) / budget), fmax(width, height) / budget);
    grid.columns = (size_t)(width / grid.size) + 1;
    grid.rows = (size_t)(height / grid.size) + 1;
    return grid;
}

/* Interleaves the bits of x and y. Squares that are close in this Z-order are close on the map. */
static uint64_t morton_code(size_t x, size_t y) {
    uint64_t code = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        code |= (uint64_t)((x >> bit & 1) | (y >> bit & 1) << 1) << 2 * bit;
    return code;
}

/* Only objects that overlap need to keep their order. So each goes in the first round after all
 * that lie under it, and a round is ordered by place: the tree's branches are then compact. */
static void reorder_by_place(item_array *items) {
    const squares grid = squares_for(items);
    uint32_t *rounds = allocate(grid.columns * grid.rows, sizeof *rounds);
    for (size_t i = 0; i < items->count; i++) {
        item *entry = &items->items[i];
        const size_t left = (size_t)((entry->bounds.left - grid.bounds.left) / grid.size);
        const size_t right = (size_t)((entry->bounds.right - grid.bounds.left) / grid.size);
        const size_t top = (size_t)((entry->bounds.top - grid.bounds.top) / grid.size);
        const size_t bottom = (size_t)((entry->bounds.bottom - grid.bounds.top) / grid.size);
        uint32_t round = 0;
        for (size_t y = top; y <= bottom; y++) {
            for (size_t x = left; x <= right; x++)
                round = rounds[y * grid.columns + x] > round ? rounds[y * grid.columns + x] : round;
        }
        for (size_t y = top; y <= bottom; y++) {
            for (size_t x = left; x <= right; x++)
                rounds[y * grid.columns + x] = round + 1;
        }
        entry->depth = round;
        entry->rank = morton_code(left, top);
    }
    discard(rounds, grid.columns * grid.rows * sizeof *rounds);
    ARRAY_SORT(*items, compare_items);
}

/* Rounds an edge to a float that lies no further in than it does. */
static float outward(double edge, double direction) {
    const double limit = 1e38;
    return (float)fmax(-limit, fmin(limit, edge + direction * fabs(edge) * 1e-6));
}

/* Adds the subtree of these items, and gives their bounds. Each child but the last is full. */
static tl_box add_nodes(object_node_array *nodes, const item *items, size_t count) {
    const size_t index = nodes->count;
    ARRAY_ADD(*nodes, (tl_node_record){.object = count == 1 ? items->object : 0});
    tl_box bounds = items->bounds;
    size_t part = 1;
    while (part * FAN_OUT < count)
        part *= FAN_OUT;
    for (size_t first = 0; count > 1 && first < count; first += part) {
        const tl_box inner =
            add_nodes(nodes, items + first, count - first < part ? count - first : part);
        tl_i_enclose_box(&bounds, &inner);
    }
    tl_node_record *node = &nodes->items[index];
    node->left = outward(bounds.left, -1);
    node->top = outward(bounds.top, -1);
    node->right = outward(bounds.right, 1);
    node->bottom = outward(bounds.bottom, 1);
    node->skip = (uint32_t)(nodes->count - index - 1);
    return bounds;
}

void build_object_tree(const tl_level *level, const tl_layer_record *holder, layer *target) {
    uint16_t flags = TL_LAYER_STILL | TL_LAYER_ON_GRID;
    item_array items = list_items(level, holder, &flags);
    if (!items.count)
        return;
    if (items.count > FEW_OBJECTS)
        reorder_by_place(&items);
    add_nodes(&target->object_tree, items.items, items.count);
    target->flags |= flags;
}
