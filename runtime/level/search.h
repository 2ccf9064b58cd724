/* Finds the objects of a layer whose boxes meet a box. Finding, drawing and collision all ask here.
 *
 * Each layer has R-trees with eight children to a node (tl_tree_record). The compiler packs one
 * over the objects as they are in the file. The edit module keeps two more over those that the game
 * has changed or spawned, one for the ordinary and one for the very large, and marks the changed
 * ones so that the packed tree's entries for them are passed over:
 *
 *     file      [ a  b  c  d ]       b was moved, d removed, e spawned
 *     marks          x     x
 *     overlay   [ b  e ]
 *
 * A file from 1.0 has no packed trees, so its objects are tried one by one. */
#ifndef TL_LEVEL_SEARCH_H
#define TL_LEVEL_SEARCH_H

#include "internal.h"

#include <float.h>

typedef struct tl_i_search tl_i_search;

typedef struct tl_i_candidate {
    uint32_t index, id;
    tl_i_tree_box box; /* see tl_i_measure_object() */
    bool changed;      /* as tl_i_object_is_changed() */
    bool fills;        /* it is an upright rectangle, and that is its box */
} tl_i_candidate;

/* Make this the first member of a struct of your own, to give `visit` more to work with. */
struct tl_i_search {
    const tl_level *level;
    tl_layer layer;
    tl_box box; /* in the layer's pixels; it may be a point, and touching it counts */
    void (*visit)(tl_i_search *search, const tl_i_candidate *candidate);
    bool only_changed; /* leave out the objects that are as in the file */
};

/* Visits each object that exists once, in an order that depends on the history of edits. */
void tl_i_search_layer(tl_i_search *search);

/* The same, but it tries those near `center` first, and `visit` may shrink the box as it goes. */
void tl_i_search_layer_from(tl_i_search *search, tl_point center);

/* What the trees hold for an object: a box around its position and its outline and, for a tile,
 * the pictures and collision shapes of all its frames. It is measured from the object's position,
 * in its layer's pixels, so a move leaves it as it is. Gives whether the object fills it. */
bool tl_i_measure_object(const tl_level *level, const tl_i_object_state *state, tl_box *reach);

/* A box that is inside out meets no other, and joined to another it leaves that as it is. */
#define TL_I_NO_TREE_BOX                                                                           \
    { FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX }

/* How far an edge of a candidate's box may be from the true one, with room to spare. */
static inline double tl_i_edge_error(double edge) {
    return (fabs(edge) + 1) / (1 << 20);
}

/* An edge as the trees hold it. The limit keeps areas finite, and NaN becomes its low end. */
static inline float tl_i_tree_edge(double edge) {
    const double limit = 1e18;
    edge = edge > -limit ? edge : -limit;
    return (float)(edge < limit ? edge : limit);
}

static inline tl_i_tree_box tl_i_tree_box_at(const tl_box *reach, tl_point position) {
    const tl_i_tree_box box = {
        tl_i_tree_edge(position.x + reach->left), tl_i_tree_edge(position.y + reach->top),
        tl_i_tree_edge(position.x + reach->right), tl_i_tree_edge(position.y + reach->bottom)};
    return box;
}

/* tl_apply(), inlined for inner loops. */
static inline tl_point tl_i_apply(const tl_transform *to, tl_point point) {
    const tl_point result = {to->xx * point.x + to->xy * point.y + to->x,
                             to->yx * point.x + to->yy * point.y + to->y};
    return result;
}

/* As tl_i_layer_offset(), and quicker for a layer that is in no group. */
static inline tl_point tl_i_quick_layer_offset(const tl_level *level, tl_layer layer,
                                               const tl_layer_record *record) {
    const tl_point own = {record->offset_x, record->offset_y};
    return record->parent ? tl_i_layer_offset(level, layer) : own;
}

#endif
