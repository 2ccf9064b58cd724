/* What the path module's sources share. */
#ifndef TL_PATH_INTERNAL_H
#define TL_PATH_INTERNAL_H

#include "../level/internal.h"
#include "../tiledc/path.h"

/* Every grid is a square lattice in disguise. A staggered one is turned by 45 degrees, and a
 * hexagonal one is a staggered one with two of the diagonals as plain steps. Directions go round
 * the lattice: the odd ones are diagonal, and the opposite of one is 4 further on. */
typedef struct tl_i_lattice {
    bool staggered, hexagonal, stagger_x, stagger_even;
    uint8_t directions; /* a bit for each one that exists */
} tl_i_lattice;

extern const int8_t tl_i_lattice_steps[8][2];

tl_i_lattice tl_i_lattice_of(const tl_level *level, tl_moves moves);
tl_cell tl_i_lattice_step(const tl_i_lattice *lattice, tl_cell from, uint32_t direction);

/* 1 if a cell's row or column is shifted by half a cell. */
static inline int32_t tl_i_lattice_shift(const tl_i_lattice *lattice, tl_cell cell) {
    return ((lattice->stagger_x ? cell.x : cell.y) ^ lattice->stagger_even) & lattice->staggered;
}

/* The place on the lattice of a cell that is within TL_CELL_LIMIT. */
static inline tl_cell tl_i_lattice_point(const tl_i_lattice *lattice, tl_cell cell) {
    if (!lattice->staggered)
        return cell;
    const int32_t line = lattice->stagger_x ? cell.x : cell.y;
    const int32_t along = lattice->stagger_x ? cell.y : cell.x;
    const int32_t half = (line + tl_i_lattice_shift(lattice, cell) - lattice->stagger_even) / 2;
    const tl_cell point = {half + along, line - half - along};
    return point;
}

enum {
    TL_I_COST_UNIT = 10,
    TL_I_STEP_MAX = 2 * TL_PATH_COST_MAX * TL_I_COST_UNIT,
    TL_I_BUCKETS = 4096, /* more than a step and the change in its estimate can add up to */
    TL_I_TILE_COSTS = 64
};

/* One cell. Only the nodes of chunks that were read hold anything. */
typedef struct tl_i_path_node {
    uint32_t spent;          /* the pathfinder's `base` plus the cost of getting here */
    uint32_t next, previous; /* in its bucket; 0 is none */
    uint16_t cost;           /* of a straight step into it; 0 if it is closed */
    uint8_t exits;           /* a bit for each direction that can be taken; 0 until surveyed */
    uint8_t arrival;         /* the direction in which it was entered */
} tl_i_path_node;

struct tl_pathfinder {
    const tl_level *level;
    tl_path_rules rules; /* with the area filled in */
    tl_i_lattice lattice;
    tl_rect chunks;
    uint64_t revision;
    uint64_t layout;     /* a hash of where the layers are */
    uint32_t least_cost; /* of any cell */
    /* Each search moves this above all that it wrote, so the next one has nothing to clear. */
    uint32_t base;
    tl_cell steps[2][8]; /* by shift and direction */
    uint32_t strides[2][8];
    struct {
        uint32_t gid, cost;
    } tile_costs[TL_I_TILE_COSTS];
    uint64_t occupied[TL_I_BUCKETS / 64]; /* a bit for each bucket that may hold something */
    uint32_t buckets[TL_I_BUCKETS];       /* of open nodes, by their estimated total, in a ring */
    tl_i_path_node *nodes;                /* a spare one, then the area by row */
    uint8_t *chunk_states;
};

static inline uint32_t tl_i_node_index(const tl_pathfinder *finder, tl_cell cell) {
    const tl_rect area = finder->rules.area;
    return 1 + (uint32_t)((cell.y - area.y) * area.width + (cell.x - area.x));
}

/* Brings what the pathfinder has read up to date with the level. */
void tl_i_follow_edits(tl_pathfinder *finder);
void tl_i_forget_cells(tl_pathfinder *finder);

/* Reads the cell's chunk if need be. NULL outside the area. */
tl_i_path_node *tl_i_node_at(tl_pathfinder *finder, tl_cell cell);

/* Which of the directions that lead to open cells the rule about corners allows. */
uint32_t tl_i_allowed_exits(const tl_pathfinder *finder, uint32_t open);
uint32_t tl_i_open_directions(tl_pathfinder *finder, tl_cell cell);

#endif
