/* Maps for the tests of colliders, and what is solid in them, found the slow way. */
#ifndef TESTS_SOLIDS_H
#define TESTS_SOLIDS_H

#include "support/testing.h"

#include "tiledc/collide.h"

/* The gids of the tilesets that solid_map() uses. Their tiles are 16 pixels each way. */
enum {
    GID_ROCK = 1,
    GID_ICE,      /* of the class "ice" */
    GID_SLOPE,    /* rising to the right */
    GID_PLANK,    /* the top quarter */
    GID_CORNER,   /* concave */
    GID_LEDGE,    /* one-way */
    GID_GRASS,    /* not solid */
    GID_RUBBLE,   /* shapes that overlap */
    GID_BLOCK,    /* a shape that is the whole tile */
    GID_BEAM,     /* sticks out of its tile */
    GID_BALL,     /* an ellipse */
    GID_GLASS,    /* casts no shadow */
    GID_TREE = 17 /* 48 by 40 pixels, with a trunk and a crown */
};

#define SQUARE_GRID "orientation='orthogonal' tilewidth='16' tileheight='16'"
#define COLLIDES "<property name='collision' type='bool' value='true'/>"

/* An infinite map with these attributes and layers. The first call writes the tilesets. */
const char *solid_map(const char *grid, const char *layers);

/* A tile layer with the id 1. */
const char *solid_layer(const char *properties, tl_rect cells, const uint32_t *gids);

/* Compiles a square grid from rows of text, each ended by a newline:
 * # rock, i ice, / slope, \ its mirror, - plank, = ledge, " grass, g glass, T tree. */
tl_level *compile_rows(const char *properties, const char *rows);

enum { SOLID_ROCK = 1, SOLID_ICE = 2, SOLID_LEDGE = 4 };

typedef struct solid {
    tl_point *points;
    uint32_t count, stuff; /* one of those bits */
    tl_box bounds;
    tl_cell cell; /* or a collider's region */
    bool closed;
} solid;

typedef struct solids {
    solid *items;
    size_t count;
} solids;

void add_solid(solids *list, const tl_point *points, uint32_t count, uint32_t stuff, tl_cell cell);

/* What the first layer's tiles make solid, in the world, from level.h alone. */
solids solids_of_tiles(const tl_level *level);

/* Every shape of a walk, ghosts included. */
solids solids_of_walk(tl_collider_walk walk);
solids joined_outlines(tl_colliders *colliders, tl_layer layer, uint32_t kind); /* all closed */
void free_solids(solids *list);

#define EVERY_KIND                                                                                 \
    (TL_COLLIDER_BOX | TL_COLLIDER_POLYGON | TL_COLLIDER_OUTLINE | TL_COLLIDER_OCCLUDER)

uint64_t hash_of_walk(tl_collider_walk walk); /* whatever the order of its shapes */

double signed_area(const solid *shape);
int winding_at(const solid *shape, tl_point point);
uint32_t stuff_at(const solids *list, tl_point point);
bool is_near_an_edge(const solids *list, tl_point point, double distance);

#endif
