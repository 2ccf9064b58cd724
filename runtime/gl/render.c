/* The public calls that take a level. Each that uses GL lies between enter_call(), if that
 * succeeds, and leave_call(), which tells whether all went well. */
#include "internal.h"

#include <math.h>
#include <string.h>

static bool enter_call(tl_gl *gl, const tl_level *level) {
    if (!gl)
        return false;
    if (!level)
        return tl_i_gl_fail(gl, TL_ERROR_ARGUMENT, "no level was given", NULL);
    if (gl->lost)
        return tl_i_gl_fail(gl, TL_ERROR_GL, "the context is lost", NULL);
    gl->level = level;
    gl->failed = false;
    return tl_i_gl_admit(gl);
}

static bool leave_call(tl_gl *gl) {
    tl_i_gl_give_back(gl);
    tl_i_gl_trim(gl);
    return !gl->failed;
}

/* ---- Drawing ---- */

static bool view_has_pixels(const tl_view *view) {
    return view && view->width > 0 && view->height > 0;
}

/* Art that is shown at less than its size is always filtered. */
static void choose_filter(tl_gl *gl) {
    const tl_transform to_screen = tl_i_map_to_screen(gl->level, gl->view, tl_i_point(1, 1));
    /* As a float, so that a zoom that undoes a placement's scale, or a turn, gives exactly 1. */
    gl->scale = (float)fmax(hypot(to_screen.xx, to_screen.yx), hypot(to_screen.xy, to_screen.yy));
    gl->filter = gl->scale < 0.5                     ? TL_I_FILTER_BOX
                 : gl->scale < 1 || gl->view->linear ? TL_I_FILTER_LINEAR
                                                     : TL_I_FILTER_NEAREST;
}

static bool begin_drawing(tl_gl *gl, const tl_level *level, const tl_view *view) {
    if (!enter_call(gl, level))
        return false;
    gl->view = view;
    gl->srgb = view == &gl->bands.view ? gl->bands.srgb : tl_i_gl_target_encodes(gl);
    choose_filter(gl);
    tl_i_gl_borrow_pipeline(gl, view);
    tl_i_gl_bind_vertices(gl);
    return true;
}

static bool end_drawing(tl_gl *gl) {
    tl_i_gl_flush(gl);
    tl_i_gl_close_target(gl);
    return leave_call(gl);
}

static void fill_background(tl_gl *gl) {
    tl_i_source plain;
    memset(&plain, 0, sizeof plain);
    plain.shown.right = gl->view->width + TL_I_NUDGE;
    plain.shown.bottom = gl->view->height + TL_I_NUDGE;
    tl_quad quad;
    quad.color = tl_background(gl->level, gl->view);
    quad.blend = TL_BLEND_NORMAL;
    quad.opaque = quad.color.a == 255;
    if (quad.color.a)
        tl_i_gl_add_shown(gl, &quad, &plain, &tl_i_identity_transform);
}

bool tl_gl_draw(tl_gl *gl, const tl_level *level, const tl_view *view) {
    if (!view_has_pixels(view))
        return true;
    if (!begin_drawing(gl, level, view))
        return false;
    fill_background(gl);
    tl_i_gl_draw_layers(gl);
    return end_drawing(gl);
}

bool tl_gl_draw_sprites(tl_gl *gl, const tl_level *level, const tl_view *view,
                        const tl_sprite *sprites, size_t count) {
    if (!view_has_pixels(view))
        return true;
    if (!begin_drawing(gl, level, view))
        return false;
    for (size_t i = 0; i < count; i++)
        tl_draw_sprite(level, view, &sprites[i], tl_i_gl_draw_quad, gl);
    return end_drawing(gl);
}

/* ---- Bands ---- */

bool tl_gl_begin_bands(tl_gl *gl, const tl_level *level, const tl_view *view) {
    if (!gl)
        return false;
    gl->bands.next = gl->bands.sorted.count = 0;
    if (!view_has_pixels(view))
        return true;
    if (!enter_call(gl, level))
        return false;
    tl_i_bands *bands = &gl->bands;
    tl_draw(level, view, tl_i_gl_collect_quad, &bands->sorted);
    tl_i_sort_by_depth(bands->sorted.quads, bands->sorted.count);
    bands->level = level;
    bands->checksum = level->file->checksum;
    bands->view = *view;
    bands->srgb = tl_i_gl_target_encodes(gl);
    return leave_call(gl);
}

static bool band_has_more(const tl_i_bands *bands, double depth) {
    return bands->next < bands->sorted.count && !(bands->sorted.quads[bands->next].depth > depth);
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
        tl_i_gl_draw_quad(&bands->sorted.quads[bands->next++], gl);
    return end_drawing(gl);
}

/* ---- Textures ---- */

bool tl_gl_preload(tl_gl *gl, const tl_level *level) {
    if (!enter_call(gl, level))
        return false;
    uint32_t block = 0, count = 0;
    for (uint32_t run = 0; !gl->failed && (count = tl_used_blocks(level, run, &block)) != 0; run++)
        for (; count && !gl->failed; count--, block++)
            tl_i_gl_need_block(gl, tl_block_at(level->file, block).page, block);
    return leave_call(gl);
}

void tl_gl_release(tl_gl *gl, const tl_level *level) {
    if (!gl || !level)
        return;
    tl_i_resident **link = tl_i_gl_find_resident(gl, level);
    if (*link)
        tl_i_gl_evict(gl, link);
    tl_i_gl_evict_earlier_version(gl, &gl->residents, level);
    if (gl->bands.level == level)
        gl->bands.sorted.count = 0;
}
