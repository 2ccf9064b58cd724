/* Queries on seeded maps, against brute force. */
#include "support/random_solids.h"

#include "tiledc/edit.h"

#include <math.h>

/* When a point going from `from` by `motion` crosses an edge; more than 1 if it does not. */
static double crossing_time(tl_point from, tl_point motion, tl_point a, tl_point b) {
    const double x = b.x - a.x, y = b.y - a.y, across = motion.x * y - motion.y * x;
    const double time = ((a.x - from.x) * y - (a.y - from.y) * x) / across;
    const double part = ((a.x - from.x) * motion.y - (a.y - from.y) * motion.x) / across;
    return time >= 0 && part >= 0 && part <= 1 ? time : 2;
}

/* The first time at which a corner of either meets an edge of the other; 0 if they overlap now. */
static double contact_time(const solid *shape, tl_box box, tl_point motion) {
    const tl_point corners[4] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    const tl_point back = {-motion.x, -motion.y};
    double time = winding_at(shape, corners[0]) ? 0 : 2;
    for (uint32_t i = 0, j = shape->count - 1; i < shape->count; j = i++) {
        const tl_point a = shape->points[j], b = shape->points[i];
        if (a.x > box.left && a.x < box.right && a.y > box.top && a.y < box.bottom)
            return 0;
        for (int k = 0; k < 4; k++) {
            const tl_point c = corners[k], d = corners[(k + 1) % 4];
            if (crossing_time(c, (tl_point){d.x - c.x, d.y - c.y}, a, b) <= 1)
                return 0;
            time = fmin(time, fmin(crossing_time(c, motion, a, b), crossing_time(a, back, c, d)));
        }
    }
    return time;
}

/* Over the solids that are not one-way, or over those of one cell. */
static double first_contact(const solids *truth, tl_box box, tl_point motion, const tl_cell *cell) {
    const tl_box swept = {box.left + fmin(motion.x, 0), box.top + fmin(motion.y, 0),
                          box.right + fmax(motion.x, 0), box.bottom + fmax(motion.y, 0)};
    double time = 2;
    for (const solid *shape = truth->items; shape < truth->items + truth->count; shape++)
        if (shape->stuff != SOLID_LEDGE &&
            (!cell || (cell->x == shape->cell.x && cell->y == shape->cell.y)) &&
            shape->bounds.left <= swept.right && swept.left <= shape->bounds.right &&
            shape->bounds.top <= swept.bottom && swept.top <= shape->bounds.bottom)
            time = fmin(time, contact_time(shape, box, motion));
    return time;
}

static const tl_filter no_ledges = {.skip_one_way = true};
static const double slop =
    0.08; /* above what touching and rounding come to, at the largest scale */

/* A ray cannot shrink. It is late if it has got well into what it truly meets first. */
static void check_ray_is_not_late(const solids *truth, tl_box box, tl_point motion, double time) {
    const double contact = first_contact(truth, box, motion, NULL);
    for (int step = 0; step < 6; step++) {
        const double later = contact + slop * (2 << step) / hypot(motion.x, motion.y);
        const tl_point point = {box.left + motion.x * later, box.top + motion.y * later};
        if (stuff_at(truth, point) & ~(uint32_t)SOLID_LEDGE && !is_near_an_edge(truth, point, slop))
            assert_true(time <= later);
    }
}

static bool check_sweep(const tl_colliders *colliders, const solids *truth, tl_box box,
                        tl_point motion) {
    const tl_hit hit = tl_sweep_box(colliders, box, motion, &no_ledges);
    const bool is_ray = box.left == box.right;
    assert_true(hit.time >= fmin(1, first_contact(truth, grown(box, slop), motion, NULL)));
    if (is_ray)
        check_ray_is_not_late(truth, box, motion, hit.time);
    else
        assert_true(hit.time <= first_contact(truth, grown(box, -slop), motion, NULL));
    if (!hit.layer)
        return false;
    assert_true(first_contact(truth, grown(box, slop), motion, &hit.cell) <= hit.time);
    assert_near(hypot(hit.normal.x, hit.normal.y), 1, 1e-9);
    assert_near(hit.position.x, (box.left + box.right) / 2 + motion.x * hit.time, 1e-9);
    assert_true(hit.time == 0 || hit.normal.x * motion.x + hit.normal.y * motion.y < 0);
    return hit.time > 0;
}

static void check_overlap(const tl_colliders *colliders, const solids *truth, tl_box box) {
    const tl_point still = {0, 0};
    tl_hit hits[64];
    const uint32_t count = tl_overlap_box(colliders, box, &no_ledges, hits, 64);
    assert_in_range(count, 0, 64);
    assert_int_equal(tl_overlap_box(colliders, box, &no_ledges, NULL, 0), count);
    for (uint32_t i = 0; i < count; i++)
        assert_true(first_contact(truth, grown(box, slop), still, &hits[i].cell) == 0);
    for (solid *shape = truth->items; shape < truth->items + truth->count; shape++) {
        if (first_contact(&(solids){shape, 1}, grown(box, -slop), still, NULL) > 0)
            continue;
        uint32_t named = 0;
        for (uint32_t i = 0; i < count; i++)
            named += hits[i].cell.x == shape->cell.x && hits[i].cell.y == shape->cell.y;
        assert_int_equal(named, 1);
    }
}

static void queries_agree_with_brute_force(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    const tl_placement placed = {
        .x = -90, .y = 33, .scale_x = 1.5, .scale_y = 0.75, .rotation = 25, .y_up = true};
    for (int i = 0; i < GRIDS * 2; i++) {
        tl_level *level =
            compile_text(random_map(&seed, grids[i / 2], i / 2 == ODD_DIAMONDS ? 0 : 2, COLLIDES));
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        assert_true(tl_fill(level, 1, (tl_rect){0, -5, 30, 10}, 0));
        if (i % 2) {
            tl_place(level, &placed);
            assert_true(tl_set_layer_offset(level, 1, (tl_point){7, -2.5}));
        }
        solids truth = solids_of_tiles(level);
        int stopped = 0;
        for (int j = 0; j < 400; j++) {
            const tl_point from = random_point(&seed, level), to = random_point(&seed, level);
            const double width = j % 2 ? random_between(&seed, 1, 20) : 0;
            const double height = j % 2 ? random_between(&seed, 1, 20) : 0, part = j % 3 ? 1 : 0.05;
            const tl_box box = {from.x, from.y, from.x + width, from.y + height};
            stopped += check_sweep(colliders, &truth, box,
                                   (tl_point){(to.x - from.x) * part, (to.y - from.y) * part});
            if (j % 2)
                check_overlap(colliders, &truth, box);
        }
        assert_true(stopped > 40);
        free_solids(&truth);
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

static void check_finite(tl_hit hit) {
    assert_true(hit.time >= 0 && hit.time <= 1);
    assert_true(
        isfinite(hit.position.x + hit.position.y + hit.normal.x + hit.normal.y + hit.depth));
}

static void any_numbers_give_finite_results(void **state) {
    (void)state;
    static const double values[] = {0, 24, 40, -1e308, 1e308, -INFINITY, INFINITY, NAN};
    tl_level *level = compile_rows(COLLIDES, "#....\n#.../\n#####\n");
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    uint64_t seed = first_seed();
    for (int i = 0; i < 4000; i++) {
        double n[6];
        for (int j = 0; j < 6; j++)
            n[j] = values[random_below(&seed, j < 4 && i % 2 ? 3 : 8)];
        const tl_box box = {n[0], n[1], n[2], n[3]};
        const tl_point from = {n[0], n[1]}, motion = {n[4], n[5]};
        tl_hit first;
        check_finite(tl_solid_at(colliders, from, NULL));
        check_finite(tl_cast_ray(colliders, from, motion, NULL));
        check_finite(tl_sweep_box(colliders, box, motion, NULL));
        if (tl_overlap_box(colliders, box, NULL, &first, 1))
            check_finite(first);
        const tl_slide slide = tl_slide_box(colliders, box, motion, NULL);
        assert_true(isfinite(slide.motion.x + slide.motion.y));
    }
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static void endless_ways_end_at_the_first_solid(void **state) {
    (void)state;
    tl_level *level = compile_rows(COLLIDES, "#....\n#....\n#####\n");
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    const tl_box box = {40, 4, 48, 12}, everywhere = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    const tl_point ways[] = {{-INFINITY, INFINITY}, {-1e308, 1e308}, {-1e9, 1e9}};
    for (size_t i = 0; i < sizeof ways / sizeof ways[0]; i++) {
        const tl_slide slide = tl_slide_box(colliders, box, ways[i], NULL);
        assert_near(slide.motion.x, -24, 1e-4);
        assert_near(slide.motion.y, 20, 1e-4);
    }
    assert_near(tl_slide_box(colliders, box, (tl_point){NAN, INFINITY}, NULL).motion.y, 20, 1e-4);
    assert_near(tl_sweep_box(colliders, box, (tl_point){0, 1e300}, NULL).time * 1e300, 20, 1e-4);
    assert_near(tl_cast_ray(colliders, (tl_point){40, -INFINITY}, (tl_point){40, INFINITY}, NULL)
                    .position.y,
                32, 1e-4);
    assert_int_equal(tl_overlap_box(colliders, everywhere, NULL, NULL, 0), 7);
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static void an_image_of_a_base_keeps_its_rule(void **state) {
    (void)state;
    put_sheet("ghost.png", 16, 16, 1, 1);
    put_sheet("ledge.png", 16, 16, 1, 1);
    put_text("over.tmx",
             solid_map(SQUARE_GRID, solid_layer(COLLIDES, (tl_rect){0, 0, 1, 1}, &(uint32_t){0})));
    assert_int_equal(run("tiledc ghost.png ledge.png --set tileset:ghost.png:solid=false "
                         "--set tileset:ledge.png:one_way=true -o base.bin && tiledc over.tmx "
                         "--base base.bin -o over.bin")
                         .status,
                     0);
    tl_file *base = tl_file_open(&(tl_file_desc){.path = scratch("base.bin")}, NULL);
    tl_level *level = tl_open_over(scratch("over.bin"), base, NULL);
    assert_true(tl_set_gid(level, 1, 0, 0, tl_image_gid(level, "ghost", 0)));
    assert_true(tl_set_gid(level, 1, 1, 0, tl_image_gid(level, "ledge", 0)));
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    assert_int_equal(tl_solid_at(colliders, (tl_point){8, 8}, NULL).layer, 0);
    assert_true(tl_solid_at(colliders, (tl_point){24, 8}, NULL).one_way);
    tl_colliders_destroy(colliders);
    tl_close(level);
    tl_file_close(base);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_agree_with_brute_force),
        cmocka_unit_test(any_numbers_give_finite_results),
        cmocka_unit_test(endless_ways_end_at_the_first_solid),
        cmocka_unit_test(an_image_of_a_base_keeps_its_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
