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

bool tl_i_remember(tl_level *level, tl_i_memo_kind kind, tl_layer layer, int32_t x, int32_t y) {
    if (!tl_i_is_remembering(level))
        return true;
    tl_i_version *versions = tl_i_edits_of(level)->versions;
    const tl_i_memo_key key = {kind, layer, x, y};
    tl_i_memo **link = tl_i_memo_link(&versions[versions[0].children].memos, &key);
    if (*link)
        return true;

    const bool toggled = kind == TL_I_MEMO_OBJECT && tl_i_is_toggled(level, (uint32_t)x);
    const void *value = &toggled;
    size_t size = sizeof toggled;
    tl_i_edited_chunk *chunk = NULL;
    if (kind == TL_I_MEMO_LAYER) {
        value = &level->overlay->layers[layer - 1];
        size = sizeof(tl_i_edited_layer);
    } else if (kind == TL_I_MEMO_CHUNK) {
        chunk = tl_i_find_chunk(level, layer, x, y);
        value = chunk->gids;
        size = TL_CHUNK_CELLS * sizeof *chunk->gids;
    }
    tl_i_memo *memo = (tl_i_memo *)tl_i_resize(&level->file->allocator, NULL, sizeof *memo + size);
    if (!memo)
        return false;
    memo->branches[0] = memo->branches[1] = NULL;
    memo->key = key;
    memcpy(memo + 1, value, size);
    *link = memo;
    if (chunk)
        tl_i_pin_chunk(level, chunk, true);
    return true;
}
