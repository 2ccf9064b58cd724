/* Turns what the sources say about collision into rules (format/colliders.md).
 *
 * A layer, tileset or tile gets a rule only where its properties say something. A rule has
 * the traits that are set, and a mask of those that were given at all; the others are inherited at
 * run time. The shapes of a tile are snapped, cut into convex polygons and stored with its rule, so
 * that the runtime can rebuild a region for any tile that a game places.
 */
#include "bake/colliders/colliders.h"

#include "support/text.h"

#include <math.h>

typedef ARRAY(tl_point) point_array;
typedef tl_collision_rule_record collision_rule;

typedef struct rule_writer {
    collider_store *store;
    const tl_file *draft;
    tl_i_baker *baker;
    const tl_level *level; /* of the map in hand */
    ARRAY(collision_rule) rules;
    collision_rule *summaries; /* of each tileset's tiles, for the rules of maps */
    bool *written;             /* for each tileset */
    point_array outline;       /* of the shape in hand */
} rule_writer;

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

/* Lays what a tileset or tile says over `entry`. */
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

static void check_collision_setting(const layer *holder) {
    const property *setting = find_setting(&holder->properties, "collision");
    if (setting && setting->type == TL_TYPE_STRING && !setting->has_number && setting->text &&
        *setting->text && !equal_ignoring_case(setting->text, "shapes"))
        warn(WARN_BAD_VALUE, holder->place,
             "layer \"%s\": %s is \"%s\", not true, false or \"shapes\", and is ignored",
             holder->name ? holder->name : "", setting->name, setting->text);
}

static void add_layer_rules(rule_writer *writer, const map *owner, uint32_t first_layer) {
    for (tl_layer number = 1; number <= owner->layers.count; number++) {
        const layer *holder = &owner->layers.items[number - 1];
        const collision_rule entry = {.traits =
                                          (uint16_t)tl_i_layer_settings(writer->level, number)};
        check_collision_setting(holder);
        add_rule(writer, TL_RULE_LAYR, first_layer + number - 1, entry);
        if (holder->kind == TL_OBJECT_LAYER)
            add_rule(writer, TL_RULE_LAYR_OBJECTS, first_layer + number - 1, entry);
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

/* Snaps a shape's outline, in the coordinates that it was drawn in. */
static void snap_shape(point_array *outline, const tl_object *shape,
                       const tl_i_tile_shapes *space) {
    const tl_point size = space->drawn_size;
    const bool of_box = shape->shape == TL_RECTANGLE && fmod(shape->rotation, 90) == 0;
    tl_point *points = outline->items;
    tl_box snapped = {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    if (shape->shape == TL_ELLIPSE || shape->shape == TL_CAPSULE)
        return; /* a curve shares no edge with anything */
    for (size_t i = 0; i < outline->count; i++) {
        points[i] = tl_apply(&space->from_pixels, points[i]);
        tl_i_enclose(&snapped, snap_corner(points[i], size, of_box));
    }
    /* A sliver stays as it was drawn rather than vanish. */
    const bool is_line = shape->shape == TL_POLYLINE;
    for (size_t i = 0; i < outline->count; i++) {
        const tl_point corner = snap_corner(points[i], size, of_box);
        points[i].x = is_line || snapped.right > snapped.left ? corner.x : points[i].x;
        points[i].y = is_line || snapped.bottom > snapped.top ? corner.y : points[i].y;
        points[i] = tl_apply(&space->to_pixels, points[i]);
    }
}

/* ---- Tiles ---- */

/* What one of a tile's shapes is for. */
typedef struct shape_role {
    bool only_occludes; /* its name or class is "occluder" */
    bool own_occluder;  /* it is marked as an occluder, that way or by its property */
    bool collides, occludes, one_way;
} shape_role;

static shape_role role_of(const object *shape) {
    const properties *set = &shape->properties;
    shape_role role;
    role.only_occludes =
        (shape->class_name && equal_ignoring_case(shape->class_name, "occluder")) ||
        (shape->name && equal_ignoring_case(shape->name, "occluder"));
    role.own_occluder = setting_is_true(set, "occluder", role.only_occludes);
    role.collides = setting_is_true(set, "solid", !role.only_occludes);
    role.occludes = setting_is_true(set, "occluder", role.collides || role.only_occludes);
    role.one_way = setting_is_true(set, "one_way", false);
    return role;
}

/* Leaves the outline of one of a tile's shapes in `outline`, and widens `entry`'s spill. */
static void trace_shape(rule_writer *writer, const tl_i_tile_shapes *found, const tl_object *shape,
                        collision_rule *entry) {
    const uint32_t segments = tl_i_curve_segments(shape);
    const bool has_outline = shape->shape != TL_POINT && shape->shape != TL_TEXT;
    const uint32_t count = has_outline ? tl_object_outline(shape, TL_WORLD, segments, NULL, 0) : 0;
    ARRAY_RESERVE(writer->outline, count);
    writer->outline.count = count;
    tl_object_outline(shape, TL_WORLD, segments, writer->outline.items, count);
    snap_shape(&writer->outline, shape, found);
    for (size_t i = 0; i < writer->outline.count; i++) {
        const tl_point point = writer->outline.items[i];
        const double x = point.x / found->image_size.x, y = point.y / found->image_size.y;
        const double beyond_image = fmax(fabs(x - 0.5), fabs(y - 0.5)) - 0.5;
        entry->spill = (float)fmin(fmax(entry->spill, beyond_image), 1e6);
    }
}

/* Adds the outline's parts to the tile's run. False if nothing is left of it once it is rounded. */
static bool bake_outline(const rule_writer *writer, uint32_t head, tl_shape shape,
                         tl_i_item_run *run) {
    const uint32_t before = run->count;
    *run = checked_run(tl_i_bake_shape(writer->baker, head, shape, writer->outline.items,
                                       (uint32_t)writer->outline.count));
    return run->count > before;
}

/* A tile's shadow is that of its colliders, unless some shape says otherwise. Then it gets items of
 * its own: the shapes that are marked as occluders if there are any, or else those not marked off.
 */
static void add_tile_shapes(rule_writer *writer, const layer *group, const tl_i_tile_shapes *found,
                            collision_rule *entry) {
    bool has_own = false, shadow_differs = false;
    for (size_t i = 0; i < group->objects.count; i++) {
        const shape_role role = role_of(&group->objects.items[i]);
        has_own |= role.own_occluder;
        shadow_differs |= role.own_occluder || role.occludes != role.collides;
    }
    tl_i_item_run run = {0};
    for (uint32_t i = 0; i < group->objects.count; i++) {
        const shape_role role = role_of(&group->objects.items[i]);
        const tl_object shape = tl_object_at(&found->shapes, i);
        const uint32_t head = TL_ITEM_POLYGON | (role.one_way ? TL_ITEM_ONE_WAY : 0);
        trace_shape(writer, found, &shape, entry);
        if (!writer->outline.count ||
            (role.collides && !bake_outline(writer, head, shape.shape, &run)))
            continue;
        if (shadow_differs && (has_own ? role.own_occluder : role.occludes) &&
            !bake_outline(writer, TL_ITEM_OCCLUDER, shape.shape, &run))
            continue;
        if (role.collides || !role.only_occludes)
            entry->traits |= TL_TRAIT_SHAPED;
        if (shadow_differs)
            entry->traits |= TL_TRAIT_OWN_OCCLUDER;
    }
    if (has_own && !(entry->given & TL_TRAIT_OCCLUDER))
        give_trait(entry, TL_TRAIT_OCCLUDER, true);
    entry->items = store_items(writer->store, run);
}

static void add_tileset_rules(rule_writer *writer, const tileset *set, uint32_t number) {
    const uint16_t usual = TL_TRAIT_SOLID | TL_TRAIT_OCCLUDER;
    const collision_rule shared = read_traits((collision_rule){0}, &set->properties);
    collision_rule *summary = &writer->summaries[set->index];
    tl_i_tile_shapes found;
    tl_i_begin_tile(writer->baker, number, 0, &found); /* any id gives the tileset */
    add_rule(writer, TL_RULE_TSET, found.tileset_index, imply_shadow(shared));
    for (size_t i = 0; i < set->tiles.count; i++) {
        const tile *source_tile = &set->tiles.items[i];
        if (!tl_i_begin_tile(writer->baker, number, source_tile->id, &found))
            continue;
        collision_rule entry = read_traits(shared, &source_tile->properties);
        if (source_tile->shapes)
            add_tile_shapes(writer, source_tile->shapes, &found, &entry);
        entry = imply_shadow(entry);
        summary->traits |= entry.items.count ? TL_TRAIT_SHAPED : 0;
        summary->spill = fmaxf(summary->spill, entry.items.count ? entry.spill : 0);
        entry.spill = 0;
        const bool says_nothing_new =
            !shared.given && entry.given == entry.traits && !(entry.given & ~usual);
        if (!says_nothing_new)
            add_rule(writer, TL_RULE_TILE, found.tile_index, entry);
    }
}

/* Adds a tileset's rules unless that is done, and takes them into a summary. */
static void include_tileset(rule_writer *writer, const tileset *set, uint32_t number,
                            collision_rule *summary) {
    if (!writer->written[set->index])
        add_tileset_rules(writer, set, number);
    writer->written[set->index] = true;
    summary->traits |= writer->summaries[set->index].traits;
    summary->spill = fmaxf(summary->spill, writer->summaries[set->index].spill);
}

static void add_map_rules(rule_writer *writer, const map *owner, uint32_t index,
                          collision_rule entry) {
    writer->level = tl_i_baker_use_map(writer->baker, index);
    add_layer_rules(writer, owner, TL_RECORD(writer->draft, maps, index)->layers.first);
    for (uint32_t i = 0; i < owner->tilesets.count; i++)
        include_tileset(writer, owner->tilesets.items[i].tileset, i + 1, &entry);
    add_rule(writer, TL_RULE_MAPS, index, entry);
}

/* Gives their summary, which is part of every map's. Any level can stand in to read them. */
static collision_rule add_file_tileset_rules(rule_writer *writer, const document *doc) {
    collision_rule summary = {0};
    writer->level = tl_i_baker_use_map(writer->baker, 0);
    for (uint32_t i = 0; i < doc->file_tilesets.count; i++)
        include_tileset(writer, doc->file_tilesets.items[i], file_tileset_zone(doc) + i, &summary);
    return summary;
}

static int compare_rules(const void *a, const void *b) {
    return COMPARE(((const collision_rule *)a)->key, ((const collision_rule *)b)->key);
}

void bake_collision_rules(collider_store *store, const document *doc, const tl_file *draft) {
    cleanup *release;
    rule_writer writer = {.store = store,
                          .draft = draft,
                          .baker = new_baker(store, draft, &release),
                          .summaries = allocate(doc->tilesets.count + 1, sizeof(collision_rule)),
                          .written = allocate(doc->tilesets.count + 1, sizeof(bool))};
    const collision_rule file_wide = add_file_tileset_rules(&writer, doc);
    for (uint32_t i = 0; i < doc->maps.count; i++)
        add_map_rules(&writer, doc->maps.items[i], i, file_wide);
    run_cleanup(release);
    /* Tilesets that are alike share their records, and so have rules that are alike. */
    ARRAY_SORT(writer.rules, compare_rules);
    for (size_t i = 0; i < writer.rules.count; i++)
        if (i == 0 || writer.rules.items[i].key != writer.rules.items[i - 1].key)
            ARRAY_ADD(store->baked.rules, writer.rules.items[i]);
}
