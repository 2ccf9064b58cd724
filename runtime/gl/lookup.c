/* Draws plain orthogonal layers by looking their cells up in a shader. */
#include "windows.h"

#include <math.h>
#include <string.h>

/* Filling a window costs the same for an empty chunk, which quads skip for nothing. So a view of
 * more than TL_I_MANY_CHUNKS is looked up only if one in TL_I_SPARSE of them could hold something.
 */
enum { TL_I_MANY_CHUNKS = 4096, TL_I_SPARSE = 16 };

/* Setting up a quad costs about as much as filling TL_I_QUAD_PIXELS of it. Quads replace a lookup
 * only while few of them are in view, which keeps the CPU's share flat. */
enum { TL_I_QUAD_PIXELS = 256, TL_I_FEW_TILES = 1024 };

static tl_rect stack_cells(const tl_i_stack *stack) {
    tl_rect cells = {0, 0, 0, 0};
    for (uint32_t i = 0; i < stack->count; i++)
        tl_i_unite(&cells, tl_i_layer_cells(stack->scenes[i].record));
    return cells;
}

static bool is_too_sparse(const tl_i_stack *stack, tl_rect chunks) {
    const tl_level *level = stack->scenes->level;
    const int64_t count = (int64_t)chunks.width * chunks.height;
    int64_t stored = 0;
    for (uint32_t i = 0; i < stack->count; i++) {
        const tl_i_scene *scene = &stack->scenes[i];
        stored += TL_SPAN(level->file, chunks, scene->record->items).count;
        if (level->overlay)
            stored += level->overlay->layers[scene->layer - 1].chunk_count;
    }
    return count > TL_I_MANY_CHUNKS && count > stored * TL_I_SPARSE;
}

/* The shader counts from the chunk `origin`, which is near the view, so that floats are precise
 * enough. Gives the box of `drawn` on the screen. */
static tl_box aim_lookup(tl_gl *gl, const tl_i_scene *scene, const tl_i_window *window,
                         tl_rect origin, tl_rect drawn) {
    const double width = scene->record->tile_width, height = scene->record->tile_height,
                 side = TL_CHUNK_SIZE;
    const tl_transform from_cells = {
        width, 0, 0, height, origin.x * side * width, origin.y * side * height};
    const tl_transform to_screen = tl_i_compose(&scene->to_screen, &from_cells);
    const tl_transform to_cells = tl_i_invert(&to_screen);
    const double left = drawn.x - origin.x * side, top = drawn.y - origin.y * side;
    const tl_box cells = {left, top, left + drawn.width, top + drawn.height};
    const double columns = window->columns * side, rows = window->rows * side;
    const double values[] = {to_cells.xx,
                             to_cells.yx,
                             to_cells.xy,
                             to_cells.yy,
                             to_cells.x,
                             to_cells.y,
                             width,
                             height,
                             left,
                             top,
                             cells.right - 1,
                             cells.bottom - 1,
                             1 / columns,
                             1 / rows,
                             (tl_i_wrap(origin.x, window->columns) * side + 0.5) / columns,
                             (tl_i_wrap(origin.y, window->rows) * side + 0.5) / rows};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        gl->uniforms.lookup[i] = (float)values[i];
    return tl_i_apply_box(&to_screen, &cells);
}

/* `chunks` are all that the view shows of the stack, and `cells` those in the window to draw. */
static void draw_window(tl_gl *gl, const tl_i_scene *scene, const tl_i_window *window,
                        tl_rect chunks, tl_rect cells, bool covers_view) {
    const tl_box box = aim_lookup(gl, scene, window, chunks, cells);
    const uint32_t traits = window->traits;
    const uint32_t features = TL_I_SHADE_CELLS |
                              (traits & TL_I_HAS_ANIMATED ? TL_I_SHADE_FRAMES : 0) |
                              (window->flips ? TL_I_SHADE_FLIPS : 0) |
                              (covers_view && traits == TL_I_FILLED ? TL_I_SHADE_NO_GAPS : 0);
    tl_quad quad;
    memset(&quad, 0, sizeof quad);
    tl_i_prepare_quad(scene, 0, &quad);
    quad.opaque = covers_view && !(traits & TL_I_SHOWS_THROUGH);
    for (int sheet = (traits & TL_I_HAS_SECOND_SHEET) != 0; sheet >= 0; sheet--) {
        tl_i_gl_add_box(gl, &box, &quad, &window->slots, features);
        gl->uniforms.sheet = (float)sheet;
        tl_i_gl_bind(gl, TL_I_CELLS_UNIT, TL_GL_TEXTURE_2D_ARRAY, window->cells_texture);
        tl_i_gl_bind(gl, TL_I_FRAMES_UNIT, TL_GL_TEXTURE_2D, window->frames_texture);
        tl_i_gl_flush(gl);
        quad.opaque = false;
    }
}

/* A lookup costs as much as two quads at every pixel, and quads only where there are tiles. */
static bool quads_are_cheaper(const tl_i_scene *scene, uint64_t tiles, tl_rect cells) {
    const tl_transform *to_screen = &scene->to_screen;
    const double tile_pixels = fabs(to_screen->xx * to_screen->yy - to_screen->xy * to_screen->yx) *
                               scene->record->tile_width * scene->record->tile_height;
    const double density = (double)tiles / cells.width / cells.height;
    const double cells_in_view = (double)scene->view->width * scene->view->height / tile_pixels;
    return (tiles < TL_I_FEW_TILES || density * cells_in_view < (int)TL_I_FEW_TILES) &&
           density * (tile_pixels + (int)TL_I_QUAD_PIXELS) < 2 * tile_pixels;
}

static void draw_stack_as_quads(tl_gl *gl, const tl_i_stack *stack, const tl_rect *cells) {
    const double width = stack->scenes->record->tile_width,
                 height = stack->scenes->record->tile_height;
    tl_box visible = stack->scenes->visible; /* which the layers share */
    visible.left = fmax(visible.left, cells->x * width);
    visible.top = fmax(visible.top, cells->y * height);
    visible.right = fmin(visible.right, (cells->x + cells->width) * width);
    visible.bottom = fmin(visible.bottom, (cells->y + cells->height) * height);
    tl_i_sink sink = {tl_i_gl_add_quad, gl, 0};
    for (uint32_t i = 0; i < stack->count; i++) {
        tl_i_scene scene = stack->scenes[i];
        scene.visible = visible;
        tl_i_draw_cells(&scene, &sink);
    }
}

/* A failure here is none of the call's, since quads can still draw the area. */
static bool prepare_window(tl_gl *gl, const tl_i_stack *stack, tl_i_window *window,
                           const tl_rect *area) {
    const bool had_failed = gl->failed;
    gl->failed = false;
    const bool ready = !window->unfit && tl_i_gl_update_window(gl, window, stack, area);
    gl->failed = had_failed;
    return ready;
}

void tl_i_gl_draw_stack(tl_gl *gl, const tl_i_stack *stack) {
    const tl_i_scene *scene = stack->scenes;
    const double side = TL_CHUNK_SIZE;
    const tl_rect all_cells = stack_cells(stack), bounds = tl_i_chunks_of(all_cells);
    const tl_rect viewed = tl_i_cells_under(&scene->visible, side * scene->record->tile_width,
                                            side * scene->record->tile_height);
    const tl_rect chunks = tl_i_intersect(viewed, bounds);
    if (!chunks.width)
        return;
    tl_i_window *window =
        is_too_sparse(stack, chunks) ? NULL : tl_i_gl_window(gl, stack, &chunks, &bounds);
    if (!window) {
        draw_stack_as_quads(gl, stack, &all_cells);
        return;
    }
    /* Only a view beyond the budget or the GPU's textures takes more than one turn. */
    tl_rect step = {0, 0, window->columns, window->rows};
    for (step.y = chunks.y; step.y < chunks.y + chunks.height; step.y += step.height)
        for (step.x = chunks.x; step.x < chunks.x + chunks.width; step.x += step.width) {
            const tl_rect area = tl_i_intersect(step, chunks);
            const tl_rect whole = {area.x * TL_CHUNK_SIZE, area.y * TL_CHUNK_SIZE,
                                   area.width * TL_CHUNK_SIZE, area.height * TL_CHUNK_SIZE};
            const tl_rect cells = tl_i_intersect(whole, all_cells);
            const bool ready = prepare_window(gl, stack, window, &area);
            if (ready && !window->tiles)
                continue;
            if (ready && (gl->desc.method == TL_GL_BY_LOOKUP ||
                          !quads_are_cheaper(scene, window->tiles, cells)))
                draw_window(gl, scene, window, chunks, cells,
                            memcmp(&area, &viewed, sizeof area) == 0);
            else
                draw_stack_as_quads(gl, stack, &cells);
        }
}

bool tl_i_gl_is_plain(const tl_i_scene *scene) {
    const tl_layer_record *record = scene->record;
    return record->kind == TL_TILE_LAYER && scene->level->map.orientation == TL_ORTHOGONAL &&
           !(record->flags & TL_LAYER_IRREGULAR) && record->tile_width > 0 &&
           record->tile_height > 0;
}

bool tl_i_gl_may_stack(const tl_gl *gl, const tl_i_stack *stack, const tl_i_scene *scene) {
    const tl_i_scene *first = stack->scenes;
    /* The shader mixes sRGB values, where such a target would mix linear ones. */
    return stack->count < TL_I_STACK_LAYERS && !gl->srgb &&
           first->record->blend == TL_BLEND_NORMAL && scene->record->blend == TL_BLEND_NORMAL &&
           first->record->tile_width == scene->record->tile_width &&
           first->record->tile_height == scene->record->tile_height &&
           memcmp(&first->color, &scene->color, sizeof scene->color) == 0 &&
           // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst, one more pass
           memcmp(&first->to_screen, &scene->to_screen, sizeof scene->to_screen) == 0;
}
