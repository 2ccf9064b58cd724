/* A* with a bucket for each total cost in place of a heap. The last node into a bucket is the first
 * out, which among equal totals favours the one furthest along. */
#include "internal.h"

#include <string.h>

#define PATH_COST_LIMIT 2000000000u /* with a step on top, it stays below 2^31 */

typedef struct path_search {
    tl_cell goal;        /* on the lattice */
    uint32_t straight;   /* the least that a straight step costs */
    uint32_t savings[2]; /* of a diagonal over two straight steps, by which diagonal it is */
    uint32_t diagonal;   /* a diagonal's length in 256ths */
    uint32_t ring;       /* one less than the number of buckets in use */
} path_search;

static uint32_t lowest_set_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t bit = 0;
    while (!(bits >> bit & 1))
        bit++;
    return bit;
#endif
}

static uint32_t scale_step(uint32_t cost, uint32_t length) {
    return (cost * length + 128) >> 8;
}

static path_search plan_search(const tl_pathfinder *finder, tl_cell goal) {
    path_search search;
    search.goal = tl_i_lattice_point(&finder->lattice, goal);
    search.straight = finder->least_cost;
    search.diagonal = finder->lattice.hexagonal ? 256 : 362;
    const uint32_t saving = 2 * search.straight - scale_step(search.straight, search.diagonal);
    search.savings[0] = finder->lattice.directions & 2 ? saving : 0;
    search.savings[1] = finder->lattice.directions & 8 ? saving : 0;
    search.ring = finder->rules.costs || finder->rules.step ? TL_I_BUCKETS - 1 : 63;
    return search;
}

/* The least that it can cost to go so far along the lattice. */
static inline uint32_t estimate_cost(const path_search *search, int32_t x, int32_t y) {
    const uint32_t across = (uint32_t)(x < 0 ? -x : x), down = (uint32_t)(y < 0 ? -y : y);
    return (across + down) * search->straight -
           (across < down ? across : down) * search->savings[(x ^ y) < 0];
}

/* Moves `*total` on to the first bucket that holds something, and takes a node; 0 if none does. */
static inline uint32_t take_open_node(tl_pathfinder *finder, uint32_t ring, uint32_t *total) {
    uint32_t bucket = *total & ring;
    while (!finder->buckets[bucket]) {
        finder->occupied[bucket / 64] &= ~((uint64_t)1 << bucket % 64);
        uint64_t ahead = finder->occupied[bucket / 64] >> bucket % 64;
        for (uint32_t words = 0; !ahead; words++) {
            if (words > ring / 64)
                return 0;
            *total = (*total | 63) + 1;
            ahead = finder->occupied[(*total & ring) / 64];
        }
        *total += lowest_set_bit(ahead);
        bucket = *total & ring;
    }
    const uint32_t index = finder->buckets[bucket];
    finder->buckets[bucket] = finder->nodes[index].next;
    return index;
}

static inline void put_open_node(tl_pathfinder *finder, uint32_t index, uint32_t bucket) {
    const uint32_t next = finder->buckets[bucket];
    finder->nodes[index].next = next;
    finder->nodes[next].previous = index;
    finder->buckets[bucket] = index;
    finder->occupied[bucket / 64] |= (uint64_t)1 << bucket % 64;
}

/* The `previous` of a bucket's first node is not kept up. */
static inline void remove_open_node(tl_pathfinder *finder, uint32_t index, uint32_t bucket) {
    const tl_i_path_node *node = &finder->nodes[index];
    if (finder->buckets[bucket] == index)
        finder->buckets[bucket] = node->next;
    else
        finder->nodes[node->previous].next = node->next;
    finder->nodes[node->next].previous = node->previous;
}

static void empty_buckets(tl_pathfinder *finder, uint32_t ring) {
    for (uint32_t word = 0; word <= ring / 64; word++)
        for (uint64_t *bits = &finder->occupied[word]; *bits; *bits &= *bits - 1)
            finder->buckets[word * 64 + lowest_set_bit(*bits)] = 0;
}

/* Asks the game about each step from a cell. Gives the exits, and stores their factors. */
static uint32_t ask_steps(tl_pathfinder *finder, tl_cell cell, float factors[8]) {
    uint32_t open = tl_i_open_directions(finder, cell);
    for (uint32_t left = tl_i_allowed_exits(finder, open); left; left &= left - 1) {
        const uint32_t direction = lowest_set_bit(left);
        const tl_cell next = tl_i_lattice_step(&finder->lattice, cell, direction);
        factors[direction] = finder->rules.step(finder->rules.user, cell, next);
        if (!(factors[direction] > 0))
            open &= ~(1u << direction);
    }
    return tl_i_allowed_exits(finder, open);
}

static uint32_t apply_factor(uint32_t cost, float factor) {
    const double scaled = cost * (double)(factor > 1 ? factor : 1) + 0.5;
    return scaled < TL_I_STEP_MAX ? (uint32_t)scaled : (uint32_t)TL_I_STEP_MAX;
}

static tl_cell cell_of_node(const tl_pathfinder *finder, uint32_t index) {
    const tl_rect area = finder->rules.area;
    const tl_cell cell = {area.x + (int32_t)((index - 1) % (uint32_t)area.width),
                          area.y + (int32_t)((index - 1) / (uint32_t)area.width)};
    return cell;
}

static inline void expand_node(tl_pathfinder *finder, const path_search *search, uint32_t index) {
    tl_i_path_node *node = &finder->nodes[index];
    const tl_cell cell = cell_of_node(finder, index);
    const bool asking = finder->rules.step != NULL;
    float factors[8];
    uint32_t exits = node->exits;
    if (asking)
        exits = ask_steps(finder, cell, factors);
    else if (!exits)
        exits = node->exits =
            (uint8_t)tl_i_allowed_exits(finder, tl_i_open_directions(finder, cell));

    const uint32_t base = finder->base, spent = node->spent - base;
    const uint32_t *strides = finder->strides[tl_i_lattice_shift(&finder->lattice, cell)];
    const tl_cell point = tl_i_lattice_point(&finder->lattice, cell);
    const int32_t x = point.x - search->goal.x, y = point.y - search->goal.y;
    for (exits &= ~(1u << (node->arrival ^ 4)); exits; exits &= exits - 1) {
        const uint32_t direction = lowest_set_bit(exits), next_index = index + strides[direction];
        tl_i_path_node *next = &finder->nodes[next_index];
        uint32_t cost = scale_step(next->cost, direction & 1 ? search->diagonal : 256);
        if (asking)
            cost = apply_factor(cost, factors[direction]);
        /* What an earlier search left is below `base`, and so comes out above 2^31. */
        const uint32_t known = next->spent - base, offer = spent + cost;
        if (offer >= known)
            continue;
        const uint32_t estimate = estimate_cost(search, x + tl_i_lattice_steps[direction][0],
                                                y + tl_i_lattice_steps[direction][1]);
        if (known <= INT32_MAX)
            remove_open_node(finder, next_index, (known + estimate) & search->ring);
        next->spent = base + offer;
        next->arrival = (uint8_t)direction;
        put_open_node(finder, next_index, (offer + estimate) & search->ring);
    }
}

enum { PATH_START = 8 }; /* the first node's arrival */

static uint32_t trace_path(const tl_pathfinder *finder, uint32_t end, tl_cell *cells,
                           uint32_t capacity) {
    uint32_t count = 0;
    for (int storing = 0; storing < 2; storing++) {
        tl_cell cell = cell_of_node(finder, end);
        for (uint32_t index = end, left = count;;) {
            if (!storing)
                count++;
            else if (--left < capacity)
                cells[left] = cell;
            if (finder->nodes[index].arrival == PATH_START)
                break;
            const int32_t shift = tl_i_lattice_shift(&finder->lattice, cell);
            const uint32_t back = finder->nodes[index].arrival ^ 4u;
            cell.x += finder->steps[shift][back].x;
            cell.y += finder->steps[shift][back].y;
            index += finder->strides[shift][back];
        }
    }
    return count;
}

static int32_t hold_within(int32_t value, int32_t first, int32_t count) {
    return value < first ? first : value < first + count ? value : first + count - 1;
}

/* Searches until it takes the node nearest to `goal` that it can, and gives that. */
static uint32_t run_search(tl_pathfinder *finder, const tl_path_query *query, tl_cell goal,
                           tl_path *path) {
    const path_search search = plan_search(finder, goal);
    const tl_cell start = tl_i_lattice_point(&finder->lattice, query->from);
    uint32_t index = tl_i_node_index(finder, query->from), closest = index;
    uint32_t total = estimate_cost(&search, start.x - search.goal.x, start.y - search.goal.y);
    uint32_t least = UINT32_MAX, searched = 0;
    finder->nodes[index].spent = finder->base;
    finder->nodes[index].arrival = PATH_START;
    for (; index; index = take_open_node(finder, search.ring, &total)) {
        const uint32_t remaining = total - (finder->nodes[index].spent - finder->base);
        closest = remaining < least ? index : closest;
        least = remaining < least ? remaining : least;
        if (++searched == query->limit || total > PATH_COST_LIMIT || !remaining)
            break;
        expand_node(finder, &search, index);
    }
    empty_buckets(finder, search.ring);
    path->status = !least ? TL_PATH_FOUND : index ? TL_PATH_GAVE_UP : TL_PATH_NONE;
    path->searched = searched;
    path->cost = (double)(finder->nodes[closest].spent - finder->base) / TL_I_COST_UNIT;
    finder->base += total + TL_I_BUCKETS;
    return closest;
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
    const tl_cell goal = {hold_within(query->to.x, area.x, area.width),
                          hold_within(query->to.y, area.y, area.height)};
    const uint32_t end = run_search(finder, query, goal, &path);
    if (path.status == TL_PATH_FOUND && !walkable && !arrived)
        path.status = TL_PATH_NONE; /* it reached the edge nearest to a goal outside the area */
    if (path.status == TL_PATH_FOUND || query->nearest)
        path.count = trace_path(finder, end, cells, cells ? capacity : 0);
    else
        path.cost = 0;
    return path;
}
