#include "usage.h"

#include "support/table.h"

tile_ref tile_of_gid(const map *owner, uint32_t gid) {
    gid &= TL_GID_MASK;
    const tileset_use *use = gid ? find_tileset(owner, gid) : NULL;
    return use ? (tile_ref){use->tileset, gid - use->first_gid} : (tile_ref){0};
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
    for (size_t i = 0; i < holder->gids.count; i++)
        visit_with_frames(tile_of_gid(owner, holder->gids.items[i]), visit, context);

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
