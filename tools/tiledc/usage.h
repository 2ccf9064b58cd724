/* Which tiles a map uses. Valid once bake_cells() has run. */
#ifndef TILEDC_USAGE_H
#define TILEDC_USAGE_H

#include "document.h"

typedef struct tile_ref {
    tileset *tileset; /* NULL if there is none; the id need not exist in it */
    uint32_t id;
} tile_ref;

tile_ref tile_of_gid(const map *owner, uint32_t gid);
tile_ref tile_of_object(const map *owner, const object *item);

typedef void tile_visitor(void *context, tile_ref used);

void visit_with_frames(tile_ref used, tile_visitor *visit, void *context);

/* Visits each tile of the layer's cells and objects once, and the frames of those that have any. */
void visit_tiles(const map *owner, const layer *holder, tile_visitor *visit, void *context);

/* Past every tileset, and also past any gid that has no tile, so that it does not gain one. */
uint64_t first_free_gid(const map *owner);

#endif
