/* Pages and blocks, and the way from a block's bytes to its pixels. */
#include "../../format/pixels.h"
#include "internal.h"

#include <string.h>

uint32_t tl_page_count(const tl_file *file) {
    return file ? TL_COUNT(file, pages) : 0;
}

uint32_t tl_block_count(const tl_file *file) {
    return file ? TL_COUNT(file, blocks) : 0;
}

tl_page tl_page_at(const tl_file *file, uint32_t index) {
    tl_page page = {0, 0, 0, 0, 0};
    if (index < tl_page_count(file)) {
        const tl_page_record *record = TL_RECORD(file, pages, index);
        const tl_span blocks = TL_SPAN(file, blocks, record->blocks);
        page.width = record->width;
        page.height = record->height;
        page.first_block = blocks.first;
        page.block_count = blocks.count;
        page.hash = (uint64_t)record->hash[1] << 32 | record->hash[0];
    }
    return page;
}

/* A block that is misshapen, or not within its page, comes back empty. */
tl_block tl_block_at(const tl_file *file, uint32_t index) {
    const tl_block none = {0, 0, 0, 0, 0};
    if (index >= tl_block_count(file))
        return none;
    const tl_block_record *record = TL_RECORD(file, blocks, index);
    if (!record->columns || !record->count || !record->width || !record->height)
        return none;
    const tl_page_record *page = TL_RECORD(file, pages, record->page);
    const int32_t rows = (record->count + record->columns - 1) / record->columns;
    const tl_block block = {record->page, record->x, record->y,
                            record->columns * (record->width + 2), rows * (record->height + 2)};
    const bool fits = block.width <= TL_BLOCK_MAX && block.height <= TL_BLOCK_MAX &&
                      block.x + block.width <= page->width &&
                      block.y + block.height <= page->height;
    return fits ? block : none;
}

static size_t unpack_length(const uint8_t **from, const uint8_t *end, size_t length) {
    for (uint8_t more = length == 15 ? 255 : 0; more == 255 && *from < end; length += more)
        more = *(*from)++;
    return length;
}

static bool unpack_lz4(const uint8_t *from, size_t size, uint8_t *out, size_t wanted) {
    const uint8_t *end = from + size;
    size_t done = 0;
    while (from < end) {
        const uint8_t token = *from++;
        size_t length = unpack_length(&from, end, token >> 4);
        if (length > (size_t)(end - from) || length > wanted - done)
            return false;
        memcpy(out + done, from, length);
        done += length;
        from += length;
        if (end - from < 2)
            break;
        const size_t distance = (size_t)(from[0] | from[1] << 8);
        from += 2;
        length = unpack_length(&from, end, token & 15) + 4;
        if (!distance || distance > done || length > wanted - done)
            return false;
        for (; length; length--, done++)
            out[done] = out[done - distance];
    }
    return done == wanted;
}

bool tl_unpack_block(const tl_file *file, uint32_t index, tl_alpha alpha, void *memory) {
    const tl_block block = tl_block_at(file, index);
    if (!block.width)
        return false;
    const tl_block_record *record = TL_RECORD(file, blocks, index);
    const tl_span bytes = TL_SPAN(file, pixels, record->bytes);
    const size_t width = record->width, height = record->height, stride = (size_t)block.width;
    const size_t size = width * height * record->count * 4;
    uint32_t *out = (uint32_t *)memory;
    uint8_t *from = (uint8_t *)(out + TL_BLOCK_MAX * TL_BLOCK_MAX);
    if (record->encoding != TL_ENCODING_DIRECT ||
        !unpack_lz4(TL_RECORD(file, pixels, bytes.first), bytes.count, from, size))
        return false;
    for (size_t i = 0; alpha == TL_PREMULTIPLIED && i < size; i++)
        if (i % 4 != 3)
            from[i] = (uint8_t)((from[i] * from[i | 3] + 127) / 255);
    memset(out, 0, stride * (size_t)block.height * 4);
    for (size_t slot = 0; slot < record->count; slot++) {
        uint32_t *top = out + slot / record->columns * (height + 2) * stride +
                        slot % record->columns * (width + 2);
        uint32_t *row = top + stride;
        for (size_t y = 0; y < height; y++, row += stride, from += width * 4) {
            memcpy(row + 1, from, width * 4);
            row[0] = row[1];
            row[width + 1] = row[width];
        }
        memcpy(top, top + stride, (width + 2) * 4);
        memcpy(row, row - stride, (width + 2) * 4);
    }
    return true;
}
