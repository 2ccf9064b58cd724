/* A level's solid parts: as shapes for a physics engine or for shadows, and as queries.
 *
 *     tl_colliders *colliders = tl_colliders_create(level, &error);
 *     tl_hit hit = tl_cast_ray(colliders, eye, target, NULL);
 *     if (hit.layer)
 *         tl_set_gid(level, hit.layer, hit.cell.x, hit.cell.y, 0);
 *     tl_colliders_update(colliders, NULL, &error);
 *
 * Layers     Those with the property `collision`, `one_way` or `occluder`, and those that the game
 *            chooses. Their visibility, parallax and animation play no part.
 * Objects    They collide as they are after tiledc/objects.h has moved, changed or spawned them.
 *            Until tl_set_object_solid() says otherwise, one that the game hides stops being solid,
 *            and one that is hidden in Tiled is an invisible wall.
 * Space      Everything is in the world: layer offsets and tl_place() apply at once.
 * Edits      Queries see them at once, and shapes after tl_colliders_update().
 * Lifetimes  An update invalidates every walk and collider. After tl_reload(), update before
 *            anything else. Destroy the colliders before their level.
 * Threads    Any number may use the calls that take const colliders.
 * Memory     Those calls allocate nothing.
 */
#ifndef TL_COLLIDE_H
#define TL_COLLIDE_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_colliders tl_colliders;

/* Uses the shapes that tiledc baked, where they lie in the file, and allows for earlier edits. */
tl_colliders *tl_colliders_create(const tl_level *level, tl_error *error);
void tl_colliders_destroy(tl_colliders *colliders);

/* ---- Choosing layers ---- */

typedef enum tl_collision {
    TL_COLLIDE = 1,        /* a tile is solid over its shapes, or else over its cell */
    TL_COLLIDE_SHAPES = 2, /* a tile is solid over its shapes only */
    TL_ONE_WAY = 4,        /* its tiles stop only what comes from above; implies TL_COLLIDE */
    TL_OCCLUDE = 8
} tl_collision;

/* Gives a tile or object layer these tl_collision bits, for these colliders, from the next update
 * until a reload. That overrides its properties and tl_set_layer_collision(), which are edits of
 * the level, and so are seen at once and kept by snapshots and saves. */
bool tl_set_collision(tl_colliders *colliders, tl_layer layer, uint32_t collision, tl_error *error);
uint32_t tl_collision_of(const tl_colliders *colliders, tl_layer layer);

/* ---- Following edits ---- */

#define TL_REGION_SIZE 32

/* The cells of a layer from (x, y) * TL_REGION_SIZE. In an object layer each object is a region,
 * and (0, 0), which no update reports, stands for them all. */
typedef struct tl_region {
    tl_layer layer;
    int32_t x, y;
} tl_region;

tl_region tl_object_region(tl_layer layer, uint32_t id);

typedef struct tl_rebuilt {
    bool everything;          /* the level was reloaded: forget every shape, and ask again */
    const tl_region *regions; /* otherwise those whose shapes changed or moved, each once */
    uint32_t count;
} tl_rebuilt;

/* Rebuilds the regions that edits have touched. `rebuilt` may be NULL, and lasts until the next
 * update. After a failure some shapes are out of date, and the next update carries on. */
bool tl_colliders_update(tl_colliders *colliders, tl_rebuilt *rebuilt, tl_error *error);

/* ---- Shapes ---- */

/* Boxes and polygons together cover what is solid. Outlines go round the same area. */
typedef enum tl_collider_kind {
    TL_COLLIDER_BOX = 1,     /* 4 points; upright unless the placement turns it */
    TL_COLLIDER_POLYGON = 2, /* 3 to 8 points, convex */
    TL_COLLIDER_OUTLINE = 4, /* 4 points or more, with no inner edges */
    TL_COLLIDER_OCCLUDER = 8 /* an outline of what casts shadows, whatever its class */
} tl_collider_kind;

/* In the world, points go round a solid with positive signed area, and round a hole with negative.
 * A closed shape does not repeat its first point. An outline that goes on in another region is
 * open: its first and last points are ghost vertices, and lie on the edges that continue it. */
typedef struct tl_collider {
    tl_collider_kind kind;
    tl_region region;
    const char *class_name; /* of its tiles or objects */
    uint32_t object;        /* the id of the object that it is part of, or 0 */
    bool one_way, closed;
    uint32_t count; /* of points */
    /* private from here on */
    uint32_t head, class_string, owner;
    const uint32_t *words;
    tl_point origin;        /* which its points count from, in its layer */
    tl_transform transform; /* from there to the world */
} tl_collider;

tl_point tl_collider_point(const tl_collider *collider, uint32_t index);
tl_box tl_collider_bounds(const tl_collider *collider);

/* Private: a place among the stored shapes of a region. */
typedef struct tl_collider_cursor {
    const uint32_t *next, *end;
    /* Within shapes that are stored once and stand at several offsets: */
    const uint32_t *pattern, *pattern_next, *pattern_end, *offsets;
    uint32_t head, copies_done;
    tl_point offset;
} tl_collider_cursor;

/* Visits shapes, region by region.
 *
 *     tl_collider_walk walk = tl_walk_colliders(colliders, 0, TL_COLLIDER_OUTLINE, NULL);
 *     while (tl_next_collider(&walk))
 *         add_chain(&walk.collider);
 */
typedef struct tl_collider_walk {
    tl_collider collider;
    /* private from here on */
    const tl_colliders *colliders;
    tl_collider_cursor cursor;
    tl_point region_origin;
    const char *class_name;
    uint32_t class_string, kinds;
    tl_layer last_layer;
    bool with_tiny_outlines;
    bool bounded; /* by `area` */
    tl_box area;
    tl_rect regions;
} tl_collider_walk;

/* The shapes of those tl_collider_kind bits in one layer, or with 0 in all. `area` leaves out the
 * regions of tiles that cannot reach it, and may be NULL. */
tl_collider_walk tl_walk_colliders(const tl_colliders *colliders, tl_layer layer, uint32_t kinds,
                                   const tl_box *area);
tl_collider_walk tl_walk_region(const tl_colliders *colliders, tl_region region, uint32_t kinds);
bool tl_next_collider(tl_collider_walk *walk);

/* Starts a walk over one layer's shapes, joined across regions: a wall of a hundred tiles is one
 * box, and one outline of four edges. An outline stays open only where it leaves the regions that
 * reach `area`. The next join invalidates the walk, and its colliders' `region` gives only the
 * layer. */
bool tl_join_colliders(tl_colliders *colliders, tl_layer layer, uint32_t kinds, const tl_box *area,
                       tl_collider_walk *walk, tl_error *error);

/* ---- Queries ----
 *
 * Results are always finite. An infinite coordinate or motion counts as 1e10, and a motion of NaN
 * as 0. A point or box with a NaN hits nothing, and does not slide. */

typedef struct tl_hit {
    tl_layer layer;  /* 0 if nothing was hit */
    tl_cell cell;    /* in a tile layer */
    uint32_t gid;    /* of that cell, or of a tile object */
    uint32_t object; /* an id, in an object layer */
    bool one_way;
    const char *class_name;
    double time; /* the fraction of the motion that is free, from 0 to 1; 1 if nothing was hit */
    tl_point position; /* of the point, or of the middle of the box, at that time */
    tl_point normal;   /* of length 1, out of the solid */
    /* If the query starts inside a solid: how far to move along the normal to get out. For a point
     * or ray, that is out of this solid. For a box it is out of every solid, or 0 if the box is
     * buried about eight tiles deep. */
    double depth;
} tl_hit;

/* Every query accepts NULL for this. */
typedef struct tl_filter {
    tl_layer layer;                                /* only this one */
    bool skip_one_way;                             /* as when a player drops through a platform */
    bool (*accept)(void *user, const tl_hit *hit); /* may refuse a hit; asked in any order */
    void *user;
} tl_filter;

/* What is solid at a point; of several, the highest layer. A point on an edge belongs to the right,
 * or below a horizontal edge. */
tl_hit tl_solid_at(const tl_colliders *colliders, tl_point point, const tl_filter *filter);

/* Gives how many cells and objects a box overlaps, and stores the first `capacity`: by layer, and
 * objects by id. Here and below, a box that goes less than 1/60 of a map pixel into something only
 * touches it. */
uint32_t tl_overlap_box(const tl_colliders *colliders, tl_box box, const tl_filter *filter,
                        tl_hit *hits, uint32_t capacity);

/* The first thing in the way. Starting inside a solid is a hit at time 0; moving off or along a
 * surface is none. One-way tiles are hit only from outside, on a side that faces the map's top. */
tl_hit tl_cast_ray(const tl_colliders *colliders, tl_point from, tl_point to,
                   const tl_filter *filter);
tl_hit tl_sweep_box(const tl_colliders *colliders, tl_box box, tl_point motion,
                    const tl_filter *filter);

typedef struct tl_slide {
    tl_point motion; /* how far the box got */
    uint32_t count;
    tl_hit hits[4]; /* what it met on the way */
} tl_slide;

/* Moves a box, sliding along what it meets, after pushing it out of what it starts in. */
tl_slide tl_slide_box(const tl_colliders *colliders, tl_box box, tl_point motion,
                      const tl_filter *filter);

#ifdef __cplusplus
}
#endif
#endif
