/* Snapshots form a persistent version tree with rerooting.
 *
 * The live level is the root. Every other node is a version, and stores only its differences: the
 * chunks, layers and objects in which it differs from its parent, with the values that it has.
 *
 * Taking a snapshot puts a version with no differences right below the root. An edit first copies
 * the old value into that version, unless it already has one. Here a level has two chunks, x and y,
 * which both start at 0. The game took A, set x to 1, took B, and set y to 2:
 *
 *     level (x 1, y 2)  <-  B {y 0}  <-  A {x 0}           each arrow leads to the parent
 *
 * Restoring reroots the tree. It walks the path from the root to the snapshot, and swaps each
 * difference with the level, so that what was swapped out leads back the other way. Restoring A:
 *
 *     level (x 0, y 0)  <-  A {}  <-  B {x 1}
 *
 * B can still be restored, which is redo. Only y = 2 is lost, which no snapshot held. Swapping
 * needs no memory, so a restore cannot fail. The tree branches if the game goes on to set y to 3,
 * take C, and restore A again:
 *
 *     level (x 0, y 0)  <-  A {}  <-  B {x 1}
 *                                 <-  C {y 3}
 *
 * Dropping a snapshot merges its differences into its only child, whose own values win. A version
 * with several children must stay until it has one.
 *
 * Invariants:
 *   - The root has at most one child, the latest version.
 *   - A version has at most one difference for each key.
 *   - A dropped version has at least two children.
 *   - Each difference of a chunk pins that chunk, so that there is a block to swap it with. That of
 *     an object pins its entry. */
#ifndef TL_EDIT_VERSIONS_H
#define TL_EDIT_VERSIONS_H

#include "internal.h"

typedef enum tl_i_part_kind {
    TL_I_PART_CHUNK,
    TL_I_PART_LAYER,
    TL_I_PART_OBJECT,
    TL_I_PART_MAP
} tl_i_part_kind;

/* Names a part of a level. It has no padding, so memcmp() compares it. */
typedef struct tl_i_part_key {
    uint32_t kind; /* a tl_i_part_kind */
    tl_layer layer;
    int32_t x, y; /* a chunk's place; or in x, the number of an object's entry */
} tl_i_part_key;

/* A part's value in some version. The value follows the struct: a chunk's gids, a layer's
 * tl_i_edited_layer, an object's state, or the map's tl_i_prop_edits pointer. Each of the last
 * three holds a reference to its edited properties. */
typedef struct tl_i_difference {
    struct tl_i_difference *branches[2];
    tl_i_part_key key;
} tl_i_difference;

static inline void *tl_i_value_of(tl_i_difference *difference) {
    return difference + 1;
}

/* A set of differences, as a digital search tree: each step down takes the branch that the next bit
 * of the key's hash names. Moving a difference to another set needs no memory, unlike in a table.
 */
typedef struct tl_i_differences {
    tl_i_difference *root;
    uint32_t count;
} tl_i_differences;

/* Versions lie in one array and refer to each other by index. The root is nobody's child, so its
 * index also stands for "no version". */
enum { TL_I_ROOT_VERSION = 0 };

typedef struct tl_i_version {
    tl_snapshot handle; /* 0 once dropped */
    tl_i_differences differences;
    uint32_t parent; /* in a free version, the next free one */
    uint32_t child_count;
    /* The XOR of the children's indices. A child is only ever looked up when it is the only one,
     * and then this is its index, so no list is needed. */
    uint32_t children_xor;
    uint32_t layer_count, spawned_count; /* of the level, in this version */
} tl_i_version;

static inline uint32_t tl_i_only_child(const tl_i_version *version) {
    TL_I_ASSERT(version->child_count == 1);
    return version->children_xor;
}

static inline bool tl_i_has_snapshots(const tl_level *level) {
    const tl_i_version *versions = tl_i_edits_of(level)->versions;
    return versions && versions[TL_I_ROOT_VERSION].child_count;
}

/* ---- differences.c ---- */

/* Removes any one from the set, which is not empty. */
tl_i_difference *tl_i_take_difference(tl_i_differences *set);

/* Adds one whose key the set lacks. */
void tl_i_add_difference(tl_i_differences *set, tl_i_difference *difference);

void tl_i_free_difference(tl_level *level, tl_i_difference *difference);
void tl_i_free_differences(tl_level *level, tl_i_differences *set);

/* Empties `from` into `into`, whose own values win. It costs what the smaller of the two holds. */
void tl_i_merge_differences(tl_level *level, tl_i_differences *into, tl_i_differences *from);

#endif
