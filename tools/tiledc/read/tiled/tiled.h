/* The way in to the reader of Tiled's files, in XML or JSON. */
#ifndef TILEDC_TILED_H
#define TILEDC_TILED_H

#include "read/reader.h"

/* Reads a map, tileset, template or world into `in`. */
void read_tiled_file(reader *in, const node *root, file_kind kind);
void read_embedded_tileset(reader *in);

/* Tells a Tiled project from any other that this process has read, and from its own earlier
 * versions. 0 for NULL. */
uint64_t project_number(const project *types);

/* What the search for projects has seen. A zeroed one has seen nothing yet. */
typedef struct project_finder {
    table listings; /* the project files and subfolders that a folder holds */
    table below;    /* the projects in its subfolders */
    table by_path;  /* the projects that have been opened */
    table broken;   /* the paths of those that were passed over with a warning */
} project_finder;

/* NULL if the map has none. `work_tree` is the map's, and may be NULL. */
const project *find_project(document *doc, project_finder *finder, const char *map_path,
                            const char *work_tree);

#endif
