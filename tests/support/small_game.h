/* A game of one C file, for the tests of the ways to build one. */
#ifndef TESTS_SMALL_GAME_H
#define TESTS_SMALL_GAME_H

#include "support/cli_maps.h"

/* Makes the folder "game" anew, with game.c and a copy of put_small_project()'s files. The game
 * includes `runtime_header` and "names.h", opens level.bin, and prints its first cell's gid. */
void put_game(const char *runtime_header);

/* Writes a file until it is dated after `level`, however coarse the disk's clock. */
void save_after(const char *level, const char *name, const char *contents);

/* `build` is a command that builds and runs the game. It prints `level_step` when it compiles
 * `level`, and "game.c" when it compiles that. This leaves the game's sources changed. */
void assert_builds_what_changed(const char *build, const char *level, const char *level_step);

/* Makes "origin", a git repository of the project's files but for those that git ignores. Its one
 * commit has the tag "release". */
void put_git_origin(void);

#endif
