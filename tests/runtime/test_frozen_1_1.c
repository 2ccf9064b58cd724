/* The frozen files of release 1.1, which hold each section that it added: a level, a file over it,
 * a save and a whole game's save. They must open, whole, for ever. Never write them again. */
#include "support/testing.h"

#include "tiledc/collide.h"
#include "tiledc/draw.h"
#include "tiledc/game.h"
#include "tiledc/objects.h"

#define FROZEN "tests/frozen/version-1.1"

static int copy_saves(void **state) {
    (void)state;
    return run("cp \"$ROOT\"/" FROZEN "*.save .").status;
}

static void keep_quad(const tl_quad *quad, void *kept) {
    *(tl_quad *)kept = *quad;
}

/* Asserts the first texel of a tile or, with a suffix, of its companion. */
static void assert_texel(const tl_level *level, uint32_t gid, const char *suffix, tl_color wanted) {
    static uint32_t memory[TL_UNPACK_BYTES / sizeof(uint32_t)];
    const tl_view view = tl_make_view(0, 0, 64, 64, 1);
    tl_quad quad = {0};
    tl_draw_sprite(level, &view, &(tl_sprite){.gid = gid}, keep_quad, &quad);
    assert_int_equal(quad.width, 8);
    assert_true(
        tl_unpack_companion_block(tl_file_of(level), suffix, quad.block, TL_STRAIGHT, memory));
    const tl_block block = tl_block_at(tl_file_of(level), quad.block);
    assert_memory_equal(&memory[(quad.y - block.y) * block.width + quad.x - block.x], &wanted,
                        sizeof wanted);
}

static void the_level_keeps_its_worlds_ids_and_art(void **state) {
    (void)state;
    tl_level *town = tl_open(FROZEN ".bin", NULL);
    const tl_file *file = tl_file_of(town);
    assert_true(tl_file_verify(file, NULL));
    const tl_world dream = tl_world_named(file, "dream");
    assert_near(tl_map_of(town).world_position.x, 16, 0);
    assert_near(tl_world_map_at(&dream, 0).world_position.x, -64, 0);
    assert_int_equal(tl_map_at(file, 1).world, 0);

    const tl_object twin = tl_object_named(town, "twin");
    assert_int_equal(twin.authored_id, 2);
    assert_string_equal(tl_object_with_id(town, twin.id).name, "twin");
    uint32_t found;
    assert_int_equal(tl_objects_at_point(town, (tl_point){72, 2}, NULL, &found, 1), 1);
    assert_int_equal(found, twin.id);

    assert_texel(town, 3, NULL, (tl_color){120, 100, 20, 255});
    assert_texel(town, 3, "_n", (tl_color){128, 130, 255, 255});
    assert_texel(town, tl_image_gid(town, "hero", 1), NULL, (tl_color){10, 20, 201, 255});
    tl_close(town);
}

static uint32_t count_shapes(const tl_colliders *colliders, tl_layer layer, uint32_t object) {
    uint32_t count = 0;
    tl_collider_walk walk =
        tl_walk_colliders(colliders, layer, TL_COLLIDER_BOX | TL_COLLIDER_POLYGON, NULL);
    while (tl_next_collider(&walk))
        count += walk.collider.object == object;
    return count;
}

static void round_tiles_and_objects_keep_their_colliders(void **state) {
    (void)state;
    tl_level *town = tl_open(FROZEN ".bin", NULL);
    tl_colliders *colliders = tl_colliders_create(town, NULL);
    assert_near(tl_cast_ray(colliders, (tl_point){10, 4}, (tl_point){30, 4}, NULL).position.x, 17,
                0.1);
    assert_int_equal(tl_solid_at(colliders, (tl_point){17.1, 1.1}, NULL).layer, 0);
    assert_int_equal(tl_solid_at(colliders, (tl_point){42, 8}, NULL).object, 1);
    assert_true(count_shapes(colliders, 1, 0) >= 3);
    assert_int_equal(count_shapes(colliders, 2, 1), 1);
    tl_colliders_destroy(colliders);
    tl_close(town);
}

static void the_mod_shows_its_bases_art_and_its_own(void **state) {
    (void)state;
    tl_error error;
    assert_null(tl_open(FROZEN "-mod.bin", &error));
    assert_contains(error.message, "version-1.1.bin");
    tl_level *town = tl_open(FROZEN ".bin", NULL);
    tl_level *cellar = tl_open_over(FROZEN "-mod.bin", tl_file_of(town), NULL);
    tl_close(town);
    assert_texel(cellar, tl_gid_at(cellar, 1, 0, 0), NULL, (tl_color){160, 100, 20, 255});
    assert_texel(cellar, tl_gid_at(cellar, 1, 0, 0), "_n", (tl_color){128, 131, 255, 255});
    assert_texel(cellar, tl_gid_at(cellar, 1, 1, 0), NULL, (tl_color){1, 2, 3, 255});
    assert_texel(cellar, tl_image_gid(cellar, "hero", 0), NULL, (tl_color){10, 20, 200, 255});
    tl_close(cellar);
}

static void assert_town_is_as_saved(const tl_level *town) {
    assert_int_equal(tl_gid_at(town, 1, 1, 0), tl_image_gid(town, "hero", 1));
    assert_int_equal(tl_gid_at(town, 1, 3, 0), 3);
    assert_string_equal(tl_prop_string(tl_map_of(town).props, "weather", ""), "rain");
    assert_near(tl_prop_float(tl_layer_get(town, 1).props, "wet", 0), 0.75, 0);

    const tl_object wall = tl_object_with_id(town, 1), crate = tl_object_with_id(town, 3);
    assert_true(wall.x == 50 && wall.y == 2 && wall.width == 6);
    assert_int_equal(tl_object_with_id(town, 2).shape, TL_NO_OBJECT);
    assert_false(tl_object_named(town, "twin").solid);
    assert_true(crate.gid == 1 && crate.rotation == 90 && crate.opacity == 0.5f &&
                crate.tint.b == 3);

    const tl_object chest = tl_object_named(town, "chest"), pool = tl_object_named(town, "pool");
    assert_int_equal(chest.id, TL_FIRST_SPAWNED_ID);
    assert_int_equal(chest.layer, tl_layer_named(town, "actors"));
    assert_int_equal(tl_prop_int(chest.props, "gold", 0), 7);
    assert_true(tl_prop_bool(chest.props, "open", false));
    assert_texel(town, chest.gid, NULL, (tl_color){120, 100, 20, 255});
    assert_true(pool.shape == TL_ELLIPSE && pool.width == 10);
    tl_colliders *colliders = tl_colliders_create(town, NULL);
    assert_int_equal(tl_solid_at(colliders, (tl_point){125, 3}, NULL).object, pool.id);
    tl_colliders_destroy(colliders);
}

static void the_save_gives_its_objects_and_properties(void **state) {
    (void)state;
    tl_level *town = tl_open(FROZEN ".bin", NULL);
    size_t size;
    const char *save = get_bytes("version-1.1.save", &size);
    assert_true(tl_load_edits(town, save, size, NULL, NULL));
    assert_town_is_as_saved(town);
    tl_close(town);
}

static void the_games_save_gives_every_level(void **state) {
    (void)state;
    const tl_file_desc files[] = {{.path = FROZEN ".bin"}, {.path = FROZEN "-mod.bin"}};
    tl_game *game = tl_game_open(files, 2, NULL);
    size_t size;
    const char *save = get_bytes("version-1.1-game.save", &size);
    assert_true(tl_game_load(game, save, size, NULL, NULL));
    assert_string_equal(tl_map_of(tl_game_current(game)).name, "cellar.tmx");
    assert_int_equal(tl_gid_at(tl_game_current(game), 1, 2, 0), 5);
    assert_town_is_as_saved(tl_game_level(game, "town", NULL));
    tl_game_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_level_keeps_its_worlds_ids_and_art),
        cmocka_unit_test(round_tiles_and_objects_keep_their_colliders),
        cmocka_unit_test(the_mod_shows_its_bases_art_and_its_own),
        cmocka_unit_test(the_save_gives_its_objects_and_properties),
        cmocka_unit_test(the_games_save_gives_every_level),
    };
    return cmocka_run_group_tests(tests, copy_saves, NULL);
}
