/* Packs one stream of bytes. */
#include "bake/textures/encoding.h"

#include <stdbool.h>
#include <string.h>

enum {
    CODE_SPACE = 1 << TL_CODE_BITS,
    /* Bytes that a code must save to be worth the microsecond that a reader takes to set it up. */
    LEAST_SAVING = 16
};

typedef struct huffman_code {
    uint32_t counts[256];
    uint8_t lengths[256];
    uint16_t bits[256];  /* reversed, as they are written */
    uint8_t values[256]; /* those that occur, rarest first */
    size_t value_count;
} huffman_code;

static void put_number(buffer *out, size_t number) {
    for (; number >= 128; number >>= 7)
        ARRAY_ADD(*out, (uint8_t)(number | 128));
    ARRAY_ADD(*out, (uint8_t)number);
}

/* Two tallies, because a run of one value would wait on a single one. */
static void count_values(huffman_code *code, stream source) {
    uint32_t odd[256] = {0};
    for (size_t i = 0; i + 1 < source.count; i += 2) {
        code->counts[source.bytes[i]]++;
        odd[source.bytes[i + 1]]++;
    }
    if (source.count % 2)
        odd[source.bytes[source.count - 1]]++;
    for (size_t value = 0; value < 256; value++) {
        code->counts[value] += odd[value];
        code->values[code->value_count] = (uint8_t)value;
        code->value_count += code->counts[value] != 0;
    }
}

/* A radix sort: there are thousands of these small sorts, and qsort() took a tenth of the time. */
static void sort_by_count(huffman_code *code) {
    for (uint32_t shift = 0; shift < 18; shift += 6) {
        uint8_t sorted[256];
        uint16_t starts[65] = {0};
        for (size_t i = 0; i < code->value_count; i++)
            starts[(code->counts[code->values[i]] >> shift & 63) + 1]++;
        for (size_t i = 1; i < 64; i++)
            starts[i] = (uint16_t)(starts[i] + starts[i - 1]);
        for (size_t i = 0; i < code->value_count; i++)
            sorted[starts[code->counts[code->values[i]] >> shift & 63]++] = code->values[i];
        memcpy(code->values, sorted, code->value_count);
    }
}

/* Huffman's method with two queues. Counts the leaves at each depth, the deepest lumped together.
 */
static void count_depths(const huffman_code *code, uint32_t leaves[TL_CODE_BITS + 1]) {
    const size_t count = code->value_count, root = 2 * count - 2;
    uint32_t weights[511] = {0};
    uint16_t parents[511] = {0};
    uint8_t depths[511] = {0};
    for (size_t i = 0; i < count; i++)
        weights[i] = code->counts[code->values[i]];
    for (size_t node = count, leaf = 0, inner = count; node <= root; node++) {
        for (int side = 0; side < 2; side++) {
            const bool takes_leaf =
                leaf < count && (inner == node || weights[leaf] <= weights[inner]);
            const size_t child = takes_leaf ? leaf++ : inner++;
            weights[node] += weights[child];
            parents[child] = (uint16_t)node;
        }
    }
    for (size_t node = root; node-- > 0;) {
        depths[node] = (uint8_t)(depths[parents[node]] + 1);
        if (node < count)
            leaves[depths[node] < TL_CODE_BITS ? depths[node] : TL_CODE_BITS]++;
    }
}

static void choose_lengths(huffman_code *code) {
    uint32_t leaves[TL_CODE_BITS + 1] = {0}, space = 0;
    sort_by_count(code);
    count_depths(code, leaves);
    for (size_t length = 1; length <= TL_CODE_BITS; length++)
        space += leaves[length] << (TL_CODE_BITS - length);
    /* Each round frees one unit: a longest code becomes the sibling of the next longest. */
    for (; space > CODE_SPACE; space--) {
        size_t length = TL_CODE_BITS - 1;
        while (!leaves[length])
            length--;
        leaves[length]--;
        leaves[length + 1] += 2;
        leaves[TL_CODE_BITS]--;
    }
    for (size_t length = TL_CODE_BITS, next = 0; length > 0; length--)
        for (uint32_t i = 0; i < leaves[length]; i++)
            code->lengths[code->values[next++]] = (uint8_t)length;
}

static uint16_t reverse_bits(uint32_t bits) {
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
    return (uint16_t)(bits << 8 | bits >> 8);
}

static void choose_bits(huffman_code *code) {
    uint32_t next[TL_CODE_BITS + 2] = {
        0}; /* the first code of each length, in the top of 16 bits */
    for (size_t i = 0; i < code->value_count; i++)
        next[code->lengths[code->values[i]] + 1] += 0x10000u >> code->lengths[code->values[i]];
    for (size_t length = 1; length <= TL_CODE_BITS; length++)
        next[length] += next[length - 1];
    for (size_t value = 0; value < 256; value++) {
        const uint32_t length = code->lengths[value];
        if (length) {
            code->bits[value] = reverse_bits(next[length]);
            next[length] += 0x10000u >> length;
        }
    }
}

static void put_lengths(buffer *out, const huffman_code *code) {
    uint8_t nibbles[257];
    size_t count = 0;
    for (uint32_t value = 0, gap = 0; value < 256; value++) {
        if (!code->lengths[value]) {
            gap++;
            continue;
        }
        for (uint8_t mark = 15; gap >= 3; mark--)
            for (; gap >= TL_CODE_GAP(mark); gap -= TL_CODE_GAP(mark))
                nibbles[count++] = mark;
        for (; gap > 0; gap--)
            nibbles[count++] = 0;
        nibbles[count++] = code->lengths[value];
    }
    nibbles[count] = 0;
    ARRAY_RESERVE(*out, out->count + 128);
    for (size_t i = 0; i < count; i += 2)
        out->items[out->count++] = (uint8_t)(nibbles[i] | nibbles[i + 1] << 4);
}

/* Writes the lanes one after the other, and gives their lengths in bits. Needs 8 spare bytes. */
static size_t put_lanes(uint8_t *out, const huffman_code *code, stream source,
                        size_t lengths[TL_CODE_LANES]) {
    size_t position = 0;
    uint64_t waiting = 0;
    for (size_t lane = 0; lane < TL_CODE_LANES; lane++) {
        const size_t start = position;
        for (size_t first = lane * TL_CODE_TURN; first < source.count;
             first += (size_t)TL_CODE_LANES * TL_CODE_TURN) {
            const size_t end =
                first + TL_CODE_TURN < source.count ? first + TL_CODE_TURN : source.count;
            size_t filled = position % 8;
            for (size_t i = first; i < end; i++) {
                waiting |= (uint64_t)code->bits[source.bytes[i]] << filled;
                filled += code->lengths[source.bytes[i]];
            }
            memcpy(out + position / 8, &waiting, sizeof waiting);
            waiting >>= filled / 8 * 8;
            position = position / 8 * 8 + filled;
        }
        lengths[lane] = position - start;
    }
    return (position + 7) / 8;
}

static bool pack_with_code(buffer *out, huffman_code *code, stream source) {
    enum { LENGTHS_ROOM = TL_CODE_LANES * 3 };
    choose_lengths(code);
    put_number(out, source.count << 2 | TL_PACKING_HUFFMAN);
    const size_t start = out->count;
    put_lengths(out, code);
    size_t bits = 0;
    for (size_t value = 0; value < 256; value++)
        bits += (size_t)code->counts[value] * code->lengths[value];
    if (out->count - start + LENGTHS_ROOM + bits / 8 + LEAST_SAVING + source.count / 32 >
        source.count)
        return false;

    choose_bits(code);
    ARRAY_RESERVE(*out, out->count + LENGTHS_ROOM + bits / 8 + 16);
    uint8_t *lanes = out->items + out->count + LENGTHS_ROOM;
    size_t lengths[TL_CODE_LANES];
    const size_t size = put_lanes(lanes, code, source, lengths);
    for (size_t lane = 0; lane < TL_CODE_LANES; lane++)
        put_number(out, lengths[lane]);
    memmove(out->items + out->count, lanes, size);
    out->count += size;
    return true;
}

void pack_stream(buffer *out, stream source) {
    if (source.count > 1 && memcmp(source.bytes, source.bytes + 1, source.count - 1) == 0) {
        put_number(out, source.count << 2 | TL_PACKING_SAME);
        ARRAY_ADD(*out, source.bytes[0]);
        return;
    }
    const size_t start = out->count;
    if (source.count > (size_t)2 * LEAST_SAVING) {
        huffman_code code = {0};
        count_values(&code, source);
        if (pack_with_code(out, &code, source))
            return;
    }
    out->count = start;
    put_number(out, source.count << 2 | TL_PACKING_PLAIN);
    buffer_append(out, source.bytes, source.count);
}
