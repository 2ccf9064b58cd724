/* A level's life: opening, reloading and closing. */
#include "internal.h"
#include "map_names.h"

#include <string.h>

static void level_bind(tl_level *level, const tl_file *file, uint32_t map_index) {
    level->file = file;
    level->map_index = map_index;
    level->map = *TL_RECORD(file, maps, map_index);
    level->map.layers = TL_SPAN(file, layers, level->map.layers);
    level->map.tilesets = TL_SPAN(file, tileset_refs, level->map.tilesets);
    level->map.objects = TL_SPAN(file, objects, level->map.objects);
    level->layer_count = level->map.layers.count;
}

void tl_i_level_init(tl_level *level, const tl_file *file, uint32_t map_index) {
    memset(level, 0, sizeof *level);
    level_bind(level, file, map_index);
    level->speed = 1;
    level->to_world = level->to_map = tl_i_unmoved;
}

tl_level *tl_level_open(const tl_file *file, const char *map, tl_error *error) {
    uint32_t index;
    if (!file || !tl_i_find_map(file, map, &index, error))
        return NULL;
    tl_level *level = (tl_level *)tl_i_allocate(&file->allocator, sizeof *level, error);
    if (level)
        tl_i_level_init(level, file, index);
    return level;
}

tl_level *tl_open(const char *path, tl_error *error) {
    const tl_file_desc desc = {path, NULL, 0, false, {NULL, NULL}};
    tl_file *file = tl_file_open(&desc, error);
    tl_level *level = tl_level_open(file, NULL, error);
    if (level)
        level->owned_file = file;
    else
        tl_file_close(file);
    return level;
}

static void level_unbind(tl_level *level) {
    if (level->overlay)
        level->overlay->release(level);
    level->overlay = NULL;
    tl_file_close(level->owned_file);
}

void tl_close(tl_level *level) {
    if (!level)
        return;
    const tl_allocator allocator = level->file->allocator;
    level_unbind(level);
    tl_i_resize(&allocator, level, 0);
}

static bool level_is_current(const tl_level *level, const char *path) {
    tl_file head;
    memset(&head, 0, sizeof head);
    head.allocator = level->file->allocator;
    const bool same = tl_i_load(&head, path, true, sizeof(tl_header_record), NULL) &&
                      head.size == sizeof(tl_header_record) &&
                      tl_i_checksum(head.bytes) == level->file->checksum;
    tl_i_unload(&head);
    return same;
}

tl_reloaded tl_reload(tl_level *level, const char *path, tl_error *error) {
    if (level_is_current(level, path))
        return TL_RELOAD_UNCHANGED;
    const tl_file_desc desc = {path, NULL, 0, true, level->file->allocator};
    tl_file *file = tl_file_open(&desc, error);
    uint32_t index;
    if (!file || !tl_i_find_same_map(level, file, &index, error)) {
        tl_file_close(file);
        return TL_RELOAD_FAILED;
    }
    level_unbind(level);
    level_bind(level, file, index);
    tl_place(level, &level->placement); /* the bottom left may have moved */
    level->owned_file = file;
    level->feed_start = ++level->revision;
    return TL_RELOAD_DONE;
}

const tl_file *tl_file_of(const tl_level *level) {
    return level->file;
}
