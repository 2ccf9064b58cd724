/* What saving and loading share. format/edits.md is the specification. */
#ifndef TL_EDIT_SAVES_H
#define TL_EDIT_SAVES_H

#include "internal.h"

#define TL_I_SAVE_MAGIC 0x534C5489u /* "\x89TLS" */

enum { TL_I_SAVE_VERSION = 1, TL_I_SAVE_CHECKED_FROM = 16 };

enum {
    TL_I_SAVE_MAP = 'M',
    TL_I_SAVE_TILESETS = 'T',
    TL_I_SAVE_LAYERS = 'L',
    TL_I_SAVE_ADDED = 'A',
    TL_I_SAVE_LOOK = 'P',
    TL_I_SAVE_CELLS = 'C',
    TL_I_SAVE_OBJECTS = 'O'
};

/* The kinds of run that make up a chunk. */
enum { TL_I_RUN_KEEP, TL_I_RUN_CLEAR, TL_I_RUN_TILE, TL_I_RUN_TILESET };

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

/* Of a whole save, which is longer than its header. */
static inline uint64_t tl_i_save_checksum(const uint8_t *bytes, size_t size) {
    return tl_i_hash(TL_I_HASH_START, bytes + TL_I_SAVE_CHECKED_FROM,
                     size - TL_I_SAVE_CHECKED_FROM);
}

#endif
