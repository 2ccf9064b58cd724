/* The cache of flattened layers.
 *
 * Neighbouring layers that move as one form a stack. The stack is painted on the CPU, and kept in
 * textures, as a browser keeps a page in tiles. Its plane is cut into squares of three sizes:
 *
 *   panel    256 texels   has a texture, and is what the budget evicts
 *   sector    64 texels   is flattened when it comes into view, and again if its tiles change
 *   patch     16 texels   is known to be clear, opaque or neither, so that drawing can skip it,
 *                         copy it or blend it
 *
 * At a scale of 1 or more, a texel is a pixel of the art, and the picture is that of the quads.
 * Below that, the stack is `reduced`: as in a mipmap, a texel is the mean of 1, 2 or 4... pixels
 * each way, whichever leaves it between half a screen pixel and a whole one. Such panels may be
 * drawn with linear filtering, so each has a margin of one texel that repeats its neighbours.
 *
 * Nothing tells the cache of a change. A sector has a stamp, which is a hash of the edits and the
 * animation frames that reach it, and it is flattened again when that differs. So edits, snapshots
 * and loaded saves are all alike to it. */
#ifndef TL_GL_STACKS_H
#define TL_GL_STACKS_H

#include "../draw/internal.h"

enum {
    TL_I_PATCH_SIDE = 16, /* in texels */
    TL_I_SECTOR_SIDE = 64,
    TL_I_PANEL_SIDE = 256,
    TL_I_SECTOR_PATCHES = TL_I_SECTOR_SIDE / TL_I_PATCH_SIDE, /* each way */
    TL_I_PANEL_PATCHES = TL_I_PANEL_SIDE / TL_I_PATCH_SIDE,
    TL_I_PANEL_SECTORS = TL_I_PANEL_SIDE / TL_I_SECTOR_SIDE
};

/* A texel is the mean of at most so many samples each way, however many pixels it stands for. */
enum {
    TL_I_TEXEL_SAMPLES = 4,
    TL_I_SAMPLE_ROWS = (TL_I_SECTOR_SIDE + 2) * TL_I_TEXEL_SAMPLES,
    TL_I_MOST_SAMPLES = TL_I_SAMPLE_ROWS * TL_I_SAMPLE_ROWS
};

enum { TL_I_STACK_LAYERS = 64, TL_I_KNOWN_FRAMES = 1024, TL_I_PANELS = 2048 };

typedef struct tl_i_gl_texture {
    unsigned name; /* 0 until it is made */
    int32_t width, height;
    bool linear; /* its filter */
} tl_i_gl_texture;

typedef enum tl_i_filter {
    TL_I_FILTER_NEAREST,
    TL_I_FILTER_LINEAR,
    TL_I_FILTER_BOX /* four linear samples, for art that is shown at under half its size */
} tl_i_filter;

/* How a layer is painted into a stack. */
typedef struct tl_i_paint {
    tl_point offset; /* from its pixels to the map's: whole numbers */
    tl_color color;
} tl_i_paint;

typedef struct tl_i_stack_layer {
    tl_i_paint paint;
    bool is_sorted;   /* with its neighbours that are too */
    uint64_t edits;   /* the stamp of all its edits: 0 if it has none */
    tl_i_scene scene; /* as the view sees it */
} tl_i_stack_layer;

/* Makes the layer's scene for painting a box of the map's pixels, with `step` of them to a sample.
 */
void tl_i_aim_scene(tl_i_scene *scene, const tl_i_stack_layer *layer, const tl_box *box,
                    double step);

/* How the flattened picture is drawn. None of this is in the textures, so it may change in every
 * frame for nothing. */
typedef struct tl_i_stack_look {
    tl_transform to_screen; /* from the stack's texels */
    tl_color color;
    tl_blend blend;
} tl_i_stack_look;

/* Whether opaque texels hide what lies under them. */
static inline bool tl_i_look_is_solid(const tl_i_stack_look *look) {
    return look->color.a == 255 && look->blend == TL_BLEND_NORMAL;
}

typedef struct tl_i_known_frame {
    uint32_t gid, frame; /* 1 more than the id of the tile that it shows now; 0 if it is still */
} tl_i_known_frame;

typedef struct tl_i_stack {
    uint32_t count;
    bool reduced;
    bool turned; /* on the screen, other than by quarters */
    tl_i_filter filter;
    double texel; /* its side in map pixels: a power of two, and 1 unless the stack is reduced */
    tl_i_stack_look look;
    tl_box visible_texels; /* those that the view may show; they count from the map's origin */
    tl_box map;            /* the map's bounds, in its pixels */
    tl_box bounds;         /* holds all the map's pixels that the layers draw */
    uint64_t key;    /* a hash of which layers these are, of which level, at which size of texel */
    uint64_t colors; /* a hash of the layers' colours */
    uint64_t edits;  /* a hash of those, and of all the layers' edits */
    tl_i_stack_layer layers[TL_I_STACK_LAYERS]; /* from the bottom up */
    tl_i_known_frame frames[TL_I_KNOWN_FRAMES]; /* a direct-mapped cache, by gid, for one call */
} tl_i_stack;

typedef enum tl_i_flattened {
    TL_I_FLATTENED_NOTHING, /* no quad reaches the box, and the samples were not written */
    TL_I_FLATTENED_PIXELS,
    TL_I_FLATTENED_OFF_GRID, /* a tile is scaled, turned or between pixels, and the stack is not
                              * reduced: enlarged, these texels would differ from its quads */
    TL_I_FLATTENED_FAILED
} tl_i_flattened;

typedef enum tl_i_coverage { TL_I_CLEAR, TL_I_OPAQUE, TL_I_MIXED } tl_i_coverage;

typedef struct tl_i_sector {
    uint64_t stamp;   /* of what it holds; 0 if it was never flattened */
    uint64_t checked; /* the stack's `edits`, and the time if it is animated, when that was right */
    bool animated, off_grid;
    bool is_speckled; /* its patches are small and mostly mixed, so it is quicker to draw whole */
    uint8_t coverage; /* a tl_i_coverage: that of its patches if they agree, else TL_I_MIXED */
} tl_i_sector;

/* Sectors and patches count from the top left of `area`. The texture holds every sector that is not
 * clear, and is not made before there is one. */
typedef struct tl_i_panel {
    struct tl_i_resident *map; /* NULL in a free entry, which is all zero */
    uint64_t key;              /* a hash of the stack's key and `area` */
    uint64_t last_draw;        /* the map's `draws` when it was last in view */
    tl_rect area;              /* its sectors that are within the stack's bounds */
    struct tl_i_panel *next_in_view;
    tl_i_gl_texture texture;
    tl_i_sector sectors[TL_I_PANEL_SECTORS][TL_I_PANEL_SECTORS];
    uint8_t patches[TL_I_PANEL_PATCHES][TL_I_PANEL_PATCHES]; /* each a tl_i_coverage */
} tl_i_panel;

#endif
