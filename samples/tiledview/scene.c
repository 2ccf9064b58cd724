#include "scene.h"

#include "message.h"

#include <math.h>
#include <stdlib.h>

static bool is_world(const tl_file *file) {
    tl_point first = tl_map_at(file, 0).world_position;
    for (uint32_t i = 1; i < tl_map_count(file); i++) {
        tl_point position = tl_map_at(file, i).world_position;
        if (position.x != first.x || position.y != first.y)
            return true;
    }
    return false;
}

static bool add_map(scene *shown, const char *name, tl_point position, tl_error *error) {
    tl_level *level = tl_level_open(shown->file, name, error);
    if (!level)
        return false;
    tl_place(level, &(tl_placement){.x = position.x, .y = position.y});
    tl_box box = tl_bounds(level), all = shown->map_count ? shown->bounds : box;
    shown->bounds = (tl_box){fmin(all.left, box.left), fmin(all.top, box.top),
                             fmax(all.right, box.right), fmax(all.bottom, box.bottom)};
    shown->maps[shown->map_count++] = (scene_map){.level = level, .bounds = box};
    return true;
}

static bool add_maps(scene *shown, const char *name, tl_error *error) {
    shown->maps = allocate(tl_map_count(shown->file), sizeof *shown->maps);
    if (name || !is_world(shown->file))
        return add_map(shown, name, (tl_point){0, 0}, error);
    for (uint32_t i = 0; i < tl_map_count(shown->file); i++) {
        tl_map map = tl_map_at(shown->file, i);
        if (!add_map(shown, map.name, map.world_position, error))
            return false;
    }
    return true;
}

bool open_scene(scene *shown, const char *path, const char *map, tl_error *error) {
    *shown = (scene){.file = tl_file_open(&(tl_file_desc){.path = path}, error)};
    if (shown->file && add_maps(shown, map, error))
        return true;
    close_scene(shown, NULL);
    return false;
}

void close_scene(scene *shown, tl_gl *renderer) {
    for (uint32_t i = 0; i < shown->map_count; i++) {
        if (renderer)
            tl_gl_release(renderer, shown->maps[i].level);
        tl_close(shown->maps[i].level);
    }
    if (shown->file)
        tl_file_close(shown->file);
    free(shown->maps);
    *shown = (scene){0};
}
