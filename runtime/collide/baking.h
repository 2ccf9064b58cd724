/* What the compiler uses of the collide module.
 *
 * It bakes colliders with the builder that rebuilds them after an edit, so the two always agree. A
 * baker wraps that builder and a view of the unfinished level. Each thread needs its own.
 *
 *     tl_i_baker_use_map(baker, map);
 *     tl_i_begin_run(baker);
 *     tl_i_bake_cells(baker, layer, region);
 *     if (tl_i_end_run(baker, &items))
 *         store(items);
 */
#ifndef TL_COLLIDE_BAKING_H
#define TL_COLLIDE_BAKING_H

#include "convex.h"
#include "items.h"

typedef struct tl_i_baker tl_i_baker;

tl_i_baker *tl_i_baker_create(const tl_file *draft); /* NULL if memory runs out */
void tl_i_baker_destroy(tl_i_baker *baker);

/* Lends the baker the CRUL and CSHP sections, which regions cannot be baked without. */
void tl_i_baker_use_rules(tl_i_baker *baker, const tl_collision_rule_record *rules,
                          uint32_t rule_count, const uint32_t *words, uint32_t word_count);

/* Chooses the map to work on, by its index. The level lasts until the next such call. */
const tl_level *tl_i_baker_use_map(tl_i_baker *baker, uint32_t index);

/* ---- Shapes as they were drawn ---- */

typedef struct tl_i_tile_shapes {
    uint32_t tile_index; /* in TILE */
    tl_objects shapes;   /* their "world" is the pixels of the tile's image */
    tl_point image_size;
    tl_i_drawing_space space;
} tl_i_tile_shapes;

/* `tileset` is a number in the map. False if the tile has no record. */
bool tl_i_find_tile_shapes(const tl_level *level, uint32_t tileset, uint32_t id,
                           tl_i_tile_shapes *found);
uint32_t tl_i_tileset_index(const tl_level *level, uint32_t tileset); /* in TSET */

/* One of a layer's objects, whose "world" is the pixels of that layer. */
tl_object tl_i_object_in_layer(const tl_level *level, tl_layer layer, uint32_t position);
tl_i_drawing_space tl_i_layer_space(const tl_level *level, tl_layer layer);

/* ---- Runs of items ---- */

void tl_i_begin_run(tl_i_baker *baker);

/* Gives the run, which lasts until the next begins. False if memory ran out. */
bool tl_i_end_run(tl_i_baker *baker, tl_i_items *items);

void tl_i_bake_item(tl_i_baker *baker, uint32_t head, const tl_point *points, uint32_t count);
void tl_i_bake_cells(tl_i_baker *baker, tl_layer layer, tl_cell region); /* a whole run */

/* An object layer takes one pass for its colliders and one for its occluders. Each pass begins,
 * gathers polygons, and ends by baking them with their outlines. */
void tl_i_begin_object_pass(tl_i_baker *baker, tl_layer layer, bool occluders);
void tl_i_end_object_pass(tl_i_baker *baker);

/* Gathers the shapes of the object's tile, if it has any. Where the object is solid over its own
 * outline instead, gives the material for the caller to gather that with; otherwise 0. */
uint32_t tl_i_gather_object(tl_i_baker *baker, const tl_object *object);
void tl_i_gather_polygon(tl_i_baker *baker, const tl_i_polygon *polygon); /* a normalized one */

/* Gathers polygons that do not overlap, along with the edges around them all, as pairs of points.
 * That spares clipping them against one another, which for long thin ones takes quadratic time. */
void tl_i_gather_tiling(tl_i_baker *baker, const tl_i_polygon *polygons, uint32_t count,
                        const tl_point *border, uint32_t edge_count);

#endif
