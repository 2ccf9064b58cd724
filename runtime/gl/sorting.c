/* Puts quads in order of depth: for bands, and for the layers with y_sort. */
#include "internal.h"

enum { TL_I_LEAST_SORTED_QUADS = 64 };

/* A quad for which there is no memory is left out. */
void tl_i_gl_collect_quad(const tl_quad *quad, void *sorted_quads) {
    tl_i_sorted_quads *list = (tl_i_sorted_quads *)sorted_quads;
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity * 2 + TL_I_LEAST_SORTED_QUADS;
        tl_quad *quads = capacity <= SIZE_MAX / sizeof *quads
                             ? (tl_quad *)tl_i_resize(&list->gl->desc.allocator, list->quads,
                                                      capacity * sizeof *quads)
                             : NULL;
        if (!quads) {
            tl_i_gl_fail(list->gl, TL_ERROR_MEMORY, "out of memory", NULL);
            return;
        }
        list->quads = quads;
        list->capacity = capacity;
    }
    list->quads[list->count] = *quad;
    list->quads[list->count].order = (uint32_t)list->count;
    list->count++;
}

void tl_i_gl_emit_sorted(tl_gl *gl, const tl_i_sink *sink) {
    tl_i_sorted_quads *list = &gl->y_sorted;
    tl_i_sort_by_depth(list->quads, list->count);
    for (size_t i = 0; i < list->count; i++)
        sink->emit(&list->quads[i], sink->user);
    list->count = 0;
}

void tl_i_gl_draw_scene(tl_gl *gl, const tl_i_scene *scene, bool is_sorted, tl_i_sink *sink) {
    tl_i_sink collector = {tl_i_gl_collect_quad, &gl->y_sorted, 0};
    if (!is_sorted)
        tl_i_gl_emit_sorted(gl, sink);
    tl_i_draw_scene(scene, is_sorted ? &collector : sink);
}
