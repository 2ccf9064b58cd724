/* Parses --set rules, and knows the attributes that they can set. An attribute has the name that
 * it has in TMX, and a table says where in the document its value goes. */
#include "rule.h"

#include "support/memory.h"
#include "tiled_names.h"
#include "values.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What an attribute's value is, and the type of its field. */
typedef enum value_kind {
    VALUE_TEXT,     /* const char * */
    VALUE_REAL,     /* double */
    VALUE_FRACTION, /* double, from 0 to 1 */
    VALUE_WEIGHT,   /* float, not negative */
    VALUE_WHOLE,    /* int32_t */
    VALUE_COLOR,    /* uint32_t; it sets `flag` too */
    VALUE_CHOICE,   /* an enum, from `names` */
    VALUE_FLAG,     /* `flag`: set for true, or for the second of `names` */
    VALUE_NOT_FLAG, /* `flag`: set for false */
    VALUE_NOT_BOOL  /* bool, the opposite of the value */
} value_kind;

struct attribute {
    rule_target target;
    value_kind kind;
    const char *name;
    size_t field;  /* an offset into the thing */
    size_t flags;  /* likewise, of the uint16_t that has `flag` */
    uint16_t flag; /* 0 for none */
    const char *const *names;
};

_Static_assert(sizeof(tl_blend) == sizeof(int), "a choice is stored through an int");

#define FIELD(target, type, name, kind, member)                                                    \
    { target, kind, name, offsetof(type, member), 0, 0, NULL }
#define CHOICE(target, type, name, member, names)                                                  \
    { target, VALUE_CHOICE, name, offsetof(type, member), 0, 0, names }
#define FLAG(target, type, name, kind, flag, names)                                                \
    { target, kind, name, 0, offsetof(type, flags), flag, names }
#define COLOR(target, type, name, member, flag)                                                    \
    { target, VALUE_COLOR, name, offsetof(type, member), offsetof(type, flags), flag, NULL }

/* A tile's shapes have the attributes of objects. */
static const attribute attributes[] = {
    FIELD(RULE_MAP, map, "class", VALUE_TEXT, class_name),
    COLOR(RULE_MAP, map, "backgroundcolor", background, TL_MAP_HAS_BACKGROUND),
    FIELD(RULE_MAP, map, "parallaxoriginx", VALUE_REAL, parallax_x),
    FIELD(RULE_MAP, map, "parallaxoriginy", VALUE_REAL, parallax_y),
    CHOICE(RULE_MAP, map, "renderorder", render_order, render_order_names),

    FIELD(RULE_LAYER, layer, "class", VALUE_TEXT, class_name),
    FLAG(RULE_LAYER, layer, "visible", VALUE_NOT_FLAG, TL_LAYER_HIDDEN, NULL),
    FIELD(RULE_LAYER, layer, "opacity", VALUE_FRACTION, opacity),
    COLOR(RULE_LAYER, layer, "tintcolor", tint, TL_LAYER_HAS_TINT),
    FIELD(RULE_LAYER, layer, "offsetx", VALUE_REAL, offset_x),
    FIELD(RULE_LAYER, layer, "offsety", VALUE_REAL, offset_y),
    FIELD(RULE_LAYER, layer, "parallaxx", VALUE_REAL, parallax_x),
    FIELD(RULE_LAYER, layer, "parallaxy", VALUE_REAL, parallax_y),
    CHOICE(RULE_LAYER, layer, "mode", blend, blend_names),
    FLAG(RULE_LAYER, layer, "repeatx", VALUE_FLAG, TL_LAYER_REPEAT_X, NULL),
    FLAG(RULE_LAYER, layer, "repeaty", VALUE_FLAG, TL_LAYER_REPEAT_Y, NULL),
    FLAG(RULE_LAYER, layer, "draworder", VALUE_FLAG, TL_LAYER_INDEX_ORDER, draw_order_names),

    FIELD(RULE_TILESET, tileset, "class", VALUE_TEXT, class_name),
    FIELD(RULE_TILESET, tileset, "offsetx", VALUE_WHOLE, offset_x),
    FIELD(RULE_TILESET, tileset, "offsety", VALUE_WHOLE, offset_y),
    CHOICE(RULE_TILESET, tileset, "objectalignment", alignment, alignment_names),
    FLAG(RULE_TILESET, tileset, "tilerendersize", VALUE_FLAG, TL_TILESET_GRID_SIZED,
         render_size_names),
    FLAG(RULE_TILESET, tileset, "fillmode", VALUE_FLAG, TL_TILESET_KEEP_ASPECT, fill_mode_names),

    FIELD(RULE_TILE, tile, "class", VALUE_TEXT, class_name),
    FIELD(RULE_TILE, tile, "probability", VALUE_WEIGHT, probability),

    FIELD(RULE_OBJECT, object, "name", VALUE_TEXT, name),
    FIELD(RULE_OBJECT, object, "class", VALUE_TEXT, class_name),
    FIELD(RULE_OBJECT, object, "visible", VALUE_NOT_BOOL, hidden),
    FIELD(RULE_OBJECT, object, "opacity", VALUE_FRACTION, opacity),
    FIELD(RULE_OBJECT, object, "x", VALUE_REAL, x),
    FIELD(RULE_OBJECT, object, "y", VALUE_REAL, y),
    FIELD(RULE_OBJECT, object, "width", VALUE_REAL, width),
    FIELD(RULE_OBJECT, object, "height", VALUE_REAL, height),
    FIELD(RULE_OBJECT, object, "rotation", VALUE_REAL, rotation),
};

/* ---- Parsing ---- */

static _Noreturn void refuse(const char *wanted, const char *given) {
    fail(NOWHERE, "--set takes %s, not \"%s\"", wanted, given);
}

static const attribute *find_attribute(rule_target target, const char *name) {
    buffer known = {0};
    for (const attribute *each = attributes; each < attributes + LENGTH(attributes); each++) {
        if (each->target != (target == RULE_SHAPE ? RULE_OBJECT : target))
            continue;
        if (!strcmp(each->name, name + 1))
            return each;
        buffer_print(&known, " @%s", each->name);
    }
    refuse(format_text("here one of%s", buffer_text(&known)), name);
}

static double parse_choice(const rule *given) {
    const char *const *names = given->attribute->names;
    const int index = find_name(names, given->value);
    if (index >= 0)
        return index;
    buffer known = {0};
    for (; *names; names++)
        buffer_print(&known, " %s", *names);
    refuse(format_text("for %s one of%s", given->name, buffer_text(&known)), given->value);
}

static double parse_in_range(const rule *given, double lowest, double highest, const char *wanted) {
    double number;
    if (!parse_number(given->value, &number) || !(number >= lowest && number <= highest) ||
        (given->attribute->kind == VALUE_WHOLE && number != floor(number)))
        refuse(format_text("for %s %s", given->name, wanted), given->value);
    return number;
}

static double parse_attribute_value(const rule *given) {
    if (given->attribute->names)
        return parse_choice(given);
    const property spelled = string_value(given->value);
    switch (given->attribute->kind) {
    case VALUE_TEXT:
        return 0;
    case VALUE_REAL:
        return parse_in_range(given, -FLT_MAX, FLT_MAX, "a number");
    case VALUE_FRACTION:
        return parse_in_range(given, 0, 1, "a number from 0 to 1");
    case VALUE_WEIGHT:
        return parse_in_range(given, 0, FLT_MAX, "a number from 0");
    case VALUE_WHOLE:
        return parse_in_range(given, INT32_MIN, INT32_MAX, "a whole number");
    case VALUE_COLOR:
        if (!spelled.has_color)
            refuse(format_text("for %s #RRGGBB or #AARRGGBB", given->name), given->value);
        return spelled.color;
    default:
        if (!spelled.has_number || (spelled.number != 0 && spelled.number != 1))
            refuse(format_text("for %s true or false", given->name), given->value);
        return spelled.number;
    }
}

/* Reads digits, and gives what follows them; NULL if there are none. */
static const char *scan_id(const char *text, uint32_t *id) {
    if (*text < '0' || *text > '9')
        return NULL;
    char *end;
    const unsigned long long number = strtoull(text, &end, 10);
    *id = number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
    return end;
}

static void parse_id_range(rule *parsed) {
    const char *colon = strrchr(parsed->pattern, ':');
    const char *dash = colon ? scan_id(colon + 1, &parsed->first_id) : NULL;
    const char *end = dash && *dash == '-' ? scan_id(dash + 1, &parsed->last_id) : NULL;
    if (!end || *end)
        return;
    if (parsed->first_id > parsed->last_id)
        refuse("a range of ids that rises", colon + 1);
    parsed->tileset_pattern = copy_text(parsed->pattern, (size_t)(colon - parsed->pattern));
}

/* The pattern may hold colons, and the value anything. */
rule parse_rule(const char *text) {
    static const char *const targets[] = {[RULE_MAP] = "map",
                                          [RULE_LAYER] = "layer",
                                          [RULE_TILESET] = "tileset",
                                          [RULE_TILE] = "tile",
                                          [RULE_OBJECT] = "object",
                                          [RULE_SHAPE] = "shape",
                                          NULL};
    char *target = copy_text(text, strlen(text)), *equals = strchr(target, '=');
    if (equals)
        *equals = 0;
    char *pattern = strchr(target, ':'), *name = strrchr(target, ':');
    if (!equals || pattern == name || !name[1])
        refuse("KIND:PATTERN:NAME=VALUE", text);
    *pattern++ = *name++ = 0;
    const int index = find_name(targets, target);
    if (index < 0)
        refuse("the kind map, layer, tileset, tile, object or shape", target);

    rule parsed = {.target = (rule_target)index,
                   .pattern = pattern,
                   .name = name,
                   .value = equals + 1,
                   .text = text};
    if (parsed.target == RULE_TILE || parsed.target == RULE_SHAPE)
        parse_id_range(&parsed);
    if (name[0] == '@') {
        parsed.attribute = find_attribute(parsed.target, name);
        parsed.number = parse_attribute_value(&parsed);
    }
    return parsed;
}

/* ---- Setting ---- */

static void set_flag(const attribute *which, void *thing, bool on) {
    uint16_t *flags = (void *)((char *)thing + which->flags);
    *flags = (uint16_t)(on ? *flags | which->flag : *flags & ~which->flag);
}

void set_attribute(const rule *given, void *thing) {
    const attribute *which = given->attribute;
    void *field = (char *)thing + which->field;
    switch (which->kind) {
    case VALUE_TEXT:
        *(const char **)field = given->value;
        break;
    case VALUE_REAL:
    case VALUE_FRACTION:
        *(double *)field = given->number;
        break;
    case VALUE_WEIGHT:
        *(float *)field = (float)given->number;
        break;
    case VALUE_WHOLE:
        *(int32_t *)field = (int32_t)given->number;
        break;
    case VALUE_COLOR:
        *(uint32_t *)field = (uint32_t)given->number;
        set_flag(which, thing, true);
        break;
    case VALUE_CHOICE:
        *(int *)field = (int)given->number;
        break;
    case VALUE_FLAG:
        set_flag(which, thing, given->number != 0);
        break;
    case VALUE_NOT_FLAG:
        set_flag(which, thing, given->number == 0);
        break;
    case VALUE_NOT_BOOL:
        *(bool *)field = given->number == 0;
        break;
    }
}
