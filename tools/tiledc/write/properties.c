/* Writes properties. Equal sets are stored once. */
#include "write/output.h"

#include "support/memory.h"

#include <string.h>

typedef struct entry {
    tl_property_record record;
    tl_origin_record origin;
} entry;

static void set_value(output *out, const property *from, tl_property_record *record) {
    if (from->type == TL_TYPE_CLASS || from->type == TL_TYPE_LIST) {
        const tl_span members = write_properties(out, &from->members);
        memcpy(record->value, &members, sizeof members);
    } else if (from->has_color) {
        record->flags = TL_PROPERTY_HAS_COLOR;
        record->value[0] = from->color;
    } else if (from->has_number) {
        record->flags = TL_PROPERTY_HAS_NUMBER;
        memcpy(record->value, &from->number, sizeof from->number);
    }
}

static entry entry_for(output *out, const property *from) {
    entry made = {0};
    made.record.name = output_string(out, from->name);
    made.record.custom_type = output_string(out, from->custom_type);
    stored_reference file = {0};
    if (from->type == TL_TYPE_FILE)
        file = output_reference(out, (file_ref){from->text, from->authored}, false);
    made.record.text = from->type == TL_TYPE_FILE ? file.path : output_string(out, from->text);
    made.record.type = (uint8_t)from->type;
    made.record.origin = (uint8_t)from->origin;
    set_value(out, from, &made.record);
    if (!out->doc->settings->strip_origins) {
        made.origin.source = from->origin == TL_ORIGIN_TEMPLATE ? output_path(out, from->source)
                                                                : output_string(out, from->source);
        made.origin.authored_path = output_string(out, file.authored);
    }
    return made;
}

static uint32_t add_entries(output *out, const entry *entries, size_t count) {
    const uint32_t first = OUTPUT_COUNT(out, properties);
    for (size_t i = 0; i < count; i++) {
        OUTPUT_ADD(out, properties, &entries[i].record, 1);
        if (!entries[i].origin.source && !entries[i].origin.authored_path)
            continue;
        while (OUTPUT_COUNT(out, origins) < first + i)
            OUTPUT_ADD(out, origins, &(tl_origin_record){0}, 1);
        OUTPUT_ADD(out, origins, &entries[i].origin, 1);
    }
    return first;
}

/* Gives the first record of the set, or of an equal one. */
static uint32_t share_set(output *out, const properties *set) {
    entry *entries = allocate_dirty(set->count, sizeof *entries);
    for (size_t i = 0; i < set->count; i++)
        entries[i] = entry_for(out, &set->items[i]);
    table *equal_sets = &out->shared[tl_i_section_properties];
    equal_sets->borrows_keys = true;
    bool added;
    table_value *equal = table_put(equal_sets, entries, set->count * sizeof *entries, &added);
    if (added)
        equal->number = add_entries(out, entries, set->count);
    return (uint32_t)equal->number;
}

/* Such a set is seldom met twice, and is quick to look at again if it is. */
static bool is_small_and_own(const properties *set) {
    enum { SMALL_SET = 8 };
    for (size_t i = 0; i < set->count; i++)
        if (i == SMALL_SET || set->items[i].origin != TL_ORIGIN_AUTHORED ||
            set->items[i].members.count)
            return false;
    return true;
}

tl_span write_properties(output *out, const properties *set) {
    if (set->count == 0)
        return (tl_span){0, 0};
    if (is_small_and_own(set))
        return (tl_span){share_set(out, set), (uint32_t)set->count};
    /* Inheritance shares whole sets, which need not be looked at twice. */
    const uintptr_t identity[2] = {(uintptr_t)set->items, set->count};
    const table_value *written = table_get(&out->written, identity, sizeof identity);
    const uint32_t first = written ? (uint32_t)written->number : share_set(out, set);
    if (!written)
        table_put(&out->written, identity, sizeof identity, NULL)->number = first;
    return (tl_span){first, (uint32_t)set->count};
}
