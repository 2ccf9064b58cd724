/* Measures each map with the runtime's own geometry: its bounds, how far its tiles reach beyond
 * their cells, and where its tile objects lie. Drawing uses these to skip what is out of view. */
#include "bake/object_tree.h"
#include "stages.h"
#include "support/memory.h"

#include <string.h>

static void close_level(void *level) {
    tl_close(level);
}

static void measure_tiles(const tl_level *level, tl_layer_record record, layer *target) {
    for (size_t i = 0; i < target->gids.count; i++)
        tl_i_admit_gid(level, &record, target->gids.items[i]);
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
            measure_tiles(level, *record, target);
        else if (target->kind == TL_OBJECT_LAYER && !(target->flags & TL_LAYER_NO_DRAW))
            target->object_tree = build_object_tree(level, record);
    }
    owner->bounds = tl_bounds(level);
    run_cleanup(closing);
}

void bake_geometry(document *doc, const tl_file *draft) {
    for (uint32_t i = 0; i < doc->maps.count; i++)
        measure_map(draft, i, doc->maps.items[i]);
}
