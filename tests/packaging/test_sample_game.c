/* Plays the sample game from scripts, and checks what happened. The hero takes 1.25 pixels a step.
 */
#include "game_script.h"
#include "support/testing.h"
#include "tiledc/collide.h"
#include "tiledc/objects.h"
#include "tiledc/terrain.h"

#include <math.h>

#define TO_THE_INN "left 26 up 30"          /* from the start */
#define TO_THE_CHEST "up 74 right 51 up 10" /* from the inn's door */
#define BACK_TO_THE_DOOR "down 10 left 51 down 74"
#define TO_THE_CELLAR "up 4 right 78" /* from the inn's door */
#define TO_THE_CROSS "up 12 right 88 down 18"
#define TO_THE_PIER "down 34" /* from the cross */

static play p;

static tl_level *here(void) {
    return tl_game_current(p.game);
}

static tl_point feet(void) {
    return tl_object_named(here(), "hero").position;
}

static int coins(void) {
    return tl_prop_int(tl_object_named(here(), "hero").props, "coins", -1);
}

static bool is_dug(void) {
    const tl_rules earth = {.set = tl_wang_set_named(here(), "earth")};
    return tl_terrain_at(here(), tl_layer_named(here(), "earth"), &earth, (tl_point){352, 192}) ==
           tl_wang_color_named(&earth.set, "soil").number;
}

#define assert_in_map(wanted) assert_string_equal(tl_map_of(here()).name, wanted)

static int start(void **state) {
    (void)state;
    start_scripted_play(&p, true);
    return 0;
}

static int stop(void **state) {
    (void)state;
    tl_game_close(p.game);
    return run("rm -f game.save").status;
}

static void restart(bool with_mod) {
    tl_game_close(p.game);
    start_scripted_play(&p, with_mod);
}

static void the_fountain_and_the_river_are_solid(void **state) {
    (void)state;
    run_script(&p, "down 100");
    assert_near(feet().y, 213, 0.1);
    run_script(&p, "left 16 down 28 right 400");
    assert_near(feet().x, 404, 0.1);
}

static void a_chest_stays_open_while_the_hero_is_away(void **state) {
    (void)state;
    run_script(&p, TO_THE_INN);
    assert_in_map("inn.tmx");
    const uint32_t shut = tl_object_named(here(), "inn chest").gid;
    run_script(&p, TO_THE_CHEST " use");
    assert_int_equal(coins(), 2);
    run_script(&p, BACK_TO_THE_DOOR " down 14");
    assert_in_map("town.tmx");
    assert_int_equal(coins(), 2);
    assert_int_equal(tl_object_named(tl_game_level(p.game, "inn", NULL), "hero").id, 0);
    run_script(&p, "up 14 " TO_THE_CHEST " use");
    assert_int_equal(tl_object_named(here(), "inn chest").gid, shut + 1);
    assert_int_equal(coins(), 2);
}

static void villagers_go_their_rounds_and_touch_nothing(void **state) {
    (void)state;
    const char *const maps[] = {"town", "inn"};
    for (int map = 0; map < 2; map++) {
        assert_in_map(text("%s.tmx", maps[map]));
        const tl_objects stops = tl_objects_of_class(here(), "stop");
        uint32_t visited = 0;
        for (int look = 0; look < 400; look++) {
            run_script(&p, "wait 10");
            const tl_objects villagers = tl_objects_of_class(here(), "villager");
            for (uint32_t i = 0; i < villagers.count; i++) {
                const tl_point at = tl_object_at(&villagers, i).position;
                assert_int_equal(tl_solid_at(tl_game_colliders(p.game, NULL, NULL), at, NULL).layer,
                                 0);
                for (uint32_t j = 0; j < stops.count; j++) {
                    const tl_point stop_at = tl_object_at(&stops, j).position;
                    if (hypot(stop_at.x - at.x, stop_at.y - at.y) < 16)
                        visited |= 1u << j;
                }
            }
        }
        assert_in_range(stops.count, 6, 31);
        assert_int_equal(visited, (1u << stops.count) - 1);
        run_script(&p, TO_THE_INN);
    }
}

static void the_raft_carries_the_hero_to_the_far_chest(void **state) {
    (void)state;
    run_script(&p, TO_THE_CROSS " " TO_THE_PIER " right 40 up 4 use");
    assert_contains(p.message, "raft");
    run_script(&p, "down 4 right 26");
    while (tl_object_named(here(), "raft").position.x > 438)
        run_script(&p, "wait 1");
    run_script(&p, "right 12 wait 150 down 40");
    assert_true(feet().x > 460 && feet().x < 500 && feet().y < 248); /* still aboard, midstream */
    run_script(&p, "up 10 wait 70 right 62 up 50 use");
    assert_true(coins() >= 3);
    assert_false(tl_has_prop(tl_object_named(here(), "far chest").props, "coins"));
}

static void digging_finds_a_coin_and_rewinding_buries_it(void **state) {
    (void)state;
    run_script(&p, TO_THE_CROSS);
    const tl_point hero = feet(), raft = tl_object_named(here(), "raft").position;
    const tl_point wren = tl_object_named(here(), "Wren").position;
    run_script(&p, "use right 9 wait 90");
    assert_true(is_dug() && coins() == 1);
    assert_int_equal(tl_objects_of_class(here(), "buried").count, 3);
    run_script(&p, "rewind 100");
    assert_true(!is_dug() && coins() == 0);
    assert_int_equal(tl_objects_of_class(here(), "buried").count, 4);
    assert_near(feet().x, hero.x, 0);
    assert_near(tl_object_named(here(), "raft").position.x, raft.x, 0);
    assert_near(tl_object_named(here(), "Wren").position.x, wren.x, 0);
    run_script(&p, "rewind 1000"); /* it stops at the start */
    assert_near(feet().x, 232, 0);
}

static void a_save_holds_every_map(void **state) {
    (void)state;
    run_script(&p, "load");
    assert_contains(p.message, "Nothing");
    run_script(&p,
               TO_THE_CROSS " use right 9 left 9 up 18 left 114 up 18 " TO_THE_CHEST " use save");
    assert_int_equal(coins(), 3);
    const tl_point saved = feet();
    restart(true);
    run_script(&p, "load");
    assert_in_map("inn.tmx");
    assert_true(coins() == 3 && feet().x == saved.x && feet().y == saved.y);
    run_script(&p, "use " BACK_TO_THE_DOOR " down 14");
    assert_true(coins() == 3 && is_dug());
}

static void the_mod_opens_the_cellar(void **state) {
    (void)state;
    run_script(&p, TO_THE_INN " " TO_THE_CELLAR);
    assert_in_map("cellar.tmx");
    run_script(&p, "down 6 right 89 use");
    assert_int_equal(coins(), 4);
    run_script(&p, "left 102 up 20 save");
    assert_in_map("inn.tmx");

    restart(false);
    run_script(&p, "load down 20");
    assert_in_map("inn.tmx");
    assert_int_equal(coins(), 4);
    assert_contains(p.message, "shut");
}

static void a_reload_keeps_progress_and_reaches_the_other_maps(void **state) {
    (void)state;
    run_script(&p, TO_THE_CROSS " use right 9 left 9 up 18 left 114 up 18");
    const outcome built =
        run("cp -R \"$ROOT/samples/game\" source && cd source && "
            "sed 's/Willow Ford/Alder Ford/' maps/town.tmx >town && mv town maps/town.tmx && "
            "sed 's/x=\"208\" y=\"66\"/x=\"144\" y=\"150\"/' maps/inn.tmx >inn && mv inn "
            "maps/inn.tmx && "
            "tiledc --strict maps maps/*.tx --images hud --images hud/font.png:8x8 -o ../game.bin");
    assert_string_equal(built.err, "");
    run_script(&p, "wait 1");
    assert_string_equal(p.message, "Reloaded.");
    run_script(&p, "up 40 use"); /* the chest has moved into the way */
    assert_true(feet().y > 150 && coins() == 3);
    run_script(&p, "down 26");
    assert_string_equal(p.message, "Alder Ford");
    assert_true(is_dug());
}

static void the_minimap_shows_the_whole_town(void **state) {
    (void)state;
    const picture scene = draw_scripted_play(&p);
    const tl_color river = pixel_at(&scene, 1188, 70), pin = pixel_at(&scene, 1123, 83);
    assert_true(river.b > 150 && river.r < 100);
    assert_true(pin.r > 200 && pin.g < 100);
}

static void the_readme_shows_the_game(void **state) {
    (void)state;
    assert_int_equal(run("cp \"$ROOT/docs/game.png\" .").status, 0);
    picture kept;
    kept.pixels = (tl_color *)get_png("game.png", &kept.width, &kept.height);
    const picture now = draw_readme_scene();
    /* Drivers filter the minimap each in their own way, and it is 3% of the picture. */
    assert_in_range(count_differences(&kept, &now, 2), 0, 192 * 126);
}

#define GAME_TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(the_fountain_and_the_river_are_solid),
        GAME_TEST(a_chest_stays_open_while_the_hero_is_away),
        GAME_TEST(villagers_go_their_rounds_and_touch_nothing),
        GAME_TEST(the_raft_carries_the_hero_to_the_far_chest),
        GAME_TEST(digging_finds_a_coin_and_rewinding_buries_it),
        GAME_TEST(a_save_holds_every_map),
        GAME_TEST(the_mod_opens_the_cellar),
        GAME_TEST(a_reload_keeps_progress_and_reaches_the_other_maps),
        GAME_TEST(the_minimap_shows_the_whole_town),
        cmocka_unit_test(the_readme_shows_the_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
