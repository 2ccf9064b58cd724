/* What the path module asks of this one: where a walker can stand, and which steps it can take.
 * This links neither the builder nor the queries. */
#ifndef TL_COLLIDE_OBSTACLES_H
#define TL_COLLIDE_OBSTACLES_H

#include "../level/internal.h"
#include "../tiledc/collide.h"

enum { TL_I_DIRECTIONS = 8, TL_I_FOOTPRINTS = 64, TL_I_FOOTPRINT_CELLS = 32 };

/* An upright box that steps from the centre of one cell of the map's grid to that of the next. */
typedef struct tl_i_walker {
    double width, height;            /* in map pixels; 0 is a point */
    uint32_t directions;             /* bit d is set if it steps in direction d */
    tl_point steps[TL_I_DIRECTIONS]; /* in map pixels */
} tl_i_walker;

/* What the solids do to one cell. */
typedef struct tl_i_obstruction {
    bool closed; /* the walker does not fit at its centre */
    /* Bit d is set if a solid stops the step in direction d. It means nothing for a step out of a
     * closed cell, or into one. */
    uint8_t blocked_steps;
} tl_i_obstruction;

/* All that one tile does to the cells around it. */
typedef struct tl_i_footprint {
    uint32_t tile; /* a gid, or the value that stands for all that fill their cells; 0 if unused */
    tl_layer layer;
    bool shifted;   /* the tile's cell is in a shifted line of a staggered grid */
    bool too_large; /* for `cells` */
    uint8_t count;
    struct {
        uint8_t x, y; /* from the corner of the cells that any tile of the layer can affect */
        tl_i_obstruction obstruction;
    } cells[TL_I_FOOTPRINT_CELLS];
} tl_i_footprint;

typedef struct tl_i_obstacles {
    const tl_level *level;
    const tl_colliders *colliders; /* the game's choice of layers; with NULL, properties choose */
    tl_i_grid grid;                /* the map's */
    tl_i_walker walker;
    tl_point half;  /* of the box that is really swept: at least a sliver of a pixel */
    tl_point core;  /* that less the slop of contact.h */
    tl_point reach; /* how far from a cell's centre that box gets in one step */
    tl_i_footprint footprints[TL_I_FOOTPRINTS]; /* a direct-mapped cache */
} tl_i_obstacles;

void tl_i_obstacles_init(tl_i_obstacles *obstacles, const tl_level *level,
                         const tl_colliders *colliders, const tl_i_walker *walker);

bool tl_i_is_obstacle_layer(const tl_i_obstacles *obstacles, tl_layer layer);

/* A hash that changes when such a layer moves, or its tiles come to reach more or less far. All
 * that was found is void then, and the footprints must be forgotten. */
uint64_t tl_i_obstacle_layout(const tl_i_obstacles *obstacles);
void tl_i_forget_footprints(tl_i_obstacles *obstacles);

/* The cells of the map's grid whose obstructions may depend on some cells of a layer. */
tl_rect tl_i_cells_obstructed_by(const tl_i_obstacles *obstacles, tl_layer layer, tl_rect cells);

/* The same for an object of a layer: for a box that it had in the layer's trees, or as it is. */
tl_rect tl_i_cells_obstructed_from(const tl_i_obstacles *obstacles, tl_layer layer,
                                   tl_i_tree_box box);
tl_rect tl_i_cells_obstructed_by_object(const tl_i_obstacles *obstacles, tl_layer layer,
                                        uint32_t id);

/* Adds to `found`, which goes by rows, for one chunk of the map's grid. */
void tl_i_find_obstructions(tl_i_obstacles *obstacles, int32_t chunk_x, int32_t chunk_y,
                            tl_i_obstruction found[TL_CHUNK_CELLS]);

/* The blocked steps out of a closed cell, in which a path may start. The walker counts as a point.
 * It may leave the solid that it is in, but enter no other. */
uint32_t tl_i_blocked_escapes(const tl_i_obstacles *obstacles, tl_cell cell);

#endif
