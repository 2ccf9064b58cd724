/* The streams of bytes that a block is made of. */
#ifndef TL_DRAW_UNPACK_H
#define TL_DRAW_UNPACK_H

#include "../../format/pixels.h"

#include <stdint.h>

typedef struct tl_i_bytes {
    const uint8_t *at, *end;
} tl_i_bytes;

/* Unpacks the stream at the start of `from`, and moves past it. Reads up to TL_PIXELS_PADDING bytes
 * past the end, and writes up to TL_CODE_TURN past the stream's. Gives that end, or NULL if the
 * stream is damaged or would pass `limit`. */
uint8_t *tl_i_unpack_stream(tl_i_bytes *from, uint8_t *out, const uint8_t *limit);

#endif
