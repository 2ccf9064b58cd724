/* Stores the shapes of intricate tiles once for a region, however many cells hold them.
 *
 * A round tile is several polygons and an outline of up to 32 points, and a forest has a hundred of
 * them in each region. So they are instanced: a "copies" item holds a pattern of items, and the
 * list of places at which it stands.
 *
 * A tile's polygons are the same wherever it stands, and always go into a pattern. Its outline is
 * the same only where it is "lone", touching no other solid. A lone tile also skips all clipping.
 */
#include "builder.h"

#include <string.h>

/* Slopes stay in place, since they are small, and boxes do so that they can merge. */
enum { MOST_PLAIN_CORNERS = 4 };

static bool runs_along_side(tl_point a, tl_point b, const tl_box *box) {
    return (a.x == b.x && (a.x == box->left || a.x == box->right)) ||
           (a.y == b.y && (a.y == box->top || a.y == box->bottom));
}

tl_i_tile_extent tl_i_measure_tile(const tl_i_solid_tile *solid) {
    const tl_point origin = {0, 0};
    tl_i_tile_extent extent = {TL_I_NO_BOX, false, false};
    tl_i_polygon polygon;
    uint32_t corners = 0;
    for (tl_i_items items = solid->items; tl_i_next_polygon(solid, &items, origin, &polygon);) {
        tl_i_enclose_box(&extent.bounds, &polygon.bounds);
        if (!tl_i_polygon_is_box(&polygon))
            corners += polygon.count;
    }
    extent.intricate = corners > MOST_PLAIN_CORNERS;
    for (tl_i_items items = solid->items;
         extent.intricate && tl_i_next_polygon(solid, &items, origin, &polygon);)
        for (uint32_t k = 0; k < polygon.count; k++)
            extent.joins_at_bounds |=
                polygon.count == 2 ||
                runs_along_side(polygon.points[k], tl_i_edge_end(&polygon, k), &extent.bounds);
    return extent;
}

/* ---- Finding lone tiles ---- */

/* Goes by bounds alone. Two circles whose boxes only touch still keep their own outlines. */
static bool may_join(const tl_i_tile_extent *extent, const tl_box *other) {
    return extent->joins_at_bounds ? tl_i_boxes_touch(&extent->bounds, other)
                                   : tl_i_overlap(&extent->bounds, other);
}

/* `fill` and `occupants` have an entry for each cell of `window`, by rows. */
static bool tile_is_lone(const tl_i_shaped_cell *shaped, uint32_t index,
                         const tl_i_solid_layer *layer, tl_rect window, const uint32_t *fill,
                         const uint32_t *occupants) {
    const tl_i_tile_extent *extent = &shaped[index].extent;
    const tl_rect cells = tl_i_intersect(
        tl_i_grow_rect(tl_i_cells_reaching(&layer->grid, &layer->reach, &extent->bounds), 1),
        window);
    for (int32_t y = cells.y; y < cells.y + cells.height; y++)
        for (int32_t x = cells.x; x < cells.x + cells.width; x++) {
            const int32_t entry = (y - window.y) * window.width + (x - window.x);
            const uint32_t occupant = occupants[entry];
            if (occupant && occupant - 1 != index &&
                may_join(extent, &shaped[occupant - 1].extent.bounds))
                return false;
            if (!fill[entry])
                continue;
            const tl_box cell =
                tl_i_moved_box(&layer->cell.bounds, tl_i_solid_anchor(&layer->grid, x, y));
            if (may_join(extent, &cell))
                return false;
        }
    return true;
}

void tl_i_find_lone_tiles(tl_i_builder *builder, const tl_i_solid_layer *layer, tl_rect window,
                          const uint32_t *fill) {
    tl_i_shaped_cell *shaped = (tl_i_shaped_cell *)builder->shaped.items;
    const size_t size = (size_t)window.width * (size_t)window.height;
    if (!tl_i_reserve(builder, &builder->occupants, size, sizeof(uint32_t)))
        return;
    uint32_t *occupants = (uint32_t *)builder->occupants.items;
    memset(occupants, 0, size * sizeof *occupants);
    for (uint32_t i = 0; i < builder->shaped.count; i++) {
        TL_I_ASSERT(tl_i_rect_holds(&window, shaped[i].x, shaped[i].y));
        occupants[(shaped[i].y - window.y) * window.width + (shaped[i].x - window.x)] = i + 1;
    }
    for (uint32_t i = 0; i < builder->shaped.count; i++)
        shaped[i].lone =
            shaped[i].extent.intricate && tile_is_lone(shaped, i, layer, window, fill, occupants);
}

/* ---- Putting copies ---- */

static int compare_shaped_cells(const void *a, const void *b) {
    const tl_i_shaped_cell *left = (const tl_i_shaped_cell *)a,
                           *right = (const tl_i_shaped_cell *)b;
    if (left->gid != right->gid)
        return left->gid < right->gid ? -1 : 1;
    if (left->lone != right->lone)
        return left->lone ? -1 : 1;
    return left->y != right->y ? left->y - right->y : left->x - right->x;
}

/* Puts the items of a tile whose anchor is the origin. */
static void put_pattern(tl_i_builder *builder, const tl_i_solid_tile *solid, bool lone) {
    const tl_point origin = {0, 0};
    tl_i_polygon polygon;
    builder->polygons.count = 0;
    for (tl_i_items items = solid->items; tl_i_next_polygon(solid, &items, origin, &polygon);)
        if (lone || !tl_i_polygon_is_box(&polygon))
            *TL_I_APPEND(builder, &builder->polygons, tl_i_polygon) = polygon;
    if (!solid->is_occluder)
        tl_i_put_tile_polygons(builder, builder->polygons.count);
    if (lone) {
        tl_i_expose_edges(builder);
        tl_i_link_edges(builder, tl_i_outline_kind(solid->is_occluder));
    }
}

/* For cells that hold the same gid, and are all lone or all not. */
static void put_copies(tl_i_builder *builder, const tl_i_solid_layer *layer,
                       const tl_i_shaped_cell *cells, uint32_t count) {
    tl_i_solid_tile solid;
    tl_i_solid_tile_init(&solid, layer, cells->gid, NULL, NULL);
    for (uint32_t i = 0; i < count; i++)
        *TL_I_APPEND(builder, &builder->points, tl_point) =
            tl_i_solid_anchor(&layer->grid, cells[i].x, cells[i].y);
    tl_i_put_shape(builder, TL_ITEM_COPIES, tl_i_material(tl_i_class_of(solid.material), false), 0,
                   (const tl_point *)builder->points.items, builder->points.count);
    builder->points.count = 0;
    *TL_I_APPEND(builder, &builder->words, uint32_t) = TL_I_PATTERN_FOLLOWS;
    *TL_I_APPEND(builder, &builder->words, uint32_t) = 0; /* the length, filled in below */
    const uint32_t start = builder->words.count;
    put_pattern(builder, &solid, cells->lone);
    if (!builder->failed)
        ((uint32_t *)builder->words.items)[start - 1] = builder->words.count - start;
}

void tl_i_put_repeated_tiles(tl_i_builder *builder, const tl_i_solid_layer *layer) {
    const tl_rect region = {0, 0, TL_REGION_SIZE, TL_REGION_SIZE};
    tl_i_shaped_cell *cells = (tl_i_shaped_cell *)builder->shaped.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < builder->shaped.count; i++)
        if (cells[i].extent.intricate && (cells[i].lone || !layer->occluders) &&
            tl_i_rect_holds(&region, cells[i].x, cells[i].y))
            cells[count++] = cells[i];
    builder->shaped.count = count;
    tl_i_sort(&builder->shaped, sizeof *cells, compare_shaped_cells);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && cells[end].gid == cells[first].gid &&
               cells[end].lone == cells[first].lone)
            end++;
        put_copies(builder, layer, cells + first, end - first);
    }
}
