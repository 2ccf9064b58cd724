/* What the level module gives the runtime's other modules. Games do not see it, and the compiler
 * sees only the part in shared.h. */
#ifndef TL_LEVEL_INTERNAL_H
#define TL_LEVEL_INTERNAL_H

#include "../shared.h"
#include "assertions.h"
#include "objects.h"
#include "overlay.h"

#include <math.h>

/* ---- The file. Nothing is checked on opening but the section table, so every read is. ---- */

/* Who owns a file's bytes: the game, the system's mapping, or the file's allocator. */
typedef enum tl_i_storage { TL_I_BORROWED, TL_I_MAPPED, TL_I_ALLOCATED } tl_i_storage;

typedef struct tl_i_base_link tl_i_base_link; /* in base.h */

/* Nothing in a file changes after it is opened but `references`, and that only atomically. */
typedef struct tl_i_lineage tl_i_lineage;

struct tl_file {
    long references; /* its opener's, and one for each level and each file over it */
    tl_allocator allocator;
    uint64_t own_checksum; /* from its header */
    uint64_t checksum;     /* its identity, for caches: that, mixed with its base's if it has one */
    const tl_file *base;   /* NULL if it has none; else it holds a reference, and `base_link` */
    tl_i_base_link *base_link;
    uint32_t first_page, first_block; /* the numbers of its own, which follow its base's */
    const void *bytes;
    size_t size;
    tl_i_storage storage;
    tl_i_section sections[TL_I_SECTION_COUNT];
    void *widened[TL_I_SECTION_COUNT]; /* copies of sections whose records were short */

    /* Both NULL until a reload: see successor.c. A game that never reloads links none of that. */
    tl_i_lineage *lineage;
    void (*leave_lineage)(tl_file *closing);
    long lineage_lock; /* guards those two */
};

#define TL_I_RECORD_MEMBER(name, tag, record) record name;
typedef union tl_i_any_record {
    TL_SECTIONS(TL_I_RECORD_MEMBER)
} tl_i_any_record;

/* Stands for any record that is not there. */
extern const uint32_t tl_i_zeros[sizeof(tl_i_any_record) / sizeof(uint32_t)];

static inline const void *tl_i_hot_record(const tl_file *file, tl_i_section_id id, uint32_t index) {
    const tl_i_section *section = &file->sections[id];
    if (index >= section->count)
        return tl_i_zeros;
    return section->bytes + (size_t)index * section->stride;
}

/* TL_RECORD, inlined for inner loops. */
#define TL_HOT_RECORD(file, name, index)                                                           \
    ((const tl_i_record_##name *)tl_i_hot_record(file, tl_i_section_##name, index))
#define TL_COUNT(file, name) ((file)->sections[tl_i_section_##name].count)

/* The span if it lies within its section, else an empty one. Pass every span through this before
 * looping over it. */
tl_span tl_i_span(const tl_file *file, tl_i_section_id id, tl_span span);
#define TL_SPAN(file, name, span) tl_i_span(file, tl_i_section_##name, span)

/* A stored value as an enum. One that this runtime does not know reads as the first. */
#define TL_I_ENUM(type, value, last) ((type)((value) <= (last) ? (value) : 0))

const char *tl_i_string(const tl_file *file, uint32_t offset);
tl_props tl_i_props(const tl_file *file, tl_span span);
tl_image tl_i_image(const tl_file *file, uint32_t number);
tl_color tl_i_color(uint32_t argb);
tl_color tl_i_multiply(tl_color a, tl_color b);

/* The records of `span` whose first word is `number`, or names a string equal to `text` where that
 * is given. The span is sorted by that word. */
tl_span tl_i_find(const tl_file *file, tl_i_section_id id, tl_span span, const char *text,
                  uint32_t number);

/* The index of the first of those records, or TL_I_NONE, which no section reaches. */
#define TL_I_NONE UINT32_MAX
uint32_t tl_i_find_first(const tl_file *file, tl_i_section_id id, tl_span span, const char *text,
                         uint32_t number);

/* Where those records begin or, with `past`, end. */
uint32_t tl_i_bound(const tl_file *file, tl_i_section_id id, tl_span span, const char *text,
                    uint32_t number, bool past);

/* The value of a key in a span of KEYS; 0 if it is not there. */
uint32_t tl_i_look_up(const tl_file *file, tl_span keys, const char *text, uint32_t number);

/* Fills `error`, if given, with "what: detail" or "what", and returns false. */
bool tl_i_fail(tl_error *error, tl_status status, const char *what, const char *detail);
void *tl_i_resize(const tl_allocator *allocator, void *memory, size_t size);      /* 0 frees */
void *tl_i_allocate(const tl_allocator *allocator, size_t size, tl_error *error); /* zeroed */

/* Opens a file by mapping it. tl_open() needs no more, and so links no copying and no checksum. */
tl_file *tl_i_open_mapped(const char *path, tl_error *error);

/* As tl_file_open(), but verifying a copy, and giving the file a base, are left to the caller. */
tl_file *tl_i_open_sections(const tl_file_desc *desc, tl_error *error);

void tl_i_retain_file(const tl_file *file);
void tl_i_release_file(const tl_file *file);

/* These give the file its bytes and their storage. At most `limit` bytes are read into a copy. */
bool tl_i_load_mapped(tl_file *file, const char *path, tl_error *error);
bool tl_i_load_copy(tl_file *file, const char *path, size_t limit, tl_error *error);
void tl_i_unload(tl_file *file);

/* Takes more bytes into an FNV-1a hash, which starts as TL_I_HASH_START. */
#define TL_I_HASH_START UINT64_C(0xCBF29CE484222325)
uint64_t tl_i_hash(uint64_t hash, const void *bytes, size_t size);

/* The checksum in a header, which need not be a valid one. */
/* Reads only a file's header. False if it has no whole one. */
bool tl_i_read_checksum(const tl_allocator *allocator, const char *path, uint64_t *checksum);

long tl_i_add_atomically(long *count, long change); /* gives the new count */
uint64_t tl_i_checksum(const void *header);

/* ---- The level ---- */

struct tl_level {
    const tl_file *file;
    bool made_from_code;          /* by tl_level_create(): it has only the tilesets of its map */
    bool borrowed_bytes_verified; /* by tl_reload() */
    uint32_t map_index;
    uint32_t layer_count;
    tl_i_overlay *overlay; /* NULL until the first edit */
    uint64_t revision;
    uint64_t feed_start; /* the feed knows nothing from before this revision */
    int64_t milliseconds;
    double fraction, speed; /* the part of a millisecond that is left over */
    bool y_up;
    tl_map_record map; /* a copy, whose layers, tilesets and objects lie within their sections */
    tl_placement placement; /* as last given, for a reload */
    tl_transform to_world, to_map;
};

/* Points a level at a map. Unbinding frees its edits and releases its reference to the file. */
void tl_i_bind(tl_level *level, const tl_file *file, uint32_t map_index);
void tl_i_unbind(tl_level *level);

/* For public calls, which accept NULL. */
const tl_file *tl_i_file_or_empty(const tl_file *file);
const tl_level *tl_i_level_or_empty(const tl_level *level);

/* Sets up a level in place, for one of the file's maps. It takes no reference. */
void tl_i_level_init(tl_level *level, const tl_file *file, uint32_t map_index);

/* Never NULL. */
const tl_layer_record *tl_i_layer(const tl_level *level, tl_layer layer);

tl_rect tl_i_layer_cells(const tl_layer_record *record); /* its bounds, within TL_CELL_LIMIT */

/* A layer's values through its groups and the view's overrides. `view` may be NULL. */
tl_appearance tl_i_appearance(const tl_level *level, tl_layer layer, const tl_view *view);

/* For a record that need not be among the map's layers, if `layer` is 0. */
tl_layer_info tl_i_describe_layer(const tl_level *level, const tl_file *file,
                                  const tl_layer_record *record, tl_layer layer);

/* ---- Rectangles. An empty one that these give has no width and no height. ---- */

tl_rect tl_i_all_cells(void);                         /* those within TL_CELL_LIMIT */
void tl_i_unite(tl_rect *rect, tl_rect more);         /* neither may reach far beyond all cells */
tl_rect tl_i_grow_rect(tl_rect rect, int32_t margin); /* but not beyond all cells */
tl_rect tl_i_part_in_chunk(tl_rect cells, int32_t x, int32_t y);

/* The squares of a grid that a box overlaps; and the box around squares and a margin. */
tl_rect tl_i_squares_under(const tl_box *box, double side);
tl_box tl_i_box_of_squares(tl_rect squares, double side, double margin);

static inline bool tl_i_is_cell(int32_t x, int32_t y) {
    return x >= -TL_CELL_LIMIT && x <= TL_CELL_LIMIT && y >= -TL_CELL_LIMIT && y <= TL_CELL_LIMIT;
}

/* The rectangle must lie within all cells, or have no width. */
static inline bool tl_i_rect_holds(const tl_rect *rect, int32_t x, int32_t y) {
    return (uint32_t)x - (uint32_t)rect->x < (uint32_t)rect->width &&
           (uint32_t)y - (uint32_t)rect->y < (uint32_t)rect->height;
}

static inline int32_t tl_i_clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

/* ---- Chunks ---- */

/* Records that begin with x and y, and are sorted by y then x. */
typedef struct tl_i_places {
    const void *records;
    uint32_t count, stride;
} tl_i_places;

static inline const void *tl_i_place_record(const tl_i_places *list, uint32_t index) {
    return (const uint8_t *)list->records + (size_t)index * list->stride;
}

static inline tl_cell tl_i_place_at(const tl_i_places *list, uint32_t index) {
    const int32_t *pair = (const int32_t *)tl_i_place_record(list, index);
    const tl_cell at = {pair[0], pair[1]};
    return at;
}

tl_i_places tl_i_file_places(const tl_file *file, tl_i_section_id id, tl_span span);

/* The index of the first record at or after `at`. */
uint32_t tl_i_place_bound(const tl_i_places *list, tl_cell at);

/* Moves `*at` to the first place of either list at or after it within `area`; or with a `step` of
 * -1, to the last at or before it. False if there is none. */
bool tl_i_step_place(const tl_i_places lists[2], tl_rect area, tl_cell *at, int32_t step);

typedef struct tl_i_chunk {
    const uint32_t *gids;   /* a palette; or the cells themselves, where `indices` is NULL */
    const uint8_t *indices; /* of `bits` each */
    uint32_t count, bits;   /* of gids; a count of 0 is an empty chunk */
    uint64_t stamp;         /* as in tl_i_edited_chunk */
} tl_i_chunk;

/* The one accessor, edits included. x and y count chunks. */
tl_i_chunk tl_i_chunk_at(const tl_level *level, tl_layer layer, int32_t x, int32_t y);

/* The chunk as it was compiled. */
tl_i_chunk tl_i_file_chunk(const tl_file *file, const tl_layer_record *layer, int32_t x, int32_t y);

/* Moves `*at` to the first chunk that may hold something, at or after it by y then x, within
 * `area`, which also counts chunks. False if there is none. */
bool tl_i_seek_chunk(const tl_level *level, tl_layer layer, tl_rect area, tl_cell *at);

/* A layer's chunks, for a walk that reads them as it goes. Void after an edit. */
typedef struct tl_i_chunk_lists {
    const tl_file *file;
    tl_i_places lists[2]; /* the file's, and the overlay's, which hide those */
} tl_i_chunk_lists;

/* A chunk, and where it is. */
typedef struct tl_i_placed_chunk {
    tl_cell at; /* in chunks */
    tl_i_chunk content;
} tl_i_placed_chunk;

void tl_i_list_chunks(tl_i_chunk_lists *chunks, const tl_level *level, tl_layer layer);

/* Fills in the content of the chunk at `chunk->at`. */
void tl_i_load_chunk(const tl_i_chunk_lists *chunks, tl_i_placed_chunk *chunk);

/* Moves `chunk->at` as tl_i_step_place() does, and loads the chunk there. */
bool tl_i_step_chunk(const tl_i_chunk_lists *chunks, tl_rect area, tl_i_placed_chunk *chunk,
                     int32_t step);

/* NULL if the overlay has no such chunk. */
tl_i_edited_chunk *tl_i_edited_at(const tl_i_edited_layer *layer, int32_t x, int32_t y);

static inline tl_i_places tl_i_edited_places(const tl_i_edited_layer *edited) {
    const tl_i_places list = {edited->chunks, edited->chunk_count, sizeof *edited->chunks};
    return list;
}

void tl_i_unpack_chunk(const tl_i_chunk *chunk, uint32_t gids[TL_CHUNK_CELLS]);

static inline int32_t tl_i_chunk_of(int32_t cell) {
    return cell < 0 ? ~(~cell >> TL_CHUNK_SHIFT) : cell >> TL_CHUNK_SHIFT;
}

static inline uint32_t tl_i_chunk_gid(const tl_i_chunk *chunk, uint32_t index) {
    if (chunk->indices) {
        const uint32_t bit = index * chunk->bits;
        const uint8_t *pair = chunk->indices + bit / 8;
        index = ((uint32_t)(pair[0] | pair[1] << 8) >> bit % 8) & ((1u << chunk->bits) - 1);
    }
    return index < chunk->count ? chunk->gids[index] : 0;
}

/* ---- Tiles ---- */

typedef struct tl_i_tile {
    const tl_tileset_record *set; /* neither pointer is ever NULL */
    const tl_tile_record *record;
    uint32_t tileset; /* a number; 0 if no tileset has the gid */
    uint32_t id, art;
    int32_t width, height;
    bool exists;
    const tl_file *file; /* that holds the records, and so the tile's frames and properties */
} tl_i_tile;

/* The file that holds a tileset: the level's, or its base for one of the base's file-wide ones. */
const tl_file *tl_i_tileset_file(const tl_level *level, uint32_t number);

const tl_tileset_ref_record *tl_i_tileset_ref(const tl_level *level, uint32_t number);
const tl_tileset_record *tl_i_tileset(const tl_level *level, uint32_t number);
uint32_t tl_i_ref_of(const tl_level *level, uint32_t gid); /* in the map's TREF, or TL_I_NONE */
tl_i_tile tl_i_tile_of(const tl_level *level, uint32_t gid);
tl_i_tile tl_i_tile_numbered(const tl_level *level, uint32_t tileset, uint32_t id);
tl_i_tile tl_i_tile_in(const tl_file *file, const tl_i_tile *sibling, uint32_t id);
tl_i_tile tl_i_shown(const tl_level *level, const tl_i_tile *tile); /* its frame now */

/* The same, for an animation that began when the level's clock showed `start` milliseconds. If
 * the clock has been set back to before that, it is in step with the level's other tiles. */
tl_i_tile tl_i_shown_since(const tl_level *level, const tl_i_tile *tile, int64_t start);
int64_t tl_i_milliseconds(double seconds); /* 0 for a time beyond the clock's range */

/* From the pixels of `shown`, a frame of a tile, into a box of `size` whose bottom left is at the
 * origin. `gid` gives the flags. */
tl_transform tl_i_fit_tile(const tl_level *level, const tl_i_tile *shown, uint32_t gid,
                           tl_point size);

/* The box that a tile fills in a layer, for tl_i_fit_tile(). */
tl_point tl_i_cell_box(const tl_i_tile *tile, const tl_layer_record *layer);

/* From a tile object's anchor to the bottom left of its box. */
tl_point tl_i_align(const tl_level *level, const tl_i_tile *tile, tl_alignment alignment,
                    tl_point size);

/* The tileset's drawing offset, scaled as the tile is. */
tl_point tl_i_tile_offset(const tl_i_tile *shown, tl_point size);

/* Fits a tile to a box, and stands that on its anchor at `position`. */
tl_transform tl_i_stand_tile(const tl_level *level, const tl_i_tile *shown, uint32_t gid,
                             tl_point size, tl_alignment alignment, tl_point position,
                             double degrees);

/* From the pixels of `shown` to those of the object's layer. */
tl_transform tl_i_object_tile(const tl_level *level, const tl_object_record *object,
                              const tl_i_tile *shown);

/* A tile's collision shapes, with `transform` taking its pixels to their "world". */
tl_objects tl_i_shapes(const tl_level *level, const tl_i_tile *tile, const tl_transform *transform);

/* ---- Grids. A layer's pixels are map pixels before its offset. ---- */

typedef struct tl_i_grid {
    tl_orientation orientation;
    bool stagger_x, stagger_even;
    double width, height; /* of a cell's box; a staggered or hexagonal one is rounded as in Tiled */
    double side;          /* a hexagon's flat side */
    double step_x, step_y; /* from cell to cell; half a cell on isometric grids */
    double origin_x, skew_x, skew_y;
} tl_i_grid;

tl_i_grid tl_i_grid_of(const tl_level *level, tl_layer layer);       /* 0 gives the map's */
bool tl_i_is_staggered(const tl_i_grid *grid, int32_t x, int32_t y); /* shifted by half a cell */
tl_point tl_i_anchor(const tl_i_grid *grid, int32_t x, int32_t y);   /* a tile's bottom left */
tl_point tl_i_center(const tl_i_grid *grid, int32_t x, int32_t y);
uint32_t tl_i_corners(const tl_i_grid *grid, int32_t x, int32_t y, tl_point corners[6]);
tl_cell tl_i_cell_at(const tl_i_grid *grid, tl_point point);

/* Where an anchor must lie for something that stays within `reach` of it to touch `box`. */
static inline tl_box tl_i_anchors_reaching(const tl_box *reach, const tl_box *box) {
    const tl_box anchors = {box->left - reach->right, box->top - reach->bottom,
                            box->right - reach->left, box->bottom - reach->top};
    return anchors;
}

/* Each holds every cell whose anchor lies in such a box, and maybe more. */
tl_rect tl_i_cells_anchored_in(const tl_i_grid *grid, const tl_box *anchors);
tl_rect tl_i_cells_reaching(const tl_i_grid *grid, const tl_box *reach, const tl_box *box);

/* From Tiled's object coordinates to layer pixels. */
tl_transform tl_i_object_projection(const tl_i_grid *grid);
tl_box tl_i_map_bounds(const tl_level *level); /* in map pixels */

/* ---- Transforms ---- */

#define TL_I_PI 3.14159265358979323846
#define TL_I_NO_BOX                                                                                \
    { HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL } /* to start tl_i_enclose() from */

/* MinGW's isnan() is a macro that warns under -Wconversion. */
static inline bool tl_i_is_nan(double value) {
    return !(value <= HUGE_VAL);
}

static inline bool tl_i_overlap(const tl_box *a, const tl_box *b) {
    return a->left < b->right && b->left < a->right && a->top < b->bottom && b->top < a->bottom;
}

/* A call, because inlined it leads GCC to pair x and y through memory, which stalls. */
tl_point tl_i_point(double x, double y);

extern const tl_transform tl_i_identity_transform;

tl_point tl_i_direction(double degrees); /* of length 1; exact at multiples of 90 */

/* Scales, turns, and then moves to `origin`. */
tl_transform tl_i_make_transform(tl_point origin, double degrees, double scale_x, double scale_y);

tl_transform tl_i_compose(const tl_transform *outer, const tl_transform *inner);
void tl_i_shift(tl_transform *transform, double x, double y); /* adds them to what goes in */
tl_transform tl_i_invert(const tl_transform *transform);
tl_box tl_i_apply_box(const tl_transform *transform, const tl_box *box);

/* The same, but it also gives the corners, in the order of tl_i_box_corner(). */
tl_box tl_i_apply_corners(const tl_transform *transform, const tl_box *box, tl_point corners[4]);
tl_box tl_i_picture_box(const tl_transform *place, int32_t width, int32_t height);

/* Whether it only moves, flips and turns by quarters. */
bool tl_i_keeps_pixel_shape(const tl_transform *place);

tl_point tl_i_box_corner(const tl_box *box, uint32_t corner); /* clockwise from the top left */
int32_t tl_i_floor(double value); /* saturates just past TL_CELL_LIMIT; NaN gives the low end */

tl_point tl_i_layer_offset(const tl_level *level, tl_layer layer); /* through its groups */
tl_point tl_i_point_in_layer(const tl_level *level, tl_layer layer, tl_point world);
tl_transform tl_i_layer_to_world(const tl_level *level, tl_layer layer);
tl_transform tl_i_map_to_screen(const tl_level *level, const tl_view *view, tl_point parallax);

#endif
