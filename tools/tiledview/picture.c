/* A picture is drawn in pieces that any GPU can hold, and written a strip of pieces at a time. */
#include "picture.h"

#include "graphics.h"
#include "overwrite.h"
#include "text.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIECE_SIZE = 2048, /* the least that GLES 3.0 promises */
    STRIP_PIXELS = 1 << 24,
    LONGEST_SIDE = PNG_USER_WIDTH_MAX /* libpng's readers refuse more */
};

typedef struct picture {
    graphics gl;
    scene *shown;
    const options *chosen;
    double x, y, zoom;
    int width, height, piece_width, piece_height;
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
    out->piece_width = SDL_min(out->width, PIECE_SIZE);
    out->piece_height = SDL_min(SDL_min(out->height, PIECE_SIZE), STRIP_PIXELS / out->width);
    return true;
}

static void bind_framebuffer(const picture *out) {
    const graphics *gl = &out->gl;
    GLuint framebuffer, colors;
    gl->GenRenderbuffers(1, &colors);
    gl->BindRenderbuffer(GL_RENDERBUFFER, colors);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, out->piece_width, out->piece_height);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colors);
}

static bool draw_piece(picture *out, tl_rect piece) {
    const graphics *gl = &out->gl;
    int middle_x = piece.x + piece.width / 2, middle_y = piece.y + piece.height / 2;
    tl_view view = {.x = out->x + middle_x / out->zoom,
                    .y = out->y + middle_y / out->zoom,
                    .width = piece.width,
                    .height = piece.height,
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
    gl->ReadPixels(0, 0, piece.width, piece.height, GL_RGBA, GL_UNSIGNED_BYTE,
                   out->strip + 4 * (size_t)piece.x);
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

static bool write_strip(picture *out, png_structp png, int top) {
    int height = SDL_min(out->piece_height, out->height - top);
    for (int left = 0; left < out->width; left += out->piece_width) {
        int width = SDL_min(out->piece_width, out->width - left);
        if (!draw_piece(out, (tl_rect){left, top, width, height}))
            return false;
    }
    for (int y = height - 1; y >= 0; y--) {
        uint8_t *row = out->strip + 4 * (size_t)y * (size_t)out->width;
        unpremultiply(row, out->width);
        png_write_row(png, row);
    }
    return true;
}

static void on_png_error(png_structp png, const char *message) {
    const picture *out = png_get_error_ptr(png);
    complain("%s: %s", out->chosen->png, ferror(png_get_io_ptr(png)) ? strerror(errno) : message);
    png_longjmp(png, 1);
}

static bool encode(picture *out, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (png_uint_32)out->width, (png_uint_32)out->height, 8,
                 PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Tiles repeat exactly, which deflate finds sooner in unfiltered rows. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, 4);
    png_write_info(png, info);
    for (int top = 0; top < out->height; top += out->piece_height)
        if (!write_strip(out, png, top))
            return false;
    png_write_end(png, info);
    return true;
}

static bool write_file(picture *out) {
    const char *path = out->chosen->png;
    FILE *file = fopen(path, "wb");
    if (!file)
        return complain("%s: %s", path, strerror(errno));
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, out, on_png_error, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    bool written = info ? encode(out, png, info) : complain("out of memory");
    png_destroy_write_struct(&png, &info);
    if (fclose(file) != 0 && written)
        return complain("%s: %s", path, strerror(errno));
    return written;
}

bool write_picture(scene *shown, const options *chosen) {
    picture out = {.shown = shown, .chosen = chosen};
    if (!may_write_picture(shown->file, chosen) || !measure(&out))
        return false;
    out.strip = allocate((size_t)out.width * (size_t)out.piece_height, 4);
    bool written = open_graphics(&out.gl, NULL, chosen->gles);
    if (written) {
        bind_framebuffer(&out);
        written = write_file(&out);
    }
    close_graphics(&out.gl);
    free(out.strip);
    return written;
}
