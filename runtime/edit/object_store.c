/* Keeps the entries of changed objects, which object_store.h describes. */
#include "object_store.h"

#include <stddef.h>
#include <string.h>

enum { STORE_FIRST_BUCKET_BITS = 4, STORE_MOST_ENTRIES = 1 << 23 };

static bool is_spawned_entry(const tl_i_object_entry *entry) {
    return entry->index >= TL_I_FIRST_SPAWNED;
}

/* ---- Reading ---- */

static const tl_i_object_state *stored_state(const tl_level *level, uint32_t index) {
    if (!tl_i_object_is_changed(level, index))
        return NULL;
    const uint32_t id =
        index >= TL_I_FIRST_SPAWNED ? index : TL_RECORD(level->file, objects, index)->id;
    const tl_i_object_entry *entry = tl_i_find_entry(tl_i_store_of(level), id);
    return entry && entry->index == index ? &entry->state : NULL;
}

/* Only in a damaged file can an id lead to an object that is not in one of the map's layers. */
static bool is_editable_object(const tl_level *level, uint32_t index, uint32_t id) {
    const tl_object_record *record = TL_RECORD(level->file, objects, index);
    return index - level->map.objects.first < level->map.objects.count && record->id == id &&
           record->layer - 1 < level->map.layers.count;
}

uint32_t tl_i_compiled_index(const tl_level *level, uint32_t id) {
    const uint32_t index = tl_i_look_up(level->file, level->map.object_ids, NULL, id) - 1;
    return is_editable_object(level, index, id) ? index : TL_I_NONE;
}

uint32_t tl_i_read_object(const tl_level *level, uint32_t id, tl_i_object_state *state) {
    if (!level)
        return TL_I_NONE;
    const tl_i_object_store *store = tl_i_store_of(level);
    const tl_i_object_entry *entry = store ? tl_i_find_entry(store, id) : NULL;
    const uint32_t index = entry ? entry->index : tl_i_compiled_index(level, id);
    if (entry)
        *state = entry->state;
    else
        tl_i_compiled_object(level->file, index, state);
    return state->exists ? index : TL_I_NONE;
}

/* Names are compared by address. Equal ones that differ so are both of spawned objects. */
bool tl_i_same_object_state(const tl_i_object_state *a, const tl_i_object_state *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and bits are meant */
    return memcmp(&a->record, &b->record, sizeof a->record) == 0 && a->origin == b->origin &&
           a->file == b->file && a->name == b->name && a->class_name == b->class_name &&
           a->props == b->props && a->start == b->start &&
           memcmp(&a->tint, &b->tint, sizeof a->tint) == 0 && a->stretch_x == b->stretch_x &&
           a->stretch_y == b->stretch_y && a->exists == b->exists &&
           a->has_own_time == b->has_own_time && a->solid == b->solid &&
           a->solid_is_set == b->solid_is_set;
}

/* What an object is before any edit. A spawned one, whose index is not in OBJS, does not exist. */
static void unedited_object(const tl_level *level, uint32_t index, tl_i_object_state *state) {
    tl_i_compiled_object(level->file, index, state);
}

void tl_i_removed_object(const tl_level *level, uint32_t index, tl_i_object_state *state) {
    unedited_object(level, index, state);
    state->exists = false;
}

/* ---- Writing ---- */

static bool is_listed_entry(const tl_i_object_entry *entry) {
    return is_spawned_entry(entry) == entry->state.exists;
}

static void mark_entry(tl_level *level, tl_i_object_entry *entry, bool changed) {
    tl_i_object_trees *trees = &level->overlay->trees;
    if (entry->changed == changed)
        return;
    entry->changed = changed;
    tl_i_layer_trees *layer = &trees->layers[entry->state.record.layer];
    layer->changed_count = changed ? layer->changed_count + 1 : layer->changed_count - 1;
    if (is_spawned_entry(entry))
        return;
    layer->superseded_count = changed ? layer->superseded_count + 1 : layer->superseded_count - 1;
    const uint32_t bit = entry->index - level->map.objects.first;
    trees->changed[bit / 8] ^= (uint8_t)(1 << bit % 8);
}

static bool has_same_listing(const tl_i_object_state *a, const tl_i_object_state *b) {
    return a->exists == b->exists && a->record.layer == b->record.layer && a->name == b->name &&
           a->class_name == b->class_name;
}

/* Whether tl_i_measure_object() gives the same for both. */
static bool has_same_reach(const tl_i_object_state *a, const tl_i_object_state *b) {
    return a->origin == b->origin && a->file == b->file && a->record.shape == b->record.shape &&
           a->record.gid == b->record.gid && a->record.width == b->record.width &&
           a->record.height == b->record.height && a->record.rotation == b->record.rotation &&
           a->stretch_x == b->stretch_x && a->stretch_y == b->stretch_y;
}

/* Brings the marks, lists and trees along. The caller sees to the references to `props`. */
static void replace_state(tl_level *level, tl_i_object_entry *entry,
                          const tl_i_object_state *state) {
    if (tl_i_same_object_state(&entry->state, state))
        return;
    tl_i_object_store *store = tl_i_store_of(level);
    tl_i_object_state unedited;
    unedited_object(level, entry->index, &unedited);
    const bool changed = !tl_i_same_object_state(state, &unedited);
    const bool relisted = !has_same_listing(&entry->state, state);
    const bool stays_in_tree =
        entry->leaf && changed && !relisted && has_same_reach(&entry->state, state);
    const tl_layer old_layer = entry->state.exists ? entry->state.record.layer : 0;
    const tl_layer new_layer = state->exists ? state->record.layer : 0;

    const tl_i_tree_box was = tl_i_entry_box(level, entry), nowhere = TL_I_NO_TREE_BOX;

    if (entry->leaf && !stays_in_tree)
        tl_i_remove_from_tree(level, entry);
    if (relisted && is_listed_entry(entry))
        tl_i_unlist_entry(store, tl_i_entry_number(store, entry));
    mark_entry(level, entry, false);
    entry->state = *state;
    mark_entry(level, entry, changed);
    if (relisted && is_listed_entry(entry))
        tl_i_list_entry(store, tl_i_entry_number(store, entry));
    if (stays_in_tree)
        tl_i_move_in_tree(level, entry);
    else if (changed && state->exists)
        tl_i_add_to_tree(level, entry);

    tl_i_post_object(level, old_layer, entry->id, &was);
    if (new_layer != old_layer)
        tl_i_post_object(level, new_layer, entry->id, &nowhere);
}

void tl_i_write_object(tl_level *level, tl_i_object_entry *entry, const tl_i_object_state *state) {
    tl_i_prop_edits *before = entry->state.props;
    tl_i_retain_props(state->props);
    replace_state(level, entry, state);
    tl_i_release_props(level, before);
}

/* Frees the entry of a spawned object that neither the level nor any snapshot has. */
static void free_if_unused(tl_i_object_store *store, tl_i_object_entry *entry) {
    if (!is_spawned_entry(entry) || entry->state.exists || entry->pins)
        return;
    TL_I_ASSERT(!entry->changed && !entry->leaf && !entry->state.props);
    const uint32_t number = tl_i_entry_number(store, entry);
    uint32_t *link = tl_i_bucket_of(store, entry->id);
    while (*link != number)
        link = &store->entries[*link].next;
    *link = entry->next;
    memset(entry, 0, sizeof *entry);
    entry->next = store->first_free_entry;
    store->first_free_entry = number;
}

/* A free entry is zeroed, and so has no file. */
static bool is_free_entry(const tl_i_object_entry *entry) {
    return !entry->state.file;
}

/* ---- What snapshots, reverting and closing ask of the store ---- */

static void swap_kept_object(tl_level *level, uint32_t number, tl_i_object_state *kept) {
    tl_i_object_entry *entry = &tl_i_store_of(level)->entries[number];
    const tl_i_object_state before = entry->state;
    replace_state(level, entry, kept);
    *kept = before;
}

static void unpin_object(tl_level *level, uint32_t number) {
    tl_i_object_store *store = tl_i_store_of(level);
    TL_I_ASSERT(store->entries[number].pins > 0);
    store->entries[number].pins--;
    free_if_unused(store, &store->entries[number]);
}

bool tl_i_remember_entry(tl_level *level, tl_i_object_entry *entry) {
    return !tl_i_edits_of(level)->versions ||
           tl_i_remember_object(level, tl_i_entry_number(tl_i_store_of(level), entry),
                                &entry->state, &entry->pins);
}

static bool revert_objects(tl_level *level, bool writing) {
    const tl_i_object_store *store = tl_i_store_of(level);
    for (uint32_t number = 1; number <= store->entry_count; number++) {
        tl_i_object_entry *entry = &store->entries[number];
        if (!entry->changed)
            continue;
        if (!tl_i_remember_entry(level, entry))
            return false;
        if (writing) {
            tl_i_object_state unedited;
            unedited_object(level, entry->index, &unedited);
            tl_i_write_object(level, entry, &unedited);
            mark_entry(level, entry, false); /* one that had moved back was the file's already */
            if (entry->leaf)
                tl_i_remove_from_tree(level, entry);
        }
    }
    return true;
}

static void sweep_objects(tl_level *level) {
    tl_i_object_store *store = tl_i_store_of(level);
    for (uint32_t number = 1; number <= store->entry_count; number++)
        free_if_unused(store, &store->entries[number]);
}

static void release_store(tl_level *level) {
    tl_i_object_store *store = tl_i_store_of(level);
    const tl_i_object_trees *trees = &level->overlay->trees;
    for (uint32_t number = 1; number <= store->entry_count; number++)
        tl_i_release_props(level, store->entries[number].state.props);
    tl_i_discard(level, trees->nodes);
    tl_i_discard(level, trees->layers);
    tl_i_discard(level, trees->changed);
    tl_i_discard(level, store->node_links);
    tl_i_discard(level, store->list_links);
    tl_i_discard(level, store->entries);
    tl_i_discard(level, store->buckets);
    tl_i_discard(level, store);
}

/* ---- Preparing ---- */

static bool rehash_entries(const tl_level *level, tl_i_object_store *store, uint32_t bits) {
    uint32_t *buckets =
        (uint32_t *)tl_i_allocate(&level->file->allocator, sizeof *buckets << bits, NULL);
    if (!buckets)
        return false;
    tl_i_discard(level, store->buckets);
    store->buckets = buckets;
    store->bucket_bits = bits;
    for (uint32_t number = 1; number <= store->entry_count; number++) {
        tl_i_object_entry *entry = &store->entries[number];
        TL_I_ASSERT(!is_free_entry(entry)); /* the store grows only when none is */
        uint32_t *bucket = tl_i_bucket_of(store, entry->id);
        entry->next = *bucket;
        *bucket = number;
    }
    return true;
}

static bool create_store(tl_level *level) {
    static const tl_i_object_hooks hooks = {stored_state, tl_i_recount_list, tl_i_list_member,
                                            tl_i_first_named, tl_i_visit_in_order};
    static const tl_i_object_keeper keeper = {swap_kept_object, unpin_object, revert_objects,
                                              sweep_objects, release_store};
    const tl_allocator *allocator = &level->file->allocator;
    tl_i_object_store *store = (tl_i_object_store *)tl_i_allocate(allocator, sizeof *store, NULL);
    uint8_t *changed = (uint8_t *)tl_i_allocate(allocator, level->map.objects.count / 8 + 1, NULL);
    if (!store || !changed || !rehash_entries(level, store, STORE_FIRST_BUCKET_BITS)) {
        tl_i_discard(level, store);
        tl_i_discard(level, changed);
        return false;
    }
    const tl_i_grid grid = tl_i_grid_of(level, 0);
    store->projection = tl_i_object_projection(&grid);
    store->unprojection = tl_i_invert(&store->projection);
    tl_i_edits *edits = tl_i_edits_of(level);
    edits->objects = store;
    edits->object_keeper = &keeper;
    edits->overlay.object_hooks = &hooks;
    edits->overlay.trees.changed = changed;
    return true;
}

static bool add_free_entry(tl_level *level, tl_i_object_store *store) {
    const uint32_t count = store->entry_count + 1;
    if (count > STORE_MOST_ENTRIES)
        return false;
    void *entries =
        tl_i_grow(level, store->entries, &store->entry_capacity, count + 1, sizeof *store->entries);
    if (!entries)
        return false;
    store->entries = (tl_i_object_entry *)entries;
    void *links = tl_i_grow(level, store->list_links, &store->list_links_capacity, count + 1,
                            sizeof *store->list_links);
    if (!links)
        return false;
    store->list_links = (tl_i_list_links *)links;
    const bool crowded = count > 1u << (store->bucket_bits - 1);
    if (crowded && !rehash_entries(level, store, store->bucket_bits + 1))
        return false;
    store->first_free_entry = store->entry_count = count;
    tl_i_edits_of(level)->object_total = count;
    return true;
}

static tl_i_object_entry *take_free_entry(const tl_level *level, uint32_t index, uint32_t id) {
    tl_i_object_store *store = tl_i_store_of(level);
    const uint32_t number = store->first_free_entry;
    tl_i_object_entry *entry = &store->entries[number];
    uint32_t *bucket = tl_i_bucket_of(store, id);
    store->first_free_entry = entry->next;
    entry->id = id;
    entry->index = index;
    entry->next = *bucket;
    *bucket = number;
    unedited_object(level, index, &entry->state);
    return entry;
}

tl_i_object_entry *tl_i_prepare_object(tl_level *level, uint32_t index, uint32_t id,
                                       tl_layer layer) {
    if (!tl_i_begin_edits(level) || (!tl_i_store_of(level) && !create_store(level)))
        return NULL;
    tl_i_object_store *store = tl_i_store_of(level);
    tl_i_object_entry *entry = tl_i_find_entry(store, id);
    if (!entry && !store->first_free_entry && !add_free_entry(level, store))
        return NULL;
    if (!tl_i_reserve_trees(level, store->entry_count, layer))
        return NULL;
    if (!entry)
        entry = take_free_entry(level, index, id);
    TL_I_ASSERT(entry->index == index);
    return tl_i_remember_entry(level, entry) ? entry : NULL;
}

bool tl_i_change_object(tl_level *level, uint32_t index, const tl_i_object_state *state) {
    tl_i_object_state scratch;
    const tl_i_object_state *before = tl_i_object(level, index, &scratch);
    if (tl_i_same_object_state(before, state))
        return true;
    const tl_object_record *record = state->exists ? &state->record : &before->record;
    tl_i_object_entry *entry = tl_i_prepare_object(level, index, record->id, record->layer);
    if (!entry)
        return false;
    tl_i_write_object(level, entry, state);
    free_if_unused(tl_i_store_of(level), entry);
    return true;
}
