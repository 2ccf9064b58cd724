/* What the parts of the GL backend share.
 *
 * Filling pixels is most of a frame's cost, so the backend tries to shade each pixel once, with no
 * blending. It flattens neighbouring layers into textures, which it keeps from frame to frame, and
 * draws only the rest as the quads of the draw list. stacks.h describes that cache.
 *
 * Each file calls only those below it:
 *
 *   context.c    making, losing and destroying the backend
 *   render.c     the public calls that take a level
 *   stacks.c     which layers are flattened together
 *   panels.c     keeping the textures of flattened layers up to date, and drawing them
 *   flatten.c    painting layers into pixels, on the CPU
 *   sorting.c    quads in order of depth
 *   residency.c  what each map holds, and the budget
 *   pages.c      the level's art, unpacked in memory
 *   atlas.c      the texture from which quads take their art
 *   batch.c      quads to draw calls
 *   target.c     what the bound framebuffer is, and copies of it for blend modes
 *   shaders.c    the GLSL, compiled for each set of features that a draw needs
 *   device.c     errors, memory and textures
 *   state.c      saving, setting and restoring the GL state that the game shares
 */
#ifndef TL_GL_INTERNAL_H
#define TL_GL_INTERNAL_H

#include "../draw/internal.h"
#include "../tiledc/gl.h"
#include "functions.h"
#include "stacks.h"
#include "state.h"

/* Each pixel samples the level so far right of and below its centre. Where the centre lies exactly
 * on the edge of a texel or tile, as it does all over with the camera on half a pixel, that settles
 * which side it shows; rounding would settle it differently from tile to tile. */
#define TL_I_NUDGE (1.0 / 256)

/* ---- Art, and the maps that hold it ---- */

typedef struct tl_i_gl_block {
    uint32_t *pixels; /* premultiplied, by row; NULL until it is needed */
    tl_block area;    /* on the page */
    uint64_t version; /* the atlas has the block while this is its version; at first 0 */
    tl_cell place;    /* in the atlas */
} tl_i_gl_block;

/* A page is known by its content, so maps and files share it. */
typedef struct tl_i_gl_page {
    struct tl_i_gl_page *next;
    tl_page content;
    uint32_t users; /* the residents that hold it: at least 1 */
    tl_i_gl_block *blocks;
} tl_i_gl_page;

typedef struct tl_i_held_page {
    tl_i_gl_page *page;   /* NULL until needed */
    uint32_t first_block; /* files that share a page may number its blocks from different starts */
} tl_i_held_page;

typedef struct tl_i_atlas {
    uint64_t version; /* rises whenever it is emptied; not 0 while it has a texture */
    tl_i_gl_texture texture;
    tl_cell shelf;        /* where the next block may go */
    int32_t shelf_bottom; /* no block reaches below this */
} tl_i_atlas;

/* A map that has been drawn or preloaded. */
typedef struct tl_i_resident {
    struct tl_i_resident *next; /* the one used before it */
    uint64_t checksum;
    uint32_t map_index, page_count;
    uintptr_t last_level; /* these two only tell that a reload has replaced it */
    uint64_t name_hash;
    uint64_t draws;        /* calls of tl_gl_draw(): the clock by which its panels age */
    tl_i_held_page *pages; /* by the file's page index */
} tl_i_resident;

/* ---- Shaders ---- */

enum { TL_I_SOURCE_UNIT, TL_I_BACKDROP_UNIT }; /* texture units */

typedef enum tl_i_shader_feature {
    /* These three only cost time where they are not needed. */
    TL_I_SHADE_TINT = 1,
    TL_I_SHADE_LIMITS = 2,  /* keeps each sample within its quad's `readable` texels */
    TL_I_SHADE_CLIPPED = 4, /* for quads that reach out of the view */

    TL_I_SHADE_TEXTURE = 8,
    TL_I_SHADE_BOX_FILTER = 16, /* averages four samples for each pixel */
    TL_I_SHADE_BACKDROP = 32,   /* blends with a copy of the target */
    TL_I_SHADE_SRGB = 64,       /* the target converts what it gets to sRGB */
    TL_I_FEATURE_SETS = 128
} tl_i_shader_feature;

typedef struct tl_i_program {
    unsigned name;
    bool failed;             /* it is not tried again */
    int to_clip, blend_mode; /* the locations of uniforms */
} tl_i_program;

/* ---- Batches ---- */

/* The part of a texture that a quad shows, in texels. */
typedef struct tl_i_source {
    tl_i_gl_texture *texture; /* NULL for a plain colour */
    tl_i_filter filter;
    /* A sample could fall outside `readable`, so the shader must limit it. That costs a software
     * rasteriser a seventh of its time. */
    bool may_stray;
    tl_point origin; /* in the texture, of the two boxes */
    tl_box shown;
    tl_box readable; /* no texel outside this is read */
} tl_i_source;

enum { TL_I_BATCH_QUADS = 2048, TL_I_BACKDROP_QUADS = 256 };

/* The vertex shader's attributes, each of four numbers. */
typedef struct tl_i_gl_vertex {
    tl_vertex position, source; /* on the screen; and from 0 to 1 across the texture */
    tl_vertex low, high;        /* the limits of `source` */
    tl_color color;
} tl_i_gl_vertex;

/* Quads that one draw call can take. They have one texture, filter and blend mode, and the batch
 * has every feature that any of them needs. */
typedef struct tl_i_batch {
    uint32_t count, features;
    tl_i_gl_texture *texture; /* may be NULL */
    tl_i_filter filter;
    tl_blend blend;
    bool opaque;  /* every quad is */
    float pixels; /* that its quads cover */
    tl_i_gl_vertex vertices[TL_I_BATCH_QUADS * 4];
    tl_box boxes[TL_I_BACKDROP_QUADS]; /* of quads that read the backdrop: see overlaps_batch() */
} tl_i_batch;

/* ---- The backend ---- */

/* The bound framebuffer. It is open from a call's first copy of it until the call ends. */
typedef struct tl_i_target {
    bool open;
    bool must_resolve; /* a multisampled framebuffer object can be read in no other way */
    unsigned framebuffer;
    unsigned games_read_framebuffer, games_read_buffer;
} tl_i_target;

/* A copy of the target, for the blend modes that GL lacks. */
typedef struct tl_i_backdrop {
    tl_i_gl_texture texture;
    unsigned framebuffer;
    uint32_t format; /* an index into gl_target_formats */
} tl_i_backdrop;

/* Quads that are collected in drawing order, and then sorted by depth. */
typedef struct tl_i_sorted_quads {
    tl_gl *gl; /* whose allocator they use */
    tl_quad *quads;
    size_t count, capacity;
} tl_i_sorted_quads;

typedef struct tl_i_bands {
    const tl_level *level;
    uint64_t checksum;
    tl_view view;
    bool srgb;
    tl_i_sorted_quads sorted;
    size_t next; /* the first of those that is yet to be drawn */
} tl_i_bands;

/* All that goes with a lost context, besides the atlas and the panels. */
typedef struct tl_i_gl_objects {
    unsigned vertex_array, buffers[2]; /* vertices and indices */
    tl_i_backdrop backdrop;
    tl_i_program programs[TL_I_FEATURE_SETS];
} tl_i_gl_objects;

struct tl_gl {
    bool embedded, web; /* OpenGL ES or WebGL; WebGL */
    bool past_3_0;
    bool lost; /* no object may be used or deleted */
    int max_texture_size;
    tl_i_resident *residents; /* the latest first */
    tl_i_gl_page *pages;

    /* The call in progress, whose map is the first resident */
    const tl_level *level;
    const tl_view *view;
    double scale;       /* screen pixels for a pixel of the map, along its longer axis */
    tl_i_filter filter; /* for the quads of the draw list */
    bool failed, srgb;
    tl_i_target target;

    tl_i_atlas atlas;
    tl_gl_stats stats;
    tl_gl_desc desc;
    tl_i_gl_functions call;
    tl_error error, shader_error;
    tl_i_sorted_quads y_sorted; /* of one draw, which may come between bands */
    tl_i_sink as_quads;         /* to tl_i_gl_draw_quad() */
    tl_i_bands bands;
    tl_i_gl_state state;
    tl_i_gl_objects objects;
    tl_i_stack stack;
    tl_i_batch batch;
    tl_i_panel panels[TL_I_PANELS];
    uint32_t samples[TL_I_MOST_SAMPLES]; /* of the sector that is being flattened */
    uint32_t scratch[TL_UNPACK_BYTES / sizeof(uint32_t)];
};

/* stacks.c. Draws the layers of the call's view. */
void tl_i_gl_draw_layers(tl_gl *gl);

/* panels.c. Draws gl->stack, or else returns false and leaves it to be drawn as quads. */
bool tl_i_gl_draw_panels(tl_gl *gl);

/* flatten.c. Paints gl->stack into gl->samples: `side` by `side` texels that fill a box of the
 * map, by row. */
tl_i_flattened tl_i_gl_flatten(tl_gl *gl, const tl_box *box, int32_t side);

/* sorting.c. The quads of sorted scenes wait in gl->y_sorted. They go to the sink before the next
 * scene that is not sorted, or with tl_i_gl_emit_sorted(), which must follow the last. */
void tl_i_gl_draw_scene(tl_gl *gl, const tl_i_scene *scene, bool is_sorted, tl_i_sink *sink);
void tl_i_gl_emit_sorted(tl_gl *gl, const tl_i_sink *sink);
void tl_i_gl_collect_quad(const tl_quad *quad, void *sorted_quads); /* a tl_quad_fn */

/* residency.c */
tl_i_resident **tl_i_gl_find_resident(tl_gl *gl, const tl_level *level); /* or the list's end */
bool tl_i_gl_admit(tl_gl *gl); /* makes the call's map the first resident */
void tl_i_gl_trim(tl_gl *gl);  /* ends a call: evicts what is stale or too much */
void tl_i_gl_evict(tl_gl *gl, tl_i_resident **link); /* unlinks and frees it */
void tl_i_gl_drop_panel(tl_gl *gl, tl_i_panel *panel);

/* Evicts what the level drew before it was reloaded, if that is at or after `link`. */
void tl_i_gl_evict_earlier_version(tl_gl *gl, tl_i_resident **link, const tl_level *level);

/* Evicts until so many more bytes fit in the budget, if it can. What the draw in progress uses
 * stays. */
bool tl_i_gl_make_room(tl_gl *gl, size_t bytes);

/* pages.c. Unpacks a block of the call's file, whose map holds the page from then on. NULL on
 * failure. */
tl_i_gl_block *tl_i_gl_need_block(tl_gl *gl, uint32_t page, uint32_t index);
void tl_i_gl_let_go_of_page(tl_gl *gl, tl_i_gl_page *page); /* which may be NULL */
void tl_i_gl_draw_quad(const tl_quad *quad, void *backend); /* a tl_quad_fn */

/* atlas.c */
void tl_i_gl_place_in_atlas(tl_gl *gl, tl_i_gl_block *block); /* unless it is there */
void tl_i_gl_drop_atlas(tl_gl *gl);

/* batch.c */
void tl_i_gl_bind_vertices(tl_gl *gl);
void tl_i_gl_flush(tl_gl *gl);
void tl_i_gl_discard_batch(tl_gl *gl);

/* Takes a quad's corners, colour, blend mode and `opaque`. */
void tl_i_gl_add_quad(tl_gl *gl, const tl_quad *quad, const tl_i_source *source);

/* The same, with the corners to which a transform takes the source's `shown`. */
void tl_i_gl_add_shown(tl_gl *gl, tl_quad *quad, const tl_i_source *source,
                       const tl_transform *to_screen);

/* target.c */
bool tl_i_gl_target_encodes(tl_gl *gl); /* it converts to sRGB, and cannot be told not to */
bool tl_i_gl_copy_backdrop(tl_gl *gl, const tl_box *screen); /* false if that is out of sight */
void tl_i_gl_close_target(tl_gl *gl); /* puts back the bindings that copying changed */

/* shaders.c. Makes a variant current, for the call's view. `features` are tl_i_shader_feature. */
bool tl_i_gl_use_program(tl_gl *gl, uint32_t features, tl_blend blend);

/* device.c. A failure is recorded for the call in progress. */
bool tl_i_gl_fail(tl_gl *gl, tl_status status, const char *what, const char *detail);
void *tl_i_gl_allocate(tl_gl *gl, size_t size); /* zeroed */
void tl_i_gl_free(tl_gl *gl, void *memory);

/* Binds a texture with a filter. One that has no name is given one, but no storage. */
void tl_i_gl_bind(tl_gl *gl, unsigned unit, tl_i_gl_texture *texture, bool linear);

/* Fills part of an RGBA8 texture, which is made first if need be. */
void tl_i_gl_upload(tl_gl *gl, tl_i_gl_texture *texture, tl_rect area, const uint32_t *pixels);
void tl_i_gl_delete_texture(tl_gl *gl, const tl_i_gl_texture *texture); /* if it was made */

static inline bool tl_i_is_white(tl_color color) {
    const tl_color white = {255, 255, 255, 255};
    return tl_i_is_same_color(color, white);
}

static inline size_t tl_i_rgba_bytes(int32_t width, int32_t height) {
    return (size_t)width * (size_t)height * sizeof(uint32_t);
}

#endif
