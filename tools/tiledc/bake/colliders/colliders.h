/* Baking colliders. format/colliders.md describes the result.
 *
 *     regions.c     the stage itself: rules first, then every region, in parallel
 *     rules.c       what properties say about collision, and the shapes of tiles
 *     objects.c     the one region of an object layer
 *     convex.c      cuts an outline into convex polygons, by ears.c or trapezoids.c
 *     border.c      the edges around the trapezoids of a large polygon
 *     store.c       keeps runs of items, each once
 *
 * Merging polygons into boxes and outlines is the runtime's work, reached through a tl_i_baker.
 */
#ifndef TILEDC_BAKE_COLLIDERS_H
#define TILEDC_BAKE_COLLIDERS_H

#include "bake/colliders/convex.h"
#include "baked_colliders.h"
#include "stages.h"
#include "support/memory.h"
#include "support/table.h"

#include "collide/baking.h"

/* The result so far. */
typedef struct collider_store {
    baked_colliders baked;
    table runs;           /* from the hash of a run of items to its first word in `baked.words` */
    table pattern_runs;   /* the same for `baked.patterns` */
    word_array rewritten; /* the region in hand */
    point_array points;   /* the outline in hand */
} collider_store;

/* A baker that is tied to the run, so that fail() does not leak it. */
tl_i_baker *new_baker(const tl_file *draft, cleanup **release);
tl_i_items end_run(tl_i_baker *baker); /* fails if memory ran out */

/* Adds a run of items to the store's words, unless an equal run is there already. */
tl_span store_items(collider_store *store, tl_i_items items);

/* The same for a region, whose patterns it moves to their own section. It uses the baker's run. */
tl_span store_region_items(collider_store *store, tl_i_baker *baker, tl_i_items items);

/* Stores every rule, and the polygons of tiles. A layer's rule has no regions yet. */
void bake_collision_rules(collider_store *store, const document *doc, const tl_file *draft);

/* Bakes an object layer into the baker's run. */
void bake_object_layer(tl_i_baker *baker, const tl_level *level, tl_layer number);

#endif
