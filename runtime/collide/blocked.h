/* What the path module asks of this one. It links neither the builder nor the queries. */
#ifndef TL_COLLIDE_BLOCKED_H
#define TL_COLLIDE_BLOCKED_H

#include "../tiledc/collide.h"

/* Sets bit x of rows[y] for each cell that a walker cannot enter, in one chunk of the map's grid.
 * A tile's shape blocks the cell that it stands in, however small it is. Any solid blocks the cells
 * whose middles it covers, and a polyline those that it cuts. Nothing one-way blocks.
 * `colliders` brings the layers that the game chose; with NULL, properties alone choose. */
void tl_i_blocked_cells(const tl_level *level, const tl_colliders *colliders, int32_t chunk_x,
                        int32_t chunk_y, uint16_t rows[16]);

#endif
