/* Makes a level from code: opens one of the file's maps, and keeps only its tilesets. */
#include "internal.h"

#include <string.h>

static bool is_sound_desc(const tl_level_desc *desc) {
    return (uint32_t)desc->orientation <= TL_OBLIQUE &&
           (uint32_t)desc->render_order <= TL_LEFT_UP && (uint32_t)desc->width <= TL_CELL_LIMIT &&
           (uint32_t)desc->height <= TL_CELL_LIMIT && !desc->width == !desc->height &&
           desc->tile_width >= 0 && desc->tile_height >= 0 && desc->hex_side >= 0;
}

tl_level *tl_level_create(const tl_file *file, const tl_level_desc *desc, tl_error *error) {
    if (!desc || !is_sound_desc(desc)) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "a level's size or orientation is out of range", NULL);
        return NULL;
    }
    tl_level *level = tl_level_open(file, desc->map, error);
    if (!level)
        return NULL;
    const tl_map_record source = level->map;
    tl_map_record *map = &level->map;
    memset(map, 0, sizeof *map);
    map->name = source.name;
    map->tilesets = source.tilesets;
    map->tileset_names = source.tileset_names;
    map->blocks = source.blocks;
    map->orientation = (uint8_t)desc->orientation;
    map->render_order = (uint8_t)desc->render_order;
    map->flags =
        (uint16_t)((desc->width ? 0 : TL_MAP_INFINITE) | (desc->stagger_x ? TL_MAP_STAGGER_X : 0) |
                   (desc->stagger_even ? TL_MAP_STAGGER_EVEN : 0));
    map->width = desc->width;
    map->height = desc->height;
    map->tile_width = desc->tile_width ? desc->tile_width : source.tile_width;
    map->tile_height = desc->tile_height ? desc->tile_height : source.tile_height;
    map->hex_side = desc->hex_side;
    map->skew_x = desc->skew_x;
    map->skew_y = desc->skew_y;
    level->layer_count = 0;
    level->made_from_code = true;

    const tl_box bounds = tl_i_map_bounds(level);
    map->left = (float)bounds.left;
    map->top = (float)bounds.top;
    map->right = (float)bounds.right;
    map->bottom = (float)bounds.bottom;
    return level;
}
