/* Converts between boxes and rectangles of a square grid: pixels, patches or sectors. */
#include "internal.h"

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
