/* Builds an object layer, which is a single region. */
#include "bake/colliders/colliders.h"

#include <math.h>
#include <string.h>

typedef struct placed_object {
    uint32_t x, y, index;
} placed_object;

/* Z-order, so that objects that are close in the list are close in the layer. */
static int compare_object_places(const void *a, const void *b) {
    const placed_object *left = a, *right = b;
    const uint32_t x = left->x ^ right->x, y = left->y ^ right->y;
    if (!x && !y)
        return COMPARE(left->index, right->index);
    return (y < x && y < (x ^ y) ? left->x < right->x : left->y < right->y) ? -1 : 1;
}

/* By the middles of their shapes: a generated map may give every polygon the position (0, 0). */
static const placed_object *order_objects(const tl_objects *objects) {
    placed_object *keys = allocate(objects->count, sizeof *keys);
    for (uint32_t i = 0; i < objects->count; i++) {
        const tl_object shape = tl_object_at(objects, i);
        const tl_box box = tl_object_bounds(&shape, TL_WORLD);
        keys[i] = (placed_object){
            (uint32_t)(tl_i_floor((box.left + box.right) / 2) + 2 * TL_CELL_LIMIT),
            (uint32_t)(tl_i_floor((box.top + box.bottom) / 2) + 2 * TL_CELL_LIMIT), i};
    }
    sort_items(keys, objects->count, sizeof *keys, compare_object_places);
    return keys;
}

static double snap_to_grid_line(double value, double step) {
    const double line = floor(value / step + 0.5) * step;
    return fabs(value - line) < 0.5 ? line : value;
}

/* Moves corners that just miss a line of the grid on to it, unless the shape could vanish. A
 * polyline may flatten: it must snap like those that it meets, or they would come apart. */
static void snap_object_outline(tl_i_builder *builder, const tl_i_grid *grid, bool is_line) {
    const tl_transform projection = tl_i_object_projection(grid),
                       inverse = tl_i_invert(&projection);
    const double step_x = grid->orientation == TL_ISOMETRIC ? grid->height : grid->width;
    tl_point *points = builder->points.items;
    tl_box box = TL_I_NO_BOX;
    for (uint32_t i = 0; i < builder->points.count; i++)
        tl_i_enclose(&box, points[i] = tl_apply(&inverse, points[i]));
    const bool wide = box.right - box.left >= 1, tall = box.bottom - box.top >= 1;
    for (uint32_t i = 0; i < builder->points.count; i++) {
        if (wide || (is_line && tall))
            points[i].x = snap_to_grid_line(points[i].x, step_x);
        if (tall || (is_line && wide))
            points[i].y = snap_to_grid_line(points[i].y, grid->height);
        points[i] = tl_apply(&projection, points[i]);
    }
}

static void add_object_pieces(tl_i_builder *builder, const tl_i_solid_layer *holder,
                              const tl_object *shape) {
    const tl_file *file = holder->level->file;
    const tl_object_record *record = TL_RECORD(file, objects, shape->index);
    const tl_point origin = {0, 0};
    tl_i_solid_tile solid;
    tl_i_piece part;
    tl_i_solid_tile_init(&solid, holder, record->gid, record,
                         tl_i_rule(file, TL_RULE_OBJS, shape->index));
    while (tl_i_next_piece(&solid, &solid.items, origin, &part)) {
        part.object = shape->index + 1;
        *TL_I_APPEND(builder, &builder->pieces, tl_i_piece) = part;
    }
    if (!solid.fills)
        return;

    trace_object(builder, shape);
    if (shape->shape == TL_RECTANGLE || shape->shape == TL_POLYGON || shape->shape == TL_POLYLINE)
        snap_object_outline(builder, &holder->grid, shape->shape == TL_POLYLINE);
    memset(&part, 0, sizeof part);
    part.material = solid.material;
    part.object = shape->index + 1;
    uint32_t kept = builder->pieces.count;
    split_outline(builder, shape->shape, &part);
    tl_i_piece *pieces = builder->pieces.items;
    for (uint32_t i = kept; i < builder->pieces.count; i++)
        if (tl_i_settle_piece(&pieces[i]))
            pieces[kept++] = pieces[i];
    builder->pieces.count = kept;
}

/* Puts the pieces under a node within an item of bounds, which lets a query skip them. */
static void put_piece_tree(tl_i_builder *builder, const tl_i_piece_node *node) {
    const tl_point corners[2] = {{node->bounds.left, node->bounds.top},
                                 {node->bounds.right, node->bounds.bottom}};
    tl_i_put_item(builder, TL_ITEM_BOUNDS, corners, 2);
    *TL_I_APPEND(builder, &builder->words, uint32_t) = 0;
    const uint32_t start = builder->words.count;
    if (node->skip) {
        put_piece_tree(builder, node + 1);
        put_piece_tree(builder, node + 2 + node[1].skip);
    } else {
        builder->object = 0; /* whoever skipped the last leaf has not seen its owner */
        for (uint32_t i = 0; i < node->count; i++)
            tl_i_put_piece(builder, (const tl_i_piece *)builder->pieces.items + node->first + i);
    }
    if (!builder->failed)
        ((uint32_t *)builder->words.items)[start - 1] = builder->words.count - start;
}

static void build_object_pass(tl_i_builder *builder, const tl_i_solid_layer *holder,
                              const tl_objects *objects, const placed_object *keys) {
    builder->pieces.count = 0;
    for (uint32_t i = 0; i < objects->count; i++) {
        const tl_object shape = tl_object_at(objects, keys[i].index);
        add_object_pieces(builder, holder, &shape);
    }
    tl_i_expose_edges(builder);
    if (!holder->shadows && builder->nodes.count)
        put_piece_tree(builder, builder->nodes.items);
    const tl_i_piece *pieces = builder->pieces.items;
    for (uint32_t i = 0; holder->shadows && i < builder->pieces.count; i++)
        tl_i_put_shape(builder, TL_ITEM_SHADOW, pieces[i].material, pieces[i].object,
                       pieces[i].points, pieces[i].count);
    tl_i_link_edges(builder, holder->shadows ? TL_ITEM_OCCLUDER : TL_ITEM_OUTLINE);
}

void build_objects(tl_i_builder *builder, tl_i_solid_layer *holder) {
    /* Seen through a level with no layers and no placement, objects lie in their layer's pixels. */
    tl_objects objects = tl_objects_in_layer(holder->level, holder->number);
    tl_level unplaced = *holder->level;
    unplaced.layer_count = 0;
    unplaced.to_world = tl_i_unmoved;
    objects.level = &unplaced;
    const placed_object *keys = order_objects(&objects);
    tl_i_start_items(builder);
    holder->shadows = false;
    if (holder->traits & TL_I_COLLIDING)
        build_object_pass(builder, holder, &objects, keys);
    holder->shadows = true;
    if (holder->traits & TL_TRAIT_OCCLUDER)
        build_object_pass(builder, holder, &objects, keys);
}
