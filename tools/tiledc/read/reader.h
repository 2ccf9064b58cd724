/* The state of reading one file, which the Tiled and LDtk readers fill in.
 *
 * A Tiled reader sees one file, and never opens another: it lists the files that it needs, and
 * inputs.c reads those next. So files are read in parallel, each once, in a fixed order. Calls go
 * only downward:
 *
 *   inputs.c     reads the files, in waves                source_file.c  reads one
 *   listing.c    lists and names the maps and worlds      links.c  joins the files to each other
 *   tiled/       ldtk/                                    kinds.c  tells what a file is
 *   files.c      finds and loads a file
 *   syntax/      XML, JSON and cell text                  images/  image formats and inputs
 */
#ifndef TILEDC_READER_H
#define TILEDC_READER_H

#include "read/files.h"
#include "support/digest.h"
#include "support/memory.h"
#include "support/system.h"
#include "support/table.h"

typedef enum file_kind {
    FILE_UNKNOWN,
    FILE_MAP,
    FILE_TILESET,
    FILE_TEMPLATE,
    FILE_WORLD,
    FILE_LDTK,
    FILE_LDTK_LEVEL,
    FILE_IMAGE
} file_kind;

static inline bool is_map_or_input(file_kind wanted) {
    return wanted == FILE_UNKNOWN || wanted == FILE_MAP;
}

typedef struct reader reader;

/* A file that another one names. */
typedef struct reference {
    file_kind kind;
    const char *path;
    place place;
    /* A tileset within a map is read as if it were a file of its own, with the map's path. */
    const excerpt *embedded;
    digest meaning;  /* of that: equal for those that mean the same under one project */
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
    file_kind wanted;        /* FILE_UNKNOWN for an input, unless it must be an image */
    image_grid grid;         /* of an image */
    const excerpt *embedded; /* the part of the file to read; NULL for all of it */
    uint64_t depth;          /* how many files led here */

    /* What the file held. `kind` stays FILE_UNKNOWN if it could not be read. */
    file_kind kind;
    source *source;            /* that its places lie in */
    system_counter cell_bytes; /* that it has claimed */
    ARRAY(reference) references;
    ARRAY(map *) maps;          /* one, or an LDtk project's levels */
    ARRAY(world_layout) worlds; /* of an LDtk project; their members index `maps` */
    tileset *tileset;
    const char *absence; /* of a tileset that is not there: the message, not yet given */
    object *prototype;   /* a template's object */
    map scope;           /* only a template's tilesets */

    /* The Tiled reader's own. */
    bool is_dump;        /* --dump=json wrote it */
    digest surroundings; /* what the meaning of an embedded tileset depends on, once one is met */
    table templates;     /* from a path, resolved or as authored, to its position in `references` */
    ARRAY(struct cell_job) cell_jobs;
    uint64_t borrowed_bytes; /* of the project's names that its values stand for */
    place unknown_type;      /* with no project: the first value that names a custom type */

    /* Set once every file is read. */
    bool in_template;         /* of a tileset: a template uses it */
    bool listed;              /* its maps are in the document, from `first_map` on */
    uint32_t first_map;       /* an index into the document's maps */
    const reader *last_world; /* the last Tiled world that it joined */
    size_t last_member;       /* its index among that world's members */
};

/* ---- source_file.c ---- */

void read_source_file(reader *in);

/* ---- kinds.c ---- */

file_kind kind_of_file(const node *root);
const char *kind_name(file_kind kind); /* for a message */
void warn_of_non_map_in_world(place entry, const char *path, file_kind kind);

/* ---- listing.c ---- */

/* Fills the document's maps and worlds in the order of the inputs, and sets its root. */
void list_maps_and_worlds(document *doc, reader *const *inputs, size_t count);

/* ---- links.c ---- */

/* Joins each file to those that it names, and lists the maps' tilesets. */
void link_files(document *doc, reader *const *files, size_t count);

/* ---- repeats.c ---- */

bool lists_a_tileset_twice(const reader *in);

/* Lists each tileset file once in the map that `in` is reading, and moves the gids to match. The
 * cells must be decoded, and not yet packed. */
void merge_repeated_tilesets(reader *in, map *owner);

/* ---- chunks.c ---- */

/* Counts bytes against --max-cell-bytes. Call it before allocating them. */
void claim_cell_bytes(reader *in, const node *owner, uint64_t size);

/* These turn patches of cells into chunks, and discard the patches. */
void pack_layer_cells(layer *target);
void pack_cells(const reader *in); /* of each layer that still has patches */

#endif
