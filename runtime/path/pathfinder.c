/* Sets up a pathfinder, and keeps its copy of what cells cost. */
#include "internal.h"

#include <string.h>

enum { PATH_CHUNK_UNREAD, PATH_CHUNK_READ, PATH_CHUNK_STALE };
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

static uint32_t cost_of_props(const tl_pathfinder *finder, tl_span properties) {
    const char *name = finder->rules.cost_property;
    const double cost =
        tl_prop_float(tl_i_props(finder->level->file, properties), name ? name : "cost", 1);
    if (!(cost > 0))
        return 0;
    const uint32_t units =
        (uint32_t)((cost < TL_PATH_COST_MAX ? cost : TL_PATH_COST_MAX) * TL_I_COST_UNIT + 0.5);
    return units ? units : 1;
}

static uint32_t cost_of_gid(tl_pathfinder *finder, uint32_t gid) {
    if (!gid)
        return TL_I_COST_UNIT;
    const uint32_t slot = gid % TL_I_TILE_COSTS;
    if (finder->tile_costs[slot].gid != gid) {
        finder->tile_costs[slot].gid = gid;
        const uint32_t cost =
            cost_of_props(finder, tl_i_tile_of(finder->level, gid).record->properties);
        /* Only a damaged file has a cheaper tile, and a search relies on there being none. */
        finder->tile_costs[slot].cost =
            cost && cost < finder->least_cost ? finder->least_cost : cost;
    }
    return finder->tile_costs[slot].cost;
}

/* Any tile may be placed later, so all of them count. */
static uint32_t least_tile_cost(const tl_pathfinder *finder) {
    const tl_level *level = finder->level;
    uint32_t least = TL_I_COST_UNIT;
    for (uint32_t number = 1; finder->rules.costs && number <= level->map.tilesets.count;
         number++) {
        const tl_span tiles = TL_SPAN(level->file, tiles, tl_i_tileset(level, number)->tiles);
        for (uint32_t i = 0; i < tiles.count; i++) {
            const uint32_t cost =
                cost_of_props(finder, TL_RECORD(level->file, tiles, tiles.first + i)->properties);
            least = cost && cost < least ? cost : least;
        }
    }
    return least;
}

tl_i_path_spot tl_i_spot_of(const tl_pathfinder *finder, tl_cell cell) {
    const tl_cell point = tl_i_lattice_point(&finder->lattice, cell);
    return (tl_i_path_spot)(finder->first_node +
                            (point.x - finder->origin.x) * (int64_t)finder->moves[0].stride +
                            (point.y - finder->origin.y) * (int64_t)finder->moves[2].stride);
}

static void read_path_chunk(tl_pathfinder *finder, int32_t chunk_x, int32_t chunk_y) {
    const tl_path_rules *rules = &finder->rules;
    tl_i_obstruction solids[TL_CHUNK_CELLS];
    memset(solids, 0, sizeof solids);
    if (!rules->ignore_collision)
        tl_i_find_obstructions(&finder->obstacles, chunk_x, chunk_y, solids);
    const tl_i_chunk walls = tl_i_chunk_at(finder->level, rules->walls, chunk_x, chunk_y);
    const tl_i_chunk ground = tl_i_chunk_at(finder->level, rules->floor, chunk_x, chunk_y);
    const tl_i_chunk costs = tl_i_chunk_at(finder->level, rules->costs, chunk_x, chunk_y);

    const tl_rect part = tl_i_part_in_chunk(rules->area, chunk_x, chunk_y);
    for (tl_cell cell = {part.x, part.y}; cell.y < part.y + part.height; cell.y++) {
        for (cell.x = part.x; cell.x < part.x + part.width; cell.x++) {
            const uint32_t i = tl_i_cell_index(cell.x, cell.y);
            const bool closed = solids[i].closed | (tl_i_chunk_gid(&walls, i) != 0) |
                                (rules->floor && !tl_i_chunk_gid(&ground, i));
            const uint32_t cost = cost_of_gid(finder, tl_i_chunk_gid(&costs, i)) * !closed;
            const tl_i_path_node node = {0, 0, 0, (uint16_t)cost, 0, 0};
            const tl_i_path_spot spot = tl_i_spot_of(finder, cell);
            *tl_i_node(finder, spot) = node;
            *tl_i_blocked_steps(finder, spot) = solids[i].blocked_steps;
        }
    }
}

static uint8_t *path_chunk_state(const tl_pathfinder *finder, int32_t x, int32_t y) {
    return &finder->chunk_states[(y - finder->chunks.y) * finder->chunks.width +
                                 (x - finder->chunks.x)];
}

tl_i_path_node *tl_i_node_at(tl_pathfinder *finder, tl_cell cell) {
    if (!tl_i_rect_holds(&finder->rules.area, cell.x, cell.y))
        return NULL;
    const int32_t x = tl_i_chunk_of(cell.x), y = tl_i_chunk_of(cell.y);
    uint8_t *state = path_chunk_state(finder, x, y);
    if (*state != PATH_CHUNK_READ)
        read_path_chunk(finder, x, y);
    *state = PATH_CHUNK_READ;
    return tl_i_node(finder, tl_i_spot_of(finder, cell));
}

uint32_t tl_i_allowed_exits(const tl_pathfinder *finder, uint32_t open) {
    if (finder->lattice.hexagonal || finder->rules.moves == TL_SQUEEZE)
        return open;
    const uint32_t before = open << 1, after = open >> 1 | open << 7;
    return open &
           (0x55 | (finder->rules.moves == TL_CUT_CORNERS ? before | after : before & after));
}

uint32_t tl_i_survey_node(tl_pathfinder *finder, tl_i_path_spot spot) {
    const tl_cell point = tl_i_point_of(finder, spot);
    const tl_cell cell = tl_i_lattice_cell(&finder->lattice, point);
    /* Well inside its chunk and the area, a node's neighbours are known to have been read. */
    const tl_rect area = finder->rules.area;
    const int32_t reach = 1 + finder->lattice.staggered;
    const bool inside = (uint32_t)(cell.x + reach) % TL_CHUNK_SIZE >= 2u * (uint32_t)reach &&
                        (uint32_t)(cell.y + reach) % TL_CHUNK_SIZE >= 2u * (uint32_t)reach &&
                        cell.x - reach >= area.x && cell.x + reach < area.x + area.width &&
                        cell.y - reach >= area.y && cell.y + reach < area.y + area.height;
    uint32_t open = 0;
    for (uint32_t direction = 0; direction < 8; direction++) {
        if (finder->lattice.directions >> direction & 1) {
            const tl_i_path_node *beside =
                inside
                    ? tl_i_node(finder, spot + (uint32_t)finder->moves[direction].stride)
                    : tl_i_node_at(finder, tl_i_lattice_step(&finder->lattice, point, direction));
            open |= (uint32_t)(beside && beside->cost) << direction;
        }
    }
    tl_i_path_node *node = tl_i_node(finder, spot);
    uint8_t *blocked = tl_i_blocked_steps(finder, spot);
    if (!node->cost && open && !finder->rules.ignore_collision)
        *blocked = (uint8_t)tl_i_blocked_escapes(&finder->obstacles, cell);
    *blocked &= (uint8_t)open;
    node->exits = (uint8_t)(tl_i_allowed_exits(finder, open) & ~(uint32_t)*blocked);
    return node->exits;
}

void tl_i_forget_cells(tl_pathfinder *finder) {
    memset(finder->chunk_states, PATH_CHUNK_UNREAD,
           (size_t)finder->chunks.width * (size_t)finder->chunks.height);
    finder->base = 1;
}

static bool layer_blocks(const tl_pathfinder *finder, tl_layer layer) {
    return !finder->rules.ignore_collision && tl_i_is_obstacle_layer(&finder->obstacles, layer);
}

static uint64_t layout_of_layers(const tl_pathfinder *finder) {
    return finder->rules.ignore_collision ? 0 : tl_i_obstacle_layout(&finder->obstacles);
}

/* Marks the chunks that were read around some cells as stale, or reads the stale ones again. That
 * can't wait, because the exits of the cells around them lead into them unchecked. */
static void refresh_path_cells(tl_pathfinder *finder, tl_rect cells, bool reading) {
    /* A step on a staggered grid may cross two lines. */
    const tl_rect around = tl_i_grow_rect(cells, 2);
    const tl_rect chunks = tl_i_chunks_of(tl_i_intersect(around, finder->rules.area));
    for (int32_t y = chunks.y; y < chunks.y + chunks.height; y++) {
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++) {
            uint8_t *state = path_chunk_state(finder, x, y);
            if (reading && *state == PATH_CHUNK_STALE)
                read_path_chunk(finder, x, y);
            if (*state != PATH_CHUNK_UNREAD)
                *state = reading ? PATH_CHUNK_READ : PATH_CHUNK_STALE;
        }
    }
}

static void restart_pathfinder(tl_pathfinder *finder) {
    memset(finder->tile_costs, 0, sizeof finder->tile_costs);
    tl_i_forget_footprints(&finder->obstacles);
    finder->least_cost = least_tile_cost(finder);
    finder->layout = layout_of_layers(finder);
    finder->revision = finder->level->revision;
    tl_i_forget_cells(finder);
}

void tl_i_follow_edits(tl_pathfinder *finder) {
    const tl_level *level = finder->level;
    if (finder->revision == level->revision)
        return;
    const bool moved = finder->layout != layout_of_layers(finder);
    for (int reading = 0; reading < 2; reading++) {
        tl_change change;
        for (uint64_t at = finder->revision; tl_next_change(level, &at, &change);) {
            if (moved || change.kind == TL_CHANGED_ALL ||
                (change.kind == TL_CHANGED_OBJECT && layer_blocks(finder, change.layer))) {
                restart_pathfinder(finder);
                return;
            }
            if (change.kind != TL_CHANGED_CELLS)
                continue;
            if (change.layer == finder->rules.walls || change.layer == finder->rules.floor ||
                change.layer == finder->rules.costs)
                refresh_path_cells(finder, change.cells, reading);
            if (layer_blocks(finder, change.layer))
                refresh_path_cells(
                    finder,
                    tl_i_cells_obstructed_by(&finder->obstacles, change.layer, change.cells),
                    reading);
        }
    }
    finder->revision = level->revision;
}

static void lay_out_nodes(tl_pathfinder *finder) {
    const tl_i_lattice *lattice = &finder->lattice;
    const tl_rect area = finder->rules.area;
    finder->first_node =
        (tl_i_path_spot)(sizeof *finder + path_margin(area) * sizeof(tl_i_path_node));
    finder->blocked_steps = (uint8_t *)(finder + 1) + path_nodes_size(area);
    finder->chunk_states = finder->blocked_steps + path_steps_size(area);
    /* On a staggered grid the first line must be an unshifted one, if need be outside the area. */
    tl_cell first = {area.x, area.y};
    int32_t *line = lattice->stagger_x ? &first.x : &first.y;
    *line -= (*line ^ lattice->stagger_even) & lattice->staggered;
    finder->origin = tl_i_lattice_point(lattice, first);
    const int32_t length = finder->line_length = lattice->stagger_x ? area.height : area.width;
    finder->reciprocal =
        ((uint64_t)1 << 46) / (uint32_t)(2 * length + (lattice->staggered || !length)) + 1;
    for (uint32_t direction = 0; direction < 8; direction++) {
        tl_i_path_move *move = &finder->moves[direction];
        move->x = tl_i_lattice_steps[direction][0];
        move->y = tl_i_lattice_steps[direction][1];
        move->stride = (move->x + (move->y + move->x * lattice->staggered) * length) *
                       (int32_t)sizeof(tl_i_path_node);
        move->onward = (uint16_t) ~(1 << (direction ^ 4));
        move->length = direction & 1 && !lattice->hexagonal ? 362 : 256;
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
    restart_pathfinder(finder);
    return finder;
}

bool tl_is_walkable(tl_pathfinder *finder, tl_cell cell) {
    if (!finder)
        return false;
    tl_i_follow_edits(finder);
    const tl_i_path_node *node = tl_i_node_at(finder, cell);
    return node && node->cost;
}
