/* Tilesets, tiles and Wang sets in the JSON dump. */
#include "dump/bounds.h"
#include "dump/json_parts.h"
#include "support/array.h"

#include "tiledc/terrain.h"

static void put_animation(json_dump *dump, const tl_tile *tile) {
    begin_value(&dump->out, "animation", '[');
    for (uint32_t i = 0; i < tile->frame_count; i++) {
        const tl_frame frame = tl_frame_at(tile, i);
        begin_line(&dump->out, NULL, '{');
        put_integer(&dump->out, "tileid", frame.id);
        put_integer(&dump->out, "duration", frame.duration);
        end_value(&dump->out, '}');
    }
    end_value(&dump->out, ']');
}

static void put_tile_image(json_dump *dump, const tl_tile *tile) {
    const tl_rect part = tile->source;
    put_image(dump, &tile->image);
    if (part.x || part.y || part.width != tile->image.width || part.height != tile->image.height) {
        put_integer(&dump->out, "x", part.x);
        put_integer(&dump->out, "y", part.y);
        put_integer(&dump->out, "width", part.width);
        put_integer(&dump->out, "height", part.height);
    }
}

static void put_tile(json_dump *dump, const tl_tileset *set, const tl_tile *tile) {
    begin_value(&dump->out, NULL, '{');
    put_integer(&dump->out, "id", tile->id);
    put_unless_empty(dump, "type", tile->class_name);
    if (set->collection || *tile->image.path)
        put_tile_image(dump, tile);
    if (tile->probability != 1)
        put_float(&dump->out, "probability", tile->probability);
    put_properties(dump, tile->props);
    if (tile->frame_count)
        put_animation(dump, tile);
    if (tile->has_shapes)
        put_tile_shapes(dump, tile);
    end_value(&dump->out, '}');
}

static bool is_plain(const tl_tile *tile) {
    return !*tile->class_name && !tile->props.count && tile->probability == 1 &&
           !tile->frame_count && !tile->has_shapes && !*tile->image.path;
}

static void put_tiles(json_dump *dump, const tl_tileset *set) {
    check_tiles(set);
    begin_value(&dump->out, "tiles", '[');
    for (uint32_t i = 0; i < set->tile_count; i++) {
        const tl_tile tile = tl_tile_at(dump->level, set->number, i);
        if (tile.tileset && (set->collection || !is_plain(&tile)))
            put_tile(dump, set, &tile);
    }
    end_value(&dump->out, ']');
}

static void put_wang_color(json_dump *dump, const tl_wang_color *color) {
    begin_line(&dump->out, NULL, '{');
    put_string(&dump->out, "name", color->name);
    put_unless_empty(dump, "class", color->class_name);
    put_string(&dump->out, "color", spell_color(color->color).text);
    put_integer(&dump->out, "tile", color->tile);
    put_float(&dump->out, "probability", color->probability);
    put_properties(dump, color->props);
    end_value(&dump->out, '}');
}

static void put_wang_tile(json_writer *out, const tl_wang_tile *tile) {
    begin_line(out, NULL, '{');
    put_integer(out, "tileid", tile->id);
    begin_value(out, "wangid", '[');
    for (size_t i = 0; i < LENGTH(tile->colors); i++)
        put_integer(out, NULL, tile->colors[i]);
    end_value(out, ']');
    end_value(out, '}');
}

static void put_wang_set(json_dump *dump, const tl_wang_set *set) {
    json_writer *out = &dump->out;
    begin_value(out, NULL, '{');
    put_string(out, "name", set->name);
    put_unless_empty(dump, "class", set->class_name);
    put_string(out, "type", spell_wang_type(set->type));
    put_integer(out, "tile", set->tile);
    put_properties(dump, set->props);
    begin_value(out, "colors", '[');
    for (uint32_t i = 0; i < set->color_count; i++) {
        const tl_wang_color color = tl_wang_color_get(set, i + 1);
        put_wang_color(dump, &color);
    }
    end_value(out, ']');
    begin_value(out, "wangtiles", '[');
    for (uint32_t i = 0; i < set->tile_count; i++) {
        const tl_wang_tile tile = tl_wang_tile_at(set, i);
        put_wang_tile(out, &tile);
    }
    end_value(out, ']');
    end_value(out, '}');
}

static void put_wang_sets(json_dump *dump, const tl_tileset *set) {
    begin_value(&dump->out, "wangsets", '[');
    for (uint32_t i = 0; i < set->wang_set_count; i++) {
        const tl_wang_set wang_set = tl_wang_set_at(dump->level, set->number, i);
        put_wang_set(dump, &wang_set);
    }
    end_value(&dump->out, ']');
}

static void put_transformations(json_writer *out, uint32_t allowed) {
    begin_line(out, "transformations", '{');
    put_bool(out, "hflip", allowed & TL_MAY_FLIP_HORIZONTALLY);
    put_bool(out, "vflip", allowed & TL_MAY_FLIP_VERTICALLY);
    put_bool(out, "rotate", allowed & TL_MAY_ROTATE);
    put_bool(out, "preferuntransformed", allowed & TL_PREFER_UNTRANSFORMED);
    end_value(out, '}');
}

static void put_drawing(json_writer *out, const tl_tileset *set) {
    if (set->alignment != TL_ALIGN_UNSPECIFIED)
        put_string(out, "objectalignment", spell_alignment(set->alignment));
    if (set->grid_sized)
        put_string(out, "tilerendersize", "grid");
    if (set->keep_aspect)
        put_string(out, "fillmode", "preserve-aspect-fit");
    if (set->has_background)
        put_string(out, "backgroundcolor", spell_color(set->background).text);
    if (set->offset_x || set->offset_y) {
        begin_line(out, "tileoffset", '{');
        put_integer(out, "x", set->offset_x);
        put_integer(out, "y", set->offset_y);
        end_value(out, '}');
    }
    if (set->isometric_grid || (set->grid_width && set->grid_width != set->tile_width) ||
        (set->grid_height && set->grid_height != set->tile_height)) {
        begin_line(out, "grid", '{');
        put_string(out, "orientation", set->isometric_grid ? "isometric" : "orthogonal");
        put_integer(out, "width", set->grid_width);
        put_integer(out, "height", set->grid_height);
        end_value(out, '}');
    }
}

static void put_tileset(json_dump *dump, const tl_tileset *set) {
    json_writer *out = &dump->out;
    begin_value(out, NULL, '{');
    put_integer(out, "firstgid", set->first_gid);
    put_string(out, "name", set->name);
    put_unless_empty(dump, "class", set->class_name);
    put_integer(out, "tilewidth", set->tile_width);
    put_integer(out, "tileheight", set->tile_height);
    put_integer(out, "margin", set->margin);
    put_integer(out, "spacing", set->spacing);
    put_integer(out, "columns", set->columns);
    put_integer(out, "tilecount", set->tile_count);
    put_image(dump, &set->image);
    put_drawing(out, set);
    if (set->transformations)
        put_transformations(out, set->transformations);
    put_properties(dump, set->props);
    put_tiles(dump, set);
    if (set->wang_set_count)
        put_wang_sets(dump, set);
    end_value(out, '}');
}

void put_tilesets(json_dump *dump) {
    begin_value(&dump->out, "tilesets", '[');
    for (uint32_t i = 0; i < tl_tileset_count(dump->level); i++) {
        const tl_tileset set = tl_tileset_get(dump->level, i + 1);
        if (!set.generated) /* compiling the dump makes it again */
            put_tileset(dump, &set);
    }
    end_value(&dump->out, ']');
}
