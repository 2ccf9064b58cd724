/* The public drawing calls. */
#include "internal.h"

#include <string.h>

static bool view_has_pixels(const tl_view *view) {
    return view && view->width > 0 && view->height > 0;
}

static bool begin_drawing(tl_gl *gl, const tl_level *level, const tl_view *view) {
    if (!tl_i_gl_enter(gl, level))
        return false;
    tl_i_gl_set_state(gl, view);
    gl->srgb = view == &gl->bands.view ? gl->bands.srgb : tl_i_gl_target_encodes(gl);
    return true;
}

static bool end_drawing(tl_gl *gl) {
    tl_i_gl_flush(gl);
    return tl_i_gl_leave(gl);
}

static void fill_background(tl_gl *gl) {
    const tl_box all = {0, 0, (double)gl->view->width, (double)gl->view->height};
    tl_quad quad;
    memset(&quad, 0, sizeof quad);
    quad.color = tl_background(gl->level, gl->view);
    quad.opaque = quad.color.a == 255;
    if (quad.color.a)
        tl_i_gl_add_box(gl, &all, &quad, NULL, 0);
}

/* Layers with nothing to draw need not part their neighbours. */
static bool scene_is_empty(const tl_i_scene *scene) {
    const tl_layer_record *record = scene->record;
    if (record->kind == TL_TILE_LAYER)
        return record->right <= record->left || record->bottom <= record->top;
    return record->kind == TL_OBJECT_LAYER && !record->index.count;
}

static void draw_scenes(tl_gl *gl) {
    tl_i_sink sink = {tl_i_gl_add_quad, gl, 0};
    tl_i_scene scene = tl_i_first_scene(gl->level, gl->view);
    tl_i_stack stack;
    stack.count = 0;
    while (tl_i_next_scene(&scene)) {
        if (scene_is_empty(&scene))
            continue;
        const bool plain = gl->desc.method != TL_GL_BY_QUADS && tl_i_gl_is_plain(&scene);
        if (stack.count && !(plain && tl_i_gl_may_stack(gl, &stack, &scene))) {
            tl_i_gl_draw_stack(gl, &stack);
            stack.count = 0;
        }
        if (plain)
            stack.scenes[stack.count++] = scene;
        else
            tl_i_draw_scene(&scene, &sink);
    }
    if (stack.count)
        tl_i_gl_draw_stack(gl, &stack);
}

bool tl_gl_draw(tl_gl *gl, const tl_level *level, const tl_view *view) {
    if (!view_has_pixels(view))
        return true;
    if (!begin_drawing(gl, level, view))
        return false;
    fill_background(gl);
    draw_scenes(gl);
    return end_drawing(gl);
}

bool tl_gl_draw_sprites(tl_gl *gl, const tl_level *level, const tl_view *view,
                        const tl_sprite *sprites, size_t count) {
    if (!view_has_pixels(view))
        return true;
    if (!begin_drawing(gl, level, view))
        return false;
    for (size_t i = 0; i < count; i++)
        tl_draw_sprite(level, view, &sprites[i], tl_i_gl_add_quad, gl);
    return end_drawing(gl);
}

/* With room to spare, so that scrolling seldom needs more. */
static bool grow_bands(tl_gl *gl, size_t count) {
    tl_i_bands *bands = &gl->bands;
    const size_t most = SIZE_MAX / sizeof(tl_quad), capacity = count < most / 4 ? count * 2 : most;
    tl_i_gl_free(gl, bands->quads);
    bands->quads = (tl_quad *)tl_i_gl_allocate(gl, capacity * sizeof(tl_quad));
    bands->capacity = bands->quads ? capacity : 0;
    return bands->quads != NULL;
}

bool tl_gl_begin_bands(tl_gl *gl, const tl_level *level, const tl_view *view) {
    if (!gl)
        return false;
    gl->bands.next = gl->bands.count = 0;
    if (!view_has_pixels(view))
        return true;
    if (!tl_i_gl_enter(gl, level))
        return false;
    tl_i_bands *bands = &gl->bands;
    const size_t count = tl_draw_sorted(level, view, bands->quads, bands->capacity);
    if (count > bands->capacity) {
        if (!grow_bands(gl, count))
            return tl_i_gl_leave(gl);
        tl_draw_sorted(level, view, bands->quads, bands->capacity);
    }
    bands->count = count;
    bands->level = level;
    bands->checksum = level->file->checksum;
    bands->view = *view;
    bands->srgb = tl_i_gl_target_encodes(gl);
    return tl_i_gl_leave(gl);
}

static bool band_has_more(const tl_i_bands *bands, double depth) {
    return bands->next < bands->count && !(bands->quads[bands->next].depth > depth);
}

bool tl_gl_draw_band(tl_gl *gl, double depth) {
    if (!gl)
        return false;
    tl_i_bands *bands = &gl->bands;
    if (!band_has_more(bands, depth))
        return true;
    if (bands->checksum != bands->level->file->checksum)
        return tl_i_gl_fail(gl, TL_ERROR_ARGUMENT, "the level was reloaded between bands", NULL);
    if (!begin_drawing(gl, bands->level, &bands->view))
        return false;
    while (band_has_more(bands, depth))
        tl_i_gl_add_quad(&bands->quads[bands->next++], gl);
    return end_drawing(gl);
}
