/* Baking colliders. format/colliders.md describes the result.
 *
 *     regions.c     the stage itself: rules first, then every region, in parallel
 *     rules.c       what properties say about collision, and the shapes of tiles
 *     trapezoids.c  cuts up a polygon that is large, or crosses itself
 *     store.c       keeps runs of items, each once
 *
 * The rest is what a game also does after an edit, and is reached through shared.h's tl_i_baker.
 */
#ifndef TILEDC_BAKE_COLLIDERS_H
#define TILEDC_BAKE_COLLIDERS_H

#include "baked_colliders.h"
#include "stages.h"
#include "support/memory.h"
#include "support/table.h"

#include "shared.h"

/* The result so far. */
typedef struct collider_store {
    baked_colliders baked;
    table runs;         /* from the hash of a run of items to its first word in `baked.words` */
    table pattern_runs; /* the same for `baked.patterns` */
} collider_store;

/* A baker that knows the rules stored so far. It is tied to the compile, so that fail() does not
 * leak it. */
tl_i_baker *new_baker(const collider_store *store, const tl_file *draft, cleanup **release);
tl_i_item_run checked_run(tl_i_item_run run); /* fails if memory ran out */

/* Adds a run of items to the store's words, unless an equal run is there already. */
tl_span store_items(collider_store *store, tl_i_item_run run);

/* The same for a region, whose patterns it moves to their own section. */
tl_span store_region_items(collider_store *store, tl_i_baker *baker, tl_i_item_run run);

/* Stores every rule, and the polygons of tiles. A layer's rules have no regions yet. */
void bake_collision_rules(collider_store *store, const document *doc, const tl_file *draft);

/* No point may repeat the one before it. */
void split_into_trapezoids(const tl_point *points, uint32_t count, tl_i_part_sink *sink);

#endif
