/* The pixels of image files, which are decoded on demand.
 *
 * A game's decoded images can take gigabytes, and touching fresh memory costs about as much as
 * decoding into it. So resolve_images() only plans the decoding. bake_textures() then loads a few
 * files at a time, and unloads them once their blocks are encoded. */
#ifndef TILEDC_PIXELS_H
#define TILEDC_PIXELS_H

#include "usage.h"

/* A file's pixels under one colour key, or pixels that the compiler drew. */
typedef struct image_pixels {
    struct image_loader *loader; /* NULL for those, which are always loaded */
    uint32_t color_key;
    const uint8_t *colors;            /* straight RGBA; NULL unless they are loaded */
    const uint8_t *const *companions; /* with `colors`: those of its file's, in the same order */
} image_pixels;

/* All that is wanted of one file. It is decoded once, however many tilesets and layers name it. */
typedef struct image_loader {
    const document *doc;
    image_file *file;
    image_use_array uses; /* but for those that the base serves while the file is absent */
    ARRAY(image_pixels *) variants; /* one for each colour key; none if no pixels are wanted */
    bool was_decoded;
    bool problem_was_explained;
} image_loader;

/* ---- pixels.c ---- */

bool makes_blobs(const image_use *use); /* its tileset may be a template for them */

/* Whether the level gets pixels from this mention of an image. It needs its identity. */
bool wants_pixels(const document *doc, const image_use *use);

uint64_t decoded_bytes(const image_file *file);
size_t count_planes(const image_loader *loader); /* its variants and their companions */

/* Fills in the variants, or else the file's `problem`. It does so only once.
 * Different loaders may be on different threads. */
void load_pixels(image_loader *loader);
void unload_pixels(image_loader *loader); /* for good */

/* Decodes the files that are wanted and were never loaded, only to tell of their damage. */
void check_remaining_images(const document *doc);

/* ---- image_problems.c ---- */

const char *describe_image_use(const image_use *use); /* to begin a message */

/* Tells of each file's `problem`, unless that was done. It is an error if a map shows the file. */
void explain_image_problems(const document *doc);

#endif
