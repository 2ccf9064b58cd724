/* Changing and spawning objects: the cases that the model test does not reach. */
#include "support/object_model.h"
#include "tiledc/draw.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TREES = 1, ACTORS, HERO = 1, RAMP, SPOT, WALL, FLAME_GID = 4 };

static ledger account;
static tl_file *file;
static tl_level *level;

static int open_level(void **state) {
    (void)state;
    put_sheet("tiles.png", 8, 8, 4, 1);
    put_sheet("large.png", 16, 16, 1, 1);
    file = open_with_ledger(
        "<map orientation='orthogonal' width='2' height='2' tilewidth='8' tileheight='8'><tileset "
        "firstgid='1' name='small' tilewidth='8' tileheight='8'><image source='tiles.png'/><tile "
        "id='3'><properties><property name='hot' value='yes'/></properties><animation><frame "
        "tileid='0' duration='100'/><frame tileid='1' duration='100'/></animation></tile></tileset>"
        "<tileset firstgid='5' name='large' tilewidth='16' tileheight='16'><image "
        "source='large.png'/></tileset><layer name='trees' width='2' height='2'><data "
        "encoding='csv'>0,0,0,2147483650</data></layer><objectgroup name='actors'><object id='1' "
        "name='hero' gid='1' x='4' y='12'><properties><property name='hp' type='int' value='9'/>"
        "<property name='title' value='Sir'/></properties></object><object id='2' x='40' y='40'>"
        "<polygon points='0,0 20,0 20,-10'/></object><object id='3' x='1' y='1'><point/></object>"
        "<object id='4' width='8' height='8' visible='0'/></objectgroup></map>",
        &account);
    level = tl_level_open(file, NULL, NULL);
    return level == NULL;
}

static int close_level(void **state) {
    (void)state;
    tl_close(level);
    tl_file_close(file);
    return account.bytes != 0;
}

static tl_object object(uint32_t id) {
    return tl_object_with_id(level, id);
}

static void bad_arguments_change_nothing(void **state) {
    (void)state;
    const tl_object_desc bad[] = {{.layer = TREES},
                                  {.layer = 0},
                                  {.layer = 9},
                                  {.layer = ACTORS, .gid = 99},
                                  {.layer = ACTORS, .shape = TL_POLYGON},
                                  {.layer = ACTORS, .shape = TL_TILE},
                                  {.layer = ACTORS, .width = -1},
                                  {.layer = ACTORS, .position = {NAN, 0}},
                                  {.layer = ACTORS, .template_name = "none"},
                                  {.copy_of = 77},
                                  {.copy_of = HERO, .shape = TL_ELLIPSE}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(tl_spawn_object(level, &bad[i]), 0);
    assert_false(tl_spawn_object(level, NULL) || tl_spawn_object(NULL, bad));
    assert_false(tl_move_object(level, HERO, (tl_point){1e39, 0}) ||
                 tl_move_object(NULL, HERO, (tl_point){0, 0}));
    assert_false(tl_set_object_rotation(level, HERO, HUGE_VAL) || tl_remove_object(level, 0));
    assert_false(tl_set_object_size(level, HERO, NAN, 1) || tl_set_object_size(level, SPOT, 1, 1));
    assert_false(tl_set_object_gid(level, HERO, 0) || tl_set_object_opacity(level, HERO, NAN));
    assert_false(tl_set_object_time(level, HERO, -1) || tl_set_object_solid(level, 77, true));
    assert_false(tl_set_layer_collision(level, TREES, 1) ||
                 tl_set_layer_collision(level, ACTORS, 16));
    const tl_props props = object(HERO).props;
    assert_false(tl_set_prop_int(level, props, NULL, 1) || tl_set_prop_int(NULL, props, "a", 1));
    assert_false(tl_set_prop_float(level, props, "a", NAN) ||
                 tl_set_prop_string(level, props, "a", NULL));
    assert_false(tl_set_prop_int(level, tl_tile_of(level, FLAME_GID).props, "a", 1));
    assert_false(tl_set_prop_int(level, object(77).props, "a", 1));
    assert_true(tl_move_object(level, HERO, object(HERO).position) &&
                tl_set_prop_int(level, props, "hp", 9));
    assert_int_equal(tl_revision(level), 0);
    assert_int_equal(tl_spawn_object(level, &(tl_object_desc){.layer = ACTORS}),
                     TL_FIRST_SPAWNED_ID);

    assert_int_equal(tl_object_with_id(NULL, 1).shape + tl_object_named(NULL, "hero").shape, 0);
    assert_int_equal(tl_all_objects(NULL).count + tl_objects_of_class(level, NULL).count, 0);
}

static void properties_of_each_type_are_seen_through_older_copies(void **state) {
    (void)state;
    const tl_props props = object(HERO).props;
    const uint32_t pet = tl_spawn_object(level, &(tl_object_desc){.copy_of = HERO});
    char title[] = "Dame";
    assert_true(tl_set_prop_string(level, props, "title", title));
    title[0] = '?';
    const char *kept = tl_prop_string(props, "title", "");
    assert_true(tl_set_prop_float(level, props, "hp", 2.5) &&
                tl_set_prop_bool(level, props, "up", true));
    assert_true(tl_set_prop_color(level, props, "cloak", (tl_color){1, 2, 3, 4}));
    assert_true(tl_set_prop_object(level, props, "pet", pet) &&
                tl_remove_prop(level, props, "title"));
    for (int loads = 0; loads < 2; loads++) {
        assert_true(tl_prop_float(props, "hp", 0) == 2.5 && tl_prop_bool(props, "up", false));
        assert_int_equal(tl_prop_color(props, "cloak", (tl_color){0}).b, 3);
        assert_int_equal(tl_prop_object(level, props, "pet").id, pet);
        assert_null(tl_prop_string(props, "title", NULL));
        assert_int_equal(object(HERO).props.count, 4);
        assert_string_equal(tl_prop_at(props, 2).name, "pet");
        assert_int_equal(tl_prop_int(object(pet).props, "hp", 0), 9);
        const saved_edits save = save_edits(level);
        assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
        free(save.bytes);
    }
    assert_string_equal(kept, "Dame");
    const tl_props of_pet = object(pet).props;
    assert_true(tl_remove_object(level, pet));
    assert_false(tl_set_prop_int(level, of_pet, "hp", 1));
}

static void sizes_follow_tiles_and_stretch_polygons(void **state) {
    (void)state;
    assert_true(tl_set_object_gid(level, HERO, 5) && object(HERO).width == 16);
    assert_true(tl_set_object_size(level, HERO, 3, 4) && tl_set_object_gid(level, HERO, 1));
    assert_true(object(HERO).width == 3 && object(HERO).height == 4);
    assert_true(tl_set_object_size(level, RAMP, 0, 0) && tl_set_object_size(level, RAMP, 10, 30));
    const tl_object ramp = object(RAMP);
    const tl_box box = tl_object_bounds(&ramp, TL_WORLD);
    assert_true(box.left == 40 && box.top == 10 && box.right == 50 && box.bottom == 40);
}

static tl_quad quad_of(uint32_t id) {
    tl_quad quads[4];
    const size_t count = tl_draw_sorted(level, &(tl_view){.width = 99, .height = 99}, quads, 4);
    for (size_t i = 0; i < count; i++)
        if (quads[i].object == id)
            return quads[i];
    fail();
    return quads[0];
}

static void keep_quad(const tl_quad *quad, void *kept) {
    *(tl_quad *)kept = *quad;
}

static void objects_and_sprites_play_from_times_of_their_own(void **state) {
    (void)state;
    const tl_quad tree = quad_of(0);
    assert_true(tree.gid == (2 | TL_FLIP_HORIZONTAL) && tree.cell.x == 1 && tree.cell.y == 1);
    const uint16_t first_frame = quad_of(HERO).x, second_frame = tree.x;
    tl_set_time(level, 10.15);
    assert_true(tl_set_object_gid(level, HERO, FLAME_GID));
    assert_int_equal(quad_of(HERO).x, second_frame);
    assert_true(tl_set_object_time(level, HERO, 0));
    assert_true(quad_of(HERO).x == first_frame && quad_of(HERO).gid == FLAME_GID);
    tl_advance(level, 0.12);
    assert_int_equal(quad_of(HERO).x, second_frame);

    tl_quad quad;
    const tl_sprite sprite = {.gid = FLAME_GID, .blend = TL_BLEND_ADD, .start = 10.15};
    tl_draw_sprite(level, &(tl_view){.width = 99, .height = 99}, &sprite, keep_quad, &quad);
    assert_true(quad.x == second_frame && quad.blend == TL_BLEND_ADD && !quad.opaque);

    const saved_edits save = save_edits(level);
    tl_set_time(level, 0.15); /* before its start, which must not freeze it */
    assert_int_equal(quad_of(HERO).x, second_frame);
    tl_set_time(level, 0);
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    assert_int_equal(quad_of(HERO).x, second_frame);
    free(save.bytes);
}

static void a_wall_that_tiled_hides_can_be_opened(void **state) {
    (void)state;
    assert_true(object(WALL).solid && !object(WALL).visible);
    assert_true(tl_set_object_solid(level, WALL, false) &&
                tl_set_object_visible(level, WALL, true));
    assert_false(object(WALL).solid);
    assert_true(tl_set_object_visible(level, HERO, false) && !object(HERO).solid);
    assert_true(tl_set_object_solid(level, HERO, true) && object(HERO).solid);
}

static void objects_that_come_and_go_take_no_more_memory(void **state) {
    (void)state;
    size_t warm = 0;
    tl_snapshot kept[4] = {0};
    uint32_t shots[8] = {0};
    for (uint32_t frame = 0; frame < 6000; frame++) {
        warm = frame == 3000 ? account.requests : warm;
        tl_remove_object(level, shots[frame % 8]);
        shots[frame % 8] =
            tl_spawn_object(level, &(tl_object_desc){.copy_of = HERO, .name = "shot"});
        assert_int_equal(shots[frame % 8], TL_FIRST_SPAWNED_ID + frame);
        tl_drop_snapshot(level, kept[frame % 4]);
        kept[frame % 4] = tl_take_snapshot(level);
    }
    assert_int_equal(account.requests, warm);
}

typedef struct order_check {
    uint32_t count, last_id;
    double last_depth;
} order_check;

static void check_order(const tl_quad *quad, void *user) {
    order_check *seen = user;
    if (quad->layer != ACTORS)
        return;
    assert_true(quad->depth > seen->last_depth ||
                (quad->depth == seen->last_depth && quad->object > seen->last_id));
    *seen = (order_check){seen->count + 1, quad->object, quad->depth};
}

/* There are more in view than one batch of the ordering holds, and many are equally deep. */
static void a_warm_frame_of_many_objects_allocates_nothing(void **state) {
    (void)state;
    enum { COUNT = 10000, WARM = 10 };
    uint64_t seed = 3;
    for (uint32_t i = 0; i < COUNT; i++)
        assert_true(tl_spawn_object(level, &(tl_object_desc){.copy_of = HERO}));
    tl_snapshot kept[2] = {0};
    size_t warm = 0;
    for (uint32_t frame = 0; frame < WARM + 6; frame++) {
        warm = frame == WARM ? account.requests : warm;
        for (uint32_t i = 0; i < COUNT; i++) {
            const tl_point to = {random_between(&seed, 0, 2000), frame + random_below(&seed, 300)};
            assert_true(tl_move_object(level, TL_FIRST_SPAWNED_ID + i, to));
        }
        tl_drop_snapshot(level, kept[frame % 2]);
        kept[frame % 2] = tl_take_snapshot(level);
        order_check seen = {0, 0, -1};
        tl_draw(level, &(tl_view){.width = 5000, .height = 5000}, check_order, &seen);
        assert_int_equal(seen.count, COUNT + 1);
    }
    assert_int_equal(account.requests, warm);
}

static void a_level_from_code_takes_objects(void **state) {
    (void)state;
    const tl_level_desc desc = {.orientation = TL_ISOMETRIC, .width = 4, .height = 4};
    tl_level *made = tl_level_create(file, &desc, NULL),
             *again = tl_level_create(file, &desc, NULL);
    const tl_object_desc coin = {
        .layer = tl_add_object_layer(made, "coins", true), .gid = 1, .position = {5, 9}};
    const uint32_t id = tl_spawn_object(made, &coin);
    assert_false(tl_set_gid(made, coin.layer, 0, 0, 1));
    assert_true(tl_set_layer_collision(made, coin.layer, 1));
    const saved_edits save = save_and_close(made);
    assert_int_equal(load_status(again, save.bytes, save.size), TL_OK);
    assert_true(tl_layer_get(again, 1).kind == TL_OBJECT_LAYER && tl_layer_get(again, 1).y_sort);
    assert_int_equal(tl_nearest_object(again, (tl_point){5, 8}, 0, NULL).id, id);
    const saved_edits second = save_and_close(again);
    assert_true(second.size == save.size && memcmp(second.bytes, save.bytes, save.size) == 0);
    free(second.bytes);
    free(save.bytes);
}

#define LEVEL_TEST(name) cmocka_unit_test_setup_teardown(name, open_level, close_level)

int main(void) {
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(bad_arguments_change_nothing),
        LEVEL_TEST(properties_of_each_type_are_seen_through_older_copies),
        LEVEL_TEST(sizes_follow_tiles_and_stretch_polygons),
        LEVEL_TEST(objects_and_sprites_play_from_times_of_their_own),
        LEVEL_TEST(a_wall_that_tiled_hides_can_be_opened),
        LEVEL_TEST(objects_that_come_and_go_take_no_more_memory),
        LEVEL_TEST(a_warm_frame_of_many_objects_allocates_nothing),
        LEVEL_TEST(a_level_from_code_takes_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
