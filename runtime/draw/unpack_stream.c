#include "unpack.h"

#include <stdbool.h>
#include <string.h>

enum { UNPACK_CODE_SPACE = 1 << TL_CODE_BITS };

typedef struct unpack_code {
    uint16_t entries[UNPACK_CODE_SPACE]; /* by the next bits: a byte, over its code's length */
    uint32_t mask;
} unpack_code;

/* Gives more than any block holds if the number is cut short or too long. */
static uint32_t unpack_number(tl_i_bytes *from) {
    uint32_t number = 0;
    for (uint32_t shift = 0; shift < 21 && from->at < from->end; shift += 7) {
        number |= (*from->at & 127u) << shift;
        if (*from->at++ < 128)
            return number;
    }
    return UINT32_MAX;
}

static uint32_t unpack_reverse(uint32_t twelve_bits) {
    const uint64_t nibbles = UINT64_C(0xF7B3D591E6A2C480);
    return (uint32_t)((nibbles >> (twelve_bits & 15) * 4 & 15) << 8 |
                      (nibbles >> (twelve_bits >> 4 & 15) * 4 & 15) << 4 |
                      (nibbles >> (twelve_bits >> 8 & 15) * 4 & 15));
}

static bool unpack_read_code(tl_i_bytes *from, unpack_code *code) {
    uint8_t values[TL_CODE_BITS + 1][256] = {{0}}; /* by the length of their codes */
    uint32_t counts[TL_CODE_BITS + 1] = {0};
    size_t nibble = 0;
    uint32_t used = 0;
    for (uint32_t value = 0; used < UNPACK_CODE_SPACE; nibble++) {
        if (value > 255 || nibble / 2 >= (size_t)(from->end - from->at))
            return false;
        const uint32_t length = (uint32_t)from->at[nibble / 2] >> nibble % 2 * 4 & 15;
        if (length > TL_CODE_BITS) {
            value += TL_CODE_GAP(length);
            continue;
        }
        values[length][counts[length]++] = (uint8_t)value++;
        used += (uint32_t)UNPACK_CODE_SPACE >> length & (UNPACK_CODE_SPACE - 1);
    }
    from->at += (nibble + 1) / 2;
    if (used != UNPACK_CODE_SPACE)
        return false;

    /* The table doubles for each further bit, so that short codes cost little. */
    code->entries[0] = 0;
    for (uint32_t length = 1, next = 0; next < 4096; length++) {
        const uint32_t half = 1u << (length - 1);
        memcpy(code->entries + half, code->entries, half * sizeof code->entries[0]);
        code->mask = half * 2 - 1;
        for (uint32_t i = 0; i < counts[length]; i++, next += 4096u >> length)
            code->entries[unpack_reverse(next)] =
                (uint16_t)((uint32_t)values[length][i] << 8 | length);
    }
    return true;
}

/* The lanes do not wait for each other, so a processor works on all of them at once. */
static bool unpack_huffman(tl_i_bytes *from, uint8_t *out, const uint8_t *out_end) {
    unpack_code code;
    if (!unpack_read_code(from, &code))
        return false;
    uint32_t positions[TL_CODE_LANES], size = 0; /* in bits */
    for (uint32_t lane = 0; lane < TL_CODE_LANES; lane++) {
        const uint32_t length = unpack_number(from);
        if (length == UINT32_MAX)
            return false;
        positions[lane] = size;
        size += length;
    }
    const uint8_t *bytes = from->at;
    if ((size + 7) / 8 > (size_t)(from->end - bytes))
        return false;
    from->at += (size + 7) / 8;

    const uint32_t mask = code.mask;
    for (uint32_t lane = 0; out < out_end; lane = (lane + 1) % TL_CODE_LANES, out += TL_CODE_TURN) {
        const uint32_t position = positions[lane];
        if (position >= size)
            return false;
        uint64_t bits;
        memcpy(&bits, bytes + position / 8, sizeof bits);
        bits >>= position % 8;
        uint32_t entry, sum = 0;
#define UNPACK_BYTE(i)                                                                             \
    (entry = code.entries[bits & mask], bits >>= entry & 63, sum += entry,                         \
     out[i] = (uint8_t)(entry >> 8))
        UNPACK_BYTE(0);
        UNPACK_BYTE(1);
        UNPACK_BYTE(2);
        UNPACK_BYTE(3);
        UNPACK_BYTE(4);
#undef UNPACK_BYTE
        positions[lane] = position + (sum & 255);
    }
    return true;
}

uint8_t *tl_i_unpack_stream(tl_i_bytes *from, uint8_t *out, const uint8_t *limit) {
    const uint32_t header = unpack_number(from), packing = header & 3, count = header >> 2;
    const size_t stored = packing == TL_PACKING_PLAIN ? count : 1;
    if (count > (size_t)(limit - out) || stored > (size_t)(from->end - from->at))
        return NULL;
    if (packing == TL_PACKING_PLAIN)
        memcpy(out, from->at, count);
    else if (packing == TL_PACKING_SAME)
        memset(out, *from->at, count);
    else
        return packing == TL_PACKING_HUFFMAN && unpack_huffman(from, out, out + count) ? out + count
                                                                                       : NULL;
    from->at += stored;
    return out + count;
}
