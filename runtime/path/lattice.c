/* Neighbours and distances. Every grid is handled as a square lattice.
 *
 * Orthogonal, isometric and oblique cells already form one. A staggered grid is one turned by 45
 * degrees, whose lines of cells are the lattice's diagonals:
 *
 *     cells     (0,0)   (1,0)   (2,0)         points     (0,0)   (1,-1)  (2,-2)
 *                   (0,1)   (1,1)                            (1,0)   (2,-1)
 *
 * A hexagonal grid is a staggered one in which a step along a line counts as straight, and the
 * other diagonal does not exist. Its points are what are known as axial coordinates.
 */
#include "internal.h"

const int16_t tl_i_lattice_steps[TL_I_DIRECTIONS][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                                        {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

tl_i_lattice tl_i_lattice_of(const tl_level *level, tl_moves moves) {
    const tl_i_grid grid = tl_i_grid_of(level, 0);
    tl_i_lattice lattice;
    lattice.hexagonal = grid.orientation == TL_HEXAGONAL;
    lattice.staggered = lattice.hexagonal || grid.orientation == TL_STAGGERED;
    lattice.stagger_x = grid.stagger_x;
    lattice.stagger_even = grid.stagger_even;
    lattice.directions = lattice.hexagonal      ? TL_I_HEXAGON_DIRECTIONS
                         : moves == TL_FOUR_WAY ? TL_I_STRAIGHT_DIRECTIONS
                                                : TL_I_ALL_DIRECTIONS;
    return lattice;
}

/* Puts a staggered cell's place along its line in x, and the line in y; or takes that back. */
static tl_cell by_lines(const tl_i_lattice *lattice, int32_t x, int32_t y) {
    const tl_cell cell = {lattice->stagger_x ? y : x, lattice->stagger_x ? x : y};
    return cell;
}

/* Each shifted line starts one point further on. */
static int32_t line_start(const tl_i_lattice *lattice, int32_t line) {
    line += !lattice->stagger_even;
    return (line - (line & 1)) / 2; /* rounded down */
}

tl_cell tl_i_lattice_point(const tl_i_lattice *lattice, tl_cell cell) {
    if (lattice->staggered) {
        cell = by_lines(lattice, cell.x, cell.y);
        cell.x += line_start(lattice, cell.y);
        cell.y -= cell.x;
    }
    return cell;
}

tl_cell tl_i_lattice_cell(const tl_i_lattice *lattice, tl_cell point) {
    if (!lattice->staggered)
        return point;
    const int32_t line = point.x + point.y;
    return by_lines(lattice, point.x - line_start(lattice, line), line);
}

tl_cell tl_i_lattice_step(const tl_i_lattice *lattice, tl_cell point, uint32_t direction) {
    point.x += tl_i_lattice_steps[direction][0];
    point.y += tl_i_lattice_steps[direction][1];
    return tl_i_lattice_cell(lattice, point);
}

uint32_t tl_neighbors(const tl_level *level, tl_cell cell, tl_moves moves, tl_cell neighbors[8]) {
    if (!level || !tl_i_is_cell(cell.x, cell.y))
        return 0;
    const tl_i_lattice lattice = tl_i_lattice_of(level, moves);
    const tl_cell point = tl_i_lattice_point(&lattice, cell);
    uint32_t count = 0;
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS; direction++)
        if (tl_i_has_direction(lattice.directions, direction))
            neighbors[count++] = tl_i_lattice_step(&lattice, point, direction);
    return count;
}

uint32_t tl_distance(const tl_level *level, tl_cell from, tl_cell to, tl_moves moves) {
    if (!level || !tl_i_is_cell(from.x, from.y) || !tl_i_is_cell(to.x, to.y))
        return UINT32_MAX;
    const tl_i_lattice lattice = tl_i_lattice_of(level, moves);
    from = tl_i_lattice_point(&lattice, from);
    to = tl_i_lattice_point(&lattice, to);
    const int32_t x = to.x - from.x, y = to.y - from.y;
    const uint32_t across = (uint32_t)(x < 0 ? -x : x), down = (uint32_t)(y < 0 ? -y : y);
    /* The Chebyshev distance if the diagonal that leads that way exists, or else the Manhattan. */
    if (tl_i_has_direction(lattice.directions,
                           (x < 0) == (y < 0) ? TL_I_SOUTH_EAST : TL_I_SOUTH_WEST))
        return across > down ? across : down;
    return across + down;
}
