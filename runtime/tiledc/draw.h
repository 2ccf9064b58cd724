/* The draw list: what a view shows, as textured quads in drawing order, for any renderer.
 *
 * Pixels live on pages, which become the renderer's textures, and a page is filled block by block.
 * Unpack and upload a quad's block the first time that a quad names it. Nothing here allocates or
 * keeps state. Page and block indices belong to the tl_file, and are invalid after tl_reload(). A
 * file over a base has the base's pages and blocks first, under the same indices, and then its own.
 */
#ifndef TL_DRAW_H
#define TL_DRAW_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_vertex {
    float x, y;
} tl_vertex;

typedef struct tl_quad {
    /* On the screen: where the top left, top right, bottom right and bottom left of the source go.
     * Neighbouring tiles share exact values. A mirrored tile winds the other way. */
    tl_vertex corners[4];
    uint16_t x, y, width, height; /* the source, in pixels of the page */
    uint32_t page, block;
    tl_color color; /* multiplies the texels */
    tl_blend blend;
    bool opaque; /* it hides whatever lies under it */
    tl_layer layer;
    uint32_t order; /* its place in the unsorted list */
    double depth;   /* see tl_depth() */
    /* What it shows, for a game's own shading. The gid has its flags, which say how the tile is
     * flipped, and is the animated tile's own, not its frame's. That of an image layer is 0. */
    uint32_t gid;
    tl_cell cell;    /* in a tile layer */
    uint32_t object; /* an id, in an object layer; else 0 */
} tl_quad;

typedef void tl_quad_fn(const tl_quad *quad, void *user);

/* Calls `emit` for each quad of the view, back to front. Quads may cross the view's edge. The
 * background is not among them: see tl_background(). */
void tl_draw(const tl_level *level, const tl_view *view, tl_quad_fn *emit, void *user);

/* The colour to blend over the whole view first. It is the map's, or else the view's backdrop; its
 * alpha is 0 if the view does not begin at the bottom layer. */
tl_color tl_background(const tl_level *level, const tl_view *view);

/* Gives how many quads the view has. If they fit in `capacity`, stores them by rising depth, so
 * that the game can merge its own sprites in. Set the view's pass to TL_PASS_SORTED, or name any
 * layers. */
size_t tl_draw_sorted(const tl_level *level, const tl_view *view, tl_quad *quads, size_t capacity);

/* The depth of something that stands at a world point: its y in map pixels. A tile stands on the
 * bottom edge of a four-sided upright cell and in the middle of any other, a tile object at its
 * position, and an image on its bottom edge. */
double tl_depth(const tl_level *level, tl_point world);

typedef struct tl_sprite {
    uint32_t gid;         /* with flags; an animated tile shows its current frame */
    double x, y;          /* the world point that the anchor goes to */
    double width, height; /* in map pixels; 0 means the tile's own */
    double rotation;      /* about the anchor */
    tl_alignment anchor;  /* unspecified means as for a tile object */
    tl_color tint;        /* zeroed means none */
    tl_blend blend;
    double
        start; /* the tl_time() at which its animation began; 0 keeps it in step with the level */
} tl_sprite;

/* Emits any tile of the level at any place. */
void tl_draw_sprite(const tl_level *level, const tl_view *view, const tl_sprite *sprite,
                    tl_quad_fn *emit, void *user);

/* ---- Pixels ---- */

typedef struct tl_page {
    int32_t width, height;
    uint32_t first_block, block_count;
    uint64_t hash; /* pages with equal hashes have equal pixels, in any file */
} tl_page;

typedef struct tl_block {
    uint32_t page;
    int32_t x, y, width, height; /* on the page */
} tl_block;

uint32_t tl_page_count(const tl_file *file);
uint32_t tl_block_count(const tl_file *file);
tl_page tl_page_at(const tl_file *file, uint32_t index);
tl_block tl_block_at(const tl_file *file, uint32_t index);

/* Lists the blocks that the level's compiled cells, objects and images can show, for loading ahead.
 * They come in runs: gives the length of run `index` and stores its first block; 0 ends the list.
 */
uint32_t tl_used_blocks(const tl_level *level, uint32_t index, uint32_t *first_block);

/* Premultiplied pixels filter without dark fringes. Straight ones are the source's own values. */
typedef enum tl_alpha { TL_PREMULTIPLIED, TL_STRAIGHT } tl_alpha;

/* Room for any block's pixels, and for the work of unpacking them. */
#define TL_UNPACK_BYTES ((size_t)576 * 1024)

/* Writes the block's width by height RGBA pixels, in rows with no padding, at the start of
 * `memory`, which holds TL_UNPACK_BYTES and is 4-byte aligned. False if the block is damaged. */
bool tl_unpack_block(const tl_file *file, uint32_t index, tl_alpha alpha, void *memory);

/* For a renderer that cannot update part of a texture. Writes the page's width by height RGBA
 * pixels to `pixels`, in rows with no padding; what no block covers is transparent. `memory` is
 * room to work in, as for tl_unpack_block(). False if there is no such page, or it is damaged. */
bool tl_unpack_page(const tl_file *file, uint32_t index, tl_alpha alpha, void *pixels,
                    void *memory);

/* ---- Companion images, such as normal maps: `tiledc --companion SUFFIX` ---- */

/* Lists the suffixes, those of the file's base included. NULL ends the list. */
const char *tl_companion_at(const tl_file *file, uint32_t index);

/* As tl_unpack_block() and tl_unpack_page(), with each picture's companion in its place, so that a
 * quad's source serves both. A picture that has none is all zeros. A NULL suffix gives the pictures
 * themselves. Ask for TL_STRAIGHT unless the channels are a colour and its opacity. */
bool tl_unpack_companion_block(const tl_file *file, const char *suffix, uint32_t index,
                               tl_alpha alpha, void *memory);
bool tl_unpack_companion_page(const tl_file *file, const char *suffix, uint32_t index,
                              tl_alpha alpha, void *pixels, void *memory);

#ifdef __cplusplus
}
#endif
#endif
