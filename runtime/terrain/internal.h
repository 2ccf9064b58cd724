/* What the terrain module's files share.
 *
 *     autolayer.c  paint.c     edit a level
 *     query.c                  reads terrain back from tiles
 *     apply.c                  turns a rectangle of terrain into tiles: by Wang tables,
 *     masks.c                  or by a mask of the neighbours
 *     runs.c                   reads a row of terrain, or of its neighbours
 *     rules.c  wang.c          a set's baked tables; the set as authored
 *     layout.c                 which cells touch */
#ifndef TL_TERRAIN_INTERNAL_H
#define TL_TERRAIN_INTERNAL_H

#include "../level/internal.h"

/* ---- Layouts ---- */

/* What the layouts differ in. The square and isometric ones have none of these. */
typedef struct tl_i_layout_traits {
    bool staggered; /* every other line is shifted by half a cell, or on the axial one, each line */
    bool by_columns; /* those lines are columns, not rows */
    bool even;       /* the even lines are the shifted ones */
    bool hexagons;
} tl_i_layout_traits;

/* Never NULL. */
const tl_i_layout_traits *tl_i_traits_of(tl_layout layout);

/* The slot so many eighths of a turn clockwise from another. */
static inline uint32_t tl_i_turn_slot(uint32_t slot, int32_t eighths) {
    return (slot + (uint32_t)eighths) % TL_I_SLOT_COUNT;
}

/* Where each slot leads on the square grid. Every other layout is that grid, turned. */
extern const int8_t tl_i_slot_steps[8][2];

/* tl_layout_neighbor() for any slot, for on a corner set hexagons act as staggered diamonds. */
tl_cell tl_i_beyond(tl_layout layout, tl_cell cell, uint32_t slot);

/* No neighbour lies further away than this in x or y. */
enum { TL_I_NEIGHBOR_REACH = 2 };

/* What a cell's choice is drawn from. It rises by TL_I_GOLDEN_STEP from each cell to the next. */
uint64_t tl_i_noise_at(tl_cell cell, uint32_t seed);

/* ---- Rules, checked and ready for use ---- */

/* A tiler lives on the stack for one public call. */
typedef struct tl_i_tiler {
    const tl_rules *rules;
    tl_layout layout;
    tl_i_layout_traits traits;
    tl_wang_shape shape;
    bool dual, inset;
    uint32_t slots;   /* those that matter */
    uint32_t corners; /* those that four cells share, not two */
    /* Of a Wang set */
    const tl_file *file;
    const tl_wang_rules_record *record;
    tl_i_pattern mask; /* of `slots` */
    uint64_t factor;
    uint32_t first_gid;
    const void *tables[TL_WANG_TABLES]; /* an empty one points to zeros */
    uint32_t counts[TL_WANG_TABLES];    /* of their items */
} tl_i_tiler;

/* `level` gives the default layout, and may be NULL. */
bool tl_i_prepare_rules(tl_i_tiler *tiler, const tl_rules *rules, const tl_level *level);

static inline const tl_wang_pattern_record *tl_i_pattern_at(const tl_i_tiler *tiler,
                                                            uint32_t index) {
    return (const tl_wang_pattern_record *)tiler->tables[TL_WANG_PATTERNS] + index;
}

/* The only record that can have these colours. */
static inline const tl_wang_pattern_record *tl_i_probe_pattern(const tl_i_tiler *tiler,
                                                               tl_i_pattern pattern) {
    const uint64_t hash = tl_i_pattern_hash(pattern, tiler->factor);
    const uint32_t *shifts = (const uint32_t *)tiler->tables[TL_WANG_BUCKETS];
    const uint32_t shift = shifts[tl_i_hash_below(hash, tiler->counts[TL_WANG_BUCKETS])];
    return tl_i_pattern_at(tiler, tl_i_pattern_place(hash, shift, tiler->counts[TL_WANG_PATTERNS]));
}

const tl_wang_pattern_record *tl_i_exact_pattern(const tl_i_tiler *tiler, tl_i_pattern pattern);
const tl_wang_pattern_record *tl_i_closest_pattern(const tl_i_tiler *tiler, tl_i_pattern pattern);

/* One byte of the closest or the steps, or `otherwise` past their end. */
static inline uint32_t tl_i_wang_byte(const tl_i_tiler *tiler, uint32_t which, uint64_t index,
                                      uint32_t otherwise) {
    return index < tiler->counts[which] ? ((const uint8_t *)tiler->tables[which])[index]
                                        : otherwise;
}

/* A pattern's alias table; NULL if it has none. */
static inline const tl_wang_choice_record *tl_i_choices_of(const tl_i_tiler *tiler, tl_span span) {
    return span.count && (uint64_t)span.first + span.count <= tiler->counts[TL_WANG_CHOICES]
               ? (const tl_wang_choice_record *)tiler->tables[TL_WANG_CHOICES] + span.first
               : NULL;
}

/* Walker's alias method. The top half of `draw` picks a column, and the bottom one of its tiles. */
static inline uint32_t tl_i_choose_tile(const tl_wang_choice_record *columns, uint32_t count,
                                        uint64_t noise) {
    const uint64_t draw = (tl_i_stir(noise) >> 32) * count;
    const tl_wang_choice_record *column = &columns[draw >> 32];
    return column->tiles[(uint32_t)draw >= column->odds];
}

uint32_t tl_i_wang_gid(const tl_i_tiler *tiler, tl_i_pattern pattern, tl_cell cell);

/* False, with no colours, if the set lacks the tile. */
bool tl_i_gid_pattern(const tl_i_tiler *tiler, uint32_t gid, tl_i_pattern *pattern);

/* A cell's corner or edge. */
typedef struct tl_i_spot {
    tl_cell cell;
    uint32_t slot;
} tl_i_spot;

/* Stores the spot as each cell that shares it knows it, its own first, and gives their number. */
uint32_t tl_i_sharers(const tl_i_tiler *tiler, tl_i_spot spot, tl_i_spot sharers[4]);

/* ---- Applying ---- */

/* Loops take a run's values TL_I_LANES at a time, so that compilers vectorise them. */
enum { TL_I_RUN = 256, TL_I_LANES = 16 };

/* Part of a row, and the terrain of its cells. */
typedef struct tl_i_run {
    const tl_terrain *terrain;
    tl_cell start;
    uint32_t count; /* up to TL_I_RUN */
} tl_i_run;

/* A "way" leads from a cell to the neighbour beyond a slot, or is this. */
enum { TL_I_OWN_CELL = TL_I_SLOT_COUNT };

/* Gives a value of the cell that lies `toward` each cell of the run: a slot, or TL_I_OWN_CELL. They
 * lie in `values` or in the terrain, and are padded to whole lanes. */
const uint8_t *tl_i_read_run(const tl_i_tiler *tiler, const tl_i_run *run, uint32_t toward,
                             uint32_t slot, uint8_t values[TL_I_RUN]);

void tl_i_tile_masked_run(const tl_i_tiler *tiler, const tl_i_run *run, uint32_t *gids);
uint32_t tl_i_scheme_size(tl_scheme scheme); /* of `gids` */

static inline size_t tl_i_rect_index(tl_rect area, int32_t x, int32_t y) {
    return (size_t)(y - area.y) * (size_t)area.width + (size_t)(x - area.x);
}

bool tl_i_suits_terrain(const tl_i_tiler *tiler, const tl_terrain *terrain);
tl_rect tl_i_affected_tiles(const tl_i_tiler *tiler, tl_rect area, tl_rect changed);

/* Stores the tiles of `tiles`, with `stride` gids from row to row. */
void tl_i_tile_rect(const tl_i_tiler *tiler, const tl_terrain *terrain, tl_rect tiles,
                    uint32_t *gids, size_t stride);

/* ---- Reading layers ---- */

uint32_t tl_i_gid_terrain(const tl_i_tiler *tiler, uint32_t gid);
tl_point tl_i_neighbor_offset(const tl_i_grid *grid, tl_layout layout, tl_cell cell, uint32_t slot);
tl_i_spot tl_i_nearest_spot(const tl_i_tiler *tiler, const tl_level *level, tl_layer layer,
                            tl_point world);
tl_rect tl_i_terrain_bounds(const tl_level *level, tl_layer layer); /* where terrain may lie */

/* A terrain over `values`, which it clears, with all the cells of `bounds` that `tiles` depend on.
 */
tl_terrain tl_i_window_around(tl_rect tiles, tl_rect bounds, uint8_t *values);

/* Whether a tile stands for one terrain, and not for colours that it shares with its neighbours. */
static inline bool tl_i_by_whole_cells(const tl_i_tiler *tiler) {
    return tiler->inset || tiler->rules->scheme != TL_SCHEME_WANG;
}

#endif
