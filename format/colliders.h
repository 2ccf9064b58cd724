/* Part of records.h: the collider sections. colliders.md is their specification. */
#ifndef TL_FORMAT_COLLIDER_H
#define TL_FORMAT_COLLIDER_H

/* A rule's key is an index into one of these sections, times TL_RULE_SUBJECTS, plus its number. */
enum {
    TL_RULE_MAPS,
    TL_RULE_LAYR,
    TL_RULE_TSET,
    TL_RULE_TILE,
    TL_RULE_OBJS,         /* only version 1.0 wrote these, and nothing reads them */
    TL_RULE_LAYR_OBJECTS, /* an object layer's second rule, whose items are in COBJ */
    TL_RULE_SUBJECTS = 8
};

enum {
    TL_TRAIT_SOLID = 1,       /* over its shapes, or else its cell */
    TL_TRAIT_SHAPES_ONLY = 2, /* of a layer: solid, but never over a whole cell */
    TL_TRAIT_ONE_WAY = 4,
    TL_TRAIT_OCCLUDER = 8,
    TL_TRAIT_SHAPED = 16,      /* of a tile: its polygons replace its cell */
    TL_TRAIT_OWN_OCCLUDER = 32 /* of a tile: its shadow is that of its occluder items */
};

/* What properties and shapes say about collision. Sorted by key. */
typedef struct tl_collision_rule_record {
    uint32_t key;
    uint16_t traits, given; /* traits that are not among those given are inherited */
    tl_span items;          /* a layer's CREG, by y then x; a tile's CSHP */
    float spill; /* of a map: how far a shape may stick out of its tile, in the tile's sizes */
} tl_collision_rule_record;

typedef struct tl_region_record {
    int32_t x, y;  /* in regions */
    tl_span items; /* CSHP */
} tl_region_record;

/* An object's region has the low bits of its id as x, and 1 more than the high bits as y. */
enum { TL_OBJECT_REGION_BITS = 16 };

/* CSHP is a stream of items. Each is a head word, its points, and any words named here. */
enum {
    TL_ITEM_BOX,      /* 2 points: top left, bottom right */
    TL_ITEM_POLYGON,  /* convex; 2 points are a stretch of a polyline */
    TL_ITEM_OUTLINE,  /* if it is open, its first and last points are ghosts */
    TL_ITEM_OCCLUDER, /* likewise; in a tile's items, a convex polygon */
    TL_ITEM_OWNER,    /* of the items after it: a class string, then a number in OBJS */
    TL_ITEM_BOUNDS,   /* 2 points, then how many of the following words lie within them */
    TL_ITEM_SHADOW,   /* a convex polygon of what an object layer's occluders go round */
    TL_ITEM_COPIES,   /* the points are offsets; then the span in CPAT of the items to copy there */
    TL_ITEM_KIND = 7, /* the mask of those */
    TL_ITEM_CLOSED = 8,
    TL_ITEM_ONE_WAY = 16,
    TL_ITEM_FLOATS = 32, /* with neither of these, coordinates are int16_t */
    TL_ITEM_DOUBLES = 64,
    TL_ITEM_THIN = 128,     /* an outline that runs along a polyline */
    TL_ITEM_COUNT_SHIFT = 8 /* the rest of the head counts points */
};

#define TL_COLLIDER_SECTIONS(X)                                                                    \
    X(collision_rules, "CRUL", tl_collision_rule_record)                                           \
    X(regions, "CREG", tl_region_record)                                                           \
    X(shapes, "CSHP", uint32_t)                                                                    \
    X(patterns, "CPAT", uint32_t)                                                                  \
    X(object_regions, "COBJ", tl_region_record)

#endif
