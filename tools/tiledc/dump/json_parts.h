/* What the parts of the JSON dump share. Each call adds keys to the object being written, and
 * leaves out those that Tiled leaves out. */
#ifndef TILEDC_JSON_PARTS_H
#define TILEDC_JSON_PARTS_H

#include "dump/json_writer.h"
#include "dump/spelling.h"

typedef struct json_dump {
    json_writer out;
    const tl_level *level;
    const char *folder; /* the map's, from the root */
} json_dump;

void put_unless_empty(json_dump *dump, const char *key, const char *text);
void put_if_true(json_dump *dump, const char *key, bool truth);
void put_image(json_dump *dump, const tl_image *image);
void put_properties(json_dump *dump, tl_props props);
void put_layers(json_dump *dump);
void put_tile_shapes(json_dump *dump, const tl_tile *tile);
void put_tilesets(json_dump *dump);

#endif
