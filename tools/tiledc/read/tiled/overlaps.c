/* A merge of two branches can leave an infinite layer with chunks that overlap. In Tiled each chunk
 * is painted over those before it, empty cells included. The patches of a layer must not overlap,
 * so such a layer is painted in the same way onto a fresh grid of patches. */
#include "read/tiled/parts.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- Finding an overlap ---- */

static int compare_edges(const void *a, const void *b) {
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

static int compare_tops(const void *a, const void *b) {
    const cell_patch *first = *(const cell_patch *const *)a;
    const cell_patch *second = *(const cell_patch *const *)b;
    int order = COMPARE(first->area.y, second->area.y);
    return order ? order : COMPARE(first, second);
}

/* The patches' distinct left edges, rising. */
static int32_t *left_edges(const layer *result, size_t *count) {
    int32_t *edges = allocate_dirty(result->patches.count, sizeof *edges);
    for (size_t i = 0; i < result->patches.count; i++)
        edges[i] = result->patches.items[i].area.x;
    sort_items(edges, result->patches.count, sizeof *edges, compare_edges);
    *count = 1;
    for (size_t i = 1; i < result->patches.count; i++)
        if (edges[i] != edges[*count - 1])
            edges[(*count)++] = edges[i];
    return edges;
}

/* Gives a patch that overlaps another, or NULL. Two patches that overlap share a column that is the
 * left edge of one of them. So a sweep line moves down the layer, and remembers the last patch in
 * each such column: no more steps than there are cells. */
static const cell_patch *find_overlap(const layer *result) {
    size_t count = result->patches.count, edge_count;
    const int32_t *edges = left_edges(result, &edge_count);
    const tl_rect **last = allocate(edge_count, sizeof *last);
    const cell_patch **order = allocate_dirty(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = &result->patches.items[i];
    sort_items(order, count, sizeof *order, compare_tops);

    for (size_t i = 0; i < count; i++) {
        const tl_rect *area = &order[i]->area;
        const int32_t *first = bsearch(&area->x, edges, edge_count, sizeof *edges, compare_edges);
        for (size_t e = (size_t)(first - edges);
             area->height && e < edge_count && edges[e] < area->x + area->width; e++) {
            if (last[e] && last[e]->y + last[e]->height > area->y)
                return order[i];
            last[e] = area;
        }
    }
    return NULL;
}

/* ---- Painting ---- */

enum { PATCH_SIDE = 16 };

typedef struct canvas {
    reader *in;
    const node *root;
    layer *result;
    table patches; /* from a patch's corner to its position in the layer's list */
} canvas;

/* The start of the patch that holds a column or row. Patches are aligned after the layer's shift,
 * which keeps them within TL_CELL_LIMIT. */
static int32_t patch_start(int32_t cell, int32_t shift) {
    const int32_t remainder = (cell + shift) % PATCH_SIDE;
    return cell - (remainder < 0 ? remainder + PATCH_SIDE : remainder);
}

static void paint_cell(canvas *onto, int32_t x, int32_t y, uint32_t gid) {
    layer *result = onto->result;
    const tl_rect area = {patch_start(x, result->x), patch_start(y, result->y), PATCH_SIDE,
                          PATCH_SIDE};
    bool added;
    table_value *index = table_put(&onto->patches, &area, sizeof area, &added);
    if (added) {
        const size_t size = sizeof gid * PATCH_SIDE * PATCH_SIDE;
        claim_cell_bytes(onto->in, onto->root, size);
        index->number = result->patches.count;
        ARRAY_ADD(result->patches, (cell_patch){area, allocate(1, size), result->place});
    }
    result->patches.items[index->number].gids[(y - area.y) * PATCH_SIDE + (x - area.x)] = gid;
}

void flatten_overlaps(reader *in, const node *root, layer *result) {
    const cell_patch *overlap = result->patches.count > 1 ? find_overlap(result) : NULL;
    if (!overlap)
        return;
    warn(WARN_BAD_VALUE, overlap->place,
         "%sthe chunk at %" PRId32 ",%" PRId32 " overlaps another, and the later one wins",
         describe(&(subject){"layer", result->name, -1}), overlap->area.x, overlap->area.y);

    const size_t count = result->patches.count;
    const cell_patch *chunks = copy_bytes(result->patches.items, count * sizeof *chunks);
    result->patches.count = 0;
    canvas onto = {.in = in, .root = root, .result = result};
    for (size_t i = 0; i < count; i++) {
        const tl_rect area = chunks[i].area;
        const uint32_t *gid = chunks[i].gids;
        for (int32_t y = area.y; y < area.y + area.height; y++)
            for (int32_t x = area.x; x < area.x + area.width; x++)
                paint_cell(&onto, x, y, *gid++);
    }
}
