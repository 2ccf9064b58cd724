/* Gathers quads into batches, and draws each batch with one call. */
#include "internal.h"

#include <math.h>

enum { TL_I_DRAW_CALL_PIXELS = 1 << 16 }; /* take about as long as a draw call, on a GPU */

static void make_vertex_array(tl_gl *gl) {
    static const uint8_t attributes[] = {offsetof(tl_i_gl_vertex, position),
                                         offsetof(tl_i_gl_vertex, low),
                                         offsetof(tl_i_gl_vertex, color)};
    static const uint8_t triangles[] = {0, 1, 2, 0, 2, 3};
    const tl_i_gl_functions *call = &gl->call;
    uint16_t *indices = (uint16_t *)gl->scratch;
    for (uint32_t i = 0; i < TL_I_BATCH_QUADS * 6; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + triangles[i % 6]);
    call->BindBuffer(TL_GL_ELEMENT_ARRAY_BUFFER, gl->objects.buffers[1]);
    call->BufferData(TL_GL_ELEMENT_ARRAY_BUFFER, sizeof *indices * TL_I_BATCH_QUADS * 6, indices,
                     TL_GL_STATIC_DRAW);
    for (unsigned i = 0; i < sizeof attributes; i++) {
        const bool is_bytes = attributes[i] == offsetof(tl_i_gl_vertex, color);
        call->EnableVertexAttribArray(i);
        call->VertexAttribPointer(i, 4, is_bytes ? TL_GL_UNSIGNED_BYTE : TL_GL_FLOAT, is_bytes,
                                  sizeof(tl_i_gl_vertex),
                                  // NOLINTNEXTLINE(performance-no-int-to-ptr): as GL wants it
                                  (const void *)(uintptr_t)attributes[i]);
    }
}

void tl_i_gl_bind_vertices(tl_gl *gl) {
    tl_i_gl_objects *objects = &gl->objects;
    const bool is_new = !objects->vertex_array;
    if (is_new) {
        gl->call.GenVertexArrays(1, &objects->vertex_array);
        gl->call.GenBuffers(2, objects->buffers);
    }
    gl->call.BindVertexArray(objects->vertex_array);
    gl->call.BindBuffer(TL_GL_ARRAY_BUFFER, objects->buffers[0]);
    if (is_new)
        make_vertex_array(gl);
}

/* ---- Drawing a batch ---- */

/* Four modes are within reach of GL's blending. The others read a copy of what lies under them. */
static bool needs_backdrop(const tl_quad *quad) {
    const tl_blend blend = quad->blend;
    return !(blend == TL_BLEND_NORMAL || blend == TL_BLEND_SCREEN || blend == TL_BLEND_EXCLUSION ||
             (blend == TL_BLEND_ADD && quad->color.a == 255));
}

static void set_blending(tl_gl *gl) {
    const tl_i_batch *batch = &gl->batch;
    if (batch->opaque || batch->features & TL_I_SHADE_BACKDROP) {
        gl->call.Disable(TL_GL_BLEND);
        return;
    }
    const tl_blend blend = batch->blend;
    const unsigned over = blend == TL_BLEND_EXCLUSION ? TL_GL_ONE_MINUS_DST_COLOR : TL_GL_ONE;
    const unsigned under_alpha = blend == TL_BLEND_ADD ? TL_GL_ONE : TL_GL_ONE_MINUS_SRC_ALPHA;
    const bool screens = blend == TL_BLEND_SCREEN || blend == TL_BLEND_EXCLUSION;
    gl->call.Enable(TL_GL_BLEND);
    gl->call.BlendFuncSeparate(over, screens ? (unsigned)TL_GL_ONE_MINUS_SRC_COLOR : under_alpha,
                               TL_GL_ONE, under_alpha);
}

/* Fills in the box around vertices, as a transform would place them. */
static void measure_vertices(tl_box *box, const tl_i_gl_vertex *vertices, uint32_t count,
                             const tl_transform *transform) {
    const tl_box nothing = TL_I_NO_BOX;
    *box = nothing;
    for (uint32_t i = 0; i < count; i++) {
        const tl_point at = {vertices[i].position.x, vertices[i].position.y};
        tl_i_enclose(box, tl_apply(transform, at));
    }
}

static void draw_batch(tl_gl *gl) {
    const tl_i_batch *batch = &gl->batch;
    if (batch->features & TL_I_SHADE_BACKDROP) {
        tl_box box;
        measure_vertices(&box, batch->vertices, batch->count * 4, &tl_i_identity_transform);
        if (!tl_i_gl_copy_backdrop(gl, &box))
            return;
    }
    if (!tl_i_gl_use_program(gl, batch->features, batch->blend))
        return;
    set_blending(gl);
    if (batch->texture)
        tl_i_gl_bind(gl, TL_I_SOURCE_UNIT, batch->texture, batch->filter != TL_I_FILTER_NEAREST);
    /* Fresh storage each time, so that the driver need not wait for earlier draws. */
    gl->call.BufferData(TL_GL_ARRAY_BUFFER, (ptrdiff_t)(sizeof *batch->vertices * 4 * batch->count),
                        batch->vertices, TL_GL_STREAM_DRAW);
    gl->call.DrawElements(TL_GL_TRIANGLES, (int)batch->count * 6, TL_GL_UNSIGNED_SHORT, NULL);
    gl->stats.draw_calls++;
    gl->stats.quads += batch->count;
}

void tl_i_gl_discard_batch(tl_gl *gl) {
    gl->batch.count = gl->batch.features = 0;
    gl->batch.pixels = 0;
}

void tl_i_gl_flush(tl_gl *gl) {
    if (gl->batch.count)
        draw_batch(gl);
    tl_i_gl_discard_batch(gl);
}

/* ---- Adding a quad ---- */

/* Where the batch's next quad goes. */
static tl_i_gl_vertex *next_vertices(tl_i_batch *batch) {
    return &batch->vertices[(size_t)batch->count * 4];
}

static void place_vertices(tl_i_batch *batch, const tl_quad *quad) {
    tl_i_gl_vertex *vertices = next_vertices(batch);
    for (int i = 0; i < 4; i++) {
        vertices[i].position = quad->corners[i];
        vertices[i].color = quad->color;
    }
}

static tl_vertex texture_point(const tl_i_source *source, double x, double y) {
    const tl_vertex point = {(float)((source->origin.x + x) / source->texture->width),
                             (float)((source->origin.y + y) / source->texture->height)};
    return point;
}

/* The vertex shader nudges every quad. Filtering has no ties to settle, so it takes the nudge back.
 * Nearest texels get it twice, since a rasteriser with few subpixel bits rounds it out of the
 * vertices. */
static void aim_vertices(tl_i_batch *batch, const tl_quad *quad, const tl_i_source *source) {
    const tl_vertex *at = quad->corners;
    const tl_vertex across = {at[1].x - at[0].x, at[1].y - at[0].y};
    const tl_vertex down = {at[3].x - at[0].x, at[3].y - at[0].y};
    const float area = across.x * down.y - across.y * down.x;
    const double nudge = (source->filter == TL_I_FILTER_NEAREST ? TL_I_NUDGE : -TL_I_NUDGE) / area;
    const tl_box *shown = &source->shown, *readable = &source->readable;
    const tl_point shift = {nudge * (down.y - down.x) * (shown->right - shown->left),
                            nudge * (across.x - across.y) * (shown->bottom - shown->top)};

    const tl_vertex low = texture_point(source, readable->left + 0.5, readable->top + 0.5);
    const tl_vertex high = texture_point(source, readable->right - 0.5, readable->bottom - 0.5);
    tl_i_gl_vertex *vertices = next_vertices(batch);
    for (uint32_t i = 0; i < 4; i++) {
        const tl_point corner = tl_i_box_corner(shown, i);
        vertices[i].source = texture_point(source, corner.x + shift.x, corner.y + shift.y);
        vertices[i].low = low;
        vertices[i].high = high;
    }
    batch->pixels += fabsf(area);
}

/* Quads that share one copy of the backdrop must not overlap. Their boxes are taken along the first
 * quad's top edge, so that neighbours in a turned view count as apart. */
static bool overlaps_batch(tl_i_batch *batch, const tl_quad *quad) {
    const tl_vertex from = batch->vertices[0].position, to = batch->vertices[1].position;
    const float length = hypotf(to.x - from.x, to.y - from.y);
    if (!(length > 0) || batch->count == TL_I_BACKDROP_QUADS)
        return true;
    const tl_point across = {(to.x - from.x) / length, (to.y - from.y) / length};
    const tl_transform unturn = {across.x, -across.y, across.y, across.x, 0, 0};
    tl_box *box = &batch->boxes[batch->count];
    place_vertices(batch, quad);
    measure_vertices(&batch->boxes[0], batch->vertices, 4, &unturn);
    measure_vertices(box, next_vertices(batch), 4, &unturn);
    const tl_box inner = {box->left + TL_I_NUDGE, box->top + TL_I_NUDGE, box->right - TL_I_NUDGE,
                          box->bottom - TL_I_NUDGE};
    for (uint32_t i = 0; i < batch->count; i++)
        if (tl_i_overlap(&batch->boxes[i], &inner))
            return true;
    return false;
}

/* Quads that need blending or a slower shader make the others in their batch pay for it too. That
 * is worth saving a draw call only while the batch covers few pixels. */
static bool may_join_batch(tl_i_batch *batch, const tl_quad *quad, const tl_i_source *source,
                           uint32_t features) {
    const bool is_alike = features == batch->features && quad->opaque == batch->opaque;
    return batch->count && batch->count < TL_I_BATCH_QUADS && source->texture == batch->texture &&
           source->filter == batch->filter && quad->blend == batch->blend &&
           (is_alike || batch->pixels < (int)TL_I_DRAW_CALL_PIXELS) &&
           !((features ^ batch->features) & TL_I_SHADE_BACKDROP) &&
           !(features & TL_I_SHADE_BACKDROP && overlaps_batch(batch, quad));
}

/* The vertex shader nudges a quad up and left. */
static bool is_clipped(const tl_view *view, const tl_quad *quad) {
    const float least = 2 * (float)TL_I_NUDGE;
    for (const tl_vertex *at = quad->corners; at < quad->corners + 4; at++)
        if (at->x < least || at->y < least || at->x > (float)view->width ||
            at->y > (float)view->height)
            return true;
    return false;
}

static uint32_t features_for(const tl_gl *gl, const tl_quad *quad, const tl_i_source *source) {
    uint32_t features = gl->srgb ? TL_I_SHADE_SRGB : 0;
    if (needs_backdrop(quad))
        features |= TL_I_SHADE_BACKDROP;
    if (!tl_i_is_white(quad->color))
        features |= TL_I_SHADE_TINT;
    if (source->texture)
        features |= TL_I_SHADE_TEXTURE;
    if (source->filter == TL_I_FILTER_BOX)
        features |= TL_I_SHADE_BOX_FILTER;
    if (source->may_stray)
        features |= TL_I_SHADE_LIMITS;
    if (is_clipped(gl->view, quad))
        features |= TL_I_SHADE_CLIPPED;
    return features;
}

void tl_i_gl_add_quad(tl_gl *gl, const tl_quad *quad, const tl_i_source *source) {
    tl_i_batch *batch = &gl->batch;
    const uint32_t features = features_for(gl, quad, source);
    if (!may_join_batch(batch, quad, source, features))
        tl_i_gl_flush(gl);
    place_vertices(batch, quad);
    if (source->texture)
        aim_vertices(batch, quad, source);
    batch->texture = source->texture;
    batch->filter = source->filter;
    batch->opaque = quad->opaque && (batch->opaque || !batch->count);
    batch->blend = quad->blend;
    batch->features |= features;
    batch->count++;
}

void tl_i_gl_add_shown(tl_gl *gl, tl_quad *quad, const tl_i_source *source,
                       const tl_transform *to_screen) {
    for (uint32_t i = 0; i < 4; i++) {
        const tl_point corner = tl_apply(to_screen, tl_i_box_corner(&source->shown, i));
        quad->corners[i].x = (float)corner.x;
        quad->corners[i].y = (float)corner.y;
    }
    tl_i_gl_add_quad(gl, quad, source);
}
