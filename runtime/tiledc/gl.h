/* Draws levels with OpenGL 3.3 core, OpenGL ES 3.0 or WebGL 2, into the bound framebuffer.
 *
 *     tl_gl *gl = tl_gl_create(SDL_GL_GetProcAddress, &error);
 *     tl_view view = {.x = 400, .y = 300, .width = 1280, .height = 720, .zoom = 2};
 *     tl_gl_draw(gl, level, &view);
 *     tl_gl_destroy(gl);
 *
 * Context   A tl_gl belongs to the context that was current when it was made. That context must be
 *           current for every call, and one thread calls at a time. It serves any number of levels,
 *           and keeps no pointer to them except while drawing bands.
 * Target    Colours are blended over the only draw buffer, premultiplied. Nothing is cleared, and
 *           depth and stencil are neither read nor written. The target may be multisampled. An sRGB
 *           target gets the bytes that any other would, except that OpenGL ES and WebGL always mix
 *           its translucent pixels in linear light.
 * Memory    A draw allocates when it meets a new map or block of art, or has more quads to sort
 *           than before. Other frames do not.
 * Failure   A call that returns false has still drawn what it could. glGetError() is left to the
 *           game.
 *
 * GL state  A draw sets all that it depends on, and puts back what it changed. (Transform feedback
 *           and conditional rendering must not be in progress, and glClipControl's origin must be
 *           the default.) With `no_restore` in its tl_gl_desc, it leaves this instead:
 *
 *   Viewport           the view's
 *   Enabled            BLEND, with FUNC_ADD and (ONE, ONE_MINUS_SRC_ALPHA)
 *   Disabled           CULL_FACE, DEPTH_TEST, STENCIL_TEST, DITHER, RASTERIZER_DISCARD,
 *                      SAMPLE_COVERAGE, SAMPLE_ALPHA_TO_COVERAGE, SAMPLE_MASK, and without
 *                      `keep_scissor`, SCISSOR_TEST
 *   Colour mask        all true
 *   Bound to 0         the program, the vertex array and ARRAY_BUFFER
 *   Active texture     TEXTURE0
 *   Units 0 and 1       may have another TEXTURE_2D bound, and then sampler 0
 *   PIXEL_UNPACK_BUFFER and the UNPACK_ settings   may be back at their defaults
 *   On desktop GL      polygon mode FILL; MULTISAMPLE enabled; FRAMEBUFFER_SRGB, COLOR_LOGIC_OP,
 *                      POLYGON_SMOOTH, PRIMITIVE_RESTART and CLIP_DISTANCE0 to 7 disabled
 *
 *           Nothing else changes; framebuffer bindings do not. tl_gl_preload(),
 *           tl_gl_begin_bands(), an empty band and a view with no pixels change nothing.
 */
#ifndef TL_GL_H
#define TL_GL_H

#include "draw.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_gl tl_gl;

/* Finds a GL function by name, core functions included. Libraries declare that in two ways, and
 * tl_gl_create() takes either:
 *
 *   tl_gl_loader        SDL2's SDL_GL_GetProcAddress, emscripten_webgl_get_proc_address
 *   tl_gl_proc_loader   SDL3's SDL_GL_GetProcAddress, glfwGetProcAddress, eglGetProcAddress
 */
typedef void tl_gl_proc(void);
typedef void *tl_gl_loader(const char *name);
typedef tl_gl_proc *tl_gl_proc_loader(const char *name);

/* How layers are drawn. At a zoom of 1 and above, pictures differ by rounding. */
typedef enum tl_gl_method {
    TL_GL_BY_VIEW,  /* flattened into textures, wherever that gives the same picture */
    TL_GL_BY_QUADS, /* tile by tile: the least memory, and no cost for changing every tile */
    TL_GL_BY_LOOKUP /* the same as TL_GL_BY_VIEW */
} tl_gl_method;

typedef struct tl_gl_desc {
    tl_gl_loader *loader; /* or else `proc_loader` */
    tl_allocator allocator;
    /* Bytes of textures and unpacked art to keep; 0 means 256 MiB. Past that, the least recently
     * drawn is released, and layers that do not fit are drawn as quads. The map being drawn always
     * gets its art. */
    size_t budget;
    tl_gl_method method;
    tl_gl_proc_loader *proc_loader;
    /* Draw only inside the game's scissor box, while its scissor test is enabled. */
    bool keep_scissor;
    /* Do not save and restore GL's state: for a game that sets its own after a draw. */
    bool no_restore;
} tl_gl_desc;

tl_gl *tl_gl_create(tl_gl_loader *loader, tl_error *error);
tl_gl *tl_gl_create_by_proc(tl_gl_proc_loader *loader, tl_error *error);
tl_gl *tl_gl_create_with(const tl_gl_desc *desc, tl_error *error);
void tl_gl_destroy(tl_gl *gl);

/* The error of the last call that returned false. */
const tl_error *tl_gl_error(const tl_gl *gl);

/* ---- Drawing ---- */

/* Draws the background and the view's layers, with the level's edits, at the level's time. The
 * layers with `y_sort` are drawn together by depth, where the first of them stands. Below a zoom of
 * 1 the picture is filtered, and below 1/4 it is not sorted. */
bool tl_gl_draw(tl_gl *gl, const tl_level *level, const tl_view *view);

/* Draws tiles of the level at any places, in the order given. */
bool tl_gl_draw_sprites(tl_gl *gl, const tl_level *level, const tl_view *view,
                        const tl_sprite *sprites, size_t count);

/* Sorts the view's quads by depth; the background is not among them. Each tl_gl_draw_band() then
 * draws those not yet drawn that are no deeper than `depth`, and HUGE_VAL draws the rest:
 *
 *     view.pass = TL_PASS_SORTED;
 *     tl_gl_begin_bands(gl, level, &view);
 *     for (each of the game's sprites, by rising depth) {
 *         tl_gl_draw_band(gl, tl_depth(level, feet));
 *         draw the sprite;
 *     }
 *     tl_gl_draw_band(gl, HUGE_VAL);
 *
 * Any drawing may come between. An empty band makes no GL call. Until the last band, the level must
 * stay open and not be reloaded, and each band needs the same framebuffer bound. */
bool tl_gl_begin_bands(tl_gl *gl, const tl_level *level, const tl_view *view);
bool tl_gl_draw_band(tl_gl *gl, double depth);

/* ---- Textures ----
 *
 * Art is unpacked block by block as it first comes into view. Pages are identified by a hash of
 * their content, so maps of one file or over one base share them, and a reload keeps those that did
 * not change. Drawing or releasing a reloaded level releases its earlier version. */

/* Unpacks all that the level's compiled cells, objects and images can show. */
bool tl_gl_preload(tl_gl *gl, const tl_level *level);

/* Frees what the level's map holds, except pages that other maps use. Call it before tl_close().
 * A later draw simply uploads again. */
void tl_gl_release(tl_gl *gl, const tl_level *level);

/* After the context was lost: forgets its objects without calling GL. Only tl_gl_restore() and
 * tl_gl_destroy() may follow, and the latter needs no context. */
void tl_gl_abandon(tl_gl *gl);

/* Abandons the old context and starts again in the current one. Textures come back as needed. */
bool tl_gl_restore(tl_gl *gl, tl_error *error);

typedef struct tl_gl_stats {
    size_t texture_bytes; /* of textures and unpacked art, for these maps and pages */
    uint32_t maps, pages;
    /* Since it was made. A chunk is a square of flattened layers, 64 texels wide. */
    uint64_t draw_calls, quads, uploaded_blocks, uploaded_chunks;
} tl_gl_stats;

tl_gl_stats tl_gl_get_stats(const tl_gl *gl);

#ifdef __cplusplus
}
#endif

/* ---- How tl_gl_create() takes either kind of loader ---- */

#if defined(__cplusplus)
/* A template only so that the plain function wins for a null pointer, which fits both. */
extern "C++" template <typename = void>
inline tl_gl *tl_gl_create(tl_gl_proc_loader *loader, tl_error *error) {
    return tl_gl_create_by_proc(loader, error);
}
#elif defined(__GNUC__) || (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L)
#ifdef __GNUC__
#define TL_I_GENERIC __extension__ _Generic /* in C99 too */
#else
#define TL_I_GENERIC _Generic
#endif
/* clang-format off */
#define tl_gl_create(loader, ...) \
    TL_I_GENERIC((loader), tl_gl_proc_loader *: tl_gl_create_by_proc, \
                           default: tl_gl_create)(loader, __VA_ARGS__)
/* clang-format on */
#else
/* MSVC without /std:c11 cannot choose by type. It returns both kinds of pointer in the same way. */
#define tl_gl_create(loader, ...) tl_gl_create((tl_gl_loader *)(tl_gl_proc *)(loader), __VA_ARGS__)
#endif

#endif
