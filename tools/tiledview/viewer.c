/* The state behind the window: the camera, the layers that the user has hidden, and the drawing of
 * the maps in view with their overlays. */
#include "viewer.h"

#include "tiledc/debug_overlay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The camera ---- */

tl_view view_of(const viewer *self, const scene_map *map) {
    return (tl_view){.x = self->center.x,
                     .y = self->center.y,
                     .width = self->canvas.width,
                     .height = self->canvas.height,
                     .zoom = self->zoom,
                     .linear = self->settings[USE_LINEAR],
                     .no_parallax = !self->settings[USE_PARALLAX],
                     .no_background = true,
                     .overrides = map ? map->overrides : NULL,
                     .override_count = map ? map->override_count : 0};
}

tl_point world_at(const viewer *self, tl_point screen) {
    return (tl_point){self->center.x + (screen.x - floor(self->canvas.width / 2.0)) / self->zoom,
                      self->center.y + (screen.y - floor(self->canvas.height / 2.0)) / self->zoom};
}

static double limit_zoom(double zoom) {
    return fmin(fmax(zoom, 1.0 / 1024), 256);
}

void frame_box(viewer *self, tl_box box, double covered) {
    double zoom = fmin((self->canvas.width - covered) / fmax(box.right - box.left, 1),
                       self->canvas.height / fmax(box.bottom - box.top, 1));
    self->zoom = limit_zoom(zoom >= 1 ? fmin(floor(zoom), 16) : zoom); /* whole, for even pixels */
    self->center = (tl_point){round((box.left + box.right) / 2), round((box.top + box.bottom) / 2)};
    if (covered > 0)
        self->center.x -= ceil(fmax(world_at(self, (tl_point){covered, 0}).x - box.left, 0));
}

void zoom_about(viewer *self, tl_point screen, double zoom) {
    tl_point before = world_at(self, screen);
    self->zoom = limit_zoom(zoom);
    tl_point after = world_at(self, screen);
    self->center.x += before.x - after.x;
    self->center.y += before.y - after.y;
}

uint32_t map_at(const viewer *self, tl_point screen) {
    tl_point at = world_at(self, screen);
    uint32_t nearest = 0;
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < self->shown.map_count; i++) {
        tl_box box = self->shown.maps[i].bounds;
        double distance = hypot(fmax(fmax(box.left - at.x, at.x - box.right), 0),
                                fmax(fmax(box.top - at.y, at.y - box.bottom), 0));
        if (distance <= least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

/* ---- Layers ---- */

bool is_layer_on(const scene_map *map, tl_layer layer) {
    for (uint32_t i = 0; i < map->override_count; i++)
        if (map->overrides[i].layer == layer)
            return map->overrides[i].visible;
    return tl_layer_get(map->level, layer).own.visible;
}

/* The latest choice that fits. Within its own map, the id tells layers of one name apart. */
static const layer_choice *find_choice(const viewer *self, const char *map, tl_layer_info layer) {
    for (size_t i = self->choice_count; i-- > 0;) {
        const layer_choice *choice = &self->choices[i];
        if (strcmp(choice->path, layer.path) == 0 &&
            (choice->id == layer.id || strcmp(choice->map, map) != 0))
            return choice;
    }
    return NULL;
}

void apply_choices(viewer *self) {
    for (uint32_t i = 0; i < self->shown.map_count && self->choice_count; i++) {
        scene_map *map = &self->shown.maps[i];
        const char *name = tl_map_of(map->level).name;
        map->overrides =
            checked_realloc(map->overrides, tl_layer_count(map->level) + 1, sizeof(tl_override));
        map->override_count = 0;
        for (tl_layer layer = 1; layer <= tl_layer_count(map->level); layer++) {
            const layer_choice *choice = find_choice(self, name, tl_layer_get(map->level, layer));
            if (choice)
                map->overrides[map->override_count++] = (tl_override){
                    .layer = layer, .fields = TL_OVERRIDE_VISIBLE, .visible = choice->visible};
        }
    }
}

static char *copy_of(const char *letters) {
    text copy = {0};
    add_bytes(&copy, letters, strlen(letters));
    return copy.letters;
}

void toggle_layer(viewer *self, tl_layer layer) {
    const scene_map *map = &self->shown.maps[self->current];
    tl_layer_info info = tl_layer_get(map->level, layer);
    self->choices = checked_realloc(self->choices, self->choice_count + 1, sizeof *self->choices);
    self->choices[self->choice_count++] = (layer_choice){
        copy_of(tl_map_of(map->level).name), copy_of(info.path), info.id, !is_layer_on(map, layer)};
    apply_choices(self);
}

void forget_choices(viewer *self) {
    for (size_t i = 0; i < self->choice_count; i++) {
        free(self->choices[i].map);
        free(self->choices[i].path);
    }
    free(self->choices);
}

/* ---- Drawing ---- */

/* Tall tiles and objects reach past a map's bounds, so a world's maps count from some way off. */
static bool is_in_view(const viewer *self, const scene_map *map) {
    const double reach = 512;
    tl_point first = world_at(self, (tl_point){0, 0});
    tl_point last = world_at(self, (tl_point){self->canvas.width, self->canvas.height});
    return self->shown.map_count == 1 ||
           (map->bounds.right + reach > first.x && map->bounds.left - reach < last.x &&
            map->bounds.bottom + reach > first.y && map->bounds.top - reach < last.y);
}

static void list_animated(scene_map *map) {
    map->animated = checked_calloc(1, sizeof *map->animated);
    for (uint32_t tileset = 1; tileset <= tl_tileset_count(map->level); tileset++)
        for (uint32_t i = tl_tileset_get(map->level, tileset).tile_count; i-- > 0;) {
            tl_tile tile = tl_tile_at(map->level, tileset, i);
            if (tile.frame_count < 2)
                continue;
            map->animated =
                checked_realloc(map->animated, map->animated_count + 1, sizeof(uint32_t));
            map->animated[map->animated_count++] = tile.gid;
        }
}

uint64_t animate_maps(viewer *self) {
    enum { HASH_PRIME = 1000003 };
    uint64_t frames = 0; /* a hash of the frames that are showing */
    for (uint32_t i = 0; i < self->shown.map_count; i++) {
        scene_map *map = &self->shown.maps[i];
        if (!is_in_view(self, map))
            continue;
        if (!map->animated)
            list_animated(map);
        tl_set_time(map->level, self->seconds);
        for (uint32_t j = 0; j < map->animated_count; j++)
            frames = frames * HASH_PRIME + tl_current_frame(map->level, map->animated[j]);
    }
    return frames;
}

/* A lone map's colour fills the window, as in Tiled. In a world each fills its own bounds. */
static void draw_background(viewer *self, const scene_map *map) {
    tl_map about = tl_map_of(map->level);
    tl_view view = view_of(self, map);
    tl_box own = map->bounds, box = {0, 0, view.width, view.height};
    if (self->shown.map_count > 1 || !about.has_background) {
        tl_point first = tl_world_to_screen(map->level, &view, 0, (tl_point){own.left, own.top});
        tl_point last = tl_world_to_screen(map->level, &view, 0, (tl_point){own.right, own.bottom});
        box = (tl_box){fmax(first.x, 0), fmax(first.y, 0), fmin(last.x, box.right),
                       fmin(last.y, box.bottom)};
    }
    if (box.left < box.right && box.top < box.bottom)
        canvas_box(&self->canvas, box,
                   about.has_background ? about.background : (tl_color){72, 75, 84, 255});
    flush_canvas(&self->canvas);
}

static void note_error(viewer *self, const tl_error *error) {
    if (!self->problem.length)
        add_text(&self->problem, "error: %s\n", error->message);
}

static void draw_overlays(viewer *self, scene_map *map) {
    tl_view view = view_of(self, map);
    tl_debug_overlay lines = {map->level, &view, canvas_line, &self->canvas};
    tl_debug_draw(&lines, (self->settings[SHOW_GRID] ? TL_DEBUG_GRID : 0u) |
                              (self->settings[SHOW_OBJECTS] ? TL_DEBUG_OBJECTS : 0u) |
                              (self->settings[SHOW_TILE_SHAPES] ? TL_DEBUG_TILE_SHAPES : 0u));
    if (!self->settings[SHOW_COLLIDERS])
        return;
    tl_error error;
    if (map->colliders || (map->colliders = tl_colliders_create(map->level, &error)))
        tl_debug_draw_colliders(&lines, map->colliders);
    else
        note_error(self, &error);
}

void draw_maps(viewer *self) {
    tl_gl *renderer = self->gl.renderer;
    for (uint32_t i = 0; i < self->shown.map_count; i++) {
        scene_map *map = &self->shown.maps[i];
        if (!is_in_view(self, map))
            continue;
        tl_view view = view_of(self, map);
        draw_background(self, map);
        map->resident = true;
        if (!tl_gl_draw(renderer, map->level, &view))
            note_error(self, tl_gl_error(renderer));
    }
    /* Releasing comes last, so that textures which the newcomers share are kept. */
    for (uint32_t i = 0; i < self->shown.map_count; i++) {
        scene_map *map = &self->shown.maps[i];
        if (is_in_view(self, map)) {
            draw_overlays(self, map);
        } else if (map->resident) {
            tl_gl_release(renderer, map->level);
            map->resident = false;
        }
    }
}
