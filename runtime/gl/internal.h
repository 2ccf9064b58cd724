/* What the parts of the GL backend share.
 *
 *   context.c    making and losing the context; what every call begins and ends with
 *   state.c      saving, setting and restoring the GL state that the game shares
 *   residency.c  the pages on the GPU, and the maps that keep them there
 *   shaders.c    one source, compiled for each set of features that a draw needs
 *   batch.c      quads to draw calls
 *   target.c     what the bound framebuffer is, and copies of it for blend modes
 *   windows.c    the cells of plain orthogonal layers, as textures
 *   lookup.c     drawing those layers from them
 *   render.c     the public drawing calls
 */
#ifndef TL_GL_INTERNAL_H
#define TL_GL_INTERNAL_H

#include "../draw/internal.h"
#include "../tiledc/gl.h"
#include "functions.h"
#include "state.h"

/* Each pixel samples the level so far right of and below its centre. Where the centre lies exactly
 * on the edge of a texel or tile, as it does all over at zooms such as 1/2, that settles which side
 * it shows; rounding would settle it differently from tile to tile. */
#define TL_I_NUDGE (1.0 / 256)

/* ---- Residency ---- */

typedef struct tl_i_gl_page {
    struct tl_i_gl_page *next;
    tl_page page;
    unsigned texture;
    bool linear;       /* its filter */
    uint32_t users;    /* residents */
    uint8_t *uploaded; /* a flag for each block */
} tl_i_gl_page;

/* A map that has been drawn or preloaded. */
typedef struct tl_i_resident {
    struct tl_i_resident *next; /* the one used before it */
    uint64_t checksum;
    uint32_t map_index, page_count;
    uintptr_t last_level; /* these two only tell that a reload has replaced it */
    uint64_t name_hash;
    struct tl_i_window *windows;
    tl_i_gl_page **pages; /* by the file's page index; NULL until needed */
} tl_i_resident;

/* ---- Shaders ---- */

/* Texture units. The pages of a draw take the first TL_I_SLOTS. */
enum { TL_I_SLOTS = 8, TL_I_BACKDROP_UNIT = TL_I_SLOTS, TL_I_CELLS_UNIT, TL_I_FRAMES_UNIT };

enum {
    TL_I_SHADE_SLOTS = 15, /* the number of pages */
    TL_I_SHADE_LINEAR = 16,
    TL_I_SHADE_BACKDROP = 32,
    TL_I_SHADE_SRGB = 64,
    TL_I_SHADE_CELLS = 128,
    TL_I_SHADE_FRAMES = 256,
    TL_I_SHADE_FLIPS = 512,
    TL_I_SHADE_NO_GAPS = 1024, /* every pixel has a tile, at full opacity */
    TL_I_SHADE_VARIANTS = 2048
};

typedef struct tl_i_program {
    unsigned name;
    int uniforms;
} tl_i_program;

/* The vertex shader's array `u`. */
typedef struct tl_i_uniforms {
    float to_clip[2], blend;
    /* The rest is for looking cells up: a window's sheet; the transform from the screen to cells; a
     * tile's size; the first and last cell to draw; the scale and shift from cells to the window.
     */
    float sheet, lookup[6 + 2 + 4 + 4];
} tl_i_uniforms;

/* ---- Batches ---- */

enum { TL_I_BATCH_QUADS = 2048, TL_I_BACKDROP_QUADS = 256 };

typedef struct tl_i_gl_vertex {
    tl_vertex position;
    tl_vertex source;    /* where it samples, from 0 to 1 across the page */
    tl_vertex low, high; /* the limits of that */
    tl_color color;
    float slot;
} tl_i_gl_vertex;

typedef struct tl_i_slots {
    tl_i_gl_page *pages[TL_I_SLOTS];
    uint32_t count;
} tl_i_slots;

typedef struct tl_i_batch {
    uint32_t count, features;
    tl_blend blend;
    bool opaque;
    float pixels; /* that its quads cover */
    tl_i_slots slots;
    tl_i_gl_vertex vertices[TL_I_BATCH_QUADS * 4];
    tl_box boxes[TL_I_BACKDROP_QUADS]; /* of quads that read the backdrop: see overlaps_batch() */
} tl_i_batch;

/* Plain orthogonal layers to be drawn in one pass, bottom first. */
enum { TL_I_STACK_LAYERS = 8 };

typedef struct tl_i_stack {
    uint32_t count;
    tl_i_scene scenes[TL_I_STACK_LAYERS];
} tl_i_stack;

/* ---- The backend ---- */

typedef struct tl_i_backdrop {
    unsigned texture, framebuffer;
    int32_t width, height;
    uint32_t format;
} tl_i_backdrop;

typedef struct tl_i_bands {
    const tl_level *level;
    uint64_t checksum;
    tl_view view;
    bool srgb;
    tl_quad *quads;
    size_t next, count, capacity;
} tl_i_bands;

/* All that goes with a lost context. */
typedef struct tl_i_gl_objects {
    unsigned vertex_array, buffers[2];
    tl_i_backdrop backdrop;
    tl_i_program programs[TL_I_SHADE_VARIANTS];
} tl_i_gl_objects;

struct tl_gl {
    bool embedded, web; /* OpenGL ES or WebGL; WebGL */
    bool past_3_0;
    bool lost; /* no object may be used or deleted */
    int max_texture_size;
    tl_i_resident *residents; /* the latest first */
    tl_i_gl_page *pages;
    tl_gl_desc desc;
    /* The call in progress, whose map is the first resident */
    uint64_t calls;
    const tl_level *level;
    const tl_view *view;
    bool failed, srgb;
    uint32_t *scratch; /* TL_UNPACK_BYTES */

    tl_gl_stats stats;
    tl_i_gl_functions call;
    tl_error error;
    tl_i_bands bands;
    tl_i_gl_state state;
    tl_i_gl_objects objects;
    tl_i_uniforms uniforms;
    tl_i_batch batch;
};

/* context.c. Each public call that uses a level lies between tl_i_gl_enter(), if that succeeds, and
 * tl_i_gl_leave(), which tells whether all went well. */
bool tl_i_gl_enter(tl_gl *gl, const tl_level *level);
bool tl_i_gl_leave(tl_gl *gl);
bool tl_i_gl_fail(tl_gl *gl, tl_status status, const char *what, const char *detail);
void *tl_i_gl_allocate(tl_gl *gl, size_t size); /* zeroed */
void tl_i_gl_free(tl_gl *gl, void *memory);
void tl_i_gl_set_state(tl_gl *gl, const tl_view *view);
void tl_i_gl_bind(tl_gl *gl, unsigned unit, unsigned target, unsigned texture);

/* Binds a texture to be filled from memory, and makes it first if `*texture` is 0. */
void tl_i_gl_open_texture(tl_gl *gl, unsigned unit, unsigned target, unsigned *texture);
void tl_i_gl_delete_texture(tl_gl *gl, unsigned texture, size_t bytes);

/* residency.c */
bool tl_i_gl_admit(tl_gl *gl);                       /* makes the level's map the first */
void tl_i_gl_trim(tl_gl *gl);                        /* evicts what is stale or too much */
void tl_i_gl_evict(tl_gl *gl, tl_i_resident **link); /* unlinks and frees it */
tl_i_gl_page *tl_i_gl_need(tl_gl *gl, uint32_t page_index, uint32_t block); /* NULL on failure */

/* shaders.c. Also sets the uniforms. */
bool tl_i_gl_use_program(tl_gl *gl, uint32_t features);

/* batch.c */
void tl_i_gl_add_quad(const tl_quad *quad, void *backend);
void tl_i_gl_flush(tl_gl *gl);

/* The slot that holds a page, which takes a free one if need be. TL_I_SLOTS if all are taken. */
uint32_t tl_i_gl_slot(tl_i_slots *slots, tl_i_gl_page *page);

/* Starts a batch with the pixels that touch a box, in the quad's colour and blend mode. An opaque
 * box must fill the view. `slots` may be NULL. */
void tl_i_gl_add_box(tl_gl *gl, const tl_box *box, tl_quad *quad, const tl_i_slots *slots,
                     uint32_t features);

/* windows.c */
void tl_i_gl_drop_window(tl_gl *gl, struct tl_i_window **link);
void tl_i_gl_drop_idle_windows(tl_gl *gl); /* those of the call's map that it has not used */

/* lookup.c. The last two take only plain scenes, and stacks that are not empty. */
bool tl_i_gl_is_plain(const tl_i_scene *scene);
bool tl_i_gl_may_stack(const tl_gl *gl, const tl_i_stack *stack, const tl_i_scene *scene);
void tl_i_gl_draw_stack(tl_gl *gl, const tl_i_stack *stack);

/* target.c */
bool tl_i_gl_target_encodes(tl_gl *gl); /* it converts to sRGB, and cannot be told not to */
bool tl_i_gl_copy_backdrop(tl_gl *gl, const tl_box *screen); /* false if that is out of sight */

#endif
