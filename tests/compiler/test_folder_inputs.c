/* A folder as an input. */
#include "support/sources.h"

static int put_game(void **state) {
    (void)state;
    put_source("game/town/inn.tmx", XML_MAP(""));
    put_source("game/town/old.json", JSON_MAP("'layers':[]"));
    put_source("game/town/Shop.TMJ", JSON_MAP("'layers':[]"));
    put_source("game/town/all.world", "{'maps':[{'fileName':'inn.tmx','x':5,'y':0}]}");
    put_source("game/town/inn.tmx.orig", "<<<<<<<");
    put_source("game/town/items.json", "{'sword':{'layers':3}}");
    put_source("game/town/strings.xml", "<map><entry/></map>");
    put_source("game/town/tiles.tsx", "<tileset name='t' tilewidth='8' tileheight='8'/>");
    put_source("game/.backup/inn.tmx", "broken");
    return run("ln -s .. game/town/loop").status;
}

static void a_folder_stands_for_the_maps_and_worlds_below_it(void **state) {
    (void)state;
    assert_string_equal(warnings_of("game"), "");
    tl_level *level = compile("game");
    const tl_file *file = tl_file_of(level);
    assert_int_equal(tl_map_count(file), 3);
    assert_string_equal(tl_map_at(file, 0).name, "town/Shop.TMJ");
    assert_string_equal(tl_map_at(file, 1).name, "town/inn.tmx");
    assert_string_equal(tl_map_at(file, 2).name, "town/old.json");
    assert_true(tl_map_at(file, 1).world_position.x == 5);
    tl_close(level);
    assert_int_equal(run("tiledc game/ -o a.bin && cd game && tiledc . town/inn.tmx -o ../b.bin && "
                         "cmp ../a.bin ../b.bin")
                         .status,
                     0);
}

static void a_broken_map_or_an_empty_folder_is_an_error(void **state) {
    (void)state;
    put_source("broken/map.json", "{'orientation':'orthogonal','tilewidth':8,'layers':[");
    assert_contains(refusal_of("broken"), "map.json");
    put_source("empty/notes.txt", "");
    assert_contains(refusal_of("empty"), "no map or world below empty");
}

static void a_folder_without_maps_may_come_with_images(void **state) {
    (void)state;
    put_sheet("art/sky.png", 4, 4, 1, 1);
    assert_contains(refusal_of("art"), "give --images");
    tl_level *level = compile("art --images art");
    assert_int_not_equal(tl_image_gid(level, "sky", 0), 0);
    tl_close(level);
}

static void a_new_map_makes_a_build_run_again(void **state) {
    (void)state;
    put_source("build/maps/a/first.tmx", XML_MAP(""));
    put_text("build/Makefile",
             "game.bin:\n\ttiledc maps -o $@ --depfile game.d\n-include game.d\n");
    assert_int_equal(
        run("cd build && find . | xargs touch -d 2020-01-01 && env -u MAKEFLAGS make && "
            "env -u MAKEFLAGS make -q && touch -d 2020-01-02 game.bin")
            .status,
        0);
    put_source("build/maps/a/second.tmx", XML_MAP(""));
    assert_contains(run("cd build && env -u MAKEFLAGS make && tiledc --dump game.bin").out,
                    "a/second.tmx");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_stands_for_the_maps_and_worlds_below_it),
        cmocka_unit_test(a_broken_map_or_an_empty_folder_is_an_error),
        cmocka_unit_test(a_folder_without_maps_may_come_with_images),
        cmocka_unit_test(a_new_map_makes_a_build_run_again),
    };
    return cmocka_run_group_tests(tests, put_game, NULL);
}
