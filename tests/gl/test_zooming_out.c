/* Below full size, the picture is the full one scaled down. */
#include "random_scenes.h"

#include <stdlib.h>

enum { SIDE = 256 }; /* of the full picture */

/* The mean difference of a channel from the full picture under a box filter. */
static double error_against_box_filter(tl_gl *gl, const tl_level *level, const tl_view *full_view,
                                       int shrink) {
    tl_view view = *full_view;
    view.width = view.height = SIDE / shrink;
    view.zoom = 1.0 / shrink;
    picture full = render_with(quads_backend(), level, full_view);
    picture small = render_with(gl, level, &view);
    double error = 0;
    for (int i = 0; i < view.width * view.height * 4; i++) {
        const int channel = i % 4, left = i / 4 % view.width * shrink;
        const int top = i / 4 / view.width * shrink;
        double sum = 0;
        for (int j = 0; j < shrink * shrink; j++) {
            const tl_color *pixel = &full.pixels[(top + j / shrink) * SIDE + left + j % shrink];
            sum += ((const uint8_t *)pixel)[channel];
        }
        error += fabs(sum / (shrink * shrink) - ((const uint8_t *)small.pixels)[i]);
    }
    free_picture(&full);
    free_picture(&small);
    return error / (view.width * view.height * 4);
}

static void assert_scaled_down(tl_gl *gl, const tl_level *level, const tl_view *view, double most) {
    for (int shrink = 2; shrink <= 4; shrink *= 2) {
        const double error = error_against_box_filter(gl, level, view, shrink);
        if (error > most)
            fail_msg("a mean error of %.2f at 1/%d", error, shrink);
    }
}

/* Layers that share a stack are averaged after they are mixed, so only rounding is left. The
 * tiles are noise, where taking the nearest pixel would be some 50 off. */
static void a_stack_is_exactly_box_filtered_after_any_edits(void **state) {
    uint64_t seed = 1;
    for (int orientation = 0; orientation < ORIENTATIONS; orientation++) {
        tl_level *level = compile_text(
            map_around(orientations[orientation], CELLS, CELLS, TILE,
                       text("%s%s%s%s", scene_tilesets(true), scene_layer(1, TILES, NULL, 2),
                            scene_layer(0.3, TILES + TALL_TILES, "opacity='0.7' offsetx='3'", 4),
                            scene_layer(0.3, TILES, "tintcolor='#ff8040'", 6))));
        const tl_snapshot start = tl_take_snapshot(level);
        for (int frame = 0; frame < 6; frame++) {
            const tl_view view = view_from(12 + frame * 4, 24, SIDE, SIDE, 1);
            assert_scaled_down(*state, level, &view, 0.6);
            const int32_t at = (int32_t)random_below(&seed, 24);
            assert_true(tl_fill(level, 3, (tl_rect){at, at, 9, 9}, 1 + random_below(&seed, 80)));
            tl_advance(level, 0.04);
            if (frame == 3)
                assert_true(tl_restore_snapshot(level, start));
        }
        tl_close(level);
    }
}

/* What a backend that has kept nothing draws is right by the test above. */
static void kept_sectors_equal_fresh_ones_after_any_changes(void **state) {
    uint64_t seed = 3 + (uint64_t)current_api();
    tl_gl *fresh = tl_gl_create(load_gl, NULL);
    for (int orientation = 0; orientation < ORIENTATIONS; orientation++) {
        tl_level *level = compile_random_scene(orientation, &seed);
        tl_snapshot snapshot = tl_take_snapshot(level);
        tl_view view = {.x = 190, .y = 190, .width = 120, .height = 90, .override_count = 1};
        for (int frame = 0; frame < 24; frame++) {
            const tl_override override = random_override(&seed);
            view.overrides = &override;
            if (frame % 6 == 0) {
                view.zoom = exp(random_between(&seed, log(0.05), 0));
                view.rotation = frame % 12 ? 0 : 25;
            }
            change_scene(level, &snapshot, &seed);
            tl_gl_release(fresh, level);
            picture got = render_with(*state, level, &view),
                    wanted = render_with(fresh, level, &view);
            assert_int_equal(count_differences(&got, &wanted, 1), 0);
            free_picture(&got);
            free_picture(&wanted);
        }
        tl_close(level);
    }
    tl_gl_destroy(fresh);
}

/* Over a plain background, averaging before mixing loses nothing. */
static void faded_and_blended_layers_and_objects_are_filtered_too(void **state) {
    const char *objects = "";
    for (int i = 0; i < 64; i++)
        objects = text("%s<object gid='%d' x='%d' y='%d'/>", objects, 1 + i, i % 8 * 32,
                       i / 8 * 32 + TILE);
    const char *const layers[] = {scene_layer(1, TILES, NULL, 2),
                                  scene_layer(1, TILES, "mode='multiply'", 2),
                                  scene_layer(1, TILES + TALL_TILES, NULL, 2),
                                  text("<objectgroup>%s</objectgroup>", objects)};
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        tl_level *level =
            compile_text(map_around(ORTHOGONAL " backgroundcolor='#c0a080'", CELLS, CELLS, TILE,
                                    text("%s%s", scene_tilesets(true), layers[i])));
        tl_view view = view_from(0, 0, SIDE, SIDE, 1);
        view.tint = (tl_color){255, 220, 255, 200};
        assert_scaled_down(*state, level, &view, 0.8);
        tl_close(level);
    }
}

static tl_level *compile_plain_ground(const char *orientation, int cells, const char *image) {
    return compile_text(
        text("<map %s width='%d' height='%d' tilewidth='16' tileheight='8'><tileset firstgid='1' "
             "tilewidth='16' tileheight='8'><image source='%s'/></tileset>%s</map>",
             orientation, cells, cells, image,
             scatter_layer(&(scatter){{0, 0, cells, cells}, 1, 1, 1, .seed = 1})));
}

static void assert_all_white(picture got, const tl_view *view) {
    for (int i = 0; i < got.width * got.height; i++)
        if (color_distance(got.pixels[i], (tl_color){255, 255, 255, 255}) > 1)
            fail_msg("pixel %d at zoom %.17g, turned %g", i, view->zoom, view->rotation);
    free_picture(&got);
}

static tl_view random_small_view(tl_point middle, double least_zoom, uint64_t *seed) {
    tl_view view = {.x = middle.x + random_between(seed, -9, 9), .width = 32, .height = 32};
    view.y = middle.y + random_between(seed, -9, 9);
    view.zoom = exp(random_between(seed, log(least_zoom), 0));
    view.rotation = random_below(seed, 2) ? 0 : random_between(seed, 0, 360);
    return view;
}

/* Each reduced alone, neighbouring diamonds would both be half clear along their edge. */
static void no_seams_between_isometric_tiles(void **state) {
    tl_color diamond[16 * 8] = {{0}};
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 16; x++)
            if (abs(2 * x - 15) + 2 * abs(2 * y - 7) < 16)
                diamond[y * 16 + x] = (tl_color){255, 255, 255, 255};
    put_png("diamond.png", 16, 8, (const uint8_t *)diamond);
    tl_level *level = compile_plain_ground("orientation='isometric'", 256, "diamond.png");
    uint64_t seed = 1;
    for (int i = 0; i < 24; i++) {
        const tl_view view = random_small_view(tl_cell_center(level, 1, 128, 128), 0.03, &seed);
        assert_all_white(render_with(*state, level, &view), &view);
    }
    tl_close(level);
}

static void no_seams_between_the_maps_of_a_world(void **state) {
    enum { MAP_CELLS = 61 }; /* so that a map ends within a texel */
    tl_color white[16 * 8];
    for (int i = 0; i < 16 * 8; i++)
        white[i] = (tl_color){255, 255, 255, 255};
    put_png("white.png", 16, 8, (const uint8_t *)white);
    tl_level *level = compile_plain_ground(ORTHOGONAL, MAP_CELLS, "white.png");
    uint64_t seed = 1;
    for (int i = 0; i < 24; i++) {
        const tl_view view = random_small_view((tl_point){0, 0}, 0.055, &seed);
        begin_picture(view.width, view.height);
        for (int map = 0; map < 4; map++) {
            tl_place(level, &(tl_placement){.x = map % 2 ? -16 * MAP_CELLS : 0,
                                            .y = map / 2 ? -8 * MAP_CELLS : 0});
            assert_true(tl_gl_draw(*state, level, &view));
        }
        assert_all_white(end_picture(), &view);
    }
    tl_close(level);
}

/* Stripes of one pixel would flash between black and white if any one pixel stood for many. */
static void fine_detail_does_not_shimmer(void **state) {
    tl_color stripes[16 * 8];
    for (int i = 0; i < 16 * 8; i++)
        stripes[i] = i % 2 ? (tl_color){255, 255, 255, 255} : (tl_color){0, 0, 0, 255};
    put_png("stripes.png", 16, 8, (const uint8_t *)stripes);
    tl_level *level = compile_plain_ground(ORTHOGONAL, 256, "stripes.png");
    static const double zooms[] = {0.5, 0.37, 0.25, 0.2, 0.125, 0.07};
    for (int i = 0; i < 6 * 8; i++) {
        const tl_view view = tl_make_view(1000 + i % 8 * 0.7, 1000, 32, 32, zooms[i / 8]);
        picture got = render_with(*state, level, &view);
        for (int j = 0; j < 32 * 32; j++)
            assert_near(got.pixels[j].g, 128, 1);
        free_picture(&got);
    }
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_is_exactly_box_filtered_after_any_edits),
        cmocka_unit_test(kept_sectors_equal_fresh_ones_after_any_changes),
        cmocka_unit_test(faded_and_blended_layers_and_objects_are_filtered_too),
        cmocka_unit_test(no_seams_between_isometric_tiles),
        cmocka_unit_test(no_seams_between_the_maps_of_a_world),
        cmocka_unit_test(fine_detail_does_not_shimmer)};
    return run_gl_tests(tests);
}
