/* The stages of a compile, in order. Each works on the document, and leaves through fail() or
 * report() on bad input. */
#ifndef TILEDC_STAGES_H
#define TILEDC_STAGES_H

#include "document.h"
#include "support/system.h"

/* Reads the inputs and all that they name except images. Sets the root and the maps' names, and
 * gives ids to layers and objects that lack them. */
void read_inputs(document *doc);

/* Applies templates, classes, tiles and --set to objects and properties. Sets the flags
 * that properties stand for. */
void resolve_properties(document *doc);

/* Packs each tile layer's patches into chunks. */
void bake_cells(document *doc);

/* Reports the absent tilesets, ids that repeat, and object properties that name no object. */
void check_references(const document *doc);

/* Finds each image's size, and decodes those whose pixels will be stored. */
void read_images(document *doc);

/* Cuts sheets, sizes tiles and tile objects, numbers the tilesets that only templates name, and
 * warns of gids with no tile. */
void resolve_tiles(document *doc);

/* Expands the quarter-tile templates into blob tilesets. */
void bake_blobs(document *doc);

/* Turns Wang sets into look-up tables. */
void bake_terrain(document *doc);

/* Packs pixels into blocks and pages. */
void bake_textures(document *doc);

/* The second pass. `draft` is the level as written so far, lacking only the collider sections. */
void bake_colliders(document *doc, const tl_file *draft);

/* The bytes of the level file, in order. */
typedef ARRAY(byte_range) byte_range_array;
byte_range_array write_level(document *doc);

/* Fills `files`. Safe after any failure. */
void list_files(document *doc);

#endif
