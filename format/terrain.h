/* Part of records.h: the terrain sections, which terrain.md specifies. */
#ifndef TL_FORMAT_TERRAIN_H
#define TL_FORMAT_TERRAIN_H

/* A cell's shape decides which slots it has, and where a tile's flags take them. */
typedef enum tl_wang_shape {
    TL_SHAPE_SQUARE,
    TL_SHAPE_DIAMOND,
    TL_SHAPE_HEX_ROWS,
    TL_SHAPE_HEX_COLUMNS,
    TL_SHAPE_COUNT
} tl_wang_shape;

enum {
    TL_WANG_RULES_MORE = 1, /* the next record serves the same set, for other shapes */
    TL_WANG_RULES_INSET = 2
};

/* The tables of a set, which all lie in WANG. */
enum {
    TL_WANG_PATTERNS, /* tl_wang_pattern_record, placed by their hash */
    TL_WANG_CHOICES,  /* tl_wang_choice_record */
    TL_WANG_BUCKETS,  /* words: what the hash adds for each bucket */
    TL_WANG_CLOSEST,  /* bytes: a pattern's index for any colours; may be empty */
    TL_WANG_STEPS,    /* bytes: transitions from colour to colour; may be empty */
    TL_WANG_TABLES
};

enum { TL_WANG_NO_WAY = 255 }; /* in the steps */

typedef struct tl_wang_rules_record {
    uint8_t shapes; /* a bit for each tl_wang_shape that it serves */
    uint8_t slots;  /* a bit for each slot that some pattern colours */
    uint8_t color_count, flags;
    uint32_t seed;                  /* of the pattern hash */
    tl_span tables[TL_WANG_TABLES]; /* WANG */
} tl_wang_rules_record;

/* These two are items of tables, and can never grow. */
typedef struct tl_wang_pattern_record {
    uint8_t colors[8];
    tl_span choices;
} tl_wang_pattern_record;

/* A column of an alias table: the first tile has a chance of `odds` in 2^32, and the second has the
 * rest. Each is an id under a gid's four flags. */
typedef struct tl_wang_choice_record {
    uint32_t tiles[2], odds;
} tl_wang_choice_record;

#define TL_TERRAIN_SECTIONS(X)                                                                     \
    X(wang_rules, "WRUL", tl_wang_rules_record)                                                    \
    X(wang_tables, "WANG", uint32_t)

#endif
