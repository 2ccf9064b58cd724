/* Which map a name means. */
#ifndef TL_LEVEL_MAP_NAMES_H
#define TL_LEVEL_MAP_NAMES_H

#include "../tiledc/level.h"

/* Gives the index of the map that a game asks for. A NULL name means the first. */
bool tl_i_find_map(const tl_file *file, const char *name, uint32_t *index, tl_error *error);

/* Gives the index of a level's map in another build of its file. */
bool tl_i_find_same_map(const tl_level *level, const tl_file *newer, uint32_t *index,
                        tl_error *error);

#endif
