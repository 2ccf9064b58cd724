/* Sorts a file's maps into scenes, and opens each map of one scene as a level at its place. */
#include "scene.h"

#include "extent.h"
#include "support/array.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>

tl_file *open_level_file(const tl_file_desc *desc, const char *base_path, tl_error *error) {
    if (!base_path)
        return tl_file_open(desc, error);
    tl_file *base = tl_file_open(&(tl_file_desc){.path = base_path, .copy = desc->copy}, error);
    if (!base) {
        const tl_error cause = *error;
        error->status = TL_ERROR_ARGUMENT; /* the other statuses would speak of `desc` */
        (void)snprintf(error->message, sizeof error->message, "--base: %.240s", cause.message);
    }
    tl_file *file = tl_file_open_over(desc, base, error);
    tl_file_close(base);
    return file;
}

/* An LDtk world may stack maps at several depths. Equal ones keep the world's order. */
static int compare_depths(const void *first, const void *second) {
    const scene_map *a = first, *b = second;
    return a->depth != b->depth ? COMPARE(a->depth, b->depth) : COMPARE(a->index, b->index);
}

static bool add_map(scene *shown, const char *name, tl_point position, tl_error *error) {
    tl_level *level = tl_level_open(shown->file, name, error);
    if (!level)
        return false;
    tl_place(level, &(tl_placement){.x = position.x, .y = position.y});
    const tl_box box = extent_of(level);
    shown->bounds = shown->map_count ? union_of(shown->bounds, box) : box;
    shown->maps = checked_realloc(shown->maps, shown->map_count + 1, sizeof *shown->maps);
    shown->maps[shown->map_count] =
        (scene_map){.level = level,
                    .bounds = box,
                    .index = shown->map_count,
                    .depth = tl_prop_int(tl_map_of(level).props, "ldtk.depth", 0)};
    shown->map_count++;
    return true;
}

static bool add_world(scene *shown, tl_world world, tl_error *error) {
    for (uint32_t i = 0; i < world.map_count; i++) {
        const tl_map map = tl_world_map_at(&world, i);
        if (!add_map(shown, map.name, map.world_position, error))
            return false;
    }
    qsort(shown->maps, shown->map_count, sizeof *shown->maps, compare_depths);
    return true;
}

/* A whole world, or else one map. */
typedef struct scene_source {
    tl_world world; /* its number is 0 for a map */
    const char *map;
} scene_source;

/* Stores the worlds that have maps, and then the maps that are in no world. Gives their count. */
static int list_scenes(const tl_file *file, scene_source *sources) {
    int count = 0;
    for (uint32_t number = 1; number <= tl_world_count(file); number++)
        if (tl_world_get(file, number).map_count)
            sources[count++] = (scene_source){.world = tl_world_get(file, number)};
    for (uint32_t i = 0; i < tl_map_count(file); i++)
        if (!tl_map_at(file, i).world)
            sources[count++] = (scene_source){.map = tl_map_at(file, i).name};
    return count;
}

static bool add_scene(scene *shown, int number, tl_error *error) {
    const size_t most = (size_t)tl_world_count(shown->file) + tl_map_count(shown->file);
    scene_source *sources = checked_calloc(most, sizeof *sources);
    const int listed = list_scenes(shown->file, sources);
    shown->scene_count = listed ? listed : 1; /* with none, opening the first map says why */
    shown->number = (number % shown->scene_count + shown->scene_count) % shown->scene_count;
    const scene_source chosen = sources[shown->number];
    free(sources);
    return chosen.world.number ? add_world(shown, chosen.world, error)
                               : add_map(shown, chosen.map, (tl_point){0, 0}, error);
}

bool open_scene(scene *shown, tl_file *file, const char *map, int number, tl_error *error) {
    *shown = (scene){.file = file, .scene_count = 1};
    if (!file)
        return false;
    if (map ? add_map(shown, map, (tl_point){0, 0}, error) : add_scene(shown, number, error))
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
