/* What the files of the LDtk reader share. They are listed from the lowest up, and each calls only
 * those before it. */
#ifndef TILEDC_LDTK_PARTS_H
#define TILEDC_LDTK_PARTS_H

#include "read/reader.h"

enum { LDTK_SIZE_LIMIT = 1 << 24 }; /* pixels: a float holds every whole number up to here */

/* An image that tiles or crops are cut from. */
typedef struct ldtk_sheet {
    const char *name;
    image *image;      /* NULL for the editor's own icons, or if none is chosen yet */
    tileset_use tiles; /* no tileset for a background */
    int32_t rows;
} ldtk_sheet;

typedef struct ldtk_layer_kind {
    uint32_t uid;
    tl_point pivot, parallax;
    double scale;
    tileset_use values; /* of an IntGrid layer: a tile for each value, with that id */
} ldtk_layer_kind;

typedef enum ldtk_fit {
    FIT_INSIDE,
    FIT_COVER,
    FIT_REPEAT,
    FIT_STRETCH,
    FIT_CROPPED,
    FIT_UNCROPPED,
    FIT_NINE_SLICE
} ldtk_fit;

enum { BORDER_TOP, BORDER_RIGHT, BORDER_BOTTOM, BORDER_LEFT, BORDER_COUNT };

typedef struct ldtk_entity_kind {
    bool is_ellipse;
    ldtk_fit fit;
    double opacity;
    double borders[BORDER_COUNT]; /* of FIT_NINE_SLICE */
} ldtk_entity_kind;

/* The definitions. Levels are read in parallel, and only look. */
typedef struct ldtk_project {
    reader *in;
    project *types;
    table by_uid;       /* see find_definition() */
    table enum_numbers; /* from "Enum.Value" */
    ARRAY(tileset_use) tilesets;
    uint32_t next_gid;
} ldtk_project;

typedef struct ldtk_level {
    const ldtk_project *project;
    map *map;
    tl_point size; /* in pixels */
    uint32_t last_object_id;
    tileset_use crops; /* a collection of the rectangles of images that are no whole tile */
    table crop_ids;    /* from an image and a rectangle to its id there */
} ldtk_level;

/* One of LDtk's layers, which becomes one or more of ours. */
typedef struct ldtk_layer {
    ldtk_level *level;
    const node *element;
    const ldtk_layer_kind *kind;
    layer base; /* what they have in common */
    int32_t columns, rows, grid;
    uint32_t made; /* how many of ours it has become so far */
} ldtk_layer;

enum { LDTK_IDS_PER_LAYER = 100 };

/* ---- common.c ---- */

/* Fills as many `numbers` as the array `key` has, up to `count`. */
void read_numbers(const node *owner, const char *key, double *numbers, size_t count);

void add_property(properties *set, const char *name, property value);
property number_value(tl_type type, double number);
property class_value(const char *class_name, properties members);
property text_list(const node *owner, const char *key);

/* Adds to the map the next layer that `from` becomes. The pointer lasts until the next call. */
layer *add_layer(ldtk_layer *from, tl_layer_kind kind);

/* ---- definitions.c ---- */

typedef enum ldtk_definition { LDTK_SHEET, LDTK_LAYER, LDTK_ENTITY } ldtk_definition;

void read_ldtk_definitions(ldtk_project *defined, const node *definitions);

/* What the field `key` names by uid: an ldtk_sheet, ldtk_layer_kind or ldtk_entity_kind, or NULL.
 */
const void *find_definition(const ldtk_project *defined, ldtk_definition kind, const node *owner,
                            const char *key);

/* The image that the field `key` names, or NULL. */
image *read_ldtk_image(const ldtk_project *defined, const node *owner, const char *key);

/* The gid of the tile that is exactly this part of a sheet, or 0. */
uint32_t gid_in_sheet(const ldtk_sheet *sheet, tl_rect crop);

/* ---- fields.c ---- */

/* An entity's or level's fields and iid, not yet sorted. */
properties read_fields(const ldtk_project *defined, const node *owner);

/* Once every level is read, turns the iids in references into objects and levels. */
void link_references(map *const *maps, size_t count);

/* ---- mosaic.c: pictures made of tile objects ---- */

typedef struct interval {
    double start, length;
} interval;

static inline double end_of(interval span) {
    return span.start + span.length;
}

/* Along one axis: which pixels of the image are shown, and where in the level. */
typedef struct stretch {
    interval crop; /* whole pixels */
    interval target;
} stretch;

/* Every picture is a grid, so each axis is laid out by itself. */
typedef struct axis {
    interval crop_limit, target_limit; /* what lies outside is cropped */
    bool flipped;
    ARRAY(stretch) stretches;
} axis;

enum { AXIS_X, AXIS_Y, AXIS_COUNT };

typedef struct mosaic {
    const ldtk_sheet *sheet;
    const node *owner;
    axis axes[AXIS_COUNT];
    double opacity;
    properties properties; /* of each tile object */
} mosaic;

/* Starts a picture that is cropped to `limit`. It reuses the memory of `picture`, zeroed at first.
 */
void begin_mosaic(mosaic *picture, const ldtk_sheet *sheet, const node *owner, tl_box limit);
void add_stretch(axis *along, interval crop, interval target);

/* Fills `target` with unscaled copies, of which one would begin at `phase`. `which` is an axis. */
void add_copies(const ldtk_level *level, mosaic *picture, int which, interval crop, interval target,
                double phase);

/* Adds a tile object to `holder` for each pair of a horizontal and a vertical stretch. */
void add_mosaic(ldtk_level *level, const mosaic *picture, layer *holder);

/* ---- pictures.c ---- */

/* These add to `holder` the picture of an entity, if it has one, and of a level's background. */
void add_entity_picture(ldtk_level *level, const node *entity, const object *item, layer *holder);
void add_background(ldtk_level *level, const node *element, layer *holder);

/* ---- tile_list.c ---- */

typedef struct listed_tile {
    double at[AXIS_COUNT];   /* in the layer, in pixels */
    double crop[AXIS_COUNT]; /* its top left corner in the sheet */
    bool flipped[AXIS_COUNT];
    double alpha;
} listed_tile;

/* Walks the text of a list of tiles that is not empty. `at` starts just inside its "[". */
typedef struct tile_scanner {
    const node *element;
    const char *at; /* NULL after the last tile */
} tile_scanner;

listed_tile next_listed_tile(tile_scanner *in);

/* ---- tiles.c ---- */

void read_ldtk_tiles(ldtk_layer *from);

/* ---- layers.c ---- */

void read_ldtk_layers(ldtk_level *level, const node *element);

#endif
