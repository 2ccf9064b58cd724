/* Paints terrain onto a layer, and mends the tiles around it.
 *
 * Mending is constraint propagation over a queue. The brush fixes some slots, and queues the cells
 * that share them. A queued cell whose colours no tile has moves to the cheapest pattern that one
 * does have, which fixes more slots and queues their cells in turn. So water painted on grass gets
 * a shore of sand, if the set only has tiles from water to sand and from sand to grass. */
#include "../tiledc/edit.h"
#include "internal.h"

/* ---- Where tiles share their corners and edges ---- */

enum { PAINT_REACH = 15, PAINT_SIDE = 2 * PAINT_REACH + 1, PAINT_CELLS = PAINT_SIDE * PAINT_SIDE };

/* A cell's state. */
enum {
    PAINT_LOADED = 1, /* its colours have been read */
    PAINT_QUEUED = 2,
    PAINT_FOREIGN = 4, /* it has no tile of the set */
    PAINT_CHANGED = 8
};

/* The cells that one stroke can reach. A slot takes a new colour once at most, and is then fixed,
 * so mending comes to an end. */
typedef struct paint_job {
    const tl_i_tiler *tiler;
    const tl_level *level;
    tl_layer layer;
    uint32_t color;
    tl_rect window, bounds; /* the second is the part where terrain may lie */
    uint32_t head, tail;    /* of the queue, which is a ring */
    uint8_t states[PAINT_CELLS];
    uint8_t fixed[PAINT_CELLS]; /* a set of slots */
    uint16_t queue[PAINT_CELLS];
    uint8_t colors[PAINT_CELLS][8];
    uint32_t gids[PAINT_CELLS];
} paint_job;

static tl_cell painted_cell(const paint_job *job, uint32_t index) {
    const tl_cell cell = {job->window.x + (int32_t)(index % PAINT_SIDE),
                          job->window.y + (int32_t)(index / PAINT_SIDE)};
    return cell;
}

static bool read_painted_cell(const paint_job *job, tl_cell cell, tl_i_pattern *pattern) {
    return tl_i_gid_pattern(job->tiler, tl_gid_at(job->level, job->layer, cell.x, cell.y), pattern);
}

/* A cell with no tile of the set takes its colours from the cells around it. */
static void load_painted_cell(paint_job *job, tl_cell cell, size_t index) {
    tl_i_pattern pattern;
    const bool known = read_painted_cell(job, cell, &pattern);
    uint8_t *colors = job->colors[index];
    memcpy(colors, &pattern, sizeof pattern);
    job->states[index] = known ? PAINT_LOADED : PAINT_LOADED | PAINT_FOREIGN;
    job->fixed[index] = 0;
    for (tl_i_spot spot = {cell, 0}; !known && spot.slot < 8; spot.slot++) {
        tl_i_spot sharers[4];
        for (uint32_t i = tl_i_sharers(job->tiler, spot, sharers); --i;) {
            read_painted_cell(job, sharers[i].cell, &pattern);
            if (tl_i_slot_color(pattern, sharers[i].slot) > colors[spot.slot])
                colors[spot.slot] = (uint8_t)tl_i_slot_color(pattern, sharers[i].slot);
        }
    }
}

/* How many tiles it takes to get from one colour to the other. */
static uint32_t color_steps(const tl_i_tiler *tiler, uint32_t from, uint32_t to) {
    const uint32_t index = from * (tiler->record->color_count + 1u) + to;
    return tl_i_wang_byte(tiler, TL_WANG_STEPS, index, from != to);
}

/* The brush itself replaces any tile. Mending leaves other tiles alone, and goes into empty cells
 * only with a colour that can fade out. */
static void fix_spot(paint_job *job, tl_i_spot spot, uint32_t color, bool by_brush) {
    tl_i_spot sharers[4];
    const uint32_t count = tl_i_sharers(job->tiler, spot, sharers);
    for (const tl_i_spot *at = sharers; at < sharers + count; at++) {
        if (!tl_i_rect_holds(&job->bounds, at->cell.x, at->cell.y))
            continue;
        const size_t index = tl_i_rect_index(job->window, at->cell.x, at->cell.y);
        uint8_t *state = &job->states[index];
        if (!*state)
            load_painted_cell(job, at->cell, index);
        const bool foreign = *state & PAINT_FOREIGN;
        const bool differs = job->colors[index][at->slot] != color || (foreign && color);
        job->colors[index][at->slot] = (uint8_t)color;
        job->fixed[index] |= (uint8_t)(1u << at->slot);
        if (!differs || (foreign && !by_brush &&
                         (tl_gid_at(job->level, job->layer, at->cell.x, at->cell.y) ||
                          color_steps(job->tiler, color, 0) == TL_WANG_NO_WAY)))
            continue;
        TL_I_ASSERT(*state & PAINT_QUEUED || job->tail - job->head < PAINT_CELLS);
        if (!(*state & PAINT_QUEUED))
            job->queue[job->tail++ % PAINT_CELLS] = (uint16_t)index;
        *state = PAINT_LOADED | PAINT_QUEUED | PAINT_CHANGED;
    }
}

/* Fixed slots matter most, then how far colours move, then how near the brush's they end up. */
static uint64_t mending_cost(const paint_job *job, uint32_t index, const uint8_t colors[8]) {
    enum { OUTWEIGH = 4096 }; /* more than the steps of eight slots can add up to */
    uint64_t cost = 0;
    for (uint32_t slot = 0; slot < 8; slot++) {
        const uint32_t from = job->colors[index][slot], to = colors[slot];
        if (from == to)
            continue;
        if (tl_i_has_slot(job->fixed[index], slot))
            cost += (uint64_t)OUTWEIGH * OUTWEIGH;
        cost += (uint64_t)OUTWEIGH * color_steps(job->tiler, from, to) +
                color_steps(job->tiler, job->color, to);
    }
    return cost;
}

/* Moves a cell to colours that some tile has, and passes the changes on. */
static void mend_cell(paint_job *job, uint32_t index) {
    const tl_i_tiler *tiler = job->tiler;
    const tl_i_pattern wanted = tl_i_pattern_of(job->colors[index]);
    if (!wanted || tl_i_exact_pattern(tiler, wanted))
        return;
    const uint8_t *best = job->colors[index];
    uint64_t lowest = UINT64_MAX;
    for (uint32_t i = 0; i < tiler->counts[TL_WANG_PATTERNS]; i++) {
        const tl_wang_pattern_record *record = tl_i_pattern_at(tiler, i);
        /* The likelier pattern, whose choices come first, settles a tie. */
        const uint64_t rank =
            mending_cost(job, index, record->colors) << 32 | record->choices.first;
        if (rank < lowest) {
            lowest = rank;
            best = record->colors;
        }
    }
    for (tl_i_spot spot = {painted_cell(job, index), 0}; spot.slot < 8; spot.slot++)
        if (best[spot.slot] != job->colors[index][spot.slot] &&
            !tl_i_has_slot(job->fixed[index], spot.slot))
            fix_spot(job, spot, best[spot.slot], false);
}

/* The least rectangle that holds the changed cells. */
static tl_rect painted_area(const paint_job *job) {
    if (job->tail >= PAINT_CELLS)
        return job->bounds;
    tl_rect area = {0, 0, 0, 0};
    for (uint32_t i = 0; i < job->tail; i++) {
        const tl_cell cell = painted_cell(job, job->queue[i]);
        const tl_rect one = {cell.x, cell.y, 1, 1};
        tl_i_unite(&area, one);
    }
    return area;
}

static uint32_t painted_gid(const paint_job *job, tl_cell cell) {
    const size_t index = tl_i_rect_index(job->window, cell.x, cell.y);
    const uint32_t gid = tl_gid_at(job->level, job->layer, cell.x, cell.y);
    if (!(job->states[index] & PAINT_CHANGED))
        return gid;
    const uint32_t mended = tl_i_wang_gid(job->tiler, tl_i_pattern_of(job->colors[index]), cell);
    tl_i_pattern before, after;
    const bool known = tl_i_gid_pattern(job->tiler, gid, &before);
    tl_i_gid_pattern(job->tiler, mended, &after);
    return known && before == after ? gid : mended;
}

static bool paint_slots(tl_level *level, tl_layer layer, const tl_i_tiler *tiler, tl_cell cell,
                        uint32_t slots, uint32_t color) {
    const tl_rect window = {cell.x - PAINT_REACH, cell.y - PAINT_REACH, PAINT_SIDE, PAINT_SIDE};
    paint_job job;
    job.tiler = tiler;
    job.level = level;
    job.layer = layer;
    job.color = color;
    job.window = window;
    job.bounds = tl_i_intersect(window, tl_i_terrain_bounds(level, layer));
    job.head = job.tail = 0;
    memset(job.states, 0, sizeof job.states);

    for (tl_i_spot spot = {cell, 0}; spot.slot < 8; spot.slot++)
        if (tl_i_has_slot(slots, spot.slot))
            fix_spot(&job, spot, color, true);
    if (!job.tail)
        return true;
    while (job.head != job.tail) {
        const uint32_t index = job.queue[job.head++ % PAINT_CELLS];
        mend_cell(&job, index);
        job.states[index] &= (uint8_t)~PAINT_QUEUED;
    }

    const tl_rect area = painted_area(&job);
    uint32_t *gid = job.gids;
    for (cell.y = area.y; cell.y < area.y + area.height; cell.y++)
        for (cell.x = area.x; cell.x < area.x + area.width; cell.x++)
            *gid++ = painted_gid(&job, cell);
    return tl_set_gids(level, layer, area, job.gids);
}

/* ---- Where a tile stands for its cell's terrain ---- */

/* Tiles the cells around before and after the change, and stores the tiles that differ. */
static bool paint_whole_cell(tl_level *level, tl_layer layer, const tl_i_tiler *tiler, tl_cell cell,
                             uint32_t terrain) {
    enum { SIDE = 2 * TL_I_NEIGHBOR_REACH + 1, WIDER = 2 * SIDE - 1 };
    const tl_rect bounds = tl_i_terrain_bounds(level, layer), changed = {cell.x, cell.y, 1, 1};
    if (!tl_i_rect_holds(&bounds, cell.x, cell.y))
        return true;
    const tl_rect tiles = tl_i_affected_tiles(tiler, bounds, changed);
    uint8_t values[WIDER * WIDER];
    const tl_terrain around = tl_i_window_around(tiles, bounds, values);
    for (tl_walk walk = tl_walk_cells(level, layer, around.area); tl_next_cell(&walk);)
        values[tl_i_rect_index(around.area, walk.x, walk.y)] =
            (uint8_t)tl_i_gid_terrain(tiler, walk.gid);

    uint32_t before[SIDE * SIDE], after[SIDE * SIDE];
    tl_i_tile_rect(tiler, &around, tiles, before, (size_t)tiles.width);
    values[tl_i_rect_index(around.area, cell.x, cell.y)] = (uint8_t)terrain;
    tl_i_tile_rect(tiler, &around, tiles, after, (size_t)tiles.width);
    for (int32_t i = 0; i < tiles.width * tiles.height; i++)
        if (before[i] == after[i])
            after[i] =
                tl_gid_at(level, layer, tiles.x + i % tiles.width, tiles.y + i / tiles.width);
    return tl_set_gids(level, layer, tiles, after);
}

/* ---- The calls ---- */

static bool prepare_painting(tl_i_tiler *tiler, const tl_level *level, tl_layer layer,
                             const tl_rules *rules, uint32_t terrain) {
    return tl_i_prepare_rules(tiler, rules, level) && !tiler->dual &&
           tl_i_layer(level, layer)->kind == TL_TILE_LAYER &&
           (!terrain ||
            (tiler->record ? terrain <= tiler->record->color_count : terrain == rules->terrain));
}

static bool paint_prepared(tl_level *level, tl_layer layer, const tl_i_tiler *tiler, tl_cell cell,
                           uint32_t slots, uint32_t terrain) {
    if (!tl_i_is_cell(cell.x, cell.y))
        return false;
    return tl_i_by_whole_cells(tiler) ? paint_whole_cell(level, layer, tiler, cell, terrain)
                                      : paint_slots(level, layer, tiler, cell, slots, terrain);
}

bool tl_paint_cell(tl_level *level, tl_layer layer, const tl_rules *rules, int32_t x, int32_t y,
                   uint32_t terrain) {
    if (!level)
        return false;
    const tl_cell cell = {x, y};
    tl_i_tiler tiler;
    return prepare_painting(&tiler, level, layer, rules, terrain) &&
           paint_prepared(level, layer, &tiler, cell, tiler.slots, terrain);
}

bool tl_paint_slot(tl_level *level, tl_layer layer, const tl_rules *rules, tl_cell cell,
                   uint32_t slot, uint32_t terrain) {
    if (!level)
        return false;
    tl_i_tiler tiler;
    return prepare_painting(&tiler, level, layer, rules, terrain) && !tl_i_by_whole_cells(&tiler) &&
           slot < 8 && tl_i_has_slot(tiler.slots, slot) &&
           paint_prepared(level, layer, &tiler, cell, 1u << slot, terrain);
}

bool tl_paint_at(tl_level *level, tl_layer layer, const tl_rules *rules, tl_point world,
                 uint32_t terrain) {
    if (!level)
        return false;
    tl_i_tiler tiler;
    if (!prepare_painting(&tiler, level, layer, rules, terrain))
        return false;
    const tl_i_spot spot = tl_i_nearest_spot(&tiler, level, layer, world);
    return paint_prepared(level, layer, &tiler, spot.cell, tiler.slots & 1u << spot.slot, terrain);
}
