/* The texture atlas while it is being built. bake_textures() goes from images to pages in steps:
 *
 *     textures.c   finds each picture: a tile, or the image of a layer
 *     sprites.c    cuts them into sprites. A picture is one sprite, unless it is too large for a
 *                  block; then each slice of it is one.
 *     borrowing.c  finds the pictures that the base holds, if there is one
 *     textures.c   decides which sprites are kept, and notes which maps show them
 *     batches.c    decodes a few images at a time, and for each such batch:
 *       sprites.c    finds the sprites that are blank, or equal to an earlier one
 *       blocks.c     gathers sprites of one size into blocks, the units of unpacking,
 *       clusters.c   so that those in a block are shown by much the same maps
 *       encoding.c   compresses each block
 *     layout.c     puts the blocks in order, in groups that are shown by much the same maps
 *     pages.c      places each group on pages, which become textures
 *     textures.c   gives each tile and layer the art word that says where its pixels are
 *
 * A sprite's pixels come in planes: its colours, and then one for each kind of companion image. A
 * plane that its image lacks is all zeros. Sprites are equal only if all their planes are.
 */
#ifndef TILEDC_TEXTURE_ATLAS_H
#define TILEDC_TEXTURE_ATLAS_H

#include "pixels.h"
#include "support/digest.h"
#include "support/table.h"

enum { COLOR_PLANE = 0, SPRITE_PIXELS = TL_SPRITE_MAX * TL_SPRITE_MAX };

/* Pictures of one size in rows on an image: a tileset's tiles, or just one. It is a key that is
 * compared as bytes, so it must have no padding. */
typedef struct picture_grid {
    const struct sheet_identity *identity; /* NULL makes the pictures white */
    const image_pixels *pixels;            /* NULL then, and where the base is to give them all */
    int32_t image_width, image_height;
    tl_rect first; /* what lies outside the image is transparent */
    int32_t spacing, columns;
    uint32_t count;
    uint32_t repeats; /* if set, the image goes on for ever instead */
} picture_grid;

/* Its image must be loaded. */
static inline bool has_plane(const picture_grid *pictures, size_t plane) {
    const image_pixels *pixels = pictures->pixels;
    return plane == COLOR_PLANE || (pixels && pixels->companions && pixels->companions[plane - 1]);
}

/* NULL unless its pixels come from a file. */
static inline image_loader *loader_of(const picture_grid *pictures) {
    return pictures->pixels ? pictures->pixels->loader : NULL;
}

/* The file turned out to be damaged, so its pictures are blank. */
static inline bool is_unreadable(const picture_grid *pictures) {
    return loader_of(pictures) && loader_of(pictures)->file->problem;
}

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
    place place;
    const tileset *tileset; /* the first whose tiles these are; NULL for a single picture */

    /* From borrow_pictures(): NULL, or for each picture its borrowed art word or 0. */
    uint32_t *borrowed;
    uint32_t borrowed_sheet; /* a number in the document's `borrowed`, or 0 */
    bool lack_was_reported;
} sheet;

typedef struct sprite {
    digest hash;       /* of its size and pixels */
    uint32_t sheet;    /* an index */
    uint32_t original; /* the sprite that is stored for it; else itself */
    uint32_t art;      /* 0 unless it is stored */
    uint32_t last_map; /* the number of the last map that shows it, or 0 */
    tl_span maps;      /* all that do, in the atlas's `maps_of_sprites` */
    uint8_t width, height;
    bool is_blank, is_opaque;
    bool is_borrowed; /* its pixels are never read, and it is no other's original */
    bool is_kept;     /* never of a borrowed one, nor of one that is known to be blank */
} sprite;

typedef struct encoded_plane {
    buffer bytes;
    uint32_t colors;
    uint8_t encoding;
} encoded_plane;

typedef struct packed_block {
    tl_block_record shape;   /* only its sprites' size, count and columns */
    const uint32_t *sprites; /* one for each of its slots */
    digest sprite_hash;      /* of them all, in order */
    encoded_plane *planes;
} packed_block;

typedef struct atlas {
    ARRAY(sheet) sheets;
    ARRAY(sprite) sprites;
    ARRAY(packed_block) blocks; /* as they were made, which is not their order in the file */
    table originals;            /* the stored sprites, by hash */
    size_t plane_count, map_count;
    uint32_t *maps_of_sprites; /* indices of maps */
    bool *map_marks;           /* room for gather_block() to work in */
} atlas;

/* Adds a sheet and its sprites, which still lack all that depends on their pixels. */
void add_sheet(atlas *all, const picture_grid *pictures, place where);
uint64_t cost_of_grid(const picture_grid *pictures); /* bytes, against the pixel limit */

/* Marks the pictures that are left to the base, and lists their sheets in the document. */
void borrow_pictures(atlas *all, document *doc);

/* Note that the file must not be opened over a base that lacks a sheet, or a borrowed picture. */
void require_sheet(document *doc, const sheet *owner);
void require_picture(document *doc, sheet *owner, uint32_t index);

/* The art word of a picture that is neither stored nor borrowed. */
uint32_t unstored_art(const document *doc, const sheet *owner, uint32_t index);

/* Decodes the images, and packs the kept sprites into blocks. */
void pack_in_batches(atlas *all, const document *doc);

/* Hashes a sheet's sprites, and finds those that are blank or opaque. Its image must be loaded. */
void examine_sheet(atlas *all, const sheet *owner);

/* Gives the kept sprites of some examined sheets that equal no earlier one, and leads the others to
 * their originals. */
word_array find_originals(atlas *all, const word_array *sheets);

/* A sprite that was not kept may still equal one that was. */
void match_dropped_sprites(atlas *all);

/* Writes one plane of a sprite. A pixel is R, G, B and A from its lowest byte up. A colour with no
 * alpha becomes 0, but a companion's alpha may be any kind of data, so its pixels stay whole. */
void copy_sprite(const atlas *all, uint32_t index, size_t plane, uint32_t *pixels);
bool are_all_zero(const uint32_t *pixels, size_t count); /* there is at least one */

/* Fills each sprite's `maps` from `shown`, which lists the sprites that each map shows. */
void index_maps_of_sprites(atlas *all, const word_array *shown, size_t map_count);

/* Moves the sprites that should share a block with the first of them to the front, and gives how
 * many that makes, at most `capacity`. The others keep their order. */
uint32_t gather_block(const atlas *all, uint32_t *sprites, size_t count, uint32_t capacity);

/* Adds encoded blocks that hold these sprites. Their images must be loaded. */
void pack_sprites(atlas *all, const word_array *sprites);

/* Makes the records of blocks and pages, and sets the stored sprites' art words. */
void lay_out_blocks(const atlas *all, uint32_t page_size, textures *out);

/* Gives the blocks from `first` on their places on new pages, reordering none. */
void place_blocks(textures *out, size_t first, uint32_t page_size);

#endif
