/* Packs an R-tree over all the objects of a layer, from the top down.
 *
 * A node's objects are halved again and again across the axis along which their centres spread
 * most, until each part fits one child. The cuts fall at multiples of what a child can hold, so all
 * nodes but the last of each level are full. Very large objects get subtrees of their own. */
#include "bake/search_tree.h"

#include "support/memory.h"

#include <math.h>

typedef enum axis { ACROSS, DOWN, AXIS_COUNT } axis;

typedef struct item {
    tl_i_tree_box box;
    float center[AXIS_COUNT];
    uint32_t child, id; /* as in tl_tree_record */
} item;

typedef struct item_run {
    item *items;
    size_t count;
} item_run;

static void swap_items(item *a, item *b) {
    const item held = *a;
    *a = *b;
    *b = held;
}

/* No two items are equal, so a stack of objects at one place is cut as quickly as any other. */
static bool comes_before(const item *a, const item *b, axis along) {
    return a->center[along] != b->center[along] ? a->center[along] < b->center[along]
                                                : a->child < b->child;
}

/* Quickselect: moves the `wanted` first items to the front, in any order. */
static void select_first(item_run run, size_t wanted, axis along) {
    uint64_t random = run.count;
    for (size_t low = 0, high = run.count; low < wanted && wanted < high;) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        item *pivot = &run.items[high - 1];
        swap_items(pivot, &run.items[low + (size_t)((random >> 32) * (high - low) >> 32)]);
        size_t cut = low;
        for (size_t i = low; i < high - 1; i++) {
            if (comes_before(&run.items[i], pivot, along))
                swap_items(&run.items[i], &run.items[cut++]);
        }
        swap_items(pivot, &run.items[cut]);
        if (cut < wanted)
            low = cut + 1;
        else
            high = cut;
    }
}

static axis widest_axis(item_run run) {
    tl_box centers = {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < run.count; i++)
        tl_i_enclose(&centers, (tl_point){run.items[i].center[ACROSS], run.items[i].center[DOWN]});
    return centers.right - centers.left >= centers.bottom - centers.top ? ACROSS : DOWN;
}

/* Cuts a run into parts of `part` items and a last one of the rest. Gives how many there are. */
static size_t cut_into_parts(item_run run, size_t part, item_run *parts) {
    const size_t count = (run.count + part - 1) / part;
    if (count == 1) {
        *parts = run;
        return 1;
    }
    const size_t front = count / 2 * part;
    if (part > 1)
        select_first(run, front, widest_axis(run));
    cut_into_parts((item_run){run.items, front}, part, parts);
    cut_into_parts((item_run){run.items + front, run.count - front}, part, parts + count / 2);
    return count;
}

static item add_subtree(tree_node_array *nodes, item_run run);

/* Adds a node with a child for each part, and gives it as an item for its parent. */
static item add_node(tree_node_array *nodes, const item_run *parts, size_t count) {
    tl_tree_record node;
    ARRAY_ADD(*nodes, (tl_tree_record){0});
    item whole = {.box = parts->items->box, .child = (uint32_t)nodes->count};
    for (uint32_t slot = 0; slot < TL_TREE_FAN_OUT; slot++) {
        tl_i_clear_tree_slot(&node, slot);
        if (slot >= count)
            continue;
        const item child =
            parts[slot].count == 1 ? *parts[slot].items : add_subtree(nodes, parts[slot]);
        tl_i_set_slot_box(&node, slot, child.box);
        node.children[slot] = child.child;
        node.ids[slot] = child.id;
        whole.box = tl_i_join_boxes(whole.box, child.box);
    }
    nodes->items[whole.child - 1] = node;
    return whole;
}

/* How many items each child of a node over so many holds. */
static size_t part_size(size_t count) {
    size_t part = 1;
    while (part * TL_TREE_FAN_OUT < count)
        part *= TL_TREE_FAN_OUT;
    return part;
}

static item add_subtree(tree_node_array *nodes, item_run run) {
    item_run parts[TL_TREE_FAN_OUT];
    return add_node(nodes, parts, cut_into_parts(run, part_size(run.count), parts));
}

/* The root takes the children of each kind's subtree as its own, if it has room for them. */
static void add_root(tree_node_array *nodes, item_run ordinary, item_run large) {
    item_run parts[2 * TL_TREE_FAN_OUT];
    size_t count = cut_into_parts(ordinary, part_size(ordinary.count), parts);
    if (count == TL_TREE_FAN_OUT) {
        parts[0] = ordinary;
        count = 1;
    }
    const size_t more = cut_into_parts(large, part_size(large.count), parts + count);
    if (count + more > TL_TREE_FAN_OUT)
        parts[count++] = large;
    else
        count += more;
    add_node(nodes, parts, count);
}

static item measure_item(const tl_level *level, uint32_t index) {
    item made = {.child = TL_TREE_OBJECT | index,
                 .id = TL_RECORD(tl_file_of(level), objects, index)->id};
    if (tl_i_compiled_object_box(level, index, &made.box))
        made.child |= TL_TREE_FILLS;
    made.center[ACROSS] = (made.box.left + made.box.right) / 2;
    made.center[DOWN] = (made.box.top + made.box.bottom) / 2;
    return made;
}

/* Without a tree the runtime works out each object's box, which for one or two plain shapes is as
 * quick as reading a node. A game has thousands of such layers, and a node is larger than both. */
static bool needs_tree(const tl_level *level, tl_span objects) {
    enum { MOST_WITHOUT_TREE = 2 };
    for (uint32_t i = 0; i < objects.count; i++) {
        const tl_object_record *record = TL_RECORD(tl_file_of(level), objects, objects.first + i);
        if (i == MOST_WITHOUT_TREE || record->shape == TL_TILE || record->detail.count)
            return true;
    }
    return false;
}

tree_node_array build_search_tree(const tl_level *level, const tl_layer_record *holder) {
    const size_t count = holder->items.count;
    tree_node_array nodes = {0};
    if (!needs_tree(level, holder->items))
        return nodes;
    item *items = allocate_dirty(count, sizeof *items);
    size_t large = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = measure_item(level, holder->items.first + i);
        if (tl_i_is_large_box(level, &items[i].box))
            swap_items(&items[i], &items[large++]);
    }
    if (count > TL_TREE_FAN_OUT && large > 0 && large < count)
        add_root(&nodes, (item_run){items + large, count - large}, (item_run){items, large});
    else
        add_subtree(&nodes, (item_run){items, count});
    discard(items, count * sizeof *items);
    return nodes;
}
