/* The top of the draw list: goes through the layers that a view shows, from the bottom, and draws
 * each by its kind. A scene is one layer as that view sees it. Tile layers go on to cells.h, and
 * tile objects and images to art.c. */
#include "../level/base.h"
#include "cells.h"
#include "internal.h"

#include <string.h>

static tl_color scene_tinted(tl_color color, tl_color tint, float opacity) {
    color = tl_i_multiply(color, tint);
    if (!(opacity >= 1)) /* NaN counts as 0 */
        color.a = (uint8_t)(opacity > 0 ? (float)color.a * opacity + 0.5f : 0);
    return color;
}

static void scene_apply_appearance(tl_i_scene *scene, const tl_appearance *look) {
    const tl_view *view = scene->view;
    scene->to_screen = tl_i_map_to_screen(scene->level, view, look->parallax);
    tl_i_shift(&scene->to_screen, look->offset.x, look->offset.y);
    const tl_transform from_screen = tl_i_invert(&scene->to_screen);
    scene->visible = tl_i_picture_box(&from_screen, view->width, view->height);
    scene->offset_y = look->offset.y;
    scene->color = scene_tinted(look->tint, tl_i_tint_or_white(view->tint), look->opacity);
}

tl_i_scene tl_i_first_scene(const tl_level *level, const tl_view *view) {
    tl_i_scene scene;
    memset(&scene, 0, sizeof scene);
    scene.level = level;
    scene.view = view;
    scene.record = tl_i_layer(level, 0);
    if (view->first_layer && view->pass == TL_PASS_ALL) /* a pass depends on the layers below */
        scene.layer = view->first_layer - 1;
    return scene;
}

/* Whether the view asks for the layer. Call it for each in turn, since it keeps `past_sorted`. */
static bool scene_is_chosen(tl_i_scene *scene) {
    const tl_view *view = scene->view;
    const uint32_t flags = scene->record->flags;
    scene->past_sorted = scene->past_sorted || flags & TL_LAYER_Y_SORT;
    const tl_pass pass = flags & TL_LAYER_Y_SORT ? TL_PASS_SORTED
                         : scene->past_sorted    ? TL_PASS_FRONT
                                                 : TL_PASS_BEHIND;
    return scene->layer >= view->first_layer && (view->pass == TL_PASS_ALL || view->pass == pass) &&
           !(flags & TL_LAYER_NO_DRAW) && scene->record->kind != TL_GROUP_LAYER;
}

bool tl_i_next_scene(tl_i_scene *scene) {
    const tl_level *level = scene->level;
    const tl_view *view = scene->view;
    uint64_t last = (uint64_t)view->last_layer + tl_i_layer(level, view->last_layer)->descendants;
    if (last == 0 || last > level->layer_count)
        last = level->layer_count;
    while (scene->layer < last && view->width > 0 && view->height > 0) {
        scene->record = tl_i_layer(level, ++scene->layer);
        if (!scene_is_chosen(scene))
            continue;
        const tl_appearance look = tl_i_appearance(level, scene->layer, view);
        scene_apply_appearance(scene, &look);
        scene->blend = TL_I_ENUM(tl_blend, scene->record->blend, TL_BLEND_EXCLUSION);
        if (look.visible && scene->color.a && scene->visible.left < scene->visible.right)
            return true;
    }
    return false;
}

typedef struct scene_target {
    const tl_i_scene *scene;
    tl_i_sink *sink;
} scene_target;

static void scene_draw_object(uint32_t index, void *user) {
    const scene_target *target = (const scene_target *)user;
    tl_i_scene scene = *target->scene;
    const tl_level *level = scene.level;
    tl_i_object_state scratch;
    const tl_i_object_state *state = tl_i_object(level, index, &scratch);
    const tl_object_record *object = &state->record;
    scene.color = scene_tinted(scene.color, state->tint, object->opacity);
    if (!scene.color.a || object->flags & TL_OBJECT_HIDDEN)
        return;
    scene.gid = object->gid;
    scene.object = object->id;
    const tl_i_tile tile = tl_i_tile_of(level, object->gid);
    const tl_i_tile shown = tl_i_shown_since(level, &tile, state->start);
    const tl_transform place = tl_i_object_tile(level, object, &shown);
    tl_i_draw_art(&scene, target->sink, shown.art, shown.width, shown.height, &place,
                  tl_i_project_object(level, object).y + scene.offset_y);
}

/* The compiler has put the tile objects in a bounding volume hierarchy, flattened in drawing order.
 * An inner node is followed by its `skip` descendants, which are passed over if it is out of view.
 * That order is void once the game changes one of the layer's objects, and the overlay gives it. */
static void scene_draw_objects(const tl_i_scene *scene, tl_i_sink *sink) {
    const tl_level *level = scene->level;
    const tl_i_object_hooks *hooks = level->overlay ? level->overlay->object_hooks : NULL;
    scene_target target = {scene, sink};
    if (hooks &&
        hooks->visit_in_order(level, scene->layer, &scene->visible, scene_draw_object, &target))
        return;
    const tl_file *file = level->file;
    const tl_span nodes = TL_SPAN(file, nodes, scene->record->index);
    for (uint64_t i = 0; i < nodes.count; i++) {
        const tl_node_record *node = TL_HOT_RECORD(file, nodes, nodes.first + (uint32_t)i);
        const tl_box bounds = {node->left, node->top, node->right, node->bottom};
        if (!tl_i_overlap(&bounds, &scene->visible))
            i += node->skip;
        else if (!node->skip)
            scene_draw_object(node->object, &target);
    }
}

/* The copies of an image along one axis. */
typedef struct scene_copies {
    double first; /* its number: copy 0 lies at the layer's origin */
    double scale;
    int32_t count;
} scene_copies;

/* For an image `size` long, in a view that reaches from `low` to `high`. */
static void scene_repeat(scene_copies *copies, const tl_view *view, double size, double low,
                         double high) {
    /* Zoomed far out, the copies would be countless and each smaller than a pixel. Enlarging them
     * bounds their number, and looks much the same. */
    const double quads = (high - low) / (size < TL_SLICE_SIZE ? size : (double)TL_SLICE_SIZE);
    const double excess = quads / ((double)view->width + view->height);
    copies->scale = excess > 1 ? ceil(excess) : 1;
    size *= copies->scale;
    copies->first = floor(low / size);
    copies->count = tl_i_floor(ceil(high / size) - copies->first);
}

static void scene_draw_image(const tl_i_scene *scene, tl_i_sink *sink) {
    const tl_layer_record *layer = scene->record;
    const tl_box *seen = &scene->visible;
    const int32_t width = layer->tile_width, height = layer->tile_height;
    const uint32_t art = tl_i_art(scene->level->file, layer->art);
    if (!art || width <= 0 || height <= 0)
        return;
    scene_copies across = {0, 1, 1}, down = {0, 1, 1};
    if (layer->flags & TL_LAYER_REPEAT_X)
        scene_repeat(&across, scene->view, width, seen->left, seen->right);
    if (layer->flags & TL_LAYER_REPEAT_Y)
        scene_repeat(&down, scene->view, height, seen->top, seen->bottom);
    tl_transform place = {across.scale, 0, 0, down.scale, 0, 0};
    for (int32_t row = 0; row < down.count; row++) {
        for (int32_t column = 0; column < across.count; column++) {
            place.x = (across.first + column) * width * across.scale;
            place.y = (down.first + row) * height * down.scale;
            tl_i_draw_art(scene, sink, art, width, height, &place, scene->offset_y + height);
        }
    }
}

static void scene_draw_cells(const tl_i_scene *scene, tl_i_sink *sink) {
    tl_i_cell_drawer drawer;
    if (!tl_i_start_drawer(&drawer, scene, sink))
        return;
    if (drawer.part.grid.orientation == TL_ISOMETRIC)
        tl_i_draw_diagonals(&drawer);
    else
        tl_i_draw_rows(&drawer);
}

void tl_i_draw_scene(const tl_i_scene *scene, tl_i_sink *sink) {
    if (scene->record->kind == TL_TILE_LAYER)
        scene_draw_cells(scene, sink);
    else if (scene->record->kind == TL_OBJECT_LAYER)
        scene_draw_objects(scene, sink);
    else if (scene->record->kind == TL_IMAGE_LAYER)
        scene_draw_image(scene, sink);
}

void tl_draw(const tl_level *level, const tl_view *view, tl_quad_fn *emit, void *user) {
    if (!level)
        return;
    tl_i_sink sink = {emit, user, 0};
    for (tl_i_scene scene = tl_i_first_scene(level, view); tl_i_next_scene(&scene);)
        tl_i_draw_scene(&scene, &sink);
}

tl_color tl_background(const tl_level *level, const tl_view *view) {
    if (!level)
        return tl_i_color(0);
    const bool has_bottom =
        view->first_layer <= 1 && (view->pass == TL_PASS_ALL || view->pass == TL_PASS_BEHIND);
    if (view->no_background || !has_bottom)
        return tl_i_color(0);
    const bool own = level->map.flags & TL_MAP_HAS_BACKGROUND;
    return tl_i_multiply(own ? tl_i_color(level->map.background) : view->backdrop,
                         tl_i_tint_or_white(view->tint));
}

void tl_draw_sprite(const tl_level *level, const tl_view *view, const tl_sprite *sprite,
                    tl_quad_fn *emit, void *user) {
    if (!level)
        return;
    const tl_appearance look = {true, 1, tl_i_tint_or_white(sprite->tint), {0, 0}, {1, 1}};
    tl_i_scene scene = tl_i_first_scene(level, view);
    scene_apply_appearance(&scene, &look);
    scene.blend = TL_I_ENUM(tl_blend, (uint32_t)sprite->blend, TL_BLEND_EXCLUSION);
    scene.gid = sprite->gid;
    const tl_i_tile tile = tl_i_tile_of(level, sprite->gid);
    const tl_i_tile shown = tl_i_shown_since(level, &tile, tl_i_milliseconds(sprite->start));
    const tl_point size = {sprite->width != 0 ? sprite->width : tile.width,
                           sprite->height != 0 ? sprite->height : tile.height};
    const tl_point position = tl_apply(&level->to_map, tl_i_point(sprite->x, sprite->y));
    const tl_transform place = tl_i_stand_tile(level, &shown, sprite->gid, size, sprite->anchor,
                                               position, sprite->rotation);
    tl_i_sink sink = {emit, user, 0};
    tl_i_draw_art(&scene, &sink, shown.art, shown.width, shown.height, &place, position.y);
}
