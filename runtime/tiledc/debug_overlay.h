/* A debug overlay for any renderer: the grid, objects, tile shapes and colliders, as lines on the
 * screen. It is header-only. Give it a function that draws a line:
 *
 *     tl_debug_overlay overlay = {level, &view, draw_line, renderer};
 *     tl_debug_draw(&overlay, TL_DEBUG_GRID | TL_DEBUG_OBJECTS);
 *     tl_debug_draw_colliders(&overlay, colliders);    (only this call links the collide module)
 *
 * It follows the view's zoom, rotation, parallax and overrides, and visits only cells in view.
 * Lines are in pixels from the top left of the view, and may cross its edge.
 */
#ifndef TL_DEBUG_OVERLAY_H
#define TL_DEBUG_OVERLAY_H

#include "collide.h"

#include <math.h>
#include <stdlib.h>

typedef struct tl_debug_overlay {
    const tl_level *level;
    const tl_view *view;
    void (*line)(tl_point from, tl_point to, tl_color color, void *user);
    void *user;
} tl_debug_overlay;

typedef enum tl_debug_part {
    TL_DEBUG_GRID = 1,
    TL_DEBUG_OBJECTS = 2,
    TL_DEBUG_TILE_SHAPES = 4
} tl_debug_part;

/* `parts` holds tl_debug_part bits. Hidden layers and objects are left out, and so are tile objects
 * with neither a name nor a class. */
static inline void tl_debug_draw(const tl_debug_overlay *overlay, unsigned parts);

/* Solids are red, with fainter lines between their pieces; one-way ones green; occluders violet. */
static inline void tl_debug_draw_colliders(const tl_debug_overlay *overlay,
                                           const tl_colliders *colliders);

/* ---- Marks of the game's own ---- */

/* Draws in one colour, with one layer's parallax. Layer 0 has none. */
typedef struct tl_debug_pen {
    const tl_debug_overlay *overlay;
    tl_layer layer;
    tl_color color;
    tl_transform to_screen;
} tl_debug_pen;

static inline tl_debug_pen tl_debug_pen_for(const tl_debug_overlay *overlay, tl_layer layer,
                                            tl_color color);
static inline void tl_debug_draw_line(const tl_debug_pen *pen, tl_point from,
                                      tl_point to); /* in the world */
static inline void tl_debug_draw_cell(const tl_debug_pen *pen, tl_cell cell);
static inline void tl_debug_draw_object(const tl_debug_pen *pen, const tl_object *object);

/* Whether a layer and its groups are visible in a view. */
static inline bool tl_debug_layer_shows(const tl_level *level, const tl_view *view, tl_layer layer);

/* ======== The implementation: private from here on ======== */

/* Cells smaller than this many pixels are too crowded for a grid or shapes. */
#define TL_I_DEBUG_SMALLEST_CELL 5

static inline bool tl_debug_layer_shows(const tl_level *level, const tl_view *view,
                                        tl_layer layer) {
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

/* ---- Pens ---- */

/* Finds the transform to the screen from where three points go. They lie far apart, for precision.
 */
static inline tl_debug_pen tl_debug_pen_for(const tl_debug_overlay *overlay, tl_layer layer,
                                            tl_color color) {
    tl_point zero = {0, 0}, right = {65536, 0}, down = {0, 65536};
    zero = tl_world_to_screen(overlay->level, overlay->view, layer, zero);
    right = tl_world_to_screen(overlay->level, overlay->view, layer, right);
    down = tl_world_to_screen(overlay->level, overlay->view, layer, down);
    tl_transform to_screen = {(right.x - zero.x) / 65536,
                              (right.y - zero.y) / 65536,
                              (down.x - zero.x) / 65536,
                              (down.y - zero.y) / 65536,
                              zero.x,
                              zero.y};
    tl_debug_pen pen = {overlay, layer, color, to_screen};
    return pen;
}

static inline void tl_debug_draw_line(const tl_debug_pen *pen, tl_point from, tl_point to) {
    const tl_debug_overlay *overlay = pen->overlay;
    from = tl_apply(&pen->to_screen, from);
    to = tl_apply(&pen->to_screen, to);
    if (fmax(from.x, to.x) >= 0 && fmin(from.x, to.x) <= overlay->view->width &&
        fmax(from.y, to.y) >= 0 && fmin(from.y, to.y) <= overlay->view->height)
        overlay->line(from, to, pen->color, overlay->user);
}

static inline void tl_i_debug_path(const tl_debug_pen *pen, const tl_point *points, uint32_t count,
                                   bool closed) {
    for (uint32_t i = 1; i < (closed ? count + 1 : count); i++)
        tl_debug_draw_line(pen, points[i - 1], points[i % count]);
}

/* A diamond of one size at any zoom. */
static inline void tl_i_debug_marker(const tl_debug_pen *pen, tl_point at) {
    double reach = 7 / hypot(pen->to_screen.xx, pen->to_screen.yx);
    tl_point corners[] = {
        {at.x, at.y - reach}, {at.x + reach, at.y}, {at.x, at.y + reach}, {at.x - reach, at.y}};
    tl_i_debug_path(pen, corners, 4, true);
}

static inline void tl_debug_draw_object(const tl_debug_pen *pen, const tl_object *object) {
    tl_point few[64], *points = few;
    uint32_t count = tl_object_outline(object, TL_WORLD, 0, few, 64);
    if (count > 64) {
        points = (tl_point *)calloc(count, sizeof *points);
        count = points ? tl_object_outline(object, TL_WORLD, 0, points, count) : 0;
    }
    if (object->shape == TL_POLYGON || object->shape == TL_POLYLINE || object->width != 0 ||
        object->height != 0)
        tl_i_debug_path(pen, points, count, object->shape != TL_POLYLINE);
    else
        tl_i_debug_marker(pen, object->position);
    if (points != few)
        free(points);
}

static inline void tl_i_debug_objects(const tl_debug_pen *pen, tl_objects objects) {
    for (uint32_t i = 0; i < objects.count; i++) {
        tl_object object = tl_object_at(&objects, i);
        bool is_scenery = object.gid && !*object.name && !*object.class_name;
        if (object.visible && !is_scenery)
            tl_debug_draw_object(pen, &object);
    }
}

static inline void tl_debug_draw_cell(const tl_debug_pen *pen, tl_cell cell) {
    tl_point corners[6];
    uint32_t count = tl_cell_outline(pen->overlay->level, pen->layer, cell.x, cell.y, corners);
    tl_i_debug_path(pen, corners, count, true);
}

/* An open outline begins and ends with a ghost vertex. */
static inline void tl_i_debug_collider(const tl_debug_pen *pen, const tl_collider *shape) {
    uint32_t ghosts = shape->closed ? 0 : 1;
    for (uint32_t i = ghosts; i + 2 * ghosts < shape->count; i++)
        tl_debug_draw_line(pen, tl_collider_point(shape, i),
                           tl_collider_point(shape, (i + 1) % shape->count));
}

/* ---- The parts ---- */

static inline tl_point tl_i_debug_corner(const tl_debug_overlay *overlay, int index) {
    const double width = overlay->view->width, height = overlay->view->height;
    const tl_point corners[4] = {{0, 0}, {width, 0}, {width, height}, {0, height}};
    return corners[index];
}

/* The cells of `within` that lie in the view or up to `margin` cells outside; none if crowded. */
static inline tl_rect tl_i_debug_cells_in_view(const tl_debug_pen *pen, tl_rect within,
                                               int margin) {
    const tl_debug_overlay *overlay = pen->overlay;
    double left = HUGE_VAL, top = HUGE_VAL, right = -HUGE_VAL, bottom = -HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        tl_cell cell =
            tl_pick(overlay->level, overlay->view, pen->layer, tl_i_debug_corner(overlay, i));
        left = fmin(left, cell.x);
        top = fmin(top, cell.y);
        right = fmax(right, cell.x);
        bottom = fmax(bottom, cell.y);
    }
    tl_rect none = {0, 0, 0, 0};
    if ((right - left) * (bottom - top) * TL_I_DEBUG_SMALLEST_CELL * TL_I_DEBUG_SMALLEST_CELL >
        (double)overlay->view->width * overlay->view->height)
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

static inline bool tl_i_debug_holds(tl_rect area, tl_cell cell) {
    return cell.x >= area.x && cell.x < area.x + area.width && cell.y >= area.y &&
           cell.y < area.y + area.height;
}

/* A cell draws half of its edges, and those of the rest that no neighbour in `area` will. */
static inline void tl_i_debug_grid_cell(const tl_debug_pen *pen, tl_rect area, tl_cell cell) {
    const tl_level *level = pen->overlay->level;
    tl_rect inner = {area.x + 2, area.y + 2, area.width - 4, area.height - 4};
    tl_point corners[6];
    uint32_t count = tl_cell_outline(level, 0, cell.x, cell.y, corners);
    tl_i_debug_path(pen, corners, count / 2 + 1, false);
    for (uint32_t i = count / 2; i < count && !tl_i_debug_holds(inner, cell); i++) {
        tl_point from = corners[i], to = corners[(i + 1) % count];
        tl_point middle = tl_cell_center(level, 0, cell.x, cell.y);
        tl_point beyond = {from.x + to.x - middle.x, from.y + to.y - middle.y};
        if (!tl_i_debug_holds(area, tl_cell_at(level, 0, beyond)))
            tl_debug_draw_line(pen, from, to);
    }
}

static inline void tl_i_debug_grid(const tl_debug_overlay *overlay) {
    tl_color color = {120, 120, 130, 170}; /* shows on dark and light maps */
    tl_debug_pen pen = tl_debug_pen_for(overlay, 0, color);
    tl_map map = tl_map_of(overlay->level);
    tl_rect declared = {0, 0, map.width, map.height};
    tl_rect endless = {-TL_CELL_LIMIT, -TL_CELL_LIMIT, 2 * TL_CELL_LIMIT, 2 * TL_CELL_LIMIT};
    tl_rect area = tl_i_debug_cells_in_view(&pen, map.infinite ? endless : declared, 1);
    tl_cell cell;
    for (cell.y = area.y; cell.y < area.y + area.height; cell.y++)
        for (cell.x = area.x; cell.x < area.x + area.width; cell.x++)
            tl_i_debug_grid_cell(&pen, area, cell);
}

static inline void tl_i_debug_tile_shapes(const tl_debug_overlay *overlay, tl_layer layer) {
    enum { OVERHANG = 16 }; /* in cells: how far outside the view a large tile may stand */
    tl_color color = {80, 240, 255, 255};
    tl_debug_pen pen = tl_debug_pen_for(overlay, layer, color);
    tl_rect area =
        tl_i_debug_cells_in_view(&pen, tl_layer_get(overlay->level, layer).cells, OVERHANG);
    for (tl_walk walk = tl_walk_cells(overlay->level, layer, area); tl_next_cell(&walk);)
        tl_i_debug_objects(&pen, tl_cell_shapes(overlay->level, layer, walk.x, walk.y));
    tl_objects objects = tl_objects_in_layer(overlay->level, layer);
    for (uint32_t i = 0; i < objects.count; i++) {
        tl_object object = tl_object_at(&objects, i);
        if (object.visible && object.gid)
            tl_i_debug_objects(&pen, tl_object_shapes(&object));
    }
}

static inline void tl_i_debug_object_layer(const tl_debug_overlay *overlay, tl_layer layer) {
    tl_layer_info info = tl_layer_get(overlay->level, layer);
    tl_color plain = {255, 255, 255, 220};
    tl_debug_pen pen = tl_debug_pen_for(overlay, layer, info.has_color ? info.color : plain);
    tl_i_debug_objects(&pen, tl_objects_in_layer(overlay->level, layer));
}

static inline void tl_debug_draw(const tl_debug_overlay *overlay, unsigned parts) {
    if (parts & TL_DEBUG_GRID)
        tl_i_debug_grid(overlay);
    for (tl_layer layer = 1; layer <= tl_layer_count(overlay->level); layer++) {
        if (!tl_debug_layer_shows(overlay->level, overlay->view, layer))
            continue;
        if (parts & TL_DEBUG_TILE_SHAPES)
            tl_i_debug_tile_shapes(overlay, layer);
        if (parts & TL_DEBUG_OBJECTS)
            tl_i_debug_object_layer(overlay, layer);
    }
}

static inline void tl_debug_draw_colliders(const tl_debug_overlay *overlay,
                                           const tl_colliders *colliders) {
    static const struct {
        uint32_t kinds;
        tl_color color, one_way;
    } passes[] = {{TL_COLLIDER_OCCLUDER, {190, 120, 255, 255}, {190, 120, 255, 255}},
                  {TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, {255, 60, 70, 130}, {90, 255, 120, 130}},
                  {TL_COLLIDER_OUTLINE, {255, 60, 70, 255}, {90, 255, 120, 255}}};
    tl_box area = {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < 4; i++) {
        tl_point at =
            tl_screen_to_world(overlay->level, overlay->view, 0, tl_i_debug_corner(overlay, i));
        tl_box wider = {fmin(area.left, at.x), fmin(area.top, at.y), fmax(area.right, at.x),
                        fmax(area.bottom, at.y)};
        area = wider;
    }
    tl_debug_pen pen = tl_debug_pen_for(overlay, 0, passes[0].color);
    for (int pass = 0; pass < 3; pass++) {
        tl_collider_walk walk = tl_walk_colliders(colliders, 0, passes[pass].kinds, &area);
        while (tl_next_collider(&walk)) {
            pen.color = walk.collider.one_way ? passes[pass].one_way : passes[pass].color;
            tl_i_debug_collider(&pen, &walk.collider);
        }
    }
}

#endif
