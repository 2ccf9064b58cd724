/* What bake_colliders() leaves in the document: the sections of format/colliders.md. */
#ifndef TILEDC_BAKED_COLLIDERS_H
#define TILEDC_BAKED_COLLIDERS_H

#include "support/array.h"

#include "format/records.h"

typedef struct baked_colliders {
    ARRAY(tl_collision_rule_record) rules;  /* by key; their spans index the arrays below */
    ARRAY(tl_region_record) regions;        /* by map, layer, y and x */
    ARRAY(tl_region_record) object_regions; /* likewise */
    word_array words;                       /* runs of items; equal runs are stored once */
    word_array patterns;                    /* likewise: the runs that copies items name */
} baked_colliders;

#endif
