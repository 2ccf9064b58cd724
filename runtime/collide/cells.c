/* Builds one region of a tile layer. The compiler bakes with this, and edits rebuild with it.
 *
 * Cells count from the region's first. Every grid repeats from region to region, so they can be
 * placed as if the region were the one at the origin, and equal regions come out equal.
 */
#include "internal.h"

#include <math.h>
#include <string.h>

enum { WIDEST_MARGIN = 128, HAS_PIECES = 2 /* which is no material */ };

/* A like shape touches the cell at more than a point or a whole edge, so both need clipping. */
enum { CROWDED = 0xFF };

/* A region and the cells around it that bear on its outlines. */
typedef struct region_window {
    tl_i_builder *builder;
    const tl_i_solid_layer *layer;
    int32_t margin, side;
    uint32_t *fill;    /* at cell (0, 0): the material of each cell that is solid all over, or 0 */
    uint8_t *contacts; /* likewise: a bit for each edge that a like shape shares, or CROWDED */
    int32_t across[2][2][6]; /* from a cell to the one over each edge, by the parity of y and x */
} region_window;

int32_t tl_i_margin(const tl_i_solid_layer *layer) {
    const tl_i_grid *grid = &layer->grid;
    const double width = layer->reach.right - layer->reach.left;
    const double height = layer->reach.bottom - layer->reach.top;
    const bool staggered = grid->orientation == TL_STAGGERED || grid->orientation == TL_HEXAGONAL;
    const tl_point origin = tl_i_solid_anchor(grid, 0, 0);
    const tl_point right = tl_i_solid_anchor(grid, 2, 0), down = tl_i_solid_anchor(grid, 0, 2);
    const tl_transform steps = {(right.x - origin.x) / 2,
                                (right.y - origin.y) / 2,
                                (down.x - origin.x) / 2,
                                (down.y - origin.y) / 2,
                                0,
                                0};
    const tl_transform inverse = tl_i_invert(&steps);
    const double cells = tl_i_most(fabs(inverse.xx) * width + fabs(inverse.xy) * height,
                                   fabs(inverse.yx) * width + fabs(inverse.yy) * height) +
                         (staggered ? 0.501 : 0.001);
    return cells < (int)WIDEST_MARGIN ? cells > 1 ? (int32_t)cells : 1 : (int32_t)WIDEST_MARGIN;
}

/* How many cells lie between a cell and the region, plus one; 0 within it. */
static int32_t cells_outside(int32_t x, int32_t y) {
    x = x < 0 ? -x : x - (TL_REGION_SIZE - 1);
    y = y < 0 ? -y : y - (TL_REGION_SIZE - 1);
    return x > y ? x > 0 ? x : 0 : y > 0 ? y : 0;
}

static uint32_t tile_cache_slot(uint32_t gid) {
    return gid * 0x9E3779B1u / (UINT32_MAX / TL_I_TILE_CACHE + 1);
}

static void add_window_piece(const region_window *window, tl_i_piece *piece, int32_t x, int32_t y) {
    const int32_t outside = cells_outside(x, y);
    piece->foreign = outside > 0;
    if (outside > window->margin)
        piece->inner = UINT8_MAX; /* it may hide edges, but its own cannot be ghosts */
    *TL_I_APPEND(window->builder, &window->builder->pieces, tl_i_piece) = *piece;
}

/* For a cell that the cache has no plain answer for. Gives its `fill`. */
static uint32_t read_window_cell(const region_window *window, uint32_t gid, int32_t x, int32_t y) {
    tl_i_cached_tile *cached = &window->builder->tiles[tile_cache_slot(gid)];
    tl_i_solid_tile *solid = &window->builder->solids[tile_cache_slot(gid)];
    if (cached->gid != gid) {
        tl_i_solid_tile_init(solid, window->layer, gid, NULL, NULL);
        cached->gid = gid;
        cached->fill = solid->fills || !solid->material ? solid->material : (uint32_t)HAS_PIECES;
    }
    if (cached->fill != HAS_PIECES)
        return cached->fill;
    const tl_point anchor = tl_i_solid_anchor(&window->layer->grid, x, y);
    tl_i_piece piece;
    for (tl_i_items items = solid->items; tl_i_next_piece(solid, &items, anchor, &piece);)
        add_window_piece(window, &piece, x, y);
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
            row[i] = cached.gid == gid && cached.fill != HAS_PIECES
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
    const int32_t chunks_across = TL_REGION_SIZE / TL_CHUNK_SIZE;
    memset(window->builder->tiles, 0, sizeof window->builder->tiles);
    for (int32_t y = chunks.y; y < chunks.y + chunks.height; y++)
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++) {
            const tl_i_chunk chunk =
                tl_i_chunk_at(window->layer->level, window->layer->number,
                              region.x * chunks_across + x, region.y * chunks_across + y);
            if (chunk.count)
                read_window_chunk(window, chunk, tl_i_part_in_chunk(cells, x, y));
        }
}

/* Gives the `contacts` that a piece adds to the cell at `anchor`. Where the two share a whole edge,
 * as a slope does with the ground, they touch nowhere else, and that edge just drops out. */
static uint32_t touch_cell(const tl_i_piece *cell, tl_point anchor, tl_i_piece *piece) {
    const tl_box *own = &cell->bounds, *shape = &piece->bounds;
    const double across = tl_i_least(anchor.x + own->right, shape->right) -
                          tl_i_most(anchor.x + own->left, shape->left);
    const double down = tl_i_least(anchor.y + own->bottom, shape->bottom) -
                        tl_i_most(anchor.y + own->top, shape->top);
    if (!(across >= 0 && down >= 0 && across + down > 0))
        return 0;
    for (uint32_t i = 0, j = piece->count - 1; piece->count > 2 && i < piece->count; j = i++) {
        const tl_point from = {piece->points[j].x - anchor.x, piece->points[j].y - anchor.y};
        const tl_point to = {piece->points[i].x - anchor.x, piece->points[i].y - anchor.y};
        for (uint32_t n = 0, k = cell->count - 1; n < cell->count; k = n++)
            if (tl_i_same_point(cell->points[k], to) && tl_i_same_point(cell->points[n], from)) {
                piece->inner |= (uint8_t)(1u << j);
                return 1u << k;
            }
    }
    return CROWDED;
}

/* A bit for each edge of a solid cell that has no like cell over it. */
static uint32_t open_edges(const region_window *window, int32_t x, int32_t y) {
    const uint32_t *cell = &window->fill[y * window->side + x];
    uint32_t open = 0;
    for (uint32_t k = 0; k < window->layer->cell.count; k++)
        open |= (uint32_t)(cell[window->across[y & 1][x & 1][k]] != *cell) << k;
    return open;
}

/* Notes how a shape touches the like cells around it, and makes pieces of those that it crowds. */
static void find_contacts(const region_window *window, uint32_t index) {
    const tl_i_solid_layer *layer = window->layer;
    const tl_i_list *pieces = &window->builder->pieces;
    tl_i_piece shape = ((const tl_i_piece *)pieces->items)[index], piece;
    const tl_rect cells =
        tl_i_intersect(tl_i_cells_reaching(&layer->grid, &layer->cell.bounds, &shape.bounds),
                       window_cells(2 * window->margin));
    for (int32_t y = cells.y; y < cells.y + cells.height; y++)
        for (int32_t x = cells.x; x < cells.x + cells.width; x++) {
            uint8_t *contacts = &window->contacts[y * window->side + x];
            if (window->fill[y * window->side + x] != shape.material || *contacts == CROWDED)
                continue;
            const tl_point anchor = tl_i_solid_anchor(&layer->grid, x, y);
            *contacts |= (uint8_t)touch_cell(&layer->cell, anchor, &shape);
            if (*contacts != CROWDED)
                continue;
            tl_i_cell_piece(layer, anchor, shape.material, &piece);
            if (cells_outside(x, y) <= window->margin)
                piece.inner = (uint8_t)~open_edges(window, x, y);
            add_window_piece(window, &piece, x, y);
        }
    ((tl_i_piece *)pieces->items)[index].inner = shape.inner;
}

/* Cells are symmetric, so a neighbour's middle is this one's, mirrored in the middle of the edge.
 */
static void find_cells_across(region_window *window) {
    const tl_i_solid_layer *layer = window->layer;
    const tl_i_piece *cell = &layer->cell;
    for (int32_t parity = 0; parity < 4; parity++) {
        const int32_t x = parity % 2, y = parity / 2;
        const tl_point anchor = tl_i_solid_anchor(&layer->grid, x, y),
                       middle = tl_i_center(&layer->grid, x, y);
        for (uint32_t k = 0; k < cell->count; k++) {
            const tl_point a = cell->points[k], b = cell->points[k + 1 < cell->count ? k + 1 : 0];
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
    const tl_i_piece *cell = &window->layer->cell;
    const tl_point anchor = tl_i_solid_anchor(&window->layer->grid, x, y);
    const int32_t index = y * window->side + x;
    const uint32_t open = open_edges(window, x, y) & ~(uint32_t)window->contacts[index];
    for (uint32_t k = 0; open >> k; k++) {
        if (!(open >> k & 1))
            continue;
        const tl_point a = cell->points[k], b = cell->points[k + 1 < cell->count ? k + 1 : 0];
        const tl_i_edge edge = {{anchor.x + a.x, anchor.y + a.y},
                                {anchor.x + b.x, anchor.y + b.y},
                                window->fill[index],
                                0,
                                (uint32_t)(x | y) >= TL_REGION_SIZE,
                                false,
                                false};
        *TL_I_APPEND(window->builder, &window->builder->edges, tl_i_edge) = edge;
    }
}

/* Takes the even or the odd cells of a row, since those have their neighbours alike. A cell of
 * four edges is its own fifth and sixth. */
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
    tl_i_piece piece;
    tl_i_cell_piece(window->layer, tl_i_solid_anchor(grid, block.x, block.y), material, &piece);
    for (uint32_t k = 0; block.width * block.height > 1 && k < 4; k++) {
        tl_point corners[6];
        tl_i_corners(grid, block.x + (k == 1 || k == 2 ? block.width - 1 : 0),
                     block.y + (k > 1 ? block.height - 1 : 0), corners);
        piece.points[k] = corners[k];
    }
    if (tl_i_settle_piece(&piece))
        tl_i_put_piece(window->builder, &piece);
}

/* Covers the solid cells with blocks, each as wide and then as tall as it can be. Empties `fill`.
 */
static void put_cell_blocks(const region_window *window) {
    const tl_orientation orientation = window->layer->grid.orientation;
    const int32_t limit =
        orientation == TL_STAGGERED || orientation == TL_HEXAGONAL ? 0 : TL_REGION_SIZE;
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

/* Puts the region's own among the first `count` pieces. */
static void put_tile_pieces(tl_i_builder *builder, uint32_t count) {
    const tl_i_piece *pieces = (const tl_i_piece *)builder->pieces.items;
    for (uint32_t i = 0; i < count; i++) {
        const tl_i_solid_box box = {pieces[i].bounds, pieces[i].material};
        if (pieces[i].foreign || pieces[i].count < 3)
            continue;
        if (tl_i_piece_is_box(&pieces[i]))
            *TL_I_APPEND(builder, &builder->boxes, tl_i_solid_box) = box;
        else
            tl_i_put_piece(builder, &pieces[i]);
    }
    tl_i_put_merged_boxes(builder);
}

static void build_window(region_window *window, tl_cell region) {
    tl_i_builder *builder = window->builder;
    const size_t count = (size_t)window->side * (size_t)window->side;
    const size_t origin = 2 * (size_t)window->margin * ((size_t)window->side + 1);
    if (!tl_i_reserve(builder, &builder->cells, count + count / 4, sizeof(uint32_t)))
        return;
    uint32_t *cells = (uint32_t *)builder->cells.items;
    memset(cells, 0, count * (sizeof *cells + 1));
    window->fill = cells + origin;
    window->contacts = (uint8_t *)(cells + count) + origin;
    builder->pieces.count = 0;
    read_window(window, region);

    const uint32_t shapes = builder->pieces.count;
    for (uint32_t i = 0; i < shapes; i++)
        find_contacts(window, i);
    for (int32_t y = -window->margin; y < TL_REGION_SIZE + window->margin; y++)
        for (int32_t parity = 0; parity < 2; parity++)
            find_cell_edges(window, parity, y);
    if (!window->layer->shadows) {
        put_cell_blocks(window);
        put_tile_pieces(builder, shapes);
    }
    tl_i_expose_edges(builder);
    tl_i_link_edges(builder, window->layer->shadows ? TL_ITEM_OCCLUDER : TL_ITEM_OUTLINE);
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
    layer->shadows = false;
    if (layer->traits & TL_I_COLLIDING)
        build_window(&window, region);
    layer->shadows = true;
    if (layer->traits & TL_TRAIT_OCCLUDER)
        build_window(&window, region);
}
