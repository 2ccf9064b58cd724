/* The document: everything that the sources say, in one form. Each stage fills in its part.
 *
 * Text is UTF-8. A `const char *` may be NULL where that says "absent", which is written as "".
 * Colours are 0xAARRGGBB. Flags and enums are those of the format and the runtime.
 */
#ifndef TILEDC_DOCUMENT_H
#define TILEDC_DOCUMENT_H

#include "settings.h"
#include "support/array.h"
#include "support/diagnostics.h"
#include "support/versions.h"

#include "format/records.h"
#include "tiledc/level.h"

typedef struct file_ref {
    const char *path; /* absolute, or a URL */
    const char *authored;
} file_ref;

/* ---- Properties ---- */

typedef struct property property;

/* Once resolved: sorted by name unless they are list items, never changed, and freely shared. */
typedef ARRAY(property) properties;

struct property {
    const char *name, *custom_type;
    tl_type type;
    tl_origin origin;
    const char *source;   /* a template's absolute path, "tileset:id", or a class's name */
    const char *text;     /* a string, an enum's names, or a file's absolute path or URL */
    const char *authored; /* a file as written */
    double number;
    uint32_t color;
    bool has_number, has_color; /* also for a string that spells one, and an enum */
    properties members;
};

const property *find_property(const properties *set, const char *name); /* in a resolved set */

/* For the names that the compiler gives a meaning, which match in any letter case. */
const property *find_setting(const properties *set, const char *name);
bool setting_is_true(const properties *set, const char *name, bool fallback);

/* A class or enum of a Tiled project or of LDtk. */
typedef struct custom_type {
    const char *name;
    place place;
    bool is_enum;
    text_array values;
    bool as_flags, stored_as_int;
    properties members;
    uint32_t uses; /* custom_use bits */
} custom_type;

typedef enum custom_use {
    USE_PROPERTY = 1,
    USE_MAP = 2,
    USE_LAYER = 4,
    USE_OBJECT = 8,
    USE_TILE = 16,
    USE_TILESET = 32,
    USE_WANG_COLOR = 64,
    USE_WANG_SET = 128
} custom_use;

typedef struct project {
    ARRAY(custom_type) types;
} project;

/* ---- Images and tilesets ---- */

/* The contents of an image file, shared by all the images that name it. */
typedef struct image_file {
    size_t index;        /* below the document's image_file_count */
    const char *problem; /* why it cannot be read, or NULL */
    int32_t width, height;
    bool embedded;
    bool is_absent; /* the problem is that there is no such file */
    uint64_t hash;  /* of its bytes */
    /* NULL if it has none; else a file or NULL for each of the document's `companions`. */
    struct image_file **companions;
    const char *path; /* as it is on the disk; NULL if it is embedded */
    buffer bytes;     /* of a file that is not embedded, only the count is kept */
    /* Gives straight RGBA and NULL, or else a problem. It may be called once, on any thread. */
    const char *(*decode)(struct image_file *self, uint8_t **pixels);
} image_file;

typedef struct image {
    file_ref file;      /* no path if it is embedded */
    buffer embedded;    /* the bytes of an image file */
    uint32_t color_key; /* opaque; 0 for none */
    place place;
    image_file *contents;              /* from read_images(); NULL if it names nothing */
    int32_t width, height;             /* as declared, until resolve_images() gives the real ones */
    const struct image_pixels *pixels; /* from resolve_images(); NULL if missing or not wanted */
    const struct sheet_identity *identity; /* from resolve_images(); NULL unless it is drawn */
} image;

typedef struct layer layer;

typedef struct tile {
    uint32_t id;
    const char *class_name;
    properties properties;
    place place;
    float probability;
    image *image;   /* a collection tile's */
    tl_rect source; /* within its image; a width of 0 until resolve_tiles() means all of it */
    ARRAY(tl_frame_record) frames;
    layer *shapes; /* its collision group, or NULL */
    uint32_t art;  /* from bake_textures() */
} tile;

typedef struct wang_color {
    const char *name, *class_name;
    properties properties;
    uint32_t color;
    int32_t tile;
    float probability;
} wang_color;

typedef struct wang_set {
    const char *name, *class_name;
    properties properties;
    place place;
    uint32_t type; /* 0 corner, 1 edge, 2 mixed */
    int32_t tile;
    ARRAY(wang_color) colors;
    ARRAY(tl_wang_tile_record) tiles; /* by id */
    struct wang_rules *rules;         /* from bake_terrain() */
} wang_set;

typedef struct tileset {
    const char *name, *class_name;
    const char *path; /* absolute; NULL if embedded */
    properties properties;
    const project *project; /* may be NULL */
    place place;
    uint16_t flags; /* TL_TILESET_... */
    tl_alignment alignment;
    uint8_t transformations;
    int32_t tile_width, tile_height, margin, spacing, columns;
    int32_t offset_x, offset_y, grid_width, grid_height;
    uint32_t background;
    image *image;      /* NULL for a collection */
    ARRAY(tile) tiles; /* by id: those that the source says something about */
    ARRAY(wang_set) wang_sets;
    bool missing;         /* stands in for a file that could not be read */
    uint32_t sheet_count; /* of tiles on the sheet: as declared, until resolve_tiles() */
    word_array art;       /* from bake_textures(): a word for each of those, or none at all */
    uint32_t index;       /* in the document's list */
    bool file_wide;       /* every level can use it, whether or not its map lists it */
    uint32_t file_gid;    /* its first gid as such, from resolve_tiles() */
} tileset;

void sort_tiles(tileset *set);
tile *find_tile(const tileset *set, uint32_t id); /* among `tiles`; NULL if it is not there */

/* ---- Layers and objects ---- */

typedef struct object_text {
    const char *text, *font;
    int32_t pixel_size;
    uint32_t color;
    uint16_t style;
    tl_text_align horizontal, vertical;
} object_text;

typedef struct object {
    uint32_t id;
    uint32_t repeated_id; /* what its source said, if resolve_references() had to give it another */
    const char *name, *class_name;
    properties properties;
    place place;
    tl_shape shape;
    double x, y, width, height, rotation, opacity;
    bool hidden;
    uint16_t given;     /* tl_field bits: what its own element says */
    uint16_t inherited; /* tl_field bits: what it took from elsewhere */
    /* A tile object's tile. Where that comes from a template, `gid` holds only the flags until
     * resolve_tiles() has given every tileset its gids. */
    uint32_t gid;
    tileset *tileset;
    uint32_t tile_id;
    ARRAY(tl_point_record) points;
    const object_text *text;
    const char *template_path;      /* absolute */
    const struct object *prototype; /* the template's object */
} object;

/* A rectangle of cells as the source gave it. Those of one layer must not overlap. */
typedef struct cell_patch {
    tl_rect area;   /* before the layer's x and y; within TL_CELL_LIMIT */
    uint32_t *gids; /* width * height words from allocate(); pack_cells() discards them */
    place place;
} cell_patch;

typedef struct packed_chunk {
    int32_t x, y;
    const uint32_t *words; /* as in CELL */
    uint32_t word_count;
} packed_chunk;

typedef ARRAY(tl_node_record) object_node_array;
typedef ARRAY(tl_tree_record) tree_node_array;

struct layer {
    tl_layer_kind kind;
    uint32_t id;
    const char *name, *class_name;
    properties properties;
    place place;
    tl_layer parent; /* a position in the map's list, from 1 */
    uint16_t flags;  /* TL_LAYER_...; a group's NO_DRAW and Y_SORT are copied to its members */
    tl_blend blend;
    double opacity, offset_x, offset_y, parallax_x, parallax_y;
    uint32_t tint, color;
    int32_t x, y;

    int32_t tile_width, tile_height; /* 0 means the map's */
    ARRAY(cell_patch) patches;
    ARRAY(packed_chunk) chunks; /* from read_inputs(), like the next three; by y then x */
    size_t chunk_words;         /* the sum of their lengths */
    tl_rect bounds;
    word_array gids; /* each gid in it once, with its flags, rising */
    float reach[4];  /* from bake_geometry(), as in tl_layer_record */

    ARRAY(object) objects;
    object_node_array object_tree; /* from bake_geometry(), like the next */
    tree_node_array search_tree;   /* its nodes are numbered from 1, and the first is the root */

    image *image; /* may be NULL */
    uint32_t art; /* from bake_textures() */
};

/* ---- Maps ---- */

typedef struct tileset_use {
    uint32_t first_gid; /* 0 for a tileset that only templates name, until resolve_tiles() */
    tileset *tileset;
    uint32_t number; /* from sort_tilesets(): its position in the map's list, from 1 */
} tileset_use;

typedef struct map {
    const char *path; /* absolute: the file that holds it */
    const char *name; /* set by the LDtk reader; otherwise NULL until read_inputs() ends */
    const char *class_name;
    properties properties;
    const project *project; /* may be NULL */
    place place;
    tl_orientation orientation;
    tl_render_order render_order;
    uint16_t flags; /* TL_MAP_... */
    int32_t width, height, tile_width, tile_height, hex_side, skew_x, skew_y;
    double parallax_x, parallax_y;
    uint32_t background;
    int32_t world_x, world_y;
    ARRAY(tileset_use) tilesets; /* in the map's own order */
    ARRAY(tileset_use) by_gid;   /* from sort_tilesets() */
    ARRAY(layer) layers;         /* bottom first, each group before its members */
    ARRAY(layer *) image_layers; /* from read_inputs(): those of them that have an image */
    word_array blocks;           /* from bake_textures(): the blocks that it shows, rising */
    word_array borrowed;         /* likewise, the art words of the base's pictures */
    tl_box bounds;               /* from bake_geometry() */
} map;

const char *layer_path(const map *owner, const layer *member); /* as in "town/roofs" */

void sort_tilesets(map *owner); /* after `tilesets` changes; leaves out those with no gids yet */
const tileset_use *find_tileset(const map *owner, uint32_t gid); /* NULL if none has the gid */

/* ---- Worlds ---- */

typedef struct world_member {
    uint32_t map; /* an index into the document's maps */
    int32_t x, y; /* in the world's pixels */
} world_member;

/* Maps at positions: a Tiled world, or one world of an LDtk project. Worlds may share maps. */
typedef struct world_layout {
    const char *path;            /* absolute: the file that holds it */
    const char *name;            /* its path from the root, or its LDtk identifier */
    ARRAY(world_member) members; /* in the world's own order */
} world_layout;

/* ---- The whole ---- */

/* A template that was an input, from which a game spawns objects. */
typedef struct template_input {
    object instance; /* one that gives nothing of its own */
    const project *project;
} template_input;

/* A sheet that the file holds, as other files may borrow it. */
typedef struct stored_sheet {
    const struct sheet_identity *identity;
    const tileset *tileset; /* NULL for a single picture */
    word_array dropped;     /* empty if it has all its pictures */
    tl_sheet_record record; /* but for what those three say */
} stored_sheet;

typedef struct textures {
    ARRAY(tl_page_record) pages;
    ARRAY(tl_block_record) blocks;
    byte_range_array pixels; /* PIXL, in pieces: joining them would copy most of a pack */
    word_array slices;       /* which TL_ART_SLICES words index, until output_art() */
    ARRAY(tl_companion_block_record) companion_blocks; /* all of one companion's, then the next's */
    ARRAY(stored_sheet) sheets;                        /* of a file that has no base */
    ARRAY(tl_borrowed_sheet_record) borrowed;          /* their labels' strings are the base's */
    word_array needed;                                 /* as in tl_base_record */
} textures;

/* A tileset's file that is not there. That is an error only if something uses one of its tiles. */
typedef struct absent_tileset {
    const tileset *stand_in;
    const char *message;
    bool in_template; /* a template uses it */
} absent_tileset;

/* A folder that was searched for projects, and how many it held. */
typedef struct project_folder {
    const char *path;
    size_t count;
    bool counts_subfolders; /* in place of projects, since those were searched too */
} project_folder;

typedef ARRAY(project_folder) project_folder_array;

typedef struct document {
    const settings *settings;
    const char *root;      /* absolute: names and paths in the output are relative to it */
    const char *real_root; /* the same with links followed; NULL if it leads nowhere */
    ARRAY(map *) maps;
    ARRAY(world_layout) worlds;
    ARRAY(template_input) templates;
    ARRAY(tileset *) tilesets;      /* each once, in order of first use */
    ARRAY(tileset *) file_tilesets; /* those of them that are file-wide */
    ARRAY(absent_tileset) absent_tilesets;
    size_t image_file_count;
    struct image_loader *image_loaders; /* from resolve_images(): one for each of those files */
    tl_file *base;         /* from read_base(); NULL without --base, and once the compile ends */
    text_array companions; /* likewise: the suffixes of companion images, sorted */
    ARRAY(project *) projects;
    project_folder_array project_folders;
    input_file_array files;    /* every file read or missed, sorted; also after a failure */
    struct file_log *file_log; /* the readers' own */
    textures textures;
    struct baked_colliders *colliders; /* from bake_colliders() */
} document;

const char *path_from_root(const document *doc, const char *path); /* as a level stores it */

bool list_tileset_once(document *doc, tileset *set); /* false if it is listed already */
void add_file_tileset(document *doc, tileset *set);  /* likewise once, however often it is called */
uint32_t file_tileset_zone(const document *doc);     /* where their gids and numbers begin */

#endif
