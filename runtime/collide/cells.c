/* Builds one region of a tile layer: its boxes, polygons and outlines.
 *
 * The work is done in a window that is wider than the region, by two margins on every side:
 *
 *     | outer margin | inner margin |   the region   | inner margin | outer margin |
 *
 * Tiles in the inner margin may touch the region's, so they hide edges and give ghost points. Tiles
 * in the outer margin may in turn hide those ghosts.
 *
 * Most solid cells are "filled": solid over exactly their cell. They skip the polygon clipping of
 * outline.c. An edge of one is part of an outline just where the cell across it has another
 * material, and they merge into blocks by greedy meshing. Only tiles with shapes become polygons,
 * along with the filled cells that those overlap.
 *
 * Cells count from the region's first. Every grid repeats from region to region, so they can be
 * placed as if the region were the one at the origin, and equal regions come out equal.
 */
#include "builder.h"

#include <string.h>

enum { WIDEST_MARGIN = 128, MOST_CELL_EDGES = 6 };

/* The `fill` of a cached tile that has shapes. No material lacks TL_I_PLAIN_MATERIAL. */
enum { HAS_POLYGONS = TL_I_MATERIAL_ONE_WAY };

/* The `contacts` of a filled cell that a shape of its material meets other than at a point or along
 * a whole edge. The cell becomes a polygon, and outline.c finds all its edges. */
enum { NEEDS_CLIPPING = TL_I_ALL_EDGES };

/* A region and the cells around it that bear on its outlines. */
typedef struct region_window {
    tl_i_builder *builder;
    const tl_i_solid_layer *layer;
    int32_t margin;
    int32_t side; /* of the window, in cells */
    /* These two have an entry for each cell of the window. They point at that of cell (0, 0). */
    uint32_t *fill;    /* the material of a filled cell, or 0 */
    uint8_t *contacts; /* a bit for each edge that a shape of that material shares */
    /* From a cell's entry to that of the cell across each edge, by the parity of y and of x. */
    int32_t across[2][2][MOST_CELL_EDGES];
} region_window;

static bool cells_are_staggered(const tl_i_grid *grid) {
    return grid->orientation == TL_STAGGERED || grid->orientation == TL_HEXAGONAL;
}

/* Measures a tile's reach in cells. Steps are averaged over two cells, which evens out a stagger.
 */
int32_t tl_i_margin(const tl_i_solid_layer *layer) {
    const tl_i_grid *grid = &layer->grid;
    const double width = layer->reach.right - layer->reach.left;
    const double height = layer->reach.bottom - layer->reach.top;
    const tl_point origin = tl_i_solid_anchor(grid, 0, 0);
    const tl_point right = tl_i_solid_anchor(grid, 2, 0), down = tl_i_solid_anchor(grid, 0, 2);
    const tl_transform steps = {(right.x - origin.x) / 2,
                                (right.y - origin.y) / 2,
                                (down.x - origin.x) / 2,
                                (down.y - origin.y) / 2,
                                0,
                                0};
    const tl_transform inverse = tl_i_invert(&steps);
    const double cells = tl_i_max(fabs(inverse.xx) * width + fabs(inverse.xy) * height,
                                  fabs(inverse.yx) * width + fabs(inverse.yy) * height) +
                         (cells_are_staggered(grid) ? 0.501 : 0.001);
    return (int32_t)tl_i_max(tl_i_min(cells, (int)WIDEST_MARGIN), 1);
}

/* How far out in the margins a cell lies; 0 within the region. */
static int32_t cells_outside(int32_t x, int32_t y) {
    const int32_t last = TL_REGION_SIZE - 1;
    const int32_t across = x < 0 ? -x : x > last ? x - last : 0;
    const int32_t down = y < 0 ? -y : y > last ? y - last : 0;
    return across > down ? across : down;
}

/* ---- Reading the window ---- */

/* Fibonacci hashing, so that a tile's flips get slots of their own. */
static uint32_t tile_cache_slot(uint32_t gid) {
    return gid * 0x9E3779B1u / (UINT32_MAX / TL_I_TILE_CACHE + 1);
}

static void add_window_polygon(const region_window *window, tl_i_polygon *polygon, int32_t x,
                               int32_t y) {
    const int32_t outside = cells_outside(x, y);
    polygon->foreign = outside > 0;
    if (outside > window->margin)
        polygon->hidden_edges =
            TL_I_ALL_EDGES; /* it may hide edges, but its own cannot be ghosts */
    *TL_I_APPEND(window->builder, &window->builder->polygons, tl_i_polygon) = *polygon;
}

/* Brings a gid into the builder's cache, and gives its slot there. */
static uint32_t cache_tile(const region_window *window, uint32_t gid) {
    tl_i_builder *builder = window->builder;
    const uint32_t slot = tile_cache_slot(gid);
    if (builder->tiles[slot].gid == gid)
        return slot;
    tl_i_solid_tile *solid = &builder->solids[slot];
    tl_i_solid_tile_init(solid, window->layer, gid, NULL, NULL);
    builder->tiles[slot].gid = gid;
    builder->tiles[slot].fill = solid->material;
    if (solid->material && !solid->fills_cell) {
        builder->tiles[slot].fill = HAS_POLYGONS;
        builder->extents[slot] = tl_i_measure_tile(solid);
    }
    return slot;
}

/* For a cell that the cache has no plain answer for. Gives its `fill`. */
static uint32_t read_window_cell(const region_window *window, uint32_t gid, int32_t x, int32_t y) {
    tl_i_builder *builder = window->builder;
    const uint32_t slot = cache_tile(window, gid);
    if (builder->tiles[slot].fill != HAS_POLYGONS)
        return builder->tiles[slot].fill;
    tl_i_shaped_cell cell = {x, y, gid, false, builder->extents[slot]};
    cell.extent.bounds =
        tl_i_moved_box(&cell.extent.bounds, tl_i_solid_anchor(&window->layer->grid, x, y));
    *TL_I_APPEND(builder, &builder->shaped, tl_i_shaped_cell) = cell;
    return 0;
}

static void read_window_chunk(const region_window *window, const tl_i_chunk chunk, tl_rect part) {
    const tl_i_cached_tile *cache = window->builder->tiles;
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        uint32_t *row = window->fill + (ptrdiff_t)y * window->side + part.x;
        const uint32_t first = tl_i_cell_index(part.x, y);
        for (uint32_t i = 0; i < (uint32_t)part.width; i++) {
            const uint32_t gid = tl_i_chunk_gid(&chunk, first + i);
            const tl_i_cached_tile cached = cache[tile_cache_slot(gid)];
            row[i] = cached.gid == gid && cached.fill != HAS_POLYGONS
                         ? cached.fill
                         : read_window_cell(window, gid, part.x + (int32_t)i, y);
        }
    }
}

static tl_rect window_cells(int32_t margin) {
    const tl_rect cells = {-margin, -margin, TL_REGION_SIZE + 2 * margin,
                           TL_REGION_SIZE + 2 * margin};
    return cells;
}

static void read_window(const region_window *window, tl_cell region) {
    const tl_rect cells = window_cells(2 * window->margin), chunks = tl_i_chunks_of(cells);
    memset(window->builder->tiles, 0, sizeof window->builder->tiles);
    for (int32_t y = chunks.y; y < chunks.y + chunks.height; y++)
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++) {
            const tl_i_chunk chunk =
                tl_i_chunk_at(window->layer->level, window->layer->number,
                              region.x * TL_I_REGION_CHUNKS + x, region.y * TL_I_REGION_CHUNKS + y);
            if (chunk.count)
                read_window_chunk(window, chunk, tl_i_part_in_chunk(cells, x, y));
        }
}

/* Makes polygons of the tiles that have shapes, except the lone ones (repeats.c). */
static void add_shaped_tiles(const region_window *window) {
    tl_i_builder *builder = window->builder;
    const tl_i_shaped_cell *cells = (const tl_i_shaped_cell *)builder->shaped.items;
    bool any_intricate = false;
    for (uint32_t i = 0; i < builder->shaped.count; i++)
        any_intricate |= cells[i].extent.intricate;
    if (any_intricate)
        tl_i_find_lone_tiles(builder, window->layer, window_cells(2 * window->margin),
                             (const uint32_t *)builder->cells.items);
    for (uint32_t i = 0; i < builder->shaped.count; i++) {
        if (cells[i].lone)
            continue;
        const tl_i_solid_tile *solid = &builder->solids[cache_tile(window, cells[i].gid)];
        const tl_point anchor = tl_i_solid_anchor(&window->layer->grid, cells[i].x, cells[i].y);
        tl_i_polygon polygon;
        for (tl_i_items items = solid->items; tl_i_next_polygon(solid, &items, anchor, &polygon);) {
            polygon.copied = cells[i].extent.intricate;
            add_window_polygon(window, &polygon, cells[i].x, cells[i].y);
        }
    }
}

/* ---- Where shapes meet filled cells ---- */

/* Gives the `contacts` that a polygon adds to the cell at `anchor`. Where the two share a whole
 * edge, as a slope does with the ground, they touch nowhere else, and that edge just drops out. */
static uint32_t touch_cell(const tl_i_polygon *cell, tl_point anchor, tl_i_polygon *polygon) {
    const tl_box *own = &cell->bounds, *shape = &polygon->bounds;
    const double across =
        tl_i_min(anchor.x + own->right, shape->right) - tl_i_max(anchor.x + own->left, shape->left);
    const double down =
        tl_i_min(anchor.y + own->bottom, shape->bottom) - tl_i_max(anchor.y + own->top, shape->top);
    if (!(across >= 0 && down >= 0 && across + down > 0))
        return 0;
    for (uint32_t i = 0, j = polygon->count - 1; polygon->count > 2 && i < polygon->count;
         j = i++) {
        const tl_point from = {polygon->points[j].x - anchor.x, polygon->points[j].y - anchor.y};
        const tl_point to = {polygon->points[i].x - anchor.x, polygon->points[i].y - anchor.y};
        for (uint32_t n = 0, k = cell->count - 1; n < cell->count; k = n++)
            if (tl_i_same_point(cell->points[k], to) && tl_i_same_point(cell->points[n], from)) {
                polygon->hidden_edges |= (uint8_t)(1u << j);
                return 1u << k;
            }
    }
    return NEEDS_CLIPPING;
}

/* A bit for each edge of a filled cell that has another material across it. */
static uint32_t open_edges(const region_window *window, int32_t x, int32_t y) {
    const uint32_t *cell = &window->fill[y * window->side + x];
    uint32_t open = 0;
    for (uint32_t k = 0; k < window->layer->cell.count; k++)
        open |= (uint32_t)(cell[window->across[y & 1][x & 1][k]] != *cell) << k;
    return open;
}

/* Notes how a shape touches the filled cells of its material, and makes polygons of those that need
 * clipping. */
static void find_contacts(const region_window *window, uint32_t index) {
    const tl_i_solid_layer *layer = window->layer;
    const tl_i_list *polygons = &window->builder->polygons;
    tl_i_polygon shape = ((const tl_i_polygon *)polygons->items)[index], polygon;
    const tl_rect cells =
        tl_i_intersect(tl_i_cells_reaching(&layer->grid, &layer->cell.bounds, &shape.bounds),
                       window_cells(2 * window->margin));
    for (int32_t y = cells.y; y < cells.y + cells.height; y++)
        for (int32_t x = cells.x; x < cells.x + cells.width; x++) {
            uint8_t *contacts = &window->contacts[y * window->side + x];
            if (window->fill[y * window->side + x] != shape.material || *contacts == NEEDS_CLIPPING)
                continue;
            const tl_point anchor = tl_i_solid_anchor(&layer->grid, x, y);
            *contacts |= (uint8_t)touch_cell(&layer->cell, anchor, &shape);
            if (*contacts != NEEDS_CLIPPING)
                continue;
            tl_i_cell_polygon(layer, anchor, shape.material, &polygon);
            if (cells_outside(x, y) <= window->margin)
                polygon.hidden_edges = (uint8_t)~open_edges(window, x, y);
            add_window_polygon(window, &polygon, x, y);
        }
    ((tl_i_polygon *)polygons->items)[index].hidden_edges = shape.hidden_edges;
}

/* ---- The edges of filled cells ---- */

/* Fills `across`. Cells are symmetric, so a neighbour's middle is this one's, mirrored in the
 * middle of the edge between them. */
static void find_cells_across(region_window *window) {
    const tl_i_solid_layer *layer = window->layer;
    const tl_i_polygon *cell = &layer->cell;
    for (int32_t parity = 0; parity < 4; parity++) {
        const int32_t x = parity % 2, y = parity / 2;
        const tl_point anchor = tl_i_solid_anchor(&layer->grid, x, y),
                       middle = tl_i_center(&layer->grid, x, y);
        for (uint32_t k = 0; k < cell->count; k++) {
            const tl_point a = cell->points[k], b = tl_i_edge_end(cell, k);
            const tl_point mirrored = {2 * anchor.x + a.x + b.x - middle.x,
                                       2 * anchor.y + a.y + b.y - middle.y};
            const tl_cell other = tl_i_cell_at(&layer->grid, mirrored);
            const bool adjacent =
                (uint32_t)(other.x - x + 1) < 3 && (uint32_t)(other.y - y + 1) < 3;
            window->across[y][x][k] = adjacent ? (other.y - y) * window->side + other.x - x : 0;
        }
    }
}

static void add_cell_edges(const region_window *window, int32_t x, int32_t y) {
    const tl_i_polygon *cell = &window->layer->cell;
    const tl_point anchor = tl_i_solid_anchor(&window->layer->grid, x, y);
    const int32_t index = y * window->side + x;
    const bool foreign = cells_outside(x, y) > 0;
    const uint32_t open = open_edges(window, x, y) & ~(uint32_t)window->contacts[index];
    for (uint32_t k = 0; open >> k; k++) {
        if (!(open >> k & 1))
            continue;
        const tl_point a = cell->points[k], b = tl_i_edge_end(cell, k);
        tl_i_edge edge;
        memset(&edge, 0, sizeof edge);
        edge.from.x = anchor.x + a.x;
        edge.from.y = anchor.y + a.y;
        edge.to.x = anchor.x + b.x;
        edge.to.y = anchor.y + b.y;
        edge.material = window->fill[index];
        edge.foreign = foreign;
        *TL_I_APPEND(window->builder, &window->builder->edges, tl_i_edge) = edge;
    }
}

/* Takes the even or the odd cells of a row, which all have their neighbours at the same offsets.
 * This is the hottest loop of a rebuild, so those stay in registers. A cell of four edges has 0 for
 * its fifth and sixth, and is compared with itself. */
static void find_cell_edges(const region_window *window, int32_t parity, int32_t y) {
    int32_t x = ((window->margin + parity) & 1) - window->margin;
    const int32_t *across = window->across[y & 1][parity], end = TL_REGION_SIZE + window->margin;
    const ptrdiff_t a = across[0], b = across[1], c = across[2], d = across[3], e = across[4],
                    f = across[5];
    for (const uint32_t *cell = &window->fill[y * window->side + x]; x < end; x += 2, cell += 2) {
        const uint32_t fill = *cell;
        if (fill && (cell[a] != fill || cell[b] != fill || cell[c] != fill || cell[d] != fill ||
                     cell[e] != fill || cell[f] != fill))
            add_cell_edges(window, x, y);
    }
}

/* ---- Boxes and polygons ---- */

/* Puts a single cell, or a rectangle of parallelograms, whose corners are its corner cells'. */
static void put_cell_block(const region_window *window, tl_rect block, uint32_t material) {
    const tl_i_grid *grid = &window->layer->grid;
    if (grid->orientation == TL_ORTHOGONAL) {
        const tl_box box = {block.x * grid->width, block.y * grid->height,
                            (block.x + block.width) * grid->width,
                            (block.y + block.height) * grid->height};
        tl_i_put_box(window->builder, &box, material, 0);
        return;
    }
    tl_i_polygon polygon;
    tl_i_cell_polygon(window->layer, tl_i_solid_anchor(grid, block.x, block.y), material, &polygon);
    const int32_t right = block.x + block.width - 1, bottom = block.y + block.height - 1;
    const tl_cell corner_cells[4] = {
        {block.x, block.y}, {right, block.y}, {right, bottom}, {block.x, bottom}};
    for (uint32_t k = 0; block.width * block.height > 1 && k < 4; k++) {
        tl_point corners[MOST_CELL_EDGES];
        tl_i_corners(grid, corner_cells[k].x, corner_cells[k].y, corners);
        polygon.points[k] = corners[k];
    }
    if (tl_i_normalize_polygon(&polygon))
        tl_i_put_polygon(window->builder, &polygon);
}

/* Greedy meshing: covers the filled cells with blocks, each as wide and then as tall as it can be.
 * Empties `fill`. Staggered cells make no convex blocks, and stay single. */
static void put_cell_blocks(const region_window *window) {
    const int32_t limit = cells_are_staggered(&window->layer->grid) ? 0 : TL_REGION_SIZE;
    for (int32_t y = 0; y < TL_REGION_SIZE; y++) {
        uint32_t *row = window->fill + (ptrdiff_t)y * window->side;
        for (int32_t x = 0; x < TL_REGION_SIZE; x++) {
            if (!row[x])
                continue;
            tl_rect block = {x, y, 1, 1};
            while (x + block.width < limit && row[x + block.width] == row[x])
                block.width++;
            const size_t size = (size_t)block.width * sizeof *row;
            for (uint32_t *below = row + x; y + block.height < limit; block.height++) {
                below += window->side;
                if (memcmp(below, row + x, size) != 0)
                    break;
                memset(below, 0, size);
            }
            put_cell_block(window, block, row[x]);
            x += block.width - 1;
        }
    }
}

/* ---- The whole ---- */

/* One pass over the window, for colliders or for occluders. */
static void build_window(region_window *window, tl_cell region) {
    tl_i_builder *builder = window->builder;
    const size_t count = (size_t)window->side * (size_t)window->side;
    const size_t origin = 2 * (size_t)window->margin * ((size_t)window->side + 1);
    /* A word for each cell, and then a byte for each. The side is a multiple of 4. */
    if (!tl_i_reserve(builder, &builder->cells, count + count / 4, sizeof(uint32_t)))
        return;
    uint32_t *cells = (uint32_t *)builder->cells.items;
    memset(cells, 0, count * (sizeof *cells + 1));
    window->fill = cells + origin;
    window->contacts = (uint8_t *)(cells + count) + origin;
    builder->polygons.count = builder->shaped.count = 0;
    read_window(window, region);
    add_shaped_tiles(window);

    const uint32_t shapes = builder->polygons.count;
    for (uint32_t i = 0; i < shapes; i++)
        find_contacts(window, i);
    for (int32_t y = -window->margin; y < TL_REGION_SIZE + window->margin; y++)
        for (int32_t parity = 0; parity < 2; parity++)
            find_cell_edges(window, parity, y);
    if (!window->layer->occluders) {
        put_cell_blocks(window);
        tl_i_put_tile_polygons(builder, shapes);
    }
    tl_i_expose_edges(builder);
    tl_i_link_edges(builder, tl_i_outline_kind(window->layer->occluders));
    tl_i_put_repeated_tiles(builder, window->layer);
}

void tl_i_build_cells(tl_i_builder *builder, tl_i_solid_layer *layer, tl_cell region) {
    region_window window;
    memset(&window, 0, sizeof window);
    tl_i_start_items(builder);
    if (layer->cell.count < 4)
        return;
    window.builder = builder;
    window.layer = layer;
    window.margin = tl_i_margin(layer);
    window.side = TL_REGION_SIZE + 4 * window.margin;
    find_cells_across(&window);
    layer->occluders = false;
    if (layer->traits & TL_I_COLLIDING)
        build_window(&window, region);
    layer->occluders = true;
    if (layer->traits & TL_TRAIT_OCCLUDER)
        build_window(&window, region);
}
