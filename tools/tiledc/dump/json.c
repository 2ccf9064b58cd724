/* The top of the JSON dump: a map's own fields. Its tilesets, layers and properties are in the
 * other json_ files. All of them read the level through the runtime's public calls. */
#include "dump/json.h"

#include "dump/json_parts.h"
#include "support/paths.h"

static void put_grid(json_writer *out, const tl_map *map) {
    put_string(out, "orientation", spell_orientation(map->orientation));
    put_string(out, "renderorder", spell_render_order(map->render_order));
    put_integer(out, "width", map->width);
    put_integer(out, "height", map->height);
    put_integer(out, "tilewidth", map->tile_width);
    put_integer(out, "tileheight", map->tile_height);
    put_bool(out, "infinite", map->infinite);
    if (map->orientation == TL_HEXAGONAL)
        put_integer(out, "hexsidelength", map->hex_side);
    if (map->orientation == TL_HEXAGONAL || map->orientation == TL_STAGGERED) {
        put_string(out, "staggeraxis", map->stagger_x ? "x" : "y");
        put_string(out, "staggerindex", map->stagger_even ? "even" : "odd");
    }
    if (map->skew_x || map->skew_y) {
        put_integer(out, "skewx", map->skew_x);
        put_integer(out, "skewy", map->skew_y);
    }
}

static void put_next_ids(json_writer *out, const tl_level *level) {
    uint32_t last_layer = 0, last_object = 0;
    for (tl_layer layer = tl_layer_count(level); layer > 0; layer--) {
        const uint32_t id = tl_layer_get(level, layer).id;
        last_layer = id > last_layer ? id : last_layer;
    }
    const tl_objects objects = tl_all_objects(level);
    for (uint32_t i = 0; i < objects.count; i++) {
        const uint32_t id = tl_object_at(&objects, i).authored_id;
        last_object = id > last_object ? id : last_object;
    }
    put_integer(out, "nextlayerid", (int64_t)last_layer + 1);
    put_integer(out, "nextobjectid", (int64_t)last_object + 1);
}

void dump_json(const tl_level *level, FILE *stream) {
    const tl_map map = tl_map_of(level);
    json_dump dump = {{.stream = stream}, level, path_folder(map.name)};
    json_writer *out = &dump.out;
    begin_value(out, NULL, '{');
    put_string(out, "type", "map");
    put_string(out, "version", "1.10");
    /* Tiled ignores this. It tells our reader that inheritance has been applied already. */
    begin_line(out, "editorsettings", '{');
    put_string(out, "resolvedby", "tiledc");
    end_value(out, '}');
    put_unless_empty(&dump, "class", map.class_name);
    put_grid(out, &map);
    if (map.parallax_origin.x != 0 || map.parallax_origin.y != 0) {
        put_float(out, "parallaxoriginx", map.parallax_origin.x);
        put_float(out, "parallaxoriginy", map.parallax_origin.y);
    }
    if (map.has_background)
        put_string(out, "backgroundcolor", spell_color(map.background).text);
    put_next_ids(out, level);
    put_properties(&dump, map.props);
    put_tilesets(&dump);
    put_layers(&dump);
    end_value(out, '}');
}
