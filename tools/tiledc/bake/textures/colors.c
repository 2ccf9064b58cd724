/* Encodes colours: as picks from a cache of recent ones, and as residuals, which say how a colour
 * differs from a prediction. runtime/draw/unpack_colors.c explains the predictors. */
#include "bake/textures/encoding.h"

#include "support/portable.h"

#include <stdbool.h>

/* ---- Picks ---- */

enum { COLOR_HASH_BITS = 13 };

/* Colours are numbered from 1 as they are stored, and the decoder keeps each in a slot until 256
 * more have come. A hash table remembers the latest number for each colour. A collision only means
 * that a colour is stored again.
 *
 * In painted art nothing predicts whether a colour is cached, and a branch on that doubles the
 * time. So each colour is written as the next one, and the count moves past it only if it is new.
 */
size_t put_picks(stream *picks, uint32_t *literals, size_t count) {
    uint16_t numbers[1 << COLOR_HASH_BITS] = {0};
    uint32_t *colors = literals; /* never more of them than literals read */
    uint8_t *out = picks->bytes;
    uint32_t color_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t color = literals[i];
        uint16_t *number = &numbers[color * 0x9E3779B1u >> (32 - COLOR_HASH_BITS)]; /* Fibonacci */
        const uint32_t known = *number, slot = known % TL_COLOR_SLOTS;
        const uint32_t is_new = (slot == TL_PICK_NEW) | (color_count - known >= TL_COLOR_SLOTS) |
                                (colors[known - (known > 0)] != color);
        colors[color_count] = color;
        color_count += is_new;
        out[i] = (uint8_t)(is_new ? TL_PICK_NEW : slot);
        *number = (uint16_t)(is_new ? color_count : known);
    }
    picks->count = count;
    return color_count;
}

/* ---- Residuals ---- */

/* These two work on all four channels of a word at once (SWAR, "SIMD within a register"). Channel
 * by channel, painted art takes 14% longer to encode. */
#define LOW_BITS 0x7F7F7F7Fu /* of each channel, all but its top bit */

/* (a - b) mod 256 in each channel. The top bits are done apart, so no borrow leaves a channel. */
static inline uint32_t subtract(uint32_t a, uint32_t b) {
    return ((a | ~LOW_BITS) - (b & LOW_BITS)) ^ ((a ^ ~b) & ~LOW_BITS);
}

/* (a + b) / 2 in each channel, rounded down: the bits that both have, and half of the others. */
static inline uint32_t mean(uint32_t a, uint32_t b) {
    return (a & b) + ((a ^ b) >> 1 & LOW_BITS);
}

static inline uint32_t predict(const uint32_t *colors, size_t i, size_t width,
                               tl_pixel_encoding encoding) {
    const uint32_t left = i ? colors[i - 1] : 0;
    if (encoding == TL_ENCODING_COPIES || i < width)
        return left;
    const uint32_t above = colors[i - width];
    if (encoding == TL_ENCODING_MEAN)
        return mean(left, above);
    if (i == width)
        return above;
    return subtract(above, subtract(colors[i - width - 1], left)); /* left + above - above left */
}

/* The bytes that the four streams get for a colour. Green's is taken out of red's and blue's. */
typedef struct residual {
    uint8_t red, green, blue, alpha;
} residual;

static inline residual residual_of(uint32_t color, uint32_t prediction) {
    const uint32_t change = subtract(color, prediction), green = change >> 8;
    return (residual){(uint8_t)(change - green), (uint8_t)green, (uint8_t)((change >> 16) - green),
                      (uint8_t)(change >> 24)};
}

void put_colors(stream streams[TL_STREAM_COUNT], const tl_block_record *block,
                const uint32_t *colors) {
    uint8_t *red = streams[TL_STREAM_RED].bytes, *green = streams[TL_STREAM_GREEN].bytes;
    uint8_t *blue = streams[TL_STREAM_BLUE].bytes, *alpha = streams[TL_STREAM_ALPHA].bytes;
    const size_t count = block->colors, width = block->width;
    const tl_pixel_encoding encoding = block->encoding;
    for (size_t i = 0; i < count; i++) {
        const residual stored = residual_of(colors[i], predict(colors, i, width, encoding));
        red[i] = stored.red;
        green[i] = stored.green;
        blue[i] = stored.blue;
        alpha[i] = stored.alpha;
    }
    for (size_t i = 0; i < TL_COLOR_STREAM_COUNT; i++)
        streams[i].count = count;
}

/* ---- Estimating their size, as the Shannon entropy of a sample ---- */

enum {
    SAMPLE_STEP = 31, /* a prime, so that the samples seldom keep to a few columns */
    ONE_BIT = 16      /* sizes are in fixed point, so that every platform chooses alike */
};

/* The logarithm to base 2, exact at powers of two and a straight line between them. */
static uint32_t rough_log2(uint32_t value) {
    const uint32_t whole = 63 - leading_zeros(value);
    return whole * ONE_BIT + (value * ONE_BIT >> whole) - ONE_BIT;
}

/* What a byte value costs each time, if it makes `tally` of the samples. */
static uint32_t cost_of_value(uint32_t tally, uint32_t samples) {
    if (tally == 0 || tally == samples) /* a stream of one value is stored as one byte */
        return 0;
    if (tally * 2 > samples) /* no Huffman code is shorter */
        return ONE_BIT;
    return rough_log2(samples) - rough_log2(tally);
}

size_t estimate_color_bytes(const tl_block_record *block, const uint32_t *colors) {
    uint32_t tallies[TL_COLOR_STREAM_COUNT][256] = {{0}}, samples = 0;
    for (size_t i = 0; i < block->colors; i += SAMPLE_STEP, samples++) {
        const residual stored =
            residual_of(colors[i], predict(colors, i, block->width, block->encoding));
        tallies[TL_STREAM_RED][stored.red]++;
        tallies[TL_STREAM_GREEN][stored.green]++;
        tallies[TL_STREAM_BLUE][stored.blue]++;
        tallies[TL_STREAM_ALPHA][stored.alpha]++;
    }
    size_t cost = 0;
    for (size_t channel = 0; channel < TL_COLOR_STREAM_COUNT; channel++) {
        for (size_t value = 0; value < 256; value++) {
            const uint32_t tally = tallies[channel][value];
            cost += (size_t)tally * cost_of_value(tally, samples);
        }
    }
    return cost * SAMPLE_STEP / ONE_BIT / 8;
}
