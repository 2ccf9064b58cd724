/* The builder turns convex polygons into the items of one region. The compiler bakes with it, and
 * the runtime rebuilds with it after an edit.
 *
 *     cells.c      reads a region's cells into `polygons`, `edges` and `boxes`
 *     boxes.c      merges `boxes`                                   -> box items
 *     outline.c    `polygons` -> uncovered `edges` -> linked `points`
 *     tidy.c       drops what a physics engine would trip over      -> outline items
 *     repeats.c    stores intricate tiles once                      -> copies items
 *     object_shapes.c  gathers objects into `polygons`, with border.c for the very large
 *     builder.c    packs items into `words`
 */
#ifndef TL_COLLIDE_BUILDER_H
#define TL_COLLIDE_BUILDER_H

#include "solids.h"

/* A growable array, whose user knows the type of its items. count <= capacity. */
typedef struct tl_i_list {
    void *items;
    uint32_t count, capacity;
} tl_i_list;

typedef struct tl_i_solid_box {
    tl_box box;
    uint32_t material;
} tl_i_solid_box;

/* A node of a bounding volume hierarchy over `polygons`, stored in preorder. */
typedef struct tl_i_polygon_node {
    tl_box bounds;
    uint32_t skip;         /* how many nodes after it are its descendants; 0 for a leaf */
    uint32_t first, count; /* the polygons below it */
} tl_i_polygon_node;

/* A directed part of an outline, with the solid on its right. */
typedef struct tl_i_edge {
    tl_point from, to;
    uint32_t material;
    uint32_t object;       /* as for a polygon */
    uint32_t next_in_slot; /* the number of the next edge in its hash slot, or 0 */
    uint32_t entered_from; /* the number of another object's edge that leads into it, or 0 */
    bool foreign;          /* as for a polygon: it can only be a ghost */
    bool of_polyline;      /* it is one side of one */
    bool used;             /* an outline has taken it */
} tl_i_edge;

/* The room that a tile's shapes take. */
typedef struct tl_i_tile_extent {
    tl_box bounds;
    bool intricate;       /* it has so many corners that it is stored as copies of a pattern */
    bool joins_at_bounds; /* what only touches its bounds may already change its outline */
} tl_i_tile_extent;

/* A cell whose tile has shapes. It counts from the region's first, and so do its bounds. */
typedef struct tl_i_shaped_cell {
    int32_t x, y;
    uint32_t gid;
    bool lone; /* it is intricate, and no other solid can change its outline */
    tl_i_tile_extent extent;
} tl_i_shaped_cell;

enum { TL_I_TILE_CACHE = 128 };

/* The little that is needed of most gids, kept apart from `solids` so that it stays in the cache.
 */
typedef struct tl_i_cached_tile {
    uint32_t gid, fill;
} tl_i_cached_tile;

/* Scratch memory, which lasts from one build to the next.
 *
 * A list that cannot grow sets `failed`, and the work goes on harmlessly with what there is. So
 * only whoever takes the result has to check. */
typedef struct tl_i_builder {
    tl_allocator allocator;
    bool failed;
    tl_i_list words;             /* uint32_t: the result */
    uint32_t class_name, object; /* of the last owner item in `words` */
    bool owner_is_fixed;         /* that owner holds for all that is put, whatever its class */
    void (*sweep)(const tl_point *points, uint32_t count,
                  tl_i_part_sink *sink); /* only in the compiler */

    tl_i_list polygons;  /* tl_i_polygon */
    tl_i_list nodes;     /* tl_i_polygon_node */
    tl_i_list edges;     /* tl_i_edge */
    tl_i_list points;    /* tl_point: the outline in hand */
    tl_i_list boxes;     /* tl_i_solid_box */
    tl_i_list shaped;    /* tl_i_shaped_cell */
    tl_i_list occupants; /* repeats.c's own */
    tl_i_list slots;     /* outline.c's own, like the next */
    tl_i_list covered;
    tl_i_list groups;    /* object_shapes.c's own */
    tl_i_list side_ends; /* border.c's own */
    tl_i_list cells;     /* cells.c's own */
    tl_i_list chains;    /* join.c's own */

    tl_i_polygon scrap;                      /* takes what a list could not; as large as any item */
    tl_i_cached_tile tiles[TL_I_TILE_CACHE]; /* direct-mapped by gid */
    tl_i_solid_tile solids[TL_I_TILE_CACHE]; /* of the same gids */
    tl_i_tile_extent extents[TL_I_TILE_CACHE]; /* of those that have shapes */
} tl_i_builder;

/* ---- builder.c ---- */

bool tl_i_reserve(tl_i_builder *builder, tl_i_list *list, size_t count, size_t size);
void *tl_i_append(tl_i_builder *builder, tl_i_list *list, size_t size); /* never NULL */
#define TL_I_APPEND(builder, list, type) ((type *)tl_i_append(builder, list, sizeof(type)))
void tl_i_sort(tl_i_list *list, size_t size, int (*compare)(const void *, const void *));

void tl_i_start_items(tl_i_builder *builder); /* empties `words` and `polygons` */
tl_i_items tl_i_built_items(const tl_i_builder *builder);
void tl_i_release_builder(tl_i_builder *builder);

/* To "put" is to add to `words`. `head` is an item's kind and flags, but for the width of its
 * points. All but the first call put an owner item ahead of the shape if the owner changes. */
void tl_i_put_item(tl_i_builder *builder, uint32_t head, const tl_point *points, uint32_t count);
void tl_i_put_shape(tl_i_builder *builder, uint32_t head, uint32_t material, uint32_t object,
                    const tl_point *points, uint32_t count);
void tl_i_put_box(tl_i_builder *builder, const tl_box *box, uint32_t material, uint32_t object);
void tl_i_put_polygon(tl_i_builder *builder, const tl_i_polygon *polygon); /* or a box, if it is */

void tl_i_put_owner(tl_i_builder *builder, uint32_t class_name, uint32_t object);

/* What is put between these two lies within an item of bounds. The second takes the first's result.
 */
uint32_t tl_i_open_bounds(tl_i_builder *builder, tl_box bounds);
void tl_i_close_bounds(tl_i_builder *builder, uint32_t start);

/* The kind of outline that goes round colliders, or round occluders. */
static inline uint32_t tl_i_outline_kind(bool occluders) {
    return occluders ? TL_ITEM_OCCLUDER : TL_ITEM_OUTLINE;
}

/* ---- boxes.c ---- */

/* Merges `boxes` and puts them, leaving that list empty. */
void tl_i_put_merged_boxes(tl_i_builder *builder);

/* Puts the first `count` polygons, but for those that are foreign or stored as copies. The boxes
 * among them are merged. */
void tl_i_put_tile_polygons(tl_i_builder *builder, uint32_t count);

/* ---- repeats.c ---- */

tl_i_tile_extent tl_i_measure_tile(const tl_i_solid_tile *solid);

/* Sets `lone` in `shaped`. `fill` is not 0 for the filled cells of `window`, and goes by rows. */
void tl_i_find_lone_tiles(tl_i_builder *builder, const tl_i_solid_layer *layer, tl_rect window,
                          const uint32_t *fill);

/* Puts the intricate tiles among `shaped` that lie in the region. Uses up the other lists. */
void tl_i_put_repeated_tiles(tl_i_builder *builder, const tl_i_solid_layer *layer);

/* ---- outline.c ---- */

/* Builds `nodes`, and adds to `edges` the parts of each polygon's edges that no other covers. */
void tl_i_expose_edges(tl_i_builder *builder);

/* The same in steps: building `nodes`, and then exposing some of the polygons, or one edge. That
 * edge's `owners` are the polygons that it goes round, which cannot cover it. */
void tl_i_index_polygons(tl_i_builder *builder);
void tl_i_expose_polygons(tl_i_builder *builder, tl_span span);
void tl_i_expose_edge(tl_i_builder *builder, tl_span owners, tl_point from, tl_point to);

/* Links `edges` into outlines and puts them, leaving that list empty. */
void tl_i_link_edges(tl_i_builder *builder, uint32_t kind);

/* The same in steps, for edges that are all foreign: once, and then for the edges of each object.
 */
void tl_i_index_object_edges(tl_i_builder *builder);
void tl_i_link_object_edges(tl_i_builder *builder, tl_span own, uint32_t kind);

/* ---- border.c ---- */

/* As tl_i_expose_polygons(), for trapezoids from `sweep`. */
void tl_i_expose_border(tl_i_builder *builder, tl_span trapezoids);

/* ---- object_shapes.c ---- */

/* Cuts up a polygon whose points are on the lattice, and spoils them. They have room for one more.
 */
void tl_i_cut_polygon(const tl_i_builder *builder, tl_point *points, uint32_t count,
                      tl_i_part_sink *sink);

/* Each gathers and outlines polygons for the calls below: those in place that touch a box, or those
 * of one displaced object. */
void tl_i_gather_in_place(tl_i_builder *builder, const tl_i_solid_layer *layer, tl_box area);
void tl_i_gather_displaced(tl_i_builder *builder, const tl_i_solid_layer *layer, uint32_t index);

bool tl_i_object_bounds(const tl_i_builder *builder, uint32_t index,
                        tl_box *bounds); /* false if it has no polygons */
void tl_i_put_object(tl_i_builder *builder, uint32_t index);

/* ---- tidy.c ---- */

/* Tidies `points` and puts them, leaving that list empty. */
void tl_i_put_outline(tl_i_builder *builder, uint32_t head, uint32_t material);

/* ---- cells.c ---- */

/* How many cells apart two tiles of a layer can be, and touch. A region depends on the cells within
 * twice that of it. */
int32_t tl_i_margin(const tl_i_solid_layer *layer);

/* Leaves a region's items in `words`. */
void tl_i_build_cells(tl_i_builder *builder, tl_i_solid_layer *layer, tl_cell region);

#endif
