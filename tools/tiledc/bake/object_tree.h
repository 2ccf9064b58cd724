/* The tree through which drawing finds the tile objects in view. */
#ifndef TILEDC_OBJECT_TREE_H
#define TILEDC_OBJECT_TREE_H

#include "document.h"

#include "shared.h"

object_node_array build_object_tree(const tl_level *level, const tl_layer_record *holder);

#endif
