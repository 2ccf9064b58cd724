/* What is shown: one map of a compiled file, or all the maps of its world. */
#ifndef TILEDVIEW_SCENE_H
#define TILEDVIEW_SCENE_H

#include "tiledc/gl.h"

typedef struct scene_map {
    tl_level *level;
    tl_box bounds;
} scene_map;

typedef struct scene {
    tl_file *file;
    scene_map *maps;
    uint32_t map_count;
    tl_box bounds;
} scene;

/* With no `map`, opens every map of a world where the world puts it, or else the first. */
bool open_scene(scene *shown, const char *path, const char *map, tl_error *error);
void close_scene(scene *shown, tl_gl *renderer); /* `renderer` may be NULL */

#endif
