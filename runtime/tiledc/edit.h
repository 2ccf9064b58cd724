/* Changes a level while the game runs, takes changes back, and saves them.
 *
 *     tl_snapshot before = tl_take_snapshot(level);
 *     tl_set_gid(level, tl_layer_named(level, "ground"), 4, 3, 0);
 *     tl_restore_snapshot(level, before);
 *     tl_drop_snapshot(level, before);
 *
 * Storage    The file is never written. A level copies a chunk of 16 by 16 cells when it first
 *            changes it, so levels that share a file stay independent.
 * Failure    A call that fails, because of a bad argument or lack of memory, changes nothing.
 * Readers    Every call in level.h and draw.h sees an edit at once, and tl_next_change() reports
 *            it. Setting what is already there reports nothing. Only a restore, load or revert that
 *            takes away an added layer, or a restore that brings one back, reports TL_CHANGED_ALL.
 * Lifetimes  tl_close() and tl_reload() free a level's edits and snapshots.
 */
#ifndef TL_EDIT_H
#define TL_EDIT_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Cells ---- */

/* The most cells that one call may give a tile. Clearing has no limit. */
#define TL_FILL_LIMIT 0x10000000

/* A gid of 0 clears. A layer grows in any direction, as far as TL_CELL_LIMIT. These fail for a
 * layer that is not a tile layer, and for a gid that names no tile. `gids` runs row by row. */
bool tl_set_gid(tl_level *level, tl_layer layer, int32_t x, int32_t y, uint32_t gid);
bool tl_fill(tl_level *level, tl_layer layer, tl_rect cells, uint32_t gid);
bool tl_set_gids(tl_level *level, tl_layer layer, tl_rect cells, const uint32_t *gids);

/* ---- Layers and objects ---- */

/* These set a layer's own values, of any kind of layer. Numbers must be finite. */
bool tl_set_layer_visible(tl_level *level, tl_layer layer, bool visible);
bool tl_set_layer_opacity(tl_level *level, tl_layer layer, float opacity); /* clamped to 0..1 */
bool tl_set_layer_tint(tl_level *level, tl_layer layer, tl_color tint);
bool tl_set_layer_offset(tl_level *level, tl_layer layer, tl_point offset); /* in map pixels */

/* Gives an object layer these tl_collision bits (tiledc/collide.h) in place of its properties. */
bool tl_set_layer_collision(tl_level *level, tl_layer layer, uint32_t collision);

/* tiledc/objects.h has the other changes of objects. */
bool tl_set_object_visible(tl_level *level, uint32_t id, bool visible);

#define TL_ADDED_LAYER_LIMIT 4096

/* Puts an empty tile layer on top of the others, whose numbers stay. It has the map's grid, no id
 * and no properties; `y_sort` stands for the property of that name. Gives 0 on failure. */
tl_layer tl_add_layer(tl_level *level, const char *name, bool y_sort);

/* Takes back every edit, added layers included. Snapshots stay. */
bool tl_revert_edits(tl_level *level);

/* ---- Properties ---- */

/* `props` are those of one of the level's objects, of one of its layers, or of its map:
 *
 *     tl_set_prop_int(level, tl_object_named(level, "boss").props, "hp", 40);
 *
 * Each replaces a property of any type. Names and strings are copied, and each different one is
 * kept until the level is closed or reloaded. A string set here is never converted to a number. The
 * flags that tiledc made of `y_sort` and `draw` stay as they are. */
bool tl_set_prop_int(tl_level *level, tl_props props, const char *name, int value);
bool tl_set_prop_float(tl_level *level, tl_props props, const char *name, double value);
bool tl_set_prop_bool(tl_level *level, tl_props props, const char *name, bool value);
bool tl_set_prop_string(tl_level *level, tl_props props, const char *name, const char *value);
bool tl_set_prop_color(tl_level *level, tl_props props, const char *name, tl_color value);
bool tl_set_prop_object(tl_level *level, tl_props props, const char *name, uint32_t id);
bool tl_remove_prop(tl_level *level, tl_props props, const char *name); /* true if it had none */

/* ---- Levels made from code ---- */

typedef struct tl_level_desc {
    const char *map; /* whose tilesets and gids to use; NULL means the file's first */
    tl_orientation orientation;
    tl_render_order render_order;
    int32_t width, height;           /* in cells; 0 by 0 makes an infinite map */
    int32_t tile_width, tile_height; /* 0 means that map's */
    int32_t hex_side, skew_x, skew_y;
    bool stagger_x, stagger_even;
} tl_level_desc;

/* Makes a level with no layers and no objects. `tiledc tiles.tsx -o tiles.bin` gives a file to make
 * it over, and so does any map. Close it with tl_close(); tl_reload() would turn it into the file's
 * own map. */
tl_level *tl_level_create(const tl_file *file, const tl_level_desc *desc, tl_error *error);

/* ---- Snapshots ---- */

/* Captures all of one level's edits at some moment, but not its clock or placement. 0 is none.
 * Like a pointer, its value differs from run to run. */
typedef uint64_t tl_snapshot;

/* Takes constant time. A snapshot then keeps a copy of each chunk that changes before the next one
 * is taken. Gives 0 on failure. */
tl_snapshot tl_take_snapshot(tl_level *level);

/* Goes back, or forward, to a snapshot. This costs what changed in between, and allocates nothing.
 * Every snapshot stays usable, in any order. False if it was dropped, is another level's, or is
 * from before a reload. */
bool tl_restore_snapshot(tl_level *level, tl_snapshot snapshot);

/* Frees what only this snapshot needed. Ignores one that is already invalid. */
void tl_drop_snapshot(tl_level *level, tl_snapshot snapshot);

/* ---- Saves (format/edits.md) ---- */

/* Gives the size of a save of how the level differs from its file, and stores the save if it fits
 * in `capacity`. Equal levels give equal bytes. What an autolayer draws is left out. */
size_t tl_save_edits(const tl_level *level, void *bytes, size_t capacity);

typedef enum tl_misfit_kind {
    TL_MISFIT_MAP,    /* the save is of another map, called `name` */
    TL_MISFIT_LAYER,  /* no layer of the same kind has the path `name`, or `id` */
    TL_MISFIT_TILE,   /* for `cell` of `layer`: the tileset `name`, or its tile `id`, is lost */
    TL_MISFIT_OBJECT, /* no object has `id`, which was changed or copied */
    TL_MISFIT_OBJECT_TILE, /* for `object`: the tileset `name`, or its tile `id`, is lost */
    TL_MISFIT_TEMPLATE     /* the template `name`, from which `object` was spawned, is lost */
} tl_misfit_kind;

/* A part of a save that cannot apply. `name` points into the save. */
typedef struct tl_misfit {
    tl_misfit_kind kind;
    const char *name;
    uint32_t id;
    tl_layer layer;
    tl_cell cell;
    uint32_t object; /* an id */
} tl_misfit;

typedef struct tl_load_options {
    bool take_rest; /* leave out the misfits and load the rest, unless it is another map's save */
    /* Called for each misfit before anything changes. It must not edit the level. */
    void (*report)(void *user, const tl_misfit *misfit);
    void *user;
    /* For a map that was renamed or moved: a save of the map of this name, with or without its
     * extension, counts as this level's too. May be NULL. */
    const char *former_name;
} tl_load_options;

/* Replaces the level's edits, added layers included, with a save's. The file may have been patched
 * since: layers, tiles and objects are found by identity. A misfit fails with TL_ERROR_NOT_FOUND,
 * and the message names the first. Any bytes are safe to pass. `options` may be NULL. Snapshots
 * stay, so a load can be undone. */
bool tl_load_edits(tl_level *level, const void *bytes, size_t size, const tl_load_options *options,
                   tl_error *error);

/* ---- Private: how the calls that take `x, y` take a tl_cell too (see overload.h) ---- */

static inline bool tl_i_set_gid_by_cell(tl_level *level_, tl_layer layer_, tl_cell cell_,
                                        uint32_t gid_) {
    return tl_set_gid(level_, layer_, cell_.x, cell_.y, gid_);
}

#define tl_set_gid(...) TL_I_OVERLOAD_4(tl_i_set_gid_by_cell, tl_set_gid, __VA_ARGS__)

#ifdef __cplusplus
}
#endif
#endif
