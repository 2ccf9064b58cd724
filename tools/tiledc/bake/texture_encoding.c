/* Turns a block's pixels into streams, and chooses its encoding. */
#include "bake/texture_encoding.h"

#include "support/memory.h"

#include <stdbool.h>
#include <string.h>

enum { COLOR_INDEX_BITS = 13 };

/* Subtracts each byte by itself. */
static uint32_t subtract(uint32_t a, uint32_t b) {
    return ((a | 0x80808080u) - (b & 0x7F7F7F7Fu)) ^ ((a ^ ~b) & 0x80808080u);
}

/* Each colour is predicted by the one before, and from index `above` on also by that many back. */
static void put_colors(stream *streams, const uint32_t *colors, size_t count, size_t above) {
    uint8_t *red = streams[TL_STREAM_RED].bytes, *green = streams[TL_STREAM_GREEN].bytes;
    uint8_t *blue = streams[TL_STREAM_BLUE].bytes, *alpha = streams[TL_STREAM_ALPHA].bytes;
    uint32_t guess = 0;
    for (size_t i = 0; i < count; guess = colors[i++]) {
        if (i >= above)
            guess = (guess & colors[i - above]) + ((guess ^ colors[i - above]) >> 1 & 0x7F7F7F7Fu);
        const uint32_t change = subtract(colors[i], guess);
        red[i] = (uint8_t)(change - (change >> 8));
        green[i] = (uint8_t)(change >> 8);
        blue[i] = (uint8_t)((change >> 16) - (change >> 8));
        alpha[i] = (uint8_t)(change >> 24);
    }
    for (size_t i = TL_STREAM_RED; i <= TL_STREAM_ALPHA; i++)
        streams[i].count = count;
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

buffer encode_block(tl_block_record *block, const uint32_t *pixels) {
    const size_t count = (size_t)block->width * block->height * block->count;
    const size_t room = count * (sizeof(uint32_t) + TL_STREAM_COUNT);
    uint32_t *picked = allocate_dirty(room, 1);
    stream streams[TL_STREAM_COUNT];
    for (size_t i = 0; i < TL_STREAM_COUNT; i++)
        streams[i] = (stream){(uint8_t *)(picked + count) + i * count, 0};

    const size_t picks = find_copies(block, pixels, streams, picked);
    const size_t colors = put_picks(&streams[TL_STREAM_PICKS], picked, picks);
    put_colors(streams, picked, colors, colors);
    buffer out = pack_streams(streams, TL_STREAM_COUNT);
    block->encoding = TL_ENCODING_COPIES;
    block->colors = (uint32_t)colors;

    if (colors > count / 3) {
        put_colors(streams, pixels, count, block->width);
        buffer smooth = pack_streams(streams, TL_STREAM_PICKS);
        if (smooth.count < out.count) {
            discard(out.items, out.capacity);
            out = smooth;
            block->encoding = TL_ENCODING_SMOOTH;
            block->colors = (uint32_t)count;
        } else {
            discard(smooth.items, smooth.capacity);
        }
    }
    discard(picked, room);
    return out;
}
