/* Walks the document, giving everything the properties that it inherits. */
#include "resolve/resolver.h"
#include "stages.h"

/* In name order, so that which member of a cycle goes does not depend on the maps. */
static void resolve_classes(resolver *work, const project *types) {
    begin_file(work, types, NOWHERE);
    for (size_t i = 0; i < types->types.count; i++)
        class_defaults(work, types->types.items[i].name, USE_PROPERTY);
}

static void resolve_wang_set(resolver *work, wang_set *set) {
    work->place = set->place;
    apply_class(work, &set->properties, set->class_name, USE_WANG_SET);
    for (size_t i = 0; i < set->colors.count; i++) {
        wang_color *color = &set->colors.items[i];
        apply_class(work, &color->properties, color->class_name, USE_WANG_COLOR);
    }
}

/* One of the bools that change how a layer or tileset is drawn. */
static bool read_switch(const resolver *work, const char *kind, const char *owner_name,
                        const properties *set, const char *name, bool fallback) {
    const property *given = find_setting(set, name);
    const bool value = setting_is_true(set, name, fallback);
    if (given && (!given->has_number || (given->number != 0 && given->number != 1)))
        warn(WARN_BAD_VALUE, work->place,
             "%s \"%s\": property \"%s\": \"%.40s\" is not a bool, and counts as %s", kind,
             owner_name ? owner_name : "", given->name,
             given->text         ? given->text
             : given->has_number ? format_text("%g", given->number)
                                 : "",
             value ? "true" : "false");
    return value;
}

static void resolve_tile(resolver *work, const tileset *set, tile *target) {
    work->place = target->place;
    apply_attribute_rules(work, tile_subject(work, set, target), target);
    apply_class(work, &target->properties, target->class_name, USE_TILE);
    apply_property_rules(work, tile_subject(work, set, target), &target->properties);
    if (target->shapes)
        resolve_shapes(work, set, target);
}

static void resolve_tileset(resolver *work, tileset *set) {
    begin_file(work, set->project, set->place);
    const rule_subject subject = {.target = RULE_TILESET, .names = {set->name}};
    apply_attribute_rules(work, subject, set);
    apply_class(work, &set->properties, set->class_name, USE_TILESET);
    apply_property_rules(work, subject, &set->properties);
    if (!read_switch(work, "tileset", set->name, &set->properties, "draw", true))
        set->flags |= TL_TILESET_NO_DRAW;
    add_tiles_for_rules(work, set);
    for (size_t i = 0; i < set->tiles.count; i++)
        resolve_tile(work, set, &set->tiles.items[i]);
    for (size_t i = 0; i < set->wang_sets.count; i++)
        resolve_wang_set(work, &set->wang_sets.items[i]);
}

static void resolve_layer(resolver *work, const map *owner, layer *target) {
    work->place = target->place;
    const rule_subject subject = layer_subject(work, owner, target);
    apply_attribute_rules(work, subject, target);
    apply_class(work, &target->properties, target->class_name, USE_LAYER);
    apply_property_rules(work, subject, &target->properties);
    if (!read_switch(work, "layer", target->name, &target->properties, "draw", true))
        target->flags |= TL_LAYER_NO_DRAW;
    if (read_switch(work, "layer", target->name, &target->properties, "y_sort", false))
        target->flags |= TL_LAYER_Y_SORT;
    if (target->parent)
        target->flags |=
            owner->layers.items[target->parent - 1].flags & (TL_LAYER_NO_DRAW | TL_LAYER_Y_SORT);
    resolve_objects(work, owner, target);
}

static void resolve_map(resolver *work, map *owner) {
    begin_file(work, owner->project, owner->place);
    apply_attribute_rules(work, map_subject(owner), owner);
    apply_class(work, &owner->properties, owner->class_name, USE_MAP);
    apply_property_rules(work, map_subject(owner), &owner->properties);
    for (size_t i = 0; i < owner->layers.count; i++)
        resolve_layer(work, owner, &owner->layers.items[i]);
}

void resolve_properties(document *doc) {
    resolver work = {.doc = doc,
                     .rule_matched = allocate(doc->settings->rules.count, sizeof(bool))};
    for (size_t i = 0; i < doc->projects.count; i++)
        resolve_classes(&work, doc->projects.items[i]);
    for (size_t i = 0; i < doc->tilesets.count; i++)
        resolve_tileset(&work, doc->tilesets.items[i]);
    for (size_t i = 0; i < doc->maps.count; i++)
        resolve_map(&work, doc->maps.items[i]);
    for (size_t i = 0; i < doc->templates.count; i++) {
        template_input *each = &doc->templates.items[i];
        begin_file(&work, each->project, each->instance.place);
        resolve_template_input(&work, &each->instance);
    }
    if (!error_count())
        warn_of_unused_rules(&work);
}
