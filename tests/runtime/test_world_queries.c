/* Which world a map is in, and where. */
#include "support/sources.h"

#define ENTRY(name, x) "{'fileName':'" name "','x':" #x ",'y':0}"

/* Each map is 24 by 16 pixels. The two worlds overlap, and share the harbour. */
static int put_worlds(void **state) {
    (void)state;
    static const char *const maps[] = {"town", "harbour", "reef", "inn"};
    for (size_t i = 0; i < COUNT(maps); i++)
        put_source(text("%s.tmx", maps[i]), XML_MAP(""));
    put_source("land.world", "{'maps':[" ENTRY("town.tmx", 0) "," ENTRY("harbour.tmx", 24) "]}");
    put_source("sea.world", "{'maps':[" ENTRY("harbour.tmx", -24) "," ENTRY("reef.tmx", 0) "]}");
    return 0;
}

static tl_box point(double x) {
    return (tl_box){x, 8, x, 8};
}

static void a_map_in_no_world_touches_nothing(void **state) {
    (void)state;
    tl_level *inn = compile("inn.tmx land.world");
    const tl_file *file = tl_file_of(inn);
    uint32_t index;
    assert_int_equal(tl_map_of(inn).world, 0);
    assert_int_equal(tl_maps_touching(file, point(8), &index, 1), 1);
    assert_string_equal(tl_map_at(file, index).name, "town.tmx");
    assert_int_equal(tl_map_at(file, index).world, 1);
    tl_close(inn);

    inn = compile("inn.tmx town.tmx");
    assert_int_equal(tl_world_count(tl_file_of(inn)), 0);
    assert_int_equal(tl_maps_touching(tl_file_of(inn), point(8), NULL, 0), 0);
    tl_close(inn);
}

static void assert_found(const tl_world *world, double x, const char *name, double left) {
    uint32_t index;
    assert_int_equal(tl_world_maps_touching(world, point(x), &index, 1), 1);
    const tl_map map = tl_world_map_at(world, index);
    assert_string_equal(map.name, name);
    assert_int_equal(map.world, world->number);
    assert_true(map.world_position.x == left && map.world_bounds.right == left + 24);
}

static void worlds_may_overlap_and_share_maps(void **state) {
    (void)state;
    assert_string_equal(warnings_of("land.world sea.world"), "");
    tl_level *level = compile("land.world sea.world");
    const tl_file *file = tl_file_of(level);
    assert_int_equal(tl_map_count(file), 3);
    assert_int_equal(tl_world_count(file), 2);
    const tl_world land = tl_world_named(file, "land.world"), sea = tl_world_named(file, "sea");
    assert_int_equal(sea.number, 2);
    assert_int_equal(sea.map_count, 2);
    assert_found(&land, 8, "town.tmx", 0);
    assert_found(&land, 24, "harbour.tmx", 24);
    assert_found(&sea, 8, "reef.tmx", 0);
    assert_found(&sea, -1, "harbour.tmx", -24);
    assert_int_equal(tl_world_maps_touching(&sea, point(30), NULL, 0), 0);
    assert_string_equal(tl_world_map_at(&sea, 2).name, "");

    const tl_world none = tl_world_named(file, "sky");
    assert_int_equal(none.number, 0);
    assert_int_equal(tl_world_maps_touching(&none, point(8), NULL, 0), 0);
    assert_string_equal(tl_world_map_at(&none, 0).name, "");
    tl_close(level);
}

static void a_world_keeps_its_name_when_the_root_moves(void **state) {
    (void)state;
    assert_int_equal(
        run("mkdir -p game/a game/b && cp *.tmx land.world game/a && cp inn.tmx game/b").status, 0);
    tl_level *level = compile("game/a/land.world game/b/inn.tmx");
    assert_string_equal(tl_world_named(tl_file_of(level), "land").name, "a/land.world");
    tl_close(level);
}

static void a_file_of_version_1_0_is_one_world(void **state) {
    (void)state;
    tl_level *level = tl_open("tests/frozen/version-1.bin", NULL);
    const tl_file *file = tl_file_of(level);
    const tl_world all = tl_world_get(file, 1);
    assert_int_equal(tl_world_count(file), 1);
    assert_int_equal(all.map_count, tl_map_count(file));
    const tl_box everywhere = {-1e9, -1e9, 1e9, 1e9};
    assert_int_equal(tl_maps_touching(file, everywhere, NULL, 0), all.map_count);
    assert_int_equal(tl_world_maps_touching(&all, everywhere, NULL, 0), all.map_count);
    for (uint32_t i = 0; i < all.map_count; i++) {
        assert_int_equal(tl_map_at(file, i).world, 1);
        assert_true(tl_world_map_at(&all, i).world_bounds.left ==
                    tl_map_at(file, i).world_bounds.left);
    }
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_in_no_world_touches_nothing),
        cmocka_unit_test(worlds_may_overlap_and_share_maps),
        cmocka_unit_test(a_world_keeps_its_name_when_the_root_moves),
        cmocka_unit_test(a_file_of_version_1_0_is_one_world),
    };
    return cmocka_run_group_tests(tests, put_worlds, NULL);
}
