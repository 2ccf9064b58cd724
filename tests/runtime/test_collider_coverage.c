/* The colliders of seeded maps cover what is solid. */
#include "support/random_solids.h"

#include <math.h>

static void check_convex(const solids *polygons) {
    for (const solid *polygon = polygons->items; polygon < polygons->items + polygons->count;
         polygon++) {
        assert_in_range(polygon->count, 3, 8);
        for (uint32_t i = 0; i < polygon->count; i++) {
            tl_point corner[3];
            for (uint32_t j = 0; j < 3; j++)
                corner[j] = polygon->points[(i + j) % polygon->count];
            assert_true(signed_area(&(solid){.points = corner, .count = 3}) > 0);
        }
    }
}

/* The outlines of each stuff wind once round what is solid, and not round anything else. */
static uint32_t stuff_within(const solids *outlines, tl_point point) {
    int windings[SOLID_LEDGE + 1] = {0};
    uint32_t stuff = 0;
    for (size_t i = 0; i < outlines->count; i++)
        windings[outlines->items[i].stuff] += winding_at(&outlines->items[i], point);
    for (uint32_t bit = 1; bit <= SOLID_LEDGE; bit *= 2) {
        assert_in_range(windings[bit], 0, 1);
        stuff |= windings[bit] ? bit : 0;
    }
    return stuff;
}

static void check_no_inner_edges(const solids *outlines, const solids *polygons) {
    for (const solid *loop = outlines->items; loop < outlines->items + outlines->count; loop++) {
        assert_true(loop->closed && loop->count >= 4);
        for (uint32_t i = 0, j = loop->count - 1; i < loop->count; j = i++) {
            const tl_point a = loop->points[j], b = loop->points[i];
            const double x = b.x - a.x, y = b.y - a.y, length = hypot(x, y);
            assert_true(length >= 0.25);
            /* Welding moves an edge by up to 1/4 pixel, so it is inner if no gap is that near. */
            bool buried = length > 2;
            for (int step = 64; step > -64 && buried; step--) {
                const double out = (step - 0.5) / 256.0 / length;
                buried = stuff_at(polygons,
                                  (tl_point){a.x + x * 0.47 + y * out, a.y + y * 0.47 - x * out}) &
                         loop->stuff;
            }
            if (buried)
                fail_msg("inner edge from %g,%g to %g,%g", a.x, a.y, b.x, b.y);
        }
    }
}

static double distance_between(tl_point a, tl_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* Of three points each, around the end of one outline and the start of another. Edges of under a
 * pixel may have been welded away, and so say nothing. */
static bool goes_on(const tl_point *end, const tl_point *start) {
    const bool exact = distance_between(end[1], end[2]) > 1;
    bool agrees = distance_between(end[1], start[1]) <= (exact ? 0 : 0.75);
    for (int i = 0; i <= 2 && agrees && exact; i += 2)
        if (fmin(distance_between(end[i], end[1]), distance_between(start[i], end[1])) > 1)
            agrees = cos(atan2(end[i].y - end[1].y, end[i].x - end[1].x) -
                         atan2(start[i].y - end[1].y, start[i].x - end[1].x)) > 0.95;
    return agrees;
}

/* Each open outline ends where another starts, and their ghosts lie along each other. */
static void check_ghosts(const solids *chains) {
    const solid *past = chains->items + chains->count;
    for (const solid *chain = chains->items; chain < past; chain++) {
        const tl_point *end = chain->points + chain->count - 3;
        bool continued = chain->closed;
        for (const solid *next = chains->items; !continued && next < past; next++)
            continued = !next->closed && next->stuff == chain->stuff && goes_on(end, next->points);
        if (!continued)
            fail_msg("nothing goes on from %g,%g", end[1].x, end[1].y);
    }
}

static void check_cover(uint64_t *seed, const tl_level *level, double slack) {
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    tl_collider_walk joined;
    solids truth = solids_of_tiles(level);
    solids polygons = solids_of_walk(
        tl_walk_colliders(colliders, 0, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, NULL));
    solids chains = solids_of_walk(tl_walk_colliders(colliders, 0, TL_COLLIDER_OUTLINE, NULL));
    assert_true(tl_join_colliders(colliders, 1, TL_COLLIDER_OUTLINE, NULL, &joined, NULL));
    solids outlines = solids_of_walk(joined);
    assert_true(tl_join_colliders(colliders, 1, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, NULL,
                                  &joined, NULL));
    solids whole = solids_of_walk(joined);
    check_convex(&polygons);
    check_ghosts(&chains);
    check_no_inner_edges(&outlines, &polygons);
    int solid_points = 0;
    for (int i = 0; i < 1200; i++) {
        const tl_point point = random_point(seed, level);
        if (is_near_an_edge(&truth, point, slack))
            continue;
        const uint32_t stuff = stuff_at(&truth, point);
        assert_int_equal(stuff_at(&polygons, point), stuff);
        assert_int_equal(stuff_at(&whole, point), stuff);
        assert_int_equal(stuff_within(&outlines, point), stuff);
        assert_int_equal(tl_solid_at(colliders, point, NULL).layer, stuff != 0);
        solid_points += stuff != 0;
    }
    assert_in_range(solid_points, 100, 1000);
    solids *lists[] = {&truth, &polygons, &chains, &outlines, &whole};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++)
        free_solids(lists[i]);
    tl_colliders_destroy(colliders);
}

static void colliders_cover_what_is_solid(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    for (int i = 0; i < GRIDS * 3; i++) {
        tl_level *level = compile_text(random_map(&seed, grids[i / 3], i % 3, COLLIDES));
        if (i % 2)
            tl_place(level, &(tl_placement){.x = 40, .y = -7, .y_up = true});
        /* Where Tiled rounds a picture's place, shapes keep to the grid. */
        check_cover(&seed, level, i % 3 == 0 ? 1e-6 : i / 3 == ODD_DIAMONDS ? 0.8 : 0.3);
        tl_close(level);
    }
}

/* ---- Objects ---- */

static void objects_cover_what_is_solid(void **state) {
    (void)state;
    enum { OBJECTS = 40 };
    uint64_t seed = first_seed();
    for (int i = 0; i < 6; i++) {
        const char *objects = "";
        for (int id = 1; id <= OBJECTS; id++)
            objects = text("%s%s", objects, random_object(&seed, id));
        tl_level *level = compile_text(solid_map(
            grids[i % 2 ? 2 : 0],
            text("<objectgroup id='1' offsetx='3'><properties>%s</properties>%s</objectgroup>",
                 COLLIDES, objects)));
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        tl_point points[OBJECTS][16];
        solid shapes[OBJECTS];
        for (uint32_t j = 0; j < OBJECTS; j++) {
            const tl_object object = tl_object_with_id(level, j + 1);
            shapes[j] = (solid){.points = points[j],
                                .count = tl_object_outline(&object, TL_WORLD, 16, points[j], 16),
                                .stuff = SOLID_ROCK,
                                .bounds = tl_object_bounds(&object, TL_WORLD)};
        }
        const solids truth = {shapes, OBJECTS};
        solids polygons = solids_of_walk(
            tl_walk_colliders(colliders, 1, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, NULL));
        solids outlines = joined_outlines(colliders, 1, TL_COLLIDER_OUTLINE);
        check_convex(&polygons);
        check_no_inner_edges(&outlines, &polygons);
        for (int j = 0; j < 3000; j++) {
            const tl_point point = random_point(&seed, level);
            if (is_near_an_edge(&polygons, point, 0.3) || is_near_an_edge(&truth, point, 1.2))
                continue;
            const tl_hit hit = tl_solid_at(colliders, point, NULL);
            const uint32_t stuff = stuff_at(&polygons, point);
            assert_int_equal(stuff, stuff_at(&truth, point));
            assert_int_equal(stuff_within(&outlines, point), stuff);
            assert_int_equal(hit.layer, stuff);
            assert_true(!hit.layer || winding_at(&shapes[hit.object - 1], point));
        }
        free_solids(&polygons);
        free_solids(&outlines);
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colliders_cover_what_is_solid),
        cmocka_unit_test(objects_cover_what_is_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
