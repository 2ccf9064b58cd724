/* What saving and loading share. format/edits.md is the specification. */
#ifndef TL_EDIT_SAVES_H
#define TL_EDIT_SAVES_H

#include "../level/map_names.h"
#include "internal.h"

#define TL_I_SAVE_MAGIC 0x534C5489u /* "\x89TLS" */

enum { TL_I_SAVE_VERSION = 1, TL_I_SAVE_CHECKED_FROM = 16 };

/* The tags of sections. */
enum {
    TL_I_SAVE_MAP = 'M',
    TL_I_SAVE_TILESETS = 'T',
    TL_I_SAVE_LAYERS = 'L',
    TL_I_SAVE_ADDED = 'A',
    TL_I_SAVE_LOOK = 'P',
    TL_I_SAVE_CELLS = 'C',
    TL_I_SAVE_VISIBILITY = 'O',
    TL_I_SAVE_OBJECTS = 'B',
    TL_I_SAVE_SETTINGS = 'Q',
    TL_I_SAVE_OTHER_MAP = 'g',
    TL_I_SAVE_FIRST_OPTIONAL = 'a' /* a loader skips unknown tags from here on */
};

/* A chunk is saved as runs of cells. Each begins with (length - 1) * TL_I_RUN_KINDS + its kind. */
enum { TL_I_RUN_KEEP, TL_I_RUN_CLEAR, TL_I_RUN_TILE, TL_I_RUN_TILESET, TL_I_RUN_KINDS };

/* What a save holds of an object, as bits. The values follow in this order. */
enum {
    TL_I_SAVED_SPAWNED = 1,
    TL_I_SAVED_POSITION = 2,
    TL_I_SAVED_SIZE = 4,
    TL_I_SAVED_STRETCH = 8,
    TL_I_SAVED_ROTATION = 16,
    TL_I_SAVED_OPACITY = 32,
    TL_I_SAVED_TINT = 64,
    TL_I_SAVED_SHAPE = 128,
    TL_I_SAVED_TILE = 256,
    TL_I_SAVED_VISIBLE = 512,
    TL_I_SAVED_SOLID = 1024,
    TL_I_SAVED_TIME = 2048,
    TL_I_SAVED_NAME = 4096,
    TL_I_SAVED_CLASS = 8192,
    TL_I_SAVED_PROPS = 16384,
    TL_I_SAVED_REMOVED = 32768,
    TL_I_SAVED_ALL = 65535
};

/* What a spawned object started as. */
enum { TL_I_FROM_BLANK, TL_I_FROM_OBJECT, TL_I_FROM_TEMPLATE };

/* A tile's "source" is its tileset's number above the four flags of its gid. */
enum { TL_I_GID_FLAG_BITS = 4, TL_I_GID_FLAG_SHIFT = 32 - TL_I_GID_FLAG_BITS };

/* Of a whole save, which is longer than its header. */
static inline uint64_t tl_i_save_checksum(const uint8_t *bytes, size_t size) {
    return tl_i_hash(TL_I_HASH_START, bytes + TL_I_SAVE_CHECKED_FROM,
                     size - TL_I_SAVE_CHECKED_FROM);
}

/* ---- identities.c ---- */

/* What a layer or tileset is known by, when its number may have changed. */
typedef struct tl_i_identity {
    uint32_t kind, id;
    const char *path, *name;
} tl_i_identity;

/* `table` is TL_I_SAVE_TILESETS or TL_I_SAVE_LAYERS. Added layers are in neither. */
static inline uint32_t tl_i_identity_count(const tl_level *level, int table) {
    return table == TL_I_SAVE_LAYERS ? level->map.layers.count : level->map.tilesets.count;
}

tl_i_identity tl_i_identity_of(const tl_level *level, int table, uint32_t number);

/* The mark of a map that is no LDtk level follows from what every save holds anyway. */
static inline uint32_t tl_i_implied_mark(const char *map_name, const char *first_tileset_path) {
    return (uint32_t)tl_i_hash_path_from_map(map_name, first_tileset_path);
}

/* A saved layer or tileset, and its number in this level: 0 if it is gone. */
typedef struct tl_i_match {
    tl_i_identity identity;
    uint32_t number;
    bool reported; /* as a misfit */
} tl_i_match;

/* Fills in each match's number. `saved_map` is the map's name in the save. False without memory. */
bool tl_i_match_identities(const tl_level *level, int table, const char *saved_map,
                           tl_i_match *matches, uint32_t count);

/* ---- sheets.c ---- */

/* How a tileset's image is cut into a grid of places; all 0 for a collection. A save holds these
 * words in this order, so new ones go at the end. */
typedef struct tl_i_sheet {
    uint32_t count, columns;
    uint32_t place_width, place_height, image_width, image_height, margin, spacing;
    uint32_t blob_count; /* if each place is a template, the tiles that it gives; else 0 */
} tl_i_sheet;

enum { TL_I_SHEET_WORDS = sizeof(tl_i_sheet) / sizeof(uint32_t) };

tl_i_sheet tl_i_sheet_of(const tl_level *level, uint32_t tileset);

/* The id on sheet `now` of the art that had `id` on sheet `then`; TL_I_NONE if that is unknown. */
uint32_t tl_i_follow_tile(const tl_i_sheet *then, const tl_i_sheet *now, uint32_t id);

/* ---- file_tiles.c ---- */

/* In a save, the tileset 0 means a file-wide one, and the tile is then described in full. */
typedef struct tl_i_file_tile {
    const char *path; /* its tileset's */
    tl_i_sheet sheet;
    const char *animation; /* the one that it plays, or NULL */
    uint32_t id;           /* counted from the first tile of that animation, if there is one */
} tl_i_file_tile;

tl_i_file_tile tl_i_describe_file_tile(const tl_level *level, const tl_i_tile *tile);

/* The gid that it has in this level, or 0. `saved_map` is the map's name in the save. */
uint32_t tl_i_find_file_tile(const tl_level *level, const char *saved_map,
                             const tl_i_file_tile *saved);

#endif
