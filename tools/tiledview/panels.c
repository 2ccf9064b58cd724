/* An immediate-mode interface: nothing is kept between frames but the viewer's state. Drawing and
 * clicking both find a row of the list through row_at(). */
#include "panels.h"

#include "font.h"
#include "inspect.h"

#include <stdio.h>
#include <string.h>

/* In dots of the font. */
enum { ROW = 11, PAD = 4, INDENT = 5, LIST_WIDTH = 116, DETAILS_WIDTH = 190, HELP_WIDTH = 200 };

static const tl_color panel_color = {20, 22, 30, 225}, error_color = {110, 24, 30, 240},
                      hover_color = {255, 255, 255, 36}, bright = {235, 238, 242, 255},
                      faint = {135, 142, 156, 255}, accent = {255, 220, 90, 255};

static const struct {
    SDL_Keycode key;
    const char *key_name, *label;
} switches[SETTING_COUNT] = {[SHOW_GRID] = {SDLK_g, "G", "grid"},
                             [SHOW_OBJECTS] = {SDLK_o, "O", "objects"},
                             [SHOW_TILE_SHAPES] = {SDLK_t, "T", "tile shapes"},
                             [SHOW_COLLIDERS] = {SDLK_c, "C", "colliders"},
                             [USE_PARALLAX] = {SDLK_p, "P", "parallax"},
                             [USE_LINEAR] = {SDLK_l, "L", "linear"},
                             [ANIMATE] = {SDLK_SPACE, "Space", "animation"},
                             [SHOW_PANELS] = {SDLK_TAB, "Tab", "panels"},
                             [SHOW_HELP] = {SDLK_h, "H", "help"}};

static const char help[] = "Moving\n"
                           "  Drag or arrows: pan\n"
                           "  Wheel, + or -: zoom\n"
                           "  1: actual size\n"
                           "  F: fit everything\n"
                           "  Page Up, Page Down: other maps of a pack\n"
                           "Looking\n"
                           "  Point at the map, a layer or the map's name to see its properties\n"
                           "  Click a map to print them and list its layers\n"
                           "  Click a layer to hide or show it\n"
                           "  R: restart the animations\n"
                           "  Esc: dismiss messages\n"
                           "Q quits\n";

setting setting_for_key(SDL_Keycode key) {
    setting which = 0;
    while (which < SETTING_COUNT && switches[which].key != key)
        which++;
    return which;
}

/* ---- The list: the map's name, its layers from the top down, the zoom, and the settings ---- */

typedef enum row_kind { NO_ROW, MAP_ROW, LAYER_ROW, ZOOM_ROW, SETTING_ROW } row_kind;

typedef struct row {
    row_kind kind;
    uint32_t which; /* a layer or a setting */
} row;

static const scene_map *current_map(const viewer *self) {
    return &self->shown.maps[self->current];
}

static int layer_count(const viewer *self) {
    return (int)tl_layer_count(current_map(self)->level);
}

static int layer_rows(const viewer *self) {
    int room = (self->canvas.height / self->canvas.scale - 2 * PAD) / ROW - 2 - SETTING_COUNT;
    return SDL_min(layer_count(self), SDL_max(room, 1));
}

static int row_count(const viewer *self) {
    return self->shown.map_count && self->settings[SHOW_PANELS]
               ? layer_rows(self) + 2 + SETTING_COUNT
               : 0;
}

/* The layer at a place in Tiled's order: topmost first, yet each group above its members. */
static tl_layer layer_in_list(const tl_level *level, uint32_t place) {
    tl_layer first = 1, end = tl_layer_count(level) + 1;
    for (tl_layer layer = first; layer < end;) {
        tl_layer next =
            layer + 1 + SDL_min(tl_layer_get(level, layer).descendants, end - layer - 1);
        uint32_t above = end - next;
        if (place == above)
            return layer;
        if (place > above) {
            place -= above + 1;
            end = next;
            next = layer + 1;
        }
        layer = next;
    }
    return 0;
}

static row row_at(const viewer *self, int index) {
    if (index < 0 || index >= row_count(self))
        return (row){NO_ROW, 0};
    int layers = layer_rows(self), first = SDL_min(self->first_row, layer_count(self) - layers);
    if (index == 0)
        return (row){MAP_ROW, 0};
    if (index <= layers)
        return (row){LAYER_ROW,
                     layer_in_list(current_map(self)->level, (uint32_t)(first + index - 1))};
    if (index == layers + 1)
        return (row){ZOOM_ROW, 0};
    return (row){SETTING_ROW, (uint32_t)(index - layers - 2)};
}

static tl_box list_box(const viewer *self) {
    int scale = self->canvas.scale;
    return (tl_box){0, 0, LIST_WIDTH * scale, (row_count(self) * ROW + 2 * PAD) * scale};
}

double list_width(const viewer *self) {
    return row_count(self) ? list_box(self).right : 0;
}

bool is_over_list(const viewer *self) {
    tl_box box = list_box(self);
    return self->has_pointer && row_count(self) && self->pointer.x < box.right &&
           self->pointer.y < box.bottom;
}

static int hovered_index(const viewer *self) {
    return is_over_list(self) ? (int)floor((self->pointer.y / self->canvas.scale - PAD) / ROW) : -1;
}

void scroll_list(viewer *self, int rows) {
    self->first_row = SDL_clamp(self->first_row + rows, 0, layer_count(self) - layer_rows(self));
}

void click_list(viewer *self) {
    row clicked = row_at(self, hovered_index(self));
    if (clicked.kind == LAYER_ROW)
        toggle_layer(self, clicked.which);
    if (clicked.kind == SETTING_ROW)
        self->settings[clicked.which] ^= true;
}

static void draw_label(canvas *target, tl_point at, double right, const char *label,
                       tl_color color) {
    canvas_text(target, at, right, label, strlen(label), color);
}

static void draw_switch(canvas *target, tl_point at, double right, const char *label, bool on,
                        bool live) {
    double dot = target->scale;
    canvas_box(target, (tl_box){at.x, at.y + dot, at.x + 6 * dot, at.y + 7 * dot},
               on && live ? accent : faint);
    if (!on)
        canvas_box(target, (tl_box){at.x + dot, at.y + 2 * dot, at.x + 5 * dot, at.y + 6 * dot},
                   panel_color);
    draw_label(target, (tl_point){at.x + 9 * dot, at.y}, right, label, on && live ? bright : faint);
}

static void draw_layer_row(viewer *self, tl_point at, double right, tl_layer layer) {
    const scene_map *map = current_map(self);
    tl_view view = view_of(self, map);
    tl_layer_info info = tl_layer_get(map->level, layer);
    for (tl_layer group = info.parent; group && at.x < right / 2;
         group = tl_layer_get(map->level, group).parent)
        at.x += INDENT * self->canvas.scale;
    draw_switch(&self->canvas, at, right, info.name, is_layer_on(map, layer),
                info.drawn && tl_debug_layer_shows(map->level, &view, layer));
}

static void draw_zoom_row(viewer *self, tl_point at, double right) {
    text label = {0};
    add_text(&label, "%.*f%%", self->zoom < 0.1, self->zoom * 100);
    if (self->shown.scene_count > 1)
        add_text(&label, "   %d of %d", self->shown.number + 1, self->shown.scene_count);
    if (layer_rows(self) < layer_count(self))
        add_text(&label, "   %d layers", layer_count(self));
    draw_label(&self->canvas, at, right, label.letters, accent);
    free_text(&label);
}

static void draw_row(viewer *self, tl_point at, double right, row item) {
    canvas *target = &self->canvas;
    if (item.kind == MAP_ROW) {
        const char *name = tl_map_of(current_map(self)->level).name, *slash = strrchr(name, '/');
        draw_label(target, at, right, slash ? slash + 1 : name, accent);
    } else if (item.kind == LAYER_ROW) {
        draw_layer_row(self, at, right, item.which);
    } else if (item.kind == ZOOM_ROW) {
        draw_zoom_row(self, at, right);
    } else {
        const char *key = switches[item.which].key_name;
        draw_switch(target, at, right, switches[item.which].label, self->settings[item.which],
                    true);
        draw_label(target, (tl_point){right - text_width(key) * target->scale, at.y}, right, key,
                   faint);
    }
}

static void draw_list(viewer *self) {
    double dot = self->canvas.scale;
    tl_box box = list_box(self);
    canvas_box(&self->canvas, box, panel_color);
    for (int i = 0; i < row_count(self); i++) {
        double top = (PAD + i * ROW) * dot;
        if (i == hovered_index(self))
            canvas_box(&self->canvas, (tl_box){box.left, top, box.right, top + ROW * dot},
                       hover_color);
        draw_row(self, (tl_point){PAD * dot, top + dot}, box.right - PAD * dot, row_at(self, i));
    }
}

/* ---- Blocks of text ---- */

/* How many bytes of a line fit in `width` dots, breaking after a space where there is one. */
static size_t fitting(const char *line, int width) {
    const char *end = line, *after_space = NULL;
    for (const char *next = line; *end && *end != '\n'; end = next) {
        width -= next_glyph(&next).advance;
        if (width < 0 && end > line)
            return (size_t)((after_space ? after_space : end) - line);
        if (*end == ' ' && end > line && end[-1] != ' ')
            after_space = next;
    }
    return (size_t)(end - line);
}

/* Wraps the lines within `box`, and gives the height that they take. */
static double lay_out(canvas *target, bool draw, tl_box box, const char *lines, tl_color heading) {
    double dot = target->scale, y = box.top + PAD * dot;
    tl_color color = heading;
    for (bool wrapped = false; *lines && y + (ROW + PAD) * dot <= box.bottom; y += ROW * dot) {
        tl_point at = {box.left + (PAD + (wrapped ? 2 * INDENT : 0)) * dot, y + dot};
        size_t length = fitting(lines, (int)((box.right - at.x) / dot) - PAD);
        color = wrapped ? color : *lines == ' ' ? bright : heading;
        wrapped = lines[length] != '\n';
        const char *next = lines + length + !wrapped;
        bool cut = *next && y + (2 * ROW + PAD) * dot > box.bottom;
        if (draw)
            canvas_text(target, at, box.right, cut ? "..." : lines, cut ? 3 : length, color);
        lines = next;
    }
    return y + PAD * dot - box.top;
}

/* The block takes as much of `room` as it needs, at the top or the bottom. */
static void draw_block(canvas *target, tl_box room, bool low, const char *lines, tl_color behind) {
    tl_color heading = low ? bright : accent;
    double height = lay_out(target, false, room, lines, heading);
    room.top = low ? room.bottom - height : room.top;
    room.bottom = room.top + height;
    canvas_box(target, room, behind);
    lay_out(target, true, room, lines, heading);
}

static void describe_pointer(viewer *self, text *out) {
    const scene_map *map = &self->shown.maps[map_at(self, self->pointer)];
    tl_view view = view_of(self, map);
    if (self->shown.map_count > 1)
        add_text(out, "%s\n", tl_map_of(map->level).name);
    describe_point(out, &(tl_debug_overlay){map->level, &view, canvas_line, &self->canvas},
                   self->pointer);
}

void describe_hovered(viewer *self, text *out) {
    if (!self->has_pointer || !self->shown.map_count)
        return;
    const scene_map *map = current_map(self);
    row hovered = row_at(self, hovered_index(self));
    if (hovered.kind == MAP_ROW)
        describe_map(out, map->level);
    else if (hovered.kind == LAYER_ROW)
        describe_layer(out, map->level, hovered.which);
    else if (!is_over_list(self))
        describe_pointer(self, out);
}

/* They keep out of the pointer's way. */
static void draw_details(viewer *self, const char *lines) {
    canvas *target = &self->canvas;
    double dot = target->scale;
    tl_box room = {target->width - DETAILS_WIDTH * dot, 0, target->width, target->height};
    if (self->pointer.x >= room.left - ROW * dot &&
        self->pointer.y < lay_out(target, false, room, lines, accent) + ROW * dot) {
        room.left = (LIST_WIDTH + 1) * dot;
        room.right = room.left + DETAILS_WIDTH * dot;
    }
    draw_block(target, room, false, lines, panel_color);
}

void draw_panels(viewer *self) {
    canvas *target = &self->canvas;
    double width = target->width, height = target->height, dot = target->scale;
    if (row_count(self)) {
        text details = {0};
        describe_hovered(self, &details);
        draw_list(self);
        if (details.length)
            draw_details(self, details.letters);
        free_text(&details);
    }
    if (self->settings[SHOW_HELP]) {
        double left = floor((width - HELP_WIDTH * dot) / 2);
        draw_block(target, (tl_box){left, floor(height / 5), left + HELP_WIDTH * dot, height},
                   false, help, panel_color);
    }
    tl_box below = {0, floor(height * 2 / 3), width, height};
    if (self->problem.length)
        draw_block(target, below, true, self->problem.letters,
                   strstr(self->problem.letters, "error") ? error_color : panel_color);
}
