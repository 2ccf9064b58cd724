/* The store of changed objects, behind the accessor of level/objects.h.
 *
 * Each object that the game has touched has an entry, which a hash table finds by id. An entry
 * holds the object's state, and its places in two kinds of index:
 *
 *     object_trees.c   R-trees, which find the existing changed objects by place
 *     object_lists.c   treaps, which correct lists for removed and spawned objects
 *
 * Restoring a snapshot may not allocate. So making an entry reserves all that any state of it can
 * need, and a snapshot's difference pins the entry. Writing a state then cannot fail.
 *
 * Invariants:
 *   - An entry is `changed` if its state is not the file's, and may stay so after moving back. That
 *     of a spawned object is changed if it exists.
 *   - It is in a tree if it is changed and exists.
 *   - It is in the lists if it is the file's and removed, or spawned and exists.
 *   - Between public calls, the entry of a spawned object is free unless it exists or is pinned. */
#ifndef TL_EDIT_OBJECT_STORE_H
#define TL_EDIT_OBJECT_STORE_H

#include "../level/search.h"
#include "internal.h"

typedef struct tl_i_object_entry {
    uint32_t id, index;
    uint32_t next; /* the number of the next in its bucket, or among the free; 0 ends the chain */
    uint32_t leaf; /* the node that holds it; 0 if it is in no tree */
    uint8_t slot, tree;
    bool changed, fills;
    uint32_t pins;
    tl_box reach; /* while it is in a tree: as tl_i_measure_object() gave it, with `fills` */
    tl_i_object_state state;
} tl_i_object_entry;

/* What the edits need to know of a node, besides what a search does. */
typedef struct tl_i_node_links {
    tl_i_tree_box box; /* as its parent has it */
    uint32_t parent;   /* 0 for a root; in a free node, the next free one */
    uint8_t slot;      /* in the parent */
    uint8_t count;     /* of children */
    uint8_t height;    /* 0 for a leaf, whose children are objects */
} tl_i_node_links;

enum { TL_I_LIST_KINDS = TL_I_LIST_SHAPES };

typedef struct tl_i_treap_node {
    uint32_t branches[2], size;
} tl_i_treap_node;

/* An entry's place in each of the treaps. */
typedef struct tl_i_list_links {
    tl_i_treap_node in[TL_I_LIST_KINDS];
} tl_i_list_links;

/* Entries and nodes are numbered from 1. The first of each array here is unused, and zeroed. */
typedef struct tl_i_object_store {
    tl_i_object_entry *entries;
    tl_i_list_links *list_links; /* for each entry */
    uint32_t entry_count, entry_capacity, list_links_capacity, first_free_entry;
    uint32_t *buckets, bucket_bits;
    uint32_t list_roots[TL_I_LIST_KINDS];
    tl_i_node_links *node_links; /* for each of the overlay's nodes */
    uint32_t node_count, node_capacity, node_links_capacity, first_free_node;
    tl_transform projection, unprojection; /* between Tiled's coordinates and layer pixels */
} tl_i_object_store;

static inline tl_i_object_store *tl_i_store_of(const tl_level *level) {
    return level->overlay ? tl_i_edits_of(level)->objects : NULL;
}

/* Games go through their objects in order, so consecutive ids get consecutive buckets. The id's
 * higher bits choose where such a run begins. */
static inline uint32_t *tl_i_bucket_of(const tl_i_object_store *store, uint32_t id) {
    const uint32_t bits = store->bucket_bits, start = (id >> bits) * 0x9E3779B1u >> (32 - bits);
    return &store->buckets[(start + id) & ((1u << bits) - 1)];
}

/* NULL if there is none. Making an entry moves the others. */
static inline tl_i_object_entry *tl_i_find_entry(const tl_i_object_store *store, uint32_t id) {
    uint32_t number = *tl_i_bucket_of(store, id);
    while (number && store->entries[number].id != id)
        number = store->entries[number].next;
    return number ? &store->entries[number] : NULL;
}

static inline uint32_t tl_i_entry_number(const tl_i_object_store *store,
                                         const tl_i_object_entry *entry) {
    return (uint32_t)(entry - store->entries);
}

/* ---- object_store.c ---- */

/* Copies an object's state, and gives its index. TL_I_NONE if the level is NULL, or has no such
 * object. The copy borrows the state's `props`. */
uint32_t tl_i_read_object(const tl_level *level, uint32_t id, tl_i_object_state *state);

/* The index of the file's object with an id, even if it was removed; or TL_I_NONE. */
uint32_t tl_i_compiled_index(const tl_level *level, uint32_t id);

bool tl_i_same_object_state(const tl_i_object_state *a, const tl_i_object_state *b);

/* Makes ready to give an object a state in `layer`. NULL for want of memory. */
tl_i_object_entry *tl_i_prepare_object(tl_level *level, uint32_t index, uint32_t id,
                                       tl_layer layer);

/* The same for an entry whose object exists, and stays in its layer. */
bool tl_i_remember_entry(tl_level *level, tl_i_object_entry *entry);

/* Gives a prepared entry a state, and posts that if it differs. It retains the state's `props`. */
void tl_i_write_object(tl_level *level, tl_i_object_entry *entry, const tl_i_object_state *state);

/* Prepares and writes, unless the object has that state already. */
bool tl_i_change_object(tl_level *level, uint32_t index, const tl_i_object_state *state);

/* What an object's state is once it is removed. */
void tl_i_removed_object(const tl_level *level, uint32_t index, tl_i_object_state *state);

/* ---- object_trees.c ---- */

/* Room for the trees of so many entries, one of them in `layer`. */
bool tl_i_reserve_trees(tl_level *level, uint32_t entry_count, tl_layer layer);

/* The box that a search knows the object by; inside out if it does not exist. */
static inline tl_i_tree_box tl_i_entry_box(const tl_level *level, const tl_i_object_entry *entry) {
    if (entry->leaf)
        return tl_i_slot_box(&level->overlay->trees.nodes[entry->leaf - 1], entry->slot);
    tl_i_tree_box box = TL_I_NO_TREE_BOX;
    if (entry->state.exists)
        tl_i_compiled_object_box(level, entry->index, &box);
    return box;
}

void tl_i_add_to_tree(tl_level *level, tl_i_object_entry *entry);
void tl_i_remove_from_tree(tl_level *level, tl_i_object_entry *entry);
void tl_i_move_in_tree(tl_level *level, tl_i_object_entry *entry); /* only x and y have changed */

/* ---- object_lists.c. An entry's layer, class and name must not change while it is listed. ---- */

void tl_i_list_entry(tl_i_object_store *store, uint32_t number);
void tl_i_unlist_entry(tl_i_object_store *store, uint32_t number);

/* ---- The hooks of object_lists.c and object_order.c ---- */

void tl_i_recount_list(tl_objects *list);
uint32_t tl_i_list_member(const tl_objects *list, uint32_t position);
uint32_t tl_i_first_named(const tl_level *level, const char *name);
bool tl_i_visit_in_order(const tl_level *level, tl_layer layer, const tl_box *box,
                         tl_i_object_fn *visit, void *user);

/* ---- objects.c: parts of a state that both the calls and loading set ---- */

void tl_i_set_state_visible(tl_i_object_state *state, bool visible);

#define TL_I_MOST_SPAWNED (TL_I_NONE - TL_I_FIRST_SPAWNED)

/* Makes a state that of a spawned object. */
void tl_i_name_spawned_state(tl_i_object_state *state, uint32_t id, tl_layer layer);

static inline bool tl_i_is_blank_shape(uint32_t shape) {
    return shape == TL_RECTANGLE || shape == TL_ELLIPSE || shape == TL_CAPSULE || shape == TL_POINT;
}

#endif
