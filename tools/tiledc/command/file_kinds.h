/* Recognises the files that tiledc writes, by their contents. dump/atlas.h does so for pages. */
#ifndef TILEDC_FILE_KINDS_H
#define TILEDC_FILE_KINDS_H

#include <stdbool.h>

bool is_level_file(const char *path); /* of any version, and even if damaged or cut short */
bool is_generated_header(const char *path);
bool is_depfile(const char *path);

#endif
