/* What the edit module's sources share.
 *
 * Every edit has two steps. Preparing may allocate and so fail, but changes nothing that a reader
 * can see. Writing cannot fail. That makes each call all or nothing, with no rolling back. */
#ifndef TL_EDIT_INTERNAL_H
#define TL_EDIT_INTERNAL_H

#include "../level/internal.h"
#include "../tiledc/edit.h"

/* What an edited chunk's `gids` point at. */
typedef struct tl_i_cell_block {
    uint32_t gids[TL_CHUNK_CELLS];
    uint32_t filled; /* how many are not 0 */
    uint32_t pins;   /* memos of this chunk; they keep it in place so that a restore can't fail */
} tl_i_cell_block;

typedef enum tl_i_memo_kind { TL_I_MEMO_CHUNK, TL_I_MEMO_LAYER, TL_I_MEMO_OBJECT } tl_i_memo_kind;

typedef struct tl_i_memo_key {
    uint32_t kind;
    tl_layer layer;
    int32_t x, y; /* a chunk's place; or in x, an object's position in the map */
} tl_i_memo_key;

/* How one part of the level was at a snapshot. The value follows the struct: a chunk's gids, a
 * layer's tl_i_edited_layer, or whether an object is toggled. */
typedef struct tl_i_memo {
    struct tl_i_memo *branches[2]; /* a search tree on the bits of the key's hash */
    tl_i_memo_key key;
} tl_i_memo;

/* Versions form a tree whose root is the level as it is now. Each is its parent with its own memos
 * applied. They refer to each other by index, and index 0 stands for the level. */
typedef struct tl_i_version {
    tl_snapshot handle; /* 0 once dropped; it then stays for as long as it has several children */
    tl_i_memo *memos;
    uint32_t parent;                /* or the next free index */
    uint32_t child_count, children; /* the XOR of their indices, which names an only child */
    uint32_t layer_count;
} tl_i_version;

/* The name of an added layer follows this. Names last as long as the edits, as strings must. */
typedef struct tl_i_layer_name {
    struct tl_i_layer_name *next;
} tl_i_layer_name;

enum { TL_I_ADMITTED = 256 };

typedef struct tl_i_edits {
    tl_i_overlay overlay;
    uint32_t layer_capacity; /* those past the level's layer_count hold only empty cells */
    uint32_t chunk_total;
    uint32_t litter; /* blocks that a sweep would free */
    uint32_t version_capacity, free_version;
    uint32_t fresh_count, fresh_capacity;
    uint64_t serial;
    tl_i_edited_chunk *fresh;
    tl_i_version *versions;
    tl_i_layer_name *names;
    uint64_t admitted[TL_I_ADMITTED]; /* a cache of the layer and gid pairs that were admitted */
} tl_i_edits;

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

static inline tl_i_edits *tl_i_edits_of(const tl_level *level) {
    return (tl_i_edits *)level->overlay;
}

static inline uint64_t tl_i_scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

static inline uint64_t tl_i_place_hash(int32_t x, int32_t y) {
    return tl_i_scramble(((uint64_t)(uint32_t)y << 32 | (uint32_t)x) + 0x9E3779B97F4A7C15u);
}

/* ---- overlay.c ---- */

/* Gives the level an overlay, if it has none. */
bool tl_i_begin_edits(tl_level *level);

/* Gives `items` room for `needed`, with new ones zeroed; NULL if it can't, with `items` intact. */
void *tl_i_grow(const tl_level *level, void *items, uint32_t *capacity, uint32_t needed,
                size_t item_size);
void tl_i_discard(const tl_level *level, void *memory);

/* The record that a layer has before any edit. */
tl_layer_record tl_i_unedited_layer(const tl_level *level, tl_layer layer);

/* ---- feed.c. Posting cannot fail, and leaves out empty cells and absent layers. ---- */

bool tl_i_open_feed(const tl_level *level, tl_i_feed *feed);
void tl_i_post_cells(tl_level *level, tl_layer layer, const tl_i_extent *cells);
void tl_i_post_layer(tl_level *level, tl_layer layer);
void tl_i_post_added_layer(tl_level *level, tl_layer layer);
void tl_i_post_object(tl_level *level, tl_layer layer, uint32_t id);
void tl_i_post_all(tl_level *level);

/* ---- chunks.c ---- */

/* NULL unless the chunk has a block. Preparing, listing and sweeping move chunks. */
tl_i_edited_chunk *tl_i_find_chunk(const tl_level *level, tl_layer layer, int32_t x, int32_t y);

/* A chunk that is new to its layer is fresh, and cannot be found until it is listed. So prepare one
 * layer's chunks by y then x, each once, and then list them, even after a failure. */
tl_i_edited_chunk *tl_i_prepare_chunk(tl_level *level, tl_layer layer, int32_t x, int32_t y);
void tl_i_list_fresh_chunks(tl_level *level, tl_layer layer);

/* Exchanges `gids` with `count` cells of a prepared chunk, and widens `changed`. */
void tl_i_swap_cells(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk, uint32_t first,
                     uint32_t count, uint32_t *gids, tl_i_extent *changed);
void tl_i_unedited_gids(const tl_level *level, tl_layer layer, const tl_i_edited_chunk *chunk,
                        uint32_t gids[TL_CHUNK_CELLS]);
void tl_i_pin_chunk(tl_level *level, tl_i_edited_chunk *chunk, bool pin);

/* Frees the chunks that are empty or equal the file's, once there are enough to pay for it. */
void tl_i_sweep_chunks(tl_level *level);

/* ---- memos.c ---- */

static inline bool tl_i_is_remembering(const tl_level *level) {
    const tl_i_version *versions = tl_i_edits_of(level)->versions;
    return versions && versions[0].child_count;
}

/* These copy what is about to change, if the latest snapshot still depends on it. */
bool tl_i_remember_chunk(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk);
bool tl_i_remember_layer(tl_level *level, tl_layer layer);
bool tl_i_remember_object(tl_level *level, uint32_t position);

/* Where a key's memo is in a tree, or would go. */
tl_i_memo **tl_i_memo_link(tl_i_memo **tree, const tl_i_memo_key *key);
tl_i_memo *tl_i_take_memo(tl_i_memo **tree); /* any one; NULL if the tree is empty */

/* ---- cells.c ---- */

/* Widens a layer's reach for a gid. False if it names no tile. */
bool tl_i_admit(tl_level *level, tl_layer layer, uint32_t gid);
void tl_i_forget_admitted(tl_level *level); /* after a record was put back */
void tl_i_widen_layer(tl_level *level, tl_layer layer, const tl_i_extent *cells);

/* ---- layers.c ---- */

/* What a game can set on a layer, as words, in the order that saves have them. */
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

/* Prepares the place of an added layer, and gives the lasting copy of its name. */
const char *tl_i_prepare_added_layer(tl_level *level, tl_layer layer, const char *name);
void tl_i_write_added_layer(tl_level *level, const char *name, bool y_sort);

/* Objects go by their position among the map's. An unknown id gives one past them all. */
uint32_t tl_i_object_position(const tl_level *level, uint32_t id);
bool tl_i_prepare_object(tl_level *level, uint32_t position);
void tl_i_toggle_object(tl_level *level, uint32_t position);

static inline bool tl_i_is_toggled(const tl_level *level, uint32_t position) {
    const uint8_t *toggled = level->overlay ? level->overlay->toggled : NULL;
    return toggled && toggled[position / 8] >> position % 8 & 1;
}

/* ---- revert.c ---- */

/* Prepares and writes, and posts TL_CHANGED_ALL. It does not sweep, so what was prepared stays so.
 */
bool tl_i_revert(tl_level *level);

#endif
