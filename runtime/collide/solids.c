/* Works out what a tile or object adds to a layer.
 *
 * The rules of its tileset, its tile and the object are laid over one another
 * (format/colliders.md). The result is nothing, the whole cell, or the tile's own shapes. The
 * compiler has cut those into convex polygons in the pixels of the image, so here they only need
 * flipping and moving.
 */
#include "solids.h"

#include <string.h>

tl_point tl_i_solid_anchor(const tl_i_grid *grid, int32_t x, int32_t y) {
    tl_point anchor = {x * grid->step_x, (y + 1.0) * grid->step_y};
    if (grid->orientation != TL_ORTHOGONAL)
        anchor = tl_i_anchor(grid, x, y);
    if (grid->orientation == TL_ISOMETRIC)
        anchor.x = ((double)x - y - 1) * grid->step_x + grid->origin_x;
    return anchor;
}

/* Widens a layer's reach for the shapes of the tiles that a map's rule sums up. */
static void make_room_for_shapes(tl_i_solid_layer *layer, const tl_collision_rule_record *rule) {
    if (!(rule->traits & TL_TRAIT_SHAPED))
        return;
    /* The left, top, right and bottom of the pictures, which shapes may spill over. */
    const float *reach = layer->record->reach;
    const double spill = 2 * rule->spill * tl_i_max(reach[2] - reach[0], reach[3] - reach[1]);
    tl_i_enclose(&layer->reach, tl_i_to_lattice(reach[0] - spill, reach[1] - spill));
    tl_i_enclose(&layer->reach, tl_i_to_lattice(reach[2] + spill, reach[3] + spill));
}

void tl_i_solid_layer_init(tl_i_solid_layer *layer, const tl_level *level, tl_layer number,
                           uint32_t traits) {
    tl_i_polygon *cell = &layer->cell;
    layer->level = level;
    layer->record = tl_i_layer(level, number);
    layer->number = number;
    layer->traits = traits;
    layer->occluders = false;
    layer->grid = tl_i_grid_of(level, number);

    const tl_point anchor = tl_i_solid_anchor(&layer->grid, 0, 0);
    memset(cell, 0, sizeof *cell);
    cell->count = tl_i_corners(&layer->grid, 0, 0, cell->points);
    for (uint32_t i = 0; i < cell->count; i++) {
        cell->points[i].x -= anchor.x;
        cell->points[i].y -= anchor.y;
    }
    if (layer->grid.orientation == TL_ORTHOGONAL)
        cell->bounds = tl_i_box_around(cell->points, cell->count);
    else if (!tl_i_normalize_polygon(cell))
        cell->count = 0;

    layer->reach = cell->bounds;
    make_room_for_shapes(layer, tl_i_rule(level->file, TL_RULE_MAPS, level->map_index));
    /* An edit may bring in a base's file-wide tiles, which the rule of each of its maps covers. */
    if (level->file->base && level->overlay)
        make_room_for_shapes(layer, tl_i_rule(level->file->base, TL_RULE_MAPS, 0));
}

/* A base's strings are numbered on from the end of those of the level's own file. */
static uint32_t class_of_solid_tile(const tl_level *level, const tl_i_tile *tile) {
    const uint32_t name = tile->record->class_name;
    return name && tile->file != level->file ? TL_COUNT(level->file, strings) + name : name;
}

const char *tl_i_class_name(const tl_level *level, uint32_t class_name) {
    const tl_file *file = level->file;
    const uint32_t own_size = TL_COUNT(file, strings);
    return file->base && class_name >= own_size ? tl_i_string(file->base, class_name - own_size)
                                                : tl_i_string(file, class_name);
}

uint32_t tl_i_tile_index(const tl_file *file, const tl_i_tile *tile) {
    const tl_i_section *tiles = &file->sections[tl_i_section_tiles];
    if ((const void *)tile->record == (const void *)tl_i_zeros)
        return TL_I_NONE;
    return (uint32_t)((const uint8_t *)tile->record - tiles->bytes) / tiles->stride;
}

static uint32_t inherit_traits(uint32_t traits, const tl_collision_rule_record *rule) {
    return (traits & ~(uint32_t)rule->given) | rule->traits;
}

/* A lone polygon that is just the cell can merge as cheaply as a tile with no shapes. */
static bool shapes_fill_cell(const tl_i_solid_tile *solid, const tl_i_polygon *cell) {
    const tl_point origin = {0, 0};
    tl_i_items items = solid->items;
    tl_i_polygon polygon;
    uint32_t shared = 0;
    if (!tl_i_next_polygon(solid, &items, origin, &polygon) || items.next != items.end ||
        polygon.material != solid->material || polygon.count != cell->count)
        return false;
    for (uint32_t i = 0; i < cell->count; i++)
        for (uint32_t j = 0; j < cell->count; j++)
            shared += tl_i_same_point(polygon.points[i], cell->points[j]);
    return shared == cell->count;
}

void tl_i_solid_tile_init(tl_i_solid_tile *solid, const tl_i_solid_layer *layer, uint32_t gid,
                          const tl_object_record *object, const tl_collision_rule_record *rule) {
    const tl_level *level = layer->level;
    tl_i_tile tile = tl_i_tile_of(level, gid);
    const tl_file *file = tile.file; /* the base, for one of its images */
    const tl_collision_rule_record *own =
        tl_i_rule(file, TL_RULE_TILE, tl_i_tile_index(file, &tile));
    uint32_t traits = TL_TRAIT_SOLID | TL_TRAIT_OCCLUDER | (layer->traits & TL_TRAIT_ONE_WAY);
    if (tile.tileset)
        traits = inherit_traits(
            traits, tl_i_rule(file, TL_RULE_TSET, tl_i_tileset_ref(level, tile.tileset)->tileset));
    traits = inherit_traits(traits, own);
    if (rule)
        traits = inherit_traits(traits, rule);

    const bool own_shadow = layer->occluders && traits & TL_TRAIT_OWN_OCCLUDER;
    const bool shaped = own_shadow || traits & TL_TRAIT_SHAPED;
    const uint32_t tile_class = class_of_solid_tile(level, &tile);
    const bool has_tile = (gid & TL_GID_MASK) != 0;
    memset(solid, 0, sizeof *solid);
    solid->gid = gid;
    if (!(traits & (layer->occluders ? TL_TRAIT_OCCLUDER : TL_TRAIT_SOLID)))
        return;
    if (!has_tile && !object) /* an empty cell */
        return;
    if (has_tile && !shaped && layer->traits & TL_TRAIT_SHAPES_ONLY)
        return;
    solid->material = TL_I_PLAIN_MATERIAL;
    if (!layer->occluders)
        solid->material = tl_i_material(object ? object->class_name : tile_class,
                                        (traits & TL_TRAIT_ONE_WAY) != 0);
    if (shaped) {
        solid->kind = own_shadow ? TL_ITEM_OCCLUDER : TL_ITEM_POLYGON;
        solid->items = tl_i_file_items(file, own->items);
        solid->transform =
            object ? tl_i_object_tile(level, object, &tile)
                   : tl_i_fit_tile(level, &tile, gid, tl_i_cell_box(&tile, layer->record));
        solid->is_occluder = layer->occluders;
    }
    solid->fills_cell = !shaped || (!object && shapes_fill_cell(solid, &layer->cell));
}

static void move_polygon(tl_i_polygon *polygon, tl_point by) {
    for (uint32_t i = 0; i < polygon->count; i++) {
        polygon->points[i].x += by.x;
        polygon->points[i].y += by.y;
    }
    polygon->bounds = tl_i_moved_box(&polygon->bounds, by);
}

void tl_i_read_polygon(const tl_i_item *item, tl_i_polygon *polygon) {
    memset(polygon, 0, sizeof *polygon);
    polygon->count =
        item->count < TL_I_POLYGON_POINTS ? item->count : (uint32_t)TL_I_POLYGON_POINTS;
    for (uint32_t i = 0; i < polygon->count; i++)
        polygon->points[i] = tl_i_item_point(item->head, item->points, i);
}

bool tl_i_next_polygon(const tl_i_solid_tile *solid, tl_i_items *items, tl_point anchor,
                       tl_i_polygon *polygon) {
    tl_i_item item;
    while (tl_i_next_item(items, &item)) {
        if (item.kind != solid->kind)
            continue;
        tl_i_read_polygon(&item, polygon);
        for (uint32_t i = 0; i < polygon->count; i++)
            polygon->points[i] = tl_apply(&solid->transform, polygon->points[i]);
        if (!tl_i_normalize_polygon(polygon))
            continue;
        move_polygon(polygon, anchor);
        polygon->material = solid->material;
        if (item.head & TL_ITEM_ONE_WAY && !solid->is_occluder)
            polygon->material |= TL_I_MATERIAL_ONE_WAY;
        return true;
    }
    return false;
}

void tl_i_cell_polygon(const tl_i_solid_layer *layer, tl_point anchor, uint32_t material,
                       tl_i_polygon *polygon) {
    *polygon = layer->cell;
    polygon->material = material;
    move_polygon(polygon, anchor);
}
