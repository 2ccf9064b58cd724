/* Part of the document: a Wang set's baked tables, which format/terrain.md describes. */
#ifndef TILEDC_WANG_RULES_H
#define TILEDC_WANG_RULES_H

#include "document.h"

typedef struct wang_table {
    uint8_t shapes, slots, color_count; /* as in tl_wang_rules_record, like `seed` */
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

#endif
