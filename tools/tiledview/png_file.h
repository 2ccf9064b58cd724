/* The PNG files that --png writes, and which files they may replace. */
#ifndef TILEDVIEW_PNG_FILE_H
#define TILEDVIEW_PNG_FILE_H

#include <stdbool.h>
#include <stdint.h>

/* A picture that is produced a row at a time, so that it never has to fit in memory. */
typedef struct row_source {
    int width, height;
    /* Asked for each row from the top. Gives its straight RGBA pixels, or NULL after a failure. */
    const uint8_t *(*row)(void *context, int y);
    void *context;
} row_source;

/* tiledc's rule for outputs: a picture replaces only an empty file, or a picture that tiledview
 * wrote. Prints the reason if the answer is no. */
bool may_write_png(const char *path);

/* After a failure, which it prints, any earlier file is left whole. */
bool write_png(const char *path, const row_source *picture);

#endif
