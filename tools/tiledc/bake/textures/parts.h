/* The steps of bake_textures(): pictures are cut into sprites, sprites are gathered into blocks,
 * and blocks are placed on pages and encoded. */
#ifndef TILEDC_TEXTURE_PARTS_H
#define TILEDC_TEXTURE_PARTS_H

#include "document.h"

/* Pictures of one size in rows on an image: a sheet's tiles, or just one. Compared as bytes. */
typedef struct cut {
    const uint8_t *pixels; /* NULL makes the pictures white */
    int32_t image_width, image_height;
    tl_rect first; /* what lies outside the image is transparent */
    int32_t spacing, columns;
    uint32_t count;
    uint32_t repeats; /* if set, the image goes on for ever instead */
} cut;

/* A set of maps, to which they are added in rising order. */
typedef struct audience {
    uint64_t hash;
    uint32_t first, last; /* numbers; 0 if it is empty */
} audience;

typedef struct sheet {
    cut cut;
    uint32_t first_sprite, piece_columns, pieces; /* each picture has `pieces` sprites in a row */
    audience audience;                            /* the maps that show any of its sprites */
} sheet;

typedef struct sprite {
    uint64_t hash;
    uint32_t sheet;
    uint32_t original; /* the first sprite with these pixels; only that one's next fields count */
    uint32_t art;
    uint32_t last_map; /* the number of the last map that shows it, or 0 */
    uint8_t width, height;
    bool is_blank, is_opaque, is_kept;
} sprite;

typedef struct atlas {
    ARRAY(sheet) sheets;
    ARRAY(sprite) sprites;
} atlas;

/* Adds a sheet and its sprites, which still lack all that depends on their pixels. */
void add_sheet(atlas *all, const cut *pictures);
uint64_t cost_of_cut(const cut *pictures); /* bytes, against the pixel limit */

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
