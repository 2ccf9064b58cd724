/* What Tiled opens although it would not write it: each gets Tiled's value, and a warning if
 * something is lost. */
#include "support/sources.h"

#include <float.h>
#include <math.h>

/* `warning` is part of what must be said, or NULL if nothing may be. */
static tl_level *compile_odd(const char *map, const char *warning) {
    put_source("map", map);
    if (warning)
        assert_contains(warnings_of("map"), warning);
    else
        assert_string_equal(warnings_of("map"), "");
    return compile("map");
}

#define XML_VALUE(type, value)                                                                     \
    XML_MAP("<properties><property name='n' type='" type "' value='" value "'/></properties>")
#define JSON_VALUE(type, value)                                                                    \
    JSON_MAP("'properties':[{'name':'n','type':'" type "','value':" value "}]")

static void property_values(void **state) {
    (void)state;
    static const struct {
        const char *map, *warning;
        double number;
    } examples[] = {
        {XML_VALUE("int", "4294967295"), "property \"n\": value 4294967295 is out of range", -1},
        {XML_VALUE("int", "9007199254740993"), "counts as 1", 1},
        {XML_VALUE("int", "99999999999999999999"), "out of range", 0},
        {XML_VALUE("int", "5.0"), "not a whole number", 0},
        {XML_VALUE("int", "nan"), "out of range", 0},
        {XML_VALUE("float", "-inf"), "not finite", -INFINITY},
        {XML_VALUE("float", "1e999"), "not finite", INFINITY},
        {XML_VALUE("float", "1e300"), NULL, 1e300},
        {XML_VALUE("bool", "no"), NULL, 1},
        {JSON_VALUE("int", "3e9"), "map:/properties/0/value: warning", -1294967296},
        {JSON_VALUE("int", "2.5"), "not a whole number", 3},
        {JSON_VALUE("int", "'2.5'"), "not a whole number", 0},
        {JSON_VALUE("int", "'-7'"), NULL, -7},
        {JSON_VALUE("float", "'0.5'"), NULL, 0.5},
        {JSON_VALUE("bool", "'FALSE'"), NULL, 0},
    };
    for (size_t i = 0; i < COUNT(examples); i++) {
        tl_level *level = compile_odd(examples[i].map, examples[i].warning);
        assert_true(tl_prop_float(tl_map_of(level).props, "n", 99) == examples[i].number);
        tl_close(level);
    }
    tl_level *level = compile_odd(XML_VALUE("float", "NaN"), "not finite");
    assert_true(isnan(tl_prop_float(tl_map_of(level).props, "n", 0)));
    tl_close(level);
}

static void objects_stay_finite(void **state) {
    (void)state;
    tl_level *level = compile_odd(
        XML_MAP(XML_OBJECTS("<object id='4' x='nan' y='1e39' rotation='inf' gid='4294967297'/>"
                            "<object id='5'><polygon points='1,nan -inf,2 3,4'/></object>")),
        "object 4: x: a number that is not finite counts as 0");
    const tl_object first = tl_object_with_id(level, 4);
    assert_true(first.x == 0 && first.y == FLT_MAX && first.rotation == 0 && first.gid == 0);
    assert_contains(run("tiledc --dump=json map | tr -d ' \\n'").out,
                    "[{\"x\":1,\"y\":0},{\"x\":0,\"y\":2},{\"x\":3,\"y\":4}]");
    tl_close(level);
}

static void json_numbers_may_be_strings(void **state) {
    (void)state;
    put_source("plain", JSON_MAP("'tilesets':[" JSON_SHEET("") "]," JSON_LAYER(
                            "'opacity':0.5,'visible':false,'data':[1,2,3,0,2147483649,6]")));
    put_source("map",
               JSON_MAP("'tilesets':[" JSON_SHEET(",'firstgid':'1'") "]," JSON_LAYER(
                   "'opacity':'0.5','visible':'false','data':['1', '2',3,'0','2147483649','6']")));
    assert_string_equal(dump_of("map"), dump_of("plain"));
    tl_level *level = compile_odd(
        JSON_MAP("'tilesets':[" JSON_SHEET("") "]," JSON_LAYER("'data':[1.5,2,3,4,5,6]")),
        "are rounded");
    assert_int_equal(tl_gid_at(level, 1, 0, 0), 2);
    tl_close(level);
}

static void sizes_and_ids_out_of_range(void **state) {
    (void)state;
    tl_level *level = compile_odd("<map orientation='orthogonal' width='-1' height='4294967298' "
                                  "tilewidth='0' tileheight='8'/>",
                                  "width -1 is negative");
    const tl_map map = tl_map_of(level);
    assert_true(map.width == 0 && map.height == 0 && map.tile_width == 1);
    tl_close(level);
    level = compile_odd(JSON_MAP("'skewx':4294967298"), "counts as 2");
    assert_int_equal(tl_map_of(level).skew_x, 2);
    tl_close(level);
    level = compile_odd(
        XML_MAP(XML_SHEET("<tile id='2000000000'/><tile id='0'><animation><frame tileid='-1'/>"
                          "<frame tileid='2' duration='5'/></animation></tile>")),
        "tile 0: tileid -1 is out of range");
    assert_int_equal(tl_tile_of(level, 1).frame_count, 1);
    tl_close(level);
}

static void nul_is_dropped_from_text(void **state) {
    (void)state;
    tl_level *level =
        compile_odd(JSON_MAP("'properties':{'a\\u0000':'b\\u0000c\\\\u0000'}"), "may not hold NUL");
    assert_string_equal(tl_prop(tl_map_of(level).props, "a").text, "bc\\u0000");
    tl_close(level);
}

static void an_xml_flag_must_be_a_number(void **state) {
    (void)state;
    tl_level *level = compile_odd(XML_MAP("<group visible='false'/>"), "is not a number");
    assert_true(tl_layer_get(level, 1).own.visible);
    tl_close(level);
}

static void an_xml_image_layer_needs_offsetx_for_its_offsety(void **state) {
    (void)state;
    tl_level *level = compile_odd(
        XML_MAP("<imagelayer offsety='5'/><imagelayer offsetx='0' offsety='5'/>"), "ignores");
    assert_true(tl_layer_get(level, 1).own.offset.y == 0 &&
                tl_layer_get(level, 2).own.offset.y == 5);
    tl_close(level);
    level = compile_odd(JSON_MAP("'layers':[{'type':'imagelayer','offsety':5}]"), NULL);
    assert_true(tl_layer_get(level, 1).own.offset.y == 5);
    tl_close(level);
}

static void the_later_of_two_overlapping_chunks_wins(void **state) {
    (void)state;
    tl_level *level = compile_odd(
        XML_MAP_WITH("infinite='1'",
                     XML_SHEET("") XML_LAYER(
                         "<data encoding='csv'><chunk x='-2' width='3' height='1'>1,2,3</chunk>"
                         "<chunk x='-1' width='3' height='1'>0,5,6</chunk></data>")),
        "layer \"ground\": the chunk at -1,0 overlaps another");
    static const uint32_t wanted[] = {1, 0, 5, 6};
    for (int32_t i = 0; i < 4; i++)
        assert_int_equal(tl_gid_at(level, 1, i - 2, 0), wanted[i]);
    tl_close(level);
}

static void an_unknown_element_is_named_once(void **state) {
    (void)state;
    put_source("set.tsx", XML_SHEET("\n<tile id='0'><Properties><a/></Properties></tile>"));
    put_source("map", XML_MAP("<editorsettings><anything/></editorsettings>"
                              "<tileset firstgid='1' source='set.tsx'/>"
                              "<layer>\n<Data/></layer><layer><Data/></layer>"));
    assert_string_equal(
        warnings_of("map"),
        "map:2:1: warning: unknown element <Data> in <layer> is ignored [unknown-element]\n"
        "set.tsx:2:14: warning: unknown element <Properties> in <tile> is ignored "
        "[unknown-element]\n"
        "map:1:141: note: set.tsx is named here\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(property_values),
        cmocka_unit_test(objects_stay_finite),
        cmocka_unit_test(json_numbers_may_be_strings),
        cmocka_unit_test(sizes_and_ids_out_of_range),
        cmocka_unit_test(nul_is_dropped_from_text),
        cmocka_unit_test(an_xml_flag_must_be_a_number),
        cmocka_unit_test(an_xml_image_layer_needs_offsetx_for_its_offsety),
        cmocka_unit_test(the_later_of_two_overlapping_chunks_wins),
        cmocka_unit_test(an_unknown_element_is_named_once),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
