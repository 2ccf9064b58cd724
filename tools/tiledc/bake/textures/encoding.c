/* Turns a block's pixels into streams, and chooses its encoding. */
#include "bake/textures/encoding.h"

#include "support/memory.h"

#include <string.h>

enum { COLOR_INDEX_BITS = 13, SAMPLE_STEP = 31 };

/* Subtracts each byte by itself. */
static uint32_t subtract(uint32_t a, uint32_t b) {
    return ((a | 0x80808080u) - (b & 0x7F7F7F7Fu)) ^ ((a ^ ~b) & 0x80808080u);
}

/* What is stored for a colour: how it differs from its prediction, with green taken out of red and
 * blue. */
static inline uint32_t residue(const uint32_t *colors, size_t i, size_t width, int encoding) {
    uint32_t guess = i ? colors[i - 1] : 0;
    if (encoding != TL_ENCODING_COPIES && i >= width) {
        const uint32_t above = colors[i - width];
        if (encoding == TL_ENCODING_MEAN)
            guess = (guess & above) + ((guess ^ above) >> 1 & 0x7F7F7F7Fu);
        else
            guess = i > width ? subtract(above, subtract(colors[i - width - 1], guess)) : above;
    }
    const uint32_t change = subtract(colors[i], guess);
    return subtract(change, (change >> 8 & 255) * 0x10001u);
}

static void put_colors(stream *streams, const uint32_t *colors, const tl_block_record *block) {
    uint8_t *red = streams[TL_STREAM_RED].bytes, *green = streams[TL_STREAM_GREEN].bytes;
    uint8_t *blue = streams[TL_STREAM_BLUE].bytes, *alpha = streams[TL_STREAM_ALPHA].bytes;
    const size_t count = block->colors, width = block->width;
    const int encoding = block->encoding;
    for (size_t i = 0; i < count; i++) {
        const uint32_t stored = residue(colors, i, width, encoding);
        red[i] = (uint8_t)stored;
        green[i] = (uint8_t)(stored >> 8);
        blue[i] = (uint8_t)(stored >> 16);
        alpha[i] = (uint8_t)(stored >> 24);
    }
    for (size_t i = TL_STREAM_RED; i <= TL_STREAM_ALPHA; i++)
        streams[i].count = count;
}

/* Sixteen times the logarithm to base 2, roughly, and alike on every platform. */
static uint32_t logarithm(uint32_t value) {
    const uint32_t whole = 31 - (uint32_t)__builtin_clz(value);
    return whole * 16 + (value * 16 >> whole) % 16;
}

/* Guesses a predicting encoding's bytes from a sample. A code spends at least a bit on a byte. */
static size_t estimate_size(const uint32_t *pixels, size_t count, size_t width, int encoding) {
    uint32_t tallies[4][256] = {{0}}, samples = 0;
    for (size_t i = 0; i < count; i += SAMPLE_STEP, samples++) {
        const uint32_t stored = residue(pixels, i, width, encoding);
        for (size_t channel = 0; channel < 4; channel++)
            tallies[channel][stored >> channel * 8 & 255]++;
    }
    size_t sixteenths = 0; /* of a bit */
    for (size_t i = 0; i < (size_t)4 * 256; i++) {
        const uint32_t tally = tallies[i / 256][i % 256];
        if (tally && tally < samples)
            sixteenths +=
                (size_t)tally * (tally * 2 > samples ? 16 : logarithm(samples) - logarithm(tally));
    }
    return sixteenths * SAMPLE_STEP / 16 / 8;
}

/* Moves the colours that must be stored to the front of `picked`, and gives their number. */
static size_t put_picks(stream *picks, uint32_t *picked, size_t count) {
    uint16_t numbers[1 << COLOR_INDEX_BITS] = {0}; /* of a colour with this hash, from 1 */
    uint8_t *out = picks->bytes;
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t color = picked[i];
        uint16_t *number = &numbers[color * 0x9E3779B1u >> (32 - COLOR_INDEX_BITS)];
        if (*number % 256 && known - *number < 256 && picked[*number - 1] == color) {
            out[i] = (uint8_t)*number;
        } else {
            out[i] = 0;
            picked[known++] = color;
            *number = (uint16_t)known;
        }
    }
    picks->count = count;
    return known;
}

static buffer pack_streams(const stream *streams, size_t count) {
    buffer out = {0};
    for (size_t i = 0; i < count; i++)
        pack_stream(&out, streams[i]);
    return out;
}

/* Predicting is slower to unpack, so it must save a sixteenth. */
static void try_predicting(tl_block_record *block, const uint32_t *pixels, stream *streams,
                           buffer *out) {
    const size_t count = (size_t)block->width * block->height * block->count;
    const size_t by_mean = estimate_size(pixels, count, block->width, TL_ENCODING_MEAN);
    const size_t by_slope = estimate_size(pixels, count, block->width, TL_ENCODING_SLOPE);
    const size_t goal = out->count - out->count / 16;
    if (by_mean >= goal && by_slope >= goal)
        return;
    tl_block_record other = *block;
    other.encoding = by_mean < by_slope ? TL_ENCODING_MEAN : TL_ENCODING_SLOPE;
    other.colors = (uint32_t)count;
    put_colors(streams, pixels, &other);
    buffer loser = pack_streams(streams, TL_STREAM_PICKS);
    if (loser.count < goal) {
        const buffer winner = loser;
        loser = *out;
        *out = winner;
        *block = other;
    }
    discard(loser.items, loser.capacity);
}

buffer encode_block(tl_block_record *block, const uint32_t *pixels) {
    const size_t count = (size_t)block->width * block->height * block->count;
    const size_t room = count * (sizeof(uint32_t) + TL_STREAM_COUNT);
    uint32_t *picked = allocate_dirty(room, 1);
    stream streams[TL_STREAM_COUNT];
    for (size_t i = 0; i < TL_STREAM_COUNT; i++)
        streams[i] = (stream){(uint8_t *)(picked + count) + i * count, 0};

    const size_t picks = find_copies(block, pixels, streams, picked);
    block->encoding = TL_ENCODING_COPIES;
    block->colors = (uint32_t)put_picks(&streams[TL_STREAM_PICKS], picked, picks);
    put_colors(streams, picked, block);
    buffer out = pack_streams(streams, TL_STREAM_COUNT);
    if (out.count > count / 3)
        try_predicting(block, pixels, streams, &out);
    discard(picked, room);
    return out;
}
