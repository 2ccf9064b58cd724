/* A tl_adapter for sokol_gfx, and the pattern for any other renderer. Copy it into a game, and
 * include it after sokol_gfx.h and sokol_gl.h.
 *
 * Quads go through sokol_gl, whose shader serves every backend, so they appear at the next
 * sgl_draw(). The budget of the adapter must therefore hold a whole frame's textures. sokol_gfx
 * cannot update part of an image, so each page is unpacked whole when it is first seen. */
#ifndef SAMPLES_SOKOL_DRIVER_H
#define SAMPLES_SOKOL_DRIVER_H

#include "tiledc/adapter.h"

enum { SOKOL_DRIVER_BLEND_MODES = TL_BLEND_EXCLUSION + 1 };

typedef struct sokol_driver {
    int (*target_width)(void), (*target_height)(void);
    sg_sampler nearest, linear;
    sgl_pipeline pipelines[SOKOL_DRIVER_BLEND_MODES];
} sokol_driver;

static sgl_pipeline sokol_driver_make_pipeline(tl_blend blend) {
    static const sg_blend_factor as_sokol[] = {
        [TL_FACTOR_ONE] = SG_BLENDFACTOR_ONE,
        [TL_FACTOR_DESTINATION_COLOR] = SG_BLENDFACTOR_DST_COLOR,
        [TL_FACTOR_ONE_MINUS_DESTINATION_COLOR] = SG_BLENDFACTOR_ONE_MINUS_DST_COLOR,
        [TL_FACTOR_ONE_MINUS_SOURCE_COLOR] = SG_BLENDFACTOR_ONE_MINUS_SRC_COLOR,
        [TL_FACTOR_ONE_MINUS_SOURCE_ALPHA] = SG_BLENDFACTOR_ONE_MINUS_SRC_ALPHA};
    const tl_blend_factors factors = tl_adapter_blend_factors(blend);
    return sgl_make_pipeline(&(sg_pipeline_desc){
        .colors[0] = {.write_mask = SG_COLORMASK_RGBA,
                      .blend = {.enabled = true,
                                .src_factor_rgb = as_sokol[factors.source],
                                .dst_factor_rgb = as_sokol[factors.destination],
                                .src_factor_alpha = SG_BLENDFACTOR_ONE,
                                .dst_factor_alpha = as_sokol[factors.destination_alpha]}}});
}

static tl_point sokol_driver_begin(void *user) {
    const sokol_driver *driver = user;
    const int width = driver->target_width(), height = driver->target_height();
    sgl_defaults();
    sgl_matrix_mode_projection();
    sgl_ortho(0, (float)width, (float)height, 0, -1, 1);
    return (tl_point){width, height};
}

static bool sokol_driver_draw(void *user, const tl_adapter_batch *batch) {
    sokol_driver *driver = user;
    sgl_pipeline *pipeline = &driver->pipelines[batch->blend];
    if (pipeline->id == SG_INVALID_ID)
        *pipeline = sokol_driver_make_pipeline(batch->blend);
    sgl_load_pipeline(*pipeline);
    if (batch->texture) {
        sgl_enable_texture();
        sgl_texture((sg_view){batch->texture->id},
                    batch->linear ? driver->linear : driver->nearest);
    } else {
        sgl_disable_texture();
    }
    sgl_begin_quads();
    for (size_t i = 0; i < 4 * batch->quad_count; i++) {
        const tl_adapter_vertex *vertex = &batch->vertices[i];
        const tl_color color = vertex->color;
        sgl_v2f_t2f_c4b(vertex->x, vertex->y, vertex->u, vertex->v, color.r, color.g, color.b,
                        color.a);
    }
    sgl_end();
    return !sgl_error().any;
}

static void sokol_driver_end(void *user) {
    (void)user;
    sgl_defaults();
}

static bool sokol_driver_create_texture(void *user, tl_adapter_texture *texture,
                                        const tl_file *file, uint32_t index) {
    (void)user;
    const tl_page page = tl_page_at(file, index);
    const size_t size = (size_t)page.width * (size_t)page.height * 4;
    void *pixels = malloc(size), *scratch = malloc(TL_UNPACK_BYTES);
    if (pixels && scratch && tl_unpack_page(file, index, TL_PREMULTIPLIED, pixels, scratch)) {
        const sg_image image =
            sg_make_image(&(sg_image_desc){.width = page.width,
                                           .height = page.height,
                                           .pixel_format = SG_PIXELFORMAT_RGBA8,
                                           .data.mip_levels[0] = {pixels, size}});
        if (sg_query_image_state(image) == SG_RESOURCESTATE_VALID)
            texture->id = sg_make_view(&(sg_view_desc){.texture.image = image}).id;
        if (texture->id == SG_INVALID_ID)
            sg_destroy_image(image);
    }
    free(pixels);
    free(scratch);
    return texture->id != SG_INVALID_ID;
}

static void sokol_driver_destroy_texture(void *user, tl_adapter_texture *texture) {
    (void)user;
    const sg_view view = {texture->id};
    const sg_image image = sg_query_view_image(view);
    sg_destroy_view(view);
    sg_destroy_image(image);
}

/* Call it after sgl_setup(), with sapp_width and sapp_height or the like. The samplers and
 * pipelines last until sokol shuts down. */
static tl_adapter *sokol_driver_create(int (*target_width)(void), int (*target_height)(void),
                                       tl_error *error) {
    static const tl_adapter_driver calls = {.alpha = TL_PREMULTIPLIED,
                                            .begin = sokol_driver_begin,
                                            .draw = sokol_driver_draw,
                                            .end = sokol_driver_end,
                                            .create_texture = sokol_driver_create_texture,
                                            .destroy_texture = sokol_driver_destroy_texture};
    const sokol_driver driver = {
        .target_width = target_width,
        .target_height = target_height,
        .nearest = sg_make_sampler(
            &(sg_sampler_desc){.min_filter = SG_FILTER_NEAREST, .mag_filter = SG_FILTER_NEAREST}),
        .linear = sg_make_sampler(
            &(sg_sampler_desc){.min_filter = SG_FILTER_LINEAR, .mag_filter = SG_FILTER_LINEAR})};
    return tl_adapter_create(&calls, &driver, sizeof driver, error);
}

#endif
