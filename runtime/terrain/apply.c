/* Turns terrain into tiles, a run of cells at a time. Loops over a whole run have a fixed length,
 * so that compilers vectorise them. */
#include "internal.h"

/* ---- Reading the terrain ---- */

static int32_t nearest_within(int32_t value, int32_t first, int32_t count) {
    if (value < first)
        return first;
    return value - first < count ? value : first + count - 1;
}

/* Reads every `step`th value of `part`, where value 0 is at `from`. */
static void read_terrain_values(const tl_i_tiler *tiler, const tl_terrain *terrain, tl_cell from,
                                uint32_t slot, tl_span part, uint32_t step, uint8_t *values) {
    const tl_rect area = terrain->area;
    const int32_t y = nearest_within(from.y, area.y, area.height);
    const size_t size = terrain->per_slot ? 8 : 1;
    for (uint32_t i = part.first; i < part.first + part.count; i += step) {
        const int32_t wanted_x = from.x + (int32_t)i;
        const int32_t x = nearest_within(wanted_x, area.x, area.width);
        const bool outside = x != wanted_x || y != from.y;
        if (outside && terrain->bordered)
            values[i] = terrain->outside;
        else if (outside && terrain->per_slot)
            values[i] = tiler->inset ? 0xFF : 0; /* loses, so the cells inside decide */
        else if (terrain->values)
            values[i] = terrain->values[tl_i_rect_index(area, x, y) * size + slot % size];
        else
            values[i] = terrain->read(terrain->user, x, y, slot % (uint32_t)size);
    }
}

void tl_i_read_run(const tl_i_tiler *tiler, const tl_i_run *run, uint32_t toward, uint32_t slot,
                   uint8_t values[TL_I_RUN]) {
    const tl_terrain *terrain = run->terrain;
    const tl_rect area = terrain->area;
    tl_cell from[2] = {run->start, run->start}; /* for the even and the odd values */
    if (toward != TL_I_OWN_CELL) {
        from[1].x++;
        from[0] = tl_i_beyond(tiler->layout, from[0], toward);
        from[1] = tl_i_beyond(tiler->layout, from[1], toward);
        from[1].x--;
    }
    const uint32_t step = from[0].y == from[1].y ? 1 : 2;
    for (uint32_t first = 0; first < step && first < run->count; first++) {
        const tl_cell at = from[first];
        const tl_span part = {first, run->count - first};
        if (!terrain->values || at.x < area.x || at.x - area.x > area.width - (int32_t)run->count ||
            at.y < area.y || at.y - area.y >= area.height) {
            read_terrain_values(tiler, terrain, at, slot, part, step, values);
            continue;
        }
        const size_t size = terrain->per_slot ? 8 : 1;
        const uint8_t *source =
            terrain->values + tl_i_rect_index(area, at.x, at.y) * size + slot % size;
        if (size == 1 && !first && run->count == TL_I_RUN)
            memcpy(values, source, TL_I_RUN);
        else
            for (uint32_t i = first; i < run->count; i += step)
                values[i] = source[i * size];
    }
}

/* ---- Wang sets ---- */

/* The colours of a run by slot. They are kept XORed with `invert`, so the higher always wins. */
typedef struct run_colors {
    uint8_t slots[8][TL_I_RUN], values[TL_I_RUN];
    uint8_t invert;
} run_colors;

static void meet_run_colors(run_colors *colors, uint32_t slot) {
    uint8_t met[TL_I_RUN];
    for (uint32_t i = 0; i < TL_I_RUN; i++) {
        const uint8_t value = colors->values[i] ^ colors->invert, held = colors->slots[slot][i];
        met[i] = value > held ? value : held;
    }
    memcpy(colors->slots[slot], met, sizeof met);
}

/* Which of a tile's slots are touched by the cell that lies `toward` its own. */
static uint32_t touched_slots(const tl_i_tiler *tiler, uint32_t toward) {
    static const uint8_t square[] = {0x83, 0x02, 0x0E, 0x08, 0x38, 0x20, 0xE0, 0x80, 0xFF};
    static const uint8_t hexagon[] = {0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0xFF};
    static const uint8_t dual[] = {0x07, 0, 0, 0, 0, 0, 0x70, 0xC1, 0x1C};
    if (tiler->dual)
        return dual[toward];
    return tiler->shape < TL_SHAPE_HEX_ROWS ? square[toward] : hexagon[toward];
}

static void gather_run_colors(const tl_i_tiler *tiler, const tl_i_run *run, run_colors *colors) {
    memset(colors->slots, 0, sizeof colors->slots);
    for (uint32_t toward = 0; toward <= TL_I_OWN_CELL; toward++) {
        const uint32_t slots = touched_slots(tiler, toward) & tiler->slots;
        bool stale = true;
        for (uint32_t slot = 0; slots >> slot; slot++) {
            if (!(slots >> slot & 1))
                continue;
            /* A neighbour's slot is this one, mirrored in the edge between them. */
            const uint32_t theirs = toward == TL_I_OWN_CELL ? slot : (2 * toward + 12 - slot) % 8;
            if (stale)
                tl_i_read_run(tiler, run, toward, theirs, colors->values);
            stale = run->terrain->per_slot;
            meet_run_colors(colors, slot);
        }
    }
}

/* Remembers the closest patterns that a call has found. */
enum { CLOSEST_MEMO_SIZE = 64 };
typedef struct closest_memo {
    tl_i_pattern wanted[CLOSEST_MEMO_SIZE];
    const tl_wang_pattern_record *found[CLOSEST_MEMO_SIZE];
} closest_memo;

static const tl_wang_pattern_record *recall_closest(const tl_i_tiler *tiler, closest_memo *memo,
                                                    tl_i_pattern pattern) {
    const uint32_t index = tl_i_hash_below(tl_i_pattern_hash(pattern, 0), CLOSEST_MEMO_SIZE);
    if (!memo->found[index] || memo->wanted[index] != pattern) {
        memo->wanted[index] = pattern;
        memo->found[index] = tl_i_closest_pattern(tiler, pattern);
    }
    return memo->found[index];
}

static void tile_wang_run(const tl_i_tiler *shared, const tl_i_run *run, closest_memo *memo,
                          uint32_t *gids) {
    const tl_i_tiler tiler = *shared; /* a copy cannot alias `gids`, so it stays in registers */
    run_colors colors;
    memset(colors.values, 0, sizeof colors.values);
    colors.invert = tiler.inset ? 0xFF : 0;
    gather_run_colors(shared, run, &colors);

    uint8_t cells[TL_I_RUN][8];
    for (uint32_t i = 0; i < TL_I_RUN; i++) {
        cells[i][0] = colors.slots[0][i], cells[i][1] = colors.slots[1][i];
        cells[i][2] = colors.slots[2][i], cells[i][3] = colors.slots[3][i];
        cells[i][4] = colors.slots[4][i], cells[i][5] = colors.slots[5][i];
        cells[i][6] = colors.slots[6][i], cells[i][7] = colors.slots[7][i];
    }

    /* An inset cell that stands alone shows no colour, and still needs a tile. The cells' own
     * values were the last to be read. */
    const uint8_t alone = tiler.inset && !tiler.dual && !run->terrain->per_slot ? 0xFF : 0;
    const tl_i_pattern invert = tiler.inset ? ~(tl_i_pattern)0 : 0;
    const uint64_t noise = tl_i_row_noise(run->start.y, tiler.rules->seed);
    for (int32_t i = 0, x = run->start.x, count = (int32_t)run->count; i < count; i++) {
        const tl_i_pattern pattern = (tl_i_pattern_of(cells[i]) ^ invert) & tiler.mask;
        gids[i] = 0;
        if (!(pattern | (colors.values[i] & alone)))
            continue;
        const tl_wang_pattern_record *record = tl_i_probe_pattern(&tiler, pattern);
        if (tl_i_pattern_of(record->colors) != pattern)
            record = recall_closest(shared, memo, pattern);
        gids[i] = tl_i_choose_gid(&tiler, record, tl_i_cell_noise(noise, x + i));
    }
}

/* ---- Rectangles ---- */

tl_rect tl_i_all_cells(void) {
    const tl_rect all = {-TL_CELL_LIMIT, -TL_CELL_LIMIT, 2 * TL_CELL_LIMIT + 1,
                         2 * TL_CELL_LIMIT + 1};
    return all;
}

tl_rect tl_i_grow_rect(tl_rect rect, int32_t margin) {
    rect = tl_i_intersect(rect, tl_i_all_cells());
    if (rect.width <= 0 || rect.height <= 0)
        return rect;
    const tl_rect grown = {rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                           rect.height + 2 * margin};
    return tl_i_intersect(grown, tl_i_all_cells());
}

static int32_t furthest_step(int32_t most, int32_t step) {
    return step > most ? step : most;
}

tl_rect tl_i_affected_tiles(const tl_i_tiler *tiler, tl_rect area, tl_rect changed) {
    changed = tl_i_grow_rect(tl_i_intersect(changed, area), 0);
    if (changed.width <= 0 || changed.height <= 0)
        return changed;
    /* A cell reaches its neighbours; on the dual grid, only the tiles on its own corners. */
    int32_t left = 0, up = 0, right = 0, down = 0;
    const uint32_t ways = tiler->dual ? 0x1C : tl_i_shape_slots(tiler->shape, TL_WANG_MIXED);
    for (uint32_t i = 0; i < 16; i++) {
        const tl_cell cell = {(int32_t)i / 8, (int32_t)i / 8}; /* shifted, and not */
        const tl_cell next = ways >> i % 8 & 1 ? tl_i_beyond(tiler->layout, cell, i % 8) : cell;
        left = furthest_step(left, cell.x - next.x);
        up = furthest_step(up, cell.y - next.y);
        right = furthest_step(right, next.x - cell.x);
        down = furthest_step(down, next.y - cell.y);
    }
    const tl_rect tiles = {changed.x - left, changed.y - up, changed.width + left + right,
                           changed.height + up + down};
    return tiler->dual ? tiles : tl_i_intersect(tiles, area);
}

static void tile_runs(const tl_i_tiler *tiler, const tl_terrain *terrain, tl_rect tiles,
                      uint32_t *gids, size_t stride, tl_tile_fn *put, void *user) {
    closest_memo memo;
    memset(&memo, 0, sizeof memo);
    for (int32_t y = 0; y < tiles.height; y++) {
        for (int32_t x = 0; x < tiles.width; x += TL_I_RUN) {
            const uint32_t rest = (uint32_t)(tiles.width - x);
            const tl_i_run run = {
                terrain, {tiles.x + x, tiles.y + y}, rest < TL_I_RUN ? rest : (uint32_t)TL_I_RUN};
            uint32_t *row = put ? gids : gids + (size_t)y * stride + (size_t)x;
            if (tiler->rules->scheme == TL_SCHEME_WANG)
                tile_wang_run(tiler, &run, &memo, row);
            else
                tl_i_tile_masked_run(tiler, &run, row);
            for (uint32_t i = 0; put && i < run.count; i++)
                put(user, run.start.x + (int32_t)i, run.start.y, row[i]);
        }
    }
}

void tl_i_tile_rect(const tl_i_tiler *tiler, const tl_terrain *terrain, tl_rect tiles,
                    uint32_t *gids, size_t stride) {
    tile_runs(tiler, terrain, tiles, gids, stride, NULL, NULL);
}

bool tl_i_suits_terrain(const tl_i_tiler *tiler, const tl_terrain *terrain) {
    const tl_rect area = terrain->area, valid = tl_i_grow_rect(area, 0);
    if (area.width > 0 && area.height > 0 && memcmp(&area, &valid, sizeof area) != 0)
        return false;
    if (terrain->per_slot && (tiler->dual || tiler->rules->scheme != TL_SCHEME_WANG))
        return false;
    return terrain->values || terrain->read;
}

tl_rect tl_tiled_area(const tl_rules *rules, const tl_terrain *terrain) {
    tl_i_tiler tiler;
    return tl_i_prepare_rules(&tiler, rules, NULL)
               ? tl_i_affected_tiles(&tiler, terrain->area, terrain->area)
               : terrain->area;
}

bool tl_autotile(const tl_rules *rules, const tl_terrain *terrain, tl_rect changed,
                 uint32_t *gids) {
    tl_i_tiler tiler;
    if (!tl_i_prepare_rules(&tiler, rules, NULL) || !tl_i_suits_terrain(&tiler, terrain))
        return false;
    const tl_rect all = tl_i_affected_tiles(&tiler, terrain->area, terrain->area);
    const tl_rect tiles = tl_i_affected_tiles(&tiler, terrain->area, changed);
    if (tiles.width > 0 && tiles.height > 0)
        tl_i_tile_rect(&tiler, terrain, tiles, gids + tl_i_rect_index(all, tiles.x, tiles.y),
                       (size_t)all.width);
    return true;
}

bool tl_autotile_each(const tl_rules *rules, const tl_terrain *terrain, tl_rect changed,
                      tl_tile_fn *put, void *user) {
    tl_i_tiler tiler;
    uint32_t gids[TL_I_RUN];
    if (!put || !tl_i_prepare_rules(&tiler, rules, NULL) || !tl_i_suits_terrain(&tiler, terrain))
        return false;
    tile_runs(&tiler, terrain, tl_i_affected_tiles(&tiler, terrain->area, changed), gids, 0, put,
              user);
    return true;
}

void tl_set_slot(const tl_rules *rules, tl_rect area, uint8_t *values, tl_cell cell, uint32_t slot,
                 uint32_t terrain) {
    tl_i_tiler tiler;
    if (!tl_i_prepare_rules(&tiler, rules, NULL) || slot >= 8 || !(tiler.slots >> slot & 1))
        return;
    const tl_i_spot spot = {cell, slot};
    tl_i_spot sharers[4];
    for (uint32_t i = tl_i_sharers(&tiler, spot, sharers); i--;) {
        const tl_cell at = sharers[i].cell;
        if (tl_i_rect_holds(area, at))
            values[tl_i_rect_index(area, at.x, at.y) * 8 + sharers[i].slot] = (uint8_t)terrain;
    }
}
