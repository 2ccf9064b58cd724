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

static void empty_batch(tl_i_batch *batch) {
    batch->count = batch->slots.count = 0;
    batch->pixels = 0;
}

static void bind_page(tl_gl *gl, unsigned slot, tl_i_gl_page *page) {
    const bool linear = gl->view->linear;
    tl_i_gl_bind(gl, slot, TL_GL_TEXTURE_2D, page->texture);
    for (unsigned i = 0; page->linear != linear && i < 2; i++)
        gl->call.TexParameteri(TL_GL_TEXTURE_2D, TL_GL_TEXTURE_MAG_FILTER + i,
                               TL_GL_NEAREST + linear);
    page->linear = linear;
}

void tl_i_gl_flush(tl_gl *gl) {
    tl_i_batch *batch = &gl->batch;
    if (!batch->count)
        return;
    if (batch->features & TL_I_SHADE_BACKDROP) {
        const tl_point level = {1, 0};
        const tl_box box = box_along(batch->vertices, batch->count * 4, level);
        if (!tl_i_gl_copy_backdrop(gl, &box)) {
            empty_batch(batch);
            return;
        }
    }
    set_blending(gl);
    for (unsigned i = 0; i < batch->slots.count; i++)
        bind_page(gl, i, batch->slots.pages[i]);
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
    empty_batch(batch);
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

/* Gutters are not enough for a quad of a pixel or two, or under multisampling, where samples can
 * stray far outside the sprite: hence the limits.
 *
 * Filtering has no ties to settle, so it takes the nudge back. Nearest texels get it twice, since a
 * rasteriser with few subpixel bits rounds it out of the vertices. */
static void aim_vertices(tl_gl *gl, const tl_quad *quad, tl_i_gl_page *page) {
    tl_i_batch *batch = &gl->batch;
    const tl_vertex *at = quad->corners;
    const tl_vertex across = {at[1].x - at[0].x, at[1].y - at[0].y},
                    down = {at[3].x - at[0].x, at[3].y - at[0].y};
    const float area = across.x * down.y - across.y * down.x;
    const float inset = gl->view->linear ? 0 : 0.5f;
    const float nudge = (float)(gl->view->linear ? -TL_I_NUDGE : TL_I_NUDGE) / area;
    const float x = quad->x, y = quad->y, width = quad->width, height = quad->height;
    const tl_vertex texel = {1 / (float)page->page.width, 1 / (float)page->page.height};
    const tl_vertex start = {x + nudge * (down.y - down.x) * width,
                             y + nudge * (across.x - across.y) * height};
    const tl_vertex low = {(x + inset) * texel.x, (y + inset) * texel.y};
    const tl_vertex high = {(x + width - inset) * texel.x, (y + height - inset) * texel.y};
    const float slot = (float)tl_i_gl_slot(&batch->slots, page);
    tl_i_gl_vertex *vertex = next_vertices(batch);
    for (int i = 0; i < 4; i++, vertex++) {
        vertex->source.x = (start.x + (i == 1 || i == 2 ? width : 0)) * texel.x;
        vertex->source.y = (start.y + (i >= 2 ? height : 0)) * texel.y;
        vertex->low = low;
        vertex->high = high;
        vertex->slot = slot;
    }
    batch->pixels += fabsf(area);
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
    place_vertices(batch, quad);
    boxes[0] = box_along(batch->vertices, 4, across);
    boxes[batch->count] = box_along(next_vertices(batch), 4, across);
    const tl_box *box = &boxes[batch->count];
    const tl_box inner = {box->left + slack, box->top + slack, box->right - slack,
                          box->bottom - slack};
    while (boxes < box && !tl_i_overlap(boxes, &inner))
        boxes++;
    return boxes < box;
}

static void append_quad(tl_i_batch *batch, const tl_quad *quad, uint32_t features) {
    place_vertices(batch, quad);
    batch->opaque = quad->opaque && (batch->opaque || !batch->count);
    batch->count++;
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
    aim_vertices(gl, quad, page);
    append_quad(batch, quad, features);
}

static float pixel_edge(double at, int32_t size) {
    return (float)(fmin(fmax(at, 0), size) + TL_I_NUDGE);
}

void tl_i_gl_add_box(tl_gl *gl, const tl_box *box, tl_quad *quad, const tl_i_slots *slots,
                     uint32_t features) {
    tl_i_batch *batch = &gl->batch;
    const tl_box whole = {floor(box->left), floor(box->top), ceil(box->right), ceil(box->bottom)};
    if (quad->opaque)
        empty_batch(batch);
    tl_i_gl_flush(gl);
    for (uint32_t i = 0; i < 4; i++) {
        const tl_point corner = tl_i_box_corner(&whole, i);
        quad->corners[i].x = pixel_edge(corner.x, gl->view->width);
        quad->corners[i].y = pixel_edge(corner.y, gl->view->height);
    }
    if (slots)
        batch->slots = *slots;
    append_quad(batch, quad, features | backdrop_feature(quad));
}
