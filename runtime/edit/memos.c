/* Keeps the old values that snapshots need. */
#include "internal.h"

#include <string.h>

tl_i_memo **tl_i_memo_link(tl_i_memo **tree, const tl_i_memo_key *key) {
    uint64_t turns = tl_i_place_hash(key->x, key->y) + ((uint64_t)key->layer << 2 | key->kind);
    for (; *tree && memcmp(&(*tree)->key, key, sizeof *key) != 0; turns >>= 1)
        tree = &(*tree)->branches[turns & 1];
    return tree;
}

tl_i_memo *tl_i_take_memo(tl_i_memo **tree) {
    while (*tree && ((*tree)->branches[0] || (*tree)->branches[1]))
        tree = &(*tree)->branches[!(*tree)->branches[0]];
    tl_i_memo *leaf = *tree;
    *tree = NULL;
    return leaf;
}

/* Copies a value unless the latest snapshot has no need of it. `chunk` is its owner, or NULL. */
static bool remember_value(tl_level *level, const tl_i_memo_key *key, const void *value,
                           size_t size, tl_i_edited_chunk *chunk) {
    if (!tl_i_is_remembering(level))
        return true;
    tl_i_version *versions = tl_i_edits_of(level)->versions;
    tl_i_memo **link = tl_i_memo_link(&versions[versions[0].children].memos, key);
    if (*link)
        return true;
    tl_i_memo *memo = (tl_i_memo *)tl_i_resize(&level->file->allocator, NULL, sizeof *memo + size);
    if (!memo)
        return false;
    memo->branches[0] = memo->branches[1] = NULL;
    memo->key = *key;
    memcpy(memo + 1, value, size);
    *link = memo;
    if (chunk)
        tl_i_pin_chunk(level, chunk, true);
    return true;
}

bool tl_i_remember_chunk(tl_level *level, tl_layer layer, tl_i_edited_chunk *chunk) {
    const tl_i_memo_key key = {TL_I_MEMO_CHUNK, layer, chunk->x, chunk->y};
    return remember_value(level, &key, chunk->gids, TL_CHUNK_CELLS * sizeof *chunk->gids, chunk);
}

bool tl_i_remember_layer(tl_level *level, tl_layer layer) {
    const tl_i_memo_key key = {TL_I_MEMO_LAYER, layer, 0, 0};
    return remember_value(level, &key, &level->overlay->layers[layer - 1],
                          sizeof(tl_i_edited_layer), NULL);
}

bool tl_i_remember_object(tl_level *level, uint32_t position) {
    const tl_i_memo_key key = {TL_I_MEMO_OBJECT, 0, (int32_t)position, 0};
    const bool toggled = tl_i_is_toggled(level, position);
    return remember_value(level, &key, &toggled, sizeof toggled, NULL);
}
