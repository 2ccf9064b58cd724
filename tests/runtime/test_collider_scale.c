/* Colliders that are many or large: forests of round tiles, and polygons of thousands of points. */
#include "support/random_solids.h"

#include "tiledc/objects.h"

#include "format/records.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Forests ---- */

enum { SIDE = 128 };

static size_t size_of_forest(const char *shape, uint32_t *trees) {
    static uint32_t gids[SIDE * SIDE];
    uint64_t seed = 4;
    *trees = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        gids[i] = random_below(&seed, 10) == 0;
        *trees += gids[i];
    }
    put_sheet("trees.png", 16, 16, 1, 1);
    put_text("forest.tmx",
             text("<map " SQUARE_GRID " width='30' height='21' infinite='1'>"
                  "<tileset firstgid='1' name='trees' tilewidth='16' tileheight='16'>"
                  "<image source='trees.png'/><tile id='0'><objectgroup><object %s><ellipse/>"
                  "</object></objectgroup></tile></tileset>%s</map>",
                  shape,
                  solid_layer(COLLIDES "<property name='occluder' value='true'/>",
                              (tl_rect){0, 0, SIDE, SIDE}, gids)));
    size_t size;
    assert_int_equal(run("tiledc forest.tmx -o forest.bin").status, 0);
    get_bytes("forest.bin", &size);
    return size;
}

static uint32_t count_shapes(const tl_colliders *colliders, uint32_t kinds) {
    uint32_t count = 0;
    for (tl_collider_walk walk = tl_walk_colliders(colliders, 0, kinds, NULL);
         tl_next_collider(&walk);)
        count++;
    return count;
}

static void a_round_tile_costs_a_few_bytes_a_cell(void **state) {
    (void)state;
    static const char *const shapes[] = {"x='2' y='2' width='12' height='12'",
                                         "x='0' y='0' width='16' height='16'"};
    for (size_t i = 0; i < 2; i++) {
        uint32_t trees;
        const size_t size = size_of_forest(shapes[i], &trees);
        assert_in_range(size, 1, 16 * trees);
        tl_level *level = tl_open(scratch("forest.bin"), NULL);
        tl_colliders *colliders = tl_colliders_create(level, NULL);
        assert_int_equal(count_shapes(colliders, TL_COLLIDER_OUTLINE), trees);
        assert_int_equal(count_shapes(colliders, TL_COLLIDER_OCCLUDER), trees);
        tl_colliders_destroy(colliders);
        tl_close(level);
    }
}

/* The compiler shares the outlines of clumps, and a rebuild does not. They are the same shapes. */
static void a_rebuilt_forest_reports_only_what_changed(void **state) {
    (void)state;
    uint32_t trees;
    const size_t size = size_of_forest("x='-4' y='-4' width='24' height='24'", &trees);
    assert_in_range(size, 1, 120 * trees);
    tl_level *level = tl_open(scratch("forest.bin"), NULL);
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    tl_rebuilt rebuilt;
    assert_true(tl_set_gid(level, 1, 40, 40, !tl_gid_at(level, 1, 40, 40)));
    assert_true(tl_set_gid(level, 1, 35, 48, !tl_gid_at(level, 1, 35, 48)));
    assert_true(tl_colliders_update(colliders, &rebuilt, NULL));
    assert_int_equal(rebuilt.count, 1);
    tl_colliders_destroy(colliders);
    tl_close(level);
}

/* ---- Large polygons ---- */

enum { CORNERS = 1500 };

typedef enum figure { COAST, STAR, GRID_WALK, SCRIBBLE, FIGURES } figure;

static void draw_figure(figure kind, uint64_t *seed, tl_point *points) {
    tl_point at = {400, 400};
    for (int i = 0; i < CORNERS; i++) {
        const double angle = 2 * M_PI * i / CORNERS;
        const double radius =
            kind == STAR ? random_between(seed, 250, 390) : 300 + 60 * sin(angle * 17);
        if (kind == GRID_WALK) { /* full of repeated points and edges that lie on one another */
            at.x = fmin(fmax(at.x + 24 * ((double)random_below(seed, 3) - 1), 16), 784);
            at.y = fmin(fmax(at.y + 24 * ((double)random_below(seed, 3) - 1), 16), 784);
        } else {
            at = (tl_point){round(400 + radius * cos(angle)), round(400 + radius * sin(angle))};
        }
        if (kind == SCRIBBLE) {
            at.x += random_below(seed, 30);
            at.y += random_below(seed, 30);
        }
        points[i] = at;
    }
}

static bool is_near_outline(const solid *shape, tl_point point) {
    for (uint32_t i = 0, j = shape->count - 1; i < shape->count; j = i++) {
        const tl_point a = shape->points[j], b = shape->points[i];
        const double x = b.x - a.x, y = b.y - a.y;
        const double along = ((point.x - a.x) * x + (point.y - a.y) * y) / (x * x + y * y + 1e-9);
        const double part = fmin(fmax(along, 0), 1);
        const double across = a.x + x * part - point.x, down = a.y + y * part - point.y;
        if (across * across + down * down < 0.4 * 0.4)
            return true;
    }
    return false;
}

static void check_figure(figure kind, uint64_t *seed) {
    static tl_point points[CORNERS];
    static char list[CORNERS * 12];
    tl_point bar_points[] = {{3, 380}, {797, 380}, {797, 411}, {3, 411}};
    const tl_box page = {0, 0, 900, 900};
    const solid shape = {.points = points, .count = CORNERS, .bounds = page};
    const solid bar = {.points = bar_points, .count = 4, .bounds = page};
    draw_figure(kind, seed, points);
    for (int i = 0, length = 0; i < CORNERS; i++)
        length += sprintf(list + length, " %.0f,%.0f", points[i].x, points[i].y);
    tl_level *level = compile_text(solid_map(
        SQUARE_GRID, text("<objectgroup id='1'><properties>" COLLIDES "</properties>"
                          "<object id='1'><polygon points='%s'/></object>"
                          "<object id='2' x='3' y='380' width='794' height='31'/></objectgroup>",
                          list + 1)));
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    /* In the last round the figure has been moved, by too little to matter here. */
    for (int round = 0; round < 3; round++) {
        const bool with_bar = round == 0;
        solids outlines = joined_outlines(colliders, 1, TL_COLLIDER_OUTLINE);
        if (kind == COAST && !with_bar)
            assert_int_equal(outlines.count, 1);
        for (int i = 0; i < 1000; i++) {
            const double x = random_between(seed, 0, 800);
            const tl_point point = {x, random_between(seed, 0, 800)};
            if (is_near_outline(&shape, point) || is_near_outline(&bar, point))
                continue;
            const bool inside = winding_at(&shape, point) || (with_bar && winding_at(&bar, point));
            int winding = 0;
            for (size_t j = 0; j < outlines.count; j++)
                winding += winding_at(&outlines.items[j], point);
            assert_int_equal(tl_solid_at(colliders, point, NULL).layer, inside);
            assert_int_equal(winding, inside);
        }
        free_solids(&outlines);
        assert_true(round ? tl_move_object(level, 1, (tl_point){0.03, 0.05})
                          : tl_set_object_visible(level, 2, false));
        assert_true(tl_colliders_update(colliders, NULL, NULL));
    }
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static void a_large_polygon_is_solid_wherever_it_winds(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    for (int kind = 0; kind < FIGURES; kind++)
        check_figure((figure)kind, &seed);
}

static bool has_required_section(const char *tag) {
    const char *bytes = get_bytes("sections.bin", NULL);
    tl_header_record header;
    memcpy(&header, bytes, sizeof header);
    for (uint32_t i = 0; i < header.section_count; i++) {
        tl_section_record section;
        memcpy(&section, bytes + sizeof header + i * sizeof section, sizeof section);
        if (memcmp(section.tag, tag, 4) == 0)
            return section.flags & TL_SECTION_REQUIRED;
    }
    return false;
}

/* A runtime that passed over them would give wrong shapes. */
static void patterns_and_object_regions_are_required_sections(void **state) {
    (void)state;
    const uint32_t ball = GID_BALL;
    put_text("sections.tmx",
             solid_map(SQUARE_GRID, text("%s<objectgroup id='2' name='walls'><object id='1' "
                                         "width='9' height='9'/></objectgroup>",
                                         solid_layer("", (tl_rect){0, 0, 1, 1}, &ball))));
    assert_int_equal(
        run("tiledc sections.tmx --set layer:ground:collision=true -o sections.bin").status, 0);
    assert_true(has_required_section("CPAT") && !has_required_section("COBJ"));
    assert_int_equal(
        run("tiledc sections.tmx --set layer:walls:collision=true -o sections.bin").status, 0);
    assert_true(has_required_section("COBJ") && !has_required_section("CPAT"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_tile_costs_a_few_bytes_a_cell),
        cmocka_unit_test(a_rebuilt_forest_reports_only_what_changed),
        cmocka_unit_test(a_large_polygon_is_solid_wherever_it_winds),
        cmocka_unit_test(patterns_and_object_regions_are_required_sections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
