/* Keeps the old values that snapshots need, in the sets that versions.h describes. */
#include "versions.h"

#include <string.h>

/* The link that holds a key's difference, or the empty one where it would go. */
static tl_i_difference **difference_link(tl_i_differences *set, const tl_i_part_key *key) {
    uint64_t turns = tl_i_place_hash(key->x, key->y) + ((uint64_t)key->layer << 2 | key->kind);
    tl_i_difference **link = &set->root;
    for (; *link && memcmp(&(*link)->key, key, sizeof *key) != 0; turns >>= 1)
        link = &(*link)->branches[turns & 1];
    return link;
}

/* It takes a leaf, which leaves the rest of the tree as it is. */
tl_i_difference *tl_i_take_difference(tl_i_differences *set) {
    TL_I_ASSERT(set->root && set->count);
    tl_i_difference **link = &set->root;
    while ((*link)->branches[0] || (*link)->branches[1])
        link = &(*link)->branches[(*link)->branches[0] ? 0 : 1];
    tl_i_difference *leaf = *link;
    *link = NULL;
    set->count--;
    return leaf;
}

void tl_i_add_difference(tl_i_differences *set, tl_i_difference *difference) {
    tl_i_difference **link = difference_link(set, &difference->key);
    TL_I_ASSERT(!*link && !difference->branches[0] && !difference->branches[1]);
    *link = difference;
    set->count++;
}

/* NULL for a chunk. */
static tl_i_prop_edits *props_in_difference(tl_i_difference *difference) {
    const void *value = tl_i_value_of(difference);
    switch (difference->key.kind) {
    case TL_I_PART_LAYER:
        return ((const tl_i_edited_layer *)value)->props;
    case TL_I_PART_OBJECT:
        return ((const tl_i_object_state *)value)->props;
    case TL_I_PART_MAP:
        return *(tl_i_prop_edits *const *)value;
    default:
        return NULL;
    }
}

/* Objects move on every frame, so their differences are kept for reuse. */
void tl_i_free_difference(tl_level *level, tl_i_difference *difference) {
    tl_i_edits *edits = tl_i_edits_of(level);
    const tl_i_part_key *key = &difference->key;
    tl_i_release_props(level, props_in_difference(difference));
    if (key->kind == TL_I_PART_OBJECT) {
        edits->object_keeper->unpin(level, (uint32_t)key->x);
        difference->branches[0] = edits->spare_differences;
        edits->spare_differences = difference;
        return;
    }
    if (key->kind == TL_I_PART_CHUNK)
        tl_i_unpin_chunk(level, tl_i_find_chunk(level, key->layer, key->x, key->y));
    tl_i_discard(level, difference);
}

/* A tree is at most as deep as a hash has bits. */
static void free_difference_tree(tl_level *level, tl_i_difference *top) {
    if (!top)
        return;
    free_difference_tree(level, top->branches[0]);
    free_difference_tree(level, top->branches[1]);
    tl_i_free_difference(level, top);
}

void tl_i_free_differences(tl_level *level, tl_i_differences *set) {
    free_difference_tree(level, set->root);
    set->root = NULL;
    set->count = 0;
}

/* Small-to-large merging. Were the dropped version's set always the one to move, dropping snapshots
 * from the newest to the oldest would carry one ever larger set down the whole chain. */
void tl_i_merge_differences(tl_level *level, tl_i_differences *into, tl_i_differences *from) {
    const bool swapped = from->count > into->count;
    if (swapped) {
        const tl_i_differences larger = *from;
        *from = *into;
        *into = larger;
    }
    while (from->root) {
        tl_i_difference *moved = tl_i_take_difference(from);
        tl_i_difference **link = difference_link(into, &moved->key);
        tl_i_difference *held = *link;
        if (!held) {
            *link = moved;
            into->count++;
        } else if (swapped) {
            memcpy(moved->branches, held->branches, sizeof moved->branches);
            *link = moved;
            tl_i_free_difference(level, held);
        } else {
            tl_i_free_difference(level, moved);
        }
    }
}

static tl_i_difference *new_difference(const tl_level *level, const tl_i_part_key *key,
                                       size_t value_size) {
    tl_i_edits *edits = tl_i_edits_of(level);
    tl_i_difference *spare = edits->spare_differences;
    if (key->kind != TL_I_PART_OBJECT || !spare)
        return (tl_i_difference *)tl_i_resize(&level->file->allocator, NULL,
                                              sizeof *spare + value_size);
    edits->spare_differences = spare->branches[0];
    return spare;
}

typedef enum remembering { REMEMBERING_FAILED, REMEMBERING_NEEDLESS, REMEMBERING_DONE } remembering;

/* Copies a value into the latest version, unless that has one or there is no such version. */
static remembering remember_value(tl_level *level, const tl_i_part_key *key, const void *value,
                                  size_t size) {
    if (!tl_i_has_snapshots(level))
        return REMEMBERING_NEEDLESS;
    tl_i_version *versions = tl_i_edits_of(level)->versions;
    tl_i_differences *latest = &versions[tl_i_only_child(&versions[TL_I_ROOT_VERSION])].differences;
    tl_i_difference **link = difference_link(latest, key);
    if (*link)
        return REMEMBERING_NEEDLESS;
    tl_i_difference *difference = new_difference(level, key, size);
    if (!difference)
        return REMEMBERING_FAILED;
    difference->branches[0] = difference->branches[1] = NULL;
    difference->key = *key;
    memcpy(tl_i_value_of(difference), value, size);
    tl_i_retain_props(props_in_difference(difference));
    *link = difference;
    latest->count++;
    return REMEMBERING_DONE;
}

bool tl_i_prepare_layer(tl_level *level, tl_layer layer) {
    const tl_i_part_key key = {TL_I_PART_LAYER, layer, 0, 0};
    return remember_value(level, &key, &level->overlay->layers[layer - 1],
                          sizeof(tl_i_edited_layer)) != REMEMBERING_FAILED;
}

bool tl_i_prepare_map(tl_level *level) {
    const tl_i_part_key key = {TL_I_PART_MAP, 0, 0, 0};
    return remember_value(level, &key, (const void *)&level->overlay->map_props,
                          sizeof(tl_i_prop_edits *)) != REMEMBERING_FAILED;
}

tl_i_edited_chunk *tl_i_prepare_chunk(tl_level *level, tl_layer layer, int32_t x, int32_t y) {
    const tl_i_part_key key = {TL_I_PART_CHUNK, layer, x, y};
    tl_i_edited_chunk *chunk = tl_i_open_chunk(level, layer, x, y);
    if (!chunk || !tl_i_prepare_layer(level, layer)) /* new cells may widen the layer's record */
        return NULL;
    const remembering result =
        remember_value(level, &key, chunk->gids, TL_CHUNK_CELLS * sizeof *chunk->gids);
    if (result == REMEMBERING_DONE)
        tl_i_pin_chunk(level, chunk);
    return result != REMEMBERING_FAILED ? chunk : NULL;
}

bool tl_i_remember_object(tl_level *level, uint32_t entry, const tl_i_object_state *state,
                          uint32_t *pins) {
    const tl_i_part_key key = {TL_I_PART_OBJECT, 0, (int32_t)entry, 0};
    const remembering result = remember_value(level, &key, state, sizeof *state);
    if (result == REMEMBERING_DONE)
        ++*pins;
    return result != REMEMBERING_FAILED;
}
