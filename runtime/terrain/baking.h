/* What the compiler needs from the terrain module to bake the tables that the module reads, so that
 * slots, flips and the hash are defined once. format/terrain.md specifies the tables. */
#ifndef TL_TERRAIN_BAKING_H
#define TL_TERRAIN_BAKING_H

#include "../../format/records.h"
#include "../tiledc/terrain.h"

#include <string.h>

/* ---- Slots: a cell's corners and edges. A set of them is a word with a bit for each. ----
 *
 *     7 0 1
 *     6   2
 *     5 4 3 */

enum {
    TL_I_TOP,
    TL_I_TOP_RIGHT,
    TL_I_RIGHT,
    TL_I_BOTTOM_RIGHT,
    TL_I_BOTTOM,
    TL_I_BOTTOM_LEFT,
    TL_I_LEFT,
    TL_I_TOP_LEFT,
    TL_I_SLOT_COUNT
};

enum { TL_I_EDGE_SLOTS = 0x55, TL_I_CORNER_SLOTS = 0xAA, TL_I_ALL_SLOTS = 0xFF };

static inline bool tl_i_has_slot(uint32_t slots, uint32_t slot) {
    return slots >> slot & 1;
}

/* ---- Patterns: the colours of the eight slots in one word, slot 0 in the lowest byte ---- */

typedef uint64_t tl_i_pattern;

#define TL_I_EACH_SLOT 0x0101010101010101u /* times a colour, the pattern that has it all over */

static inline tl_i_pattern tl_i_pattern_of(const uint8_t colors[8]) {
    tl_i_pattern pattern;
    memcpy(&pattern, colors, sizeof pattern);
    return pattern;
}

static inline uint32_t tl_i_slot_color(tl_i_pattern pattern, uint32_t slot) {
    return (uint8_t)(pattern >> 8 * slot);
}

/* In how many slots two patterns differ: their Hamming distance. It counts all bytes at once
 * (SWAR), since finding the closest pattern calls it for every pattern of a set. */
static inline uint32_t tl_i_pattern_distance(tl_i_pattern a, tl_i_pattern b) {
    const uint64_t low_bits = 0x7F * TL_I_EACH_SLOT, differences = a ^ b;
    const uint64_t top_bit_if_any = ((differences & low_bits) + low_bits) | differences;
    const uint64_t one_if_any = top_bit_if_any >> 7 & TL_I_EACH_SLOT;
    return (uint32_t)(one_if_any * TL_I_EACH_SLOT >> 56); /* the top byte gets the sum of all */
}

tl_i_pattern tl_i_slot_mask(uint32_t slots); /* all bits set in each of them */

/* ---- Shapes of cell ---- */

tl_layout tl_i_layout_for(uint32_t orientation, uint32_t map_flags);
tl_wang_shape tl_i_shape_for(tl_layout layout, uint32_t wang_type);
uint32_t tl_i_shape_slots(tl_wang_shape shape, uint32_t wang_type); /* those that may be coloured */

static inline bool tl_i_is_hexagon(tl_wang_shape shape) {
    return shape == TL_SHAPE_HEX_ROWS || shape == TL_SHAPE_HEX_COLUMNS;
}

/* What a tile shows under a gid's flags. */
tl_i_pattern tl_i_flip_pattern(tl_i_pattern pattern, uint32_t gid, tl_wang_shape shape);

/* The slots that some tile of a baked set colours; all of them if the rules suit no layout. */
uint32_t tl_i_colored_slots(const tl_rules *rules);

/* ---- The minimal perfect hash of a set's patterns, by hash and displace ----
 *
 * A pattern's hash picks a bucket. The compiler has found for each bucket a shift that sends its
 * patterns to places which no others have, so a look-up reads one bucket and one record. */

#define TL_I_GOLDEN_STEP 0x9E3779B97F4A7C15u /* 2^64 over the golden ratio */

static inline uint64_t tl_i_stir(uint64_t value) {
    return (value ^ value >> 32) * 0xD6E8FEB86659FD93u;
}

/* Scales a hash to below `count` without a division. */
static inline uint32_t tl_i_hash_below(uint64_t hash, uint32_t count) {
    return (uint32_t)((hash >> 32) * count >> 32);
}

/* The seed picks a multiplier, so that no patterns collide under every seed. */
static inline uint64_t tl_i_seed_factor(uint32_t seed) {
    return TL_I_GOLDEN_STEP * (2 * (uint64_t)seed + 1);
}

static inline uint64_t tl_i_pattern_hash(tl_i_pattern pattern, uint64_t factor) {
    return (pattern ^ pattern >> 32) * factor;
}

static inline uint32_t tl_i_pattern_place(uint64_t hash, uint32_t shift, uint32_t count) {
    return tl_i_hash_below(tl_i_stir(hash + shift), count);
}

#endif
