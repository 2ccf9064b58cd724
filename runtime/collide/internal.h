/* What a tl_colliders holds. The module's other private headers, from the bottom up:
 *
 *     geometry.h    points on a lattice, materials and convex polygons
 *     items.h       reading rules and items from a file
 *     convex.h      cutting an outline into convex polygons
 *     solids.h      the polygons that a layer's tiles and objects make
 *     contact.h     one moving box against one polygon, for queries and paths
 *     builder.h     from polygons to merged boxes and outlines
 *     obstacles.h   what the path module asks of this one
 *
 * What the compiler asks of it is in ../shared.h.
 */
#ifndef TL_COLLIDE_INTERNAL_H
#define TL_COLLIDE_INTERNAL_H

#include "builder.h"

/* A region that was built at run time. It replaces the baked one at its place, even if empty. */
typedef struct tl_i_built_region {
    int32_t x, y;
    uint32_t *words, count; /* `words` may be NULL if there are none */
    uint32_t capacity;      /* of an object's `words` */
    /* Of cells: a hash of the edits that it was built from, never 0. Of an object: one of its
     * class. */
    uint64_t stamp;
    bool in_place; /* its object was, when it was built */
} tl_i_built_region;

/* An object whose region may be out of date. */
typedef struct tl_i_noted_object {
    uint32_t id;
    bool reshaped; /* even if it is in place, as it was before */
} tl_i_noted_object;

typedef struct tl_i_collision_layer {
    uint32_t compiled; /* the tl_collision bits of its rule */
    uint32_t traits;   /* those that its shapes are for */
    uint32_t wanted;   /* those given to tl_set_collision(), if `chosen` */
    bool chosen;
    bool choice_in_force; /* there has been an update since it was first chosen */
    bool of_objects;      /* it was an object layer at the last update */
    tl_span baked;        /* CREG, or for objects COBJ; empty where the traits are not the file's */
    tl_i_list built;      /* tl_i_built_region, sorted by y then x, each place once */
    int32_t margin;       /* the widest that any region was built with */
    bool stale;           /* any region may be out of date */
    bool unbuilt;         /* even the regions of the objects that are in place may be */
    tl_i_list noted;      /* tl_i_noted_object */
    uint32_t emptied; /* at least as many as the built regions of spawned objects that are gone */
    tl_transform to_world; /* at the last update */
} tl_i_collision_layer;

struct tl_colliders {
    const tl_level *level;
    uint64_t checksum; /* of the level's file; with `map_index`, it tells of a reload */
    uint32_t map_index;
    uint64_t revision; /* how far the change feed has been read */
    bool reloaded;     /* since the last update that succeeded */
    tl_i_list layers;  /* tl_i_collision_layer, one for each of the level's */
    tl_i_list changed; /* tl_region: what the next update that succeeds will report */
    tl_i_list new_regions, spare_regions; /* tl_i_built_region: follow_objects.c's own */
    tl_i_builder builder;
};

/* Never NULL. */
const tl_i_collision_layer *tl_i_collision_layer_of(const tl_colliders *colliders, tl_layer layer);

/* The traits by which queries and paths go. `colliders` may be NULL. */
uint32_t tl_i_traits_in_force(const tl_level *level, const tl_colliders *colliders, tl_layer layer);

static inline tl_i_places tl_i_built_places(const tl_i_collision_layer *state) {
    const tl_i_places list = {state->built.items, state->built.count, sizeof(tl_i_built_region)};
    return list;
}

tl_i_built_region *tl_i_built_region_at(const tl_i_collision_layer *layer,
                                        tl_cell at); /* or NULL */

/* The built region at a place, or else the baked one, or else nothing. */
tl_i_items tl_i_region_items(const tl_file *file, const tl_i_collision_layer *layer, tl_cell at);

/* Moves `*at` to the first baked or built region at or after it within `area`, if there is one. */
bool tl_i_seek_region(const tl_file *file, const tl_i_collision_layer *layer, tl_rect area,
                      tl_cell *at);

/* ---- Updating (colliders.c, follow_objects.c) ---- */

void tl_i_report_region(tl_colliders *colliders, tl_layer layer, tl_cell at);
void tl_i_note_object(tl_colliders *colliders, tl_i_collision_layer *state, uint32_t id,
                      bool reshaped);
void tl_i_refresh_objects(tl_colliders *colliders, tl_i_collision_layer *state, tl_layer number);

#endif
