/* The compiler's way into the builder, as shared.h declares it. No game links this file. */
#include "builder.h"

#include <string.h>

struct tl_i_baker {
    tl_file file;   /* a copy of the draft that owns nothing */
    tl_level level; /* the map in hand, in that file */
    tl_i_builder builder;
    tl_i_list order;   /* placed_object, in an object layer */
    tl_i_list objects; /* tl_region_record, likewise */
    tl_i_list shared;  /* uint32_t: a run whose patterns are shared */
};

tl_i_baker *tl_i_baker_create(const tl_i_baker_desc *desc) {
    const tl_allocator standard = {NULL, NULL};
    const tl_i_section rules = {(const uint8_t *)desc->rules, desc->rule_count,
                                sizeof *desc->rules};
    const tl_i_section words = {(const uint8_t *)desc->words, desc->word_count,
                                sizeof *desc->words};
    tl_i_baker *baker = (tl_i_baker *)tl_i_allocate(&standard, sizeof *baker, NULL);
    if (!baker)
        return NULL;
    memcpy(baker->file.sections, desc->draft->sections, sizeof desc->draft->sections);
    baker->file.sections[tl_i_section_collision_rules] = rules;
    baker->file.sections[tl_i_section_shapes] = words;
    baker->builder.sweep = desc->sweep;
    return baker;
}

void tl_i_baker_destroy(tl_i_baker *baker) {
    const tl_allocator allocator = baker->builder.allocator;
    tl_i_release_builder(&baker->builder);
    tl_i_resize(&allocator, baker->order.items, 0);
    tl_i_resize(&allocator, baker->objects.items, 0);
    tl_i_resize(&allocator, baker->shared.items, 0);
    tl_i_resize(&allocator, baker, 0);
}

const tl_level *tl_i_baker_use_map(tl_i_baker *baker, uint32_t index) {
    tl_i_level_init(&baker->level, &baker->file, index);
    return &baker->level;
}

static tl_i_item_run baked_run(const tl_i_baker *baker, const tl_i_list *words) {
    const tl_i_item_run run = {baker->builder.failed, (const uint32_t *)words->items, words->count,
                               NULL, 0};
    return run;
}

/* ---- Tiles ---- */

bool tl_i_begin_tile(tl_i_baker *baker, uint32_t tileset, uint32_t id, tl_i_tile_shapes *found) {
    const tl_level *level = &baker->level;
    const tl_i_tile tile = tl_i_tile_numbered(level, tileset, id);
    const int32_t diamond = tile.set->grid_height; /* both axes count in tile heights */
    tl_i_start_items(&baker->builder);
    found->tile_index = tl_i_tile_index(level->file, &tile);
    found->tileset_index = tl_i_tileset_ref(level, tileset)->tileset;
    found->shapes = tl_i_shapes(level, &tile, &tl_i_identity_transform);
    found->image_size = tl_i_point(tile.width, tile.height);
    found->to_pixels = found->shapes.projection;
    found->from_pixels = tl_i_invert(&found->to_pixels);
    found->drawn_size = tile.set->flags & TL_TILESET_ISOMETRIC_GRID ? tl_i_point(diamond, diamond)
                                                                    : found->image_size;
    return found->tile_index != TL_I_NONE;
}

typedef struct shape_baking {
    tl_i_part_sink sink; /* first, so that a sink leads back here */
    tl_i_builder *builder;
    uint32_t head;
} shape_baking;

static void bake_shape_part(tl_i_part_sink *sink, const tl_point *corners, uint32_t count) {
    const shape_baking *baking = (const shape_baking *)sink;
    tl_i_put_item(baking->builder, baking->head, corners, count);
}

tl_i_item_run tl_i_bake_shape(tl_i_baker *baker, uint32_t head, tl_shape shape,
                              const tl_point *outline, uint32_t count) {
    tl_i_builder *builder = &baker->builder;
    shape_baking baking = {{bake_shape_part, tl_i_everywhere()}, builder, head};
    if (!count || !tl_i_reserve(builder, &builder->points, (size_t)count + 1, sizeof *outline))
        return baked_run(baker, &builder->words);
    tl_point *points = (tl_point *)builder->points.items;
    for (uint32_t i = 0; i < count; i++)
        points[i] = tl_i_to_lattice(outline[i].x, outline[i].y);
    if (shape == TL_POLYLINE) {
        for (uint32_t i = 0; i + 1 < count; i++)
            tl_i_put_item(builder, head, points + i, 2);
    } else {
        tl_i_cut_polygon(builder, points, count, &baking.sink);
    }
    return baked_run(baker, &builder->words);
}

/* ---- Object layers ----
 *
 * The objects are taken in Z-order (Morton order), so that neighbours in the list are neighbours in
 * the layer, and the tree of bounds that is built by halving the list is compact. */

enum { BAKED_OBJECTS_IN_LEAF = 4 };

typedef struct placed_object {
    tl_box bounds;
    uint32_t x, y; /* of its middle, in pixels from far up and to the left */
    uint32_t index;
} placed_object;

static bool has_lower_top_bit(uint32_t a, uint32_t b) {
    return a < b && a < (a ^ b);
}

/* Z-order without interleaving the bits: the axis with the highest differing bit decides. */
static int compare_object_places(const void *a, const void *b) {
    const placed_object *left = (const placed_object *)a, *right = (const placed_object *)b;
    const uint32_t x_bits = left->x ^ right->x, y_bits = left->y ^ right->y;
    if (!x_bits && !y_bits)
        return (left->index > right->index) - (left->index < right->index);
    const bool first = has_lower_top_bit(y_bits, x_bits) ? left->x < right->x : left->y < right->y;
    return first ? -1 : 1;
}

static int compare_object_regions(const void *a, const void *b) {
    const tl_region_record *left = (const tl_region_record *)a,
                           *right = (const tl_region_record *)b;
    return left->y != right->y ? left->y - right->y : left->x - right->x;
}

static uint32_t unsigned_pixel(double value) {
    return (uint32_t)(tl_i_floor(value) + 2 * TL_CELL_LIMIT);
}

static void bake_object(tl_i_baker *baker, uint32_t index) {
    tl_i_builder *builder = &baker->builder;
    const tl_cell at = tl_i_region_of_object(TL_RECORD(&baker->file, objects, index)->id);
    tl_region_record region = {at.x, at.y, {builder->words.count, 0}};
    tl_i_put_object(builder, index);
    region.items.count = builder->words.count - region.items.first;
    *TL_I_APPEND(builder, &baker->objects, tl_region_record) = region;
}

static void bake_object_tree(tl_i_baker *baker, const placed_object *objects, uint32_t count) {
    tl_box bounds = objects[0].bounds;
    for (uint32_t i = 1; i < count; i++)
        tl_i_enclose_box(&bounds, &objects[i].bounds);
    const uint32_t start = tl_i_open_bounds(&baker->builder, bounds);
    if (count <= BAKED_OBJECTS_IN_LEAF) {
        for (uint32_t i = 0; i < count; i++)
            bake_object(baker, objects[i].index);
    } else {
        bake_object_tree(baker, objects, count / 2);
        bake_object_tree(baker, objects + count / 2, count - count / 2);
    }
    tl_i_close_bounds(&baker->builder, start);
}

static void bake_object_layer(tl_i_baker *baker, const tl_i_solid_layer *layer) {
    tl_i_builder *builder = &baker->builder;
    const tl_span objects = layer->record->items;
    tl_i_start_items(builder);
    tl_i_gather_in_place(builder, layer, tl_i_everywhere());
    baker->order.count = 0;
    for (uint32_t index = objects.first; index < objects.first + objects.count; index++) {
        placed_object placed;
        if (!tl_i_object_bounds(builder, index, &placed.bounds))
            continue;
        placed.x = unsigned_pixel((placed.bounds.left + placed.bounds.right) / 2);
        placed.y = unsigned_pixel((placed.bounds.top + placed.bounds.bottom) / 2);
        placed.index = index;
        *TL_I_APPEND(builder, &baker->order, placed_object) = placed;
    }
    tl_i_sort(&baker->order, sizeof(placed_object), compare_object_places);
    if (baker->order.count)
        bake_object_tree(baker, (const placed_object *)baker->order.items, baker->order.count);
    tl_i_sort(&baker->objects, sizeof(tl_region_record), compare_object_regions);
}

tl_i_item_run tl_i_bake_region(tl_i_baker *baker, tl_layer layer, tl_cell region) {
    tl_i_solid_layer solids;
    tl_i_solid_layer_init(&solids, &baker->level, layer,
                          tl_i_layer_rule(&baker->level, layer)->traits);
    baker->objects.count = 0;
    if (solids.record->kind == TL_OBJECT_LAYER)
        bake_object_layer(baker, &solids);
    else
        tl_i_build_cells(&baker->builder, &solids, region);
    tl_i_item_run run = baked_run(baker, &baker->builder.words);
    run.objects = (const tl_region_record *)baker->objects.items;
    run.object_count = baker->objects.count;
    return run;
}

/* ---- Patterns ---- */

enum { MOST_UNSHARED_POINTS = 8 }; /* a shorter outline is not worth a pattern */

static void share_words(tl_i_baker *baker, const uint32_t *from, const uint32_t *to) {
    for (; from < to; from++)
        *TL_I_APPEND(&baker->builder, &baker->shared, uint32_t) = *from;
}

static void share_span(tl_i_baker *baker, tl_span pattern) {
    const uint32_t words[2] = {pattern.first, pattern.count};
    share_words(baker, words, words + 2);
}

/* Round tiles that overlap have one outline for each clump, and the same clumps recur all over a
 * forest. So such an outline is moved to the origin, and becomes a single copy of a pattern. Leaves
 * that pattern in the builder's words. */
static void share_outline(tl_i_baker *baker, const tl_i_item *item) {
    tl_i_builder *builder = &baker->builder;
    const tl_point first = tl_i_item_point(item->head, item->points, 0);
    const tl_point offset = {floor(first.x), floor(first.y)};
    const uint32_t flags = item->head & (TL_ITEM_CLOSED | TL_ITEM_ONE_WAY | TL_ITEM_THIN);
    tl_i_start_items(builder);
    tl_i_put_item(builder, TL_ITEM_COPIES, &offset, 1);
    share_words(baker, tl_i_built_items(builder).next, tl_i_built_items(builder).end);
    for (uint32_t i = 0; i < item->count; i++) {
        const tl_point point = tl_i_item_point(item->head, item->points, i);
        *TL_I_APPEND(builder, &builder->points, tl_point) =
            tl_i_point(point.x - offset.x, point.y - offset.y);
    }
    tl_i_start_items(builder);
    tl_i_put_item(builder, item->kind | flags, (const tl_point *)builder->points.items,
                  builder->points.count);
    builder->points.count = 0;
}

static bool run_has_copies(tl_i_items items) {
    for (tl_i_item item; tl_i_next_item(&items, &item);)
        if (item.kind == TL_ITEM_COPIES)
            return true;
    return false;
}

tl_i_item_run tl_i_share_patterns(tl_i_baker *baker, tl_i_item_run run,
                                  tl_span (*store)(void *user, const uint32_t *words,
                                                   uint32_t count),
                                  void *user) {
    tl_i_items items = {run.words, run.words + run.count};
    if (!run_has_copies(items))
        return run;
    baker->shared.count = 0;
    tl_i_item item;
    for (const uint32_t *head = items.next; tl_i_next_item(&items, &item); head = items.next) {
        const bool is_outline = item.kind == TL_ITEM_OUTLINE || item.kind == TL_ITEM_OCCLUDER;
        tl_i_items pattern;
        if (item.kind == TL_ITEM_COPIES) { /* fresh from the builder, so no file has its pattern */
            share_words(baker, head, item.extra);
            pattern = tl_i_copied_items(NULL, &item);
        } else if (is_outline && item.count > MOST_UNSHARED_POINTS) {
            share_outline(baker, &item);
            pattern = tl_i_built_items(&baker->builder);
        } else {
            share_words(baker, head, items.next);
            continue;
        }
        share_span(baker, store(user, pattern.next, tl_i_word_count(pattern)));
    }
    return baked_run(baker, &baker->shared);
}
