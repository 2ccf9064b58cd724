/* Shows a level with sokol_gfx and sokol_app: sokol level.bin. The makefile picks the backend. */
#define SOKOL_IMPL
#include <sokol_app.h>
#include <sokol_gfx.h>

#include <sokol_gl.h>
#include <sokol_glue.h>
#include <sokol_log.h>

#include "sokol_driver.h"

#include <stdio.h>

static const char *path;
static tl_level *level;
static tl_adapter *tiles;

static void start(void) {
    sg_setup(&(sg_desc){.environment = sglue_environment(), .logger.func = slog_func});
    /* sokol_gl takes six vertices a quad, and by default has room for 10,000 quads a frame. */
    sgl_setup(&(sgl_desc_t){.max_vertices = 6 * 100000, .logger.func = slog_func});
    tl_error error;
    level = tl_open(path, &error);
    tiles = level ? sokol_driver_create(sapp_width, sapp_height, &error) : NULL;
    if (!tiles) {
        fprintf(stderr, "sokol: %s\n", error.message);
        exit(1);
    }
}

static void draw_frame(void) {
    const tl_box bounds = tl_bounds(level);
    tl_view view = tl_make_view((bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2,
                                sapp_width(), sapp_height(), 2);
    view.backdrop = (tl_color){0, 0, 0, 255};
    tl_advance(level, sapp_frame_duration());
    tl_adapter_draw(tiles, level, &view);

    sg_begin_pass(&(sg_pass){.swapchain = sglue_swapchain()});
    sgl_draw();
    sg_end_pass();
    sg_commit();
}

static void finish(void) {
    tl_adapter_destroy(tiles);
    tl_close(level);
    sgl_shutdown();
    sg_shutdown();
}

sapp_desc sokol_main(int argc, char **argv) {
    path = argc > 1 ? argv[1] : "level.bin";
    return (sapp_desc){.init_cb = start,
                       .frame_cb = draw_frame,
                       .cleanup_cb = finish,
                       .width = 1280,
                       .height = 720,
                       .window_title = "sokol",
                       .logger.func = slog_func};
}
