/* Reads what a level would draw, as a game's own renderer does and with no GPU. */
#ifndef TESTS_TEXELS_H
#define TESTS_TEXELS_H

#include "tiledc/draw.h"

/* A hash of the place and every texel of each quad of the map. It does not depend
 * on how the pixels are packed. `suffix` names a companion, or is NULL. */
uint64_t hash_of_picture(const tl_level *level, const char *suffix);

/* The same for one tile, drawn as a sprite. 0 if it draws nothing. */
uint64_t hash_of_tile(const tl_level *level, uint32_t gid, const char *suffix);

/* A tile's top left texel; zeros if it draws nothing. */
tl_color texel_of_tile(const tl_level *level, uint32_t gid, const char *suffix);

/* How many sprites the file stores itself, leaving out its base's. */
uint32_t count_own_sprites(const tl_file *file);

#endif
