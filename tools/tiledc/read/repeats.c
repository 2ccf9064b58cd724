/* A merge of two branches can leave a map that lists one tileset file twice. Tiled takes both
 * ranges of gids to mean the one tileset, which keeps its first place in the list. So one range is
 * chosen, and every gid of the others is moved into it. */
#include "read/reader.h"

#include <string.h>

/* All the listings of one tileset. */
typedef struct listings {
    uint32_t highest_id; /* that the map uses */
    uint32_t first_gid;  /* that it ends up with */
    size_t number;       /* that it ends up with in the map's list, from 1 */
} listings;

typedef struct merger {
    map *owner;
    listings **by_number; /* for each entry of the map's list */
} merger;

typedef void gid_visitor(listings *group, uint32_t id, uint32_t *gid);

static void visit_gid(const merger *work, gid_visitor *visit, uint32_t *gid) {
    const tileset_use *use = find_tileset(work->owner, *gid);
    if (use)
        visit(work->by_number[use->number - 1], (*gid & TL_GID_MASK) - use->first_gid, gid);
}

static void visit_gids(const merger *work, gid_visitor *visit) {
    for (size_t i = 0; i < work->owner->layers.count; i++) {
        const layer *holder = &work->owner->layers.items[i];
        for (size_t j = 0; j < holder->patches.count; j++) {
            const cell_patch *patch = &holder->patches.items[j];
            for (size_t k = 0; k < (size_t)patch->area.width * (size_t)patch->area.height; k++)
                visit_gid(work, visit, &patch->gids[k]);
        }
        for (size_t j = 0; j < holder->objects.count; j++)
            visit_gid(work, visit, &holder->objects.items[j].gid);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a gid_visitor
static void note_id(listings *group, uint32_t id, uint32_t *gid) {
    (void)gid;
    if (id > group->highest_id)
        group->highest_id = id;
}

static void renumber(listings *group, uint32_t id, uint32_t *gid) {
    *gid = (*gid & ~TL_GID_MASK) | (group->first_gid + id);
}

/* Each tileset takes the lowest of its ranges that has room for every tile in use. One has: the
 * range in which the highest was found. */
static void choose_ranges(const merger *work) {
    const tileset_use *uses = work->owner->by_gid.items;
    uint32_t end = TL_GID_MASK + 1;
    for (size_t i = work->owner->by_gid.count; i-- > 0; end = uses[i].first_gid) {
        listings *group = work->by_number[uses[i].number - 1];
        if (!group->first_gid || group->highest_id < end - uses[i].first_gid)
            group->first_gid = uses[i].first_gid;
    }
}

static bool names_tileset_file(const reference *name) {
    return name->kind == FILE_TILESET && !name->embedded;
}

bool lists_a_tileset_twice(const reader *in) {
    table paths = {.borrows_keys = true};
    bool is_new = true;
    for (size_t i = 0; is_new && i < in->references.count; i++) {
        const reference *name = &in->references.items[i];
        if (names_tileset_file(name))
            table_put(&paths, name->path, strlen(name->path), &is_new);
    }
    return !is_new;
}

static listings **group_by_file(const reader *in, size_t count) {
    listings **by_number = allocate(count, sizeof(listings *));
    for (size_t i = 0; i < count; i++)
        by_number[i] = NEW(listings);
    table firsts = {.borrows_keys = true};
    for (size_t i = 0; i < in->references.count; i++) {
        const reference *name = &in->references.items[i];
        if (!names_tileset_file(name))
            continue;
        table_value *first = table_put(&firsts, name->path, strlen(name->path), NULL);
        if (!first->pointer)
            first->pointer = by_number[name->tileset];
        by_number[name->tileset] = first->pointer;
    }
    return by_number;
}

void merge_repeated_tilesets(reader *in, map *owner) {
    const size_t count = owner->tilesets.count;
    const merger work = {owner, group_by_file(in, count)};
    sort_tilesets(owner);
    visit_gids(&work, note_id);
    choose_ranges(&work);
    visit_gids(&work, renumber);

    owner->tilesets.count = 0;
    for (size_t i = 0; i < count; i++) {
        listings *group = work.by_number[i];
        if (group->number)
            continue;
        const tileset_use use = {group->first_gid, owner->tilesets.items[i].tileset, 0};
        ARRAY_ADD(owner->tilesets, use);
        group->number = owner->tilesets.count;
    }
    for (size_t i = 0; i < in->references.count; i++) {
        reference *name = &in->references.items[i];
        if (name->kind == FILE_TILESET)
            name->tileset = work.by_number[name->tileset]->number - 1;
    }
}
