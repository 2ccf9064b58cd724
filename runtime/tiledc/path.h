/* Neighbours, distances and cheapest paths, on every kind of grid.
 *
 *     size_t size = tl_pathfinder_size(level, NULL);
 *     tl_pathfinder *finder = tl_pathfinder_init(level, NULL, malloc(size), size);
 *     tl_path_query query = {.from = {1, 1}, .to = {12, 8}};
 *     tl_path path = tl_find_path(finder, &query, cells, capacity);
 *     free(finder);
 *
 * Edits      A pathfinder follows edits by itself. Set it up again after tl_reload() or
 *            tl_set_collision(), and do not use it once its level is closed.
 * Threads    Each needs a pathfinder of its own. They may share a level that none is editing.
 * Memory     Nothing here allocates.
 * Results    They depend on the level, the rules and the query alone, on every platform.
 */
#ifndef TL_PATH_H
#define TL_PATH_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The grid ---- */

/* A diagonal step crosses a corner, between two other cells; on isometric and staggered maps it
 * looks horizontal or vertical. A hexagon always has its six neighbours. Whatever the moves, no
 * step cuts the corner of a solid: to allow that for a layer of whole cells, give it as `walls`
 * instead. */
typedef enum tl_moves {
    TL_FOUR_WAY,
    TL_EIGHT_WAY,   /* diagonally too, where both of those cells are open */
    TL_CUT_CORNERS, /* where at least one is */
    TL_SQUEEZE      /* even where neither is */
} tl_moves;

/* Stores the 4, 6 or 8 cells around one, whatever is in them, and gives their number. */
uint32_t tl_neighbors(const tl_level *level, tl_cell cell, tl_moves moves, tl_cell neighbors[8]);

/* The fewest steps between two cells if nothing is in the way. */
uint32_t tl_distance(const tl_level *level, tl_cell from, tl_cell to, tl_moves moves);

/* ---- Paths ---- */

/* A step's cost is that of the cell that it enters, times the square root of 2 if it is diagonal.
 * Both are rounded to tenths, and a cell costs at most this. */
#define TL_PATH_COST_MAX 100

/* A cell is open unless a rule closes it. Zeroed rules, or NULL, mean four ways over the whole
 * map, around what its collision layers make solid. */
typedef struct tl_path_rules {
    tl_moves moves;
    /* Paths stay within these cells. Empty means the declared map, or the cells that an infinite
     * one holds when the pathfinder is set up. */
    tl_rect area;

    bool ignore_collision;
    const struct tl_colliders *colliders; /* optional: adds the layers from tl_set_collision() */
    tl_layer walls;                       /* a tile here closes its cell */
    tl_layer floor;                       /* an empty cell here is closed */

    /* A cell costs the property of its tile in this layer, or 1 without one. 0 or less closes it.
     * NULL names "cost"; another name must outlive the pathfinder. */
    tl_layer costs;
    const char *cost_property;

    /* Asked during each search about steps between open cells. Gives 0 to forbid the step, else a
     * factor of 1 or more on its cost, which then stops at 2 * TL_PATH_COST_MAX. A forbidden step
     * also counts as closed for the diagonals beside it. It must not edit the level. */
    float (*step)(void *user, tl_cell from, tl_cell to);
    void *user;

    /* The walker is an upright box of this size in map pixels, whatever tl_place() says; 0 is a
     * point. A cell is open if the box fits at its centre, and a step is taken only if the box fits
     * all along it. A box may touch a solid, but a point may not. So no step crosses what
     * tl_cast_ray() between the two centres would hit, one-way tiles included. */
    double walker_width, walker_height;
} tl_path_rules;

typedef struct tl_pathfinder tl_pathfinder;

/* About 17 bytes for each cell of the area, of which only the parts that searches reach are ever
 * touched. Gives 0 if the area has more than 2^26 cells, or a side of more than 2^17. */
size_t tl_pathfinder_size(const tl_level *level, const tl_path_rules *rules);

/* Sets up a pathfinder at the start of `memory`, which is aligned as malloc's and need not be
 * cleared. Gives NULL if that is NULL or too small. There is nothing to destroy. */
tl_pathfinder *tl_pathfinder_init(const tl_level *level, const tl_path_rules *rules, void *memory,
                                  size_t size);

/* Whether a cell is in the area and open, leaving `step` aside. */
bool tl_is_walkable(tl_pathfinder *finder, tl_cell cell);

typedef struct tl_path_query {
    tl_cell from, to; /* `from` may be closed: the first step then leaves the solid that it is in */
    uint32_t limit;   /* give up after searching about this many cells; 0 means never */
    bool nearest;     /* if the goal is not reached, give the path to the closest cell that was */
} tl_path_query;

typedef enum tl_path_status {
    TL_PATH_NONE,
    TL_PATH_FOUND,
    TL_PATH_GAVE_UP /* at the limit, or at a cost of 200 million */
} tl_path_status;

typedef struct tl_path {
    tl_path_status status;
    uint32_t count; /* of cells, both ends included; 0 if there is no path to give */
    double cost;
    uint32_t searched; /* cells */
} tl_path;

/* Finds a cheapest path, and stores its first `capacity` cells. The rest of `cells` is left
 * undefined. */
tl_path tl_find_path(tl_pathfinder *finder, const tl_path_query *query, tl_cell *cells,
                     uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif
