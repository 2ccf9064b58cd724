/* Seeded art and layers, as pieces of TMX, for tests and benchmarks of drawing. */
#ifndef TESTS_SCENERY_H
#define TESTS_SCENERY_H

#include "testing.h"

typedef struct noise_sheet {
    const char *name;
    uint32_t first_gid;
    int tile_width, tile_height, columns, rows;
    bool translucent;  /* else every pixel is opaque or clear */
    const char *inner; /* more elements of the tileset, or NULL */
    uint64_t seed;
} noise_sheet;

/* Writes NAME.png with random pixels, and gives its <tileset>. The first half of the tiles are
 * opaque, and the others can be seen through. */
const char *noise_tileset(const noise_sheet *sheet);

typedef struct scatter {
    tl_rect cells;
    double density; /* the share of cells that have a tile */
    uint32_t first_gid, gid_count;
    bool flips, infinite;
    const char *attributes; /* more of the layer's, or NULL */
    uint64_t seed;
} scatter;

uint32_t scattered_gid(const scatter *layer, int32_t x, int32_t y);
const char *scatter_layer(const scatter *layer); /* gives its <layer> */

/* A <map> of square cells. `attributes` include its orientation. */
const char *map_around(const char *attributes, int width, int height, int tile_size,
                       const char *body);

#define ORTHOGONAL "orientation='orthogonal'"

#endif
