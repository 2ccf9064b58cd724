/* The tree through which drawing finds the tile objects in view. */
#ifndef TILEDC_OBJECT_TREE_H
#define TILEDC_OBJECT_TREE_H

#include "document.h"

#include "shared.h"

/* Sets the target's `object_tree`, and the flags that describe its tile objects. */
void build_object_tree(const tl_level *level, const tl_layer_record *holder, layer *target);

#endif
