/* The compiler's memory: one pool for a whole run, from which any thread may take. Running out is
 * reported through fail(), so nothing here returns NULL. */
#ifndef TILEDC_MEMORY_H
#define TILEDC_MEMORY_H

#include "support/portable.h"

#include <stdarg.h>
#include <stddef.h>

void *allocate(size_t count, size_t size);       /* zeroed */
void *allocate_dirty(size_t count, size_t size); /* not zeroed */
#define NEW(type) ((type *)allocate(1, sizeof(type)))

/* `old_size` is the number of bytes asked for before. The new part is not zeroed. */
void *reallocate(void *memory, size_t old_size, size_t size);

/* Optional: hands a large allocation back before the run ends. */
void discard(void *memory, size_t size);

void *copy_bytes(const void *bytes, size_t size);
const void *copy_constant(const void *bytes, size_t size); /* the cache need never restore it */
char *copy_text(const char *text, size_t length);
char *duplicate_text(const char *text); /* NULL for NULL */
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);
char *format_text_v(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Ties a library's object to the run, so that fail() leaks nothing. run_cleanup() is optional. */
typedef struct cleanup cleanup;
cleanup *add_cleanup(void (*release)(void *), void *object);
void run_cleanup(cleanup *entry);

/* Ends a run: calls the remaining cleanups and frees everything. No other thread may be working. */
void release_memory(void);

#endif
