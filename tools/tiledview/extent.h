/* How much of the world a whole map takes. */
#ifndef TILEDVIEW_EXTENT_H
#define TILEDVIEW_EXTENT_H

#include "tiledc/level.h"

/* A finite map has the size that it declares. An infinite one declares none, and reaches as far as
 * its cells and all that is drawn around them, such as the top of a tall tile. */
tl_box extent_of(const tl_level *level);

tl_box union_of(tl_box a, tl_box b);

#endif
