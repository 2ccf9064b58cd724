/* Packs one stream of bytes: as they are, as one repeated byte, or in a length-limited canonical
 * Huffman code. runtime/draw/unpack_stream.c explains such codes, and the lanes.
 *
 * Making a code takes four steps. For the bytes 1 5 6 1 5 1 6 1:
 *
 *     count the values, and sort them rarest first      5: 2    6: 2    1: 4
 *     build Huffman's tree; a leaf's depth is a length  5: 2    6: 2    1: 1
 *     shorten lengths above TL_CODE_BITS, at the cost of others
 *     count up codes, by length and then by value       5: 10   6: 11   1: 0
 */
#include "bake/textures/encoding.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

enum {
    BYTE_VALUES = 256,
    /* A code costs a reader time: a microsecond to set up, and more for each byte. To be worth it,
     * it must save LEAST_SAVING bytes, and one more in every SAVING_SHARE. */
    LEAST_SAVING = 16,
    SAVING_SHARE = 32,
    LANE_SIZES_ROOM = TL_CODE_LANES * TL_NUMBER_MAX_BYTES
};

typedef struct huffman_code {
    uint32_t counts[BYTE_VALUES]; /* these three are by value, and 0 where it does not occur */
    uint8_t lengths[BYTE_VALUES];
    uint16_t bits[BYTE_VALUES];  /* reversed, as they are written */
    uint8_t rising[BYTE_VALUES]; /* the values that occur: at least two */
    uint8_t values[BYTE_VALUES]; /* the same, to be sorted rarest first */
    size_t value_count;
} huffman_code;

/* ---- Making the code ---- */

static void count_values(huffman_code *code, stream source) {
    /* Odd bytes are counted apart, since in a run of one value each increment would wait for the
     * one before. With a single table, painted art takes a tenth longer to encode. */
    uint32_t odd_counts[BYTE_VALUES] = {0};
    for (size_t i = 0; i + 1 < source.count; i += 2) {
        code->counts[source.bytes[i]]++;
        odd_counts[source.bytes[i + 1]]++;
    }
    if (source.count % 2)
        code->counts[source.bytes[source.count - 1]]++;
    for (size_t value = 0; value < BYTE_VALUES; value++)
        code->counts[value] += odd_counts[value];
    /* Nothing predicts which values occur, so each is listed, and stays only if it does. */
    size_t count = 0;
    for (size_t value = 0; value < BYTE_VALUES; value++) {
        code->rising[count] = (uint8_t)value;
        count += code->counts[value] != 0;
    }
    code->value_count = count;
    memcpy(code->values, code->rising, count);
}

/* A stable radix sort, lowest digit first. There are thousands of these small sorts, and with
 * qsort() they take a tenth of the time. */
static void sort_rarest_first(huffman_code *code) {
    enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS };
    uint32_t all_bits = 0;
    for (size_t value = 0; value < BYTE_VALUES; value++)
        all_bits |= code->counts[value];
    for (uint32_t shift = 0; all_bits >> shift; shift += DIGIT_BITS) {
        uint16_t starts[DIGITS + 1] = {0}; /* where the values with each digit go */
        for (size_t i = 0; i < code->value_count; i++)
            starts[(code->counts[code->values[i]] >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] = (uint16_t)(starts[digit] + starts[digit - 1]);
        uint8_t sorted[BYTE_VALUES];
        for (size_t i = 0; i < code->value_count; i++)
            sorted[starts[(code->counts[code->values[i]] >> shift) % DIGITS]++] = code->values[i];
        memcpy(code->values, sorted, code->value_count);
    }
}

/* Builds Huffman's tree, and counts its leaves at each depth. Deeper ones count at TL_CODE_BITS.
 *
 * Each new node joins the two lightest that have no parent. The leaves are sorted, and new nodes
 * come in rising weight, so the lightest is at the front of one of those two queues. */
static void count_leaves_by_depth(const huffman_code *code, uint32_t leaves[TL_CODE_BITS + 1]) {
    enum { MOST_NODES = 2 * BYTE_VALUES - 1 }; /* the leaves, then the others as they are made */
    uint32_t weights[MOST_NODES] = {0};
    uint16_t parents[MOST_NODES] = {0};
    uint8_t depths[MOST_NODES] = {0};
    const size_t leaf_count = code->value_count, root = 2 * leaf_count - 2;
    for (size_t i = 0; i < leaf_count; i++)
        weights[i] = code->counts[code->values[i]];

    size_t next_leaf = 0, next_inner = leaf_count;
    for (size_t node = leaf_count; node <= root; node++) {
        for (int side = 0; side < 2; side++) {
            const bool takes_leaf =
                next_leaf < leaf_count &&
                (next_inner == node || weights[next_leaf] <= weights[next_inner]);
            const size_t child = takes_leaf ? next_leaf++ : next_inner++;
            weights[node] += weights[child];
            parents[child] = (uint16_t)node;
        }
    }
    for (size_t node = root; node-- > 0;) { /* each parent comes before its children */
        depths[node] = (uint8_t)(depths[parents[node]] + 1);
        if (node < leaf_count)
            leaves[depths[node] < TL_CODE_BITS ? depths[node] : TL_CODE_BITS]++;
    }
}

/* Leaves that were moved up to TL_CODE_BITS overfill the code space (Kraft's inequality). As in
 * zlib, each round frees one unit of it: the deepest leaf above the limit moves down a level, and
 * one from the limit becomes its sibling. */
static void fit_code_space(uint32_t leaves[TL_CODE_BITS + 1]) {
    uint32_t space_used = 0;
    for (size_t length = 1; length <= TL_CODE_BITS; length++)
        space_used += leaves[length] * ((uint32_t)TL_CODE_SPACE >> length);
    assert(space_used >= TL_CODE_SPACE);
    for (; space_used > TL_CODE_SPACE; space_used--) {
        size_t length = TL_CODE_BITS - 1;
        while (!leaves[length])
            length--;
        leaves[length]--;
        leaves[length + 1] += 2;
        leaves[TL_CODE_BITS]--;
    }
}

static void choose_lengths(huffman_code *code) {
    assert(code->value_count >= 2);
    uint32_t leaves[TL_CODE_BITS + 1] = {0};
    sort_rarest_first(code);
    count_leaves_by_depth(code, leaves);
    fit_code_space(leaves);
    size_t next = 0; /* the rarest values get the longest codes */
    for (size_t length = TL_CODE_BITS; length > 0; length--)
        for (uint32_t i = 0; i < leaves[length]; i++)
            code->lengths[code->values[next++]] = (uint8_t)length;
}

/* Reverses TL_CODE_BITS bits, by swapping neighbouring bits, then pairs, nibbles and bytes. */
static uint16_t reverse_code(uint32_t bits) {
    bits <<= 16 - TL_CODE_BITS;
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
    return (uint16_t)(bits << 8 | bits >> 8);
}

static void assign_canonical_codes(huffman_code *code) {
    /* The next code of each length, padded with zeros to TL_CODE_BITS. The first one is the space
     * that all shorter codes take. */
    uint32_t next[TL_CODE_BITS + 2] = {0};
    for (size_t i = 0; i < code->value_count; i++) {
        const uint32_t length = code->lengths[code->values[i]];
        next[length + 1] += (uint32_t)TL_CODE_SPACE >> length;
    }
    for (size_t length = 1; length <= TL_CODE_BITS; length++)
        next[length] += next[length - 1];

    for (size_t i = 0; i < code->value_count; i++) {
        const uint32_t value = code->rising[i], length = code->lengths[value];
        code->bits[value] = reverse_code(next[length]);
        next[length] += (uint32_t)TL_CODE_SPACE >> length;
    }
    assert(next[TL_CODE_BITS] == TL_CODE_SPACE); /* the code is complete */
}

/* ---- Writing ---- */

static void put_number(buffer *out, size_t number) {
    for (; number >= TL_NUMBER_GOES_ON; number >>= TL_NUMBER_BITS)
        ARRAY_ADD(*out, (uint8_t)(number | TL_NUMBER_GOES_ON));
    ARRAY_ADD(*out, (uint8_t)number);
}

static void put_header(buffer *out, stream source, tl_packing packing) {
    put_number(out, source.count << TL_PACKING_BITS | packing);
}

static void put_lengths(buffer *out, const huffman_code *code) {
    enum { WIDEST_GAP = 15 }; /* the nibble that skips most */
    uint8_t nibbles[BYTE_VALUES + 1];
    size_t count = 0;
    for (size_t i = 0; i < code->value_count; i++) {
        const uint32_t value = code->rising[i];
        uint32_t gap = i > 0 ? value - code->rising[i - 1] - 1 : value;
        for (uint8_t nibble = WIDEST_GAP; gap && nibble > TL_CODE_BITS; nibble--)
            for (; gap >= TL_CODE_GAP(nibble); gap -= TL_CODE_GAP(nibble))
                nibbles[count++] = nibble;
        for (; gap > 0; gap--)
            nibbles[count++] = 0;
        nibbles[count++] = code->lengths[value];
    }
    nibbles[count] = 0; /* pads the last byte */
    ARRAY_RESERVE(*out, out->count + BYTE_VALUES / 2);
    for (size_t i = 0; i < count; i += 2)
        out->items[out->count++] = (uint8_t)(nibbles[i] | nibbles[i + 1] << 4);
}

/* Bits on their way into bytes. It stores whole words, so `out` needs one to spare. */
typedef struct bit_writer {
    uint8_t *out;    /* the first byte that is not full */
    uint64_t word;   /* the bits from there on */
    uint32_t filled; /* how many those are */
} bit_writer;

static inline void add_code(bit_writer *writer, const huffman_code *code, uint8_t value) {
    writer->word |= (uint64_t)code->bits[value] << writer->filled;
    writer->filled += code->lengths[value];
}

static inline void store_whole_bytes(bit_writer *writer) {
    memcpy(writer->out, &writer->word, sizeof writer->word);
    writer->out += writer->filled / 8;
    writer->word >>= writer->filled / 8 * 8;
    writer->filled %= 8;
}

/* Writes the lanes one after the other, and stores their sizes in bits. A turn adds at most 55
 * bits, which fit in the word. */
static void put_lanes(uint8_t *out, const huffman_code *code, stream source,
                      size_t lane_bits[TL_CODE_LANES]) {
    _Static_assert(TL_BYTES_PER_TURN == 5, "a whole turn is written out below");
    bit_writer writer = {0};
    writer.out = out;
    size_t earlier_bits = 0;
    for (size_t lane = 0; lane < TL_CODE_LANES; lane++) {
        size_t at = lane * TL_BYTES_PER_TURN;
        for (; at + TL_BYTES_PER_TURN <= source.count;
             at += (size_t)TL_CODE_LANES * TL_BYTES_PER_TURN) {
            add_code(&writer, code, source.bytes[at]);
            add_code(&writer, code, source.bytes[at + 1]);
            add_code(&writer, code, source.bytes[at + 2]);
            add_code(&writer, code, source.bytes[at + 3]);
            add_code(&writer, code, source.bytes[at + 4]);
            store_whole_bytes(&writer);
        }
        for (; at < source.count; at++)
            add_code(&writer, code, source.bytes[at]);
        store_whole_bytes(&writer);
        lane_bits[lane] = (size_t)(writer.out - out) * 8 + writer.filled - earlier_bits;
        earlier_bits += lane_bits[lane];
    }
}

/* False, with `out` as it was, if a code would not save enough. */
static bool pack_with_code(buffer *out, stream source) {
    huffman_code code = {0};
    count_values(&code, source);
    choose_lengths(&code);
    size_t total_bits = 0;
    for (size_t value = 0; value < BYTE_VALUES; value++)
        total_bits += (size_t)code.counts[value] * code.lengths[value];

    const size_t start = out->count;
    put_header(out, source, TL_PACKING_HUFFMAN);
    const size_t header_end = out->count;
    put_lengths(out, &code);
    const size_t packed_size = out->count - header_end + LANE_SIZES_ROOM + total_bits / 8;
    if (packed_size + LEAST_SAVING + source.count / SAVING_SHARE > source.count) {
        out->count = start;
        return false;
    }

    /* The lanes' sizes come first but are known last, so the lanes are written further on. */
    assign_canonical_codes(&code);
    const size_t lane_bytes = (total_bits + 7) / 8;
    ARRAY_RESERVE(*out, out->count + LANE_SIZES_ROOM + lane_bytes + sizeof(uint64_t));
    uint8_t *lanes = out->items + out->count + LANE_SIZES_ROOM;
    size_t lane_bits[TL_CODE_LANES];
    put_lanes(lanes, &code, source, lane_bits);
    for (size_t lane = 0; lane < TL_CODE_LANES; lane++)
        put_number(out, lane_bits[lane]);
    memmove(out->items + out->count, lanes, lane_bytes);
    out->count += lane_bytes;
    return true;
}

void pack_stream(buffer *out, stream source) {
    /* All the bytes are the same if each equals the next. */
    if (source.count > 1 && memcmp(source.bytes, source.bytes + 1, source.count - 1) == 0) {
        put_header(out, source, TL_PACKING_SAME);
        ARRAY_ADD(*out, source.bytes[0]);
        return;
    }
    if (source.count > (size_t)2 * LEAST_SAVING && pack_with_code(out, source))
        return;
    put_header(out, source, TL_PACKING_PLAIN);
    buffer_append(out, source.bytes, source.count);
}
