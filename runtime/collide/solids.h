/* What is solid in a layer, as convex polygons. The builder, the queries and the pathfinder all get
 * their polygons from here, which is why they agree. */
#ifndef TL_COLLIDE_SOLIDS_H
#define TL_COLLIDE_SOLIDS_H

#include "../level/internal.h"
#include "convex.h"
#include "items.h"

/* ---- Properties (settings.c) ---- */

tl_collision_rule_record tl_i_object_rule(tl_props props);

/* A layer's traits after the game's edits of the level, given those of its rule. */
uint32_t tl_i_edited_traits(const tl_level *level, tl_layer layer, uint32_t compiled);

/* ---- Tiles (solids.c) ---- */

/* A layer, seen as a source of polygons. */
typedef struct tl_i_solid_layer {
    const tl_level *level;
    const tl_layer_record *record;
    tl_layer number;
    uint32_t traits;
    bool occluders; /* give what casts shadows, rather than what collides */
    /* The rest is for tile layers. Coordinates count from a cell's anchor. */
    tl_i_grid grid;
    tl_box reach;      /* holds the polygons of any tile in the layer */
    tl_i_polygon cell; /* the shape of a cell; no points if the grid is degenerate */
} tl_i_solid_layer;

void tl_i_solid_layer_init(tl_i_solid_layer *layer, const tl_level *level, tl_layer number,
                           uint32_t traits);

/* The bottom left of a cell's box. It differs from tl_i_anchor() on an isometric grid of odd width,
 * where Tiled rounds to whole pixels, which would leave cracks between solids. */
tl_point tl_i_solid_anchor(const tl_i_grid *grid, int32_t x, int32_t y);

/* What one gid adds to a layer, wherever it stands: nothing, its whole cell, or its shapes. */
typedef struct tl_i_solid_tile {
    uint32_t gid;
    uint32_t material; /* 0 if it adds nothing */
    bool fills_cell;   /* it is solid over just its cell, or an object over its outline */
    bool is_occluder;  /* then no polygon is one-way */
    uint32_t kind;     /* of those among `items` that are its polygons */
    tl_i_items items;
    tl_transform transform; /* from its image's pixels to those from its anchor */
} tl_i_solid_tile;

/* For a cell, `object` and its `rule` are NULL. An object may have a gid of 0. */
void tl_i_solid_tile_init(tl_i_solid_tile *solid, const tl_i_solid_layer *layer, uint32_t gid,
                          const tl_object_record *object, const tl_collision_rule_record *rule);

/* The text of a material's class, which may be that of a base's tile. */
const char *tl_i_class_name(const tl_level *level, uint32_t class_name);

uint32_t tl_i_tile_index(const tl_file *file, const tl_i_tile *tile); /* in TILE, or TL_I_NONE */

/* Takes the next polygon off `items`, a copy of the tile's, and puts it at `anchor`. */
bool tl_i_next_polygon(const tl_i_solid_tile *solid, tl_i_items *items, tl_point anchor,
                       tl_i_polygon *polygon);
void tl_i_cell_polygon(const tl_i_solid_layer *layer, tl_point anchor, uint32_t material,
                       tl_i_polygon *polygon);

/* Clears a polygon and gives it an item's points, as they are. */
void tl_i_read_polygon(const tl_i_item *item, tl_i_polygon *polygon);

/* ---- Visits (visit.c) ---- */

/* Calls `on_polygon` for each polygon that a box may touch as it moves, in the layer's pixels. To
 * give the callback more, make this the first member of a larger struct. */
typedef struct tl_i_visit {
    tl_box box;
    tl_point motion; /* in an object layer, `on_polygon` may shorten it */
    /* Gets each cell that is not empty. It is tl_i_visit_cell(), unless there is a quicker way. */
    void (*on_cell)(struct tl_i_visit *visit, tl_cell cell, uint32_t gid);
    void (*on_polygon)(struct tl_i_visit *visit, const tl_i_polygon *polygon);
    tl_cell cell;         /* where a tile's polygon is from */
    tl_i_solid_tile tile; /* likewise; set its gid to 0 whenever `layer` changes */
    tl_i_solid_layer layer;
    bool only_in_place; /* leave out the objects that are displaced */
    bool ignores_baked; /* cut up every object, even in a layer that has baked polygons */
    /* NULL, or one who may allocate stands in for tl_i_cut_outline(). */
    void (*cut_outline)(struct tl_i_visit *visit, const tl_i_outline *outline,
                        tl_i_part_sink *sink);
} tl_i_visit;

void tl_i_visit_cell(tl_i_visit *visit, tl_cell cell, uint32_t gid);
void tl_i_visit_cells(tl_i_visit *visit, tl_rect cells);

/* ---- Objects (objects.c). An index is as in level/objects.h. ---- */

typedef enum tl_i_standing {
    TL_I_ABSENT,   /* there is no such object, or the game has made it not solid */
    TL_I_IN_PLACE, /* it has the shape, place and collision properties that it has in the file */
    TL_I_DISPLACED /* it differs in one of those, or was spawned */
} tl_i_standing;

tl_i_standing tl_i_standing_of(const tl_level *level, uint32_t index);

/* The polygons of each object come together. The order of the objects depends on past edits. */
void tl_i_visit_objects(tl_i_visit *visit);

/* Cuts up one object. Only one that is in place is `snapped` to the grid, or it would move in
 * jerks. */
void tl_i_visit_object(tl_i_visit *visit, uint32_t index, bool snapped);

tl_i_drawing_space tl_i_object_space(const tl_i_grid *grid);

tl_box tl_i_tree_box_bounds(tl_i_tree_box box); /* with room for its rounding */

/* Grows a box by as much as snapping and rounding can move an object's corner. */
tl_box tl_i_allow_for_snapping(const tl_i_grid *grid, tl_box box);

#endif
