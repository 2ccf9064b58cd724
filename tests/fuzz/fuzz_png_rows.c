/* Any bytes as the filtered rows of an RGBA PNG, which the fast way and libpng must decode alike.
 * The first byte gives the width. A fuzzer could never get the checksums right, so they are added
 * here. */
#include "fuzz/fuzz.h"

#include "read/images/rgba_png.h"
#include "support/memory.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { PIXEL_BYTES = 4, FILTERS = 5 };

static void add_number(buffer *file, uint32_t number) {
    for (int shift = 24; shift >= 0; shift -= 8)
        ARRAY_ADD(*file, (uint8_t)(number >> shift));
}

static void add_chunk(buffer *file, const char *type, const buffer *data) {
    add_number(file, (uint32_t)data->count);
    const size_t start = file->count;
    buffer_append(file, type, 4);
    buffer_append(file, data->items, data->count);
    add_number(file, libdeflate_crc32(0, file->items + start, file->count - start));
}

static buffer make_png(image_size size, const uint8_t *rows, size_t length) {
    buffer file = {0}, header = {0}, stream = {0};
    add_number(&header, (uint32_t)size.width);
    add_number(&header, (uint32_t)size.height);
    buffer_append(&header, (const uint8_t[]){8, PNG_COLOR_TYPE_RGBA, 0, 0, 0}, 5);
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
    ARRAY_RESERVE(stream, libdeflate_zlib_compress_bound(packer, length));
    stream.count = libdeflate_zlib_compress(packer, rows, length, stream.items, stream.capacity);
    libdeflate_free_compressor(packer);
    buffer_append(&file, "\x89PNG\r\n\x1A\n", 8);
    add_chunk(&file, "IHDR", &header);
    add_chunk(&file, "IDAT", &stream);
    add_chunk(&file, "IEND", &(buffer){0});
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const size_t width = size ? 1 + (size_t)bytes[0] : 1, row_size = width * PIXEL_BYTES + 1;
    const size_t height = size ? (size - 1) / row_size : 0;
    if (height == 0)
        return 0;
    uint8_t *rows = copy_bytes(bytes + 1, height * row_size);
    for (size_t y = 0; y < height; y++)
        if (rows[y * row_size] != UINT8_MAX) /* which stands for every unknown filter */
            rows[y * row_size] %= FILTERS;
    const image_size extent = {(int32_t)width, (int32_t)height};
    const buffer file = make_png(extent, rows, height * row_size);

    uint8_t *ours = allocate(height, row_size), *theirs = allocate(height, row_size);
    png_image reference = {.version = PNG_IMAGE_VERSION};
    const bool is_sound = png_image_begin_read_from_memory(&reference, file.items, file.count) &&
                          png_image_finish_read(&reference, NULL, theirs, 0, NULL);
    if (decode_rgba_png(&file, extent, ours) != is_sound ||
        (is_sound && memcmp(ours, theirs, width * height * PIXEL_BYTES) != 0))
        abort();
    release_memory();
    return 0;
}
