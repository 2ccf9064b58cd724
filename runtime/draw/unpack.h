/* The stages of the pixel decoder. unpack.c explains the codec, and calls them in this order.
 *
 * A pixel or colour is a word with red in its lowest byte, then green, blue and alpha. */
#ifndef TL_DRAW_UNPACK_H
#define TL_DRAW_UNPACK_H

#include "../../format/pixels.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes still to be read: at <= end. */
typedef struct tl_i_bytes {
    const uint8_t *at, *end;
} tl_i_bytes;

static inline size_t tl_i_bytes_left(const tl_i_bytes *bytes) {
    return (size_t)(bytes->end - bytes->at);
}

/* Spare pixels around those of a block. A copy may read and write a little past its end. */
enum { TL_I_PIXEL_MARGIN = 24 };

/* A block that is being unpacked. */
typedef struct tl_i_unpacking {
    tl_pixel_encoding encoding;
    size_t width, height; /* of a sprite; neither is 0 */
    size_t color_count;   /* the length of each of the four colour streams */
    size_t pixel_count;   /* of all its sprites */
    tl_i_bytes streams[TL_STREAM_COUNT];
    uint32_t *pixels; /* the sprites one after the other, each by row; then two margins */
} tl_i_unpacking;

/* Unpacks the stream at the start of `from` to `out`, and moves past it. Gives the end of its
 * bytes, or NULL if it is damaged or they would pass `limit`. May read TL_PIXELS_PADDING bytes past
 * the end of `from`, and write TL_BYTES_PER_TURN past the end that it gives. */
uint8_t *tl_i_unpack_stream(tl_i_bytes *from, uint8_t *out, const uint8_t *limit);

/* Turns the four colour streams into the block's `color_count` colours. */
void tl_i_unpack_colors(const tl_i_unpacking *block, uint32_t *colors);
void tl_i_premultiply(uint32_t *colors, size_t count);

/* For TL_ENCODING_COPIES: fills the block's pixels from its picks and steps. The colours must end
 * at tl_i_colors_end(). False if the block is damaged. */
bool tl_i_unpack_copies(const tl_i_unpacking *block);

static inline uint32_t *tl_i_colors_end(const tl_i_unpacking *block) {
    return block->pixels + block->pixel_count + TL_I_PIXEL_MARGIN;
}

#endif
