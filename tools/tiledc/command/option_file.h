/* The words of an @FILE. */
#ifndef TILEDC_OPTION_FILE_H
#define TILEDC_OPTION_FILE_H

#include "support/array.h"

#include <stdbool.h>

/* Splits as a shell does, with its quotes, backslashes and # comments, but expands nothing. With
 * `windows_paths`, a backslash escapes only a quote or a space, so that maps\town.tmx is itself.
 * False if a quote is left open. */
bool split_words(const char *text, bool windows_paths, text_array *words);

/* The words of a file's contents, which are UTF-8, or UTF-16 with a byte order mark. `path` is for
 * messages. Leaves through fail(). */
text_array words_of_option_file(const char *path, buffer contents);

#endif
