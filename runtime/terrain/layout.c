/* Which cells touch, and what flips do to a cell's slots. */
#include "internal.h"

const int8_t tl_i_slot_steps[8][2] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                      {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

tl_layout tl_i_layout_for(uint32_t orientation, uint32_t map_flags) {
    const int stagger =
        (map_flags & TL_MAP_STAGGER_X ? 2 : 0) + (map_flags & TL_MAP_STAGGER_EVEN ? 1 : 0);
    if (orientation == TL_STAGGERED)
        return (tl_layout)(TL_LAYOUT_STAGGERED_ROWS_ODD + stagger);
    if (orientation == TL_HEXAGONAL)
        return (tl_layout)(TL_LAYOUT_HEX_ROWS_ODD + stagger);
    return orientation == TL_ISOMETRIC ? TL_LAYOUT_ISOMETRIC : TL_LAYOUT_SQUARE;
}

tl_layout tl_layout_of(const tl_level *level) {
    return tl_i_layout_for(level->map.orientation, level->map.flags);
}

const char *tl_layout_name(tl_layout layout) {
    static const char names[][23] = {"of map",
                                     "square",
                                     "isometric",
                                     "compass",
                                     "staggered rows odd",
                                     "staggered rows even",
                                     "staggered columns odd",
                                     "staggered columns even",
                                     "hex rows odd",
                                     "hex rows even",
                                     "hex columns odd",
                                     "hex columns even",
                                     "hex axial"};
    return (uint32_t)layout <= TL_LAYOUT_HEX_AXIAL ? names[layout] : "";
}

tl_wang_shape tl_i_shape_for(tl_layout layout, uint32_t wang_type) {
    if (layout < TL_LAYOUT_STAGGERED_ROWS_ODD)
        return layout == TL_LAYOUT_ISOMETRIC ? TL_SHAPE_DIAMOND : TL_SHAPE_SQUARE;
    if (layout < TL_LAYOUT_HEX_ROWS_ODD || wang_type == TL_WANG_CORNER)
        return TL_SHAPE_DIAMOND;
    return tl_i_has_columns(layout) ? TL_SHAPE_HEX_COLUMNS : TL_SHAPE_HEX_ROWS;
}

uint32_t tl_i_shape_slots(tl_wang_shape shape, uint32_t wang_type) {
    if (shape >= TL_SHAPE_HEX_ROWS)
        return shape == TL_SHAPE_HEX_ROWS ? 0x77 : 0xDD;
    if (wang_type == TL_WANG_CORNER)
        return TL_I_CORNER_SLOTS;
    return wang_type == TL_WANG_EDGE ? TL_I_EDGE_SLOTS : TL_I_ALL_SLOTS;
}

uint32_t tl_layout_slots(tl_layout layout) {
    return tl_i_shape_slots(tl_i_shape_for(layout, TL_WANG_MIXED), TL_WANG_MIXED);
}

/* How far a staggered line's cells move when one goes `across` lines and `along` half cells. */
static int32_t staggered_slide(int32_t line, bool even, int32_t across, int32_t along) {
    const int32_t shifted = (int32_t)((uint32_t)line & 1) ^ (int32_t)even;
    return (along + (across % 2 ? 2 * shifted - 1 : 0)) / 2;
}

tl_cell tl_i_beyond(tl_layout layout, tl_cell cell, uint32_t slot) {
    const int8_t *step = tl_i_slot_steps[(layout == TL_LAYOUT_COMPASS ? slot + 7 : slot) % 8];
    int32_t x = (int32_t)step[0], y = (int32_t)step[1];
    if (layout >= TL_LAYOUT_STAGGERED_ROWS_ODD) {
        const int32_t right = x - y, down = x + y; /* in half cells on the screen */
        const uint32_t stagger = (uint32_t)layout - TL_LAYOUT_STAGGERED_ROWS_ODD;
        if (layout == TL_LAYOUT_HEX_AXIAL) {
            x = -y;
            y = down;
        } else if (tl_i_has_columns(layout)) {
            x = right;
            y = staggered_slide(cell.x, stagger & 1, right, down);
        } else {
            x = staggered_slide(cell.y, stagger & 1, down, right);
            y = down;
        }
    }
    cell.x = (int32_t)((uint32_t)cell.x + (uint32_t)x);
    cell.y = (int32_t)((uint32_t)cell.y + (uint32_t)y);
    return cell;
}

tl_cell tl_layout_neighbor(tl_layout layout, int32_t x, int32_t y, uint32_t slot) {
    const tl_cell cell = {x, y};
    return slot < 8 && tl_layout_slots(layout) >> slot & 1 ? tl_i_beyond(layout, cell, slot) : cell;
}

uint32_t tl_i_sharers(const tl_i_tiler *tiler, tl_i_spot spot, tl_i_spot sharers[4]) {
    /* From the slot to the way that each sharer lies, and to its own slot. */
    static const uint8_t turns[3][2] = {{0, 4}, {7, 2}, {1, 6}};
    const uint32_t others = tiler->corners >> spot.slot & 1 ? 3 : 1;
    sharers[0] = spot;
    for (uint32_t i = 0; i < others; i++) {
        sharers[i + 1].cell = tl_i_beyond(tiler->layout, spot.cell, (spot.slot + turns[i][0]) % 8);
        sharers[i + 1].slot = (spot.slot + turns[i][1]) % 8;
    }
    return others + 1;
}

tl_i_pattern tl_i_slot_mask(uint32_t slots) {
    tl_i_pattern mask = 0;
    for (uint32_t slot = 0; slot < 8; slot++)
        mask |= (tl_i_pattern)(slots >> slot & 1) * 0xFF << 8 * slot;
    return mask;
}

static uint32_t flipped_slot(uint32_t slot, uint32_t gid, tl_wang_shape shape) {
    const bool hexagon = shape >= TL_SHAPE_HEX_ROWS;
    const uint32_t shift = shape != TL_SHAPE_SQUARE;
    uint32_t way = slot + shift; /* in eighths of a turn from straight up */
    if (gid & TL_FLIP_DIAGONAL && !hexagon)
        way = 6 - way;
    if (gid & TL_FLIP_HORIZONTAL)
        way = 8 - way;
    if (gid & TL_FLIP_VERTICAL)
        way = 4 - way;
    slot = (way - shift) % 8;

    uint32_t sixths = (gid & TL_FLIP_DIAGONAL ? 1u : 0) + (gid & TL_TURN_120 ? 2u : 0);
    while (hexagon && sixths) {
        slot = (slot + 1) % 8;
        sixths -= tl_i_shape_slots(shape, TL_WANG_MIXED) >> slot & 1;
    }
    return slot;
}

tl_i_pattern tl_i_flip_pattern(tl_i_pattern pattern, uint32_t gid, tl_wang_shape shape) {
    if (gid <= TL_GID_MASK)
        return pattern;
    tl_i_pattern flipped = 0;
    for (uint32_t slot = 0; slot < 8; slot++)
        flipped |= (tl_i_pattern)tl_i_slot_color(pattern, slot)
                   << 8 * flipped_slot(slot, gid, shape);
    return flipped;
}
