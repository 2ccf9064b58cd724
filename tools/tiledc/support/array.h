/* The growable array, and the byte buffer that is one. A zeroed one is empty. */
#ifndef TILEDC_ARRAY_H
#define TILEDC_ARRAY_H

#include "support/portable.h"

#include <stddef.h>
#include <stdint.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Returns `items`, moved if need be, with room for `needed` of them. */
void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

/* `array` is evaluated more than once. Growing moves the items. */
#define ARRAY_RESERVE(array, needed)                                                               \
    ((array).items =                                                                               \
         array_reserve((array).items, &(array).capacity, needed, sizeof((array).items[0])))
#define ARRAY_ADD(array, ...)                                                                      \
    (ARRAY_RESERVE(array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__),        \
     (void)(array).count++)
#define ARRAY_LAST(array) (&(array).items[(array).count - 1])
#define ARRAY_SORT(array, compare)                                                                 \
    sort_items((array).items, (array).count, sizeof((array).items[0]), compare)

#define LENGTH(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

/* qsort that accepts an empty array. It is not stable: break ties, or output will vary. */
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef ARRAY(uint8_t) buffer;
typedef ARRAY(uint32_t) word_array;
typedef ARRAY(const char *) text_array;

typedef struct byte_range {
    const void *bytes;
    size_t size;
} byte_range;

typedef ARRAY(byte_range) byte_range_array;

void sort_words(word_array *words);
int compare_texts(const void *a, const void *b); /* two items of a text_array */

void buffer_append(buffer *bytes, const void *data, size_t size);
void buffer_print(buffer *bytes, const char *format, ...) PRINTF_LIKE(2, 3);
char *buffer_text(buffer *bytes); /* NUL-terminates it, without counting the NUL */

#endif
