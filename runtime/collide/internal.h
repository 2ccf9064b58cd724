/* What this module's sources and the compiler share.
 *
 * Shapes are in the pixels of their layer, on a lattice of 1/64 pixel. Products of such numbers are
 * exact in a double, so edges that should meet do, and no test of sidedness needs a tolerance.
 */
#ifndef TL_COLLIDE_INTERNAL_H
#define TL_COLLIDE_INTERNAL_H

#include "../level/internal.h"
#include "../tiledc/collide.h"

/* ---- Geometry ---- */

/* fmin() and fmax() are calls into libm. */
static inline double tl_i_least(double a, double b) {
    return a < b ? a : b;
}

static inline double tl_i_most(double a, double b) {
    return a > b ? a : b;
}

/* Positive where a, b, c turn the way that a solid's outline does. */
static inline double tl_i_turn(tl_point a, tl_point b, tl_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline bool tl_i_same_point(tl_point a, tl_point b) {
    return a.x == b.x && a.y == b.y;
}

/* Physics engines refuse an edge that is much shorter. */
static inline bool tl_i_too_close(tl_point a, tl_point b) {
    return fabs(a.x - b.x) < 0.25 && fabs(a.y - b.y) < 0.25;
}

static inline bool tl_i_boxes_touch(const tl_box *a, const tl_box *b) {
    return a->left <= b->right && b->left <= a->right && a->top <= b->bottom && b->top <= a->bottom;
}

tl_point tl_i_to_lattice(double x, double y);                   /* always finite */
tl_point tl_i_between(tl_point from, tl_point to, double part); /* on the lattice */
double tl_i_area(const tl_point *points, uint32_t count);       /* signed, and doubled */
void tl_i_reverse(tl_point *points, uint32_t count);
tl_box tl_i_box_around(const tl_point *points, uint32_t count);

/* Only shapes of one material merge. It is a class string and these bits, and is never 0. */
enum { TL_I_MATTER = 1, TL_I_MATTER_ONE_WAY = 2, TL_I_MATTER_SHIFT = 2 };

enum { TL_I_PIECE_POINTS = 8 };

/* A strictly convex polygon of positive area; or with two points, a wall of no thickness. */
typedef struct tl_i_piece {
    tl_box bounds;
    uint32_t count, material;
    uint32_t object; /* a number in OBJS */
    uint8_t inner;   /* a bit for each edge that is known to be no part of an outline */
    bool foreign;    /* it belongs to a neighbouring region */
    tl_point points[TL_I_PIECE_POINTS];
} tl_i_piece;

/* Makes a piece of its points, which are convex but for rounding. False if nothing is left. */
bool tl_i_settle_piece(tl_i_piece *piece);
bool tl_i_piece_is_box(const tl_i_piece *piece);

/* ---- Rules and items (format/colliders.md) ---- */

const tl_collision_rule_record *tl_i_rule(const tl_file *file, uint32_t subject, uint32_t index);
const tl_collision_rule_record *tl_i_layer_rule(const tl_level *level, tl_layer layer);
uint32_t tl_i_tile_index(const tl_file *file, const tl_i_tile *tile); /* in TILE, if it is there */

/* A layer's traits are its tl_collision bits. It has colliders if it has one of these. */
enum { TL_I_COLLIDING = TL_TRAIT_SOLID | TL_TRAIT_SHAPES_ONLY };

/* The one spelling of a choice: "shapes only" replaces "solid", which "one way" implies. */
static inline uint32_t tl_i_layer_traits(uint32_t collision) {
    if (collision & TL_COLLIDE_SHAPES)
        return collision & (TL_COLLIDE_SHAPES | TL_ONE_WAY | TL_OCCLUDE);
    return (collision & (TL_COLLIDE | TL_ONE_WAY | TL_OCCLUDE)) |
           (collision & TL_ONE_WAY ? (uint32_t)TL_COLLIDE : 0);
}

typedef struct tl_i_items {
    const uint32_t *next, *end;
} tl_i_items;

typedef struct tl_i_item {
    uint32_t head, kind, count;
    const uint32_t *points, *rest;
} tl_i_item;

tl_i_items tl_i_file_items(const tl_file *file, tl_span span);
bool tl_i_next_item(tl_i_items *items, tl_i_item *item);
tl_point tl_i_item_point(uint32_t head, const uint32_t *points, uint32_t index);
uint32_t tl_i_item_material(uint32_t head, uint32_t class_name);

/* ---- A level's colliders ---- */

typedef struct tl_i_list {
    void *items;
    uint32_t count, capacity;
} tl_i_list;

typedef struct tl_i_built_region {
    int32_t x, y;
    uint32_t *words, count;
    uint64_t stamp; /* of the edits in and around it when it was built */
} tl_i_built_region;

typedef struct tl_i_collision_layer {
    uint32_t traits, wanted; /* tl_collision bits: in force, and asked for */
    tl_span baked;           /* CREG; empty where the traits are not the file's */
    tl_i_list built;         /* tl_i_built_region by y then x, which replace the baked ones */
    int32_t margin;          /* the widest that any region was built with */
    bool stale;              /* any region may be out of date */
    tl_transform to_world;   /* at the last update */
} tl_i_collision_layer;

/* What a tile adds to a layer. */
typedef struct tl_i_solid_tile {
    uint32_t gid;
    uint32_t material; /* 0 if it adds nothing */
    uint32_t kind;     /* of the items that count */
    bool fills;        /* it is solid over just its cell, or a tile object over its outline */
    bool shadows;      /* its pieces are all of one material */
    tl_i_items items;
    tl_transform transform; /* from its pixels to those from its anchor */
} tl_i_solid_tile;

enum { TL_I_TILE_CACHE = 128 };

typedef struct tl_i_cached_tile {
    uint32_t gid, fill;
} tl_i_cached_tile;

/* Scratch memory, which lasts from one build to the next. A list that cannot grow sets `failed`. */
typedef struct tl_i_builder {
    tl_allocator allocator;
    bool failed;
    tl_i_list words; /* the result */
    tl_i_list pieces, nodes, edges, slots, gaps, points, boxes, cells, chains;
    uint32_t class_name, object; /* of the last owner item */
    tl_i_piece spare;            /* takes what a list could not */
    tl_i_cached_tile tiles[TL_I_TILE_CACHE];
    tl_i_solid_tile solids[TL_I_TILE_CACHE]; /* of those */
} tl_i_builder;

struct tl_colliders {
    const tl_level *level;
    uint64_t checksum, revision;
    uint32_t map_index;
    bool reloaded;     /* since the last update that succeeded */
    tl_i_list layers;  /* tl_i_collision_layer */
    tl_i_list changed; /* tl_region */
    tl_i_builder builder;
};

/* Among a walk's kinds: also the open outlines that are too short for anything but joining. */
enum { TL_I_WITH_SPECKS = 16 };

/* Never NULL. */
const tl_i_collision_layer *tl_i_collision_layer_of(const tl_colliders *colliders, tl_layer layer);

static inline tl_i_places tl_i_built_places(const tl_i_collision_layer *state) {
    const tl_i_places list = {state->built.items, state->built.count, sizeof(tl_i_built_region)};
    return list;
}

tl_i_items tl_i_region_items(const tl_file *file, const tl_i_collision_layer *layer, tl_cell at);

/* Moves `*at` to the first baked or built region at or after it within `area`, if there is one. */
bool tl_i_seek_region(const tl_file *file, const tl_i_collision_layer *layer, tl_rect area,
                      tl_cell *at);
tl_rect tl_i_regions_of(tl_rect cells, int32_t margin); /* those within `margin` cells of them */

static inline tl_cell tl_i_region_of_chunk(int32_t x, int32_t y) {
    const tl_cell region = {(x - (x & 1)) / 2, (y - (y & 1)) / 2};
    return region;
}

/* ---- The pieces of a layer ---- */

/* Tiled rounds the anchors of an isometric grid of odd width, which would leave cracks. */
tl_point tl_i_solid_anchor(const tl_i_grid *grid, int32_t x, int32_t y);

typedef struct tl_i_solid_layer {
    const tl_level *level;
    const tl_layer_record *record;
    tl_layer number;
    uint32_t traits;
    bool shadows; /* pieces are occluders, not colliders */
    /* Tile layers. These count from a cell's anchor. */
    tl_i_grid grid;
    tl_box reach; /* holds any tile's pieces */
    tl_i_piece cell;
} tl_i_solid_layer;

void tl_i_solid_layer_init(tl_i_solid_layer *layer, const tl_level *level, tl_layer number,
                           uint32_t traits);

/* For a cell, `object` and its `rule` are NULL. An object may have a gid of 0. */
void tl_i_solid_tile_init(tl_i_solid_tile *solid, const tl_i_solid_layer *layer, uint32_t gid,
                          const tl_object_record *object, const tl_collision_rule_record *rule);

/* Takes the next piece off `items`, a copy of the tile's, and puts it at `anchor`. */
bool tl_i_next_piece(const tl_i_solid_tile *solid, tl_i_items *items, tl_point anchor,
                     tl_i_piece *piece);
void tl_i_cell_piece(const tl_i_solid_layer *layer, tl_point anchor, uint32_t material,
                     tl_i_piece *piece);

/* Meets each piece that a moving box may touch. */
typedef struct tl_i_visit {
    tl_box box;
    tl_point motion;
    void (*meet)(struct tl_i_visit *visit, const tl_i_piece *piece);
    tl_cell cell;         /* where a tile's piece is from */
    tl_i_solid_tile tile; /* likewise; its gid starts as 0 */
    tl_i_solid_layer layer;
} tl_i_visit;

void tl_i_visit_cells(tl_i_visit *visit, tl_rect cells);

/* Goes by the baked pieces, less those of the objects that the game has hidden. */
void tl_i_visit_objects(tl_i_visit *visit, const tl_i_collision_layer *state);
bool tl_i_object_is_gone(const tl_level *level, uint32_t index); /* an index into OBJS */

/* ---- Building ---- */

bool tl_i_reserve(tl_i_builder *builder, tl_i_list *list, size_t count, size_t size);

void *tl_i_append(tl_i_builder *builder, tl_i_list *list, size_t size); /* never NULL */

#define TL_I_APPEND(builder, list, type) ((type *)tl_i_append(builder, list, sizeof(type)))

void tl_i_sort(tl_i_list *list, size_t size, int (*compare)(const void *, const void *));
void tl_i_start_items(tl_i_builder *builder);
void tl_i_release_builder(tl_i_builder *builder);

/* These add to `words`. `head` is an item's kind and flags, but for the width of its points. */
void tl_i_put_item(tl_i_builder *builder, uint32_t head, const tl_point *points, uint32_t count);
void tl_i_put_shape(tl_i_builder *builder, uint32_t head, uint32_t material, uint32_t object,
                    const tl_point *points, uint32_t count);
void tl_i_put_box(tl_i_builder *builder, const tl_box *box, uint32_t material, uint32_t object);
void tl_i_put_piece(tl_i_builder *builder, const tl_i_piece *piece);

/* Tidies `points` and puts them, leaving that list empty. */
void tl_i_put_outline(tl_i_builder *builder, uint32_t head, uint32_t material);

typedef struct tl_i_solid_box {
    tl_box box;
    uint32_t material;
} tl_i_solid_box;

/* Merges `boxes` and puts them, leaving that list empty. */
void tl_i_put_merged_boxes(tl_i_builder *builder);

/* A tree of bounds over `pieces`, in their order. A node stands for the `skip` that follow it. */
typedef struct tl_i_piece_node {
    tl_box bounds;
    uint32_t skip, first, count;
} tl_i_piece_node;

typedef struct tl_i_edge {
    tl_point from, to;
    uint32_t material;
    uint32_t sibling; /* the number of the next edge in its hash slot */
    bool foreign, thin, used;
} tl_i_edge;

/* Builds `nodes`, and adds to `edges` the parts of each piece's edges that no other covers. */
void tl_i_expose_edges(tl_i_builder *builder);

/* Links `edges` into outlines and puts them, leaving that list empty. */
void tl_i_link_edges(tl_i_builder *builder, uint32_t kind);

/* How many cells apart two tiles of a layer can be, and touch. A region depends on the cells within
 * twice that of it. */
int32_t tl_i_margin(const tl_i_solid_layer *layer);

/* Leaves a region's items in `words`. */
void tl_i_build_cells(tl_i_builder *builder, tl_i_solid_layer *layer, tl_cell region);

#endif
