/* The draw list. */
#include "support/testing.h"

#include "tiledc/draw.h"

#include <math.h>
#include <stdio.h>

enum { MOST_QUADS = 20000, SIDE = 40 };

typedef struct list {
    size_t count;
    tl_quad quads[MOST_QUADS];
} list;

static list drawn, whole;

static void collect(const tl_quad *quad, void *user) {
    list *into = user;
    assert_true(into->count < MOST_QUADS);
    into->quads[into->count++] = *quad;
}

static size_t draw(list *into, const tl_level *level, tl_view view) {
    into->count = 0;
    tl_draw(level, &view, collect, into);
    return into->count;
}

static tl_box box_of(const tl_quad *quad) {
    tl_box box = {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < 4; i++) {
        const double x = quad->corners[i].x, y = quad->corners[i].y;
        box =
            (tl_box){fmin(box.left, x), fmin(box.top, y), fmax(box.right, x), fmax(box.bottom, y)};
    }
    return box;
}

static bool overlap(tl_box a, tl_box b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

#define TALL_TILES                                                                                 \
    "<tileset firstgid='1' name='tall' tilewidth='24' tileheight='40'>"                            \
    "<tileoffset x='-3' y='5'/><image source='tall.png'/></tileset>"

static int make_sheets(void **state) {
    (void)state;
    put_sheet("tall.png", 24, 40, 2, 2);
    put_sheet("dot.png", 1, 1, 3, 2);
    return 0;
}

/* Tall tiles around cell (0, 0), with holes and a missing chunk. */
static tl_level *patchy_level(const char *grid, uint64_t *seed, size_t *count) {
    const char *cells = "";
    *count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const bool gap = i % SIDE >= 20 && i % SIDE < 36 && i / SIDE >= 4 && i / SIDE < 20;
        const uint32_t gid = gap ? 0 : random_below(seed, 5);
        *count += gid != 0;
        cells = text(i ? "%s,%u" : "%s%u", cells, gid);
    }
    return compile_text(text("<map %s width='9' height='9' tilewidth='16' tileheight='12' "
                             "infinite='1'>" TALL_TILES "<layer width='9' height='9'><data "
                             "encoding='csv'><chunk x='-20' y='-20' width='40' height='40'>%s"
                             "</chunk></data></layer></map>",
                             grid, cells));
}

static const struct {
    const char *grid;
    int down, right; /* which way the order runs on the screen */
} orders[] = {
    {"orientation='orthogonal'", 1, 1},
    {"orientation='orthogonal' renderorder='right-up'", -1, 1},
    {"orientation='orthogonal' renderorder='left-down'", 1, -1},
    {"orientation='oblique' skewx='5' renderorder='left-up'", -1, -1},
    {"orientation='isometric' renderorder='left-up'", 1, 1},
    {"orientation='staggered' staggeraxis='x' staggerindex='even'", 1, 1},
    {"orientation='staggered' staggeraxis='y' staggerindex='odd'", 1, 1},
    {"orientation='hexagonal' hexsidelength='8' staggeraxis='x' staggerindex='odd'", 1, 1},
};

static const tl_view everything = {.width = 4000, .height = 4000};

static void cells_come_in_order_across_chunks(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0, count; i < sizeof orders / sizeof *orders; i++) {
        tl_level *level = patchy_level(orders[i].grid, &seed, &count);
        assert_int_equal(draw(&drawn, level, everything), count);
        for (size_t j = 1; j < count; j++) {
            const tl_vertex a = drawn.quads[j - 1].corners[0], b = drawn.quads[j].corners[0];
            assert_true(a.y == b.y ? (b.x - a.x) * (float)orders[i].right > 0
                                   : (b.y - a.y) * (float)orders[i].down > 0);
        }
        tl_close(level);
    }
}

/* A small view must list exactly those quads of the whole that reach it, in the same order. */
static void check_culling(const tl_level *level, uint64_t *seed, uint32_t range) {
    draw(&whole, level, everything);
    for (int round = 0; round < 40; round++) {
        const double x = random_below(seed, 2 * range) - (double)range;
        const double y = random_below(seed, 2 * range) - (double)range;
        draw(&drawn, level, (tl_view){.x = x, .y = y, .width = 90, .height = 60});
        const tl_box window = {2000 + x - 45, 2000 + y - 30, 2000 + x + 45, 2000 + y + 30};
        size_t next = 0;
        for (size_t i = 0; i < whole.count; i++) {
            if (!overlap(box_of(&whole.quads[i]), window))
                continue;
            assert_true(next < drawn.count);
            const tl_vertex corner = drawn.quads[next++].corners[0];
            assert_near(corner.x + window.left, whole.quads[i].corners[0].x, 1e-3);
            assert_near(corner.y + window.top, whole.quads[i].corners[0].y, 1e-3);
        }
        assert_int_equal(next, drawn.count);
    }
}

static void culling_allows_for_overhang(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t i = 0, count; i < sizeof orders / sizeof *orders; i++) {
        tl_level *level = patchy_level(orders[i].grid, &seed, &count);
        check_culling(level, &seed, 330);
        tl_close(level);
    }
}

static void overlapping_objects_keep_their_order(void **state) {
    (void)state;
    uint64_t seed = 3;
    FILE *file = fopen(scratch("objects.tmx"), "w");
    assert_non_null(file);
    (void)fputs("<map orientation='orthogonal' width='1' height='1' tilewidth='8' "
                "tileheight='8'>" TALL_TILES "<objectgroup>",
                file);
    for (int i = 0; i < 1500; i++) {
        const double x = random_between(&seed, -900, 900), y = random_between(&seed, -900, 900);
        (void)fprintf(file, "<object gid='1' x='%.2f' y='%.2f' rotation='%u'/>", x, y,
                      random_below(&seed, 360));
    }
    (void)fputs("</objectgroup></map>", file);
    assert_int_equal(fclose(file), 0);
    tl_level *level = compile("objects.tmx");
    check_culling(level, &seed, 900);
    assert_int_equal(whole.count, 1500);
    for (size_t i = 0; i < whole.count; i++) {
        const tl_box box = box_of(&whole.quads[i]);
        for (size_t j = 0; j < i; j++)
            assert_true(whole.quads[j].depth <= whole.quads[i].depth ||
                        !overlap(box, box_of(&whole.quads[j])));
    }
    tl_close(level);
}

static tl_level *layered_level(void) {
#define CELLS "width='1' height='2'><data encoding='csv'>1,2</data>"
#define SORTED "<properties><property name='y_sort' type='bool' value='true'/></properties>"
    return compile_text(
        "<map orientation='orthogonal' width='1' height='2' tilewidth='8' tileheight='8' "
        "backgroundcolor='#204060'>" TALL_TILES "<layer " CELLS
        "</layer><group opacity='0.5'>" SORTED "<layer offsety='1' " CELLS
        "</layer><objectgroup><object gid='1' y='12'/>"
        "<object gid='1' y='3' visible='0'/></objectgroup></group>"
        "<layer mode='add' " CELLS "</layer><layer visible='0' " CELLS "</layer></map>");
}

static const char *layers_drawn(const tl_level *level, tl_view view) {
    const char *numbers = "";
    view.width = view.height = 200;
    for (size_t i = 0, count = draw(&drawn, level, view); i < count; i++)
        numbers = text("%s%u", numbers, drawn.quads[i].layer);
    return numbers;
}

static void a_view_chooses_layers(void **state) {
    (void)state;
    tl_level *level = layered_level();
    assert_string_equal(layers_drawn(level, (tl_view){0}), "1133455");
    assert_true(drawn.quads[0].opaque && !drawn.quads[2].opaque && !drawn.quads[5].opaque);
    assert_int_equal(drawn.quads[2].color.a, 128);
    assert_int_equal(drawn.quads[5].blend, TL_BLEND_ADD);
    assert_string_equal(layers_drawn(level, (tl_view){.first_layer = 2, .last_layer = 2}), "334");
    assert_string_equal(layers_drawn(level, (tl_view){.first_layer = 4}), "455");
    assert_string_equal(layers_drawn(level, (tl_view){.pass = TL_PASS_BEHIND}), "11");
    assert_string_equal(layers_drawn(level, (tl_view){.pass = TL_PASS_SORTED}), "334");
    assert_string_equal(layers_drawn(level, (tl_view){.pass = TL_PASS_FRONT}), "55");
    const tl_override overrides[] = {{.layer = 2, .fields = TL_OVERRIDE_OPACITY},
                                     {.layer = 6, .fields = TL_OVERRIDE_VISIBLE, .visible = true}};
    const tl_view changed = {.overrides = overrides, .override_count = 2, .tint = {9, 8, 7, 255}};
    assert_string_equal(layers_drawn(level, changed), "115566");
    assert_int_equal(drawn.quads[0].color.g, 8);

    assert_int_equal(tl_background(level, &(tl_view){.backdrop.g = 1}).g, 0x40);
    assert_int_equal(tl_background(level, &(tl_view){.pass = TL_PASS_BEHIND}).a, 255);
    assert_int_equal(tl_background(level, &(tl_view){.pass = TL_PASS_FRONT}).a, 0);
    assert_int_equal(tl_background(level, &(tl_view){.first_layer = 2}).a, 0);
    tl_close(level);
}

static void sorted_quads_mix_layers_by_depth(void **state) {
    (void)state;
    tl_level *level = layered_level();
    const tl_view view = {.width = 200, .height = 200, .pass = TL_PASS_SORTED};
    assert_int_equal(tl_draw_sorted(level, &view, NULL, 0), 3);
    assert_int_equal(tl_draw_sorted(level, &view, drawn.quads, 3), 3);
    assert_true(drawn.quads[0].depth == 9 && drawn.quads[1].depth == 12 &&
                drawn.quads[2].depth == 17);
    tl_place(level, &(tl_placement){.y = 100, .y_up = true});
    assert_true(tl_depth(level, (tl_point){0, 88}) == 12);
    tl_close(level);

    uint64_t seed = 4;
    size_t count;
    level = patchy_level("orientation='oblique' skewy='5' renderorder='left-up'", &seed, &count);
    assert_int_equal(tl_draw_sorted(level, &everything, drawn.quads, MOST_QUADS), count);
    for (const tl_quad *quad = drawn.quads + 1; quad < drawn.quads + count; quad++)
        assert_true(quad[-1].depth < quad->depth ||
                    (quad[-1].depth == quad->depth && quad[-1].order < quad->order));
    tl_close(level);
}

static void any_tile_can_be_drawn_anywhere(void **state) {
    (void)state;
    tl_level *level = layered_level();
    const tl_view view = {.width = 200, .height = 200};
    const tl_sprite sprite = {.gid = 4 | TL_FLIP_HORIZONTAL,
                              .x = 10,
                              .y = 20,
                              .width = 48,
                              .anchor = TL_ALIGN_CENTER,
                              .tint = {1, 2, 3, 4}};
    drawn.count = 0;
    tl_draw_sprite(level, &view, &sprite, collect, &drawn);
    tl_draw_sprite(level, &view, &(tl_sprite){.gid = 99}, collect, &drawn);
    tl_draw_sprite(level, &view, &(tl_sprite){.gid = 1, .x = 500}, collect, &drawn);
    assert_int_equal(drawn.count, 1);
    assert_true(drawn.quads[0].corners[0].x == 110 + 24 - 6 && drawn.quads[0].corners[0].y == 105);
    assert_int_equal(drawn.quads[0].color.a, 4);
    tl_close(level);
}

static void a_repeating_image_covers_any_view(void **state) {
    (void)state;
    tl_level *level = compile_text(
        "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"
        "<imagelayer repeatx='1' repeaty='1' offsetx='0.5'><image "
        "source='dot.png'/></imagelayer></map>");
    assert_int_equal(tl_background(level, &(tl_view){0}).a, 0);
    assert_int_equal(tl_background(level, &(tl_view){.backdrop.a = 255}).a, 255);
    static const double zooms[] = {3, 1, 0.01, 1e-9};
    for (size_t i = 0; i < sizeof zooms / sizeof *zooms; i++) {
        draw(&drawn, level,
             (tl_view){.x = -1e6, .y = 77, .width = 90, .height = 50, .zoom = zooms[i]});
        double area = 0;
        for (size_t j = 0; j < drawn.count; j++) {
            const tl_box box = box_of(&drawn.quads[j]);
            area += (fmin(box.right, 90) - fmax(box.left, 0)) *
                    (fmin(box.bottom, 50) - fmax(box.top, 0));
        }
        assert_near(area, 90 * 50, 0.01);
    }
    tl_close(level);
}

static void far_apart_chunks_cost_no_more_than_near_ones(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        tl_level *level = compile_text(text(
            "<map %s width='9' height='9' tilewidth='16' tileheight='12' infinite='1'>" TALL_TILES
            "<layer width='9' height='9'><data encoding='csv'>"
            "<chunk x='-500000000' y='-400000000' width='1' height='1'>1</chunk>"
            "<chunk x='500000000' y='400000000' width='1' height='1'>2</chunk>"
            "</data></layer></map>",
            orders[i].grid));
        assert_int_equal(draw(&drawn, level, (tl_view){.width = 99, .height = 99, .zoom = 1e-12}),
                         2);
        tl_close(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_come_in_order_across_chunks),
        cmocka_unit_test(culling_allows_for_overhang),
        cmocka_unit_test(overlapping_objects_keep_their_order),
        cmocka_unit_test(a_view_chooses_layers),
        cmocka_unit_test(sorted_quads_mix_layers_by_depth),
        cmocka_unit_test(any_tile_can_be_drawn_anywhere),
        cmocka_unit_test(a_repeating_image_covers_any_view),
        cmocka_unit_test(far_apart_chunks_cost_no_more_than_near_ones),
    };
    return cmocka_run_group_tests_name("draw", tests, make_sheets, NULL);
}
