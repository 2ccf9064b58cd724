/* Sizes a pathfinder, and lays it out in the caller's memory. internal.h describes the layout. */
#include "internal.h"

#include <string.h>

enum { PATH_AREA_MAX = 1 << 26, PATH_SIDE_MAX = 1 << 17 };

static const tl_path_rules default_path_rules = {TL_FOUR_WAY, {0, 0, 0, 0}, false, NULL, 0, 0,
                                                 0,           NULL,         NULL,  NULL, 0, 0};

static tl_rect path_area(const tl_level *level, const tl_path_rules *rules) {
    tl_rect area = {0, 0, level->map.width, level->map.height};
    if (rules->area.width > 0 && rules->area.height > 0) {
        area = rules->area;
    } else if (level->map.flags & TL_MAP_INFINITE) {
        area.width = area.height = 0;
        for (tl_layer layer = 1; layer <= level->layer_count; layer++)
            tl_i_unite(&area, tl_i_layer_cells(tl_i_layer(level, layer)));
    }
    return tl_i_intersect(area, tl_i_all_cells());
}

/* A search looks at the nodes a step beyond the area, though it never uses what it sees. */
static size_t path_margin(tl_rect area) {
    return 3 * (size_t)(area.width + area.height) + 4;
}

static size_t path_nodes_size(tl_rect area) {
    return ((size_t)area.width * (size_t)area.height + 2 * path_margin(area)) *
           sizeof(tl_i_path_node);
}

static size_t path_steps_size(tl_rect area) {
    return (size_t)area.width * (size_t)area.height + path_margin(area);
}

size_t tl_pathfinder_size(const tl_level *level, const tl_path_rules *rules) {
    if (!level)
        return 0;
    const tl_rect area = path_area(level, rules ? rules : &default_path_rules);
    if (area.width > PATH_SIDE_MAX || area.height > PATH_SIDE_MAX ||
        (int64_t)area.width * area.height > PATH_AREA_MAX)
        return 0;
    const tl_rect chunks = tl_i_chunks_of(area);
    return sizeof(tl_pathfinder) + path_nodes_size(area) + path_steps_size(area) +
           (size_t)chunks.width * (size_t)chunks.height;
}

tl_i_node_offset tl_i_offset_of(const tl_pathfinder *finder, tl_cell cell) {
    const tl_cell point = tl_i_lattice_point(&finder->lattice, cell);
    return (
        tl_i_node_offset)(finder->first_node +
                          (point.x - finder->origin.x) * (int64_t)finder->moves[TL_I_EAST].stride +
                          (point.y - finder->origin.y) * (int64_t)finder->moves[TL_I_SOUTH].stride);
}

static void lay_out_nodes(tl_pathfinder *finder) {
    const tl_i_lattice *lattice = &finder->lattice;
    const tl_rect area = finder->rules.area;
    finder->first_node =
        (tl_i_node_offset)(sizeof *finder + path_margin(area) * sizeof(tl_i_path_node));
    finder->blocked_steps = (uint8_t *)(finder + 1) + path_nodes_size(area);
    finder->chunk_states = finder->blocked_steps + path_steps_size(area);
    /* On a staggered grid the first line must be an unshifted one, if need be outside the area. */
    tl_cell first = {area.x, area.y};
    int32_t *line = lattice->stagger_x ? &first.x : &first.y;
    if (lattice->staggered && (*line % 2 != 0) != lattice->stagger_even)
        --*line;
    finder->origin = tl_i_lattice_point(lattice, first);
    const int32_t length = finder->line_length = lattice->stagger_x ? area.height : area.width;
    const uint32_t half_nodes = 2 * (uint32_t)length + (lattice->staggered ? 1 : 0);
    finder->reciprocal = half_nodes ? ((uint64_t)1 << TL_I_RECIPROCAL_BITS) / half_nodes + 1 : 0;
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS; direction++) {
        tl_i_path_move *move = &finder->moves[direction];
        move->x = tl_i_lattice_steps[direction][0];
        move->y = tl_i_lattice_steps[direction][1];
        const int32_t lines = lattice->staggered ? move->x + move->y : move->y;
        move->stride = (move->x + lines * length) * (int32_t)sizeof(tl_i_path_node);
        const uint32_t opposite = (direction + TL_I_DIRECTIONS / 2) % TL_I_DIRECTIONS;
        move->onward = (uint16_t)(TL_I_ALL_DIRECTIONS & ~(1u << opposite));
        move->length = tl_i_is_diagonal(direction) && !lattice->hexagonal ? TL_I_DIAGONAL_LENGTH
                                                                          : TL_I_STRAIGHT_LENGTH;
    }
}

/* A step is the same in pixels from every cell, so those of cell (0, 0) will do. */
static void init_obstacles(tl_pathfinder *finder) {
    const tl_i_grid grid = tl_i_grid_of(finder->level, 0);
    const tl_cell origin = {0, 0}, point = tl_i_lattice_point(&finder->lattice, origin);
    const tl_point from = tl_i_center(&grid, 0, 0);
    tl_i_walker walker;
    walker.width = finder->rules.walker_width;
    walker.height = finder->rules.walker_height;
    walker.directions = finder->lattice.directions;
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS; direction++) {
        const tl_cell next = tl_i_lattice_step(&finder->lattice, point, direction);
        const tl_point to = tl_i_center(&grid, next.x, next.y);
        walker.steps[direction] = tl_i_point(to.x - from.x, to.y - from.y);
    }
    tl_i_obstacles_init(&finder->obstacles, finder->level, finder->rules.colliders, &walker);
}

tl_pathfinder *tl_pathfinder_init(const tl_level *level, const tl_path_rules *rules, void *memory,
                                  size_t size) {
    const size_t needed = tl_pathfinder_size(level, rules);
    if (!memory || !needed || size < needed)
        return NULL;
    tl_pathfinder *finder = (tl_pathfinder *)memset(memory, 0, sizeof *finder);
    finder->level = level;
    finder->rules = rules ? *rules : default_path_rules;
    finder->rules.area = path_area(level, &finder->rules);
    finder->lattice = tl_i_lattice_of(level, finder->rules.moves);
    finder->chunks = tl_i_chunks_of(finder->rules.area);
    lay_out_nodes(finder);
    init_obstacles(finder);
    tl_i_restart_pathfinder(finder);
    return finder;
}
