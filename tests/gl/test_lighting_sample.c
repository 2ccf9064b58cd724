/* The lighting sample's picture: shadows from occluders, and normals that follow a tile's flips. */
#include "support/testing.h"

#include <stb_image.h>

enum { CELL = 64 }; /* on the screen. The light is at the corner of cell (10, 6). */

static uint8_t *pixels;
static int width;

static int draw_picture(void **state) {
    (void)state;
    const outcome done = run("L=\"$TILEDC_BUILD/samples/light\"; SDL_VIDEODRIVER=offscreen "
                             "ASAN_OPTIONS=detect_leaks=0 \"$L/light\" \"$L/crypt.bin\" lit.bmp");
    int height, channels;
    pixels = stbi_load(scratch("lit.bmp"), &width, &height, &channels, 4);
    return done.status || !pixels;
}

static int free_picture(void **state) {
    (void)state;
    stbi_image_free(pixels);
    return 0;
}

/* The mean red of the 8 by 8 pixels around a point, given in cells. */
static int brightness(double column, double row) {
    int sum = 0;
    for (int y = -4; y < 4; y++)
        for (int x = -4; x < 4; x++)
            sum += pixels[(size_t)(((int)(row * CELL) + y) * width + (int)(column * CELL) + x) * 4];
    return sum / 64;
}

static void a_wall_throws_a_shadow(void **state) {
    (void)state;
    const int behind_wall = brightness(10, 1.5), open_floor = brightness(14.5, 6.2);
    assert_true(open_floor > 3 * behind_wall);
    assert_true(brightness(10, 2.5) > 3 * behind_wall); /* the wall's own top */
}

/* The ball at (6, 4) is mirrored, and that at (6, 7) is not. Both have the light on their right. */
static void the_side_that_faces_the_light_is_lit_however_a_tile_is_flipped(void **state) {
    (void)state;
    assert_true(brightness(6.75, 4.5) > 2 * brightness(6.25, 4.5));
    assert_true(brightness(6.75, 7.5) > 2 * brightness(6.25, 7.5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_throws_a_shadow),
        cmocka_unit_test(the_side_that_faces_the_light_is_lit_however_a_tile_is_flipped),
    };
    return cmocka_run_group_tests(tests, draw_picture, free_picture);
}
