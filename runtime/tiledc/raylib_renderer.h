/* Draws levels with raylib 5.5 or later.
 *
 *     tl_level *level = tl_open("level.bin", &error);
 *     tl_adapter *tiles = tl_raylib_create(&error);    (after InitWindow)
 *
 *     tl_raylib_draw(tiles, level, camera);            (each frame, after BeginDrawing)
 *
 * For passes, depth bands and sprites, give tl_raylib_view(camera) to the calls of adapter.h.
 *
 * A level looks the same inside and outside BeginMode2D(), and lines up with what the game draws
 * there through the same camera, as long as the world's y points down. BeginTextureMode(),
 * BeginScissorMode() and BeginShaderMode() apply to it; a shader gets premultiplied colours.
 * raylib's blend mode cannot be queried, so a draw resets it to the default, as EndBlendMode()
 * does.
 */
#ifndef TL_RAYLIB_RENDERER_H
#define TL_RAYLIB_RENDERER_H

#include "adapter.h"

#include <raylib.h>
#include <rlgl.h>

/* Destroy it with tl_adapter_destroy(), before CloseWindow(). */
static inline tl_adapter *tl_raylib_create(tl_error *error);

/* What a camera sees of the window, or within BeginTextureMode() of the texture. */
static inline tl_view tl_raylib_view(Camera2D camera);

/* Draws all of that view. */
static inline bool tl_raylib_draw(tl_adapter *adapter, const tl_level *level, Camera2D camera);

/* ======== The implementation: private from here on ======== */

/* ---- The driver ---- */

typedef struct tl_i_raylib {
    Matrix games_modelview; /* put aside during a call */
} tl_i_raylib;

/* raylib has no call that gives the size of whichever target is current. But its orthographic
 * projection scales that size to the 2 by 2 of clip space. */
static inline tl_point tl_i_raylib_target_size(void) {
    const Matrix projection = rlGetMatrixProjection();
    const tl_point size = {round(fabs(2.0 / projection.m0)), round(fabs(2.0 / projection.m5))};
    const tl_point none = {0, 0};
    return size.x <= INT32_MAX && size.y <= INT32_MAX ? size : none;
}

/* Quads come in the target's pixels, so the game's camera must not move them again. */
static inline tl_point tl_i_raylib_begin(void *user) {
    const Matrix identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    rlDrawRenderBatchActive();
    ((tl_i_raylib *)user)->games_modelview = rlGetMatrixModelview();
    rlSetMatrixModelview(identity);
    return tl_i_raylib_target_size();
}

static inline void tl_i_raylib_end(void *user) {
    rlDrawRenderBatchActive();
    rlSetBlendMode(RL_BLEND_ALPHA);
    rlSetMatrixModelview(((tl_i_raylib *)user)->games_modelview);
}

static inline int tl_i_raylib_factor(tl_blend_factor factor) {
    switch (factor) {
    case TL_FACTOR_DESTINATION_COLOR:
        return RL_DST_COLOR;
    case TL_FACTOR_ONE_MINUS_DESTINATION_COLOR:
        return RL_ONE_MINUS_DST_COLOR;
    case TL_FACTOR_ONE_MINUS_SOURCE_COLOR:
        return RL_ONE_MINUS_SRC_COLOR;
    case TL_FACTOR_ONE_MINUS_SOURCE_ALPHA:
        return RL_ONE_MINUS_SRC_ALPHA;
    default:
        return RL_ONE;
    }
}

static inline bool tl_i_raylib_draw(void *user, const tl_adapter_batch *batch) {
    (void)user;
    const tl_blend_factors factors = tl_adapter_blend_factors(batch->blend);
    rlSetBlendFactorsSeparate(
        tl_i_raylib_factor(factors.source), tl_i_raylib_factor(factors.destination), RL_ONE,
        tl_i_raylib_factor(factors.destination_alpha), RL_FUNC_ADD, RL_FUNC_ADD);
    rlSetBlendMode(RL_BLEND_CUSTOM_SEPARATE);

    tl_adapter_texture *texture = batch->texture;
    if (texture && texture->linear != batch->linear) {
        const int filter = batch->linear ? RL_TEXTURE_FILTER_LINEAR : RL_TEXTURE_FILTER_NEAREST;
        rlTextureParameters(texture->id, RL_TEXTURE_MIN_FILTER, filter);
        rlTextureParameters(texture->id, RL_TEXTURE_MAG_FILTER, filter);
        texture->linear = batch->linear;
    }
    rlSetTexture(texture ? texture->id : rlGetTextureIdDefault());
    rlBegin(RL_QUADS);
    rlNormal3f(0, 0, 1);
    for (size_t i = 0; i < 4 * batch->quad_count; i++) {
        const tl_adapter_vertex *vertex = &batch->vertices[i];
        rlColor4ub(vertex->color.r, vertex->color.g, vertex->color.b, vertex->color.a);
        rlTexCoord2f(vertex->u, vertex->v);
        rlVertex2f(vertex->x, vertex->y);
    }
    rlEnd();
    rlSetTexture(0);
    return true;
}

static inline bool tl_i_raylib_create_texture(void *user, tl_adapter_texture *texture,
                                              const tl_file *file, uint32_t index) {
    (void)user, (void)file, (void)index;
    texture->id = rlLoadTexture(NULL, texture->width, texture->height,
                                RL_PIXELFORMAT_UNCOMPRESSED_R8G8B8A8, 1);
    return texture->id != 0;
}

static inline bool tl_i_raylib_update_texture(void *user, tl_adapter_texture *texture,
                                              tl_block block, const void *pixels) {
    (void)user;
    rlUpdateTexture(texture->id, block.x, block.y, block.width, block.height,
                    RL_PIXELFORMAT_UNCOMPRESSED_R8G8B8A8, pixels);
    return true;
}

static inline void tl_i_raylib_destroy_texture(void *user, tl_adapter_texture *texture) {
    (void)user;
    rlDrawRenderBatchActive(); /* raylib may still hold quads that use it */
    rlUnloadTexture(texture->id);
}

/* ---- The calls ---- */

static inline tl_adapter *tl_raylib_create(tl_error *error) {
    tl_i_raylib raylib;
    tl_adapter_driver driver;
    memset(&raylib, 0, sizeof raylib);
    memset(&driver, 0, sizeof driver);
    driver.alpha = TL_PREMULTIPLIED;
    driver.begin = tl_i_raylib_begin;
    driver.draw = tl_i_raylib_draw;
    driver.end = tl_i_raylib_end;
    driver.create_texture = tl_i_raylib_create_texture;
    driver.update_texture = tl_i_raylib_update_texture;
    driver.destroy_texture = tl_i_raylib_destroy_texture;
    return tl_adapter_create(&driver, &raylib, sizeof raylib, error);
}

/* A camera puts its target at its offset, while a view names the world point in its middle. That is
 * found in doubles, since GetScreenToWorld2D() loses whole pixels far from the origin. */
static inline tl_view tl_raylib_view(Camera2D camera) {
    const tl_point size = tl_i_raylib_target_size();
    const double zoom = camera.zoom != 0 ? camera.zoom : 1;
    const double radians = camera.rotation * (3.14159265358979323846 / 180);
    const double right = (floor(size.x / 2) - camera.offset.x) / zoom;
    const double down = (floor(size.y / 2) - camera.offset.y) / zoom;
    tl_view view = tl_make_view(camera.target.x + right * cos(radians) + down * sin(radians),
                                camera.target.y - right * sin(radians) + down * cos(radians),
                                (int32_t)size.x, (int32_t)size.y, zoom);
    view.rotation = camera.rotation;
    return view;
}

static inline bool tl_raylib_draw(tl_adapter *adapter, const tl_level *level, Camera2D camera) {
    const tl_view view = tl_raylib_view(camera);
    return tl_adapter_draw(adapter, level, &view);
}

#endif
