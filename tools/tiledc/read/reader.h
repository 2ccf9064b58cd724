/* What the readers of maps, tilesets, templates, worlds and projects share.
 *
 * A reader sees one file, and never opens another: it lists the files that it needs, and inputs.c
 * reads those next and links them in. So files are read in parallel, each once, in a fixed order.
 */
#ifndef TILEDC_READER_H
#define TILEDC_READER_H

#include "read/files.h"
#include "support/memory.h"
#include "support/table.h"

typedef enum file_kind {
    FILE_UNKNOWN,
    FILE_MAP,
    FILE_TILESET,
    FILE_TEMPLATE,
    FILE_WORLD,
    FILE_LDTK,
    FILE_LDTK_LEVEL
} file_kind;

typedef struct reader reader;

/* Every project that a reader is given begins one of these. */
typedef struct indexed_project {
    project project;
    table *enum_values; /* for each type: from the name of a value to its position */
} indexed_project;

/* A file that another one names. */
typedef struct reference {
    file_kind kind;
    const char *path;
    place place;
    size_t tileset;  /* FILE_TILESET: the position in the map's or template's list that it fills */
    int32_t x, y;    /* FILE_MAP: its position in the world */
    bool by_pattern; /* FILE_MAP: a pattern matched it */
    reader *target;  /* set by inputs.c */
} reference;

struct reader {
    const document *doc;
    const char *path;
    const project *project; /* may be NULL */
    const char *work_tree;  /* that the files it names must lie in; may be NULL */
    place named_at;
    file_kind wanted; /* FILE_UNKNOWN for an input */
    bool is_dump;     /* --dump=json wrote it */

    ARRAY(reference) references;
    table templates; /* from a path, resolved or as authored, to its position in `references` */
    ARRAY(struct cell_job) cell_jobs;
    uint64_t borrowed_bytes; /* of the project's names that its values stand for */

    place unknown_type; /* with no project: the first value that names a custom type */

    /* What the file held. `kind` stays FILE_UNKNOWN if it could not be read. */
    file_kind kind;
    const char *absence; /* of a tileset that is not there: the message, not yet given */
    bool in_template;    /* of a tileset: a template uses it */
    ARRAY(map *) maps;
    tileset *tileset;
    object *prototype;
    map scope; /* only a template's tilesets */

    ARRAY(world_layout) worlds; /* of an LDtk project; their members index `maps` */

    bool listed;              /* its maps are in the document, from `first_map` on */
    uint32_t first_map;       /* an index into the document's maps */
    const reader *last_world; /* the last Tiled world that it joined */
    size_t last_member;       /* its index among that world's members */
};

/* map.c */
void read_map(reader *in, const node *root);
void read_layer_fields(reader *in, const node *element, layer *result);

/* cells.c. The cells are there once decode_cells() has run, which needs the tree still open. */
void read_cells(reader *in, const node *element, layer *result, size_t layer_index);
void decode_cells(reader *in, map *owner);

/* overlaps.c: once a layer's cells are decoded, leaves no two of its patches overlapping. */
void flatten_overlaps(const document *doc, const node *root, layer *result);

/* elements.c */
void warn_of_unknown_elements(const node *root);

/* object.c */
void read_object_layer(reader *in, const node *element, layer *result);
void read_template(reader *in, const node *root);
const char *read_class(const node *element); /* of an object or a tile */

/* tileset.c */
tileset *read_tileset(reader *in, const node *element);
void read_tileset_use(reader *in, const node *element, map *owner);
image *read_image(reader *in, const node *owner); /* NULL if it has none */

/* wang.c */
bool read_tileid(const node *element,
                 uint32_t *id); /* of a frame or a Wang tile, if it is usable */
void read_wang_sets(reader *in, const node *element, tileset *set);
void read_terrain_types(reader *in, const node *element, tileset *set);
void read_tile_terrain(const node *element, tileset *set, uint32_t id);
void sort_wang_tiles(wang_set *set);

/* properties.c. Values take the types that the project gives them, but no defaults yet. */
properties read_properties(reader *in, const node *owner);
properties read_keyed_properties(reader *in, const node *values, const node *types);
property read_declaration(const node *entry); /* a name, type and custom type with no value */
property read_property(reader *in, const node *entry);
property read_object_type_property(reader *in, const node *entry);

/* project.c: the classes and enums of the project at `root`, which `file` is reading. */
project *read_project_types(const reader *file, const node *root);

/* project_search.c. A zeroed finder has searched nothing yet. */
typedef struct project_finder {
    table by_folder;       /* the answer for the maps in a folder */
    table paths_in_folder; /* the project files that a folder holds */
    table below;           /* the projects in its subfolders */
    table by_path;         /* the projects that have been opened */
    table broken;          /* the paths of those that were passed over with a warning */
} project_finder;

/* NULL if the map has none. `work_tree` is the map's, and may be NULL. */
const project *find_project(document *doc, project_finder *finder, const char *map_path,
                            const char *work_tree);

/* world.c */
void read_world(reader *in, const node *root);

/* ldtk.c. It opens level files and images itself, and puts its own types in `project`. */
void read_ldtk_project(reader *in, const node *root);

/* links.c: joins each file to those that it names, and lists the maps' tilesets. */
void link_files(document *doc, reader *const *files, size_t count);

/* repeats.c: a tileset that the map lists several times is listed once, and its gids follow. */
void merge_repeated_tilesets(map *owner);

#endif
