/* The traversal of an isometric tile layer, from the back to the front.
 *
 * On the screen, x runs down to the right and y down to the left. So a row of the screen is a
 * diagonal of the map: the cells with the same x + y, which is the diagonal's number. Tiles
 * overlap, and Tiled draws the diagonals from the top, each from the left (x rising, y falling).
 *
 *     diagonal 0              (0,0)
 *     diagonal 1          (0,1)   (1,0)
 *     diagonal 2      (0,2)   (1,1)   (2,0)
 *
 * Chunks of 16 by 16 cells make the same pattern on a larger scale. Call 16 diagonals a strip:
 * strip s has those from 16 s. Chunk (x, y) spans 31 diagonals, so its upper half is in strip x + y
 * and its lower half in the next. Along a strip, upper halves (^) and lower ones (v) alternate:
 *
 *     strip 0                   ^(0,0)
 *     strip 1            ^(0,1) v(0,0) ^(1,0)
 *     strip 2     ^(0,2) v(0,1) ^(1,1) v(1,0) ^(2,0)
 *
 * The traversal sorts the halves that are in view by strip, and within it from the left. Then it
 * draws each of a strip's diagonals across that strip's halves. Empty space has no chunks, and so
 * costs nothing.
 *
 * Drawing allocates nothing, so the sorting is done in batches that fit on the stack. Each is a
 * partial heap sort: one pass over the layer's list of chunks keeps the earliest halves not yet
 * drawn, in a max-heap. Most views need one batch. A pass is needed for each 512 chunks, but costs
 * so little beside drawing them that the time follows their number up to tens of thousands. */
#include "cells.h"

/* ---- Halves of chunks ---- */

/* A half as a number that rises in drawing order. From the top bit down it holds its strip, its
 * chunk's y negated, and 1 for an upper half. The bias keeps the first two positive. */
typedef uint64_t iso_half;
enum { ISO_BIAS = TL_CELL_LIMIT };

static iso_half iso_strip_start(int32_t strip) {
    return (uint64_t)(strip + ISO_BIAS) << 32;
}

static iso_half iso_half_of(tl_cell chunk, bool is_upper) {
    const int32_t strip = chunk.x + chunk.y + (is_upper ? 0 : 1);
    return iso_strip_start(strip) | (uint64_t)(ISO_BIAS - chunk.y) << 1 | (is_upper ? 1 : 0);
}

static int32_t iso_strip_of(iso_half half) {
    return (int32_t)(half >> 32) - ISO_BIAS;
}

static tl_cell iso_chunk_of(iso_half half) {
    const bool is_upper = half % 2 == 1;
    const int32_t y = ISO_BIAS - (int32_t)((uint32_t)half >> 1);
    const tl_cell chunk = {iso_strip_of(half) - (is_upper ? 0 : 1) - y, y};
    return chunk;
}

/* ---- Sorting a batch ---- */

enum { ISO_BATCH_SIZE = 1024 };

/* The earliest halves in view, from `from` on. While they are being gathered they form a max-heap:
 * none is later than its parent, at (i - 1) / 2. Afterwards they rise, with no repeats. */
typedef struct iso_batch {
    iso_half from, end; /* each half is at least the first, and below the second */
    uint32_t count;
    bool is_full; /* later halves may have been left out */
    iso_half halves[ISO_BATCH_SIZE];
} iso_batch;

/* Puts `half` in place of the root of a heap of `count`, and sifts it down. */
static void iso_replace_latest(iso_half *heap, uint32_t count, iso_half half) {
    uint32_t hole = 0;
    for (uint32_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < count && heap[child + 1] > heap[child])
            child++;
        if (heap[child] <= half)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = half;
}

/* Adds the half to the batch, unless an earlier batch has drawn it. False if it comes too late for
 * this batch, in which case the rest of its row does too. */
static bool iso_offer(iso_batch *batch, iso_half half) {
    iso_half *heap = batch->halves;
    if (half < batch->from)
        return true;
    if (half >= batch->end || (batch->count == ISO_BATCH_SIZE && half >= heap[0]))
        return false;
    if (batch->count == ISO_BATCH_SIZE) {
        iso_replace_latest(heap, ISO_BATCH_SIZE, half);
        return true;
    }
    uint32_t hole = batch->count++;
    for (; hole > 0 && heap[(hole - 1) / 2] < half; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = half;
    return true;
}

/* Gives the first chunk after `index` that is not in row y before column x. Among scattered chunks
 * that is the very next, and needs no search. It moves on even in a list that is out of order. */
static uint32_t iso_skip_row_to(const tl_i_places *list, uint32_t index, int32_t x, int32_t y) {
    const uint32_t next = index + 1;
    if (next == list->count || tl_i_place_at(list, next).y != y)
        return next;
    const tl_cell target = {x, y};
    const uint32_t found = tl_i_place_bound(list, target);
    return found > next ? found : next;
}

/* Offers the halves of a list's chunks within `area`. The list goes by y then x, so along a row the
 * strips rise: its start may be drawn already, and its end may be too late. */
static void iso_gather(iso_batch *batch, const tl_i_places *list, tl_rect area) {
    const tl_cell corner = {area.x, area.y};
    const int32_t first_strip = iso_strip_of(batch->from);
    for (uint32_t i = tl_i_place_bound(list, corner); i < list->count;) {
        const tl_cell chunk = tl_i_place_at(list, i);
        if (chunk.y < area.y || chunk.y >= area.y + area.height)
            return;
        const int32_t first_undrawn = first_strip - 1 - chunk.y;
        const int32_t first_x = first_undrawn > area.x ? first_undrawn : area.x;
        if (chunk.x < first_x)
            i = iso_skip_row_to(list, i, first_x, chunk.y);
        else if (chunk.x < area.x + area.width && iso_offer(batch, iso_half_of(chunk, true)) &&
                 iso_offer(batch, iso_half_of(chunk, false)))
            i++;
        else
            i = iso_skip_row_to(list, i, INT32_MAX, chunk.y);
    }
}

static void iso_fill_batch(const tl_i_cell_drawer *drawer, iso_batch *batch, iso_half from) {
    batch->from = from;
    batch->count = 0;
    for (int i = 0; i < 2; i++)
        iso_gather(batch, &drawer->part.all_chunks.lists[i], drawer->part.chunks);
    batch->is_full = batch->count == ISO_BATCH_SIZE;

    /* Heap sort: the latest goes to the end, and the heap shrinks. */
    iso_half *halves = batch->halves;
    for (uint32_t size = batch->count; size > 1; size--) {
        const iso_half latest = halves[0];
        iso_replace_latest(halves, size - 1, halves[size - 1]);
        halves[size - 1] = latest;
    }
    /* A compiled chunk that has been edited is in both lists. */
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        TL_I_ASSERT(distinct == 0 || halves[i] >= halves[distinct - 1]);
        if (distinct == 0 || halves[i] != halves[distinct - 1])
            halves[distinct++] = halves[i];
    }
    batch->count = distinct;
}

/* Where the halves of a strip end, in a sorted batch in which they begin at `index`. */
static uint32_t iso_strip_end(const iso_batch *batch, uint32_t index, int32_t strip) {
    while (index < batch->count && iso_strip_of(batch->halves[index]) == strip)
        index++;
    return index;
}

/* ---- Drawing ---- */

/* Draws the part of a diagonal that is in a chunk. It enters by the chunk's edge x = 0 in the upper
 * half, and by the edge y = 15 in the lower. */
static void iso_cross_chunk(tl_i_cell_drawer *drawer, const tl_i_placed_chunk *chunk,
                            int32_t diagonal) {
    const int32_t within = diagonal - (chunk->at.x + chunk->at.y) * TL_CHUNK_SIZE;
    const int32_t y = within < TL_CHUNK_SIZE ? within : TL_CHUNK_SIZE - 1;
    const int32_t x = within - y, up_and_right = 1 - TL_CHUNK_SIZE;
    tl_i_draw_run(drawer, chunk, y * TL_CHUNK_SIZE + x, up_and_right, y - x + 1);
}

/* A range of diagonals, both ends included. */
typedef struct iso_range {
    int32_t first, last;
} iso_range;

static iso_range iso_part_in_strip(iso_range range, int32_t strip) {
    const int32_t top = strip * TL_CHUNK_SIZE, bottom = top + TL_CHUNK_SIZE - 1;
    const iso_range part = {tl_i_clamp(range.first, top, bottom),
                            tl_i_clamp(range.last, top, bottom)};
    return part;
}

static void iso_load_chunk(const tl_i_cell_drawer *drawer, iso_half half,
                           tl_i_placed_chunk *chunk) {
    chunk->at = iso_chunk_of(half);
    tl_i_load_chunk(&drawer->part.all_chunks, chunk);
}

/* Takes all the halves of one strip. Each diagonal crosses the same chunks, so the first of them
 * are looked up once. */
static void iso_draw_strip(tl_i_cell_drawer *drawer, const iso_half *halves, uint32_t count,
                           iso_range diagonals) {
    enum { MOST_CACHED = 128 };
    tl_i_placed_chunk cached[MOST_CACHED], uncached;
    for (int32_t diagonal = diagonals.first; diagonal <= diagonals.last; diagonal++)
        for (uint32_t i = 0; i < count; i++) {
            tl_i_placed_chunk *chunk = i < MOST_CACHED ? &cached[i] : &uncached;
            if (diagonal == diagonals.first || i >= MOST_CACHED)
                iso_load_chunk(drawer, halves[i], chunk);
            iso_cross_chunk(drawer, chunk, diagonal);
        }
}

/* For a strip with more halves than a batch holds. It needs no sorting: going from the left means
 * going through the rows of chunks backwards, and each row has at most two of the strip's halves.
 */
static void iso_draw_long_strip(tl_i_cell_drawer *drawer, iso_half leftmost, iso_range diagonals) {
    const tl_i_chunk_lists *chunks = &drawer->part.all_chunks;
    const int32_t strip = iso_strip_of(leftmost),
                  last_x = drawer->part.chunks.x + drawer->part.chunks.width - 1;
    for (int32_t diagonal = diagonals.first; diagonal <= diagonals.last; diagonal++) {
        tl_cell row = {last_x, iso_chunk_of(leftmost).y};
        while (tl_i_step_place(chunks->lists, drawer->part.chunks, &row, -1)) {
            for (tl_cell at = {strip - 1 - row.y, row.y}; at.x + at.y <= strip; at.x++) {
                tl_i_placed_chunk chunk;
                chunk.at = at;
                tl_i_load_chunk(chunks, &chunk);
                if (chunk.content.count && tl_i_rect_holds(&drawer->part.chunks, at.x, at.y))
                    iso_cross_chunk(drawer, &chunk, diagonal);
            }
            row.x = last_x;
            row.y--;
        }
    }
}

/* The anchors of diagonal d are at y = (d + 2) * step_y. Diagonals are numbered up to twice
 * TL_CELL_LIMIT, where tl_i_floor() saturates, so this counts them in pairs. */
static iso_range iso_diagonals_in_view(const tl_i_cell_drawer *drawer) {
    const double top = drawer->part.anchors.top / drawer->part.grid.step_y - 2;
    const double bottom = drawer->part.anchors.bottom / drawer->part.grid.step_y - 2;
    const iso_range range = {2 * tl_i_floor(top / 2), 2 * tl_i_floor(bottom / 2) + 1};
    return range;
}

void tl_i_draw_diagonals(tl_i_cell_drawer *drawer) {
    const iso_range in_view = iso_diagonals_in_view(drawer);
    int32_t strip = tl_i_chunk_of(in_view.first); /* the first that is still to be drawn */
    iso_batch batch;
    batch.end = iso_strip_start(tl_i_chunk_of(in_view.last) + 1);
    for (bool more = true; more;) {
        iso_fill_batch(drawer, &batch, iso_strip_start(strip));
        more = batch.is_full;
        for (uint32_t begin = 0, end; begin < batch.count; begin = end) {
            strip = iso_strip_of(batch.halves[begin]);
            end = iso_strip_end(&batch, begin, strip);
            const iso_range diagonals = iso_part_in_strip(in_view, strip);
            const bool strip_is_complete = end < batch.count || !batch.is_full;
            const bool strip_fills_batch = begin == 0;
            if (strip_is_complete) {
                iso_draw_strip(drawer, batch.halves + begin, end - begin, diagonals);
            } else if (strip_fills_batch) {
                iso_draw_long_strip(drawer, batch.halves[0], diagonals);
                strip++;
            } /* Otherwise the strip may be cut short, and the next batch begins with it. */
        }
    }
}
