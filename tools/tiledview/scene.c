/* Sorts a file's maps into scenes, and opens each map of one scene as a level at its place. */
#include "scene.h"

#include "extent.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* Only an LDtk project has several worlds, or maps above others. */
static const char *world_of(tl_map map) {
    return tl_prop_string(map.props, "ldtk.world", "");
}

static int compare_depths(const void *first, const void *second) {
    const scene_map *a = first, *b = second;
    return a->depth != b->depth ? (a->depth > b->depth ? 1 : -1) : (a->index > b->index ? 1 : -1);
}

/* The maps of a pack all lie at one place. */
static bool is_pack(const tl_file *file) {
    tl_point first = tl_map_at(file, 0).world_position;
    for (uint32_t i = 1; i < tl_map_count(file); i++) {
        tl_point position = tl_map_at(file, i).world_position;
        if (position.x != first.x || position.y != first.y)
            return false;
    }
    return true;
}

/* Gives the number of each map's scene. A world's maps follow each other. */
static uint32_t *number_scenes(const tl_file *file) {
    uint32_t *numbers = checked_calloc(tl_map_count(file), sizeof *numbers);
    bool pack = is_pack(file);
    for (uint32_t i = 1; i < tl_map_count(file); i++)
        numbers[i] = numbers[i - 1] + (pack || strcmp(world_of(tl_map_at(file, i)),
                                                      world_of(tl_map_at(file, i - 1))) != 0);
    return numbers;
}

static bool add_map(scene *shown, const char *name, tl_point position, tl_error *error) {
    tl_level *level = tl_level_open(shown->file, name, error);
    if (!level)
        return false;
    tl_place(level, &(tl_placement){.x = position.x, .y = position.y});
    const tl_box box = extent_of(level);
    shown->bounds = shown->map_count ? union_of(shown->bounds, box) : box;
    shown->maps[shown->map_count] =
        (scene_map){.level = level,
                    .bounds = box,
                    .index = shown->map_count,
                    .depth = tl_prop_int(tl_map_of(level).props, "ldtk.depth", 0)};
    shown->map_count++;
    return true;
}

static bool add_scene(scene *shown, int number, tl_error *error) {
    uint32_t count = tl_map_count(shown->file), *numbers = number_scenes(shown->file);
    shown->scene_count = (int)numbers[count - 1] + 1;
    shown->number = (number % shown->scene_count + shown->scene_count) % shown->scene_count;
    bool added = true;
    for (uint32_t i = 0; added && i < count; i++) {
        tl_map map = tl_map_at(shown->file, i);
        if ((int)numbers[i] == shown->number)
            added = add_map(shown, map.name, map.world_position, error);
    }
    free(numbers);
    qsort(shown->maps, shown->map_count, sizeof *shown->maps, compare_depths);
    return added;
}

bool open_scene(scene *shown, tl_file *file, const char *map, int number, tl_error *error) {
    *shown = (scene){.file = file, .scene_count = 1};
    if (!file)
        return false;
    shown->maps = checked_calloc(tl_map_count(file), sizeof *shown->maps);
    if (map || tl_map_count(file) == 0 ? add_map(shown, map, (tl_point){0, 0}, error)
                                       : add_scene(shown, number, error))
        return true;
    close_scene(shown, NULL);
    return false;
}

void close_scene(scene *shown, tl_gl *renderer) {
    for (scene_map *map = shown->maps; map && map < shown->maps + shown->map_count; map++) {
        if (renderer)
            tl_gl_release(renderer, map->level);
        if (map->colliders)
            tl_colliders_destroy(map->colliders);
        tl_close(map->level);
        free(map->overrides);
        free(map->animated);
    }
    if (shown->file)
        tl_file_close(shown->file);
    free(shown->maps);
    *shown = (scene){0};
}
