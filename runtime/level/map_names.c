/* Finds a map by its name. */
#include "map_names.h"

#include "internal.h"

bool tl_i_find_map(const tl_file *file, const char *name, uint32_t *index, tl_error *error) {
    *index = 0;
    if (name) {
        const tl_span all = {0, TL_COUNT(file, map_names)};
        const uint32_t key = tl_i_find_first(file, tl_i_section_map_names, all, name, 0);
        *index = TL_RECORD(file, map_names, key)->value - 1;
    }
    return *index < TL_COUNT(file, maps) ||
           tl_i_fail(error, TL_ERROR_NOT_FOUND, "the file has no such map", name);
}

bool tl_i_find_same_map(const tl_level *level, const tl_file *newer, uint32_t *index,
                        tl_error *error) {
    const bool alone = TL_COUNT(newer, maps) == 1 && TL_COUNT(level->file, maps) == 1;
    return tl_i_find_map(newer, alone ? NULL : tl_i_string(level->file, level->map.name), index,
                         error);
}
