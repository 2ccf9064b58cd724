/* Maps with a Wang set, for the terrain tests and benchmark. */
#ifndef TESTS_WANG_MAPS_H
#define TESTS_WANG_MAPS_H

#include "support/testing.h"

#include "tiledc/terrain.h"

#define EACH_LAYOUT(layout)                                                                        \
    for (tl_layout layout = TL_LAYOUT_SQUARE; layout <= TL_LAYOUT_HEX_AXIAL; layout++)

bool is_hex(tl_layout layout);
uint32_t slots_of(tl_layout layout, tl_wang_type type); /* a bit for each that has a colour */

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

/* Up to 9 colours and 47 tiles, with weights of 0, 1 and 2. */
wang_map *random_set(uint64_t *seed, tl_layout layout, tl_wang_type type);

/* Writes "map.tmx", with empty layers "ground" and "picture", and compiles it with no pixels. */
tl_level *compile_wang_map(const wang_map *map);

tl_rules wang_rules_of(const tl_level *level);

#define EACH_MAP_LAYOUT(layout)                                                                    \
    for (tl_layout layout = TL_LAYOUT_SQUARE; layout < TL_LAYOUT_HEX_AXIAL;                        \
         layout += layout == TL_LAYOUT_ISOMETRIC ? 2 : 1)

void assert_layer_equals(const tl_level *level, tl_layer layer, tl_rect area, const uint32_t *gids);

#endif
