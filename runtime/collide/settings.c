/* Reads what the properties of layers and objects say about collision.
 *
 * The compiler stores each layer's answer in a rule, so a game gets here only for a layer whose
 * properties it has changed, or for an object that has no baked shapes.
 */
#include "solids.h"

#include <string.h>

/* `word` is in lower case. */
static bool spells_word(const char *text, const char *word) {
    for (; *word; text++, word++)
        if (*text != *word && !(*text >= 'A' && *text <= 'Z' && *text - 'A' + 'a' == *word))
            return false;
    return !*text;
}

static int setting_strength(tl_origin origin) {
    switch (origin) {
    case TL_ORIGIN_CLASS:
        return 1;
    case TL_ORIGIN_TILE:
        return 2;
    case TL_ORIGIN_TEMPLATE:
        return 3;
    case TL_ORIGIN_AUTHORED:
        return 4;
    default:
        return 5;
    }
}

/* The name of a setting as it is spelt among some properties, or NULL. Of several spellings, the
 * one wins that would have won under one name, and so the game's own above all. */
static const char *setting_spelling(const tl_props *props, const char *word) {
    const tl_i_overlay *overlay = props->level ? props->level->overlay : NULL;
    const tl_i_prop_hooks *hooks = overlay ? overlay->prop_hooks : NULL;
    const char *found = NULL;
    for (uint32_t i = 0; i < props->count; i++) {
        const char *name =
            hooks ? hooks->name_at(props, i)
                  : tl_i_string(props->file,
                                TL_HOT_RECORD(props->file, properties, props->first + i)->name);
        if (!name || !spells_word(name, word))
            continue;
        if (hooks && hooks->named(props, name))
            return name;
        if (!found || setting_strength(tl_prop(*props, name).origin) >=
                          setting_strength(tl_prop(*props, found).origin))
            found = name;
    }
    return found;
}

/* Gives a rule a trait, unless it has been given one already. */
static void offer_trait(tl_collision_rule_record *rule, uint16_t trait, bool value) {
    if (value && !(rule->given & trait))
        rule->traits |= trait;
    rule->given |= trait;
}

static void offer_setting(tl_collision_rule_record *rule, const tl_props *props, const char *word,
                          uint16_t trait) {
    const char *name = setting_spelling(props, word);
    const double number = name ? tl_prop_float(*props, name, NAN) : NAN;
    if (!tl_i_is_nan(number))
        offer_trait(rule, trait, number != 0);
}

tl_collision_rule_record tl_i_object_rule(tl_props props) {
    tl_collision_rule_record rule;
    memset(&rule, 0, sizeof rule);
    offer_setting(&rule, &props, "solid", TL_TRAIT_SOLID);
    offer_setting(&rule, &props, "one_way", TL_TRAIT_ONE_WAY);
    offer_setting(&rule, &props, "occluder", TL_TRAIT_OCCLUDER);
    /* What is walked through casts no shadow either, unless it says so. */
    if (rule.given & TL_TRAIT_SOLID)
        offer_trait(&rule, TL_TRAIT_OCCLUDER, (rule.traits & TL_TRAIT_SOLID) != 0);
    return rule;
}

/* ---- Layers ---- */

/* A group comes before its members, so not even a damaged file leads round in a circle. */
static tl_layer group_around(const tl_level *level, tl_layer layer) {
    const tl_layer parent = tl_i_layer(level, layer)->parent;
    return parent < layer ? parent : 0;
}

static void offer_layer_settings(tl_collision_rule_record *rule, const tl_level *level,
                                 tl_layer layer) {
    const tl_props props =
        tl_i_owned_props(level, TL_I_MAP_OWNER + layer,
                         tl_i_props(level->file, tl_i_layer(level, layer)->properties));
    const tl_property collision = tl_prop(props, setting_spelling(&props, "collision"));
    const bool shapes = collision.type == TL_TYPE_STRING && spells_word(collision.text, "shapes");
    if (shapes || collision.has_number) {
        offer_trait(rule, TL_TRAIT_SOLID, shapes || collision.number != 0);
        offer_trait(rule, TL_TRAIT_SHAPES_ONLY, shapes);
    }
    offer_setting(rule, &props, "one_way", TL_TRAIT_ONE_WAY);
    offer_setting(rule, &props, "occluder", TL_TRAIT_OCCLUDER);
}

uint32_t tl_i_layer_settings(const tl_level *level, tl_layer layer) {
    const uint32_t kind = tl_i_layer(level, layer)->kind;
    tl_collision_rule_record rule;
    memset(&rule, 0, sizeof rule);
    if (kind != TL_TILE_LAYER && kind != TL_OBJECT_LAYER)
        return 0;
    for (; layer; layer = group_around(level, layer))
        offer_layer_settings(&rule, level, layer);
    if (rule.given & TL_TRAIT_SOLID && !(rule.traits & TL_TRAIT_SOLID))
        return rule.traits & TL_TRAIT_OCCLUDER; /* collision = false outranks one_way */
    return tl_i_layer_traits(rule.traits);
}

uint32_t tl_i_edited_traits(const tl_level *level, tl_layer layer, uint32_t compiled) {
    if (layer - 1 >= level->layer_count)
        return 0;
    if (!level->overlay)
        return compiled;
    const tl_i_edited_layer *layers = level->overlay->layers;
    if (layers[layer - 1].collision & TL_I_COLLISION_CHOSEN)
        return tl_i_layer_traits(layers[layer - 1].collision & TL_I_COLLISION_BITS);
    for (tl_layer at = layer; at && level->overlay->prop_hooks; at = group_around(level, at))
        if (layers[at - 1].props)
            return tl_i_layer_settings(level, layer);
    return compiled;
}
