/* Gives the tile objects in view in drawing order, for a layer whose compiled order is void.
 *
 * A search finds them in no order, and drawing may not allocate. So they come in batches: each
 * search keeps the first few that follow the last batch, in a max-heap, and heapsort orders those.
 * An object's box holds its position, so in a layer that is drawn from the top down, the next
 * search need not look above the last batch's depth. */
#include "object_store.h"

enum { ORDER_BATCH_SIZE = 1024 };

typedef struct order_key {
    double depth;
    uint32_t index;
} order_key;

typedef struct order_search {
    tl_i_search search;
    bool by_index;
    order_key next; /* the least key that is still to come */
    uint32_t count;
    order_key heap[ORDER_BATCH_SIZE];
} order_search;

static inline bool order_precedes(order_key a, order_key b) {
    return a.depth < b.depth || (a.depth == b.depth && a.index < b.index);
}

/* Puts a key in place of the heap's greatest. */
static void order_replace_top(order_key *heap, uint32_t count, order_key key) {
    uint32_t hole = 0;
    for (uint32_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < count && order_precedes(heap[child], heap[child + 1]))
            child++;
        if (!order_precedes(key, heap[child]))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = key;
}

static void order_keep(order_search *order, order_key key) {
    order_key *heap = order->heap;
    if (order->count == ORDER_BATCH_SIZE) {
        if (order_precedes(key, heap[0]))
            order_replace_top(heap, order->count, key);
        return;
    }
    uint32_t hole = order->count++;
    for (; hole && order_precedes(heap[(hole - 1) / 2], key); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = key;
}

static void order_consider(tl_i_search *search, const tl_i_candidate *candidate) {
    order_search *order = (order_search *)search;
    const bool too_deep =
        order->count == ORDER_BATCH_SIZE && !order->by_index &&
        candidate->box.top - tl_i_edge_error(candidate->box.top) > order->heap[0].depth;
    if (too_deep)
        return;
    const tl_i_object_store *store = tl_i_store_of(search->level);
    const tl_object_record *record =
        candidate->changed ? &tl_i_find_entry(store, candidate->id)->state.record
                           : TL_HOT_RECORD(search->level->file, objects, candidate->index);
    if (record->shape != TL_TILE || record->flags & TL_OBJECT_HIDDEN)
        return;
    order_key key = {0, candidate->index};
    if (!order->by_index)
        key.depth = tl_i_apply(&store->projection, tl_i_point(record->x, record->y)).y;
    if (!tl_i_is_nan(key.depth) && !order_precedes(key, order->next))
        order_keep(order, key);
}

bool tl_i_visit_in_order(const tl_level *level, tl_layer layer, const tl_box *box,
                         tl_i_object_fn *visit, void *user) {
    const tl_i_object_trees *trees = &level->overlay->trees;
    if (layer >= trees->layer_capacity || !trees->layers[layer].changed_count)
        return false;
    const tl_i_search search = {level, layer, *box, order_consider, false};
    order_search order;
    order.search = search;
    order.by_index = tl_i_layer(level, layer)->flags & TL_LAYER_INDEX_ORDER;
    order.next.depth = -HUGE_VAL;
    order.next.index = 0;
    for (;;) {
        order.count = 0;
        tl_i_search_layer(&order.search);
        for (uint32_t end = order.count; end-- > 1;) {
            const order_key greatest = order.heap[0];
            order_replace_top(order.heap, end, order.heap[end]);
            order.heap[end] = greatest;
        }
        for (uint32_t i = 0; i < order.count; i++)
            visit(order.heap[i].index, user);
        if (order.count < ORDER_BATCH_SIZE)
            return true;
        order.next = order.heap[ORDER_BATCH_SIZE - 1];
        order.next.index++;
        if (!order.by_index && order.next.depth > order.search.box.top)
            order.search.box.top = order.next.depth;
    }
}
