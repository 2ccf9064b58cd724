/* Willow Ford, a small game. play.c has its rules, draw.c its picture, and main.c its window. */
#ifndef GAME_PLAY_H
#define GAME_PLAY_H

#include "tiledc/game.h"
#include "tiledc/gl.h"

enum { STEPS_PER_SECOND = 60, HISTORY = 10 * STEPS_PER_SECOND };

typedef struct buttons {
    bool left, right, up, down, rewind; /* held */
    bool use, save, load;               /* pressed since the last step */
} buttons;

/* All that can change in the world is an edit of a level, so saves and rewinding need no more. */
typedef struct play {
    tl_game *game;
    const char *save_path;
    tl_snapshot history[HISTORY]; /* a ring of the current level's last steps; 0 where empty */
    int newest;
    bool rewinding;
    char message[256];
    int message_steps; /* for which it is still shown */
} play;

/* `files` are the game's own and then its mods. End with tl_game_close(p->game). */
bool start_play(play *p, const tl_file_desc *files, uint32_t count, tl_error *error);
void step_play(play *p, buttons input);
void draw_play(const play *p, tl_gl *gl, int width, int height);

#endif
