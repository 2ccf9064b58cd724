/* Goes through a view's layers, and decides which are flattened together. See stacks.h.
 *
 * What a layer was compiled with, its offset, tint and opacity, is painted into the stack. What the
 * game makes of those, by edits or for one view, may change in every frame, so it goes into the
 * stack's look instead, as parallax does. Neighbours with the same look share a stack: a group that
 * shakes stays one stack, and a layer that flashes leaves its neighbours for a stack of its own.
 *
 * Tile objects are flattened too, until the game changes one of their layer's. */
#include "internal.h"

#include <math.h>
#include <string.h>

static bool has_changed_objects(const tl_level *level, tl_layer layer) {
    const tl_i_overlay *overlay = level->overlay;
    return overlay && layer < overlay->trees.layer_capacity &&
           overlay->trees.layers[layer].changed_count;
}

/* Layers with nothing to draw need not part their neighbours. */
static bool scene_is_empty(const tl_i_scene *scene) {
    const tl_layer_record *record = scene->record;
    if (record->kind == TL_TILE_LAYER)
        return record->right <= record->left || record->bottom <= record->top;
    return record->kind == TL_OBJECT_LAYER && !record->index.count &&
           !has_changed_objects(scene->level, scene->layer);
}

/* Objects that the game has changed may move in every frame. Those with nothing under them in the
 * stack would fill no fewer pixels flattened. A reduced stack takes none, since it is slow to
 * flatten again, as the first change to an object or each frame of one would need. */
static bool may_flatten_objects(const tl_i_stack *stack, const tl_i_scene *scene) {
    return !stack->reduced && stack->count && scene->record->flags & TL_LAYER_ON_GRID &&
           !has_changed_objects(scene->level, scene->layer);
}

/* A repeating image has no bounds. Enlarged with linear filtering, a flattened picture would blur
 * each tile into the next, where quads keep them apart. */
static bool may_flatten(const tl_gl *gl, const tl_i_scene *scene) {
    const tl_layer_record *record = scene->record;
    return gl->desc.method != TL_GL_BY_QUADS && (gl->stack.reduced || !gl->view->linear) &&
           (record->kind != TL_OBJECT_LAYER || may_flatten_objects(&gl->stack, scene)) &&
           !(record->flags & (TL_LAYER_REPEAT_X | TL_LAYER_REPEAT_Y));
}

/* Splits a layer's appearance between how it is painted into a stack and the stack's look. */
static void split_appearance(const tl_i_scene *scene, double texel, tl_i_paint *paint,
                             tl_i_stack_look *look) {
    const tl_color white = {255, 255, 255, 255};
    tl_level unedited = *scene->level;
    unedited.overlay = NULL;
    unedited.layer_count = unedited.map.layers.count;
    const tl_appearance compiled = tl_i_appearance(&unedited, scene->layer, NULL);
    const tl_appearance seen = tl_i_appearance(scene->level, scene->layer, scene->view);
    const tl_color view_tint = tl_i_tint_or_white(scene->view->tint);

    paint->offset.x = floor(compiled.offset.x);
    paint->offset.y = floor(compiled.offset.y);
    paint->color = white;
    const tl_transform to_layer = {texel, 0, 0, texel, -paint->offset.x, -paint->offset.y};
    look->to_screen = tl_i_compose(&scene->to_screen, &to_layer);
    look->color = scene->color;
    look->blend = scene->blend;
    if (tl_i_is_same_color(seen.tint, compiled.tint) && seen.opacity == compiled.opacity &&
        view_tint.a == 255 && look->blend == TL_BLEND_NORMAL) {
        paint->color = compiled.tint;
        paint->color.a = scene->color.a;
        look->color = view_tint;
    }
}

static bool may_join_stack(const tl_i_stack *stack, const tl_i_stack_look *look) {
    const tl_transform *a = &stack->look.to_screen, *b = &look->to_screen;
    const double rounding = 1e-6; /* the layers of a view differ only in where they are */
    return stack->count < TL_I_STACK_LAYERS && tl_i_is_same_color(stack->look.color, look->color) &&
           fabs(a->x - b->x) + fabs(a->y - b->y) < rounding;
}

/* Holds all that a layer draws, in the map's pixels. */
static void enclose_layer(tl_i_stack *stack, const tl_i_stack_layer *layer) {
    const tl_layer_record *record = layer->scene.record;
    tl_box box = {0, 0, (double)record->tile_width, (double)record->tile_height}; /* an image's */
    if (record->kind == TL_TILE_LAYER)
        box = stack->map;
    if (record->kind == TL_OBJECT_LAYER) {
        const tl_node_record *root =
            TL_RECORD(layer->scene.level->file, nodes, record->index.first);
        const tl_box objects = {root->left, root->top, root->right, root->bottom};
        box = objects;
    }
    if (record->flags & TL_LAYER_IRREGULAR) {
        box.left += record->reach[0] - 1; /* an isometric anchor may be rounded down */
        box.top += record->reach[1];
        box.right += record->reach[2];
        box.bottom += record->reach[3];
    }
    const tl_point offset = layer->paint.offset;
    const tl_box in_map = {box.left + offset.x, box.top + offset.y, box.right + offset.x,
                           box.bottom + offset.y};
    tl_i_enclose_box(&stack->bounds, &in_map);
}

/* Fills in the stack's hashes and bounds. A level is known by its address only so that two levels
 * of one map do not take each other's panels: another level at that address is told apart by its
 * grid and its stamps. */
static void describe_stack(tl_gl *gl) {
    tl_i_stack *stack = &gl->stack;
    const tl_level *level = gl->level;
    const tl_box nothing = TL_I_NO_BOX;
    const uintptr_t identity[] = {(uintptr_t)level, stack->reduced ? (uint32_t)stack->texel : 0};
    stack->key = tl_i_hash(TL_I_HASH_START, &level->map, sizeof level->map);
    stack->key = tl_i_hash(stack->key, identity, sizeof identity);
    stack->colors = stack->edits = TL_I_HASH_START;
    stack->bounds = nothing;
    for (uint32_t i = 0; i < stack->count; i++) {
        tl_i_stack_layer *layer = &stack->layers[i];
        const tl_layer number = layer->scene.layer;
        layer->edits = level->overlay ? level->overlay->layers[number - 1].stamp : 0;
        const uint32_t member[] = {number, layer->is_sorted};
        stack->key = tl_i_hash(stack->key, member, sizeof member);
        stack->colors = tl_i_hash(stack->colors, &layer->paint.color, sizeof layer->paint.color);
        stack->edits = tl_i_hash(stack->edits ^ stack->colors, &layer->edits, sizeof layer->edits);
        enclose_layer(stack, layer);
    }
}

static void aim_stack(tl_gl *gl) {
    tl_i_stack *stack = &gl->stack;
    const tl_transform *to_screen = &stack->look.to_screen;
    stack->turned = to_screen->xx * to_screen->yx != 0;

    /* Where a texel is exactly a pixel, taking the nearest keeps the picture sharp as it moves. */
    const bool is_exact = stack->texel * gl->scale == 1 && !stack->turned && !gl->view->linear;
    stack->filter = stack->reduced && !is_exact ? TL_I_FILTER_LINEAR : TL_I_FILTER_NEAREST;

    /* Panels are cut to just inside the view, since GL's own clipping can leave slivers of large
     * triangles, which sample the wrong texels. */
    const tl_rect pixels = {0, 0, gl->view->width, gl->view->height};
    const tl_box inside = tl_i_box_of_squares(pixels, 1, -4 * TL_I_NUDGE);
    const tl_transform to_texels = tl_i_invert(to_screen);
    stack->visible_texels = tl_i_apply_box(&to_texels, &inside);
}

/* Draws the stack, if it has any layers, and empties it. */
static void finish_stack(tl_gl *gl) {
    tl_i_stack *stack = &gl->stack;
    if (!stack->count)
        return;
    describe_stack(gl);
    aim_stack(gl);
    const bool is_drawn = tl_i_gl_draw_panels(gl);
    for (uint32_t i = 0; !is_drawn && i < stack->count; i++)
        tl_i_gl_draw_scene(gl, &stack->layers[i].scene, stack->layers[i].is_sorted, &gl->as_quads);
    tl_i_gl_emit_sorted(gl, &gl->as_quads);
    stack->count = 0;
}

/* Puts a layer on the stack, or unless it `must_join` that, on a new one. False, with nothing
 * changed, if it cannot.
 *
 * A faded or blended layer acts on what lies under it tile by tile, so it cannot share a stack, and
 * nor can any layer where the target mixes in linear light. A stack of one layer is worth having
 * only if it is reduced. Where such a layer's tiles may overlap, its fade must be painted in. */
static bool add_layer(tl_gl *gl, const tl_i_scene *scene, bool is_sorted, bool must_join) {
    tl_i_stack *stack = &gl->stack;
    tl_i_paint paint;
    tl_i_stack_look look;
    split_appearance(scene, stack->texel, &paint, &look);
    const bool is_alone = !tl_i_look_is_solid(&look) || gl->srgb;
    const bool may_overlap = scene->record->flags & TL_LAYER_IRREGULAR;
    if (!may_flatten(gl, scene) || (is_alone && (!stack->reduced || is_sorted)) ||
        (may_overlap && look.blend != TL_BLEND_NORMAL))
        return false;
    if (may_overlap && look.color.a != 255) {
        paint.color.a = look.color.a;
        look.color.a = 255;
    }
    if (is_alone || !may_join_stack(stack, &look)) {
        if (must_join)
            return false;
        finish_stack(gl);
    }
    stack->look = look;
    tl_i_stack_layer *layer = &stack->layers[stack->count++];
    layer->paint = paint;
    layer->is_sorted = is_sorted;
    layer->scene = *scene;
    if (is_alone)
        finish_stack(gl);
    return true;
}

/* The layers with y_sort, from `first` on, either all join one stack or are all drawn as quads. A
 * tile off the grid would make quads of the whole stack, so they join only if they have none. */
static void add_sorted_layers(tl_gl *gl, const tl_i_scene *first) {
    uint32_t added = 0;
    tl_i_scene scene = *first;
    for (;;) {
        if (scene.record->flags & TL_LAYER_Y_SORT && !scene_is_empty(&scene)) {
            if (!(scene.record->flags & TL_LAYER_ON_GRID) ||
                !add_layer(gl, &scene, true, added > 0))
                break;
            added++;
        }
        if (!tl_i_next_scene(&scene))
            return;
    }

    gl->stack.count -= added;
    finish_stack(gl);
    scene = *first;
    do {
        if (scene.record->flags & TL_LAYER_Y_SORT)
            tl_i_gl_draw_scene(gl, &scene, true, &gl->as_quads);
    } while (tl_i_next_scene(&scene));
    tl_i_gl_emit_sorted(gl, &gl->as_quads);
}

void tl_i_gl_draw_layers(tl_gl *gl) {
    tl_i_stack *stack = &gl->stack;
    gl->residents->draws++;
    stack->map = tl_i_map_bounds(gl->level);
    stack->reduced = gl->scale < 1;
    stack->texel = 1;
    while (stack->texel * gl->scale <= 0.5 && stack->texel < TL_CELL_LIMIT)
        stack->texel *= 2;
    memset(stack->frames, 0, sizeof stack->frames);

    /* The layers with y_sort are drawn together, where the first stands. But a minimap must not
     * cost the number of its tiles, so far out they are layers like any other. */
    const bool sorts = gl->scale >= 0.25;
    bool has_sorted = false;
    for (tl_i_scene scene = tl_i_first_scene(gl->level, gl->view); tl_i_next_scene(&scene);) {
        if (sorts && scene.past_sorted && !has_sorted) {
            add_sorted_layers(gl, &scene);
            has_sorted = true;
        }
        if ((sorts && scene.record->flags & TL_LAYER_Y_SORT) || scene_is_empty(&scene) ||
            add_layer(gl, &scene, false, false))
            continue;
        finish_stack(gl);
        tl_i_draw_scene(&scene, &gl->as_quads);
    }
    finish_stack(gl);
}
