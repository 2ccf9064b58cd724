#include "bake/colliders/colliders.h"

#include <math.h>
#include <strings.h>

typedef tl_collision_rule_record collision_rule;

typedef struct rule_writer {
    collider_store *store;
    const tl_file *file;
    tl_level level; /* of the map in hand */
    tl_i_builder *builder;
    ARRAY(collision_rule) rules;
    collision_rule *summaries; /* of each tileset's tiles, for the rules of maps */
    bool *written;             /* for each tileset */
} rule_writer;

static void release_builder(void *builder) {
    tl_i_release_builder(builder);
}

tl_i_builder *new_builder(cleanup **release) {
    tl_i_builder *builder = NEW(tl_i_builder);
    *release = add_cleanup(release_builder, builder);
    return builder;
}

void check_builder(const tl_i_builder *builder) {
    if (builder->failed)
        fail(NOWHERE, "out of memory for colliders");
}

static void add_rule(rule_writer *writer, uint32_t subject, uint32_t index, collision_rule entry) {
    entry.key = index * TL_RULE_SUBJECTS + subject;
    if (entry.traits || entry.given)
        ARRAY_ADD(writer->rules, entry);
}

/* ---- Properties ---- */

static void give_trait(collision_rule *entry, uint16_t trait, bool value) {
    entry->given |= trait;
    entry->traits = (uint16_t)(value ? entry->traits | trait : entry->traits & ~trait);
}

static void read_trait(collision_rule *entry, const properties *set, const char *name,
                       uint16_t trait) {
    const property *setting = find_setting(set, name);
    if (setting && setting->has_number)
        give_trait(entry, trait, setting->number != 0);
}

/* Lays what a tileset, tile or object says over `entry`. */
static collision_rule read_traits(collision_rule entry, const properties *set) {
    read_trait(&entry, set, "solid", TL_TRAIT_SOLID);
    read_trait(&entry, set, "one_way", TL_TRAIT_ONE_WAY);
    read_trait(&entry, set, "occluder", TL_TRAIT_OCCLUDER);
    return entry;
}

/* What is walked through casts no shadow either, unless it says so. */
static collision_rule imply_shadow(collision_rule entry) {
    if (entry.given & TL_TRAIT_SOLID && !(entry.given & TL_TRAIT_OCCLUDER))
        give_trait(&entry, TL_TRAIT_OCCLUDER, entry.traits & TL_TRAIT_SOLID);
    return entry;
}

/* Lays what a layer says over what its group does. */
static collision_rule read_layer_traits(collision_rule entry, const layer *holder) {
    const property *setting = find_setting(&holder->properties, "collision");
    const char *word =
        setting && setting->type == TL_TYPE_STRING && setting->text ? setting->text : "";
    const bool shapes = strcasecmp(word, "shapes") == 0;
    if (shapes || (setting && setting->has_number)) {
        give_trait(&entry, TL_TRAIT_SOLID, shapes || setting->number != 0);
        give_trait(&entry, TL_TRAIT_SHAPES_ONLY, shapes);
    } else if (*word) {
        warn(holder->place,
             "layer \"%s\": %s is \"%s\", not true, false or \"shapes\", and is ignored",
             holder->name ? holder->name : "", setting->name, word);
    }
    read_trait(&entry, &holder->properties, "one_way", TL_TRAIT_ONE_WAY);
    read_trait(&entry, &holder->properties, "occluder", TL_TRAIT_OCCLUDER);
    return entry;
}

static void add_layer_rules(rule_writer *writer, const map *owner) {
    collision_rule *said = allocate(owner->layers.count + 1, sizeof *said);
    for (tl_layer number = 1; number <= owner->layers.count; number++) {
        const layer *holder = &owner->layers.items[number - 1];
        said[number] = read_layer_traits(said[holder->parent], holder);
        uint32_t traits = said[number].traits;
        if (said[number].given & ~traits & TL_TRAIT_SOLID)
            traits &= TL_TRAIT_OCCLUDER; /* collision = false outranks one_way */
        if (holder->kind == TL_TILE_LAYER || holder->kind == TL_OBJECT_LAYER)
            add_rule(writer, TL_RULE_LAYR, writer->level.map.layers.first + number - 1,
                     (collision_rule){.traits = (uint16_t)tl_i_layer_traits(traits)});
        const uint32_t first = tl_i_layer(&writer->level, number)->items.first;
        for (uint32_t i = 0; traits && i < holder->objects.count; i++)
            add_rule(writer, TL_RULE_OBJS, first + i,
                     imply_shadow(
                         read_traits((collision_rule){0}, &holder->objects.items[i].properties)));
    }
}

/* ---- Snapping ---- */

static double snap_to_border(double value, double size) {
    const double slack = fmin(1, size / 8);
    return fabs(value) < slack ? 0 : fabs(value - size) < slack ? size : value;
}

/* Half a pixel is taken to be meant; other fractions come of drawing by hand. */
static double snap_to_pixel(double value) {
    return value * 2 == floor(value * 2) ? value : round(value);
}

/* Snaps a corner to the border of its tile, and to whole pixels where it may meet other shapes. */
static tl_point snap_corner(tl_point corner, tl_point size, bool of_box) {
    corner = (tl_point){snap_to_border(corner.x, size.x), snap_to_border(corner.y, size.y)};
    if (of_box || corner.x == 0 || corner.x == size.x || corner.y == 0 || corner.y == size.y)
        corner = (tl_point){snap_to_pixel(corner.x), snap_to_pixel(corner.y)};
    return corner;
}

/* Snaps the outline in the builder's `points`, in the coordinates that it was drawn in. */
static void snap_shape(tl_i_builder *builder, const tl_object *shape,
                       const tl_transform *projection, tl_point size) {
    const tl_transform inverse = tl_i_invert(projection);
    const bool of_box = shape->shape == TL_RECTANGLE && fmod(shape->rotation, 90) == 0;
    tl_point *points = builder->points.items;
    tl_box snapped = TL_I_NO_BOX;
    if (shape->shape == TL_ELLIPSE || shape->shape == TL_CAPSULE)
        return; /* a curve shares no edge with anything */
    for (uint32_t i = 0; i < builder->points.count; i++) {
        points[i] = tl_apply(&inverse, points[i]);
        tl_i_enclose(&snapped, snap_corner(points[i], size, of_box));
    }
    /* A sliver stays as it was drawn rather than vanish. */
    const bool is_line = shape->shape == TL_POLYLINE;
    for (uint32_t i = 0; i < builder->points.count; i++) {
        const tl_point corner = snap_corner(points[i], size, of_box);
        points[i].x = is_line || snapped.right > snapped.left ? corner.x : points[i].x;
        points[i].y = is_line || snapped.bottom > snapped.top ? corner.y : points[i].y;
        points[i] = tl_apply(projection, points[i]);
    }
}

/* ---- Tiles ---- */

typedef struct shape_role {
    bool only_occludes, own_occluder, collides, occludes, one_way;
} shape_role;

static shape_role role_of(const object *shape) {
    const properties *set = &shape->properties;
    shape_role role;
    role.only_occludes = (shape->class_name && strcasecmp(shape->class_name, "occluder") == 0) ||
                         (shape->name && strcasecmp(shape->name, "occluder") == 0);
    role.own_occluder = setting_is_true(set, "occluder", role.only_occludes);
    role.collides = setting_is_true(set, "solid", !role.only_occludes);
    role.occludes = setting_is_true(set, "occluder", role.collides || role.only_occludes);
    role.one_way = setting_is_true(set, "one_way", false);
    return role;
}

/* Leaves the convex pieces of one of a tile's shapes in the builder, and widens `entry`'s spill. */
static void split_shape(rule_writer *writer, const tl_i_tile *found, uint32_t index,
                        collision_rule *entry) {
    const tl_objects shapes = tl_i_shapes(&writer->level, found, &tl_i_unmoved);
    const tl_object shape = tl_object_at(&shapes, index);
    const tl_point image_size = {found->width, found->height};
    const tl_point diamond_size = {found->set->grid_height, found->set->grid_height};
    tl_i_builder *builder = writer->builder;
    trace_object(builder, &shape);
    snap_shape(builder, &shape, &shapes.projection,
               found->set->flags & TL_TILESET_ISOMETRIC_GRID ? diamond_size : image_size);
    for (uint32_t i = 0; i < builder->points.count; i++) {
        const tl_point point = ((const tl_point *)builder->points.items)[i];
        const double x = point.x / image_size.x, y = point.y / image_size.y;
        entry->spill =
            (float)fmin(fmax(entry->spill, fmax(fabs(x - 0.5), fabs(y - 0.5)) - 0.5), 1e6);
    }
    builder->pieces.count = 0;
    split_outline(builder, shape.shape, &(tl_i_piece){0});
}

static void put_pieces(tl_i_builder *builder, uint32_t head) {
    const tl_i_piece *pieces = builder->pieces.items;
    for (uint32_t i = 0; i < builder->pieces.count; i++)
        tl_i_put_item(builder, head, pieces[i].points, pieces[i].count);
}

static void add_tile_shapes(rule_writer *writer, const layer *group, const tl_i_tile *found,
                            collision_rule *entry) {
    tl_i_builder *builder = writer->builder;
    bool has_own = false, shadow_differs = false;
    for (size_t i = 0; i < group->objects.count; i++) {
        const shape_role role = role_of(&group->objects.items[i]);
        has_own |= role.own_occluder;
        shadow_differs |= role.own_occluder || role.occludes != role.collides;
    }
    tl_i_start_items(builder);
    for (uint32_t i = 0; i < group->objects.count; i++) {
        const shape_role role = role_of(&group->objects.items[i]);
        split_shape(writer, found, i, entry);
        if (!builder->pieces.count)
            continue;
        if (role.collides || !role.only_occludes)
            entry->traits |= TL_TRAIT_SHAPED;
        if (role.collides)
            put_pieces(builder, TL_ITEM_POLYGON | (role.one_way ? TL_ITEM_ONE_WAY : 0));
        if (shadow_differs)
            entry->traits |= TL_TRAIT_OWN_OCCLUDER;
        if (shadow_differs && (has_own ? role.own_occluder : role.occludes))
            put_pieces(builder, TL_ITEM_OCCLUDER);
    }
    check_builder(builder);
    if (has_own && !(entry->given & TL_TRAIT_OCCLUDER))
        give_trait(entry, TL_TRAIT_OCCLUDER, true);
    if (builder->words.count)
        entry->items = store_items(writer->store, builder->words.items, builder->words.count);
}

static void add_tileset_rules(rule_writer *writer, const tileset *set, uint32_t number) {
    const uint16_t usual = TL_TRAIT_SOLID | TL_TRAIT_OCCLUDER;
    const collision_rule shared = read_traits((collision_rule){0}, &set->properties);
    collision_rule *summary = &writer->summaries[set->index];
    add_rule(writer, TL_RULE_TSET, tl_i_tileset_ref(&writer->level, number)->tileset,
             imply_shadow(shared));
    for (size_t i = 0; i < set->tiles.count; i++) {
        const tile *source_tile = &set->tiles.items[i];
        const tl_i_tile found = tl_i_tile_numbered(&writer->level, number, source_tile->id);
        const uint32_t index = tl_i_tile_index(writer->file, &found);
        collision_rule entry = read_traits(shared, &source_tile->properties);
        if (index == TL_I_NONE)
            continue;
        if (source_tile->shapes)
            add_tile_shapes(writer, source_tile->shapes, &found, &entry);
        entry = imply_shadow(entry);
        summary->traits |= entry.items.count ? TL_TRAIT_SHAPED : 0;
        summary->spill = fmaxf(summary->spill, entry.items.count ? entry.spill : 0);
        entry.spill = 0;
        if (shared.given || entry.given != entry.traits || entry.given & ~usual)
            add_rule(writer, TL_RULE_TILE, index, entry);
    }
}

static void add_map_rules(rule_writer *writer, const map *owner) {
    collision_rule entry = {0};
    add_layer_rules(writer, owner);
    for (uint32_t i = 0; i < owner->tilesets.count; i++) {
        const tileset *set = owner->tilesets.items[i].tileset;
        if (!writer->written[set->index])
            add_tileset_rules(writer, set, i + 1);
        writer->written[set->index] = true;
        entry.traits |= writer->summaries[set->index].traits;
        entry.spill = fmaxf(entry.spill, writer->summaries[set->index].spill);
    }
    add_rule(writer, TL_RULE_MAPS, writer->level.map_index, entry);
}

static int compare_rules(const void *a, const void *b) {
    return COMPARE(((const collision_rule *)a)->key, ((const collision_rule *)b)->key);
}

void bake_collision_rules(collider_store *store, const document *doc, const tl_file *draft) {
    cleanup *release;
    rule_writer writer = {.store = store,
                          .file = draft,
                          .builder = new_builder(&release),
                          .summaries = allocate(doc->tilesets.count + 1, sizeof(collision_rule)),
                          .written = allocate(doc->tilesets.count + 1, sizeof(bool))};
    for (uint32_t i = 0; i < doc->maps.count; i++) {
        tl_i_level_init(&writer.level, draft, i);
        add_map_rules(&writer, doc->maps.items[i]);
    }
    run_cleanup(release);
    /* Tilesets that are alike share their records, and so have rules that are alike. */
    ARRAY_SORT(writer.rules, compare_rules);
    for (size_t i = 0; i < writer.rules.count; i++)
        if (i == 0 || writer.rules.items[i].key != writer.rules.items[i - 1].key)
            ARRAY_ADD(store->baked.rules, writer.rules.items[i]);
}
