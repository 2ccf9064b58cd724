/* Changes, spawns and finds a level's objects.
 *
 *     tl_object_desc desc = {.layer = actors, .position = start, .template_name = "hero"};
 *     uint32_t hero = tl_spawn_object(level, &desc);
 *     tl_move_object(level, hero, feet);
 *
 *     tl_object_filter chests = {.class_name = "chest"};
 *     uint32_t id;
 *     if (tl_objects_in_circle(level, feet, 16, &chests, &id, 1))
 *         tl_set_prop_bool(level, tl_object_with_id(level, id).props, "open", true);
 *
 * Edits      They are edits like those of edit.h: every reader sees them at once, snapshots and
 *            saves hold them, and a call that fails changes nothing.
 * Space      Points and boxes are in the world. Sizes and angles are as tl_object gives them.
 *            Numbers must be finite. They are stored as floats, like those of the file.
 * Memory     Finding allocates nothing. The first change of an object may, and later ones do not.
 */
#ifndef TL_OBJECTS_H
#define TL_OBJECTS_H

#include "edit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Changing. Each call fails for an id that no object has. ---- */

bool tl_move_object(tl_level *level, uint32_t id, tl_point position);
bool tl_set_object_rotation(tl_level *level, uint32_t id, double degrees); /* about its position */

/* A polygon or polyline is stretched until the box around its points has this size. A point has
 * none, and fails. */
bool tl_set_object_size(tl_level *level, uint32_t id, double width, double height);

/* Makes any object show a tile; the gid may have flags. It takes the tile's size, unless it showed
 * another tile at a size of its own. Its class and properties stay. */
bool tl_set_object_gid(tl_level *level, uint32_t id, uint32_t gid);

bool tl_set_object_opacity(tl_level *level, uint32_t id, float opacity); /* clamped to 0..1 */
bool tl_set_object_tint(tl_level *level, uint32_t id, tl_color tint);

/* Seeks the object's animation to `seconds`, from where it plays on with the level's clock. 0
 * starts it. Until this is called, it is in step with the level's other tiles. */
bool tl_set_object_time(tl_level *level, uint32_t id, double seconds);

/* Whether it counts in a layer that collides or occludes. Until this is called, an object stops
 * being solid while the game hides it, and one that is hidden in Tiled is an invisible wall. */
bool tl_set_object_solid(tl_level *level, uint32_t id, bool solid);

bool tl_remove_object(tl_level *level, uint32_t id);

/* ---- Spawning ---- */

/* Spawned objects get rising ids from here, which no map's own reach. An id is given again only
 * after a restore, load or revert has gone back to before it was given. */
#define TL_FIRST_SPAWNED_ID 0x80000000u

/* With neither `template_name` nor `copy_of`, the object is blank. Fields that are left zero keep
 * the values of what it starts as. */
typedef struct tl_object_desc {
    tl_layer layer;            /* an object layer; for a copy, 0 means that of the original */
    uint32_t copy_of;          /* an id: it starts as that object is now */
    tl_point position;         /* always applies */
    const char *template_name; /* one of tiledc's inputs, by its file name or its path */
    const char *name, *class_name;
    uint32_t gid;         /* as tl_set_object_gid() */
    tl_shape shape;       /* if blank and with no gid: a rectangle (0), ellipse, capsule or point */
    double width, height; /* as tl_set_object_size() */
} tl_object_desc;

/* Gives the new object's id, or 0 on failure. */
uint32_t tl_spawn_object(tl_level *level, const tl_object_desc *desc);

/* As tl_add_layer(), but the layer holds objects. */
tl_layer tl_add_object_layer(tl_level *level, const char *name, bool y_sort);

/* ---- Finding ---- */

/* Every search accepts NULL for this. Hidden objects are found too, as triggers often are hidden.
 */
typedef struct tl_object_filter {
    tl_layer layer;         /* only this layer, or the layers of this group */
    const char *class_name; /* only this class */
    uint32_t except;        /* not the object with this id */
    bool only_visible;      /* neither hidden itself nor in a hidden layer */
    bool (*accept)(void *user, const tl_object *object); /* may refuse one; asked in any order */
    void *user;
} tl_object_filter;

/* Each gives how many objects it found, and stores the lowest `capacity` of their ids, rising.
 *
 * Objects have their exact shapes; that of a tile or text is its rectangle. Touching an object's
 * edge does not count as overlapping it, but a point on an edge belongs to the object on its right,
 * or below a horizontal edge. Points and polylines have no inside, so they count when touched. */
uint32_t tl_objects_at_point(const tl_level *level, tl_point point, const tl_object_filter *filter,
                             uint32_t *ids, uint32_t capacity);
uint32_t tl_objects_in_box(const tl_level *level, tl_box box, const tl_object_filter *filter,
                           uint32_t *ids, uint32_t capacity);
uint32_t tl_objects_in_circle(const tl_level *level, tl_point center, double radius,
                              const tl_object_filter *filter, uint32_t *ids, uint32_t capacity);

typedef struct tl_nearest {
    uint32_t id;     /* 0 if none is within reach */
    double distance; /* to its shape; 0 from inside */
    tl_point point;  /* the nearest point of its shape */
} tl_nearest;

/* `reach` is the greatest distance, and may be HUGE_VAL. Of equally near objects, the lowest id. */
tl_nearest tl_nearest_object(const tl_level *level, tl_point point, double reach,
                             const tl_object_filter *filter);

/* Stores the ids that are in the first list but not in the second, and gives their number. Both
 * lists rise, as searches give them. `missing` has room for `count`, and may be the first list.
 *
 *     entered_count = tl_ids_missing(now, now_count, before, before_count, entered);
 *     left_count = tl_ids_missing(before, before_count, now, now_count, left);
 */
uint32_t tl_ids_missing(const uint32_t *ids, uint32_t count, const uint32_t *others,
                        uint32_t other_count, uint32_t *missing);

/* ---- Following a line ---- */

typedef struct tl_waypoint {
    tl_point position;
    tl_point direction; /* of length 1; zero if the outline has no length */
    double length;      /* of the whole outline */
} tl_waypoint;

/* The place at a distance along an object's outline in the world, from its first point. A polyline
 * stops at its ends, and any other outline loops, in either direction. */
tl_waypoint tl_point_along(const tl_object *object, double distance);

#ifdef __cplusplus
}
#endif
#endif
