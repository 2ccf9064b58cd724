/* Takes, restores and drops snapshots. Read versions.h first: it explains the tree. */
#include "versions.h"

/* A handle is a serial number above its version's index. The serial tells it from earlier handles
 * with that index, and from other levels' handles, since each level counts on from its own tag. */
enum { SNAPSHOT_INDEX_BITS = 24 };

/* Gives TL_I_ROOT_VERSION for a handle that is void, or not this level's. */
static uint32_t version_of(const tl_level *level, tl_snapshot snapshot) {
    const uint32_t index = (uint32_t)snapshot % (1u << SNAPSHOT_INDEX_BITS);
    const tl_i_edits *edits = level ? tl_i_edits_of(level) : NULL;
    if (edits && index < edits->version_capacity && edits->versions[index].handle == snapshot)
        return index;
    return TL_I_ROOT_VERSION;
}

static void attach_version(tl_i_version *versions, uint32_t index, uint32_t parent) {
    versions[index].parent = parent;
    versions[parent].children_xor ^= index;
    versions[parent].child_count++;
}

/* Gives the parent that it had. */
static uint32_t detach_version(tl_i_version *versions, uint32_t index) {
    const uint32_t parent = versions[index].parent;
    TL_I_ASSERT(index != TL_I_ROOT_VERSION && versions[parent].child_count);
    versions[parent].children_xor ^= index;
    versions[parent].child_count--;
    return parent;
}

static void move_version(tl_i_version *versions, uint32_t index, uint32_t parent) {
    detach_version(versions, index);
    attach_version(versions, index, parent);
}

static void free_version(tl_i_edits *edits, uint32_t index) {
    tl_i_version *version = &edits->versions[index];
    TL_I_ASSERT(!version->handle && !version->child_count && !version->differences.count);
    version->parent = edits->first_free_version;
    edits->first_free_version = index;
}

/* ---- Taking ---- */

static bool add_free_versions(tl_level *level) {
    tl_i_edits *edits = tl_i_edits_of(level);
    const uint32_t before = edits->version_capacity;
    if (before >= 1u << (SNAPSHOT_INDEX_BITS - 1)) /* growing could pass what a handle can hold */
        return false;
    void *versions = tl_i_grow(level, edits->versions, &edits->version_capacity, before + 8,
                               sizeof *edits->versions);
    if (!versions)
        return false;
    edits->versions = (tl_i_version *)versions;
    if (!before)
        edits->last_serial = tl_i_new_level_tag(level);
    for (uint32_t i = edits->version_capacity - 1; i != TL_I_ROOT_VERSION && i >= before; i--)
        free_version(edits, i);
    return true;
}

tl_snapshot tl_take_snapshot(tl_level *level) {
    if (!tl_i_begin_edits(level))
        return 0;
    tl_i_edits *edits = tl_i_edits_of(level);
    if (!edits->first_free_version && !add_free_versions(level))
        return 0;
    tl_i_version *versions = edits->versions;
    const uint32_t index = edits->first_free_version;
    edits->first_free_version = versions[index].parent;
    if (tl_i_has_snapshots(level))
        move_version(versions, tl_i_only_child(&versions[TL_I_ROOT_VERSION]), index);
    attach_version(versions, index, TL_I_ROOT_VERSION);
    versions[index].layer_count = level->layer_count;
    versions[index].spawned_count = edits->spawned_count;
    versions[index].handle = ++edits->last_serial << SNAPSHOT_INDEX_BITS | index;
    return versions[index].handle;
}

/* ---- Dropping ---- */

/* Frees a dropped version unless it joins several others, and then perhaps its parent likewise. */
static void prune_version(tl_level *level, uint32_t index) {
    tl_i_edits *edits = tl_i_edits_of(level);
    tl_i_version *versions = edits->versions;
    while (index != TL_I_ROOT_VERSION && !versions[index].handle &&
           versions[index].child_count < 2) {
        tl_i_version *dropped = &versions[index];
        const uint32_t parent = detach_version(versions, index);
        if (dropped->child_count) {
            const uint32_t child = tl_i_only_child(dropped);
            tl_i_merge_differences(level, &versions[child].differences, &dropped->differences);
            move_version(versions, child, parent);
        } else {
            tl_i_free_differences(level, &dropped->differences);
        }
        free_version(edits, index);
        index = parent;
    }
    TL_I_ASSERT(versions[TL_I_ROOT_VERSION].child_count <= 1);
    tl_i_sweep_chunks(level);
}

void tl_drop_snapshot(tl_level *level, tl_snapshot snapshot) {
    const uint32_t index = version_of(level, snapshot);
    if (index != TL_I_ROOT_VERSION) {
        tl_i_edits_of(level)->versions[index].handle = 0;
        prune_version(level, index);
    }
}

/* ---- Restoring ----
 *
 * Each swap exchanges a difference's value with the level's, and reports that to the change feed.
 */

static void swap_chunk(tl_level *level, const tl_i_part_key *key, uint32_t *gids) {
    tl_i_edited_chunk *chunk = tl_i_find_chunk(level, key->layer, key->x, key->y);
    TL_I_ASSERT(chunk != NULL); /* the difference pins it */
    tl_i_extent changed = {0, 0, 0, 0};
    tl_i_swap_cells(level, key->layer, chunk, gids, &changed);
    tl_i_post_cells(level, key->layer, &changed);
}

/* The layer's chunks stay, since they have differences of their own. */
static void swap_layer(tl_level *level, tl_layer layer, tl_i_edited_layer *kept) {
    tl_i_edited_layer *live = &level->overlay->layers[layer - 1];
    const tl_i_edited_layer before = *live;
    const bool same_layer = before.name == kept->name && before.record.kind == kept->record.kind &&
                            !((before.record.flags ^ kept->record.flags) & TL_LAYER_Y_SORT);
    tl_i_write_layer_record(level, layer, &kept->record);
    tl_i_write_layer_collision(level, layer, kept->collision);
    tl_i_swap_layer_props(level, layer, kept->props);
    live->name = kept->name;
    live->derived = kept->derived;
    *kept = before;
    if (!same_layer && layer <= level->layer_count)
        tl_i_post_all(level);
}

static void swap_map(tl_level *level, tl_i_prop_edits **kept) {
    *kept = tl_i_swap_layer_props(level, 0, *kept);
}

/* Makes the level, which equals a version's parent, equal to that version. The values that were
 * swapped out go to `way_back`, or are freed if that is NULL. */
static void enter_version(tl_level *level, tl_i_version *version, tl_i_differences *way_back) {
    TL_I_ASSERT(!way_back || !way_back->count);
    while (version->differences.root) {
        tl_i_difference *difference = tl_i_take_difference(&version->differences);
        const tl_i_part_key *key = &difference->key;
        void *value = tl_i_value_of(difference);
        if (key->kind == TL_I_PART_CHUNK)
            swap_chunk(level, key, (uint32_t *)value);
        else if (key->kind == TL_I_PART_LAYER)
            swap_layer(level, key->layer, (tl_i_edited_layer *)value);
        else if (key->kind == TL_I_PART_MAP)
            swap_map(level, (tl_i_prop_edits **)value);
        else
            tl_i_edits_of(level)->object_keeper->swap(level, (uint32_t)key->x,
                                                      (tl_i_object_state *)value);
        if (way_back)
            tl_i_add_difference(way_back, difference);
        else
            tl_i_free_difference(level, difference);
    }
}

/* Reverses the links between the root and `target`, which becomes the root's child. Gives the child
 * that the root had, from which the parents then lead to the target. */
static uint32_t reverse_path_to(tl_i_version *versions, uint32_t target) {
    uint32_t previous = TL_I_ROOT_VERSION;
    for (uint32_t index = target; index != TL_I_ROOT_VERSION;) {
        const uint32_t next = versions[index].parent;
        move_version(versions, index, previous);
        previous = index;
        index = next;
    }
    return previous;
}

bool tl_restore_snapshot(tl_level *level, tl_snapshot snapshot) {
    const uint32_t target = version_of(level, snapshot);
    if (target == TL_I_ROOT_VERSION)
        return false;
    tl_i_version *versions = tl_i_edits_of(level)->versions;
    const uint32_t latest = reverse_path_to(versions, target);

    level->overlay->feed.must_not_allocate = true;
    enter_version(level, &versions[latest], NULL); /* no snapshot holds the edits made since */
    for (uint32_t index = latest; index != target; index = versions[index].parent)
        enter_version(level, &versions[versions[index].parent], &versions[index].differences);
    level->overlay->feed.must_not_allocate = false;

    if (level->layer_count != versions[target].layer_count)
        tl_i_post_all(level);
    level->layer_count = versions[target].layer_count;
    tl_i_edits_of(level)->spawned_count = versions[target].spawned_count;
    tl_i_clear_checked_gids(level);
    prune_version(level, latest); /* it has lost a child to the reversal */
    return true;
}
