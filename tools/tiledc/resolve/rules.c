/* --set: properties from the command line, for the things whose names match. */
#include "resolve/resolver.h"

#include "support/wildcards.h"

#include <inttypes.h>
#include <string.h>

enum { TILE_BYTES = 64 }; /* about what a tile with one property takes in a source */

const char *tile_label(const tileset *set, uint32_t id) {
    return format_text("%s:%" PRIu32, set->name ? set->name : "", id);
}

/* A name with brackets in it matches itself too. */
static bool matches(const rule *each, const char *name) {
    return name && (!strcmp(each->pattern, name) ||
                    matches_wildcards(each->pattern, name, WILDCARDS_OF_SHELL));
}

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

void apply_rules(resolver *work, rule_target target, const char *name, const char *other_name,
                 properties *set) {
    const settings *options = work->doc->settings;
    for (size_t i = 0; i < options->rules.count; i++) {
        const rule *each = &options->rules.items[i];
        if (each->target != target ||
            !(matches(each, name ? name : "") || matches(each, other_name)))
            continue;
        work->rule_matched[i] = true;
        property value = value_of(each);
        *set = inherit(work, set, &(properties){copy_bytes(&value, sizeof value), 1, 1});
    }
}

void apply_layer_rules(resolver *work, const map *owner, layer *target) {
    if (has_rules(work->doc->settings, RULE_LAYER))
        apply_rules(work, RULE_LAYER, target->name, layer_path(owner, target), &target->properties);
}

void apply_tile_rules(resolver *work, tileset *set) {
    if (!has_rules(work->doc->settings, RULE_TILE))
        return;
    size_t described = set->tiles.count;
    work->place = set->place;
    count_copied_bytes(work, (described + set->sheet_count) * (text_bytes(set->name) + TILE_BYTES));
    for (size_t i = 0; i < described; i++) {
        tile *each = &set->tiles.items[i];
        apply_rules(work, RULE_TILE, tile_label(set, each->id), each->class_name,
                    &each->properties);
    }
    /* Most tiles of a sheet have no entry until a rule gives them something. */
    for (uint32_t id = 0, next = 0; id < set->sheet_count; id++) {
        if (next < described && set->tiles.items[next].id == id) {
            next++;
            continue;
        }
        tile plain = {.id = id, .place = set->place, .probability = 1};
        apply_rules(work, RULE_TILE, tile_label(set, id), NULL, &plain.properties);
        if (plain.properties.count)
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
