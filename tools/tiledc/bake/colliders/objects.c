/* Bakes an object layer, which is a single region.
 *
 * The objects are taken in Z-order (Morton order), so that neighbours in the list are neighbours in
 * the layer, and the tree of bounds that is built by halving the list is compact. Each outline is
 * snapped to the grid, cut into convex polygons and handed to the baker, which outlines their
 * union.
 */
#include "bake/colliders/colliders.h"

typedef struct placed_object {
    uint32_t x, y;     /* of its middle, in pixels from far up and to the left */
    uint32_t position; /* in its layer */
} placed_object;

typedef struct object_baking {
    tl_i_baker *baker;
    const tl_level *level;
    tl_layer layer;
    tl_i_drawing_space space;
    ARRAY(placed_object) order;
    point_array outline; /* of the object in hand, like the next */
    polygon_array parts;
} object_baking;

static bool has_lower_top_bit(uint32_t a, uint32_t b) {
    return a < b && a < (a ^ b);
}

/* Z-order without interleaving the bits: the axis with the highest differing bit decides. */
static int compare_object_places(const void *a, const void *b) {
    const placed_object *left = a, *right = b;
    const uint32_t x_bits = left->x ^ right->x, y_bits = left->y ^ right->y;
    if (!x_bits && !y_bits)
        return COMPARE(left->position, right->position);
    return has_lower_top_bit(y_bits, x_bits) ? COMPARE(left->x, right->x)
                                             : COMPARE(left->y, right->y);
}

static uint32_t unsigned_pixel(double value) {
    const double limit = TL_CELL_LIMIT + 1.0;
    return (uint32_t)(floor(fmin(fmax(value, -limit), limit)) + 2.0 * TL_CELL_LIMIT);
}

/* By the middles of their shapes: a generated map may give every polygon the position (0, 0). */
static void order_objects(object_baking *work) {
    const uint32_t count = tl_objects_in_layer(work->level, work->layer).count;
    for (uint32_t i = 0; i < count; i++) {
        const tl_object shape = tl_i_object_in_layer(work->level, work->layer, i);
        const tl_box box = tl_object_bounds(&shape, TL_WORLD);
        ARRAY_ADD(work->order, (placed_object){unsigned_pixel((box.left + box.right) / 2),
                                               unsigned_pixel((box.top + box.bottom) / 2), i});
    }
    ARRAY_SORT(work->order, compare_object_places);
}

static double snap_to_grid_line(double value, double step) {
    const double line = floor(value / step + 0.5) * step;
    return fabs(value - line) < 0.5 ? line : value;
}

/* Moves corners that just miss a line of the grid on to it, unless the shape could vanish. A
 * polyline may flatten: it must snap like those that it meets, or they would come apart. */
static void snap_outline(point_array *outline, const tl_i_drawing_space *space, bool is_line) {
    tl_point *points = outline->items;
    if (!outline->count)
        return;
    for (size_t i = 0; i < outline->count; i++)
        points[i] = tl_apply(&space->from_pixels, points[i]);
    const tl_box box = tl_i_box_around(points, (uint32_t)outline->count);
    const bool wide = box.right - box.left >= 1, tall = box.bottom - box.top >= 1;
    for (size_t i = 0; i < outline->count; i++) {
        if (wide || (is_line && tall))
            points[i].x = snap_to_grid_line(points[i].x, space->cell_size.x);
        if (tall || (is_line && wide))
            points[i].y = snap_to_grid_line(points[i].y, space->cell_size.y);
        points[i] = tl_apply(&space->to_pixels, points[i]);
    }
}

static void gather_object(object_baking *work, const tl_object *shape) {
    const uint32_t material = tl_i_gather_object(work->baker, shape);
    if (!material)
        return;
    trace_object(&work->outline, shape);
    if (shape->shape == TL_RECTANGLE || shape->shape == TL_POLYGON || shape->shape == TL_POLYLINE)
        snap_outline(&work->outline, &work->space, shape->shape == TL_POLYLINE);
    split_outline(&work->outline, shape->shape, &work->parts);
    size_t kept = 0;
    for (size_t i = 0; i < work->parts.count; i++) {
        tl_i_polygon part = work->parts.items[i];
        part.material = material;
        part.object = shape->index + 1;
        if (tl_i_normalize_polygon(&part))
            work->parts.items[kept++] = part;
    }
    work->parts.count = kept;
    if (work->outline.count > MOST_CORNERS_FOR_EARS && shape->shape != TL_POLYLINE) {
        find_border(&work->parts, &work->outline);
        tl_i_gather_tiling(work->baker, work->parts.items, (uint32_t)kept, work->outline.items,
                           (uint32_t)(work->outline.count / 2));
        return;
    }
    for (size_t i = 0; i < kept; i++)
        tl_i_gather_polygon(work->baker, &work->parts.items[i]);
}

static void bake_object_pass(object_baking *work, bool occluders) {
    tl_i_begin_object_pass(work->baker, work->layer, occluders);
    for (size_t i = 0; i < work->order.count; i++) {
        const tl_object shape =
            tl_i_object_in_layer(work->level, work->layer, work->order.items[i].position);
        gather_object(work, &shape);
    }
    tl_i_end_object_pass(work->baker);
}

void bake_object_layer(tl_i_baker *baker, const tl_level *level, tl_layer number) {
    const uint32_t traits = tl_i_layer_rule(level, number)->traits;
    object_baking work = {
        .baker = baker, .level = level, .layer = number, .space = tl_i_layer_space(level, number)};
    order_objects(&work);
    if (traits & TL_I_COLLIDING)
        bake_object_pass(&work, false);
    if (traits & TL_TRAIT_OCCLUDER)
        bake_object_pass(&work, true);
}
