/* Painting terrain onto levels. Maps given as arguments are also read back and tiled again. */
#include "support/wang_maps.h"

#include "tiledc/edit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GROUND = 1, SIZE = 24, CELLS = SIZE * SIZE };

static const tl_rect whole = {0, 0, SIZE, SIZE};
static char **given_maps;

static uint32_t painted_slots(tl_layout layout, tl_wang_type type) {
    return type == TL_WANG_CORNER ? 0xAA : (type == TL_WANG_EDGE ? 0x55 : tl_layout_slots(layout));
}

static tl_cell random_cell(uint64_t *seed) {
    return (tl_cell){(int32_t)random_below(seed, SIZE), (int32_t)random_below(seed, SIZE)};
}

static uint32_t random_slot(uint64_t *seed, uint32_t slots) {
    uint32_t slot = random_below(seed, 8);
    while (!(slots >> slot & 1))
        slot = (slot + 1) % 8;
    return slot;
}

/* Reads a layer's terrain and tiles it again. A cell must keep its colours unless a neighbour
 * disagrees with it; gives how many have such a seam. */
static int count_seams(const tl_level *level, tl_layer layer, const tl_rules *rules, tl_rect area) {
    const size_t cells = (size_t)area.width * (size_t)area.height;
    uint8_t *values = test_malloc(cells * 8);
    uint32_t *gids = test_malloc(cells * sizeof *gids);
    assert_true(tl_read_terrain(level, layer, rules, area, values));
    const tl_terrain terrain = {.area = area, .values = values, .per_slot = true};
    assert_true(tl_autotile(rules, &terrain, area, gids));

    int seams = 0;
    for (size_t i = 0; i < cells; i++) {
        const tl_cell cell = {area.x + (int32_t)i % area.width, area.y + (int32_t)i / area.width};
        const tl_rect near = {cell.x - 2, cell.y - 2, 5, 5};
        uint8_t claimed[25][8], shown[8];
        memset(claimed, 0xFF, sizeof claimed);
        for (uint32_t slot = 0; slot < 8; slot++)
            tl_set_slot(rules, near, claimed[0], cell, slot, values[i * 8 + slot]);
        bool agrees = true;
        for (int32_t j = 0; j < 25 * 8; j++) {
            const int32_t x = near.x + j / 8 % 5 - area.x, y = near.y + j / 40 - area.y;
            if (x >= 0 && x < area.width && y >= 0 && y < area.height &&
                claimed[j / 8][j % 8] != 0xFF)
                agrees &= values[(y * area.width + x) * 8 + j % 8] == claimed[j / 8][j % 8];
        }
        tl_wang_colors(rules, gids[i], shown);
        if (agrees)
            assert_memory_equal(shown, values + i * 8, 8);
        seams += !agrees;
    }
    test_free(values);
    test_free(gids);
    return seams;
}

static int check_map(const char *path) {
    tl_level *level = compile(text("'%s'", path));
    const tl_rules rules = {.set = tl_wang_set_at(level, 1, 0)};
    const tl_rect area = tl_layer_get(level, 1).cells;
    assert_true(area.width > 0);
    const int seams = count_seams(level, 1, &rules, area);
    print_message("%s: %d of %d cells agree with their neighbours\n", rules.set.name,
                  area.width * area.height - seams, area.width * area.height);
    tl_close(level);
    return seams;
}

static void maps_keep_their_colors_when_tiled_again(void **state) {
    (void)state;
    assert_int_equal(run("cp -r \"$ROOT/samples/level\" sample").status, 0);
    assert_int_equal(check_map("sample/level.tmx"), 0);
    for (char **path = given_maps; *path; path++)
        check_map(*path);
}

/* ---- Corners and edges ---- */

/* With every pattern drawn, painting in any order is the same as tiling the terrain afresh. */
static void painting_agrees_with_a_full_apply(void **state) {
    (void)state;
    uint64_t seed = 1;
    EACH_MAP_LAYOUT(layout) {
        for (tl_wang_type type = TL_WANG_CORNER; type <= TL_WANG_MIXED; type++) {
            const uint32_t slots = painted_slots(layout, type), low = random_below(&seed, 2);
            wang_map *map = new_wang_map(layout, type, 2);
            add_wang_pairs(map, slots, (uint8_t)low, 2);
            for (uint32_t i = 0, count = map->tile_count; i < count; i++)
                add_wang_tile(map, map->colors[i], 0.5f);
            map->size = SIZE;
            tl_level *level = compile_wang_map(map);
            const tl_rules rules = wang_rules_of(level);
            uint8_t values[CELLS * 8];
            memset(values, (int)low, sizeof values);
            const tl_terrain terrain = {.area = whole, .values = values, .per_slot = true};
            assert_true(tl_autotile_layer(level, GROUND, &rules, &terrain, whole));

            for (int i = 0; i < 300; i++) {
                const tl_cell cell = random_cell(&seed);
                const uint32_t color = random_below(&seed, 2) ? 2 : low;
                const uint32_t slot = random_slot(&seed, slots);
                assert_true(i % 2 ? tl_paint_slot(level, GROUND, &rules, cell, slot, color)
                                  : tl_paint_cell(level, GROUND, &rules, cell.x, cell.y, color));
                for (uint32_t other = 0; other < 8; other++)
                    if (other == slot || i % 2 == 0)
                        tl_set_slot(&rules, whole, values, cell, other, color);
            }
            uint32_t gids[CELLS];
            assert_true(tl_autotile(&rules, &terrain, whole, gids));
            assert_layer_equals(level, GROUND, whole, gids);
            assert_int_equal(tl_gid_at(level, GROUND, -1, 3) | tl_gid_at(level, GROUND, 3, SIZE),
                             0);
            tl_close(level);
        }
    }
}

/* Colour 1 meets each of the others, which never meet. No tile has a colour on one diagonal only.
 */
static tl_level *open_hub(tl_layout layout) {
    wang_map *map = new_wang_map(layout, TL_WANG_CORNER, 4);
    for (uint8_t color = 2; color <= 4; color++)
        add_wang_pairs(map, 0xAA, 1, color);
    for (uint32_t i = 0; i < map->tile_count; i++) {
        const uint8_t *colors = map->colors[i];
        if (colors[1] == colors[5] && colors[3] == colors[7] && colors[1] != colors[3])
            memcpy(map->colors[i], map->colors[0], 8);
    }
    map->size = SIZE;
    return compile_wang_map(map);
}

static void transitions_go_in_where_colors_cannot_meet(void **state) {
    (void)state;
    tl_level *level = open_hub(TL_LAYOUT_SQUARE);
    const tl_rules rules = wang_rules_of(level);
    const uint32_t plain = tl_wang_gid(&rules, (const uint8_t[]){0, 3, 0, 3, 0, 3, 0, 3}, 0, 0);
    assert_true(tl_fill(level, GROUND, whole, plain));
    assert_true(tl_paint_at(level, GROUND, &rules, (tl_point){163, 157}, 4));
    for (int x = 7; x <= 13; x++)
        assert_int_equal(tl_terrain_at(level, GROUND, &rules, (tl_point){x * 16, 160}),
                         "\3\3\1\4\1\3\3"[x - 7]);
    assert_int_equal(tl_terrain_of_cell(level, GROUND, &rules, 10, 10), 1);
    assert_int_equal(tl_terrain_of_cell(level, GROUND, &rules, 11, 10), 3);
    assert_int_equal(tl_terrain_of_cell(level, GROUND, &rules, -5, 10), 0);
    assert_int_equal(count_seams(level, GROUND, &rules, whole), 0);
    tl_close(level);
}

static void an_incomplete_set_is_painted_without_seams(void **state) {
    (void)state;
    uint64_t seed = 2;
    EACH_MAP_LAYOUT(layout) {
        tl_level *level = open_hub(layout);
        const tl_rules rules = wang_rules_of(level);
        assert_true(tl_fill(level, GROUND, whole, 1));
        for (int i = 0; i < 400; i++) {
            const tl_cell cell = random_cell(&seed);
            const uint32_t color = 1 + random_below(&seed, 4), slot = random_slot(&seed, 0xAA);
            assert_true(i % 2 ? tl_paint_slot(level, GROUND, &rules, cell, slot, color)
                              : tl_paint_cell(level, GROUND, &rules, cell.x, cell.y, color));
            uint8_t shown[8];
            assert_true(tl_wang_colors(&rules, tl_gid_at(level, GROUND, cell.x, cell.y), shown));
            assert_int_equal(shown[slot], color);
            if (i % 10 == 0)
                assert_int_equal(count_seams(level, GROUND, &rules, whole), 0);
        }
        tl_close(level);
    }
}

static void painting_spares_what_it_need_not_touch(void **state) {
    (void)state;
    tl_level *level = open_hub(TL_LAYOUT_SQUARE);
    const tl_rules rules = wang_rules_of(level);
    assert_true(tl_paint_cell(level, GROUND, &rules, 5, 5, 1));
    const tl_rect cells = tl_layer_get(level, GROUND).cells;
    int count = 0;
    for (tl_walk walk = tl_walk_cells(level, GROUND, cells); tl_next_cell(&walk); count++)
        assert_int_equal(tl_terrain_of_cell(level, GROUND, &rules, walk.x, walk.y), 1);
    assert_int_equal(count, 9);

    const uint32_t house = 999, flipped = TL_FLIP_VERTICAL | 1;
    assert_true(tl_fill(level, GROUND, whole, flipped) && tl_set_gid(level, GROUND, 7, 5, house));
    const uint64_t revision = tl_revision(level);
    assert_true(tl_paint_cell(level, GROUND, &rules, 12, 12, 1));
    assert_false(tl_paint_cell(level, GROUND, &rules, 12, 12, 5));
    const uint32_t misspelt = tl_wang_color_named(&rules.set, "drit").number;
    assert_false(tl_paint_cell(level, GROUND, &rules, 12, 12, misspelt));
    assert_false(tl_paint_cell(level, 9, &rules, 12, 12, 2));
    assert_false(tl_paint_cell(level, GROUND, &rules, INT32_MAX, 12, 2));
    assert_false(tl_paint_slot(level, GROUND, &rules, (tl_cell){3, 3}, 0, 2));
    assert_int_equal(tl_revision(level), revision);

    assert_true(tl_paint_cell(level, GROUND, &rules, 5, 5, 2));
    assert_true(tl_paint_cell(level, GROUND, &rules, 5, 5, 3));
    assert_int_equal(tl_gid_at(level, GROUND, 7, 5), house);
    assert_int_equal(tl_gid_at(level, GROUND, 7, 7), flipped);

    assert_true(tl_paint_cell(level, GROUND, &rules, 15, 15, 0));
    assert_int_equal(tl_gid_at(level, GROUND, 15, 15), 0);
    assert_int_equal(tl_gid_at(level, GROUND, 16, 15), flipped);
    tl_close(level);
}

static void a_long_chain_of_colors_stops_at_the_reach(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_CORNER, 40);
    for (uint8_t color = 2; color <= 40; color++)
        add_wang_pairs(map, 0xAA, color - 1, color);
    tl_level *level = compile_wang_map(map);
    const tl_rules rules = wang_rules_of(level);
    const tl_rect field = {-20, -20, 41, 41};
    assert_true(tl_fill(level, GROUND, field, 1) && tl_paint_cell(level, GROUND, &rules, 0, 0, 12));
    assert_int_equal(count_seams(level, GROUND, &rules, field), 0);
    assert_int_equal(tl_terrain_at(level, GROUND, &rules, (tl_point){-5 * 16, 0}), 7);
    assert_true(tl_paint_cell(level, GROUND, &rules, 0, 0, 40));
    assert_int_equal(tl_terrain_of_cell(level, GROUND, &rules, 0, 0), 40);
    assert_int_equal(tl_gid_at(level, GROUND, -16, 0), 1);
    tl_close(level);
}

/* ---- Whole cells ---- */

static void check_whole_cells(tl_level *level, const tl_rules *rules, uint64_t *seed) {
    uint8_t values[CELLS] = {0};
    assert_true(tl_revert_edits(level));
    for (int i = 0; i < 600; i++) {
        const tl_cell cell = random_cell(seed);
        const tl_point point = tl_cell_center(level, GROUND, cell.x, cell.y);
        const uint8_t terrain = values[cell.y * SIZE + cell.x] = random_below(seed, 3) > 0;
        assert_true(tl_paint_at(level, GROUND, rules, point, terrain));
        assert_int_equal(tl_terrain_at(level, GROUND, rules, point), terrain);
    }
    uint32_t gids[CELLS];
    assert_true(tl_autotile(rules, &(tl_terrain){.area = whole, .values = values}, whole, gids));
    assert_layer_equals(level, GROUND, whole, gids);
    assert_false(tl_paint_slot(level, GROUND, rules, (tl_cell){1, 1}, 0, 1));
}

static void roads_and_blobs_are_painted_by_the_cell(void **state) {
    (void)state;
    uint64_t seed = 3;
    uint32_t table[64];
    for (uint32_t i = 0; i < 64; i++)
        table[i] = 100 + i;
    EACH_MAP_LAYOUT(layout) {
        wang_map *map = new_wang_map(layout, TL_WANG_EDGE, 1);
        add_wang_pairs(map, 0x55, 0, 1);
        map->size = SIZE;
        tl_level *level = compile_wang_map(map);
        tl_rules rules = wang_rules_of(level);
        rules.inset = true;
        check_whole_cells(level, &rules, &seed);
        rules = (tl_rules){.scheme = is_hex(layout) ? TL_SCHEME_EDGE64 : TL_SCHEME_BLOB47,
                           .layout = layout,
                           .terrain = 1,
                           .gids = table,
                           .variants = &(tl_variant){0, 200, 1},
                           .variant_count = 1};
        check_whole_cells(level, &rules, &seed);
        tl_close(level);
    }
}

/* ---- Damage ---- */

static void use_everything(tl_level *level) {
    tl_rules rules = wang_rules_of(level);
    uint8_t values[25 * 8];
    uint32_t gids[49];
    for (size_t i = 0; i < sizeof values; i++)
        values[i] = (uint8_t)(i * i % 7 % 4);
    const tl_terrain terrain = {.area = {0, 0, 5, 5}, .values = values};
    tl_autotile(&rules, &terrain, terrain.area, gids);
    tl_autotile_layer(level, GROUND, &rules, &terrain, terrain.area);
    tl_paint_cell(level, GROUND, &rules, 2, 2, 3);
    tl_paint_at(level, GROUND, &rules, (tl_point){20, 20}, 2);
    assert_true(tl_terrain_at(level, GROUND, &rules, (tl_point){20, 20}) <= 255);
    tl_read_terrain(level, GROUND, &rules, terrain.area, values);
    rules.dual = true;
    tl_update_autolayer(level, &(tl_autolayer){.cells = GROUND, .rules = rules});
}

static void damaged_tables_do_no_harm(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_CORNER, 3);
    add_wang_pairs(map, 0xAA, 1, 2);
    add_wang_pairs(map, 0xAA, 1, 3);
    map->size = 8;
    tl_close(compile_wang_map(map));
    size_t size;
    const char *bytes = get_bytes("compiled.bin", &size);
    uint8_t *copy = test_malloc(size);
    uint64_t seed = 5;
    int opened = 0;
    for (size_t at = 0; at < size; at++) {
        memcpy(copy, bytes, size);
        copy[at] = (uint8_t)(at % 3 ? random_below(&seed, 256) : 0xFF);
        tl_file *file = tl_file_open(&(tl_file_desc){.bytes = copy, .size = size}, NULL);
        tl_level *level = file ? tl_level_open(file, NULL, NULL) : NULL;
        if (level) {
            opened++;
            use_everything(level);
            tl_close(level);
        }
        if (file)
            tl_file_close(file);
    }
    assert_true(opened > 1000);
    test_free(copy);
}

int main(int count, char **arguments) {
    (void)count;
    given_maps = arguments + 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_keep_their_colors_when_tiled_again),
        cmocka_unit_test(painting_agrees_with_a_full_apply),
        cmocka_unit_test(transitions_go_in_where_colors_cannot_meet),
        cmocka_unit_test(an_incomplete_set_is_painted_without_seams),
        cmocka_unit_test(painting_spares_what_it_need_not_touch),
        cmocka_unit_test(a_long_chain_of_colors_stops_at_the_reach),
        cmocka_unit_test(roads_and_blobs_are_painted_by_the_cell),
        cmocka_unit_test(damaged_tables_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
