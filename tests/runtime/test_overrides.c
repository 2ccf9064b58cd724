/* A view's overrides of offset and tint, which change the picture and not the level. */
#include "support/sources.h"

#include "tiledc/draw.h"

#define ONE_TILE XML_LAYER("<data encoding='csv'>0,1,0,0,0,0</data>")

static void keep_quad(const tl_quad *quad, void *last) {
    *(tl_quad *)last = *quad;
}

static void an_offset_and_a_tint_reach_a_groups_members(void **state) {
    (void)state;
    tl_level *level = compile_source(
        XML_MAP(XML_SHEET("") "<group offsetx='3' tintcolor='#00ff00'>" ONE_TILE "</group>"));
    tl_view view = tl_make_view(0, 0, 200, 200, 2);
    tl_quad plain = {0}, shaken = {0};
    tl_draw(level, &view, keep_quad, &plain);
    assert_near(plain.corners[0].x, 100 + 2 * (8 + 3), 0);

    const tl_override shake = {.layer = 1,
                               .fields = TL_OVERRIDE_OFFSET | TL_OVERRIDE_TINT,
                               .offset = {23, -10},
                               .tint = {255, 0, 0, 255}};
    view.overrides = &shake;
    view.override_count = 1;
    tl_draw(level, &view, keep_quad, &shaken);
    assert_near(shaken.corners[0].x, plain.corners[0].x + 40, 0);
    assert_near(shaken.corners[0].y, plain.corners[0].y - 20, 0);
    assert_true(shaken.color.r == 255 && shaken.color.g == 0);

    const tl_point on_tile = {shaken.corners[0].x + 1, shaken.corners[0].y + 1};
    const tl_cell picked = tl_pick(level, &view, 2, on_tile);
    assert_true(picked.x == 1 && picked.y == 0);
    assert_int_equal(tl_revision(level), 0);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_offset_and_a_tint_reach_a_groups_members),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
