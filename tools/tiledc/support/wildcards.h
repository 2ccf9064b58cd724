/* Wildcards, in names and on the disk. ISO C and Windows have no fnmatch() or glob(). */
#ifndef TILEDC_WILDCARDS_H
#define TILEDC_WILDCARDS_H

#include "support/array.h"

#include <stdbool.h>

/* In both, * stands for any characters and ? for one. */
typedef enum wildcard_style {
    WILDCARDS_OF_SHELL,  /* also [a-z], [!a-z], [[:digit:]], and a backslash that escapes */
    WILDCARDS_OF_WINDOWS /* nothing more, and the case of ASCII letters is ignored */
} wildcard_style;

/* A slash or a leading dot is a character like any other. */
bool matches_wildcards(const char *pattern, const char *text, wildcard_style style);

/* The files and folders that match, sorted. Any name of the path may have wildcards. As in a shell,
 * a name that starts with a dot is matched only by a pattern that does. */
text_array expand_wildcards(const char *pattern, wildcard_style style);

#endif
