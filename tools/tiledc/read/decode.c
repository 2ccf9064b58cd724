#include "read/decode.h"

#include "support/memory.h"
#include "values.h"

#include <limits.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* ---- Numbers ---- */

/* As in Tiled, space counts for nothing, and CSV may leave a zero out. Other programs write JSON
 * gids as reals, or as signed numbers. */
static bool decode_odd_number(const char *at, const char *end, bool is_json, uint32_t *gid) {
    char digits[32];
    size_t length = 0;
    for (; at < end && length < sizeof digits - 1; at++)
        if (!is_space(*at))
            digits[length++] = *at;
    digits[length] = '\0';
    double number = 0;
    if (at < end || strspn(digits, is_json ? "0123456789+-.eE" : "0123456789") < length)
        return false;
    if (length ? !parse_number(digits, &number) : is_json)
        return false;
    if (number < INT32_MIN || number > UINT32_MAX || number != (double)(int64_t)number)
        return false;
    *gid = (uint32_t)(int64_t)number;
    return true;
}

/* Gives the comma or the end that follows the number, or NULL if it is no gid. */
static const char *decode_number(const char *start, const char *end, bool is_json, uint32_t *gid) {
    uint64_t value = 0;
    const char *at = start;
    for (; at < end && (unsigned char)(*at - '0') <= 9 && value <= UINT32_MAX; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *gid = (uint32_t)value;
    if (at > start && value <= UINT32_MAX && at < end && *at == ',')
        return at;
    const char *comma = memchr(at, ',', (size_t)(end - at));
    at = comma ? comma : end;
    return decode_odd_number(start, at, is_json, gid) ? at : NULL;
}

#ifdef __SSE2__

enum { BLOCK_SIZE = 64, BLOCK_LOOKS_BACK = 16 };

/* The value of the last `length` of eight characters, which are digits. */
static uint64_t last_digits(const char *characters, unsigned length) {
    uint64_t word;
    memcpy(&word, characters, sizeof word);
    word &= 0x0F0F0F0F0F0F0F0Fu << (64 - 8 * length);
    word = (word * 2561) >> 8 & 0x00FF00FF00FF00FFu;
    word = (word * 6553601) >> 16 & 0x0000FFFF0000FFFFu;
    return (word * 42949672960001u) >> 32;
}

/* Decodes the numbers that end within a block, with no branch on their lengths, which are as good
 * as random. Takes only the way that Tiled writes them, and gives how many bytes that was. */
static size_t decode_block(const char *block, uint32_t *gids, size_t *count) {
    uint64_t digits = 0, commas = 0, spaces = 0;
    for (unsigned i = 0; i < BLOCK_SIZE; i += 16) {
        __m128i text = _mm_loadu_si128((const __m128i *)(const void *)(block + i));
#define WHERE(test) ((uint64_t)(unsigned)_mm_movemask_epi8(test) << i)
#define EQUAL(c) _mm_cmpeq_epi8(text, _mm_set1_epi8(c))
        digits |= WHERE(_mm_and_si128(_mm_cmpgt_epi8(text, _mm_set1_epi8('0' - 1)),
                                      _mm_cmplt_epi8(text, _mm_set1_epi8('9' + 1))));
        commas |= WHERE(EQUAL(','));
        spaces |= WHERE(_mm_or_si128(_mm_or_si128(EQUAL(' '), EQUAL('\t')),
                                     _mm_or_si128(EQUAL('\n'), EQUAL('\r'))));
    }
    if (~(digits | commas | spaces) || commas != (digits << 1 & ~digits))
        return 0;
    uint64_t starts = digits & ~(digits << 1), too_large = 0;
    size_t found = 0, used = 0;
    for (; commas; commas &= commas - 1, starts &= starts - 1) {
        unsigned end = (unsigned)__builtin_ctzll(commas);
        unsigned length = end - (unsigned)__builtin_ctzll(starts);
        uint64_t value = last_digits(block + end - 8, length < 8 ? length : 8);
        if (length > 8) {
            if (length > 10)
                return 0;
            value += last_digits(block + end - 16, length - 8) * 100000000;
            too_large |= value >> 32;
        }
        gids[found++] = (uint32_t)value;
        used = end + 1;
    }
    if (too_large)
        return 0;
    *count += found;
    return used;
}

#endif

decoded decode_numbers(bulk text, uint32_t *gids, size_t capacity) {
    const char *at = text.text, *end = at + text.length;
    size_t count = 0;
    for (;; at++, count++) {
#ifdef __SSE2__
        size_t used = at - text.text >= BLOCK_LOOKS_BACK;
        while (used && end - at >= BLOCK_SIZE && count + BLOCK_SIZE / 2 <= capacity)
            at += used = decode_block(at, gids + count, &count);
#endif
        while (at < end && is_space(*at))
            at++;
        if (at >= end)
            return (decoded){count, NULL};
        uint32_t gid;
        const char *next = decode_number(at, end, text.is_array, &gid);
        if (!next)
            return (decoded){count, at};
        if (count < capacity)
            gids[count] = gid;
        at = next;
    }
}

/* ---- Base64 ---- */

enum { NO_DIGIT = 0xFF };

#define DIGIT(c)                                                                                   \
    (uint8_t)((c) >= 'A' && (c) <= 'Z'   ? (c) - 'A'                                               \
              : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26                                          \
              : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52                                          \
              : (c) == '+'               ? 62                                                      \
              : (c) == '/'               ? 63                                                      \
                                         : NO_DIGIT)
#define DIGITS_4(c) DIGIT(c), DIGIT((c) + 1), DIGIT((c) + 2), DIGIT((c) + 3)
#define DIGITS_16(c) DIGITS_4(c), DIGITS_4((c) + 4), DIGITS_4((c) + 8), DIGITS_4((c) + 12)
#define DIGITS_64(c) DIGITS_16(c), DIGITS_16((c) + 16), DIGITS_16((c) + 32), DIGITS_16((c) + 48)

static const uint8_t base64_digits[256] = {DIGITS_64(0), DIGITS_64(64), DIGITS_64(128),
                                           DIGITS_64(192)};

decoded decode_base64(bulk text, uint8_t *bytes, size_t capacity) {
    const uint8_t *at = (const uint8_t *)text.text, *end = at + text.length;
    size_t count = 0;
    uint32_t pending = 0, bits = 0;
    for (;; at++) {
        for (; !bits && end - at >= 4 && count + 3 <= capacity; at += 4, count += 3) {
            uint32_t a = base64_digits[at[0]], b = base64_digits[at[1]];
            uint32_t c = base64_digits[at[2]], d = base64_digits[at[3]];
            if ((a | b | c | d) == NO_DIGIT)
                break;
            uint32_t group = a << 18 | b << 12 | c << 6 | d;
            bytes[count] = (uint8_t)(group >> 16);
            bytes[count + 1] = (uint8_t)(group >> 8);
            bytes[count + 2] = (uint8_t)group;
        }
        if (at == end)
            return (decoded){count, NULL};
        if (base64_digits[*at] == NO_DIGIT) {
            bool escapes_slash = *at == '\\' && end - at > 1 && at[1] == '/'; /* as JSON may */
            if (!is_space((char)*at) && *at != '=' && !escapes_slash)
                return (decoded){count, (const char *)at};
            continue;
        }
        pending = pending << 6 | base64_digits[*at];
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            if (count < capacity)
                bytes[count] = (uint8_t)(pending >> bits);
            count++;
        }
    }
}

/* ---- Compression ---- */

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
