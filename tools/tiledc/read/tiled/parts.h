/* What the files of the Tiled reader share. They are listed from the lowest up, and each calls only
 * those before it. */
#ifndef TILEDC_TILED_PARTS_H
#define TILEDC_TILED_PARTS_H

#include "read/reader.h"

/* ---- properties.c: values take the types that the project gives them, but no defaults yet ---- */

/* Every project that a reader is given begins one of these. */
typedef struct indexed_project {
    project project;
    uint64_t number;    /* see project_number() */
    table *enum_values; /* for each type: from the name of a value to its position */
} indexed_project;

properties read_properties(reader *in, const node *owner);
properties read_keyed_properties(reader *in, const node *values, const node *types);
property read_declaration(const node *entry); /* a name, type and custom type with no value */
property read_property(reader *in, const node *entry);
property read_object_type_property(reader *in, const node *entry);

/* ---- project.c ---- */

/* The classes and enums of the project at `root`, which `file` is reading. */
project *read_project_types(const reader *file, const node *root);

/* ---- common.c ---- */

void read_layer_fields(reader *in, const node *element, layer *result);
const char *read_class(const node *element);      /* of an object or a tile */
image *read_image(reader *in, const node *owner); /* NULL if it has none */

/* The tile of a frame or a Wang tile. False, with a warning, if no tile can have that id. */
bool read_tileid(const node *element, uint32_t *id);

/* ---- object.c ---- */

object read_object(reader *in, node *element);
void read_object_layer(reader *in, const node *element, layer *result);

/* ---- wang.c ---- */

void read_wang_sets(reader *in, const node *element, tileset *set);
void read_terrain_types(reader *in, const node *element, tileset *set);
void read_tile_terrain(const node *element, tileset *set, uint32_t id);
void sort_wang_tiles(wang_set *set);

/* ---- tiles.c ---- */

void read_tiles(reader *in, const node *element, tileset *set);

/* ---- tileset.c ---- */

tileset *read_tileset(reader *in, const node *element);
void read_tileset_use(reader *in, const node *element, map *owner); /* embedded, or a reference */

/* ---- cells.c ---- */

/* The cells are there once decode_cells() has run, which needs the tree still open. With
 * `may_pack`, it packs each layer of one patch at once, so that the next reuses its memory. */
void read_cells(reader *in, const node *element, layer *result, size_t layer_index);
void decode_cells(reader *in, map *owner, bool may_pack);

/* ---- overlaps.c ---- */

/* Once a layer's cells are decoded, leaves no two of its patches overlapping. */
void flatten_overlaps(reader *in, const node *root, layer *result);

/* ---- map.c, world.c and elements.c ---- */

void read_map(reader *in, const node *root);
void read_world(reader *in, const node *root);
void warn_of_unknown_elements(const node *root);

#endif
