/* The overlay: how a level differs from its file. The edit module writes it, and the level module
 * only reads it, so a game that draws and queries links none of the code that edits. */
#ifndef TL_LEVEL_OVERLAY_H
#define TL_LEVEL_OVERLAY_H

#include "../../format/records.h"
#include "../tiledc/level.h"
#include "feed.h"
#include "objects.h"

typedef struct tl_i_edited_chunk {
    int32_t x, y;   /* in chunks */
    uint32_t *gids; /* TL_CHUNK_CELLS by row; NULL where it is empty */
    uint64_t stamp; /* a hash of how it differs from the file's chunk: 0 if it does not */
} tl_i_edited_chunk;

/* Marks the tl_collision bits of tl_set_layer_collision(), which may all be 0. */
enum { TL_I_COLLISION_BITS = 15, TL_I_COLLISION_CHOSEN = 16 };

typedef struct tl_i_edited_layer {
    const char *name;          /* of a layer that the game added, else NULL */
    tl_i_edited_chunk *chunks; /* by y then x; they replace the file's */
    uint32_t chunk_count, chunk_capacity;
    uint64_t stamp;     /* the XOR of its chunks' stamps */
    uint32_t derived;   /* the marks that edit/derived.h describes */
    uint32_t collision; /* 0 if it is as compiled */
    tl_i_prop_edits *props;
    tl_layer_record record; /* replaces the file's */
} tl_i_edited_layer;

typedef struct tl_i_overlay {
    tl_i_edited_layer *layers; /* layer_count of them */
    tl_i_prop_edits *map_props;
    tl_i_object_trees trees;
    const tl_i_object_hooks *object_hooks; /* NULL until an object changes */
    const tl_i_prop_hooks *prop_hooks;     /* NULL until a property does */
    tl_i_feed feed;
    void (*release)(tl_level *level); /* frees the overlay */
} tl_i_overlay;

#endif
