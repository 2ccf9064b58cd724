/* Draws a picture of any size, as a grid of patches that any GPU can hold. One strip, a row of
 * patches, is in memory at a time, and is drawn when the PNG encoder asks for its first row. */
#include "picture.h"

#include "graphics.h"
#include "png_file.h"
#include "support/system.h"
#include "text.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

enum {
    PATCH_SIZE = 2048, /* the least that GLES 3.0 promises */
    STRIP_PIXELS = 1 << 24,
    LONGEST_SIDE = PNG_USER_WIDTH_MAX /* libpng's readers refuse more */
};

typedef struct picture {
    graphics gl;
    scene *shown;
    const options *chosen;
    double x, y, zoom;
    int width, height, patch_width, patch_height;
    uint8_t *strip; /* bottom row first, as GL reads it */
} picture;

static bool measure(picture *out) {
    const options *chosen = out->chosen;
    tl_box all = out->shown->bounds;
    out->zoom = chosen->zoom > 0 ? chosen->zoom : 1;
    out->x = chosen->has_view ? chosen->x : floor(all.left);
    out->y = chosen->has_view ? chosen->y : floor(all.top);
    double width = chosen->has_view ? chosen->width : ceil(all.right) - out->x;
    double height = chosen->has_view ? chosen->height : ceil(all.bottom) - out->y;
    width = fmax(1, round(width * out->zoom));
    height = fmax(1, round(height * out->zoom));
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        return complain("the picture would be %.0f by %.0f pixels, and %d a side is the most: "
                        "use --view or --zoom",
                        width, height, LONGEST_SIDE);
    out->width = (int)width;
    out->height = (int)height;
    out->patch_width = SDL_min(out->width, PATCH_SIZE);
    out->patch_height = SDL_min(SDL_min(out->height, PATCH_SIZE), STRIP_PIXELS / out->width);
    return true;
}

static bool draw_patch(picture *out, tl_rect patch) {
    const graphics *gl = &out->gl;
    int middle_x = patch.x + patch.width / 2, middle_y = patch.y + patch.height / 2;
    tl_view view = {.x = out->x + middle_x / out->zoom,
                    .y = out->y + middle_y / out->zoom,
                    .width = patch.width,
                    .height = patch.height,
                    .zoom = out->zoom,
                    .linear = out->chosen->linear,
                    .no_parallax = true,
                    .no_background = true};
    clear_framebuffer(gl, (tl_color){0});
    for (uint32_t i = 0; i < out->shown->map_count; i++) {
        tl_set_time(out->shown->maps[i].level, out->chosen->seconds);
        if (!tl_gl_draw(gl->renderer, out->shown->maps[i].level, &view))
            return complain("%s", tl_gl_error(gl->renderer)->message);
    }
    gl->PixelStorei(GL_PACK_ROW_LENGTH, out->width);
    gl->ReadPixels(0, 0, patch.width, patch.height, GL_RGBA, GL_UNSIGNED_BYTE,
                   out->strip + 4 * (size_t)patch.x);
    GLenum problem = gl->GetError();
    return problem == GL_NO_ERROR || complain("drawing failed with GL error 0x%x", problem);
}

static void unpremultiply(uint8_t *pixel, int count) {
    for (; count > 0; count--, pixel += 4) {
        int alpha = pixel[3];
        for (int channel = 0; alpha != 0 && alpha != 255 && channel < 3; channel++)
            pixel[channel] = (uint8_t)SDL_min((pixel[channel] * 255 + alpha / 2) / alpha, 255);
    }
}

static const uint8_t *next_row(void *context, int y) {
    picture *out = context;
    const int top = y - y % out->patch_height;
    const int height = SDL_min(out->patch_height, out->height - top);
    for (int left = 0; y == top && left < out->width; left += out->patch_width) {
        const int width = SDL_min(out->patch_width, out->width - left);
        if (!draw_patch(out, (tl_rect){left, top, width, height}))
            return NULL;
    }
    const int from_bottom = height - 1 - (y - top);
    uint8_t *row = out->strip + 4 * (size_t)from_bottom * (size_t)out->width;
    unpremultiply(row, out->width);
    return row;
}

bool write_picture(scene *shown, const options *chosen) {
    system_handle_signals();
    picture out = {.shown = shown, .chosen = chosen};
    if (!may_write_png(chosen->png) || !measure(&out))
        return false;
    out.strip = checked_calloc((size_t)out.width * (size_t)out.patch_height, 4);
    bool written = open_graphics(&out.gl, NULL, chosen->gles);
    if (written) {
        bind_new_framebuffer(&out.gl, out.patch_width, out.patch_height);
        written = write_png(chosen->png, &(row_source){out.width, out.height, next_row, &out});
    }
    close_graphics(&out.gl);
    free(out.strip);
    return written;
}
