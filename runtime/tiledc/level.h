/* Opens a file that tiledc wrote, and answers questions about its maps.
 *
 *     tl_error error;
 *     tl_level *level = tl_open("level.bin", &error);
 *     if (!level)
 *         die(error.message);
 *     int hp = tl_prop_int(tl_object_named(level, "boss").props, "hp", 100);
 *     uint32_t gid = tl_gid_at(level, tl_layer_named(level, "ground"), 4, 3);
 *     tl_close(level);
 *
 * Look-ups   A failed one returns a zeroed value with empty strings, on which no call crashes. But
 *            where a layer selects, as in a view, a filter or a collider walk, 0 means all.
 * NULL       Every call accepts it for a level, file, game, colliders, pathfinder or backend, and
 *            then finds nothing, does nothing or fails. The error is TL_ERROR_ARGUMENT, but a NULL
 *            file leaves `error` as the failed open filled it.
 * Lifetimes  A level keeps its file open, so files and levels may be closed in any order. Strings
 *            and values point into the file, and last until the level is closed or reloaded. They
 *            are copies: ask again after an edit or tl_place().
 * Threads    Any number may use one file, or the calls that take a const level. A call that takes
 *            a mutable level needs that level to itself.
 * Memory     Only opening and reloading allocate.
 * Spaces     Map pixels are Tiled's: x right, y down. The world is the game's space, and equals
 *            map pixels until tl_place() says otherwise. The screen counts pixels from the top
 *            left of a view. Angles are degrees, clockwise on the screen.
 */
#ifndef TL_LEVEL_H
#define TL_LEVEL_H

#include "overload.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TL_VERSION "1.1.0"

/* ---- Plain values ---- */

typedef struct tl_point {
    double x, y;
} tl_point;

typedef struct tl_box {
    double left, top, right, bottom; /* left <= right and top <= bottom, whichever way y points */
} tl_box;

/* Every call that takes a cell as `x, y` also takes one of these in their place:
 *
 *     tl_gid_at(level, ground, tl_cell_at(level, ground, feet))
 *
 * In that form, put parentheses around any argument that has commas between braces. */
typedef struct tl_cell {
    int32_t x, y;
} tl_cell;

typedef struct tl_rect {
    int32_t x, y, width, height;
} tl_rect;

typedef struct tl_color {
    uint8_t r, g, b, a; /* not premultiplied */
} tl_color;

/* Takes (u, v) to (xx * u + xy * v + x, yx * u + yy * v + y). */
typedef struct tl_transform {
    double xx, yx, xy, yy, x, y;
} tl_transform;

tl_point tl_apply(const tl_transform *transform, tl_point point);

/* Cell coordinates lie within plus or minus this. */
#define TL_CELL_LIMIT 0x20000000

/* A gid is the author's own number for a tile, with Tiled's four flags on top. 0 is no tile. */
#define TL_FLIP_HORIZONTAL 0x80000000u
#define TL_FLIP_VERTICAL 0x40000000u
#define TL_FLIP_DIAGONAL 0x20000000u /* on hexagonal maps, a turn of 60 degrees */
#define TL_TURN_120 0x10000000u      /* on hexagonal maps only */
#define TL_GID_MASK 0x0FFFFFFFu

/* ---- Opening ---- */

typedef enum tl_status {
    TL_OK,
    TL_ERROR_IO,
    TL_ERROR_FOREIGN, /* not a file that tiledc wrote */
    TL_ERROR_CUT_SHORT,
    TL_ERROR_NEWER, /* needs a newer runtime */
    TL_ERROR_DAMAGED,
    TL_ERROR_MEMORY,
    TL_ERROR_ARGUMENT,
    TL_ERROR_NOT_FOUND,
    TL_ERROR_GL
} tl_status;

/* Filled by a call that fails. Any call accepts NULL in its place. */
typedef struct tl_error {
    tl_status status;
    char message[252];
} tl_error;

/* `resize` acts as realloc does, and frees when `size` is 0. Zeroed, this means the C library. */
typedef struct tl_allocator {
    void *(*resize)(void *user, void *memory, size_t size);
    void *user;
} tl_allocator;

typedef struct tl_file tl_file;   /* a compiled file: immutable, shared by levels and threads */
typedef struct tl_level tl_level; /* one instance of one of its maps, with a clock and edits */

/* Maps the file and opens its first map. The path is UTF-8. While a file is mapped, replace it only
 * by renaming, as tiledc does. */
tl_level *tl_open(const char *path, tl_error *error);
void tl_close(tl_level *level);

typedef struct tl_file_desc {
    const char *path;  /* a file to map, or... */
    const void *bytes; /* ...the caller's memory, 4-byte aligned, which must outlive all levels */
    size_t size;
    /* Work on a private copy, whose checksum is verified. Bytes may then be unaligned or freed, and
     * Windows lets the file be replaced, as tl_reload() needs. */
    bool copy;
    tl_allocator allocator; /* for the file and everything made from it */
} tl_file_desc;

tl_file *tl_file_open(const tl_file_desc *desc, tl_error *error);
void tl_file_close(tl_file *file); /* its levels stay usable */

/* Reads the whole file and compares its checksum, which opening does only for a copy. A NULL file
 * gives false, and leaves `error` as it is. */
bool tl_file_verify(const tl_file *file, tl_error *error);

/* Opens a map by name, with or without its extension. NULL means the first. If no map has exactly
 * that name, it may differ by leading folders, as long as only one map matches. A NULL file gives
 * NULL and leaves `error` as tl_file_open() filled it. */
tl_level *tl_level_open(const tl_file *file, const char *map, tl_error *error);
const tl_file *tl_file_of(const tl_level *level); /* borrowed: do not close it */

typedef enum tl_reloaded { TL_RELOAD_FAILED, TL_RELOAD_UNCHANGED, TL_RELOAD_DONE } tl_reloaded;

/* If the file at `path` differs from the level's, reads and verifies it, and switches to its map of
 * the same name (or, if both files hold one map, to that). The clock stays, and the new map gets
 * the same tl_place(); edits are dropped; layer numbers and all earlier results are invalid. After
 * a failure the level is as it was. Finding a file unchanged costs one small read. Levels that
 * shared a file, on any threads, share one copy of the new one. */
tl_reloaded tl_reload(tl_level *level, const char *path, tl_error *error);

/* The same with a file that is already open, and has the level's allocator. So many levels can
 * share one new file, or move to a new base. A NULL file fails, and leaves `error` as it is. */
tl_reloaded tl_reload_from(tl_level *level, const tl_file *file, tl_error *error);

/* As tl_open() and tl_file_open(), for a file that `tiledc --base` made, which takes its art from
 * the base. That may be a later build than it was compiled over; if it has lost art that the file
 * shows, the error names it. Any other file may be opened this way too. The file keeps its base
 * open, and tl_reload() stays over it. A NULL base gives NULL, and leaves `error` as it is. */
tl_level *tl_open_over(const char *path, const tl_file *base, tl_error *error);
tl_file *tl_file_open_over(const tl_file_desc *desc, const tl_file *base, tl_error *error);
const tl_file *tl_base_of(const tl_file *file); /* borrowed; NULL if it has none */

/* ---- Properties ---- */

typedef enum tl_type {
    TL_TYPE_NONE,
    TL_TYPE_STRING,
    TL_TYPE_INT,
    TL_TYPE_FLOAT,
    TL_TYPE_BOOL,
    TL_TYPE_COLOR,
    TL_TYPE_FILE,
    TL_TYPE_OBJECT,
    TL_TYPE_CLASS,
    TL_TYPE_LIST
} tl_type;

typedef enum tl_origin {
    TL_ORIGIN_AUTHORED,
    TL_ORIGIN_TEMPLATE,
    TL_ORIGIN_TILE,
    TL_ORIGIN_CLASS,
    TL_ORIGIN_COMMAND_LINE /* tiledc --set */
} tl_origin;

/* Properties in name order with inheritance applied, or the items of a list. Those of a level's
 * objects, layers and map can be changed (tiledc/edit.h), and look-ups see that at once. */
typedef struct tl_props {
    uint32_t count;
    /* private from here on */
    uint32_t first, compiled_count, owner;
    const tl_file *file;
    const tl_level *level;
} tl_props;

typedef struct tl_property {
    tl_type type; /* TL_TYPE_NONE if there is no such property */
    const char *name;
    const char *custom_type; /* the name of its class or enum */
    const char *text;        /* a string; a path from the root folder; an enum's names */
    double number;           /* a number, bool or object id; an enum's value; a numeric string */
    tl_color color;
    bool has_number, has_color;
    tl_props members; /* of a class or list */
    tl_origin origin;
    /* These two are empty after tiledc --strip-origins. */
    const char *source;        /* the template's path, "tileset:id" of the tile, or the class */
    const char *authored_path; /* a file as its author wrote it */
} tl_property;

tl_property tl_prop(tl_props props, const char *name);
tl_property tl_prop_at(tl_props props, uint32_t index);
bool tl_has_prop(tl_props props, const char *name);

/* Each gives `fallback` if the property is absent or has no such value. Strings such as "12",
 * "1.5", "true" and "#ff8000" are converted. Reals round toward zero and saturate. */
int tl_prop_int(tl_props props, const char *name, int fallback);
double tl_prop_float(tl_props props, const char *name, double fallback);
bool tl_prop_bool(tl_props props, const char *name, bool fallback);
const char *tl_prop_string(tl_props props, const char *name, const char *fallback);
tl_color tl_prop_color(tl_props props, const char *name, tl_color fallback);

/* ---- Maps ---- */

typedef enum tl_orientation {
    TL_ORTHOGONAL,
    TL_ISOMETRIC,
    TL_STAGGERED,
    TL_HEXAGONAL,
    TL_OBLIQUE
} tl_orientation;

typedef enum tl_render_order {
    TL_RIGHT_DOWN,
    TL_RIGHT_UP,
    TL_LEFT_DOWN,
    TL_LEFT_UP
} tl_render_order;

typedef struct tl_map {
    const char *name; /* its path from the root folder, or an LDtk level's identifier */
    const char *class_name;
    tl_props props;
    tl_orientation orientation;
    tl_render_order render_order;
    int32_t width, height; /* in cells, as declared */
    int32_t tile_width, tile_height, hex_side, skew_x, skew_y;
    bool infinite, stagger_x, stagger_even, has_background;
    tl_color background;
    tl_point parallax_origin;
    tl_point world_position; /* where its world puts it; pass that to tl_place() */
    tl_box world_bounds;     /* what it covers there */
    uint32_t world;          /* that world's number, or 0 if it is in none; of several, the first */
} tl_map;

tl_map tl_map_of(const tl_level *level);
uint32_t tl_map_count(const tl_file *file);
tl_map tl_map_at(const tl_file *file, uint32_t index);

/* Gives how many maps' world_bounds overlap `box`, and stores the indices of the first `capacity`.
 * The box may be a point. On a border, that belongs to the map on its right, or below. A map that
 * is in no world touches nothing. In a file of several worlds, ask one of them instead. */
uint32_t tl_maps_touching(const tl_file *file, tl_box box, uint32_t *indices, uint32_t capacity);

/* Maps at positions: a Tiled world, or a world of an LDtk project. Each has coordinates of its own,
 * and a map may be in several. */
typedef struct tl_world {
    uint32_t number;  /* from 1, in the order of the inputs; 0 after a failed look-up */
    const char *name; /* its path from the root folder, or an LDtk world's identifier */
    uint32_t map_count;
    /* private from here on */
    uint32_t first;
    const tl_file *file;
} tl_world;

uint32_t tl_world_count(const tl_file *file);
tl_world tl_world_get(const tl_file *file, uint32_t number);
tl_world tl_world_named(const tl_file *file, const char *name); /* as tl_level_open() finds maps */

/* As tl_map_at() and tl_maps_touching(), for the maps of one world and their positions in it. Here
 * an index is below the world's map_count. */
tl_map tl_world_map_at(const tl_world *world, uint32_t index);
uint32_t tl_world_maps_touching(const tl_world *world, tl_box box, uint32_t *indices,
                                uint32_t capacity);

/* ---- Layers and cells ---- */

/* Layers are numbered from 1 in drawing order, each group before its members. 0 is no layer. This
 * is not Tiled's layer id. */
typedef uint32_t tl_layer;

typedef enum tl_layer_kind {
    TL_NO_LAYER,
    TL_TILE_LAYER,
    TL_OBJECT_LAYER,
    TL_IMAGE_LAYER,
    TL_GROUP_LAYER
} tl_layer_kind;

typedef enum tl_blend {
    TL_BLEND_NORMAL,
    TL_BLEND_ADD,
    TL_BLEND_MULTIPLY,
    TL_BLEND_SCREEN,
    TL_BLEND_OVERLAY,
    TL_BLEND_DARKEN,
    TL_BLEND_LIGHTEN,
    TL_BLEND_COLOR_DODGE,
    TL_BLEND_COLOR_BURN,
    TL_BLEND_HARD_LIGHT,
    TL_BLEND_SOFT_LIGHT,
    TL_BLEND_DIFFERENCE,
    TL_BLEND_EXCLUSION
} tl_blend;

typedef struct tl_appearance {
    bool visible;
    float opacity;
    tl_color tint; /* white if it has none */
    tl_point offset, parallax;
} tl_appearance;

typedef struct tl_image {
    const char *path; /* from the root folder; empty for an embedded image */
    const char *authored_path;
    int32_t width, height;
    tl_color color_key; /* alpha is 0 if it has none */
} tl_image;

typedef struct tl_layer_info {
    tl_layer_kind kind;
    uint32_t id;
    const char *name, *class_name;
    const char *path; /* "group/inner group/name" */
    tl_props props;
    tl_layer parent;
    uint32_t descendants;    /* how many of the following layers are inside this group */
    tl_appearance own;       /* as set on this layer */
    tl_appearance effective; /* through its groups */
    tl_blend blend;
    bool has_tint, locked;
    bool drawn, y_sort; /* from the properties `draw` and `y_sort`, its own or a group's */
    tl_cell shift;      /* Tiled's x and y; cell coordinates already include it */
    /* Tile layers */
    int32_t tile_width, tile_height;
    tl_rect cells; /* holds every non-empty cell */
    /* Object layers */
    bool index_order, has_color;
    tl_color color;
    /* Image layers */
    tl_image image;
    bool repeat_x, repeat_y;
} tl_layer_info;

uint32_t tl_layer_count(const tl_level *level);
tl_layer_info tl_layer_get(const tl_level *level, tl_layer layer);
tl_layer tl_layer_with_id(const tl_level *level, uint32_t id);

/* By group path, else by name. If several match, the one with the lowest number. */
tl_layer tl_layer_named(const tl_level *level, const char *name);

uint32_t tl_gid_at(const tl_level *level, tl_layer layer, int32_t x, int32_t y);

/* Visits the non-empty cells of a rectangle, chunk by chunk. An edit invalidates the walk.
 *
 *     tl_walk walk = tl_walk_cells(level, layer, tl_layer_get(level, layer).cells);
 *     while (tl_next_cell(&walk))
 *         spawn(walk.x, walk.y, walk.id);
 */
typedef struct tl_walk {
    int32_t x, y;
    uint32_t gid;
    uint32_t tileset, id; /* the tileset's number, and the tile's id in it */
    /* private from here on */
    const tl_level *level;
    tl_layer layer;
    tl_rect area;
    tl_cell chunk;
    uint32_t first_gid, gid_count, next, gids[256];
} tl_walk;

tl_walk tl_walk_cells(const tl_level *level, tl_layer layer, tl_rect area);
bool tl_next_cell(tl_walk *walk);

/* ---- Changes (tiledc/edit.h makes them) ---- */

typedef enum tl_change_kind {
    TL_CHANGED_ALL,   /* anything may differ: after a reload, or when an added layer goes or returns
                       */
    TL_CHANGED_CELLS, /* within `cells` of `layer` */
    TL_CHANGED_LAYER, /* it is new, or its appearance, properties or collision differ */
    TL_CHANGED_OBJECT, /* `object` of `layer` was changed, spawned or removed */
    TL_CHANGED_MAP     /* the map's properties */
} tl_change_kind;

typedef struct tl_change {
    tl_change_kind kind;
    tl_layer layer;
    tl_rect cells;
    uint32_t object; /* an id */
} tl_change;

/* A counter of changes. It starts at 0 and never decreases. */
uint64_t tl_revision(const tl_level *level);

/* Gives the next change after `*revision` and advances that; false when there is none. Each reader
 * keeps a revision of its own. For a reader far behind, the changes to one chunk, layer or object
 * come merged into one. */
bool tl_next_change(const tl_level *level, uint64_t *revision, tl_change *change);

/* ---- Objects ---- */

typedef enum tl_shape {
    TL_NO_OBJECT,
    TL_RECTANGLE,
    TL_ELLIPSE,
    TL_CAPSULE,
    TL_POINT,
    TL_POLYGON,
    TL_POLYLINE,
    TL_TEXT,
    TL_TILE
} tl_shape;

typedef enum tl_field {
    TL_FIELD_NAME = 1,
    TL_FIELD_CLASS = 2,
    TL_FIELD_SIZE = 4,
    TL_FIELD_ROTATION = 8,
    TL_FIELD_OPACITY = 16,
    TL_FIELD_VISIBLE = 32,
    TL_FIELD_GID = 64,
    TL_FIELD_SHAPE = 128,
    TL_FIELD_TEXT = 256,
    TL_FIELD_TILE_CLASS = 512 /* the class is the tile's, not the template's */
} tl_field;

typedef enum tl_text_style {
    TL_TEXT_WRAP = 1,
    TL_TEXT_BOLD = 2,
    TL_TEXT_ITALIC = 4,
    TL_TEXT_UNDERLINE = 8,
    TL_TEXT_STRIKEOUT = 16,
    TL_TEXT_KERNING = 32
} tl_text_style;

typedef enum tl_text_align {
    TL_TEXT_START,
    TL_TEXT_CENTER,
    TL_TEXT_END,
    TL_TEXT_JUSTIFY
} tl_text_align;

typedef struct tl_text {
    const char *text, *font;
    int32_t pixel_size;
    tl_color color;
    uint32_t style; /* tl_text_style bits */
    tl_text_align horizontal, vertical;
} tl_text;

typedef struct tl_object {
    tl_shape shape; /* TL_NO_OBJECT after a failed look-up */
    uint32_t id;
    const char *name, *class_name;
    tl_props props;
    tl_layer layer;
    float x, y, width, height, rotation, opacity; /* as Tiled shows them */
    bool visible;
    uint32_t gid;
    tl_point position;      /* x and y in the world: projected, offset and placed */
    tl_transform transform; /* from its local space, whose origin is x and y, to the world */
    const char *template_path;
    uint32_t inherited; /* tl_field bits: what its template gave */
    /* The id that Tiled shows. It differs from `id` only where an earlier object has it too. */
    uint32_t authored_id;
    tl_color tint; /* white, until the game sets one (tiledc/objects.h) */
    bool solid;    /* it counts, if its layer is one that collides or occludes */
    /* private from here on */
    const tl_level *level;
    const tl_file *file;
    uint32_t index, first_detail, detail_count;
    float stretch_x, stretch_y;
} tl_object;

/* A list of objects: for (uint32_t i = 0; i < list.count; i++) use(tl_object_at(&list, i));
 * As in an array, removing an object moves the later ones down, so remove from last to first. */
typedef struct tl_objects {
    uint32_t count;
    /* private from here on */
    uint32_t first, compiled_count, kind;
    tl_layer layer;
    const char *text;
    const tl_file *file;
    const tl_level *level;
    tl_transform projection, transform;
} tl_objects;

tl_object tl_object_with_id(const tl_level *level, uint32_t id);
tl_object tl_object_named(const tl_level *level, const char *name); /* of several, the first */
tl_object tl_prop_object(const tl_level *level, tl_props props, const char *name);

/* In file order, and then those that the game spawned, by rising id. */
tl_objects tl_all_objects(const tl_level *level);
tl_objects tl_objects_in_layer(const tl_level *level, tl_layer layer);
tl_objects tl_objects_of_class(const tl_level *level, const char *class_name);
tl_object tl_object_at(const tl_objects *objects, uint32_t index);

tl_text tl_object_text(const tl_object *object);

typedef enum tl_space { TL_WORLD, TL_LOCAL } tl_space;

/* Gives the number of points in an object's outline, and stores the first `capacity`. An ellipse or
 * capsule gets `segments` of them (0 means 32). Only a polyline's outline is open. */
uint32_t tl_object_outline(const tl_object *object, tl_space space, uint32_t segments,
                           tl_point *points, uint32_t capacity);
tl_box tl_object_bounds(const tl_object *object, tl_space space);

/* ---- Tilesets and tiles ---- */

typedef enum tl_alignment {
    TL_ALIGN_UNSPECIFIED,
    TL_ALIGN_TOP_LEFT,
    TL_ALIGN_TOP,
    TL_ALIGN_TOP_RIGHT,
    TL_ALIGN_LEFT,
    TL_ALIGN_CENTER,
    TL_ALIGN_RIGHT,
    TL_ALIGN_BOTTOM_LEFT,
    TL_ALIGN_BOTTOM,
    TL_ALIGN_BOTTOM_RIGHT
} tl_alignment;

typedef enum tl_transformation {
    TL_MAY_FLIP_HORIZONTALLY = 1,
    TL_MAY_FLIP_VERTICALLY = 2,
    TL_MAY_ROTATE = 4,
    TL_PREFER_UNTRANSFORMED = 8
} tl_transformation;

typedef struct tl_tileset {
    uint32_t number; /* from 1, in the map's order; 0 after a failed look-up */
    uint32_t first_gid;
    const char *name, *class_name;
    const char *path; /* from the root folder; empty if the map embeds it */
    tl_props props;
    uint32_t tile_count;
    int32_t tile_width, tile_height, margin, spacing, columns;
    int32_t offset_x, offset_y, grid_width, grid_height;
    tl_alignment alignment;
    uint32_t transformations; /* tl_transformation bits */
    bool collection, drawn, grid_sized, keep_aspect, isometric_grid, has_background;
    bool generated; /* by tiledc, from a blob template */
    tl_color background;
    tl_image image;
    uint32_t wang_set_count; /* see tiledc/terrain.h */
} tl_tileset;

uint32_t tl_tileset_count(const tl_level *level);
tl_tileset tl_tileset_get(const tl_level *level, uint32_t number);
tl_tileset tl_tileset_named(const tl_level *level, const char *name);

typedef struct tl_tile {
    uint32_t tileset; /* a number; 0 if the gid names no tile */
    uint32_t id, gid; /* the gid has no flags; it is 0 if the next tileset's gids hide the tile */
    const char *class_name;
    tl_props props;
    tl_image image; /* a collection tile's own */
    tl_rect source; /* within that image, or the tileset's */
    float probability;
    uint32_t frame_count;
    bool has_shapes; /* it has a collision group, though maybe an empty one */
    /* private from here on */
    const tl_level *level;
} tl_tile;

tl_tile tl_tile_of(const tl_level *level, uint32_t gid);

/* The tiles of a tileset by rising id; `index` is below its tile_count. */
tl_tile tl_tile_at(const tl_level *level, uint32_t tileset, uint32_t index);

typedef struct tl_frame {
    uint32_t id, duration; /* milliseconds */
} tl_frame;

tl_frame tl_frame_at(const tl_tile *tile, uint32_t index);

/* A tile's collision shapes as authored. Their "world" is the tile's image. */
tl_objects tl_tile_shapes(const tl_tile *tile);
tl_layer_info tl_tile_shape_layer(const tl_tile *tile);

/* The collision shapes of the frame that a cell or a tile object shows now, where it shows them. */
tl_objects tl_cell_shapes(const tl_level *level, tl_layer layer, int32_t x, int32_t y);
tl_objects tl_object_shapes(const tl_object *object);

/* ---- Images that were inputs ---- */

/* Each is a tileset that no map lists, and that every level of its file, or of a file over that,
 * can use. Its gids work wherever a gid goes. They change when inputs do, so find them by name.
 *
 * A name is the end of the image's path, with or without its extension: "hero", "art/hero.png". It
 * may also have more leading folders than the file knows of. A name that fits several images
 * equally well finds none. */
tl_tileset tl_image_tileset(const tl_level *level, const char *name);

/* `id` counts a grid's tiles by rows, or an Aseprite file's frames, from 0. 0 if there is none. */
uint32_t tl_image_gid(const tl_level *level, const char *name, uint32_t id);

/* The animated tile that plays a tag of an Aseprite file; with NULL, all its frames. */
uint32_t tl_animation_gid(const tl_level *level, const char *image, const char *tag);

/* The first tile of the image that a string or file property names, or 0. */
uint32_t tl_prop_gid(const tl_level *level, tl_props props, const char *name);

/* Goes through the images' numbers, for tl_tileset_get(). Start with 0; it gives 0 at the end. */
uint32_t tl_next_image(const tl_level *level, uint32_t number);

/* ---- The clock ---- */

void tl_advance(tl_level *level, double seconds);
void tl_set_time(tl_level *level, double seconds); /* 0 restarts every animation */
void tl_set_speed(tl_level *level, double speed);  /* scales tl_advance(); 0 pauses */
double tl_time(const tl_level *level);

/* The gid, with its flags, of the frame that a gid shows now. */
uint32_t tl_current_frame(const tl_level *level, uint32_t gid);

/* ---- Placement, views and picking ---- */

typedef struct tl_placement {
    double x, y;             /* where the anchor lies in the world */
    double scale_x, scale_y; /* world units per map pixel; 0 means 1 */
    double rotation;         /* about the anchor */
    bool y_up;               /* the world's y points up, in views too */
    bool bottom_left;        /* anchor the bottom left of the map's bounds, not map pixel (0, 0) */
} tl_placement;

void tl_place(tl_level *level, const tl_placement *placement);
tl_transform tl_map_to_world(const tl_level *level);

/* The world box around the declared grid and every cell. An infinite map declares none. */
tl_box tl_bounds(const tl_level *level);

/* With a layer these use its grid and offset, with 0 the map's grid. They are not clipped to the
 * map. A point on an edge belongs to the cell on its right, or below a horizontal edge; between
 * isometric and oblique cells, to the one with the higher coordinate. */
tl_point tl_cell_center(const tl_level *level, tl_layer layer, int32_t x, int32_t y);
tl_cell tl_cell_at(const tl_level *level, tl_layer layer, tl_point world);

/* Stores a cell's 4 or 6 corners, clockwise as Tiled shows them, and gives their number. */
uint32_t tl_cell_outline(const tl_level *level, tl_layer layer, int32_t x, int32_t y,
                         tl_point corners[6]);

typedef enum tl_override_field {
    TL_OVERRIDE_VISIBLE = 1,
    TL_OVERRIDE_OPACITY = 2,
    TL_OVERRIDE_PARALLAX = 4,
    TL_OVERRIDE_OFFSET = 8,
    TL_OVERRIDE_TINT = 16
} tl_override_field;

/* Replaces some of a layer's own values for one view. On a group it applies to the members. The
 * level does not change, so a shake or a flash stays out of colliders, snapshots and saves. */
typedef struct tl_override {
    tl_layer layer;
    uint32_t fields; /* tl_override_field bits */
    bool visible;
    float opacity;
    tl_point parallax;
    tl_point offset; /* in map pixels */
    tl_color tint;
} tl_override;

/* Splits a level around the layers whose property `y_sort` is true. */
typedef enum tl_pass {
    TL_PASS_ALL,
    TL_PASS_BEHIND, /* the layers under the first of them; every layer if there is none */
    TL_PASS_SORTED, /* those layers */
    TL_PASS_FRONT   /* the rest */
} tl_pass;

typedef struct tl_view {
    /* The world point in the middle: at pixel (width / 2, height / 2), each rounded down. */
    double x, y;
    int32_t width, height; /* in pixels */
    double zoom;           /* pixels per world unit; 0 means 1 */
    double rotation;       /* of the picture about its middle */
    /* Where the view lies in the framebuffer, as glViewport counts: from the bottom left. */
    int32_t viewport_x, viewport_y;
    tl_color tint; /* zeroed means none */
    bool linear;   /* filter textures; otherwise take the nearest texel */
    bool no_parallax;
    bool no_background; /* leave out the map's background colour, and the backdrop */
    tl_color backdrop;  /* for a map with no background colour: an opaque one clears the view */
    /* Draw these layers and those between; 0 leaves that end open. A group includes its members. */
    tl_layer first_layer, last_layer;
    tl_pass pass;
    const tl_override *overrides;
    uint32_t override_count;
} tl_view;

/* A view with these fields set and the others zero. In C++, -Wextra warns of an initializer that
 * leaves fields out, and this needs none. */
tl_view tl_make_view(double x, double y, int32_t width, int32_t height, double zoom);

/* These apply the layer's parallax and any override of its offset. Layer 0 has neither. */
tl_point tl_screen_to_world(const tl_level *level, const tl_view *view, tl_layer layer,
                            tl_point screen);
tl_point tl_world_to_screen(const tl_level *level, const tl_view *view, tl_layer layer,
                            tl_point world);
tl_cell tl_pick(const tl_level *level, const tl_view *view, tl_layer layer, tl_point screen);

/* ---- Private: how the calls that take `x, y` take a tl_cell too (see overload.h) ---- */

static inline uint32_t tl_i_gid_at_by_cell(const tl_level *level_, tl_layer layer_, tl_cell cell_) {
    return tl_gid_at(level_, layer_, cell_.x, cell_.y);
}

static inline tl_objects tl_i_cell_shapes_by_cell(const tl_level *level_, tl_layer layer_,
                                                  tl_cell cell_) {
    return tl_cell_shapes(level_, layer_, cell_.x, cell_.y);
}

static inline tl_point tl_i_cell_center_by_cell(const tl_level *level_, tl_layer layer_,
                                                tl_cell cell_) {
    return tl_cell_center(level_, layer_, cell_.x, cell_.y);
}

static inline uint32_t tl_i_cell_outline_by_cell(const tl_level *level_, tl_layer layer_,
                                                 tl_cell cell_, tl_point corners_[6]) {
    return tl_cell_outline(level_, layer_, cell_.x, cell_.y, corners_);
}

#define tl_gid_at(...) TL_I_OVERLOAD_3(tl_i_gid_at_by_cell, tl_gid_at, __VA_ARGS__)
#define tl_cell_shapes(...) TL_I_OVERLOAD_3(tl_i_cell_shapes_by_cell, tl_cell_shapes, __VA_ARGS__)
#define tl_cell_center(...) TL_I_OVERLOAD_3(tl_i_cell_center_by_cell, tl_cell_center, __VA_ARGS__)
#define tl_cell_outline(...)                                                                       \
    TL_I_OVERLOAD_4(tl_i_cell_outline_by_cell, tl_cell_outline, __VA_ARGS__)

#ifdef __cplusplus
}
#endif
#endif
