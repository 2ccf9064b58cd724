/* Keeps the changed objects in dynamic R-trees (Guttman's), which level/search.c descends.
 *
 * An object goes down to the child whose box it enlarges least, and a full node is split in two
 * along an axis. A node that is left with too few children is dissolved, and they go in again.
 * A leaf's box is a little larger than its objects need, so most moves stay inside it and only
 * rewrite the object's own box. That takes constant time, however many objects there are.
 *
 * Invariants:
 *   - All leaves of a tree are equally deep, and a node's children fill its first slots.
 *   - A node other than a root has at least TREE_FEWEST children, so a tree of n objects has at
 * most n / 2 + 1 nodes. That many are reserved, and nothing here allocates.
 *   - A node's box, in its parent and in its links, holds those of its children. */
#include "object_store.h"

#include <float.h>

enum { TREE_FEWEST = 3, TREE_OVERFULL = TL_TREE_FAN_OUT + 1 };

/* What a slot holds. */
typedef struct tree_child {
    tl_i_tree_box box;
    uint32_t child, id;
} tree_child;

/* One tree, while it is being changed. */
typedef struct tree_edit {
    tl_i_object_store *store;
    tl_tree_record *nodes;
    tl_i_node_links *links;
    uint32_t *root;
} tree_edit;

static tree_edit tree_of(const tl_level *level, const tl_i_object_entry *entry) {
    tl_i_object_store *store = tl_i_store_of(level);
    const tl_i_object_trees *trees = &level->overlay->trees;
    const tree_edit tree = {store, trees->nodes, store->node_links,
                            &trees->layers[entry->state.record.layer].roots[entry->tree]};
    return tree;
}

static tl_tree_record *tree_node(const tree_edit *tree, uint32_t number) {
    return &tree->nodes[number - 1];
}

bool tl_i_reserve_trees(tl_level *level, uint32_t entry_count, tl_layer layer) {
    tl_i_object_store *store = tl_i_store_of(level);
    tl_i_object_trees *trees = &level->overlay->trees;
    void *layers =
        tl_i_grow(level, trees->layers, &trees->layer_capacity, layer + 1, sizeof *trees->layers);
    if (!layers)
        return false;
    trees->layers = (tl_i_layer_trees *)layers;
    const uint32_t most_roots = trees->layer_capacity * TL_I_TREES_PER_LAYER;
    const uint32_t needed = entry_count / 2 + (most_roots < entry_count ? most_roots : entry_count);
    void *nodes =
        tl_i_grow(level, trees->nodes, &store->node_capacity, needed, sizeof *trees->nodes);
    if (!nodes)
        return false;
    trees->nodes = (tl_tree_record *)nodes;
    void *links = tl_i_grow(level, store->node_links, &store->node_links_capacity, needed + 1,
                            sizeof *store->node_links);
    if (links)
        store->node_links = (tl_i_node_links *)links;
    return links != NULL;
}

/* ---- Boxes ---- */

static inline bool tree_box_holds(const tl_i_tree_box *outer, const tl_i_tree_box *inner) {
    return outer->left <= inner->left && outer->top <= inner->top && outer->right >= inner->right &&
           outer->bottom >= inner->bottom;
}

static inline float tree_half_perimeter(tl_i_tree_box box) {
    return (box.right - box.left) + (box.bottom - box.top);
}

/* The box around a node's children; for a leaf, with room for them to move. */
static tl_i_tree_box tree_fitted_box(const tree_edit *tree, uint32_t number) {
    const tl_tree_record *node = tree_node(tree, number);
    tl_i_tree_box box = tl_i_slot_box(node, 0);
    for (uint32_t slot = 1; slot < TL_TREE_FAN_OUT; slot++)
        box = tl_i_join_boxes(box, tl_i_slot_box(node, slot));
    const float room = tree->links[number].height ? 0 : fabsf(tree_half_perimeter(box)) / 24 + 6;
    box.left -= room;
    box.top -= room;
    box.right += room;
    box.bottom += room;
    return box;
}

/* Fits the boxes of a node and its ancestors to their children, as far up as that changes them. */
static void tree_refit(const tree_edit *tree, uint32_t number) {
    for (; tree->links[number].parent; number = tree->links[number].parent) {
        tl_i_node_links *links = &tree->links[number];
        const tl_i_tree_box box = tree_fitted_box(tree, number);
        if (tree_box_holds(&box, &links->box) && tree_box_holds(&links->box, &box))
            return;
        links->box = box;
        tl_i_set_slot_box(tree_node(tree, links->parent), links->slot, box);
    }
}

/* ---- Nodes and slots ---- */

static void tree_empty_node(const tree_edit *tree, uint32_t number) {
    for (uint32_t slot = 0; slot < TL_TREE_FAN_OUT; slot++)
        tl_i_clear_tree_slot(tree_node(tree, number), slot);
    tree->links[number].count = 0;
}

static uint32_t tree_new_node(const tree_edit *tree, uint32_t height) {
    tl_i_object_store *store = tree->store;
    uint32_t number = store->first_free_node;
    if (number)
        store->first_free_node = tree->links[number].parent;
    else
        number = ++store->node_count;
    TL_I_ASSERT(number <= store->node_capacity && number < store->node_links_capacity);
    tree->links[number].parent = 0;
    tree->links[number].height = (uint8_t)height;
    tree_empty_node(tree, number);
    return number;
}

static void tree_free_node(const tree_edit *tree, uint32_t number) {
    tree->links[number].parent = tree->store->first_free_node;
    tree->store->first_free_node = number;
}

static tree_child tree_child_at(const tree_edit *tree, uint32_t number, uint32_t slot) {
    const tl_tree_record *node = tree_node(tree, number);
    const tree_child child = {tl_i_slot_box(node, slot), node->children[slot], node->ids[slot]};
    return child;
}

static tree_child tree_node_as_child(const tree_edit *tree, uint32_t number) {
    const tree_child child = {tree_fitted_box(tree, number), number, 0};
    return child;
}

/* Puts a child in a slot, and tells the child where it is. */
static void tree_put(const tree_edit *tree, uint32_t number, uint32_t slot,
                     const tree_child *child) {
    tl_tree_record *node = tree_node(tree, number);
    tl_i_set_slot_box(node, slot, child->box);
    node->children[slot] = child->child;
    node->ids[slot] = child->id;
    if (child->child & TL_TREE_OBJECT) {
        tl_i_object_entry *entry = tl_i_find_entry(tree->store, child->id);
        entry->leaf = number;
        entry->slot = (uint8_t)slot;
    } else {
        tl_i_node_links *links = &tree->links[child->child];
        links->box = child->box;
        links->parent = number;
        links->slot = (uint8_t)slot;
    }
}

static void tree_append(const tree_edit *tree, uint32_t number, const tree_child *child) {
    tree_put(tree, number, tree->links[number].count++, child);
}

/* ---- Inserting ---- */

static float tree_center(const tree_child *child, bool down) {
    return down ? child->box.top + child->box.bottom : child->box.left + child->box.right;
}

typedef struct tree_split {
    const tree_child *order[TREE_OVERFULL];
    uint32_t front; /* so many go to the one node, and the rest to the other */
    float cost;     /* the sum of the two half perimeters */
} tree_split;

static tree_split tree_best_split(const tree_child children[TREE_OVERFULL], bool down) {
    tree_split split;
    for (uint32_t i = 0; i < TREE_OVERFULL; i++) {
        uint32_t hole = i;
        for (; hole && tree_center(split.order[hole - 1], down) > tree_center(&children[i], down);
             hole--)
            split.order[hole] = split.order[hole - 1];
        split.order[hole] = &children[i];
    }
    tl_i_tree_box rest[TREE_OVERFULL], front = split.order[0]->box;
    rest[TREE_OVERFULL - 1] = split.order[TREE_OVERFULL - 1]->box;
    for (uint32_t i = TREE_OVERFULL - 1; i-- > 0;)
        rest[i] = tl_i_join_boxes(rest[i + 1], split.order[i]->box);
    split.front = TREE_FEWEST;
    split.cost = FLT_MAX;
    for (uint32_t count = 1; count <= TREE_OVERFULL - TREE_FEWEST; count++) {
        front = tl_i_join_boxes(front, split.order[count - 1]->box);
        const float cost = tree_half_perimeter(front) + tree_half_perimeter(rest[count]);
        if (count >= TREE_FEWEST && cost < split.cost) {
            split.front = count;
            split.cost = cost;
        }
    }
    return split;
}

/* Shares a full node's children and one more with a new node, which it gives. */
static uint32_t tree_split_node(const tree_edit *tree, uint32_t number, const tree_child *extra) {
    tree_child children[TREE_OVERFULL];
    for (uint32_t slot = 0; slot < TL_TREE_FAN_OUT; slot++)
        children[slot] = tree_child_at(tree, number, slot);
    children[TL_TREE_FAN_OUT] = *extra;
    const tree_split across = tree_best_split(children, false);
    const tree_split down = tree_best_split(children, true);
    const tree_split *split = across.cost <= down.cost ? &across : &down;
    const uint32_t sibling = tree_new_node(tree, tree->links[number].height);
    tree_empty_node(tree, number);
    for (uint32_t i = 0; i < TREE_OVERFULL; i++)
        tree_append(tree, i < split->front ? number : sibling, split->order[i]);
    return sibling;
}

static void tree_add_child(const tree_edit *tree, uint32_t number, const tree_child *child) {
    const tl_i_node_links *links = &tree->links[number];
    if (links->count < TL_TREE_FAN_OUT) {
        tree_append(tree, number, child);
        if (!tree_box_holds(&links->box, &child->box))
            tree_refit(tree, number);
        return;
    }
    const tree_child sibling = tree_node_as_child(tree, tree_split_node(tree, number, child));
    if (links->parent) {
        tree_refit(tree, number);
    } else {
        const tree_child old_root = tree_node_as_child(tree, number);
        *tree->root = tree_new_node(tree, links->height + 1u);
        tree_append(tree, *tree->root, &old_root);
    }
    tree_add_child(tree, links->parent, &sibling);
}

/* The child that a box enlarges least; of those that hold it, the smallest. */
static uint32_t tree_best_child(const tree_edit *tree, uint32_t number, tl_i_tree_box box) {
    const tl_tree_record *node = tree_node(tree, number);
    float costs[TL_TREE_FAN_OUT];
    for (uint32_t slot = 0; slot < TL_TREE_FAN_OUT; slot++) {
        const tl_i_tree_box before = tl_i_slot_box(node, slot);
        const tl_i_tree_box after = tl_i_join_boxes(before, box);
        const float area = (before.right - before.left) * (before.bottom - before.top);
        costs[slot] = (after.right - after.left) * (after.bottom - after.top) - area * (63.0f / 64);
    }
    uint32_t best = 0;
    float least = costs[0];
    for (uint32_t slot = 1; slot < tree->links[number].count; slot++) {
        best = costs[slot] < least ? slot : best;
        least = costs[slot] < least ? costs[slot] : least;
    }
    return node->children[best];
}

/* Adds a child to some node of that height. */
static void tree_insert(const tree_edit *tree, const tree_child *child, uint32_t height) {
    if (!*tree->root)
        *tree->root = tree_new_node(tree, 0);
    uint32_t number = *tree->root;
    TL_I_ASSERT(tree->links[number].height >= height);
    for (uint32_t above = tree->links[number].height; above > height; above--)
        number = tree_best_child(tree, number, child->box);
    tree_add_child(tree, number, child);
}

/* ---- Removing ---- */

/* An empty root goes, and one that is left with a single node gives way to it. */
static void tree_shorten(const tree_edit *tree) {
    const uint32_t root = *tree->root;
    const tl_i_node_links *links = &tree->links[root];
    if (links->count > (links->height ? 1 : 0))
        return;
    *tree->root = tree_node(tree, root)->children[0];
    if (*tree->root)
        tree->links[*tree->root].parent = 0;
    tree_free_node(tree, root);
}

static void tree_remove_child(const tree_edit *tree, uint32_t number, uint32_t slot) {
    const uint32_t last = --tree->links[number].count;
    if (slot != last) {
        const tree_child moved = tree_child_at(tree, number, last);
        tree_put(tree, number, slot, &moved);
    }
    tl_i_clear_tree_slot(tree_node(tree, number), last);
    const tl_i_node_links links = tree->links[number];
    if (!links.parent) {
        tree_shorten(tree);
    } else if (links.count >= TREE_FEWEST) {
        tree_refit(tree, number);
    } else {
        tree_child orphans[TREE_FEWEST - 1];
        for (uint32_t i = 0; i < TREE_FEWEST - 1; i++)
            orphans[i] = tree_child_at(tree, number, i);
        tree_free_node(tree, number);
        tree_remove_child(tree, links.parent, links.slot);
        for (uint32_t i = 0; i < TREE_FEWEST - 1; i++)
            tree_insert(tree, &orphans[i], links.height);
    }
}

/* ---- Entries ---- */

static inline tl_i_tree_box tree_entry_box(const tl_i_object_store *store,
                                           const tl_i_object_entry *entry) {
    const tl_point position = {entry->state.record.x, entry->state.record.y};
    return tl_i_tree_box_at(&entry->reach, tl_i_apply(&store->projection, position));
}

static void tree_insert_entry(const tl_level *level, const tl_i_object_entry *entry,
                              tl_i_tree_box box) {
    const uint32_t index = entry->index < TL_TREE_INDEX ? entry->index : TL_TREE_INDEX;
    const tree_child child = {box, TL_TREE_OBJECT | (entry->fills ? TL_TREE_FILLS : 0) | index,
                              entry->id};
    const tree_edit tree = tree_of(level, entry);
    tree_insert(&tree, &child, 0);
}

void tl_i_add_to_tree(tl_level *level, tl_i_object_entry *entry) {
    TL_I_ASSERT(!entry->leaf && entry->changed && entry->state.exists);
    entry->fills = tl_i_measure_object(level, &entry->state, &entry->reach);
    const tl_i_tree_box box = tree_entry_box(tl_i_store_of(level), entry);
    entry->tree = tl_i_is_large_box(level, &box) ? TL_I_LARGE_TREE : TL_I_ORDINARY_TREE;
    tree_insert_entry(level, entry, box);
}

void tl_i_remove_from_tree(tl_level *level, tl_i_object_entry *entry) {
    const tree_edit tree = tree_of(level, entry);
    TL_I_ASSERT(tree_node(&tree, entry->leaf)->ids[entry->slot] == entry->id);
    tree_remove_child(&tree, entry->leaf, entry->slot);
    entry->leaf = 0;
}

void tl_i_move_in_tree(tl_level *level, tl_i_object_entry *entry) {
    const tl_i_object_store *store = tl_i_store_of(level);
    const tl_i_tree_box box = tree_entry_box(store, entry);
    const tl_i_node_links *leaf = &store->node_links[entry->leaf];
    if (!leaf->parent || tree_box_holds(&leaf->box, &box)) {
        tl_i_set_slot_box(&level->overlay->trees.nodes[entry->leaf - 1], entry->slot, box);
    } else {
        tl_i_remove_from_tree(level, entry);
        tree_insert_entry(level, entry, box);
    }
}
