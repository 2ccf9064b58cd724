/* Several maps in one file: many inputs, and worlds. */
#include "support/sources.h"

#define ROOM(tileset) XML_MAP("<tileset firstgid='1' source='" tileset "'/>")

static void assert_map(const tl_level *level, uint32_t index, const char *name, double x,
                       double y) {
    const tl_map map = tl_map_at(tl_file_of(level), index);
    assert_string_equal(map.name, name);
    assert_true(map.world_position.x == x && map.world_position.y == y);
}

static void inputs_keep_their_order_and_share_tilesets(void **state) {
    (void)state;
    put_source("set.tsx",
               XML_SHEET("<properties><property name='a' value='only once'/></properties>"
                         "<tile id='1' probability='bad'/>"));
    put_source("maps/z.tmx", ROOM("../set.tsx"));
    put_source("maps/cave/a.tmx", ROOM("../../set.tsx"));
    const char *inputs = "maps/z.tmx maps/cave/a.tmx ./maps/z.tmx";
    tl_level *level = compile(inputs);
    assert_int_equal(tl_map_count(tl_file_of(level)), 2);
    assert_map(level, 0, "z.tmx", 0, 0);
    assert_map(level, 1, "cave/a.tmx", 0, 0);
    tl_close(level);
    assert_null(strstr(strstr(warnings_of(inputs), "warning") + 1, "warning"));
    level = compile(text("%s --root .", inputs));
    assert_map(level, 1, "maps/cave/a.tmx", 0, 0);
    tl_close(level);
}

static void a_shared_tileset_follows_each_map_s_project(void **state) {
    (void)state;
    put_source("classed.tsx", XML_SHEET("<tile id='0' type='T'/>"));
    for (int i = 1; i <= 2; i++) {
        put_source(text("%d/map", i), ROOM("../classed.tsx"));
        put_source(
            text("%d/p.tiled-project", i),
            text("{'folders':['.'],'propertyTypes':[{'type':'class','name':'T','useAs':['tile'],"
                 "'members':[{'name':'n','type':'int','value':%d}]}]}",
                 i));
    }
    tl_level *first = compile("1/map 2/map");
    tl_level *second = tl_level_open(tl_file_of(first), "2/map", NULL);
    assert_int_equal(tl_prop_int(tl_tile_of(first, 1).props, "n", 0), 1);
    assert_int_equal(tl_prop_int(tl_tile_of(second, 1).props, "n", 0), 2);
    tl_close(second);
    tl_close(first);
}

static void a_tileset_alone_gives_an_empty_map(void **state) {
    (void)state;
    put_source("set.tsx", XML_SHEET(""));
    tl_level *level = compile("set.tsx");
    assert_map(level, 0, "set.tsx", 0, 0);
    assert_int_equal(tl_layer_count(level), 0);
    assert_int_equal(tl_map_of(level).tile_width, 8);
    assert_int_equal(tl_tileset_get(level, 1).tile_count, 16);
    tl_close(level);
}

static void a_world_places_listed_and_matching_maps(void **state) {
    (void)state;
    static const char *const names[] = {"town.tmx", "w/r_1_-2.tmx", "w/r_10_0.tmx", "w/other.tmx"};
    for (size_t i = 0; i < COUNT(names); i++)
        put_source(names[i], XML_MAP(""));
    put_text("w/r_3_3.png", "a picture");
    put_source("w/r_4_4.json", "{'notes':[]}");
    static const char *const backups[] = {"r_1_-2.tmx.orig", "r_1_-2.tmx~", "._r_1_-2.tmx"};
    for (size_t i = 0; i < COUNT(backups); i++)
        put_source(text("w/%s", backups[i]), XML_MAP(""));
    put_source("w/all.world",
               "{'maps':[{'fileName':'../town.tmx','x':-5,'y':6},{'fileName':'r_10_0.tmx','x':7}],"
               "'patterns':[{'regexp':'r_(\\\\d+)_(-?\\\\d+)','multiplierX':24,'multiplierY':16,'"
               "offsetY':100}]}");
    tl_level *level = compile("town.tmx w/all.world");
    assert_int_equal(tl_map_count(tl_file_of(level)), 3);
    assert_map(level, 0, "town.tmx", -5, 6);
    assert_map(level, 1, "w/r_10_0.tmx", 7, 0);
    assert_map(level, 2, "w/r_1_-2.tmx", 24, 68);
    tl_close(level);
    assert_string_equal(
        warnings_of("w/all.world"),
        "w/all.world:/patterns/0/regexp: warning: w/r_4_4.json is not a map, and is "
        "left out of the world [bad-world]\n");
}

static void put_pattern(const char *pattern) {
    put_source("p/p.world", text("{'patterns':[{'regexp':'%s'}]}", pattern));
}

static void patterns_are_read_as_perl_reads_them(void **state) {
    (void)state;
    static const char *const patterns[] = {
        "(\\\\d+)-(\\\\d+)\\\\.tmx$", "^(?:map|room)\\\\s([\\\\d]{1,3})\\\\-(\\\\d*)",
        ".*?(\\\\d+)\\\\D(\\\\d+)", "\\\\w+[ \\\\-](?<x>[0-9]+)[^\\\\d](?P<y>\\\\d+)",
        "(?i)(?<=ROOM )(\\\\d+?)-(\\\\p{Nd}++)(?!x)"};
    put_source("p/room 12-034.tmx", XML_MAP(""));
    for (size_t i = 0; i < COUNT(patterns); i++) {
        put_pattern(patterns[i]);
        tl_level *level = compile("p/p.world");
        assert_map(level, 0, "room 12-034.tmx", 12, 34);
        tl_close(level);
    }
}

static void an_unusable_pattern_is_left_out(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"'regexp':'(\\\\d+)'", "needs two captures"},
        {"'regexp':'(a)(b'", "missing closing parenthesis"},
        {"'regexp':'(1)_(2)','multiplierY':0", "its multiplierY is 0"},
        {"'regexp':'(1)_(2)','mapWidth':-4", "its mapWidth is not above 0"},
        {"'regexp':'^(a+)+(\\\\d)$'", "match limit exceeded"}};
    put_source("u/a.tmx", XML_MAP(""));
    put_source(text("u/%s1_2.tmx", repeated("a", 60)), XML_MAP(""));
    for (size_t i = 0; i < COUNT(examples); i++) {
        put_source("u/w",
                   text("{'maps':[{'fileName':'a.tmx'}],'patterns':[{%s}]}", examples[i][0]));
        assert_contains(warnings_of("u/w"), examples[i][1]);
        tl_level *level = compile("u/w");
        assert_int_equal(tl_map_count(tl_file_of(level)), 1);
        tl_close(level);
    }
}

static void a_world_outlives_its_bad_entries(void **state) {
    (void)state;
    put_source("a.tmx", XML_MAP(""));
    put_source("set.tsx", XML_SHEET(""));
    put_source("bad", "{'maps':[{'fileName':'x.tmx'},{'fileName':'a.tmx','x':'8','y':3},{},"
                      "{'fileName':'bad'},{'fileName':'set.tsx'},{'fileName':'sheet.png'},"
                      "{'fileName':'.'},{'fileName':'a.tmx','x':1}]}");
    const char *messages = warnings_of("bad");
    assert_contains(messages, "bad:/maps/0/fileName: warning: cannot read map x.tmx");
    assert_contains(messages, "x is a string, and counts as 0");
    assert_contains(messages, "no fileName");
    assert_contains(messages, "bad is a world, not a map");
    assert_contains(messages, "set.tsx is a tileset, not a map");
    assert_contains(messages, "sheet.png is not a map");
    assert_contains(messages, "a.tmx already has another position");
    tl_level *level = compile("bad");
    assert_int_equal(tl_map_count(tl_file_of(level)), 1);
    assert_map(level, 0, "a.tmx", 0, 3);
    tl_close(level);

    put_source("far/99999999999_0.tmx", XML_MAP(""));
    put_source("far/w", "{'patterns':[{'regexp':'([0-9]+)_([0-9]+)'}]}");
    assert_contains(warnings_of("far/w"), "\"99999999999\" in 99999999999_0.tmx is not a whole");
}

static void a_broken_map_or_no_map_at_all_is_an_error(void **state) {
    (void)state;
    put_source("a.tmx", XML_MAP(""));
    put_source("cut.tmx", "<map>");
    put_source("bad", "{'maps':[{'fileName':'a.tmx'},{'fileName':'cut.tmx'}]}");
    assert_contains(refusal_of("bad"), "cut short");
    put_source("bad", "{'maps':[{'fileName':'x.tmx'}]}");
    assert_contains(refusal_of("bad"), "the inputs hold no map");
}

static void worlds_may_share_a_map(void **state) {
    (void)state;
    put_source("a.tmx", XML_MAP(""));
    put_source("day", "{'maps':[{'fileName':'a.tmx','x':1,'y':2}]}");
    put_source("night", "{'maps':[{'fileName':'a.tmx','x':3,'y':4}]}");
    assert_string_equal(warnings_of("day night"), "");
    tl_level *level = compile("day night");
    assert_int_equal(tl_map_count(tl_file_of(level)), 1);
    assert_map(level, 0, "a.tmx", 1, 2);
    tl_close(level);
}

static void threads_change_no_byte(void **state) {
    (void)state;
    for (int i = 0; i < 40; i++) {
        put_source(text("many/%d.tsx", i % 7), text("<tileset name='%d'/>", i % 7));
        put_source(text("many/%d_0.tmx", i), text(ROOM("%d.tsx"), i % 7));
    }
    put_source("many/w", "{'patterns':[{'regexp':'([0-9]+)_([0-9]+)'}]}");
    assert_int_equal(run("tiledc many/w -o one.bin --threads 1 && cd many && "
                         "tiledc w -o ../all.bin --threads 8 && cmp ../one.bin ../all.bin")
                         .status,
                     0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_keep_their_order_and_share_tilesets),
        cmocka_unit_test(a_shared_tileset_follows_each_map_s_project),
        cmocka_unit_test(a_tileset_alone_gives_an_empty_map),
        cmocka_unit_test(a_world_places_listed_and_matching_maps),
        cmocka_unit_test(patterns_are_read_as_perl_reads_them),
        cmocka_unit_test(an_unusable_pattern_is_left_out),
        cmocka_unit_test(a_world_outlives_its_bad_entries),
        cmocka_unit_test(a_broken_map_or_no_map_at_all_is_an_error),
        cmocka_unit_test(worlds_may_share_a_map),
        cmocka_unit_test(threads_change_no_byte),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
