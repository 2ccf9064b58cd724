/* Draws levels through SDL's renderer, in SDL 2.0.18 or later or in SDL3. Include SDL first.
 *
 *     tl_level *level = tl_open("level.bin", &error);
 *     tl_adapter *tiles = tl_sdl_create(renderer, &error);
 *
 *     tl_view view = tl_sdl_view(renderer, camera_x, camera_y, zoom);    (each frame)
 *     tl_adapter_draw(tiles, level, &view);
 *
 * adapter.h has the drawing calls. They follow the renderer's target, viewport, clip rectangle,
 * scale and logical size, and leave its state as it was. After SDL reports that the render device
 * was reset, call tl_adapter_release_all().
 *
 * SDL's software renderer blends only normally or by adding, snaps tiles to whole pixels, and draws
 * them inexactly if they are rotated by other than a right angle.
 */
#ifndef TL_SDL_RENDERER_H
#define TL_SDL_RENDERER_H

#ifndef SDL_MAJOR_VERSION
#error "include <SDL3/SDL.h> or SDL2's <SDL.h> before <tiledc/sdl_renderer.h>"
#endif

#include "adapter.h"

static inline tl_adapter *tl_sdl_create(SDL_Renderer *renderer, tl_error *error);

/* A view that fills the renderer's viewport, with the world point (x, y) in its middle. */
static inline tl_view tl_sdl_view(SDL_Renderer *renderer, double x, double y, double zoom);

/* ======== The implementation: private from here on ======== */

/* ---- Where SDL2 and SDL3 differ ---- */

#if SDL_MAJOR_VERSION >= 3
#define TL_I_SDL_SUCCEEDED(call) (call)
#define TL_I_SDL_GET_VIEWPORT SDL_GetRenderViewport
#define TL_I_SDL_FLUSH SDL_FlushRenderer
#define TL_I_SDL_NEAREST SDL_SCALEMODE_NEAREST
#define TL_I_SDL_LINEAR SDL_SCALEMODE_LINEAR
#define TL_I_SDL_CHANNEL(byte) ((float)(byte) / 255)
#define TL_I_SDL_COPY SDL_RenderTextureRotated
typedef SDL_FlipMode tl_i_sdl_flip;
typedef SDL_FRect tl_i_sdl_source;
typedef float tl_i_sdl_texels;
#else
#define TL_I_SDL_SUCCEEDED(call) ((call) == 0)
#define TL_I_SDL_GET_VIEWPORT SDL_RenderGetViewport
#define TL_I_SDL_FLUSH SDL_RenderFlush
#define TL_I_SDL_NEAREST SDL_ScaleModeNearest
#define TL_I_SDL_LINEAR SDL_ScaleModeLinear
#define TL_I_SDL_CHANNEL(byte) (byte)
#define TL_I_SDL_COPY SDL_RenderCopyExF
typedef SDL_RendererFlip tl_i_sdl_flip;
typedef SDL_Rect tl_i_sdl_source;
typedef int tl_i_sdl_texels;
#endif

/* ---- The driver ---- */

typedef struct tl_i_sdl {
    SDL_Renderer *renderer;
    bool custom_blending; /* every renderer has it but the software one */
} tl_i_sdl;

static inline SDL_BlendFactor tl_i_sdl_factor(tl_blend_factor factor) {
    switch (factor) {
    case TL_FACTOR_DESTINATION_COLOR:
        return SDL_BLENDFACTOR_DST_COLOR;
    case TL_FACTOR_ONE_MINUS_DESTINATION_COLOR:
        return SDL_BLENDFACTOR_ONE_MINUS_DST_COLOR;
    case TL_FACTOR_ONE_MINUS_SOURCE_COLOR:
        return SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR;
    case TL_FACTOR_ONE_MINUS_SOURCE_ALPHA:
        return SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA;
    default:
        return SDL_BLENDFACTOR_ONE;
    }
}

static inline SDL_BlendMode tl_i_sdl_custom_mode(tl_blend blend) {
    const tl_blend_factors factors = tl_adapter_blend_factors(blend);
    return SDL_ComposeCustomBlendMode(
        tl_i_sdl_factor(factors.source), tl_i_sdl_factor(factors.destination),
        SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE, tl_i_sdl_factor(factors.destination_alpha),
        SDL_BLENDOPERATION_ADD);
}

static inline SDL_BlendMode tl_i_sdl_mode(const tl_i_sdl *sdl, tl_blend blend) {
    if (sdl->custom_blending)
        return tl_i_sdl_custom_mode(blend);
    return blend == TL_BLEND_ADD ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND;
}

static inline tl_point tl_i_sdl_begin(void *user) {
    const tl_view whole = tl_sdl_view(((tl_i_sdl *)user)->renderer, 0, 0, 1);
    const tl_point size = {(double)whole.width, (double)whole.height};
    return size;
}

static inline bool tl_i_sdl_draw_geometry(SDL_Renderer *renderer, SDL_Texture *texture,
                                          const tl_adapter_vertex *corners, size_t quad_count) {
    static const int two_triangles[6] = {0, 1, 2, 0, 2, 3};
    const int vertex_count = 4 * (int)quad_count, index_count = 6 * (int)quad_count;
    SDL_Vertex vertices[4 * TL_ADAPTER_BATCH_QUADS];
    int indices[6 * TL_ADAPTER_BATCH_QUADS];
    for (int i = 0; i < vertex_count; i++) {
        const tl_adapter_vertex *given = &corners[i];
        const SDL_Vertex vertex = {
            {given->x, given->y},
            {TL_I_SDL_CHANNEL(given->color.r), TL_I_SDL_CHANNEL(given->color.g),
             TL_I_SDL_CHANNEL(given->color.b), TL_I_SDL_CHANNEL(given->color.a)},
            {given->u, given->v}};
        vertices[i] = vertex;
    }
    for (int i = 0; i < index_count; i++)
        indices[i] = i / 6 * 4 + two_triangles[i % 6];
    return TL_I_SDL_SUCCEEDED(
        SDL_RenderGeometry(renderer, texture, vertices, vertex_count, indices, index_count));
}

/* The software renderer maps textures onto triangles roughly, and mistakes a diagonal flip for
 * none. Its copies are exact, so a quad that is an upright rectangle is drawn as one: flipped, and
 * then perhaps turned a quarter clockwise. Rounding each edge keeps neighbours joined. */
static inline bool tl_i_sdl_draw_in_software(SDL_Renderer *renderer, const tl_adapter_texture *page,
                                             const tl_adapter_vertex *corners) {
    SDL_Texture *texture = (SDL_Texture *)page->pointer;
    size_t first = 0; /* the corner at the top left of the source */
    for (size_t i = 1; i < 4; i++)
        if (corners[i].u + corners[i].v < corners[first].u + corners[first].v)
            first = i;
    const tl_adapter_vertex start = corners[first], end = corners[(first + 2) % 4];
    const tl_adapter_vertex next = corners[(first + 1) % 4], last = corners[(first + 3) % 4];
    const tl_adapter_vertex across = next.u > last.u ? next : last,
                            down = next.u > last.u ? last : next;
    const bool is_level =
        across.y == start.y && across.x == end.x && down.x == start.x && down.y == end.y;
    const bool is_turned =
        across.x == start.x && across.y == end.y && down.y == start.y && down.x == end.x;
    if (!is_level && !is_turned) {
        SDL_SetTextureColorMod(texture, 255, 255, 255); /* The vertices carry the colour. */
        SDL_SetTextureAlphaMod(texture, 255);
        return tl_i_sdl_draw_geometry(renderer, texture, corners, 1);
    }

    const float left = roundf(fminf(start.x, end.x)), right = roundf(fmaxf(start.x, end.x));
    const float top = roundf(fminf(start.y, end.y)), bottom = roundf(fmaxf(start.y, end.y));
    const SDL_FRect level = {left, top, right - left, bottom - top};
    const SDL_FRect turned = {right, top, bottom - top, right - left};
    const SDL_FPoint pivot = {0, 0};
    const bool flips_x = is_level ? end.x < start.x : end.y < start.y;
    const bool flips_y = is_level ? end.y < start.y : end.x > start.x;
    const int flips = (flips_x ? SDL_FLIP_HORIZONTAL : SDL_FLIP_NONE) |
                      (flips_y ? SDL_FLIP_VERTICAL : SDL_FLIP_NONE);
    const float width = (float)page->width, height = (float)page->height;
    const tl_i_sdl_source source = {(tl_i_sdl_texels)roundf(start.u * width),
                                    (tl_i_sdl_texels)roundf(start.v * height),
                                    (tl_i_sdl_texels)fmaxf(1, roundf((end.u - start.u) * width)),
                                    (tl_i_sdl_texels)fmaxf(1, roundf((end.v - start.v) * height))};
    if (left == right || top == bottom)
        return true;
    SDL_SetTextureColorMod(texture, start.color.r, start.color.g, start.color.b);
    SDL_SetTextureAlphaMod(texture, start.color.a);
    return TL_I_SDL_SUCCEEDED(TL_I_SDL_COPY(renderer, texture, &source, is_level ? &level : &turned,
                                            is_level ? 0 : 90, &pivot, (tl_i_sdl_flip)flips));
}

static inline bool tl_i_sdl_draw(void *user, const tl_adapter_batch *batch) {
    const tl_i_sdl *sdl = (const tl_i_sdl *)user;
    const SDL_BlendMode mode = tl_i_sdl_mode(sdl, batch->blend);
    if (!batch->texture) {
        SDL_BlendMode games_mode = SDL_BLENDMODE_NONE;
        SDL_GetRenderDrawBlendMode(sdl->renderer, &games_mode);
        SDL_SetRenderDrawBlendMode(sdl->renderer, mode);
        const bool drawn =
            tl_i_sdl_draw_geometry(sdl->renderer, NULL, batch->vertices, batch->quad_count);
        SDL_SetRenderDrawBlendMode(sdl->renderer, games_mode);
        return drawn;
    }
    SDL_Texture *texture = (SDL_Texture *)batch->texture->pointer;
    if (batch->texture->linear != batch->linear) {
        TL_I_SDL_FLUSH(sdl->renderer); /* or SDL2 would filter its queued draws the new way */
        SDL_SetTextureScaleMode(texture, batch->linear ? TL_I_SDL_LINEAR : TL_I_SDL_NEAREST);
        batch->texture->linear = batch->linear;
    }
    SDL_SetTextureBlendMode(texture, mode);
    if (sdl->custom_blending)
        return tl_i_sdl_draw_geometry(sdl->renderer, texture, batch->vertices, batch->quad_count);
    bool drawn = true;
    for (size_t i = 0; drawn && i < batch->quad_count; i++)
        drawn = tl_i_sdl_draw_in_software(sdl->renderer, batch->texture, &batch->vertices[4 * i]);
    return drawn;
}

static inline bool tl_i_sdl_create_texture(void *user, tl_adapter_texture *texture,
                                           const tl_file *file, uint32_t index) {
    (void)file, (void)index;
    SDL_Texture *made =
        SDL_CreateTexture(((tl_i_sdl *)user)->renderer, SDL_PIXELFORMAT_RGBA32,
                          SDL_TEXTUREACCESS_STATIC, texture->width, texture->height);
    if (made)
        SDL_SetTextureScaleMode(made, TL_I_SDL_NEAREST);
    texture->pointer = made;
    return made != NULL;
}

static inline bool tl_i_sdl_update_texture(void *user, tl_adapter_texture *texture, tl_block block,
                                           const void *pixels) {
    const SDL_Rect area = {block.x, block.y, block.width, block.height};
    (void)user;
    return TL_I_SDL_SUCCEEDED(
        SDL_UpdateTexture((SDL_Texture *)texture->pointer, &area, pixels, 4 * block.width));
}

static inline void tl_i_sdl_destroy_texture(void *user, tl_adapter_texture *texture) {
    (void)user;
    SDL_DestroyTexture((SDL_Texture *)texture->pointer);
}

static inline const char *tl_i_sdl_last_error(void) {
    return SDL_GetError();
}

/* ---- The calls ---- */

static inline tl_adapter *tl_sdl_create(SDL_Renderer *renderer, tl_error *error) {
    SDL_BlendMode games_mode = SDL_BLENDMODE_NONE;
    if (!renderer || !TL_I_SDL_SUCCEEDED(SDL_GetRenderDrawBlendMode(renderer, &games_mode))) {
        tl_i_adapter_explain(error, TL_ERROR_ARGUMENT, "no SDL renderer was given");
        return NULL;
    }
    /* SDL tells whether a renderer has a blend mode only by refusing to set it. */
    const SDL_BlendMode custom = tl_i_sdl_custom_mode(TL_BLEND_SCREEN);
    const tl_i_sdl sdl = {renderer,
                          TL_I_SDL_SUCCEEDED(SDL_SetRenderDrawBlendMode(renderer, custom))};
    SDL_SetRenderDrawBlendMode(renderer, games_mode);

    tl_adapter_driver driver;
    memset(&driver, 0, sizeof driver);
    driver.alpha = sdl.custom_blending ? TL_PREMULTIPLIED : TL_STRAIGHT;
    driver.begin = tl_i_sdl_begin;
    driver.draw = tl_i_sdl_draw;
    driver.create_texture = tl_i_sdl_create_texture;
    driver.update_texture = tl_i_sdl_update_texture;
    driver.destroy_texture = tl_i_sdl_destroy_texture;
    driver.last_error = tl_i_sdl_last_error;
    return tl_adapter_create(&driver, &sdl, sizeof sdl, error);
}

static inline tl_view tl_sdl_view(SDL_Renderer *renderer, double x, double y, double zoom) {
    SDL_Rect viewport = {0, 0, 0, 0};
    TL_I_SDL_GET_VIEWPORT(renderer, &viewport);
    return tl_make_view(x, y, viewport.w, viewport.h, zoom);
}

#endif
