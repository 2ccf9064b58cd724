/* The cells of plain orthogonal layers, as textures.
 *
 * Neighbouring layers that lie exactly over each other form a stack. A window holds the chunks of a
 * stack that are near the view, in an array texture that wraps around. Each cell lists its tiles
 * from the top down, and ends at the first opaque one, so empty and hidden tiles cost nothing. A
 * texel holds up to four tiles; any more are on a second sheet of the array, for a second pass. A
 * chunk is known by its place and its layers' stamps, so levels of one map share windows whatever
 * their edits. Added layers have nothing in common, so each level has its own windows for them.
 */
#ifndef TL_GL_WINDOWS_H
#define TL_GL_WINDOWS_H

#include "internal.h"

/* An entry in a cell; 0 is no tile. The low 24 bits are a sprite's x and y on its page and the
 * next 3 the page's slot. Those of an animated tile index the table of current frames instead. The
 * top 3 are the gid's flips. shaders.c reads them. */
enum {
    TL_I_ENTRY_PLACE_BITS = 12,
    TL_I_ENTRY_ANIMATED = 1 << 27,
    TL_I_ENTRY_COVERS = 1 << 28 /* it hides what is under it */
};

enum { TL_I_KNOWN_GID_BITS = 11, TL_I_MAX_ANIMATED = 1024 };

/* What a window's content depends on, besides the map and the stamps. It has no padding. */
typedef struct tl_i_stack_key {
    uint64_t owner; /* the level's address, if the game added any of the layers */
    uint32_t count, layers[TL_I_STACK_LAYERS]; /* inverted for one that the game added */
    int32_t tile_width, tile_height;
    uint32_t solid; /* opaque art hides what is under it */
} tl_i_stack_key;

enum {
    TL_I_FILLED = 1,
    TL_I_SHOWS_THROUGH = 2, /* some cell has no opaque tile */
    TL_I_HAS_ANIMATED = 4,
    TL_I_HAS_SECOND_SHEET = 8
};

typedef struct tl_i_window_chunk {
    uint64_t stamp;
    tl_cell at;
    uint16_t tiles; /* hidden ones too */
    uint8_t traits; /* 0 until it is filled */
} tl_i_window_chunk;

typedef struct tl_i_known_gid {
    uint32_t gid, entry;
} tl_i_known_gid;

typedef struct tl_i_window {
    struct tl_i_window *next; /* the one used before it */
    uint64_t last_call;
    int32_t columns, rows; /* in chunks */
    tl_i_window_chunk *chunks;
    unsigned cells_texture, frames_texture;
    bool flips; /* it has met a flipped tile */
    bool unfit; /* it has met tiles that entries cannot describe */
    /* The chunks that were last brought up to date, and what they hold */
    uint32_t traits;
    tl_rect area;
    uint64_t stamp, tiles;
    /* The animated tiles met so far */
    double time;
    uint32_t animated_count, framed_count; /* the first framed_count have their frames */

    tl_i_stack_key key;
    tl_i_slots slots;
    uint32_t animated[TL_I_MAX_ANIMATED], frames[TL_I_MAX_ANIMATED];
    tl_i_known_gid known[1 << TL_I_KNOWN_GID_BITS];
} tl_i_window;

/* A stack's window, large enough for `wanted` chunks if the limits allow. `bounds` are the stack's
 * chunks. NULL on failure. */
tl_i_window *tl_i_gl_window(tl_gl *gl, const tl_i_stack *stack, const tl_rect *wanted,
                            const tl_rect *bounds);

/* Brings an area of chunks, which must fit, and the frames up to date. */
bool tl_i_gl_update_window(tl_gl *gl, tl_i_window *window, const tl_i_stack *stack,
                           const tl_rect *area);

static inline int32_t tl_i_wrap(int32_t value, int32_t size) {
    return (value % size + size) % size;
}

#endif
