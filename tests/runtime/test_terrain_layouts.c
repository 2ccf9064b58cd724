/* Applying rules to terrain in every layout, against plain geometry. */
#include "support/wang_maps.h"

#include "tiledc/edit.h"

#include <string.h>

static const tl_cell compass[8] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                   {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

static bool has_dual(tl_layout layout) {
    return !is_hex(layout) && layout != TL_LAYOUT_COMPASS;
}

/* ---- Geometry ---- */

/* On the screen, in quarters of a cell's width and height; rows of hexagons count as squashed. */
static tl_cell middle_of(tl_layout layout, int32_t x, int32_t y) {
    const int stagger = (int)layout - TL_LAYOUT_STAGGERED_ROWS_ODD;
    if (layout == TL_LAYOUT_SQUARE)
        return (tl_cell){4 * x, 4 * y};
    if (stagger < 0)
        return (tl_cell){2 * (x - y), 2 * (x + y)};
    if (layout == TL_LAYOUT_HEX_AXIAL)
        return (tl_cell){4 * x + 2 * y, 2 * y};
    if (stagger & 2)
        return (tl_cell){2 * x, 4 * y + 2 * ((x ^ stagger) & 1)};
    return (tl_cell){4 * x + 2 * ((y ^ stagger) & 1), 2 * y};
}

static tl_cell slot_offset(tl_layout layout, uint32_t slot) {
    const bool upright = layout == TL_LAYOUT_SQUARE || layout == TL_LAYOUT_COMPASS;
    const tl_cell way = compass[(slot + !upright) % 8];
    const int32_t length = layout == TL_LAYOUT_SQUARE || !way.x || !way.y ? 2 : 1;
    return (tl_cell){way.x * length, way.y * length};
}

static void neighbors_lie_beyond_their_slots(void **state) {
    (void)state;
    EACH_LAYOUT(layout) {
        assert_true(strlen(tl_layout_name(layout)) > 5);
        for (int32_t i = 0; i < 16 * 8; i++) {
            const int32_t x = i / 8 % 4 - 2, y = i / 32 - 2;
            const uint32_t slot = (uint32_t)i % 8;
            const int32_t steps = tl_layout_slots(layout) >> slot & 1 ? 2 : 0;
            const tl_cell next = tl_layout_neighbor(layout, x, y, slot);
            const tl_cell from = middle_of(layout, x, y), to = middle_of(layout, next.x, next.y);
            assert_int_equal(to.x - from.x, steps * slot_offset(layout, slot).x);
            assert_int_equal(to.y - from.y, steps * slot_offset(layout, slot).y);
        }
    }
    assert_int_equal(tl_layout_slots(TL_LAYOUT_HEX_ROWS_EVEN), 0xFF & ~(1 << 3 | 1 << 7));
    assert_int_equal(tl_layout_slots(TL_LAYOUT_HEX_COLUMNS_ODD), 0xFF & ~(1 << 1 | 1 << 5));
    assert_string_equal(tl_layout_name((tl_layout)99), "");
}

/* A point on the tile's picture marks its one coloured slot. Wherever the runtime draws that point
 * under each allowed flag, it must also find the colour. */
static void check_flips(tl_layout layout, uint32_t slot) {
    const tl_cell way = slot_offset(layout, slot);
    wang_map *map = new_wang_map(layout, TL_WANG_MIXED, 2);
    uint8_t colors[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    colors[slot] = 2;
    add_wang_tile(map, colors, 1);
    map->transformations = TL_MAY_ROTATE | TL_MAY_FLIP_HORIZONTALLY;
    const double stretch = is_hex(layout) ? 1.7 : 1;
    const bool columns = is_hex(layout) && !(tl_layout_slots(layout) & 2);
    map->tile_contents =
        text("<objectgroup><object x='%g' y='%g'><point/></object></objectgroup>",
             8 + 2.5 * way.x * (columns ? stretch : 1), 8 + 2.5 * way.y * (columns ? 1 : stretch));
    tl_level *level = compile_wang_map(map);
    const tl_rules rules = wang_rules_of(level);
    assert_int_equal(tl_layout_of(level), layout);
    for (uint32_t flags = 0; flags < 16; flags += is_hex(layout) ? 1 : 2) {
        assert_true(tl_set_gid(level, 1, -3, 5, flags << 28 | 1));
        const tl_objects shapes = tl_cell_shapes(level, 1, -3, 5);
        const tl_point marked = tl_object_at(&shapes, 0).position;
        const tl_point center = tl_cell_center(level, 1, -3, 5);
        const tl_point opposite = {2 * center.x - marked.x, 2 * center.y - marked.y};
        assert_int_equal(tl_terrain_at(level, 1, &rules, marked), 2);
        assert_int_equal(tl_terrain_at(level, 1, &rules, opposite), 1);
    }
    tl_close(level);
}

static void flips_move_colors_as_they_move_pixels(void **state) {
    (void)state;
    for (tl_layout layout = TL_LAYOUT_SQUARE; layout < TL_LAYOUT_HEX_AXIAL; layout++)
        for (uint32_t slot = 0; slot < 4 && layout != TL_LAYOUT_COMPASS; slot++)
            if (tl_layout_slots(layout) >> slot & 1)
                check_flips(layout, slot);
}

/* ---- Applying ---- */

enum { WIDTH = 70, HEIGHT = 7, MOST_TILES = (WIDTH + 4) * (HEIGHT + 4) };

static uint8_t read_value(void *user, int32_t x, int32_t y, uint32_t slot) {
    const tl_terrain *terrain = user;
    x -= terrain->area.x;
    y -= terrain->area.y;
    assert_true(x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT);
    return terrain->values[(size_t)(y * WIDTH + x) * (terrain->per_slot ? 8 : 1) + slot];
}

static int32_t clamp(int32_t value, int32_t first, int32_t count) {
    return value < first ? first : value >= first + count ? first + count - 1 : value;
}

/* Negative if the cell has no say. */
static int value_of(tl_terrain terrain, int32_t x, int32_t y, uint32_t slot) {
    const int32_t near_x = clamp(x, terrain.area.x, WIDTH),
                  near_y = clamp(y, terrain.area.y, HEIGHT);
    if ((near_x != x || near_y != y) && (terrain.bordered || terrain.per_slot))
        return terrain.bordered ? terrain.outside : -1;
    return read_value(&terrain, near_x, near_y, terrain.per_slot ? slot : 0);
}

/* Finds every cell that touches a point. */
static uint8_t color_at(const tl_rules *rules, const tl_terrain *terrain, tl_cell near,
                        tl_cell point) {
    int color = -1;
    for (int32_t i = 0; i < 25; i++) {
        const int32_t x = near.x + i % 5 - 2, y = near.y + i / 5 - 2;
        const tl_cell middle = middle_of(rules->layout, x, y);
        const uint32_t slots = rules->dual ? 0xFF : slots_of(rules->layout, rules->set.type);
        for (uint32_t slot = 0; slot <= 8; slot++) {
            const tl_cell offset = slot < 8 ? slot_offset(rules->layout, slot) : (tl_cell){0, 0};
            if (middle.x + offset.x != point.x || middle.y + offset.y != point.y ||
                (slot < 8 && !(slots >> slot & 1)))
                continue;
            const int value = value_of(*terrain, x, y, slot % 8);
            if (value >= 0 && (color < 0 || (rules->inset ? value < color : value > color)))
                color = value;
        }
    }
    return (uint8_t)color;
}

static void check_tile(const tl_rules *rules, const tl_terrain *terrain, tl_cell cell,
                       uint32_t gid) {
    tl_cell middle = middle_of(rules->layout, cell.x, cell.y);
    if (rules->dual) {
        middle.x += slot_offset(rules->layout, 7).x;
        middle.y += slot_offset(rules->layout, 7).y;
    }
    uint8_t colors[8] = {0};
    for (uint32_t slot = 0; slot < 8; slot++) {
        const tl_cell offset = slot_offset(rules->layout, slot);
        if (slots_of(rules->layout, rules->set.type) >> slot & 1)
            colors[slot] =
                color_at(rules, terrain, cell, (tl_cell){middle.x + offset.x, middle.y + offset.y});
    }
    const uint32_t wanted = tl_wang_gid(rules, colors, cell.x, cell.y);
    if (!wanted && rules->inset && !rules->dual && !terrain->per_slot)
        assert_int_equal(gid != 0, value_of(*terrain, cell.x, cell.y, 0) != 0);
    else
        assert_int_equal(gid, wanted);
}

typedef struct canvas {
    tl_rect area;
    uint32_t gids[MOST_TILES];
    int32_t last;
} canvas;

static void put_tile(void *user, int32_t x, int32_t y, uint32_t gid) {
    canvas *to = user;
    const int32_t index = (y - to->area.y) * to->area.width + x - to->area.x;
    assert_true(index > to->last && index < to->area.width * to->area.height);
    to->gids[to->last = index] = gid;
}

/* Edits, updates only that, and compares with applying everything through the callbacks. */
static void check_updates(const tl_rules *rules, const tl_terrain *terrain, uint8_t *values,
                          uint32_t *gids, uint64_t *seed) {
    const size_t size = terrain->per_slot ? 8 : 1;
    for (uint32_t round = 0; round < 12; round++) {
        const tl_cell corner = {(int32_t)random_below(seed, WIDTH + 2) - 2,
                                (int32_t)random_below(seed, HEIGHT + 2) - 2};
        const int32_t side = round % 2 ? 1 : 4;
        for (int32_t i = 0; i < side * side; i++) {
            const int32_t x = corner.x + i % side, y = corner.y + i / side;
            if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)
                memset(values + (size_t)(y * WIDTH + x) * size, (int)random_below(seed, 3), size);
        }
        const tl_rect changed = {terrain->area.x + corner.x, terrain->area.y + corner.y, side,
                                 side};
        assert_true(tl_autotile(rules, terrain, changed, gids));
    }
    tl_terrain asked = *terrain;
    asked.values = NULL;
    asked.read = read_value;
    asked.user = (void *)terrain;
    canvas whole = {.area = tl_tiled_area(rules, terrain), .last = -1};
    assert_true(tl_autotile_each(rules, &asked, asked.area, put_tile, &whole));
    assert_memory_equal(gids, whole.gids, sizeof whole.gids);
}

static tl_terrain random_terrain(uint64_t *seed, uint8_t *values, uint32_t color_count) {
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * 8; i++)
        values[i] = (uint8_t)random_below(seed, color_count + 1);
    return (tl_terrain){.area = {(int32_t)random_below(seed, 9) - 6,
                                 (int32_t)random_below(seed, 9) - 6, WIDTH, HEIGHT},
                        .values = values,
                        .bordered = random_below(seed, 2),
                        .outside = (uint8_t)random_below(seed, 2)};
}

static void wang_tiles_show_the_terrain_around_them(void **state) {
    (void)state;
    uint64_t seed = 3;
    EACH_LAYOUT(layout) {
        for (tl_wang_type type = TL_WANG_CORNER; type <= TL_WANG_MIXED; type++) {
            const wang_map *map = random_set(&seed, layout, type);
            tl_level *level = compile_wang_map(map);
            for (uint32_t way = 0; way < (has_dual(layout) ? 6u : 4u); way++) {
                tl_rules rules = wang_rules_of(level);
                rules.layout = layout;
                rules.seed = way;
                rules.inset = way % 2;
                rules.dual = way / 2 == 2;
                uint8_t values[WIDTH * HEIGHT * 8];
                tl_terrain terrain = random_terrain(&seed, values, map->color_count);
                terrain.per_slot = way / 2 == 1;

                uint32_t gids[MOST_TILES] = {0};
                const tl_rect area = tl_tiled_area(&rules, &terrain);
                assert_true(tl_autotile(&rules, &terrain, terrain.area, gids));
                for (int32_t i = 0; i < area.width * area.height; i++)
                    check_tile(&rules, &terrain,
                               (tl_cell){area.x + i % area.width, area.y + i / area.width},
                               gids[i]);
                check_updates(&rules, &terrain, values, gids, &seed);
            }
            tl_close(level);
        }
    }
}

static void a_slot_is_set_in_each_cell_that_shares_it(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_CORNER, 2);
    add_wang_pairs(map, 0xAA, 1, 2);
    tl_level *level = compile_wang_map(map);
    const tl_rules rules = wang_rules_of(level);
    uint8_t values[4][8] = {{0}};
    const tl_rect area = {4, 4, 2, 2};
    tl_set_slot(&rules, area, values[0], (tl_cell){4, 4}, 3, 2);
    tl_set_slot(&rules, area, values[0], (tl_cell){6, 6}, 7, 1);
    tl_set_slot(&rules, area, values[0], (tl_cell){4, 4}, 2, 1);
    const uint8_t wanted[4][8] = {{[3] = 2}, {[5] = 2}, {[1] = 2}, {[3] = 1, [7] = 2}};
    assert_memory_equal(values, wanted, sizeof wanted);
    tl_close(level);
}

static void unsuitable_rules_fail(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_MIXED, 2);
    add_wang_pairs(map, 0xFF, 1, 2);
    tl_level *level = compile_wang_map(map);
    const tl_wang_set set = tl_wang_set_named(level, "set");
    uint8_t values[8] = {1};
    uint32_t gids[16];
    tl_terrain terrain = {.area = {0, 0, 1, 1}, .values = values};
    assert_true(tl_autotile(&(tl_rules){.set = set, .layout = TL_LAYOUT_STAGGERED_ROWS_ODD},
                            &terrain, terrain.area, gids));
    const tl_rules refused[] = {{.scheme = TL_SCHEME_WANG},
                                {.scheme = TL_SCHEME_EDGE16},
                                {.scheme = (tl_scheme)9, .gids = gids},
                                {.set = set, .layout = (tl_layout)99},
                                {.set = set, .layout = TL_LAYOUT_HEX_AXIAL}};
    for (size_t i = 0; i < sizeof refused / sizeof refused[0]; i++)
        assert_false(tl_autotile(&refused[i], &terrain, terrain.area, gids));

    const tl_rules dual = {.set = set, .dual = true};
    assert_true(tl_autotile(&dual, &terrain, (tl_rect){INT32_MAX, 0, INT32_MAX, 1}, NULL));
    assert_int_equal(tl_tiled_area(&dual, &terrain).width, 2);
    terrain.per_slot = true;
    assert_false(tl_autotile(&dual, &terrain, terrain.area, gids));
    terrain = (tl_terrain){.area = {INT32_MAX - 1, 0, 1, 1}, .values = values};
    assert_false(tl_autotile(&dual, &terrain, terrain.area, gids));
    tl_close(level);
}

/* ---- Rules from code ---- */

static void blob_indices_rise_with_their_masks(void **state) {
    (void)state;
    uint32_t next = 0;
    for (uint32_t mask = 0; mask < 256; mask++) {
        uint32_t kept = mask;
        for (uint32_t corner = 1; corner < 8; corner += 2)
            if (!(mask >> (corner - 1) & mask >> (corner + 1) % 8 & 1))
                kept &= ~(1u << corner);
        assert_int_equal(tl_blob_mask(tl_blob_index(mask)), kept);
        if (kept == mask)
            assert_int_equal(tl_blob_index(mask), next++);
    }
    assert_int_equal(next, 47);
}

/* Terrain 1 is drawn, and joins up with 2. */
static uint32_t masked_gid(const tl_rules *rules, tl_terrain terrain, int32_t x, int32_t y) {
    static const uint32_t corner_slots[] = {7, 0, 6, 8};
    const bool dual = rules->scheme == TL_SCHEME_CORNER16;
    const uint32_t slots =
        rules->scheme == TL_SCHEME_EDGE16 ? 0x55 : tl_layout_slots(rules->layout);
    const uint32_t first = is_hex(rules->layout) && slots & 0x80 ? 7 : 0;
    uint32_t mask = 0, bit = 1;
    bool own = value_of(terrain, x, y, 0) == 1;
    for (uint32_t i = 0; i < (dual ? 4u : 8u); i++) {
        const uint32_t slot = dual ? corner_slots[i] : (first + i) % 8;
        if (!dual && !(slots >> slot & 1))
            continue;
        const tl_cell next = tl_layout_neighbor(rules->layout, x, y, slot);
        const int value = value_of(terrain, next.x, next.y, 0);
        own |= dual && value == 1;
        mask |= value == 1 || value == 2 ? bit : 0;
        bit *= 2;
    }
    if (!own)
        return dual ? rules->gids[0] : 0;
    return rules->gids[rules->scheme == TL_SCHEME_BLOB47 ? tl_blob_index(mask) : mask];
}

static void masks_follow_the_neighbors(void **state) {
    (void)state;
    uint64_t seed = 4;
    uint32_t table[64];
    for (uint32_t i = 0; i < 64; i++)
        table[i] = 100 + i;
    EACH_LAYOUT(layout) {
        for (tl_scheme scheme = TL_SCHEME_EDGE16; scheme <= TL_SCHEME_CORNER16; scheme++) {
            const tl_rules rules = {.scheme = scheme,
                                    .layout = layout,
                                    .terrain = 1,
                                    .gids = table,
                                    .connected = (const uint8_t[]){2},
                                    .connected_count = 1};
            uint8_t values[WIDTH * HEIGHT * 8];
            const tl_terrain terrain = random_terrain(&seed, values, 3);
            uint32_t gids[MOST_TILES] = {0};
            const bool suits = scheme == TL_SCHEME_CORNER16
                                   ? has_dual(layout)
                                   : is_hex(layout) == (scheme == TL_SCHEME_EDGE64);
            assert_int_equal(tl_autotile(&rules, &terrain, terrain.area, gids), suits);
            if (!suits)
                continue;
            const tl_rect area = tl_tiled_area(&rules, &terrain);
            for (int32_t i = 0; i < area.width * area.height; i++)
                assert_int_equal(gids[i], masked_gid(&rules, terrain, area.x + i % area.width,
                                                     area.y + i / area.width));
            check_updates(&rules, &terrain, values, gids, &seed);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbors_lie_beyond_their_slots),
        cmocka_unit_test(flips_move_colors_as_they_move_pixels),
        cmocka_unit_test(wang_tiles_show_the_terrain_around_them),
        cmocka_unit_test(a_slot_is_set_in_each_cell_that_shares_it),
        cmocka_unit_test(unsuitable_rules_fail),
        cmocka_unit_test(blob_indices_rise_with_their_masks),
        cmocka_unit_test(masks_follow_the_neighbors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
