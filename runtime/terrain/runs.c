/* Reads the terrain under a run of cells, or under their neighbours, as one array of bytes.
 *
 * A stretch that lies within the game's own array is copied or used in place. Only the cells beyond
 * its edge, and terrain that comes from a callback, are read one at a time. */
#include "internal.h"

static uint8_t terrain_value(const tl_i_tiler *tiler, const tl_terrain *terrain, tl_cell at,
                             uint32_t slot) {
    const tl_rect area = terrain->area;
    const int32_t x = tl_i_clamp(at.x, area.x, area.x + area.width - 1);
    const int32_t y = tl_i_clamp(at.y, area.y, area.y + area.height - 1);
    if (x != at.x || y != at.y) {
        if (terrain->bordered)
            return terrain->outside;
        if (terrain->per_slot)
            return tiler->inset ? UINT8_MAX : 0; /* loses, so the cells inside decide */
    }
    if (!terrain->values)
        return terrain->read(terrain->user, x, y, slot);
    return terrain
        ->values[tl_i_rect_index(area, x, y) * (terrain->per_slot ? TL_I_SLOT_COUNT : 1) + slot];
}

const uint8_t *tl_i_read_run(const tl_i_tiler *tiler, const tl_i_run *run, uint32_t toward,
                             uint32_t slot, uint8_t values[TL_I_RUN]) {
    TL_I_ASSERT(run->count >= 1 && run->count <= TL_I_RUN);
    const tl_terrain *terrain = run->terrain;
    const tl_rect area = terrain->area;
    const size_t size = terrain->per_slot ? 8 : 1;
    const size_t padded = ((size_t)run->count + TL_I_LANES - 1) / TL_I_LANES * TL_I_LANES;
    memset(values + padded - TL_I_LANES, 0, TL_I_LANES);
    /* In staggered columns, only every other cell's neighbour lies in the same row. */
    const size_t step = tiler->traits.by_columns ? 2 : 1;
    for (size_t first = 0; first < step; first++) {
        tl_cell at = {run->start.x + (int32_t)first, run->start.y};
        if (toward != TL_I_OWN_CELL)
            at = tl_i_beyond(tiler->layout, at, toward);
        for (size_t i = first, done; i < run->count; i += done, at.x += (int32_t)done) {
            if (!terrain->values || !tl_i_rect_holds(&area, at.x, at.y)) {
                values[i] = terrain_value(tiler, terrain, at, slot);
                done = step;
                continue;
            }
            const uint8_t *from = terrain->values + tl_i_rect_index(area, at.x, at.y) * size + slot;
            const size_t room = (size_t)(area.x + area.width - at.x);
            const size_t count = room < run->count - i ? room : run->count - i;
            if (size != step) { /* they are equal only if both are 1 */
                for (done = 0; done < count; done += step)
                    values[i + done] = from[done * size];
            } else if (i == 0 && room >= padded) {
                return from;
            } else {
                memcpy(values + i, from, count);
                done = count;
            }
        }
    }
    return values;
}
