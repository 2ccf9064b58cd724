/* Layers, cells and objects in the JSON dump. */
#include "dump/bounds.h"
#include "dump/json_parts.h"
#include "support/array.h"
#include "support/memory.h"
#include "support/table.h"

enum { CHUNK_SIDE = 16 };

/* A finite layer of more cells is written in chunks, so that the dump follows its content. */
#define MAX_PLAIN_CELLS (INT64_C(1) << 28)

/* ---- Cells. Areas here are as Tiled counts them: before the layer's shift. ---- */

static void put_data(json_dump *dump, tl_layer layer, tl_cell shift, tl_rect area) {
    const size_t width = (size_t)area.width;
    uint32_t *row = allocate_dirty(width, sizeof *row);
    begin_value(&dump->out, "data", '[');
    for (int32_t y = 0; width && y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++)
            row[x] = tl_gid_at(dump->level, layer, (int32_t)((int64_t)area.x + shift.x + x),
                               (int32_t)((int64_t)area.y + shift.y + y));
        put_row(&dump->out, row, width);
    }
    end_value(&dump->out, ']');
    discard(row, width * sizeof *row);
}

static int compare_corners(const void *first, const void *second) {
    const tl_cell *a = first, *b = second;
    return a->y != b->y ? COMPARE(a->y, b->y) : COMPARE(a->x, b->x);
}

/* The cell without its layer's shift, rounded down to a multiple of CHUNK_SIDE. */
static int32_t chunk_corner(int32_t cell, int32_t shift) {
    return (int32_t)(((uint32_t)cell - (uint32_t)shift) & ~(uint32_t)(CHUNK_SIDE - 1));
}

static void put_chunks(json_dump *dump, tl_layer layer, const tl_layer_info *info) {
    ARRAY(tl_cell) corners = {0};
    table seen = {0};
    tl_walk walk = tl_walk_cells(dump->level, layer, info->cells);
    while (tl_next_cell(&walk)) {
        const tl_cell corner = {chunk_corner(walk.x, info->shift.x),
                                chunk_corner(walk.y, info->shift.y)};
        bool added = false;
        table_put(&seen, &corner, sizeof corner, &added);
        if (added)
            ARRAY_ADD(corners, corner);
    }
    ARRAY_SORT(corners, compare_corners);

    begin_value(&dump->out, "chunks", '[');
    for (size_t i = 0; i < corners.count; i++) {
        const tl_rect area = {corners.items[i].x, corners.items[i].y, CHUNK_SIDE, CHUNK_SIDE};
        begin_value(&dump->out, NULL, '{');
        put_integer(&dump->out, "x", area.x);
        put_integer(&dump->out, "y", area.y);
        put_integer(&dump->out, "width", area.width);
        put_integer(&dump->out, "height", area.height);
        put_data(dump, layer, info->shift, area);
        end_value(&dump->out, '}');
    }
    end_value(&dump->out, ']');
}

/* Along one axis: the length from 0 that holds the map and the cells, or -1 if none does. */
static int64_t plain_length(int32_t declared, int32_t first, int32_t count, int32_t shift) {
    const int64_t start = (int64_t)first - shift, end = start + count;
    if (count <= 0)
        return declared;
    return start < 0 ? -1 : end > declared ? end : declared;
}

static void put_cells(json_dump *dump, tl_layer layer, const tl_layer_info *info) {
    const tl_map map = tl_map_of(dump->level);
    const tl_rect cells = info->cells;
    const int64_t width = plain_length(map.width, cells.x, cells.width, info->shift.x);
    const int64_t height = plain_length(map.height, cells.y, cells.height, info->shift.y);
    const bool plain = !map.infinite && width >= 0 && height >= 0 && width <= MAX_PLAIN_CELLS &&
                       height <= MAX_PLAIN_CELLS && width * height <= MAX_PLAIN_CELLS;
    if (info->tile_width != map.tile_width || info->tile_height != map.tile_height) {
        put_integer(&dump->out, "tilewidth", info->tile_width); /* LDtk's; Tiled ignores these */
        put_integer(&dump->out, "tileheight", info->tile_height);
    }
    put_integer(&dump->out, "width", plain ? width : map.width);
    put_integer(&dump->out, "height", plain ? height : map.height);
    if (plain)
        put_data(dump, layer, info->shift, (tl_rect){0, 0, (int32_t)width, (int32_t)height});
    else
        put_chunks(dump, layer, info);
}

/* ---- Objects ---- */

static void put_points(json_writer *out, const tl_object *object) {
    const uint32_t count = tl_object_outline(object, TL_LOCAL, 0, NULL, 0);
    tl_point *points = allocate(count, sizeof *points);
    tl_object_outline(object, TL_LOCAL, 0, points, count);
    begin_line(out, spell_shape(object->shape), '[');
    for (uint32_t i = 0; i < count; i++) {
        begin_value(out, NULL, '{');
        put_float(out, "x", points[i].x);
        put_float(out, "y", points[i].y);
        end_value(out, '}');
    }
    end_value(out, ']');
}

static void put_text(json_dump *dump, const tl_text *text) {
    json_writer *out = &dump->out;
    begin_value(out, "text", '{');
    put_string(out, "text", text->text);
    put_unless_empty(dump, "fontfamily", text->font);
    put_integer(out, "pixelsize", text->pixel_size);
    put_string(out, "color", spell_color(text->color).text);
    put_string(out, "halign", spell_text_align(text->horizontal, false));
    put_string(out, "valign", spell_text_align(text->vertical, true));
    put_bool(out, "kerning", text->style & TL_TEXT_KERNING);
    put_if_true(dump, "wrap", text->style & TL_TEXT_WRAP);
    put_if_true(dump, "bold", text->style & TL_TEXT_BOLD);
    put_if_true(dump, "italic", text->style & TL_TEXT_ITALIC);
    put_if_true(dump, "underline", text->style & TL_TEXT_UNDERLINE);
    put_if_true(dump, "strikeout", text->style & TL_TEXT_STRIKEOUT);
    end_value(out, '}');
}

static void put_shape(json_dump *dump, const tl_object *object) {
    const tl_shape shape = object->shape;
    if (object->gid)
        put_integer(&dump->out, "gid", object->gid);
    if (shape == TL_ELLIPSE || shape == TL_CAPSULE || shape == TL_POINT)
        put_bool(&dump->out, spell_shape(shape), true);
    if (shape == TL_POLYGON || shape == TL_POLYLINE)
        put_points(&dump->out, object);
    if (shape == TL_TEXT) {
        const tl_text text = tl_object_text(object);
        put_text(dump, &text);
    }
}

static void put_object(json_dump *dump, const tl_object *object) {
    json_writer *out = &dump->out;
    begin_value(out, NULL, '{');
    put_integer(out, "id", object->authored_id);
    put_string(out, "name", object->name);
    put_string(out, "type", object->class_name);
    put_float(out, "x", object->x);
    put_float(out, "y", object->y);
    put_float(out, "width", object->width);
    put_float(out, "height", object->height);
    put_float(out, "rotation", object->rotation);
    if (object->opacity != 1)
        put_float(out, "opacity", object->opacity);
    put_bool(out, "visible", object->visible);
    put_shape(dump, object);
    put_properties(dump, object->props);
    end_value(out, '}');
}

static void put_objects(json_dump *dump, const tl_layer_info *info, tl_objects objects) {
    put_string(&dump->out, "draworder", info->index_order ? "index" : "topdown");
    if (info->has_color)
        put_string(&dump->out, "color", spell_color(info->color).text);
    begin_value(&dump->out, "objects", '[');
    for (uint32_t i = 0; i < objects.count; i++) {
        const tl_object object = tl_object_at(&objects, i);
        put_object(dump, &object);
    }
    end_value(&dump->out, ']');
}

/* ---- Layers ---- */

static void put_appearance(json_writer *out, const tl_layer_info *info) {
    const tl_appearance *own = &info->own;
    put_bool(out, "visible", own->visible);
    put_float(out, "opacity", own->opacity);
    if (own->offset.x != 0 || own->offset.y != 0) {
        put_float(out, "offsetx", own->offset.x);
        put_float(out, "offsety", own->offset.y);
    }
    if (own->parallax.x != 1 || own->parallax.y != 1) {
        put_float(out, "parallaxx", own->parallax.x);
        put_float(out, "parallaxy", own->parallax.y);
    }
    if (info->has_tint)
        put_string(out, "tintcolor", spell_color(own->tint).text);
    if (info->blend != TL_BLEND_NORMAL)
        put_string(out, "mode", spell_blend(info->blend));
}

static void put_layer_basics(json_dump *dump, const tl_layer_info *info) {
    put_string(&dump->out, "type", spell_layer_kind(info->kind));
    if (info->id)
        put_integer(&dump->out, "id", info->id);
    put_string(&dump->out, "name", info->name);
    put_unless_empty(dump, "class", info->class_name);
    put_integer(&dump->out, "x", info->shift.x);
    put_integer(&dump->out, "y", info->shift.y);
    put_appearance(&dump->out, info);
    put_if_true(dump, "locked", info->locked);
    put_properties(dump, info->props);
}

static tl_layer put_members_of(json_dump *dump, tl_layer group);

/* Gives the layer that follows this one and its members. */
static tl_layer put_layer(json_dump *dump, tl_layer layer, const tl_layer_info *info) {
    tl_layer next = layer + 1;
    begin_value(&dump->out, NULL, '{');
    put_layer_basics(dump, info);
    if (info->kind == TL_TILE_LAYER) {
        put_cells(dump, layer, info);
    } else if (info->kind == TL_OBJECT_LAYER) {
        put_objects(dump, info, tl_objects_in_layer(dump->level, layer));
    } else if (info->kind == TL_IMAGE_LAYER) {
        put_image(dump, &info->image);
        put_if_true(dump, "repeatx", info->repeat_x);
        put_if_true(dump, "repeaty", info->repeat_y);
    } else {
        next = put_members_of(dump, layer);
    }
    end_value(&dump->out, '}');
    return next;
}

static tl_layer put_members_of(json_dump *dump, tl_layer group) {
    check_depth(dump->out.depth);
    begin_value(&dump->out, "layers", '[');
    tl_layer layer = group + 1;
    while (layer <= tl_layer_count(dump->level)) {
        const tl_layer_info info = tl_layer_get(dump->level, layer);
        if (group && info.parent != group)
            break;
        layer = put_layer(dump, layer, &info);
    }
    end_value(&dump->out, ']');
    return layer;
}

void put_layers(json_dump *dump) {
    put_members_of(dump, 0);
}

void put_tile_shapes(json_dump *dump, const tl_tile *tile) {
    const tl_layer_info info = tl_tile_shape_layer(tile);
    begin_value(&dump->out, "objectgroup", '{');
    put_layer_basics(dump, &info);
    put_objects(dump, &info, tl_tile_shapes(tile));
    end_value(&dump->out, '}');
}
