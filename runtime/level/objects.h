/* The one accessor through which every module reads objects, edits included.
 *
 * An object is known by its index: its place in OBJS or, if the game spawned it, its id, which is
 * above any such place. One that the game has changed, spawned or removed has a state in the
 * overlay, which replaces its record. The code that keeps those states is reached only through the
 * overlay's tl_i_object_hooks, so a game that changes no object does not link it. */
#ifndef TL_LEVEL_OBJECTS_H
#define TL_LEVEL_OBJECTS_H

#include "../shared.h"

#define TL_I_FIRST_SPAWNED 0x80000000u

/* ---- Properties that the game set ---- */

/* A record of type TL_TYPE_NONE hides the compiled property. The record's strings are unused. */
typedef struct tl_i_edited_prop {
    const char *name, *text;
    tl_property_record record;
} tl_i_edited_prop;

/* How one owner's properties differ from its compiled ones. NULL stands for no difference. */
typedef struct tl_i_prop_edits tl_i_prop_edits;

/* An owner of properties is an object's index, or this plus a layer's number or 0 for the map. */
#define TL_I_MAP_OWNER 0x40000000u

/* Makes compiled properties those of an owner, so that look-ups see its edits. */
tl_props tl_i_owned_props(const tl_level *level, uint32_t owner, tl_props compiled);

/* The index in PROP of a compiled property, whatever the game has set; or TL_I_NONE. */
uint32_t tl_i_compiled_prop(const tl_props *props, const char *name);

/* ---- States ---- */

typedef struct tl_i_object_state {
    tl_object_record record; /* but for its name and class, which are below */
    uint32_t origin;         /* what it began as: an index into OBJS; TL_I_NONE if it was blank */
    const tl_file *file;     /* which holds the origin, and so its points, text and properties */
    const char *name, *class_name;
    tl_i_prop_edits *props;
    int64_t start; /* the level's milliseconds at which its animation began; else 0 */
    tl_color tint;
    float stretch_x, stretch_y; /* multiply the points of a polygon or polyline */
    bool exists, has_own_time;
    bool solid, solid_is_set; /* until it is set, it follows the visibility */
} tl_i_object_state;

/* The state of any object. That of an unchanged one is made in `scratch`. An index that names no
 * object gives a state that does not exist. The result is void after an edit. */
const tl_i_object_state *tl_i_object(const tl_level *level, uint32_t index,
                                     tl_i_object_state *scratch);

/* Fills in the state that an object of a file has before any edit. */
void tl_i_compiled_object(const tl_file *file, uint32_t index, tl_i_object_state *state);

/* Whether the file's record, and whatever the compiler baked from it, does not apply. */
bool tl_i_object_is_changed(const tl_level *level, uint32_t index);

uint32_t tl_i_object_index(const tl_level *level, uint32_t id); /* TL_I_NONE if there is none */

/* A state as games see it, in the world; or in the pixels of its layer. */
tl_object tl_i_object_in_world(const tl_level *level, uint32_t index);
tl_object tl_i_object_in_pixels(const tl_level *level, uint32_t index,
                                const tl_i_object_state *state);

/* One of the `count` points that tl_object_outline() gives. */
tl_point tl_i_outline_point(const tl_object *object, tl_space space, uint32_t index,
                            uint32_t count);
tl_point tl_i_curve_radii(const tl_object *object); /* of an ellipse, or of a capsule's ends */

/* ---- The overlay's trees, which search.h describes ---- */

enum { TL_I_ORDINARY_TREE, TL_I_LARGE_TREE, TL_I_TREES_PER_LAYER };

typedef struct tl_i_layer_trees {
    uint32_t roots[TL_I_TREES_PER_LAYER]; /* numbers of nodes; 0 for an empty tree */
    uint32_t changed_count;               /* of its objects, the removed ones included */
    uint32_t superseded_count;            /* those of them that are the file's */
} tl_i_layer_trees;

typedef struct tl_i_object_trees {
    /* As in the file. A spawned object, whose index is its id, has TL_TREE_INDEX in its place. */
    tl_tree_record *nodes;
    tl_i_layer_trees *layers; /* by layer number */
    uint32_t layer_capacity;
    uint8_t *changed; /* NULL, or a bit for each of the map's objects */
} tl_i_object_trees;

/* ---- Hooks ---- */

/* What a tl_objects lists. The first four are of the level, and follow its edits. */
typedef enum tl_i_list_kind {
    TL_I_LIST_ALL,
    TL_I_LIST_LAYER,
    TL_I_LIST_CLASS,
    TL_I_LIST_NAME,
    TL_I_LIST_SHAPES
} tl_i_list_kind;

tl_objects tl_i_objects_named(const tl_level *level, const char *name);

/* The index of the object at a position in a list as it was compiled. */
uint32_t tl_i_compiled_member(const tl_objects *list, uint32_t position);

typedef void tl_i_object_fn(uint32_t index, void *user);

typedef struct tl_i_object_hooks {
    /* NULL for an object that is as in the file. */
    const tl_i_object_state *(*state)(const tl_level *level, uint32_t index);
    /* Corrects a new list's count. Gives the index of one of a list's members, or TL_I_NONE. */
    void (*recount)(tl_objects *list);
    uint32_t (*member)(const tl_objects *list, uint32_t position);
    uint32_t (*first_named)(const tl_level *level, const char *name); /* an index, likewise */
    /* Visits a layer's visible tile objects that may reach a box of its pixels, in drawing order.
     * False, having visited none, if all of the layer's objects are as in the file. */
    bool (*visit_in_order)(const tl_level *level, tl_layer layer, const tl_box *box,
                           tl_i_object_fn *visit, void *user);
} tl_i_object_hooks;

typedef struct tl_i_prop_hooks {
    uint32_t (*count)(const tl_props *props);
    /* NULL if the game has not set or removed the property. */
    const tl_i_edited_prop *(*named)(const tl_props *props, const char *name);
    /* The name of the property at a position; NULL past the last. */
    const char *(*name_at)(const tl_props *props, uint32_t position);
} tl_i_prop_hooks;

#endif
