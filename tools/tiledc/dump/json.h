/* --dump=json: a level's map as Tiled JSON that stands alone in the map's folder. */
#ifndef TILEDC_DUMP_JSON_H
#define TILEDC_DUMP_JSON_H

#include "tiledc/level.h"

#include <stdio.h>

void dump_json(const tl_level *level, FILE *stream);

#endif
