/* Encodes a block's pixels as format/pixels.md describes. Safe on any thread. */
#ifndef TILEDC_TEXTURE_ENCODING_H
#define TILEDC_TEXTURE_ENCODING_H

#include "format/pixels.h"
#include "format/records.h"
#include "support/array.h"

/* Takes the block's sprites one after the other. Sets its encoding and colours. */
buffer encode_block(tl_block_record *block, const uint32_t *pixels);

/* Bytes being gathered, in room that is known to be enough. */
typedef struct stream {
    uint8_t *bytes;
    size_t count;
} stream;

/* Fills the streams of steps, lengths and distances. Stores the pixels that no copy gives in
 * `picked`, and gives their number. */
size_t find_copies(const tl_block_record *block, const uint32_t *pixels,
                   stream streams[TL_STREAM_COUNT], uint32_t *picked);

/* Appends the stream in its best packing. */
void pack_stream(buffer *out, stream source);

#endif
