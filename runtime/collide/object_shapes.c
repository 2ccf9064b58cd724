/* Builds the items of objects. Each object is a region of its own, so that changing one leaves the
 * others' shapes alone.
 *
 * Objects that are in place merge with those that they touch, as tiles do. Each owns the stretches
 * of the common outline that lie along its own edges, and ghost points join those up:
 *
 *     +---->----+---->----+         +---->----+ . g     g . +---->----+
 *     |    A    |    B    |    ->   |    A                       B    |
 *     +----<----+----<----+         +----<----+ . g     g . +----<----+
 *
 * A displaced object is outlined alone. If it merged too, a moving platform would change the ground
 * that it touches in every frame.
 *
 * The steps are to gather polygons, to outline them all, and then to put the items of those objects
 * that are wanted.
 */
#include "builder.h"

#include <string.h>

/* An outline with more corners is always cut into trapezoids. */
enum { BUILD_MOST_EAR_CORNERS = 1024, OBJECT_POLYGONS_IN_LEAF = 8 };

/* The consecutive polygons that one object gave for its colliders, or for its shadow. */
typedef struct polygon_group {
    uint32_t object; /* as in a polygon */
    tl_span polygons, edges;
    bool is_shadow;
    bool swept; /* they are trapezoids from the builder's `sweep` */
} polygon_group;

/* ---- Gathering ---- */

static uint32_t drop_repeated_points(tl_point *points, uint32_t count) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++)
        if (!tl_i_same_point(points[i], points[kept - 1]))
            points[kept++] = points[i];
    return tl_i_same_point(points[kept - 1], points[0]) ? kept - 1 : kept;
}

void tl_i_cut_polygon(const tl_i_builder *builder, tl_point *points, uint32_t count,
                      tl_i_part_sink *sink) {
    if (count > BUILD_MOST_EAR_CORNERS)
        count = drop_repeated_points(points, count);
    else if (tl_i_cut_into_ears(points, &count, sink))
        return;
    if (count < 3)
        return;
    tl_i_outline outline;
    memset(&outline, 0, sizeof outline);
    outline.points = points;
    outline.count = count;
    if (builder->sweep)
        builder->sweep(points, count, sink);
    else
        tl_i_cut_by_windows(&outline, sink);
}

typedef struct object_gathering {
    tl_i_visit visit; /* first, so that a visit leads back here */
    tl_i_builder *builder;
    bool swept; /* the outline in hand is being cut by the builder's `sweep` */
} object_gathering;

static void cut_gathered_outline(tl_i_visit *visit, const tl_i_outline *outline,
                                 tl_i_part_sink *sink) {
    object_gathering *gathering = (object_gathering *)visit;
    tl_i_builder *builder = gathering->builder;
    if (outline->object->shape != TL_POLYGON || !outline->count) {
        tl_i_cut_outline(outline, sink);
        return;
    }
    if (!tl_i_reserve(builder, &builder->points, (size_t)outline->count + 1, sizeof(tl_point)))
        return;
    tl_point *points = (tl_point *)builder->points.items;
    for (uint32_t i = 0; i < outline->count; i++)
        points[i] = tl_i_traced_point(outline, i);
    gathering->swept = builder->sweep && outline->count > BUILD_MOST_EAR_CORNERS;
    tl_i_cut_polygon(builder, points, outline->count, sink);
    gathering->swept = false;
}

static void gather_object_polygon(tl_i_visit *visit, const tl_i_polygon *found) {
    const object_gathering *gathering = (const object_gathering *)visit;
    tl_i_builder *builder = gathering->builder;
    const bool is_shadow = visit->layer.occluders;
    tl_i_polygon polygon = *found;
    if (!tl_i_normalize_polygon(&polygon))
        return;
    polygon.foreign = true; /* to all objects but the one that is being put */
    if (is_shadow)
        polygon.material = TL_I_SHADOW_MATERIAL;

    polygon_group *group =
        builder->groups.count ? (polygon_group *)builder->groups.items + (builder->groups.count - 1)
                              : NULL;
    if (!group || group->object != polygon.object || group->is_shadow != is_shadow) {
        const polygon_group added = {
            polygon.object, {builder->polygons.count, 0}, {0, 0}, is_shadow, gathering->swept};
        group = TL_I_APPEND(builder, &builder->groups, polygon_group);
        *group = added;
    }
    group->polygons.count++;
    *TL_I_APPEND(builder, &builder->polygons, tl_i_polygon) = polygon;
}

static int compare_polygon_groups(const void *a, const void *b) {
    const polygon_group *left = (const polygon_group *)a, *right = (const polygon_group *)b;
    if (left->object != right->object)
        return left->object < right->object ? -1 : 1;
    return (left->polygons.first > right->polygons.first) -
           (left->polygons.first < right->polygons.first);
}

static void outline_gathered_objects(tl_i_builder *builder) {
    polygon_group *groups = (polygon_group *)builder->groups.items;
    builder->edges.count = 0;
    tl_i_index_polygons(builder);
    for (uint32_t i = 0; i < builder->groups.count && !builder->failed; i++) {
        groups[i].edges.first = builder->edges.count;
        if (groups[i].swept)
            tl_i_expose_border(builder, groups[i].polygons);
        else
            tl_i_expose_polygons(builder, groups[i].polygons);
        groups[i].edges.count = builder->edges.count - groups[i].edges.first;
    }
    tl_i_index_object_edges(builder);
    builder->edges.count = 0; /* they stay where they are, for tl_i_put_object() */
    tl_i_sort(&builder->groups, sizeof *groups, compare_polygon_groups);
}

/* Those in place near `area`, or else the displaced one with that index. */
static void gather_objects(tl_i_builder *builder, const tl_i_solid_layer *layer, const tl_box *area,
                           uint32_t index) {
    const uint32_t passes[2] = {TL_I_COLLIDING, TL_TRAIT_OCCLUDER};
    object_gathering gathering;
    memset(&gathering, 0, sizeof gathering);
    gathering.builder = builder;
    gathering.visit.layer = *layer;
    gathering.visit.box = area ? *area : tl_i_everywhere();
    gathering.visit.on_polygon = gather_object_polygon;
    gathering.visit.cut_outline = cut_gathered_outline;
    gathering.visit.only_in_place = true;
    gathering.visit.ignores_baked = builder->sweep != NULL; /* the compiler has yet to bake them */
    builder->polygons.count = builder->groups.count = 0;
    for (uint32_t pass = 0; pass < 2; pass++) {
        if (!(layer->traits & passes[pass]))
            continue;
        gathering.visit.layer.occluders = passes[pass] == TL_TRAIT_OCCLUDER;
        if (area)
            tl_i_visit_objects(&gathering.visit);
        else
            tl_i_visit_object(&gathering.visit, index, false);
    }
    outline_gathered_objects(builder);
}

void tl_i_gather_in_place(tl_i_builder *builder, const tl_i_solid_layer *layer, tl_box area) {
    gather_objects(builder, layer, &area, TL_I_NONE);
}

void tl_i_gather_displaced(tl_i_builder *builder, const tl_i_solid_layer *layer, uint32_t index) {
    gather_objects(builder, layer, NULL, index);
}

/* ---- Putting ---- */

static tl_box bounds_of_polygons(const tl_i_polygon *polygons, uint32_t count) {
    tl_box bounds = polygons[0].bounds;
    for (uint32_t i = 1; i < count; i++)
        tl_i_enclose_box(&bounds, &polygons[i].bounds);
    return bounds;
}

static void put_object_polygons(tl_i_builder *builder, const tl_i_polygon *polygons,
                                uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (polygons[i].material == TL_I_SHADOW_MATERIAL)
            tl_i_put_item(builder, TL_ITEM_SHADOW, polygons[i].points, polygons[i].count);
        else
            tl_i_put_polygon(builder, &polygons[i]);
    }
}

/* Nests them in items of bounds by halving their list, so that a query can skip most. */
static void put_polygon_tree(tl_i_builder *builder, const tl_i_polygon *polygons, uint32_t count) {
    const uint32_t start = tl_i_open_bounds(builder, bounds_of_polygons(polygons, count));
    if (count <= OBJECT_POLYGONS_IN_LEAF) {
        put_object_polygons(builder, polygons, count);
    } else {
        put_polygon_tree(builder, polygons, count / 2);
        put_polygon_tree(builder, polygons + count / 2, count - count / 2);
    }
    tl_i_close_bounds(builder, start);
}

/* The index of an object's first group, or of the first after it. */
static uint32_t first_group_of(const tl_i_builder *builder, uint32_t object) {
    const polygon_group *groups = (const polygon_group *)builder->groups.items;
    uint32_t low = 0;
    for (uint32_t high = builder->groups.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (groups[middle].object < object)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool tl_i_object_bounds(const tl_i_builder *builder, uint32_t index, tl_box *bounds) {
    const polygon_group *groups = (const polygon_group *)builder->groups.items;
    const tl_i_polygon *polygons = (const tl_i_polygon *)builder->polygons.items;
    const tl_box none = TL_I_NO_BOX;
    *bounds = none;
    for (uint32_t i = first_group_of(builder, index + 1);
         !builder->failed && i < builder->groups.count && groups[i].object == index + 1; i++) {
        const tl_box part =
            bounds_of_polygons(polygons + groups[i].polygons.first, groups[i].polygons.count);
        tl_i_enclose_box(bounds, &part);
    }
    return bounds->left <= bounds->right;
}

void tl_i_put_object(tl_i_builder *builder, uint32_t index) {
    const polygon_group *groups = (const polygon_group *)builder->groups.items;
    for (uint32_t i = first_group_of(builder, index + 1);
         !builder->failed && i < builder->groups.count && groups[i].object == index + 1; i++) {
        const polygon_group *group = &groups[i];
        const tl_i_polygon *polygons =
            (const tl_i_polygon *)builder->polygons.items + group->polygons.first;
        if (!builder->owner_is_fixed)
            tl_i_put_owner(builder, group->is_shadow ? 0 : tl_i_class_of(polygons->material),
                           index + 1);
        builder->owner_is_fixed = true;
        if (group->polygons.count <= OBJECT_POLYGONS_IN_LEAF)
            put_object_polygons(builder, polygons, group->polygons.count);
        else
            put_polygon_tree(builder, polygons, group->polygons.count);
        tl_i_link_object_edges(builder, group->edges, tl_i_outline_kind(group->is_shadow));
    }
    builder->owner_is_fixed = false;
}
