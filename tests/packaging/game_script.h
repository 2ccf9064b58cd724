/* Plays the sample game with no display. */
#ifndef TESTS_GAME_SCRIPT_H
#define TESTS_GAME_SCRIPT_H

#include "game/play.h"
#include "support/picture.h"

/* Starts on copies of the built files in the scratch folder, game.bin and cellar.bin. */
void start_scripted_play(play *p, bool with_mod);

/* A script is words with spaces between. `left`, `right`, `up`, `down`, `rewind` and `wait` are
 * followed by a number of steps. `use`, `save` and `load` take one step. */
void run_script(play *p, const char *script);

picture draw_scripted_play(const play *p);

/* The scene of docs/game.png. */
picture draw_readme_scene(void);

#endif
