/* Growing text, error messages, and memory whose lack ends the program. */
#ifndef TILEDVIEW_TEXT_H
#define TILEDVIEW_TEXT_H

#include "support/portable.h"

#include <stdbool.h>
#include <stddef.h>

/* A zeroed one is empty, and its `letters` are NULL. */
typedef struct text {
    char *letters;
    size_t length, capacity;
} text;

/* Control characters in the result become '?', except a newline that ends `format`. So what a map
 * says can neither command a terminal nor pass for another line. */
void add_text(text *whole, const char *format, ...) PRINTF_LIKE(2, 3);
void add_bytes(text *whole, const char *bytes, size_t count); /* as they are */
void free_text(text *whole);

/* Prints a line on standard error, with the same care. Gives false, for the caller to return. */
bool complain(const char *format, ...) PRINTF_LIKE(1, 2);

/* The caller frees these. */
void *checked_calloc(size_t count, size_t size);
void *checked_realloc(void *memory, size_t count, size_t size);

#endif
