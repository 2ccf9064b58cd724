/* What is shown of a compiled file. A file has one or more scenes: each of its worlds is one, and
 * so is each map that is in no world. */
#ifndef TILEDVIEW_SCENE_H
#define TILEDVIEW_SCENE_H

#include "tiledc/collide.h"
#include "tiledc/gl.h"

typedef struct scene_map {
    tl_level *level;
    tl_box bounds;
    uint32_t index; /* its place in its world */
    int depth;
    /* The rest belongs to the window, and is filled when first needed. */
    tl_colliders *colliders;
    tl_override *overrides;
    uint32_t override_count;
    uint32_t *animated, animated_count; /* gids */
    bool resident;                      /* it has been drawn, so it holds textures */
} scene_map;

typedef struct scene {
    tl_file *file;
    int number, scene_count;
    scene_map *maps; /* in drawing order */
    uint32_t map_count;
    tl_box bounds;
} scene;

/* As tl_file_open(), but over the level at `base_path` unless that is NULL. */
tl_file *open_level_file(const tl_file_desc *desc, const char *base_path, tl_error *error);

/* Takes over `file`, which may be NULL after a failure. A `map` is opened alone, in its own pixels.
 * With none, `number` picks a scene, and wraps around. */
bool open_scene(scene *shown, tl_file *file, const char *map, int number, tl_error *error);
void close_scene(scene *shown, tl_gl *renderer); /* `renderer` may be NULL */

#endif
