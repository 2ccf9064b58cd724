/* Dumps recurse through groups and property values. A stranger's file may nest those without end,
 * share members so that a few records spell out to billions, or claim billions of tiles. These
 * fail() on such a file. */
#ifndef TILEDC_BOUNDS_H
#define TILEDC_BOUNDS_H

#include "tiledc/level.h"

void check_depth(unsigned depth);
void check_members(tl_props members); /* and theirs, all the way down */
void check_tiles(const tl_tileset *set);

#endif
