/* Collects a view's quads in the game's array, and sorts them by depth. Quads of equal depth keep
 * their drawing order. */
#include "internal.h"

typedef struct depth_list {
    tl_quad *quads;
    size_t count, capacity; /* `count` includes those that did not fit */
} depth_list;

static void depth_collect(const tl_quad *quad, void *user) {
    depth_list *list = (depth_list *)user;
    if (list->count < list->capacity)
        list->quads[list->count] = *quad;
    list->count++;
}

static bool depth_precedes(const tl_quad *a, const tl_quad *b) {
    return a->depth < b->depth || (a->depth == b->depth && a->order < b->order);
}

/* Shell sort: it needs no memory, unlike qsort, and is quick on layers that come nearly sorted. */
void tl_i_sort_by_depth(tl_quad *quads, size_t count) {
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 | 1; /* about a third, and odd, so that the last is 1 */
        for (size_t i = gap; i < count; i++) {
            if (!depth_precedes(&quads[i], &quads[i - gap]))
                continue;
            const tl_quad moved = quads[i];
            size_t hole = i;
            for (; hole >= gap && depth_precedes(&moved, &quads[hole - gap]); hole -= gap)
                quads[hole] = quads[hole - gap];
            quads[hole] = moved;
        }
    }
}

size_t tl_draw_sorted(const tl_level *level, const tl_view *view, tl_quad *quads, size_t capacity) {
    depth_list list = {quads, 0, capacity};
    tl_draw(level, view, depth_collect, &list);
    if (list.count <= capacity)
        tl_i_sort_by_depth(quads, list.count);
    return list.count;
}

double tl_depth(const tl_level *level, tl_point world) {
    if (!level)
        return 0;
    return tl_apply(&level->to_map, world).y;
}
