/* Decompresses cells with libdeflate or zstd. Their number is known, so each stream is one call
 * into a buffer of exactly that size, and no stream can make more. */
#include "read/syntax/decode.h"

#include "support/memory.h"

#include <libdeflate.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

struct unpacker {
    struct libdeflate_decompressor *deflate;
    ZSTD_DCtx *zstd;
    cleanup *release;
};

static const char too_many[] = "holds too many cells", too_few[] = "holds too few cells";

static void release_unpacker(void *opened) {
    unpacker *state = opened;
    libdeflate_free_decompressor(state->deflate);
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

/* As in Tiled, a stream is zlib or gzip by its first bytes, whichever its layer says. */
static const char *unpack_zlib(unpacker *state, const buffer *packed, void *bytes, size_t size) {
    if (!state->deflate && !(state->deflate = libdeflate_alloc_decompressor()))
        fail_for_memory();
    const bool is_gzip = packed->count >= 2 && !memcmp(packed->items, "\x1F\x8B", 2);
    size_t used, got;
    const enum libdeflate_result result =
        (is_gzip ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex)(
            state->deflate, packed->items, packed->count, bytes, size, &used, &got);
    if (result == LIBDEFLATE_SUCCESS)
        return got < size ? too_few : used < packed->count ? "has bytes after its end" : NULL;
    return result == LIBDEFLATE_INSUFFICIENT_SPACE ? too_many : "is damaged, or is cut short";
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
