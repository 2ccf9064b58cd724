/* Saves, sets and restores the GL state that the backend shares with the game.
 *
 * Asking GL for state is not free, so a call borrows only what it uses, at first use: the pipeline
 * if it draws, each texture unit that it binds, and the unpack settings if it uploads. When it
 * ends, tl_i_gl_give_back() restores just those.
 *
 * With the option `no_restore`, GL is asked nothing. The pipeline is then left in the fixed state
 * that tiledc/gl.h lists, and the units and unpack settings stay as the call set them. */
#include "internal.h"

#include <string.h>

/* The contexts in which a piece of state exists. */
typedef enum tl_i_gl_scope {
    TL_I_GL_EVERYWHERE,
    TL_I_GL_PAST_ES_3_0,
    TL_I_GL_DESKTOP_ONLY,
    TL_I_GL_WEB_ONLY
} tl_i_gl_scope;

typedef struct tl_i_gl_setting {
    uint16_t name;
    uint8_t scope; /* a tl_i_gl_scope */
    uint8_t value; /* what the backend needs */
} tl_i_gl_setting;

/* The capabilities of glEnable() that would spoil a picture. */
static const tl_i_gl_setting gl_switches[TL_I_GL_SWITCHES] = {
    {TL_GL_CULL_FACE, TL_I_GL_EVERYWHERE, false},
    {TL_GL_DEPTH_TEST, TL_I_GL_EVERYWHERE, false},
    {TL_GL_STENCIL_TEST, TL_I_GL_EVERYWHERE, false},
    {TL_GL_SCISSOR_TEST, TL_I_GL_EVERYWHERE, false},
    {TL_GL_DITHER, TL_I_GL_EVERYWHERE, false},
    {TL_GL_RASTERIZER_DISCARD, TL_I_GL_EVERYWHERE, false},
    {TL_GL_SAMPLE_COVERAGE, TL_I_GL_EVERYWHERE, false},
    {TL_GL_SAMPLE_ALPHA_TO_COVERAGE, TL_I_GL_EVERYWHERE, false},
    {TL_GL_SAMPLE_MASK, TL_I_GL_PAST_ES_3_0, false},
    {TL_GL_MULTISAMPLE, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_FRAMEBUFFER_SRGB, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_COLOR_LOGIC_OP, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_POLYGON_SMOOTH, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_PRIMITIVE_RESTART, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_CLIP_DISTANCE0, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_CLIP_DISTANCE0 + 1, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_CLIP_DISTANCE0 + 2, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_CLIP_DISTANCE0 + 3, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_CLIP_DISTANCE0 + 4, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_CLIP_DISTANCE0 + 5, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_CLIP_DISTANCE0 + 6, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_CLIP_DISTANCE0 + 7, TL_I_GL_DESKTOP_ONLY, false}};

/* The parameters of glPixelStorei() that affect an upload, with GL's defaults. */
static const tl_i_gl_setting gl_unpack_settings[TL_I_GL_UNPACK_SETTINGS] = {
    {TL_GL_UNPACK_ALIGNMENT, TL_I_GL_EVERYWHERE, 4},
    {TL_GL_UNPACK_ROW_LENGTH, TL_I_GL_EVERYWHERE, 0},
    {TL_GL_UNPACK_SKIP_ROWS, TL_I_GL_EVERYWHERE, 0},
    {TL_GL_UNPACK_SKIP_PIXELS, TL_I_GL_EVERYWHERE, 0},
    {TL_GL_UNPACK_SWAP_BYTES, TL_I_GL_DESKTOP_ONLY, false},
    {TL_GL_UNPACK_FLIP_Y_WEBGL, TL_I_GL_WEB_ONLY, false},
    {TL_GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL, TL_I_GL_WEB_ONLY, false}};

/* Whether the context has a setting, and the backend may change it. */
static bool controls_setting(const tl_gl *gl, const tl_i_gl_setting *setting) {
    if (setting->name == TL_GL_SCISSOR_TEST)
        return !gl->desc.keep_scissor;
    switch ((tl_i_gl_scope)setting->scope) {
    case TL_I_GL_PAST_ES_3_0:
        return gl->past_3_0;
    case TL_I_GL_DESKTOP_ONLY:
        return !gl->embedded;
    case TL_I_GL_WEB_ONLY:
        return gl->web;
    default:
        return true;
    }
}

/* Reads a value that is to be restored, unless none are. */
static void save_integer(const tl_gl *gl, unsigned name, int *value) {
    if (!gl->desc.no_restore)
        gl->call.GetIntegerv(name, value);
}

/* ---- The pipeline ---- */

/* Where glGetIntegerv() stores each part of a tl_i_gl_pipeline. */
static const struct tl_i_gl_query {
    uint16_t name, offset;
} gl_pipeline_queries[] = {{TL_GL_CURRENT_PROGRAM, offsetof(tl_i_gl_pipeline, program)},
                           {TL_GL_VERTEX_ARRAY_BINDING, offsetof(tl_i_gl_pipeline, vertex_array)},
                           {TL_GL_ARRAY_BUFFER_BINDING, offsetof(tl_i_gl_pipeline, array_buffer)},
                           {TL_GL_BLEND_SRC_RGB, offsetof(tl_i_gl_pipeline, source_rgb)},
                           {TL_GL_BLEND_DST_RGB, offsetof(tl_i_gl_pipeline, destination_rgb)},
                           {TL_GL_BLEND_SRC_ALPHA, offsetof(tl_i_gl_pipeline, source_alpha)},
                           {TL_GL_BLEND_DST_ALPHA, offsetof(tl_i_gl_pipeline, destination_alpha)},
                           {TL_GL_BLEND_EQUATION_RGB, offsetof(tl_i_gl_pipeline, equation_rgb)},
                           {TL_GL_BLEND_EQUATION_ALPHA, offsetof(tl_i_gl_pipeline, equation_alpha)},
                           {TL_GL_VIEWPORT, offsetof(tl_i_gl_pipeline, viewport)},
                           {TL_GL_COLOR_WRITEMASK, offsetof(tl_i_gl_pipeline, color_mask)}};

static void read_pipeline(const tl_gl *gl, tl_i_gl_pipeline *pipeline) {
    const tl_i_gl_functions *call = &gl->call;
    for (size_t i = 0; i < TL_I_GL_SWITCHES; i++)
        if (controls_setting(gl, &gl_switches[i]))
            pipeline->switches[i] = call->IsEnabled(gl_switches[i].name) != 0;
    pipeline->blend = call->IsEnabled(TL_GL_BLEND) != 0;
    for (size_t i = 0; i < sizeof gl_pipeline_queries / sizeof *gl_pipeline_queries; i++)
        call->GetIntegerv(gl_pipeline_queries[i].name,
                          (int *)((char *)pipeline + gl_pipeline_queries[i].offset));
    if (!gl->embedded) {
        pipeline->polygon_mode[1] = 0; /* Some core profiles store only one value. */
        call->GetIntegerv(TL_GL_POLYGON_MODE, pipeline->polygon_mode);
    }
}

static void set_switch(const tl_gl *gl, unsigned name, bool enabled) {
    if (enabled)
        gl->call.Enable(name);
    else
        gl->call.Disable(name);
}

/* Sets the parts that stay the same throughout a draw. */
static void write_fixed_parts(const tl_gl *gl, const tl_i_gl_pipeline *pipeline) {
    const tl_i_gl_functions *call = &gl->call;
    const int *viewport = pipeline->viewport, *mask = pipeline->color_mask;
    const unsigned front = (unsigned)pipeline->polygon_mode[0];
    const unsigned back = (unsigned)pipeline->polygon_mode[1];
    call->Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    call->ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    call->BlendEquationSeparate((unsigned)pipeline->equation_rgb,
                                (unsigned)pipeline->equation_alpha);
    if (gl->embedded)
        return;
    call->PolygonMode(TL_GL_FRONT_AND_BACK, front);
    if (back && back != front) /* possible only in a compatibility profile */
        call->PolygonMode(TL_GL_BACK, back);
}

/* Sets the parts that a draw changes as it goes. */
static void write_changing_parts(const tl_gl *gl, const tl_i_gl_pipeline *pipeline) {
    const tl_i_gl_functions *call = &gl->call;
    /* A program that the game deleted while it was in use died when ours replaced it. */
    const unsigned program = (unsigned)pipeline->program;
    call->UseProgram(program && call->IsProgram(program) ? program : 0);
    call->BindVertexArray((unsigned)pipeline->vertex_array);
    call->BindBuffer(TL_GL_ARRAY_BUFFER, (unsigned)pipeline->array_buffer);
    set_switch(gl, TL_GL_BLEND, pipeline->blend);
    call->BlendFuncSeparate((unsigned)pipeline->source_rgb, (unsigned)pipeline->destination_rgb,
                            (unsigned)pipeline->source_alpha,
                            (unsigned)pipeline->destination_alpha);
}

/* The pipeline that draws a view. It is also what `no_restore` leaves, so it names none of our
 * objects, which the game could change by accident, and it has multisampling on, as GL begins. */
static void describe_own_pipeline(const tl_view *view, tl_i_gl_pipeline *pipeline) {
    memset(pipeline, 0, sizeof *pipeline);
    for (size_t i = 0; i < TL_I_GL_SWITCHES; i++)
        pipeline->switches[i] = gl_switches[i].name == TL_GL_MULTISAMPLE;
    pipeline->blend = true;
    pipeline->source_rgb = pipeline->source_alpha = TL_GL_ONE;
    pipeline->destination_rgb = pipeline->destination_alpha = TL_GL_ONE_MINUS_SRC_ALPHA;
    pipeline->equation_rgb = pipeline->equation_alpha = TL_GL_FUNC_ADD;
    pipeline->viewport[0] = view->viewport_x;
    pipeline->viewport[1] = view->viewport_y;
    pipeline->viewport[2] = view->width;
    pipeline->viewport[3] = view->height;
    for (size_t i = 0; i < 4; i++)
        pipeline->color_mask[i] = true;
    pipeline->polygon_mode[0] = TL_GL_FILL;
}

void tl_i_gl_borrow_pipeline(tl_gl *gl, const tl_view *view) {
    tl_i_gl_state *state = &gl->state;
    const bool restores = !gl->desc.no_restore;
    TL_I_ASSERT(!state->pipeline_borrowed);
    state->pipeline_borrowed = true;

    tl_i_gl_pipeline own;
    describe_own_pipeline(view, &own);
    state->pipeline = own;
    if (restores)
        read_pipeline(gl, &state->pipeline);
    for (size_t i = 0; i < TL_I_GL_SWITCHES; i++) {
        const tl_i_gl_setting *setting = &gl_switches[i];
        const bool is_known_right = restores && state->pipeline.switches[i] == setting->value;
        if (controls_setting(gl, setting) && !is_known_right)
            set_switch(gl, setting->name, setting->value);
    }
    write_fixed_parts(gl, &own);
}

static void give_back_pipeline(const tl_gl *gl, const tl_i_gl_pipeline *pipeline) {
    for (size_t i = 0; i < TL_I_GL_SWITCHES; i++)
        if (pipeline->switches[i] != gl_switches[i].value && controls_setting(gl, &gl_switches[i]))
            set_switch(gl, gl_switches[i].name, pipeline->switches[i]);
    if (!gl->desc.no_restore)
        write_fixed_parts(gl, pipeline);
    write_changing_parts(gl, pipeline);
}

/* ---- Texture units ---- */

void tl_i_gl_borrow_unit(tl_gl *gl, unsigned unit) {
    const tl_i_gl_functions *call = &gl->call;
    tl_i_gl_state *state = &gl->state;
    TL_I_ASSERT(unit < TL_I_GL_UNITS);
    if (!state->units_borrowed)
        save_integer(gl, TL_GL_ACTIVE_TEXTURE, &state->active_texture);
    state->units_borrowed = true;
    call->ActiveTexture(TL_GL_TEXTURE0 + unit);

    tl_i_gl_unit *saved = &state->units[unit];
    if (saved->borrowed)
        return;
    saved->borrowed = true;
    save_integer(gl, TL_GL_TEXTURE_BINDING_2D, &saved->texture_2d);
    save_integer(gl, TL_GL_SAMPLER_BINDING, &saved->sampler);
    call->BindSampler(unit, 0);
}

static void give_back_units(const tl_gl *gl, const tl_i_gl_state *state) {
    const tl_i_gl_functions *call = &gl->call;
    for (unsigned i = 0; i < TL_I_GL_UNITS; i++) {
        const tl_i_gl_unit *saved = &state->units[i];
        if (!saved->borrowed)
            continue;
        call->ActiveTexture(TL_GL_TEXTURE0 + i);
        call->BindTexture(TL_GL_TEXTURE_2D, (unsigned)saved->texture_2d);
        call->BindSampler(i, (unsigned)saved->sampler);
    }
    call->ActiveTexture((unsigned)state->active_texture);
}

/* ---- Unpacking ---- */

void tl_i_gl_borrow_unpacking(tl_gl *gl) {
    const tl_i_gl_functions *call = &gl->call;
    tl_i_gl_state *state = &gl->state;
    if (state->unpacking_borrowed)
        return;
    state->unpacking_borrowed = true;
    save_integer(gl, TL_GL_PIXEL_UNPACK_BUFFER_BINDING, &state->unpack_buffer);
    call->BindBuffer(TL_GL_PIXEL_UNPACK_BUFFER, 0);
    for (size_t i = 0; i < TL_I_GL_UNPACK_SETTINGS; i++) {
        const tl_i_gl_setting *setting = &gl_unpack_settings[i];
        if (!controls_setting(gl, setting))
            continue;
        save_integer(gl, setting->name, &state->unpack_settings[i]);
        call->PixelStorei(setting->name, setting->value);
    }
}

static void give_back_unpacking(const tl_gl *gl, const tl_i_gl_state *state) {
    gl->call.BindBuffer(TL_GL_PIXEL_UNPACK_BUFFER, (unsigned)state->unpack_buffer);
    for (size_t i = 0; i < TL_I_GL_UNPACK_SETTINGS; i++)
        if (controls_setting(gl, &gl_unpack_settings[i]))
            gl->call.PixelStorei(gl_unpack_settings[i].name, state->unpack_settings[i]);
}

void tl_i_gl_give_back(tl_gl *gl) {
    tl_i_gl_state *state = &gl->state;
    if (state->pipeline_borrowed)
        give_back_pipeline(gl, &state->pipeline);
    if (gl->desc.no_restore) {
        gl->call.ActiveTexture(TL_GL_TEXTURE0);
    } else {
        if (state->units_borrowed)
            give_back_units(gl, state);
        if (state->unpacking_borrowed)
            give_back_unpacking(gl, state);
    }
    memset(state, 0, sizeof *state);
}
