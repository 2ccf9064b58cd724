#include "picture.h"

#include "gl_calls.h"
#include "testing.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

typedef struct target {
    GLuint framebuffer, renderbuffers[2];
} target;

typedef struct context {
    SDL_Window *window;
    SDL_GLContext handle;
    tl_gl *backend, *quads;
    target drawn;
    int width, height, samples;
    GLenum format;
} context;

/* Pictures are linked, so that those which a test keeps are not leaks. */
typedef struct kept_pixels {
    struct kept_pixels *next;
    tl_color pixels[];
} kept_pixels;

static context contexts[2], *current;
static kept_pixels *kept;

void *load_gl(const char *name) {
    return SDL_GL_GetProcAddress(name);
}

static void make_context(void) {
    const bool embedded = current == &contexts[EMBEDDED_GL];
    if (!SDL_WasInit(SDL_INIT_VIDEO)) {
        setenv("SDL_VIDEODRIVER", "offscreen", 1);
        setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 0); /* or Mesa would allow more */
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
        if (SDL_Init(SDL_INIT_VIDEO) != 0)
            fail_msg("SDL2 has no offscreen video: %s", SDL_GetError());
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        embedded ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, embedded ? 0 : 3);
    if (!current->window)
        current->window = SDL_CreateWindow("", 0, 0, 64, 64, SDL_WINDOW_OPENGL);
    current->handle = current->window ? SDL_GL_CreateContext(current->window) : NULL;
    if (!current->handle)
        fail_msg("no GL context: %s", SDL_GetError());
    current->drawn = (target){0};
}

tl_gl *use_gl(gl_api api) {
    current = &contexts[api];
    if (!current->handle) {
        make_context();
        tl_error error;
        current->backend = tl_gl_create(load_gl, &error);
        if (!current->backend)
            fail_msg("%s", error.message);
    }
    assert_int_equal(SDL_GL_MakeCurrent(current->window, current->handle), 0);
    return current->backend;
}

int set_up_desktop_gl(void **state) {
    *state = use_gl(DESKTOP_GL);
    return 0;
}

int set_up_embedded_gl(void **state) {
    *state = use_gl(EMBEDDED_GL);
    return 0;
}

gl_api current_api(void) {
    return (gl_api)(current - contexts);
}

tl_gl *quads_backend(void) {
    if (!current->quads)
        current->quads =
            tl_gl_create_with(&(tl_gl_desc){.loader = load_gl, .method = TL_GL_BY_QUADS}, NULL);
    assert_non_null(current->quads);
    return current->quads;
}

void lose_gl(void) {
    SDL_GL_DeleteContext(current->handle);
    make_context();
    assert_true(tl_gl_restore(current->backend, NULL));
    assert_true(tl_gl_restore(quads_backend(), NULL));
}

static target make_target(int samples) {
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT};
    target made;
    GL(GenFramebuffers)(1, &made.framebuffer);
    GL(GenRenderbuffers)(2, made.renderbuffers);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, made.framebuffer);
    for (int i = 0; i < 2; i++) {
        const GLenum format = i ? GL_DEPTH24_STENCIL8 : current->format;
        const GLuint name = made.renderbuffers[i];
        const int width = current->width, height = current->height;
        GL(BindRenderbuffer)(GL_RENDERBUFFER, name);
        GL(RenderbufferStorageMultisample)(GL_RENDERBUFFER, samples, format, width, height);
        GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER, name);
    }
    assert_int_equal(GL(CheckFramebufferStatus)(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    return made;
}

static void delete_target(const target *old) {
    GL(DeleteFramebuffers)(1, &old->framebuffer);
    GL(DeleteRenderbuffers)(2, old->renderbuffers);
}

static void allow_all_writes(void) {
    GL(Disable)(GL_SCISSOR_TEST);
    GL(Disable)(GL_RASTERIZER_DISCARD);
    GL(ColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void begin_picture_as(int width, int height, unsigned format, int samples) {
    delete_target(&current->drawn);
    current->width = width;
    current->height = height;
    current->format = format;
    current->samples = samples;
    current->drawn = make_target(samples);
    allow_all_writes();
    GL(ClearBufferfv)(GL_COLOR, 0, (const float[4]){0});
}

void begin_picture(int width, int height) {
    begin_picture_as(width, height, GL_RGBA8, 0);
}

picture end_picture(void) {
    const int width = current->width, height = current->height;
    kept_pixels *memory = malloc(sizeof *memory + sizeof(tl_color) * (size_t)(width * height));
    assert_non_null(memory);
    memory->next = kept;
    kept = memory;

    /* One copy resolves the samples; rows are then read one by one, to turn the picture upright. */
    const target plain = make_target(0);
    allow_all_writes();
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, current->drawn.framebuffer);
    GL(ReadBuffer)(GL_COLOR_ATTACHMENT0);
    GL(BlitFramebuffer)(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, plain.framebuffer);
    for (int y = 0; y < height; y++) {
        tl_color *row = &memory->pixels[(ptrdiff_t)y * width];
        GL(ReadPixels)(0, height - 1 - y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
    }
    delete_target(&plain);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, current->drawn.framebuffer);
    assert_int_equal(GL(GetError)(), GL_NO_ERROR);
    return (picture){width, height, memory->pixels};
}

picture render_with(tl_gl *gl, const tl_level *level, const tl_view *view) {
    begin_picture(view->viewport_x + view->width, view->viewport_y + view->height);
    if (!tl_gl_draw(gl, level, view))
        fail_msg("%s", tl_gl_error(gl)->message);
    return end_picture();
}

picture render(gl_api api, const tl_level *level, const tl_view *view) {
    return render_with(use_gl(api), level, view);
}

tl_view view_from(double left, double top, int width, int height, double zoom) {
    const int middle_x = width / 2, middle_y = height / 2;
    return (tl_view){.x = left + middle_x / zoom,
                     .y = top + middle_y / zoom,
                     .width = width,
                     .height = height,
                     .zoom = zoom};
}

void free_picture(picture *image) {
    kept_pixels **link = &kept;
    while ((*link)->pixels != image->pixels)
        link = &(*link)->next;
    kept_pixels *memory = *link;
    *link = memory->next;
    free(memory);
    *image = (picture){0};
}

tl_color pixel_at(const picture *image, int x, int y) {
    assert_true(x >= 0 && x < image->width && y >= 0 && y < image->height);
    return image->pixels[y * image->width + x];
}

int color_distance(tl_color a, tl_color b) {
    const int red = abs(a.r - b.r), green = abs(a.g - b.g);
    const int blue = abs(a.b - b.b), alpha = abs(a.a - b.a);
    return SDL_max(SDL_max(red, green), SDL_max(blue, alpha));
}

int count_differences(const picture *a, const picture *b, int slack) {
    assert_int_equal(a->width, b->width);
    assert_int_equal(a->height, b->height);
    int count = 0;
    for (int i = 0; i < a->width * a->height; i++)
        count += color_distance(a->pixels[i], b->pixels[i]) > slack;
    return count;
}
