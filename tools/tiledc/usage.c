/* Walks the document for the tiles and images that it uses. Several stages ask. */
#include "usage.h"

#include "support/table.h"

tile_ref tile_of_gid(const map *owner, uint32_t gid) {
    return next_tile(&(gid_walk){.owner = owner}, gid);
}

tile_ref next_tile(gid_walk *walk, uint32_t gid) {
    gid &= TL_GID_MASK;
    if (gid >= walk->first_gid && gid < walk->end_gid)
        return (tile_ref){walk->tileset, gid - walk->first_gid};
    const map *owner = walk->owner;
    const tileset_use *use = gid ? find_tileset(owner, gid) : NULL;
    if (!use)
        return (tile_ref){0};
    walk->tileset = use->tileset;
    walk->first_gid = use->first_gid;
    walk->end_gid = use == ARRAY_LAST(owner->by_gid) ? UINT32_MAX : use[1].first_gid;
    return (tile_ref){use->tileset, gid - use->first_gid};
}

tile_ref tile_of_object(const map *owner, const object *item) {
    if (item->tileset && !(item->gid & TL_GID_MASK))
        return (tile_ref){item->tileset, item->tile_id};
    return tile_of_gid(owner, item->gid);
}

void visit_with_frames(tile_ref used, tile_visitor *visit, void *context) {
    if (!used.tileset)
        return;
    visit(context, used);
    const tile *described = find_tile(used.tileset, used.id);
    for (size_t i = 0; described && i < described->frames.count; i++)
        visit(context, (tile_ref){used.tileset, described->frames.items[i].id});
}

void visit_tiles(const map *owner, const layer *holder, tile_visitor *visit, void *context) {
    gid_walk walk = {.owner = owner};
    for (size_t i = 0; i < holder->gids.count; i++)
        visit_with_frames(next_tile(&walk, holder->gids.items[i]), visit, context);

    table seen = {0};
    for (size_t i = 0; i < holder->objects.count; i++) {
        const tile_ref used = tile_of_object(owner, &holder->objects.items[i]);
        if (!used.tileset)
            continue;
        const uint32_t key[] = {used.tileset->index, used.id};
        bool is_new;
        table_put(&seen, key, sizeof key, &is_new);
        if (is_new)
            visit_with_frames(used, visit, context);
    }
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

uint64_t tile_id_limit(const tileset *set) {
    const uint64_t described = set->tiles.count ? (uint64_t)ARRAY_LAST(set->tiles)->id + 1 : 1;
    return larger(set->sheet_count, described);
}

uint64_t first_free_gid(const map *owner) {
    uint64_t next = 1;
    for (size_t i = 0; i < owner->by_gid.count; i++) {
        const tileset_use *use = &owner->by_gid.items[i];
        next = larger(next, use->first_gid + tile_id_limit(use->tileset));
    }
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *holder = &owner->layers.items[i];
        for (size_t j = 0; j < holder->gids.count; j++)
            next = larger(next, (holder->gids.items[j] & TL_GID_MASK) + 1);
        for (size_t j = 0; j < holder->objects.count; j++)
            next = larger(next, (holder->objects.items[j].gid & TL_GID_MASK) + 1);
    }
    return next;
}

static void add_image_use(image_use_array *uses, image_use use) {
    if (use.image && (use.image->file.path || use.image->embedded.count))
        ARRAY_ADD(*uses, use);
}

image_use_array list_image_uses(const document *doc) {
    image_use_array uses = {0};
    for (size_t i = 0; i < doc->tilesets.count; i++) {
        const tileset *set = doc->tilesets.items[i];
        const bool drawn = !(set->flags & TL_TILESET_NO_DRAW);
        add_image_use(&uses, (image_use){set->image, set, set->name, drawn, NULL, NULL});
        for (size_t j = 0; !set->image && j < set->tiles.count; j++) {
            const tile *member = &set->tiles.items[j];
            add_image_use(&uses, (image_use){member->image, set, set->name, drawn, member, NULL});
        }
    }
    for (size_t i = 0; i < doc->maps.count; i++) {
        const map *owner = doc->maps.items[i];
        for (size_t j = 0; j < owner->image_layers.count; j++) {
            const layer *holder = owner->image_layers.items[j];
            const bool drawn = !(holder->flags & TL_LAYER_NO_DRAW);
            add_image_use(&uses,
                          (image_use){holder->image, NULL, holder->name, drawn, NULL, holder});
        }
    }
    return uses;
}
