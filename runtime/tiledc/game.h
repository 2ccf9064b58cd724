/* Keeps the levels of a game of many maps: their edits, one save for them all, mods and hot reload.
 *
 *     const tl_file_desc files[] = {{.path = "game.bin"}, {.path = "mod.bin"}};
 *     tl_game *game = tl_game_open(files, 2, &error);
 *     tl_level *inn = tl_game_enter(game, "inn", &error);
 *     tl_set_object_visible(inn, chest, false);   // still so when the player comes back
 *     size_t size = tl_game_save(game, bytes, capacity);
 *     tl_game_close(game);
 *
 * Levels     The game owns them: do not close or reload one. A level stays at its address until the
 *            game is closed. A load, or a reload of its file, keeps its clock and placement,
 *            invalidates its snapshots and all earlier results, and reports TL_CHANGED_ALL.
 * Failure    A call that fails changes nothing.
 * Threads    Only one may call at a time.
 */
#ifndef TL_GAME_H
#define TL_GAME_H

#include "edit.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_game tl_game;

/* The first file is the base, and its allocator serves for all. The others are mods: files over it,
 * or files that need no base. A mod adds its maps, and replaces those of the same name in the files
 * before it. The player starts in the first map of the base. Paths are copied. */
tl_game *tl_game_open(const tl_file_desc *files, uint32_t count, tl_error *error);
void tl_game_close(tl_game *game);

/* ---- Levels ---- */

/* The level of a map, which is named as for tl_level_open(). It is opened on first use. */
tl_level *tl_game_level(tl_game *game, const char *map, tl_error *error);

/* The same, and makes it the current level: the one that the player is in. */
tl_level *tl_game_enter(tl_game *game, const char *map, tl_error *error);
tl_level *tl_game_current(const tl_game *game);

/* ---- The current level's colliders and pathfinder ----
 *
 * Each call gives one that is up to date with edits, reloads, loads and changes of map, so ask each
 * frame. The game owns it, and it lasts until the next such call. */

struct tl_rebuilt;    /* tiledc/collide.h */
struct tl_path_rules; /* tiledc/path.h */

/* `rebuilt` is as for tl_colliders_update(), and says `everything` when the colliders are new. */
struct tl_colliders *tl_game_colliders(tl_game *game, struct tl_rebuilt *rebuilt, tl_error *error);

/* It is set up again if the rules differ from the last call's. `rules` may be NULL. */
struct tl_pathfinder *tl_game_pathfinder(tl_game *game, const struct tl_path_rules *rules,
                                         tl_error *error);

/* ---- Saves (format/edits.md) ---- */

/* As tl_save_edits(), for the current level and every other that was edited. */
size_t tl_game_save(const tl_game *game, void *bytes, size_t capacity);

/* Replaces the edits of every level with a save's, and enters the map that was current. A save from
 * tl_save_edits() loads too. The files may have been patched, and mods added or taken away.
 *
 * A saved map that no file has is a TL_MISFIT_MAP, which `take_rest` leaves out unless it was the
 * current one. `former_name` is not used: give a renamed map a property of that name instead, which
 * holds the old name with its extension. */
bool tl_game_load(tl_game *game, const void *bytes, size_t size, const tl_load_options *options,
                  tl_error *error);

/* ---- Hot reload ---- */

/* Follows the files that were opened by path, at the cost of one small read each if none has
 * changed. Levels keep their edits, except those of layers, tiles and objects that their map has
 * lost. A level whose map is gone stays as it was. On Windows, open the files with `copy`. */
tl_reloaded tl_game_reload(tl_game *game, tl_error *error);

#ifdef __cplusplus
}
#endif
#endif
