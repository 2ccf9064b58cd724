/* Arrays double when they grow, in the pool, so adding an item takes constant time on average. */
#include "support/array.h"

#include "support/diagnostics.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity)
        return items;
    const size_t grown = needed > *capacity * 2 ? needed : *capacity * 2;
    if (grown > PTRDIFF_MAX / item_size)
        fail_for_memory();
    items = reallocate(items, *capacity * item_size, grown * item_size);
    *capacity = grown;
    return items;
}

void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *, const void *)) {
    const uint8_t *bytes = items;
    for (size_t i = 1; i < count; i++) {
        /* Most of what Tiled writes is in order already. */
        if (compare(bytes + (i - 1) * size, bytes + i * size) > 0) {
            qsort(items, count, size, compare);
            return;
        }
    }
}

static int compare_words(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void sort_words(word_array *words) {
    ARRAY_SORT(*words, compare_words);
}

void buffer_append(buffer *bytes, const void *data, size_t size) {
    if (size == 0)
        return;
    ARRAY_RESERVE(*bytes, bytes->count + size);
    memcpy(bytes->items + bytes->count, data, size);
    bytes->count += size;
}

void buffer_print(buffer *bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text_v(format, arguments);
    va_end(arguments);
    buffer_append(bytes, text, strlen(text));
}

char *buffer_text(buffer *bytes) {
    ARRAY_RESERVE(*bytes, bytes->count + 1);
    bytes->items[bytes->count] = 0;
    return (char *)bytes->items;
}

int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
