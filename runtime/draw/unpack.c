/* Turns a block's bytes into its pixels. format/pixels.md is the specification, and the encoder is
 * in tools/tiledc/bake/textures/.
 *
 * The codec is lossless, and works on whole pixels. A block is several streams of bytes, one for
 * each kind of value, so that each gets a code that suits it. Decoding has four stages:
 *
 * 1. unpack_stream.c: canonical Huffman decoding gives the bytes of each stream.
 * 2. unpack_colors.c: four streams, one a channel, say how each colour differs from a prediction.
 *    In painted art (TL_ENCODING_MEAN and _SLOPE) there is a colour for every pixel, predicted
 *    from its neighbours as in PNG, and stage 3 is skipped.
 * 3. unpack_copies.c: in pixel art (TL_ENCODING_COPIES) there are few colours and much repeats.
 *    LZ77 builds the pixels from copies of earlier ones and picks of colours.
 * 4. This file: the sprites are laid out in rows, each inside a gutter of one pixel.
 *
 * Nothing is allocated. The caller's TL_UNPACK_BYTES are used like this:
 *
 *     | streams, and later the result | margin | the sprites' pixels | margin | margin |
 */
#include "unpack.h"
#include "../level/base.h"
#include "internal.h"

#include <string.h>

/* What is left for the streams beside the most pixels that a block can have. */
enum {
    UNPACK_STREAM_ROOM =
        TL_UNPACK_BYTES - sizeof(uint32_t) * (TL_SPRITE_MAX * TL_SPRITE_MAX + 3 * TL_I_PIXEL_MARGIN)
};

/* Unpacks the block's streams one after the other to `memory`. Gives their end, or NULL. */
static const uint8_t *unpack_streams(tl_i_unpacking *block, tl_i_bytes packed, uint8_t *memory) {
    const int count =
        block->encoding == TL_ENCODING_COPIES ? TL_STREAM_COUNT : TL_COLOR_STREAM_COUNT;
    uint8_t *end = memory;
    for (int i = 0; i < count; i++) {
        tl_i_bytes *stream = &block->streams[i];
        stream->at = end;
        end = tl_i_unpack_stream(&packed, end, memory + UNPACK_STREAM_ROOM);
        stream->end = end;
        if (!end || (i < TL_COLOR_STREAM_COUNT && tl_i_bytes_left(stream) != block->color_count))
            return NULL;
    }
    return packed.at == packed.end ? end : NULL;
}

/* Premultiplying comes before copying, where there are far fewer colours than pixels. */
static bool unpack_pixels(const tl_i_unpacking *block, tl_alpha alpha) {
    const bool has_copies = block->encoding == TL_ENCODING_COPIES;
    if (has_copies ? block->color_count > block->pixel_count
                   : block->color_count != block->pixel_count)
        return false;
    uint32_t *colors = has_copies ? tl_i_colors_end(block) - block->color_count : block->pixels;
    tl_i_unpack_colors(block, colors);
    if (alpha == TL_PREMULTIPLIED)
        tl_i_premultiply(colors, block->color_count);
    return !has_copies || tl_i_unpack_copies(block);
}

/* Writes a row of a sprite between its gutters: a b c becomes a a b c c. */
static void unpack_sprite_row(uint32_t *out, const uint32_t *row, size_t width) {
    out[0] = row[0];
    memcpy(out + 1, row, width * sizeof *row);
    out[width + 1] = row[width - 1];
}

/* Writes the block as it lies on its page. Unused places in its last row are transparent. */
static void unpack_lay_out(const tl_i_unpacking *block, size_t sprite_count, size_t columns,
                           uint32_t *out) {
    const size_t width = block->width, height = block->height, area = width * height;
    for (size_t first = 0; first < sprite_count; first += columns) {
        const size_t present = sprite_count - first < columns ? sprite_count - first : columns;
        for (size_t y = 0; y < height + 2; y++) {
            /* The gutters above and below repeat the first and last rows. */
            const size_t source_y = y == 0 ? 0 : y > height ? height - 1 : y - 1;
            const uint32_t *row = block->pixels + first * area + source_y * width;
            for (size_t i = 0; i < present; i++, row += area, out += width + 2)
                unpack_sprite_row(out, row, width);
            for (size_t unused = (columns - present) * (width + 2); unused > 0; unused--)
                *out++ = 0;
        }
    }
}

static bool unpack_is_readable(const tl_file *file, const tl_block_record *record) {
    const uint64_t end = (uint64_t)record->bytes.first + record->bytes.count;
    return end + TL_PIXELS_PADDING <= TL_COUNT(file, pixels) &&
           (record->encoding == TL_ENCODING_COPIES || record->encoding == TL_ENCODING_MEAN ||
            record->encoding == TL_ENCODING_SLOPE);
}

bool tl_i_unpack_record(const tl_file *file, const tl_block_record *record, tl_block place,
                        tl_alpha alpha, void *memory) {
    if (!unpack_is_readable(file, record))
        return false;

    tl_i_unpacking block;
    block.encoding = (tl_pixel_encoding)record->encoding;
    block.width = record->width;
    block.height = record->height;
    block.color_count = record->colors;
    block.pixel_count = block.width * block.height * record->count;

    const uint8_t *bytes = TL_RECORD(file, pixels, record->bytes.first);
    const tl_i_bytes packed = {bytes, bytes + record->bytes.count};
    const uint8_t *streams_end = unpack_streams(&block, packed, (uint8_t *)memory);
    if (!streams_end)
        return false;

    uint32_t *result = (uint32_t *)memory;
    const size_t stream_words = (size_t)(streams_end - (uint8_t *)memory) / sizeof *result;
    const size_t result_words = (size_t)place.width * (size_t)place.height;
    block.pixels =
        result + (stream_words > result_words ? stream_words : result_words) + TL_I_PIXEL_MARGIN;
    TL_I_ASSERT(tl_i_colors_end(&block) + TL_I_PIXEL_MARGIN <=
                result + TL_UNPACK_BYTES / sizeof *result);
    if (!unpack_pixels(&block, alpha))
        return false;
    unpack_lay_out(&block, record->count, record->columns, result);
    return true;
}

bool tl_unpack_block(const tl_file *file, uint32_t index, tl_alpha alpha, void *memory) {
    const tl_block place = tl_block_at(file, index);
    if (place.width == 0)
        return false;
    const tl_file *holder = tl_i_block_holder(file, &index);
    return tl_i_unpack_record(holder, TL_RECORD(holder, blocks, index), place, alpha, memory);
}
