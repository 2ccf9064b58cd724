/* The stages of a compile, in the order that compile.c runs them.
 *
 * Each works on the document, and none calls another. On bad input a stage either calls report()
 * and goes on, so that one run names every missing file, or leaves through fail(). */
#ifndef TILEDC_STAGES_H
#define TILEDC_STAGES_H

#include "document.h"
#include "support/system.h"

/* ---- read/: from files to the document, which then holds what the sources say ---- */

/* Opens the base, if there is one, and lists the kinds of companion image. */
void read_base(document *doc);

/* Reads the inputs and all that they name except images. Sets the root and the maps' names, and
 * gives ids to layers and objects that lack them. */
void read_inputs(document *doc);

/* Loads each image file and finds its size. Its pixels are decoded only if they are wanted. */
void read_images(document *doc);

/* Fills `files` with what was read. Safe after any failure. */
void list_files(document *doc);

/* ---- resolve/: from what the sources say to what they mean ---- */

/* Applies templates, classes, tiles and --set to objects and properties. Sets the flags
 * that properties stand for. */
void resolve_properties(document *doc);

/* Makes object ids unique. Reports absent tilesets, and object properties that name no object. */
void resolve_references(document *doc);

/* Decides which images need pixels, and reports those that cannot be read. */
void resolve_images(document *doc);

/* Cuts sheets, sizes tiles and tile objects, numbers the tilesets that only templates name, and
 * warns of gids with no tile. */
void resolve_tiles(document *doc);

/* ---- bake/: work that the game is spared ---- */

/* Expands the quarter-tile templates into blob tilesets. */
void bake_blobs(document *doc);

/* Turns Wang sets into look-up tables. */
void bake_terrain(document *doc);

/* Decodes images, and packs their pixels into blocks and pages. */
void bake_textures(document *doc);

/* ---- write/: from the document to records, and from records to bytes ---- */

typedef struct output output;

output *begin_output(const document *doc);

/* Write the maps' objects and properties, and their cells. These two fill different sections, and
 * read nothing that bake_textures() sets. */
void write_maps(output *out);
void write_cells(output *out);

/* Writes the textures and tilesets, and completes the maps with those and with their cells. */
void write_art(output *out);

/* The records so far, as a file that the runtime reads. It is void once more are written. */
const tl_file *open_draft(const output *out);

/* The bytes of the level file, in order. */
byte_range_array write_file(output *out);

/* ---- The second pass: baking that needs the runtime to read the level ----
 *
 * Where a tile's picture or shape lies is the runtime's logic, which must exist only once. So
 * these two ask the runtime, about a draft of the level, and their results are written after. */

/* Measures each map's bounds and how far each layer's tiles reach, and builds the object trees. */
void bake_geometry(document *doc, const tl_file *draft);
void write_geometry(output *out);

/* Merges solid tiles and objects into colliders. The draft must have its geometry. */
void bake_colliders(document *doc, const tl_file *draft);
void write_colliders(output *out);

#endif
