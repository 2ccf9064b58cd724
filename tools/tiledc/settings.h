/* What the command line asks of a compile. */
#ifndef TILEDC_SETTINGS_H
#define TILEDC_SETTINGS_H

#include "rule.h"
#include "support/array.h"
#include "support/warnings.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct limits {
    uint64_t source_bytes; /* of one file */
    uint64_t cell_bytes;   /* decoded, over the whole run */
    uint64_t pixel_bytes;  /* likewise */
    uint64_t files;
    uint64_t references; /* files that lead to files */
    uint64_t nesting;    /* of groups, elements and property values */
} limits;

#define DEFAULT_LIMITS                                                                             \
    {                                                                                              \
        .source_bytes = 256u << 20, .cell_bytes = 1u << 30, .pixel_bytes = 2u << 30,               \
        .files = 16384, .references = 32, .nesting = 64                                            \
    }

enum { MAX_COMPANIONS = 16 };

/* A suffix becomes part of a file's name, so it must lead to no other folder. */
static inline bool is_companion_suffix(const char *suffix) {
    return *suffix && !strpbrk(suffix, "/\\");
}

/* How to cut an image into tiles. Zeroed, it leaves the image whole. */
typedef struct image_grid {
    int32_t width, height, margin, spacing;
} image_grid;

/* --images PATH[:WxH[,MARGIN[,SPACING]]] */
typedef struct image_input {
    const char *pattern;
    image_grid grid;
} image_input;

typedef struct settings {
    text_array inputs;        /* as given, like every path here */
    text_array input_folders; /* absolute: those that stood for some of the inputs */
    ARRAY(image_input) images;
    const char *project;
    const char *root;   /* NULL means the folder that the maps share */
    text_array allowed; /* --allow: folders outside the work tree that sources may come from */
    ARRAY(rule) rules;
    text_array keep;       /* --keep TILESET[:ID[-ID]], for strip_unused */
    const char *base;      /* a compiled level whose art is left out; may be NULL */
    text_array companions; /* --companion SUFFIX */
    warning_level warning_levels[WARNING_COUNT]; /* --warn */
    limits limits;
    uint32_t page_size;
    bool no_project, no_textures, strict, strip_unused, strip_origins;
} settings;

#endif
