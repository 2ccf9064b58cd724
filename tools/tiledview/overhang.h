/* Finds the tile that is drawn at a point, which may stand on another cell. */
#ifndef TILEDVIEW_OVERHANG_H
#define TILEDVIEW_OVERHANG_H

#include "tiledc/level.h"

/* The cell of the layer's topmost tile that is not clear at a world point, or else the cell there.
 * The level must be unturned and unscaled. Of the view, only its overrides count. */
tl_cell cell_drawn_at(const tl_level *level, const tl_view *view, tl_layer layer, tl_point at);

#endif
