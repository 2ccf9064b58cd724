/* Finds the runs of a block's pixels that repeat earlier ones. */
#include "bake/texture_encoding.h"

#include <stdbool.h>
#include <string.h>

enum {
    KEY_PIXELS = 6, /* what the index of earlier places is keyed by */
    INDEX_BITS = 12,
    CANDIDATES = 4,
    LONG_COPY = 16, /* long enough to take without looking one pixel on */
    INDEXED_ENDS = 8,
    /* Rough costs, in bits. */
    KNOWN_COLOR_COST = 4,
    NEW_COLOR_COST = 16,
    NEAR_COPY_COST = 7,
    FAR_COPY_COST = 19
};

typedef struct copy {
    uint32_t length, distance, kind;
    int32_t saving;
} copy;

typedef struct finder {
    const uint32_t *pixels;
    uint32_t count, unit;
    uint32_t distances[TL_COPY_FAR];
    uint32_t indexed;            /* places before this have been entered or passed over */
    uint32_t recent_colors[256]; /* a guess at those that a pick can reach */
    uint16_t places[1 << INDEX_BITS][CANDIDATES]; /* latest first */
    stream *streams;
} finder;

static uint64_t pair_at(const uint32_t *pixels) {
    uint64_t pair;
    memcpy(&pair, pixels, sizeof pair);
    return pair;
}

static uint16_t *places_like(finder *state, uint32_t at) {
    const uint32_t *key = state->pixels + at;
    const uint64_t hash = pair_at(key) * 0x9E3779B97F4A7C15u +
                          pair_at(key + 2) * 0xC2B2AE3D27D4EB4Fu +
                          pair_at(key + KEY_PIXELS - 2) * 0x165667B19E3779F9u;
    return state->places[hash >> (64 - INDEX_BITS)];
}

static void index_up_to(finder *state, uint32_t end) {
    for (uint32_t at = state->indexed; at < end && at + KEY_PIXELS <= state->count; at++) {
        uint16_t *places = places_like(state, at);
        uint64_t all;
        memcpy(&all, places, sizeof all);
        all = all << 16 | at;
        memcpy(places, &all, sizeof all);
    }
    state->indexed = end;
}

static uint32_t *recent_color_like(finder *state, uint32_t color) {
    return &state->recent_colors[color * 0x9E3779B1u >> 24];
}

static uint32_t count_equal(const uint32_t *a, const uint32_t *b, uint32_t most) {
    uint32_t count = 0;
    for (; count + 2 <= most; count += 2) {
        const uint64_t difference = pair_at(a + count) ^ pair_at(b + count);
        if (difference)
            return count + !(uint32_t)difference;
    }
    return count + (count < most && a[count] == b[count]);
}

static inline void consider(const finder *state, uint32_t at, copy option, copy *best) {
    const uint32_t *here = state->pixels + at, *there = here - option.distance;
    const uint32_t last = best->length ? best->length - 1 : 0;
    if ((here[0] ^ there[0]) | (here[last] ^ there[last]))
        return;
    option.length = count_equal(here, there, state->count - at);
    option.saving += (int32_t)option.length * KNOWN_COLOR_COST;
    if (option.saving > best->saving)
        *best = option;
}

/* Has a length of 0 if no copy saves anything. */
static copy best_copy(finder *state, uint32_t at) {
    const uint32_t color = state->pixels[at];
    const int32_t bonus =
        *recent_color_like(state, color) == color ? 0 : NEW_COLOR_COST - KNOWN_COLOR_COST;
    copy best = {0};
    for (uint32_t kind = 0; kind < TL_COPY_FAR; kind++)
        if (state->distances[kind] <= at)
            consider(state, at, (copy){0, state->distances[kind], kind, bonus - NEAR_COPY_COST},
                     &best);
    if (at + KEY_PIXELS > state->count)
        return best;
    index_up_to(state, at);
    const uint16_t *places = places_like(state, at);
    for (size_t i = 0; i < CANDIDATES && places[i] && at - places[i] < state->unit * 256; i++)
        consider(state, at, (copy){0, at - places[i], TL_COPY_FAR, bonus - FAR_COPY_COST}, &best);
    return best;
}

static void put(stream *to, uint32_t value) {
    to->bytes[to->count++] = (uint8_t)value;
}

/* Gives the part of a count that its step holds. */
static uint32_t put_count(stream *lengths, uint32_t count, uint32_t largest) {
    if (count < largest)
        return count;
    const uint32_t more = count - largest;
    put(lengths, more < 255 ? more : 255);
    if (more >= 255) {
        put(lengths, more);
        put(lengths, more >> 8);
    }
    return largest;
}

static void put_step(finder *state, uint32_t picks, copy chosen) {
    stream *streams = state->streams;
    picks = put_count(&streams[TL_STREAM_LENGTHS], picks, TL_STEP_PICKS);
    const uint32_t length = put_count(&streams[TL_STREAM_LENGTHS], chosen.length, TL_STEP_LENGTH);
    put(&streams[TL_STREAM_STEPS], picks + 4 * (length - 1 + TL_STEP_LENGTH * chosen.kind));
    if (chosen.kind == TL_COPY_FAR) {
        put(&streams[TL_STREAM_DISTANCE_LOW], chosen.distance % state->unit);
        put(&streams[TL_STREAM_DISTANCE_HIGH], chosen.distance / state->unit);
    }
    if (chosen.kind > TL_COPY_LAST) {
        state->distances[TL_COPY_BEFORE_LAST] = state->distances[TL_COPY_LAST];
        state->distances[TL_COPY_LAST] = chosen.distance;
    }
}

size_t find_copies(const tl_block_record *block, const uint32_t *pixels,
                   stream streams[TL_STREAM_COUNT], uint32_t *picked) {
    const uint32_t width = block->width, area = width * block->height;
    finder state = {.pixels = pixels,
                    .count = area * block->count,
                    .unit = 256 / width * width,
                    .distances = {1, width, area, width * 2},
                    .streams = streams};
    size_t picked_count = 0;
    copy waiting = {0}; /* found one pixel back, and taken unless this pixel's is better */
    for (uint32_t at = 0, picks = 0; at < state.count;) {
        copy found = best_copy(&state, at);
        if (waiting.length && found.saving <= waiting.saving + 2) {
            found = waiting;
            at--;
            picks--;
            picked_count--;
        } else if (found.length < 2 ? !found.length : found.length < LONG_COPY) {
            waiting = found;
            if (!found.length)
                *recent_color_like(&state, pixels[at]) = pixels[at];
            picked[picked_count++] = pixels[at++];
            picks++;
            continue;
        }
        for (; picks && at > found.distance && pixels[at - 1] == pixels[at - 1 - found.distance];
             picks--) {
            at--;
            picked_count--;
            found.length++;
        }
        put_step(&state, picks, found);
        if (found.length > 2 * INDEXED_ENDS) {
            index_up_to(&state,
                        at + INDEXED_ENDS > state.indexed ? at + INDEXED_ENDS : state.indexed);
            state.indexed = at + found.length - INDEXED_ENDS;
        }
        at += found.length;
        picks = 0;
        waiting.length = 0;
    }
    return picked_count;
}
