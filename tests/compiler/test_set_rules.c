/* --set's targets, its ranges of tiles, and Tiled's own attributes. */
#include "support/sources.h"

#define SLOPE(id)                                                                                  \
    "<tile id='" #id                                                                               \
    "'><objectgroup><object id='1' name='slope' width='8' height='8'/></objectgroup></tile>"

static int put_map(void **state) {
    put_source("town.tmx",
               XML_MAP_WITH(
                   "class='Outdoors'",
                   XML_SHEET(SLOPE(2) SLOPE(9)) "<imagelayer name='sky' visible='0'/>" XML_OBJECTS(
                       "<object id='1' name='door' x='3'/>")));
    put_source("inn.tmx", XML_MAP(""));
    put_source("types.json",
               "{'propertyTypes':[{'name':'Door','type':'class','useAs':['object','tile'],"
               "'members':[{'name':'hp','type':'int','value':9}]}]}");
    return put_small_sheet(state);
}

static tl_object shape_of(const tl_level *level, uint32_t id) {
    const tl_tile owner = tl_tile_of(level, id + 1);
    const tl_objects shapes = tl_tile_shapes(&owner);
    return tl_object_at(&shapes, 0);
}

static void a_map_matches_by_name_or_class(void **state) {
    (void)state;
    tl_level *town = compile(
        "town.tmx inn.tmx --set map:Outdoors:rain=1 --set map:inn:beds=2 --set 'map:*.tmx:zone=3'");
    const tl_props own = tl_map_of(town).props, inn = tl_map_at(tl_file_of(town), 1).props;
    assert_true(tl_has_prop(own, "rain") && !tl_has_prop(own, "beds") && tl_has_prop(own, "zone"));
    assert_true(!tl_has_prop(inn, "rain") && tl_has_prop(inn, "beds") && tl_has_prop(inn, "zone"));
    tl_close(town);
}

static void objects_and_shapes_are_apart(void **state) {
    (void)state;
    tl_level *level = compile("town.tmx --set 'object:*:a=1' --set shape:slope:b=1 --set "
                              "shape:sheet:9:c=1 --set shape:sheet:0-5:d=1");
    const tl_props door = tl_object_named(level, "door").props;
    const tl_props low = shape_of(level, 2).props, high = shape_of(level, 9).props;
    assert_true(door.count == 1 && tl_has_prop(door, "a"));
    assert_true(low.count == 2 && tl_has_prop(low, "b") && tl_has_prop(low, "d"));
    assert_true(high.count == 2 && tl_has_prop(high, "b") && tl_has_prop(high, "c"));
    tl_close(level);
}

static void a_range_holds_both_its_ends(void **state) {
    (void)state;
    tl_level *level =
        compile("town.tmx --set 'tile:sh*:2-10:wet=true' --set tile:sheet:14-99999999999:wet=true");
    for (uint32_t id = 0; id < 16; id++)
        assert_int_equal(tl_has_prop(tl_tile_of(level, id + 1).props, "wet"),
                         (id >= 2 && id <= 10) || id >= 14);
    tl_close(level);
    assert_contains(warnings_of("town.tmx --set tile:sheet:16-20:wet=true"), "matches nothing");
}

static void a_rule_sets_what_tiled_would(void **state) {
    (void)state;
    put_source(
        "edited/town.tmx",
        XML_MAP_WITH(
            "class='Outdoors' backgroundcolor='#102030' renderorder='left-up'",
            "<tileset firstgid='1' name='sheet' tilewidth='8' tileheight='8' objectalignment='top' "
            "tilerendersize='grid'>"
            "<tileoffset x='-2' y='0'/><image source='sheet.png'/>" SLOPE(
                2) "<tile id='5' probability='0.5'/>" SLOPE(9) "</tileset>"
                                                               "<imagelayer name='sky' "
                                                               "parallaxx='0.5' opacity='0.25' "
                                                               "mode='add' repeatx='1' "
                                                               "tintcolor='#80ff0000'/"
                                                               ">" XML_OBJECTS(
                                                                   "<object id='1' name='door' "
                                                                   "x='40' visible='0'/>")));
    put_text("rules",
             "--set map:town:@backgroundcolor=#102030 --set map:town:@renderorder=left-up\n"
             "--set tileset:sheet:@objectalignment=top --set tileset:sheet:@tilerendersize=grid\n"
             "--set tileset:sheet:@offsetx=-2 --set tile:sheet:5:@probability=0.5\n"
             "--set layer:sky:@visible=true --set layer:sky:@parallaxx=0.5\n"
             "--set layer:sky:@opacity=0.25 --set layer:sky:@mode=add --set layer:sky:@repeatx=1\n"
             "--set layer:sky:@tintcolor=#80ff0000\n"
             "--set object:door:@x=40 --set object:door:@visible=false\n");
    assert_int_equal(run("cp sheet.png edited").status, 0);
    assert_string_equal(dump_of("town.tmx @rules"), dump_of("edited/town.tmx"));
}

static void a_class_from_a_rule_brings_its_defaults(void **state) {
    (void)state;
    tl_level *level = compile("town.tmx --project types.json --set object:Door:open=1 --set "
                              "object:door:@class=Door --set tile:sheet:3-4:@class=Door");
    const tl_objects doors = tl_objects_of_class(level, "Door");
    assert_int_equal(tl_prop_int(tl_object_at(&doors, 0).props, "hp", 0), 9);
    assert_true(tl_has_prop(tl_object_at(&doors, 0).props, "open"));
    assert_int_equal(tl_prop_int(tl_tile_of(level, 5).props, "hp", 0), 9);
    tl_close(level);
}

static void a_bad_rule_says_what_it_takes(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"layer:sky:@parallax=1", "@parallaxx"},
                                           {"layer:sky:@opacity=2", "from 0 to 1"},
                                           {"layer:sky:@visible=maybe", "true or false"},
                                           {"layer:sky:@mode=glow", "multiply"},
                                           {"layer:sky:@tintcolor=red", "#RRGGBB"},
                                           {"tileset:a:@offsetx=1.5", "whole"},
                                           {"tile:sheet:9-2:a=1", "rises"},
                                           {"world:a:b=1", "shape"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome done = run("tiledc --check town.tmx --set %s", cases[i][0]);
        assert_int_equal(done.status, 2);
        assert_contains(done.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_matches_by_name_or_class),
        cmocka_unit_test(objects_and_shapes_are_apart),
        cmocka_unit_test(a_range_holds_both_its_ends),
        cmocka_unit_test(a_rule_sets_what_tiled_would),
        cmocka_unit_test(a_class_from_a_rule_brings_its_defaults),
        cmocka_unit_test(a_bad_rule_says_what_it_takes),
    };
    return cmocka_run_group_tests(tests, put_map, NULL);
}
