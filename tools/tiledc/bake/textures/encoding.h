/* The pixel encoder. format/pixels.md is the specification, and runtime/draw/unpack.c, the decoder,
 * opens with an overview. Every call is safe on any thread.
 *
 * A pixel or colour is a word with red in its lowest byte, then green, blue and alpha. */
#ifndef TILEDC_TEXTURE_ENCODING_H
#define TILEDC_TEXTURE_ENCODING_H

#include "format/pixels.h"
#include "format/records.h"
#include "support/array.h"

/* Takes the block's sprites one after the other, and gives its bytes. Sets its `encoding` and
 * `colors`. */
buffer encode_block(tl_block_record *block, const uint32_t *pixels);

/* ---- Its stages ---- */

/* Bytes being gathered. There is room for one a pixel, which no stream exceeds. */
typedef struct stream {
    uint8_t *bytes;
    size_t count;
} stream;

/* copies.c: fills the streams of steps, lengths and distances. Stores the pixels that no copy
 * gives in `literals`, and gives their number. */
size_t find_copies(const tl_block_record *block, const uint32_t *pixels,
                   stream streams[TL_STREAM_COUNT], uint32_t *literals);

/* colors.c: fills the stream of picks from `count` literals. Moves the colours that must be stored
 * to the front of `literals`, and gives their number. */
size_t put_picks(stream *picks, uint32_t *literals, size_t count);

/* colors.c: fills the four colour streams, in the block's encoding, from its `colors` colours. */
void put_colors(stream streams[TL_STREAM_COUNT], const tl_block_record *block,
                const uint32_t *colors);

/* colors.c: guesses how many bytes those streams would pack to. */
size_t estimate_color_bytes(const tl_block_record *block, const uint32_t *colors);

/* huffman.c: appends the stream in its best packing. */
void pack_stream(buffer *out, stream source);

#endif
