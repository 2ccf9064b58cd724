/* Queries and paths among objects that are edited at random, against brute force. */
#include "support/live_solids.h"

#include "tiledc/path.h"

#include <math.h>
#include <stdlib.h>

/* Snapping moves a corner by under half a unit along each axis of the grid. */
static const double snapping = 1.1;

static bool collides(const tl_colliders *colliders, tl_layer layer) {
    return tl_collision_of(colliders, layer) & TL_COLLIDE;
}

static bool is_clearly(bool inside, const solids *wanted, tl_point point) {
    return (stuff_at(wanted, point) != 0) == inside && distance_to_edges(wanted, point) > snapping;
}

static void check_point(const tl_colliders *colliders, const tl_filter *filter,
                        const solids *wanted, tl_point point) {
    if (distance_to_edges(wanted, point) <= snapping)
        return;
    uint32_t ids[64], count = 0;
    for (const solid *shape = wanted->items; shape < wanted->items + wanted->count; shape++)
        if (winding_at(shape, point) && (!count || ids[count - 1] != (uint32_t)shape->cell.x))
            ids[count++] = (uint32_t)shape->cell.x;
    assert_int_equal(tl_solid_at(colliders, point, filter).object, count ? ids[0] : 0);

    tl_hit hits[2];
    const tl_box box = grown((tl_box){point.x, point.y, point.x, point.y}, 0.05);
    assert_int_equal(tl_overlap_box(colliders, box, filter, hits, 2), count);
    for (uint32_t i = 0; i < count && i < 2; i++)
        assert_int_equal(hits[i].object, ids[i]);
}

/* The way is free up to the hit, and the hit is on an edge. */
static void check_cast(const tl_colliders *colliders, const tl_filter *filter, const solids *wanted,
                       tl_point from, tl_point to, double half) {
    const tl_point motion = {to.x - from.x, to.y - from.y};
    const tl_box box = grown((tl_box){from.x, from.y, from.x, from.y}, half);
    const tl_hit hit = tl_sweep_box(colliders, box, motion, filter);
    if (hit.time == 0) {
        assert_true(stuff_at(wanted, from) ||
                    distance_to_edges(wanted, from) < snapping + 1.5 * half);
        return;
    }
    if (hit.layer)
        assert_true(distance_to_edges(wanted, hit.position) < snapping + 1.5 * half);
    for (int i = 0; i <= 12; i++) {
        const double time = hit.time * i / 12;
        assert_false(is_clearly(true, wanted,
                                (tl_point){from.x + motion.x * time + (i % 2 ? half : -half),
                                           from.y + motion.y * time + (i % 3 ? half : -half)}));
    }
}

static void check_queries(uint64_t *seed, const tl_level *level, const tl_colliders *colliders) {
    for (tl_layer layer = 1; layer <= tl_layer_count(level); layer++) {
        const tl_filter filter = {.layer = layer};
        solids wanted = collides(colliders, layer) ? solids_of_objects(level, layer) : (solids){0};
        for (int i = 0; i < 24; i++)
            check_point(colliders, &filter, &wanted, point_among_objects(seed, level));
        for (int i = 0; i < 4; i++) {
            const tl_point from = point_among_objects(seed, level);
            check_cast(colliders, &filter, &wanted, from, point_among_objects(seed, level),
                       i % 2 * 3);
        }
        free_solids(&wanted);
    }
}

static tl_pathfinder *new_pathfinder(const tl_level *level) {
    const tl_path_rules rules = {.moves = TL_SQUEEZE, .area = {-20, -20, 64, 64}};
    const size_t size = tl_pathfinder_size(level, &rules);
    return tl_pathfinder_init(level, &rules, malloc(size), size);
}

/* One that has followed the edits agrees with a new one, and no ray stops a step of its path. */
static void check_paths(uint64_t *seed, const tl_level *level, const tl_colliders *colliders,
                        tl_pathfinder *finder) {
    tl_pathfinder *fresh = new_pathfinder(level);
    for (tl_cell cell = {-20, -20}; cell.y < 44; cell.y++)
        for (cell.x = -20; cell.x < 44; cell.x++)
            assert_int_equal(tl_is_walkable(finder, cell), tl_is_walkable(fresh, cell));
    tl_path_query query = {.from = tl_cell_at(level, 0, point_among_objects(seed, level)),
                           .nearest = true};
    query.to = tl_cell_at(level, 0, point_among_objects(seed, level));
    tl_cell cells[256];
    const double cost = tl_find_path(fresh, &query, cells, 256).cost;
    const tl_path path = tl_find_path(finder, &query, cells, 256);
    assert_true(path.cost == cost);
    for (uint32_t i = tl_is_walkable(finder, query.from) ? 1 : 2; i < path.count && i < 256; i++)
        assert_int_equal(tl_cast_ray(colliders,
                                     tl_cell_center(level, 0, cells[i - 1].x, cells[i - 1].y),
                                     tl_cell_center(level, 0, cells[i].x, cells[i].y), NULL)
                             .layer,
                         0);
    free(fresh);
}

/* The colliders are never updated. */
static void queries_and_paths_see_every_edit_at_once(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    for (int grid = 0; grid < GRIDS; grid++) {
        tl_level *level = compile_text(random_object_map(&seed, grids[grid]));
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        tl_pathfinder *finder = new_pathfinder(level);
        solids_history history = {0};
        for (int round = 0; round < 30; round++) {
            for (uint32_t edits = 1 + random_below(&seed, 4); edits; edits--)
                edit_solids_at_random(&seed, level);
            travel_at_random(&seed, level, &history);
            check_queries(&seed, level, colliders);
            if (round % 3 == 0)
                check_paths(&seed, level, colliders, finder);
        }
        free(finder);
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(queries_and_paths_see_every_edit_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
