/* A figure of the manual is a PNG file made of panels. Each panel is drawn by itself, with the
 * runtime's GL backend and tiledview's lines and font, and is then copied into its place. */
#ifndef PICTURES_FIGURE_H
#define PICTURES_FIGURE_H

#include "tiledc/debug_overlay.h"
#include "tiledc/edit.h"
#include "tools/tiledview/canvas.h"

enum { LARGEST_FIGURE = 1024, LINE_HEIGHT = 24 }; /* in pixels */

extern const tl_color paper, ink, white, faint, yellow, blue, red;

typedef struct figure {
    graphics gl;
    canvas canvas;
    const char *levels; /* the folder of the compiled levels */
    int width, height;
    uint8_t *pixels; /* RGBA, bottom row first, as GL reads them */
    /* The panel that is being drawn */
    tl_rect panel;
    tl_view view;
    tl_debug_overlay overlay;
} figure;

/* Ends the program with `what` unless `condition` holds. */
void require(bool condition, const char *what);

/* Opens a compiled level of the `levels` folder. `base` may be NULL. */
tl_file *open_file(const figure *self, const char *name, const tl_file *base);

/* Makes an empty level with the tilesets of a compiled one. */
tl_level *create_level(const figure *self, const char *name, tl_level_desc desc);
uint32_t gid_of(const tl_level *level, const char *tileset, uint32_t id);

/* Adds a layer from rows of text, ended by NULL. Letter i of `letters` stands for gids[i]. */
tl_layer add_text_layer(tl_level *level, const char *const *rows, const char *letters,
                        const uint32_t *gids);

void begin_figure(figure *self, int width, int height);
void begin_panel(figure *self, tl_rect place, tl_color background);
void end_panel(figure *self);

/* Aims the panel at a level, with the world point `corner` at its top left. */
void aim_panel(figure *self, const tl_level *level, tl_point corner, double zoom);
void draw_level(figure *self);
void draw_sprite(figure *self, tl_sprite sprite);
tl_point on_panel(const figure *self, tl_point world);

/* These take pixels of the panel. A label is centred on its point. */
void draw_dot(figure *self, tl_point at, double radius, tl_color color);
void draw_frame(figure *self, tl_box box, tl_color color);
void draw_arrow(figure *self, tl_point from, tl_point to, tl_color color);
void draw_label(figure *self, tl_point at, const char *words, tl_color color);
void draw_tag(figure *self, tl_point at, const char *words, tl_color color); /* on a dark box */

/* Writes one or two lines under the panel that was just ended. `second` may be NULL. */
void add_caption(figure *self, const char *first, const char *second);

/* The figures, in terrain.c, solids.c and levels.c. */
void draw_slots(figure *self);
void draw_dual_grid(figure *self);
void draw_ghost_vertices(figure *self);
void draw_one_way(figure *self);
void draw_paths(figure *self);
void draw_depth(figure *self);
void draw_viewer(figure *self);
void draw_base(figure *self);

#endif
