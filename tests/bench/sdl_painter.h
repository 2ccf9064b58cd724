/* The baseline of bench_frame.c: the draw list through SDL2's renderer, one quad at a time. */
#ifndef SDL_PAINTER_H
#define SDL_PAINTER_H

#include "tiledc/draw.h"

#include <SDL.h>

typedef struct painter {
    SDL_Renderer *renderer;
    const tl_file *file;
    SDL_Texture **pages;
    bool *uploaded; /* for each block */
    void *pixels;
    SDL_ScaleMode filter;
} painter;

/* For the levels of one file. False if memory ran out; close it either way. */
static inline bool open_painter(painter *self, SDL_Renderer *renderer, const tl_file *file) {
    *self = (painter){.renderer = renderer,
                      .file = file,
                      .pages = SDL_calloc(tl_page_count(file) + 1, sizeof(SDL_Texture *)),
                      .uploaded = SDL_calloc(tl_block_count(file) + 1, sizeof(bool)),
                      .pixels = SDL_malloc(TL_UNPACK_BYTES)};
    return self->pages && self->uploaded && self->pixels;
}

static inline void close_painter(painter *self) {
    for (uint32_t i = 0; self->pages && i < tl_page_count(self->file); i++)
        if (self->pages[i])
            SDL_DestroyTexture(self->pages[i]);
    SDL_free(self->pages);
    SDL_free(self->uploaded);
    SDL_free(self->pixels);
}

static inline SDL_Texture *texture_for(painter *self, const tl_quad *quad, tl_page page) {
    SDL_Texture **texture = &self->pages[quad->page];
    if (!*texture)
        *texture = SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_RGBA32,
                                     SDL_TEXTUREACCESS_STATIC, page.width, page.height);
    if (!self->uploaded[quad->block] &&
        tl_unpack_block(self->file, quad->block, TL_PREMULTIPLIED, self->pixels)) {
        tl_block block = tl_block_at(self->file, quad->block);
        SDL_Rect area = {block.x, block.y, block.width, block.height};
        SDL_UpdateTexture(*texture, &area, self->pixels, 4 * block.width);
    }
    self->uploaded[quad->block] = true;
    return *texture;
}

/* For premultiplied colours. SDL cannot express the other modes, which draw as normal, and a
 * translucent layer that adds comes out brighter than in Tiled where the sum passes white. */
static inline SDL_BlendMode blend_mode(tl_blend blend) {
    SDL_BlendFactor one = SDL_BLENDFACTOR_ONE, over = SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA;
    SDL_BlendFactor kept = blend == TL_BLEND_ADD ? one : over;
    return SDL_ComposeCustomBlendMode(blend == TL_BLEND_MULTIPLY ? SDL_BLENDFACTOR_DST_COLOR : one,
                                      blend == TL_BLEND_SCREEN ? SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR
                                                               : kept,
                                      SDL_BLENDOPERATION_ADD, one, kept, SDL_BLENDOPERATION_ADD);
}

static inline void paint_quad(const tl_quad *quad, void *user) {
    static const int triangles[] = {0, 1, 2, 0, 2, 3};
    painter *self = user;
    tl_page page = tl_page_at(self->file, quad->page);
    tl_color tint = quad->color;
    SDL_Color color = {(Uint8)(tint.r * tint.a / 255), (Uint8)(tint.g * tint.a / 255),
                       (Uint8)(tint.b * tint.a / 255), tint.a};
    SDL_Vertex vertices[4];
    for (int i = 0; i < 4; i++) {
        int x = quad->x + (i == 1 || i == 2 ? quad->width : 0);
        int y = quad->y + (i >= 2 ? quad->height : 0);
        vertices[i] = (SDL_Vertex){{quad->corners[i].x, quad->corners[i].y},
                                   color,
                                   {(float)x / (float)page.width, (float)y / (float)page.height}};
    }
    SDL_Texture *texture = texture_for(self, quad, page);
    SDL_ScaleMode filter = self->filter;
    if (SDL_GetTextureScaleMode(texture, &filter) == 0 && filter != self->filter)
        SDL_SetTextureScaleMode(texture, self->filter);
    SDL_SetTextureBlendMode(texture, blend_mode(quad->blend));
    SDL_RenderGeometry(self->renderer, texture, vertices, 4, triangles, 6); /* SDL batches these */
}

static inline void paint_level(painter *self, const tl_level *level, const tl_view *view) {
    tl_color background = tl_background(level, view);
    SDL_SetRenderDrawBlendMode(self->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(self->renderer, background.r, background.g, background.b, background.a);
    SDL_RenderFillRect(self->renderer, &(SDL_Rect){0, 0, view->width, view->height});
    self->filter = view->linear ? SDL_ScaleModeLinear : SDL_ScaleModeNearest;
    tl_draw(level, view, paint_quad, self);
}

#endif
