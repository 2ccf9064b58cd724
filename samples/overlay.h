/* A debug overlay for any renderer: the grid, objects, tile shapes and colliders, as lines on the
 * screen. Copy this file into a game, and give it a function that draws a line:
 *
 *     overlay debug = {level, &view, draw_line, renderer};
 *     overlay_draw(&debug, OVERLAY_GRID | OVERLAY_OBJECTS);
 *     overlay_colliders(&debug, colliders);    (only this call needs the collide module)
 *
 * It follows the view's zoom, rotation, parallax and overrides, and visits only cells in view.
 */
#ifndef OVERLAY_H
#define OVERLAY_H

#include "tiledc/collide.h"

#include <math.h>
#include <stdlib.h>

typedef struct overlay {
    const tl_level *level;
    const tl_view *view;
    void (*line)(tl_point from, tl_point to, tl_color color, void *user);
    void *user;
} overlay;

typedef enum overlay_part {
    OVERLAY_GRID = 1,
    OVERLAY_OBJECTS = 2,
    OVERLAY_TILE_SHAPES = 4
} overlay_part;

/* Cells smaller than this many pixels are too crowded for a grid or shapes. */
#define OVERLAY_SMALLEST_CELL 5

/* Whether a layer and its groups are visible in a view. */
static inline bool overlay_shows(const tl_level *level, const tl_view *view, tl_layer layer) {
    while (layer) {
        tl_layer_info info = tl_layer_get(level, layer);
        bool visible = info.own.visible;
        for (uint32_t i = 0; i < view->override_count; i++)
            if (view->overrides[i].layer == layer &&
                (view->overrides[i].fields & TL_OVERRIDE_VISIBLE))
                visible = view->overrides[i].visible;
        if (!visible)
            return false;
        layer = info.parent;
    }
    return true;
}

/* ---- Pens: a colour, and a layer's way from the world to the screen ---- */

typedef struct overlay_pen {
    const overlay *owner;
    tl_layer layer;
    tl_color color;
    tl_transform to_screen;
} overlay_pen;

static inline overlay_pen overlay_pen_for(const overlay *self, tl_layer layer, tl_color color) {
    tl_point zero = {0, 0}, right = {65536, 0}, down = {0, 65536};
    zero = tl_world_to_screen(self->level, self->view, layer, zero);
    right = tl_world_to_screen(self->level, self->view, layer, right);
    down = tl_world_to_screen(self->level, self->view, layer, down);
    tl_transform to_screen = {(right.x - zero.x) / 65536,
                              (right.y - zero.y) / 65536,
                              (down.x - zero.x) / 65536,
                              (down.y - zero.y) / 65536,
                              zero.x,
                              zero.y};
    overlay_pen pen = {self, layer, color, to_screen};
    return pen;
}

static inline void overlay_line(const overlay_pen *pen, tl_point from, tl_point to) {
    const overlay *self = pen->owner;
    from = tl_apply(&pen->to_screen, from);
    to = tl_apply(&pen->to_screen, to);
    if (fmax(from.x, to.x) >= 0 && fmin(from.x, to.x) <= self->view->width &&
        fmax(from.y, to.y) >= 0 && fmin(from.y, to.y) <= self->view->height)
        self->line(from, to, pen->color, self->user);
}

static inline void overlay_path(const overlay_pen *pen, const tl_point *points, uint32_t count,
                                bool closed) {
    for (uint32_t i = 1; i < count + closed; i++)
        overlay_line(pen, points[i - 1], points[i % count]);
}

/* A diamond of one size at any zoom. */
static inline void overlay_marker(const overlay_pen *pen, tl_point at) {
    double reach = 7 / hypot(pen->to_screen.xx, pen->to_screen.yx);
    tl_point corners[] = {
        {at.x, at.y - reach}, {at.x + reach, at.y}, {at.x, at.y + reach}, {at.x - reach, at.y}};
    overlay_path(pen, corners, 4, true);
}

static inline void overlay_object(const overlay_pen *pen, const tl_object *object) {
    tl_point few[64], *points = few;
    uint32_t count = tl_object_outline(object, TL_WORLD, 0, few, 64);
    if (count > 64) {
        points = (tl_point *)calloc(count, sizeof *points);
        count = points ? tl_object_outline(object, TL_WORLD, 0, points, count) : 0;
    }
    if (object->shape == TL_POLYGON || object->shape == TL_POLYLINE || object->width != 0 ||
        object->height != 0)
        overlay_path(pen, points, count, object->shape != TL_POLYLINE);
    else
        overlay_marker(pen, object->position);
    if (points != few)
        free(points);
}

static inline void overlay_objects(const overlay_pen *pen, tl_objects objects) {
    for (uint32_t i = 0; i < objects.count; i++) {
        tl_object object = tl_object_at(&objects, i);
        bool is_scenery = object.gid && !*object.name && !*object.class_name;
        if (object.visible && !is_scenery)
            overlay_object(pen, &object);
    }
}

static inline void overlay_cell(const overlay_pen *pen, tl_cell cell) {
    tl_point corners[6];
    uint32_t count = tl_cell_outline(pen->owner->level, pen->layer, cell.x, cell.y, corners);
    overlay_path(pen, corners, count, true);
}

/* An open outline begins and ends with a ghost vertex. */
static inline void overlay_collider(const overlay_pen *pen, const tl_collider *shape) {
    uint32_t ghosts = shape->closed ? 0 : 1;
    for (uint32_t i = ghosts; i + 2 * ghosts < shape->count; i++)
        overlay_line(pen, tl_collider_point(shape, i),
                     tl_collider_point(shape, (i + 1) % shape->count));
}

/* ---- The parts ---- */

static inline tl_point overlay_corner(const overlay *self, int index) {
    tl_point corner = {index & 1 ? self->view->width : 0.0, index & 2 ? self->view->height : 0.0};
    return corner;
}

/* The cells of `within` that lie in the view or up to `margin` cells outside; none if crowded. */
static inline tl_rect overlay_cells_in_view(const overlay_pen *pen, tl_rect within, int margin) {
    const overlay *self = pen->owner;
    double left = HUGE_VAL, top = HUGE_VAL, right = -HUGE_VAL, bottom = -HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        tl_cell cell = tl_pick(self->level, self->view, pen->layer, overlay_corner(self, i));
        left = fmin(left, cell.x);
        top = fmin(top, cell.y);
        right = fmax(right, cell.x);
        bottom = fmax(bottom, cell.y);
    }
    tl_rect none = {0, 0, 0, 0};
    if ((right - left) * (bottom - top) * OVERLAY_SMALLEST_CELL * OVERLAY_SMALLEST_CELL >
        (double)self->view->width * self->view->height)
        return none;
    left = fmax(left - margin, within.x);
    top = fmax(top - margin, within.y);
    right = fmin(right + margin + 1, (double)within.x + within.width);
    bottom = fmin(bottom + margin + 1, (double)within.y + within.height);
    if (left >= right || top >= bottom)
        return none;
    tl_rect cells = {(int32_t)left, (int32_t)top, (int32_t)(right - left), (int32_t)(bottom - top)};
    return cells;
}

static inline bool overlay_holds(tl_rect area, tl_cell cell) {
    return cell.x >= area.x && cell.x < area.x + area.width && cell.y >= area.y &&
           cell.y < area.y + area.height;
}

/* A cell draws half of its edges, and those of the rest that no neighbour in `area` will. */
static inline void overlay_grid_cell(const overlay_pen *pen, tl_rect area, tl_cell cell) {
    const tl_level *level = pen->owner->level;
    tl_rect inner = {area.x + 2, area.y + 2, area.width - 4, area.height - 4};
    tl_point corners[6];
    uint32_t count = tl_cell_outline(level, 0, cell.x, cell.y, corners);
    overlay_path(pen, corners, count / 2 + 1, false);
    for (uint32_t i = count / 2; i < count && !overlay_holds(inner, cell); i++) {
        tl_point from = corners[i], to = corners[(i + 1) % count];
        tl_point middle = tl_cell_center(level, 0, cell.x, cell.y);
        tl_point beyond = {from.x + to.x - middle.x, from.y + to.y - middle.y};
        if (!overlay_holds(area, tl_cell_at(level, 0, beyond)))
            overlay_line(pen, from, to);
    }
}

static inline void overlay_grid(const overlay *self) {
    tl_color color = {120, 120, 130, 170}; /* shows on dark and light maps */
    overlay_pen pen = overlay_pen_for(self, 0, color);
    tl_map map = tl_map_of(self->level);
    tl_rect declared = {0, 0, map.width, map.height};
    tl_rect endless = {-TL_CELL_LIMIT, -TL_CELL_LIMIT, 2 * TL_CELL_LIMIT, 2 * TL_CELL_LIMIT};
    tl_rect area = overlay_cells_in_view(&pen, map.infinite ? endless : declared, 1);
    tl_cell cell;
    for (cell.y = area.y; cell.y < area.y + area.height; cell.y++)
        for (cell.x = area.x; cell.x < area.x + area.width; cell.x++)
            overlay_grid_cell(&pen, area, cell);
}

static inline void overlay_tile_shapes(const overlay *self, tl_layer layer) {
    enum { OVERHANG = 16 }; /* in cells: how far outside the view a large tile may stand */
    tl_color color = {80, 240, 255, 255};
    overlay_pen pen = overlay_pen_for(self, layer, color);
    tl_rect area = overlay_cells_in_view(&pen, tl_layer_get(self->level, layer).cells, OVERHANG);
    for (tl_walk walk = tl_walk_cells(self->level, layer, area); tl_next_cell(&walk);)
        overlay_objects(&pen, tl_cell_shapes(self->level, layer, walk.x, walk.y));
    tl_objects objects = tl_objects_in_layer(self->level, layer);
    for (uint32_t i = 0; i < objects.count; i++) {
        tl_object object = tl_object_at(&objects, i);
        if (object.visible && object.gid)
            overlay_objects(&pen, tl_object_shapes(&object));
    }
}

static inline void overlay_object_layer(const overlay *self, tl_layer layer) {
    tl_layer_info info = tl_layer_get(self->level, layer);
    tl_color plain = {255, 255, 255, 220};
    overlay_pen pen = overlay_pen_for(self, layer, info.has_color ? info.color : plain);
    overlay_objects(&pen, tl_objects_in_layer(self->level, layer));
}

/* `parts` holds overlay_part bits. */
static inline void overlay_draw(const overlay *self, unsigned parts) {
    if (parts & OVERLAY_GRID)
        overlay_grid(self);
    for (tl_layer layer = 1; layer <= tl_layer_count(self->level); layer++) {
        if (!overlay_shows(self->level, self->view, layer))
            continue;
        if (parts & OVERLAY_TILE_SHAPES)
            overlay_tile_shapes(self, layer);
        if (parts & OVERLAY_OBJECTS)
            overlay_object_layer(self, layer);
    }
}

/* Solids are red, with fainter lines between their pieces; one-way ones green; occluders violet. */
static inline void overlay_colliders(const overlay *self, const tl_colliders *colliders) {
    static const struct {
        uint32_t kinds;
        tl_color color, one_way;
    } passes[] = {{TL_COLLIDER_OCCLUDER, {190, 120, 255, 255}, {190, 120, 255, 255}},
                  {TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, {255, 60, 70, 130}, {90, 255, 120, 130}},
                  {TL_COLLIDER_OUTLINE, {255, 60, 70, 255}, {90, 255, 120, 255}}};
    tl_box area = {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < 4; i++) {
        tl_point at = tl_screen_to_world(self->level, self->view, 0, overlay_corner(self, i));
        tl_box wider = {fmin(area.left, at.x), fmin(area.top, at.y), fmax(area.right, at.x),
                        fmax(area.bottom, at.y)};
        area = wider;
    }
    overlay_pen pen = overlay_pen_for(self, 0, passes[0].color);
    for (int pass = 0; pass < 3; pass++) {
        tl_collider_walk walk = tl_walk_colliders(colliders, 0, passes[pass].kinds, &area);
        while (tl_next_collider(&walk)) {
            pen.color = walk.collider.one_way ? passes[pass].one_way : passes[pass].color;
            overlay_collider(&pen, &walk.collider);
        }
    }
}

#endif
