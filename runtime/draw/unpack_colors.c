/* Rebuilds a block's colours from their residuals: how each differs from a prediction.
 *
 * The prediction is the colour before, or for painted art one made from the neighbouring pixels,
 * like PNG's Average filter or the gradient predictor of lossless JPEG. Channels tend to change
 * together, so green's residual has also been taken from red's and blue's (WebP's "subtract
 * green"). All arithmetic is by channel, modulo 256:
 *
 *     prediction (100, 50, 20, 255), streams (1, 10, 0, 0)  ->  colour (111, 60, 30, 255)
 *
 * The two helpers below work on all four channels of a word at once (SWAR, "SIMD within a
 * register"). Channel by channel, painted art takes a fifth longer to unpack. */
#include "unpack.h"

#define COLORS_LOW_BITS 0x7F7F7F7Fu /* of each channel, all but its top bit */

/* (a + b) mod 256 in each channel. The top bits are added apart, so no carry leaves a channel. */
static inline uint32_t colors_add(uint32_t a, uint32_t b) {
    return ((a & COLORS_LOW_BITS) + (b & COLORS_LOW_BITS)) ^ ((a ^ b) & ~COLORS_LOW_BITS);
}

/* (a + b) / 2 in each channel, rounded down: the bits that both have, and half of the others. */
static inline uint32_t colors_mean(uint32_t a, uint32_t b) {
    return (a & b) + ((a ^ b) >> 1 & COLORS_LOW_BITS);
}

typedef struct colors_streams {
    const uint8_t *red, *green, *blue, *alpha;
} colors_streams;

static inline uint32_t colors_residual(const colors_streams *streams, size_t i) {
    const uint32_t green = streams->green[i];
    const uint32_t red = (streams->red[i] + green) % 256, blue = (streams->blue[i] + green) % 256;
    return red | green << 8 | blue << 16 | (uint32_t)streams->alpha[i] << 24;
}

void tl_i_unpack_colors(const tl_i_unpacking *block, uint32_t *colors) {
    const colors_streams streams = {
        block->streams[TL_STREAM_RED].at, block->streams[TL_STREAM_GREEN].at,
        block->streams[TL_STREAM_BLUE].at, block->streams[TL_STREAM_ALPHA].at};
    const size_t count = block->color_count, width = block->width;

    /* A list of colours, like the first row of pixels, has nothing above it. */
    const size_t first_row = block->encoding == TL_ENCODING_COPIES ? count : width;
    uint32_t left = 0;
    for (size_t i = 0; i < first_row; i++)
        colors[i] = left = colors_add(left, colors_residual(&streams, i));

    if (block->encoding == TL_ENCODING_MEAN) {
        for (size_t i = first_row; i < count; i++) {
            const uint32_t prediction = colors_mean(left, colors[i - width]);
            colors[i] = left = colors_add(prediction, colors_residual(&streams, i));
        }
    } else if (block->encoding == TL_ENCODING_SLOPE) {
        /* left + above - above left is above + rise, where rise is how the pixel before differed
         * from the one above it. */
        uint32_t rise = 0;
        for (size_t i = first_row; i < count; i++) {
            rise = colors_add(rise, colors_residual(&streams, i));
            colors[i] = colors_add(colors[i - width], rise);
        }
    }
}

void tl_i_premultiply(uint32_t *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t color = colors[i], alpha = color >> 24;
        if (alpha == 255)
            continue;
        /* Adding 127 rounds to the nearest. */
        const uint32_t red = ((color & 0xFF) * alpha + 127) / 255;
        const uint32_t green = ((color >> 8 & 0xFF) * alpha + 127) / 255;
        const uint32_t blue = ((color >> 16 & 0xFF) * alpha + 127) / 255;
        colors[i] = red | green << 8 | blue << 16 | alpha << 24;
    }
}
