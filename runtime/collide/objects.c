/* Builds an object layer, which is a single region. */
#include "internal.h"

#include <math.h>
#include <string.h>

typedef struct placed_object {
    uint32_t x, y, index;
} placed_object;

/* Z-order, so that objects that are close in the list are close in the layer. */
static int compare_object_places(const void *a, const void *b) {
    const placed_object *left = (const placed_object *)a, *right = (const placed_object *)b;
    const uint32_t x = left->x ^ right->x, y = left->y ^ right->y;
    if (!x && !y)
        return left->index < right->index ? -1 : 1;
    return (y < x && y < (x ^ y) ? left->x < right->x : left->y < right->y) ? -1 : 1;
}

static void order_objects(tl_i_builder *builder, const tl_file *file, tl_span objects) {
    builder->keys.count = 0;
    for (uint32_t i = 0; i < objects.count; i++) {
        const tl_object_record *record = TL_RECORD(file, objects, objects.first + i);
        const placed_object key = {(uint32_t)(tl_i_floor(record->x) + 2 * TL_CELL_LIMIT),
                                   (uint32_t)(tl_i_floor(record->y) + 2 * TL_CELL_LIMIT), i};
        *TL_I_APPEND(builder, &builder->keys, placed_object) = key;
    }
    tl_i_sort(&builder->keys, sizeof(placed_object), compare_object_places);
}

static double snap_to_grid_line(double value, double step) {
    const double line = floor(value / step + 0.5) * step;
    return fabs(value - line) < 0.5 ? line : value;
}

/* Moves corners that just miss a line of the grid on to it, unless that could flatten the shape. */
static void snap_object_outline(tl_i_builder *builder, const tl_i_grid *grid) {
    const tl_transform projection = tl_i_object_projection(grid),
                       inverse = tl_i_invert(&projection);
    const double step_x = grid->orientation == TL_ISOMETRIC ? grid->height : grid->width;
    tl_point *points = (tl_point *)builder->points.items;
    tl_box box = TL_I_NO_BOX;
    for (uint32_t i = 0; i < builder->points.count; i++)
        tl_i_enclose(&box, points[i] = tl_apply(&inverse, points[i]));
    for (uint32_t i = 0; i < builder->points.count; i++) {
        if (box.right - box.left >= 1)
            points[i].x = snap_to_grid_line(points[i].x, step_x);
        if (box.bottom - box.top >= 1)
            points[i].y = snap_to_grid_line(points[i].y, grid->height);
        points[i] = tl_apply(&projection, points[i]);
    }
}

static void add_object_pieces(tl_i_builder *builder, const tl_i_solid_layer *layer,
                              const tl_object *object) {
    const tl_file *file = layer->level->file;
    const tl_object_record *record = TL_RECORD(file, objects, object->index);
    const tl_point origin = {0, 0};
    tl_i_solid_tile solid;
    tl_i_piece piece;
    tl_i_solid_tile_init(&solid, layer, record->gid, record,
                         tl_i_rule(file, TL_RULE_OBJS, object->index));
    while (tl_i_next_piece(&solid, &solid.items, origin, &piece)) {
        piece.object = object->index + 1;
        *TL_I_APPEND(builder, &builder->pieces, tl_i_piece) = piece;
    }
    if (!solid.fills)
        return;

    tl_i_trace_object(builder, object);
    if (object->shape == TL_RECTANGLE || object->shape == TL_POLYGON ||
        object->shape == TL_POLYLINE)
        snap_object_outline(builder, &layer->grid);
    memset(&piece, 0, sizeof piece);
    piece.material = solid.material;
    piece.object = object->index + 1;
    uint32_t kept = builder->pieces.count;
    tl_i_split_object(builder, object->shape, &piece);
    tl_i_piece *pieces = (tl_i_piece *)builder->pieces.items;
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

static void build_object_pass(tl_i_builder *builder, const tl_i_solid_layer *layer) {
    const placed_object *keys = (const placed_object *)builder->keys.items;
    /* Seen through a level with no layers and no placement, objects lie in their layer's pixels. */
    tl_objects objects = tl_objects_in_layer(layer->level, layer->number);
    tl_level unplaced = *layer->level;
    unplaced.layer_count = 0;
    unplaced.to_world = tl_i_translation(0, 0);
    objects.level = &unplaced;
    builder->pieces.count = 0;
    for (uint32_t i = 0; i < builder->keys.count; i++) {
        const tl_object object = tl_object_at(&objects, keys[i].index);
        add_object_pieces(builder, layer, &object);
    }
    tl_i_expose_edges(builder);
    if (!layer->shadows && builder->nodes.count)
        put_piece_tree(builder, (const tl_i_piece_node *)builder->nodes.items);
    tl_i_link_edges(builder, layer->shadows ? TL_ITEM_OCCLUDER : TL_ITEM_OUTLINE);
}

void tl_i_build_objects(tl_i_builder *builder, tl_i_solid_layer *layer) {
    const tl_file *file = layer->level->file;
    tl_i_start_items(builder);
    order_objects(builder, file, TL_SPAN(file, objects, layer->record->items));
    layer->shadows = false;
    if (layer->traits & TL_I_COLLIDING)
        build_object_pass(builder, layer);
    layer->shadows = true;
    if (layer->traits & TL_TRAIT_OCCLUDER)
        build_object_pass(builder, layer);
}
