/* What the runtime shares with the compiler, beyond its public headers.
 *
 * The compiler links the runtime, so that logic which both need exists once: where a cell lies in
 * its chunk, how large a tile's picture is, and how terrain tables are keyed. This is the only
 * private header of the runtime that the compiler includes. Games never see it, and it may change
 * freely.
 */
#ifndef TL_SHARED_H
#define TL_SHARED_H

#include "../format/records.h"
#include "tiledc/level.h"
#include "tiledc/terrain.h"

#include <string.h>

/* ---- Sections ---- */

/* tl_i_section_layers and so on: an id for each row of TL_SECTIONS. */
#define TL_I_SECTION_ID(name, tag, record) tl_i_section_##name,
typedef enum tl_i_section_id { TL_SECTIONS(TL_I_SECTION_ID) TL_I_SECTION_COUNT } tl_i_section_id;

/* tl_i_record_layers and so on: the type of each section's records. */
#define TL_I_SECTION_TYPE(name, tag, record) typedef record tl_i_record_##name;
TL_SECTIONS(TL_I_SECTION_TYPE)

/* The stride is at least the record's size; for STRS, LIST, CELL and PIXL it is exactly that. */
typedef struct tl_i_section {
    const uint8_t *bytes;
    uint32_t count, stride;
} tl_i_section;

/* A record, never NULL: an index out of range gives zeros. TL_RECORD(file, layers, i)->opacity. */
const void *tl_i_record(const tl_file *file, tl_i_section_id id, uint32_t index);
#define TL_RECORD(file, name, index)                                                               \
    ((const tl_i_record_##name *)tl_i_record(file, tl_i_section_##name, index))

/* ---- Drafts: a level that the compiler has not finished, read as a game would read it ---- */

/* Makes a file of sections that lie anywhere in memory. NULL if `allocator` fails. */
tl_file *tl_i_open_draft(const tl_i_section sections[TL_I_SECTION_COUNT],
                         const tl_allocator *allocator);

/* As tl_level_open(), by a map's index. */
tl_level *tl_i_open_map(const tl_file *file, uint32_t index, tl_error *error);

/* Gives the next template input of the level's file, or of its base. `*cursor` starts at 0. */
bool tl_i_next_template(const tl_level *level, const tl_file *file, uint32_t *cursor,
                        tl_object *object);

/* ---- The sheets of a base, which format/base.md describes ---- */

/* A tl_sheet_label's means of identification, with its strings read. */
typedef struct tl_i_sheet_name {
    uint32_t key, cut;
    uint64_t hash;
    const char *path, *owner;
} tl_i_sheet_name;

tl_i_sheet_name tl_i_name_of_sheet(const tl_file *file, const tl_sheet_label *label);

/* Whether two paths could be one file's, seen from different roots. */
bool tl_i_sheet_paths_fit(const char *a, const char *b);

typedef struct tl_i_sheet_match {
    bool is_found, is_ambiguous; /* never both */
    uint32_t index;              /* into SHET */
} tl_i_sheet_match;

tl_i_sheet_match tl_i_find_sheet(const tl_file *base, const tl_i_sheet_name *wanted);

/* A blank picture is held; one that --strip-unused dropped is not. Both have an art word of 0. */
bool tl_i_sheet_holds(const tl_file *base, const tl_sheet_record *sheet, uint32_t picture);
uint32_t tl_i_sheet_art(const tl_file *base, const tl_sheet_record *sheet, uint32_t picture);

uint32_t tl_i_record_count(const tl_file *file, tl_i_section_id id);

/* ---- Chunks ---- */

uint32_t tl_i_chunk_hash(int32_t x, int32_t y, uint32_t seed); /* as format/README.md gives it */
tl_rect tl_i_chunks_of(tl_rect cells);        /* the chunks that hold any of them */
tl_rect tl_i_intersect(tl_rect a, tl_rect b); /* an empty result has no width and no height */

/* Where a cell lies within its chunk. */
static inline uint32_t tl_i_cell_index(int32_t x, int32_t y) {
    return ((uint32_t)y % TL_CHUNK_SIZE) * TL_CHUNK_SIZE + (uint32_t)x % TL_CHUNK_SIZE;
}

/* ---- Geometry, which the compiler measures once so that no game has to ---- */

/* Widens a tile layer's `reach` and flags to allow for a gid. */
void tl_i_admit_gid(const tl_level *level, tl_layer_record *layer, uint32_t gid);

/* An object's position in its layer's pixels. */
tl_point tl_i_project_object(const tl_level *level, const tl_object_record *object);

/* Gives the box around every frame of a tile object, in its layer's pixels; false if it shows
 * nothing. Clears TL_LAYER_STILL and TL_LAYER_ON_GRID where the object belies them. */
bool tl_i_measure_tile_object(const tl_level *level, const tl_object_record *object, tl_box *bounds,
                              uint16_t *layer_flags);

/* A box as the R-trees over objects hold it; level/search.h describes those. */
typedef struct tl_i_tree_box {
    float left, top, right, bottom;
} tl_i_tree_box;

/* The box of one of the file's objects. Gives whether the object fills it. */
bool tl_i_compiled_object_box(const tl_level *level, uint32_t index, tl_i_tree_box *box);

/* Very large objects are kept apart, since they would bloat the nodes of their neighbours. */
bool tl_i_is_large_box(const tl_level *level, const tl_i_tree_box *box);

void tl_i_clear_tree_slot(tl_tree_record *parent, uint32_t slot);

static inline tl_i_tree_box tl_i_slot_box(const tl_tree_record *parent, uint32_t slot) {
    const tl_i_tree_box box = {parent->left[slot], parent->top[slot], parent->right[slot],
                               parent->bottom[slot]};
    return box;
}

static inline void tl_i_set_slot_box(tl_tree_record *parent, uint32_t slot, tl_i_tree_box box) {
    parent->left[slot] = box.left;
    parent->top[slot] = box.top;
    parent->right[slot] = box.right;
    parent->bottom[slot] = box.bottom;
}

static inline tl_i_tree_box tl_i_join_boxes(tl_i_tree_box a, tl_i_tree_box b) {
    const tl_i_tree_box both = {a.left < b.left ? a.left : b.left, a.top < b.top ? a.top : b.top,
                                a.right > b.right ? a.right : b.right,
                                a.bottom > b.bottom ? a.bottom : b.bottom};
    return both;
}

void tl_i_enclose(tl_box *box, tl_point point); /* grows the box to hold the point */
void tl_i_enclose_box(tl_box *whole, const tl_box *part);

/* ---- Colliders ----
 *
 * The compiler bakes them with the code that rebuilds them after an edit, so the two always agree.
 * A baker holds that code's scratch memory, and a view of the draft. Each thread needs its own. */

typedef struct tl_i_baker tl_i_baker;

/* Takes the convex parts of an outline. To give `add` more, make this the first member of a larger
 * struct. */
typedef struct tl_i_part_sink {
    void (*add)(struct tl_i_part_sink *sink, const tl_point *corners, uint32_t count);
    tl_box area; /* parts that do not touch this may be left out */
} tl_i_part_sink;

typedef struct tl_i_baker_desc {
    const tl_file *draft;
    const tl_collision_rule_record
        *rules; /* CRUL and CSHP, which regions cannot be baked without */
    const uint32_t *words;
    uint32_t rule_count, word_count;
    /* Cuts up a polygon that is large or crosses itself, into trapezoids that span its solid runs.
     */
    void (*sweep)(const tl_point *points, uint32_t count, tl_i_part_sink *sink);
} tl_i_baker_desc;

tl_i_baker *tl_i_baker_create(const tl_i_baker_desc *desc); /* NULL if memory runs out */
void tl_i_baker_destroy(tl_i_baker *baker);

/* Chooses the map to work on, by its index. The level lasts until the next such call. */
const tl_level *tl_i_baker_use_map(tl_i_baker *baker, uint32_t index);

/* The traits that the properties of a layer and of its groups give it. */
uint32_t tl_i_layer_settings(const tl_level *level, tl_layer layer);

/* A run of items (format/colliders.md). It lasts until the baker's next call. */
typedef struct tl_i_item_run {
    bool failed; /* for want of memory */
    const uint32_t *words;
    uint32_t count;
    const tl_region_record *objects; /* of an object layer: each one's part of the words */
    uint32_t object_count;
} tl_i_item_run;

typedef struct tl_i_tile_shapes {
    uint32_t tile_index, tileset_index; /* in TILE and TSET */
    tl_objects shapes;                  /* their "world" is the pixels of the tile's image */
    tl_point image_size;
    /* The coordinates in which Tiled shows them to their author. They are skewed on some grids. */
    tl_transform to_pixels, from_pixels;
    tl_point drawn_size; /* of the tile, in those */
} tl_i_tile_shapes;

/* Starts an empty run for a tile. `tileset` is a number in the map. False if it has no record. */
bool tl_i_begin_tile(tl_i_baker *baker, uint32_t tileset, uint32_t id, tl_i_tile_shapes *found);

/* Adds an outline's convex parts to that run, as items with this head, and gives the whole run. */
tl_i_item_run tl_i_bake_shape(tl_i_baker *baker, uint32_t head, tl_shape shape,
                              const tl_point *outline, uint32_t count);

tl_i_item_run tl_i_bake_region(tl_i_baker *baker, tl_layer layer, tl_cell region);

/* Gives a region's run with its patterns taken out. `store` says where each now lies in CPAT. */
tl_i_item_run tl_i_share_patterns(tl_i_baker *baker, tl_i_item_run run,
                                  tl_span (*store)(void *user, const uint32_t *words,
                                                   uint32_t count),
                                  void *user);

uint32_t tl_i_curve_segments(const tl_object *shape); /* how many edges its collider has */
tl_point tl_i_to_lattice(double x, double y);         /* rounds to 1/64 pixel; always finite */

/* ---- Terrain: the terms of the tables that format/terrain.md specifies ----
 *
 * The slots are a cell's corners and edges. A set of them is a word with a bit for each.
 *
 *     7 0 1
 *     6   2
 *     5 4 3 */

enum {
    TL_I_TOP,
    TL_I_TOP_RIGHT,
    TL_I_RIGHT,
    TL_I_BOTTOM_RIGHT,
    TL_I_BOTTOM,
    TL_I_BOTTOM_LEFT,
    TL_I_LEFT,
    TL_I_TOP_LEFT,
    TL_I_SLOT_COUNT
};

enum { TL_I_EDGE_SLOTS = 0x55, TL_I_CORNER_SLOTS = 0xAA, TL_I_ALL_SLOTS = 0xFF };

static inline bool tl_i_has_slot(uint32_t slots, uint32_t slot) {
    return slots >> slot & 1;
}

/* A pattern is the colours of the eight slots in one word, slot 0 in the lowest byte. */
typedef uint64_t tl_i_pattern;

#define TL_I_EACH_SLOT 0x0101010101010101u /* times a colour, the pattern that has it all over */

static inline tl_i_pattern tl_i_pattern_of(const uint8_t colors[8]) {
    tl_i_pattern pattern;
    memcpy(&pattern, colors, sizeof pattern);
    return pattern;
}

static inline uint32_t tl_i_slot_color(tl_i_pattern pattern, uint32_t slot) {
    return (uint8_t)(pattern >> 8 * slot);
}

/* In how many slots two patterns differ: their Hamming distance. It counts all bytes at once
 * (SWAR), since finding the closest pattern calls it for every pattern of a set. */
static inline uint32_t tl_i_pattern_distance(tl_i_pattern a, tl_i_pattern b) {
    const uint64_t low_bits = 0x7F * TL_I_EACH_SLOT, differences = a ^ b;
    const uint64_t top_bit_if_any = ((differences & low_bits) + low_bits) | differences;
    const uint64_t one_if_any = top_bit_if_any >> 7 & TL_I_EACH_SLOT;
    return (uint32_t)(one_if_any * TL_I_EACH_SLOT >> 56); /* the top byte gets the sum of all */
}

tl_i_pattern tl_i_slot_mask(uint32_t slots); /* all bits set in each of them */

tl_layout tl_i_layout_for(uint32_t orientation, uint32_t map_flags);
tl_wang_shape tl_i_shape_for(tl_layout layout, uint32_t wang_type);
uint32_t tl_i_shape_slots(tl_wang_shape shape, uint32_t wang_type); /* those that may be coloured */

static inline bool tl_i_is_hexagon(tl_wang_shape shape) {
    return shape == TL_SHAPE_HEX_ROWS || shape == TL_SHAPE_HEX_COLUMNS;
}

/* What a tile shows under a gid's flags. */
tl_i_pattern tl_i_flip_pattern(tl_i_pattern pattern, uint32_t gid, tl_wang_shape shape);

/* The slots that some tile of a baked set colours; all of them if the rules suit no layout. */
uint32_t tl_i_colored_slots(const tl_rules *rules);

/* A set's patterns have a minimal perfect hash, made by hash and displace.
 *
 * A pattern's hash picks a bucket. The compiler has found for each bucket a shift that sends its
 * patterns to places which no others have, so a look-up reads one bucket and one record. */

#define TL_I_GOLDEN_STEP 0x9E3779B97F4A7C15u /* 2^64 over the golden ratio */

static inline uint64_t tl_i_stir(uint64_t value) {
    return (value ^ value >> 32) * 0xD6E8FEB86659FD93u;
}

/* Scales a hash to below `count` without a division. */
static inline uint32_t tl_i_hash_below(uint64_t hash, uint32_t count) {
    return (uint32_t)((hash >> 32) * count >> 32);
}

/* The seed picks a multiplier, so that no patterns collide under every seed. */
static inline uint64_t tl_i_seed_factor(uint32_t seed) {
    return TL_I_GOLDEN_STEP * (2 * (uint64_t)seed + 1);
}

static inline uint64_t tl_i_pattern_hash(tl_i_pattern pattern, uint64_t factor) {
    return (pattern ^ pattern >> 32) * factor;
}

static inline uint32_t tl_i_pattern_place(uint64_t hash, uint32_t shift, uint32_t count) {
    return tl_i_hash_below(tl_i_stir(hash + shift), count);
}

#endif
