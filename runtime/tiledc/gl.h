/* Draws levels with OpenGL 3.3 core, OpenGL ES 3.0 or WebGL 2, into the bound framebuffer. */
#ifndef TL_GL_H
#define TL_GL_H

#include "draw.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_gl tl_gl;
typedef void *tl_gl_loader(const char *name);

typedef struct tl_gl_desc {
    tl_gl_loader *loader;
    tl_allocator allocator;
    bool quads_only; /* never look cells up in a shader */
} tl_gl_desc;

tl_gl *tl_gl_create(tl_gl_loader *loader, tl_error *error);
tl_gl *tl_gl_create_with(const tl_gl_desc *desc, tl_error *error);
void tl_gl_destroy(tl_gl *gl);

/* Draws the background and the view's layers. The result is premultiplied. False if something
 * could not be drawn; tl_gl_error() says why. */
bool tl_gl_draw(tl_gl *gl, const tl_level *level, const tl_view *view);
bool tl_gl_draw_sprites(tl_gl *gl, const tl_level *level, const tl_view *view,
                        const tl_sprite *sprites, size_t count);
const tl_error *tl_gl_error(const tl_gl *gl);

/* Sorts the view's quads by depth. Each tl_gl_draw_band() then draws those not yet drawn that are
 * no deeper than `depth`; HUGE_VAL draws the rest. Any drawing may come between. */
bool tl_gl_begin_bands(tl_gl *gl, const tl_level *level, const tl_view *view);
bool tl_gl_draw_band(tl_gl *gl, double depth);

/* Uploads all that the level shows; frees the pages that no other level drawn or preloaded uses. */
bool tl_gl_preload(tl_gl *gl, const tl_level *level);
void tl_gl_release(tl_gl *gl, const tl_level *level);

/* Call with the new context current after the old one was lost. */
bool tl_gl_restore(tl_gl *gl, tl_error *error);

#ifdef __cplusplus
}
#endif
#endif
