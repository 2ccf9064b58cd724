/* Which tiles and images a document uses. Valid once read_inputs() has run. */
#ifndef TILEDC_USAGE_H
#define TILEDC_USAGE_H

#include "document.h"

typedef struct tile_ref {
    tileset *tileset; /* NULL if there is none; the id need not exist in it */
    uint32_t id;
} tile_ref;

tile_ref tile_of_gid(const map *owner, uint32_t gid);
tile_ref tile_of_object(const map *owner, const object *item);

/* For a layer's sorted gids, most of which are of the same tileset as the one before. Set `owner`,
 * and leave the rest zero. */
typedef struct gid_walk {
    const map *owner;
    tileset *tileset;
    uint32_t first_gid, end_gid; /* of that tileset */
} gid_walk;

tile_ref next_tile(gid_walk *walk, uint32_t gid);

typedef void tile_visitor(void *context, tile_ref used);

void visit_with_frames(tile_ref used, tile_visitor *visit, void *context);

/* Visits each tile of the layer's cells and objects once, and the frames of those that have any. */
void visit_tiles(const map *owner, const layer *holder, tile_visitor *visit, void *context);

/* One more than the highest id of a tileset's tiles, and at least 1. */
uint64_t tile_id_limit(const tileset *set);

/* Past every tileset, and also past any gid that has no tile, so that it does not gain one. */
uint64_t first_free_gid(const map *owner);

/* A mention of an image, by a tileset, one of its tiles or an image layer. */
typedef struct image_use {
    image *image;
    const tileset *tileset; /* NULL for a layer */
    const char *owner_name;
    bool drawn;         /* false under draw=false, which resolve_properties() finds out */
    const tile *tile;   /* NULL unless it is in a collection */
    const layer *layer; /* NULL for a tileset */
} image_use;

typedef ARRAY(image_use) image_use_array;

/* Those of tilesets first. It leaves out images that name no file and embed none. */
image_use_array list_image_uses(const document *doc);

#endif
