/* Decompresses cells with zlib or zstd. Their number is known, so each stream is one call into a
 * buffer of exactly that size, and no stream can make more. */
#include "read/syntax/decode.h"

#include "support/memory.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

struct unpacker {
    z_stream zlib;
    bool has_zlib;
    ZSTD_DCtx *zstd;
    cleanup *release;
};

static const char too_many[] = "holds too many cells", too_few[] = "holds too few cells";

static void release_unpacker(void *opened) {
    unpacker *state = opened;
    if (state->has_zlib)
        inflateEnd(&state->zlib);
    ZSTD_freeDCtx(state->zstd);
}

unpacker *open_unpacker(void) {
    unpacker *state = NEW(unpacker);
    state->release = add_cleanup(release_unpacker, state);
    return state;
}

void close_unpacker(unpacker *state) {
    run_cleanup(state->release);
}

static const char *unpack_zlib(unpacker *state, const buffer *packed, void *bytes, size_t size) {
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    z_stream *stream = &state->zlib;
    if (size > UINT_MAX || packed->count > UINT_MAX)
        return "is too large for zlib";
    if ((state->has_zlib ? inflateReset(stream) : inflateInit2(stream, ZLIB_OR_GZIP)) != Z_OK)
        fail_for_memory();
    state->has_zlib = true;
    stream->next_in = packed->items;
    stream->avail_in = (uInt)packed->count;
    stream->next_out = bytes;
    stream->avail_out = (uInt)size;
    int status = inflate(stream, Z_FINISH);
    if (status == Z_STREAM_END)
        return stream->avail_out ? too_few : stream->avail_in ? "has bytes after its end" : NULL;
    if (status == Z_BUF_ERROR)
        return stream->avail_in ? too_many : "is cut short";
    return format_text("is damaged: %s", stream->msg ? stream->msg : zError(status));
}

static const char *unpack_zstd(unpacker *state, const buffer *packed, void *bytes, size_t size) {
    if (!state->zstd && !(state->zstd = ZSTD_createDCtx()))
        fail_for_memory();
    size_t got = ZSTD_decompressDCtx(state->zstd, bytes, size, packed->items, packed->count);
    if (!ZSTD_isError(got))
        return got < size ? too_few : NULL;
    if (ZSTD_getErrorCode(got) == ZSTD_error_dstSize_tooSmall)
        return too_many;
    return format_text("is damaged: %s", ZSTD_getErrorName(got));
}

const char *unpack(unpacker *state, compression method, const buffer *packed, void *bytes,
                   size_t size) {
    return (method == COMPRESSION_ZSTD ? unpack_zstd : unpack_zlib)(state, packed, bytes, size);
}
