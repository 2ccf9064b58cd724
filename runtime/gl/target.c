/* What the bound framebuffer is, and copies of it for blend modes. */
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

static int target_parameter(tl_gl *gl, unsigned name) {
    unsigned buffer = gl_integer(gl, TL_GL_DRAW_BUFFER0);
    if (!gl->embedded && (buffer == TL_GL_BACK || buffer == TL_GL_FRONT))
        buffer = buffer == TL_GL_BACK ? TL_GL_BACK_LEFT : TL_GL_FRONT_LEFT;
    int value = 0;
    if (buffer)
        gl->call.GetFramebufferAttachmentParameteriv(TL_GL_DRAW_FRAMEBUFFER, buffer, name, &value);
    return value;
}

bool tl_i_gl_target_encodes(tl_gl *gl) {
    return gl->embedded && target_parameter(gl, TL_GL_ATTACHMENT_COLOR_ENCODING) == TL_GL_SRGB;
}

static uint32_t target_format(tl_gl *gl) {
    const int green = target_parameter(gl, TL_GL_ATTACHMENT_GREEN_SIZE);
    const int alpha = target_parameter(gl, TL_GL_ATTACHMENT_ALPHA_SIZE);
    for (uint32_t i = gl->srgb; i < sizeof gl_target_formats / sizeof *gl_target_formats; i++)
        if (gl_target_formats[i].green_bits == green && gl_target_formats[i].alpha_bits == alpha)
            return i;
    return 0;
}

/* Binds a texture that has each pixel of the view where the framebuffer has it. */
static void open_backdrop(tl_gl *gl, tl_rect view) {
    tl_i_backdrop *backdrop = &gl->objects.backdrop;
    const uint32_t index = target_format(gl);
    const int32_t width = view.x + view.width, height = view.y + view.height;
    tl_i_gl_open_texture(gl, TL_I_BACKDROP_UNIT, TL_GL_TEXTURE_2D, &backdrop->texture);
    if (index == backdrop->format && width <= backdrop->width && height <= backdrop->height)
        return;
    const struct tl_i_target_format *format = &gl_target_formats[index];
    backdrop->format = index;
    backdrop->width = width > backdrop->width ? width : backdrop->width;
    backdrop->height = height > backdrop->height ? height : backdrop->height;
    gl->call.TexImage2D(TL_GL_TEXTURE_2D, 0, format->internal, backdrop->width, backdrop->height, 0,
                        format->alpha_bits ? TL_GL_RGBA : TL_GL_RGB, format->type, NULL);
}

/* A multisampled framebuffer object can only be read by resolving it. */
static void resolve_to_backdrop(tl_gl *gl, unsigned target, tl_rect area) {
    tl_i_backdrop *backdrop = &gl->objects.backdrop;
    const int right = area.x + area.width, top = area.y + area.height;
    if (!backdrop->framebuffer)
        gl->call.GenFramebuffers(1, &backdrop->framebuffer);
    gl->call.BindFramebuffer(TL_GL_DRAW_FRAMEBUFFER, backdrop->framebuffer);
    gl->call.FramebufferTexture2D(TL_GL_DRAW_FRAMEBUFFER, TL_GL_COLOR_ATTACHMENT0, TL_GL_TEXTURE_2D,
                                  backdrop->texture, 0);
    gl->call.BlitFramebuffer(area.x, area.y, right, top, area.x, area.y, right, top,
                             TL_GL_COLOR_BUFFER_BIT, TL_GL_NEAREST);
    gl->call.BindFramebuffer(TL_GL_DRAW_FRAMEBUFFER, target);
}

bool tl_i_gl_copy_backdrop(tl_gl *gl, const tl_box *screen) {
    const tl_view *view = gl->view;
    const tl_rect limit = {0, 0, gl->max_texture_size, gl->max_texture_size};
    const tl_rect viewport = {view->viewport_x, view->viewport_y, view->width, view->height};
    const tl_rect reachable = tl_i_intersect(viewport, limit);
    const double top = (double)view->viewport_y + view->height;
    const tl_box flipped = {view->viewport_x + screen->left - 1, top - screen->bottom,
                            view->viewport_x + screen->right, top - screen->top + 1};
    const tl_rect area = tl_i_intersect(tl_i_cells_under(&flipped, 1, 1), reachable);
    if (!area.width)
        return false;
    open_backdrop(gl, reachable);

    const unsigned target = gl_integer(gl, TL_GL_DRAW_FRAMEBUFFER_BINDING);
    const unsigned source = gl_integer(gl, TL_GL_READ_FRAMEBUFFER_BINDING);
    gl->call.BindFramebuffer(TL_GL_READ_FRAMEBUFFER, target);
    const unsigned read_buffer = gl_integer(gl, TL_GL_READ_BUFFER);
    gl->call.ReadBuffer(gl_integer(gl, TL_GL_DRAW_BUFFER0));
    if (target && gl_integer(gl, TL_GL_SAMPLE_BUFFERS))
        resolve_to_backdrop(gl, target, area);
    else
        gl->call.CopyTexSubImage2D(TL_GL_TEXTURE_2D, 0, area.x, area.y, area.x, area.y, area.width,
                                   area.height);
    gl->call.ReadBuffer(read_buffer);
    gl->call.BindFramebuffer(TL_GL_READ_FRAMEBUFFER, source);
    return true;
}
