/* What the window shows, and how. */
#ifndef TILEDVIEW_VIEWER_H
#define TILEDVIEW_VIEWER_H

#include "canvas.h"
#include "scene.h"
#include "text.h"

typedef enum setting {
    SHOW_GRID,
    SHOW_OBJECTS,
    SHOW_TILE_SHAPES,
    SHOW_COLLIDERS,
    USE_PARALLAX,
    USE_LINEAR,
    ANIMATE,
    SHOW_PANELS,
    SHOW_HELP,
    SETTING_COUNT
} setting;

/* The user's choice for a layer. It outlasts reloads, and holds for that path in other maps too. */
typedef struct layer_choice {
    char *map, *path;
    uint32_t id;
    bool visible;
} layer_choice;

typedef struct viewer {
    graphics gl;
    canvas canvas;
    scene shown;
    tl_point center;
    double zoom, seconds;
    bool settings[SETTING_COUNT];
    layer_choice *choices;
    size_t choice_count;
    uint32_t current; /* the map whose layers are listed */
    int first_row;    /* of that list, once scrolled */
    tl_point pointer;
    bool has_pointer;
    text problem; /* why the file is not shown as it now is, or tiledc's warnings */
} viewer;

tl_view view_of(const viewer *self, const scene_map *map); /* `map` may be NULL */
tl_point world_at(const viewer *self, tl_point screen);
void frame_box(viewer *self, tl_box box, double covered); /* clear of so many pixels on the left */
void zoom_about(viewer *self, tl_point screen, double zoom);

/* The topmost map at a screen point, or else the nearest. */
uint32_t map_at(const viewer *self, tl_point screen);

/* The layer's own visibility, with the user's choice applied. */
bool is_layer_on(const scene_map *map, tl_layer layer);
void toggle_layer(viewer *self, tl_layer layer);
void apply_choices(viewer *self); /* after the scene changes */
void forget_choices(viewer *self);

/* Sets the clocks. The result changes when a tile of a map in view shows another frame. */
uint64_t animate_maps(viewer *self);

/* Draws the maps in view with their overlays, and frees the textures of those that have left it. */
void draw_maps(viewer *self);

#endif
