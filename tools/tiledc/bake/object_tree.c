/* Writes a layer's tile objects in drawing order, as a tree of bounds for culling. */
#include "write/output.h"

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
typedef ARRAY(tl_node_record) node_array;

static void enclose_box(tl_box *whole, const tl_box *part) {
    tl_i_enclose(whole, (tl_point){part->left, part->top});
    tl_i_enclose(whole, (tl_point){part->right, part->bottom});
}

static void enclose_frame(tl_box *bounds, const tl_level *level, const tl_object_record *record,
                          const tl_i_tile *shown) {
    if (!shown->art)
        return;
    const tl_transform to_layer = tl_i_object_tile(level, record, shown);
    const tl_box box = tl_i_picture_box(&to_layer, shown->width, shown->height);
    enclose_box(bounds, &box);
}

static tl_box picture_bounds(const tl_level *level, const tl_object_record *record) {
    const tl_i_tile base = tl_i_tile_of(level, record->gid);
    const tl_span frames = base.record->frames;
    tl_box bounds = TL_I_NO_BOX;
    if (frames.count == 0)
        enclose_frame(&bounds, level, record, &base);
    for (uint32_t i = 0; i < frames.count; i++) {
        const uint32_t id = TL_RECORD(level->file, frames, frames.first + i)->id;
        const tl_i_tile frame = tl_i_tile_in(level->file, &base, id);
        enclose_frame(&bounds, level, record, &frame);
    }
    return bounds;
}

static int compare_items(const void *a, const void *b) {
    const item *left = a, *right = b;
    if (left->depth != right->depth)
        return COMPARE(left->depth, right->depth);
    return left->rank != right->rank ? COMPARE(left->rank, right->rank)
                                     : COMPARE(left->object, right->object);
}

static item_array list_items(const tl_level *level, const tl_layer_record *holder) {
    item_array items = {0};
    for (uint32_t i = holder->items.first; i < holder->items.first + holder->items.count; i++) {
        const tl_object_record *record = TL_RECORD(level->file, objects, i);
        if (record->shape != TL_TILE)
            continue;
        item entry = {.bounds = picture_bounds(level, record), .object = i};
        if (!(holder->flags & TL_LAYER_INDEX_ORDER))
            entry.depth = tl_i_project_object(level, record).y;
        if (entry.bounds.left < entry.bounds.right)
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
    squares grid = {.bounds = TL_I_NO_BOX};
    double area = 0;
    for (size_t i = 0; i < items->count; i++) {
        const tl_box *box = &items->items[i].bounds;
        enclose_box(&grid.bounds, box);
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

static uint64_t interleave(size_t x, size_t y) {
    uint64_t code = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        code |= (uint64_t)((x >> bit & 1) | (y >> bit & 1) << 1) << 2 * bit;
    return code;
}

/* Only objects that overlap need to keep their order. So each goes in the first round after all
 * that lie under it, and a round is ordered by place: the tree's branches are then compact. */
static void gather_neighbours(item_array *items) {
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
        entry->rank = interleave(left, top);
    }
    discard(rounds, grid.columns * grid.rows * sizeof *rounds);
    ARRAY_SORT(*items, compare_items);
}

static float outward(double edge, double direction) {
    const double limit = 1e38;
    return (float)fmax(-limit, fmin(limit, edge + direction * fabs(edge) * 1e-6));
}

static tl_box add_nodes(node_array *nodes, const item *items, size_t count) {
    const size_t index = nodes->count;
    ARRAY_ADD(*nodes, (tl_node_record){.object = count == 1 ? items->object : 0});
    tl_box bounds = items->bounds;
    size_t part = 1;
    while (part * FAN_OUT < count)
        part *= FAN_OUT;
    for (size_t first = 0; count > 1 && first < count; first += part) {
        const tl_box inner =
            add_nodes(nodes, items + first, count - first < part ? count - first : part);
        enclose_box(&bounds, &inner);
    }
    tl_node_record *node = &nodes->items[index];
    node->left = outward(bounds.left, -1);
    node->top = outward(bounds.top, -1);
    node->right = outward(bounds.right, 1);
    node->bottom = outward(bounds.bottom, 1);
    node->skip = (uint32_t)(nodes->count - index - 1);
    return bounds;
}

tl_span write_object_tree(output *out, const tl_level *level, const tl_layer_record *holder) {
    item_array items = list_items(level, holder);
    node_array nodes = {0};
    if (items.count > FEW_OBJECTS)
        gather_neighbours(&items);
    if (items.count)
        add_nodes(&nodes, items.items, items.count);
    return OUTPUT_ADD(out, nodes, nodes.items, nodes.count);
}
