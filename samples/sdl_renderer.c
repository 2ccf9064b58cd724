/* Shows a level through SDL2's renderer: sdl_renderer level.bin. The tl_ calls are the same in
 * SDL3. */
#include <SDL.h>

#include "tiledc/sdl_renderer.h"

#include <stdio.h>

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "sdl_renderer: %s\n", message);
    exit(1);
}

int main(int argc, char **argv) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(1280, 720, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0)
        fail(SDL_GetError());
    SDL_SetWindowTitle(window, "sdl_renderer");

    tl_error error;
    tl_level *level = tl_open(argc > 1 ? argv[1] : "level.bin", &error);
    tl_adapter *tiles = level ? tl_sdl_create(renderer, &error) : NULL;
    if (!tiles)
        fail(error.message);

    const tl_box bounds = tl_bounds(level);
    const tl_point middle = {(bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2};
    while (!SDL_QuitRequested()) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        tl_set_time(level, (double)SDL_GetTicks64() / 1000);
        SDL_RenderClear(renderer);
        const tl_view view = tl_sdl_view(renderer, middle.x, middle.y, 2);
        tl_adapter_draw(tiles, level, &view);
        SDL_RenderPresent(renderer);
    }

    tl_adapter_destroy(tiles);
    tl_close(level);
    SDL_DestroyRenderer(renderer);
    SDL_Quit();
    return 0;
}
