/* Picks by drawing. A view of one pixel, zoomed far in on the point, lists just the quads that
 * cover it, and the last whose texel there is not clear is on top. Its cell is then sought among
 * the neighbours, by drawing each one's tile alone and comparing the corners. */
#include "overhang.h"

#include "tiledc/draw.h"

#include <math.h>

enum { ZOOM = 1024, FARTHEST = 32 /* cells between a point and a tile that covers it */ };

typedef struct probe {
    const tl_level *level;
    tl_view view;
    tl_quad hit; /* the last that is not clear at the point; with no width if none is */
} probe;

/* The point is at the screen's origin. (u, v) is where that lies in the quad, each from 0 to 1. */
static void note_hit(const tl_quad *quad, void *user) {
    static _Alignas(4) tl_color pixels[TL_UNPACK_BYTES / sizeof(tl_color)];
    probe *self = user;
    const tl_file *file = tl_file_of(self->level);
    tl_vertex first = quad->corners[0], right = quad->corners[1], below = quad->corners[3];
    tl_point across = {right.x - first.x, right.y - first.y};
    tl_point down = {below.x - first.x, below.y - first.y};
    double area = across.x * down.y - across.y * down.x;
    double u = (first.y * down.x - first.x * down.y) / area;
    double v = (first.x * across.y - first.y * across.x) / area;
    if (!(u >= 0 && u < 1 && v >= 0 && v < 1))
        return;
    tl_block block = tl_block_at(file, quad->block);
    int x = quad->x - block.x + (int)(u * quad->width);
    int y = quad->y - block.y + (int)(v * quad->height);
    if (x >= 0 && x < block.width && y >= 0 && y < block.height &&
        tl_unpack_block(file, quad->block, TL_STRAIGHT, pixels) && pixels[y * block.width + x].a)
        self->hit = *quad;
}

/* Quads do not name their cells, so this draws one cell's tile by itself. */
static bool is_drawn_by(const probe *top, tl_layer layer, tl_cell cell) {
    probe self = {top->level, .view = top->view};
    tl_point corners[6];
    uint32_t count = tl_cell_outline(self.level, layer, cell.x, cell.y, corners);
    tl_sprite sprite = {tl_gid_at(self.level, layer, cell.x, cell.y), corners[3].x, corners[3].y,
                        .anchor = TL_ALIGN_BOTTOM_LEFT};
    for (uint32_t i = 0; i < count && tl_map_of(self.level).orientation != TL_OBLIQUE; i++) {
        sprite.x = fmin(sprite.x, corners[i].x);
        sprite.y = fmax(sprite.y, corners[i].y);
    }
    if (tl_tileset_get(self.level, tl_tile_of(self.level, sprite.gid).tileset).grid_sized) {
        sprite.width = tl_layer_get(self.level, layer).tile_width;
        sprite.height = tl_layer_get(self.level, layer).tile_height;
    }
    tl_draw_sprite(self.level, &self.view, &sprite, note_hit, &self);
    tl_vertex got = self.hit.corners[0], wanted = top->hit.corners[0];
    return self.hit.width && hypotf(got.x - wanted.x, got.y - wanted.y) < ZOOM;
}

tl_cell cell_drawn_at(const tl_level *level, const tl_view *view, tl_layer layer, tl_point at) {
    probe top = {level, .view = {at.x, at.y, 1, 1, ZOOM, .no_parallax = true, .first_layer = layer,
                                 .last_layer = layer, .overrides = view->overrides,
                                 .override_count = view->override_count}};
    if (tl_layer_get(level, layer).kind == TL_TILE_LAYER)
        tl_draw(level, &top.view, note_hit, &top);
    tl_cell own = tl_cell_at(level, layer, at);
    if (!top.hit.width || is_drawn_by(&top, layer, own))
        return own;
    tl_rect around = {own.x - FARTHEST, own.y - FARTHEST, 2 * FARTHEST + 1, 2 * FARTHEST + 1};
    for (tl_walk walk = tl_walk_cells(level, layer, around); tl_next_cell(&walk);)
        if (is_drawn_by(&top, layer, (tl_cell){walk.x, walk.y}))
            return (tl_cell){walk.x, walk.y};
    return own;
}
