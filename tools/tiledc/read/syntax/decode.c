#include "read/syntax/decode.h"

#include "support/memory.h"
#include "values.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#if defined(__SSE2__) || defined(_M_X64)
#define HAS_SSE2
#include <emmintrin.h>
#endif

/* ---- Numbers ---- */

/* A number that is not plain digits before a comma. As in Tiled, space counts for nothing, and CSV
 * may leave a zero out. Other programs write JSON gids as reals, signed numbers or strings. */
static bool decode_unusual_number(const char *at, const char *end, bool is_json, double *number) {
    char kept[32], *digits = kept;
    size_t length = 0;
    for (; at < end && length < sizeof kept - 1; at++)
        if (!is_space(*at))
            kept[length++] = *at;
    if (is_json && length >= 2 && kept[0] == '"' && kept[length - 1] == '"') {
        digits++;
        length -= 2;
    }
    digits[length] = '\0';
    *number = 0;
    if (at < end || strspn(digits, is_json ? "0123456789+-.eE" : "0123456789") < length)
        return false;
    if (length == 0)
        return !is_json;
    return parse_number(digits, number) && *number >= INT32_MIN && *number <= UINT32_MAX;
}

/* Gives the comma or the end that follows the number, or NULL if it is no gid. */
static const char *decode_number(const char *start, const char *end, bool is_json, uint32_t *gid,
                                 const char **rounded) {
    uint64_t value = 0;
    const char *at = start;
    for (; at < end && *at >= '0' && *at <= '9' && value <= UINT32_MAX; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *gid = (uint32_t)value;
    if (at > start && value <= UINT32_MAX && at < end && *at == ',')
        return at;
    const char *comma = at < end ? memchr(at, ',', (size_t)(end - at)) : NULL;
    at = comma ? comma : end;
    double number;
    if (!decode_unusual_number(start, at, is_json, &number))
        return NULL;
    if (number != round(number) && !*rounded)
        *rounded = start;
    *gid = (uint32_t)llround(number);
    return at;
}

#ifdef HAS_SSE2

/* A block is decoded with no branch on the lengths of its numbers, which are as good as random. It
 * may read a little before its text, and write a little after its gids. */
enum { BLOCK_SIZE = 64, BLOCK_LOOKS_BACK = 16, BLOCK_GIDS = BLOCK_SIZE / 2 };

/* A bit for each byte of a block. */
typedef struct block_masks {
    uint64_t digits, commas, spaces;
} block_masks;

static inline __m128i load_16(const void *bytes) {
    return _mm_loadu_si128(bytes);
}

static inline uint64_t mask_of(__m128i test) {
    return (unsigned)_mm_movemask_epi8(test);
}

static inline __m128i equal_to(__m128i text, char c) {
    return _mm_cmpeq_epi8(text, _mm_set1_epi8(c));
}

static block_masks classify(const char *block) {
    block_masks masks = {0};
    for (int i = BLOCK_SIZE - 16; i >= 0; i -= 16) {
        __m128i text = load_16(block + i);
        __m128i lowered = _mm_add_epi8(text, _mm_set1_epi8(0x80 - '0'));
        __m128i blank = _mm_or_si128(equal_to(text, ' '), equal_to(text, '\t'));
        __m128i line_end = _mm_or_si128(equal_to(text, '\n'), equal_to(text, '\r'));
        masks.digits =
            masks.digits << 16 | mask_of(_mm_cmplt_epi8(lowered, _mm_set1_epi8(INT8_MIN + 10)));
        masks.commas = masks.commas << 16 | mask_of(equal_to(text, ','));
        masks.spaces = masks.spaces << 16 | mask_of(_mm_or_si128(blank, line_end));
    }
    return masks;
}

/* Turns each word from four characters into the value of the digits that end them. */
static void convert_words(uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i += 4) {
        __m128i text = load_16(words + i);
        __m128i before = _mm_cmplt_epi8(text, _mm_set1_epi8('0'));
        before = _mm_or_si128(before, _mm_srli_epi32(before, 8));
        before = _mm_or_si128(before, _mm_srli_epi32(before, 16));
        __m128i digits = _mm_andnot_si128(before, _mm_and_si128(text, _mm_set1_epi8(0x0F)));
        __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
        _mm_storeu_si128((void *)(words + i), _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100)));
    }
}

/* The value of the `length` digits before `end`: 1 to 8 of them. */
static uint64_t digits_before(const char *end, unsigned length) {
    uint64_t word;
    memcpy(&word, end - 8, sizeof word);
    word &= 0x0F0F0F0F0F0F0F0Fu << (64 - 8 * length);
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FFu;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFFu;
    return (word * (10000ull << 32 | 1)) >> 32;
}

/* Decodes again the numbers of more than four digits. False if one is no gid. */
static bool mend_long_numbers(const char *block, block_masks masks, uint64_t long_ends,
                              const uint8_t *index_at, uint32_t *gids) {
    for (; long_ends; long_ends &= long_ends - 1) {
        unsigned end = trailing_zeros(long_ends);
        unsigned length = leading_zeros(~(masks.digits << (64 - end)));
        if (length > 10)
            return false;
        uint64_t value = digits_before(block + end, length < 8 ? length : 8);
        if (length > 8)
            value += digits_before(block + end - 8, length - 8) * 100000000;
        if (value > UINT32_MAX)
            return false;
        gids[index_at[end]] = (uint32_t)value;
    }
    return true;
}

/* Decodes the numbers that end within a block, if they are written as Tiled writes them, and gives
 * how many bytes that was. No digit may come right before the block. */
static size_t decode_block(const char *block, uint32_t *gids, size_t *count) {
    block_masks masks = classify(block);
    uint64_t digits = masks.digits;
    if (~(digits | masks.commas | masks.spaces) || masks.commas != (digits << 1 & ~digits) ||
        !masks.commas)
        return 0;
    uint8_t index_at[BLOCK_SIZE];
    size_t found = 0;
    for (uint64_t rest = masks.commas; rest; rest &= rest - 1, found++) {
        size_t end = trailing_zeros(rest);
        memcpy(&gids[found], block + end - 4, 4);
        index_at[end] = (uint8_t)found;
    }
    convert_words(gids, found);
    uint64_t long_ends = masks.commas & digits << 2 & digits << 3 & digits << 4 & digits << 5;
    if (!mend_long_numbers(block, masks, long_ends, index_at, gids))
        return 0;
    *count += found;
    return BLOCK_SIZE - leading_zeros(masks.commas);
}

#endif

decoded decode_numbers(bulk text, uint32_t *gids, size_t capacity) {
    const char *at = text.text, *end = at + text.length, *rounded = NULL;
    size_t count = 0;
    for (;; at++, count++) {
#ifdef HAS_SSE2
        size_t used = at - text.text >= BLOCK_LOOKS_BACK;
        while (used && end - at >= BLOCK_SIZE && count + BLOCK_GIDS <= capacity)
            at += used = decode_block(at, gids + count, &count);
#endif
        while (at < end && is_space(*at))
            at++;
        if (at == end)
            return (decoded){count, NULL, rounded};
        uint32_t gid;
        const char *next = decode_number(at, end, text.is_array, &gid, &rounded);
        if (!next)
            return (decoded){count, at, rounded};
        if (count < capacity)
            gids[count] = gid;
        if (next == end)
            return (decoded){count + 1, NULL, rounded};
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
            return (decoded){.count = count};
        if (base64_digits[*at] == NO_DIGIT) {
            bool escapes_slash = *at == '\\' && end - at > 1 && at[1] == '/'; /* as JSON may */
            if (!is_space((char)*at) && *at != '=' && !escapes_slash)
                return (decoded){.count = count, .bad = (const char *)at};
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
