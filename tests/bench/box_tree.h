/* Box2D's b2DynamicTree, version 2.4 or 3.1, used as Box2D's own broad phase uses it. */
#ifndef TESTS_BOX_TREE_H
#define TESTS_BOX_TREE_H

#include "tiledc/level.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct box_tree box_tree;

const char *box_tree_name(void);

/* Boxes are in pixels, and are known by their positions in `boxes`. */
box_tree *box_tree_create(const tl_box *boxes, uint32_t count);
void box_tree_destroy(box_tree *tree);
void box_tree_move(box_tree *tree, uint32_t index, const tl_box *box, tl_point step);

/* Stores the candidates as the tree gives them: unsorted, and with no exact test. */
uint32_t box_tree_query(const box_tree *tree, const tl_box *box, uint32_t *found);

#ifdef __cplusplus
}
#endif
#endif
