/* Files of each released format version must open, whole, for ever. Never write them again. */
#include "support/testing.h"

#include "level/internal.h"
#include "tiledc/edit.h"

static int copy_files(void **state) {
    (void)state;
    return run("cp \"$ROOT\"/tests/frozen/* .").status;
}

static tl_file *open_frozen(void) {
    tl_file *file = tl_file_open(&(tl_file_desc){.path = scratch("version-1.bin")}, NULL);
    assert_non_null(file);
    return file;
}

static void the_level_uses_every_section(void **state) {
    (void)state;
    tl_file *file = open_frozen();
    for (size_t id = 0; id < TL_I_SECTION_COUNT; id++)
        assert_int_not_equal(file->sections[id].count, 0);
    tl_file_close(file);
}

static void the_level_gives_its_dumps(void **state) {
    (void)state;
    const outcome dumps = run("for map in map hexes diamonds room_1_2; do "
                              "for dump in json colliders terrain; do "
                              "tiledc --dump=$dump --map $map version-1.bin; done; done");
    assert_string_equal(dumps.out, get_bytes("version-1.txt", NULL));
}

static void the_level_gives_its_picture(void **state) {
    (void)state;
    assert_int_equal(
        run("tiledview version-1.bin --map map --png now.png --time 120 --zoom 2").status, 0);
    int width, height, now_width, now_height;
    const uint8_t *then = get_png("version-1.png", &width, &height);
    const uint8_t *now = get_png("now.png", &now_width, &now_height);
    assert_true(width == now_width && height == now_height);
    for (int i = 0; i < width * height * 4; i++) { /* drivers round blending differently */
        const int alpha = i | 3;
        assert_near(now[i] * (i == alpha ? 1 : now[alpha] / 255.0),
                    then[i] * (i == alpha ? 1 : then[alpha] / 255.0), 2);
    }
}

static void the_save_gives_its_edits(void **state) {
    (void)state;
    tl_file *file = open_frozen();
    tl_level *level = tl_level_open(file, "map", NULL);
    size_t size;
    const char *save = get_bytes("version-1.save", &size);
    assert_true(tl_load_edits(level, save, size, NULL, NULL));
    const tl_layer ground = tl_layer_named(level, "ground"),
                   added = tl_layer_named(level, "rubble");
    assert_int_equal(tl_gid_at(level, ground, 0, 2), 0);
    assert_int_equal(tl_gid_at(level, ground, 1, 2), 9);
    for (int32_t x = -21; x <= 2; x++)
        assert_int_equal(tl_gid_at(level, ground, x, 0),
                         x > -21 && x < 2 ? 5 | TL_FLIP_VERTICAL : 0);
    assert_true(tl_layer_get(level, added).y_sort);
    assert_int_equal(tl_gid_at(level, added, 3, 0), 20);
    assert_int_equal(tl_gid_at(level, added, 30000, -30000), 7);
    assert_false(tl_layer_get(level, tl_layer_named(level, "sky")).own.visible);
    assert_true(tl_layer_get(level, tl_layer_named(level, "front")).own.opacity == 0.5f);
    assert_int_equal(tl_layer_get(level, ground).own.tint.b, 64);
    assert_true(tl_layer_get(level, tl_layer_named(level, "glow")).own.offset.y == -1);
    assert_false(tl_object_with_id(level, 2).visible);
    tl_close(level);
    tl_file_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_level_uses_every_section),
        cmocka_unit_test(the_level_gives_its_dumps),
        cmocka_unit_test(the_level_gives_its_picture),
        cmocka_unit_test(the_save_gives_its_edits),
    };
    return cmocka_run_group_tests_name("frozen", tests, copy_files, NULL);
}
