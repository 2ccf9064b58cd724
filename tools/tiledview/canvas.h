/* Lines, boxes and text over the picture, in the framebuffer's pixels from its top left. */
#ifndef TILEDVIEW_CANVAS_H
#define TILEDVIEW_CANVAS_H

#include "graphics.h"

typedef struct canvas {
    const graphics *gl;
    int width, height;
    int scale; /* pixels to a dot of the font */
    GLuint program, vertex_array, buffer;
    struct canvas_vertex *vertices;
    size_t count;
} canvas;

bool open_canvas(canvas *self, const graphics *gl);
void close_canvas(canvas *self);

/* Translucent lines are thinner. The arguments suit an overlay. */
void canvas_line(tl_point from, tl_point to, tl_color color, void *self);
void canvas_box(canvas *self, tl_box box, tl_color color);

/* Writes as much of the `length` bytes as ends before `right`. */
void canvas_text(canvas *self, tl_point at, double right, const char *letters, size_t length,
                 tl_color color);

/* Shapes wait in a batch until this draws them. */
void flush_canvas(canvas *self);

#endif
