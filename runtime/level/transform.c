/* Points, boxes and affine transforms, all in doubles. Quarter turns are exact, so that a turned
 * tile meets its neighbours with no seam. */
#include "internal.h"

#include <math.h>

const tl_transform tl_i_identity_transform = {1, 0, 0, 1, 0, 0};

tl_point tl_i_point(double x, double y) {
    const tl_point point = {x, y};
    return point;
}

tl_point tl_apply(const tl_transform *transform, tl_point point) {
    return tl_i_point(transform->xx * point.x + transform->xy * point.y + transform->x,
                      transform->yx * point.x + transform->yy * point.y + transform->y);
}

void tl_i_shift(tl_transform *transform, double x, double y) {
    transform->x += transform->xx * x + transform->xy * y;
    transform->y += transform->yx * x + transform->yy * y;
}

/* The C library's sin() and cos() differ between systems in their last bits, and these do not.
 * Whole quarter turns are taken off exactly. For the rest, at most 45 degrees, the Taylor series
 * are summed by Horner's rule, as far as a double can tell. */
tl_point tl_i_direction(double degrees) {
    enum { TAYLOR_TERMS = 8 };
    if (degrees == 0)
        return tl_i_point(1, 0);
    const double turned = fmod(degrees, 360), quarters = floor(turned / 90 + 0.5);
    const double radians = (turned - quarters * 90) * (TL_I_PI / 180), square = radians * radians;
    tl_point unit = {1, 1};
    for (int power = 2 * TAYLOR_TERMS; power > 0; power -= 2) {
        unit.x = 1 - unit.x * (square / (power * (power - 1)));
        unit.y = 1 - unit.y * (square / (power * (power + 1)));
    }
    unit.y *= radians;
    for (int quarter = -4; quarter < quarters; quarter++) /* from a whole turn back */
        unit = tl_i_point(0 - unit.y, unit.x);            /* which gives no negative zero */
    return unit;
}

tl_transform tl_i_make_transform(tl_point origin, double degrees, double scale_x, double scale_y) {
    const tl_point direction = tl_i_direction(degrees);
    const tl_transform made = {direction.x * scale_x,
                               direction.y * scale_x,
                               -direction.y * scale_y,
                               direction.x * scale_y,
                               origin.x,
                               origin.y};
    return made;
}

tl_transform tl_i_compose(const tl_transform *outer, const tl_transform *inner) {
    const tl_point origin = tl_apply(outer, tl_i_point(inner->x, inner->y));
    const tl_transform both = {outer->xx * inner->xx + outer->xy * inner->yx,
                               outer->yx * inner->xx + outer->yy * inner->yx,
                               outer->xx * inner->xy + outer->xy * inner->yy,
                               outer->yx * inner->xy + outer->yy * inner->yy,
                               origin.x,
                               origin.y};
    return both;
}

tl_transform tl_i_invert(const tl_transform *transform) {
    const double determinant = transform->xx * transform->yy - transform->xy * transform->yx;
    tl_transform inverse = {transform->yy / determinant,
                            -transform->yx / determinant,
                            -transform->xy / determinant,
                            transform->xx / determinant,
                            0,
                            0};
    tl_i_shift(&inverse, -transform->x, -transform->y);
    return inverse;
}

bool tl_i_keeps_pixel_shape(const tl_transform *place) {
    return fabs(place->xx + place->yx) == 1 && fabs(place->xy + place->yy) == 1 &&
           place->xx * place->yx == 0 && place->xy * place->yy == 0;
}

void tl_i_enclose(tl_box *box, tl_point point) {
    box->left = point.x < box->left ? point.x : box->left;
    box->top = point.y < box->top ? point.y : box->top;
    box->right = point.x > box->right ? point.x : box->right;
    box->bottom = point.y > box->bottom ? point.y : box->bottom;
}

void tl_i_enclose_box(tl_box *whole, const tl_box *part) {
    const tl_point top_left = {part->left, part->top}, bottom_right = {part->right, part->bottom};
    tl_i_enclose(whole, top_left);
    tl_i_enclose(whole, bottom_right);
}

tl_point tl_i_box_corner(const tl_box *box, uint32_t corner) {
    corner %= 4;
    const bool on_right = corner == 1 || corner == 2, on_bottom = corner >= 2;
    return tl_i_point(on_right ? box->right : box->left, on_bottom ? box->bottom : box->top);
}

tl_box tl_i_apply_corners(const tl_transform *transform, const tl_box *box, tl_point corners[4]) {
    tl_box around = TL_I_NO_BOX;
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = tl_apply(transform, tl_i_box_corner(box, i));
        tl_i_enclose(&around, corners[i]);
    }
    return around;
}

tl_box tl_i_apply_box(const tl_transform *transform, const tl_box *box) {
    tl_point corners[4];
    return tl_i_apply_corners(transform, box, corners);
}

tl_box tl_i_picture_box(const tl_transform *place, int32_t width, int32_t height) {
    const tl_box picture = {0, 0, (double)width, (double)height};
    return tl_i_apply_box(place, &picture);
}

int32_t tl_i_floor(double value) {
    const int32_t limit = TL_CELL_LIMIT + 2;
    if (!(value > -limit && value < limit))
        return value > 0 ? limit : -limit;
    const int32_t whole = (int32_t)value;
    return value < whole ? whole - 1 : whole;
}
