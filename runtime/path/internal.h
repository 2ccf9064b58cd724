/* What the path module's sources share.
 *
 *     lattice.c      makes every kind of grid a square lattice
 *     pathfinder.c   lays a node for each cell out in the caller's memory
 *     nodes.c        fills the nodes in from the level, chunk by chunk, and follows its edits
 *     search.c       A*, over the bucket queue of buckets.h
 */
#ifndef TL_PATH_INTERNAL_H
#define TL_PATH_INTERNAL_H

#include "../collide/obstacles.h"
#include "../level/internal.h"
#include "../tiledc/path.h"

/* ---- The lattice ---- */

/* Directions go clockwise round the lattice. In a set of them, bit d stands for direction d.
 *
 *     5  6  7
 *     4  .  0
 *     3  2  1
 */
enum { TL_I_EAST, TL_I_SOUTH_EAST, TL_I_SOUTH, TL_I_SOUTH_WEST };
enum {
    TL_I_STRAIGHT_DIRECTIONS = 0x55, /* the even ones */
    TL_I_DIAGONAL_DIRECTIONS = 0xAA,
    TL_I_ALL_DIRECTIONS = 0xFF,
    TL_I_HEXAGON_DIRECTIONS = 0xDD /* all but 1 and 5 */
};

static inline bool tl_i_has_direction(uint32_t set, uint32_t direction) {
    return set >> direction & 1;
}

static inline bool tl_i_is_diagonal(uint32_t direction) {
    return direction % 2 == 1;
}

/* A set with each direction turned by 45 degrees. */
static inline uint32_t tl_i_turned_right(uint32_t set) {
    return (set << 1 | set >> 7) & TL_I_ALL_DIRECTIONS;
}

static inline uint32_t tl_i_turned_left(uint32_t set) {
    return (set >> 1 | set << 7) & TL_I_ALL_DIRECTIONS;
}

typedef struct tl_i_lattice {
    bool staggered, hexagonal, stagger_x, stagger_even;
    uint8_t directions; /* those that exist */
} tl_i_lattice;

extern const int16_t tl_i_lattice_steps[TL_I_DIRECTIONS][2];

tl_i_lattice tl_i_lattice_of(const tl_level *level, tl_moves moves);

/* Between cells within TL_CELL_LIMIT and their points. On a staggered lattice, x + y is the number
 * of a shifted or unshifted line of cells, and x runs along that line. */
tl_cell tl_i_lattice_point(const tl_i_lattice *lattice, tl_cell cell);
tl_cell tl_i_lattice_cell(const tl_i_lattice *lattice, tl_cell point);
tl_cell tl_i_lattice_step(const tl_i_lattice *lattice, tl_cell point, uint32_t direction);

/* ---- The pathfinder ---- */

#define TL_I_COST_UNIT 10 /* costs are whole tenths */
#define TL_I_STEP_MAX (2 * TL_PATH_COST_MAX * TL_I_COST_UNIT)

enum {
    TL_I_BUCKETS = 4096, /* more than a step and the change in its estimate can add up to */
    TL_I_TILE_COSTS = 64,
    TL_I_STRAIGHT_LENGTH = 256,
    TL_I_DIAGONAL_LENGTH = 362, /* that times the square root of 2 */
    TL_I_RECIPROCAL_BITS = 46
};

/* Where a node or a bucket lies, in bytes from the start of the pathfinder. 0 stands for none. */
typedef uint32_t tl_i_node_offset;

/* One cell. Only the nodes of chunks that were read hold anything. */
typedef struct tl_i_path_node {
    tl_i_node_offset next;     /* in its bucket; first, so that a node can pass for a bucket */
    tl_i_node_offset previous; /* the bucket or node that leads here */
    uint32_t spent;            /* the pathfinder's `base` plus the cost from the start: A*'s g */
    uint16_t cost;             /* of a straight step into it; 0 if it is closed */
    uint8_t exits;   /* the directions that can be taken; 0 until tl_i_find_exits() has run */
    uint8_t arrival; /* the direction in which the best way known enters it */
} tl_i_path_node;

/* A step in one direction. */
typedef struct tl_i_path_move {
    int32_t stride;  /* from node to node, in bytes */
    int32_t x, y;    /* on the lattice */
    uint16_t length; /* TL_I_STRAIGHT_LENGTH or TL_I_DIAGONAL_LENGTH */
    uint16_t onward; /* every direction but the opposite one */
} tl_i_path_move;

/* The search under way. */
typedef struct tl_i_path_search {
    tl_i_node_offset target;
    tl_cell goal; /* on the lattice */
    /* What a diagonal saves over two straight steps: one toward the south-east or north-west, then
     * one the other way. 0 where there are none. */
    uint32_t savings[2];
    uint32_t bucket_mask;   /* one less than the number of buckets in use, a power of two */
    uint32_t corridor_cost; /* the most to spend on following one */
    uint32_t searched;
} tl_i_path_search;

typedef enum tl_i_chunk_state {
    TL_I_CHUNK_UNREAD,
    TL_I_CHUNK_READ,
    TL_I_CHUNK_STALE /* only while edits are being followed */
} tl_i_chunk_state;

/* In memory this is followed by the nodes, with a margin on either side, then by `blocked_steps`
 * and `chunk_states`. Invariants between searches:
 *
 * - Every bucket is empty, and every node's `spent` is below `base`.
 * - A node's exits lead only to open nodes, within the area, whose chunks have been read.
 * - No open cell costs less than `least_cost`, so the estimate never overshoots. */
struct tl_pathfinder {
    tl_i_path_node sentinel; /* at offset 0: ends lists, and takes the writes that are not needed */
    tl_i_path_search search;
    /* Each search moves this above all that it wrote, so the next one has nothing to clear. */
    uint32_t base;
    uint32_t least_cost;

    /* Nodes lie line after line, so that a step in one direction always has the same stride. A
     * staggered line starts half a node later than the one before it ends. */
    tl_i_node_offset first_node;
    tl_cell origin;      /* its point */
    int32_t line_length; /* in cells */
    uint64_t reciprocal; /* of the half nodes from one line to the next, in fixed point */
    tl_i_lattice lattice;
    tl_i_path_move moves[TL_I_DIRECTIONS];

    const tl_level *level;
    tl_path_rules rules;    /* with the area filled in */
    uint64_t revision;      /* of the level, as the nodes reflect it */
    uint64_t layout;        /* from tl_i_obstacle_layout(), at that revision */
    tl_rect chunks;         /* those that hold the area */
    uint8_t *chunk_states;  /* a tl_i_chunk_state for each, by rows */
    uint8_t *blocked_steps; /* for each node: the directions in which a solid is in the way */
    struct {
        uint32_t gid, cost;
    } tile_costs[TL_I_TILE_COSTS]; /* a direct-mapped cache */
    tl_i_obstacles obstacles;

    uint64_t occupied[TL_I_BUCKETS / 64]; /* a bit for each bucket that may hold something */
    tl_i_node_offset buckets[TL_I_BUCKETS];
};

static inline tl_i_path_node *tl_i_node(tl_pathfinder *finder, tl_i_node_offset offset) {
    return (tl_i_path_node *)((char *)finder + offset);
}

static inline uint8_t *tl_i_blocked_steps(const tl_pathfinder *finder, tl_i_node_offset offset) {
    return &finder->blocked_steps[(offset - finder->first_node) / sizeof(tl_i_path_node)];
}

tl_i_node_offset tl_i_offset_of(const tl_pathfinder *finder, tl_cell cell); /* within the area */

/* A node's place on the lattice. Each expansion needs this, so it divides by multiplying. */
static inline tl_cell tl_i_point_of(const tl_pathfinder *finder, tl_i_node_offset offset) {
    const uint32_t index = (offset - finder->first_node) / (uint32_t)sizeof(tl_i_path_node);
    const int32_t line = (int32_t)((2 * index + 1) * finder->reciprocal >> TL_I_RECIPROCAL_BITS);
    const int32_t x = (int32_t)index - line * finder->line_length;
    const tl_cell point = {finder->origin.x + x,
                           finder->origin.y + line - (finder->lattice.staggered ? x : 0)};
    return point;
}

/* ---- nodes.c ---- */

/* Starts afresh from the level as it is. */
void tl_i_restart_pathfinder(tl_pathfinder *finder);

/* Brings what the pathfinder has read up to date with the level. */
void tl_i_follow_edits(tl_pathfinder *finder);
void tl_i_forget_cells(tl_pathfinder *finder);

/* Reads the cell's chunk if need be. NULL outside the area. */
tl_i_path_node *tl_i_node_at(tl_pathfinder *finder, tl_cell cell);

/* Which of the directions that lead to open cells the rule about corners allows. */
uint32_t tl_i_allowed_exits(const tl_pathfinder *finder, uint32_t open);
uint32_t tl_i_find_exits(tl_pathfinder *finder,
                         tl_i_node_offset offset); /* finds and gives its exits */

#endif
