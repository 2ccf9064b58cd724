/* Turns quads into draw calls. */
#include "internal.h"

#include <math.h>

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

/* Gives the TL_I_SHADE_SLOTS of the shader to use. WebGL wants a texture in its spare slots too. */
static uint32_t bind_slots(tl_gl *gl, const tl_i_slots *slots) {
    uint32_t feature = 0;
    while ((1u << feature) / 2 < slots->count)
        feature++;
    for (unsigned i = 0; i < (1u << feature) / 2; i++)
        tl_i_gl_bind(gl, i, TL_GL_TEXTURE_2D, slots->pages[i < slots->count ? i : 0]->texture);
    return feature;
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
        tl_i_gl_copy_backdrop(gl, box_along(batch->vertices, batch->count * 4, level));
    }
    set_blending(gl);
    if (tl_i_gl_use_program(gl, batch->features | bind_slots(gl, &batch->slots) |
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

uint32_t tl_i_gl_slot(tl_i_slots *slots, tl_i_gl_page *page) {
    uint32_t slot = 0;
    while (slot < slots->count && slots->pages[slot] != page)
        slot++;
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
static bool overlaps_batch(tl_i_batch *batch) {
    const tl_vertex from = batch->vertices[0].position, to = batch->vertices[1].position;
    const double length = hypot(to.x - from.x, to.y - from.y);
    if (!(length > 0) || batch->count == TL_I_BACKDROP_QUADS)
        return true;
    const tl_point across = {(to.x - from.x) / length, (to.y - from.y) / length};
    const tl_box box = box_along(&batch->vertices[(size_t)batch->count * 4], 4, across);
    const double slack = TL_I_NUDGE;
    batch->boxes[batch->count] = box;
    for (const tl_box *other = batch->boxes; other < &batch->boxes[batch->count]; other++)
        if (box.left + slack < other->right && other->left + slack < box.right &&
            box.top + slack < other->bottom && other->top + slack < box.bottom)
            return true;
    return false;
}

static void count_quad_in(tl_i_batch *batch, const tl_quad *quad, uint32_t features) {
    batch->opaque = quad->opaque && (batch->opaque || !batch->count);
    batch->blend = quad->blend;
    batch->features = features;
    batch->count++;
}

void tl_i_gl_add_quad(const tl_quad *quad, void *backend) {
    tl_gl *gl = (tl_gl *)backend;
    tl_i_batch *batch = &gl->batch;
    tl_i_gl_page *page = tl_i_gl_need(gl, quad->page, quad->block);
    if (!page)
        return;
    const uint32_t features = backdrop_feature(quad);
    if (batch->count == TL_I_BATCH_QUADS || quad->blend != batch->blend ||
        features != batch->features || !batch->slots.count)
        tl_i_gl_flush(gl);
    for (;;) {
        const uint32_t slot = tl_i_gl_slot(&batch->slots, page);
        write_vertices(batch, quad, slot);
        const bool clashes = slot == TL_I_SLOTS || (features && overlaps_batch(batch));
        if (!clashes || !batch->count)
            break;
        tl_i_gl_flush(gl);
    }
    count_quad_in(batch, quad, features);
}

static float pixel_edge(double at, int32_t size) {
    return (float)(fmin(fmax(at, 0), size) + TL_I_NUDGE);
}

void tl_i_gl_add_box(tl_gl *gl, tl_box box, tl_quad *quad, const tl_i_slots *slots,
                     uint32_t features) {
    tl_i_batch *batch = &gl->batch;
    const tl_box whole = {floor(box.left), floor(box.top), ceil(box.right), ceil(box.bottom)};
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
    write_vertices(batch, quad, 0);
    count_quad_in(batch, quad, features | backdrop_feature(quad));
}
