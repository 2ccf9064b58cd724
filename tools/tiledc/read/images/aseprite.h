/* Reads Aseprite files (.ase, .aseprite), as docs/ase-file-specs.md in Aseprite's repository
 * specifies them.
 *
 * A file is a stack of layers and a row of frames. A cel is the picture of one layer in one frame.
 *
 *   aseprite_parse.c   finds the layers, cels, tilesets, palettes and tags; decompresses nothing
 *   aseprite_render.c  draws a frame's cels over one another
 *   aseprite_blend.c   the blend modes
 *   aseprite_sheet.c   lays all the frames out as one image
 *
 * Each call gives NULL, or what is wrong with the file. Safe on any thread. */
#ifndef TILEDC_ASEPRITE_H
#define TILEDC_ASEPRITE_H

#include "read/images/aseprite_blend.h"
#include "read/images/formats.h"

#include <stdbool.h>

enum { ASE_PALETTE_SIZE = 256, ASE_MAX_GROUP_DEPTH = 64 };

/* The enums have the values that the file stores. */
typedef enum ase_depth { ASE_INDEXED = 8, ASE_GREY = 16, ASE_RGBA = 32 } ase_depth;
typedef enum ase_layer_kind { ASE_IMAGE_LAYER, ASE_GROUP, ASE_TILEMAP_LAYER } ase_layer_kind;
typedef enum ase_cel_kind { ASE_RAW, ASE_LINKED, ASE_COMPRESSED, ASE_TILEMAP } ase_cel_kind;
typedef enum ase_direction {
    ASE_FORWARD,
    ASE_REVERSE,
    ASE_PING_PONG,
    ASE_PING_PONG_REVERSE
} ase_direction;

typedef struct ase_bytes {
    const uint8_t *first; /* within the file */
    size_t count;
} ase_bytes;

typedef struct ase_layer {
    ase_layer_kind kind;
    ase_blend blend;
    uint8_t opacity;
    bool is_shown; /* it and its groups are visible, and it is no reference layer */
    bool is_background;
    uint32_t descendants; /* so many of the following layers are inside this group */
    uint32_t tileset;     /* a tilemap layer's: an id */
} ase_layer;

/* What a cel shows. Linked cels have equal ones. */
typedef struct ase_picture {
    ase_cel_kind kind;      /* never ASE_LINKED */
    uint16_t width, height; /* in pixels, or a tilemap's tiles */
    ase_bytes data;
    uint8_t tile_bytes; /* a tilemap's: 1, 2 or 4, which hold these bits */
    uint32_t id_mask, flip_x_mask, flip_y_mask, flip_diagonal_mask;
} ase_picture;

typedef struct ase_cel {
    uint16_t layer; /* an index, below the number of layers */
    int16_t x, y, z_index;
    uint8_t opacity;
    ase_picture picture;
} ase_cel;

typedef struct ase_tileset {
    uint32_t id, tile_count;
    uint16_t tile_width, tile_height;
    bool has_tiles; /* false if they are in another file */
    bool zero_is_empty;
    ase_bytes data; /* compressed: the tiles in one column */
} ase_tileset;

typedef struct ase_frame {
    uint16_t duration; /* milliseconds; at least 1 */
    size_t first_cel, cel_count;
    const tl_color *palette; /* ASE_PALETTE_SIZE colours */
} ase_frame;

/* A named run of frames. */
typedef struct ase_tag {
    const char *name;
    uint16_t first, last; /* first <= last, and both frames exist */
    ase_direction direction;
    uint16_t repeats; /* 0 means for ever */
} ase_tag;

typedef struct ase_file {
    size_t byte_count;
    image_size size;
    ase_depth depth;
    uint8_t transparent_index;
    bool isolates_groups;    /* each is drawn by itself first, and has an opacity and blend mode */
    ARRAY(ase_layer) layers; /* bottom first, each group before its members */
    ARRAY(ase_frame) frames; /* at least one */
    ARRAY(ase_cel) cels;     /* by frame */
    ARRAY(ase_tileset) tilesets;
    ARRAY(ase_tag) tags;
} ase_file;

bool is_aseprite(const buffer *bytes);
const char *measure_aseprite(const buffer *bytes, image_size *size); /* reads only the header */

/* `file` points into `bytes`. */
const char *parse_aseprite(const buffer *bytes, ase_file *file);

/* Draws the first `frame_count` frames as straight RGBA, in rows of `columns` frames. `pixels` has
 * room for whole rows, and is cleared first. */
const char *render_aseprite(const ase_file *file, size_t frame_count, size_t columns,
                            uint8_t *pixels);

/* ---- Frame sheets ----
 *
 * As an image, an Aseprite file is its first frame. With FRAME_SHEET_MARK before its bytes, it is
 * all of its frames on one sheet. An input embeds such bytes, which the later stages then measure,
 * limit and decode as they do any image. */

#define FRAME_SHEET_MARK                                                                           \
    "\x89"                                                                                         \
    "frames\n"

buffer frame_sheet_of(const buffer *bytes);
tl_cell frame_sheet_corner(const ase_file *file, size_t frame); /* where that frame lies */

/* Stores the sheet's size, and draws it unless `pixels` is NULL. */
const char *read_frame_sheet(const buffer *marked, image_size *size, uint8_t *pixels);

#endif
