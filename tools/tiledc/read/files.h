/* The one door through which sources and images are read. Safe on any thread. */
#ifndef TILEDC_FILES_H
#define TILEDC_FILES_H

#include "document.h"

/* A path as the file at `holder` wrote it. Makes the --strict checks that need no disk. */
file_ref resolve_reference(const document *doc, const char *holder, const char *authored,
                           place where);

/* Reads a file within the limits and the --strict rules, and notes it for list_files() even if it
 * is missing. Gives NULL, or the reason, which the caller words as an error or a warning. */
const char *load_file(const document *doc, const char *path, place where, buffer *contents);

bool names_project(const char *file_name);

#endif
