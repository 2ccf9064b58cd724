/* Converts between the spaces that a game sees:
 *
 *     cells -grid-> layer pixels -offset-> map pixels -placement-> world -view-> screen
 *
 * Parallax shifts a layer in map pixels, by an amount that depends on the view. */
#include "internal.h"

#include <string.h>

static double view_or_one(double value) {
    return value == 0 ? 1 : value;
}

void tl_place(tl_level *level, const tl_placement *placement) {
    if (!level)
        return;
    const double up = placement->y_up ? -1 : 1;
    const tl_point origin = {placement->x, placement->y};
    level->placement = *placement;
    level->y_up = placement->y_up;
    level->to_world =
        tl_i_make_transform(origin, placement->rotation * up, view_or_one(placement->scale_x),
                            view_or_one(placement->scale_y) * up);
    if (placement->bottom_left) {
        const tl_box bounds = tl_i_map_bounds(level);
        tl_i_shift(&level->to_world, -bounds.left, -bounds.bottom);
    }
    level->to_map = tl_i_invert(&level->to_world);
}

tl_transform tl_map_to_world(const tl_level *level) {
    if (!level)
        return tl_i_identity_transform;
    return level->to_world;
}

tl_box tl_bounds(const tl_level *level) {
    const tl_box none = {0, 0, 0, 0};
    if (!level)
        return none;
    const tl_box bounds = tl_i_map_bounds(level);
    return tl_i_apply_box(&level->to_world, &bounds);
}

tl_point tl_i_layer_offset(const tl_level *level, tl_layer layer) {
    return tl_i_appearance(level, layer, NULL).offset;
}

tl_transform tl_i_layer_to_world(const tl_level *level, tl_layer layer) {
    tl_transform to_world = level->to_world;
    const tl_point offset = tl_i_layer_offset(level, layer);
    tl_i_shift(&to_world, offset.x, offset.y);
    return to_world;
}

tl_point tl_i_point_in_layer(const tl_level *level, tl_layer layer, tl_point world) {
    const tl_point point = tl_apply(&level->to_map, world);
    const tl_point offset = tl_i_layer_offset(level, layer);
    return tl_i_point(point.x - offset.x, point.y - offset.y);
}

tl_point tl_cell_center(const tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    level = tl_i_level_or_empty(level);
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    const tl_transform to_world = tl_i_layer_to_world(level, layer);
    return tl_apply(&to_world, tl_i_center(&grid, x, y));
}

tl_cell tl_cell_at(const tl_level *level, tl_layer layer, tl_point world) {
    const tl_cell none = {0, 0};
    if (!level)
        return none;
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    return tl_i_cell_at(&grid, tl_i_point_in_layer(level, layer, world));
}

uint32_t tl_cell_outline(const tl_level *level, tl_layer layer, int32_t x, int32_t y,
                         tl_point corners[6]) {
    if (!level)
        return 0;
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    const tl_transform to_world = tl_i_layer_to_world(level, layer);
    const uint32_t count = tl_i_corners(&grid, x, y, corners);
    for (uint32_t i = 0; i < count; i++)
        corners[i] = tl_apply(&to_world, corners[i]);
    return count;
}

tl_view tl_make_view(double x, double y, int32_t width, int32_t height, double zoom) {
    tl_view view;
    memset(&view, 0, sizeof view);
    view.x = x;
    view.y = y;
    view.width = width;
    view.height = height;
    view.zoom = zoom;
    return view;
}

tl_transform tl_i_map_to_screen(const tl_level *level, const tl_view *view, tl_point parallax) {
    const double zoom = view_or_one(view->zoom);
    const tl_point camera = {view->x, view->y};
    const tl_point middle = {(double)(view->width >> 1), (double)(view->height >> 1)};
    tl_transform from_world =
        tl_i_make_transform(middle, view->rotation, zoom, level->y_up ? -zoom : zoom);
    tl_i_shift(&from_world, -camera.x, -camera.y);
    tl_transform from_map = tl_i_compose(&from_world, &level->to_world);
    if (!view->no_parallax) {
        const tl_point center = tl_apply(&level->to_map, camera);
        tl_i_shift(&from_map, (1 - parallax.x) * (center.x - level->map.parallax_x),
                   (1 - parallax.y) * (center.y - level->map.parallax_y));
    }
    return from_map;
}

/* From the world to the screen. A layer's points in the world already include its own offset. */
static tl_transform view_of_layer(const tl_level *level, const tl_view *view, tl_layer layer) {
    const tl_appearance seen = tl_i_appearance(level, layer, view);
    const tl_point offset = tl_i_layer_offset(level, layer);
    tl_transform from_map = tl_i_map_to_screen(level, view, seen.parallax);
    tl_i_shift(&from_map, seen.offset.x - offset.x, seen.offset.y - offset.y);
    return tl_i_compose(&from_map, &level->to_map);
}

tl_point tl_world_to_screen(const tl_level *level, const tl_view *view, tl_layer layer,
                            tl_point world) {
    if (!level)
        return tl_i_point(0, 0);
    const tl_transform to_screen = view_of_layer(level, view, layer);
    return tl_apply(&to_screen, world);
}

tl_point tl_screen_to_world(const tl_level *level, const tl_view *view, tl_layer layer,
                            tl_point screen) {
    if (!level)
        return tl_i_point(0, 0);
    const tl_transform to_screen = view_of_layer(level, view, layer);
    const tl_transform to_world = tl_i_invert(&to_screen);
    return tl_apply(&to_world, screen);
}

tl_cell tl_pick(const tl_level *level, const tl_view *view, tl_layer layer, tl_point screen) {
    return tl_cell_at(level, layer, tl_screen_to_world(level, view, layer, screen));
}
