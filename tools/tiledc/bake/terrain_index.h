/* The second half of baking a Wang set: the tables that lead from wanted colours to a pattern. */
#ifndef TILEDC_BAKE_TERRAIN_INDEX_H
#define TILEDC_BAKE_TERRAIN_INDEX_H

#include "wang_rules.h"

/* Given `patterns`, in order of preference: puts them where their hash says, and fills `seed`,
 * `buckets` and, where they are small, `closest` and `steps`. */
void index_wang_table(wang_table *table);

#endif
