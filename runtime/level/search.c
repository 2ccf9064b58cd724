/* Descends the R-trees that search.h describes.
 *
 * A damaged file's nodes may lead anywhere, round in a circle too. So a descent's list of nodes to
 * try has a fixed size, and it stops after as many nodes as the file has. */
#include "search.h"

/* A sound tree is less than 20 levels deep, and leaves at most 7 nodes waiting on each. */
enum { SEARCH_STACK_SIZE = 160 };

typedef struct search_tree {
    const uint8_t *nodes;
    uint32_t stride, count;
    bool of_overlay;
} search_tree;

static inline const tl_tree_record *search_node(const search_tree *tree, uint32_t number) {
    return (const tl_tree_record *)(const void *)(tree->nodes +
                                                  (size_t)(number - 1) * tree->stride);
}

/* The search's box in floats, grown so that no rounding loses an object. */
static inline tl_i_tree_box search_box(const tl_box *box) {
    const tl_i_tree_box grown = {tl_i_tree_edge(box->left - tl_i_edge_error(box->left)),
                                 tl_i_tree_edge(box->top - tl_i_edge_error(box->top)),
                                 tl_i_tree_edge(box->right + tl_i_edge_error(box->right)),
                                 tl_i_tree_edge(box->bottom + tl_i_edge_error(box->bottom))};
    return grown;
}

/* Some of a node's slots, as bits. */
typedef struct search_slots {
    const tl_tree_record *node;
    uint32_t bits;
} search_slots;

/* The slots whose boxes meet `box`: bit i if slot i holds a node, and bit 8 + i if an object. The
 * loop has no branch, so that it becomes vector instructions; 0 - 1 is a word of ones. */
static inline uint32_t search_test_slots(const tl_tree_record *node, tl_i_tree_box box) {
    static const uint32_t of_slot[TL_TREE_FAN_OUT] = {0x101,  0x202,  0x404,  0x808,
                                                      0x1010, 0x2020, 0x4040, 0x8080};
    uint32_t bits = 0;
    for (uint32_t i = 0; i < TL_TREE_FAN_OUT; i++) {
        const uint32_t meets =
            (uint32_t)(node->left[i] <= box.right) & (uint32_t)(node->right[i] >= box.left) &
            (uint32_t)(node->top[i] <= box.bottom) & (uint32_t)(node->bottom[i] >= box.top);
        const uint32_t is_object = node->children[i] / TL_TREE_OBJECT;
        bits |= (0 - meets) & of_slot[i] & ((0 - is_object) ^ 0xFF);
    }
    return bits;
}

/* Removes the lowest slot, and gives it. There is one. */
static inline uint32_t search_take_slot(search_slots *slots) {
#ifdef __GNUC__
    const uint32_t slot = (uint32_t)__builtin_ctz(slots->bits);
#else
    uint32_t slot = 0;
    while (!(slots->bits >> slot & 1))
        slot++;
#endif
    slots->bits &= slots->bits - 1; /* clears the lowest bit that is set */
    return slot;
}

static inline void search_visit_slot(tl_i_search *search, const search_tree *tree,
                                     const tl_tree_record *node, uint32_t slot) {
    const uint32_t child = node->children[slot];
    tl_i_candidate found = {child & TL_TREE_INDEX, node->ids[slot], tl_i_slot_box(node, slot),
                            tree->of_overlay, (child & TL_TREE_FILLS) != 0};
    if (tree->of_overlay && found.index == TL_TREE_INDEX)
        found.index = found.id;
    if (tree->of_overlay || !search->level->overlay ||
        !tl_i_object_is_changed(search->level, found.index))
        search->visit(search, &found);
}

/* ---- In any order ----
 *
 * Which children meet the box cannot be predicted, and mispredicted branches would take most of the
 * time. So a node's slots are always stored at the end of a list, and only counted in if there are
 * any. Going breadth first lets the processor work on several nodes at once. When many are waiting
 * it goes depth first, which adds only one for each level. */

enum { SEARCH_RING_SIZE = 64, SEARCH_BREADTH = 32, SEARCH_BATCH_SIZE = 32 };

static void search_visit_batch(tl_i_search *search, const search_tree *tree, search_slots *batch,
                               uint32_t count) {
    for (uint32_t i = 0; i < count; i += batch[i].bits == 0)
        search_visit_slot(search, tree, batch[i].node, search_take_slot(&batch[i]));
}

static void search_anywhere(tl_i_search *search, const search_tree *tree, uint32_t number,
                            const tl_i_tree_box *wanted) {
    const search_tree own = *tree; /* copies, which a visit cannot change, stay in registers */
    const tl_i_tree_box box = *wanted;
    search_slots ring[SEARCH_RING_SIZE], batch[SEARCH_BATCH_SIZE];
    uint32_t first = 0, end = 0, found = 0;
    for (uint32_t budget = own.count; budget && number - 1 < own.count; budget--) {
        const tl_tree_record *node = search_node(&own, number);
        const uint32_t bits = search_test_slots(node, box);
        const search_slots nodes = {node, bits % 256}, objects = {node, bits / 256};
        ring[end % SEARCH_RING_SIZE] = nodes;
        end += nodes.bits != 0;
        batch[found] = objects;
        found += objects.bits != 0;
        if (found == SEARCH_BATCH_SIZE) {
            search_visit_batch(search, tree, batch, found);
            found = 0;
        }
        if (first == end || end - first == SEARCH_RING_SIZE)
            break;
        if (end - first <= SEARCH_BREADTH) {
            search_slots *oldest = &ring[first % SEARCH_RING_SIZE];
            number = oldest->node->children[search_take_slot(oldest)];
            first += oldest->bits == 0;
        } else {
            search_slots *newest = &ring[(end - 1) % SEARCH_RING_SIZE];
            number = newest->node->children[search_take_slot(newest)];
            end -= newest->bits == 0;
        }
    }
    search_visit_batch(search, tree, batch, found);
}

/* ---- Nearest first: branch and bound ---- */

typedef struct search_step {
    uint32_t node, slot;
    float gap; /* the square of the distance to the slot's box */
} search_step;

static inline float search_gap(float low, float high, float at) {
    const float before = low - at, after = at - high, gap = before > after ? before : after;
    return gap > 0 ? gap : 0;
}

/* Adds a node's slots that meet the box to the steps that wait, with the nearest on top. */
static uint32_t search_push_slots(const search_tree *tree, uint32_t number, tl_i_tree_box box,
                                  tl_point center, search_step *steps) {
    const tl_tree_record *node = search_node(tree, number);
    const float x = tl_i_tree_edge(center.x), y = tl_i_tree_edge(center.y);
    const uint32_t bits = search_test_slots(node, box);
    uint32_t met = 0;
    for (search_slots slots = {node, bits % 256 | bits / 256}; slots.bits;) {
        const uint32_t slot = search_take_slot(&slots);
        const float dx = search_gap(node->left[slot], node->right[slot], x);
        const float dy = search_gap(node->top[slot], node->bottom[slot], y);
        const search_step step = {number, slot, dx * dx + dy * dy};
        uint32_t hole = met++;
        for (; hole > 0 && steps[hole - 1].gap < step.gap; hole--)
            steps[hole] = steps[hole - 1];
        steps[hole] = step;
    }
    return met;
}

static bool search_boxes_meet(tl_i_tree_box a, tl_i_tree_box b) {
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static void search_outward(tl_i_search *search, const search_tree *tree, uint32_t root,
                           tl_point center) {
    search_step steps[SEARCH_STACK_SIZE];
    tl_i_tree_box box = search_box(&search->box);
    uint32_t count = search_push_slots(tree, root, box, center, steps), budget = tree->count;
    while (count) {
        const search_step step = steps[--count];
        const tl_tree_record *node = search_node(tree, step.node);
        const uint32_t child = node->children[step.slot];
        if (!search_boxes_meet(tl_i_slot_box(node, step.slot), box))
            continue;
        if (child & TL_TREE_OBJECT) {
            search_visit_slot(search, tree, node, step.slot);
            box = search_box(&search->box);
        } else if (child - 1 < tree->count && budget &&
                   count + TL_TREE_FAN_OUT <= SEARCH_STACK_SIZE) {
            budget--;
            count += search_push_slots(tree, child, box, center, steps + count);
        }
    }
}

/* ---- A layer's trees ---- */

static void search_one_by_one(tl_i_search *search) {
    const tl_level *level = search->level;
    const tl_layer_record *record = tl_i_layer(level, search->layer);
    if (record->kind != TL_OBJECT_LAYER)
        return;
    const tl_span objects = TL_SPAN(level->file, objects, record->items);
    for (uint32_t index = objects.first; index < objects.first + objects.count; index++) {
        if (tl_i_object_is_changed(level, index))
            continue;
        tl_i_candidate found = {
            index, TL_RECORD(level->file, objects, index)->id, {0, 0, 0, 0}, false, false};
        found.fills = tl_i_compiled_object_box(level, index, &found.box);
        if (search_boxes_meet(found.box, search_box(&search->box)))
            search->visit(search, &found);
    }
}

/* A layer's trees, the compiled one first. A root of 0 stands for a tree that it lacks. */
typedef struct search_forest {
    search_tree compiled, edited;
    uint32_t compiled_root, edited_roots[TL_I_TREES_PER_LAYER];
} search_forest;

/* Also visits the compiled objects, if no tree holds them. */
static inline search_forest search_begin(tl_i_search *search) {
    const tl_level *level = search->level;
    const tl_layer layer = search->layer;
    const tl_i_section *section = &level->file->sections[tl_i_section_trees];
    search_forest forest = {{section->bytes, section->stride, section->count, false},
                            {NULL, sizeof(tl_tree_record), TL_TREE_INDEX, true},
                            0,
                            {0, 0}};
    const tl_i_object_trees *trees = level->overlay ? &level->overlay->trees : NULL;
    const tl_i_layer_trees *own =
        trees && layer < trees->layer_capacity ? &trees->layers[layer] : NULL;
    if (layer - 1 < level->map.layers.count && !search->only_changed) {
        const uint32_t root =
            *TL_HOT_RECORD(level->file, tree_roots, level->map.layers.first + layer - 1);
        if (root - 1 >= section->count)
            search_one_by_one(search);
        else if (!own || own->superseded_count < tl_i_layer(level, layer)->items.count)
            forest.compiled_root = root;
    }
    if (own) {
        forest.edited.nodes = (const uint8_t *)trees->nodes;
        for (uint32_t i = 0; i < TL_I_TREES_PER_LAYER; i++)
            forest.edited_roots[i] = own->roots[i];
    }
    return forest;
}

void tl_i_search_layer(tl_i_search *search) {
    const search_forest forest = search_begin(search);
    const tl_i_tree_box box = search_box(&search->box);
    if (forest.compiled_root)
        search_anywhere(search, &forest.compiled, forest.compiled_root, &box);
    for (uint32_t i = 0; i < TL_I_TREES_PER_LAYER; i++)
        if (forest.edited_roots[i])
            search_anywhere(search, &forest.edited, forest.edited_roots[i], &box);
}

void tl_i_search_layer_from(tl_i_search *search, tl_point center) {
    const search_forest forest = search_begin(search);
    if (forest.compiled_root)
        search_outward(search, &forest.compiled, forest.compiled_root, center);
    for (uint32_t i = 0; i < TL_I_TREES_PER_LAYER; i++)
        if (forest.edited_roots[i])
            search_outward(search, &forest.edited, forest.edited_roots[i], center);
}
