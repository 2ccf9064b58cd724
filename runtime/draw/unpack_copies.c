/* Builds a block's pixels by LZ77, counting in pixels where DEFLATE counts in bytes.
 *
 * Each step gives a few literal pixels, then a copy of earlier ones: `length` pixels from
 * `distance` back. A copy may overlap itself, so a distance of 1 is a run of one colour. Most
 * distances are not stored: the step's kind names the pixel to the left, the pixel above, or one of
 * two recent distances (zstd's "repeat offsets").
 *
 * A literal is called a pick, since it is one byte that picks a colour: either the next of the
 * block's colours, or one of the last 255 of those from a cache of slots. In sprites 4 pixels wide:
 *
 *     colours  R G          picks  new, new, slot 1      so the literals are R G R
 *                                                        the sprite, row by row:
 *     steps    2 picks, then 2 from the left             R G G G
 *              0 picks, then 3 from above                R G G
 *     the pick that is left over                               R
 *
 * All of it happens in one buffer, whose end holds what is still to be read:
 *
 *     | pixel_count pixels               | margin |
 *                               | colours         |    at first
 *                    | literals                   |    after copies_resolve_picks()
 *     | pixels so far ->      | literals left     |    during copies_run_steps()
 *
 * A step's kind and counts are close to random, so a branch on them is often mispredicted. Where
 * the code avoids one, a comment gives the plain form and what that costs on a game's pixel art. */
#include "../level/assertions.h"
#include "unpack.h"

#include <string.h>

/* Turns each pick into its colour. The literals overwrite only colours that have been read, since
 * a sound block never has more colours left than picks. */
static bool copies_resolve_picks(const tl_i_unpacking *block, uint32_t *literals) {
    const size_t color_count = block->color_count;
    const uint32_t *colors = tl_i_colors_end(block) - color_count;
    const tl_i_bytes picks = block->streams[TL_STREAM_PICKS];
    uint32_t slots[TL_COLOR_SLOTS] = {0};
    size_t used = 0;
    for (const uint8_t *pick = picks.at; pick < picks.end; pick++) {
        if (*pick == TL_PICK_NEW) {
            if (used == color_count)
                return false;
            /* The slot of TL_PICK_NEW is never picked as a cached colour, so it can carry this one
             * to the line below, which then serves both kinds of pick. */
            slots[TL_PICK_NEW] = colors[used++];
            slots[used % TL_COLOR_SLOTS] = slots[TL_PICK_NEW];
        }
        *literals++ = slots[*pick];
    }
    return used == color_count;
}

/* Completes one of a step's counts from the stream of lengths. It may pass that stream's end by a
 * few bytes, which still lie in the block's memory; the caller checks. */
static inline size_t copies_full_count(size_t count, size_t largest, const uint8_t **lengths) {
    /* more = count == largest ? *(*lengths)++ : 0; with that branch, unpacking takes 14% longer. */
    const size_t goes_on = count == largest;
    size_t more = **lengths * goes_on;
    *lengths += goes_on;
    if (more == TL_LENGTH_ESCAPE) {
        more = (size_t)((*lengths)[0] | (*lengths)[1] << 8);
        *lengths += 2;
    }
    return count + more;
}

typedef struct copies_distances {
    size_t by_kind[TL_COPY_KINDS];
    const uint8_t *low, *high; /* the bytes of the far distances */
    size_t far_used, unit;
} copies_distances;

static copies_distances copies_first_distances(const tl_i_unpacking *block) {
    copies_distances distances;
    distances.by_kind[TL_COPY_LEFT] = 1;
    distances.by_kind[TL_COPY_ABOVE] = block->width;
    distances.by_kind[TL_COPY_LAST] = block->width * block->height; /* the sprite before */
    distances.by_kind[TL_COPY_BEFORE_LAST] = block->width * 2;
    distances.by_kind[TL_COPY_FAR] = 0;
    distances.low = block->streams[TL_STREAM_DISTANCE_LOW].at;
    distances.high = block->streams[TL_STREAM_DISTANCE_HIGH].at;
    distances.far_used = 0;
    distances.unit = TL_DISTANCE_UNIT(block->width);
    return distances;
}

/* Gives a step's distance, and updates the two recent ones. */
static inline size_t copies_next_distance(copies_distances *distances, size_t kind) {
    size_t *by_kind = distances->by_kind;
    const size_t next = distances->far_used;
    /* The next far distance is always read, but is used up only by a step of that kind. */
    by_kind[TL_COPY_FAR] = distances->low[next] + distances->high[next] * distances->unit;
    distances->far_used += kind == TL_COPY_FAR;
    const size_t distance = by_kind[kind];

    /* if (kind is BEFORE_LAST or FAR) { before_last = last; last = distance; }
     * For the other kinds, both stores go to the far entry, which the next step overwrites. With
     * branches here and above, unpacking takes 15% longer. */
    static const struct {
        uint8_t last, distance;
    } goes_to[TL_COPY_KINDS] = {{TL_COPY_FAR, TL_COPY_FAR},           /* left */
                                {TL_COPY_FAR, TL_COPY_FAR},           /* above */
                                {TL_COPY_FAR, TL_COPY_FAR},           /* last */
                                {TL_COPY_BEFORE_LAST, TL_COPY_LAST},  /* before last */
                                {TL_COPY_BEFORE_LAST, TL_COPY_LAST}}; /* far */
    by_kind[goes_to[kind].last] = by_kind[TL_COPY_LAST];
    by_kind[goes_to[kind].distance] = distance;
    return distance;
}

/* Most copies are short, and moving a whole group is quicker than finding out how short. A vector
 * is the pixels that one instruction moves. */
enum { COPIES_VECTOR = 4, COPIES_GROUP = 4 * COPIES_VECTOR };

static inline void copies_move_vector(uint32_t *to, const uint32_t *from) {
    memcpy(to, from, COPIES_VECTOR * sizeof *to);
}

/* Fills a group from four vectors that lie `stride` pixels apart. They move in order, so each may
 * read what the one before wrote. */
static inline void copies_move_group(uint32_t *to, const uint32_t *from, size_t stride) {
    copies_move_vector(to, from);
    copies_move_vector(to + 4, from + stride);
    copies_move_vector(to + 8, from + 2 * stride);
    copies_move_vector(to + 12, from + 3 * stride);
}

/* Sets each of `length` pixels to the one `distance` before it. May write up to a group past the
 * end. With only the middle case, which is right for any distance, unpacking takes twice as long.
 */
static inline void copies_repeat(uint32_t *to, size_t distance, size_t length) {
    const uint32_t *end = to + length, *from = to - distance;
    if (distance == 1) {
        const uint32_t run[COPIES_VECTOR] = {*from, *from, *from, *from};
        for (; to < end; to += COPIES_GROUP)
            copies_move_group(to, run, 0);
    } else if (distance < COPIES_VECTOR) { /* a vector would overlap itself */
        while (to < end)
            *to++ = *from++;
    } else {
        for (; to < end; to += COPIES_GROUP, from += COPIES_GROUP)
            copies_move_group(to, from, COPIES_VECTOR);
    }
}

static bool copies_run_steps(const tl_i_unpacking *block, const uint32_t *literals) {
    const tl_i_bytes steps = block->streams[TL_STREAM_STEPS];
    tl_i_bytes lengths = block->streams[TL_STREAM_LENGTHS];
    const size_t far_count = tl_i_bytes_left(&block->streams[TL_STREAM_DISTANCE_LOW]);
    copies_distances distances = copies_first_distances(block);
    size_t picks_left = tl_i_bytes_left(&block->streams[TL_STREAM_PICKS]);
    size_t copied_left = block->pixel_count - picks_left; /* pixels that copies have yet to give */
    uint32_t *const start = block->pixels, *to = start;

    for (const uint8_t *at = steps.at; at < steps.end; at++) {
        /* So what is written past an end never reaches the literals. */
        TL_I_ASSERT(to + copied_left + TL_I_PIXEL_MARGIN == literals);
        const uint32_t step = *at, kind = step / TL_STEP_KIND_UNIT;
        const size_t picks =
            copies_full_count(step % TL_STEP_LENGTH_UNIT, TL_STEP_MAX_PICKS, &lengths.at);
        const size_t length = copies_full_count(step % TL_STEP_KIND_UNIT / TL_STEP_LENGTH_UNIT + 1,
                                                TL_STEP_MAX_LENGTH, &lengths.at);
        if (kind >= TL_COPY_KINDS || picks > picks_left || length > copied_left ||
            lengths.at > lengths.end || distances.far_used > far_count)
            return false;

        copies_move_vector(to, literals); /* enough for most steps */
        if (picks > COPIES_VECTOR)
            memmove(to, literals, picks * sizeof *to);
        to += picks;
        literals += picks;
        picks_left -= picks;

        const size_t distance = copies_next_distance(&distances, kind);
        if (distance == 0 || distance > (size_t)(to - start))
            return false;
        copies_repeat(to, distance, length);
        to += length;
        copied_left -= length;
    }
    memmove(to, literals, picks_left * sizeof *to);
    return copied_left == 0 && lengths.at == lengths.end && distances.far_used == far_count;
}

bool tl_i_unpack_copies(const tl_i_unpacking *block) {
    const size_t pick_count = tl_i_bytes_left(&block->streams[TL_STREAM_PICKS]);
    if (pick_count > block->pixel_count || pick_count < block->color_count ||
        tl_i_bytes_left(&block->streams[TL_STREAM_DISTANCE_LOW]) !=
            tl_i_bytes_left(&block->streams[TL_STREAM_DISTANCE_HIGH]))
        return false;
    uint32_t *literals = tl_i_colors_end(block) - pick_count;
    return copies_resolve_picks(block, literals) && copies_run_steps(block, literals);
}
