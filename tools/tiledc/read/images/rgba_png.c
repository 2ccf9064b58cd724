/* Decoding PNG is two fifths of a game's build with libpng, which has zlib inflate a row at a time
 * and undoes filters a byte at a time. Here libdeflate inflates the whole image at once, and the
 * filters work on whole pixels, which is about three times as fast.
 *
 * A PNG is a list of chunks. Its IDAT chunks together are one zlib stream of rows. Each row begins
 * with the number of a filter, and holds each byte's difference from what that filter predicts from
 * the same channel of three neighbours:
 *
 *     corner  above
 *     left    this
 */
#include "read/images/rgba_png.h"

#include "support/memory.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { PIXEL_BYTES = 4 };

/* ---- Chunks ---- */

enum { SIGNATURE_BYTES = 8, LENGTH_BYTES = 4, TYPE_BYTES = 4, CRC_BYTES = 4 };

static uint32_t big_endian(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static bool is_plain_rgba(const buffer *bytes) {
    enum { TYPE_AT = SIGNATURE_BYTES + LENGTH_BYTES, DEPTH_AT = 24 };
    /* The depth, the colour type, and the methods of compression, filtering and interlacing. */
    static const uint8_t wanted[] = {8, 6, 0, 0, 0};
    return bytes->count >= DEPTH_AT + sizeof wanted &&
           !memcmp(bytes->items + TYPE_AT, "IHDR", TYPE_BYTES) &&
           !memcmp(bytes->items + DEPTH_AT, wanted, sizeof wanted);
}

/* Joins the run of IDAT chunks. False if one is cut short or has a wrong CRC. */
static bool gather_stream(const buffer *bytes, buffer *stream) {
    enum { FRAME_BYTES = LENGTH_BYTES + TYPE_BYTES + CRC_BYTES };
    for (size_t at = SIGNATURE_BYTES; bytes->count - at >= FRAME_BYTES;) {
        const uint8_t *type = bytes->items + at + LENGTH_BYTES, *data = type + TYPE_BYTES;
        const size_t length = big_endian(bytes->items + at);
        if (length > bytes->count - at - FRAME_BYTES)
            return false;
        if (!memcmp(type, "IDAT", TYPE_BYTES)) {
            if (libdeflate_crc32(0, type, TYPE_BYTES + length) != big_endian(data + length))
                return false;
            buffer_append(stream, data, length);
        } else if (stream->count) {
            return true;
        }
        at += FRAME_BYTES + length;
    }
    return false;
}

static bool inflate_rows(const buffer *bytes, uint8_t *rows, size_t size) {
    buffer stream = {0};
    ARRAY_RESERVE(stream, bytes->count);
    struct libdeflate_decompressor *inflater =
        gather_stream(bytes, &stream) ? libdeflate_alloc_decompressor() : NULL;
    const bool done =
        inflater && libdeflate_zlib_decompress(inflater, stream.items, stream.count, rows, size,
                                               NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    discard(stream.items, stream.capacity);
    return done;
}

/* ---- Filters ---- */

typedef enum filter { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } filter;

/* `to` may lie a little before `from`, so each pixel is read before it is written. */
typedef struct row {
    uint8_t *to;
    const uint8_t *from, *above;
    size_t size;
} row;

static uint32_t load_pixel(const uint8_t *at) {
    uint32_t pixel;
    memcpy(&pixel, at, sizeof pixel);
    return pixel;
}

static void store_pixel(uint8_t *at, uint32_t pixel) {
    memcpy(at, &pixel, sizeof pixel);
}

#define LOW_SEVEN_BITS 0x7F7F7F7Fu /* of each channel */

/* a + b in each channel, modulo 256. The top bits are added apart, so that no carry crosses. */
static uint32_t add_channels(uint32_t a, uint32_t b) {
    return ((a & LOW_SEVEN_BITS) + (b & LOW_SEVEN_BITS)) ^ ((a ^ b) & ~LOW_SEVEN_BITS);
}

/* (a + b) / 2 in each channel: the bits that they share, and half of the others. */
static uint32_t average_channels(uint32_t a, uint32_t b) {
    return (a & b) + ((a ^ b) >> 1 & LOW_SEVEN_BITS);
}

static void undo_sub(row line) {
    uint32_t left = 0;
    for (size_t i = 0; i < line.size; i += PIXEL_BYTES) {
        left = add_channels(load_pixel(line.from + i), left);
        store_pixel(line.to + i, left);
    }
}

/* Groups of a fixed size are what compilers turn into vector code at -O2. */
static void undo_up(row line) {
    size_t i = 0;
    for (uint8_t group[16]; i + sizeof group <= line.size; i += sizeof group) {
        for (size_t j = 0; j < sizeof group; j++)
            group[j] = (uint8_t)(line.from[i + j] + line.above[i + j]);
        memcpy(line.to + i, group, sizeof group);
    }
    for (; i < line.size; i++)
        line.to[i] = (uint8_t)(line.from[i] + line.above[i]);
}

static void undo_average(row line) {
    uint32_t left = 0;
    for (size_t i = 0; i < line.size; i += PIXEL_BYTES) {
        const uint32_t mean = average_channels(left, load_pixel(line.above + i));
        left = add_channels(load_pixel(line.from + i), mean);
        store_pixel(line.to + i, left);
    }
}

/* Paeth's predictor is whichever neighbour is nearest to left + above - corner. Among equals it is
 * left, then above. */
#ifdef HAS_SSE2

/* A pixel with 16 bits for each channel. */
static __m128i load_wide(const uint8_t *at) {
    return _mm_unpacklo_epi8(_mm_cvtsi32_si128((int)load_pixel(at)), _mm_setzero_si128());
}

/* Goes from byte `start` to `end`, and needs the pixel before them in both rows, if there is one.
 *
 * Few steps may wait for `left`, so the distances are not worked out. Call left and above `low` and
 * `high`, by size, and let threshold = 3 * corner - left - above. Then the nearest is `low` if
 * high <= threshold, `high` if threshold <= low, and else the corner. Both hold only where all
 * three are equal. */
static void undo_paeth_part(row line, size_t start, size_t end) {
    __m128i left = start ? load_wide(line.to + start - PIXEL_BYTES) : _mm_setzero_si128();
    __m128i corner = start ? load_wide(line.above + start - PIXEL_BYTES) : _mm_setzero_si128();
    for (size_t i = start; i < end; i += PIXEL_BYTES) {
        const __m128i above = load_wide(line.above + i);
        const __m128i low = _mm_min_epi16(left, above), high = _mm_max_epi16(left, above);
        const __m128i three_corners = _mm_add_epi16(corner, _mm_add_epi16(corner, corner));
        const __m128i threshold = _mm_sub_epi16(_mm_sub_epi16(three_corners, above), left);
        const __m128i to_low =
            _mm_andnot_si128(_mm_cmpgt_epi16(high, threshold), _mm_sub_epi8(low, corner));
        const __m128i to_high =
            _mm_andnot_si128(_mm_cmpgt_epi16(threshold, low), _mm_sub_epi8(high, corner));
        const __m128i by_corner = _mm_add_epi8(load_wide(line.from + i), corner);
        left = _mm_add_epi8(_mm_add_epi8(by_corner, to_low), to_high);
        store_pixel(line.to + i, (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(left, left)));
        corner = above;
    }
}

#else

static void undo_paeth_part(row line, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        const int left = i < PIXEL_BYTES ? 0 : line.to[i - PIXEL_BYTES], above = line.above[i];
        const int corner = i < PIXEL_BYTES ? 0 : line.above[i - PIXEL_BYTES];
        const int to_left = abs(above - corner), to_above = abs(left - corner);
        const int to_corner = abs(left + above - 2 * corner);
        const int other = to_corner < to_above ? corner : above;
        const bool is_nearer = to_above < to_left || to_corner < to_left;
        line.to[i] = (uint8_t)(line.from[i] + (is_nearer ? other : left));
    }
}

#endif

/* Each pixel waits for the one before it, which makes this the slowest filter by far. But where
 * left equals corner it predicts above, so a part with no differences is then a copy of the row
 * above. Much of a sheet is like that. */
static void undo_paeth(row line) {
    enum { PART = 16 * PIXEL_BYTES };
    static const uint8_t no_differences[PART];
    for (size_t start = 0; start < line.size; start += PART) {
        const size_t end = start + PART < line.size ? start + PART : line.size;
        if (start && end - start == PART && !memcmp(line.from + start, no_differences, PART) &&
            !memcmp(line.to + start - PIXEL_BYTES, line.above + start - PIXEL_BYTES, PIXEL_BYTES))
            memcpy(line.to + start, line.above + start, PART);
        else
            undo_paeth_part(line, start, end);
    }
}

static bool undo_filter(uint8_t number, row line) {
    switch (number) {
    case FILTER_NONE:
        memmove(line.to, line.from, line.size);
        return true;
    case FILTER_SUB:
        undo_sub(line);
        return true;
    case FILTER_UP:
        undo_up(line);
        return true;
    case FILTER_AVERAGE:
        undo_average(line);
        return true;
    case FILTER_PAETH:
        undo_paeth(line);
        return true;
    default:
        return false;
    }
}

/* The rows are inflated into `pixels`, and each then moves down over the filters' numbers. */
bool decode_rgba_png(const buffer *bytes, image_size size, uint8_t *pixels) {
    const size_t row_size = (size_t)size.width * PIXEL_BYTES, height = (size_t)size.height;
    if (!is_plain_rgba(bytes) || !inflate_rows(bytes, pixels, (row_size + 1) * height))
        return false;
    uint8_t *zeros = allocate(row_size, 1);
    bool is_sound = true;
    for (size_t y = 0; is_sound && y < height; y++) {
        const uint8_t *from = pixels + y * (row_size + 1);
        uint8_t *to = pixels + y * row_size;
        is_sound = undo_filter(*from, (row){to, from + 1, y ? to - row_size : zeros, row_size});
    }
    discard(zeros, row_size);
    return is_sound;
}
