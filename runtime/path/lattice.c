/* Neighbours and distances. */
#include "internal.h"

const int8_t tl_i_lattice_steps[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                         {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

tl_i_lattice tl_i_lattice_of(const tl_level *level, tl_moves moves) {
    const tl_i_grid grid = tl_i_grid_of(level, 0);
    tl_i_lattice lattice;
    lattice.hexagonal = grid.orientation == TL_HEXAGONAL;
    lattice.staggered = lattice.hexagonal || grid.orientation == TL_STAGGERED;
    lattice.stagger_x = grid.stagger_x;
    lattice.stagger_even = grid.stagger_even;
    lattice.directions = lattice.hexagonal ? 0xDD : moves == TL_FOUR_WAY ? 0x55 : 0xFF;
    return lattice;
}

tl_cell tl_i_lattice_step(const tl_i_lattice *lattice, tl_cell from, uint32_t direction) {
    const int8_t *step = tl_i_lattice_steps[direction];
    tl_cell by = {step[0], step[1]};
    if (lattice->staggered) {
        const int32_t lines = step[0] + step[1], shift = tl_i_lattice_shift(lattice, from);
        const int32_t along = (step[0] - step[1] + shift - ((shift + lines) & 1)) / 2;
        by.x = lattice->stagger_x ? lines : along;
        by.y = lattice->stagger_x ? along : lines;
    }
    const tl_cell to = {from.x + by.x, from.y + by.y};
    return to;
}

static bool is_on_lattice(tl_cell cell) {
    return cell.x >= -TL_CELL_LIMIT && cell.x <= TL_CELL_LIMIT && cell.y >= -TL_CELL_LIMIT &&
           cell.y <= TL_CELL_LIMIT;
}

uint32_t tl_neighbors(const tl_level *level, tl_cell cell, tl_moves moves, tl_cell neighbors[8]) {
    if (!level || !is_on_lattice(cell))
        return 0;
    const tl_i_lattice lattice = tl_i_lattice_of(level, moves);
    uint32_t count = 0;
    for (uint32_t direction = 0; direction < 8; direction++)
        if (lattice.directions >> direction & 1)
            neighbors[count++] = tl_i_lattice_step(&lattice, cell, direction);
    return count;
}

uint32_t tl_distance(const tl_level *level, tl_cell from, tl_cell to, tl_moves moves) {
    if (!level || !is_on_lattice(from) || !is_on_lattice(to))
        return UINT32_MAX;
    const tl_i_lattice lattice = tl_i_lattice_of(level, moves);
    from = tl_i_lattice_point(&lattice, from);
    to = tl_i_lattice_point(&lattice, to);
    const int32_t x = to.x - from.x, y = to.y - from.y;
    const uint32_t across = (uint32_t)(x < 0 ? -x : x), down = (uint32_t)(y < 0 ? -y : y);
    if (lattice.directions >> ((x < 0) == (y < 0) ? 1 : 3) & 1)
        return across > down ? across : down;
    return across + down;
}
