/* The painter for SDL2 and, with PAINT_SDL3, for SDL3. Its variant is the name of a renderer. */
#ifdef PAINT_SDL3
#include <SDL3/SDL.h>
#else
#include <SDL.h>
#endif

#include "painter.h"

#include "tiledc/sdl_renderer.h"

static SDL_Window *window;
static SDL_Renderer *renderer;

#ifdef PAINT_SDL3
static void open_renderer(const char *name) {
    window = SDL_CreateWindow("", PICTURE_WIDTH, PICTURE_HEIGHT, 0);
    renderer = SDL_CreateRenderer(window, name);
}

void end_painting(tl_color *pixels) {
    SDL_Surface *read = SDL_RenderReadPixels(renderer, NULL);
    REQUIRE(read && SDL_ConvertPixels(read->w, read->h, read->format, read->pixels, read->pitch,
                                      SDL_PIXELFORMAT_RGBA32, pixels, 4 * PICTURE_WIDTH));
    SDL_DestroySurface(read);
}

static void set_logical_size(int width, int height) {
    SDL_SetRenderLogicalPresentation(renderer, width, height,
                                     width ? SDL_LOGICAL_PRESENTATION_LETTERBOX
                                           : SDL_LOGICAL_PRESENTATION_DISABLED);
}
#else
static void open_renderer(const char *name) {
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, name);
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1"); /* which naming a driver would turn off */
    window = SDL_CreateWindow("", 0, 0, PICTURE_WIDTH, PICTURE_HEIGHT, 0);
    renderer = SDL_CreateRenderer(window, -1, 0);
    SDL_RendererInfo info;
    REQUIRE(SDL_GetRendererInfo(renderer, &info) == 0 && strcmp(info.name, name) == 0);
}

void end_painting(tl_color *pixels) {
    REQUIRE(SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, pixels,
                                 4 * PICTURE_WIDTH) == 0);
}

static void set_logical_size(int width, int height) {
    SDL_RenderSetLogicalSize(renderer, width, height);
}
#endif

tl_adapter *open_library(const char *variant) {
    SDL_Init(SDL_INIT_VIDEO);
    open_renderer(variant);
    require(renderer != NULL, SDL_GetError(), __FILE__, __LINE__);
    SDL_SetRenderTarget(renderer,
                        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                          SDL_TEXTUREACCESS_TARGET, PICTURE_WIDTH, PICTURE_HEIGHT));
    return tl_sdl_create(renderer, NULL);
}

void begin_painting(void) {
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 0);
    SDL_RenderClear(renderer);
}

static void paint_at_zoom(tl_adapter *adapter, const tl_level *level, double zoom,
                          tl_color *pixels) {
    tl_view view = tl_sdl_view(renderer, 300, 200, zoom);
    view.backdrop = (tl_color){1, 2, 3, 255};
    begin_painting();
    REQUIRE(tl_adapter_draw(adapter, level, &view));
    end_painting(pixels);
}

/* Half the logical size is twice the zoom, and the game's blend mode stays. */
void check_library(tl_adapter *adapter, const tl_level *level) {
    static tl_color zoomed[PICTURE_PIXELS], scaled[PICTURE_PIXELS];
    SDL_BlendMode mode = SDL_BLENDMODE_MOD;
    SDL_SetRenderDrawBlendMode(renderer, mode);
    paint_at_zoom(adapter, level, 2, zoomed);
    SDL_GetRenderDrawBlendMode(renderer, &mode);
    REQUIRE(mode == SDL_BLENDMODE_MOD);

    set_logical_size(PICTURE_WIDTH / 2, PICTURE_HEIGHT / 2);
    REQUIRE(tl_sdl_view(renderer, 0, 0, 1).width == PICTURE_WIDTH / 2);
    paint_at_zoom(adapter, level, 1, scaled);
    set_logical_size(PICTURE_WIDTH, PICTURE_HEIGHT);
    REQUIRE(count_unlike(zoomed, scaled) == 0);

    tl_error error;
    REQUIRE(!tl_sdl_create(NULL, &error) && error.status == TL_ERROR_ARGUMENT);
}
