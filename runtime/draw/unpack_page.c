/* Unpacks a whole page, by unpacking each of its blocks and copying that to its place. */
#include "../../format/pixels.h"
#include "../tiledc/draw.h"

#include <string.h>

bool tl_unpack_companion_page(const tl_file *file, const char *suffix, uint32_t index,
                              tl_alpha alpha, void *pixels, void *memory) {
    const tl_page page = tl_page_at(file, index);
    if (page.width == 0 || page.height == 0 || page.width > TL_PAGE_MAX ||
        page.height > TL_PAGE_MAX)
        return false;
    const size_t page_row = (size_t)page.width * 4; /* in bytes */
    memset(pixels, 0, page_row * (size_t)page.height);

    for (uint32_t i = page.first_block; i < page.first_block + page.block_count; i++) {
        const tl_block block = tl_block_at(file, i); /* within block.page, or else empty */
        if (block.page != index || !tl_unpack_companion_block(file, suffix, i, alpha, memory))
            return false;
        const size_t block_row = (size_t)block.width * 4;
        uint8_t *corner = (uint8_t *)pixels + (size_t)block.y * page_row + (size_t)block.x * 4;
        for (size_t y = 0; y < (size_t)block.height; y++)
            memcpy(corner + y * page_row, (const uint8_t *)memory + y * block_row, block_row);
    }
    return true;
}

bool tl_unpack_page(const tl_file *file, uint32_t index, tl_alpha alpha, void *pixels,
                    void *memory) {
    return tl_unpack_companion_page(file, NULL, index, alpha, pixels, memory);
}
