/* The A* search.
 *
 * It repeatedly takes the open node of the lowest total (cost from the start, plus an estimate of
 * the cost to the goal) and "relaxes" its neighbours: each gets this way of reaching it if that is
 * cheaper than any known. The estimate, A*'s heuristic, is the octile distance, or the Manhattan
 * one without diagonals, at the cost of the cheapest cell. That is consistent, so the first path
 * found is a cheapest one. It is read backward from the goal, through each node's `arrival`.
 *
 * Four things differ from the textbook, all for speed (`make bench-path`):
 *
 * - The open set is a bucket queue (buckets.h).
 * - Nothing is cleared between searches. Costs are stored on top of a `base` that keeps rising, so
 *   what an earlier search left looks like a huge cost.
 * - A node with only one way on is never queued. The search walks along such a corridor at once.
 * - All neighbours are compared before any is relaxed, since a branch on each cannot be predicted.
 */
#include "buckets.h"

#include <string.h>

#define PATH_COST_LIMIT 2000000000u /* with a few steps on top, it stays below 2^31 */

/* Keeps a function out of the main loop, which needs its registers. */
#ifdef __GNUC__
#define PATH_NOINLINE __attribute__((noinline))
#else
#define PATH_NOINLINE
#endif

enum { NO_ARRIVAL = TL_I_DIRECTIONS }; /* the first node's */

/* A total may rise by twice a corridor's cost, and by one more step and its estimate. That must
 * stay below the number of buckets. Where all cells cost the same, a small ring does and is
 * quicker. */
enum { EVEN_BUCKETS = 256, EVEN_CORRIDOR_COST = 110, UNEVEN_CORRIDOR_COST = 500 };

/* A way into a node, which may or may not be the best. */
typedef struct path_candidate {
    tl_i_node_offset offset;
    uint32_t direction; /* of its last step */
    uint32_t spent;     /* from the start */
    int32_t x, y;       /* from the goal, on the lattice */
} path_candidate;

static inline uint32_t scale_step(uint32_t cost, uint32_t length) {
    return (cost * length + TL_I_STRAIGHT_LENGTH / 2) / TL_I_STRAIGHT_LENGTH;
}

static inline bool has_several(uint32_t directions) {
    return (directions & (directions - 1)) != 0;
}

/* The least that it can cost to go so far along the lattice. */
static inline uint32_t estimate_cost(const tl_pathfinder *finder, int32_t x, int32_t y) {
    const uint32_t across = (uint32_t)(x < 0 ? -x : x), down = (uint32_t)(y < 0 ? -y : y);
    const bool signs_differ = (x ^ y) < 0;
    return (across + down) * finder->least_cost -
           (across < down ? across : down) * finder->search.savings[signs_differ];
}

/* What an earlier search left is below `base`, and so comes out above INT32_MAX. */
static inline uint32_t cost_to(tl_pathfinder *finder, tl_i_node_offset offset) {
    return tl_i_node(finder, offset)->spent - finder->base;
}

static inline uint32_t exits_of(tl_pathfinder *finder, tl_i_node_offset offset) {
    const uint32_t exits = tl_i_node(finder, offset)->exits;
    return exits ? exits : tl_i_find_exits(finder, offset);
}

/* Other lines are far away in memory, so ask for those that a search is about to need. */
static inline void prefetch_lines(tl_pathfinder *finder, tl_i_node_offset offset) {
#ifdef __GNUC__
    __builtin_prefetch(tl_i_node(finder, offset + 2 * (uint32_t)finder->moves[TL_I_SOUTH].stride));
    __builtin_prefetch(tl_i_node(finder, offset - 2 * (uint32_t)finder->moves[TL_I_SOUTH].stride));
#else
    (void)finder;
    (void)offset;
#endif
}

static inline path_candidate candidate_at(tl_pathfinder *finder, tl_i_node_offset offset) {
    const tl_cell point = tl_i_point_of(finder, offset), goal = finder->search.goal;
    const path_candidate candidate = {offset, NO_ARRIVAL, cost_to(finder, offset), point.x - goal.x,
                                      point.y - goal.y};
    return candidate;
}

static inline path_candidate step_candidate(tl_pathfinder *finder, path_candidate from,
                                            uint32_t direction) {
    const tl_i_path_move *move = &finder->moves[direction];
    from.offset += (uint32_t)move->stride;
    from.direction = direction;
    from.spent += scale_step(tl_i_node(finder, from.offset)->cost, move->length);
    from.x += move->x;
    from.y += move->y;
    return from;
}

static inline void accept_candidate(tl_pathfinder *finder, path_candidate candidate) {
    tl_i_path_node *node = tl_i_node(finder, candidate.offset);
    node->spent = finder->base + candidate.spent;
    node->arrival = (uint8_t)candidate.direction;
}

/* Moves a node to the bucket that a candidate earns it, if that is the best so far. */
static inline void relax_node(tl_pathfinder *finder, path_candidate candidate) {
    const uint32_t known = cost_to(finder, candidate.offset);
    if (candidate.spent >= known)
        return;
    const tl_i_path_node *node = tl_i_node(finder, candidate.offset);
    /* Unlinks it: if (known <= INT32_MAX) link(previous, next). A node that this search has not met
     * has stale links, which the mask turns into the sentinel's without a branch. */
    const uint32_t if_met = (known >> 31) - 1;
    tl_i_link_node(finder, node->previous & if_met, node->next & if_met);
    accept_candidate(finder, candidate);
    tl_i_open_node(finder, candidate.offset,
                   candidate.spent + estimate_cost(finder, candidate.x, candidate.y));
}

/* Takes a step, and walks on while there is only one way to go, which needs no bucket. */
static PATH_NOINLINE void follow_corridor(tl_pathfinder *finder, tl_i_node_offset offset,
                                          uint32_t direction) {
    path_candidate candidate = {offset, 0, cost_to(finder, offset), 0, 0};
    const uint32_t most = candidate.spent + finder->search.corridor_cost;
    for (;;) {
        candidate = step_candidate(finder, candidate, direction);
        const uint32_t known = cost_to(finder, candidate.offset);
        if (candidate.spent >= known)
            return;
        tl_i_path_node *node = tl_i_node(finder, candidate.offset);
        prefetch_lines(finder, candidate.offset);
        const uint32_t onward =
            exits_of(finder, candidate.offset) & finder->moves[direction].onward;
        /* It ends at a junction, at its cost, at the goal, or at a node that has been queued. */
        if (has_several(onward) || candidate.spent >= most ||
            candidate.offset == finder->search.target || (known <= INT32_MAX && node->previous))
            break;
        accept_candidate(finder, candidate);
        node->next = node->previous = 0;
        finder->search.searched++;
        if (!onward)
            return;
        direction = tl_i_lowest_bit(onward);
    }
    const path_candidate end = candidate_at(finder, candidate.offset);
    candidate.x = end.x;
    candidate.y = end.y;
    relax_node(finder, candidate);
}

static inline uint32_t is_cheaper(tl_pathfinder *finder, path_candidate from, uint32_t direction) {
    const tl_i_path_move *move = &finder->moves[direction];
    const tl_i_node_offset to = from.offset + (uint32_t)move->stride;
    const uint32_t cost = tl_i_node(finder, to)->cost;
    return from.spent + (tl_i_is_diagonal(direction) ? scale_step(cost, move->length) : cost) <
           cost_to(finder, to);
}

/* Which of four directions, from `first` on by quarter turns, would beat the best way known. This
 * looks at every side, to spare a branch on each; the answer means something only for exits. */
static inline uint32_t cheaper_directions(tl_pathfinder *finder, path_candidate from,
                                          uint32_t first) {
    uint32_t bits = is_cheaper(finder, from, first + 6);
    bits = bits * 4 + is_cheaper(finder, from, first + 4);
    bits = bits * 4 + is_cheaper(finder, from, first + 2);
    return (bits * 4 + is_cheaper(finder, from, first)) << first;
}

/* Asks the game about the steps that are `wanted` from a cell and those beside them, and makes the
 * candidates that it allows. */
static PATH_NOINLINE void ask_steps(tl_pathfinder *finder, tl_i_node_offset offset,
                                    uint32_t wanted) {
    const tl_cell point = tl_i_point_of(finder, offset);
    const tl_cell cell = tl_i_lattice_cell(&finder->lattice, point);
    const uint32_t corners = finder->lattice.hexagonal ? 0 : wanted & TL_I_DIAGONAL_DIRECTIONS;
    /* A cell beside a diagonal is open even if a solid blocks the straight step into it. */
    uint32_t open = exits_of(finder, offset);
    open |= *tl_i_blocked_steps(finder, offset);
    open &= wanted | tl_i_turned_left(corners) | tl_i_turned_right(corners);
    float factors[TL_I_DIRECTIONS] = {0};
    for (uint32_t left = open; left; left &= left - 1) {
        const uint32_t direction = tl_i_lowest_bit(left);
        const tl_cell next = tl_i_lattice_step(&finder->lattice, point, direction);
        factors[direction] = finder->rules.step(finder->rules.user, cell, next);
        if (!(factors[direction] > 0))
            open &= ~(1u << direction);
    }
    const path_candidate here = candidate_at(finder, offset);
    for (wanted &= tl_i_allowed_exits(finder, open); wanted; wanted &= wanted - 1) {
        path_candidate candidate = step_candidate(finder, here, tl_i_lowest_bit(wanted));
        const float factor = factors[candidate.direction];
        const double cost =
            (candidate.spent - here.spent) * (double)(factor > 1 ? factor : 1) + 0.5;
        candidate.spent =
            here.spent + (cost < TL_I_STEP_MAX ? (uint32_t)cost : (uint32_t)TL_I_STEP_MAX);
        relax_node(finder, candidate);
    }
}

/* Relaxes the neighbours that this node is a cheaper way into. */
static inline void expand_node(tl_pathfinder *finder, tl_i_node_offset offset) {
    prefetch_lines(finder, offset);
    uint32_t exits = exits_of(finder, offset);
    const path_candidate here = candidate_at(finder, offset);
    const bool has_diagonals = finder->search.savings[1] != 0; /* hexagons have this pair too */
    exits &= cheaper_directions(finder, here, TL_I_EAST) |
             (has_diagonals ? cheaper_directions(finder, here, TL_I_SOUTH_EAST) : 0);
    if (finder->rules.step) {
        ask_steps(finder, offset, exits);
        return;
    }
    /* Steps into junctions need no call. The second loop would do the same for them. */
    for (; exits; exits &= exits - 1) {
        const uint32_t direction = tl_i_lowest_bit(exits);
        const path_candidate candidate = step_candidate(finder, here, direction);
        const uint32_t onward =
            tl_i_node(finder, candidate.offset)->exits & finder->moves[direction].onward;
        if (!has_several(onward))
            break;
        relax_node(finder, candidate);
    }
    for (; exits; exits &= exits - 1)
        follow_corridor(finder, offset, tl_i_lowest_bit(exits));
}

static void plan_search(tl_pathfinder *finder, const tl_path_query *query, tl_cell goal) {
    tl_i_path_search *search = &finder->search;
    tl_i_node_at(finder, goal); /* reads its chunk */
    search->target = tl_i_offset_of(finder, goal);
    search->goal = tl_i_lattice_point(&finder->lattice, goal);
    const uint32_t saving = 2 * finder->least_cost -
                            scale_step(finder->least_cost, finder->moves[TL_I_SOUTH_EAST].length);
    search->savings[0] =
        tl_i_has_direction(finder->lattice.directions, TL_I_SOUTH_EAST) ? saving : 0;
    search->savings[1] =
        tl_i_has_direction(finder->lattice.directions, TL_I_SOUTH_WEST) ? saving : 0;
    const bool even = !finder->rules.costs && !finder->rules.step;
    search->bucket_mask = even ? EVEN_BUCKETS - 1 : TL_I_BUCKETS - 1;
    /* The nearest cell is sought among those that were queued, so then all must be. */
    search->corridor_cost = query->nearest ? 0 : even ? EVEN_CORRIDOR_COST : UNEVEN_CORRIDOR_COST;
    search->searched = 0;
}

/* Gives the goal's node or, short of that, the nearest one if the query asks for it. */
static tl_i_node_offset run_search(tl_pathfinder *finder, const tl_path_query *query,
                                   tl_path *path) {
    const tl_i_node_offset target = finder->search.target;
    tl_i_node_offset offset = tl_i_offset_of(finder, query->from), closest = offset;
    path_candidate start = candidate_at(finder, offset);
    start.spent = 0;
    accept_candidate(finder, start);
    /* Every path pays what the goal costs above the cheapest cell, which estimates leave out. */
    const uint32_t goal_cost = tl_i_node(finder, target)->cost;
    const uint32_t goal_extra = goal_cost ? goal_cost - finder->least_cost : 0;
    uint32_t total = estimate_cost(finder, start.x, start.y), least_estimate = UINT32_MAX;
    const uint32_t last_allowed = query->limit ? query->limit - 1 : UINT32_MAX;
    TL_I_ASSERT(!goal_cost || goal_cost >= finder->least_cost);
    while (offset && cost_to(finder, target) > total + goal_extra) {
        if (query->nearest && total - cost_to(finder, offset) < least_estimate) {
            closest = offset;
            least_estimate = total - cost_to(finder, offset);
        }
        if (finder->search.searched++ >= last_allowed || total > PATH_COST_LIMIT)
            break;
        /* Taking the next node early lets the processor start on it. Where costs are even, it pays
         * better to go on from this one. */
        const tl_i_node_offset next = finder->rules.costs ? tl_i_take_node(finder, total) : 0;
        expand_node(finder, offset);
        offset = next;
        if (!next && tl_i_seek_bucket(finder, &total))
            offset = tl_i_take_node(finder, total);
    }
    tl_i_empty_buckets(finder);
    const bool found = cost_to(finder, target) <= total + goal_extra;
    closest = found ? target : closest;
    path->status = found ? TL_PATH_FOUND : offset ? TL_PATH_GAVE_UP : TL_PATH_NONE;
    path->searched = finder->search.searched;
    path->cost = (double)cost_to(finder, closest) / TL_I_COST_UNIT;
    finder->base += total + TL_I_BUCKETS; /* above every cost that was written */
    return closest;
}

/* Walks back from a node to the start, storing cells downwards from below `cells[end]`. */
static uint32_t trace_back(tl_pathfinder *finder, tl_i_node_offset offset, tl_cell *cells,
                           uint32_t capacity, uint32_t end) {
    tl_cell point = tl_i_point_of(finder, offset);
    for (uint32_t count = 1;; count++) {
        if (--end < capacity)
            cells[end] = point;
        const uint32_t arrival = tl_i_node(finder, offset)->arrival;
        if (arrival == NO_ARRIVAL)
            return count;
        const tl_i_path_move *move = &finder->moves[arrival];
        point.x -= move->x;
        point.y -= move->y;
        offset -= (uint32_t)move->stride;
    }
}

/* The length is not known beforehand. A path that fits is stored at the end of `cells` and moved
 * down; for one that does not, a second walk stores its first cells. */
static uint32_t store_path(tl_pathfinder *finder, tl_i_node_offset last, tl_cell *cells,
                           uint32_t capacity) {
    const uint32_t count = trace_back(finder, last, cells, capacity, capacity);
    if (!capacity)
        return count;
    if (count <= capacity)
        memmove(cells, cells + (capacity - count), count * sizeof *cells);
    else
        trace_back(finder, last, cells, capacity, count);
    for (uint32_t i = 0; finder->lattice.staggered && i < count && i < capacity; i++)
        cells[i] = tl_i_lattice_cell(&finder->lattice, cells[i]);
    return count;
}

tl_path tl_find_path(tl_pathfinder *finder, const tl_path_query *query, tl_cell *cells,
                     uint32_t capacity) {
    tl_path path = {TL_PATH_NONE, 0, 0, 0};
    if (!finder || !query)
        return path;
    if (finder->base > INT32_MAX)
        tl_i_forget_cells(finder);
    const bool walkable = tl_is_walkable(finder, query->to);
    const bool arrived = query->from.x == query->to.x && query->from.y == query->to.y;
    if (!tl_i_node_at(finder, query->from) || !(walkable || arrived || query->nearest))
        return path;

    const tl_rect area = finder->rules.area;
    const tl_cell goal = {tl_i_clamp(query->to.x, area.x, area.x + area.width - 1),
                          tl_i_clamp(query->to.y, area.y, area.y + area.height - 1)};
    plan_search(finder, query, goal);
    const tl_i_node_offset end = run_search(finder, query, &path);
    if (path.status == TL_PATH_FOUND && !walkable && !arrived)
        path.status = TL_PATH_NONE; /* it reached the edge nearest to a goal outside the area */
    if (path.status == TL_PATH_FOUND || query->nearest)
        path.count = store_path(finder, end, cells, cells ? capacity : 0);
    else
        path.cost = 0;
    return path;
}
