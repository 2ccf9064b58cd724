/* Trapezoidal decomposition by a plane sweep, for any polygon: it may cross or touch itself.
 *
 * A line sweeps down. The edges that it cuts are kept in order from left to right, in a skip list,
 * and each knows the winding number to its right. Where that leaves 0 an edge "opens" a solid run,
 * and where it returns to 0 one "closes" it. The two bound a trapezoid, which grows downward until
 * either ends or loses its part:
 *
 *          /\
 *         /__\___          one trapezoid between each two such changes
 *        /   /\  \
 *       /___/  \__\
 *
 * The list changes only at corners, and where two neighbours in it cross (Bentley-Ottmann). With n
 * corners and k crossings the time is about (n + k) log n.
 *
 * Points of equal y are swept from left to right, as if the line were slightly tilted, so level
 * edges are no special case. Whether two edges cross is decided exactly, from their ends. Only the
 * height of the crossing is rounded, so rounding cannot upset the winding numbers.
 */
#include "bake/colliders/colliders.h"

#include <assert.h>
#include <math.h>

enum { SKIP_LEVELS = 10 }; /* each has a quarter of the slots of the one below */

typedef enum edge_role { BOUNDS_NOTHING, OPENS_RUN, CLOSES_RUN } edge_role;

typedef struct sweep_edge {
    tl_point top, bottom; /* in the order of the sweep */
    int32_t direction;    /* 1 if the outline goes down it, or -1 */
    struct slot *slot;    /* its place in the list; NULL unless the line cuts it */
    int32_t winding;      /* to its right */
    bool solid;           /* to its right */
    edge_role role;
    struct sweep_edge *partner; /* the other side of its trapezoid, whose partner it is; or NULL */
    double since;               /* the top of that trapezoid */
} sweep_edge;

typedef struct slot {
    sweep_edge *edge;
    uint32_t levels;
    struct slot *next[SKIP_LEVELS], *previous[SKIP_LEVELS];
} slot;

typedef struct crossing {
    tl_point at;
    sweep_edge *left, *right; /* void unless they are still neighbours when it comes up */
} crossing;

typedef struct corner {
    tl_point at;
    sweep_edge *before, *after; /* along the outline */
} corner;

typedef struct trapezoid {
    const sweep_edge *left, *right;
    double top, bottom;
} trapezoid;

typedef struct sweep {
    tl_point now;
    slot *slots; /* the first is the head of the list, with an edge that has nothing to its right */
    uint32_t slot_count;
    ARRAY(crossing) crossings; /* a binary heap, earliest first */
    ARRAY(trapezoid) trapezoids;
} sweep;

static bool is_earlier(tl_point a, tl_point b) {
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

/* Positive for a point to the left of the edge's line, and negative to its right. */
static double side_of(const sweep_edge *edge, tl_point point) {
    const tl_point top = edge->top, bottom = edge->bottom;
    return (bottom.x - top.x) * (point.y - top.y) - (bottom.y - top.y) * (point.x - top.x);
}

/* ---- The list ---- */

/* Adds a slot for an edge whose top has been reached, just right of the edges to its left. */
static slot *insert_slot(sweep *work, sweep_edge *edge) {
    slot *added = &work->slots[work->slot_count], *left = work->slots;
    uint32_t coin = work->slot_count++ * 0x9E3779B1u; /* its top bits are as good as random */
    for (added->levels = 1; added->levels < SKIP_LEVELS && coin >> 30 == 0; coin <<= 2)
        added->levels++;
    for (uint32_t level = SKIP_LEVELS; level--;) {
        while (left->next[level] && side_of(left->next[level]->edge, edge->top) < 0)
            left = left->next[level];
        if (level >= added->levels)
            continue;
        added->previous[level] = left;
        added->next[level] = left->next[level];
        if (added->next[level])
            added->next[level]->previous[level] = added;
        left->next[level] = added;
    }
    added->edge = edge;
    edge->slot = added;
    return added;
}

static void remove_slot(const slot *gone) {
    for (uint32_t level = 0; level < gone->levels; level++) {
        gone->previous[level]->next[level] = gone->next[level];
        if (gone->next[level])
            gone->next[level]->previous[level] = gone->previous[level];
    }
}

/* ---- Crossings ---- */

static void push_crossing(sweep *work, crossing added) {
    ARRAY_ADD(work->crossings, added);
    crossing *heap = work->crossings.items;
    size_t hole = work->crossings.count - 1;
    for (; hole && is_earlier(added.at, heap[(hole - 1) / 2].at); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = added;
}

static crossing pop_crossing(sweep *work) {
    crossing *heap = work->crossings.items;
    const size_t count = --work->crossings.count;
    const crossing first = heap[0], last = heap[count];
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < count && is_earlier(heap[child + 1].at, heap[child].at))
            child++;
        if (!is_earlier(heap[child].at, last.at))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return first;
}

/* Measured along the edge of less height, so that a level one gives its own y exactly. */
static tl_point crossing_point(const sweep_edge *a, const sweep_edge *b) {
    if (a->bottom.y - a->top.y > b->bottom.y - b->top.y)
        return crossing_point(b, a);
    const double from = side_of(b, a->top), to = side_of(b, a->bottom);
    const double part = from != to ? from / (from - to) : 0;
    return (tl_point){a->top.x + (a->bottom.x - a->top.x) * part,
                      a->top.y + (a->bottom.y - a->top.y) * part};
}

/* Two neighbours cross if they are in the wrong order where the first of them ends. */
static void watch_neighbours(sweep *work, sweep_edge *left, sweep_edge *right) {
    const bool left_ends_first = is_earlier(left->bottom, right->bottom);
    const tl_point end = left_ends_first ? left->bottom : right->bottom;
    if (left_ends_first ? side_of(right, end) >= 0 : side_of(left, end) <= 0)
        return;
    const tl_point at = crossing_point(left, right);
    push_crossing(work, (crossing){is_earlier(at, work->now) ? work->now
                                   : is_earlier(end, at)     ? end
                                                             : at,
                                   left, right});
}

/* ---- Trapezoids ---- */

static double sweep_height(const sweep *work) {
    return tl_i_to_lattice(0, work->now.y).y;
}

static void end_trapezoid(sweep *work, sweep_edge *edge) {
    sweep_edge *partner = edge->partner;
    if (!partner)
        return;
    assert(partner->partner == edge);
    const bool is_left = edge->role == OPENS_RUN;
    const double bottom = sweep_height(work);
    if (bottom > edge->since)
        ARRAY_ADD(work->trapezoids, (trapezoid){is_left ? edge : partner, is_left ? partner : edge,
                                                edge->since, bottom});
    edge->partner = partner->partner = NULL;
}

/* Works out an edge's winding and role from those to its left. A gap of no width, as in the slit
 * that leads to a hole, counts as whatever lies to its left. */
static void classify_edge(sweep *work, const slot *at) {
    sweep_edge *edge = at->edge;
    const sweep_edge *left = at->previous[0]->edge;
    const sweep_edge *right = at->next[0] ? at->next[0]->edge : NULL;
    const bool no_gap =
        right && side_of(edge, right->top) == 0 && side_of(edge, right->bottom) == 0;
    edge->winding = left->winding + edge->direction;
    edge->solid = no_gap ? left->solid : edge->winding != 0;
    const edge_role role = edge->solid == left->solid ? BOUNDS_NOTHING
                           : edge->solid              ? OPENS_RUN
                                                      : CLOSES_RUN;
    if (role != edge->role)
        end_trapezoid(work, edge);
    edge->role = role;
}

/* Gives every solid run that reaches into these slots a trapezoid between its two ends. */
static void pair_edges(sweep *work, const slot *first, const slot *last) {
    while (first->edge->role == CLOSES_RUN ||
           (first->edge->solid && first->edge->role != OPENS_RUN))
        first = first->previous[0];
    sweep_edge *opener = NULL;
    bool past = false;
    for (const slot *at = first; at && (!past || opener); at = at->next[0]) {
        sweep_edge *edge = at->edge;
        if (edge->role == CLOSES_RUN && opener && opener->partner != edge) {
            end_trapezoid(work, opener);
            end_trapezoid(work, edge);
            opener->partner = edge;
            edge->partner = opener;
            opener->since = edge->since = sweep_height(work);
        }
        if (edge->role != BOUNDS_NOTHING)
            opener = edge->role == OPENS_RUN ? edge : NULL;
        past |= at == last;
    }
}

/* Follows a change of the list just after `before`, where `count` slots now hold other edges. */
static void follow_change(sweep *work, const slot *before, uint32_t count) {
    const slot *last = before;
    if (before != work->slots)
        classify_edge(work, before);
    bool changed = true;
    for (uint32_t i = 0; last->next[0] && (i <= count || changed); i++) {
        const slot *at = last->next[0];
        const bool was_solid = at->edge->solid;
        classify_edge(work, at);
        changed = at->edge->solid != was_solid;
        if (i <= count && last != work->slots)
            watch_neighbours(work, last->edge, at->edge);
        last = at;
    }
    pair_edges(work, before, last);
}

/* ---- Events ---- */

static void exchange_edges(slot *left) {
    slot *right = left->next[0];
    sweep_edge *moved = left->edge;
    left->edge = right->edge;
    right->edge = moved;
    left->edge->slot = left;
    moved->slot = right;
}

static void cross_edges(sweep *work, slot *left) {
    exchange_edges(left);
    follow_change(work, left->previous[0], 2);
}

static void pass_top(sweep *work, sweep_edge *a, sweep_edge *b) {
    /* Both have the same top, so the second goes in just left of the first. */
    const bool a_is_left = side_of(b, a->bottom) > 0;
    insert_slot(work, a_is_left ? b : a);
    const slot *left = insert_slot(work, a_is_left ? a : b);
    follow_change(work, left->previous[0], 2);
}

static void pass_bottom(sweep *work, sweep_edge *a, sweep_edge *b) {
    /* Other edges that pass through this very point may still lie between the two. */
    const slot *from_a = a->slot, *from_b = b->slot;
    while (from_a != b->slot && from_b != a->slot) {
        from_a = from_a ? from_a->next[0] : NULL;
        from_b = from_b ? from_b->next[0] : NULL;
    }
    sweep_edge *left = from_a == b->slot ? a : b, *right = left == a ? b : a;
    while (left->slot->next[0] != right->slot)
        cross_edges(work, left->slot);

    const slot *before = left->slot->previous[0];
    end_trapezoid(work, left);
    end_trapezoid(work, right);
    remove_slot(left->slot);
    remove_slot(right->slot);
    left->slot = right->slot = NULL;
    follow_change(work, before, 0);
}

static void pass_bend(sweep *work, sweep_edge *ending, sweep_edge *starting) {
    end_trapezoid(work, ending);
    starting->slot = ending->slot;
    starting->slot->edge = starting;
    ending->slot = NULL;
    follow_change(work, starting->slot->previous[0], 1);
}

static void pass_corner(sweep *work, const corner *next) {
    while (work->crossings.count && !is_earlier(next->at, work->crossings.items[0].at)) {
        const crossing due = pop_crossing(work);
        work->now = due.at;
        if (due.left->slot && due.right->slot && due.left->slot->next[0] == due.right->slot)
            cross_edges(work, due.left->slot);
    }
    work->now = next->at;
    sweep_edge *before = next->before, *after = next->after;
    if (before->slot && after->slot)
        pass_bottom(work, before, after);
    else if (before->slot)
        pass_bend(work, before, after);
    else if (after->slot)
        pass_bend(work, after, before);
    else
        pass_top(work, before, after);
}

/* ---- The whole ---- */

static int compare_corners(const void *a, const void *b) {
    const corner *left = a, *right = b;
    if (is_earlier(left->at, right->at))
        return -1;
    return is_earlier(right->at, left->at) ? 1 : COMPARE(left->after, right->after);
}

/* Along the outline, so that neighbours in the list are neighbours in space. */
static int compare_trapezoids(const void *a, const void *b) {
    const trapezoid *left = a, *right = b;
    return left->left != right->left ? COMPARE(left->left, right->left)
                                     : COMPARE(left->top, right->top);
}

static double edge_x_at(const sweep_edge *edge, double y) {
    assert(edge->bottom.y > edge->top.y);
    return edge->top.x +
           (edge->bottom.x - edge->top.x) * (y - edge->top.y) / (edge->bottom.y - edge->top.y);
}

/* Heights are rounded, so the sides may have crossed by then. They meet midway instead. */
static void cut_across(const trapezoid *shape, double y, tl_point *left, tl_point *right) {
    const double from = edge_x_at(shape->left, y), to = edge_x_at(shape->right, y);
    *left = tl_i_to_lattice(fmin(from, (from + to) / 2), y);
    *right = tl_i_to_lattice(fmax(to, (from + to) / 2), y);
}

void split_into_trapezoids(const tl_point *points, uint32_t count, tl_i_part_sink *sink) {
    sweep_edge *edges = allocate(count, sizeof *edges), nothing = {0};
    corner *corners = allocate(count, sizeof *corners);
    for (uint32_t i = 0; i < count; i++) {
        const tl_point from = points[i], to = points[(i + 1) % count];
        assert(is_earlier(from, to) || is_earlier(to, from));
        edges[i] = is_earlier(from, to) ? (sweep_edge){.top = from, .bottom = to, .direction = 1}
                                        : (sweep_edge){.top = to, .bottom = from, .direction = -1};
        corners[i] = (corner){from, &edges[(i + count - 1) % count], &edges[i]};
    }
    sort_items(corners, count, sizeof *corners, compare_corners);

    sweep work = {.slots = allocate(count + 1u, sizeof(slot)), .slot_count = 1};
    work.slots[0].edge = &nothing;
    for (uint32_t i = 0; i < count; i++)
        pass_corner(&work, &corners[i]);
    assert(!work.slots[0].next[0]);

    ARRAY_SORT(work.trapezoids, compare_trapezoids);
    for (size_t i = 0; i < work.trapezoids.count; i++) {
        const trapezoid *shape = &work.trapezoids.items[i];
        tl_point part[4];
        cut_across(shape, shape->top, &part[0], &part[1]);
        cut_across(shape, shape->bottom, &part[3], &part[2]);
        sink->add(sink, part, 4);
    }
    discard(work.slots, (count + 1u) * sizeof(slot));
    discard(corners, count * sizeof *corners);
    discard(edges, count * sizeof *edges);
}
