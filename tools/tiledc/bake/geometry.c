/* Measures each map with the runtime's own geometry: its bounds, how far its tiles reach beyond
 * their cells, and where its objects lie. Drawing and finding use these to skip what is far. */
#include "bake/object_tree.h"
#include "bake/search_tree.h"
#include "stages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "usage.h"

#include <string.h>

static void close_level(void *level) {
    tl_close(level);
}

static bool is_still_on_sheet(tile_ref used) {
    if (!used.tileset || used.id >= used.tileset->art.count)
        return false;
    const tile *described = find_tile(used.tileset, used.id);
    return !described || !described->frames.count;
}

/* The still tiles of one sheet, under the same flips, all lie alike in their cells. So once one
 * with pixels is measured, the others add nothing. The gids are sorted, so they come together. */
static void measure_tiles(const tl_level *level, const map *owner, tl_layer_record record,
                          layer *target) {
    const tileset *measured = NULL;
    uint32_t measured_flips = 0;
    gid_walk walk = {.owner = owner};
    record.flags |= TL_LAYER_ON_GRID; /* until a tile is not */
    for (size_t i = 0; i < target->gids.count; i++) {
        const uint32_t gid = target->gids.items[i], flips = gid & ~TL_GID_MASK;
        const tile_ref used = next_tile(&walk, gid);
        const bool is_plain = is_still_on_sheet(used);
        if (is_plain && used.tileset == measured && flips == measured_flips)
            continue;
        tl_i_admit_gid(level, &record, gid);
        if (is_plain && (used.tileset->art.items[used.id] & TL_ART_KIND) == TL_ART_SPRITE) {
            measured = used.tileset;
            measured_flips = flips;
        }
    }
    target->flags = record.flags;
    memcpy(target->reach, record.reach, sizeof target->reach);
}

static void measure_map(const tl_file *draft, uint32_t index, map *owner) {
    tl_level *level = tl_i_open_map(draft, index, NULL);
    if (!level)
        fail_for_memory();
    cleanup *closing = add_cleanup(close_level, level);
    const tl_span layers = TL_RECORD(draft, maps, index)->layers;
    for (uint32_t i = 0; i < layers.count; i++) {
        const tl_layer_record *record = TL_RECORD(draft, layers, layers.first + i);
        layer *target = &owner->layers.items[i];
        if (target->kind == TL_TILE_LAYER)
            measure_tiles(level, owner, *record, target);
        else if (target->kind == TL_OBJECT_LAYER && !(target->flags & TL_LAYER_NO_DRAW))
            build_object_tree(level, record, target);
        if (target->kind == TL_OBJECT_LAYER)
            target->search_tree = build_search_tree(level, record);
    }
    owner->bounds = tl_bounds(level);
    run_cleanup(closing);
}

typedef struct measuring {
    const document *doc;
    const tl_file *draft;
} measuring;

static void measure_task(void *context, size_t index) {
    const measuring *work = context;
    measure_map(work->draft, (uint32_t)index, work->doc->maps.items[index]);
}

void bake_geometry(document *doc, const tl_file *draft) {
    parallel_for(NULL, doc->maps.count, measure_task, &(measuring){doc, draft});
}
