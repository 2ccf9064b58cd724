/* The texture atlas while it is being built. bake_textures() goes from images to pages in steps:
 *
 *     textures.c   finds each picture: a tile, or the image of a layer
 *     sprites.c    cuts them into sprites, and finds those that are blank or equal. A picture is
 *                  one sprite, unless it is too large for a block; then each slice of it is one.
 *     textures.c   decides which sprites are kept, and notes which maps show them
 *     blocks.c     gathers sprites of one size into blocks, the units of unpacking
 *     pages.c      places the blocks on pages, which become textures
 *     encoding.c   compresses each block
 *     textures.c   gives each tile and layer the art word that says where its pixels are
 */
#ifndef TILEDC_TEXTURE_ATLAS_H
#define TILEDC_TEXTURE_ATLAS_H

#include "document.h"

/* Pictures of one size in rows on an image: a tileset's tiles, or just one. It is a key that is
 * compared as bytes, so it must have no padding. */
typedef struct picture_grid {
    const uint8_t *pixels; /* NULL makes the pictures white */
    int32_t image_width, image_height;
    tl_rect first; /* what lies outside the image is transparent */
    int32_t spacing, columns;
    uint32_t count;
    uint32_t repeats; /* if set, the image goes on for ever instead */
} picture_grid;

/* Enough of a set of maps to compare it with another. Maps are added in rising order. */
typedef struct map_set {
    uint64_t hash;
    uint32_t first, last; /* numbers; 0 if it is empty */
} map_set;

/* A grid and its sprites. Slice j of picture i is the sprite first_sprite + i * slices + j. */
typedef struct sheet {
    picture_grid grid;
    uint32_t first_sprite;
    uint32_t slices, slice_columns; /* of each picture; both 1 unless it is sliced */
    map_set shown_by;               /* the maps that show any of its sprites */
} sheet;

typedef struct sprite {
    uint64_t hash;  /* of its pixels */
    uint32_t sheet; /* an index */
    /* The first sprite with these pixels, which is its own original. Only an original's `art`,
     * `last_map` and `is_kept` count. */
    uint32_t original;
    uint32_t art;      /* 0 unless it is stored */
    uint32_t last_map; /* the number of the last map that shows it, or 0 */
    uint8_t width, height;
    bool is_blank, is_opaque;
    bool is_kept; /* never of a blank one */
} sprite;

typedef struct atlas {
    ARRAY(sheet) sheets;
    ARRAY(sprite) sprites;
} atlas;

/* Adds a sheet and its sprites, which still lack all that depends on their pixels. */
void add_sheet(atlas *all, const picture_grid *pictures);
uint64_t cost_of_grid(const picture_grid *pictures); /* bytes, against the pixel limit */

/* Finds the sprites that are blank, opaque or equal. */
void compare_sprites(atlas *all);

/* Writes a sprite's pixels, with 0 for each that is wholly transparent. A pixel is R, G, B and A
 * from its lowest byte up. */
void copy_sprite(const atlas *all, uint32_t index, uint32_t *pixels);

/* Stores the kept sprites, and sets their art words. */
void pack_sprites(atlas *all, uint32_t page_size, textures *out);

/* Gives the blocks from `first` on their places on new pages, reordering none. */
void place_blocks(textures *out, size_t first, uint32_t page_size);

#endif
