/* The LZ77 match finder: finds the runs of a block's pixels that repeat earlier ones.
 * runtime/draw/unpack_copies.c explains the steps that it writes, with an example.
 *
 * The parse is greedy. At each pixel it tries six distances: the four that a step can name for
 * nothing, and the two latest places where the next seven pixels were seen, from a hash table. It
 * takes the one that saves most. If none saves anything, the pixel is a literal.
 *
 * The search does not compare pixels, but their fingerprints: a byte hashed from each. One 64-bit
 * word then compares eight pixels. Different colours can share a fingerprint, so the copy that wins
 * is checked against the pixels themselves. */
#include "bake/textures/encoding.h"

#include "support/memory.h"
#include "support/portable.h"

#include <assert.h>
#include <string.h>

enum {
    WORD_PIXELS = sizeof(uint64_t), /* the fingerprints in a word */
    KEY_PIXELS = 7,                 /* how many the hash table is keyed by */
    HASH_BITS = 12,
    REMEMBERED_ENDS = 4, /* of a copy, so many pixels at each end go into the hash table */
    LONGEST_GUESS = 128, /* bounds the time that colours with equal fingerprints can waste */
    CHECK_STRIDE = 32,   /* pixels compared at once, past that length */
    SKIP_AFTER = 32,     /* after each so many literals in a row, one more pixel goes untried */
    /* How many pixels a copy must give to pay for itself. A far one also stores its distance. */
    SHORTEST_NEAR = 2,
    SHORTEST_FAR = 6
};

/* The distances that are tried are numbered by their kinds, and one more is also far. */
enum { OLDER_FAR = TL_COPY_KINDS, CANDIDATES };

typedef struct copy {
    uint32_t length, distance;
    tl_copy_kind kind;
} copy;

/* The latest two places with one key. A block has under 65,536 pixels. */
typedef struct hash_entry {
    uint16_t newer, older;
} hash_entry;

typedef struct match_finder {
    const uint32_t *pixels;
    /* One for each pixel. A margin before them covers the first distances, and one after them a
     * word, so no comparison needs a bounds check. */
    const uint8_t *fingerprints;
    uint32_t count, distance_unit;
    uint32_t distances[CANDIDATES]; /* the two recent ones are always what the decoder has */
    hash_entry places[1 << HASH_BITS];
    stream *streams;
} match_finder;

/* ---- Fingerprints ---- */

/* Multiplicative hashing of each half of the pixel: every processor can multiply vectors of 16-bit
 * numbers. A transparent pixel gives 0. */
static uint8_t fingerprint(uint32_t pixel) {
    const uint16_t low = (uint16_t)pixel, high = (uint16_t)(pixel >> 16);
    return (uint8_t)((uint16_t)(low * 0x9E37u + high * 0x6A0Bu) >> 8);
}

/* Groups of a fixed size are what compilers turn into vector code at -O2. */
static void take_fingerprints(const uint32_t *restrict pixels, size_t count,
                              uint8_t *restrict out) {
    enum { GROUP = 16 };
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP)
        for (size_t j = 0; j < GROUP; j++)
            out[i + j] = fingerprint(pixels[i + j]);
    for (; i < count; i++)
        out[i] = fingerprint(pixels[i]);
}

/* The first fingerprint is in the lowest byte. */
static uint64_t word_at(const uint8_t *fingerprints) {
    uint64_t word;
    memcpy(&word, fingerprints, sizeof word);
    return word;
}

/* Enters a place in the hash table, and gives the entry as it was. */
static hash_entry remember_place(match_finder *finder, uint32_t at) {
    const uint64_t key = word_at(finder->fingerprints + at) << 8 * (WORD_PIXELS - KEY_PIXELS);
    hash_entry *entry = &finder->places[key * 0x9E3779B97F4A7C15u >> (64 - HASH_BITS)];
    const hash_entry before = *entry;
    *entry = (hash_entry){.newer = (uint16_t)at, .older = before.newer};
    return before;
}

/* How many fingerprints from `at` on equal those `distance` before them. It may count a few past
 * the block's end. */
static inline uint32_t guess_length(const match_finder *finder, uint32_t at, uint32_t distance) {
    const uint8_t *here = finder->fingerprints + at, *there = here - distance;
    uint32_t length = 0;
    do {
        const uint64_t difference = word_at(here + length) ^ word_at(there + length);
        if (difference)
            return length + trailing_zeros(difference) / 8;
        length += WORD_PIXELS;
    } while (length < LONGEST_GUESS && at + length < finder->count);
    return length;
}

/* ---- Choosing a copy ---- */

static uint32_t shortest_copy(uint32_t candidate) {
    return candidate < TL_COPY_FAR ? SHORTEST_NEAR : SHORTEST_FAR;
}

/* A rank puts a candidate into one number, spare * RANK_UNIT + (RANK_UNIT - 1 - candidate), where
 * `spare` is by how many pixels it passes the shortest copy that pays. So the highest rank is the
 * first candidate of those that save most, and is found with no branch. A loop with
 * `if (spare > best_spare)` makes encoding take a tenth longer. */
enum { RANK_UNIT = 8 };

static inline int32_t rank(const match_finder *finder, uint32_t at, uint32_t candidate) {
    const int32_t spare = (int32_t)guess_length(finder, at, finder->distances[candidate]) -
                          (int32_t)shortest_copy(candidate);
    return spare * RANK_UNIT + (RANK_UNIT - 1 - (int32_t)candidate);
}

static int32_t higher(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* By fingerprints alone. Has a length of 0 if no copy pays. */
static copy guess_best_copy(const match_finder *finder, uint32_t at) {
    int32_t best = higher(rank(finder, at, TL_COPY_LEFT), rank(finder, at, TL_COPY_ABOVE));
    best = higher(best, rank(finder, at, TL_COPY_LAST));
    best = higher(best, rank(finder, at, TL_COPY_BEFORE_LAST));
    best = higher(best, rank(finder, at, TL_COPY_FAR));
    best = higher(best, rank(finder, at, OLDER_FAR));
    if (best < 0)
        return (copy){0};
    const uint32_t spare = (uint32_t)best / RANK_UNIT;
    const uint32_t candidate = RANK_UNIT - 1 - (uint32_t)best % RANK_UNIT;
    return (copy){.length = shortest_copy(candidate) + spare,
                  .distance = finder->distances[candidate],
                  .kind = candidate == OLDER_FAR ? TL_COPY_FAR : (tl_copy_kind)candidate};
}

/* The length that the pixels bear out, or 0 if the format cannot express the distance. */
static uint32_t true_length(const match_finder *finder, uint32_t at, copy guess) {
    if (guess.distance > at ||
        (guess.kind == TL_COPY_FAR && guess.distance / finder->distance_unit > UINT8_MAX))
        return 0;
    const uint32_t *here = finder->pixels + at, *there = here - guess.distance;
    const uint32_t remaining = finder->count - at;
    uint32_t length = 0;
    if (guess.length <= remaining && memcmp(here, there, guess.length * sizeof *here) == 0) {
        if (guess.length < LONGEST_GUESS)
            return guess.length; /* the next fingerprints differ, so the next pixels do */
        length = guess.length;
        while (length + CHECK_STRIDE <= remaining &&
               memcmp(here + length, there + length, CHECK_STRIDE * sizeof *here) == 0)
            length += CHECK_STRIDE;
    }
    while (length < remaining && here[length] == there[length])
        length++;
    return length;
}

/* Has a length of 0 if the pixel at `at` is to be a literal. */
static copy best_copy(match_finder *finder, uint32_t at) {
    const hash_entry seen = remember_place(finder, at);
    assert(seen.newer < at && seen.older < at);
    finder->distances[TL_COPY_FAR] = at - seen.newer;
    finder->distances[OLDER_FAR] = at - seen.older;
    copy found = guess_best_copy(finder, at);
    if (found.length)
        found.length = true_length(finder, at, found);
    return found;
}

/* ---- Writing steps ---- */

static void put_byte(stream *to, uint32_t value) {
    to->bytes[to->count++] = (uint8_t)value;
}

/* Gives the part of a count that its step holds, and writes the rest to the stream of lengths. */
static uint32_t put_count(stream *lengths, uint32_t count, uint32_t largest) {
    if (count < largest)
        return count;
    const uint32_t more = count - largest;
    if (more < TL_LENGTH_ESCAPE) {
        put_byte(lengths, more);
    } else {
        put_byte(lengths, TL_LENGTH_ESCAPE);
        put_byte(lengths, more % 256);
        put_byte(lengths, more / 256);
    }
    return largest;
}

static void put_step(match_finder *finder, uint32_t literal_count, copy chosen) {
    stream *streams = finder->streams, *lengths = &streams[TL_STREAM_LENGTHS];
    const uint32_t picks = put_count(lengths, literal_count, TL_STEP_MAX_PICKS);
    const uint32_t length = put_count(lengths, chosen.length, TL_STEP_MAX_LENGTH);
    put_byte(&streams[TL_STREAM_STEPS],
             picks + TL_STEP_LENGTH_UNIT * (length - 1) + TL_STEP_KIND_UNIT * chosen.kind);
    if (chosen.kind == TL_COPY_FAR) {
        put_byte(&streams[TL_STREAM_DISTANCE_LOW], chosen.distance % finder->distance_unit);
        put_byte(&streams[TL_STREAM_DISTANCE_HIGH], chosen.distance / finder->distance_unit);
    }
    if (chosen.kind == TL_COPY_BEFORE_LAST || chosen.kind == TL_COPY_FAR) {
        finder->distances[TL_COPY_BEFORE_LAST] = finder->distances[TL_COPY_LAST];
        finder->distances[TL_COPY_LAST] = chosen.distance;
    }
}

/* ---- The parse ---- */

/* Enters the places within a copy, after its first. The middle of a long one is left out, since
 * the pixels that it repeats have been entered already. */
static void remember_copy(match_finder *finder, uint32_t start, uint32_t end) {
    uint32_t at = start + 1;
    if (end - start > 2 * REMEMBERED_ENDS) {
        for (; at < start + REMEMBERED_ENDS; at++)
            remember_place(finder, at);
        at = end - REMEMBERED_ENDS;
    }
    for (; at < end; at++)
        remember_place(finder, at);
}

static size_t parse_pixels(match_finder *finder, uint32_t *literals) {
    const uint32_t *pixels = finder->pixels;
    literals[0] = pixels[0];
    size_t literal_count = 1;
    uint32_t pending = 1; /* the literals since the last step */
    for (uint32_t at = 1; at < finder->count;) {
        copy found = best_copy(finder, at);
        if (!found.length) {
            /* The longer nothing repeats, the fewer places are tried, as in LZ4. */
            for (uint32_t run = 1 + pending / SKIP_AFTER; run && at < finder->count; run--) {
                literals[literal_count++] = pixels[at++];
                pending++;
            }
            continue;
        }
        const uint32_t end = at + found.length;
        remember_copy(finder, at, end);

        /* The copy may also cover the last of the literals. */
        while (pending && at > found.distance &&
               pixels[at - 1] == pixels[at - 1 - found.distance]) {
            at--;
            pending--;
            literal_count--;
        }
        found.length = end - at;
        put_step(finder, pending, found);
        at = end;
        pending = 0;
    }
    return literal_count;
}

size_t find_copies(const tl_block_record *block, const uint32_t *pixels,
                   stream streams[TL_STREAM_COUNT], uint32_t *literals) {
    const uint32_t width = block->width, area = width * block->height, count = area * block->count;
    assert(count > 0 && count <= UINT16_MAX);

    /* The margins must not look like transparent pixels, which are common, and which give 0. */
    const size_t margin = (size_t)area + width, room = margin + count + WORD_PIXELS;
    uint8_t *fingerprints = memset(allocate_dirty(room, 1), 1, room);
    take_fingerprints(pixels, count, fingerprints + margin);

    match_finder finder = {.pixels = pixels,
                           .fingerprints = fingerprints + margin,
                           .count = count,
                           .distance_unit = TL_DISTANCE_UNIT(width),
                           .distances = {[TL_COPY_LEFT] = 1,
                                         [TL_COPY_ABOVE] = width,
                                         [TL_COPY_LAST] = area,
                                         [TL_COPY_BEFORE_LAST] = width * 2},
                           .streams = streams};
    const size_t literal_count = parse_pixels(&finder, literals);
    discard(fingerprints, room);
    return literal_count;
}
