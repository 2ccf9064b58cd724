/* A heap sort. The first half of the rounds builds the heap, and the others each move its top to
 * the end. */
#include "../level/assertions.h"
#include "geometry.h"

void tl_i_sort_items(void *array, size_t count, size_t size,
                     int (*compare)(const void *, const void *)) {
    uint8_t *items = (uint8_t *)array;
    uint64_t held[16];
    TL_I_ASSERT(size <= sizeof held);
    for (size_t end = count, start = end / 2; end > 1;) {
        if (start) {
            memcpy(held, items + --start * size, size);
        } else {
            memcpy(held, items + --end * size, size);
            memcpy(items + end * size, items, size);
        }
        /* Sifts the held item down from `start`. */
        size_t hole = start;
        for (size_t child; (child = 2 * hole + 1) < end; hole = child) {
            if (child + 1 < end && compare(items + child * size, items + (child + 1) * size) < 0)
                child++;
            if (compare(held, items + child * size) >= 0)
                break;
            memcpy(items + hole * size, items + child * size, size);
        }
        memcpy(items + hole * size, held, size);
    }
}
