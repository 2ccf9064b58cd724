/* Chooses tiles for terrain, with the sets that were made in Tiled or with rules written in code.
 *
 *     tl_rules land = {.set = tl_wang_set_named(level, "land")};
 *     uint32_t water = tl_wang_color_named(&land.set, "water").number;
 *     tl_paint_at(level, tl_layer_named(level, "ground"), &land, mouse, water);
 *
 * Terrain    A number up to 255, where 0 is none. In a Wang set it is a colour's number.
 * Slots      A cell's eight positions, clockwise from 0. The even ones are edges and the odd ones
 *            corners. On a square 0 is the top; on diamonds and hexagons, as in Tiled, the top
 *            right. Hexagons have six sides: rows lack slots 3 and 7, and columns 1 and 5.
 * Variants   The choice among them depends on the cell and the seed alone, on every platform.
 * Lifetimes  A set, and rules that hold one, last until its level is closed or reloaded.
 * Memory     Only the calls that change a level allocate, and only they need edit.h.
 */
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

/* A colour's number after a failed look-up. Painting with it fails, whereas 0 would erase. */
#define TL_NO_SUCH_COLOR 256u

typedef struct tl_wang_color {
    uint32_t number; /* from 1, as in a tile's colours; or TL_NO_SUCH_COLOR */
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

/* ---- Layouts ---- */

/* Odd and even say which rows are shifted right, or which columns down. */
typedef enum tl_layout {
    TL_LAYOUT_OF_MAP,    /* the level's; square where there is no level */
    TL_LAYOUT_SQUARE,    /* orthogonal and oblique maps */
    TL_LAYOUT_ISOMETRIC, /* the square grid, shown as diamonds */
    TL_LAYOUT_COMPASS, /* isometric, for art drawn by screen direction: slot 0 is the top corner */
    TL_LAYOUT_STAGGERED_ROWS_ODD,
    TL_LAYOUT_STAGGERED_ROWS_EVEN,
    TL_LAYOUT_STAGGERED_COLUMNS_ODD,
    TL_LAYOUT_STAGGERED_COLUMNS_EVEN,
    TL_LAYOUT_HEX_ROWS_ODD,
    TL_LAYOUT_HEX_ROWS_EVEN,
    TL_LAYOUT_HEX_COLUMNS_ODD,
    TL_LAYOUT_HEX_COLUMNS_EVEN,
    TL_LAYOUT_HEX_AXIAL /* rows of hexagons, where x runs east and y south-east */
} tl_layout;

tl_layout tl_layout_of(const tl_level *level);
const char *tl_layout_name(tl_layout layout);
uint32_t tl_layout_slots(tl_layout layout); /* a bit for each slot: 0xFF unless it is hexagonal */

/* The cell beyond a slot; the cell itself if the layout has no such slot. */
tl_cell tl_layout_neighbor(tl_layout layout, int32_t x, int32_t y, uint32_t slot);

/* ---- Rules ---- */

/* All but the first tile the cells of one terrain, by a bitmask of their neighbours. */
typedef enum tl_scheme {
    TL_SCHEME_WANG,
    TL_SCHEME_EDGE16,  /* top 1, right 2, bottom 4, left 8 */
    TL_SCHEME_EDGE64,  /* hexagons: a bit a side, clockwise from the top, or else the top right */
    TL_SCHEME_BLOB47,  /* a bit a slot; `gids` is in the order of tl_blob_index() */
    TL_SCHEME_CORNER16 /* on the dual grid: top left 1, top right 2, bottom left 4, bottom right 8
                        */
} tl_scheme;

/* A corner counts only if both edges beside it do. That leaves 47 masks, in increasing order. */
uint32_t tl_blob_index(uint32_t mask);
uint32_t tl_blob_mask(uint32_t index);

/* Another tile for a mask. The one in `gids` has a weight of 1. */
typedef struct tl_variant {
    uint32_t mask, gid;
    float weight; /* up to 65,535; 0 or less means 1 */
} tl_variant;

/* A call that takes rules fails if they do not suit the layout. Hexagons take Edge64 and Wang
 * sets, and like the compass layout have no dual grid. A set that has flipped tiles, or that
 * colours a slot which the layout lacks, suits only the layouts of the maps that were compiled with
 * it. */
typedef struct tl_rules {
    tl_wang_set set; /* for TL_SCHEME_WANG, like `inset` and `dual` */
    tl_scheme scheme;
    tl_layout layout;
    uint32_t seed;
    /* The lower colour wins where two meet, not the higher, so a terrain stays inside its cells, as
     * roads and blobs need. The set's own property `inset` turns this on too. */
    bool inset;
    /* Put each tile on the top left corner of its cell, and colour its own corners from the four
     * cells there. Draw such tiles half a cell up and left. */
    bool dual;

    /* For the other schemes */
    const uint32_t *gids;     /* 16, 64 or 47; a gid of 0 leaves that case empty */
    const uint8_t *connected; /* terrains that count as neighbours, but get no tile */
    const tl_variant *variants;
    uint32_t terrain, connected_count, variant_count;
} tl_rules;

/* The gid that Wang rules give to these colours at a cell. If no tile has them all, it is one that
 * has the most: the most probable, then the lowest id. No colour at all gives 0. */
uint32_t tl_wang_gid(const tl_rules *rules, const uint8_t colors[8], int32_t x, int32_t y);

/* Stores the colours that a gid shows, after its flips. False, with zeros, if the set lacks it. */
bool tl_wang_colors(const tl_rules *rules, uint32_t gid, uint8_t colors[8]);

/* Stores one of the patterns that have a tile, flipped ones included. False past the last. */
bool tl_wang_pattern_at(const tl_rules *rules, uint32_t index, uint8_t colors[8]);

/* ---- Applying rules to the game's own terrain ---- */

typedef struct tl_terrain {
    tl_rect area;
    const uint8_t *values;                                            /* row by row, or else... */
    uint8_t (*read)(void *user, int32_t x, int32_t y, uint32_t slot); /* ...asked within `area` */
    void *user;
    /* A cell has eight values, as Tiled holds them, and not one. For Wang rules that are not dual.
     * Where the cells around a corner or an edge disagree, the higher colour wins. */
    bool per_slot;
    /* Outside the area, the border's values repeat. With `bordered`, the terrain is `outside`. */
    bool bordered;
    uint8_t outside;
} tl_terrain;

/* The cells that get tiles: the terrain's area, and on the dual grid its far corners too, which on
 * a square layout make one more column and row. */
tl_rect tl_tiled_area(const tl_rules *rules, const tl_terrain *terrain);

/* Chooses the tiles that terrain within `changed` can affect, each once: pass one cell, a brush
 * stroke, or the terrain's whole area. `gids` holds all of tl_tiled_area(), row by row. */
bool tl_autotile(const tl_rules *rules, const tl_terrain *terrain, tl_rect changed, uint32_t *gids);

/* The same, calling `put` in row order. A gid of 0 means no tile. */
typedef void tl_tile_fn(void *user, int32_t x, int32_t y, uint32_t gid);
bool tl_autotile_each(const tl_rules *rules, const tl_terrain *terrain, tl_rect changed,
                      tl_tile_fn *put, void *user);

/* Sets a corner or an edge in each cell of `area` that shares it. `values` has eight a cell. */
void tl_set_slot(const tl_rules *rules, tl_rect area, uint8_t *values, tl_cell cell, uint32_t slot,
                 uint32_t terrain);

/* ---- Reading terrain back from a layer's tiles ---- */

/* The commonest colour of a cell's tile, the higher in a tie; under inset rules, its highest. */
uint32_t tl_terrain_of_cell(const tl_level *level, tl_layer layer, const tl_rules *rules, int32_t x,
                            int32_t y);

/* The colour of the corner or edge nearest to a point; under inset rules, that of its cell. */
uint32_t tl_terrain_at(const tl_level *level, tl_layer layer, const tl_rules *rules,
                       tl_point world);

/* Stores eight colours for each cell of `area`, for a tl_terrain that is `per_slot`. */
bool tl_read_terrain(const tl_level *level, tl_layer layer, const tl_rules *rules, tl_rect area,
                     uint8_t *values);

/* ---- Painting on a level. These edit it, and fail where edit.h would. ---- */

/* Each sets terrain in a layer, and updates the tiles around it. Cells whose colours do not change
 * keep their tiles. Where the set has no transition between two colours, intermediate ones are
 * inserted, up to 15 columns or rows away. Terrain 0 erases. A finite map does not grow.
 *
 * Inset rules, Edge16, Edge64 and Blob47 paint whole cells only. Dual rules do not paint: see
 * tl_autolayer. A call that fails changes nothing. */
bool tl_paint_cell(tl_level *level, tl_layer layer, const tl_rules *rules, int32_t x, int32_t y,
                   uint32_t terrain);
bool tl_paint_slot(tl_level *level, tl_layer layer, const tl_rules *rules, tl_cell cell,
                   uint32_t slot, uint32_t terrain);

/* Paints what tl_terrain_at() reads. */
bool tl_paint_at(tl_level *level, tl_layer layer, const tl_rules *rules, tl_point world,
                 uint32_t terrain);

/* tl_autotile() into a layer. After a failure some tiles may be in place. */
bool tl_autotile_layer(tl_level *level, tl_layer layer, const tl_rules *rules,
                       const tl_terrain *terrain, tl_rect changed);

/* Keeps one layer autotiled from the terrain in another. The terrain layer is hidden and otherwise
 * left alone, so that colliders and paths still read it, and the game edits it with tl_set_gid().
 *
 *     tl_autolayer cave = {.cells = tl_layer_named(level, "rock"),
 *                          .rules = {.set = tl_wang_set_named(level, "cave"), .dual = true}};
 *     tl_update_autolayer(level, &cave);     // before drawing each frame
 */
typedef struct tl_autolayer {
    tl_layer cells;
    tl_layer picture; /* a tile layer to draw in; 0 adds one on top */
    tl_rules rules;
    /* Optional. Without it, a tile from the rules' own tileset stands for the terrain that it
     * shows, and those of any other tileset for terrains 1, 2, 3 and so on, by id. */
    uint8_t (*terrain_of)(void *user, uint32_t gid);
    void *user;
    /* private from here on */
    bool started, added;
    uint64_t revision;
} tl_autolayer;

/* Tiles everything the first time, and after that what has changed, within a finite map's bounds.
 * Rules that give a tile to empty cells need a finite map. Try again after a failure. The picture
 * is left out of saves, so call this after a load too. */
bool tl_update_autolayer(tl_level *level, tl_autolayer *autolayer);

/* ---- Private: how the calls that take `x, y` take a tl_cell too (see overload.h) ---- */

static inline tl_cell tl_i_layout_neighbor_by_cell(tl_layout layout_, tl_cell cell_,
                                                   uint32_t slot_) {
    return tl_layout_neighbor(layout_, cell_.x, cell_.y, slot_);
}

static inline uint32_t tl_i_wang_gid_by_cell(const tl_rules *rules_, const uint8_t colors_[8],
                                             tl_cell cell_) {
    return tl_wang_gid(rules_, colors_, cell_.x, cell_.y);
}

static inline uint32_t tl_i_terrain_of_cell_by_cell(const tl_level *level_, tl_layer layer_,
                                                    const tl_rules *rules_, tl_cell cell_) {
    return tl_terrain_of_cell(level_, layer_, rules_, cell_.x, cell_.y);
}

static inline bool tl_i_paint_cell_by_cell(tl_level *level_, tl_layer layer_,
                                           const tl_rules *rules_, tl_cell cell_,
                                           uint32_t terrain_) {
    return tl_paint_cell(level_, layer_, rules_, cell_.x, cell_.y, terrain_);
}

#define tl_layout_neighbor(...)                                                                    \
    TL_I_OVERLOAD_3(tl_i_layout_neighbor_by_cell, tl_layout_neighbor, __VA_ARGS__)
#define tl_wang_gid(...) TL_I_OVERLOAD_3(tl_i_wang_gid_by_cell, tl_wang_gid, __VA_ARGS__)
#define tl_terrain_of_cell(...)                                                                    \
    TL_I_OVERLOAD_4(tl_i_terrain_of_cell_by_cell, tl_terrain_of_cell, __VA_ARGS__)
#define tl_paint_cell(...) TL_I_OVERLOAD_5(tl_i_paint_cell_by_cell, tl_paint_cell, __VA_ARGS__)

#ifdef __cplusplus
}
#endif
#endif
