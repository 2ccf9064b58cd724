/* The parts of baking colliders that the runtime never needs. */
#ifndef TILEDC_COLLISION_H
#define TILEDC_COLLISION_H

#include "bake/colliders/baked.h"
#include "stages.h"
#include "support/memory.h"
#include "support/table.h"

#include "collide/baking.h"

/* The result so far. */
typedef struct collider_store {
    baked_colliders baked;
    table runs; /* from the hash of a run of items to its first word in `baked.words` */
} collider_store;

/* Adds a run of items to the store's words, unless an equal run is there already. */
tl_span store_items(collider_store *store, const uint32_t *words, uint32_t count);

/* Stores every rule, and the pieces of tiles. A layer's rule has no regions yet. */
void bake_collision_rules(collider_store *store, const document *doc, const tl_file *draft);

/* The runtime's builder, tied to the run. check_builder() fails if it ran out of memory. */
tl_i_builder *new_builder(cleanup **release);
void check_builder(const tl_i_builder *builder);

/* Leaves an object's outline in the builder's `points`, in the space of its transform. */
void trace_object(tl_i_builder *builder, const tl_object *shape);

/* Cuts that outline into convex pieces. They are added to `pieces` as copies of `model`, and are
 * not yet settled: they keep the straight corners that their neighbours share. */
void split_outline(tl_i_builder *builder, tl_shape shape, const tl_i_piece *model);

/* Leaves the items of an object layer, which is a single region, in `words`. */
void build_objects(tl_i_builder *builder, tl_i_solid_layer *holder);

#endif
