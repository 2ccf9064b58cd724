/* A*, shaped by what it spends its time on: branches that cannot be predicted, and waiting for the
 * step before. */
#include "buckets.h"

#include <string.h>

#define PATH_COST_LIMIT 2000000000u /* with a few steps on top, it stays below 2^31 */

/* Keeps a function out of the main loop, which needs its registers. */
#ifdef __GNUC__
#define PATH_ASIDE __attribute__((noinline))
#else
#define PATH_ASIDE
#endif

enum { PATH_START = 8 }; /* the first node's arrival */

/* A way into a node. */
typedef struct path_offer {
    tl_i_path_spot spot;
    uint32_t direction, spent;
    int32_t x, y; /* from the goal, on the lattice */
} path_offer;

static inline uint32_t scale_step(uint32_t cost, uint32_t length) {
    return (cost * length + 128) >> 8;
}

/* The least that it can cost to go so far along the lattice. */
static inline uint32_t estimate_cost(const tl_pathfinder *finder, int32_t x, int32_t y) {
    const uint32_t across = (uint32_t)(x < 0 ? -x : x), down = (uint32_t)(y < 0 ? -y : y);
    return (across + down) * finder->least_cost -
           (across < down ? across : down) * finder->search.savings[(x ^ y) < 0];
}

/* What an earlier search left is below `base`, and so comes out above INT32_MAX. */
static inline uint32_t spent_on(tl_pathfinder *finder, tl_i_path_spot spot) {
    return tl_i_node(finder, spot)->spent - finder->base;
}

static inline uint32_t exits_of(tl_pathfinder *finder, tl_i_path_spot spot) {
    const uint32_t exits = tl_i_node(finder, spot)->exits;
    return exits ? exits : tl_i_survey_node(finder, spot);
}

/* Other lines are far away in memory, so ask for those that a search is about to need. */
static inline void prefetch_lines(tl_pathfinder *finder, tl_i_path_spot spot) {
#ifdef __GNUC__
    __builtin_prefetch(tl_i_node(finder, spot + 2 * (uint32_t)finder->moves[2].stride));
    __builtin_prefetch(tl_i_node(finder, spot - 2 * (uint32_t)finder->moves[2].stride));
#else
    (void)finder;
    (void)spot;
#endif
}

static inline path_offer offer_at(tl_pathfinder *finder, tl_i_path_spot spot) {
    const tl_cell point = tl_i_point_of(finder, spot), goal = finder->search.goal;
    const path_offer offer = {spot, PATH_START, spent_on(finder, spot), point.x - goal.x,
                              point.y - goal.y};
    return offer;
}

static inline path_offer step_offer(tl_pathfinder *finder, path_offer from, uint32_t direction) {
    const tl_i_path_move *move = &finder->moves[direction];
    from.spot += (uint32_t)move->stride;
    from.direction = direction;
    from.spent += scale_step(tl_i_node(finder, from.spot)->cost, move->length);
    from.x += move->x;
    from.y += move->y;
    return from;
}

static inline void accept_offer(tl_pathfinder *finder, path_offer offer) {
    tl_i_path_node *node = tl_i_node(finder, offer.spot);
    node->spent = finder->base + offer.spent;
    node->arrival = (uint8_t)offer.direction;
}

/* Moves a node to the bucket that an offer earns it, if that is the best so far. */
static inline void queue_offer(tl_pathfinder *finder, path_offer offer) {
    const uint32_t known = spent_on(finder, offer.spot);
    if (offer.spent >= known)
        return;
    const tl_i_path_node *node = tl_i_node(finder, offer.spot);
    /* A node that this search has not met has no links to undo. */
    const uint32_t if_met = (known >> 31) - 1;
    tl_i_link_node(finder, node->link & if_met, node->next & if_met);
    accept_offer(finder, offer);
    tl_i_open_node(finder, offer.spot, offer.spent + estimate_cost(finder, offer.x, offer.y));
}

/* Takes a step, and walks on while there is only one way to go, which needs no bucket. */
static PATH_ASIDE void follow_corridor(tl_pathfinder *finder, tl_i_path_spot spot,
                                       uint32_t direction) {
    path_offer offer = {spot, 0, spent_on(finder, spot), 0, 0};
    const uint32_t most = offer.spent + finder->search.corridor;
    for (;;) {
        offer = step_offer(finder, offer, direction);
        const uint32_t known = spent_on(finder, offer.spot);
        if (offer.spent >= known)
            return;
        tl_i_path_node *node = tl_i_node(finder, offer.spot);
        prefetch_lines(finder, offer.spot);
        const uint32_t onward = exits_of(finder, offer.spot) & finder->moves[direction].onward;
        if (onward & (onward - 1) || offer.spent >= most || offer.spot == finder->search.target ||
            (known <= INT32_MAX && node->link))
            break;
        accept_offer(finder, offer);
        node->next = node->link = 0;
        finder->search.searched++;
        if (!onward)
            return;
        direction = tl_i_lowest_bit(onward);
    }
    const path_offer end = offer_at(finder, offer.spot);
    offer.x = end.x;
    offer.y = end.y;
    queue_offer(finder, offer);
}

static inline uint32_t is_cheaper(tl_pathfinder *finder, path_offer from, uint32_t direction) {
    const tl_i_path_move *move = &finder->moves[direction];
    const tl_i_path_spot to = from.spot + (uint32_t)move->stride;
    const uint32_t cost = tl_i_node(finder, to)->cost;
    return from.spent + (direction & 1 ? scale_step(cost, move->length) : cost) <
           spent_on(finder, to);
}

/* Which of four directions, from `first` on by quarter turns, would beat the best way known. This
 * looks at every side, to spare a branch on each; the answer means something only for exits. */
static inline uint32_t cheaper_directions(tl_pathfinder *finder, path_offer from, uint32_t first) {
    uint32_t bits = is_cheaper(finder, from, first + 6);
    bits = bits * 4 + is_cheaper(finder, from, first + 4);
    bits = bits * 4 + is_cheaper(finder, from, first + 2);
    return (bits * 4 + is_cheaper(finder, from, first)) << first;
}

/* Asks the game about the steps that are `wanted` from a cell and those beside them, and makes the
 * offers that it allows. */
static PATH_ASIDE void ask_steps(tl_pathfinder *finder, tl_i_path_spot spot, uint32_t wanted) {
    const tl_cell point = tl_i_point_of(finder, spot);
    const tl_cell cell = tl_i_lattice_cell(&finder->lattice, point);
    const uint32_t corners = finder->lattice.hexagonal ? 0 : wanted & 0xAA;
    /* A cell beside a diagonal is open even if a solid blocks the straight step into it. */
    uint32_t open = exits_of(finder, spot);
    open |= *tl_i_blocked_steps(finder, spot);
    open &= wanted | corners >> 1 | corners << 1 | corners >> 7;
    float factors[8] = {0};
    for (uint32_t left = open; left; left &= left - 1) {
        const uint32_t direction = tl_i_lowest_bit(left);
        const tl_cell next = tl_i_lattice_step(&finder->lattice, point, direction);
        factors[direction] = finder->rules.step(finder->rules.user, cell, next);
        if (!(factors[direction] > 0))
            open &= ~(1u << direction);
    }
    const path_offer here = offer_at(finder, spot);
    for (wanted &= tl_i_allowed_exits(finder, open); wanted; wanted &= wanted - 1) {
        path_offer offer = step_offer(finder, here, tl_i_lowest_bit(wanted));
        const float factor = factors[offer.direction];
        const double cost = (offer.spent - here.spent) * (double)(factor > 1 ? factor : 1) + 0.5;
        offer.spent =
            here.spent + (cost < TL_I_STEP_MAX ? (uint32_t)cost : (uint32_t)TL_I_STEP_MAX);
        queue_offer(finder, offer);
    }
}

static inline void expand_node(tl_pathfinder *finder, tl_i_path_spot spot) {
    prefetch_lines(finder, spot);
    uint32_t exits = exits_of(finder, spot);
    const path_offer here = offer_at(finder, spot);
    exits &= cheaper_directions(finder, here, 0) |
             (finder->search.savings[1] ? cheaper_directions(finder, here, 1) : 0);
    if (finder->rules.step) {
        ask_steps(finder, spot, exits);
        return;
    }
    /* Steps into junctions need no call. The second loop would do the same for them. */
    for (; exits; exits &= exits - 1) {
        const uint32_t direction = tl_i_lowest_bit(exits);
        const path_offer offer = step_offer(finder, here, direction);
        const uint32_t onward =
            tl_i_node(finder, offer.spot)->exits & finder->moves[direction].onward;
        if (!(onward & (onward - 1)))
            break;
        queue_offer(finder, offer);
    }
    for (; exits; exits &= exits - 1)
        follow_corridor(finder, spot, tl_i_lowest_bit(exits));
}

static void plan_search(tl_pathfinder *finder, const tl_path_query *query, tl_cell goal) {
    tl_i_search *search = &finder->search;
    tl_i_node_at(finder, goal); /* reads its chunk */
    search->target = tl_i_spot_of(finder, goal);
    search->goal = tl_i_lattice_point(&finder->lattice, goal);
    const uint32_t saving =
        2 * finder->least_cost - scale_step(finder->least_cost, finder->moves[1].length);
    search->savings[0] = finder->lattice.directions & 2 ? saving : 0;
    search->savings[1] = finder->lattice.directions & 8 ? saving : 0;
    /* A total may rise by twice a corridor's cost, and by one more step and its estimate. */
    const bool even = !finder->rules.costs && !finder->rules.step;
    search->ring = even ? 255 : TL_I_BUCKETS - 1;
    /* The nearest cell is sought among those that were queued, so then all must be. */
    search->corridor = query->nearest ? 0 : even ? 110 : 500;
    search->searched = 0;
}

/* Gives the goal's node or, short of that, the nearest one if the query asks for it. */
static tl_i_path_spot run_search(tl_pathfinder *finder, const tl_path_query *query, tl_path *path) {
    const tl_i_path_spot target = finder->search.target;
    tl_i_path_spot spot = tl_i_spot_of(finder, query->from), closest = spot;
    path_offer start = offer_at(finder, spot);
    start.spent = 0;
    accept_offer(finder, start);
    /* Every path pays what the goal costs above the cheapest cell, which estimates leave out. */
    const uint32_t goal_cost = tl_i_node(finder, target)->cost;
    const uint32_t toll = goal_cost ? goal_cost - finder->least_cost : 0;
    uint32_t total = estimate_cost(finder, start.x, start.y), least = UINT32_MAX;
    while (spot && spent_on(finder, target) > total + toll) {
        if (query->nearest && total - spent_on(finder, spot) < least) {
            closest = spot;
            least = total - spent_on(finder, spot);
        }
        if (finder->search.searched++ >= query->limit - 1 || total > PATH_COST_LIMIT)
            break;
        /* Taking the next node early lets the processor start on it. Where costs are even, it pays
         * better to go on from this one. */
        const tl_i_path_spot next = finder->rules.costs ? tl_i_take_node(finder, total) : 0;
        expand_node(finder, spot);
        spot = next ? next : tl_i_seek_bucket(finder, &total) ? tl_i_take_node(finder, total) : 0;
    }
    tl_i_empty_buckets(finder);
    const bool found = spent_on(finder, target) <= total + toll;
    closest = found ? target : closest;
    path->status = found ? TL_PATH_FOUND : spot ? TL_PATH_GAVE_UP : TL_PATH_NONE;
    path->searched = finder->search.searched;
    path->cost = (double)spent_on(finder, closest) / TL_I_COST_UNIT;
    finder->base += total + TL_I_BUCKETS;
    return closest;
}

/* Walks back from a node to the start, storing cells downwards from below `cells[end]`. */
static uint32_t trace_back(tl_pathfinder *finder, tl_i_path_spot spot, tl_cell *cells,
                           uint32_t capacity, uint32_t end) {
    tl_cell point = tl_i_point_of(finder, spot);
    for (uint32_t count = 1;; count++) {
        if (--end < capacity)
            cells[end] = point;
        const uint32_t arrival = tl_i_node(finder, spot)->arrival;
        if (arrival == PATH_START)
            return count;
        const tl_i_path_move *move = &finder->moves[arrival];
        point.x -= move->x;
        point.y -= move->y;
        spot -= (uint32_t)move->stride;
    }
}

static uint32_t store_path(tl_pathfinder *finder, tl_i_path_spot last, tl_cell *cells,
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
    const tl_i_path_spot end = run_search(finder, query, &path);
    if (path.status == TL_PATH_FOUND && !walkable && !arrived)
        path.status = TL_PATH_NONE; /* it reached the edge nearest to a goal outside the area */
    if (path.status == TL_PATH_FOUND || query->nearest)
        path.count = store_path(finder, end, cells, cells ? capacity : 0);
    else
        path.cost = 0;
    return path;
}
