/* Parts of a layer that the library works out from others, as an autolayer does its picture.
 *
 * Saves leave them out. Snapshots hold them and their marks like any edit. Loading and reverting
 * take both away, and the missing mark tells whoever derived them to start again. */
#ifndef TL_EDIT_DERIVED_H
#define TL_EDIT_DERIVED_H

#include "../level/internal.h"

enum {
    TL_I_DERIVED_CELLS = 1,
    TL_I_DERIVED_OFFSET = 2,
    TL_I_DERIVED_VISIBILITY = 4,
    TL_I_DERIVED_LAYER = 8 /* the layer itself was added only to hold such cells */
};

/* Adds marks to one of the level's layers. False for want of memory. */
bool tl_i_mark_derived(tl_level *level, tl_layer layer, uint32_t parts);

static inline bool tl_i_is_derived(const tl_level *level, tl_layer layer, uint32_t part) {
    return level->overlay && layer - 1 < level->layer_count &&
           level->overlay->layers[layer - 1].derived & part;
}

#endif
