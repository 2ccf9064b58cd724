/* Finds the runs of a block's pixels that repeat earlier ones.
 *
 * The search looks at a byte that is hashed from each pixel, its mark, so that one word compares
 * eight pixels with no branch. Only the copy that wins is checked against the pixels themselves. */
#include "bake/textures/encoding.h"

#include "support/memory.h"

#include <string.h>

enum {
    KEY_PIXELS = 7, /* what the index of earlier places is keyed by */
    INDEX_BITS = 12,
    INDEXED_ENDS = 4, /* of a copy; the places in its middle are not entered */
    MOST_MARKS = 128, /* compared at one go: colours with equal marks must not cost much time */
    OPTIONS = TL_COPY_FAR + 2,
    /* How many pixels a copy must give to pay for itself. */
    NEAR_LEAST = 2,
    FAR_LEAST = 6
};

typedef struct copy {
    uint32_t length, distance, kind;
} copy;

typedef struct finder {
    const uint32_t *pixels;
    const uint8_t *marks; /* with a margin before and after */
    uint32_t count, unit;
    uint32_t distances[OPTIONS];      /* by kind, and then a second far one */
    uint32_t places[1 << INDEX_BITS]; /* the latest two for a key, in 16 bits each */
    stream *streams;
} finder;

/* Fixed groups are what compilers turn into vector code at -O2. */
static void mark_pixels(const uint32_t *restrict pixels, size_t count, uint8_t *restrict marks) {
    const uint32_t factor = 0x9E3779B1u;
    size_t i = 0;
    for (; i + 16 <= count; i += 16)
        for (size_t j = 0; j < 16; j++)
            marks[i + j] = (uint8_t)(pixels[i + j] * factor >> 24);
    for (; i < count; i++)
        marks[i] = (uint8_t)(pixels[i] * factor >> 24);
}

static uint64_t eight_at(const uint8_t *marks) {
    uint64_t word;
    memcpy(&word, marks, sizeof word);
    return word;
}

/* Enters a place in the index, and gives those that were there. */
static uint32_t enter(finder *state, uint32_t at) {
    const uint64_t key = eight_at(state->marks + at) << (64 - 8 * KEY_PIXELS);
    uint32_t *entry = &state->places[key * 0x9E3779B97F4A7C15u >> (64 - INDEX_BITS)];
    const uint32_t earlier = *entry;
    *entry = earlier << 16 | at;
    return earlier;
}

static uint32_t count_equal_marks(const uint8_t *here, const uint8_t *there, uint32_t left) {
    const uint32_t most = left < MOST_MARKS ? left : MOST_MARKS;
    uint32_t count = 8;
    for (; count < most; count += 8) {
        const uint64_t difference = eight_at(here + count) ^ eight_at(there + count);
        if (difference)
            return count + (uint32_t)__builtin_ctzll(difference) / 8;
    }
    return count;
}

/* Rises with what the option saves, and names it in its low bits. Below 8 it saves nothing. */
static inline int32_t score(const finder *state, uint32_t at, uint32_t option) {
    const uint8_t *here = state->marks + at, *there = here - state->distances[option];
    const uint64_t difference = eight_at(here) ^ eight_at(there);
    const uint32_t length = difference ? (uint32_t)__builtin_ctzll(difference) / 8
                                       : count_equal_marks(here, there, state->count - at);
    const int32_t least = option < TL_COPY_FAR ? NEAR_LEAST : FAR_LEAST;
    return ((int32_t)length - least + 1) * 8 + 7 - (int32_t)option;
}

static int32_t higher(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* Gives the length that the pixels bear out, or 0 if the format cannot say the copy. */
static uint32_t check_length(const finder *state, uint32_t at, copy found) {
    if (found.distance > at || (found.kind == TL_COPY_FAR && found.distance >= state->unit * 256))
        return 0;
    const uint32_t *here = state->pixels + at, *there = here - found.distance;
    const uint32_t left = state->count - at;
    uint32_t length = 0;
    for (uint32_t step = found.length; step <= left - length; step = 32) {
        if (memcmp(here + length, there + length, step * sizeof *here) != 0)
            break;
        length += step;
        if (length < MOST_MARKS)
            return length;
    }
    while (length < left && here[length] == there[length])
        length++;
    return length;
}

/* Has a length of 0 if no copy saves anything. `at` is not 0. */
static copy best_copy(finder *state, uint32_t at) {
    const uint32_t places = enter(state, at);
    state->distances[TL_COPY_FAR] = at - (places & 0xFFFF);
    state->distances[TL_COPY_FAR + 1] = at - (places >> 16);
    const int32_t best = higher(higher(higher(score(state, at, 0), score(state, at, 1)),
                                       higher(score(state, at, 2), score(state, at, 3))),
                                higher(score(state, at, 4), score(state, at, 5)));
    if (best < 8)
        return (copy){0};
    const uint32_t option = 7 - (uint32_t)best % 8;
    copy found = {(uint32_t)best / 8 - 1 + (option < TL_COPY_FAR ? NEAR_LEAST : FAR_LEAST),
                  state->distances[option], option < TL_COPY_FAR ? option : TL_COPY_FAR};
    found.length = check_length(state, at, found);
    return found;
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

static void enter_copy(finder *state, uint32_t at, uint32_t end) {
    if (end - at > 2 * INDEXED_ENDS) {
        for (uint32_t i = 1; i < INDEXED_ENDS; i++)
            enter(state, at + i);
        at = end - INDEXED_ENDS - 1;
    }
    while (++at < end)
        enter(state, at);
}

static size_t find_steps(finder *state, uint32_t *picked) {
    const uint32_t *pixels = state->pixels;
    size_t picked_count = 1;
    picked[0] = pixels[0];
    for (uint32_t at = 1, picks = 1; at < state->count;) {
        copy found = best_copy(state, at);
        if (!found.length) {
            /* The longer nothing repeats, the fewer places are tried. */
            for (uint32_t left = 1 + picks / 32; left && at < state->count; left--, picks++)
                picked[picked_count++] = pixels[at++];
            continue;
        }
        const uint32_t end = at + found.length;
        enter_copy(state, at, end);
        for (; picks && at > found.distance && pixels[at - 1] == pixels[at - 1 - found.distance];
             picks--, picked_count--)
            at--;
        found.length = end - at;
        put_step(state, picks, found);
        at = end;
        picks = 0;
    }
    return picked_count;
}

size_t find_copies(const tl_block_record *block, const uint32_t *pixels,
                   stream streams[TL_STREAM_COUNT], uint32_t *picked) {
    const uint32_t width = block->width, area = width * block->height, count = area * block->count;
    const size_t lead = (size_t)area + width, room = lead + count + 8;
    uint8_t *marks =
        memset(allocate_dirty(room, 1), 1, room); /* A transparent pixel's mark is 0. */
    mark_pixels(pixels, count, marks + lead);
    finder state = {.pixels = pixels,
                    .marks = marks + lead,
                    .count = count,
                    .unit = 256 / width * width,
                    .distances = {1, width, area, width * 2},
                    .streams = streams};
    const size_t picked_count = find_steps(&state, picked);
    discard(marks, room);
    return picked_count;
}
