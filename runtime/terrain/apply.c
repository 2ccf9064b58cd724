/* Turns terrain into tiles, a run of up to 256 cells of a row at a time.
 *
 * For a Wang set, a slot's colour is the highest terrain among the cells that touch it. That is
 * worked out one slot at a time for the whole run, in loops that compilers vectorise. The result is
 * transposed into a pattern for each cell, and each pattern is looked up in the set's tables. */
#include "internal.h"

/* ---- Wang sets ---- */

typedef struct run_colors {
    const uint8_t *ways[TL_I_OWN_CELL + 1]; /* the values of the cell that lies each way */
    uint8_t room[TL_I_OWN_CELL + 1][TL_I_RUN];
    uint8_t slots[8][TL_I_RUN];
    uint8_t cells[TL_I_RUN][8];
} run_colors;

static uint8_t higher_color(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

/* Stores the highest of four colours for each cell; or the lowest, if `invert` has all bits set. */
static void meet_run_colors(const uint8_t *const from[4], size_t count, uint8_t invert,
                            uint8_t *colors) {
    const uint8_t *a = from[0], *b = from[1], *c = from[2], *d = from[3];
    for (size_t first = 0; first < count; first += TL_I_LANES) {
        uint8_t met[TL_I_LANES];
        for (size_t i = 0, at = first; i < TL_I_LANES; i++, at++)
            met[i] = invert ^ higher_color(higher_color(a[at] ^ invert, b[at] ^ invert),
                                           higher_color(c[at] ^ invert, d[at] ^ invert));
        memcpy(colors + first, met, sizeof met);
    }
}

/* The way to one of the four cells that touch a slot. An edge has two, which count twice. */
static uint32_t way_to_sharer(const tl_i_tiler *tiler, uint32_t slot, uint32_t which) {
    if (tiler->dual) {
        /* The cell on each corner of the tile, clockwise from the top right. An edge takes those
         * at its two ends. */
        static const uint8_t on_corner[4] = {TL_I_TOP, TL_I_OWN_CELL, TL_I_LEFT, TL_I_TOP_LEFT};
        const bool is_corner = tl_i_has_slot(TL_I_CORNER_SLOTS, slot);
        return on_corner[(is_corner ? slot : tl_i_turn_slot(slot, which % 2 ? 1 : -1)) / 2];
    }
    if (which == 0)
        return TL_I_OWN_CELL;
    return tl_i_has_slot(tiler->corners, slot) ? tl_i_turn_slot(slot, (int32_t)which - 2) : slot;
}

static void gather_run_colors(const tl_i_tiler *tiler, const tl_i_run *run, run_colors *colors) {
    uint8_t held[TL_I_OWN_CELL + 1] = {0}; /* 1 + the slot that was read each way; 0 for none */
    for (uint32_t slot = 0; slot < 8; slot++) {
        if (!tl_i_has_slot(tiler->slots, slot)) {
            memset(colors->slots[slot], 0, TL_I_RUN);
            continue;
        }
        const uint8_t *from[4];
        for (uint32_t which = 0; which < 4; which++) {
            const uint32_t toward = way_to_sharer(tiler, slot, which);
            /* A neighbour's slot is this one, mirrored in the edge between them. */
            const uint32_t mirrored = toward == TL_I_OWN_CELL ? slot : (2 * toward + 12 - slot) % 8;
            const uint32_t theirs = run->terrain->per_slot ? mirrored : 0;
            if (held[toward] != theirs + 1)
                colors->ways[toward] =
                    tl_i_read_run(tiler, run, toward, theirs, colors->room[toward]);
            held[toward] = (uint8_t)(theirs + 1);
            from[which] = colors->ways[toward];
        }
        meet_run_colors(from, run->count, tiler->inset ? UINT8_MAX : 0, colors->slots[slot]);
    }
}

/* From rows by slot to rows by cell, written out so that it can become a few shuffles. */
static void transpose_run_colors(run_colors *colors, size_t count) {
    const size_t padded = (count + TL_I_LANES - 1) / TL_I_LANES * TL_I_LANES;
    for (size_t i = 0; i < padded; i++) {
        colors->cells[i][0] = colors->slots[0][i];
        colors->cells[i][1] = colors->slots[1][i];
        colors->cells[i][2] = colors->slots[2][i];
        colors->cells[i][3] = colors->slots[3][i];
        colors->cells[i][4] = colors->slots[4][i];
        colors->cells[i][5] = colors->slots[5][i];
        colors->cells[i][6] = colors->slots[6][i];
        colors->cells[i][7] = colors->slots[7][i];
    }
}

/* A direct-mapped cache of the closest patterns that a call has found. */
enum { CLOSEST_CACHE_SIZE = 64 };
typedef struct closest_cache {
    tl_i_pattern wanted[CLOSEST_CACHE_SIZE];
    const tl_wang_pattern_record *found[CLOSEST_CACHE_SIZE];
} closest_cache;

static const tl_wang_pattern_record *recall_closest(const tl_i_tiler *tiler, closest_cache *cache,
                                                    tl_i_pattern pattern) {
    const uint32_t index = tl_i_hash_below(tl_i_stir(pattern), CLOSEST_CACHE_SIZE);
    if (!cache->found[index] || cache->wanted[index] != pattern) {
        cache->wanted[index] = pattern;
        cache->found[index] = tl_i_closest_pattern(tiler, pattern);
    }
    return cache->found[index];
}

/* Looks each stretch of equal cells up once. */
static void tile_wang_run(const tl_i_tiler *tiler, const tl_i_run *run, closest_cache *cache,
                          uint32_t *gids) {
    run_colors colors;
    gather_run_colors(tiler, run, &colors);
    transpose_run_colors(&colors, run->count);

    /* An inset cell that stands alone shows no colour, and still needs a tile. */
    const bool alone = tiler->inset && !tiler->dual && !run->terrain->per_slot && tiler->slots;
    const size_t count = run->count;
    const uint32_t first_gid = tiler->first_gid;
    uint64_t noise = tl_i_noise_at(run->start, tiler->rules->seed);
    for (size_t i = 0; i < count;) {
        const tl_i_pattern pattern = tl_i_pattern_of(colors.cells[i]);
        tl_span choices = {0, 0};
        if (pattern || (alone && colors.ways[TL_I_OWN_CELL][i])) {
            const tl_wang_pattern_record *record = tl_i_probe_pattern(tiler, pattern);
            if (tl_i_pattern_of(record->colors) != pattern)
                record = recall_closest(tiler, cache, pattern);
            choices = record->choices;
        }
        const tl_wang_choice_record *columns = tl_i_choices_of(tiler, choices);
        const size_t end = pattern ? count : 0; /* cells with no colour may differ in `alone` */
        do {
            gids[i] = columns ? first_gid + tl_i_choose_tile(columns, choices.count, noise) : 0;
            noise += TL_I_GOLDEN_STEP;
        } while (++i < end && tl_i_pattern_of(colors.cells[i]) == pattern);
    }
}

/* ---- Rectangles ---- */

tl_rect tl_i_affected_tiles(const tl_i_tiler *tiler, tl_rect area, tl_rect changed) {
    changed = tl_i_grow_rect(tl_i_intersect(changed, area), 0);
    if (!changed.width)
        return changed;
    /* A cell reaches its neighbours; on the dual grid, only the tiles on its own corners. The far
     * corner of a staggered diamond is two lines away. */
    const tl_i_layout_traits *traits = &tiler->traits;
    const bool diamonds = traits->staggered && tiler->corners;
    const int32_t right = diamonds && traits->by_columns && !tiler->dual ? 2 : 1;
    const int32_t down = diamonds && !traits->by_columns ? 2 : 1;
    const int32_t dual_left = traits->staggered ? 1 : 0;
    const int32_t left = tiler->dual ? dual_left : right, up = tiler->dual ? 0 : down;
    const tl_rect tiles = {changed.x - left, changed.y - up, changed.width + left + right,
                           changed.height + up + down};
    return tiler->dual ? tiles : tl_i_intersect(tiles, area);
}

static void tile_runs(const tl_i_tiler *tiler, const tl_terrain *terrain, tl_rect tiles,
                      uint32_t *gids, size_t stride, tl_tile_fn *put, void *user) {
    closest_cache cache;
    memset(&cache, 0, sizeof cache);
    for (int32_t y = 0; y < tiles.height; y++) {
        for (int32_t x = 0; x < tiles.width; x += TL_I_RUN) {
            const uint32_t rest = (uint32_t)(tiles.width - x);
            const tl_i_run run = {
                terrain, {tiles.x + x, tiles.y + y}, rest < TL_I_RUN ? rest : (uint32_t)TL_I_RUN};
            uint32_t *row = put ? gids : gids + (size_t)y * stride + (size_t)x;
            if (tiler->rules->scheme == TL_SCHEME_WANG)
                tile_wang_run(tiler, &run, &cache, row);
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
    if (tiles.width)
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
    if (!tl_i_prepare_rules(&tiler, rules, NULL) || slot >= 8 || !tl_i_has_slot(tiler.slots, slot))
        return;
    const tl_i_spot spot = {cell, slot};
    tl_i_spot sharers[4];
    for (uint32_t i = tl_i_sharers(&tiler, spot, sharers); i--;) {
        const tl_rect at = {sharers[i].cell.x, sharers[i].cell.y, 1, 1};
        if (tl_i_intersect(at, area).width)
            values[tl_i_rect_index(area, at.x, at.y) * 8 + sharers[i].slot] = (uint8_t)terrain;
    }
}
