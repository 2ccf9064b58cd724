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

static void sort_by_insertion(uint32_t *words, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const uint32_t word = words[i];
        size_t at = i;
        for (; at > 0 && words[at - 1] > word; at--)
            words[at] = words[at - 1];
        words[at] = word;
    }
}

/* A counting sort by the byte at `shift`, which keeps the order among equals. */
static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t count, unsigned shift) {
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(uint8_t)(from[i] >> shift) + 1]++;
    for (size_t i = 1; i <= UINT8_MAX; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(uint8_t)(from[i] >> shift)]++] = from[i];
}

/* A radix sort, lowest byte first. It is several times as fast as qsort(), and a game sorts the
 * gids of every layer and the blocks of every map. */
void sort_words(word_array *words) {
    enum { FEW_WORDS = 48 };
    const size_t count = words->count;
    if (count <= FEW_WORDS) {
        sort_by_insertion(words->items, count);
        return;
    }
    uint32_t all_bits = 0, *spare = allocate_dirty(count, sizeof *spare);
    for (size_t i = 0; i < count; i++)
        all_bits |= words->items[i];
    for (unsigned shift = 0; shift < 32 && all_bits >> shift; shift += 16) {
        sort_by_byte(words->items, spare, count, shift);
        sort_by_byte(spare, words->items, count, shift + 8);
    }
    discard(spare, count * sizeof *spare);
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
