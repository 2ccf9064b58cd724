/* Sets up a pathfinder, and keeps its copy of what cells cost. */
#include "../collide/blocked.h"
#include "internal.h"

#include <string.h>

enum { PATH_CHUNK_UNREAD, PATH_CHUNK_READ, PATH_CHUNK_STALE };
enum { PATH_AREA_MAX = 1 << 26, PATH_SIDE_MAX = 1 << 17 };

static const tl_path_rules default_path_rules = {TL_FOUR_WAY, {0, 0, 0, 0}, false, NULL, 0, 0,
                                                 0,           NULL,         NULL,  NULL};

static tl_rect path_area(const tl_level *level, const tl_path_rules *rules) {
    const tl_rect everywhere = {-TL_CELL_LIMIT, -TL_CELL_LIMIT, 2 * TL_CELL_LIMIT + 1,
                                2 * TL_CELL_LIMIT + 1};
    tl_rect area = {0, 0, level->map.width, level->map.height};
    if (rules->area.width > 0 && rules->area.height > 0) {
        area = rules->area;
    } else if (level->map.flags & TL_MAP_INFINITE) {
        tl_cell low = {TL_CELL_LIMIT, TL_CELL_LIMIT}, high = {-TL_CELL_LIMIT, -TL_CELL_LIMIT};
        for (tl_layer layer = 1; layer <= level->layer_count; layer++) {
            const tl_rect cells = tl_i_intersect(tl_layer_get(level, layer).cells, everywhere);
            if (cells.width <= 0 || cells.height <= 0)
                continue;
            low.x = cells.x < low.x ? cells.x : low.x;
            low.y = cells.y < low.y ? cells.y : low.y;
            high.x = cells.x + cells.width > high.x ? cells.x + cells.width : high.x;
            high.y = cells.y + cells.height > high.y ? cells.y + cells.height : high.y;
        }
        const tl_rect held = {low.x, low.y, high.x - low.x, high.y - low.y};
        area = held;
    }
    return tl_i_intersect(area, everywhere);
}

static size_t path_nodes_size(tl_rect area) {
    return ((size_t)area.width * (size_t)area.height + 1) * sizeof(tl_i_path_node);
}

size_t tl_pathfinder_size(const tl_level *level, const tl_path_rules *rules) {
    if (!level)
        return 0;
    const tl_rect area = path_area(level, rules ? rules : &default_path_rules);
    if (area.width > PATH_SIDE_MAX || area.height > PATH_SIDE_MAX ||
        (int64_t)area.width * area.height > PATH_AREA_MAX)
        return 0;
    const tl_rect chunks = tl_i_chunks_of(area);
    return sizeof(tl_pathfinder) + path_nodes_size(area) +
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
        finder->tile_costs[slot].cost =
            cost_of_props(finder, tl_i_tile_of(finder->level, gid).record->properties);
    }
    return finder->tile_costs[slot].cost;
}

/* Any tile may be placed later, so all of them count. */
static uint32_t least_tile_cost(const tl_pathfinder *finder) {
    const tl_level *level = finder->level;
    uint32_t least = TL_I_COST_UNIT;
    for (uint32_t number = 1; finder->rules.costs && number <= level->map.tilesets.count;
         number++) {
        const uint32_t set = tl_i_tileset_ref(level, number)->tileset;
        const tl_span tiles =
            TL_SPAN(level->file, tiles, TL_RECORD(level->file, tilesets, set)->tiles);
        for (uint32_t i = 0; i < tiles.count; i++) {
            const uint32_t cost =
                cost_of_props(finder, TL_RECORD(level->file, tiles, tiles.first + i)->properties);
            least = cost && cost < least ? cost : least;
        }
    }
    return least;
}

static void read_path_chunk(tl_pathfinder *finder, int32_t chunk_x, int32_t chunk_y) {
    const tl_path_rules *rules = &finder->rules;
    uint16_t solid[TL_CHUNK_SIZE] = {0};
    if (!rules->ignore_collision)
        tl_i_blocked_cells(finder->level, rules->colliders, chunk_x, chunk_y, solid);
    const tl_i_chunk walls = tl_i_chunk_at(finder->level, rules->walls, chunk_x, chunk_y);
    const tl_i_chunk ground = tl_i_chunk_at(finder->level, rules->floor, chunk_x, chunk_y);
    const tl_i_chunk costs = tl_i_chunk_at(finder->level, rules->costs, chunk_x, chunk_y);

    const tl_rect whole = {chunk_x * TL_CHUNK_SIZE, chunk_y * TL_CHUNK_SIZE, TL_CHUNK_SIZE,
                           TL_CHUNK_SIZE};
    const tl_rect part = tl_i_intersect(whole, rules->area);
    for (tl_cell row = {part.x, part.y}; row.y < part.y + part.height; row.y++) {
        tl_i_path_node *node = &finder->nodes[tl_i_node_index(finder, row)];
        const uint32_t first = tl_i_cell_index(row.x, row.y);
        memset(node, 0, (size_t)part.width * sizeof *node);
        for (uint32_t i = first; i < first + (uint32_t)part.width; i++, node++) {
            const bool closed = (solid[i / TL_CHUNK_SIZE] >> i % TL_CHUNK_SIZE & 1) |
                                (tl_i_chunk_gid(&walls, i) != 0) |
                                (rules->floor && !tl_i_chunk_gid(&ground, i));
            node->cost = (uint16_t)(cost_of_gid(finder, tl_i_chunk_gid(&costs, i)) * !closed);
        }
    }
}

static uint8_t *path_chunk_state(const tl_pathfinder *finder, int32_t x, int32_t y) {
    return &finder->chunk_states[(y - finder->chunks.y) * finder->chunks.width +
                                 (x - finder->chunks.x)];
}

tl_i_path_node *tl_i_node_at(tl_pathfinder *finder, tl_cell cell) {
    const tl_rect area = finder->rules.area;
    if ((uint32_t)cell.x - (uint32_t)area.x >= (uint32_t)area.width ||
        (uint32_t)cell.y - (uint32_t)area.y >= (uint32_t)area.height)
        return NULL;
    const int32_t x = tl_i_chunk_of(cell.x), y = tl_i_chunk_of(cell.y);
    uint8_t *state = path_chunk_state(finder, x, y);
    if (*state != PATH_CHUNK_READ)
        read_path_chunk(finder, x, y);
    *state = PATH_CHUNK_READ;
    return &finder->nodes[tl_i_node_index(finder, cell)];
}

uint32_t tl_i_open_directions(tl_pathfinder *finder, tl_cell cell) {
    const tl_cell *steps = finder->steps[tl_i_lattice_shift(&finder->lattice, cell)];
    uint32_t open = 0;
    for (uint32_t direction = 0; direction < 8; direction++) {
        if (finder->lattice.directions >> direction & 1) {
            const tl_cell next = {cell.x + steps[direction].x, cell.y + steps[direction].y};
            const tl_i_path_node *node = tl_i_node_at(finder, next);
            open |= (uint32_t)(node && node->cost) << direction;
        }
    }
    return open;
}

uint32_t tl_i_allowed_exits(const tl_pathfinder *finder, uint32_t open) {
    if (finder->lattice.hexagonal || finder->rules.moves == TL_SQUEEZE)
        return open;
    const uint32_t before = open << 1, after = open >> 1 | open << 7;
    return open &
           (0x55 | (finder->rules.moves == TL_CUT_CORNERS ? before | after : before & after));
}

void tl_i_forget_cells(tl_pathfinder *finder) {
    memset(finder->chunk_states, PATH_CHUNK_UNREAD,
           (size_t)finder->chunks.width * (size_t)finder->chunks.height);
    finder->base = 1;
}

/* Of a layer's appearance, only its offset moves what is solid. */
static uint64_t layout_of_layers(const tl_pathfinder *finder) {
    uint64_t hash = 0;
    for (tl_layer layer = 1; layer <= finder->level->layer_count; layer++) {
        uint64_t offset;
        memcpy(&offset, &tl_i_layer(finder->level, layer)->offset_x, sizeof offset);
        hash = (hash ^ hash >> 29 ^ offset) * 0x9E3779B97F4A7C15u;
    }
    return finder->rules.ignore_collision ? 0 : hash;
}

/* The cells of the map's grid that the tiles in a layer's cells may cover. */
static tl_rect cells_under_change(const tl_level *level, const tl_change *change) {
    const tl_i_grid own = tl_i_grid_of(level, change->layer), map = tl_i_grid_of(level, 0);
    const tl_rect cells = change->cells;
    const tl_point first = tl_i_anchor(&own, cells.x, cells.y);
    tl_box box = {first.x, first.y, first.x, first.y};
    for (int32_t corner = 0; corner < 4; corner++)
        tl_i_enclose(&box, tl_i_anchor(&own, corner & 1 ? cells.x + cells.width : cells.x - 1,
                                       corner & 2 ? cells.y + cells.height : cells.y - 1));
    const float *reach = tl_i_layer(level, change->layer)->reach;
    const tl_point offset = tl_i_appearance(level, change->layer, NULL).offset;
    box.left += offset.x + reach[0] - map.width;
    box.top += offset.y + reach[1];
    box.right += offset.x + reach[2];
    box.bottom += offset.y + reach[3] + map.height;
    return tl_i_anchors_in(&map, box);
}

/* Marks the chunks that were read around some cells as stale, or reads the stale ones again. That
 * can't wait, because the exits of the cells around them lead into them unchecked. */
static void refresh_path_cells(tl_pathfinder *finder, tl_rect cells, bool reading) {
    const tl_rect area = finder->rules.area;
    const tl_rect near = {area.x - 2, area.y - 2, area.width + 4, area.height + 4};
    cells = tl_i_intersect(cells, near);
    if (cells.width <= 0 || cells.height <= 0)
        return;
    /* A step on a staggered grid may cross two rows. */
    const tl_rect around = {cells.x - 2, cells.y - 2, cells.width + 4, cells.height + 4};
    const tl_rect chunks = tl_i_chunks_of(tl_i_intersect(around, area));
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
    finder->least_cost = least_tile_cost(finder);
    finder->layout = layout_of_layers(finder);
    finder->revision = finder->level->revision;
    tl_i_forget_cells(finder);
}

void tl_i_follow_edits(tl_pathfinder *finder) {
    const tl_level *level = finder->level;
    for (int reading = 0; reading < 2 && finder->revision != level->revision; reading++) {
        tl_change change;
        for (uint64_t at = finder->revision; tl_next_change(level, &at, &change);) {
            if (change.kind == TL_CHANGED_CELLS) {
                refresh_path_cells(finder, change.cells, reading);
                if (!finder->rules.ignore_collision)
                    refresh_path_cells(finder, cells_under_change(level, &change), reading);
            } else if (change.kind == TL_CHANGED_ALL ||
                       (change.kind == TL_CHANGED_LAYER &&
                        finder->layout != layout_of_layers(finder))) {
                restart_pathfinder(finder);
                return;
            }
        }
    }
    finder->revision = level->revision;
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
    finder->nodes = (tl_i_path_node *)(finder + 1);
    finder->chunk_states = (uint8_t *)finder->nodes + path_nodes_size(finder->rules.area);
    for (int32_t line = 0; line < 2; line++) {
        const tl_cell from = {line, line};
        const int32_t shift = tl_i_lattice_shift(&finder->lattice, from);
        for (uint32_t direction = 0; direction < 8; direction++) {
            const tl_cell to = tl_i_lattice_step(&finder->lattice, from, direction);
            const tl_cell by = {to.x - line, to.y - line};
            finder->steps[shift][direction] = by;
            finder->strides[shift][direction] = (uint32_t)(by.y * finder->rules.area.width + by.x);
        }
    }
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
