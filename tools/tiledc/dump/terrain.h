/* --dump=terrain: which patterns of each Wang set have no tile. */
#ifndef TILEDC_DUMP_TERRAIN_H
#define TILEDC_DUMP_TERRAIN_H

#include "tiledc/level.h"

#include <stdio.h>

void dump_terrain(const tl_level *level, FILE *stream);

#endif
