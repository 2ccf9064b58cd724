/* Shows a level through SDL2's renderer, with no GL of ours: sdl_renderer level.bin */
#include "sdl_painter.h"

#include <stdio.h>

int main(int argc, char **argv) {
    tl_error error;
    tl_level *level = tl_open(argc > 1 ? argv[1] : "level.bin", &error);
    SDL_Window *window;
    SDL_Renderer *renderer;
    painter art = {0};
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (!level || SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(1280, 720, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0 ||
        !open_painter(&art, renderer, tl_file_of(level))) {
        fprintf(stderr, "sdl_renderer: %s\n", level ? SDL_GetError() : error.message);
        close_painter(&art);
        return 1;
    }
    SDL_SetWindowTitle(window, "sdl_renderer");

    tl_box bounds = tl_bounds(level);
    tl_view view = {
        .x = (bounds.left + bounds.right) / 2, .y = (bounds.top + bounds.bottom) / 2, .zoom = 2};
    while (!SDL_QuitRequested()) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        SDL_GetRendererOutputSize(renderer, &view.width, &view.height);
        SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
        SDL_RenderClear(renderer);
        tl_set_time(level, (double)SDL_GetTicks64() / 1000);
        paint_level(&art, level, &view);
        SDL_RenderPresent(renderer);
    }

    close_painter(&art);
    tl_close(level);
    SDL_DestroyRenderer(renderer);
    SDL_Quit();
    return 0;
}
