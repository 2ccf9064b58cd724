/* The blend modes against QPainter's formulas, which work on premultiplied colours. */
#include "support/gl_calls.h"
#include "support/scenery.h"

#include <math.h>

enum { TILE = 16, SIDE = 64, MODES = 13 };

static const char *const names[MODES] = {
    "normal",      "add",        "multiply",   "screen",     "overlay",    "darken",   "lighten",
    "color-dodge", "color-burn", "hard-light", "soft-light", "difference", "exclusion"};

static double soft_light(double s, double sa, double d, double da) {
    const double m = da > 0 ? d / da : 0;
    if (2 * s < sa)
        return d * (sa + (2 * s - sa) * (1 - m));
    return d * sa + da * (2 * s - sa) * (4 * d <= da ? ((16 * m - 12) * m + 3) * m : sqrt(m) - m);
}

/* The colour where both source and destination are. */
static double overlap(tl_blend mode, double s, double sa, double d, double da) {
    const double light = sa * da - 2 * (da - d) * (sa - s), excess = s * da + d * sa - sa * da;
    switch (mode) {
    case TL_BLEND_MULTIPLY:
        return s * d;
    case TL_BLEND_SCREEN:
        return s * da + d * sa - s * d;
    case TL_BLEND_OVERLAY:
        return 2 * d < da ? 2 * s * d : light;
    case TL_BLEND_DARKEN:
        return fmin(s * da, d * sa);
    case TL_BLEND_LIGHTEN:
        return fmax(s * da, d * sa);
    case TL_BLEND_COLOR_DODGE:
        return excess > 1e-9 ? sa * da : s == sa ? 0 : d * sa / (1 - s / sa);
    case TL_BLEND_COLOR_BURN:
        return excess < -1e-9 ? 0 : s == 0 ? d * sa : sa * excess / s;
    case TL_BLEND_HARD_LIGHT:
        return 2 * s < sa ? 2 * s * d : light;
    case TL_BLEND_SOFT_LIGHT:
        return soft_light(s, sa, d, da);
    case TL_BLEND_DIFFERENCE:
        return fabs(s * da - d * sa);
    case TL_BLEND_EXCLUSION:
        return s * da + d * sa - 2 * s * d;
    default:
        return s * da;
    }
}

static uint8_t channel(tl_blend mode, int source, int source_alpha, int under, int under_alpha,
                       double opacity) {
    const double s = source / 255.0, sa = source_alpha / 255.0, d = under / 255.0,
                 da = under_alpha / 255.0;
    const double full = mode == TL_BLEND_ADD
                            ? fmin(s + d, 1)
                            : overlap(mode, s, sa, d, da) + s * (1 - da) + d * (1 - sa);
    return (uint8_t)lround(255 * (d + (full - d) * opacity));
}

static tl_color blended(tl_blend mode, tl_color s, tl_color d, double opacity) {
    return (tl_color){
        channel(mode, s.r, s.a, d.r, d.a, opacity), channel(mode, s.g, s.a, d.g, d.a, opacity),
        channel(mode, s.b, s.a, d.b, d.a, opacity),
        channel(mode == TL_BLEND_ADD ? mode : TL_BLEND_NORMAL, s.a, s.a, d.a, d.a, opacity)};
}

static void blend_onto(picture *under, const picture *source, tl_blend mode, double opacity) {
    for (int i = 0; i < SIDE * SIDE; i++)
        under->pixels[i] = blended(mode, source->pixels[i], under->pixels[i], opacity);
}

/* Every pairing of black, white, clear and opaque comes up, besides values between. */
static const char *tileset(void) {
    static uint8_t pixels[TILE * TILE * 4 * 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++) {
        const uint32_t kind = random_below(&seed, 4);
        pixels[i] = (uint8_t)(kind < 2 ? kind * 255 : random_below(&seed, 256));
    }
    put_png("tiles.png", TILE * 4, TILE, pixels);
    return "<tileset firstgid='1' tilewidth='16' tileheight='16'><image "
           "source='tiles.png'/></tileset>";
}

static const char *cells(uint64_t seed, const char *attributes) {
    return scatter_layer(&(scatter){{0, 0, 16, 16}, 0.9, 1, 4, true, false, attributes, seed});
}

static picture draw_layers(tl_gl *gl, const tl_level *level, tl_view view, tl_layer first,
                           tl_layer last) {
    view.first_layer = first;
    view.last_layer = last;
    return render_with(gl, level, &view);
}

/* Layer 1 is the destination, 2 the source as it is, and the rest the source in each mode. */
static tl_level *compile_modes(void) {
    const char *body = text("%s%s", tileset(), cells(1, NULL));
    for (int mode = 0; mode < MODES; mode++)
        body = text("%s%s", body, cells(2, text("mode='%s'", names[mode])));
    return compile_text(map_around(ORTHOGONAL, 16, 16, TILE, body));
}

static void check_mode(tl_gl *gl, const tl_level *level, tl_blend mode, uint8_t opacity,
                       int samples) {
    tl_view view = view_from(0, 0, SIDE, SIDE, 1);
    picture wanted = draw_layers(gl, level, view, 1, 1);
    const picture source = draw_layers(gl, level, view, 2, 2);
    blend_onto(&wanted, &source, mode, opacity / 255.0);

    begin_picture_as(SIDE + 7, SIDE + 3, GL_RGBA8, samples);
    view.viewport_x = 7;
    view.viewport_y = 3;
    view.first_layer = view.last_layer = 1;
    assert_true(tl_gl_draw(gl, level, &view));
    view.first_layer = view.last_layer = 2 + mode;
    view.tint = (tl_color){255, 255, 255, opacity};
    assert_true(tl_gl_draw(gl, level, &view));
    const picture got = end_picture();
    for (int i = 0; i < SIDE * SIDE; i++)
        if (color_distance(pixel_at(&got, 7 + i % SIDE, i / SIDE), wanted.pixels[i]) > 2)
            fail_msg("%s at opacity %d with %d samples: pixel %d", names[mode], opacity, samples,
                     i);
}

static void each_mode_follows_its_formula(void **state) {
    tl_level *level = compile_modes();
    for (int mode = 0; mode < MODES; mode++) {
        check_mode(*state, level, (tl_blend)mode, 255, 0);
        check_mode(*state, level, (tl_blend)mode, 150, 0);
        check_mode(quads_backend(), level, (tl_blend)mode, 255, 0);
        check_mode(quads_backend(), level, (tl_blend)mode, 150, 0);
    }
    check_mode(*state, level, TL_BLEND_OVERLAY, 255, 4);
    check_mode(quads_backend(), level, TL_BLEND_OVERLAY, 255, 4);
    tl_close(level);
}

static void overlapping_objects_blend_with_each_other(void **state) {
    enum { OBJECTS = 12 };
    const char *apart = "", *together = "";
    for (int i = 0; i < OBJECTS; i++) {
        const char *object = text("<object gid='%d' x='%d' y='%d' rotation='%d'/>", 1 + i % 4,
                                  8 + i * 23 % 40, 20 + i * 7 % 30, i % 3 * 30);
        apart = text("%s<objectgroup>%s</objectgroup>", apart, object);
        together = text("%s%s", together, object);
    }
    tl_level *level = compile_text(
        map_around(ORTHOGONAL, 4, 4, TILE,
                   text("%s%s<objectgroup mode='difference' draworder='index'>%s</objectgroup>",
                        tileset(), apart, together)));
    const tl_view view = view_from(0, 0, SIDE, SIDE, 1);
    picture wanted = draw_layers(*state, level, view, 1, 1);
    for (tl_layer layer = 2; layer <= OBJECTS; layer++) {
        const picture source = draw_layers(*state, level, view, layer, layer);
        blend_onto(&wanted, &source, TL_BLEND_DIFFERENCE, 1);
    }
    const picture got = draw_layers(*state, level, view, OBJECTS + 1, 0);
    assert_int_equal(count_differences(&got, &wanted, 2), 0);
    tl_close(level);
}

static void neighbouring_tiles_share_one_copy(void **state) {
    (void)state;
    tl_level *level = compile_modes();
    tl_view view = view_from(64, 64, SIDE, SIDE, 1);
    view.rotation = 33;
    const uint64_t before = tl_gl_get_stats(quads_backend()).draw_calls;
    draw_layers(quads_backend(), level, view, 2 + TL_BLEND_MULTIPLY, 2 + TL_BLEND_MULTIPLY);
    assert_int_equal(tl_gl_get_stats(quads_backend()).draw_calls - before, 1);
    tl_close(level);
}

/* The box around a turned view holds tiles that the view itself does not. */
static void a_turned_view_may_just_miss_a_layer(void **state) {
    tl_level *level = compile_modes();
    for (int degrees = 45; degrees < 360; degrees += 90) {
        const tl_view turned = {-40, -40, SIDE, SIDE, .rotation = degrees};
        const picture by_quads = render_with(quads_backend(), level, &turned);
        const picture by_default = render_with(*state, level, &turned);
        assert_int_equal(count_differences(&by_quads, &by_default, 0), 0);
    }
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_mode_follows_its_formula),
                                       cmocka_unit_test(overlapping_objects_blend_with_each_other),
                                       cmocka_unit_test(neighbouring_tiles_share_one_copy),
                                       cmocka_unit_test(a_turned_view_may_just_miss_a_layer)};
    return run_gl_tests(tests);
}
