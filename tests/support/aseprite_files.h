/* Writes Aseprite files chunk by chunk, in the compiler's memory pool. */
#ifndef TESTS_ASEPRITE_FILES_H
#define TESTS_ASEPRITE_FILES_H

#include "read/images/aseprite.h"

typedef struct ase_writer {
    buffer bytes; /* a whole file after each call */
    ase_depth depth;
    size_t frame; /* where the last one begins */
} ase_writer;

enum { WITH_LAYER_OPACITY = 1, WITH_ISOLATED_GROUPS = 2 };
enum { AS_VISIBLE = 1, AS_BACKGROUND = 8, AS_REFERENCE = 64 };
enum { TILE_FLIP_X = 1 << 29, TILE_FLIP_Y = 1 << 28, TILE_FLIP_DIAGONAL = 1 << 27 };

/* Its first frame lasts 100 ms, and its transparent index is 0. */
ase_writer begin_aseprite(int width, int height, ase_depth depth, uint32_t flags);
void put_frame(ase_writer *out, int duration);

typedef struct layer_chunk {
    int flags, depth;
    ase_layer_kind kind;
    ase_blend blend;
    int transparency; /* 255 less its opacity */
} layer_chunk;

void put_layer(ase_writer *out, layer_chunk layer); /* a tilemap layer has tileset 0 */

typedef struct cel_chunk {
    int layer, x, y, z_index, transparency;
    ase_cel_kind kind;
    int width, height;
    const void *data; /* pixels, or tiles of 32 bits */
    int linked_frame;
} cel_chunk;

void put_cel(ase_writer *out, cel_chunk cel);
void put_palette(ase_writer *out, int first, int count, const tl_color *colors);
void put_old_palette(ase_writer *out, bool has_six_bits, int count, const tl_color *colors);
void put_tileset(ase_writer *out, int tile_size, int count, const void *pixels); /* NULL: linked */
void put_tags(ase_writer *out, int count, const ase_tag *tags);

/* A file of 4 by 4 pixels and three frames that has every kind of layer, cel and chunk. */
buffer aseprite_with_everything(ase_depth depth, uint32_t flags);

#endif
