/* Turns quads into draw calls. */
#include "internal.h"

#include <math.h>

enum { TL_I_DRAW_CALL_PIXELS = 1 << 16 }; /* take about as long as a draw call, on a GPU */

/* Four modes are within reach of GL's blending. The others read a copy of what lies under them. */
static uint32_t backdrop_feature(const tl_quad *quad) {
    const tl_blend blend = quad->blend;
    const bool fixed = blend == TL_BLEND_NORMAL || blend == TL_BLEND_SCREEN ||
                       blend == TL_BLEND_EXCLUSION ||
                       (blend == TL_BLEND_ADD && quad->color.a == 255);
    return fixed ? 0 : TL_I_SHADE_BACKDROP;
}

static void set_blending(tl_gl *gl) {
    const tl_i_batch *batch = &gl->batch;
    gl->uniforms.blend = (float)batch->blend;
    if (batch->opaque || batch->features & TL_I_SHADE_BACKDROP) {
        gl->call.Disable(TL_GL_BLEND);
        return;
    }
    const unsigned under_alpha =
        batch->blend == TL_BLEND_ADD ? TL_GL_ONE : TL_GL_ONE_MINUS_SRC_ALPHA;
    gl->call.Enable(TL_GL_BLEND);
    gl->call.BlendFuncSeparate(
        batch->blend == TL_BLEND_EXCLUSION ? TL_GL_ONE_MINUS_DST_COLOR : TL_GL_ONE,
        batch->blend > TL_BLEND_ADD ? (unsigned)TL_GL_ONE_MINUS_SRC_COLOR : under_alpha, TL_GL_ONE,
        under_alpha);
}

/* The box around vertices, along the direction `across` and at right angles to it. */
static tl_box box_along(const tl_i_gl_vertex *vertices, uint32_t count, tl_point across) {
    tl_box box = TL_I_NO_BOX;
    for (uint32_t i = 0; i < count; i++) {
        const tl_vertex at = vertices[i].position;
        const tl_point turned = {at.x * across.x + at.y * across.y,
                                 at.y * across.x - at.x * across.y};
        tl_i_enclose(&box, turned);
    }
    return box;
}

void tl_i_gl_flush(tl_gl *gl) {
    tl_i_batch *batch = &gl->batch;
    if (!batch->count)
        return;
    if (batch->features & TL_I_SHADE_BACKDROP) {
        const tl_point level = {1, 0};
        const tl_box box = box_along(batch->vertices, batch->count * 4, level);
        tl_i_gl_copy_backdrop(gl, &box);
    }
    set_blending(gl);
    for (unsigned i = 0; i < batch->slots.count; i++)
        tl_i_gl_bind(gl, i, TL_GL_TEXTURE_2D, batch->slots.pages[i]->texture);
    if (tl_i_gl_use_program(gl, batch->features | batch->slots.count |
                                    (gl->view->linear ? TL_I_SHADE_LINEAR : 0) |
                                    (gl->srgb ? TL_I_SHADE_SRGB : 0))) {
        /* Fresh storage each time, so that the driver need not wait for earlier draws. */
        gl->call.BufferData(TL_GL_ARRAY_BUFFER,
                            (ptrdiff_t)(sizeof *batch->vertices * 4 * batch->count),
                            batch->vertices, TL_GL_STREAM_DRAW);
        gl->call.DrawElements(TL_GL_TRIANGLES, (int)batch->count * 6, TL_GL_UNSIGNED_SHORT, NULL);
        gl->stats.draw_calls++;
        gl->stats.quads += batch->count;
    }
    batch->count = batch->slots.count = 0;
}

static uint32_t find_slot(const tl_i_slots *slots, const tl_i_gl_page *page) {
    uint32_t slot = 0;
    while (slot < slots->count && slots->pages[slot] != page)
        slot++;
    return slot;
}

uint32_t tl_i_gl_slot(tl_i_slots *slots, tl_i_gl_page *page) {
    const uint32_t slot = find_slot(slots, page);
    if (slot == slots->count && slot < TL_I_SLOTS)
        slots->pages[slots->count++] = page;
    return slot;
}

/* Writes the vertices after the batch's last, without counting them in. */
static void write_vertices(tl_i_batch *batch, const tl_quad *quad, uint32_t slot) {
    const uint16_t x[2] = {quad->x, (uint16_t)(quad->x + quad->width)};
    const uint16_t y[2] = {quad->y, (uint16_t)(quad->y + quad->height)};
    tl_i_gl_vertex *vertex = &batch->vertices[(size_t)batch->count * 4];
    for (int i = 0; i < 4; i++, vertex++) {
        const int right = i == 1 || i == 2, bottom = i / 2;
        vertex->position = quad->corners[i];
        vertex->source[0] = x[right];
        vertex->source[1] = y[bottom];
        vertex->source[2] = x[!right];
        vertex->source[3] = y[!bottom];
        vertex->color = quad->color;
        vertex->slot = (float)slot;
    }
}

/* Quads that share one copy of the backdrop must not overlap. Their boxes are taken along the first
 * quad's top edge, so that neighbours in a turned view count as apart. */
static bool overlaps_batch(tl_i_batch *batch, const tl_quad *quad) {
    const tl_vertex from = batch->vertices[0].position, to = batch->vertices[1].position;
    const double length = hypotf(to.x - from.x, to.y - from.y), slack = TL_I_NUDGE;
    if (!(length > 0) || batch->count == TL_I_BACKDROP_QUADS)
        return true;
    const tl_point across = {(to.x - from.x) / length, (to.y - from.y) / length};
    tl_box *boxes = batch->boxes;
    write_vertices(batch, quad, 0);
    boxes[0] = box_along(batch->vertices, 4, across);
    boxes[batch->count] = box_along(&batch->vertices[(size_t)batch->count * 4], 4, across);
    const tl_box *box = &boxes[batch->count];
    const tl_box inner = {box->left + slack, box->top + slack, box->right - slack,
                          box->bottom - slack};
    while (boxes < box && !tl_i_overlap(boxes, &inner))
        boxes++;
    return boxes < box;
}

static void append_quad(tl_i_batch *batch, const tl_quad *quad, uint32_t slot, uint32_t features) {
    const tl_vertex *at = quad->corners;
    write_vertices(batch, quad, slot);
    if (!batch->count++) {
        batch->opaque = true;
        batch->pixels = 0;
    }
    batch->opaque &= quad->opaque;
    batch->pixels += fabsf((at[1].x - at[0].x) * (at[3].y - at[0].y) -
                           (at[1].y - at[0].y) * (at[3].x - at[0].x));
    batch->blend = quad->blend;
    batch->features = features;
}

/* Another page, or blending, would slow down the quads that the batch has. That is worth saving a
 * draw call only while they cover few pixels. */
static bool must_flush(tl_i_batch *batch, const tl_quad *quad, const tl_i_gl_page *page,
                       uint32_t features) {
    const uint32_t slot = find_slot(&batch->slots, page);
    const bool slows = slot == batch->slots.count || (batch->opaque && !quad->opaque);
    return batch->count == TL_I_BATCH_QUADS || slot == TL_I_SLOTS || !batch->slots.count ||
           quad->blend != batch->blend || features != batch->features ||
           (slows && batch->pixels > (int)TL_I_DRAW_CALL_PIXELS) ||
           (features && overlaps_batch(batch, quad));
}

void tl_i_gl_add_quad(const tl_quad *quad, void *backend) {
    tl_gl *gl = (tl_gl *)backend;
    tl_i_batch *batch = &gl->batch;
    tl_i_gl_page *page = tl_i_gl_need(gl, quad->page, quad->block);
    if (!page)
        return;
    const uint32_t features = backdrop_feature(quad);
    if (must_flush(batch, quad, page, features))
        tl_i_gl_flush(gl);
    append_quad(batch, quad, tl_i_gl_slot(&batch->slots, page), features);
}

static float pixel_edge(double at, int32_t size) {
    return (float)(fmin(fmax(at, 0), size) + TL_I_NUDGE);
}

void tl_i_gl_add_box(tl_gl *gl, const tl_box *box, tl_quad *quad, const tl_i_slots *slots,
                     uint32_t features) {
    tl_i_batch *batch = &gl->batch;
    const tl_box whole = {floor(box->left), floor(box->top), ceil(box->right), ceil(box->bottom)};
    if (quad->opaque)
        batch->count = batch->slots.count = 0;
    tl_i_gl_flush(gl);
    for (uint32_t i = 0; i < 4; i++) {
        const tl_point corner = tl_i_box_corner(&whole, i);
        quad->corners[i].x = pixel_edge(corner.x, gl->view->width);
        quad->corners[i].y = pixel_edge(corner.y, gl->view->height);
    }
    if (slots)
        batch->slots = *slots;
    append_quad(batch, quad, 0, features | backdrop_feature(quad));
}
