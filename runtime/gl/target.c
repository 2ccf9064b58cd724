/* What the bound framebuffer is, and copies of it for blend modes.
 *
 * Most blend modes need the colour that lies under a pixel, which a shader cannot read from the
 * target. So the part that a batch covers is first copied to a texture, the backdrop. A call's
 * first copy asks GL about the target and binds it for reading; the others ask nothing. */
#include "internal.h"

/* OpenGL ES copies only between equal formats. These are all that it can draw colours into. */
static const struct tl_i_target_format {
    uint8_t green_bits, alpha_bits;
    uint16_t internal, type;
} gl_target_formats[] = {{8, 8, TL_GL_RGBA8, TL_GL_UNSIGNED_BYTE},
                         {8, 8, TL_GL_SRGB8_ALPHA8, TL_GL_UNSIGNED_BYTE},
                         {8, 0, TL_GL_RGB8, TL_GL_UNSIGNED_BYTE},
                         {6, 0, TL_GL_RGB565, TL_GL_UNSIGNED_SHORT_5_6_5},
                         {4, 4, TL_GL_RGBA4, TL_GL_UNSIGNED_SHORT_4_4_4_4},
                         {5, 1, TL_GL_RGB5_A1, TL_GL_UNSIGNED_SHORT_5_5_5_1},
                         {10, 2, TL_GL_RGB10_A2, TL_GL_UNSIGNED_INT_2_10_10_10_REV},
                         {11, 0, TL_GL_R11F_G11F_B10F, TL_GL_FLOAT},
                         {16, 16, TL_GL_RGBA16F, TL_GL_FLOAT},
                         {32, 32, TL_GL_RGBA32F, TL_GL_FLOAT}};

static unsigned gl_integer(tl_gl *gl, unsigned name) {
    int value = 0;
    gl->call.GetIntegerv(name, &value);
    return (unsigned)value;
}

/* The attachment that a draw buffer names. Desktop GL wants to be told which eye's. */
static unsigned attachment_of(const tl_gl *gl, unsigned buffer) {
    if (!gl->embedded && (buffer == TL_GL_BACK || buffer == TL_GL_FRONT))
        return buffer == TL_GL_BACK ? TL_GL_BACK_LEFT : TL_GL_FRONT_LEFT;
    return buffer;
}

static int buffer_parameter(tl_gl *gl, unsigned buffer, unsigned name) {
    int value = 0;
    if (buffer)
        gl->call.GetFramebufferAttachmentParameteriv(TL_GL_DRAW_FRAMEBUFFER,
                                                     attachment_of(gl, buffer), name, &value);
    return value;
}

bool tl_i_gl_target_encodes(tl_gl *gl) {
    return gl->embedded && buffer_parameter(gl, gl_integer(gl, TL_GL_DRAW_BUFFER0),
                                            TL_GL_ATTACHMENT_COLOR_ENCODING) == TL_GL_SRGB;
}

static uint32_t buffer_format(tl_gl *gl, unsigned buffer) {
    const int green = buffer_parameter(gl, buffer, TL_GL_ATTACHMENT_GREEN_SIZE);
    const int alpha = buffer_parameter(gl, buffer, TL_GL_ATTACHMENT_ALPHA_SIZE);
    for (uint32_t i = 0; i < sizeof gl_target_formats / sizeof *gl_target_formats; i++) {
        const struct tl_i_target_format *format = &gl_target_formats[i];
        if (format->green_bits == green && format->alpha_bits == alpha &&
            (format->internal == TL_GL_SRGB8_ALPHA8) == gl->srgb)
            return i;
    }
    return 0;
}

/* Binds a texture that can have each pixel of the view where the framebuffer has it. */
static void bind_backdrop(tl_gl *gl, uint32_t format_index, tl_rect view) {
    tl_i_backdrop *backdrop = &gl->objects.backdrop;
    tl_i_gl_texture *texture = &backdrop->texture;
    const int32_t width = view.x + view.width, height = view.y + view.height;
    tl_i_gl_bind(gl, TL_I_BACKDROP_UNIT, texture, false);
    if (format_index == backdrop->format && width <= texture->width && height <= texture->height)
        return;
    const struct tl_i_target_format *format = &gl_target_formats[format_index];
    backdrop->format = format_index;
    texture->width = width > texture->width ? width : texture->width;
    texture->height = height > texture->height ? height : texture->height;
    tl_i_gl_borrow_unpacking(gl);
    gl->call.TexImage2D(TL_GL_TEXTURE_2D, 0, format->internal, texture->width, texture->height, 0,
                        format->alpha_bits ? TL_GL_RGBA : TL_GL_RGB, format->type, NULL);
}

static void open_target(tl_gl *gl, tl_rect view) {
    tl_i_target *target = &gl->target;
    const unsigned buffer = gl_integer(gl, TL_GL_DRAW_BUFFER0);
    target->open = true;
    target->framebuffer = gl_integer(gl, TL_GL_DRAW_FRAMEBUFFER_BINDING);
    target->must_resolve = target->framebuffer && gl_integer(gl, TL_GL_SAMPLE_BUFFERS);
    target->games_read_framebuffer = gl_integer(gl, TL_GL_READ_FRAMEBUFFER_BINDING);
    gl->call.BindFramebuffer(TL_GL_READ_FRAMEBUFFER, target->framebuffer);
    target->games_read_buffer = gl_integer(gl, TL_GL_READ_BUFFER);
    gl->call.ReadBuffer(buffer);
    bind_backdrop(gl, buffer_format(gl, buffer), view);
}

void tl_i_gl_close_target(tl_gl *gl) {
    tl_i_target *target = &gl->target;
    if (!target->open)
        return;
    gl->call.ReadBuffer(target->games_read_buffer);
    gl->call.BindFramebuffer(TL_GL_READ_FRAMEBUFFER, target->games_read_framebuffer);
    target->open = false;
}

static void resolve_to_backdrop(tl_gl *gl, tl_rect area) {
    tl_i_backdrop *backdrop = &gl->objects.backdrop;
    const int right = area.x + area.width, top = area.y + area.height;
    if (!backdrop->framebuffer)
        gl->call.GenFramebuffers(1, &backdrop->framebuffer);
    gl->call.BindFramebuffer(TL_GL_DRAW_FRAMEBUFFER, backdrop->framebuffer);
    gl->call.FramebufferTexture2D(TL_GL_DRAW_FRAMEBUFFER, TL_GL_COLOR_ATTACHMENT0, TL_GL_TEXTURE_2D,
                                  backdrop->texture.name, 0);
    gl->call.BlitFramebuffer(area.x, area.y, right, top, area.x, area.y, right, top,
                             TL_GL_COLOR_BUFFER_BIT, TL_GL_NEAREST);
    gl->call.BindFramebuffer(TL_GL_DRAW_FRAMEBUFFER, gl->target.framebuffer);
}

bool tl_i_gl_copy_backdrop(tl_gl *gl, const tl_box *screen) {
    const tl_view *view = gl->view;
    const tl_rect limit = {0, 0, gl->max_texture_size, gl->max_texture_size};
    const tl_rect viewport = {view->viewport_x, view->viewport_y, view->width, view->height};
    const tl_rect reachable = tl_i_intersect(viewport, limit);
    const double top = (double)view->viewport_y + view->height;
    const tl_box flipped = {view->viewport_x + screen->left - 1, top - screen->bottom,
                            view->viewport_x + screen->right, top - screen->top + 1};
    const tl_rect area = tl_i_intersect(tl_i_squares_under(&flipped, 1), reachable);
    if (!area.width)
        return false;
    if (!gl->target.open)
        open_target(gl, reachable);
    tl_i_gl_borrow_unit(gl, TL_I_BACKDROP_UNIT);
    if (gl->target.must_resolve)
        resolve_to_backdrop(gl, area);
    else
        gl->call.CopyTexSubImage2D(TL_GL_TEXTURE_2D, 0, area.x, area.y, area.x, area.y, area.width,
                                   area.height);
    return true;
}
