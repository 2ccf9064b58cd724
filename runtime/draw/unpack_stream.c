/* Unpacks one stream of bytes: stored as they are, all the same, or in a canonical Huffman code.
 *
 * A Huffman code gives the common byte values short strings of bits. In a canonical one, only each
 * value's length is stored. The codes follow from those, by counting up in order of length and then
 * of value, as in DEFLATE (RFC 1951, section 3.2.2):
 *
 *     value   1   5   6
 *     length  1   2   2
 *     code    0   10  11
 *
 * Decoding is one look-up a byte, in a table indexed by the next bits of the input. Those arrive
 * lowest bit first, so a code's index is the code reversed, and a short code fills every entry
 * that ends with it:
 *
 *     index   00  01  10  11
 *     value   1   5   1   6
 *
 * Where a code begins depends on the length of the one before, which would keep a processor
 * waiting. So the bytes are dealt, five at a time, among four bit strings called lanes, whose
 * look-ups can overlap (as zstd's four Huffman streams do). */
#include "../level/assertions.h"
#include "unpack.h"

#include <string.h>

#define STREAM_BAD_NUMBER UINT32_MAX

/* A varint (LEB128): seven bits a byte, lowest first, with the top bit set on all but the last. */
static uint32_t stream_read_number(tl_i_bytes *from) {
    uint32_t number = 0;
    for (uint32_t i = 0; i < TL_NUMBER_MAX_BYTES && from->at < from->end; i++) {
        const uint32_t byte = *from->at++;
        number |= byte % TL_NUMBER_GOES_ON << i * TL_NUMBER_BITS;
        if (byte < TL_NUMBER_GOES_ON)
            return number;
    }
    return STREAM_BAD_NUMBER;
}

/* ---- The code ---- */

/* The byte values in canonical order: values[n] lists, rising, the counts[n] whose codes have n
 * bits. Length 0 collects values that do not occur. */
typedef struct huffman_lengths {
    uint8_t values[TL_CODE_BITS + 1][256];
    uint32_t counts[TL_CODE_BITS + 1];
} huffman_lengths;

/* False unless the code is complete, so that any bits at all decode to something. */
static bool huffman_read_lengths(tl_i_bytes *from, huffman_lengths *lengths) {
    memset(lengths->counts, 0, sizeof lengths->counts);
    size_t nibbles_read = 0;
    uint32_t space_used = 0;
    for (uint32_t value = 0; space_used < TL_CODE_SPACE; nibbles_read++) {
        if (value > UINT8_MAX || nibbles_read / 2 >= tl_i_bytes_left(from))
            return false;
        const uint32_t byte = from->at[nibbles_read / 2];
        const uint32_t nibble = nibbles_read % 2 ? byte / 16 : byte % 16;
        if (nibble > TL_CODE_BITS) {
            value += TL_CODE_GAP(nibble);
        } else {
            lengths->values[nibble][lengths->counts[nibble]++] = (uint8_t)value++;
            space_used += nibble ? (uint32_t)TL_CODE_SPACE >> nibble : 0;
        }
    }
    from->at += (nibbles_read + 1) / 2;
    return space_used == TL_CODE_SPACE;
}

typedef struct huffman_entry {
    uint8_t length, value;
} huffman_entry;

/* Entries 0 to `mask` are filled. The table is only as large as the longest code needs. */
typedef struct huffman_table {
    huffman_entry entries[TL_CODE_SPACE];
    uint32_t mask;
} huffman_table;

/* Reverses the order of TL_CODE_BITS bits, as three nibbles. */
static uint32_t huffman_reverse(uint32_t bits) {
    static const uint8_t reversed[16] = {0x0, 0x8, 0x4, 0xC, 0x2, 0xA, 0x6, 0xE,
                                         0x1, 0x9, 0x5, 0xD, 0x3, 0xB, 0x7, 0xF};
    const uint32_t twelve_bits =
        (uint32_t)(reversed[bits % 16] << 8 | reversed[bits / 16 % 16] << 4 | reversed[bits / 256]);
    return twelve_bits >> (12 - TL_CODE_BITS);
}

/* Before each length the table is doubled by copying it, which repeats the shorter codes' entries
 * for both values of the new bit. So each code is entered only once. */
static void huffman_build_table(const huffman_lengths *lengths, huffman_table *table) {
    huffman_entry *entries = table->entries;
    memset(entries, 0, sizeof *entries);
    size_t size = 1;
    uint32_t code = 0; /* the next one, padded with zeros to TL_CODE_BITS */
    for (uint32_t length = 1; code < TL_CODE_SPACE; length++) {
        TL_I_ASSERT(length <= TL_CODE_BITS); /* since the code is complete */
        memcpy(entries + size, entries, size * sizeof *entries);
        size *= 2;
        for (uint32_t i = 0; i < lengths->counts[length]; i++) {
            const huffman_entry entry = {(uint8_t)length, lengths->values[length][i]};
            entries[huffman_reverse(code)] = entry;
            code += (uint32_t)TL_CODE_SPACE >> length;
        }
    }
    table->mask = (uint32_t)size - 1;
}

/* ---- The lanes ---- */

/* Decodes the byte whose code is at the low end of `*bits`, and drops that code. Gives its length.
 */
static inline uint32_t huffman_decode_byte(const huffman_entry *entries, uint32_t mask,
                                           uint64_t *bits, uint8_t *out) {
    const huffman_entry entry = entries[*bits & mask];
    *out = entry.value;
    *bits >>= entry.length;
    return entry.length;
}

static bool huffman_unpack(tl_i_bytes *from, uint8_t *out, const uint8_t *out_end) {
    huffman_lengths lengths;
    huffman_table table;
    if (!huffman_read_lengths(from, &lengths))
        return false;
    huffman_build_table(&lengths, &table);

    uint32_t positions[TL_CODE_LANES], total_bits = 0; /* both count bits from `lanes` */
    for (uint32_t lane = 0; lane < TL_CODE_LANES; lane++) {
        const uint32_t lane_bits = stream_read_number(from);
        if (lane_bits == STREAM_BAD_NUMBER)
            return false;
        positions[lane] = total_bits;
        total_bits += lane_bits;
    }
    const uint8_t *lanes = from->at;
    if ((total_bits + 7) / 8 > tl_i_bytes_left(from))
        return false;
    from->at += (total_bits + 7) / 8;

    const uint32_t mask = table.mask;
    for (uint32_t lane = 0; out < out_end;
         lane = (lane + 1) % TL_CODE_LANES, out += TL_BYTES_PER_TURN) {
        const uint32_t position = positions[lane];
        if (position >= total_bits)
            return false;
        /* One load gives at least 57 bits, and a turn's five codes take at most 55. */
        uint64_t bits;
        memcpy(&bits, lanes + position / 8, sizeof bits);
        bits >>= position % 8;
        uint32_t used = huffman_decode_byte(table.entries, mask, &bits, &out[0]);
        used += huffman_decode_byte(table.entries, mask, &bits, &out[1]);
        used += huffman_decode_byte(table.entries, mask, &bits, &out[2]);
        used += huffman_decode_byte(table.entries, mask, &bits, &out[3]);
        used += huffman_decode_byte(table.entries, mask, &bits, &out[4]);
        positions[lane] = position + used;
    }
    return true;
}

/* ---- The stream ---- */

uint8_t *tl_i_unpack_stream(tl_i_bytes *from, uint8_t *out, const uint8_t *limit) {
    const uint32_t header = stream_read_number(from);
    const uint32_t size = header >> TL_PACKING_BITS, packing = header % (1u << TL_PACKING_BITS);
    if (header == STREAM_BAD_NUMBER || size > (size_t)(limit - out))
        return NULL;
    if (packing == TL_PACKING_PLAIN && tl_i_bytes_left(from) >= size) {
        memcpy(out, from->at, size);
        from->at += size;
        return out + size;
    }
    if (packing == TL_PACKING_SAME && tl_i_bytes_left(from) >= 1) {
        memset(out, *from->at++, size);
        return out + size;
    }
    if (packing == TL_PACKING_HUFFMAN && huffman_unpack(from, out, out + size))
        return out + size;
    return NULL;
}
