/* Turns a map, a layer, or whatever lies under the pointer into text for the panel on the right. */
#include "inspect.h"

#include "overhang.h"
#include "support/array.h"

#include <string.h>

enum { DEEPEST = 8, MOST_LINES = 1000, SLACK = 6 /* pixels by which the pointer may miss */ };

static const tl_color highlight = {255, 220, 90, 255};

/* ---- Properties ---- */

static void describe_value(text *out, tl_property property) {
    tl_color color = property.color;
    if (property.type == TL_TYPE_BOOL)
        add_text(out, "%s", property.number != 0 ? "true" : "false");
    else if (property.type == TL_TYPE_COLOR && property.has_color)
        add_text(out, "#%02x%02x%02x%02x", color.a, color.r, color.g, color.b);
    else if (property.type == TL_TYPE_OBJECT)
        add_text(out, "object %.0f", property.number);
    else if (property.type == TL_TYPE_CLASS || property.type == TL_TYPE_LIST)
        add_text(out, "%s", property.custom_type);
    else if (*property.text || !property.has_number)
        for (const char *line = property.text; *line; line += *line == '\n') {
            int length = (int)strcspn(line, "\n");
            add_text(out, "%.*s%s", length, line, line[length] ? "\\n" : "");
            line += length;
        }
    else
        add_text(out, "%.15g", property.number);
}

/* Values may share members, so a small file can hold a vast tree: `budget` counts lines down. */
static void describe_members(text *out, tl_props props, int depth, int *budget) {
    static const char *const origins[] = {[TL_ORIGIN_TEMPLATE] = "template",
                                          [TL_ORIGIN_TILE] = "tile",
                                          [TL_ORIGIN_CLASS] = "class",
                                          [TL_ORIGIN_COMMAND_LINE] = "--set"};
    for (uint32_t i = 0; i < props.count && depth <= DEEPEST && --*budget > 0; i++) {
        tl_property property = tl_prop_at(props, i);
        if (*property.name)
            add_text(out, "%*s%s: ", 2 * depth, "", property.name);
        else
            add_text(out, "%*s- ", 2 * depth, "");
        describe_value(out, property);
        if (depth == 1 && property.origin < LENGTH(origins) && origins[property.origin])
            add_text(out, " (from %s)", origins[property.origin]);
        add_text(out, "\n");
        describe_members(out, property.members, depth + 1, budget);
    }
}

static void describe_class(text *out, const char *class_name, tl_props props) {
    if (*class_name)
        add_text(out, "  class %s\n", class_name);
    describe_members(out, props, 1, &(int){MOST_LINES});
}

/* ---- Maps, layers, tiles and objects ---- */

void describe_map(text *out, const tl_level *level) {
    tl_map map = tl_map_of(level);
    add_text(out, "%s\n", map.name);
    if (!map.infinite)
        add_text(out, "  %d x %d cells\n", map.width, map.height);
    add_text(out, "  grid %d x %d\n", map.tile_width, map.tile_height);
    describe_class(out, map.class_name, map.props);
}

void describe_layer(text *out, const tl_level *level, tl_layer layer) {
    static const char *const kinds[] = {[TL_TILE_LAYER] = "tile",
                                        [TL_OBJECT_LAYER] = "object",
                                        [TL_IMAGE_LAYER] = "image",
                                        [TL_GROUP_LAYER] = "group"};
    tl_layer_info info = tl_layer_get(level, layer);
    tl_appearance own = info.own;
    add_text(out, "%s\n", info.path);
    add_text(out, "  %s layer, id %u\n",
             info.kind < LENGTH(kinds) && kinds[info.kind] ? kinds[info.kind] : "", info.id);
    if (own.opacity != 1)
        add_text(out, "  opacity %g\n", own.opacity);
    if (own.offset.x != 0 || own.offset.y != 0)
        add_text(out, "  offset %g, %g\n", own.offset.x, own.offset.y);
    if (own.parallax.x != 1 || own.parallax.y != 1)
        add_text(out, "  parallax %g, %g\n", own.parallax.x, own.parallax.y);
    describe_class(out, info.class_name, info.props);
}

static void describe_gid(text *out, const tl_level *level, uint32_t gid) {
    tl_tile tile = tl_tile_of(level, gid);
    if (tile.tileset)
        add_text(out, "  %s %u", tl_tileset_get(level, tile.tileset).name, tile.id);
    else
        add_text(out, "  no tile");
    add_text(out, ", gid %u", gid & TL_GID_MASK);
    if (gid & ~TL_GID_MASK)
        add_text(out, ", flags %s%s%s%s", gid & TL_FLIP_HORIZONTAL ? "H" : "",
                 gid & TL_FLIP_VERTICAL ? "V" : "", gid & TL_FLIP_DIAGONAL ? "D" : "",
                 gid & TL_TURN_120 ? "R" : "");
    add_text(out, "\n");
}

static void describe_object(text *out, const tl_level *level, const tl_object *object) {
    add_text(out, "%s: object %u%s%s\n", tl_layer_get(level, object->layer).name, object->id,
             *object->name ? ", " : "", object->name);
    add_text(out, "  at %g, %g", object->x, object->y);
    if (object->width != 0 || object->height != 0)
        add_text(out, ", size %g x %g", object->width, object->height);
    add_text(out, "\n");
    if (object->gid)
        describe_gid(out, level, object->gid);
    if (object->shape == TL_TEXT)
        add_text(out, "  text %s\n", tl_object_text(object).text);
    if (*object->template_path)
        add_text(out, "  template %s\n", object->template_path);
    describe_class(out, object->class_name, object->props);
}

/* ---- Picking ---- */

static double distance_to_edge(tl_point at, tl_point from, tl_point to) {
    double dx = to.x - from.x, dy = to.y - from.y, square = dx * dx + dy * dy;
    double along = square > 0 ? ((at.x - from.x) * dx + (at.y - from.y) * dy) / square : 0;
    along = fmin(fmax(along, 0), 1);
    return hypot(from.x + along * dx - at.x, from.y + along * dy - at.y);
}

/* Inside a shape that has an area, by the even-odd rule, or within `slack` of one that has none. */
static bool is_on_object(const tl_object *object, tl_point at, double slack) {
    tl_box box = tl_object_bounds(object, TL_WORLD);
    if (at.x < box.left - slack || at.x > box.right + slack || at.y < box.top - slack ||
        at.y > box.bottom + slack)
        return false;
    if (box.right - box.left < slack || box.bottom - box.top < slack)
        return true;
    uint32_t count = tl_object_outline(object, TL_WORLD, 0, NULL, 0);
    tl_point *points = checked_calloc(count, sizeof *points);
    tl_object_outline(object, TL_WORLD, 0, points, count);
    bool hit = false;
    for (uint32_t i = 0; i < count; i++) {
        tl_point from = points[i], to = points[(i + 1) % count];
        if (object->shape == TL_POLYLINE)
            hit |= i + 1 < count && distance_to_edge(at, from, to) <= slack;
        else if ((from.y > at.y) != (to.y > at.y))
            hit ^= at.x < from.x + (at.y - from.y) / (to.y - from.y) * (to.x - from.x);
    }
    free(points);
    return hit;
}

static void describe_objects_at(text *out, const tl_debug_pen *pen, tl_point at) {
    const tl_debug_overlay *lines = pen->overlay;
    tl_objects objects = tl_objects_in_layer(lines->level, pen->layer);
    for (uint32_t i = objects.count; i-- > 0;) {
        tl_object object = tl_object_at(&objects, i);
        if (object.visible && is_on_object(&object, at, SLACK / lines->view->zoom)) {
            describe_object(out, lines->level, &object);
            tl_debug_draw_object(pen, &object);
        }
    }
}

static void describe_cell(text *out, const tl_debug_pen *pen, tl_cell cell) {
    const tl_level *level = pen->overlay->level;
    uint32_t gid = tl_gid_at(level, pen->layer, cell.x, cell.y);
    if (!gid)
        return;
    tl_tile tile = tl_tile_of(level, gid);
    add_text(out, "%s: cell %d, %d\n", tl_layer_get(level, pen->layer).name, cell.x, cell.y);
    describe_gid(out, level, gid);
    describe_class(out, tile.class_name, tile.props);
    tl_debug_draw_cell(pen, cell);
}

static void describe_cells_at(text *out, const tl_debug_pen *pen, tl_point at) {
    const tl_debug_overlay *lines = pen->overlay;
    tl_cell own = tl_cell_at(lines->level, pen->layer, at);
    tl_cell drawn = cell_drawn_at(lines->level, lines->view, pen->layer, at);
    if (drawn.x != own.x || drawn.y != own.y)
        describe_cell(out, pen, drawn);
    describe_cell(out, pen, own);
}

void describe_point(text *out, const tl_debug_overlay *lines, tl_point screen) {
    const tl_level *level = lines->level;
    tl_transform placed = tl_map_to_world(level);
    tl_point at = tl_screen_to_world(level, lines->view, 0, screen);
    tl_cell cell = tl_cell_at(level, 0, at);
    /* Adding 0.0 turns -0 into 0. */
    add_text(out, "pixel %.0f, %.0f   cell %d, %d\n", floor(at.x - placed.x) + 0.0,
             floor(at.y - placed.y) + 0.0, cell.x, cell.y);
    for (tl_layer layer = tl_layer_count(level); layer > 0; layer--) {
        if (!tl_debug_layer_shows(level, lines->view, layer))
            continue;
        tl_debug_pen pen = tl_debug_pen_for(lines, layer, highlight);
        at = tl_screen_to_world(level, lines->view, layer, screen);
        describe_objects_at(out, &pen, at);
        describe_cells_at(out, &pen, at);
    }
}
