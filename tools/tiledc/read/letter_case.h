/* A map made on Windows or macOS may spell a file's name in any letter case. This finds the file
 * that it means, so that the map compiles on every system. */
#ifndef TILEDC_LETTER_CASE_H
#define TILEDC_LETTER_CASE_H

#include "support/table.h"

/* The path with the letter case that the disk has, for the part that `holder` does not share; or
 * `path` itself if there is no such file. `listings` starts zeroed, and keeps the folders that have
 * been listed. One thread at a time may use it. */
const char *path_on_disk(table *listings, const char *holder, const char *path);

#endif
