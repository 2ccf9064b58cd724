/* What the edit module's sources share. Each file calls only those on the lines below its own:
 *
 *     save.c  load.c  snapshots.c        saves, and the tree of snapshots
 *     identities.c  sheets.c             find a save's layers and tiles in a patched map (saves.h)
 *     save_reader.c  revert.c
 *     cells.c  layers.c  objects.c       the edits themselves
 *     overlay.c                          makes and frees a level's tl_i_edits
 *     differences.c                      keeps the old values that snapshots need (versions.h)
 *     chunks.c  feed.c                   stores cells; tells readers what changed
 *     memory.c  unedited.c  level_tag.c
 *
 * Every edit has two steps. Preparing may allocate and so fail, but changes nothing that a reader
 * can see. Writing cannot fail. That makes each call all or nothing, with no rolling back. */
#ifndef TL_EDIT_INTERNAL_H
#define TL_EDIT_INTERNAL_H

#include "../level/internal.h"
#include "../tiledc/edit.h"

/* The name of an added layer follows this. Names last as long as the edits, as strings must. */
typedef struct tl_i_layer_name {
    struct tl_i_layer_name *next;
} tl_i_layer_name;

enum { TL_I_ADMITTED_CACHE_SIZE = 256 };

/* The overlay, which readers see, and what only this module needs besides. */
typedef struct tl_i_edits {
    tl_i_overlay overlay;
    uint32_t layer_capacity; /* those past the level's layer_count hold only empty cells */
    tl_i_layer_name *names;

    /* For chunks.c */
    uint32_t chunk_total;        /* in the lists of all layers */
    uint32_t reclaimable_blocks; /* those that a sweep would free */
    tl_i_edited_chunk *unlisted; /* of one layer; there are none between public calls */
    uint32_t unlisted_count, unlisted_capacity;

    /* For snapshots.c */
    struct tl_i_version *versions; /* NULL until the first snapshot */
    uint32_t version_capacity, first_free_version;
    uint64_t last_serial;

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

/* ---- memory.c ---- */

/* Gives `items` room for `needed`, with new ones zeroed; NULL if it can't, with `items` intact. */
void *tl_i_grow(const tl_level *level, void *items, uint32_t *capacity, uint32_t needed,
                size_t item_size);
void tl_i_discard(const tl_level *level, void *memory);

/* ---- unedited.c ---- */

tl_layer_record tl_i_unedited_layer(const tl_level *level, tl_layer layer);
void tl_i_unedited_gids(const tl_level *level, tl_layer layer, const tl_i_edited_chunk *chunk,
                        uint32_t gids[TL_CHUNK_CELLS]);

/* ---- level_tag.c ---- */

/* A hash of something that no other call, for this level or another, has in common with this. */
uint64_t tl_i_new_level_tag(const tl_level *level);

/* ---- feed.c. Posting cannot fail, and leaves out empty cells and absent layers. ---- */

bool tl_i_open_feed(const tl_level *level, tl_i_feed *feed);
void tl_i_post_cells(tl_level *level, tl_layer layer, const tl_i_extent *cells);
void tl_i_post_layer(tl_level *level, tl_layer layer);
void tl_i_post_added_layer(tl_level *level, tl_layer layer);
void tl_i_post_object(tl_level *level, tl_layer layer, uint32_t id);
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
bool tl_i_prepare_object(tl_level *level, uint32_t position);

/* ---- overlay.c ---- */

bool tl_i_create_edits(tl_level *level);

/* Gives the level an overlay, if it has none. False for a NULL level too. */
static inline bool tl_i_begin_edits(tl_level *level) {
    return level && (level->overlay || tl_i_create_edits(level));
}

/* ---- cells.c ---- */

/* Widens a layer's reach for a gid. False if it names no tile. */
bool tl_i_admit(tl_level *level, tl_layer layer, uint32_t gid);
void tl_i_forget_admitted(tl_level *level); /* after a record was put back */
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
void tl_i_write_added_layer(tl_level *level, const char *name, bool y_sort);

/* ---- objects.c. An object's position counts the map's objects from 0. ---- */

uint32_t tl_i_object_position(const tl_level *level, uint32_t id); /* TL_I_NONE if there is none */
void tl_i_toggle_object(tl_level *level, uint32_t position);       /* once it is prepared */

/* Whether its visibility is the reverse of the file's. */
static inline bool tl_i_is_toggled(const tl_level *level, uint32_t position) {
    const uint8_t *toggled = level->overlay ? level->overlay->toggled : NULL;
    return toggled && toggled[position / 8] >> position % 8 & 1;
}

/* ---- revert.c ---- */

/* Prepares and writes. The first `kept_layers` added layers stay, as if new. It does not sweep, so
 * what was prepared before stays so. */
bool tl_i_revert(tl_level *level, uint32_t kept_layers);

#endif
