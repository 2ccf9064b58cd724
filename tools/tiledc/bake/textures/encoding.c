/* Chooses a block's encoding, and runs the encoder's stages:
 *
 *     TL_ENCODING_COPIES      pixels -> copies -> picks -> colour residuals -> Huffman codes
 *     _MEAN and _SLOPE        pixels --------------------> colour residuals -> Huffman codes
 *
 * Copies suit pixel art, and are always tried. If they pack badly the art is probably painted, and
 * the more promising predictor is tried too. */
#include "bake/textures/encoding.h"

#include "support/memory.h"

enum {
    GOOD_PIXELS_A_BYTE = 3,   /* copies that do this well end the search */
    PREDICTION_MUST_SAVE = 16 /* one part in so many, since it is slower to unpack */
};

static size_t count_pixels(const tl_block_record *block) {
    return (size_t)block->width * block->height * block->count;
}

static buffer pack_streams(const stream *streams, size_t count) {
    buffer out = {0};
    for (size_t i = 0; i < count; i++)
        pack_stream(&out, streams[i]);
    return out;
}

static buffer encode_by_copies(tl_block_record *block, const uint32_t *pixels, stream *streams,
                               uint32_t *literals) {
    const size_t literal_count = find_copies(block, pixels, streams, literals);
    block->encoding = TL_ENCODING_COPIES;
    block->colors = (uint32_t)put_picks(&streams[TL_STREAM_PICKS], literals, literal_count);
    put_colors(streams, block, literals);
    return pack_streams(streams, TL_STREAM_COUNT);
}

static tl_block_record predicted_block(const tl_block_record *block, tl_pixel_encoding encoding) {
    tl_block_record predicted = *block;
    predicted.encoding = (uint8_t)encoding;
    predicted.colors = (uint32_t)count_pixels(block);
    return predicted;
}

/* Replaces `*block` and `*best` if a predictor does well enough. */
static void try_predicting(tl_block_record *block, const uint32_t *pixels, stream *streams,
                           buffer *best) {
    const tl_block_record mean = predicted_block(block, TL_ENCODING_MEAN);
    const tl_block_record slope = predicted_block(block, TL_ENCODING_SLOPE);
    const size_t mean_bytes = estimate_color_bytes(&mean, pixels);
    const size_t slope_bytes = estimate_color_bytes(&slope, pixels);
    const size_t goal = best->count - best->count / PREDICTION_MUST_SAVE;
    if (mean_bytes >= goal && slope_bytes >= goal)
        return;

    const tl_block_record *candidate = mean_bytes < slope_bytes ? &mean : &slope;
    put_colors(streams, candidate, pixels);
    const buffer packed = pack_streams(streams, TL_COLOR_STREAM_COUNT);
    if (packed.count >= goal) {
        discard(packed.items, packed.capacity);
        return;
    }
    discard(best->items, best->capacity);
    *best = packed;
    *block = *candidate;
}

buffer encode_block(tl_block_record *block, const uint32_t *pixels) {
    /* One allocation holds the literals, and then each stream. */
    const size_t count = count_pixels(block);
    const size_t room = count * (sizeof(uint32_t) + TL_STREAM_COUNT);
    uint32_t *literals = allocate_dirty(room, 1);
    stream streams[TL_STREAM_COUNT];
    for (size_t i = 0; i < TL_STREAM_COUNT; i++)
        streams[i] = (stream){(uint8_t *)(literals + count) + i * count, 0};

    buffer best = encode_by_copies(block, pixels, streams, literals);
    if (best.count > count / GOOD_PIXELS_A_BYTE)
        try_predicting(block, pixels, streams, &best);
    discard(literals, room);
    return best;
}
