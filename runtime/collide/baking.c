/* The compiler's way into the builder. No game links this file. */
#include "baking.h"

#include "builder.h"

#include <string.h>

typedef struct border_edge {
    tl_point from, to;
    tl_span polygons; /* those that it goes round */
} border_edge;

struct tl_i_baker {
    tl_file file;           /* a copy of the draft that owns nothing */
    tl_level level;         /* the map in hand, in that file */
    tl_i_solid_layer layer; /* the layer in hand, in that level */
    tl_i_builder builder;
    tl_i_list borders; /* border_edge, in this object pass */
};

tl_i_baker *tl_i_baker_create(const tl_file *draft) {
    const tl_allocator standard = {NULL, NULL};
    tl_i_baker *baker = (tl_i_baker *)tl_i_allocate(&standard, sizeof *baker, NULL);
    if (baker)
        memcpy(baker->file.sections, draft->sections, sizeof draft->sections);
    return baker;
}

void tl_i_baker_destroy(tl_i_baker *baker) {
    const tl_allocator allocator = baker->builder.allocator;
    tl_i_release_builder(&baker->builder);
    tl_i_resize(&allocator, baker->borders.items, 0);
    tl_i_resize(&allocator, baker, 0);
}

void tl_i_baker_use_rules(tl_i_baker *baker, const tl_collision_rule_record *rules,
                          uint32_t rule_count, const uint32_t *words, uint32_t word_count) {
    const tl_i_section rule_section = {(const uint8_t *)rules, rule_count, sizeof *rules};
    const tl_i_section word_section = {(const uint8_t *)words, word_count, sizeof *words};
    baker->file.sections[tl_i_section_collision_rules] = rule_section;
    baker->file.sections[tl_i_section_shapes] = word_section;
}

const tl_level *tl_i_baker_use_map(tl_i_baker *baker, uint32_t index) {
    tl_i_level_init(&baker->level, &baker->file, index);
    return &baker->level;
}

/* ---- Shapes as they were drawn ---- */

static tl_i_drawing_space drawing_space(tl_transform to_pixels, double width, double height) {
    const tl_i_drawing_space space = {to_pixels, tl_i_invert(&to_pixels), {width, height}};
    return space;
}

bool tl_i_find_tile_shapes(const tl_level *level, uint32_t tileset, uint32_t id,
                           tl_i_tile_shapes *found) {
    const tl_i_tile tile = tl_i_tile_numbered(level, tileset, id);
    const int32_t diamond = tile.set->grid_height; /* both axes count in tile heights */
    found->tile_index = tl_i_tile_index(level->file, &tile);
    found->shapes = tl_i_shapes(level, &tile, &tl_i_identity_transform);
    found->image_size = tl_i_point(tile.width, tile.height);
    found->space = tile.set->flags & TL_TILESET_ISOMETRIC_GRID
                       ? drawing_space(found->shapes.projection, diamond, diamond)
                       : drawing_space(found->shapes.projection, tile.width, tile.height);
    return found->tile_index != TL_I_NONE;
}

uint32_t tl_i_tileset_index(const tl_level *level, uint32_t tileset) {
    return tl_i_tileset_ref(level, tileset)->tileset;
}

tl_object tl_i_object_in_layer(const tl_level *level, tl_layer layer, uint32_t position) {
    /* Seen through a level with no layers, the object gets no layer's offset. */
    tl_level without_layers = *level;
    without_layers.layer_count = 0;
    tl_objects objects = tl_objects_in_layer(level, layer);
    objects.level = &without_layers;
    tl_object object = tl_object_at(&objects, position);
    object.level = level;
    return object;
}

tl_i_drawing_space tl_i_layer_space(const tl_level *level, tl_layer layer) {
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    return tl_i_object_space(&grid);
}

/* ---- Runs of items ---- */

void tl_i_begin_run(tl_i_baker *baker) {
    tl_i_start_items(&baker->builder);
}

bool tl_i_end_run(tl_i_baker *baker, tl_i_items *items) {
    *items = tl_i_built_items(&baker->builder);
    return !baker->builder.failed;
}

void tl_i_bake_item(tl_i_baker *baker, uint32_t head, const tl_point *points, uint32_t count) {
    tl_i_put_item(&baker->builder, head, points, count);
}

static void use_baked_layer(tl_i_baker *baker, tl_layer layer) {
    tl_i_solid_layer_init(&baker->layer, &baker->level, layer,
                          tl_i_layer_rule(&baker->level, layer)->traits);
}

void tl_i_bake_cells(tl_i_baker *baker, tl_layer layer, tl_cell region) {
    use_baked_layer(baker, layer);
    tl_i_build_cells(&baker->builder, &baker->layer, region);
}

/* ---- Object layers ---- */

void tl_i_begin_object_pass(tl_i_baker *baker, tl_layer layer, bool occluders) {
    use_baked_layer(baker, layer);
    baker->layer.occluders = occluders;
    baker->builder.polygons.count = baker->borders.count = 0;
}

void tl_i_gather_polygon(tl_i_baker *baker, const tl_i_polygon *polygon) {
    *TL_I_APPEND(&baker->builder, &baker->builder.polygons, tl_i_polygon) = *polygon;
}

void tl_i_gather_tiling(tl_i_baker *baker, const tl_i_polygon *polygons, uint32_t count,
                        const tl_point *border, uint32_t edge_count) {
    const tl_span span = {baker->builder.polygons.count, count};
    for (uint32_t i = 0; i < count; i++) {
        tl_i_polygon polygon = polygons[i];
        polygon.hidden_edges = TL_I_ALL_EDGES;
        tl_i_gather_polygon(baker, &polygon);
    }
    for (size_t i = 0; i < edge_count; i++) {
        const border_edge edge = {border[2 * i], border[2 * i + 1], span};
        *TL_I_APPEND(&baker->builder, &baker->borders, border_edge) = edge;
    }
}

uint32_t tl_i_gather_object(tl_i_baker *baker, const tl_object *object) {
    const tl_object_record *record = TL_RECORD(&baker->file, objects, object->index);
    const tl_point origin = {0, 0};
    tl_i_solid_tile solid;
    tl_i_polygon polygon;
    tl_i_solid_tile_init(&solid, &baker->layer, record->gid, record,
                         tl_i_rule(&baker->file, TL_RULE_OBJS, object->index));
    while (tl_i_next_polygon(&solid, &solid.items, origin, &polygon)) {
        polygon.object = object->index + 1;
        tl_i_gather_polygon(baker, &polygon);
    }
    return solid.fills_cell ? solid.material : 0;
}

/* Puts the polygons under a node inside an item of bounds, which lets a query skip them. */
static void put_polygon_tree(tl_i_builder *builder, const tl_i_polygon_node *node) {
    const tl_i_polygon *polygons = (const tl_i_polygon *)builder->polygons.items;
    const tl_point corners[2] = {{node->bounds.left, node->bounds.top},
                                 {node->bounds.right, node->bounds.bottom}};
    tl_i_put_item(builder, TL_ITEM_BOUNDS, corners, 2);
    *TL_I_APPEND(builder, &builder->words, uint32_t) = 0; /* the length, filled in below */
    const uint32_t start = builder->words.count;
    if (node->skip) {
        const tl_i_polygon_node *left = node + 1, *right = left + 1 + left->skip;
        put_polygon_tree(builder, left);
        put_polygon_tree(builder, right);
    } else {
        builder->object = 0; /* whoever skipped the last leaf has not seen its owner */
        for (uint32_t i = 0; i < node->count; i++)
            tl_i_put_polygon(builder, &polygons[node->first + i]);
    }
    if (!builder->failed)
        ((uint32_t *)builder->words.items)[start - 1] = builder->words.count - start;
}

void tl_i_end_object_pass(tl_i_baker *baker) {
    tl_i_builder *builder = &baker->builder;
    const tl_i_polygon *polygons = (const tl_i_polygon *)builder->polygons.items;
    const border_edge *borders = (const border_edge *)baker->borders.items;
    tl_i_expose_edges(builder);
    for (uint32_t i = 0; i < baker->borders.count && !builder->failed; i++)
        tl_i_expose_edge(builder, borders[i].polygons, borders[i].from, borders[i].to);
    if (baker->layer.occluders) {
        for (uint32_t i = 0; i < builder->polygons.count; i++)
            tl_i_put_shape(builder, TL_ITEM_SHADOW, polygons[i].material, polygons[i].object,
                           polygons[i].points, polygons[i].count);
    } else if (builder->nodes.count) {
        put_polygon_tree(builder, (const tl_i_polygon_node *)builder->nodes.items);
    }
    tl_i_link_edges(builder, tl_i_outline_kind(baker->layer.occluders));
}
