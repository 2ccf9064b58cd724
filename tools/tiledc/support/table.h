/* The hash map, from any bytes to a pointer or a number. A zeroed one is empty. It has no order,
 * and no lock. */
#ifndef TILEDC_TABLE_H
#define TILEDC_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef union table_value {
    void *pointer;
    size_t number;
} table_value;

typedef struct table {
    struct table_entry *entries;
    size_t count, capacity;
    bool borrows_keys; /* the caller keeps each key alive and unchanged, so none is copied */
} table;

/* Gives the key's value, adding a zeroed one if need be. `added` may be NULL. The pointer lasts
 * until the next call that adds. */
table_value *table_put(table *map, const void *key, size_t size, bool *added);
table_value *table_get(const table *map, const void *key, size_t size); /* NULL if absent */

#endif
