/* What every part of the LDtk reader makes: arrays of numbers, property values and layers. */
#include "read/ldtk/parts.h"

#include <inttypes.h>
#include <math.h>

void read_numbers(const node *owner, const char *key, double *numbers, size_t count) {
    for (cursor at = node_list(owner, LIST(key)); at.index < count && next_item(&at);) {
        double number = node_real(&at.item, NULL, 0);
        if (fabs(number) > LDTK_SIZE_LIMIT)
            node_fail(&at.item, NULL, "%g is out of range in %s", number, key);
        numbers[at.index - 1] = number;
    }
}

void add_property(properties *set, const char *name, property value) {
    value.name = name;
    ARRAY_ADD(*set, value);
}

property number_value(tl_type type, double number) {
    return (property){.type = type, .number = number, .has_number = true};
}

property class_value(const char *class_name, properties members) {
    sort_properties(&members);
    return (property){.type = TL_TYPE_CLASS, .custom_type = class_name, .members = members};
}

property text_list(const node *owner, const char *key) {
    property list = {.type = TL_TYPE_LIST};
    for (cursor at = node_list(owner, LIST(key)); next_item(&at);)
        ARRAY_ADD(list.members, string_value(node_text(&at.item, NULL)));
    return list;
}

/* Ids follow from the definition's uid, so that they are the same in every level and saves last. */
layer *add_layer(ldtk_layer *from, tl_layer_kind kind) {
    layer result = from->base;
    result.kind = kind;
    result.id = (from->kind->uid + 1) * LDTK_IDS_PER_LAYER + from->made++;
    if (from->made > 1)
        result.name = format_text("%s.%" PRIu32, result.name, from->made);
    if (kind == TL_OBJECT_LAYER)
        result.flags |= TL_LAYER_INDEX_ORDER;
    else
        result.tile_width = result.tile_height = from->grid;
    ARRAY_ADD(from->level->map->layers, result);
    return ARRAY_LAST(from->level->map->layers);
}
