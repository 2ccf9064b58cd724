/* Autotiling a 1024 by 1024 grid, against scoring every tile at each cell; and single edits. */
#include "bench/bench.h"
#include "support/wang_maps.h"

#include "tiledc/edit.h"

#include <math.h>
#include <string.h>

enum { SIDE = 1024, CELLS = SIDE * SIDE, BLOB = 47 };

static uint8_t values[CELLS];
static uint32_t gids[CELLS];
static const tl_terrain terrain = {.area = {0, 0, SIDE, SIDE}, .values = values};

/* Ragged caves in ground of colour 1. No two of their colours are side by side. */
static void make_caves(uint32_t color_count) {
    static bool ground[CELLS], made;
    uint64_t seed = 1;
    for (int i = 0; i < CELLS && !made; i++) {
        const int x = i % SIDE, y = i / SIDE;
        const double height = sin(x * 0.11 + 2 * sin(y * 0.07)) + sin(y * 0.13 + sin(x * 0.05));
        ground[i] = height + random_between(&seed, -0.4, 0.4) > -0.5 || y % 32 >= 30;
    }
    made = true;
    for (uint32_t i = 0; i < CELLS; i++)
        values[i] = (uint8_t)(ground[i] ? 1 : 2 + i / SIDE / 32 % (color_count - 1));
}

/* The 47 ways for each kind of cave to cut into the ground. */
static const wang_map *make_blobs(uint32_t cave_count, uint32_t variant_count) {
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_MIXED, 1 + cave_count);
    for (uint32_t i = 0; i < BLOB * cave_count * variant_count; i++) {
        uint8_t colors[8];
        for (uint32_t slot = 0; slot < 8; slot++)
            colors[slot] =
                (uint8_t)(tl_blob_mask(i % BLOB) >> slot & 1 ? 1 : 2 + i / BLOB % cave_count);
        add_wang_tile(map, colors, (float)(1 + i % 3));
    }
    return map;
}

static uint8_t higher_of(uint8_t own, int x, int y) {
    x = x < 0 ? 0 : x < SIDE ? x : SIDE - 1;
    y = y < 0 ? 0 : y < SIDE ? y : SIDE - 1;
    return values[y * SIDE + x] > own ? values[y * SIDE + x] : own;
}

/* The baseline takes the first of the best tiles, and does not even choose among variants. */
static void score_every_tile(void *argument) {
    const wang_map *map = argument;
    for (int i = 0; i < CELLS; i++) {
        const int x = i % SIDE, y = i / SIDE;
        const uint8_t own = values[i];
        uint8_t wanted[8] = {higher_of(own, x, y - 1), 0, higher_of(own, x + 1, y), 0,
                             higher_of(own, x, y + 1), 0, higher_of(own, x - 1, y), 0};
        for (int slot = 1; slot < 8; slot += 2) {
            const uint8_t before = wanted[slot - 1], after = wanted[(slot + 1) % 8];
            wanted[slot] = higher_of(before > after ? before : after, slot < 4 ? x + 1 : x - 1,
                                     slot == 1 || slot == 7 ? y - 1 : y + 1);
        }
        int best = -1;
        for (uint32_t id = 0; id < map->tile_count; id++) {
            int matches = 0;
            for (int slot = 0; slot < 8; slot++)
                matches += map->colors[id][slot] == wanted[slot];
            if (matches > best) {
                best = matches;
                gids[i] = id + 1;
            }
        }
    }
}

static void apply(void *rules) {
    assert_true(tl_autotile(rules, &terrain, terrain.area, gids));
}

static double time_apply(const wang_map *map) {
    make_caves(map->color_count);
    tl_level *level = compile_wang_map(map);
    tl_rules rules = wang_rules_of(level);
    const double seconds = bench_time(apply, &rules, 0.4);
    tl_close(level);
    return seconds;
}

static void bench_applying(void) {
    const wang_map *map = make_blobs(1, 1);
    const double small = time_apply(map);
    static uint32_t tabled[CELLS];
    memcpy(tabled, gids, sizeof gids);
    const double scoring = bench_time(score_every_tile, (void *)map, 0.4);
    assert_memory_equal(gids, tabled, sizeof gids);

    bench_row("1024 x 1024, a Wang set of 47 tiles", small, "scoring every tile", scoring);
    bench_row("470 tiles: ten variants of each", time_apply(make_blobs(1, 10)), "47 tiles", small);
    bench_row("470 tiles: ten kinds of cave", time_apply(make_blobs(10, 1)), "47 tiles", small);

    make_caves(2);
    uint32_t table[BLOB];
    for (uint32_t i = 0; i < BLOB; i++)
        table[i] = i + 1;
    tl_rules coded = {.scheme = TL_SCHEME_BLOB47, .terrain = 1, .gids = table};
    bench_row("Blob47 rules from code", bench_time(apply, &coded, 0.3), "scoring every tile",
              scoring);
}

enum { STROKES = 1000, FIELD = 256 };

typedef struct painter {
    tl_level *level;
    tl_autolayer shown;
    uint64_t seed;
    int edits_per_update;
} painter;

static void paint_corners(void *argument) {
    painter *self = argument;
    for (int i = 0; i < STROKES; i++) {
        const tl_point point = {random_between(&self->seed, 0, FIELD * 16),
                                random_between(&self->seed, 0, FIELD * 16)};
        assert_true(tl_paint_at(self->level, 1, &self->shown.rules, point,
                                1 + random_below(&self->seed, 3)));
    }
}

static void edit_and_follow(void *argument) {
    painter *self = argument;
    const int count = self->edits_per_update > STROKES ? self->edits_per_update : STROKES;
    for (int i = 1; i <= count; i++) {
        const uint32_t cell = random_below(&self->seed, FIELD * FIELD);
        assert_true(tl_set_gid(self->level, 1, (int32_t)(cell % FIELD), (int32_t)(cell / FIELD),
                               random_below(&self->seed, 2) ? 1 : 16));
        assert_true(i % self->edits_per_update || tl_update_autolayer(self->level, &self->shown));
    }
}

static void bench_editing(void) {
    wang_map *map = new_wang_map(TL_LAYOUT_SQUARE, TL_WANG_CORNER, 3);
    add_wang_pairs(map, 0xAA, 1, 2);
    add_wang_pairs(map, 0xAA, 1, 3);
    map->size = FIELD;
    painter self = {.level = compile_wang_map(map), .shown.cells = 1};
    self.shown.rules = wang_rules_of(self.level);
    assert_true(tl_fill(self.level, 1, (tl_rect){0, 0, FIELD, FIELD}, 1));
    bench_row("paint a corner, with transitions", bench_time(paint_corners, &self, 0.3) / STROKES,
              NULL, 0);
    self.shown.rules.dual = true;
    self.edits_per_update = 1;
    bench_row("edit a cell under a dual picture", bench_time(edit_and_follow, &self, 0.3) / STROKES,
              NULL, 0);
    for (int edits = 2 * STROKES; edits <= 20 * STROKES; edits *= 10) {
        self.edits_per_update = edits;
        bench_row(text("the same with %d edits to an update, for each", edits),
                  bench_time(edit_and_follow, &self, 0.3) / edits, NULL, 0);
    }
    tl_close(self.level);
}

int main(void) {
    bench_heading("Terrain");
    bench_applying();
    bench_editing();
    return 0;
}
