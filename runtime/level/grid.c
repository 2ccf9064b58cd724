/* Where the cells of each orientation lie, in a layer's pixels. There are two families of grid.
 *
 * Orthogonal, isometric and oblique cells are parallelograms, so one affine transform (the lattice)
 * takes cell coordinates to pixels, and its inverse picks a cell.
 *
 * Staggered and hexagonal cells lie in lines, of which every second is shifted by half a cell. A
 * line is a row, or a column if `stagger_x` is set. "Along" is the direction from line to line, and
 * "across" the one within a line. A staggered cell is a hexagon whose flat side has no length.
 *
 *      / \ / \ / \
 *     | 0 | 1 | 2 |       line 0
 *      \ / \ / \ / \
 *       | 0 | 1 | 2 |     line 1, shifted
 *        \ / \ / \ /
 *
 * A tile's picture stands on the cell's anchor: the bottom left corner of the box around the cell.
 */
#include "internal.h"

#include <math.h>
#include <string.h>

static bool grid_is_staggered(const tl_i_grid *grid) {
    return grid->orientation == TL_STAGGERED || grid->orientation == TL_HEXAGONAL;
}

/* Tiled halves a hexagon's slanted part in integers, which trims an odd size by a pixel. */
static double grid_trim(int64_t size, int64_t side) {
    const int64_t slant = (size - side) / 2;
    return (double)(side + 2 * slant);
}

tl_i_grid tl_i_grid_of(const tl_level *level, tl_layer layer) {
    const tl_map_record *map = &level->map;
    const tl_layer_record *record = tl_i_layer(level, layer);
    const bool has_own_size = record->kind == TL_TILE_LAYER;
    const int32_t width = has_own_size ? record->tile_width : map->tile_width;
    const int32_t height = has_own_size ? record->tile_height : map->tile_height;
    tl_i_grid grid;
    memset(&grid, 0, sizeof grid);
    grid.orientation = TL_I_ENUM(tl_orientation, map->orientation, TL_OBLIQUE);
    grid.step_x = grid.width = width;
    grid.step_y = grid.height = height;
    if (grid.orientation == TL_ISOMETRIC) {
        const int64_t whole_pixels = (int64_t)map->height * width / 2;
        grid.origin_x = (double)whole_pixels;
        grid.step_x /= 2;
        grid.step_y /= 2;
    } else if (grid.orientation == TL_OBLIQUE) {
        grid.skew_x = map->skew_x;
        grid.skew_y = map->skew_y;
    } else if (grid_is_staggered(&grid)) {
        const int32_t side = grid.orientation == TL_HEXAGONAL ? map->hex_side : 0;
        grid.stagger_x = map->flags & TL_MAP_STAGGER_X;
        grid.stagger_even = map->flags & TL_MAP_STAGGER_EVEN;
        grid.side = side;
        grid.step_x = grid.width = grid_trim(width, grid.stagger_x ? side : 0);
        grid.step_y = grid.height = grid_trim(height, grid.stagger_x ? 0 : side);
        if (grid.stagger_x)
            grid.step_x = (grid.width + grid.side) / 2;
        else
            grid.step_y = (grid.height + grid.side) / 2;
    }
    return grid;
}

bool tl_i_is_staggered(const tl_i_grid *grid, int32_t x, int32_t y) {
    return grid_is_staggered(grid) && ((grid->stagger_x ? x : y) & 1) != grid->stagger_even;
}

/* From cell coordinates to pixels, where cells are parallelograms. Of other grids it gives only the
 * spacing: it leaves out the shift of every second line, and how far lines reach into each other.
 */
static tl_transform grid_lattice(const tl_i_grid *grid) {
    const bool diamonds = grid->orientation == TL_ISOMETRIC;
    const tl_transform lattice = {grid->step_x,
                                  diamonds ? grid->step_y : grid->skew_y,
                                  diamonds ? -grid->step_x : grid->skew_x,
                                  grid->step_y,
                                  grid->origin_x,
                                  0};
    return lattice;
}

tl_point tl_i_anchor(const tl_i_grid *grid, int32_t x, int32_t y) {
    const double column = x, row = y;
    tl_point anchor = {column * grid->step_x + (row + 1) * grid->skew_x,
                       row * grid->step_y + grid->height + column * grid->skew_y};
    if (grid->orientation == TL_ISOMETRIC) {
        /* Tiled steps across in whole pixels, and down in half ones. */
        anchor.x = floor((column - row) * grid->step_x) + grid->origin_x - floor(grid->step_x);
        anchor.y += column * grid->step_y;
    } else if (tl_i_is_staggered(grid, x, y)) {
        anchor.x += grid->stagger_x ? 0 : grid->width / 2;
        anchor.y += grid->stagger_x ? grid->height / 2 : 0;
    }
    return anchor;
}

tl_point tl_i_center(const tl_i_grid *grid, int32_t x, int32_t y) {
    if (grid_is_staggered(grid)) {
        const tl_point anchor = tl_i_anchor(grid, x, y);
        return tl_i_point(anchor.x + grid->width / 2, anchor.y - grid->height / 2);
    }
    const tl_transform lattice = grid_lattice(grid);
    return tl_apply(&lattice, tl_i_point(x + 0.5, y + 0.5));
}

uint32_t tl_i_corners(const tl_i_grid *grid, int32_t x, int32_t y, tl_point corners[6]) {
    if (!grid_is_staggered(grid)) {
        const tl_transform lattice = grid_lattice(grid);
        const tl_box cell = {(double)x, (double)y, x + 1.0, y + 1.0};
        for (uint32_t i = 0; i < 4; i++)
            corners[i] = tl_apply(&lattice, tl_i_box_corner(&cell, i));
        return 4;
    }
    /* The corners of a hexagon with its tip up, clockwise from there. Each lies so many half
     * breadths across, and so many half lengths and half sides along. */
    static const struct {
        int8_t breadths, lengths, sides;
    } hexagon[6] = {{0, -1, 0}, {1, 0, -1}, {1, 0, 1}, {0, 1, 0}, {-1, 0, 1}, {-1, 0, -1}};
    const tl_point center = tl_i_center(grid, x, y);
    const double breadth = grid->stagger_x ? grid->height : grid->width;
    const double length = grid->stagger_x ? grid->width : grid->height;
    uint32_t count = 0;
    for (uint32_t i = 0; i < 6; i++) {
        if (grid->side == 0 && i % 3 == 2)
            continue; /* with no flat side, this corner is the one before it */
        const double across = hexagon[i].breadths * breadth / 2;
        const double along = (hexagon[i].lengths * length + hexagon[i].sides * grid->side) / 2;
        corners[count].x = center.x + (grid->stagger_x ? along : across);
        corners[count++].y = center.y + (grid->stagger_x ? -across : along);
    }
    return count;
}

/* Which cell of a line lies at `across`, and how far that is from the cell's middle. */
static int32_t grid_place_in_line(const tl_i_grid *grid, int32_t line, double across,
                                  double *from_middle) {
    const double half = (grid->stagger_x ? grid->height : grid->width) / 2;
    const double shifted = across - (tl_i_is_staggered(grid, line, line) ? half : 0);
    const int32_t place = tl_i_floor(shifted / (2 * half));
    *from_middle = shifted - (2.0 * place + 1) * half;
    return place;
}

/* Each line has a band of the plane, which begins at its cells' tips. A point in the band is in a
 * cell of that line, unless it lies beyond the slanted edges by the tip: then it is in the line
 * before. */
static tl_cell grid_staggered_cell(const tl_i_grid *grid, tl_point point) {
    const bool columns = grid->stagger_x;
    const double across = columns ? point.y : point.x, along = columns ? point.x : point.y;
    const double half = (columns ? grid->height : grid->width) / 2;
    const double step = columns ? grid->step_x : grid->step_y;
    double from_middle;
    int32_t line = tl_i_floor(along / step);
    int32_t place = grid_place_in_line(grid, line, across, &from_middle);

    /* Positive inside the slanted edge. On it, the cell to the right wins. */
    const double depth = (along - line * step) * half - (step - grid->side) * fabs(from_middle);
    const bool in_this_line = depth > 0 || (depth == 0 && (columns || from_middle < 0));
    if (!in_this_line)
        place = grid_place_in_line(grid, --line, across, &from_middle);
    const tl_cell cell = {columns ? line : place, columns ? place : line};
    return cell;
}

tl_cell tl_i_cell_at(const tl_i_grid *grid, tl_point point) {
    if (grid_is_staggered(grid))
        return grid_staggered_cell(grid, point);
    /* Dividing last keeps points on an edge exactly on it. */
    const tl_transform lattice = grid_lattice(grid);
    const double x = point.x - lattice.x, y = point.y;
    const double area = lattice.xx * lattice.yy - lattice.xy * lattice.yx;
    const tl_cell cell = {tl_i_floor((x * lattice.yy - y * lattice.xy) / area),
                          tl_i_floor((y * lattice.xx - x * lattice.yx) / area)};
    return cell;
}

/* An upright cell's anchor lies in the lattice's cell below it. Others' lie within two of that. */
tl_rect tl_i_cells_anchored_in(const tl_i_grid *grid, const tl_box *anchors) {
    const double rounding = 1e-6; /* which must not lose an anchor on the right or bottom edge */
    const tl_transform lattice = grid_lattice(grid), to_cells = tl_i_invert(&lattice);
    tl_box box = tl_i_apply_box(&to_cells, anchors);
    box.right += rounding;
    box.bottom += rounding;
    const tl_rect under = tl_i_squares_under(&box, 1), none = {0, 0, 0, 0};
    const int32_t slack = grid->orientation == TL_ORTHOGONAL ? 0 : 2;
    const tl_rect cells = {under.x - slack, under.y - slack - 1, under.width + 2 * slack,
                           under.height + 2 * slack};
    return under.width < 0 || under.height < 0 ? none : cells; /* where cells have no area */
}

tl_rect tl_i_cells_reaching(const tl_i_grid *grid, const tl_box *reach, const tl_box *box) {
    const tl_box anchors = tl_i_anchors_reaching(reach, box);
    return tl_i_cells_anchored_in(grid, &anchors);
}

tl_transform tl_i_object_projection(const tl_i_grid *grid) {
    if (grid->orientation != TL_ISOMETRIC && grid->orientation != TL_OBLIQUE)
        return tl_i_identity_transform;
    /* On an isometric map both axes count in tile heights. */
    const double unit_x = grid->orientation == TL_ISOMETRIC ? grid->height : grid->width;
    tl_transform projection = grid_lattice(grid);
    projection.xx /= unit_x;
    projection.yx /= unit_x;
    projection.xy /= grid->height;
    projection.yy /= grid->height;
    return projection;
}

/* On a staggered grid, allows for the shifted lines among `cells`, whose box is in cell
 * coordinates. Two lines or more have one of each kind. */
static void grid_allow_for_shift(tl_box *box, const tl_i_grid *grid, tl_rect cells) {
    const bool is_one_line = (grid->stagger_x ? cells.width : cells.height) == 1;
    double *start = grid->stagger_x ? &box->top : &box->left;
    double *end = grid->stagger_x ? &box->bottom : &box->right;
    if (is_one_line && !tl_i_is_staggered(grid, cells.x, cells.y))
        return;
    *end += 0.5;
    if (is_one_line)
        *start += 0.5;
}

static void grid_enclose_cells(tl_box *whole, const tl_level *level, tl_layer layer,
                               tl_rect cells) {
    if (cells.width <= 0 || cells.height <= 0)
        return;
    const tl_i_grid grid = tl_i_grid_of(level, layer);
    const tl_transform lattice = grid_lattice(&grid);
    tl_box in_cells = tl_i_box_of_squares(cells, 1, 0);
    if (grid_is_staggered(&grid))
        grid_allow_for_shift(&in_cells, &grid, cells);
    tl_box box = tl_i_apply_box(&lattice, &in_cells);
    if (grid_is_staggered(&grid)) { /* the last line's tips reach past its step */
        box.right += grid.width - grid.step_x;
        box.bottom += grid.height - grid.step_y;
    }
    tl_i_enclose_box(whole, &box);
}

tl_box tl_i_map_bounds(const tl_level *level) {
    tl_box box = TL_I_NO_BOX;
    const tl_rect declared = {0, 0, level->map.width, level->map.height};
    if (!(level->map.flags & TL_MAP_INFINITE))
        grid_enclose_cells(&box, level, 0, declared);
    for (tl_layer layer = 1; layer <= level->layer_count; layer++)
        grid_enclose_cells(&box, level, layer, tl_i_layer_cells(tl_i_layer(level, layer)));
    if (!(box.left <= box.right))
        memset(&box, 0, sizeof box);
    return box;
}
