/* The reference here knows a grid only by its picture: which cells share edges and corners. */
#include "path/internal.h"
#include "support/testing.h"
#include "tiledc/collide.h"
#include "tiledc/edit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 22, CELLS = SIDE * SIDE, EDGE = -5, UNREACHED = 1 << 30 };
enum { WALLS = 1, COSTS = 2 };

/* Gid 1 has no cost. The others cost these tenths, and the last closes its cell. */
static const int tenths[] = {10, 10, 5, 15, 30, 1000, 0};
static const char *const tileset =
    "<tileset firstgid='1' name='tiles' tilewidth='16' tileheight='16'><image source='tiles.png'/>"
    "<tile id='1'><properties><property name='cost' type='float' value='0.5'/></properties></tile>"
    "<tile id='2'><properties><property name='cost' value='1.5'/></properties></tile>"
    "<tile id='3'><properties><property name='cost' type='int' value='3'/>"
    "<property name='boat' type='int' value='7'/></properties></tile>"
    "<tile id='4'><properties><property name='cost' type='int' value='999'/></properties></tile>"
    "<tile id='5'><properties><property name='cost' type='int' value='-1'/>"
    "<property name='solid' type='bool' value='false'/></properties></tile></tileset>"
    "<tileset firstgid='7' name='large' tilewidth='48' tileheight='32'><image source='tiles.png'/>"
    "<tile id='0'><objectgroup><object id='1' x='-60' y='-70' width='120' height='110'/>"
    "</objectgroup></tile></tileset>";
enum { LARGE_GID = 7 }; /* its shape covers many cells */

static const tl_level_desc grids[] = {
    {.orientation = TL_ORTHOGONAL},
    {.orientation = TL_ISOMETRIC, .tile_width = 32},
    {.orientation = TL_OBLIQUE, .skew_x = 4},
    {.orientation = TL_STAGGERED},
    {.orientation = TL_STAGGERED, .stagger_even = true},
    {.orientation = TL_STAGGERED, .stagger_x = true},
    {.orientation = TL_STAGGERED, .stagger_x = true, .stagger_even = true},
    {.orientation = TL_HEXAGONAL, .hex_side = 8},
    {.orientation = TL_HEXAGONAL, .hex_side = 8, .stagger_even = true},
    {.orientation = TL_HEXAGONAL, .hex_side = 8, .stagger_x = true},
    {.orientation = TL_HEXAGONAL, .hex_side = 8, .stagger_x = true, .stagger_even = true},
};
enum { GRIDS = sizeof grids / sizeof *grids };

static tl_level *source;               /* 5 by 3, with a collision layer */
static uint8_t touching[CELLS][CELLS]; /* how many corners two cells share */

static int open_source(void **state) {
    (void)state;
    put_sheet("tiles.png", 16, 16, 3, 2);
    source = compile_text(
        text("<map orientation='orthogonal' width='5' height='3' tilewidth='16' tileheight='16'>%s"
             "<layer id='1' name='rock' width='5' height='3'><properties>"
             "<property name='collision' type='bool' value='true'/></properties>"
             "<data encoding='csv'>0,6,1,0,0, 0,0,1,0,0, 0,0,0,0,0</data></layer></map>",
             tileset));
    return 0;
}

static int close_source(void **state) {
    (void)state;
    tl_close(source);
    return 0;
}

static tl_level *make_level(const tl_level_desc *desc) {
    tl_level *level = tl_level_create(tl_file_of(source), desc, NULL);
    assert_int_equal(tl_add_layer(level, "walls", false), WALLS);
    assert_int_equal(tl_add_layer(level, "costs", false), COSTS);
    return level;
}

static tl_pathfinder *make_finder(const tl_level *level, const tl_path_rules *rules) {
    const size_t size = tl_pathfinder_size(level, rules);
    tl_pathfinder *finder =
        tl_pathfinder_init(level, rules, memset(malloc(size), 0xA5, size), size);
    assert_non_null(finder);
    return finder;
}

static tl_cell cell_of(int index) {
    return (tl_cell){EDGE + index % SIDE, EDGE + index / SIDE};
}

static int index_of(tl_cell cell) {
    assert_in_range(cell.x - EDGE, 0, SIDE - 1);
    assert_in_range(cell.y - EDGE, 0, SIDE - 1);
    return (cell.y - EDGE) * SIDE + cell.x - EDGE;
}

/* The cells that may touch one lie between these. */
static int first_near(int index) {
    return index > 2 * SIDE + 2 ? index - 2 * SIDE - 2 : 0;
}

static int end_near(int index) {
    return index + 2 * SIDE + 3 < CELLS ? index + 2 * SIDE + 3 : CELLS;
}

static void find_touching(const tl_level *level) {
    static tl_point corners[CELLS][6];
    uint32_t count = 0;
    for (int i = 0; i < CELLS; i++)
        count = tl_cell_outline(level, 0, cell_of(i).x, cell_of(i).y, corners[i]);
    memset(touching, 0, sizeof touching);
    for (int a = 0; a < CELLS; a++)
        for (int b = first_near(a); b < end_near(a); b++)
            for (uint32_t i = 0; i < count * count && a != b; i++) {
                const tl_point p = corners[a][i / count], q = corners[b][i % count];
                touching[a][b] = (uint8_t)(touching[a][b] + (hypot(p.x - q.x, p.y - q.y) < 0.01));
            }
}

static float one_way_streets(void *user, tl_cell from, tl_cell to) {
    uint64_t seed = *(const uint64_t *)user + (uint64_t)(index_of(from) * CELLS + index_of(to));
    static const float factors[] = {0, 1, 1, 1, 0.5f, 2, 2.5f, 1000};
    random_below(&seed, 2);
    return factors[random_below(&seed, 8)];
}

static int cost_of_cell(const tl_level *level, const tl_path_rules *rules, int index) {
    const tl_cell cell = cell_of(index);
    const tl_rect area = rules->area;
    if (cell.x < area.x || cell.x >= area.x + area.width || cell.y < area.y ||
        cell.y >= area.y + area.height || tl_gid_at(level, rules->walls, cell.x, cell.y) ||
        (rules->floor && !tl_gid_at(level, rules->floor, cell.x, cell.y)))
        return 0;
    return tenths[tl_gid_at(level, rules->costs, cell.x, cell.y)];
}

static double factor_of(const tl_level *level, const tl_path_rules *rules, int from, int to) {
    if (!cost_of_cell(level, rules, to))
        return 0;
    return rules->step ? rules->step(rules->user, cell_of(from), cell_of(to)) : 1;
}

/* In tenths; 0 if the step is not allowed. */
static int cost_of_step(const tl_level *level, const tl_path_rules *rules, int from, int to) {
    const double factor = touching[from][to] ? factor_of(level, rules, from, to) : 0;
    if (factor == 0)
        return 0;
    double cost = cost_of_cell(level, rules, to);
    if (touching[from][to] == 1) {
        int open = 0;
        for (int side = first_near(from); side < end_near(from); side++)
            open += touching[from][side] == 2 && touching[side][to] == 2 &&
                    factor_of(level, rules, from, side) > 0;
        if (open < TL_SQUEEZE - (int)rules->moves)
            return 0;
        cost = round(cost * sqrt(2));
    }
    return (int)fmin(round(cost * fmax(factor, 1)), 20 * TL_PATH_COST_MAX);
}

static void dijkstra(const tl_level *level, const tl_path_rules *rules, int from,
                     int costs[CELLS]) {
    bool done[CELLS] = {false};
    for (int i = 0; i < CELLS; i++)
        costs[i] = i == from ? 0 : UNREACHED;
    for (int at = from; at >= 0;) {
        done[at] = true;
        for (int to = first_near(at); to < end_near(at); to++) {
            const int step = cost_of_step(level, rules, at, to);
            if (step && costs[at] + step < costs[to])
                costs[to] = costs[at] + step;
        }
        at = -1;
        for (int i = 0; i < CELLS; i++)
            if (!done[i] && costs[i] < (at < 0 ? UNREACHED : costs[at]))
                at = i;
    }
}

/* Checks that a path can be walked at the cost it claims, and gives where it ends. */
static int walk(const tl_level *level, const tl_path_rules *rules, int from, tl_path path,
                const tl_cell *cells) {
    int total = 0;
    assert_int_equal(index_of(cells[0]), from);
    for (uint32_t i = 1; i < path.count; i++) {
        const int step = cost_of_step(level, rules, index_of(cells[i - 1]), index_of(cells[i]));
        assert_true(step > 0);
        total += step;
    }
    assert_near(path.cost * 10, total, 1e-6);
    return index_of(cells[path.count - 1]);
}

static void check_paths(const tl_level *level, const tl_path_rules *rules, tl_pathfinder *finder,
                        uint64_t *seed) {
    int costs[CELLS];
    const int from = index_of(
        (tl_cell){rules->area.x + (int32_t)random_below(seed, (uint32_t)rules->area.width),
                  rules->area.y + (int32_t)random_below(seed, (uint32_t)rules->area.height)});
    dijkstra(level, rules, from, costs);
    tl_pathfinder *fresh = make_finder(level, rules);
    for (int i = 0; i < 12; i++) {
        const int to = (int)random_below(seed, CELLS);
        const tl_path_query query = {cell_of(from), cell_of(to), .nearest = i % 2};
        tl_cell cells[CELLS], again[CELLS];
        const tl_path path = tl_find_path(finder, &query, cells, CELLS);
        assert_int_equal(tl_is_walkable(finder, query.to), cost_of_cell(level, rules, to) > 0);
        assert_int_equal(path.status, costs[to] < UNREACHED ? TL_PATH_FOUND : TL_PATH_NONE);
        assert_int_equal(path.count > 0, costs[to] < UNREACHED || query.nearest);
        if (path.count) {
            const int end = walk(level, rules, from, path, cells);
            assert_int_equal(end == to, costs[to] < UNREACHED);
            assert_near(path.cost * 10, costs[end], 1e-6);
        }
        assert_int_equal(tl_find_path(fresh, &query, again, CELLS).count, path.count);
        assert_memory_equal(cells, again, path.count * sizeof *cells);
    }
    free(fresh);
}

static void scatter(tl_level *level, int count, uint64_t *seed) {
    for (int i = 0; i < count; i++) {
        const tl_cell cell = cell_of((int)random_below(seed, CELLS));
        assert_true(tl_set_gid(level, WALLS, cell.x, cell.y, !random_below(seed, 4)));
        assert_true(tl_set_gid(level, COSTS, cell.x, cell.y, random_below(seed, 7)));
    }
}

/* Long corridors, with gaps between them that make loops. */
static void build_corridors(tl_level *level, uint64_t *seed) {
    const bool across = random_below(seed, 2);
    for (int i = 0; i < CELLS; i++) {
        const tl_cell cell = cell_of(i);
        const bool wall = (across ? cell.y : cell.x) & 1 && random_below(seed, 12);
        assert_true(tl_set_gid(level, WALLS, cell.x, cell.y, wall));
        assert_true(tl_set_gid(level, COSTS, cell.x, cell.y, 1 + random_below(seed, 4)));
    }
}

static tl_rect random_area(uint64_t *seed) {
    const int32_t left = (int32_t)random_below(seed, 4), top = (int32_t)random_below(seed, 4);
    return (tl_rect){EDGE + left, EDGE + top, SIDE - left - (int32_t)random_below(seed, 3),
                     SIDE - top - (int32_t)random_below(seed, 3)};
}

static void paths_cost_what_dijkstras_do_as_the_level_changes(void **state) {
    (void)state;
    uint64_t seed = 1, streets = 2;
    for (size_t grid = 0; grid < GRIDS; grid++) {
        tl_level *level = make_level(&grids[grid]);
        find_touching(level);
        scatter(level, 2 * CELLS, &seed);
        const tl_snapshot start = tl_take_snapshot(level);
        for (uint32_t variant = 0; variant < 16; variant++) {
            const tl_path_rules rules = {.moves = (tl_moves)(variant % 4),
                                         .area = random_area(&seed),
                                         .ignore_collision = random_below(&seed, 2),
                                         .walls = WALLS,
                                         .floor = random_below(&seed, 4) ? 0 : COSTS,
                                         .costs = variant & 4 ? COSTS : 0,
                                         .step = variant & 8 ? one_way_streets : NULL,
                                         .user = &streets};
            tl_pathfinder *finder = make_finder(level, &rules);
            for (int round = 0; round < 8; round++) {
                check_paths(level, &rules, finder, &seed);
                if (round == 6)
                    assert_true(tl_restore_snapshot(level, start));
                else if (round == 2)
                    build_corridors(level, &seed);
                else
                    scatter(level, round == 5 ? 2000 : 2, &seed);
            }
            free(finder);
        }
        tl_close(level);
    }
}

static void check_neighbors(const tl_level *level, tl_moves moves) {
    const int least = moves == TL_FOUR_WAY ? 2 : 1;
    for (int middle = 0; middle < 4; middle++) {
        const int from = CELLS / 2 + SIDE / 2 - middle % 2 - middle / 2 * SIDE;
        tl_cell around[8];
        uint32_t count = tl_neighbors(level, cell_of(from), moves, around);
        for (uint32_t i = 0; i < count; i++)
            assert_true(touching[from][index_of(around[i])] >= least);
        int steps[CELLS] = {0}, queue[CELLS] = {from}, length = 1;
        for (int i = 0; i < length && steps[queue[i]] < 5; i++) {
            for (int to = 0; to < CELLS; to++) {
                if (touching[queue[i]][to] >= least && !steps[to] && to != from) {
                    steps[to] = steps[queue[i]] + 1;
                    queue[length++] = to;
                    count -= steps[to] == 1;
                    assert_int_equal(tl_distance(level, cell_of(from), cell_of(to), moves),
                                     steps[to]);
                }
            }
        }
        assert_int_equal(count, 0);
    }
}

static void neighbors_and_distances_match_the_picture(void **state) {
    (void)state;
    for (size_t grid = 0; grid < GRIDS; grid++) {
        tl_level *level = make_level(&grids[grid]);
        find_touching(level);
        check_neighbors(level, TL_FOUR_WAY);
        check_neighbors(level, TL_EIGHT_WAY);
        const tl_cell low = {-TL_CELL_LIMIT, -TL_CELL_LIMIT}, high = {TL_CELL_LIMIT, TL_CELL_LIMIT};
        assert_in_range(tl_distance(level, low, high, TL_FOUR_WAY), 1u << 30, 1u << 31);
        assert_int_equal(tl_distance(level, low, (tl_cell){INT32_MAX, 0}, TL_SQUEEZE), UINT32_MAX);
        tl_close(level);
    }
}

static double cost_across(tl_pathfinder *finder) {
    return tl_find_path(finder, &(tl_path_query){.from = {0, 0}, .to = {4, 0}}, NULL, 0).cost;
}

static void collision_layers_are_the_default(void **state) {
    (void)state;
    tl_level *level = tl_level_open(tl_file_of(source), NULL, NULL);
    tl_pathfinder *finder = make_finder(level, NULL);
    tl_pathfinder *ghost = make_finder(level, &(tl_path_rules){.ignore_collision = true});
    assert_near(cost_across(ghost), 4, 0);
    assert_near(cost_across(finder), 8, 0);
    assert_true(tl_is_walkable(finder, (tl_cell){1, 0}));
    assert_true(tl_set_gid(level, 1, 2, 1, 0));
    assert_near(cost_across(finder), 6, 0);
    assert_true(tl_set_layer_offset(level, 1, (tl_point){0, 16}));
    assert_near(cost_across(finder), 4, 0);
    free(finder);

    /* An edit far from the area lands in it through the offset. */
    assert_true(tl_set_layer_offset(level, 1, (tl_point){-1600, 800}));
    finder = make_finder(level, NULL);
    assert_near(cost_across(finder), 4, 0);
    assert_true(tl_set_gid(level, 1, 102, -50, 1));
    assert_near(cost_across(finder), 6, 0);
    free(ghost);
    free(finder);
    tl_close(level);
}

static void the_game_may_choose_collision_layers(void **state) {
    (void)state;
    tl_level *level = make_level(&(tl_level_desc){.width = 5, .height = 3});
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    assert_true(tl_set_gid(level, WALLS, 2, 0, 1));
    assert_true(tl_set_collision(colliders, WALLS, TL_COLLIDE, NULL));
    assert_true(tl_colliders_update(colliders, NULL, NULL));
    tl_pathfinder *finder = make_finder(level, &(tl_path_rules){.colliders = colliders});
    assert_near(cost_across(finder), 6, 0);
    free(finder);
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static void check_same_as_fresh(const tl_level *level, const tl_path_rules *rules,
                                tl_pathfinder *finder) {
    tl_pathfinder *fresh = make_finder(level, rules);
    for (int32_t y = 0; y < rules->area.height; y++)
        for (tl_cell cell = {0, y}; cell.x < rules->area.width; cell.x++)
            assert_int_equal(tl_is_walkable(finder, cell), tl_is_walkable(fresh, cell));
    free(fresh);
}

static void an_edit_reaches_every_cell_that_its_shapes_do(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (size_t grid = 0; grid < GRIDS; grid++) {
        tl_level *level = make_level(&grids[grid]);
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        assert_true(tl_set_collision(colliders, WALLS, TL_COLLIDE, NULL));
        assert_true(tl_colliders_update(colliders, NULL, NULL));
        const tl_path_rules rules = {.area = {0, 0, 48, 48}, .colliders = colliders};
        tl_pathfinder *finder = make_finder(level, &rules);
        const tl_snapshot empty = tl_take_snapshot(level);
        for (int i = 1; i <= 40; i++) {
            if (i % 10 == 0)
                assert_true(tl_restore_snapshot(level, empty));
            else if (i % 20 == 3)
                assert_true(tl_set_layer_offset(level, WALLS, (tl_point){-70, 45}));
            else
                assert_true(tl_set_gid(level, WALLS, (int32_t)random_below(&seed, 48),
                                       (int32_t)random_below(&seed, 48), i % 5 ? LARGE_GID : 1));
            check_same_as_fresh(level, &rules, finder);
        }
        free(finder);
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

static void costs_may_come_from_another_property(void **state) {
    (void)state;
    tl_level *level = make_level(&(tl_level_desc){.width = 5, .height = 1});
    assert_true(tl_set_gids(level, COSTS, (tl_rect){1, 0, 2, 1}, (uint32_t[]){4, 6}));
    tl_pathfinder *finder =
        make_finder(level, &(tl_path_rules){.costs = COSTS, .cost_property = "boat"});
    assert_near(cost_across(finder), 10, 0);
    free(finder);
    tl_close(level);
}

static void a_search_can_be_capped_and_a_path_cut(void **state) {
    (void)state;
    tl_level *level = make_level(&(tl_level_desc){.width = 100, .height = 3});
    tl_pathfinder *finder = make_finder(level, NULL);
    tl_cell cells[4] = {[3] = {-1, -1}};
    tl_path_query query = {{0, 1}, {99, 1}, .limit = 10};
    tl_path path = tl_find_path(finder, &query, cells, 3);
    assert_true(path.status == TL_PATH_GAVE_UP && path.searched == 10 && path.count == 0);
    query.nearest = true;
    path = tl_find_path(finder, &query, cells, 3);
    assert_true(path.status == TL_PATH_GAVE_UP && path.count == 10);
    assert_memory_equal(cells, ((tl_cell[]){{0, 1}, {1, 1}, {2, 1}, {-1, -1}}), sizeof cells);

    path = tl_find_path(finder, &(tl_path_query){{0, 1}, {INT32_MAX, 1}, .nearest = true}, NULL, 0);
    assert_true(path.status == TL_PATH_NONE && path.count == 100);
    path = tl_find_path(finder, &(tl_path_query){.from = {-1, 1}, .to = {5, 1}}, NULL, 0);
    assert_true(path.status == TL_PATH_NONE && path.count == 0);
    path = tl_find_path(finder, &(tl_path_query){.from = {5, 1}, .to = {5, 1}}, NULL, 0);
    assert_true(path.status == TL_PATH_FOUND && path.count == 1 && path.cost == 0);
    free(finder);
    tl_close(level);
}

static void an_infinite_map_is_searched_where_it_has_cells(void **state) {
    (void)state;
    tl_level *level = make_level(&grids[0]);
    tl_pathfinder *finder = make_finder(level, NULL);
    assert_false(tl_is_walkable(finder, (tl_cell){0, 0}));
    free(finder);
    assert_true(tl_set_gid(level, WALLS, -40, -3, 1));
    assert_true(tl_set_gid(level, COSTS, 7, 20, 1));
    finder = make_finder(level, NULL);
    assert_true(tl_is_walkable(finder, (tl_cell){-40, 20}));
    assert_false(tl_is_walkable(finder, (tl_cell){-41, 20}));
    assert_false(tl_is_walkable(finder, (tl_cell){7, 21}));
    assert_null(tl_pathfinder_init(level, NULL, finder, tl_pathfinder_size(level, NULL) - 1));
    assert_true(tl_set_gid(level, COSTS, 30000, 30000, 1));
    assert_int_equal(tl_pathfinder_size(level, NULL), 0);
    assert_null(tl_pathfinder_init(level, NULL, finder, SIZE_MAX));
    assert_int_equal(tl_find_path(NULL, &(tl_path_query){0}, NULL, 0).status, TL_PATH_NONE);
    free(finder);
    tl_close(level);
}

static void a_pathfinder_lasts_for_any_number_of_searches(void **state) {
    (void)state;
    tl_level *level = make_level(&(tl_level_desc){.width = 5, .height = 1});
    assert_true(tl_fill(level, COSTS, (tl_rect){0, 0, 5, 1}, 5));
    tl_pathfinder *finder = make_finder(level, &(tl_path_rules){.costs = COSTS});
    uint32_t restarts = 0;
    while (restarts < 2) {
        const uint32_t base = finder->base;
        assert_true(cost_across(finder) == 4 * TL_PATH_COST_MAX);
        restarts += finder->base < base;
    }
    free(finder);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_cost_what_dijkstras_do_as_the_level_changes),
        cmocka_unit_test(neighbors_and_distances_match_the_picture),
        cmocka_unit_test(collision_layers_are_the_default),
        cmocka_unit_test(the_game_may_choose_collision_layers),
        cmocka_unit_test(an_edit_reaches_every_cell_that_its_shapes_do),
        cmocka_unit_test(costs_may_come_from_another_property),
        cmocka_unit_test(a_search_can_be_capped_and_a_path_cut),
        cmocka_unit_test(an_infinite_map_is_searched_where_it_has_cells),
        cmocka_unit_test(a_pathfinder_lasts_for_any_number_of_searches),
    };
    return cmocka_run_group_tests(tests, open_source, close_source);
}
