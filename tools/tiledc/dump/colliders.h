/* --dump=colliders: each collision layer's shapes as JSON, whole and in map pixels. */
#ifndef TILEDC_DUMP_COLLIDERS_H
#define TILEDC_DUMP_COLLIDERS_H

#include "tiledc/level.h"

#include <stdio.h>

void dump_colliders(const tl_level *level, FILE *stream);

#endif
