/* The painter for the sokol_gfx sample's driver. SDL2 gives it a context with no display. */
#define SOKOL_IMPL
#include <sokol_gfx.h>

#include <sokol_gl.h>
#include <sokol_log.h>

#include "painter.h"
#include "sokol/sokol_driver.h"

#include <SDL.h>

static int picture_width(void) {
    return PICTURE_WIDTH;
}

static int picture_height(void) {
    return PICTURE_HEIGHT;
}

tl_adapter *open_library(const char *variant) {
    (void)variant;
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 1);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_ALPHA_SIZE, 8);
    SDL_Window *window =
        SDL_CreateWindow("", 0, 0, PICTURE_WIDTH, PICTURE_HEIGHT, SDL_WINDOW_OPENGL);
    REQUIRE(window && SDL_GL_CreateContext(window));
    sg_setup(&(sg_desc){.logger.func = slog_func});
    sgl_setup(&(sgl_desc_t){.logger.func = slog_func});
    return sokol_driver_create(picture_width, picture_height, NULL);
}

/* The pass's own clearing does not reach Mesa's offscreen surface. */
void begin_painting(void) {
    sg_begin_pass(&(sg_pass){.swapchain = {.width = PICTURE_WIDTH, .height = PICTURE_HEIGHT}});
    glClear(GL_COLOR_BUFFER_BIT);
}

void end_painting(tl_color *pixels) {
    sgl_draw();
    sg_end_pass();
    sg_commit();
    for (int y = 0; y < PICTURE_HEIGHT; y++, pixels += PICTURE_WIDTH)
        glReadPixels(0, PICTURE_HEIGHT - 1 - y, PICTURE_WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels);
}

/* sokol's pools are small, so textures that leaked would soon exhaust them. */
void check_library(tl_adapter *adapter, const tl_level *level) {
    const tl_view view = tl_make_view(300, 200, 16, 16, 1);
    for (int i = 0; i < 200; i++) {
        REQUIRE(tl_adapter_draw(adapter, level, &view));
        sg_commit();
        tl_adapter_release_all(adapter);
    }
}
