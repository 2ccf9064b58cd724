/* A painter is a program that draws a list of jobs through one library's adapter, for
 * test_adapter_pictures.c to compare. Each library gets a program of its own, since SDL3 cannot
 * share one with the SDL2 that the tests use. It is painter.c and one of the paint_LIBRARY.c. */
#ifndef TESTS_PAINTER_H
#define TESTS_PAINTER_H

#include "tiledc/adapter.h"

enum { PICTURE_WIDTH = 280, PICTURE_HEIGHT = 200, PICTURE_PIXELS = PICTURE_WIDTH * PICTURE_HEIGHT };

/* A painter reads an array of these from jobs.bin, and appends each picture to pictures.bin. */
typedef struct paint_job {
    char path[32]; /* of the level: the painter has only one, and reloads it */
    tl_view view;  /* with no overrides */
    double time;
    bool in_bands;    /* in three passes, with the sprite between two bands */
    tl_sprite sprite; /* only for those */
} paint_job;

/* ---- What each paint_LIBRARY.c defines ---- */

/* The library stays open until the program ends, since an unloaded GL driver looks like a leak. */
tl_adapter *open_library(const char *variant);

/* The picture begins transparent. It is read top row first. */
void begin_painting(void);
void end_painting(tl_color *pixels);

/* Checks what is particular to the library, with REQUIRE. The level is the sample. */
void check_library(tl_adapter *adapter, const tl_level *level);

/* ---- What painter.c offers them ---- */

#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)
void require(bool holds, const char *condition, const char *file, int line);

/* How many pixels differ by more than rounding. */
int count_unlike(const tl_color *a, const tl_color *b);

#endif
