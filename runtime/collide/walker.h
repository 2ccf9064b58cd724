/* What obstacles.c, which has the rule for one polygon and one cell, gives footprints.c. */
#ifndef TL_COLLIDE_WALKER_H
#define TL_COLLIDE_WALKER_H

#include "obstacles.h"
#include "solids.h"

static inline tl_box tl_i_box_about(tl_point middle, tl_point half) {
    const tl_box box = {middle.x - half.x, middle.y - half.y, middle.x + half.x, middle.y + half.y};
    return box;
}

/* A cell's centre in the pixels of a layer that has this offset. */
static inline tl_point tl_i_center_in_layer(const tl_i_obstacles *obstacles, tl_cell cell,
                                            tl_point offset) {
    const tl_point center = tl_i_center(&obstacles->grid, cell.x, cell.y);
    return tl_i_point(center.x - offset.x, center.y - offset.y);
}

/* Holds every cell from which a step could touch a box in the pixels of a layer. */
tl_rect tl_i_cells_in_reach_of(const tl_i_obstacles *obstacles, tl_box box, tl_point offset);

/* The box around the anchors of some cells and of those next to them. Two cells at each corner
 * allow for a stagger. */
tl_box tl_i_box_around_anchors(const tl_i_grid *grid, tl_rect cells);

/* Aims a visit at a layer, and gives the layer's offset. */
tl_point tl_i_begin_obstacle_visit(tl_i_visit *visit, const tl_i_obstacles *obstacles,
                                   tl_layer layer);

void tl_i_visit_all_in_box(tl_i_visit *visit);

void tl_i_obstruct_cell(const tl_i_obstacles *obstacles, const tl_i_visit *visit,
                        const tl_i_polygon *polygon, tl_point center, tl_i_obstruction *found);

/* The same for a solid box, as most are. The walker enters it just where, less the slop, it touches
 * it, which is several times quicker to find. */
void tl_i_obstruct_cell_by_box(const tl_i_obstacles *obstacles, const tl_box *solid,
                               tl_point center, tl_i_obstruction *found);

#endif
