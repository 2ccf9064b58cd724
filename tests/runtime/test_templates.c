/* Templates as inputs, and the objects that a game spawns from them. */
#include "support/editing.h"
#include "tiledc/collide.h"
#include "tiledc/draw.h"
#include "tiledc/objects.h"

#include <stdlib.h>

static const char empty_map[] =
    "<map orientation='orthogonal' width='4' height='4' tilewidth='8' tileheight='8'>"
    "<objectgroup id='1' name='things'/></map>";

static int put_sources(void **state) {
    (void)state;
    put_text("game/maps/cave.tmx", empty_map);
    put_text("game/game.tiled-project",
             "{\"propertyTypes\":[{\"type\":\"class\",\"name\":\"Flier\",\"useAs\":[\"object\"],"
             "\"members\":[{\"name\":\"speed\",\"type\":\"int\",\"value\":7}]}]}");
    put_sheet("game/bats.png", 12, 10, 2, 2);
    put_text("game/bats.tsx",
             "<tileset name='bats' tilewidth='12' tileheight='10' tilecount='4' columns='2'>"
             "<image source='bats.png' width='24' height='20'/><tile id='2' type='Flier'>"
             "<properties><property name='wings' type='int' value='2'/></properties></tile>"
             "</tileset>");
    put_text("game/enemies/bat.tx",
             "<template><tileset firstgid='1' source='../bats.tsx'/><object name='bat' "
             "gid='2147483651'><properties><property name='hp' type='int' value='3'/></properties>"
             "</object></template>");
    put_text("game/toys/bat.tx", "<template><object name='club' width='2' height='9'/></template>");
    put_text("game/ramp.tj", "{\"type\":\"template\",\"object\":{\"polygon\":[{\"x\":0,\"y\":0},"
                             "{\"x\":8,\"y\":0},{\"x\":8,\"y\":-4}]}}");
    put_text("game/a.tx",
             "<template><tileset firstgid='1' name='first' tilewidth='4' tileheight='4'>"
             "<image source='bats.png'/></tileset><object gid='1'/></template>");
    return 0;
}

static tl_object spawn(tl_level *level, const char *name) {
    const tl_object_desc desc = {.layer = 1, .position = {16, 20}, .template_name = name};
    return tl_object_with_id(level, tl_spawn_object(level, &desc));
}

static void assert_is_a_bat(const tl_level *level, tl_object bat) {
    assert_string_equal(bat.name, "bat");
    assert_string_equal(bat.class_name, "Flier");
    assert_true(bat.shape == TL_TILE && bat.width == 12 && bat.height == 10);
    assert_true(bat.gid & TL_FLIP_HORIZONTAL);
    assert_int_equal(tl_tile_of(level, bat.gid).id, 2);
    assert_int_equal(tl_prop_int(bat.props, "wings", 0), 2);
    assert_int_equal(tl_prop_int(bat.props, "speed", 0), 7);
    tl_quad quad;
    assert_int_equal(tl_draw_sorted(level, &(tl_view){.width = 99, .height = 99}, &quad, 1), 1);
    assert_true(quad.object == bat.id && quad.gid == bat.gid && quad.width == 12);
}

static void a_spawned_object_is_as_an_instance_would_be(void **state) {
    (void)state;
    tl_level *level = compile("game/maps/cave.tmx game/enemies/bat.tx game/ramp.tj --strip-unused");
    assert_string_equal(tl_map_of(level).name, "cave.tmx"); /* templates do not move the root */
    assert_int_equal(tl_all_objects(level).count, 0);
    const tl_object bat = spawn(level, "bat"), ramp = spawn(level, "ramp.tj");
    assert_is_a_bat(level, bat);
    assert_int_equal(tl_prop(bat.props, "hp").origin, TL_ORIGIN_TEMPLATE);
    assert_string_equal(bat.template_path, "../enemies/bat.tx");
    tl_point points[3];
    assert_int_equal(tl_object_outline(&ramp, TL_WORLD, 0, points, 3), 3);
    assert_true(points[2].x == 24 && points[2].y == 16);
    assert_int_equal(spawn(level, "rat").shape, TL_NO_OBJECT);
    tl_close(level);
}

static void namesakes_are_told_apart_by_their_folders(void **state) {
    (void)state;
    tl_level *level = compile("game/maps/cave.tmx game/enemies/bat.tx game/toys/bat.tx");
    assert_int_equal(spawn(level, "bat").shape, TL_NO_OBJECT);
    assert_string_equal(spawn(level, "toys/bat").name, "club");
    assert_string_equal(spawn(level, "game/enemies/bat.tx").name, "bat");
    tl_close(level);
}

static void a_mod_spawns_from_its_bases_templates(void **state) {
    (void)state;
    assert_int_equal(run("tiledc game/enemies/bat.tx -o base.bin && "
                         "tiledc game/maps/cave.tmx game/a.tx --base base.bin -o mod.bin")
                         .status,
                     0);
    tl_file *base = tl_file_open(&(tl_file_desc){.path = scratch("base.bin")}, NULL);
    tl_file *mod = tl_file_open_over(&(tl_file_desc){.path = scratch("mod.bin")}, base, NULL);
    tl_level *level = tl_level_open(mod, NULL, NULL);
    assert_non_null(level);
    const tl_object bat = spawn(level, "bat");
    assert_is_a_bat(level, bat);
    const saved_edits save = save_edits(level);
    assert_true(tl_revert_edits(level));
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    assert_is_a_bat(level, tl_object_with_id(level, bat.id));
    assert_true(spawn(level, "a").width == 4);
    free(save.bytes);
    tl_close(level);
    tl_file_close(mod);
    tl_file_close(base);
}

/* The tile is 12 by 10. Its shape lies well to the right of its picture, from x = 40 to 46. */
static tl_level *open_mod_over_a_lamp(void) {
    put_text(
        "game/lamp.tx",
        "<template><tileset firstgid='1' name='lamps' tilewidth='12' tileheight='10'>"
        "<image source='bats.png'/><tile id='0' type='Lamp'><objectgroup name='parts'>"
        "<object id='1' name='post' x='40' y='0'><polygon points='0,0 6,0 6,10 0,10'/></object>"
        "</objectgroup></tile></tileset><object gid='1'/></template>");
    put_text("game/maps/street.tmx",
             "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"
             "<objectgroup id='1' name='things'/><layer id='2' name='walls' width='1' height='1'>"
             "<data encoding='csv'>0</data></layer></map>");
    assert_int_equal(run("tiledc game/lamp.tx -o base.bin && tiledc game/maps/street.tmx "
                         "--set 'layer:*:collision=true' --base base.bin -o mod.bin")
                         .status,
                     0);
    tl_file *base = tl_file_open(&(tl_file_desc){.path = scratch("base.bin")}, NULL);
    tl_level *level = tl_open_over(scratch("mod.bin"), base, NULL);
    tl_file_close(base);
    assert_non_null(level);
    return level;
}

static void a_bases_tile_has_its_shapes_in_a_mods_object(void **state) {
    (void)state;
    tl_level *level = open_mod_over_a_lamp();
    const tl_object lamp = spawn(level, "lamp");
    const tl_tile tile = tl_tile_of(level, lamp.gid);
    assert_true(tile.has_shapes);
    assert_int_equal(tl_tile_shapes(&tile).count, 1);
    assert_string_equal(tl_tile_shape_layer(&tile).name, "parts");

    const tl_objects shapes = tl_object_shapes(&lamp);
    const tl_object post = tl_object_at(&shapes, 0);
    const tl_box box = tl_object_bounds(&post, TL_WORLD);
    assert_string_equal(post.name, "post");
    assert_true(box.left == 56 && box.top == 10 && box.right == 62 && box.bottom == 20);

    tl_colliders *colliders = tl_colliders_create(level, NULL);
    assert_int_equal(tl_solid_at(colliders, (tl_point){59, 15}, NULL).object, lamp.id);
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static void a_bases_tile_has_its_shapes_and_class_in_a_mods_cell(void **state) {
    (void)state;
    tl_level *level = open_mod_over_a_lamp();
    const tl_object lamp = spawn(level, "lamp");
    assert_true(tl_remove_object(level, lamp.id) && tl_set_gid(level, 2, 0, 0, lamp.gid));
    assert_int_equal(tl_cell_shapes(level, 2, 0, 0).count, 1);

    tl_colliders *colliders = tl_colliders_create(level, NULL);
    const tl_hit hit = tl_solid_at(colliders, (tl_point){43, 4}, NULL);
    assert_int_equal(hit.layer, 2);
    assert_string_equal(hit.class_name, "Lamp");
    tl_collider_walk walk = tl_walk_colliders(colliders, 2, TL_COLLIDER_OUTLINE, NULL);
    assert_true(tl_next_collider(&walk));
    assert_string_equal(walk.collider.class_name, "Lamp");
    tl_colliders_destroy(colliders);
    tl_close(level);
}

static void note_misfit(void *user, const tl_misfit *misfit) {
    *(tl_misfit *)user = *misfit;
}

static void a_save_follows_its_templates_into_a_later_build(void **state) {
    (void)state;
    tl_level *level = compile("game/maps/cave.tmx game/enemies/bat.tx game/ramp.tj");
    const tl_object bat = spawn(level, "bat"), ramp = spawn(level, "ramp");
    assert_true(tl_set_prop_int(level, bat.props, "hp", 1));
    assert_true(tl_set_object_gid(level, ramp.id, bat.gid) &&
                tl_set_object_visible(level, ramp.id, false));
    const saved_edits save = save_and_close(level);

    level = compile("game/maps/cave.tmx game/a.tx game/enemies/bat.tx game/ramp.tj");
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    const tl_object loaded = tl_object_with_id(level, bat.id);
    assert_int_not_equal(loaded.gid, bat.gid);
    assert_is_a_bat(level, loaded);
    assert_int_equal(tl_prop_int(loaded.props, "hp", 0), 1);
    assert_int_equal(tl_object_with_id(level, ramp.id).gid, loaded.gid);
    tl_close(level);

    level = compile("game/maps/cave.tmx game/enemies/bat.tx");
    tl_misfit misfit = {0};
    assert_int_equal(load_status(level, save.bytes, save.size), TL_ERROR_NOT_FOUND);
    const tl_load_options options = {.take_rest = true, .report = note_misfit, .user = &misfit};
    assert_true(tl_load_edits(level, save.bytes, save.size, &options, NULL));
    assert_true(misfit.kind == TL_MISFIT_TEMPLATE && misfit.object == ramp.id);
    assert_string_equal(misfit.name, "../ramp.tj");
    assert_int_equal(tl_all_objects(level).count, 1);
    free(save.bytes);
    tl_close(level);
}

static void a_save_takes_no_namesake_for_its_template(void **state) {
    (void)state;
    put_text("game/maps/bat.tx", "<template><object name='near'/></template>");
    put_text("game/bat.tx", "<template><object name='far'/></template>");
    put_text("game/more/inn.tmx", empty_map);
    tl_level *level = compile("game/maps/cave.tmx game/maps/bat.tx game/bat.tx");
    const uint32_t id = spawn(level, "bat.tx").id;
    assert_string_equal(tl_object_with_id(level, id).name, "near");
    const saved_edits save = save_and_close(level);

    /* The new map moves the root up, which gives the other template the saved path. */
    level = compile("game/maps/cave.tmx game/more/inn.tmx game/maps/bat.tx game/bat.tx");
    assert_int_equal(load_status(level, save.bytes, save.size), TL_OK);
    assert_string_equal(tl_object_with_id(level, id).name, "near");
    tl_close(level);

    level = compile("game/maps/cave.tmx game/toys/bat.tx");
    assert_int_equal(load_status(level, save.bytes, save.size), TL_ERROR_NOT_FOUND);
    free(save.bytes);
    tl_close(level);
}

static void a_template_of_a_tile_that_is_not_there_is_an_error(void **state) {
    (void)state;
    put_text("game/bad.tx",
             "<template><tileset firstgid='1' source='bats.tsx'/><object gid='9'/></template>");
    const outcome result = run("tiledc game/bad.tx -o bad.bin");
    assert_int_equal(result.status, 1);
    assert_contains(result.err,
                    "bad.tx:1:52: error: the template shows tile 8 of tileset \"bats\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spawned_object_is_as_an_instance_would_be),
        cmocka_unit_test(namesakes_are_told_apart_by_their_folders),
        cmocka_unit_test(a_mod_spawns_from_its_bases_templates),
        cmocka_unit_test(a_bases_tile_has_its_shapes_in_a_mods_object),
        cmocka_unit_test(a_bases_tile_has_its_shapes_and_class_in_a_mods_cell),
        cmocka_unit_test(a_save_follows_its_templates_into_a_later_build),
        cmocka_unit_test(a_save_takes_no_namesake_for_its_template),
        cmocka_unit_test(a_template_of_a_tile_that_is_not_there_is_an_error),
    };
    return cmocka_run_group_tests(tests, put_sources, NULL);
}
