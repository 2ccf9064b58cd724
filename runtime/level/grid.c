/* Where the cells of each orientation lie. */
#include "internal.h"

#include <math.h>
#include <string.h>

static bool grid_is_staggered(const tl_i_grid *grid) {
    return grid->orientation == TL_STAGGERED || grid->orientation == TL_HEXAGONAL;
}

/* Tiled halves a hexagon's slanted part in integers, which trims an odd size by a pixel. */
static double grid_trim(double size, double side) {
    return side + 2 * trunc((size - side) / 2);
}

tl_i_grid tl_i_grid_of(const tl_level *level, tl_layer layer) {
    const tl_map_record *map = &level->map;
    const tl_layer_record *record = tl_i_layer(level, layer);
    const bool own = record->kind == TL_TILE_LAYER;
    tl_i_grid grid;
    memset(&grid, 0, sizeof grid);
    grid.orientation = TL_I_ENUM(tl_orientation, map->orientation, TL_OBLIQUE);
    grid.step_x = grid.width = own ? record->tile_width : map->tile_width;
    grid.step_y = grid.height = own ? record->tile_height : map->tile_height;
    if (grid.orientation == TL_ISOMETRIC) {
        grid.step_x /= 2;
        grid.step_y /= 2;
        grid.origin_x = floor(map->height * grid.step_x);
    } else if (grid.orientation == TL_OBLIQUE) {
        grid.skew_x = map->skew_x;
        grid.skew_y = map->skew_y;
    } else if (grid_is_staggered(&grid)) {
        grid.stagger_x = map->flags & TL_MAP_STAGGER_X;
        grid.stagger_even = map->flags & TL_MAP_STAGGER_EVEN;
        grid.side = grid.orientation == TL_HEXAGONAL ? map->hex_side : 0;
        grid.width = grid_trim(grid.width, grid.stagger_x ? grid.side : 0);
        grid.height = grid_trim(grid.height, grid.stagger_x ? 0 : grid.side);
        grid.step_x = grid.stagger_x ? (grid.width + grid.side) / 2 : grid.width;
        grid.step_y = grid.stagger_x ? grid.height : (grid.height + grid.side) / 2;
    }
    return grid;
}

bool tl_i_is_staggered(const tl_i_grid *grid, int32_t x, int32_t y) {
    return grid_is_staggered(grid) && ((grid->stagger_x ? x : y) & 1) != grid->stagger_even;
}

/* From cell coordinates to pixels, where cells are parallelograms. */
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
    /* A hexagon with its tip up, in halves of its size across, its length and its side. */
    static const int8_t hexagon[6][3] = {{0, -1, 0}, {1, 0, -1}, {1, 0, 1},
                                         {0, 1, 0},  {-1, 0, 1}, {-1, 0, -1}};
    const tl_point center = tl_i_center(grid, x, y);
    const double breadth = grid->stagger_x ? grid->height : grid->width;
    const double length = grid->stagger_x ? grid->width : grid->height;
    uint32_t count = 0;
    for (uint32_t i = 0; i < 6; i++) {
        if (grid->side == 0 && i % 3 == 2)
            continue;
        const double across = hexagon[i][0] * breadth / 2;
        const double along = (hexagon[i][1] * length + hexagon[i][2] * grid->side) / 2;
        corners[count].x = center.x + (grid->stagger_x ? along : across);
        corners[count++].y = center.y + (grid->stagger_x ? -across : along);
    }
    return count;
}

/* Works on lines of cells: rows, or columns where those are what is staggered. */
static tl_cell grid_staggered_cell(const tl_i_grid *grid, tl_point point) {
    const bool turned = grid->stagger_x;
    const double across = turned ? point.y : point.x, along = turned ? point.x : point.y;
    const double half = (turned ? grid->height : grid->width) / 2;
    const double step = turned ? grid->step_x : grid->step_y;
    int32_t line = tl_i_floor(along / step), place = 0;
    for (bool last = false;; last = true, line--) {
        const double shifted = across - (tl_i_is_staggered(grid, line, line) ? half : 0);
        place = tl_i_floor(shifted / (2 * half));
        const double from_tip = shifted - (2.0 * place + 1) * half;
        const double inside = (along - line * step) * half - (step - grid->side) * fabs(from_tip);
        if (last || inside > 0 || (inside == 0 && (turned || from_tip < 0)))
            break;
    }
    const tl_cell cell = {turned ? line : place, turned ? place : line};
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

tl_rect tl_i_cells_reaching(const tl_i_grid *grid, const tl_box *reach, const tl_box *box) {
    const tl_box anchors = {box->left - reach->right, box->top - reach->bottom,
                            box->right - reach->left, box->bottom - reach->top};
    /* An upright cell's anchor lies in the cell below it. Others' lie within two cells. */
    const int32_t slack = grid->orientation == TL_ORTHOGONAL ? 0 : 2;
    tl_rect cells = {0, 0, 0, 0};
    for (uint32_t corner = 0; corner < 4; corner++) {
        const tl_cell cell = tl_i_cell_at(grid, tl_i_box_corner(&anchors, corner));
        const tl_rect around = {cell.x - slack, cell.y - slack - 1, 1 + 2 * slack, 1 + 2 * slack};
        tl_i_unite(&cells, around);
    }
    return cells;
}

tl_transform tl_i_object_projection(const tl_i_grid *grid) {
    if (grid->orientation != TL_ISOMETRIC && grid->orientation != TL_OBLIQUE)
        return tl_i_unmoved;
    /* On an isometric map both axes count in tile heights. */
    const double unit_x = grid->orientation == TL_ISOMETRIC ? grid->height : grid->width;
    tl_transform projection = grid_lattice(grid);
    projection.xx /= unit_x;
    projection.yx /= unit_x;
    projection.xy /= grid->height;
    projection.yy /= grid->height;
    return projection;
}

/* The two outermost cells each way, since every second line may be the one that sticks out. */
static void grid_enclose_cells(tl_box *box, const tl_i_grid *grid, tl_rect cells) {
    for (uint32_t i = 0; i < 16 && cells.width > 0 && cells.height > 0; i++) {
        const int32_t in_x = cells.width > 1 && i & 1, in_y = cells.height > 1 && i & 2;
        tl_point corners[6];
        uint32_t count = tl_i_corners(grid, cells.x + (i & 4 ? cells.width - 1 - in_x : in_x),
                                      cells.y + (i & 8 ? cells.height - 1 - in_y : in_y), corners);
        while (count--)
            tl_i_enclose(box, corners[count]);
    }
}

tl_box tl_i_map_bounds(const tl_level *level) {
    tl_box box = TL_I_NO_BOX;
    for (tl_layer layer = level->map.flags & TL_MAP_INFINITE; layer <= level->layer_count;
         layer++) {
        const tl_i_grid grid = tl_i_grid_of(level, layer);
        const tl_rect declared = {0, 0, level->map.width, level->map.height};
        grid_enclose_cells(&box, &grid,
                           layer ? tl_i_layer_cells(tl_i_layer(level, layer)) : declared);
    }
    if (!(box.left <= box.right))
        memset(&box, 0, sizeof box);
    return box;
}
