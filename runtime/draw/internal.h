/* What a backend needs to draw a view layer by layer. */
#ifndef TL_DRAW_INTERNAL_H
#define TL_DRAW_INTERNAL_H

#include "../level/internal.h"
#include "../tiledc/draw.h"

/* One layer as one view sees it. */
typedef struct tl_i_scene {
    const tl_level *level;
    const tl_view *view;
    tl_layer layer;
    const tl_layer_record *record;
    tl_transform to_screen; /* from the layer's pixels */
    tl_box visible;         /* the layer's pixels that the view may show */
    double offset_y;        /* from the layer's pixels to depth */
    tl_color color;         /* tint and opacity, the view's included */
    tl_blend blend;
    uint32_t gid, object; /* these three are for the quads of tl_i_draw_art() */
    tl_cell cell;
    bool past_sorted; /* this layer or a lower one has y_sort */
} tl_i_scene;

/* Start from tl_i_first_scene(); each tl_i_next_scene() moves to the next layer that shows. */
tl_i_scene tl_i_first_scene(const tl_level *level, const tl_view *view);
bool tl_i_next_scene(tl_i_scene *scene);

static inline bool tl_i_is_same_color(tl_color a, tl_color b) {
    uint32_t first, second;
    memcpy(&first, &a, sizeof first);
    memcpy(&second, &b, sizeof second);
    return first == second;
}

/* A game's tint: a zeroed one means none, which is white. */
static inline tl_color tl_i_tint_or_white(tl_color tint) {
    const tl_color zeroed = {0, 0, 0, 0}, white = {255, 255, 255, 255};
    return tl_i_is_same_color(tint, zeroed) ? white : tint;
}

/* Where quads go. `count` is how many have gone, and so the `order` of the next. */
typedef struct tl_i_sink {
    tl_quad_fn *emit;
    void *user;
    uint32_t count;
} tl_i_sink;

void tl_i_draw_scene(const tl_i_scene *scene, tl_i_sink *sink);

void tl_i_sort_by_depth(tl_quad *quads, size_t count); /* and then by `order` */

/* The part of a tile layer whose tiles may reach a scene's visible box. */
typedef struct tl_i_layer_part {
    tl_i_grid grid;
    tl_box anchors; /* a tile whose anchor is outside this cannot reach the box */
    tl_rect cells;  /* holds each cell that may; within the layer's bounds */
    tl_rect chunks; /* the chunks that hold those */
    tl_i_chunk_lists all_chunks;
} tl_i_layer_part;

void tl_i_cull_layer(tl_i_layer_part *part, const tl_i_scene *scene);

/* Fills a quad's source, page and block from an art word. False unless that is a sprite. */
bool tl_i_locate_sprite(const tl_file *file, uint32_t art, tl_quad *quad);

/* As tl_unpack_block(), for a record whose bytes are in `file`. `place` is what tl_block_at() gave
 * for a block of that shape, and is not empty. */
bool tl_i_unpack_record(const tl_file *file, const tl_block_record *record, tl_block place,
                        tl_alpha alpha, void *memory);

/* Also fills its colour, blend mode, layer, `opaque` and what it shows. */
bool tl_i_prepare_quad(const tl_i_scene *scene, uint32_t art, tl_quad *quad);

/* Emits a prepared quad, whose corners lie around `anchor` in the layer's pixels. */
void tl_i_emit_quad(const tl_i_scene *scene, tl_i_sink *sink, tl_quad *quad,
                    const tl_point corners[4], tl_point anchor, double depth);

/* Emits what is in view of a picture. `place` takes its pixels to the layer's. */
void tl_i_draw_art(const tl_i_scene *scene, tl_i_sink *sink, uint32_t art, int32_t width,
                   int32_t height, const tl_transform *place, double depth);

#endif
