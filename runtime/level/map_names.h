/* Which map a name means.
 *
 * A map's name is its path below the root, which by default is the folder that all maps share. So
 * adding or removing maps elsewhere can add or remove leading folders in every name: with
 * caves/pit.tmx beside it, inn.tmx becomes town/inn.tmx. An LDtk level likewise gains its world's
 * or project's name when another level takes its identifier. */
#ifndef TL_LEVEL_MAP_NAMES_H
#define TL_LEVEL_MAP_NAMES_H

#include "../../format/records.h"
#include "../tiledc/level.h"

/* ---- map_names.c: names that a game gives ---- */

/* Whether the names are equal, or one is the other with folders before it. */
bool tl_i_same_but_for_folders(const char *a, const char *b);

/* The same, for the first so many bytes of each. */
bool tl_i_ends_alike(const char *a, size_t a_length, const char *b, size_t b_length);

/* Gives the index of the map that a game asks for. A NULL name means the first. */
bool tl_i_find_map(const tl_file *file, const char *name, uint32_t *index, tl_error *error);

/* ---- map_identity.c: the same map in another build, for saves and reloading ---- */

typedef struct tl_i_known_map {
    const char *name;
    uint32_t mark; /* a hash that usually outlasts a patch, and that namesakes often differ in */
} tl_i_known_map;

enum { TL_I_MAX_WITNESSES = 8 };

/* A map, and some others of its file whose fate shows how the names have changed. */
typedef struct tl_i_map_identity {
    tl_i_known_map map, witnesses[TL_I_MAX_WITNESSES];
    uint32_t witness_count;
    bool is_sample; /* the file has more maps than these */
} tl_i_map_identity;

tl_i_map_identity tl_i_identify_map(const tl_file *file, uint32_t index);

typedef enum tl_i_map_match { TL_I_MAP_FOUND, TL_I_MAP_ABSENT, TL_I_MAP_AMBIGUOUS } tl_i_map_match;

tl_i_map_match tl_i_match_map(const tl_file *file, const tl_i_map_identity *wanted,
                              uint32_t *index);

/* Gives the index of a level's map in another build of its file. */
bool tl_i_find_same_map(const tl_level *level, const tl_file *newer, uint32_t *index,
                        tl_error *error);

/* The path of a tileset's own file; or if a map embeds it, that of its image. */
const char *tl_i_tileset_source(const tl_file *file, const tl_tileset_record *set);

/* A hash of the way from a map to a path, which does not depend on the root. */
uint64_t tl_i_hash_path_from_map(const char *map_name, const char *path);

#endif
