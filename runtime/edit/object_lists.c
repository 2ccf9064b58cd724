/* Corrects the compiled lists of objects for those that were removed and spawned.
 *
 * There is an order-statistic treap for each kind of list: a binary search tree that a hash of each
 * node keeps balanced, and whose nodes know the size of their subtrees. It holds the entries of
 * the removed and the spawned objects, ordered by their layer, class or name, and then by index.
 * So one list's corrections lie together, the removed before the spawned:
 *
 *     compiled list of class "bat"    3  4  7  9
 *     treap by class                  ... (bat, 4) (bat, 0x80000000) (bat, 0x80000002) ...
 *     the list                        3  7  9  0x80000000  0x80000002
 *
 * Counting and indexing a list take logarithmic time, and the nodes need no memory of their own. */
#include "object_store.h"

#include <string.h>

/* A place in a treap. Only the fields that its kind orders by count. */
typedef struct treap_key {
    uint32_t kind; /* a tl_i_list_kind */
    tl_layer layer;
    const char *text;
    uint32_t index;
} treap_key;

enum { TREAP_BEFORE, TREAP_AFTER };

static tl_i_treap_node *treap_node(const tl_i_object_store *store, uint32_t kind, uint32_t number) {
    return &store->list_links[number].in[kind];
}

static treap_key treap_key_of(const tl_i_object_store *store, uint32_t kind, uint32_t number) {
    const tl_i_object_entry *entry = &store->entries[number];
    const treap_key key = {kind, entry->state.record.layer,
                           kind == TL_I_LIST_CLASS ? entry->state.class_name : entry->state.name,
                           entry->index};
    return key;
}

static bool treap_precedes(const tl_i_object_store *store, uint32_t number, const treap_key *key) {
    const treap_key own = treap_key_of(store, key->kind, number);
    if (key->kind == TL_I_LIST_LAYER && own.layer != key->layer)
        return own.layer < key->layer;
    if ((key->kind == TL_I_LIST_CLASS || key->kind == TL_I_LIST_NAME) && own.text != key->text) {
        const int order = strcmp(own.text, key->text);
        if (order)
            return order < 0;
    }
    return own.index < key->index;
}

/* A node is above all those of a lower priority. */
static uint64_t treap_priority(uint32_t number) {
    return tl_i_scramble(number);
}

static void treap_resize(const tl_i_object_store *store, uint32_t kind, uint32_t number) {
    tl_i_treap_node *node = treap_node(store, kind, number);
    node->size = 1 + treap_node(store, kind, node->branches[TREAP_BEFORE])->size +
                 treap_node(store, kind, node->branches[TREAP_AFTER])->size;
}

/* Splits a subtree into the nodes before a key and the others. */
static void treap_split(const tl_i_object_store *store, uint32_t top, const treap_key *key,
                        uint32_t *before, uint32_t *after) {
    if (!top) {
        *before = *after = 0;
        return;
    }
    uint32_t *branches = treap_node(store, key->kind, top)->branches;
    if (treap_precedes(store, top, key)) {
        *before = top;
        treap_split(store, branches[TREAP_AFTER], key, &branches[TREAP_AFTER], after);
    } else {
        *after = top;
        treap_split(store, branches[TREAP_BEFORE], key, before, &branches[TREAP_BEFORE]);
    }
    treap_resize(store, key->kind, top);
}

static uint32_t treap_join(const tl_i_object_store *store, uint32_t kind, uint32_t before,
                           uint32_t after) {
    if (!before || !after)
        return before ? before : after;
    const uint32_t top = treap_priority(before) > treap_priority(after) ? before : after;
    uint32_t *branches = treap_node(store, kind, top)->branches;
    if (top == before)
        branches[TREAP_AFTER] = treap_join(store, kind, branches[TREAP_AFTER], after);
    else
        branches[TREAP_BEFORE] = treap_join(store, kind, before, branches[TREAP_BEFORE]);
    treap_resize(store, kind, top);
    return top;
}

static uint32_t *treap_branch_toward(const tl_i_object_store *store, uint32_t number,
                                     const treap_key *key) {
    return &treap_node(store, key->kind, number)
                ->branches[treap_precedes(store, number, key) ? TREAP_AFTER : TREAP_BEFORE];
}

void tl_i_list_entry(tl_i_object_store *store, uint32_t number) {
    for (uint32_t kind = 0; kind < TL_I_LIST_KINDS; kind++) {
        const treap_key key = treap_key_of(store, kind, number);
        uint32_t *link = &store->list_roots[kind];
        for (; *link && treap_priority(*link) > treap_priority(number);
             link = treap_branch_toward(store, *link, &key))
            treap_node(store, kind, *link)->size++;
        uint32_t *branches = treap_node(store, kind, number)->branches;
        treap_split(store, *link, &key, &branches[TREAP_BEFORE], &branches[TREAP_AFTER]);
        treap_resize(store, kind, number);
        *link = number;
    }
}

void tl_i_unlist_entry(tl_i_object_store *store, uint32_t number) {
    for (uint32_t kind = 0; kind < TL_I_LIST_KINDS; kind++) {
        const treap_key key = treap_key_of(store, kind, number);
        uint32_t *link = &store->list_roots[kind];
        for (; *link != number; link = treap_branch_toward(store, *link, &key)) {
            TL_I_ASSERT(*link != 0);
            treap_node(store, kind, *link)->size--;
        }
        const uint32_t *branches = treap_node(store, kind, number)->branches;
        *link = treap_join(store, kind, branches[TREAP_BEFORE], branches[TREAP_AFTER]);
    }
}

/* How many nodes come before an index of a list. */
static uint32_t treap_rank(const tl_i_object_store *store, const tl_objects *list, uint32_t index) {
    const treap_key key = {list->kind, list->layer, list->text ? list->text : "", index};
    uint32_t rank = 0;
    for (uint32_t number = store->list_roots[key.kind]; number;) {
        const uint32_t *branches = treap_node(store, key.kind, number)->branches;
        const bool precedes = treap_precedes(store, number, &key);
        if (precedes)
            rank += 1 + treap_node(store, key.kind, branches[TREAP_BEFORE])->size;
        number = branches[precedes ? TREAP_AFTER : TREAP_BEFORE];
    }
    return rank;
}

/* The node that so many come before. There is one. */
static uint32_t treap_select(const tl_i_object_store *store, uint32_t kind, uint32_t rank) {
    for (uint32_t number = store->list_roots[kind];;) {
        TL_I_ASSERT(number != 0);
        const uint32_t *branches = treap_node(store, kind, number)->branches;
        const uint32_t before = treap_node(store, kind, branches[TREAP_BEFORE])->size;
        if (rank == before)
            return number;
        number = branches[rank < before ? TREAP_BEFORE : TREAP_AFTER];
        if (rank > before)
            rank -= before + 1;
    }
}

/* ---- Lists ---- */

/* The ranks at which a list's corrections lie, and how many compiled members they leave. */
typedef struct list_corrections {
    uint32_t first_removed, first_spawned, end;
    uint32_t kept;
} list_corrections;

static list_corrections corrections_of(const tl_i_object_store *store, const tl_objects *list) {
    list_corrections found = {0, 0, 0, 0};
    if (!list->text || *list->text) { /* as in the file, no list holds the objects without a name */
        found.first_removed = treap_rank(store, list, 0);
        found.first_spawned = treap_rank(store, list, TL_I_FIRST_SPAWNED);
        found.end = treap_rank(store, list, TL_I_NONE);
    }
    const uint32_t removed = found.first_spawned - found.first_removed;
    found.kept = list->compiled_count > removed ? list->compiled_count - removed : 0;
    return found;
}

void tl_i_recount_list(tl_objects *list) {
    const tl_i_object_store *store = tl_i_store_of(list->level);
    const list_corrections found = corrections_of(store, list);
    list->count = found.kept + (found.end - found.first_spawned);
    if (list->text && found.end > found.first_spawned) /* the caller's string may not last */
        list->text =
            treap_key_of(store, list->kind, treap_select(store, list->kind, found.first_spawned))
                .text;
}

uint32_t tl_i_list_member(const tl_objects *list, uint32_t position) {
    const tl_i_object_store *store = tl_i_store_of(list->level);
    const list_corrections found = corrections_of(store, list);
    if (position >= found.kept) {
        const uint32_t later = position - found.kept;
        if (later >= found.end - found.first_spawned)
            return TL_I_NONE;
        return store->entries[treap_select(store, list->kind, found.first_spawned + later)].index;
    }
    /* A binary search for the first compiled member up to which more than `position` are kept. */
    uint32_t low = position, high = position + (list->compiled_count - found.kept);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const uint32_t removed =
            treap_rank(store, list, tl_i_compiled_member(list, middle) + 1) - found.first_removed;
        if (middle + 1 > position + removed)
            high = middle;
        else
            low = middle + 1;
    }
    return tl_i_compiled_member(list, low);
}

uint32_t tl_i_first_named(const tl_level *level, const char *name) {
    const tl_objects list = tl_i_objects_named(level, name);
    return tl_i_list_member(&list, 0);
}
