/* File-wide tilesets: those that every level of a file, and of a file over it, can use although no
 * map lists them. Each image that was an input is one. Their gids and numbers lie in zones above
 * those of any map (format/records.h), so the zone alone says which file holds a tileset. */
#ifndef TL_LEVEL_FILE_TILESETS_H
#define TL_LEVEL_FILE_TILESETS_H

#include "internal.h"

/* The property that names an animation of an Aseprite input, on the tile that plays it. */
#define TL_I_ANIMATION_NAME "animation"

typedef struct tl_i_tileset_query {
    const char *path; /* with more or fewer leading folders, and with or without its extension */
    bool only_images;
    const tl_file *exact_in; /* may be NULL: the path counts from the root of this file */
    const char *saved_map;   /* may be NULL: the level's map had this name under the path's root */
} tl_i_tileset_query;

/* The number of the one file-wide tileset that fits best, or 0. */
uint32_t tl_i_find_file_tileset(const tl_level *level, const tl_i_tileset_query *query);

/* The index of the object of the one template input that fits a path best, as for a tileset; or
 * TL_I_NONE. Stores the file that holds it, which is the level's or its base. `saved_map` is as
 * in a query. */
uint32_t tl_i_find_template(const tl_level *level, const char *path, const char *saved_map,
                            const tl_file **file);

const char *tl_i_file_tileset_path(const tl_level *level, uint32_t number); /* or else its name */

/* NULL if the tile plays none of an Aseprite input's animations. */
const char *tl_i_animation_name(const tl_file *file, const tl_tile_record *tile);

/* The id of the first tile that plays the animation, or TL_I_NONE. */
uint32_t tl_i_find_animation(const tl_level *level, uint32_t tileset, const char *name);

#endif
