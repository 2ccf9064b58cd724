/* Snapshots, as a tree of differences that is turned so that its root is always the level. */
#include "internal.h"

#include <string.h>

enum { SNAPSHOT_INDEX_BITS = 24 }; /* the rest of a handle tells it from others in that place */

static uint32_t version_of(const tl_level *level, tl_snapshot snapshot) {
    const uint32_t index = (uint32_t)snapshot % (1u << SNAPSHOT_INDEX_BITS);
    const tl_i_edits *edits = level ? tl_i_edits_of(level) : NULL;
    return edits && index < edits->version_capacity && edits->versions[index].handle == snapshot
               ? index
               : 0;
}

static void attach_version(tl_i_version *versions, uint32_t index, uint32_t parent) {
    versions[index].parent = parent;
    versions[parent].children ^= index;
    versions[parent].child_count++;
}

static uint32_t detach_version(tl_i_version *versions, uint32_t index) {
    const uint32_t parent = versions[index].parent;
    versions[parent].children ^= index;
    versions[parent].child_count--;
    return parent;
}

static void free_version(tl_i_edits *edits, uint32_t index) {
    edits->versions[index].parent = edits->free_version;
    edits->free_version = index;
}

static bool add_versions(tl_level *level) {
    tl_i_edits *edits = tl_i_edits_of(level);
    const uint32_t before = edits->version_capacity;
    void *versions = before < 1u << (SNAPSHOT_INDEX_BITS - 1)
                         ? tl_i_grow(level, edits->versions, &edits->version_capacity, before + 8,
                                     sizeof *edits->versions)
                         : NULL;
    if (!versions)
        return false;
    edits->versions = (tl_i_version *)versions;
    for (uint32_t index = edits->version_capacity - 1; index && index >= before; index--)
        free_version(edits, index);
    return true;
}

tl_snapshot tl_take_snapshot(tl_level *level) {
    if (!tl_i_begin_edits(level))
        return 0;
    tl_i_edits *edits = tl_i_edits_of(level);
    if (!edits->free_version && !add_versions(level))
        return 0;
    tl_i_version *versions = edits->versions;
    const uint32_t index = edits->free_version, latest = versions[0].children;
    edits->free_version = versions[index].parent;
    if (latest) {
        detach_version(versions, latest);
        attach_version(versions, latest, index);
    }
    attach_version(versions, index, 0);
    versions[index].layer_count = level->layer_count;
    versions[index].handle = ++edits->serial << SNAPSHOT_INDEX_BITS | index;
    return versions[index].handle;
}

static tl_i_edited_chunk *memo_chunk(const tl_level *level, const tl_i_memo *memo) {
    return tl_i_find_chunk(level, memo->key.layer, memo->key.x, memo->key.y);
}

/* Puts a memo in a tree, or frees it if the tree is NULL or has one with its key. */
static void move_memo(tl_level *level, tl_i_memo *memo, tl_i_memo **tree) {
    tl_i_memo **link = tree ? tl_i_memo_link(tree, &memo->key) : NULL;
    if (link && !*link) {
        *link = memo;
        return;
    }
    if (memo->key.kind == TL_I_MEMO_CHUNK)
        tl_i_pin_chunk(level, memo_chunk(level, memo), false);
    tl_i_discard(level, memo);
}

/* Frees a dropped version that no longer joins several others, and then perhaps its parent. */
static void prune_version(tl_level *level, uint32_t index) {
    tl_i_edits *edits = tl_i_edits_of(level);
    tl_i_version *versions = edits->versions;
    while (index && !versions[index].handle && versions[index].child_count < 2) {
        const uint32_t child = versions[index].children, parent = detach_version(versions, index);
        while (versions[index].memos)
            move_memo(level, tl_i_take_memo(&versions[index].memos),
                      child ? &versions[child].memos : NULL);
        if (child) {
            detach_version(versions, child);
            attach_version(versions, child, parent);
        }
        free_version(edits, index);
        index = parent;
    }
    tl_i_sweep_chunks(level);
}

void tl_drop_snapshot(tl_level *level, tl_snapshot snapshot) {
    const uint32_t index = version_of(level, snapshot);
    if (index) {
        tl_i_edits_of(level)->versions[index].handle = 0;
        prune_version(level, index);
    }
}

static void swap_layer(tl_level *level, tl_layer layer, tl_i_edited_layer *kept) {
    tl_i_edited_layer *live = &level->overlay->layers[layer - 1];
    const tl_i_edited_layer before = *live;
    live->record = kept->record;
    live->name = kept->name;
    *kept = before;

    uint32_t looks[2][TL_I_LOOK_WORDS];
    tl_i_get_look(&before.record, looks[0]);
    tl_i_get_look(&live->record, looks[1]);
    if (before.name != live->name || (before.record.flags ^ live->record.flags) & TL_LAYER_Y_SORT)
        tl_i_post_all(level);
    else if (memcmp(looks[0], looks[1], sizeof *looks) != 0)
        tl_i_post_layer(level, layer);
}

static void swap_memo(tl_level *level, tl_i_memo *memo) {
    void *value = memo + 1;
    if (memo->key.kind == TL_I_MEMO_CHUNK) {
        tl_i_extent changed = {0, 0, 0, 0};
        tl_i_swap_cells(level, memo->key.layer, memo_chunk(level, memo), 0, TL_CHUNK_CELLS,
                        (uint32_t *)value, &changed);
        tl_i_post_cells(level, memo->key.layer, &changed);
    } else if (memo->key.kind == TL_I_MEMO_LAYER) {
        swap_layer(level, memo->key.layer, (tl_i_edited_layer *)value);
    } else if (*(bool *)value != tl_i_is_toggled(level, (uint32_t)memo->key.x)) {
        *(bool *)value = !*(bool *)value;
        tl_i_toggle_object(level, (uint32_t)memo->key.x);
    }
}

/* Makes the level equal to a version, from its parent. `undo` receives the way back. */
static void enter_version(tl_level *level, tl_i_version *version, tl_i_memo **undo) {
    while (version->memos) {
        tl_i_memo *memo = tl_i_take_memo(&version->memos);
        swap_memo(level, memo);
        move_memo(level, memo, undo);
    }
}

bool tl_restore_snapshot(tl_level *level, tl_snapshot snapshot) {
    const uint32_t target = version_of(level, snapshot);
    if (!target)
        return false;
    tl_i_version *versions = tl_i_edits_of(level)->versions;

    /* Turn the links between the level and the target around, so that they lead to the target. */
    uint32_t latest = 0;
    for (uint32_t index = target; index;) {
        const uint32_t parent = detach_version(versions, index);
        attach_version(versions, index, latest);
        latest = index;
        index = parent;
    }
    level->overlay->feed.must_not_allocate = true;
    enter_version(level, &versions[latest], NULL);
    for (uint32_t index = latest; index != target; index = versions[index].parent)
        enter_version(level, &versions[versions[index].parent], &versions[index].memos);
    level->overlay->feed.must_not_allocate = false;

    if (level->layer_count != versions[target].layer_count)
        tl_i_post_all(level);
    level->layer_count = versions[target].layer_count;
    tl_i_forget_admitted(level);
    prune_version(level, latest);
    return true;
}
