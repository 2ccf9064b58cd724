/* The records of a level file. README.md beside this file is the specification.
 *
 * Everything is little-endian and needs 4-byte alignment, no more. A record may gain fields at its
 * end, and zero must be a sensible value for each of them. Nothing is ever moved or renumbered.
 *
 *   string   a byte offset into STRS, where 0 is ""
 *   span     a run of records in the section that the comment names
 *   number   a position counted from 1, so that 0 means none
 *   color    0xAARRGGBB, not premultiplied
 */
#ifndef TL_FORMAT_RECORDS_H
#define TL_FORMAT_RECORDS_H

#include <stdint.h>

#define TL_FORMAT_MAGIC "\x89TLC\r\n\x1a\n"
#define TL_FORMAT_VERSION 1u

typedef struct tl_header_record {
    char magic[8];
    uint32_t version;
    uint32_t file_size;
    uint32_t checksum[2];   /* XXH3-64 of every byte after this field, low half first */
    uint32_t section_count; /* the section table follows */
} tl_header_record;

enum { TL_SECTION_REQUIRED = 1 }; /* a reader that does not know the tag must refuse the file */

typedef struct tl_section_record {
    char tag[4];
    uint16_t flags;
    uint16_t stride;
    uint32_t offset;
    uint32_t count;
} tl_section_record;

typedef struct tl_span {
    uint32_t first, count;
} tl_span;

/* One entry of an index. An index is sorted by key, as a number or as the bytes of a string. */
typedef struct tl_key_record {
    uint32_t key, value;
} tl_key_record;

/* ---- Maps and layers ---- */

enum {
    TL_MAP_INFINITE = 1,
    TL_MAP_STAGGER_X = 2,
    TL_MAP_STAGGER_EVEN = 4,
    TL_MAP_HAS_BACKGROUND = 8
};

typedef struct tl_map_record {
    uint32_t name, class_name; /* strings */
    tl_span properties;        /* PROP */
    uint8_t orientation, render_order;
    uint16_t flags;
    int32_t width, height, tile_width, tile_height;
    int32_t hex_side, skew_x, skew_y;
    float parallax_x, parallax_y; /* the parallax origin */
    uint32_t background;          /* color */
    int32_t world_x, world_y;
    float left, top, right, bottom;   /* the grid's bounds in map pixels */
    tl_span layers;                   /* LAYR, bottom first, each group before its members */
    tl_span tilesets;                 /* TREF, by first gid */
    tl_span objects;                  /* OBJS */
    tl_span layer_ids, layer_names;   /* KEYS, to layer numbers; names include group paths */
    tl_span tileset_names;            /* KEYS, to tileset numbers */
    tl_span object_ids, object_names; /* KEYS, to numbers in OBJS */
    tl_span object_classes;           /* KEYS, likewise */
    tl_span blocks;                   /* LIST: runs of the blocks it shows, as first, count */
} tl_map_record;

typedef struct tl_world_record {
    uint32_t name;   /* string */
    tl_span members; /* WMAP, in the world's own order */
} tl_world_record;

typedef struct tl_world_member_record {
    uint32_t map; /* an index into MAPS */
    int32_t x, y;
} tl_world_member_record;

enum {
    TL_LAYER_HIDDEN = 1,
    TL_LAYER_NO_DRAW = 2,
    TL_LAYER_Y_SORT = 4,
    TL_LAYER_HAS_TINT = 8,
    TL_LAYER_HAS_COLOR = 16,
    TL_LAYER_INDEX_ORDER = 32,
    TL_LAYER_REPEAT_X = 64,
    TL_LAYER_REPEAT_Y = 128,
    TL_LAYER_IRREGULAR =
        256, /* some tile is not one unscaled sprite on exactly an orthogonal cell */
    TL_LAYER_ANIMATED = 512,
    TL_LAYER_LOCKED = 1024,
    /* Without these two, nothing is known. */
    TL_LAYER_STILL = 2048,  /* of an object layer: none of its tile objects is animated */
    TL_LAYER_ON_GRID = 4096 /* no tile is scaled, turned but by quarters, or between pixels */
};

typedef struct tl_layer_record {
    uint32_t id;
    uint32_t name, path, class_name; /* strings */
    tl_span properties;              /* PROP */
    uint32_t parent;                 /* a layer number, lower than this layer's */
    uint32_t descendants;            /* how many of the following layers are inside this one */
    uint8_t kind, blend;
    uint16_t flags;
    float opacity, offset_x, offset_y, parallax_x, parallax_y;
    uint32_t tint, color;             /* colors */
    int32_t x, y;                     /* as declared; chunks already include the shift */
    int32_t tile_width, tile_height;  /* a tile layer's grid; the size of an image layer's art */
    int32_t left, top, right, bottom; /* holds every cell; right and bottom are exclusive */
    float reach[4];      /* left, top, right, bottom of any tile's picture, from its anchor */
    tl_span items;       /* CHNK by y then x, or OBJS in file order */
    tl_span index;       /* LIST: the chunk hash table; or NODE: the tile objects */
    uint32_t seed;       /* of the chunk hash */
    uint32_t image, art; /* an image layer's number in IMGS, and its pixels */
} tl_layer_record;

enum { TL_CHUNK_SHIFT = 4, TL_CHUNK_SIZE = 16, TL_CHUNK_CELLS = 256, TL_CHUNK_MAX_PROBES = 64 };

/* `cells` is an index into CELL, which holds there: a count N of 1 to 256, N gids, then 256 indices
 * by row, each of ceil(log2 N) bits, lowest bit first. At least one more word follows in CELL. */
typedef struct tl_chunk_record {
    int32_t x, y; /* in chunks */
    uint32_t cells;
} tl_chunk_record;

/* ---- Objects ---- */

enum {
    TL_OBJECT_HIDDEN = 1,
    TL_OBJECT_RENUMBERED = 2 /* its source gave it the id of an earlier object; OIDS has that id */
};

typedef struct tl_object_record {
    uint32_t id;
    uint32_t name, class_name, template_path; /* strings */
    tl_span properties;                       /* PROP */
    uint32_t layer;                           /* a layer number; 0 for a tile's shape */
    uint32_t gid;
    float x, y, width, height, rotation, opacity;
    uint8_t shape, flags;
    uint16_t inherited; /* the fields that a template or tile gave */
    tl_span detail;     /* PNTS of a polygon or polyline; TEXT of a text */
} tl_object_record;

typedef struct tl_point_record {
    float x, y;
} tl_point_record;

typedef struct tl_text_record {
    uint32_t text, font; /* strings */
    int32_t pixel_size;
    uint32_t color;
    uint16_t style;
    uint8_t horizontal, vertical;
} tl_text_record;

/* A layer's tile objects in drawing order, as a flattened tree of bounds. A node with `skip` set
 * stands for that many following nodes; any other stands for one object. */
typedef struct tl_node_record {
    float left, top, right, bottom;
    uint32_t skip;
    uint32_t object; /* an index into OBJS */
} tl_node_record;

/* A node of an R-tree over all the objects of one layer. The boxes are in the layer's pixels. */
enum { TL_TREE_FAN_OUT = 8 };
#define TL_TREE_OBJECT 0x80000000u /* the child is an object: the rest is an index into OBJS */
#define TL_TREE_FILLS 0x40000000u  /* the object is an upright rectangle, which fills its box */
#define TL_TREE_INDEX 0x3FFFFFFFu

typedef struct tl_tree_record {
    float left[TL_TREE_FAN_OUT], top[TL_TREE_FAN_OUT];
    float right[TL_TREE_FAN_OUT], bottom[TL_TREE_FAN_OUT];
    uint32_t children[TL_TREE_FAN_OUT]; /* an object, a number in OTRE, or at the end 0 for none */
    uint32_t ids[TL_TREE_FAN_OUT];      /* of the children that are objects */
} tl_tree_record;

/* ---- Properties ---- */

enum { TL_PROPERTY_HAS_NUMBER = 1, TL_PROPERTY_HAS_COLOR = 2 };

/* A set of properties is sorted by name. The items of a list have no names and keep their order. */
typedef struct tl_property_record {
    uint32_t name, custom_type, text; /* strings */
    uint8_t type, origin;
    uint16_t flags;
    uint32_t value[2]; /* a double; a color; or the span of the members, which come earlier */
} tl_property_record;

/* Runs parallel to PROP. A shipping build may leave the section out. */
typedef struct tl_origin_record {
    uint32_t source, authored_path; /* strings */
} tl_origin_record;

/* ---- Tilesets ---- */

typedef struct tl_tileset_ref_record {
    uint32_t first_gid;
    uint32_t tileset; /* an index into TSET */
    uint32_t number;  /* its position in the map's own list */
    uint32_t listed;  /* in the i-th record: which record has the number i + 1 */
} tl_tileset_ref_record;

/* A file-wide tileset is in no map's list, and every level of its file, or of a file over that, can
 * use it. Its gids and its number, which is the zone plus its index in FTIL, lie in a zone. */
#define TL_OVER_BASE_ZONE 0x08000000u /* of a file that has a base */
#define TL_FILE_ZONE 0x0C000000u      /* of any other */
#define TL_ZONE_SIZE 0x04000000u

enum {
    TL_TILESET_GRID_SIZED = 1, /* tilerendersize is "grid" */
    TL_TILESET_KEEP_ASPECT = 2,
    TL_TILESET_ISOMETRIC_GRID = 4,
    TL_TILESET_NO_DRAW = 8,
    TL_TILESET_COLLECTION = 16,
    TL_TILESET_HAS_BACKGROUND = 32,
    TL_TILESET_GENERATED = 64, /* tiledc made it from another, and no source lists it */
    TL_TILESET_BORROWED = 128, /* it has no entries: a tile's art word is entries.first + its id */
    TL_TILESET_IMAGE_INPUT = 256, /* it stands for an image that was an input */
};

typedef struct tl_tileset_record {
    uint32_t name, class_name, path; /* strings */
    tl_span properties;              /* PROP */
    uint8_t alignment, transformations;
    uint16_t flags;
    int32_t tile_width, tile_height, margin, spacing, columns;
    int32_t offset_x, offset_y, grid_width, grid_height;
    uint32_t background;  /* color */
    uint32_t image;       /* a number in IMGS */
    uint32_t sheet_count; /* of tiles on the sheet */
    tl_span entries; /* LIST: an art word for each id from 0; any later tile has its own, or none */
    tl_span tiles;   /* TILE, by id */
    tl_span wang_sets; /* WSET */
} tl_tileset_record;

/* Only a tile with more to it than a place on a sheet has a record. */
typedef struct tl_tile_record {
    uint32_t id;
    uint32_t class_name; /* string */
    tl_span properties;  /* PROP */
    uint32_t art;
    uint32_t image; /* a number in IMGS */
    uint16_t x, y, width, height;
    float probability;
    tl_span frames;  /* FRAM */
    uint32_t period; /* the frames' total duration; 0 if one of them lasts for ever */
    uint32_t group;  /* the number in LAYR of its collision shapes' layer */
} tl_tile_record;

typedef struct tl_frame_record {
    uint32_t id, duration; /* milliseconds; 0 halts the animation */
} tl_frame_record;

typedef struct tl_image_record {
    uint32_t path, authored_path; /* strings */
    int32_t width, height;
    uint32_t color_key; /* color; 0 for none */
} tl_image_record;

typedef struct tl_wang_set_record {
    uint32_t name, class_name; /* strings */
    tl_span properties;        /* PROP */
    uint32_t type;
    int32_t tile;
    tl_span colors; /* WCOL */
    tl_span tiles;  /* WTIL, by id */
    uint32_t rules; /* a number in the section that terrain.h describes */
} tl_wang_set_record;

typedef struct tl_wang_color_record {
    uint32_t name, class_name; /* strings */
    tl_span properties;        /* PROP */
    uint32_t color;
    int32_t tile;
    float probability;
} tl_wang_color_record;

typedef struct tl_wang_tile_record {
    uint32_t id;
    uint8_t colors[8]; /* top, then clockwise */
} tl_wang_tile_record;

/* ---- Pixels ---- */

/* An art word says where pixels are. Its top two bits give its kind; 0 is a blank picture. */
#define TL_ART_KIND 0xC0000000u
#define TL_ART_BORROWED 0x00000000u /* unless it is 0, a picture of the base: see base.md */
#define TL_ART_SPRITE 0x40000000u   /* bits 8 to 28 are a block, bits 0 to 7 a slot in it */
#define TL_ART_SLICES 0x80000000u   /* the rest indexes LIST: an art word for each slice, by row */
#define TL_ART_TILE 0xC0000000u     /* in a tileset's entries: the rest indexes its tile records */
#define TL_ART_OPAQUE 0x20000000u   /* of a sprite: every pixel has full alpha */
#define TL_ART_BLOCK 0x1FFFFF00u
#define TL_ART_BLOCK_SHIFT 8
#define TL_ART_SLOT 0x000000FFu

/* A picture wider or taller than TL_SPRITE_MAX is cut into slices of TL_SLICE_SIZE, the last of a
 * row or column smaller. A slice's sprite is two pixels larger each way: it carries a border of the
 * picture's neighbouring pixels, or repeats its own at the picture's edge. */
enum { TL_BLOCK_MAX = 256, TL_SPRITE_MAX = 254 };
#define TL_SLICE_SIZE 252

typedef struct tl_page_record {
    uint16_t width, height;
    uint32_t hash[2]; /* of everything on the page */
    tl_span blocks;   /* BLCK */
} tl_page_record;

/* A block holds sprites of one size. On its page they lie in rows of `columns` from (x, y), each
 * inside a gutter of one pixel. The block is at most TL_BLOCK_MAX each way, gutters included. */
typedef struct tl_block_record {
    uint16_t page, x, y;
    uint8_t width, height; /* of a sprite */
    uint16_t count;        /* of sprites, 1 to 256 */
    uint8_t columns;
    uint8_t encoding;
    uint32_t colors; /* the palette's length, where the encoding has one */
    tl_span bytes;   /* PIXL */
} tl_block_record;

/* Images that lie on pages parallel to the file's own, such as normal maps. */
typedef struct tl_companion_record {
    uint32_t suffix; /* string */
    tl_span blocks;  /* CBLK: one for each record of BLCK */
} tl_companion_record;

/* Other pixels for a block's sprites. With an encoding of 0 they are all transparent. */
typedef struct tl_companion_block_record {
    uint32_t encoding, colors;
    tl_span bytes; /* PIXL */
} tl_companion_block_record;

#include "base.h"
#include "colliders.h"
#include "terrain.h"

/* Every section: its name in code, its tag and its record. */
#define TL_SECTIONS(X)                                                                             \
    X(strings, "STRS", char)                                                                       \
    X(maps, "MAPS", tl_map_record)                                                                 \
    X(map_names, "MNAM", tl_key_record)                                                            \
    X(worlds, "WRLD", tl_world_record)                                                             \
    X(world_members, "WMAP", tl_world_member_record)                                               \
    X(first_worlds, "MWLD", uint32_t)                                                              \
    X(authored_ids, "OIDS", tl_key_record)                                                         \
    X(layers, "LAYR", tl_layer_record)                                                             \
    X(keys, "KEYS", tl_key_record)                                                                 \
    X(lists, "LIST", uint32_t)                                                                     \
    X(chunks, "CHNK", tl_chunk_record)                                                             \
    X(cells, "CELL", uint32_t)                                                                     \
    X(objects, "OBJS", tl_object_record)                                                           \
    X(points, "PNTS", tl_point_record)                                                             \
    X(texts, "TEXT", tl_text_record)                                                               \
    X(nodes, "NODE", tl_node_record)                                                               \
    X(trees, "OTRE", tl_tree_record)                                                               \
    X(tree_roots, "OTOP", uint32_t)                                                                \
    X(templates, "TMPL", tl_key_record)                                                            \
    X(properties, "PROP", tl_property_record)                                                      \
    X(origins, "ORIG", tl_origin_record)                                                           \
    X(tileset_refs, "TREF", tl_tileset_ref_record)                                                 \
    X(tilesets, "TSET", tl_tileset_record)                                                         \
    X(file_tilesets, "FTIL", tl_tileset_ref_record)                                                \
    X(file_tileset_names, "FNAM", tl_key_record)                                                   \
    X(tiles, "TILE", tl_tile_record)                                                               \
    X(frames, "FRAM", tl_frame_record)                                                             \
    X(images, "IMGS", tl_image_record)                                                             \
    X(wang_sets, "WSET", tl_wang_set_record)                                                       \
    X(wang_colors, "WCOL", tl_wang_color_record)                                                   \
    X(wang_tiles, "WTIL", tl_wang_tile_record)                                                     \
    TL_TERRAIN_SECTIONS(X)                                                                         \
    TL_COLLIDER_SECTIONS(X)                                                                        \
    TL_BASE_SECTIONS(X)                                                                            \
    X(companions, "COMP", tl_companion_record)                                                     \
    X(companion_blocks, "CBLK", tl_companion_block_record)                                         \
    X(pages, "PAGE", tl_page_record)                                                               \
    X(blocks, "BLCK", tl_block_record)                                                             \
    X(pixels, "PIXL", uint8_t)

#endif
