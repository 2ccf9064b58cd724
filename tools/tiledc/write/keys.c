/* Sorts an index's keys, and writes them. */
#include "write/keys.h"

#include "support/memory.h"
#include "support/paths.h"

#include <string.h>

void add_name(key_array *keys, const char *name, uint32_t rank, uint32_t value) {
    if (name && *name)
        ARRAY_ADD(*keys, (key){.text = name, .number = rank, .value = value});
}

void add_written_name(key_array *keys, const char *name, uint32_t string, uint32_t rank,
                      uint32_t value) {
    if (string)
        ARRAY_ADD(*keys, (key){name, rank, value, string});
}

void add_file_name(key_array *keys, const char *name, uint32_t value) {
    const char *bare = path_without_extension(name);
    add_name(keys, name, 0, value);
    if (strcmp(bare, name) != 0)
        add_name(keys, bare, 1, value);
}

static int compare_keys(const void *a, const void *b) {
    const key *left = a, *right = b;
    const bool is_same_string = left->string && left->string == right->string;
    const int order = left->text && !is_same_string ? strcmp(left->text, right->text) : 0;
    if (order)
        return order;
    return left->number != right->number ? COMPARE(left->number, right->number)
                                         : COMPARE(left->value, right->value);
}

tl_span write_keys(output *out, tl_i_section_id id, key_array *keys) {
    ARRAY_SORT(*keys, compare_keys);
    tl_key_record *records = allocate_dirty(keys->count, sizeof *records);
    for (size_t i = 0; i < keys->count; i++) {
        const key *entry = &keys->items[i];
        records[i].key = entry->string ? entry->string
                         : entry->text ? output_string(out, entry->text)
                                       : entry->number;
        records[i].value = entry->value;
    }
    const tl_span span = output_share(out, id, records, keys->count);
    discard(records, keys->count * sizeof *records);
    keys->count = 0;
    return span;
}
