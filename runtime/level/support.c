/* What every module needs from the C library: error messages, memory, and a small hash. */
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool tl_i_fail(tl_error *error, tl_status status, const char *what, const char *detail) {
    if (error) {
        error->status = status;
        (void)snprintf(error->message, sizeof error->message, detail ? "%s: %s" : "%s", what,
                       detail);
    }
    return false;
}

void *tl_i_resize(const tl_allocator *allocator, void *memory, size_t size) {
    if (!memory && size == 0)
        return NULL;
    if (allocator->resize)
        return allocator->resize(allocator->user, memory, size);
    if (size)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

void *tl_i_allocate(const tl_allocator *allocator, size_t size, tl_error *error) {
    void *memory = tl_i_resize(allocator, NULL, size);
    if (memory)
        return memset(memory, 0, size);
    tl_i_fail(error, TL_ERROR_MEMORY, "out of memory", NULL);
    return NULL;
}

uint64_t tl_i_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}
