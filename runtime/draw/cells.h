/* Drawing a tile layer has two halves. A traversal, in order_rows.c or order_isometric.c, finds the
 * chunks that are in view and crosses them in Tiled's drawing order. It hands each straight run of
 * cells within a chunk to the drawer in cells.c, which turns the cells into quads. */
#ifndef TL_DRAW_CELLS_H
#define TL_DRAW_CELLS_H

#include "internal.h"

/* Where a tile's picture lies, relative to a cell's anchor. */
typedef struct tl_i_tile_shape {
    tl_box bounds;
    tl_point corners[4];
    tl_transform place; /* from the picture's pixels */
} tl_i_tile_shape;

/* All that a shape depends on, within one layer. Compared as bytes. */
typedef struct tl_i_shape_key {
    uint32_t tileset, flip_flags;
    int32_t tile_width, tile_height, frame_width, frame_height;
} tl_i_shape_key;

/* How a gid is drawn at this moment, in any cell. */
typedef struct tl_i_tile_look {
    bool is_sprite; /* else it is blank, or a large picture in slices */
    uint32_t art;
    int32_t width, height;
    tl_quad quad; /* of a sprite: all but its corners, cell, depth and order */
    tl_i_tile_shape shape;
} tl_i_tile_look;

enum { TL_I_CACHED_LOOKS = 64 };

typedef struct tl_i_cell_drawer {
    const tl_i_scene *scene;
    tl_i_sink *sink;
    tl_i_layer_part part; /* what may show in the view; not empty */
    double depth_offset;  /* from an anchor's y to its tile's depth */

    /* The shape that was worked out last. A sheet's tiles all share one, unless they are flipped.
     */
    tl_i_shape_key shape_key;
    tl_i_tile_shape shape;

    /* A direct-mapped cache: looks[i] is that of look_gids[i], or unused where that is 0. */
    uint32_t look_gids[TL_I_CACHED_LOOKS];
    tl_i_tile_look looks[TL_I_CACHED_LOOKS];
} tl_i_cell_drawer;

/* False if none of the layer's cells can be in view. */
bool tl_i_start_drawer(tl_i_cell_drawer *drawer, const tl_i_scene *scene, tl_i_sink *sink);

/* Draws `count` cells in a straight line within a chunk. `first` and `step` are in its indices. */
void tl_i_draw_run(tl_i_cell_drawer *drawer, const tl_i_placed_chunk *chunk, int32_t first,
                   int32_t step, int32_t count);

void tl_i_draw_rows(tl_i_cell_drawer *drawer);      /* for every orientation but isometric */
void tl_i_draw_diagonals(tl_i_cell_drawer *drawer); /* for isometric */

#endif
