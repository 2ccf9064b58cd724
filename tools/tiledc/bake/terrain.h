/* What bake_terrain() makes of a Wang set. format/terrain.md describes the tables. */
#ifndef TILEDC_BAKE_TERRAIN_H
#define TILEDC_BAKE_TERRAIN_H

#include "document.h"

typedef struct wang_table {
    uint8_t shapes, slots, color_count;
    uint32_t seed;
    ARRAY(tl_wang_pattern_record) patterns;
    ARRAY(tl_wang_choice_record) choices;
    word_array buckets;
    buffer closest, steps; /* whole words */
} wang_table;

typedef struct wang_rules {
    ARRAY(wang_table) tables; /* for different shapes */
    bool inset;
} wang_rules;

/* Given `patterns`, in order of preference: puts them where their hash says, and fills `seed`,
 * `buckets` and, where they are small, `closest` and `steps`. */
void index_wang_table(wang_table *table);

#endif
