/* Builds the sorted indexes through which the runtime finds things by name or id. */
#ifndef TILEDC_KEYS_H
#define TILEDC_KEYS_H

#include "write/output.h"

typedef struct key {
    const char *text; /* NULL in an index of numbers */
    uint32_t number;  /* in an index of names, a rank: of equal names the lowest comes first */
    uint32_t value;
    uint32_t string; /* of `text`, if that is written already; else 0 */
} key;

typedef ARRAY(key) key_array;

/* These two pass over an empty name. The second spares looking up one that is written already. */
void add_name(key_array *keys, const char *name, uint32_t rank, uint32_t value);
void add_written_name(key_array *keys, const char *name, uint32_t string, uint32_t rank,
                      uint32_t value);

/* Adds a name both with and without its extension. */
void add_file_name(key_array *keys, const char *name, uint32_t value);

/* Writes them to KEYS, MNAM or FNAM, and empties the array. */
tl_span write_keys(output *out, tl_i_section_id id, key_array *keys);

#endif
