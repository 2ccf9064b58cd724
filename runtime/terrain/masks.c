/* Bitmask autotiling: the schemes that pick a tile by which of a cell's neighbours have its
 * terrain. Each neighbour is worth a bit, and the sum indexes the game's table of gids:
 *
 *     . # .
 *     . # #      in Edge16, top 1 + right 2 gives gids[3]
 *     . . . */
#include "internal.h"

static const uint8_t blob_masks[47] = {0,   1,   4,   5,   7,   16,  17,  20,  21,  23,  28,  29,
                                       31,  64,  65,  68,  69,  71,  80,  81,  84,  85,  87,  92,
                                       93,  95,  112, 113, 116, 117, 119, 124, 125, 127, 193, 197,
                                       199, 209, 213, 215, 221, 223, 241, 245, 247, 253, 255};

uint32_t tl_blob_mask(uint32_t index) {
    return index < sizeof blob_masks ? blob_masks[index] : 0;
}

uint32_t tl_blob_index(uint32_t mask) {
    const uint32_t edges = mask & TL_I_EDGE_SLOTS;
    const uint32_t after_an_edge = edges << 1, before_an_edge = edges >> 1 | edges << 7;
    mask = edges | (mask & after_an_edge & before_an_edge & TL_I_CORNER_SLOTS);
    /* A binary search for that mask. */
    uint32_t index = 0;
    for (uint32_t count = sizeof blob_masks; count > 1; count -= count / 2)
        index += blob_masks[index + count / 2] <= mask ? count / 2 : 0;
    return index;
}

uint32_t tl_i_scheme_size(tl_scheme scheme) {
    if (scheme == TL_SCHEME_BLOB47)
        return sizeof blob_masks;
    return scheme == TL_SCHEME_EDGE64 ? 64 : 16;
}

static uint32_t masked_case(const tl_rules *rules, uint32_t mask) {
    return rules->scheme == TL_SCHEME_BLOB47 && mask <= 0xFF ? tl_blob_index(mask) : mask;
}

/* Weights are fixed-point numbers, so that every platform adds them alike. */
#define VARIANT_UNIT 0x10000u

static uint32_t variant_weight(float weight) {
    if (!(weight > 0))
        return VARIANT_UNIT;
    return weight < VARIANT_UNIT - 1 ? (uint32_t)(weight * VARIANT_UNIT) : UINT32_MAX;
}

/* Weighted reservoir sampling: each variant in turn takes over with the chance that its weight has
 * of the total so far. */
static uint32_t varied_gid(const tl_rules *rules, uint32_t index, uint64_t noise) {
    uint32_t gid = rules->gids[index];
    uint64_t total = gid ? VARIANT_UNIT : 0;
    for (uint32_t i = 0; i < rules->variant_count; i++) {
        const tl_variant *variant = &rules->variants[i];
        if (masked_case(rules, variant->mask) != index)
            continue;
        const uint32_t weight = variant_weight(variant->weight);
        total += weight;
        noise = tl_i_stir(tl_i_stir(noise + TL_I_GOLDEN_STEP));
        if (weight && (noise >> 8) % total < weight)
            gid = variant->gid;
    }
    return gid;
}

/* The bit of a mask for the cell that lies `toward` a tile's own. */
static uint8_t scheme_bit(const tl_i_tiler *tiler, uint32_t toward) {
    static const uint8_t edge16[] = {1, 0, 2, 0, 4, 0, 8, 0, 0};
    static const uint8_t edge64_rows[] = {1, 2, 4, 0, 8, 16, 32, 0, 0};
    static const uint8_t edge64_columns[] = {2, 0, 4, 8, 16, 0, 32, 1, 0};
    static const uint8_t blob47[] = {1, 2, 4, 8, 16, 32, 64, 128, 0};
    static const uint8_t corner16[] = {2, 0, 0, 0, 0, 0, 4, 1, 8};
    TL_I_ASSERT(toward <= TL_I_OWN_CELL);
    switch (tiler->rules->scheme) {
    case TL_SCHEME_EDGE64:
        return tiler->traits.by_columns ? edge64_columns[toward] : edge64_rows[toward];
    case TL_SCHEME_BLOB47:
        return blob47[toward];
    case TL_SCHEME_CORNER16:
        return corner16[toward];
    default:
        return edge16[toward];
    }
}

/* Sets `bit` in the mark of each cell whose value is `terrain`. */
static void mark_matches(const uint8_t *values, size_t count, uint8_t terrain, uint8_t bit,
                         uint8_t *marks) {
    for (size_t first = 0; first < count; first += TL_I_LANES) {
        uint8_t marked[TL_I_LANES];
        for (size_t i = 0; i < TL_I_LANES; i++)
            marked[i] = (uint8_t)(marks[first + i] | (values[first + i] == terrain ? bit : 0));
        memcpy(marks + first, marked, sizeof marked);
    }
}

void tl_i_tile_masked_run(const tl_i_tiler *tiler, const tl_i_run *run, uint32_t *gids) {
    const tl_rules *rules = tiler->rules;
    const uint8_t terrain = (uint8_t)rules->terrain;
    uint8_t masks[TL_I_RUN] = {0}, own[TL_I_RUN] = {0}, room[TL_I_RUN];
    for (uint32_t toward = 0; toward <= TL_I_OWN_CELL; toward++) {
        const uint8_t bit = scheme_bit(tiler, toward);
        /* Whether the terrain that way decides that there is a tile at all. */
        const bool decides = tiler->dual ? bit != 0 : toward == TL_I_OWN_CELL;
        if (!bit && !decides)
            continue;
        const uint8_t *values = tl_i_read_run(tiler, run, toward, 0, room);
        if (decides)
            mark_matches(values, run->count, terrain, 1, own);
        for (uint32_t i = 0; i <= rules->connected_count; i++)
            mark_matches(values, run->count, i ? rules->connected[i - 1] : terrain, bit, masks);
    }

    uint64_t varied = 0; /* a bit for each entry of `gids` that has variants */
    for (uint32_t i = 0; i < rules->variant_count; i++)
        varied |= (uint64_t)1 << masked_case(rules, rules->variants[i].mask) % 64;
    const uint64_t noise = tl_i_noise_at(run->start, rules->seed);
    for (uint32_t i = 0, last = 0, index = 0; i < run->count; i++) {
        const uint32_t mask = own[i] ? masks[i] : 0;
        if (mask != last)
            index = masked_case(rules, mask);
        last = mask;
        if (!own[i] && !tiler->dual)
            gids[i] = 0;
        else if (varied >> index & 1)
            gids[i] = varied_gid(rules, index, tl_i_stir(noise + i * TL_I_GOLDEN_STEP));
        else
            gids[i] = rules->gids[index];
    }
}
