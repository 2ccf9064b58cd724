/* Verifies a file's checksum, which is XXH3-64 with seed 0.
 *
 * The compiler takes that hash from the xxHash library. The runtime has no dependencies, so it has
 * this version, which follows the xxHash specification and leaves out inputs of 128 bytes or less:
 * no level is that small. XXH3 mixes the input with a fixed "secret" of 192 bytes. Up to 240 bytes
 * it sums products of 16 bytes at a time. Longer input goes through eight accumulators, in stripes
 * of 64 bytes, and the accumulators are scrambled after each block of 16 stripes.
 */
#include "internal.h"

#include <string.h>

enum {
    XXH_SHORTEST = 129,
    XXH_LONGEST_MEDIUM = 240,
    XXH_SECRET_BYTES = 192,
    XXH_LANES = 8,
    XXH_STRIPE_BYTES = 64,
    XXH_STRIPES_IN_BLOCK = 16
};

#define TL_XXH_PRIME32_1 UINT64_C(0x9E3779B1)
#define TL_XXH_PRIME64_1 UINT64_C(0x9E3779B185EBCA87)

static const uint8_t xxh_secret[XXH_SECRET_BYTES] = {
    0xB8, 0xFE, 0x6C, 0x39, 0x23, 0xA4, 0x4B, 0xBE, 0x7C, 0x01, 0x81, 0x2C, 0xF7, 0x21, 0xAD, 0x1C,
    0xDE, 0xD4, 0x6D, 0xE9, 0x83, 0x90, 0x97, 0xDB, 0x72, 0x40, 0xA4, 0xA4, 0xB7, 0xB3, 0x67, 0x1F,
    0xCB, 0x79, 0xE6, 0x4E, 0xCC, 0xC0, 0xE5, 0x78, 0x82, 0x5A, 0xD0, 0x7D, 0xCC, 0xFF, 0x72, 0x21,
    0xB8, 0x08, 0x46, 0x74, 0xF7, 0x43, 0x24, 0x8E, 0xE0, 0x35, 0x90, 0xE6, 0x81, 0x3A, 0x26, 0x4C,
    0x3C, 0x28, 0x52, 0xBB, 0x91, 0xC3, 0x00, 0xCB, 0x88, 0xD0, 0x65, 0x8B, 0x1B, 0x53, 0x2E, 0xA3,
    0x71, 0x64, 0x48, 0x97, 0xA2, 0x0D, 0xF9, 0x4E, 0x38, 0x19, 0xEF, 0x46, 0xA9, 0xDE, 0xAC, 0xD8,
    0xA8, 0xFA, 0x76, 0x3F, 0xE3, 0x9C, 0x34, 0x3F, 0xF9, 0xDC, 0xBB, 0xC7, 0xC7, 0x0B, 0x4F, 0x1D,
    0x8A, 0x51, 0xE0, 0x4B, 0xCD, 0xB4, 0x59, 0x31, 0xC8, 0x9F, 0x7E, 0xC9, 0xD9, 0x78, 0x73, 0x64,
    0xEA, 0xC5, 0xAC, 0x83, 0x34, 0xD3, 0xEB, 0xC3, 0xC5, 0x81, 0xA0, 0xFF, 0xFA, 0x13, 0x63, 0xEB,
    0x17, 0x0D, 0xDD, 0x51, 0xB7, 0xF0, 0xDA, 0x49, 0xD3, 0x16, 0x55, 0x26, 0x29, 0xD4, 0x68, 0x9E,
    0x2B, 0x16, 0xBE, 0x58, 0x7D, 0x47, 0xA1, 0xFC, 0x8F, 0xF8, 0xB8, 0xD1, 0x7A, 0xD0, 0x31, 0xCE,
    0x45, 0xCB, 0x3A, 0x8F, 0x95, 0x16, 0x04, 0x28, 0xAF, 0xD7, 0xFB, 0xCA, 0xBB, 0x4B, 0x40, 0x7E};

/* The runtime runs only on little-endian machines. */
static uint64_t xxh_read(const uint8_t *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* The two halves of the 128-bit product, XORed together. C99 has no such type, so this is long
 * multiplication with 32-bit digits. */
static uint64_t xxh_multiply_and_fold(uint64_t a, uint64_t b) {
    const uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    const uint64_t first_cross = a_high * b_low + (a_low * b_low >> 32);
    const uint64_t second_cross = a_low * b_high + (uint32_t)first_cross;
    const uint64_t high = a_high * b_high + (first_cross >> 32) + (second_cross >> 32);
    return high ^ a * b;
}

static uint64_t xxh_mix_16_bytes(const uint8_t *input, const uint8_t *secret) {
    return xxh_multiply_and_fold(xxh_read(input) ^ xxh_read(secret),
                                 xxh_read(input + 8) ^ xxh_read(secret + 8));
}

static uint64_t xxh_avalanche(uint64_t hash) {
    hash = (hash ^ hash >> 37) * UINT64_C(0x165667919E3779F9);
    return hash ^ hash >> 32;
}

static uint64_t xxh_hash_medium(const uint8_t *input, size_t size) {
    enum { FIRST_ROUNDS = 8, LATER_SECRET = 3, LAST_SECRET = 119 };
    uint64_t hash = size * TL_XXH_PRIME64_1;
    for (size_t i = 0; i < FIRST_ROUNDS; i++)
        hash += xxh_mix_16_bytes(input + 16 * i, xxh_secret + 16 * i);
    hash = xxh_avalanche(hash);
    for (size_t i = FIRST_ROUNDS; i < size / 16; i++)
        hash +=
            xxh_mix_16_bytes(input + 16 * i, xxh_secret + LATER_SECRET + 16 * (i - FIRST_ROUNDS));
    return xxh_avalanche(hash + xxh_mix_16_bytes(input + size - 16, xxh_secret + LAST_SECRET));
}

/* Each pair of lanes takes its own product and the other's plain input. */
static void xxh_add_stripe(uint64_t lanes[XXH_LANES], const uint8_t *stripe,
                           const uint8_t *secret) {
    for (size_t i = 0; i < XXH_LANES; i += 2) {
        const uint64_t first = xxh_read(stripe + 8 * i), second = xxh_read(stripe + 8 * i + 8);
        const uint64_t first_keyed = first ^ xxh_read(secret + 8 * i);
        const uint64_t second_keyed = second ^ xxh_read(secret + 8 * i + 8);
        lanes[i] += second + (first_keyed >> 32) * (uint32_t)first_keyed;
        lanes[i + 1] += first + (second_keyed >> 32) * (uint32_t)second_keyed;
    }
}

static void xxh_scramble(uint64_t lanes[XXH_LANES]) {
    const uint8_t *secret = xxh_secret + XXH_SECRET_BYTES - XXH_STRIPE_BYTES;
    for (size_t i = 0; i < XXH_LANES; i++)
        lanes[i] = (lanes[i] ^ lanes[i] >> 47 ^ xxh_read(secret + 8 * i)) * TL_XXH_PRIME32_1;
}

static uint64_t xxh_hash_long(const uint8_t *input, size_t size) {
    enum { LAST_SECRET = 121, MERGE_SECRET = 11 };
    uint64_t lanes[XXH_LANES] = {UINT64_C(0xC2B2AE3D),         TL_XXH_PRIME64_1,
                                 UINT64_C(0xC2B2AE3D27D4EB4F), UINT64_C(0x165667B19E3779F9),
                                 UINT64_C(0x85EBCA77C2B2AE63), UINT64_C(0x85EBCA77),
                                 UINT64_C(0x27D4EB2F165667C5), TL_XXH_PRIME32_1};
    /* The last stripe is always the input's last 64 bytes, even if that reads some twice. */
    const size_t stripes = (size - 1) / XXH_STRIPE_BYTES;
    for (size_t i = 0; i < stripes; i++) {
        const size_t in_block = i % XXH_STRIPES_IN_BLOCK;
        xxh_add_stripe(lanes, input + i * XXH_STRIPE_BYTES, xxh_secret + 8 * in_block);
        if (in_block == XXH_STRIPES_IN_BLOCK - 1)
            xxh_scramble(lanes);
    }
    xxh_add_stripe(lanes, input + size - XXH_STRIPE_BYTES, xxh_secret + LAST_SECRET);

    uint64_t hash = size * TL_XXH_PRIME64_1;
    for (size_t i = 0; i < XXH_LANES; i += 2)
        hash += xxh_mix_16_bytes((const uint8_t *)&lanes[i], xxh_secret + MERGE_SECRET + 8 * i);
    return xxh_avalanche(hash);
}

static bool xxh_matches(const uint8_t *input, size_t size, uint64_t hash) {
    if (size <= XXH_LONGEST_MEDIUM)
        return xxh_hash_medium(input, size) == hash;
    return xxh_hash_long(input, size) == hash;
}

bool tl_file_verify(const tl_file *file, tl_error *error) {
    if (!file)
        return false;
    const size_t start = offsetof(tl_header_record, section_count);
    const size_t end = ((const tl_header_record *)file->bytes)->file_size;
    if (end >= start + XXH_SHORTEST && end <= file->size &&
        xxh_matches((const uint8_t *)file->bytes + start, end - start, file->own_checksum))
        return true;
    return tl_i_fail(error, TL_ERROR_DAMAGED, "the level is damaged",
                     "its checksum does not match");
}
