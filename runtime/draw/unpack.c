/* Pages and blocks, and the way from a block's bytes to its pixels. */
#include "unpack.h"
#include "internal.h"

#include <string.h>

/* ---- Unpacking. A pixel is a word with red in its lowest byte. ---- */

/* The caller's memory holds the streams, then the pixels. The picked colours lie at the pixels' end
 * and the colours at theirs, so that each is read before it is overwritten. Last, the
 * result takes the place of the streams. */
enum {
    UNPACK_SPILL = 24, /* pixels that a copy may write past its end */
    UNPACK_STREAM_ROOM =
        TL_UNPACK_BYTES - sizeof(uint32_t) * (TL_SPRITE_MAX * TL_SPRITE_MAX + 3 * UNPACK_SPILL)
};

typedef struct unpack_job {
    const uint8_t *streams[TL_STREAM_COUNT + 1]; /* each ends where the next begins */
    uint32_t *pixels;
    size_t count, width, height; /* of the block's pixels; of a sprite */
} unpack_job;

static size_t unpack_size(const unpack_job *job, int stream) {
    return (size_t)(job->streams[stream + 1] - job->streams[stream]);
}

/* Adds each byte by itself. */
static uint32_t unpack_add(uint32_t a, uint32_t b) {
    return ((a & 0x7F7F7F7Fu) + (b & 0x7F7F7F7Fu)) ^ ((a ^ b) & 0x80808080u);
}

static void unpack_colors(const unpack_job *job, uint32_t *colors, size_t count, int encoding) {
    const uint8_t *red = job->streams[TL_STREAM_RED], *green = red + count, *blue = green + count;
    const size_t width = job->width, first_row = encoding == TL_ENCODING_COPIES ? count : width;
    uint32_t color = 0, rise = 0; /* from the pixel above */
    for (size_t i = 0; i < count; i++) {
        const uint32_t purple =
            ((uint32_t)(red[i] | blue[i] << 16) + green[i] * 0x10001u) & 0xFF00FFu;
        const uint32_t change = purple | (uint32_t)green[i] << 8 | (uint32_t)blue[count + i] << 24;
        if (i < first_row) {
            color = unpack_add(color, change);
        } else if (encoding == TL_ENCODING_MEAN) {
            const uint32_t above = colors[i - width];
            color = unpack_add((color & above) + ((color ^ above) >> 1 & 0x7F7F7F7Fu), change);
        } else {
            rise = unpack_add(rise, change);
            color = unpack_add(colors[i - width], rise);
        }
        colors[i] = color;
    }
}

/* Rounds to nearest, two channels at a time. */
static void unpack_premultiply(uint32_t *colors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t alpha = colors[i] >> 24;
        if (alpha == 255)
            continue;
        const uint32_t even = (colors[i] & 0xFF00FFu) * alpha + 0x800080u;
        const uint32_t green = (colors[i] >> 8 & 255) * alpha + 0x80u;
        colors[i] = ((even + (even >> 8 & 0xFF00FFu)) >> 8 & 0xFF00FFu) |
                    ((green + (green >> 8)) & 0xFF00u) | alpha << 24;
    }
}

static bool unpack_picks(const unpack_job *job, const uint32_t *colors, size_t color_count,
                         uint32_t *picked) {
    uint32_t slots[256] = {0};
    size_t known = 0;
    const uint8_t *end = job->streams[TL_STREAM_PICKS + 1];
    for (const uint8_t *pick = job->streams[TL_STREAM_PICKS]; pick < end; pick++) {
        if (!*pick) {
            if (known == color_count)
                return false;
            slots[0] = colors[known++];
            slots[known % 256] = slots[0];
        }
        *picked++ = slots[*pick];
    }
    return known == color_count;
}

/* Adds to a count that is at its largest. Whether it is cannot be guessed, so that is no branch. */
static inline size_t unpack_extend(const uint8_t **lengths, size_t count, size_t largest) {
    const size_t goes_on = count == largest;
    size_t more = **lengths & (0 - goes_on);
    *lengths += goes_on;
    if (more == 255) {
        more = (size_t)((*lengths)[0] | (*lengths)[1] << 8);
        *lengths += 2;
    }
    return count + more;
}

/* Most copies are short, and one round of this is cheaper than finding out how short. */
static inline void unpack_copy(uint32_t *to, size_t distance, size_t length) {
    const uint32_t *end = to + length, *from = to - distance;
    if (distance - 2 < 2) {
        while (to < end)
            *to++ = *from++;
        return;
    }
    const uint32_t fill[4] = {*from, *from, *from, *from};
    const uint32_t *const sources[2] = {fill, from};
    const size_t step = (size_t)(distance != 1) * 4;
    for (from = sources[distance != 1]; to < end; to += 16, from += 4 * step) {
        memcpy(to, from, 16);
        memcpy(to + 4, from + step, 16);
        memcpy(to + 8, from + 2 * step, 16);
        memcpy(to + 12, from + 3 * step, 16);
    }
}

static bool unpack_steps(const unpack_job *job, const uint32_t *picked) {
    const uint8_t *lengths = job->streams[TL_STREAM_LENGTHS], *steps_end = lengths;
    const uint8_t *low = job->streams[TL_STREAM_DISTANCE_LOW], *lengths_end = low;
    const size_t far_count = unpack_size(job, TL_STREAM_DISTANCE_LOW);
    const size_t unit = 256 / job->width * job->width;
    size_t distances[TL_COPY_KINDS] = {1, job->width, job->width * job->height, job->width * 2, 0};
    size_t picks_left = unpack_size(job, TL_STREAM_PICKS), copies_left = job->count - picks_left;
    size_t far_used = 0;
    uint32_t *to = job->pixels;
    for (const uint8_t *step = job->streams[TL_STREAM_STEPS]; step < steps_end; step++) {
        const size_t kind = *step / (4u * TL_STEP_LENGTH);
        const size_t picks = unpack_extend(&lengths, *step & 3u, TL_STEP_PICKS);
        const size_t length =
            unpack_extend(&lengths, *step / 4u - kind * TL_STEP_LENGTH + 1, TL_STEP_LENGTH);
        if (kind >= TL_COPY_KINDS || picks > picks_left || length > copies_left ||
            lengths > lengths_end || far_used > far_count)
            return false;
        memcpy(to, picked, 16);
        if (picks > 4)
            memmove(to, picked, picks * 4);
        to += picks;
        picked += picks;
        picks_left -= picks;

        distances[TL_COPY_FAR] = low[far_used] + low[far_count + far_used] * unit;
        far_used += kind == TL_COPY_FAR;
        const size_t distance = distances[kind], is_new = kind > TL_COPY_LAST;
        distances[TL_COPY_LAST + is_new] = distances[TL_COPY_LAST];
        distances[TL_COPY_FAR - 2 * is_new] = distance;
        if (distance - 1 >= (size_t)(to - job->pixels))
            return false;
        unpack_copy(to, distance, length);
        to += length;
        copies_left -= length;
    }
    memmove(to, picked, picks_left * 4);
    return copies_left == 0 && lengths == lengths_end && far_used == far_count;
}

static bool unpack_pixels(const unpack_job *job, const tl_block_record *record, tl_alpha alpha) {
    const size_t count = record->colors;
    const bool is_smooth = record->encoding != TL_ENCODING_COPIES;
    const size_t picks = is_smooth ? job->count : unpack_size(job, TL_STREAM_PICKS);
    if (picks > job->count || count > picks)
        return false;
    for (int stream = TL_STREAM_RED; stream <= TL_STREAM_ALPHA; stream++)
        if (unpack_size(job, stream) != count)
            return false;
    uint32_t *picked = job->pixels + job->count + UNPACK_SPILL - picks;
    uint32_t *colors = is_smooth ? job->pixels : picked + picks - count;
    unpack_colors(job, colors, count, record->encoding);
    if (alpha == TL_PREMULTIPLIED)
        unpack_premultiply(colors, count);
    if (is_smooth)
        return count == job->count;
    return unpack_size(job, TL_STREAM_DISTANCE_LOW) == unpack_size(job, TL_STREAM_DISTANCE_HIGH) &&
           unpack_picks(job, colors, count, picked) && unpack_steps(job, picked);
}

/* Goes in the order of the result, so that what a copy spills is overwritten. */
static void unpack_lay_out(const unpack_job *job, const tl_block_record *record, uint32_t *out) {
    const size_t width = job->width, height = job->height, area = width * height;
    const size_t columns = record->columns, count = record->count;
    for (size_t first = 0; first < count; first += columns) {
        const size_t present = count - first < columns ? count - first : columns;
        for (size_t y = 0; y < height + 2; y++) {
            const uint32_t *from =
                job->pixels + first * area + (y - (y > 0) - (y > height)) * width;
            for (size_t i = 0; i < present; i++, from += area, out += width + 2) {
                out[0] = from[0];
                for (size_t x = 0; x < width; x += 16)
                    memcpy(out + 1 + x, from + x, 64);
                out[width + 1] = from[width - 1];
            }
            for (size_t x = (columns - present) * (width + 2); x > 0; x--)
                *out++ = 0;
        }
    }
}

bool tl_unpack_block(const tl_file *file, uint32_t index, tl_alpha alpha, void *memory) {
    const tl_block block = tl_block_at(file, index);
    if (!block.width)
        return false;
    const tl_block_record *record = TL_RECORD(file, blocks, index);
    const bool is_smooth = record->encoding != TL_ENCODING_COPIES;
    if (record->encoding < TL_ENCODING_COPIES || record->encoding > TL_ENCODING_SLOPE ||
        (uint64_t)record->bytes.first + record->bytes.count + TL_PIXELS_PADDING >
            TL_COUNT(file, pixels))
        return false;
    const uint8_t *bytes = TL_RECORD(file, pixels, record->bytes.first);
    tl_i_bytes from = {bytes, bytes + record->bytes.count};

    unpack_job job;
    uint8_t *const start = (uint8_t *)memory, *end = start;
    job.streams[0] = start;
    for (int stream = 0; stream < (is_smooth ? TL_STREAM_PICKS : TL_STREAM_COUNT); stream++) {
        job.streams[stream + 1] = end = tl_i_unpack_stream(&from, end, start + UNPACK_STREAM_ROOM);
        if (!end)
            return false;
    }
    const size_t streams = (size_t)(end - start) / 4,
                 result = (size_t)block.width * (size_t)block.height;
    job.pixels = (uint32_t *)memory + (streams > result ? streams : result) + UNPACK_SPILL;
    job.width = record->width;
    job.height = record->height;
    job.count = job.width * job.height * record->count;
    if (from.at != from.end || !unpack_pixels(&job, record, alpha))
        return false;
    unpack_lay_out(&job, record, (uint32_t *)memory);
    return true;
}
