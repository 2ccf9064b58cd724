/* What the edit module's sources share. Each file calls only those on the lines below its own:
 *
 *     save*.c  load*.c  snapshots.c      saves, and the tree of snapshots
 *     identities.c  sheets.c             find a save's layers and tiles in a patched map (saves.h)
 *     save_reader.c  revert.c
 *     cells.c  layers.c  objects.c  props.c    the edits themselves
 *     object_*.c                         keep the changed objects (object_store.h)
 *     overlay.c                          makes and frees a level's tl_i_edits
 *     differences.c                      keeps the old values that snapshots need (versions.h)
 *     chunks.c  feed.c  texts.c          store cells; tell readers what changed; keep strings
 *     memory.c  unedited.c  level_tag.c
 *
 * Every edit has two steps. Preparing may allocate and so fail, but changes nothing that a reader
 * can see. Writing cannot fail. That makes each call all or nothing, with no rolling back. */
#ifndef TL_EDIT_INTERNAL_H
#define TL_EDIT_INTERNAL_H

#include "../level/internal.h"
#include "../tiledc/edit.h"

#include <float.h>

/* A hash set of strings. The capacity is 0 or a power of two, and at most half is in use. */
typedef struct tl_i_texts {
    char **slots;
    uint32_t count, capacity;
} tl_i_texts;

/* It never changes while it has more than one reference. */
struct tl_i_prop_edits {
    tl_i_edited_prop *items; /* by name; they follow this struct, and none equals the file's */
    uint32_t count;
    uint32_t total; /* of the owner's properties, with these edits */
    uint32_t references;
};

/* How the rest of this module reaches the store of objects, so that a game that changes only cells
 * does not link that. `entry` is the number of one of its entries. */
typedef struct tl_i_object_keeper {
    void (*swap)(tl_level *level, uint32_t entry, tl_i_object_state *kept);
    void (*unpin)(tl_level *level, uint32_t entry);
    bool (*revert)(tl_level *level, bool writing); /* prepares, or also writes */
    void (*sweep)(tl_level *level);                /* frees the entries that nothing needs */
    void (*release)(tl_level *level);
} tl_i_object_keeper;

enum { TL_I_ADMITTED_CACHE_SIZE = 256 };

/* The overlay, which readers see, and what only this module needs besides. */
typedef struct tl_i_edits {
    tl_i_overlay overlay;
    uint32_t layer_capacity; /* those past the level's layer_count hold only empty cells */
    tl_i_texts texts;

    /* For object_store.c; the pointers are NULL until an object changes. */
    struct tl_i_object_store *objects;
    const tl_i_object_keeper *object_keeper;
    uint32_t object_total;  /* of its entries */
    uint32_t spawned_count; /* of the ids that were given out, from TL_I_FIRST_SPAWNED on */

    /* For chunks.c */
    uint32_t chunk_total;        /* in the lists of all layers */
    uint32_t reclaimable_blocks; /* those that a sweep would free */
    tl_i_edited_chunk *unlisted; /* of one layer; there are none between public calls */
    uint32_t unlisted_count, unlisted_capacity;

    /* For snapshots.c */
    struct tl_i_version *versions; /* NULL until the first snapshot */
    uint32_t version_capacity, first_free_version;
    uint64_t last_serial;
    struct tl_i_difference *spare_differences; /* of objects, chained by their first branches */

    /* For cells.c: pairs of a layer and a gid that its record is known to allow for. */
    uint64_t admitted[TL_I_ADMITTED_CACHE_SIZE];
} tl_i_edits;

static inline tl_i_edits *tl_i_edits_of(const tl_level *level) {
    return (tl_i_edits *)level->overlay;
}

/* Cells from left and top up to, but not including, right and bottom. Zeroed, it is empty. */
typedef struct tl_i_extent {
    int32_t left, top, right, bottom;
} tl_i_extent;

static inline void tl_i_widen_extent(tl_i_extent *extent, int32_t left, int32_t top, int32_t right,
                                     int32_t bottom) {
    const bool empty = extent->left >= extent->right || extent->top >= extent->bottom;
    if (empty || left < extent->left)
        extent->left = left;
    if (empty || top < extent->top)
        extent->top = top;
    if (empty || right > extent->right)
        extent->right = right;
    if (empty || bottom > extent->bottom)
        extent->bottom = bottom;
}

/* The SplitMix64 finalizer: each bit of the result depends on every bit given. */
static inline uint64_t tl_i_scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

static inline uint64_t tl_i_place_hash(int32_t x, int32_t y) {
    return tl_i_scramble(((uint64_t)(uint32_t)y << 32 | (uint32_t)x) + 0x9E3779B97F4A7C15u);
}

static inline uint32_t tl_i_argb(tl_color color) {
    return (uint32_t)color.a << 24 | (uint32_t)(color.r << 16 | color.g << 8 | color.b);
}

/* Adding 0 turns -0 into 0, which would otherwise count as a change. */
static inline float tl_i_stored_real(double value) {
    return (float)value + 0.0f;
}

static inline bool tl_i_fits_float(double value) {
    return fabs(value) <= FLT_MAX;
}

static inline float tl_i_held_opacity(float opacity) {
    return opacity > 1 ? 1 : opacity > 0 ? opacity : 0;
}

/* Of a layer or, with 0, of the map. */
static inline tl_i_prop_edits **tl_i_layer_prop_edits(const tl_level *level, tl_layer layer) {
    return layer ? &level->overlay->layers[layer - 1].props : &level->overlay->map_props;
}

/* ---- memory.c ---- */

/* Gives `items` room for `needed`, with new ones zeroed; NULL if it can't, with `items` intact. */
void *tl_i_grow(const tl_level *level, void *items, uint32_t *capacity, uint32_t needed,
                size_t item_size);
void tl_i_discard(const tl_level *level, void *memory);

/* These accept NULL. */
void tl_i_retain_props(tl_i_prop_edits *edits);
void tl_i_release_props(const tl_level *level, tl_i_prop_edits *edits);

/* ---- texts.c ---- */

const char *tl_i_keep_text(tl_level *level, const char *text); /* a lasting copy; NULL on failure */

/* ---- unedited.c ---- */

tl_layer_record tl_i_unedited_layer(const tl_level *level, tl_layer layer);
tl_props tl_i_layer_props(const tl_level *level, tl_layer layer); /* with 0, the map's */

/* The state from which an object starts: that of one of `file`, or with TL_I_NONE a blank one. */
void tl_i_starting_state(const tl_file *file, uint32_t origin, tl_i_object_state *state);

void tl_i_unedited_gids(const tl_level *level, tl_layer layer, const tl_i_edited_chunk *chunk,
                        uint32_t gids[TL_CHUNK_CELLS]);

/* ---- level_tag.c ---- */

/* A hash of something that no other call, for this level or another, has in common with this. */
uint64_t tl_i_new_level_tag(const tl_level *level);

/* ---- feed.c. Posting cannot fail, and leaves out empty cells and absent layers. ---- */

bool tl_i_open_feed(const tl_level *level, tl_i_feed *feed);
void tl_i_post_cells(tl_level *level, tl_layer layer, const tl_i_extent *cells);
void tl_i_post_layer(tl_level *level, tl_layer layer); /* with 0, the map */
void tl_i_post_added_layer(tl_level *level, tl_layer layer);
void tl_i_post_object(tl_level *level, tl_layer layer, uint32_t id, const tl_i_tree_box *was);
void tl_i_post_all(tl_level *level);

/* ---- chunks.c. Opening, listing and sweeping move chunks, and so void pointers to them. ---- */

/* NULL unless the chunk is listed and has a block. */
static inline tl_i_edited_chunk *tl_i_find_chunk(const tl_level *level, tl_layer layer, int32_t x,
                                                 int32_t y) {
    tl_i_edited_chunk *chunk = tl_i_edited_at(&level->overlay->layers[layer - 1], x, y);
    return chunk && chunk->gids ? chunk : NULL;
}

/* Gives a chunk a block that can be written. One that is new to its layer cannot be found until it
 * is listed. So open one layer's chunks by y then x, each once, and list them even after a failure.
 */
tl_i_edited_chunk *tl_i_open_chunk(tl_level *level, tl_layer layer, int32_t x, int32_t y);
void tl_i_list_new_chunks(tl_level *level, tl_layer layer);

/* These write to a prepared chunk. The second exchanges all its cells, and widens `changed`. */
void tl_i_write_cell(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk, uint32_t index,
                     uint32_t gid);
void tl_i_swap_cells(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk,
                     uint32_t gids[TL_CHUNK_CELLS], tl_i_extent *changed);

/* A pinned chunk keeps its block. */
void tl_i_pin_chunk(tl_level *level, tl_i_edited_chunk *chunk);
void tl_i_unpin_chunk(tl_level *level, tl_i_edited_chunk *chunk);

/* Frees the blocks that are empty or equal the file's, once there are enough to pay for it. */
void tl_i_sweep_chunks(tl_level *level);

/* ---- differences.c. These copy what is about to change, if a snapshot depends on it. ---- */

tl_i_edited_chunk *tl_i_prepare_chunk(tl_level *level, tl_layer layer, int32_t x,
                                      int32_t y); /* opens it */
bool tl_i_prepare_layer(tl_level *level, tl_layer layer);
bool tl_i_prepare_map(tl_level *level);

/* Adds one to `*pins` if it makes a copy. */
bool tl_i_remember_object(tl_level *level, uint32_t entry, const tl_i_object_state *state,
                          uint32_t *pins);

/* ---- overlay.c ---- */

bool tl_i_create_edits(tl_level *level);

/* Gives the level an overlay, if it has none. False for a NULL level too. */
static inline bool tl_i_begin_edits(tl_level *level) {
    return level && (level->overlay || tl_i_create_edits(level));
}

/* ---- cells.c ---- */

/* Widens a layer's reach for a gid. False if it names no tile. */
bool tl_i_admit(tl_level *level, tl_layer layer, uint32_t gid);
void tl_i_clear_checked_gids(tl_level *level); /* after a record was put back */
void tl_i_widen_layer(tl_level *level, tl_layer layer, const tl_i_extent *cells);

/* ---- layers.c ---- */

/* A layer's look is what a game can set on it, as words. Saves fix these numbers. */
enum {
    TL_I_LOOK_HIDDEN,
    TL_I_LOOK_OPACITY,
    TL_I_LOOK_TINT,
    TL_I_LOOK_OFFSET_X,
    TL_I_LOOK_OFFSET_Y,
    TL_I_LOOK_WORDS
};

void tl_i_get_look(const tl_layer_record *layer, uint32_t look[TL_I_LOOK_WORDS]);
void tl_i_set_look(tl_layer_record *layer, const uint32_t look[TL_I_LOOK_WORDS]);

/* Gives a prepared layer another record, and posts that if it has another look. */
void tl_i_write_layer_record(tl_level *level, tl_layer layer, const tl_layer_record *record);

/* Prepares the place of an added layer, and gives the lasting copy of its name. */
const char *tl_i_prepare_added_layer(tl_level *level, tl_layer layer, const char *name);
void tl_i_write_added_layer(tl_level *level, const char *name, tl_layer_kind kind, bool y_sort);
tl_layer tl_i_add_layer(tl_level *level, const char *name, tl_layer_kind kind, bool y_sort);

/* These post a change, if it is one. The layer, or with 0 the map, is prepared. The first takes
 * over the reference to `props`, and gives the one that the layer had. */
tl_i_prop_edits *tl_i_swap_layer_props(tl_level *level, tl_layer layer, tl_i_prop_edits *props);
void tl_i_write_layer_collision(tl_level *level, tl_layer layer, uint32_t collision);

/* ---- props.c. `props` are the compiled ones of the owner. ---- */

/* A colour's number is its 0xAARRGGBB. The strings are not copied. */
tl_i_edited_prop tl_i_make_prop(const char *name, tl_type type, double number, const char *text);
bool tl_i_is_compiled_value(const tl_props *props, const tl_i_edited_prop *value);

/* An empty list with one reference, or NULL. Append to it by rising name. */
tl_i_prop_edits *tl_i_new_prop_edits(tl_level *level, const tl_props *props, uint32_t capacity);
void tl_i_append_prop_edit(tl_i_prop_edits *edits, const tl_props *props,
                           const tl_i_edited_prop *value);

/* ---- revert.c ---- */

/* Prepares and writes. The first `kept_layers` added layers stay, as if new. It does not sweep, so
 * what was prepared before stays so. */
bool tl_i_revert(tl_level *level, uint32_t kept_layers);
void tl_i_sweep_edits(tl_level *level); /* chunks and objects */

#endif
