/* A map of objects on any grid, a plain array of them, and random edits to both. */
#ifndef TESTS_OBJECT_MODEL_H
#define TESTS_OBJECT_MODEL_H

#include "support/editing.h"
#include "tiledc/objects.h"

/* Layer 1 is a group that holds the object layer 2. Layer 3 is drawn in file order. The gids are 1
 * to 4, of tiles of 16 by 24 pixels. */
enum { OBJECT_MAP_LAYERS = 3, OBJECT_MAP_GIDS = 4 };
const char *object_map(tl_orientation orientation, uint32_t count, uint64_t *seed);

enum { MODEL_PROPS = 3, MODEL_OBJECTS = 400, MODEL_OBJECT_LAYERS = OBJECT_MAP_LAYERS + 2 };

/* The int properties "a", "b" and "c"; 0 for one that is absent. */
typedef struct model_props {
    int values[MODEL_PROPS];
} model_props;

typedef struct model_object {
    uint32_t id, gid;
    tl_layer layer;
    tl_shape shape;
    char name[8], class_name[8];
    tl_point position;
    float width, height, rotation, opacity;
    tl_color tint;
    bool visible, solid, solid_is_set, is_wall; /* a wall is hidden in the map */
    model_props props;
} model_object;

typedef struct object_model {
    uint32_t count, layer_count, next_id;
    model_object objects[MODEL_OBJECTS];              /* as tl_all_objects() lists them */
    model_props layer_props[MODEL_OBJECT_LAYERS + 1]; /* the map's first */
} object_model;

void read_object_model(const tl_level *level, object_model *model); /* of an unedited level */
void assert_objects_are(const tl_level *level, const object_model *model);

/* Makes one edit of any kind, and if that succeeds makes it in the model too. */
bool edit_objects_at_random(tl_level *level, object_model *model, uint64_t *seed);

/* A place in the world near the map's objects. */
tl_point random_object_place(const tl_level *level, uint64_t *seed);

#endif
