/* What properties and tile shapes say about collision, worked out once for the runtime. */
#ifndef TILEDC_COLLISION_RULES_H
#define TILEDC_COLLISION_RULES_H

#include "support/memory.h"
#include "write/output.h"

#include "collide/internal.h"

/* Writes every rule, and the pieces of tiles. A layer's rule has no regions yet. */
void write_collision_rules(output *out);

/* The runtime's builder, tied to the run. check_builder() fails if it ran out of memory. */
tl_i_builder *new_builder(cleanup **release);
void check_builder(const tl_i_builder *builder);

#endif
