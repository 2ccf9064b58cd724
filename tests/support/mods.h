/* A small game and maps over it, for the tests of bases and of companion images. */
#ifndef TESTS_MODS_H
#define TESTS_MODS_H

#include "support/testing.h"
#include "support/texels.h"

#include <string.h>

/* Saves a sheet of solid tiles of 8 pixels. A tile's colour depends on its column, its row and the
 * `theme`, but not on the sheet's size. */
void put_themed_sheet(const char *name, int columns, int rows, int theme);
tl_color themed_color(int column, int row, int theme);

/* Changes one pixel of a saved image. */
void retouch(const char *name, int x, int y, tl_color color);

/* Parts of a map. The tileset is named after its image. */
const char *sheet_element(int first_gid, const char *image, const char *children);
const char *layer_element(const char *four_gids);
void put_map_of(const char *name, const char *children);

/* Empties the scratch folder, and makes these, with art/town.png of 4 by 4 tiles and theme 1, and
 * art/cave.png of 2 by 2 and theme 2:
 *
 *     maps/town.tmx   shows town's tiles 0 to 3
 *     maps/cave.tmx   shows cave's tiles
 *     maps/mod.tmx    lists both, and shows town's tiles 1, 6, 11 and 15
 *     game.bin        the first two maps
 *     mod.bin         the third, over game.bin
 */
int put_game_and_mod(void **state);

/* Runs tiledc, which must succeed with no message. */
void run_tiledc(const char *arguments);

/* These take names in the scratch folder. The first must succeed; the second must fail, and gives
 * the message. */
tl_level *open_over(const char *name, const char *base_name);
const char *refusal_over(const char *name, const char *base_name);

#define assert_color(got, wanted)                                                                  \
    assert_memory_equal((tl_color[]){got}, (tl_color[]){wanted}, sizeof(tl_color))

#endif
