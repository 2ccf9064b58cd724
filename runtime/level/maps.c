/* What a file says about its maps. */
#include "internal.h"

static tl_box map_world_bounds(const tl_map_record *record) {
    const double x = record->world_x, y = record->world_y;
    const tl_box box = {x + record->left, y + record->top, x + record->right, y + record->bottom};
    return box;
}

static tl_map map_describe(const tl_file *file, const tl_map_record *record) {
    tl_map map;
    map.name = tl_i_string(file, record->name);
    map.class_name = tl_i_string(file, record->class_name);
    map.props = tl_i_props(file, record->properties);
    map.orientation = TL_I_ENUM(tl_orientation, record->orientation, TL_OBLIQUE);
    map.render_order = TL_I_ENUM(tl_render_order, record->render_order, TL_LEFT_UP);
    map.width = record->width;
    map.height = record->height;
    map.tile_width = record->tile_width;
    map.tile_height = record->tile_height;
    map.hex_side = record->hex_side;
    map.skew_x = record->skew_x;
    map.skew_y = record->skew_y;
    map.infinite = record->flags & TL_MAP_INFINITE;
    map.stagger_x = record->flags & TL_MAP_STAGGER_X;
    map.stagger_even = record->flags & TL_MAP_STAGGER_EVEN;
    map.has_background = record->flags & TL_MAP_HAS_BACKGROUND;
    map.background = tl_i_color(record->background);
    map.parallax_origin.x = record->parallax_x;
    map.parallax_origin.y = record->parallax_y;
    map.world_position.x = record->world_x;
    map.world_position.y = record->world_y;
    map.world_bounds = map_world_bounds(record);
    return map;
}

tl_map tl_map_of(const tl_level *level) {
    return map_describe(level->file, &level->map);
}

uint32_t tl_map_count(const tl_file *file) {
    return TL_COUNT(file, maps);
}

tl_map tl_map_at(const tl_file *file, uint32_t index) {
    return map_describe(file, TL_RECORD(file, maps, index));
}

static bool map_meets(double start, double end, double low, double high) {
    return low < end && (start < high || start <= low);
}

uint32_t tl_maps_touching(const tl_file *file, tl_box box, uint32_t *indices, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < TL_COUNT(file, maps); i++) {
        const tl_box bounds = map_world_bounds(TL_RECORD(file, maps, i));
        if (map_meets(bounds.left, bounds.right, box.left, box.right) &&
            map_meets(bounds.top, bounds.bottom, box.top, box.bottom) && count++ < capacity)
            indices[count - 1] = i;
    }
    return count;
}
