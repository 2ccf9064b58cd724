/* Maps with a Wang set, for the terrain tests and benchmark. */
#ifndef TESTS_WANG_MAPS_H
#define TESTS_WANG_MAPS_H

#include "support/testing.h"

#include "tiledc/terrain.h"

enum { WANG_MOST_TILES = 4096 };

/* The set is called "set", and its colours "c1", "c2" and so on. Tile i has the gid i + 1. */
typedef struct wang_map {
    tl_layout layout; /* the nearest that Tiled has is taken */
    tl_wang_type type;
    uint32_t transformations, color_count, tile_count;
    uint8_t colors[WANG_MOST_TILES][8];
    float weights[WANG_MOST_TILES];
    float last_color_weight;          /* 0 means 1 */
    int size;                         /* in cells each way; 0 makes an infinite map */
    const char *tile_contents, *more; /* XML for inside each tile, and after the tileset */
} wang_map;

wang_map *new_wang_map(tl_layout layout, tl_wang_type type, uint32_t color_count);
void add_wang_tile(wang_map *map, const uint8_t colors[8], float weight);

/* Adds a tile for each way to give the slots a colour that is `low` or `high`, unless it has one.
 */
void add_wang_pairs(wang_map *map, uint32_t slots, uint8_t low, uint8_t high);

/* Writes "map.tmx", with empty layers "ground" and "picture", and compiles it with no pixels. */
tl_level *compile_wang_map(const wang_map *map);

tl_rules wang_rules_of(const tl_level *level);

#endif
