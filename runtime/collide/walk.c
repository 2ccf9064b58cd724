/* Hands out the shapes of regions: layer by layer, region by region, item by item.
 *
 * A tl_collider only points at its item's words. Its points are unpacked and taken to the world one
 * at a time, so a walk copies and allocates nothing.
 */
#include "internal.h"

#include <string.h>

static tl_point collider_layer_point(const tl_collider *collider, uint32_t index) {
    tl_point point;
    if (collider->kind == TL_COLLIDER_BOX) {
        const tl_point low = tl_i_item_point(collider->head, collider->words, 0);
        const tl_point high = tl_i_item_point(collider->head, collider->words, 1);
        const tl_box box = {low.x, low.y, high.x, high.y};
        point = tl_i_box_corner(&box, index);
    } else {
        point = tl_i_item_point(collider->head, collider->words, index);
    }
    point.x += collider->origin.x;
    point.y += collider->origin.y;
    return point;
}

tl_point tl_collider_point(const tl_collider *collider, uint32_t index) {
    const tl_transform *to_world = &collider->transform;
    const tl_point none = {0, 0};
    if (index >= collider->count)
        return none;
    /* A transform that mirrors would reverse the winding, so the order is reversed too. */
    if (to_world->xx * to_world->yy < to_world->xy * to_world->yx)
        index = collider->count - 1 - index;
    return tl_apply(to_world, collider_layer_point(collider, index));
}

tl_box tl_collider_bounds(const tl_collider *collider) {
    const uint32_t ghosts = collider->closed ? 0 : 1;
    const tl_point first = tl_collider_point(collider, ghosts);
    tl_box box = tl_i_box_around(&first, 1);
    for (uint32_t i = ghosts; i + ghosts < collider->count; i++)
        tl_i_enclose(&box, tl_collider_point(collider, i));
    return box;
}

/* Moves the walk to just before the first region of a layer that it is to visit. */
static void enter_walk_layer(tl_collider_walk *walk, tl_layer number) {
    const tl_level *level = walk->colliders->level;
    const tl_rect none = {0, 0, 0, 0};
    walk->collider.region.layer = number;
    walk->regions = none;
    if (!tl_i_collision_layer_of(walk->colliders, number)->traits)
        return;
    tl_rect cells = tl_i_all_cells();
    walk->collider.transform = tl_i_layer_to_world(level, number);
    if (walk->bounded && tl_i_layer(level, number)->kind == TL_TILE_LAYER) {
        const tl_transform to_layer = tl_i_invert(&walk->collider.transform);
        tl_i_solid_layer layer;
        tl_i_solid_layer_init(&layer, level, number, 0);
        const tl_box area = tl_i_apply_box(&to_layer, &walk->area);
        cells = tl_i_cells_reaching(&layer.grid, &layer.reach, &area);
    }
    walk->regions = tl_i_regions_of(cells, 0);
    walk->collider.region.x = walk->regions.x - 1;
    walk->collider.region.y = walk->regions.y;
}

tl_collider_walk tl_walk_colliders(const tl_colliders *colliders, tl_layer layer, uint32_t kinds,
                                   const tl_box *area) {
    tl_collider_walk walk;
    memset(&walk, 0, sizeof walk);
    walk.collider.class_name = walk.class_name = "";
    if (!colliders)
        return walk;
    walk.colliders = colliders;
    walk.kinds = kinds;
    walk.last_layer = layer ? layer : colliders->layers.count;
    walk.bounded = area != NULL;
    if (area)
        walk.area = *area;
    enter_walk_layer(&walk, layer);
    return walk;
}

tl_collider_walk tl_walk_region(const tl_colliders *colliders, tl_region region, uint32_t kinds) {
    tl_collider_walk walk = tl_walk_colliders(colliders, region.layer, kinds, NULL);
    const tl_rect one = {region.x, region.y, 1, 1};
    if (tl_i_collision_layer_of(colliders, region.layer)->of_objects && !region.x && !region.y)
        return walk;
    walk.last_layer = region.layer;
    walk.regions = tl_i_intersect(walk.regions, one);
    walk.collider.region.x = walk.regions.x - 1;
    walk.collider.region.y = walk.regions.y;
    return walk;
}

tl_region tl_object_region(tl_layer layer, uint32_t id) {
    const tl_cell at = tl_i_region_of_object(id);
    const tl_region region = {layer, at.x, at.y};
    return region;
}

/* What the points of a tile layer's region count from. */
static tl_point origin_of_region(const tl_level *level, tl_layer layer, tl_cell at) {
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    const tl_point zero = tl_i_solid_anchor(&grid, 0, 0);
    const tl_point first = tl_i_solid_anchor(&grid, at.x * TL_REGION_SIZE, at.y * TL_REGION_SIZE);
    return tl_i_point(first.x - zero.x, first.y - zero.y);
}

static bool enter_next_region(tl_collider_walk *walk) {
    const tl_level *level = walk->colliders->level;
    tl_collider *collider = &walk->collider;
    for (;; enter_walk_layer(walk, collider->region.layer + 1)) {
        const tl_i_collision_layer *state =
            tl_i_collision_layer_of(walk->colliders, collider->region.layer);
        tl_cell at = {collider->region.x + 1, collider->region.y};
        if (tl_i_seek_region(level->file, state, walk->regions, &at)) {
            const tl_i_items items = tl_i_region_items(level->file, state, at);
            collider->region.x = at.x;
            collider->region.y = at.y;
            walk->region_origin = state->of_objects
                                      ? tl_i_point(0, 0)
                                      : origin_of_region(level, collider->region.layer, at);
            walk->class_string = collider->owner = collider->object = 0;
            walk->class_name = "";
            walk->cursor = tl_i_cursor_at(items);
            return true;
        }
        if (collider->region.layer >= walk->last_layer)
            return false;
    }
}

/* The tl_collider_kind that an item is handed out as, or 0 if it is not. */
static uint32_t collider_kind_of(const tl_i_item *item) {
    switch (item->kind) {
    case TL_ITEM_BOX:
        return TL_COLLIDER_BOX;
    case TL_ITEM_POLYGON: /* a polyline's segments show only in outlines */
        return item->count >= 3 && item->count <= TL_I_POLYGON_POINTS ? TL_COLLIDER_POLYGON : 0;
    case TL_ITEM_OUTLINE:
        return item->count >= 4 ? TL_COLLIDER_OUTLINE : 0;
    case TL_ITEM_OCCLUDER:
        return item->count >= 4 ? TL_COLLIDER_OCCLUDER : 0;
    default:
        return 0;
    }
}

/* An outline of one tiny edge between its ghosts, where a loop just clips a corner of the region.
 * Physics engines refuse it, but joining needs it. */
static bool is_tiny_outline(const tl_i_item *item) {
    return item->count == 4 && tl_i_too_close(tl_i_item_point(item->head, item->points, 1),
                                              tl_i_item_point(item->head, item->points, 2));
}

/* The class of a spawned object need not be in the file. */
static void take_owner(tl_collider_walk *walk, uint32_t class_string, uint32_t owner) {
    const tl_level *level = walk->colliders->level;
    const uint32_t index = owner - 1;
    const bool is_spawned = owner && index >= TL_I_FIRST_SPAWNED;
    tl_i_object_state scratch;
    walk->class_string = class_string;
    walk->class_name = is_spawned ? tl_i_object(level, index, &scratch)->class_name
                                  : tl_i_class_name(level, class_string);
    walk->collider.owner = owner;
    walk->collider.object = is_spawned ? index : TL_RECORD(level->file, objects, index)->id;
}

/* Takes in an item, and says whether it is a shape of a kind that the walk wants. */
static bool walk_item(tl_collider_walk *walk, const tl_i_item *item) {
    tl_collider *collider = &walk->collider;
    if (item->kind == TL_ITEM_OWNER) {
        take_owner(walk, item->extra[0], item->extra[1]);
        return false;
    }
    const uint32_t kind = collider_kind_of(item);
    const bool convex = kind == TL_COLLIDER_BOX || kind == TL_COLLIDER_POLYGON;
    if (!(walk->kinds & kind) || (!convex && !walk->with_tiny_outlines && is_tiny_outline(item)))
        return false;
    collider->kind = (tl_collider_kind)kind;
    collider->class_string = kind == TL_COLLIDER_OCCLUDER ? 0 : walk->class_string;
    collider->class_name = kind == TL_COLLIDER_OCCLUDER ? "" : walk->class_name;
    collider->one_way = (item->head & TL_ITEM_ONE_WAY) != 0;
    collider->closed = convex || item->head & TL_ITEM_CLOSED;
    collider->count = kind == TL_COLLIDER_BOX ? 4 : item->count;
    collider->head = item->head;
    collider->words = item->points;
    collider->origin.x = walk->region_origin.x + walk->cursor.offset.x;
    collider->origin.y = walk->region_origin.y + walk->cursor.offset.y;
    return true;
}

bool tl_next_collider(tl_collider_walk *walk) {
    if (!walk->colliders)
        return false;
    do {
        tl_i_item item;
        while (tl_i_advance_cursor(walk->colliders->level->file, &walk->cursor, &item))
            if (walk_item(walk, &item))
                return true;
    } while (enter_next_region(walk));
    return false;
}
