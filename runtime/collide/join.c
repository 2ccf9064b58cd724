/* Joins the shapes of a layer's regions into whole ones.
 *
 * The boxes of tiles are merged once more (boxes.c). An outline that crosses regions lies in them
 * as open chains, each with a ghost point at either end:
 *
 *     one region     g - a - b - c - g
 *     the next               g - c - d - e - g
 *
 * A chain's last real point is the first real point of the next. So the chains are sorted by those
 * first points, each finds its successor by binary search, and the runs are tidied again (tidy.c).
 */
#include "internal.h"

/* An open outline. It is kept small, since a layer may have very many. */
typedef struct open_chain {
    tl_point start;        /* its first point after the ghost, in the layer */
    tl_point origin;       /* which its points count from */
    const uint32_t *words; /* its points */
    uint32_t head, material;
    bool used;
    bool has_previous;
    uint32_t next; /* the number of its successor among the chains, or 0 */
} open_chain;

static tl_point chain_point(const open_chain *chain, uint32_t index) {
    const tl_point point = tl_i_item_point(chain->head, chain->words, index);
    return tl_i_to_lattice(point.x + chain->origin.x, point.y + chain->origin.y);
}

static uint32_t chain_length(const open_chain *chain) {
    return chain->head >> TL_ITEM_COUNT_SHIFT;
}

static int compare_chain_starts(const void *a, const void *b) {
    const tl_point left = ((const open_chain *)a)->start, right = ((const open_chain *)b)->start;
    const double order = left.y != right.y ? left.y - right.y : left.x - right.x;
    return (order > 0) - (order < 0);
}

/* Of the chains that start where this one ends, finds the one that its ghost lies on. */
static void link_chain(open_chain *chains, uint32_t count, open_chain *chain) {
    const tl_point ghost = chain_point(chain, chain_length(chain) - 1);
    open_chain key = *chain;
    key.start = chain_point(chain, chain_length(chain) - 2);
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (compare_chain_starts(&chains[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const double x = ghost.x - key.start.x, y = ghost.y - key.start.y;
    double best = -HUGE_VAL;
    for (uint32_t i = low; i < count && tl_i_same_point(chains[i].start, key.start); i++) {
        const tl_point second = chain_point(&chains[i], 2);
        const double u = second.x - key.start.x, v = second.y - key.start.y;
        /* The cosine of the angle between the ways to the ghost and to that point. */
        const double likeness = (x * u + y * v) / sqrt((x * x + y * y) * (u * u + v * v) + 1e-9);
        if (chains[i].has_previous || chains[i].material != chain->material ||
            (chains[i].head ^ chain->head) & TL_ITEM_KIND || likeness <= best)
            continue;
        best = likeness;
        chain->next = i + 1;
    }
    if (chain->next)
        chains[chain->next - 1].has_previous = true;
}

static void put_joined_chains(tl_i_builder *builder, open_chain *chains, open_chain *first) {
    const bool closed = first->has_previous;
    uint32_t head = closed ? (uint32_t)TL_ITEM_CLOSED : 0;
    for (open_chain *chain = first; chain && !chain->used;) {
        /* Only the ghosts at the very ends stay, and the next chain brings the shared point. */
        const uint32_t start = closed || chain != first ? 1 : 0;
        const uint32_t end = chain_length(chain) - (chain->next ? 2 : 0);
        for (uint32_t i = start; i < end; i++)
            *TL_I_APPEND(builder, &builder->points, tl_point) = chain_point(chain, i);
        head |= chain->head & (TL_ITEM_KIND | TL_ITEM_THIN);
        chain->used = true;
        chain = chain->next ? &chains[chain->next - 1] : NULL;
    }
    tl_i_put_outline(builder, head, first->material);
}

static void join_chains(tl_i_builder *builder) {
    open_chain *chains = (open_chain *)builder->chains.items;
    const uint32_t count = builder->chains.count;
    tl_i_sort(&builder->chains, sizeof *chains, compare_chain_starts);
    for (uint32_t i = 0; i < count; i++)
        link_chain(chains, count, &chains[i]);
    /* Runs that stay open go first, from their starts. What is left then forms loops. */
    for (uint32_t i = 0; i < count; i++)
        if (!chains[i].has_previous)
            put_joined_chains(builder, chains, &chains[i]);
    for (uint32_t i = 0; i < count; i++)
        if (!chains[i].used)
            put_joined_chains(builder, chains, &chains[i]);
}

/* Puts a shape that is whole already, and sets aside one that may go on in another region. */
static void gather_collider(tl_i_builder *builder, const tl_collider *collider) {
    const uint32_t material = tl_i_item_material(collider->head, collider->class_string);
    open_chain chain = {
        {0, 0}, collider->origin, collider->words, collider->head, material, false, false, 0};
    if (collider->kind == TL_COLLIDER_BOX) {
        const tl_point low = chain_point(&chain, 0), high = chain_point(&chain, 1);
        const tl_i_solid_box box = {{low.x, low.y, high.x, high.y}, material};
        if (collider->owner)
            tl_i_put_box(builder, &box.box, material, collider->owner);
        else
            *TL_I_APPEND(builder, &builder->boxes, tl_i_solid_box) = box;
    } else if (!collider->closed) {
        chain.start = chain_point(&chain, 1);
        *TL_I_APPEND(builder, &builder->chains, open_chain) = chain;
    } else {
        for (uint32_t i = 0; i < collider->count; i++)
            *TL_I_APPEND(builder, &builder->points, tl_point) = chain_point(&chain, i);
        tl_i_put_shape(builder, collider->head & (TL_ITEM_KIND | TL_ITEM_CLOSED), material,
                       collider->owner, (const tl_point *)builder->points.items,
                       builder->points.count);
        builder->points.count = 0;
    }
}

bool tl_join_colliders(tl_colliders *colliders, tl_layer layer, uint32_t kinds, const tl_box *area,
                       tl_collider_walk *walk, tl_error *error) {
    *walk = tl_walk_colliders(colliders, layer, kinds, area);
    if (!colliders)
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "no colliders", NULL);
    tl_i_builder *builder = &colliders->builder;
    const tl_rect none = {0, 0, 0, 0};
    walk->last_layer = layer;
    tl_collider_walk parts = *walk;
    parts.with_tiny_outlines = true;
    builder->failed = false;
    tl_i_start_items(builder);
    while (tl_next_collider(&parts))
        gather_collider(builder, &parts.collider);
    tl_i_put_merged_boxes(builder);
    join_chains(builder);
    builder->chains.count = 0;
    walk->regions = none;
    walk->collider.region.x = walk->collider.region.y = 0;
    if (builder->failed)
        return tl_i_fail(error, TL_ERROR_MEMORY, "out of memory for joining colliders", NULL);
    walk->cursor = tl_i_cursor_at(tl_i_built_items(builder));
    return true;
}
