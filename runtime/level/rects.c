/* Rectangles of cells and of chunks. A game may pass any numbers, so edges are summed in 64 bits
 * until a rectangle is known to lie within TL_CELL_LIMIT. */
#include "internal.h"

tl_rect tl_i_all_cells(void) {
    const tl_rect all = {-TL_CELL_LIMIT, -TL_CELL_LIMIT, 2 * TL_CELL_LIMIT + 1,
                         2 * TL_CELL_LIMIT + 1};
    return all;
}

static int64_t rect_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

tl_rect tl_i_intersect(tl_rect a, tl_rect b) {
    tl_rect both = {a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, 0, 0};
    const int64_t width = rect_least((int64_t)a.x + a.width, (int64_t)b.x + b.width) - both.x;
    const int64_t height = rect_least((int64_t)a.y + a.height, (int64_t)b.y + b.height) - both.y;
    if (width > 0 && height > 0) {
        both.width = (int32_t)width;
        both.height = (int32_t)height;
    }
    return both;
}

void tl_i_unite(tl_rect *rect, tl_rect more) {
    if (more.width <= 0 || more.height <= 0)
        return;
    if (rect->width <= 0)
        *rect = more;
    const int32_t right = rect->x + rect->width, bottom = rect->y + rect->height;
    rect->x = more.x < rect->x ? more.x : rect->x;
    rect->y = more.y < rect->y ? more.y : rect->y;
    rect->width = (more.x + more.width > right ? more.x + more.width : right) - rect->x;
    rect->height = (more.y + more.height > bottom ? more.y + more.height : bottom) - rect->y;
}

tl_rect tl_i_grow_rect(tl_rect rect, int32_t margin) {
    rect = tl_i_intersect(rect, tl_i_all_cells());
    if (!rect.width)
        return rect;
    const tl_rect grown = {rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                           rect.height + 2 * margin};
    return tl_i_intersect(grown, tl_i_all_cells());
}

static int32_t rect_chunks_across(int32_t first_cell, int32_t cell_count) {
    const int64_t skipped = (uint32_t)first_cell % TL_CHUNK_SIZE; /* of the first chunk's cells */
    return (int32_t)((skipped + cell_count + TL_CHUNK_SIZE - 1) / TL_CHUNK_SIZE);
}

tl_rect tl_i_chunks_of(tl_rect cells) {
    tl_rect chunks = {tl_i_chunk_of(cells.x), tl_i_chunk_of(cells.y), 0, 0};
    if (cells.width > 0 && cells.height > 0) {
        chunks.width = rect_chunks_across(cells.x, cells.width);
        chunks.height = rect_chunks_across(cells.y, cells.height);
    }
    return chunks;
}

tl_rect tl_i_part_in_chunk(tl_rect cells, int32_t x, int32_t y) {
    const tl_rect whole = {x * TL_CHUNK_SIZE, y * TL_CHUNK_SIZE, TL_CHUNK_SIZE, TL_CHUNK_SIZE};
    return tl_i_intersect(cells, whole);
}

tl_rect tl_i_squares_under(const tl_box *box, double side) {
    const int32_t left = tl_i_floor(box->left / side), top = tl_i_floor(box->top / side);
    const tl_rect squares = {left, top, -tl_i_floor(-box->right / side) - left,
                             -tl_i_floor(-box->bottom / side) - top};
    return squares;
}

tl_box tl_i_box_of_squares(tl_rect squares, double side, double margin) {
    const tl_box box = {squares.x * side - margin, squares.y * side - margin,
                        (squares.x + squares.width) * side + margin,
                        (squares.y + squares.height) * side + margin};
    return box;
}
