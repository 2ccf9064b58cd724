/* The outline of a union of convex pieces: the edges that nothing covers, linked end to end. */
#include "internal.h"

#include <math.h>
#include <string.h>

enum { PIECES_IN_LEAF = 4 };

static tl_box grow_piece_tree(tl_i_builder *builder, uint32_t first, uint32_t count) {
    const tl_i_piece *pieces = (const tl_i_piece *)builder->pieces.items + first;
    const uint32_t index = builder->nodes.count++;
    tl_box bounds = pieces[0].bounds;
    const uint32_t parts = count > PIECES_IN_LEAF ? 2 : count;
    for (uint32_t i = 0; i < parts; i++) {
        const tl_box part = count > PIECES_IN_LEAF
                                ? grow_piece_tree(builder, first + i * (count / 2), (count + i) / 2)
                                : pieces[i].bounds;
        const tl_point low = {part.left, part.top}, high = {part.right, part.bottom};
        tl_i_enclose(&bounds, low);
        tl_i_enclose(&bounds, high);
    }
    const tl_i_piece_node node = {bounds, builder->nodes.count - index - 1, first, count};
    ((tl_i_piece_node *)builder->nodes.items)[index] = node;
    return bounds;
}

/* ---- Exposing edges ---- */

/* A stretch of an edge, which runs from 0 to 1. Each end is one division of exact numbers, so equal
 * places compare equal. */
typedef struct edge_stretch {
    double start, end;
} edge_stretch;

/* The stretch of an edge that a piece hides. Where the two share an edge and face the same way, the
 * piece hides it only if it `wins`. */
static edge_stretch hidden_stretch(tl_point from, tl_point to, const tl_i_piece *piece, bool wins) {
    const edge_stretch none = {1, 0};
    edge_stretch hidden = {0, 1};
    for (uint32_t i = 0, j = piece->count - 1; i < piece->count; j = i++) {
        const tl_point a = piece->points[j], b = piece->points[i];
        const double before = tl_i_turn(a, b, from), after = tl_i_turn(a, b, to);
        if (before == 0 && after == 0) {
            const double x = to.x - from.x, y = to.y - from.y, length = x * x + y * y;
            const double start = ((a.x - from.x) * x + (a.y - from.y) * y) / length;
            const double end = ((b.x - from.x) * x + (b.y - from.y) * y) / length;
            hidden.start = start < end ? start : end;
            hidden.end = start < end ? end : start;
            return wins || (end < start && piece->count > 2) ? hidden : none;
        }
        if (before <= 0 && after <= 0)
            return none;
        if (before < 0 && before / (before - after) > hidden.start)
            hidden.start = before / (before - after);
        if (after < 0 && before / (before - after) < hidden.end)
            hidden.end = before / (before - after);
    }
    return hidden;
}

static int compare_stretches(const void *a, const void *b) {
    const double left = ((const edge_stretch *)a)->start, right = ((const edge_stretch *)b)->start;
    return (left > right) - (left < right);
}

/* Trims `open` by what hides its ends, and lists in `gaps` what hides stretches between them. */
static void find_gaps(tl_i_builder *builder, uint32_t owner, const tl_point ends[2],
                      edge_stretch *open) {
    const tl_i_piece *pieces = (const tl_i_piece *)builder->pieces.items;
    const tl_i_piece_node *nodes = (const tl_i_piece_node *)builder->nodes.items;
    const tl_box bounds = tl_i_box_around(ends, 2);
    builder->gaps.count = 0;
    for (uint32_t n = 0; n < builder->nodes.count && open->start < open->end; n++) {
        if (!tl_i_boxes_touch(&nodes[n].bounds, &bounds)) {
            n += nodes[n].skip;
            continue;
        }
        for (uint32_t i = nodes[n].first; !nodes[n].skip && i < nodes[n].first + nodes[n].count;
             i++) {
            if (i == owner || pieces[i].material != pieces[owner].material ||
                !tl_i_boxes_touch(&pieces[i].bounds, &bounds))
                continue;
            const edge_stretch hidden = hidden_stretch(ends[0], ends[1], &pieces[i], i < owner);
            if (hidden.start >= hidden.end || hidden.end <= open->start ||
                hidden.start >= open->end)
                continue;
            if (hidden.start <= open->start)
                open->start = hidden.end;
            else if (hidden.end >= open->end)
                open->end = hidden.start;
            else
                *TL_I_APPEND(builder, &builder->gaps, edge_stretch) = hidden;
        }
    }
}

static void expose_edge(tl_i_builder *builder, uint32_t owner, tl_point from, tl_point to) {
    const tl_i_piece *piece = (const tl_i_piece *)builder->pieces.items + owner;
    const tl_point ends[2] = {from, to};
    edge_stretch open = {0, 1};
    find_gaps(builder, owner, ends, &open);
    tl_i_sort(&builder->gaps, sizeof open, compare_stretches);
    const edge_stretch *gaps = (const edge_stretch *)builder->gaps.items;
    for (uint32_t i = 0; open.start < open.end; i++) {
        const edge_stretch rest = {open.end, open.end};
        const edge_stretch gap =
            i < builder->gaps.count && gaps[i].start < open.end ? gaps[i] : rest;
        const tl_i_edge edge = {tl_i_between(from, to, open.start),
                                tl_i_between(from, to, gap.start),
                                piece->material,
                                0,
                                piece->foreign,
                                piece->count == 2,
                                false};
        if (gap.start > open.start && !tl_i_same_point(edge.from, edge.to))
            *TL_I_APPEND(builder, &builder->edges, tl_i_edge) = edge;
        open.start = gap.end > open.start ? gap.end : open.start;
    }
}

void tl_i_expose_edges(tl_i_builder *builder) {
    const tl_i_piece *pieces = (const tl_i_piece *)builder->pieces.items;
    const uint32_t count = builder->pieces.count;
    builder->nodes.count = 0;
    /* Leaves hold two pieces or more, so there are no more nodes than pieces. */
    if (!count || !tl_i_reserve(builder, &builder->nodes, count, sizeof(tl_i_piece_node)))
        return;
    grow_piece_tree(builder, 0, count);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < pieces[i].count; k++)
            if (!(pieces[i].inner >> k & 1))
                expose_edge(builder, i, pieces[i].points[k],
                            pieces[i].points[k + 1 < pieces[i].count ? k + 1 : 0]);
}

/* ---- Linking edges ---- */

static uint32_t *edge_slot(const tl_i_builder *builder, tl_point point) {
    const double mixed = point.x * 1021 + point.y + 0.375; /* the sum is never a negative zero */
    uint64_t bits;
    memcpy(&bits, &mixed, sizeof bits);
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15u;
    return (uint32_t *)builder->slots.items + ((bits >> 32) * builder->slots.count >> 32);
}

/* Rises with the angle that `next` turns toward the solid side; turning back is lowest. */
static double edge_bend(const tl_i_edge *edge, const tl_i_edge *next, bool thin) {
    const double along = (edge->to.x - edge->from.x) * (next->to.x - next->from.x) +
                         (edge->to.y - edge->from.y) * (next->to.y - next->from.y);
    const double across = tl_i_turn(edge->from, edge->to, next->to);
    const double bend = 1 - along / (fabs(along) + fabs(across));
    return (thin ? across < 0 : across > 0) ? bend : -bend;
}

/* Where outlines meet at a point, each keeps to its own solid. Among polylines it keeps to its own
 * open space instead, since the other way would lead through a wall. */
static tl_i_edge *following_edge(const tl_i_builder *builder, const tl_i_edge *edge,
                                 const tl_i_edge *first) {
    tl_i_edge *edges = (tl_i_edge *)builder->edges.items, *best = NULL;
    for (uint32_t number = *edge_slot(builder, edge->to); number;) {
        tl_i_edge *next = &edges[number - 1];
        number = next->sibling;
        if (!tl_i_same_point(next->from, edge->to) || next->material != edge->material ||
            (next->used && next != first))
            continue;
        const bool thin = best && (edge->thin || next->thin || best->thin);
        if (!best || edge_bend(edge, next, thin) > edge_bend(edge, best, thin))
            best = next;
    }
    return best;
}

/* Follows an outline from one of its edges, or from the foreign edge that leads into it. */
static void follow_outline(tl_i_builder *builder, tl_i_edge *first, uint32_t kind) {
    tl_i_edge *edge = first;
    do {
        tl_i_edge *next = following_edge(builder, edge, first);
        if (edge->foreign && (!next || next->foreign))
            return;
        edge->used = !edge->foreign;
        kind |= edge->thin ? (uint32_t)TL_ITEM_THIN : 0;
        *TL_I_APPEND(builder, &builder->points, tl_point) = edge->from;
        if (!next || next->foreign) {
            /* Only rounding can lose the next edge; the outline then seems to go straight on. */
            *TL_I_APPEND(builder, &builder->points, tl_point) = edge->to;
            *TL_I_APPEND(builder, &builder->points, tl_point) =
                next ? next->to : tl_i_between(edge->from, edge->to, 2);
            tl_i_put_outline(builder, first->foreign ? kind : kind | TL_ITEM_CLOSED,
                             first->material);
            return;
        }
        edge = next;
    } while (edge != first);
    tl_i_put_outline(builder, kind | TL_ITEM_CLOSED, first->material);
}

void tl_i_link_edges(tl_i_builder *builder, uint32_t kind) {
    tl_i_edge *edges = (tl_i_edge *)builder->edges.items;
    const uint32_t count = builder->edges.count;
    builder->edges.count = 0;
    if (!count || !tl_i_reserve(builder, &builder->slots, (size_t)count * 4, sizeof count))
        return;
    builder->slots.count = count * 4;
    memset(builder->slots.items, 0, builder->slots.count * sizeof count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *slot = edge_slot(builder, edges[i].from);
        edges[i].sibling = *slot;
        *slot = i + 1;
    }
    for (uint32_t i = 0; i < count; i++)
        if (edges[i].foreign)
            follow_outline(builder, &edges[i], kind);
    for (uint32_t i = 0; i < count; i++)
        if (!edges[i].foreign && !edges[i].used)
            follow_outline(builder, &edges[i], kind);
}
