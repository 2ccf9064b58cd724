/* Paints a square of a stack into pixels: a small software rasteriser for the draw list's quads.
 *
 * This runs on the CPU because most of it is copying rows of opaque tiles, because the result's
 * alpha tells which patches need no blending, and because it spares tiling GPUs a change of
 * framebuffer in the middle of the game's frame.
 *
 * A reduced stack is supersampled: the layers are painted at up to 4 by 4 samples a texel, which
 * are then averaged. Down to a quarter of full size that is an exact box filter. Each sample is of
 * one pixel of the art, so tiles that meet along a slope leave no seam, as they would if each had
 * been reduced alone.
 *
 * A pixel is a uint32_t of premultiplied RGBA, with alpha in the high byte. */
#include "internal.h"

#include <math.h>
#include <string.h>

/* Two bytes of a pixel, each with room to be multiplied by another byte. */
#define TL_I_RED_AND_BLUE 0x00FF00FFu

typedef struct tl_i_painter {
    tl_gl *gl;
    int32_t side; /* in samples */
    tl_i_flattened result;
    double places[TL_I_TEXEL_SAMPLES]; /* by quarter: see place_in_square() */
} tl_i_painter;

/* Multiplies the two bytes of TL_I_RED_AND_BLUE by factor / 255 at once, and rounds. */
static inline uint32_t scale_two_bytes(uint32_t pixel, uint32_t factor) {
    const uint32_t product = (pixel & TL_I_RED_AND_BLUE) * factor + 0x00800080u;
    return (product + (product >> 8 & TL_I_RED_AND_BLUE)) >> 8 & TL_I_RED_AND_BLUE;
}

static inline uint32_t scale_pixel(uint32_t pixel, uint32_t factor) {
    return scale_two_bytes(pixel, factor) | scale_two_bytes(pixel >> 8, factor) << 8;
}

/* Porter and Duff's "over". */
static inline uint32_t paint_over(uint32_t over, uint32_t under) {
    return over + scale_pixel(under, 255 - (over >> 24));
}

static uint32_t tint_pixel(uint32_t pixel, tl_color tint) {
    const uint8_t alpha = tint.a;
    tl_color color;
    memcpy(&color, &pixel, sizeof color);
    tint.a = 255;
    color = tl_i_multiply(color, tint);
    memcpy(&pixel, &color, sizeof pixel);
    return scale_pixel(pixel, alpha);
}

/* The usual case: a sample for each pixel, with no flip and no tint. `from` is the pixel for the
 * top left of `area`. */
static void paint_rows(const tl_i_painter *painter, tl_rect area, const uint32_t *from,
                       int32_t pitch, bool opaque) {
    const int32_t side = painter->side;
    uint32_t *to = &painter->gl->samples[area.y * side + area.x];
    for (int32_t y = 0; y < area.height; y++, to += side, from += pitch) {
        if (opaque)
            memcpy(to, from, (size_t)area.width * sizeof *to);
        else
            for (int32_t x = 0; x < area.width; x++)
                to[x] = paint_over(from[x], to[x]);
    }
}

/* Where in its square a sample lies, by its row. Where a square holds many pixels, the rows take
 * different ones, or they could all meet the same pixel of every tile. */
static tl_point sample_place(const tl_i_painter *painter, int32_t y) {
    static const uint8_t quarters_down[TL_I_TEXEL_SAMPLES] = {1, 3, 0, 2};
    const uint32_t row = (uint32_t)y % TL_I_TEXEL_SAMPLES;
    const tl_point place = {painter->places[row], painter->places[quarters_down[row]]};
    return place;
}

/* Any case: each sample of `area` is traced back to the nearest pixel of the sprite. */
static void paint_samples(const tl_i_painter *painter, tl_rect area, const tl_quad *quad,
                          const tl_transform *place, const uint32_t *sprite, int32_t pitch,
                          bool tinted) {
    const tl_transform to_sprite = tl_i_invert(place);
    const double width = quad->width, height = quad->height;
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        const tl_point within = sample_place(painter, y);
        tl_point at = tl_apply(&to_sprite, tl_i_point(area.x + within.x, y + within.y));
        uint32_t *to = &painter->gl->samples[y * painter->side + area.x];
        for (int32_t x = 0; x < area.width; x++, at.x += to_sprite.xx, at.y += to_sprite.yx) {
            if (!(at.x >= 0 && at.x < width && at.y >= 0 && at.y < height))
                continue;
            uint32_t pixel = sprite[(int32_t)at.y * pitch + (int32_t)at.x];
            if (tinted)
                pixel = tint_pixel(pixel, quad->color);
            to[x] = quad->opaque ? pixel : paint_over(pixel, to[x]);
        }
    }
}

static void paint_quad_on_samples(const tl_quad *quad, void *user) {
    tl_i_painter *painter = (tl_i_painter *)user;
    tl_gl *gl = painter->gl;
    if (painter->result == TL_I_FLATTENED_NOTHING) {
        memset(gl->samples, 0, tl_i_rgba_bytes(painter->side, painter->side));
        painter->result = TL_I_FLATTENED_PIXELS;
    }
    if (painter->result != TL_I_FLATTENED_PIXELS)
        return;
    const tl_i_gl_block *block = tl_i_gl_need_block(gl, quad->page, quad->block);
    const int32_t x = block ? quad->x - block->area.x : -1,
                  y = block ? quad->y - block->area.y : -1;
    if (x < 0 || y < 0 || x + quad->width > block->area.width ||
        y + quad->height > block->area.height) {
        painter->result = TL_I_FLATTENED_FAILED;
        return;
    }
    const int32_t pitch = block->area.width;
    const uint32_t *sprite = &block->pixels[y * pitch + x];

    const tl_vertex *at = quad->corners;
    const double width = quad->width, height = quad->height;
    const tl_transform place = {(at[1].x - at[0].x) / width,
                                (at[1].y - at[0].y) / width,
                                (at[3].x - at[0].x) / height,
                                (at[3].y - at[0].y) / height,
                                at[0].x,
                                at[0].y};
    const tl_box box = tl_i_picture_box(&place, quad->width, quad->height);
    const tl_rect whole = tl_i_squares_under(&box, 1), all = {0, 0, painter->side, painter->side};
    const tl_rect area = tl_i_intersect(whole, all);
    const bool on_grid =
        tl_i_keeps_pixel_shape(&place) && box.left == whole.x && box.top == whole.y;
    const bool tinted = !tl_i_is_white(quad->color);
    if (!on_grid && !gl->stack.reduced)
        painter->result = TL_I_FLATTENED_OFF_GRID;
    else if (area.width && on_grid && place.xx == 1 && place.yy == 1 && !tinted)
        paint_rows(painter, area, &sprite[(area.y - whole.y) * pitch + area.x - whole.x], pitch,
                   quad->opaque);
    else
        paint_samples(painter, area, quad, &place, sprite, pitch, tinted);
}

/* Replaces a square of pixels with one of half its side, each the mean of four. */
static void halve_samples(uint32_t *pixels, int32_t side) {
    uint32_t *to = pixels;
    for (int32_t y = 0; y < side; y += 2)
        for (int32_t x = 0; x < side; x += 2) {
            const uint32_t *upper = &pixels[y * side + x], *lower = upper + side;
            const uint32_t two = TL_I_RED_AND_BLUE, half = 0x00020002u;
            const uint32_t red_blue =
                (upper[0] & two) + (upper[1] & two) + (lower[0] & two) + (lower[1] & two) + half;
            const uint32_t green_alpha = (upper[0] >> 8 & two) + (upper[1] >> 8 & two) +
                                         (lower[0] >> 8 & two) + (lower[1] >> 8 & two) + half;
            *to++ = (red_blue >> 2 & two) | (green_alpha >> 2 & two) << 8;
        }
}

/* The middle of one of the `step` pixels along a sample's square: that in the given quarter. */
static double place_in_square(uint32_t quarter, double step) {
    return (floor((quarter + 0.5) / 4 * step) + 0.5 + TL_I_NUDGE) / step;
}

void tl_i_aim_scene(tl_i_scene *scene, const tl_i_stack_layer *layer, const tl_box *box,
                    double step) {
    const tl_point offset = layer->paint.offset;
    const tl_box in_layer = {box->left - offset.x, box->top - offset.y, box->right - offset.x,
                             box->bottom - offset.y};
    const tl_transform to_samples = {
        1 / step, 0, 0, 1 / step, -in_layer.left / step, -in_layer.top / step};
    *scene = layer->scene;
    scene->visible = in_layer;
    scene->color = layer->paint.color;
    scene->to_screen = to_samples;
}

tl_i_flattened tl_i_gl_flatten(tl_gl *gl, const tl_box *box, int32_t side) {
    const tl_i_stack *stack = &gl->stack;
    const int32_t samples =
        stack->texel < (int)TL_I_TEXEL_SAMPLES ? (int32_t)stack->texel : TL_I_TEXEL_SAMPLES;
    const double step = stack->texel / samples; /* map pixels from sample to sample */
    tl_i_painter painter;
    painter.gl = gl;
    painter.side = side * samples;
    painter.result = TL_I_FLATTENED_NOTHING;
    TL_I_ASSERT(painter.side <= TL_I_SAMPLE_ROWS);
    for (uint32_t quarter = 0; quarter < TL_I_TEXEL_SAMPLES; quarter++)
        painter.places[quarter] = place_in_square(quarter, step);

    tl_i_sink sink = {paint_quad_on_samples, &painter, 0};
    for (uint32_t i = 0; i < stack->count; i++) {
        tl_i_scene scene;
        tl_i_aim_scene(&scene, &stack->layers[i], box, step);
        tl_i_gl_draw_scene(gl, &scene, stack->layers[i].is_sorted, &sink);
    }
    tl_i_gl_emit_sorted(gl, &sink);
    if (gl->failed)
        return TL_I_FLATTENED_FAILED;
    for (int32_t size = painter.side; painter.result == TL_I_FLATTENED_PIXELS && size > side;
         size /= 2)
        halve_samples(gl->samples, size);
    return painter.result;
}
