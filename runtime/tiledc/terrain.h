/* The terrain sets that were made in Tiled. */
#ifndef TL_TERRAIN_H
#define TL_TERRAIN_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Wang sets, as authored ---- */

typedef enum tl_wang_type { TL_WANG_CORNER, TL_WANG_EDGE, TL_WANG_MIXED } tl_wang_type;

typedef struct tl_wang_set {
    uint32_t tileset; /* a number; 0 after a failed look-up */
    const char *name, *class_name;
    tl_props props;
    tl_wang_type type;
    int32_t tile; /* the id of its icon, or -1 */
    uint32_t color_count, tile_count;
    /* private from here on */
    const tl_level *level;
    uint32_t index;
} tl_wang_set;

typedef struct tl_wang_color {
    uint32_t number; /* from 1, as in a tile's colours; 0 after a failed look-up */
    const char *name, *class_name;
    tl_props props;
    tl_color color;
    int32_t tile; /* the id of its icon, or -1 */
    float probability;
} tl_wang_color;

typedef struct tl_wang_tile {
    uint32_t id;
    uint8_t colors[8]; /* top, then clockwise; 0 is none */
} tl_wang_tile;

/* `index` is below the tileset's wang_set_count. */
tl_wang_set tl_wang_set_at(const tl_level *level, uint32_t tileset, uint32_t index);
tl_wang_set tl_wang_set_named(const tl_level *level, const char *name); /* of several, the first */

tl_wang_color tl_wang_color_get(const tl_wang_set *set, uint32_t number);
tl_wang_color tl_wang_color_named(const tl_wang_set *set, const char *name);
tl_wang_tile tl_wang_tile_at(const tl_wang_set *set, uint32_t index); /* by rising id */

#ifdef __cplusplus
}
#endif
#endif
