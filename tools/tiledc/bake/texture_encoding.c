/* Encodes a block as format/pixels.md describes. */
#include "bake/texture_parts.h"
#include "format/pixels.h"

#include <lz4.h>

buffer encode_block(tl_block_record *block, const uint32_t *pixels) {
    const int size = block->width * block->height * block->count * 4;
    buffer bytes = {0};
    ARRAY_RESERVE(bytes, (size_t)LZ4_compressBound(size));
    bytes.count = (size_t)LZ4_compress_default((const char *)pixels, (char *)bytes.items, size,
                                               LZ4_compressBound(size));
    block->encoding = TL_ENCODING_DIRECT;
    return bytes;
}
