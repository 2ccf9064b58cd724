/* Which tile a pattern gets: the compiled tables against scoring every tile, and the variants. */
#include "support/wang_maps.h"

#include <math.h>
#include <string.h>

/* ---- Tables ---- */

static bool may_use(const wang_map *map, uint32_t flags) {
    const bool hexagon = is_hex(map->layout) && map->type != TL_WANG_CORNER;
    const bool square = map->layout == TL_LAYOUT_SQUARE || map->layout == TL_LAYOUT_COMPASS;
    const uint32_t turns = flags & (TL_FLIP_DIAGONAL | TL_TURN_120);
    if (turns && !hexagon && (!square || turns != TL_FLIP_DIAGONAL))
        return false;
    const uint32_t mirrors = (flags >> 31) + (flags >> 30 & 1) + (square && turns);
    if (map->transformations & TL_MAY_ROTATE)
        return mirrors % 2 == 0 || map->transformations & 3;
    return !turns && (flags >> 31) <= (map->transformations & 1) &&
           (flags >> 30 & 1) <= (map->transformations >> 1 & 1);
}

/* Lower is better: by mismatches, then a weight of zero, then an unwelcome flip. */
static uint32_t score(const wang_map *map, const tl_rules *rules, uint32_t gid,
                      const uint8_t wanted[8]) {
    uint8_t shown[8];
    assert_true(tl_wang_colors(rules, gid, shown));
    uint32_t mismatches = 0;
    for (uint32_t slot = 0; slot < 8; slot++)
        mismatches += shown[slot] != wanted[slot];
    return mismatches * 4 + (map->weights[(gid & TL_GID_MASK) - 1] == 0 ? 2u : 0u) +
           (gid > TL_GID_MASK && map->transformations & TL_PREFER_UNTRANSFORMED);
}

static void check_against_scoring(const wang_map *map, const tl_rules *rules, uint64_t *seed) {
    uint8_t wanted[8] = {0};
    if (random_below(seed, 2))
        memcpy(wanted, map->colors[random_below(seed, map->tile_count)], 8);
    for (uint32_t slot = 0; slot < 8; slot++)
        if (slots_of(map->layout, map->type) >> slot & 1 && random_below(seed, 4) == 0)
            wanted[slot] = (uint8_t)random_below(seed, map->color_count + 2);
    const uint32_t gid = tl_wang_gid(rules, wanted, (int32_t)random_below(seed, 99), -7);
    if (memcmp(wanted, "\0\0\0\0\0\0\0", 8) == 0) {
        assert_int_equal(gid, 0);
        return;
    }
    uint32_t best = UINT32_MAX;
    for (uint32_t i = 0; i < map->tile_count * 16; i++) {
        const uint32_t other = i << 28 | (i / 16 + 1);
        const uint32_t got = may_use(map, other) ? score(map, rules, other, wanted) : UINT32_MAX;
        best = got < best ? got : best;
    }
    assert_true(may_use(map, gid));
    assert_int_equal(score(map, rules, gid, wanted), best);
}

static void tables_agree_with_scoring_every_tile(void **state) {
    (void)state;
    uint64_t seed = 1;
    EACH_LAYOUT(layout) {
        for (uint32_t round = 0; round < 9; round++) {
            wang_map *map = random_set(&seed, layout, (tl_wang_type)(round % 3));
            map->transformations = round < 3 ? 0 : random_below(&seed, 16);
            tl_level *level = compile_wang_map(map);
            tl_rules rules = wang_rules_of(level);
            rules.layout = layout;
            for (int i = 0; i < 60; i++)
                check_against_scoring(map, &rules, &seed);
            tl_close(level);
        }
    }
}

static void a_set_of_254_colors_stays_small(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_CORNER, 254);
    for (uint32_t color = 2; color <= 254; color++)
        add_wang_pairs(map, 0xAA, (uint8_t)(color - 1), (uint8_t)color);
    tl_level *level = compile_wang_map(map);
    const tl_rules rules = wang_rules_of(level);
    for (uint32_t i = 0; i < map->tile_count; i++)
        assert_int_equal(tl_wang_gid(&rules, map->colors[i], 0, 0), i + 1);
    uint64_t seed = 2;
    for (int i = 0; i < 20; i++)
        check_against_scoring(map, &rules, &seed);
    size_t size;
    get_bytes("compiled.bin", &size);
    assert_true(size < (size_t)map->tile_count * 160);

    const outcome dump = run("tiledc --dump=terrain compiled.bin");
    assert_contains(dump.out, "set: 3796 of 4162314256 patterns have a tile\n");
    assert_contains(dump.out, "  and 4162310204 more\n");
    tl_close(level);
}

/* ---- Variants ---- */

enum { FIELD = 200 };

/* Gid i + 1 has weight i. Neighbours, and other seeds, must be independent too. */
static void check_shares(tl_rules rules, const double *weights, uint32_t count) {
    static uint8_t values[FIELD * FIELD];
    static uint32_t gids[FIELD * FIELD], reseeded[FIELD * FIELD];
    memset(values, 1, sizeof values);
    const tl_terrain terrain = {.area = {-90, -70, FIELD, FIELD}, .values = values};
    assert_true(tl_autotile(&rules, &terrain, terrain.area, gids));
    rules.seed++;
    assert_true(tl_autotile(&rules, &terrain, terrain.area, reseeded));

    double total = 0, repeats = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weights[i];
    const int cells = FIELD * (FIELD - 1);
    for (uint32_t i = 0; i < count; i++) {
        const double share = weights[i] / total;
        int seen = 0;
        for (int cell = 0; cell < cells; cell++)
            seen += gids[cell] == i + 1;
        assert_near(seen, cells * share, 4.5 * sqrt(cells * share * (1 - share)));
        repeats += share * share;
    }
    const uint32_t *const others[] = {gids + 1, gids + FIELD, reseeded};
    for (int i = 0; i < 3; i++) {
        int seen = 0;
        for (int cell = 0; cell < cells; cell++)
            seen += gids[cell] == others[i][cell];
        assert_near(seen, cells * repeats, 5 * sqrt(cells * repeats));
    }
}

static void variants_appear_in_proportion(void **state) {
    (void)state;
    static const double weights[] = {1, 0.01, 7, 0, 2.5, 2.5, 0.3, 4};
    EACH_LAYOUT(layout) {
        wang_map *map = new_wang_map(layout, TL_WANG_MIXED, 1);
        for (int i = 0; i < 8; i++)
            add_wang_tile(map, (const uint8_t[]){1, 1, 1, 1, 1, 1, 1, 1}, (float)weights[i]);
        tl_level *level = compile_wang_map(map);
        tl_rules rules = wang_rules_of(level);
        rules.layout = layout;
        rules.seed = layout;
        check_shares(rules, weights, 8);
        tl_close(level);

        const uint32_t full = is_hex(layout) ? 63 : 255, table[64] = {[46] = 1, [63] = 1};
        const tl_variant variants[] = {
            {full, 2, 0.25f}, {1, 9, 5}, {full, 3, 6}, {full, 4, -1}, {full + 256, 9, 1}};
        rules = (tl_rules){.scheme = is_hex(layout) ? TL_SCHEME_EDGE64 : TL_SCHEME_BLOB47,
                           .layout = layout,
                           .terrain = 1,
                           .gids = table,
                           .variants = variants,
                           .variant_count = 5};
        check_shares(rules, (const double[]){1, 0.25, 6, 1}, 4);
    }
}

static void a_color_weighs_on_the_closest_tile(void **state) {
    (void)state;
    for (int rare = 0; rare < 2; rare++) {
        wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_EDGE, 3);
        add_wang_tile(map, (const uint8_t[]){2, 0, 1, 0, 1, 0, 1, 0}, 1);
        add_wang_tile(map, (const uint8_t[]){3, 0, 1, 0, 1, 0, 1, 0}, 2);
        map->last_color_weight = rare ? 0.4f : 0.6f;
        tl_level *level = compile_wang_map(map);
        const tl_rules rules = wang_rules_of(level);
        assert_int_equal(tl_wang_gid(&rules, (const uint8_t[]){1, 0, 1, 0, 1, 0, 1, 0}, 0, 0),
                         rare ? 1 : 2);
        tl_close(level);
    }
}

/* Games that ship a seed rely on these staying the same, everywhere. */
static void choices_are_pinned(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_CORNER, 1);
    const uint8_t plain[8] = {0, 1, 0, 1, 0, 1, 0, 1};
    for (int i = 1; i <= 9; i++)
        add_wang_tile(map, plain, (float)i);
    tl_level *level = compile_wang_map(map);
    tl_rules rules = wang_rules_of(level);
    rules.seed = 2027;
    char digits[25] = "";
    for (int i = 0; i < 24; i++)
        digits[i] = (char)('0' + tl_wang_gid(&rules, plain, i - 12, i / 5 - 2));
    assert_string_equal(digits, "849792976253971867977798");
    tl_close(level);
}

/* ---- Sets and their dump ---- */

static void sets_read_as_authored(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_EDGE, 2);
    add_wang_pairs(map, 0x55, 1, 2);
    map->last_color_weight = 0.5f;
    tl_level *level = compile_wang_map(map);
    const tl_wang_set set = tl_wang_set_named(level, "set"), none = tl_wang_set_named(level, "no");
    assert_int_equal(set.type, TL_WANG_EDGE);
    assert_int_equal(set.tile_count, 16);
    assert_int_equal(tl_wang_color_named(&set, "c2").number, 2);
    assert_near(tl_wang_color_get(&set, 2).probability, 0.5, 0);
    assert_int_equal(tl_wang_color_get(&set, 3).number, TL_NO_SUCH_COLOR);
    assert_string_equal(tl_wang_color_named(&set, "c3").name, "");
    assert_memory_equal(tl_wang_tile_at(&set, 5).colors, map->colors[5], 8);
    assert_int_equal(none.tileset, 0);
    assert_int_equal(tl_wang_color_get(&none, 1).number, TL_NO_SUCH_COLOR);
    assert_int_equal(tl_wang_gid(&(tl_rules){.set = none}, map->colors[0], 0, 0), 0);
    tl_close(level);
}

static void a_bare_tileset_suits_every_layout(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_MIXED, 2);
    add_wang_tile(map, (const uint8_t[]){2, 1, 1, 1, 1, 1, 1, 1}, 1);
    map->transformations = TL_MAY_ROTATE;
    tl_close(compile_wang_map(map));
    run("sed -n '/<tileset/,/<.tileset>/p' map.tmx > bare.tsx");
    tl_level *level = compile("bare.tsx --no-textures");
    EACH_LAYOUT(layout) {
        const tl_rules rules = {.set = tl_wang_set_named(level, "set"), .layout = layout};
        uint8_t colors[8];
        uint32_t turns = 0;
        while (tl_wang_pattern_at(&rules, turns, colors))
            turns++;
        const bool square = layout == TL_LAYOUT_SQUARE || layout == TL_LAYOUT_COMPASS;
        assert_int_equal(turns, is_hex(layout) ? 6 : (square ? 4 : 2));
    }
    tl_close(level);
}

static void the_dump_lists_missing_patterns(void **state) {
    (void)state;
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_CORNER, 2);
    add_wang_pairs(map, 0xAA, 1, 2);
    memcpy(map->colors[1], map->colors[0], 8);
    tl_close(compile_wang_map(map));
    assert_string_equal(run("tiledc --dump=terrain compiled.bin").out,
                        "set: 15 of 16 patterns have a tile\n  0,2,0,1,0,1,0,1  c2, c1, c1, c1\n");
    map->transformations = TL_MAY_ROTATE;
    tl_close(compile_wang_map(map));
    assert_string_equal(run("tiledc --dump=terrain map.tmx").out,
                        "set: 16 of 16 patterns have a tile\n");

    map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_EDGE, 1);
    add_wang_pairs(map, 0x55, 0, 1);
    memcpy(map->colors[0], map->colors[1], 8);
    tl_close(compile_wang_map(map));
    assert_string_equal(run("tiledc --dump=terrain compiled.bin").out,
                        "set: 1 of 1 patterns have a tile\n"
                        "  partly unmarked: 13 drawn, 1 missing\n"
                        "  1,0,0,0,0,0,0,0  c1, (none), (none), (none)\n");

    tl_close(compile_wang_map(new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_MIXED, 254)));
    assert_contains(run("tiledc --dump=terrain compiled.bin").out,
                    "set: 0 of 17324859965700833536 patterns have a tile\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_agree_with_scoring_every_tile),
        cmocka_unit_test(a_set_of_254_colors_stays_small),
        cmocka_unit_test(variants_appear_in_proportion),
        cmocka_unit_test(a_color_weighs_on_the_closest_tile),
        cmocka_unit_test(choices_are_pinned),
        cmocka_unit_test(sets_read_as_authored),
        cmocka_unit_test(a_bare_tileset_suits_every_layout),
        cmocka_unit_test(the_dump_lists_missing_patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
