/* What is drawn is measured from the draw list of one huge view, so that tile sizes, offsets, flips
 * and rotations count exactly as the runtime applies them. */
#include "extent.h"

#include "tiledc/draw.h"

#include <math.h>

enum {
    MARGIN = 1 << 14,      /* how far past the cells art is sought, in map pixels */
    LARGEST_SIDE = 1 << 23 /* of the view: past this, a quad's floats cannot hold half pixels */
};

tl_box union_of(tl_box a, tl_box b) {
    return (tl_box){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                    fmax(a.bottom, b.bottom)};
}

static void add_quad(const tl_quad *quad, void *user) {
    tl_box *drawn = user;
    for (int i = 0; i < 4; i++) {
        const tl_vertex at = quad->corners[i];
        *drawn = union_of(*drawn, (tl_box){at.x, at.y, at.x, at.y});
    }
}

/* A group's members are visited themselves, and a repeating image has no end. */
static bool has_own_extent(tl_layer_info layer) {
    return layer.kind != TL_GROUP_LAYER && !layer.repeat_x && !layer.repeat_y;
}

tl_box extent_of(const tl_level *level) {
    const tl_box cells = tl_bounds(level);
    if (!tl_map_of(level).infinite)
        return cells;
    const double width = ceil(cells.right - cells.left) + 2 * MARGIN;
    const double height = ceil(cells.bottom - cells.top) + 2 * MARGIN;
    const double zoom = fmin(1, LARGEST_SIDE / fmax(width, height));
    tl_view view = {.x = floor((cells.left + cells.right) / 2),
                    .y = floor((cells.top + cells.bottom) / 2),
                    .width = (int32_t)ceil(width * zoom),
                    .height = (int32_t)ceil(height * zoom),
                    .zoom = zoom,
                    .no_parallax = true};
    tl_box drawn = {HUGE_VAL, HUGE_VAL, -HUGE_VAL,
                    -HUGE_VAL}; /* inside out, until it holds a quad */
    for (tl_layer layer = 1; layer <= tl_layer_count(level); layer++) {
        view.first_layer = view.last_layer = layer;
        if (has_own_extent(tl_layer_get(level, layer)))
            tl_draw(level, &view, add_quad, &drawn);
    }
    if (drawn.left > drawn.right)
        return cells;
    const tl_point first = tl_screen_to_world(level, &view, 0, (tl_point){drawn.left, drawn.top});
    const tl_point last =
        tl_screen_to_world(level, &view, 0, (tl_point){drawn.right, drawn.bottom});
    drawn = (tl_box){first.x, first.y, last.x, last.y};
    return cells.left < cells.right ? union_of(cells, drawn) : drawn;
}
