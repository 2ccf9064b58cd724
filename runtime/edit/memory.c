/* Arrays and freeing, through a level's allocator. */
#include "internal.h"

#include <string.h>

void tl_i_discard(const tl_level *level, void *memory) {
    tl_i_resize(&level->file->allocator, memory, 0);
}

void *tl_i_grow(const tl_level *level, void *items, uint32_t *capacity, uint32_t needed,
                size_t item_size) {
    if (needed <= *capacity)
        return items;
    if (needed > INT32_MAX / item_size)
        return NULL;
    const uint32_t grown = needed + needed / 2;
    char *bytes = (char *)tl_i_resize(&level->file->allocator, items, grown * item_size);
    if (bytes) {
        memset(bytes + *capacity * item_size, 0, (grown - *capacity) * item_size);
        *capacity = grown;
    }
    return bytes;
}

void tl_i_retain_props(tl_i_prop_edits *edits) {
    if (edits)
        edits->references++;
}

void tl_i_release_props(const tl_level *level, tl_i_prop_edits *edits) {
    if (edits && --edits->references == 0)
        tl_i_discard(level, edits);
}
