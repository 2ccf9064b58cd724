/* The order of a tile layer's quads, where its chunks are too many for the traversals to hold at
 * once: scattered, in long lines, and edited. Each list is checked against a plain sort of cells.
 */
#include "support/testing.h"

#include "tiledc/draw.h"
#include "tiledc/edit.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_CELLS = 6000, CHUNK = 16, TILE_WIDTH = 16, TILE_HEIGHT = 8, VIEW_SIDE = 1 << 21 };

static tl_cell cells[MOST_CELLS];
static size_t cell_count;

typedef tl_cell chunk_chooser(int32_t index);

static tl_cell scattered(int32_t index) {
    uint64_t seed = (uint64_t)index;
    return (tl_cell){(int32_t)random_below(&seed, 2000) - 1000, index - 700};
}

static tl_cell packed(int32_t index) {
    return (tl_cell){index % 150 - 80, index / 150 - 3};
}

/* On an isometric map, three rows of the screen. */
static tl_cell in_level_lines(int32_t index) {
    return (tl_cell){index / 3 - 200 + index % 3, 190 - index / 3};
}

static tl_cell random_cell_in(tl_cell chunk, uint64_t *seed) {
    const int32_t x = (int32_t)random_below(seed, CHUNK), y = (int32_t)random_below(seed, CHUNK);
    return (tl_cell){chunk.x * CHUNK + x, chunk.y * CHUNK + y};
}

/* One cell in each of `count` chunks. Edits then add a cell to some of those, and to new chunks. */
static tl_level *make_level(const char *grid, chunk_chooser *choose, int32_t count) {
    uint64_t seed = 1;
    FILE *map = fopen(scratch("map.tmx"), "w");
    assert_non_null(map);
    (void)fprintf(map,
                  "<map %s width='9' height='9' tilewidth='16' tileheight='8' infinite='1'>"
                  "<tileset firstgid='1' tilewidth='16' tileheight='8'><image source='set.png'/>"
                  "</tileset><layer><data encoding='csv'>",
                  grid);
    for (cell_count = 0; cell_count < (size_t)count; cell_count++) {
        const tl_cell cell = random_cell_in(choose((int32_t)cell_count), &seed);
        (void)fprintf(map, "<chunk x='%d' y='%d' width='1' height='1'>1</chunk>", cell.x, cell.y);
        cells[cell_count] = cell;
    }
    (void)fputs("</data></layer></map>", map);
    assert_int_equal(fclose(map), 0);

    tl_level *level = compile("map.tmx");
    for (int32_t i = 0; i < count + 100; i += 3) {
        const tl_cell cell = random_cell_in(choose(i), &seed);
        if (tl_gid_at(level, 1, cell.x, cell.y))
            continue;
        assert_true(tl_set_gid(level, 1, cell.x, cell.y, 1));
        cells[cell_count++] = cell;
    }
    return level;
}

typedef struct checker {
    tl_point wanted[MOST_CELLS]; /* the middles of tiles on the screen, in order */
    size_t count, next;
} checker;

static int compare_down_then_right(const void *first, const void *second) {
    const tl_point *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static int compare_up_then_left(const void *first, const void *second) {
    return compare_down_then_right(second, first);
}

static void check_quad(const tl_quad *quad, void *user) {
    checker *check = user;
    assert_true(check->next < check->count);
    const tl_point wanted = check->wanted[check->next++];
    assert_near(quad->corners[0].x + TILE_WIDTH / 2.0, wanted.x, 0);
    assert_near(quad->corners[0].y + TILE_HEIGHT / 2.0, wanted.y, 0);
}

static void check_view(const tl_level *level, tl_view view,
                       int (*compare)(const void *, const void *)) {
    static checker check;
    check.count = check.next = 0;
    for (size_t i = 0; i < cell_count; i++) {
        const tl_point middle =
            tl_world_to_screen(level, &view, 1, tl_cell_center(level, 1, cells[i].x, cells[i].y));
        if (middle.x > -TILE_WIDTH / 2.0 && middle.x < view.width + TILE_WIDTH / 2.0 &&
            middle.y > -TILE_HEIGHT / 2.0 && middle.y < view.height + TILE_HEIGHT / 2.0)
            check.wanted[check.count++] = middle;
    }
    qsort(check.wanted, check.count, sizeof *check.wanted, compare);
    tl_draw(level, &view, check_quad, &check);
    assert_int_equal(check.next, check.count);
    assert_true(view.width < VIEW_SIDE ? check.count > 0 : check.count == cell_count);
}

static void check_order(const char *grid, chunk_chooser *choose, int32_t count,
                        int (*compare)(const void *, const void *)) {
    uint64_t seed = 2;
    tl_level *level = make_level(grid, choose, count);
    check_view(level, (tl_view){.width = VIEW_SIDE, .height = VIEW_SIDE}, compare);
    for (int round = 0; round < 12; round++) {
        const tl_cell cell = cells[random_below(&seed, (uint32_t)cell_count)];
        const tl_point middle = tl_cell_center(level, 1, cell.x, cell.y);
        const int32_t width = 64 << random_below(&seed, 14), height = 16 << random_below(&seed, 14);
        check_view(level, (tl_view){.x = middle.x, .y = middle.y, .width = width, .height = height},
                   compare);
    }
    tl_close(level);
}

static void scattered_isometric_chunks_come_in_order(void **state) {
    (void)state;
    check_order("orientation='isometric'", scattered, 1500, compare_down_then_right);
}

static void packed_isometric_chunks_come_in_order(void **state) {
    (void)state;
    check_order("orientation='isometric'", packed, 1500, compare_down_then_right);
}

static void very_wide_isometric_lines_come_in_order(void **state) {
    (void)state;
    check_order("orientation='isometric'", in_level_lines, 2400, compare_down_then_right);
}

static void very_wide_rows_come_in_order(void **state) {
    (void)state;
    check_order("orientation='orthogonal'", packed, 600, compare_down_then_right);
    check_order("orientation='orthogonal' renderorder='left-up'", packed, 600,
                compare_up_then_left);
}

static int make_sheet(void **state) {
    (void)state;
    put_sheet("set.png", TILE_WIDTH, TILE_HEIGHT, 1, 1);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_isometric_chunks_come_in_order),
        cmocka_unit_test(packed_isometric_chunks_come_in_order),
        cmocka_unit_test(very_wide_isometric_lines_come_in_order),
        cmocka_unit_test(very_wide_rows_come_in_order),
    };
    return cmocka_run_group_tests_name("draw order", tests, make_sheet, NULL);
}
