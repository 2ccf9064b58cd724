/* Loads a level and draws it: minimal level.bin */
#include "tiledc/gl.h"

#include <SDL.h>
#include <stdio.h>

static int fail(const char *message) {
    fprintf(stderr, "minimal: %s\n", message);
    return 1;
}

int main(int argc, char **argv) {
    tl_error error;
    tl_level *level = tl_open(argc > 1 ? argv[1] : "level.bin", &error);
    if (!level)
        return fail(error.message);
    printf("The boss has %d hp.\n", tl_prop_int(tl_object_named(level, "boss").props, "hp", 100));

    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window = SDL_CreateWindow("minimal", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          1280, 720, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    if (!context)
        return fail(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    tl_gl *gl = tl_gl_create(SDL_GL_GetProcAddress, &error);
    if (!gl)
        return fail(error.message);

    tl_box bounds = tl_bounds(level);
    tl_view view = {.x = (bounds.left + bounds.right) / 2,
                    .y = (bounds.top + bounds.bottom) / 2,
                    .zoom = 2,
                    .backdrop = {0, 0, 0, 255}};
    while (!SDL_QuitRequested()) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        SDL_GL_GetDrawableSize(window, &view.width, &view.height);
        tl_set_time(level, (double)SDL_GetTicks64() / 1000);
        tl_gl_draw(gl, level, &view);
        SDL_GL_SwapWindow(window);
    }

    tl_gl_destroy(gl);
    tl_close(level);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
