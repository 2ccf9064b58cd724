/* Finds the outline of a union of convex polygons. Each polygon's edges run clockwise.
 *
 *     +---->----+                   +---->----+
 *     |    A    |                   |         |
 *     |    +--->+----+              |         +---->+
 *     +--<-|----+    |      ->      +--<-+          |
 *          |      B  |                   |          |
 *          +----<----+                   +----<-----+
 *
 * Exposing clips each edge against every other polygon of its material, and keeps the stretches
 * that none covers. Two edges that coincide and run opposite ways are a seam, and both go. Of two
 * that run the same way, one stays. A bounding volume hierarchy finds the polygons to try.
 *
 * Linking joins what is kept into closed loops, which works because crossings round to the same
 * lattice point from either edge. A hash table of the edges by their starting points lets each find
 * its successor. Loops come out clockwise round solids, and anticlockwise round holes. tidy.c then
 * finishes them.
 *
 * A region is built together with some "foreign" polygons from its neighbours. Their edges are not
 * output. A loop that runs into one is cut there and stays open, and that edge gives it a "ghost"
 * point, from which a physics engine learns how the outline goes on.
 */
#include "builder.h"

#include <string.h>

enum { POLYGONS_IN_LEAF = 4, SLOTS_FOR_EDGE = 4 };

/* Adds the nodes for some polygons by halving their list. Callers keep that in roughly spatial
 * order, so it needs no sorting. */
static tl_box grow_polygon_tree(tl_i_builder *builder, uint32_t first, uint32_t count) {
    const tl_i_polygon *polygons = (const tl_i_polygon *)builder->polygons.items + first;
    const uint32_t index = builder->nodes.count++;
    TL_I_ASSERT(index < builder->nodes.capacity);
    tl_box bounds = polygons[0].bounds;
    if (count <= POLYGONS_IN_LEAF) {
        for (uint32_t i = 1; i < count; i++)
            tl_i_enclose_box(&bounds, &polygons[i].bounds);
    } else {
        bounds = grow_polygon_tree(builder, first, count / 2);
        const tl_box rest = grow_polygon_tree(builder, first + count / 2, count - count / 2);
        tl_i_enclose_box(&bounds, &rest);
    }
    const tl_i_polygon_node node = {bounds, builder->nodes.count - index - 1, first, count};
    ((tl_i_polygon_node *)builder->nodes.items)[index] = node;
    return bounds;
}

/* ---- Exposing edges ---- */

/* A stretch of an edge, which runs from 0 to 1. Each end is one division of exact numbers, so equal
 * places compare equal. */
typedef struct edge_stretch {
    double start, end;
} edge_stretch;

/* The stretch of an edge that a polygon hides, by Cyrus-Beck clipping: the edge is cut down to the
 * inner side of each of the polygon's edges. Where it runs along one of those the same way, the
 * polygon hides it only if it `wins` the tie. */
static edge_stretch hidden_stretch(tl_point from, tl_point to, const tl_i_polygon *polygon,
                                   bool wins) {
    const edge_stretch none = {1, 0};
    edge_stretch hidden = {0, 1};
    for (uint32_t i = 0, j = polygon->count - 1; i < polygon->count; j = i++) {
        const tl_point a = polygon->points[j], b = polygon->points[i];
        const double before = tl_i_turn(a, b, from), after = tl_i_turn(a, b, to);
        if (before == 0 && after == 0) { /* collinear: project a and b on to the edge */
            const double x = to.x - from.x, y = to.y - from.y, length = x * x + y * y;
            const double start = ((a.x - from.x) * x + (a.y - from.y) * y) / length;
            const double end = ((b.x - from.x) * x + (b.y - from.y) * y) / length;
            hidden.start = start < end ? start : end;
            hidden.end = start < end ? end : start;
            const bool is_seam = end < start && polygon->count > 2;
            return is_seam || wins ? hidden : none;
        }
        if (before <= 0 && after <= 0)
            return none;
        /* Otherwise it may cross this edge, going in or coming out. */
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

static bool span_holds(tl_span span, uint32_t index) {
    return index >= span.first && index < span.first + span.count;
}

/* Of two polygons with the same edge, whether the one at `index` keeps it. Objects go by their own
 * order, since each is built from a list of its own neighbours. */
static bool keeps_shared_edge(const tl_i_polygon *polygons, uint32_t index, uint32_t rival) {
    const uint32_t object = polygons[index].object, other = polygons[rival].object;
    return object != other ? object < other : index < rival;
}

/* Trims `exposed` by what hides its ends, and lists in `covered` what hides stretches between. */
static void find_covered(tl_i_builder *builder, tl_span owners, const tl_point ends[2],
                         edge_stretch *exposed) {
    const tl_i_polygon *polygons = (const tl_i_polygon *)builder->polygons.items;
    const tl_i_polygon_node *nodes = (const tl_i_polygon_node *)builder->nodes.items;
    const tl_box bounds = tl_i_box_around(ends, 2);
    builder->covered.count = 0;
    for (uint32_t n = 0; n < builder->nodes.count && exposed->start < exposed->end; n++) {
        const bool all_owners = nodes[n].first >= owners.first &&
                                nodes[n].first + nodes[n].count <= owners.first + owners.count;
        if (all_owners || !tl_i_boxes_touch(&nodes[n].bounds, &bounds)) {
            n += nodes[n].skip;
            continue;
        }
        for (uint32_t i = nodes[n].first; !nodes[n].skip && i < nodes[n].first + nodes[n].count;
             i++) {
            if (span_holds(owners, i) || polygons[i].material != polygons[owners.first].material ||
                !tl_i_boxes_touch(&polygons[i].bounds, &bounds))
                continue;
            const edge_stretch hidden = hidden_stretch(
                ends[0], ends[1], &polygons[i], keeps_shared_edge(polygons, i, owners.first));
            if (hidden.start >= hidden.end || hidden.end <= exposed->start ||
                hidden.start >= exposed->end)
                continue;
            if (hidden.start <= exposed->start)
                exposed->start = hidden.end;
            else if (hidden.end >= exposed->end)
                exposed->end = hidden.start;
            else
                *TL_I_APPEND(builder, &builder->covered, edge_stretch) = hidden;
        }
    }
}

void tl_i_expose_edge(tl_i_builder *builder, tl_span owners, tl_point from, tl_point to) {
    const tl_i_polygon *polygon = (const tl_i_polygon *)builder->polygons.items + owners.first;
    const tl_point ends[2] = {from, to};
    edge_stretch exposed = {0, 1};
    find_covered(builder, owners, ends, &exposed);
    tl_i_sort(&builder->covered, sizeof exposed, compare_stretches);
    const edge_stretch *covered = (const edge_stretch *)builder->covered.items;
    tl_i_edge edge;
    memset(&edge, 0, sizeof edge);
    edge.material = polygon->material;
    edge.object = polygon->object;
    edge.foreign = polygon->foreign;
    edge.of_polyline = polygon->count == 2;
    for (uint32_t i = 0; exposed.start < exposed.end; i++) {
        const edge_stretch rest = {exposed.end, exposed.end};
        const edge_stretch next =
            i < builder->covered.count && covered[i].start < exposed.end ? covered[i] : rest;
        edge.from = tl_i_between(from, to, exposed.start);
        edge.to = tl_i_between(from, to, next.start);
        if (next.start > exposed.start && !tl_i_same_point(edge.from, edge.to))
            *TL_I_APPEND(builder, &builder->edges, tl_i_edge) = edge;
        exposed.start = tl_i_max(next.end, exposed.start);
    }
}

static bool edge_is_hidden(const tl_i_polygon *polygon, uint32_t edge) {
    return polygon->hidden_edges >> edge & 1;
}

void tl_i_index_polygons(tl_i_builder *builder) {
    const uint32_t count = builder->polygons.count;
    builder->nodes.count = 0;
    /* Leaves hold two polygons or more, so there are no more nodes than polygons. */
    if (count && tl_i_reserve(builder, &builder->nodes, count, sizeof(tl_i_polygon_node)))
        grow_polygon_tree(builder, 0, count);
}

void tl_i_expose_polygons(tl_i_builder *builder, tl_span span) {
    const tl_i_polygon *polygons = (const tl_i_polygon *)builder->polygons.items;
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        const tl_span owner = {i, 1};
        for (uint32_t k = 0; k < polygons[i].count; k++)
            if (!edge_is_hidden(&polygons[i], k))
                tl_i_expose_edge(builder, owner, polygons[i].points[k],
                                 tl_i_edge_end(&polygons[i], k));
    }
}

void tl_i_expose_edges(tl_i_builder *builder) {
    const tl_span all = {0, builder->polygons.count};
    tl_i_index_polygons(builder);
    if (builder->nodes.count)
        tl_i_expose_polygons(builder, all);
}

/* ---- Linking edges ---- */

/* The slot of the hash table that holds the number of the first edge that may start at a point.
 * The two coordinates are folded into one number, whose bits are spread by Fibonacci hashing. */
static uint32_t *edge_slot(const tl_i_builder *builder, tl_point point) {
    /* Any large prime will do. Adding a constant turns -0 into 0, whose bits differ. */
    const double mixed = point.x * 1021 + point.y + 0.375;
    uint64_t bits;
    memcpy(&bits, &mixed, sizeof bits);
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15u;
    return (uint32_t *)builder->slots.items + ((bits >> 32) * builder->slots.count >> 32);
}

/* A pseudo-angle, which orders turns as their angles would, without trigonometry. It rises as
 * `next` turns toward the solid, or with `outward` away from it. Turning right back is lowest. */
static double edge_bend(const tl_i_edge *edge, const tl_i_edge *next, bool outward) {
    const double along = (edge->to.x - edge->from.x) * (next->to.x - next->from.x) +
                         (edge->to.y - edge->from.y) * (next->to.y - next->from.y);
    const double across = tl_i_turn(edge->from, edge->to, next->to);
    const double bend = 1 - along / (fabs(along) + fabs(across));
    return (outward ? across < 0 : across > 0) ? bend : -bend;
}

/* The edge that goes on from this one. Where several start at its end, as at the corner that two
 * squares of a chessboard share, each outline keeps to its own solid. That is the sharpest turn
 * toward the solid. A polyline has no inside, so there it is the sharpest turn away, which stays on
 * the same side of every wall:
 *
 *              ^ |
 *              | v
 *     --->-----+ +--->---     Going straight on along the top would pass through the upright wall.
 *     ---<-----------<---
 */
static tl_i_edge *following_edge(const tl_i_builder *builder, const tl_i_edge *edge,
                                 const tl_i_edge *first) {
    tl_i_edge *edges = (tl_i_edge *)builder->edges.items, *best = NULL;
    for (uint32_t number = *edge_slot(builder, edge->to); number;) {
        tl_i_edge *next = &edges[number - 1];
        number = next->next_in_slot;
        if (!tl_i_same_point(next->from, edge->to) || next->material != edge->material ||
            (next->used && next != first))
            continue;
        const bool outward = best && (edge->of_polyline || next->of_polyline || best->of_polyline);
        if (!best || edge_bend(edge, next, outward) > edge_bend(edge, best, outward))
            best = next;
    }
    return best;
}

/* Follows an outline from one of its edges, or from the foreign edge that leads into it. */
static void follow_outline(tl_i_builder *builder, tl_i_edge *first, uint32_t kind) {
    TL_I_ASSERT(builder->points.count == 0);
    tl_i_edge *edge = first;
    do {
        tl_i_edge *next = following_edge(builder, edge, first);
        if (edge->foreign && (!next || next->foreign))
            return;
        edge->used = !edge->foreign;
        kind |= edge->of_polyline ? (uint32_t)TL_ITEM_THIN : 0;
        *TL_I_APPEND(builder, &builder->points, tl_point) = edge->from;
        if (!next || next->foreign) {
            /* Only rounding can lose the next edge; the outline then seems to go straight on.
             * One that did not start from a foreign edge has no first ghost, so it is closed up. */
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

static bool hash_edges(tl_i_builder *builder) {
    tl_i_edge *edges = (tl_i_edge *)builder->edges.items;
    const uint32_t count = builder->edges.count;
    if (!count ||
        !tl_i_reserve(builder, &builder->slots, (size_t)count * SLOTS_FOR_EDGE, sizeof count))
        return false;
    builder->slots.count = count * SLOTS_FOR_EDGE;
    memset(builder->slots.items, 0, builder->slots.count * sizeof count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *slot = edge_slot(builder, edges[i].from);
        edges[i].next_in_slot = *slot;
        *slot = i + 1;
    }
    return true;
}

void tl_i_link_edges(tl_i_builder *builder, uint32_t kind) {
    tl_i_edge *edges = (tl_i_edge *)builder->edges.items;
    const uint32_t count = hash_edges(builder) ? builder->edges.count : 0;
    builder->edges.count = 0;
    /* Open outlines go first, from their starts. Whatever is left then lies on closed ones. */
    for (uint32_t i = 0; i < count; i++)
        if (edges[i].foreign)
            follow_outline(builder, &edges[i], kind);
    for (uint32_t i = 0; i < count; i++)
        if (!edges[i].foreign && !edges[i].used)
            follow_outline(builder, &edges[i], kind);
}

void tl_i_index_object_edges(tl_i_builder *builder) {
    const tl_i_edge *edges = (const tl_i_edge *)builder->edges.items;
    const uint32_t count = hash_edges(builder) ? builder->edges.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        tl_i_edge *next = following_edge(builder, &edges[i], NULL);
        if (next && next->object != edges[i].object)
            next->entered_from = i + 1;
    }
}

void tl_i_link_object_edges(tl_i_builder *builder, tl_span own, uint32_t kind) {
    tl_i_edge *edges = (tl_i_edge *)builder->edges.items;
    const uint32_t end = own.first + own.count;
    for (uint32_t i = own.first; i < end; i++)
        edges[i].foreign = false;
    for (uint32_t i = own.first; i < end; i++)
        if (edges[i].entered_from && !edges[i].used)
            follow_outline(builder, &edges[edges[i].entered_from - 1], kind);
    for (uint32_t i = own.first; i < end; i++)
        if (!edges[i].used)
            follow_outline(builder, &edges[i], kind);
    for (uint32_t i = own.first; i < end; i++) {
        edges[i].foreign = true;
        edges[i].used = false;
    }
}
