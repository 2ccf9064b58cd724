/* Starts SDL, opens a window with an OpenGL 3.3 or ES 3.0 context, and loads the GL functions from
 * the X-macro list in graphics.h. */
#include "graphics.h"

#include "text.h"

#include <string.h>

/* The driver that needs no display, or NULL for the usual one. SDL's offscreen driver gets its GL
 * from EGL, which Windows and macOS lack; a hidden window serves there. */
static const char *windowless_driver(void) {
    const char *platform = SDL_GetPlatform();
    return !strcmp(platform, "Windows") || !strcmp(platform, "Mac OS X") ? NULL : "offscreen";
}

static bool open_context(graphics *gl, const char *title) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        gl->gles ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, gl->gles ? 0 : 3);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    Uint32 flags = title ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : SDL_WINDOW_HIDDEN;
    gl->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                  title ? 1280 : 1, title ? 720 : 1, SDL_WINDOW_OPENGL | flags);
    return gl->window && SDL_GL_CreateContext(gl->window);
}

bool open_graphics(graphics *gl, const char *title, bool gles) {
    *gl = (graphics){.gles = gles};
    SDL_SetMainReady();
    /* Only a window reads the event that SDL would turn Ctrl-C into. */
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, title ? "0" : "1");
    if (SDL_VideoInit(title ? NULL : windowless_driver()) != 0)
        return complain("cannot start SDL's video: %s", SDL_GetError());
    const char *driver = SDL_GetCurrentVideoDriver();
    if (title && (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0))
        return complain("there is no display for a window; --png OUT needs none");
    if (!open_context(gl, title))
        return complain("cannot get %s: %s", gles ? "OpenGL ES 3.0" : "OpenGL 3.3", SDL_GetError());

#define LOAD_FUNCTION(result, name, ...)                                                           \
    gl->name = (result(APIENTRY *)(__VA_ARGS__))SDL_GL_GetProcAddress("gl" #name);
    GL_FUNCTIONS(LOAD_FUNCTION)

    tl_error error;
    gl->renderer = tl_gl_create(SDL_GL_GetProcAddress, &error);
    return gl->renderer || complain("%s", error.message);
}

/* The context and SDL last until the program ends: unloading a driver only takes time. */
void close_graphics(graphics *gl) {
    if (gl->renderer)
        tl_gl_destroy(gl->renderer);
}

void bind_new_framebuffer(const graphics *gl, int width, int height) {
    GLuint framebuffer, colors;
    gl->GenRenderbuffers(1, &colors);
    gl->BindRenderbuffer(GL_RENDERBUFFER, colors);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colors);
}

void clear_framebuffer(const graphics *gl, tl_color color) {
    gl->Disable(GL_SCISSOR_TEST);
    gl->ClearColor((float)color.r / 255, (float)color.g / 255, (float)color.b / 255,
                   (float)color.a / 255);
    gl->Clear(GL_COLOR_BUFFER_BIT);
}
