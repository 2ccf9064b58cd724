/* The traversal of a tile layer by rows of cells, for every orientation but isometric.
 *
 * Tiles may overlap, so the order must be Tiled's across the whole layer, not chunk by chunk: each
 * row of cells crosses all the chunks in its row of chunks. Rows of chunks that hold nothing are
 * skipped by searching, so empty space costs nothing. */
#include "cells.h"

enum { ROWS_CACHED_CHUNKS = 64 };

/* A row of chunks. All 16 rows of cells cross the same ones, so the first are looked up once. */
typedef struct rows_chunk_row {
    tl_rect area;      /* the part of the row that is in view, in chunks */
    int32_t direction; /* 1 from the left, -1 from the right */
    uint32_t count;    /* if this is ROWS_CACHED_CHUNKS, more may follow */
    tl_i_placed_chunk cached[ROWS_CACHED_CHUNKS];
} rows_chunk_row;

/* The first of `count` numbers from `low`, when going in a direction. */
static int32_t rows_start(int32_t low, int32_t count, int32_t direction) {
    return direction > 0 ? low : low + count - 1;
}

/* Moves on to the row's next chunk that may hold something. */
static bool rows_next_chunk(const tl_i_cell_drawer *drawer, const rows_chunk_row *row,
                            tl_i_placed_chunk *chunk) {
    chunk->at.x += row->direction;
    return tl_i_step_chunk(&drawer->part.all_chunks, row->area, chunk, row->direction);
}

static void rows_load(const tl_i_cell_drawer *drawer, int32_t y, rows_chunk_row *row) {
    const tl_rect area = {drawer->part.chunks.x, y, drawer->part.chunks.width, 1};
    tl_i_placed_chunk chunk;
    chunk.at.x = rows_start(area.x, area.width, row->direction) - row->direction;
    chunk.at.y = y;
    row->area = area;
    row->count = 0;
    while (row->count < ROWS_CACHED_CHUNKS && rows_next_chunk(drawer, row, &chunk))
        row->cached[row->count++] = chunk;
}

/* Draws one row of cells. In each chunk it starts at the index `first`, and goes by steps of dx. */
static void rows_draw_cells(tl_i_cell_drawer *drawer, const rows_chunk_row *row, int32_t first,
                            int32_t dx, int32_t count) {
    for (uint32_t i = 0; i < row->count; i++)
        tl_i_draw_run(drawer, &row->cached[i], first, dx, count);
    if (row->count < ROWS_CACHED_CHUNKS)
        return;
    tl_i_placed_chunk chunk = row->cached[row->count - 1];
    while (rows_next_chunk(drawer, row, &chunk))
        tl_i_draw_run(drawer, &chunk, first, dx, count);
}

static void rows_draw_chunks(tl_i_cell_drawer *drawer, const rows_chunk_row *row, int32_t dy) {
    const int32_t dx = row->direction;
    for (int32_t y = rows_start(0, TL_CHUNK_SIZE, dy); y >= 0 && y < TL_CHUNK_SIZE; y += dy) {
        if (!tl_i_rect_holds(&drawer->part.cells, drawer->part.cells.x,
                             row->area.y * TL_CHUNK_SIZE + y))
            continue;
        const int32_t leftmost = y * TL_CHUNK_SIZE;
        if (drawer->part.grid.stagger_x) {
            /* Every second column is shifted down, so a row is two lines on the screen. */
            const int32_t first_upper = drawer->part.grid.stagger_even ? 1 : 0;
            rows_draw_cells(drawer, row, leftmost + first_upper, 2, TL_CHUNK_SIZE / 2);
            rows_draw_cells(drawer, row, leftmost + 1 - first_upper, 2, TL_CHUNK_SIZE / 2);
        } else {
            rows_draw_cells(drawer, row, rows_start(leftmost, TL_CHUNK_SIZE, dx), dx,
                            TL_CHUNK_SIZE);
        }
    }
}

void tl_i_draw_rows(tl_i_cell_drawer *drawer) {
    /* Tiled heeds a map's render order on these two grids only. */
    const tl_orientation orientation = drawer->part.grid.orientation;
    const tl_render_order order =
        orientation == TL_ORTHOGONAL || orientation == TL_OBLIQUE
            ? TL_I_ENUM(tl_render_order, drawer->scene->level->map.render_order, TL_LEFT_UP)
            : TL_RIGHT_DOWN;
    const int32_t dy = order == TL_RIGHT_UP || order == TL_LEFT_UP ? -1 : 1;
    rows_chunk_row row;
    row.direction = order == TL_LEFT_DOWN || order == TL_LEFT_UP ? -1 : 1;

    const tl_rect chunks = drawer->part.chunks;
    const int32_t search_from_x = rows_start(chunks.x, chunks.width, dy);
    tl_cell at = {search_from_x, rows_start(chunks.y, chunks.height, dy)};
    while (tl_i_step_place(drawer->part.all_chunks.lists, chunks, &at, dy)) {
        rows_load(drawer, at.y, &row);
        rows_draw_chunks(drawer, &row, dy);
        at.x = search_from_x;
        at.y += dy;
    }
}
