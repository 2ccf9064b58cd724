/* The convex pieces that tiles and objects add to a layer. */
#include "internal.h"

#include <math.h>
#include <string.h>

tl_point tl_i_solid_anchor(const tl_i_grid *grid, int32_t x, int32_t y) {
    tl_point anchor = {x * grid->step_x, (y + 1.0) * grid->step_y};
    if (grid->orientation != TL_ORTHOGONAL)
        anchor = tl_i_anchor(grid, x, y);
    if (grid->orientation == TL_ISOMETRIC)
        anchor.x = ((double)x - y - 1) * grid->step_x + grid->origin_x;
    return anchor;
}

void tl_i_solid_layer_init(tl_i_solid_layer *layer, const tl_level *level, tl_layer number,
                           uint32_t traits) {
    tl_i_piece *cell = &layer->cell;
    layer->level = level;
    layer->record = tl_i_layer(level, number);
    layer->number = number;
    layer->traits = traits;
    layer->shadows = false;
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
    else if (!tl_i_settle_piece(cell))
        cell->count = 0;

    layer->reach = cell->bounds;
    const tl_collision_rule_record *rule = tl_i_rule(level->file, TL_RULE_MAPS, level->map_index);
    if (rule->traits & TL_TRAIT_SHAPED) {
        const float *reach = layer->record->reach;
        const double spill = 2 * rule->spill * tl_i_most(reach[2] - reach[0], reach[3] - reach[1]);
        tl_i_enclose(&layer->reach, tl_i_to_lattice(reach[0] - spill, reach[1] - spill));
        tl_i_enclose(&layer->reach, tl_i_to_lattice(reach[2] + spill, reach[3] + spill));
    }
}

static uint32_t inherit_traits(uint32_t traits, const tl_collision_rule_record *rule) {
    return (traits & ~(uint32_t)rule->given) | rule->traits;
}

/* A lone piece that is just the cell can merge as cheaply as a tile with no shapes. */
static bool shapes_fill_cell(const tl_i_solid_tile *solid, const tl_i_piece *cell) {
    const tl_point origin = {0, 0};
    tl_i_items items = solid->items;
    tl_i_piece piece;
    uint32_t shared = 0;
    if (!tl_i_next_piece(solid, &items, origin, &piece) || items.next != items.end ||
        piece.material != solid->material || piece.count != cell->count)
        return false;
    for (uint32_t i = 0; i < cell->count; i++)
        for (uint32_t j = 0; j < cell->count; j++)
            shared += tl_i_same_point(piece.points[i], cell->points[j]);
    return shared == cell->count;
}

void tl_i_solid_tile_init(tl_i_solid_tile *solid, const tl_i_solid_layer *layer, uint32_t gid,
                          const tl_object_record *object, const tl_collision_rule_record *rule) {
    const tl_level *level = layer->level;
    const tl_i_tile tile = tl_i_tile_of(level, gid);
    const tl_collision_rule_record *own =
        tl_i_rule(level->file, TL_RULE_TILE, tl_i_tile_index(level->file, &tile));
    uint32_t traits = TL_TRAIT_SOLID | TL_TRAIT_OCCLUDER | (layer->traits & TL_TRAIT_ONE_WAY);
    if (tile.tileset)
        traits = inherit_traits(traits, tl_i_rule(level->file, TL_RULE_TSET,
                                                  tl_i_tileset_ref(level, tile.tileset)->tileset));
    traits = inherit_traits(traits, own);
    if (rule)
        traits = inherit_traits(traits, rule);

    const bool own_shadow = layer->shadows && traits & TL_TRAIT_OWN_OCCLUDER;
    const bool shaped = own_shadow || traits & TL_TRAIT_SHAPED;
    const bool has_tile = (gid & TL_GID_MASK) != 0;
    memset(solid, 0, sizeof *solid);
    solid->gid = gid;
    if (!(traits & (layer->shadows ? TL_TRAIT_OCCLUDER : TL_TRAIT_SOLID)) ||
        (has_tile ? !shaped && layer->traits & TL_TRAIT_SHAPES_ONLY : !object))
        return;
    solid->material = TL_I_MATTER;
    if (!layer->shadows)
        solid->material = tl_i_item_material(traits & TL_TRAIT_ONE_WAY ? TL_ITEM_ONE_WAY : 0,
                                             object ? object->class_name : tile.record->class_name);
    if (shaped) {
        solid->kind = own_shadow ? TL_ITEM_OCCLUDER : TL_ITEM_POLYGON;
        solid->items = tl_i_file_items(level->file, own->items);
        solid->transform =
            object ? tl_i_object_tile(level, object, &tile)
                   : tl_i_fit_tile(level, &tile, gid, tl_i_cell_box(&tile, layer->record));
        solid->shadows = layer->shadows;
    }
    solid->fills = !shaped || (!object && shapes_fill_cell(solid, &layer->cell));
}

static void move_piece(tl_i_piece *piece, tl_point by) {
    for (uint32_t i = 0; i < piece->count; i++) {
        piece->points[i].x += by.x;
        piece->points[i].y += by.y;
    }
    piece->bounds.left += by.x;
    piece->bounds.right += by.x;
    piece->bounds.top += by.y;
    piece->bounds.bottom += by.y;
}

static void read_piece(const tl_i_item *item, tl_i_piece *piece) {
    memset(piece, 0, sizeof *piece);
    piece->count = item->count < TL_I_PIECE_POINTS ? item->count : (uint32_t)TL_I_PIECE_POINTS;
    for (uint32_t i = 0; i < piece->count; i++)
        piece->points[i] = tl_i_item_point(item->head, item->points, i);
}

bool tl_i_next_piece(const tl_i_solid_tile *solid, tl_i_items *items, tl_point anchor,
                     tl_i_piece *piece) {
    tl_i_item item;
    while (tl_i_next_item(items, &item)) {
        if (item.kind != solid->kind)
            continue;
        read_piece(&item, piece);
        for (uint32_t i = 0; i < piece->count; i++)
            piece->points[i] = tl_apply(&solid->transform, piece->points[i]);
        if (!tl_i_settle_piece(piece))
            continue;
        move_piece(piece, anchor);
        piece->material = solid->material | tl_i_item_material(solid->shadows ? 0 : item.head, 0);
        return true;
    }
    return false;
}

void tl_i_cell_piece(const tl_i_solid_layer *layer, tl_point anchor, uint32_t material,
                     tl_i_piece *piece) {
    *piece = layer->cell;
    piece->material = material;
    move_piece(piece, anchor);
}

/* ---- Visits ---- */

static bool visit_reaches(const tl_i_visit *visit, const tl_box *bounds) {
    /* The places of the visit's corner at which the two would touch. */
    const tl_box target = {bounds->left - visit->box.right, bounds->top - visit->box.bottom,
                           bounds->right - visit->box.left, bounds->bottom - visit->box.top};
    const double x = visit->motion.x, y = visit->motion.y;
    const tl_box path = {x < 0 ? x : 0, y < 0 ? y : 0, x > 0 ? x : 0, y > 0 ? y : 0};
    return tl_i_boxes_touch(&target, &path) &&
           fabs(x * (target.top + target.bottom) - y * (target.left + target.right)) <=
               fabs(x) * (target.bottom - target.top) + fabs(y) * (target.right - target.left);
}

static void visit_cell(tl_i_visit *visit, uint32_t gid) {
    const tl_i_solid_layer *layer = &visit->layer;
    const tl_point anchor = tl_i_solid_anchor(&layer->grid, visit->cell.x, visit->cell.y);
    const tl_box reach = {anchor.x + layer->reach.left, anchor.y + layer->reach.top,
                          anchor.x + layer->reach.right, anchor.y + layer->reach.bottom};
    tl_i_piece piece;
    if (!visit_reaches(visit, &reach))
        return;
    if (visit->tile.gid != gid)
        tl_i_solid_tile_init(&visit->tile, layer, gid, NULL, NULL);
    if (visit->tile.fills) {
        tl_i_cell_piece(layer, anchor, visit->tile.material, &piece);
        if (piece.count)
            visit->meet(visit, &piece);
        return;
    }
    for (tl_i_items items = visit->tile.items;
         tl_i_next_piece(&visit->tile, &items, anchor, &piece);)
        visit->meet(visit, &piece);
}

void tl_i_visit_cells(tl_i_visit *visit, tl_rect cells) {
    const tl_i_solid_layer *layer = &visit->layer;
    const tl_rect chunks = tl_i_chunks_of(cells);
    const bool few = chunks.width > 0 &&
                     (int64_t)chunks.width * chunks.height <= 4; /* so seeking would cost more */
    for (tl_cell at = {chunks.x, chunks.y};; at.x++) {
        if (few && at.x == chunks.x + chunks.width) {
            at.x = chunks.x;
            at.y++;
        }
        if (few ? at.y >= chunks.y + chunks.height
                : !tl_i_seek_chunk(layer->level, layer->number, chunks, &at))
            return;
        const tl_i_chunk chunk = tl_i_chunk_at(layer->level, layer->number, at.x, at.y);
        const tl_rect part = tl_i_part_in_chunk(cells, at.x, at.y);
        for (int32_t y = part.y; y < part.y + part.height; y++)
            for (int32_t x = part.x; x < part.x + part.width; x++) {
                const uint32_t gid = tl_i_chunk_gid(&chunk, tl_i_cell_index(x, y));
                if (!gid)
                    continue;
                visit->cell.x = x;
                visit->cell.y = y;
                visit_cell(visit, gid);
            }
    }
}

/* What Tiled hides is often just an invisible wall, and stays. */
bool tl_i_object_is_gone(const tl_level *level, uint32_t index) {
    return !(TL_RECORD(level->file, objects, index)->flags & TL_OBJECT_HIDDEN) &&
           !tl_i_object_visible(level, index);
}

/* An object layer's boxes and polygons come first, if it has any. */
static bool may_precede_solids(uint32_t kind) {
    return kind != TL_ITEM_OUTLINE && kind != TL_ITEM_SHADOW;
}

void tl_i_visit_objects(tl_i_visit *visit, const tl_i_collision_layer *state) {
    const tl_level *level = visit->layer.level;
    const tl_span baked = TL_SPAN(level->file, regions, state->baked);
    const bool shadows = visit->layer.shadows;
    tl_i_items items = tl_i_file_items(
        level->file, TL_RECORD(level->file, regions, baked.count ? baked.first : TL_I_NONE)->items);
    uint32_t class_name = 0, object = 0;
    tl_i_item item;
    tl_i_piece piece;
    while (tl_i_next_item(&items, &item) && (shadows || may_precede_solids(item.kind))) {
        if (item.kind == TL_ITEM_OWNER) {
            class_name = item.rest[0];
            object = item.rest[1];
            continue;
        }
        read_piece(&item, &piece);
        piece.bounds = tl_i_box_around(piece.points, piece.count);
        if (!visit_reaches(visit, &piece.bounds)) {
            if (item.kind == TL_ITEM_BOUNDS && item.rest[0] <= (size_t)(items.end - items.next))
                items.next += item.rest[0];
        } else if ((shadows ? item.kind == TL_ITEM_SHADOW : item.kind <= TL_ITEM_POLYGON) &&
                   !tl_i_object_is_gone(level, object - 1)) {
            if (item.kind == TL_ITEM_BOX) {
                for (piece.count = 0; piece.count < 4; piece.count++)
                    piece.points[piece.count] = tl_i_box_corner(&piece.bounds, piece.count);
            }
            piece.material = tl_i_item_material(item.head, class_name);
            piece.object = object;
            visit->meet(visit, &piece);
        }
    }
}
