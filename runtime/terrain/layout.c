/* Which cells touch, and what flips do to a cell's slots.
 *
 * Every layout is the square grid in other coordinates. A staggered one is that grid turned by 45
 * degrees and numbered by screen lines, and hexagons are staggered diamonds that lack two corners.
 */
#include "internal.h"

const int8_t tl_i_slot_steps[8][2] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                      {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

typedef struct layout_entry {
    char name[24];
    tl_i_layout_traits traits; /* staggered, by_columns, even, hexagons */
} layout_entry;

/* In the order of tl_layout. */
static const layout_entry layout_entries[] = {{"of map", {false, false, false, false}},
                                              {"square", {false, false, false, false}},
                                              {"isometric", {false, false, false, false}},
                                              {"compass", {false, false, false, false}},
                                              {"staggered rows odd", {true, false, false, false}},
                                              {"staggered rows even", {true, false, true, false}},
                                              {"staggered columns odd", {true, true, false, false}},
                                              {"staggered columns even", {true, true, true, false}},
                                              {"hex rows odd", {true, false, false, true}},
                                              {"hex rows even", {true, false, true, true}},
                                              {"hex columns odd", {true, true, false, true}},
                                              {"hex columns even", {true, true, true, true}},
                                              {"hex axial", {true, false, false, true}}};

static bool is_layout(tl_layout layout) {
    return (uint32_t)layout < sizeof layout_entries / sizeof *layout_entries;
}

const tl_i_layout_traits *tl_i_traits_of(tl_layout layout) {
    return &layout_entries[is_layout(layout) ? layout : TL_LAYOUT_SQUARE].traits;
}

tl_layout tl_i_layout_for(uint32_t orientation, uint32_t map_flags) {
    static const tl_layout diamonds[2][2] = {
        {TL_LAYOUT_STAGGERED_ROWS_ODD, TL_LAYOUT_STAGGERED_ROWS_EVEN},
        {TL_LAYOUT_STAGGERED_COLUMNS_ODD, TL_LAYOUT_STAGGERED_COLUMNS_EVEN}};
    static const tl_layout hexagons[2][2] = {
        {TL_LAYOUT_HEX_ROWS_ODD, TL_LAYOUT_HEX_ROWS_EVEN},
        {TL_LAYOUT_HEX_COLUMNS_ODD, TL_LAYOUT_HEX_COLUMNS_EVEN}};
    const bool by_columns = map_flags & TL_MAP_STAGGER_X, even = map_flags & TL_MAP_STAGGER_EVEN;
    if (orientation == TL_STAGGERED)
        return diamonds[by_columns][even];
    if (orientation == TL_HEXAGONAL)
        return hexagons[by_columns][even];
    return orientation == TL_ISOMETRIC ? TL_LAYOUT_ISOMETRIC : TL_LAYOUT_SQUARE;
}

tl_layout tl_layout_of(const tl_level *level) {
    if (!level)
        return TL_LAYOUT_SQUARE;
    return tl_i_layout_for(level->map.orientation, level->map.flags);
}

const char *tl_layout_name(tl_layout layout) {
    return is_layout(layout) ? layout_entries[layout].name : "";
}

tl_wang_shape tl_i_shape_for(tl_layout layout, uint32_t wang_type) {
    const tl_i_layout_traits *traits = tl_i_traits_of(layout);
    if (!traits->staggered)
        return layout == TL_LAYOUT_ISOMETRIC ? TL_SHAPE_DIAMOND : TL_SHAPE_SQUARE;
    if (!traits->hexagons || wang_type == TL_WANG_CORNER)
        return TL_SHAPE_DIAMOND;
    return traits->by_columns ? TL_SHAPE_HEX_COLUMNS : TL_SHAPE_HEX_ROWS;
}

uint32_t tl_i_shape_slots(tl_wang_shape shape, uint32_t wang_type) {
    if (shape == TL_SHAPE_HEX_ROWS)
        return TL_I_ALL_SLOTS & ~(1u << TL_I_BOTTOM_RIGHT | 1u << TL_I_TOP_LEFT);
    if (shape == TL_SHAPE_HEX_COLUMNS)
        return TL_I_ALL_SLOTS & ~(1u << TL_I_TOP_RIGHT | 1u << TL_I_BOTTOM_LEFT);
    if (wang_type == TL_WANG_CORNER)
        return TL_I_CORNER_SLOTS;
    return wang_type == TL_WANG_EDGE ? TL_I_EDGE_SLOTS : TL_I_ALL_SLOTS;
}

uint32_t tl_layout_slots(tl_layout layout) {
    return tl_i_shape_slots(tl_i_shape_for(layout, TL_WANG_MIXED), TL_WANG_MIXED);
}

/* How far a staggered line's cells move when one goes `across` lines and `along` half cells. */
static int32_t staggered_slide(int32_t line, bool even, int32_t across, int32_t along) {
    const bool is_shifted = ((uint32_t)line % 2 == 0) == even;
    if (across % 2 == 0)
        return along / 2;
    return (is_shifted ? along + 1 : along - 1) / 2;
}

tl_cell tl_i_beyond(tl_layout layout, tl_cell cell, uint32_t slot) {
    const tl_i_layout_traits *traits = tl_i_traits_of(layout);
    const int8_t *step =
        tl_i_slot_steps[tl_i_turn_slot(slot, layout == TL_LAYOUT_COMPASS ? -1 : 0)];
    int32_t x = (int32_t)step[0], y = (int32_t)step[1];
    const int32_t right = x - y, down = x + y; /* on a staggered layout, in half cells on screen */
    if (layout == TL_LAYOUT_HEX_AXIAL) {
        x = -y;
        y = down;
    } else if (traits->by_columns) {
        x = right;
        y = staggered_slide(cell.x, traits->even, right, down);
    } else if (traits->staggered) {
        x = staggered_slide(cell.y, traits->even, down, right);
        y = down;
    }
    cell.x = (int32_t)((uint32_t)cell.x + (uint32_t)x);
    cell.y = (int32_t)((uint32_t)cell.y + (uint32_t)y);
    return cell;
}

tl_cell tl_layout_neighbor(tl_layout layout, int32_t x, int32_t y, uint32_t slot) {
    const tl_cell cell = {x, y};
    return slot < 8 && tl_i_has_slot(tl_layout_slots(layout), slot)
               ? tl_i_beyond(layout, cell, slot)
               : cell;
}

uint32_t tl_i_sharers(const tl_i_tiler *tiler, tl_i_spot spot, tl_i_spot sharers[4]) {
    /* Turns from the slot to the way that each sharer lies, and to its own slot. An edge has only
     * the first, which lies straight beyond it. */
    static const struct { int8_t to_way, to_slot; } turns[3] = {{0, 4}, {-1, 2}, {1, -2}};
    const uint32_t others = tl_i_has_slot(tiler->corners, spot.slot) ? 3 : 1;
    sharers[0] = spot;
    for (uint32_t i = 0; i < others; i++) {
        sharers[i + 1].cell =
            tl_i_beyond(tiler->layout, spot.cell, tl_i_turn_slot(spot.slot, turns[i].to_way));
        sharers[i + 1].slot = tl_i_turn_slot(spot.slot, turns[i].to_slot);
    }
    return others + 1;
}

tl_i_pattern tl_i_slot_mask(uint32_t slots) {
    tl_i_pattern mask = 0;
    for (uint32_t slot = 0; slot < 8; slot++)
        if (tl_i_has_slot(slots, slot))
            mask |= (tl_i_pattern)UINT8_MAX << 8 * slot;
    return mask;
}

/* A flip reflects a direction: each is a subtraction from twice the direction of its axis. On
 * hexagons the two lower flags turn instead, over the six slots that there are. */
static uint32_t flipped_slot(uint32_t slot, uint32_t gid, tl_wang_shape shape) {
    const bool hexagon = tl_i_is_hexagon(shape);
    const uint32_t shift = shape == TL_SHAPE_SQUARE ? 0 : 1; /* slot 0 of the others is top right */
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
        sixths -= tl_i_has_slot(tl_i_shape_slots(shape, TL_WANG_MIXED), slot);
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
