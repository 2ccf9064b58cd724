/* Writes the index through which a game opens a map by name. */
#include "write/keys.h"

#include "support/paths.h"

#include <string.h>

void write_map_names(output *out) {
    key_array names = {0};
    for (uint32_t i = 0; i < out->doc->maps.count; i++) {
        const char *name = out->doc->maps.items[i]->name;
        const char *bare = path_without_extension(name);
        add_name(&names, name, 0, i + 1);
        if (strcmp(bare, name) != 0)
            add_name(&names, bare, 1, i + 1);
    }
    write_keys(out, tl_i_section_map_names, &names);
}
