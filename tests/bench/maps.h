/* The maps to measure: those in a folder, or made-up ones of any size. */
#ifndef TESTS_BENCH_MAPS_H
#define TESTS_BENCH_MAPS_H

#include <stdbool.h>

typedef enum cell_form { CELLS_CSV, CELLS_JSON, CELLS_BASE64, CELLS_ZLIB, CELLS_ZSTD } cell_form;

enum { MOST_LISTED_MAPS = 4096 };

/* The absolute paths of the files below a folder that may be maps, in order, and then NULL. */
const char *const *list_maps(const char *folder);

/* Each of these writes a map into the scratch folder and gives its name. The same arguments give
 * the same map. */

/* Four layers over one sheet of 256 tiles: a full one of noise, and three that thin out. */
const char *write_cell_map(int width, int height, cell_form form);

/* Rectangles, polygons and tile objects, each with a name, a class and three properties. */
const char *write_object_map(int count, bool json);

/* An infinite map of that many chunks, far apart. */
const char *write_scattered_map(int chunks);

/* A map over one sheet of that many different tiles, which must be a multiple of 100. */
const char *write_tile_map(int tiles);

/* A world of maps of 32 by 32 cells. */
const char *write_world(int maps);

#endif
