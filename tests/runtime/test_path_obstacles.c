/* Paths against what is solid. The reference is the queries: a step is allowed just where a ray, or
 * the walker's box, gets from one centre to the next. */
#include "support/random_solids.h"

#include "tiledc/edit.h"
#include "tiledc/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GROUND = 1, THINGS = 2, OBJECTS = 9 };

static tl_pathfinder *make_finder(const tl_level *level, const tl_path_rules *rules) {
    const size_t size = tl_pathfinder_size(level, rules);
    tl_pathfinder *finder =
        tl_pathfinder_init(level, rules, memset(malloc(size), 0xA5, size), size);
    assert_non_null(finder);
    return finder;
}

/* With equal costs, a step that is allowed is the cheapest path between its two cells. */
static bool takes_step(tl_pathfinder *finder, tl_cell from, tl_cell to) {
    const tl_path path = tl_find_path(finder, &(tl_path_query){from, to, .limit = 12}, NULL, 0);
    return path.status == TL_PATH_FOUND && path.count == 2;
}

/* ---- Random scenes ---- */

typedef struct scene {
    tl_level *level;
    tl_colliders *colliders;
    tl_path_rules rules;
    tl_pathfinder *finder;
    bool placed; /* turned and stretched, so that an upright box in the world is not the walker's */
    uint32_t taken, blocked;
} scene;

static const tl_rect area = {-4, -3, 23, 21}; /* it spans nine chunks */

static tl_cell random_cell(uint64_t *seed) {
    const int32_t x = area.x + (int32_t)random_below(seed, (uint32_t)area.width);
    return (tl_cell){x, area.y + (int32_t)random_below(seed, (uint32_t)area.height)};
}

static uint32_t sparse_gid(uint64_t *seed) {
    const uint32_t gid = random_gid(seed, 2);
    return gid == GID_ROCK && random_below(seed, 4) ? 0 : gid;
}

/* On multiples of 4 pixels, so that many lie on grid lines, or pass through centres and corners. */
static const char *random_fence(uint64_t *seed, int id) {
    const uint32_t x = 4 * random_below(seed, 70), y = 4 * random_below(seed, 60);
    const uint32_t length = 8 + 8 * random_below(seed, 8), kind = random_below(seed, 4);
    const char *one_way =
        id % 4 ? "" : "<properties><property name='one_way' value='true'/></properties>";
    if (kind == 0)
        return text("<object id='%d' x='%u' y='%u' width='%u' height='4'>%s</object>", id, x, y,
                    length, one_way);
    return text("<object id='%d' x='%u' y='%u'>%s<polyline points='0,0 %u,%u %u,%u'/></object>", id,
                x, y, one_way, kind == 1 ? 0 : length, kind == 2 ? 0 : length, 2 * length, length);
}

static tl_level *random_level(uint64_t *seed, const char *grid) {
    uint32_t gids[23 * 21];
    const char *objects = "";
    for (size_t i = 0; i < sizeof gids / sizeof gids[0]; i++)
        gids[i] = random_below(seed, 2) ? sparse_gid(seed) : 0;
    for (int id = 1; id <= OBJECTS; id++)
        objects = text("%s%s", objects, id <= 2 ? random_object(seed, id) : random_fence(seed, id));
    return compile_text(solid_map(grid, text("%s<objectgroup id='2'><properties>" COLLIDES
                                             "</properties>%s</objectgroup>",
                                             solid_layer(COLLIDES, area, gids), objects)));
}

static tl_point center_of(const scene *world, tl_cell cell) {
    return tl_cell_center(world->level, 0, cell.x, cell.y);
}

static tl_box walker_at(const scene *world, tl_cell cell, double margin) {
    const tl_point at = center_of(world, cell);
    const double x = fmax(world->rules.walker_width / 2 + margin, 0);
    const double y = fmax(world->rules.walker_height / 2 + margin, 0);
    return (tl_box){at.x - x, at.y - y, at.x + x, at.y + y};
}

static bool walker_fits(const scene *world, tl_cell cell, double margin) {
    const tl_filter solids_only = {.skip_one_way = true};
    return !tl_overlap_box(world->colliders, walker_at(world, cell, margin), &solids_only, NULL, 0);
}

static bool walker_passes(const scene *world, tl_cell from, tl_cell to, double margin) {
    const tl_point a = center_of(world, from), b = center_of(world, to);
    const tl_filter filter = {.skip_one_way = true};
    return !tl_sweep_box(world->colliders, walker_at(world, from, margin),
                         (tl_point){b.x - a.x, b.y - a.y}, &filter)
                .layer;
}

static bool is_one_way(void *user, const tl_hit *hit) {
    (void)user;
    return hit->one_way;
}

static bool has_one_way_near(const scene *world, tl_cell from, tl_cell to) {
    const tl_box a = walker_at(world, from, 0.1), b = walker_at(world, to, 0.1);
    const tl_box both = {fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                         fmax(a.bottom, b.bottom)};
    return tl_overlap_box(world->colliders, both, &(tl_filter){.accept = is_one_way}, NULL, 0) > 0;
}

static void check_step(scene *world, tl_cell from, tl_cell to) {
    const tl_hit ray =
        tl_cast_ray(world->colliders, center_of(world, from), center_of(world, to), NULL);
    const bool taken = takes_step(world->finder, from, to);
    if (!tl_is_walkable(world->finder, from)) {
        /* A path may start inside a solid, but from outside it may not enter one. */
        if (!world->placed && ray.layer && ray.time > 1e-3)
            assert_false(taken);
        return;
    }
    if (taken && ray.layer)
        fail_msg("the step from %d,%d to %d,%d crosses gid %x or object %u at time %g", from.x,
                 from.y, to.x, to.y, ray.gid, ray.object, ray.time);
    world->taken += taken;
    world->blocked += !taken && tl_is_walkable(world->finder, to);
    if (world->placed)
        return;
    if (taken)
        assert_true(walker_passes(world, from, to, -0.05));
    const bool corners_matter =
        world->rules.moves == TL_EIGHT_WAY || world->rules.moves == TL_CUT_CORNERS;
    if (!taken && !corners_matter && !has_one_way_near(world, from, to))
        assert_false(walker_passes(world, from, to, 0.05));
}

static void check_cell(scene *world, tl_cell cell) {
    const bool open = tl_is_walkable(world->finder, cell);
    if (!world->placed)
        assert_true(open ? walker_fits(world, cell, -0.05) : !walker_fits(world, cell, 0.05));
    tl_cell around[8];
    const uint32_t count = tl_neighbors(world->level, cell, world->rules.moves, around);
    for (uint32_t i = 0; i < count; i++)
        if (around[i].x >= area.x && around[i].x < area.x + area.width && around[i].y >= area.y &&
            around[i].y < area.y + area.height)
            check_step(world, cell, around[i]);
}

static void edit_scene(scene *world, uint64_t *seed, int round, tl_snapshot start) {
    static const tl_point offsets[] = {{1, 0}, {8, 8}, {-20.3, 5.5}, {0, -8}};
    if (round == 1)
        assert_true(tl_set_object_visible(world->level, 1 + random_below(seed, OBJECTS), false));
    else if (round == 2)
        assert_true(tl_set_layer_offset(world->level, random_below(seed, 3) ? GROUND : THINGS,
                                        offsets[random_below(seed, 4)]));
    else if (round == 4)
        assert_true(tl_restore_snapshot(world->level, start));
    for (int edits = round == 3 ? 2500 : round == 0 ? 4 : 0; edits; edits--) {
        const tl_cell cell = random_cell(seed);
        const uint32_t gid = random_below(seed, 2) ? sparse_gid(seed) : 0;
        assert_true(tl_set_gid(world->level, GROUND, cell.x, cell.y, gid));
    }
}

static float any_step(void *user, tl_cell from, tl_cell to) {
    (void)user, (void)from, (void)to;
    return 1;
}

static void steps_go_just_where_rays_and_boxes_do(void **state) {
    (void)state;
    static const tl_point sizes[] = {{0, 0}, {0, 0}, {6, 10}, {16, 16}, {0, 0}, {0, 9}, {30, 5}};
    const tl_placement placement = {
        .x = -90, .y = 33, .scale_x = 1.5, .scale_y = 0.75, .rotation = 25, .y_up = true};
    uint64_t seed = first_seed();
    for (uint32_t i = 0; i < GRIDS * 4; i++) {
        const tl_point size = sizes[random_below(&seed, 7)];
        scene world = {.level = random_level(&seed, grids[i / 4]),
                       .rules = {.moves = (tl_moves)(i % 4),
                                 .area = area,
                                 .step = random_below(&seed, 3) ? NULL : any_step,
                                 .walker_width = size.x,
                                 .walker_height = size.y},
                       .placed = !random_below(&seed, 4)};
        if (world.placed)
            tl_place(world.level, &placement);
        world.colliders = tl_colliders_create(world.level, NULL);
        world.finder = make_finder(world.level, &world.rules);
        const tl_snapshot start = tl_take_snapshot(world.level);
        for (int round = 0; round < 6; round++) {
            for (tl_cell cell = {0, area.y}; cell.y < area.y + area.height; cell.y++)
                for (cell.x = area.x; cell.x < area.x + area.width; cell.x++)
                    if (!random_below(&seed, 8))
                        check_cell(&world, cell);
            edit_scene(&world, &seed, round, start);
        }
        assert_true(world.taken > 0 && world.blocked > 0);
        free(world.finder);
        tl_colliders_destroy(world.colliders);
        tl_close(world.level);
    }
}

/* ---- Cases ---- */

static tl_level *level_of_objects(const char *objects) {
    return compile_text(solid_map(SQUARE_GRID, text("<objectgroup id='1'><properties>" COLLIDES
                                                    "</properties>%s</objectgroup>",
                                                    objects)));
}

/* In cells of an area of 10 by 5; -1 if there is no path. */
static double path_cost(const tl_level *level, tl_path_rules rules, tl_cell from, tl_cell to) {
    rules.area = (tl_rect){0, 0, 10, 5};
    tl_pathfinder *finder = make_finder(level, &rules);
    const tl_path path = tl_find_path(finder, &(tl_path_query){.from = from, .to = to}, NULL, 0);
    free(finder);
    return path.status == TL_PATH_FOUND ? path.cost : -1;
}

static double cost_across(const tl_level *level, tl_path_rules rules) {
    return path_cost(level, rules, (tl_cell){1, 2}, (tl_cell){8, 2});
}

static void thin_walls_stop_paths(void **state) {
    (void)state;
    static const char *const walls[] = {
        "<object id='1' x='80' y='-16'><polyline points='0,0 0,112'/></object>",
        "<object id='1' x='88' y='-16'><polyline points='0,0 0,112'/></object>",
        "<object id='1' x='40' y='-8'><polyline points='0,0 96,96'/></object>",
        "<object id='1' x='74' y='-16' width='12' height='112'/>"};
    for (size_t i = 0; i < sizeof walls / sizeof walls[0]; i++) {
        tl_level *level = level_of_objects(walls[i]);
        assert_near(cost_across(level, (tl_path_rules){.moves = TL_FOUR_WAY}), -1, 0);
        assert_near(cost_across(level, (tl_path_rules){.moves = TL_SQUEEZE}), -1, 0);
        assert_true(tl_set_object_visible(level, 1, false));
        assert_near(cost_across(level, (tl_path_rules){.moves = TL_FOUR_WAY}), 7, 0);
        tl_close(level);
    }
}

static void a_walker_needs_a_gap_of_its_size(void **state) {
    (void)state;
    tl_level *objects = level_of_objects("<object id='1' x='80' width='16' height='32'/>"
                                         "<object id='2' x='80' y='48' width='16' height='32'/>");
    tl_level *tiles = compile_rows(COLLIDES, ".....#\n.....#\n......\n.....#\n.....#\n");
    for (int i = 0; i < 2; i++) {
        const tl_level *level = i ? tiles : objects;
        assert_near(cost_across(level, (tl_path_rules){.walker_width = 16, .walker_height = 16}), 7,
                    0);
        assert_near(cost_across(level, (tl_path_rules){.walker_width = 40, .walker_height = 16}), 7,
                    0);
        assert_near(cost_across(level, (tl_path_rules){.walker_height = 16.2}), -1, 0);
        assert_near(cost_across(level, (tl_path_rules){.walker_height = INFINITY}), -1, 0);
        assert_near(cost_across(level, (tl_path_rules){.walker_width = NAN, .walker_height = -99}),
                    7, 0);
    }
    tl_close(objects);
    tl_close(tiles);
}

static void a_small_shape_stops_only_a_walker_that_meets_it(void **state) {
    (void)state;
    tl_level *level = compile_rows(COLLIDES, "......\n......\n.....-\n");
    assert_near(cost_across(level, (tl_path_rules){.walker_height = 8}), 7, 0);
    assert_near(cost_across(level, (tl_path_rules){.walker_height = 9}), 9, 0);
    tl_close(level);
}

static void one_way_tiles_stop_only_steps_down(void **state) {
    (void)state;
    tl_level *level = compile_rows(COLLIDES, "..........\n==========\n==========\n");
    const tl_path_rules rules = {.moves = TL_EIGHT_WAY};
    assert_near(path_cost(level, rules, (tl_cell){3, 4}, (tl_cell){3, 0}), 4, 0);
    assert_near(path_cost(level, rules, (tl_cell){3, 0}, (tl_cell){3, 4}), -1, 0);
    assert_near(path_cost(level, rules, (tl_cell){3, 1}, (tl_cell){3, 4}), 3, 0);
    tl_close(level);
}

static void only_walls_have_corners_that_can_be_cut(void **state) {
    (void)state;
    tl_level *level = compile_rows(COLLIDES, ".#\n..\n");
    const tl_cell from = {0, 0}, to = {1, 1};
    tl_path_rules rules = {.moves = TL_CUT_CORNERS};
    assert_near(path_cost(level, rules, from, to), 2, 0);
    rules.ignore_collision = true;
    rules.walls = GROUND;
    assert_near(path_cost(level, rules, from, to), 1.4, 1e-9);
    tl_close(level);
}

static void a_path_may_start_in_a_solid_but_crosses_no_other(void **state) {
    (void)state;
    const tl_path_rules point = {.moves = TL_FOUR_WAY}, box = {.walker_width = 14};
    tl_level *level =
        level_of_objects(/* a stone on the start, then one wall after another */
                         "<object id='1' x='14' y='30' width='20' height='20'><ellipse/></object>"
                         "<object id='2' x='36' y='-16' width='2' height='112'/>"
                         "<object id='3' x='120' y='-16' width='6' height='112'/>");
    assert_near(path_cost(level, point, (tl_cell){1, 2}, (tl_cell){0, 2}), 1, 0);
    assert_near(path_cost(level, point, (tl_cell){1, 2}, (tl_cell){2, 2}), -1, 0);
    assert_near(path_cost(level, point, (tl_cell){7, 2}, (tl_cell){6, 2}), 1, 0);
    assert_near(path_cost(level, point, (tl_cell){7, 2}, (tl_cell){8, 2}), -1, 0);
    assert_near(path_cost(level, box, (tl_cell){2, 0}, (tl_cell){3, 0}), 1, 0);
    assert_near(path_cost(level, box, (tl_cell){2, 0}, (tl_cell){1, 0}), -1, 0);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_go_just_where_rays_and_boxes_do),
        cmocka_unit_test(thin_walls_stop_paths),
        cmocka_unit_test(a_walker_needs_a_gap_of_its_size),
        cmocka_unit_test(a_small_shape_stops_only_a_walker_that_meets_it),
        cmocka_unit_test(one_way_tiles_stop_only_steps_down),
        cmocka_unit_test(only_walls_have_corners_that_can_be_cut),
        cmocka_unit_test(a_path_may_start_in_a_solid_but_crosses_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
