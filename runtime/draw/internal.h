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

/* Where quads go. `count` is how many have gone, and so the `order` of the next. */
typedef struct tl_i_sink {
    tl_quad_fn *emit;
    void *user;
    uint32_t count;
} tl_i_sink;

void tl_i_draw_scene(const tl_i_scene *scene, tl_i_sink *sink);

/* The part of a tile layer whose tiles may reach a box of its pixels. */
typedef struct tl_i_layer_part {
    tl_i_grid grid;
    tl_box anchors; /* a tile whose anchor is outside this cannot reach the box */
    tl_rect cells;  /* holds each cell that may; within the layer's bounds */
    tl_rect chunks; /* the chunks that hold those */
    tl_i_chunk_lists all_chunks;
} tl_i_layer_part;

void tl_i_cull_layer(tl_i_layer_part *part, const tl_i_scene *scene, const tl_box *box);

/* Fills a quad's source, page and block from an art word. False unless that is a sprite. */
bool tl_i_locate_sprite(const tl_file *file, uint32_t art, tl_quad *quad);

/* As tl_unpack_block(), for a record whose bytes are in `file`. `place` is what tl_block_at() gave
 * for a block of that shape, and is not empty. */
bool tl_i_unpack_record(const tl_file *file, const tl_block_record *record, tl_block place,
                        tl_alpha alpha, void *memory);

/* Also fills its colour, blend mode, layer, `opaque` and what it shows. */
bool tl_i_prepare_quad(const tl_i_scene *scene, uint32_t art, tl_quad *quad);

static inline tl_vertex tl_i_vertex(const tl_transform *to_screen, double x, double y) {
    const tl_vertex vertex = {(float)(to_screen->xx * x + to_screen->xy * y + to_screen->x),
                              (float)(to_screen->yx * x + to_screen->yy * y + to_screen->y)};
    return vertex;
}

/* Emits what is in view of a picture. `place` takes its pixels to the layer's. */
void tl_i_draw_art(const tl_i_scene *scene, tl_i_sink *sink, uint32_t art, int32_t width,
                   int32_t height, const tl_transform *place, double depth);

#endif
