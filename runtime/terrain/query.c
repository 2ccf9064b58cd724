/* Reads terrain back from the tiles of a layer. */
#include "internal.h"

static uint32_t masked_gid_terrain(const tl_rules *rules, uint32_t gid) {
    bool found = false;
    /* Corner16's first tile shows none of its terrain. */
    const uint32_t first = rules->scheme == TL_SCHEME_CORNER16 ? 1 : 0;
    for (uint32_t i = first; i < tl_i_scheme_size(rules->scheme); i++)
        found |= rules->gids[i] == gid;
    for (uint32_t i = 0; i < rules->variant_count; i++)
        found |= rules->variants[i].gid == gid && rules->variants[i].mask >= first;
    return gid && found ? rules->terrain : 0;
}

uint32_t tl_i_gid_terrain(const tl_i_tiler *tiler, uint32_t gid) {
    tl_i_pattern pattern;
    if (tiler->rules->scheme != TL_SCHEME_WANG)
        return masked_gid_terrain(tiler->rules, gid);
    if (!tl_i_gid_pattern(tiler, gid, &pattern))
        return 0;

    /* Under inset rules no colour is counted, and a tile with none is a lone cell of terrain 1. */
    uint32_t best = tiler->inset ? 1 : 0, best_count = 0;
    for (uint32_t slot = 0; slot < 8; slot++) {
        if (!tl_i_has_slot(tiler->slots, slot))
            continue;
        const uint32_t color = tl_i_slot_color(pattern, slot);
        const tl_i_pattern plain = color * (tl_i_pattern)TL_I_EACH_SLOT & tiler->mask;
        const uint32_t count = tiler->inset ? 0 : 8 - tl_i_pattern_distance(pattern, plain);
        if (count > best_count || (count == best_count && color > best)) {
            best = color;
            best_count = count;
        }
    }
    return best;
}

tl_point tl_i_neighbor_offset(const tl_i_grid *grid, tl_layout layout, tl_cell cell,
                              uint32_t slot) {
    const tl_cell next = tl_i_beyond(layout, cell, slot);
    const tl_point from = tl_i_center(grid, cell.x, cell.y), to = tl_i_center(grid, next.x, next.y);
    const tl_point offset = {to.x - from.x, to.y - from.y};
    return offset;
}

tl_i_spot tl_i_nearest_spot(const tl_i_tiler *tiler, const tl_level *level, tl_layer layer,
                            tl_point world) {
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    const tl_point point = tl_i_point_in_layer(level, layer, world);
    tl_i_spot spot = {tl_i_cell_at(&grid, point), 0};

    /* Measure in steps of the square grid, so that stretched cells divide as regular ones do. */
    const uint32_t turn = tiler->layout == TL_LAYOUT_COMPASS ? 1 : 0;
    const tl_point center = tl_i_center(&grid, spot.cell.x, spot.cell.y);
    const tl_point right = tl_i_neighbor_offset(&grid, tiler->layout, spot.cell, TL_I_RIGHT + turn);
    const tl_point down = tl_i_neighbor_offset(&grid, tiler->layout, spot.cell, TL_I_BOTTOM + turn);
    const tl_transform from_steps = {right.x, right.y, down.x, down.y, center.x, center.y};
    const tl_transform to_steps = tl_i_invert(&from_steps);
    const tl_point steps = tl_apply(&to_steps, point);
    /* Between hexagons the two steps meet at 60 or 120 degrees. This is twice that cosine. */
    double lean = 0;
    if (tl_i_is_hexagon(tiler->shape))
        lean = tiler->shape == TL_SHAPE_HEX_ROWS ? 1 : -1;

    double least = -1;
    for (uint32_t slot = 0; slot < 8; slot++) {
        const int8_t *step = tl_i_slot_steps[(slot - turn) % 8];
        const double x = steps.x - step[0] / 2.0;
        const double y = steps.y - step[1] / 2.0;
        const double distance = x * x + y * y + lean * x * y;
        if (tl_i_has_slot(tiler->slots, slot) && (least < 0 || distance < least)) {
            least = distance;
            spot.slot = slot;
        }
    }
    return spot;
}

tl_rect tl_i_terrain_bounds(const tl_level *level, tl_layer layer) {
    const tl_layer_record *record = tl_i_layer(level, layer);
    const tl_map_record *map = &level->map;
    const tl_rect declared = {record->x, record->y, map->width, map->height};
    const bool own_grid =
        record->tile_width != map->tile_width || record->tile_height != map->tile_height;
    return map->flags & TL_MAP_INFINITE || own_grid ? tl_i_all_cells()
                                                    : tl_i_grow_rect(declared, 0);
}

tl_terrain tl_i_window_around(tl_rect tiles, tl_rect bounds, uint8_t *values) {
    tl_terrain window;
    memset(&window, 0, sizeof window);
    window.area = tl_i_intersect(tl_i_grow_rect(tiles, TL_I_NEIGHBOR_REACH), bounds);
    window.values = values;
    memset(values, 0, (size_t)window.area.width * (size_t)window.area.height);
    return window;
}

uint32_t tl_terrain_of_cell(const tl_level *level, tl_layer layer, const tl_rules *rules, int32_t x,
                            int32_t y) {
    if (!level)
        return 0;
    tl_i_tiler tiler;
    return tl_i_prepare_rules(&tiler, rules, level)
               ? tl_i_gid_terrain(&tiler, tl_gid_at(level, layer, x, y))
               : 0;
}

uint32_t tl_terrain_at(const tl_level *level, tl_layer layer, const tl_rules *rules,
                       tl_point world) {
    if (!level)
        return 0;
    tl_i_tiler tiler;
    if (!tl_i_prepare_rules(&tiler, rules, level))
        return 0;
    const tl_i_spot spot = tl_i_nearest_spot(&tiler, level, layer, world);
    const uint32_t gid = tl_gid_at(level, layer, spot.cell.x, spot.cell.y);
    if (tl_i_by_whole_cells(&tiler))
        return tl_i_gid_terrain(&tiler, gid);
    tl_i_pattern pattern;
    tl_i_gid_pattern(&tiler, gid, &pattern);
    return tl_i_slot_color(pattern, spot.slot);
}

bool tl_read_terrain(const tl_level *level, tl_layer layer, const tl_rules *rules, tl_rect area,
                     uint8_t *values) {
    if (!level)
        return false;
    tl_i_tiler tiler;
    if (!tl_i_prepare_rules(&tiler, rules, level) || rules->scheme != TL_SCHEME_WANG)
        return false;
    if (area.width <= 0 || area.height <= 0)
        return true;
    memset(values, 0, (size_t)area.width * (size_t)area.height * 8);
    for (tl_walk walk = tl_walk_cells(level, layer, area); tl_next_cell(&walk);) {
        tl_i_pattern pattern;
        tl_i_gid_pattern(&tiler, walk.gid, &pattern);
        memcpy(values + tl_i_rect_index(area, walk.x, walk.y) * 8, &pattern, sizeof pattern);
    }
    return true;
}
