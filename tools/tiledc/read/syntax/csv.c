/* Decodes gids from decimal numbers between commas: CSV, or the inside of a JSON array.
 *
 * decode_number() reads one number, however it is spelled, and is all that is needed. On x86-64,
 * text as Tiled writes it is first offered to decode_block(), which reads 64 bytes at a time with
 * SIMD. Both give the same gids, and only the first finds errors.
 */
#include "read/syntax/decode.h"

#include <math.h>
#include <string.h>

#if defined(__SSE2__) || defined(_M_X64)
#define HAS_SSE2
#include <emmintrin.h>
#endif

/* ---- One number ---- */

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

/* ---- A block of numbers ---- */

/* The lengths of gids are as good as random, so a loop over digits mispredicts a branch for nearly
 * each. A block has no branch on them, which makes a large map compile 1.5 times as fast:
 *
 *   text     12,7,305,              1. Bit masks mark its digits, commas and spaces.
 *   words    "..12" "12,7" ",305"   2. The four bytes before each comma are copied to its gid.
 *   digits    0012   0007   0305    3. In each, all up to the last byte that is no digit becomes 0.
 *   gids        12      7    305    4. Multiplications add up the digits, four gids at once.
 *
 * The few numbers of more than four digits are then decoded again. A block may read a little before
 * its text, and write a little after its gids. */
enum { BLOCK_SIZE = 64, BLOCK_LOOKS_BACK = 16, BLOCK_GIDS = BLOCK_SIZE / 2 };

/* A bit for each byte of a block; bit 0 is its first. */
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
        /* SSE2 compares signed bytes, so '0' to '9' are moved to the ten lowest values. */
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
        /* Marks each byte that is no digit, then spreads the mark to the bytes before it. */
        __m128i before = _mm_cmplt_epi8(text, _mm_set1_epi8('0'));
        before = _mm_or_si128(before, _mm_srli_epi32(before, 8));
        before = _mm_or_si128(before, _mm_srli_epi32(before, 16));
        __m128i digits = _mm_andnot_si128(before, _mm_and_si128(text, _mm_set1_epi8(0x0F)));
        /* Digits a, b, c, d become 10a + b and 10c + d, then 100 (10a + b) + (10c + d). */
        __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
        _mm_storeu_si128((void *)(words + i), _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100)));
    }
}

/* The value of the `length` digits before `end`: 1 to 8 of them. The bytes before them are masked
 * off, and each multiplication joins neighbours: digits into pairs, pairs into fours, then eight.
 */
static uint64_t digits_before(const char *end, unsigned length) {
    uint64_t word;
    memcpy(&word, end - 8, sizeof word);
    word &= 0x0F0F0F0F0F0F0F0Fu << (64 - 8 * length);
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FFu;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFFu;
    return (word * (10000ull << 32 | 1)) >> 32;
}

/* Decodes again the numbers of more than four digits. `long_ends` marks their commas, and
 * `index_at` gives the gid of each comma. False if one is no gid. */
static bool decode_long_numbers(const char *block, block_masks masks, uint64_t long_ends,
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
    static const char empty_cells[] =
        "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,";
    if (!memcmp(block, empty_cells, BLOCK_SIZE)) { /* as most of a game's upper layers are */
        memset(gids, 0, BLOCK_GIDS * sizeof *gids);
        *count += BLOCK_GIDS;
        return BLOCK_SIZE;
    }
    block_masks masks = classify(block);
    uint64_t digits = masks.digits;
    /* Every byte must be known, and a comma must follow each run of digits and nothing else. */
    if (~(digits | masks.commas | masks.spaces) || masks.commas != (digits << 1 & ~digits) ||
        !masks.commas)
        return 0;
    uint8_t index_at[BLOCK_SIZE];
    size_t found = 0;
    /* `rest &= rest - 1` clears the lowest bit that is set. */
    for (uint64_t rest = masks.commas; rest; rest &= rest - 1, found++) {
        size_t end = trailing_zeros(rest);
        memcpy(&gids[found], block + end - 4, 4);
        index_at[end] = (uint8_t)found;
    }
    convert_words(gids, found);
    /* The commas that have five digits before them. */
    uint64_t long_ends = masks.commas & digits << 2 & digits << 3 & digits << 4 & digits << 5;
    if (!decode_long_numbers(block, masks, long_ends, index_at, gids))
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
        while (at - text.text >= BLOCK_LOOKS_BACK && end - at >= BLOCK_SIZE &&
               count + BLOCK_GIDS <= capacity) {
            const size_t used = decode_block(at, gids + count, &count);
            if (!used)
                break;
            at += used;
        }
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
