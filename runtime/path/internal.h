/* What the path module's sources share. */
#ifndef TL_PATH_INTERNAL_H
#define TL_PATH_INTERNAL_H

#include "../collide/obstacles.h"
#include "../level/internal.h"
#include "../tiledc/path.h"

/* Every grid is a square lattice in disguise. A staggered one is turned by 45 degrees, and a
 * hexagonal one is a staggered one with two of the diagonals as plain steps. Directions go round
 * the lattice: the odd ones are diagonal, and the opposite of one is 4 further on. */
typedef struct tl_i_lattice {
    bool staggered, hexagonal, stagger_x, stagger_even;
    uint8_t directions; /* a bit for each one that exists */
} tl_i_lattice;

extern const int16_t tl_i_lattice_steps[8][2];

tl_i_lattice tl_i_lattice_of(const tl_level *level, tl_moves moves);

/* Between cells within TL_CELL_LIMIT and their points. On a staggered lattice, x + y is the number
 * of a shifted or unshifted line of cells, and x runs along that line. */
tl_cell tl_i_lattice_point(const tl_i_lattice *lattice, tl_cell cell);
tl_cell tl_i_lattice_cell(const tl_i_lattice *lattice, tl_cell point);
tl_cell tl_i_lattice_step(const tl_i_lattice *lattice, tl_cell point, uint32_t direction);

#define TL_I_COST_UNIT 10 /* costs are whole tenths */
#define TL_I_STEP_MAX (2 * TL_PATH_COST_MAX * TL_I_COST_UNIT)

enum {
    TL_I_BUCKETS = 4096, /* more than a step and the change in its estimate can add up to */
    TL_I_TILE_COSTS = 64
};

/* Where something lies in the pathfinder's memory, in bytes. */
typedef uint32_t tl_i_path_spot;

/* One cell. Only the nodes of chunks that were read hold anything. */
typedef struct tl_i_path_node {
    tl_i_path_spot next; /* in its bucket */
    tl_i_path_spot link; /* the bucket or the `next` that leads here */
    uint32_t spent;      /* the pathfinder's `base` plus the cost of getting here */
    uint16_t cost;       /* of a straight step into it; 0 if it is closed */
    uint8_t exits;       /* a bit for each direction that can be taken; 0 until surveyed */
    uint8_t arrival;     /* the direction in which it was entered */
} tl_i_path_node;

typedef struct tl_i_path_move {
    int32_t stride;  /* in bytes */
    int32_t x, y;    /* on the lattice */
    uint16_t length; /* in 256ths */
    uint16_t onward; /* a bit for each direction but the opposite one */
} tl_i_path_move;

/* The search under way. */
typedef struct tl_i_search {
    tl_i_path_spot target;
    tl_cell goal;        /* on the lattice */
    uint32_t savings[2]; /* of a diagonal over two straight steps, by which diagonal it is */
    uint32_t ring;       /* one less than the number of buckets in use */
    uint32_t corridor;   /* the most to spend on following one */
    uint32_t searched;
} tl_i_search;

struct tl_pathfinder {
    tl_i_path_node nowhere; /* spot 0, which ends lists and takes the writes that are not needed */
    tl_i_search search;
    /* Each search moves this above all that it wrote, so the next one has nothing to clear. */
    uint32_t base;
    uint32_t least_cost; /* of any cell */

    /* Nodes lie line after line, so that a step in one direction always has the same stride. A
     * staggered line starts half a node later than the one before it ends. */
    tl_i_path_spot first_node;
    tl_cell origin;      /* its point */
    int32_t line_length; /* in cells */
    uint64_t reciprocal; /* of the half nodes from one line to the next, in 2^-46ths */
    tl_i_lattice lattice;
    tl_i_path_move moves[8];

    const tl_level *level;
    tl_path_rules rules; /* with the area filled in */
    uint64_t revision;
    uint64_t layout; /* a hash of where the layers are */
    tl_rect chunks;
    uint8_t *chunk_states;
    uint8_t *blocked_steps; /* for each node: the directions in which a solid is in the way */
    struct {
        uint32_t gid, cost;
    } tile_costs[TL_I_TILE_COSTS];
    tl_i_obstacles obstacles;

    uint64_t occupied[TL_I_BUCKETS / 64]; /* a bit for each bucket that may hold something */
    tl_i_path_spot buckets[TL_I_BUCKETS];
};

static inline tl_i_path_node *tl_i_node(tl_pathfinder *finder, tl_i_path_spot spot) {
    return (tl_i_path_node *)((char *)finder + spot);
}

static inline uint8_t *tl_i_blocked_steps(const tl_pathfinder *finder, tl_i_path_spot spot) {
    return &finder->blocked_steps[(spot - finder->first_node) / sizeof(tl_i_path_node)];
}

tl_i_path_spot tl_i_spot_of(const tl_pathfinder *finder, tl_cell cell); /* within the area */

static inline tl_cell tl_i_point_of(const tl_pathfinder *finder, tl_i_path_spot spot) {
    const uint32_t index = (spot - finder->first_node) / (uint32_t)sizeof(tl_i_path_node);
    const int32_t line = (int32_t)((2 * index + 1) * finder->reciprocal >> 46);
    const int32_t x = (int32_t)index - line * finder->line_length;
    const tl_cell point = {finder->origin.x + x,
                           finder->origin.y + line - (x & -(int32_t)finder->lattice.staggered)};
    return point;
}

/* Brings what the pathfinder has read up to date with the level. */
void tl_i_follow_edits(tl_pathfinder *finder);
void tl_i_forget_cells(tl_pathfinder *finder);

/* Reads the cell's chunk if need be. NULL outside the area. */
tl_i_path_node *tl_i_node_at(tl_pathfinder *finder, tl_cell cell);

/* Which of the directions that lead to open cells the rule about corners allows. */
uint32_t tl_i_allowed_exits(const tl_pathfinder *finder, uint32_t open);
uint32_t tl_i_survey_node(tl_pathfinder *finder,
                          tl_i_path_spot spot); /* finds and gives its exits */

#endif
