/* The tree through which a game finds a layer's objects by place. */
#ifndef TILEDC_SEARCH_TREE_H
#define TILEDC_SEARCH_TREE_H

#include "document.h"

#include "shared.h"

/* Empty for a layer that needs none. */
tree_node_array build_search_tree(const tl_level *level, const tl_layer_record *holder);

#endif
