/* Seeded maps of objects, random edits of them, and what is then solid, found the slow way. */
#ifndef TESTS_LIVE_SOLIDS_H
#define TESTS_LIVE_SOLIDS_H

#include "support/random_solids.h"

#include "tiledc/objects.h"

/* The first layer collides and occludes as compiled. The second does not. */
const char *random_object_map(uint64_t *seed, const char *grid);

/* Changes, spawns or removes an object, or chooses a layer for collision. */
void edit_solids_at_random(uint64_t *seed, tl_level *level);

typedef struct solids_history {
    tl_snapshot snapshots[3];
    uint8_t save[1 << 15];
    size_t save_size;
} solids_history;

/* Perhaps takes or restores a snapshot, saves, loads or reverts. */
void travel_at_random(uint64_t *seed, tl_level *level, solids_history *history);

tl_point point_among_objects(uint64_t *seed, const tl_level *level);

/* The outlines of a layer's solid objects in the world, from level.h alone. Each has its object's
 * id as `cell.x`. The layer is taken to collide. */
solids solids_of_objects(const tl_level *level, tl_layer layer);

double distance_to_edges(const solids *list, tl_point point);

#endif
