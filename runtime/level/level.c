/* Opens and closes levels. A level is one map of a file, with a clock, a placement and edits.
 *
 * Each level holds a reference to its file (see file.c), so they may be closed in any order. */
#include "internal.h"
#include "map_names.h"

#include <string.h>

void tl_i_bind(tl_level *level, const tl_file *file, uint32_t map_index) {
    level->file = file;
    level->map_index = map_index;
    level->made_from_code = false;
    level->map = *TL_RECORD(file, maps, map_index);
    level->map.layers = TL_SPAN(file, layers, level->map.layers);
    level->map.tilesets = TL_SPAN(file, tileset_refs, level->map.tilesets);
    level->map.objects = TL_SPAN(file, objects, level->map.objects);
    level->layer_count = level->map.layers.count;
}

void tl_i_unbind(tl_level *level) {
    if (level->overlay)
        level->overlay->release(level);
    level->overlay = NULL;
    tl_i_release_file(level->file);
}

void tl_i_level_init(tl_level *level, const tl_file *file, uint32_t map_index) {
    memset(level, 0, sizeof *level);
    tl_i_bind(level, file, map_index);
    level->speed = 1;
    level->to_world = level->to_map = tl_i_identity_transform;
}

tl_level *tl_i_open_map(const tl_file *file, uint32_t index, tl_error *error) {
    tl_level *level = (tl_level *)tl_i_allocate(&file->allocator, sizeof *level, error);
    if (!level)
        return NULL;
    tl_i_retain_file(file);
    tl_i_level_init(level, file, index);
    return level;
}

tl_level *tl_level_open(const tl_file *file, const char *map, tl_error *error) {
    uint32_t index;
    if (!file || !tl_i_find_map(file, map, &index, error))
        return NULL;
    return tl_i_open_map(file, index, error);
}

tl_level *tl_open(const char *path, tl_error *error) {
    tl_file *file = tl_i_open_mapped(path, error);
    /* Not tl_level_open(), so that a game with one map links none of the matching of names. */
    tl_level *level = file && TL_COUNT(file, maps) ? tl_i_open_map(file, 0, error) : NULL;
    if (file && !TL_COUNT(file, maps))
        tl_i_fail(error, TL_ERROR_NOT_FOUND, "the file has no such map", NULL);
    tl_file_close(file);
    return level;
}

void tl_close(tl_level *level) {
    if (!level)
        return;
    const tl_allocator allocator = level->file->allocator;
    tl_i_unbind(level);
    tl_i_resize(&allocator, level, 0);
}

const tl_file *tl_file_of(const tl_level *level) {
    return level ? level->file : NULL;
}
