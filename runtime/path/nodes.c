/* Keeps the nodes: a copy of what each cell costs, and of which steps lead out of it.
 *
 * The copy is lazy. A chunk is read when a search first reaches it, and a node's exits are found
 * when a search first expands it. From then on a search looks at nothing but nodes. Before each
 * search the change feed is read, and the chunks around each change are read again.
 */
#include "internal.h"

#include <string.h>

/* ---- Costs ---- */

static uint32_t cost_of_props(const tl_pathfinder *finder, tl_props props) {
    const char *name = finder->rules.cost_property;
    const double cost = tl_prop_float(props, name ? name : "cost", 1);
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
        const tl_i_tile tile = tl_i_tile_of(finder->level, gid);
        const uint32_t cost = cost_of_props(finder, tl_i_props(tile.file, tile.record->properties));
        /* Only a damaged file has a cheaper tile, and a search relies on there being none. */
        finder->tile_costs[slot].cost =
            cost && cost < finder->least_cost ? finder->least_cost : cost;
    }
    return finder->tile_costs[slot].cost;
}

static uint32_t least_cost_in(const tl_pathfinder *finder, uint32_t tileset, uint32_t least) {
    const tl_file *file = tl_i_tileset_file(finder->level, tileset);
    const tl_span tiles = TL_SPAN(file, tiles, tl_i_tileset(finder->level, tileset)->tiles);
    for (uint32_t i = 0; i < tiles.count; i++) {
        const tl_span properties = TL_RECORD(file, tiles, tiles.first + i)->properties;
        const uint32_t cost = cost_of_props(finder, tl_i_props(file, properties));
        least = cost && cost < least ? cost : least;
    }
    return least;
}

/* Any tile may be placed later, so all of them count. */
static uint32_t least_tile_cost(const tl_pathfinder *finder) {
    const tl_level *level = finder->level;
    uint32_t least = TL_I_COST_UNIT;
    if (!finder->rules.costs)
        return least;
    for (uint32_t number = 1; number <= level->map.tilesets.count; number++)
        least = least_cost_in(finder, number, least);
    for (uint32_t zone = TL_OVER_BASE_ZONE; zone <= TL_FILE_ZONE; zone += TL_ZONE_SIZE)
        for (uint32_t number = zone; tl_i_tileset_ref(level, number)->number; number++)
            least = least_cost_in(finder, number, least);
    return least;
}

/* ---- Reading cells ---- */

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
        tl_i_node_offset offset = 0;
        for (cell.x = part.x; cell.x < part.x + part.width; cell.x++) {
            const uint32_t i = tl_i_cell_index(cell.x, cell.y);
            const uint32_t ground_gid = rules->floor ? tl_i_chunk_gid(&ground, i) : 1;
            const uint32_t in_the_way = solids[i].closed | tl_i_chunk_gid(&walls, i);
            const uint32_t tile_cost = cost_of_gid(finder, tl_i_chunk_gid(&costs, i));
            const uint32_t cost = in_the_way || !ground_gid ? 0 : tile_cost;
            const tl_i_path_node node = {0, 0, 0, (uint16_t)cost, 0, 0};
            const bool follows = offset && !finder->lattice.staggered;
            offset = follows ? offset + (uint32_t)sizeof node : tl_i_offset_of(finder, cell);
            *tl_i_node(finder, offset) = node;
            *tl_i_blocked_steps(finder, offset) = solids[i].blocked_steps;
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
    TL_I_ASSERT(*state != TL_I_CHUNK_STALE);
    if (*state == TL_I_CHUNK_UNREAD)
        read_path_chunk(finder, x, y);
    *state = TL_I_CHUNK_READ;
    return tl_i_node(finder, tl_i_offset_of(finder, cell));
}

uint32_t tl_i_allowed_exits(const tl_pathfinder *finder, uint32_t open) {
    if (finder->lattice.hexagonal || finder->rules.moves == TL_SQUEEZE)
        return open;
    /* The diagonals that have an open cell on their one side, and on their other. */
    const uint32_t one = tl_i_turned_right(open), other = tl_i_turned_left(open);
    const uint32_t diagonals = finder->rules.moves == TL_CUT_CORNERS ? one | other : one & other;
    return open & (TL_I_STRAIGHT_DIRECTIONS | diagonals);
}

uint32_t tl_i_find_exits(tl_pathfinder *finder, tl_i_node_offset offset) {
    const tl_cell point = tl_i_point_of(finder, offset);
    const tl_cell cell = tl_i_lattice_cell(&finder->lattice, point);
    /* Well inside its chunk and the area, a node's neighbours are known to have been read. */
    const tl_rect area = finder->rules.area;
    const int32_t reach = finder->lattice.staggered ? 2 : 1;
    const bool inside = (uint32_t)(cell.x + reach) % TL_CHUNK_SIZE >= 2u * (uint32_t)reach &&
                        (uint32_t)(cell.y + reach) % TL_CHUNK_SIZE >= 2u * (uint32_t)reach &&
                        cell.x - reach >= area.x && cell.x + reach < area.x + area.width &&
                        cell.y - reach >= area.y && cell.y + reach < area.y + area.height;
    uint32_t open = 0;
    for (uint32_t direction = 0; direction < TL_I_DIRECTIONS; direction++) {
        if (tl_i_has_direction(finder->lattice.directions, direction)) {
            const tl_i_path_node *beside =
                inside
                    ? tl_i_node(finder, offset + (uint32_t)finder->moves[direction].stride)
                    : tl_i_node_at(finder, tl_i_lattice_step(&finder->lattice, point, direction));
            open |= (uint32_t)(beside && beside->cost) << direction;
        }
    }
    tl_i_path_node *node = tl_i_node(finder, offset);
    uint8_t *blocked = tl_i_blocked_steps(finder, offset);
    /* Only the start of a path can be closed. */
    if (!node->cost && open && !finder->rules.ignore_collision)
        *blocked = (uint8_t)tl_i_blocked_escapes(&finder->obstacles, cell);
    *blocked &= (uint8_t)open;
    node->exits = (uint8_t)(tl_i_allowed_exits(finder, open) & ~(uint32_t)*blocked);
    return node->exits;
}

/* ---- Following edits ---- */

void tl_i_forget_cells(tl_pathfinder *finder) {
    memset(finder->chunk_states, TL_I_CHUNK_UNREAD,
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
    if (!cells.width)
        return;
    /* A step on a staggered grid may cross two lines. */
    const tl_rect around = tl_i_grow_rect(cells, 2);
    const tl_rect chunks = tl_i_chunks_of(tl_i_intersect(around, finder->rules.area));
    for (int32_t y = chunks.y; y < chunks.y + chunks.height; y++) {
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++) {
            uint8_t *state = path_chunk_state(finder, x, y);
            if (reading && *state == TL_I_CHUNK_STALE)
                read_path_chunk(finder, x, y);
            if (*state != TL_I_CHUNK_UNREAD)
                *state = reading ? TL_I_CHUNK_READ : TL_I_CHUNK_STALE;
        }
    }
}

void tl_i_restart_pathfinder(tl_pathfinder *finder) {
    memset(finder->tile_costs, 0, sizeof finder->tile_costs);
    tl_i_forget_footprints(&finder->obstacles);
    finder->least_cost = least_tile_cost(finder);
    finder->layout = layout_of_layers(finder);
    finder->revision = finder->level->revision;
    tl_i_forget_cells(finder);
}

/* `was` is the box that a changed object had before. */
static void follow_path_change(tl_pathfinder *finder, const tl_change *change, tl_i_tree_box was,
                               bool reading) {
    const tl_i_obstacles *obstacles = &finder->obstacles;
    const tl_layer layer = change->layer;
    if (change->kind == TL_CHANGED_OBJECT && layer_blocks(finder, layer)) {
        refresh_path_cells(finder, tl_i_cells_obstructed_from(obstacles, layer, was), reading);
        refresh_path_cells(
            finder, tl_i_cells_obstructed_by_object(obstacles, layer, change->object), reading);
    } else if (change->kind == TL_CHANGED_CELLS) {
        if (layer == finder->rules.walls || layer == finder->rules.floor ||
            layer == finder->rules.costs)
            refresh_path_cells(finder, change->cells, reading);
        if (layer_blocks(finder, layer))
            refresh_path_cells(finder, tl_i_cells_obstructed_by(obstacles, layer, change->cells),
                               reading);
    }
}

void tl_i_follow_edits(tl_pathfinder *finder) {
    const tl_level *level = finder->level;
    if (finder->revision == level->revision)
        return;
    const bool moved = finder->layout != layout_of_layers(finder);
    /* Two passes over the feed, so that a chunk is read once however many changes touch it. */
    for (int reading = 0; reading < 2; reading++) {
        tl_change change;
        tl_i_tree_box was;
        for (uint64_t at = finder->revision; tl_i_next_change(level, &at, &change, &was);) {
            if (moved || change.kind == TL_CHANGED_ALL) {
                tl_i_restart_pathfinder(finder);
                return;
            }
            follow_path_change(finder, &change, was, reading);
        }
    }
    finder->revision = level->revision;
}

bool tl_is_walkable(tl_pathfinder *finder, tl_cell cell) {
    if (!finder)
        return false;
    tl_i_follow_edits(finder);
    const tl_i_path_node *node = tl_i_node_at(finder, cell);
    return node && node->cost;
}
