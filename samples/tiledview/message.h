/* Errors, and memory whose lack is one. */
#ifndef TILEDVIEW_MESSAGE_H
#define TILEDVIEW_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, at + 1)))

/* Prints a line on standard error, with control characters made harmless. Gives false. */
bool complain(const char *format, ...) PRINTF_LIKE(1);

/* These exit when memory runs out. */
void *allocate(size_t count, size_t size); /* zeroed */
void *reallocate(void *memory, size_t count, size_t size);

#endif
