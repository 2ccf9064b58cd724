/* Compares what a backend draws with what quads alone draw, for the tests of flattening. */
#ifndef TESTS_AGAINST_QUADS_H
#define TESTS_AGAINST_QUADS_H

#include "random_scenes.h"

enum { WIDTH = 150, HEIGHT = 101 };

/* Rasterisers round vertices to 1/256 of a pixel, so this near an edge either texel is right. */
static inline bool is_on_texel_edge(const tl_level *level, const tl_view *view, int x, int y) {
    const tl_transform to_world = tl_map_to_world(level);
    for (tl_layer layer = 1; layer <= tl_layer_count(level); layer++) {
        const tl_point at = tl_screen_to_world(level, view, layer, (tl_point){x + 0.5, y + 0.5});
        const double across = at.x - to_world.x, down = at.y - to_world.y;
        if (fmin(fabs(across - round(across)), fabs(down - round(down))) * view->zoom < 1 / 64.0)
            return true;
    }
    return false;
}

/* Gives how many sectors the backend flattened. With `exact`, pixels on edges must agree too. */
static inline uint64_t compare_with_quads(tl_gl *gl, const tl_level *level, const tl_view *view,
                                          int slack, bool exact) {
    const uint64_t before = tl_gl_get_stats(gl).uploaded_chunks;
    picture got = render_with(gl, level, view), wanted = render_with(quads_backend(), level, view);
    for (int y = 0; y < view->height; y++)
        for (int x = 0; x < view->width; x++) {
            const int column = x + view->viewport_x;
            const int off = color_distance(pixel_at(&got, column, y), pixel_at(&wanted, column, y));
            if (off > slack && (exact || !is_on_texel_edge(level, view, x, y)))
                fail_msg("pixel %d, %d is %d off in the view at %.17g, %.17g, zoom %.17g, turned "
                         "%.17g",
                         x, y, off, view->x, view->y, view->zoom, view->rotation);
        }
    free_picture(&got);
    free_picture(&wanted);
    return tl_gl_get_stats(gl).uploaded_chunks - before;
}

static inline uint64_t sectors_flattened(tl_gl *gl, const tl_level *level, tl_view view) {
    return compare_with_quads(gl, level, &view, 0, true);
}

static inline tl_view view_at(double x, double y, double zoom) {
    return (tl_view){.x = x, .y = y, .width = WIDTH, .height = HEIGHT, .zoom = zoom};
}

static inline tl_view random_view(const tl_level *level, uint64_t *seed) {
    const tl_box bounds = tl_bounds(level);
    tl_view view = view_at(random_between(seed, bounds.left, bounds.right), 0, 1);
    view.y = random_between(seed, bounds.top, bounds.bottom);
    view.zoom = random_below(seed, 2) ? 1 : exp(random_between(seed, 0, log(20)));
    view.rotation = random_below(seed, 3) ? 0 : random_between(seed, 0, 360);
    view.viewport_x = (int32_t)random_below(seed, 9);
    view.viewport_y = (int32_t)random_below(seed, 9);
    view.pass = random_below(seed, 2) ? TL_PASS_ALL : TL_PASS_BEHIND;
    view.first_layer = random_below(seed, 4) ? 0 : 2;
    if (random_below(seed, 3) == 0)
        view.tint = (tl_color){255, 200, 100, random_below(seed, 2) ? 255 : 180};
    return view;
}

#endif
