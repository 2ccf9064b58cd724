/* Finds the polygons of an object layer near a moving box, whatever the game has done to it.
 *
 * The compiler has baked the polygons of the objects as they are in the file. They lie inside
 * nested items of bounds, a bounding volume hierarchy in preorder, whose branches are skipped if
 * the box misses them. Those of an object that is not in place are passed over.
 *
 * Any object without baked polygons is found through the level's R-trees, and is cut up on the spot
 * (convex.h). So nothing is kept that an edit, a snapshot or a load could leave out of date.
 */
#include "../level/search.h"
#include "convex.h"
#include "solids.h"

#include <string.h>

static bool has_compiled_shape(const tl_i_object_state *state, const tl_object_record *compiled) {
    const tl_object_record *record = &state->record;
    return record->x == compiled->x && record->y == compiled->y &&
           record->width == compiled->width && record->height == compiled->height &&
           record->rotation == compiled->rotation && record->gid == compiled->gid &&
           record->shape == compiled->shape && state->stretch_x == 1 && state->stretch_y == 1;
}

static bool has_compiled_rule(const tl_level *level, uint32_t index) {
    const tl_props props =
        tl_i_props(level->file, TL_RECORD(level->file, objects, index)->properties);
    const tl_collision_rule_record was = tl_i_object_rule(props);
    const tl_collision_rule_record is = tl_i_object_rule(tl_i_owned_props(level, index, props));
    return is.traits == was.traits && is.given == was.given;
}

tl_i_standing tl_i_standing_of(const tl_level *level, uint32_t index) {
    if (index != TL_I_NONE && !tl_i_object_is_changed(level, index))
        return TL_I_IN_PLACE;
    tl_i_object_state scratch;
    const tl_i_object_state *state = tl_i_object(level, index, &scratch);
    if (!state->exists || !state->solid)
        return TL_I_ABSENT;
    const bool in_place = index < TL_I_FIRST_SPAWNED &&
                          has_compiled_shape(state, TL_RECORD(level->file, objects, index)) &&
                          (!state->props || has_compiled_rule(level, index));
    return in_place ? TL_I_IN_PLACE : TL_I_DISPLACED;
}

tl_i_drawing_space tl_i_object_space(const tl_i_grid *grid) {
    tl_i_drawing_space space;
    space.to_pixels = tl_i_object_projection(grid);
    space.from_pixels = tl_i_invert(&space.to_pixels);
    space.cell_size =
        tl_i_point(grid->orientation == TL_ISOMETRIC ? grid->height : grid->width, grid->height);
    return space;
}

tl_box tl_i_tree_box_bounds(tl_i_tree_box box) {
    const tl_box bounds = {box.left - tl_i_edge_error(box.left), box.top - tl_i_edge_error(box.top),
                           box.right + tl_i_edge_error(box.right),
                           box.bottom + tl_i_edge_error(box.bottom)};
    return bounds;
}

tl_box tl_i_allow_for_snapping(const tl_i_grid *grid, tl_box box) {
    const tl_transform to = tl_i_object_projection(grid);
    const double x = 1 + fabs(to.xx) + fabs(to.xy), y = 1 + fabs(to.yx) + fabs(to.yy);
    const tl_box grown = {box.left - x, box.top - y, box.right + x, box.bottom + y};
    return grown;
}

static tl_box swept_box_of(const tl_i_visit *visit) {
    const tl_box moved = tl_i_moved_box(&visit->box, visit->motion);
    tl_box swept = visit->box;
    tl_i_enclose_box(&swept, &moved);
    return swept;
}

/* ---- Cutting an object up ---- */

static void offer_object_polygon(tl_i_visit *visit, tl_i_polygon *polygon, uint32_t index) {
    polygon->object = index + 1;
    if (tl_i_sweep_touches(&visit->box, visit->motion, &polygon->bounds))
        visit->on_polygon(visit, polygon);
}

typedef struct object_cutting {
    tl_i_part_sink sink; /* first, so that a sink leads back here */
    tl_i_visit *visit;
    uint32_t index, material;
} object_cutting;

static void offer_object_part(tl_i_part_sink *sink, const tl_point *corners, uint32_t count) {
    const object_cutting *cutting = (const object_cutting *)sink;
    tl_i_polygon polygon;
    TL_I_ASSERT(count <= TL_I_POLYGON_POINTS);
    memset(&polygon, 0, sizeof polygon);
    memcpy(polygon.points, corners, count * sizeof *corners);
    polygon.count = count;
    polygon.material = cutting->material;
    if (tl_i_normalize_polygon(&polygon))
        offer_object_polygon(cutting->visit, &polygon, cutting->index);
}

void tl_i_visit_object(tl_i_visit *visit, uint32_t index, bool snapped) {
    const tl_i_solid_layer *layer = &visit->layer;
    tl_i_object_state scratch;
    const tl_i_object_state *state = tl_i_object(layer->level, index, &scratch);
    const tl_object object = tl_i_object_in_pixels(layer->level, index, state);
    const tl_collision_rule_record rule = tl_i_object_rule(object.props);
    tl_i_solid_tile solid;
    tl_i_solid_tile_init(&solid, layer, state->record.gid, &state->record, &rule);

    const tl_point origin = {0, 0};
    for (tl_i_polygon polygon; tl_i_next_polygon(&solid, &solid.items, origin, &polygon);)
        offer_object_polygon(visit, &polygon, index);
    if (!solid.fills_cell)
        return;
    const tl_i_drawing_space space = tl_i_object_space(&layer->grid);
    const tl_i_outline outline = tl_i_trace_object(&object, snapped ? &space : NULL);
    object_cutting cutting = {
        {offer_object_part, swept_box_of(visit)}, visit, index, solid.material};
    if (visit->cut_outline)
        visit->cut_outline(visit, &outline, &cutting.sink);
    else
        tl_i_cut_outline(&outline, &cutting.sink);
}

typedef struct unbaked_search {
    tl_i_search search; /* first, so that a search leads back here */
    tl_i_visit *visit;
    tl_box start;        /* the visit's box, with room for snapping */
    bool takes_in_place; /* as well as those that are displaced */
} unbaked_search;

static void visit_unbaked_object(tl_i_search *search, const tl_i_candidate *candidate) {
    const unbaked_search *unbaked = (const unbaked_search *)search;
    tl_i_visit *visit = unbaked->visit;
    const tl_box box = tl_i_tree_box_bounds(candidate->box);
    if (!tl_i_sweep_touches(&unbaked->start, visit->motion, &box))
        return;
    const tl_i_standing standing = tl_i_standing_of(search->level, candidate->index);
    if (standing == TL_I_IN_PLACE ? unbaked->takes_in_place
                                  : standing == TL_I_DISPLACED && !visit->only_in_place) {
        tl_i_visit_object(visit, candidate->index, standing == TL_I_IN_PLACE);
        search->box = tl_i_allow_for_snapping(&visit->layer.grid, swept_box_of(visit));
    }
}

static void visit_unbaked_objects(tl_i_visit *visit, bool takes_in_place) {
    const tl_i_solid_layer *layer = &visit->layer;
    unbaked_search unbaked = {{layer->level, layer->number,
                               tl_i_allow_for_snapping(&layer->grid, swept_box_of(visit)),
                               visit_unbaked_object, !takes_in_place},
                              visit,
                              tl_i_allow_for_snapping(&layer->grid, visit->box),
                              takes_in_place};
    /* A long way tries the nearest objects first, since a hit shortens it. */
    const bool is_long =
        fabs(visit->motion.x) + fabs(visit->motion.y) > layer->grid.width + layer->grid.height;
    if (is_long)
        tl_i_search_layer_from(&unbaked.search, tl_i_point(visit->box.left, visit->box.top));
    else
        tl_i_search_layer(&unbaked.search);
}

/* ---- Baked polygons ---- */

/* Of a box, or an item of bounds. */
static tl_box box_of_item(const tl_i_item *item) {
    const tl_point low = tl_i_item_point(item->head, item->points, 0);
    const tl_point high = tl_i_item_point(item->head, item->points, 1);
    const tl_box box = {low.x, low.y, high.x, high.y};
    return box;
}

static void visit_baked_polygon(tl_i_visit *visit, const tl_i_item *item, uint32_t class_name,
                                uint32_t object) {
    tl_i_polygon polygon;
    tl_i_read_polygon(item, &polygon);
    polygon.bounds = tl_i_box_around(polygon.points, polygon.count);
    if (!tl_i_sweep_touches(&visit->box, visit->motion, &polygon.bounds) ||
        tl_i_standing_of(visit->layer.level, object - 1) != TL_I_IN_PLACE)
        return;
    if (item->kind == TL_ITEM_BOX)
        for (polygon.count = 0; polygon.count < 4; polygon.count++)
            polygon.points[polygon.count] = tl_i_box_corner(&polygon.bounds, polygon.count);
    polygon.material = tl_i_item_material(item->head, class_name);
    polygon.object = object;
    visit->on_polygon(visit, &polygon);
}

static void visit_baked_objects(tl_i_visit *visit, tl_i_items items) {
    const bool occluders = visit->layer.occluders;
    const tl_box swept = swept_box_of(visit);
    uint32_t class_name = 0, object = 0;
    tl_i_item item;
    for (bool first = true; tl_i_next_item(&items, &item); first = false) {
        if (item.kind == TL_ITEM_OWNER) {
            class_name = item.extra[0];
            object = item.extra[1];
        } else if (item.kind == TL_ITEM_BOUNDS && item.extra[0] <= tl_i_word_count(items)) {
            const tl_box bounds = box_of_item(&item);
            if (first &&
                !occluders) /* in a file of version 1.0, outlines and shadows follow the root */
                items.end = items.next + item.extra[0];
            if (!tl_i_boxes_touch(&swept, &bounds) ||
                !tl_i_sweep_touches(&visit->box, visit->motion, &bounds))
                items.next += item.extra[0];
        } else if (item.kind == TL_ITEM_BOX && !occluders) {
            const tl_box bounds = box_of_item(&item);
            if (tl_i_boxes_touch(&swept, &bounds))
                visit_baked_polygon(visit, &item, class_name, object);
        } else if (item.kind == (occluders ? TL_ITEM_SHADOW : TL_ITEM_POLYGON)) {
            visit_baked_polygon(visit, &item, class_name, object);
        }
    }
}

void tl_i_visit_objects(tl_i_visit *visit) {
    const tl_level *level = visit->layer.level;
    const tl_collision_rule_record *rule = tl_i_layer_rule(level, visit->layer.number);
    const tl_span regions = TL_SPAN(level->file, regions, rule->items);
    const bool baked = rule->traits == visit->layer.traits && !visit->ignores_baked;
    if (baked && regions.count)
        visit_baked_objects(
            visit,
            tl_i_file_items(level->file, TL_RECORD(level->file, regions, regions.first)->items));
    if (!baked || (level->overlay && level->overlay->object_hooks && !visit->only_in_place))
        visit_unbaked_objects(visit, !baked);
}
