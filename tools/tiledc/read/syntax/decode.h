/* The encodings of cells and embedded images. */
#ifndef TILEDC_DECODE_H
#define TILEDC_DECODE_H

#include "read/syntax/node.h"

typedef struct decoded {
    size_t count;    /* of the gids or bytes in the text, of which only those that fit are stored */
    const char *bad; /* where the text stops making sense, or NULL */
    const char *rounded; /* the first number that had a fraction, or NULL */
} decoded;

/* Numbers between commas, from CSV or a JSON array. */
decoded decode_numbers(bulk text, uint32_t *gids, size_t capacity);

decoded decode_base64(bulk text, uint8_t *bytes, size_t capacity);

static inline size_t base64_capacity(bulk text) {
    return text.length / 4 * 3 + 2;
}

typedef enum compression {
    COMPRESSION_NONE,
    COMPRESSION_ZLIB,
    COMPRESSION_GZIP,
    COMPRESSION_ZSTD
} compression;

/* Keeps the libraries' state from one stream to the next. One thread may use it. */
typedef struct unpacker unpacker;
unpacker *open_unpacker(void);
void close_unpacker(unpacker *state);

/* Gives NULL if the stream holds exactly `size` bytes, or else what is wrong with it. */
const char *unpack(unpacker *state, compression method, const buffer *packed, void *bytes,
                   size_t size);

#endif
