/* Every call accepts NULL for a level, file, game, colliders, pathfinder or backend. */
#include "support/idle_gl.h"
#include "support/testing.h"
#include "tiledc/character.h"
#include "tiledc/collide.h"
#include "tiledc/game.h"
#include "tiledc/gl.h"
#include "tiledc/objects.h"
#include "tiledc/path.h"
#include "tiledc/terrain.h"

static const tl_point point = {3, 4};
static const tl_box box = {0, 0, 8, 8};
static const tl_rect area = {0, 0, 1, 1};
static const tl_cell cell = {0, 0};
static const tl_color color = {1, 2, 3, 4};
static const tl_view view = {.width = 64, .height = 64, .backdrop = {1, 2, 3, 255}};
static const tl_sprite sprite = {.gid = 1};
static const tl_props props;

static tl_error error;
static uint32_t numbers[16];

#define assert_zero(call) assert_true((call) == 0)
#define assert_empty(string) assert_string_equal(string, "")

/* The call fails, and leaves `error` with that status. TL_ERROR_IO is the failed open's own. */
#define assert_fails(call, wanted)                                                                 \
    do {                                                                                           \
        error.status = TL_ERROR_IO;                                                                \
        assert_zero(call);                                                                         \
        assert_int_equal(error.status, wanted);                                                    \
    } while (0)

static void a_null_file_is_empty_and_keeps_the_error(void **state) {
    (void)state;
    const tl_file_desc desc = {.path = "tests/frozen/version-1.bin"};
    tl_level *level = tl_open(desc.path, NULL);
    assert_fails(tl_file_verify(NULL, &error), TL_ERROR_IO);
    assert_fails(tl_level_open(NULL, "map", &error), TL_ERROR_IO);
    assert_fails(tl_open_over(desc.path, NULL, &error), TL_ERROR_IO);
    assert_fails(tl_file_open_over(&desc, NULL, &error), TL_ERROR_IO);
    assert_fails(tl_level_create(NULL, &(tl_level_desc){0}, &error), TL_ERROR_IO);
    assert_fails(tl_reload_from(level, NULL, &error) != TL_RELOAD_FAILED, TL_ERROR_IO);
    assert_fails(tl_reload_from(NULL, tl_file_of(level), &error) != TL_RELOAD_FAILED,
                 TL_ERROR_ARGUMENT);
    tl_close(level);
    tl_file_close(NULL);
    assert_null(tl_base_of(NULL));
    assert_zero(tl_map_count(NULL));
    assert_empty(tl_map_at(NULL, 0).name);
    assert_zero(tl_maps_touching(NULL, box, numbers, 1));
    assert_zero(tl_world_count(NULL));
    assert_empty(tl_world_get(NULL, 1).name);
    const tl_world world = tl_world_named(NULL, "all");
    assert_empty(tl_world_map_at(&world, 0).name);
    assert_zero(tl_world_maps_touching(&world, box, numbers, 1));
    assert_zero(tl_page_count(NULL));
    assert_zero(tl_block_count(NULL));
    assert_zero(tl_page_at(NULL, 0).width);
    assert_zero(tl_block_at(NULL, 0).width);
    assert_null(tl_companion_at(NULL, 0));
    assert_false(tl_unpack_block(NULL, 0, TL_STRAIGHT, numbers));
    assert_false(tl_unpack_page(NULL, 0, TL_STRAIGHT, numbers, numbers));
    assert_false(tl_unpack_companion_block(NULL, "_n", 0, TL_STRAIGHT, numbers));
    assert_false(tl_unpack_companion_page(NULL, "_n", 0, TL_STRAIGHT, numbers, numbers));
}

static void a_null_level_holds_nothing(void **state) {
    (void)state;
    tl_close(NULL);
    assert_null(tl_file_of(NULL));
    assert_fails(tl_reload(NULL, "level.bin", &error) != TL_RELOAD_FAILED, TL_ERROR_ARGUMENT);
    assert_empty(tl_map_of(NULL).name);
    assert_int_equal(tl_prop_int(tl_map_of(NULL).props, "hp", 7), 7);
    assert_zero(tl_layer_count(NULL));
    assert_empty(tl_layer_get(NULL, 1).path);
    assert_zero(tl_layer_with_id(NULL, 1));
    assert_zero(tl_layer_named(NULL, "ground"));
    assert_zero(tl_gid_at(NULL, 1, 0, 0));
    tl_walk walk = tl_walk_cells(NULL, 1, area);
    assert_false(tl_next_cell(&walk));
    assert_zero(tl_revision(NULL));
    assert_false(tl_next_change(NULL, &(uint64_t){1}, &(tl_change){0}));
    assert_empty(tl_object_with_id(NULL, 1).name);
    assert_empty(tl_prop_object(NULL, props, "goal").name);
    const tl_object object = tl_object_named(NULL, "boss");
    assert_zero(tl_object_shapes(&object).count);
    assert_zero(tl_all_objects(NULL).count);
    assert_zero(tl_objects_in_layer(NULL, 1).count);
    assert_zero(tl_objects_of_class(NULL, "chest").count);
    assert_zero(tl_tileset_count(NULL));
    assert_empty(tl_tileset_get(NULL, 1).name);
    assert_empty(tl_tileset_named(NULL, "tiles").name);
    assert_empty(tl_tile_at(NULL, 1, 0).class_name);
    const tl_tile tile = tl_tile_of(NULL, 1);
    assert_zero(tl_tile_shapes(&tile).count);
    assert_zero(tl_frame_at(&tile, 0).duration);
    assert_empty(tl_tile_shape_layer(&tile).name);
    assert_zero(tl_cell_shapes(NULL, 1, 0, 0).count);
    assert_empty(tl_image_tileset(NULL, "hero").name);
    assert_zero(tl_image_gid(NULL, "hero", 0));
    assert_zero(tl_animation_gid(NULL, "hero", "walk"));
    assert_zero(tl_prop_gid(NULL, props, "sky"));
    assert_zero(tl_next_image(NULL, 0));
    assert_zero(tl_objects_at_point(NULL, point, NULL, numbers, 1));
    assert_zero(tl_objects_in_box(NULL, box, NULL, numbers, 1));
    assert_zero(tl_objects_in_circle(NULL, point, 9, NULL, numbers, 1));
    assert_zero(tl_nearest_object(NULL, point, 9, NULL).id);
}

static void a_null_level_has_no_time_or_place(void **state) {
    (void)state;
    tl_advance(NULL, 1);
    tl_set_time(NULL, 1);
    tl_set_speed(NULL, 2);
    assert_zero(tl_time(NULL));
    assert_zero(tl_current_frame(NULL, 1));
    tl_place(NULL, &(tl_placement){.x = 1});
    assert_true(tl_map_to_world(NULL).xx == 1);
    assert_zero(tl_bounds(NULL).right);
    assert_zero(tl_cell_center(NULL, 0, 1, 1).x);
    assert_zero(tl_cell_at(NULL, 0, point).x);
    assert_zero(tl_cell_outline(NULL, 0, 1, 1, (tl_point[6]){{0, 0}}));
    assert_zero(tl_screen_to_world(NULL, &view, 0, point).x);
    assert_zero(tl_world_to_screen(NULL, &view, 0, point).x);
    assert_zero(tl_pick(NULL, &view, 0, point).x);
}

static void refuse_quad(const tl_quad *quad, void *user) {
    fail_msg("a quad of gid %u for %p", quad->gid, user);
}

static void nothing_is_drawn(void **state) {
    (void)state;
    tl_draw(NULL, &view, refuse_quad, NULL);
    tl_draw_sprite(NULL, &view, &sprite, refuse_quad, NULL);
    assert_zero(tl_background(NULL, &view).a);
    assert_zero(tl_draw_sorted(NULL, &view, &(tl_quad){0}, 1));
    assert_zero(tl_depth(NULL, point));
    assert_zero(tl_used_blocks(NULL, 0, numbers));

    tl_level *level = tl_open("tests/frozen/version-1.bin", NULL);
    tl_gl *gl = tl_gl_create(load_idle_gl, NULL);
    assert_true(level && gl);
    assert_false(tl_gl_draw(NULL, level, &view) || tl_gl_draw(gl, NULL, &view));
    assert_int_equal(tl_gl_error(gl)->status, TL_ERROR_ARGUMENT);
    assert_false(tl_gl_draw_sprites(NULL, level, &view, &sprite, 1) ||
                 tl_gl_draw_sprites(gl, NULL, &view, &sprite, 1));
    assert_false(tl_gl_begin_bands(NULL, level, &view) || tl_gl_begin_bands(gl, NULL, &view));
    assert_false(tl_gl_draw_band(NULL, 0));
    assert_false(tl_gl_preload(NULL, level) || tl_gl_preload(gl, NULL));
    tl_gl_release(NULL, level);
    tl_gl_release(gl, NULL);
    tl_gl_abandon(NULL);
    assert_fails(tl_gl_restore(NULL, &error), TL_ERROR_ARGUMENT);
    assert_non_null(tl_gl_error(NULL));
    assert_zero(tl_gl_get_stats(NULL).quads);
    tl_gl_destroy(NULL);
    tl_gl_destroy(gl);
    tl_close(level);
}

static void edits_fail(void **state) {
    (void)state;
    assert_false(tl_set_gid(NULL, 1, 0, 0, 1));
    assert_false(tl_fill(NULL, 1, area, 1));
    assert_false(tl_set_gids(NULL, 1, area, numbers));
    assert_false(tl_set_layer_visible(NULL, 1, false));
    assert_false(tl_set_layer_opacity(NULL, 1, 0));
    assert_false(tl_set_layer_tint(NULL, 1, color));
    assert_false(tl_set_layer_offset(NULL, 1, point));
    assert_false(tl_set_layer_collision(NULL, 1, TL_COLLIDE));
    assert_zero(tl_add_layer(NULL, "new", false));
    assert_zero(tl_add_object_layer(NULL, "new", false));
    assert_false(tl_revert_edits(NULL));
    assert_false(tl_set_prop_int(NULL, tl_map_of(NULL).props, "a", 1));
    assert_false(tl_set_prop_float(NULL, props, "a", 1));
    assert_false(tl_set_prop_bool(NULL, props, "a", true));
    assert_false(tl_set_prop_string(NULL, props, "a", "b"));
    assert_false(tl_set_prop_color(NULL, props, "a", color));
    assert_false(tl_set_prop_object(NULL, props, "a", 1));
    assert_false(tl_remove_prop(NULL, props, "a"));
    assert_zero(tl_take_snapshot(NULL));
    assert_false(tl_restore_snapshot(NULL, 1));
    tl_drop_snapshot(NULL, 1);
    assert_zero(tl_save_edits(NULL, numbers, sizeof numbers));
    assert_fails(tl_load_edits(NULL, numbers, sizeof numbers, NULL, &error), TL_ERROR_ARGUMENT);
    assert_false(tl_move_object(NULL, 1, point));
    assert_false(tl_set_object_visible(NULL, 1, false));
    assert_false(tl_set_object_rotation(NULL, 1, 1));
    assert_false(tl_set_object_size(NULL, 1, 1, 1));
    assert_false(tl_set_object_gid(NULL, 1, 1));
    assert_false(tl_set_object_opacity(NULL, 1, 0));
    assert_false(tl_set_object_tint(NULL, 1, color));
    assert_false(tl_set_object_time(NULL, 1, 1));
    assert_false(tl_set_object_solid(NULL, 1, false));
    assert_false(tl_remove_object(NULL, 1));
    assert_zero(tl_spawn_object(NULL, &(tl_object_desc){.layer = 1, .template_name = "hero"}));
}

/* The rules are sound without a level, so only the level can be the reason. */
static void there_is_no_terrain(void **state) {
    (void)state;
    uint8_t values[8] = {1};
    const tl_rules rules = {.scheme = TL_SCHEME_EDGE16, .terrain = 1, .gids = numbers};
    const tl_terrain terrain = {.area = area, .values = values};
    assert_true(tl_autotile(&rules, &terrain, area, (uint32_t[1]){0}));
    assert_empty(tl_wang_set_named(NULL, "land").name);
    const tl_wang_set set = tl_wang_set_at(NULL, 1, 0);
    assert_int_equal(tl_wang_color_named(&set, "sand").number, TL_NO_SUCH_COLOR);
    assert_int_equal(tl_layout_of(NULL), TL_LAYOUT_SQUARE);
    assert_zero(tl_terrain_of_cell(NULL, 1, &rules, 0, 0));
    assert_zero(tl_terrain_at(NULL, 1, &rules, point));
    assert_false(tl_read_terrain(NULL, 1, &rules, area, values));
    assert_false(tl_paint_cell(NULL, 1, &rules, 0, 0, 1));
    assert_false(tl_paint_slot(NULL, 1, &rules, cell, 0, 1));
    assert_false(tl_paint_at(NULL, 1, &rules, point, 1));
    assert_false(tl_autotile_layer(NULL, 1, &rules, &terrain, area));
    assert_false(tl_update_autolayer(NULL, &(tl_autolayer){.cells = 1, .rules = rules}));
}

static void nothing_is_solid_and_there_is_no_path(void **state) {
    (void)state;
    assert_fails(tl_colliders_create(NULL, &error), TL_ERROR_ARGUMENT);
    tl_colliders_destroy(NULL);
    assert_fails(tl_set_collision(NULL, 1, TL_COLLIDE, &error), TL_ERROR_ARGUMENT);
    assert_zero(tl_collision_of(NULL, 1));
    assert_fails(tl_colliders_update(NULL, &(tl_rebuilt){0}, &error), TL_ERROR_ARGUMENT);
    tl_collider_walk walk = tl_walk_colliders(NULL, 0, TL_COLLIDER_BOX, NULL);
    assert_false(tl_next_collider(&walk));
    walk = tl_walk_region(NULL, (tl_region){1, 0, 0}, TL_COLLIDER_BOX);
    assert_false(tl_next_collider(&walk));
    assert_fails(tl_join_colliders(NULL, 1, TL_COLLIDER_BOX, NULL, &walk, &error),
                 TL_ERROR_ARGUMENT);
    assert_false(tl_next_collider(&walk));
    assert_empty(tl_solid_at(NULL, point, NULL).class_name);
    assert_zero(tl_overlap_box(NULL, box, NULL, &(tl_hit){0}, 1));
    assert_true(tl_cast_ray(NULL, point, (tl_point){9, 9}, NULL).time == 1);
    assert_true(tl_sweep_box(NULL, box, point, NULL).time == 1);
    assert_true(tl_slide_box(NULL, box, point, NULL).motion.x == point.x);
    tl_character character = {0};
    assert_false(tl_move_character(NULL, &character, 1, NULL, NULL));
    assert_zero(tl_character_box(NULL, &character).right);

    tl_cell cells[8];
    assert_zero(tl_neighbors(NULL, cell, TL_FOUR_WAY, cells));
    assert_int_equal(tl_distance(NULL, cell, cell, TL_FOUR_WAY), UINT32_MAX);
    assert_zero(tl_pathfinder_size(NULL, NULL));
    assert_null(tl_pathfinder_init(NULL, NULL, numbers, sizeof numbers));
    assert_false(tl_is_walkable(NULL, cell));
    assert_zero(tl_find_path(NULL, &(tl_path_query){0}, cells, 8).count);
}

static void a_null_game_has_no_level(void **state) {
    (void)state;
    tl_game_close(NULL);
    assert_null(tl_game_current(NULL));
    assert_zero(tl_game_save(NULL, numbers, sizeof numbers));
    assert_fails(tl_game_open(NULL, 0, &error), TL_ERROR_ARGUMENT);
    assert_fails(tl_game_level(NULL, "inn", &error), TL_ERROR_ARGUMENT);
    assert_fails(tl_game_enter(NULL, "inn", &error), TL_ERROR_ARGUMENT);
    assert_fails(tl_game_colliders(NULL, NULL, &error), TL_ERROR_ARGUMENT);
    assert_fails(tl_game_pathfinder(NULL, NULL, &error), TL_ERROR_ARGUMENT);
    assert_fails(tl_game_load(NULL, numbers, sizeof numbers, NULL, &error), TL_ERROR_ARGUMENT);
    assert_fails(tl_game_reload(NULL, &error) != TL_RELOAD_FAILED, TL_ERROR_ARGUMENT);
}

/* So that a new call cannot be forgotten. The adapters' calls are static, and have their own tests.
 */
static void this_file_tries_every_call_that_takes_a_handle(void **state) {
    (void)state;
    const outcome untried =
        run("cd \"$ROOT\" && grep -L 'static inline.*;$' runtime/tiledc/*.h | sed 's/.*/#include "
            "\"&\"/' | "
            "cc -E -P -x c - | tr '\\n;' ' \\n' | grep -vE 'typedef|static' | "
            "grep -E '\\(.*tl_(level|file|game|colliders|pathfinder|gl) \\*' | "
            "sed 's/(.*//; s/.*[ *]//' >\"$OLDPWD/calls\" && while read name; do "
            "grep -qE \"$name\\(([^()]*, )?NULL\" tests/runtime/test_null_handles.c || echo $name; "
            "done <\"$OLDPWD/calls\"");
    assert_contains(get_bytes("calls", NULL), "tl_find_path\n");
    assert_contains(get_bytes("calls", NULL), "tl_gid_at\n");
    assert_empty(untried.out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_file_is_empty_and_keeps_the_error),
        cmocka_unit_test(a_null_level_holds_nothing),
        cmocka_unit_test(a_null_level_has_no_time_or_place),
        cmocka_unit_test(nothing_is_drawn),
        cmocka_unit_test(edits_fail),
        cmocka_unit_test(there_is_no_terrain),
        cmocka_unit_test(nothing_is_solid_and_there_is_no_path),
        cmocka_unit_test(a_null_game_has_no_level),
        cmocka_unit_test(this_file_tries_every_call_that_takes_a_handle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
