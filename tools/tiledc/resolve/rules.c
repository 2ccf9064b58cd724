/* Applies --set rules to the things whose names match.
 *
 * Each thing meets the rules twice. Attributes come first, so that a class which a rule gives
 * brings its defaults. Properties come last, since they beat all that is inherited. */
#include "resolve/resolver.h"

#include "support/paths.h"
#include "support/wildcards.h"

#include <inttypes.h>
#include <string.h>

enum { TILE_BYTES = 64 }; /* about what a tile with one property takes in a source */

const char *tile_label(const tileset *set, uint32_t id) {
    return format_text("%s:%" PRIu32, set->name ? set->name : "", id);
}

/* ---- Matching ---- */

rule_subject map_subject(const map *owner) {
    return (rule_subject){
        .target = RULE_MAP,
        .names = {owner->name, path_without_extension(owner->name), owner->class_name}};
}

rule_subject layer_subject(const resolver *work, const map *owner, const layer *member) {
    const bool wanted = has_rules(work->doc->settings, RULE_LAYER);
    return (rule_subject){.target = RULE_LAYER,
                          .names = {member->name, wanted ? layer_path(owner, member) : NULL}};
}

rule_subject tile_subject(const resolver *work, const tileset *set, const tile *member) {
    const settings *options = work->doc->settings;
    const bool wanted = has_rules(options, RULE_TILE) || has_rules(options, RULE_SHAPE);
    return (rule_subject){
        .target = RULE_TILE,
        .names = {wanted ? tile_label(set, member->id) : NULL, member->class_name},
        .tileset = set,
        .tile_id = member->id};
}

rule_subject object_subject(const object *item, const rule_subject *tile_of_shape) {
    rule_subject subject = {.target = RULE_OBJECT, .names = {item->name, item->class_name}};
    if (tile_of_shape) {
        subject.target = RULE_SHAPE;
        subject.names[2] = tile_of_shape->names[0];
        subject.tileset = tile_of_shape->tileset;
        subject.tile_id = tile_of_shape->tile_id;
    }
    return subject;
}

/* A name with brackets in it matches itself too. */
static bool matches_name(const char *pattern, const char *name) {
    return !strcmp(pattern, name) || matches_wildcards(pattern, name, WILDCARDS_OF_SHELL);
}

static bool matches(const rule *each, const rule_subject *subject) {
    if (each->target != subject->target)
        return false;
    if (each->tileset_pattern)
        return subject->tile_id >= each->first_id && subject->tile_id <= each->last_id &&
               matches_name(each->tileset_pattern,
                            subject->tileset->name ? subject->tileset->name : "");
    for (size_t i = 0; i < LENGTH(subject->names); i++) {
        const char *name = i == 0 && !subject->names[i] ? "" : subject->names[i];
        if (name && matches_name(each->pattern, name))
            return true;
    }
    return false;
}

/* ---- Applying ---- */

/* The value has the type that it spells, and keeps its text for tl_prop_string(). */
static property value_of(const rule *each) {
    property value = string_value(each->value);
    double truth;
    if (parse_boolean(each->value, &truth))
        value.type = TL_TYPE_BOOL;
    else if (value.has_number)
        value.type =
            strpbrk(each->value, ".eE") || value.number < INT32_MIN || value.number > INT32_MAX
                ? TL_TYPE_FLOAT
                : TL_TYPE_INT;
    else if (value.has_color)
        value.type = TL_TYPE_COLOR;
    value.name = each->name;
    value.origin = TL_ORIGIN_COMMAND_LINE;
    return value;
}

void apply_attribute_rules(resolver *work, rule_subject subject, void *thing) {
    const settings *options = work->doc->settings;
    for (size_t i = 0; i < options->rules.count; i++) {
        const rule *each = &options->rules.items[i];
        if (!each->attribute || !matches(each, &subject))
            continue;
        work->rule_matched[i] = true;
        set_attribute(each, thing);
    }
}

void apply_property_rules(resolver *work, rule_subject subject, properties *set) {
    const settings *options = work->doc->settings;
    for (size_t i = 0; i < options->rules.count; i++) {
        const rule *each = &options->rules.items[i];
        if (each->attribute || !matches(each, &subject))
            continue;
        work->rule_matched[i] = true;
        property value = value_of(each);
        *set = inherit(work, set, &(properties){copy_bytes(&value, sizeof value), 1, 1});
    }
}

static bool any_rule_matches(const resolver *work, rule_subject subject) {
    const settings *options = work->doc->settings;
    for (size_t i = 0; i < options->rules.count; i++)
        if (matches(&options->rules.items[i], &subject))
            return true;
    return false;
}

void add_tiles_for_rules(resolver *work, tileset *set) {
    if (!has_rules(work->doc->settings, RULE_TILE))
        return;
    const size_t described = set->tiles.count;
    count_copied_bytes(work, (described + set->sheet_count) * (text_bytes(set->name) + TILE_BYTES));
    for (uint32_t id = 0, next = 0; id < set->sheet_count; id++) {
        const tile plain = {.id = id, .place = set->place, .probability = 1};
        if (next < described && set->tiles.items[next].id == id)
            next++;
        else if (any_rule_matches(work, tile_subject(work, set, &plain)))
            ARRAY_ADD(set->tiles, plain);
    }
    sort_tiles(set);
}

void warn_of_unused_rules(const resolver *work) {
    const settings *options = work->doc->settings;
    for (size_t i = 0; i < options->rules.count; i++)
        if (!work->rule_matched[i])
            warn(WARN_UNUSED_RULE, NOWHERE, "--set %s matches nothing",
                 options->rules.items[i].text);
}
