/* Property types, projects, templates, inheritance and --set. */
#include "support/sources.h"

#define PROPERTIES(list) "<properties>" list "</properties>"
#define INT(name, value) "<property name='" name "' type='int' value='" #value "'/>"

static const char project[] =
    "{'folders':['.'],'propertyTypes':["
    "{'type':'class','name':'Enemy','useAs':['object','tile'],'members':["
    "{'name':'a','type':'int','value':1},{'name':'b','type':'int','value':1},"
    "{'name':'c','type':'int','value':1},{'name':'d','type':'int','value':1},"
    "{'name':'unset','type':'int'},"
    "{'name':'stats','type':'class','propertyType':'Stats','value':{'speed':2.5}}]},"
    "{'type':'class','name':'Stats','members':[{'name':'hp','type':'int','value':80},"
    "{'name':'speed','type':'float','value':1},{'name':'sound','type':'file','value':'hit.ogg'},"
    "{'name':'facing','type':'string','propertyType':'Facing','value':'South'}]},"
    "{'type':'class','name':'All','useAs':['map','layer','tileset','wangset','wangcolor'],"
    "'members':[{'name':'all','type':'bool','value':true}]},"
    "{'type':'enum','name':'Facing','storageType':'string','values':['North','South']},"
    "{'type':'enum','name':'Tags','storageType':'string','valuesAsFlags':true,'values':['x','y','z'"
    "]},"
    "{'type':'enum','name':'Hits','storageType':'int','valuesAsFlags':true,'values':['Fire','Ice']}"
    "]}";

static tl_level *compile_in_project(const char *map, const char *options) {
    put_source("game/game.tiled-project", project);
    put_sheet("game/maps/sheet.png", 8, 8, 4, 4);
    put_source("game/maps/map", map);
    return compile(text("game/maps/map --root game %s", options));
}

static void assert_from(tl_props props, const char *name, int value, tl_origin origin,
                        const char *giver) {
    assert_int_equal(tl_prop_int(props, name, -1), value);
    assert_int_equal(tl_prop(props, name).origin, origin);
    assert_string_equal(tl_prop(props, name).source, giver);
}

static void every_type_keeps_its_value(void **state) {
    (void)state;
    tl_level *level = compile_source(XML_MAP(PROPERTIES(INT(
        "i",
        1) "<property name='f' type='float' value='0.1'/>"
           "<property name='b' type='bool' value='true'/><property name='o' type='object' "
           "value='7'/>"
           "<property name='c' type='color' value='#80ff0000'/><property name='no' type='color'/>"
           "<property name='l' type='list'><item value='z'/><item type='list'><item type='int' "
           "value='3'/>"
           "</item></property>") PROPERTIES(INT("i", -2147483648))));
    const tl_props props = tl_map_of(level).props, list = tl_prop(props, "l").members;
    assert_int_equal(props.count, 7);
    assert_true(tl_prop(props, "i").number == INT32_MIN && tl_prop(props, "f").number == 0.1);
    assert_true(tl_prop_bool(props, "b", false) && tl_prop(props, "o").type == TL_TYPE_OBJECT);
    assert_true(tl_prop(props, "c").color.a == 128 && !tl_prop(props, "no").has_color);
    assert_string_equal(tl_prop_at(list, 0).text, "z");
    assert_true(tl_prop_at(tl_prop_at(list, 1).members, 0).number == 3);
    tl_close(level);
}

static void strings_count_as_what_they_spell(void **state) {
    (void)state;
    tl_level *level = compile_source(JSON_MAP(
        "'properties':{'hp':' 12','on':'True','tint':'#ff8000','big':'1e999','word':'12 cats'}"));
    const tl_props props = tl_map_of(level).props;
    assert_int_equal(tl_prop_int(props, "hp", 0), 12);
    assert_string_equal(tl_prop_string(props, "hp", ""), " 12");
    assert_true(tl_prop_bool(props, "on", false));
    assert_int_equal(tl_prop_color(props, "tint", (tl_color){0}).g, 128);
    assert_false(tl_prop(props, "big").has_number || tl_prop(props, "word").has_number);
    tl_close(level);
}

static void enums_have_names_and_numbers(void **state) {
    (void)state;
    tl_level *level = compile_in_project(
        XML_MAP(PROPERTIES("<property name='a' propertytype='Facing' type='int' value='1'/>"
                           "<property name='b' propertytype='Hits' value='Ice,Fire'/>"
                           "<property name='c' propertytype='Tags' type='int' value='5'/>"
                           "<property name='d' propertytype='Facing' value='Up'/>"
                           "<property name='e' propertytype='Gone' value='North'/>")),
        "");
    static const struct {
        const char *custom_type, *text;
        tl_type type;
        int number;
    } wanted[] = {{"Facing", "South", TL_TYPE_STRING, 1},
                  {"Hits", "Fire,Ice", TL_TYPE_INT, 3},
                  {"Tags", "x,z", TL_TYPE_STRING, 5},
                  {"Facing", "Up", TL_TYPE_STRING, -1},
                  {"", "North", TL_TYPE_STRING, -1}};
    for (uint32_t i = 0; i < COUNT(wanted); i++) {
        const tl_property got = tl_prop_at(tl_map_of(level).props, i);
        assert_int_equal(got.type, wanted[i].type);
        assert_string_equal(got.custom_type, wanted[i].custom_type);
        assert_string_equal(got.text, wanted[i].text);
        assert_int_equal(tl_prop_int(tl_map_of(level).props, got.name, -1), wanted[i].number);
    }
    tl_close(level);
}

static void class_tile_template_and_object_each_beat_the_one_before(void **state) {
    (void)state;
    put_source("game/maps/set.tsx", XML_SHEET("<tile id='2' type='Enemy'>" PROPERTIES(
                                        INT("b", 2) INT("c", 2) INT("d", 2)) "</tile>"));
    put_source("game/bat.tx",
               "<template><tileset firstgid='10' source='maps/set.tsx'/>"
               "<object gid='12'>" PROPERTIES(INT("c", 3) INT("d", 3)) "</object></template>");
    tl_level *level =
        compile_in_project(XML_MAP("<tileset firstgid='1' source='set.tsx'/>" XML_OBJECTS(
                               "<object template='../bat.tx'>" PROPERTIES(
                                   INT("d", 4)) "</object>"
                                                "<object gid='3' type='Stats'/>")),
                           "");
    const tl_object bat = tl_object_with_id(level, 1), other = tl_object_with_id(level, 2);
    assert_int_equal(tl_tileset_count(level), 1);
    assert_int_equal(bat.gid, 3);
    assert_string_equal(bat.class_name, "Enemy");
    assert_true(bat.inherited & TL_FIELD_TILE_CLASS);
    assert_from(bat.props, "a", 1, TL_ORIGIN_CLASS, "Enemy");
    assert_from(bat.props, "b", 2, TL_ORIGIN_TILE, "sheet:2");
    assert_from(bat.props, "c", 3, TL_ORIGIN_TEMPLATE, "bat.tx");
    assert_from(bat.props, "d", 4, TL_ORIGIN_AUTHORED, "");
    assert_false(tl_has_prop(bat.props, "unset"));
    assert_from(tl_tile_of(level, 3).props, "a", 1, TL_ORIGIN_CLASS, "Enemy");
    /* Its class is not for objects, and its tile's class is not its own. */
    assert_int_equal(other.props.count, 3);
    tl_close(level);

    const char *dump = dump_of("game/maps/map");
    put_text("game/maps/dump", dump);
    assert_string_equal(dump_of("game/maps/dump"), dump);
}

static void a_class_value_is_completed_from_its_own_class(void **state) {
    (void)state;
    static const char *const maps[] = {
        XML_MAP(XML_OBJECTS("<object type='Enemy'/><object type='Enemy'>" PROPERTIES(
            "<property name='stats' type='class' propertytype='Stats'>" PROPERTIES(
                "<property name='hp' type='float' value='399.6'/>" INT("facing", 0)
                    INT("old", 9)) "</property>") "</object>")),
        JSON_MAP(JSON_OBJECTS("{'type':'Enemy'},{'type':'Enemy','properties':[{'name':'stats',"
                              "'type':'class','propertytype':'Stats',"
                              "'value':{'hp':'400','facing':'North','old':9}}]}"))};
    for (size_t i = 0; i < COUNT(maps); i++) {
        tl_level *level = compile_in_project(maps[i], "");
        const tl_props plain = tl_prop(tl_object_with_id(level, 1).props, "stats").members;
        const tl_props own = tl_prop(tl_object_with_id(level, 2).props, "stats").members;
        assert_from(plain, "speed", 2, TL_ORIGIN_CLASS, "Enemy");
        assert_from(plain, "hp", 80, TL_ORIGIN_CLASS, "Stats");
        assert_string_equal(tl_prop(plain, "sound").text, "hit.ogg");
        assert_from(own, "speed", 1, TL_ORIGIN_CLASS, "Stats");
        assert_from(own, "hp", 400, TL_ORIGIN_AUTHORED, "");
        assert_from(own, "old", 9, TL_ORIGIN_AUTHORED, "");
        assert_int_equal(tl_prop(own, "hp").type, TL_TYPE_INT);
        assert_string_equal(tl_prop(own, "facing").text, "North");
        tl_close(level);
    }
}

static void every_kind_of_thing_takes_class_defaults(void **state) {
    (void)state;
    tl_close(compile_in_project(
        XML_MAP_WITH("class='All'",
                     "<tileset firstgid='1' class='All'><wangsets><wangset class='All'>"
                     "<wangcolor class='All'/></wangset></wangsets></tileset><group class='All'/>"),
        ""));
    assert_string_equal(run("tiledc --dump=json game/maps/map | grep -c '\"all\"'").out, "5\n");
}

static void put_old_project(const char *object_types) {
    put_source("old/game.tiled-project",
               "{'folders':['.'],'objectTypesFile':'../data/types','propertyTypes':["
               "{'type':'enum','name':'Bat','values':['Small','Big']},"
               "{'type':'class','name':'Bat','useAs':['object'],"
               "'members':[{'name':'replaced','type':'int','value':1}]}]}");
    put_source("data/types", object_types);
    put_source("old/map", XML_MAP_WITH("class='Bat'", "<tileset firstgid='1'><tile id='0' "
                                                      "type='Bat'/></tileset>" XML_OBJECTS(
                                                          "<object type='Bat'/>")));
}

static void object_types_give_defaults_to_objects_and_tiles(void **state) {
    (void)state;
    static const char *const forms[] = {
        "<objecttypes><objecttype name='Bat'><property name='first' default='1'/></objecttype>"
        "<objecttype name='Bat'><property name='hp' type='int' default='7'/>"
        "<property name='cry' type='file' default='cry.ogg'/><property name='note'/>"
        "<property name='size' propertytype='Bat' default='Big'/></objecttype></objecttypes>",
        "[{'name':'Bat','properties':[{'name':'first','value':1}]},"
        "{'name':'Bat','properties':[{'name':'hp','type':'int','value':7},"
        "{'name':'cry','type':'file','value':'cry.ogg'},{'name':'note'},"
        "{'name':'size','type':'string','propertytype':'Bat','value':'Big'}]}]"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        put_old_project(forms[i]);
        tl_level *level = compile("old/map --root . --strict --depfile old.d");
        const tl_props props = tl_object_with_id(level, 1).props;
        assert_int_equal(props.count, 4);
        assert_from(props, "hp", 7, TL_ORIGIN_CLASS, "Bat");
        assert_from(props, "size", 1, TL_ORIGIN_CLASS, "Bat");
        assert_string_equal(tl_prop(props, "cry").text, "data/cry.ogg");
        assert_string_equal(tl_prop_string(props, "note", "absent"), "");
        assert_from(tl_tile_of(level, 1).props, "hp", 7, TL_ORIGIN_CLASS, "Bat");
        assert_int_equal(tl_map_of(level).props.count, 0);
        assert_contains(get_bytes("old.d", NULL), "data/types");
        tl_close(level);
    }
}

static void object_types_are_checked_like_any_source(void **state) {
    (void)state;
    put_old_project(text("[%s]", repeated(" ", 2000)));
    assert_contains(refusal_of("old/map --strict --root old"), "data/types: it lies outside");
    assert_contains(refusal_of("old/map --max-source-bytes 1K"), "data/types: it is larger");
    put_old_project("{}");
    assert_contains(refusal_of("old/map"), "types: error: the file is not a list of Tiled object");
    run("rm data/types");
    assert_contains(warnings_of("old/map"), "/objectTypesFile: warning: cannot read the object");
}

static void a_class_that_holds_itself_loses_that_member(void **state) {
    (void)state;
    put_source("loop.json",
               "{'propertyTypes':[{'type':'class','name':'Node','useAs':['map','property'],"
               "'members':[{'name':'next','type':'class','propertyType':'Node','value':{}},"
               "{'name':'value','type':'int','value':5}]}]}");
    put_source("map", XML_MAP_WITH("class='Node'", ""));
    assert_contains(warnings_of("map --project loop.json"), "class \"Node\" holds itself");
    tl_level *level = compile("map --project loop.json");
    assert_string_equal(tl_prop_at(tl_map_of(level).props, 0).name, "value");
    assert_int_equal(tl_map_of(level).props.count, 1);
    tl_close(level);
}

static void an_instance_overrides_field_by_field(void **state) {
    (void)state;
    put_source("zone.tj",
               "{'object':{'name':'zone','type':'Zone','width':10,'height':20,'rotation':30,"
               "'opacity':0.5,'visible':false,'polygon':[{'x':0,'y':0},{'x':1,'y':1}]}}");
    put_source("turned.tx", "<template><object template='zone.tj' rotation='60'/></template>");
    tl_level *level = compile_source(XML_MAP(
        XML_OBJECTS("<object template='zone.tj' x='3' width='99'/><object template='./zone.tj' "
                    "name='own' type='Own' "
                    "width='1' height='2' rotation='0' opacity='1' visible='1'><ellipse/></object>"
                    "<object template='turned.tx'/>")));
    const tl_object plain = tl_object_with_id(level, 1), own = tl_object_with_id(level, 2);
    assert_true(plain.x == 3 && plain.width == 10 && plain.rotation == 30 && plain.opacity == 0.5f);
    assert_true(!plain.visible && plain.shape == TL_POLYGON);
    assert_string_equal(plain.name, "zone");
    assert_string_equal(plain.template_path, "zone.tj");
    assert_int_equal(plain.inherited, TL_FIELD_NAME | TL_FIELD_CLASS | TL_FIELD_SIZE |
                                          TL_FIELD_ROTATION | TL_FIELD_OPACITY | TL_FIELD_VISIBLE |
                                          TL_FIELD_SHAPE);
    assert_true(own.width == 1 && own.rotation == 0 && own.visible && own.shape == TL_ELLIPSE);
    assert_int_equal(own.inherited, 0);
    assert_true(tl_object_with_id(level, 3).rotation == 60 &&
                tl_object_with_id(level, 3).height == 20);
    tl_close(level);
}

static void a_template_may_bring_its_own_tileset(void **state) {
    (void)state;
    put_source("extra.tsx", "<tileset name='extra' tilewidth='16' tileheight='16'><image "
                            "source='sheet.png'/></tileset>");
    put_source("crate.tx", "<template><tileset firstgid='1' source='extra.tsx'/><object "
                           "gid='1073741826'/></template>");
    tl_level *level = compile_source(XML_MAP(XML_SHEET("") XML_OBJECTS(
        "<object template='crate.tx'/><object template='crate.tx' gid='5'/>")));
    assert_int_equal(tl_tileset_named(level, "extra").first_gid, 17);
    assert_int_equal(tl_object_with_id(level, 1).gid, TL_FLIP_VERTICAL | 18);
    assert_true(tl_object_with_id(level, 1).width == 16);
    assert_int_equal(tl_object_with_id(level, 2).gid, 5);
    tl_close(level);
}

static void rules_give_properties_to_what_they_match(void **state) {
    (void)state;
    put_source(
        "map",
        XML_MAP(XML_SHEET(
            "<tile id='1' type='Lava'/>") "<group name='Marks'><layer "
                                          "name='a'/></group><group name='g'><layer "
                                          "name='Fringe [2]'>" PROPERTIES(
                                              INT("z", 1)) "</layer></group>" XML_OBJECTS("<object"
                                                                                          " name='"
                                                                                          "boss' "
                                                                                          "gid='2'"
                                                                                          "/><"
                                                                                          "object "
                                                                                          "type='"
                                                                                          "Coin'/"
                                                                                          ">")));
    tl_level *level =
        compile("map --set 'layer:Fringe*:y_sort=true' --set 'layer:g/Fringe [2]:z=2' --set "
                "layer:Marks:draw=false "
                "--set tileset:sheet:draw=false --set tile:Lava:heat=1.5 --set "
                "'tile:sheet:1?:tint=#ff0000' "
                "--set object:boss:say=hi --set object:Coin:worth=1 --set object:Coin:worth=5");
    assert_true(!tl_layer_get(level, 2).drawn && tl_layer_get(level, 4).drawn);
    assert_true(tl_layer_get(level, 4).y_sort && !tl_layer_get(level, 3).y_sort);
    assert_from(tl_layer_get(level, 4).props, "z", 2, TL_ORIGIN_COMMAND_LINE, "");
    assert_false(tl_tileset_get(level, 1).drawn);
    assert_int_equal(tl_prop(tl_tile_of(level, 16).props, "tint").type, TL_TYPE_COLOR);
    assert_int_equal(tl_tile_of(level, 10).props.count, 0);
    assert_true(tl_prop_float(tl_object_named(level, "boss").props, "heat", 0) == 1.5);
    assert_string_equal(tl_prop_string(tl_object_named(level, "boss").props, "say", ""), "hi");
    assert_int_equal(tl_prop_int(tl_object_with_id(level, 2).props, "worth", 0), 5);
    tl_close(level);
    assert_contains(warnings_of("map --set layer:Nothing:a=1"),
                    "layer:Nothing:a=1 matches nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_keeps_its_value),
        cmocka_unit_test(strings_count_as_what_they_spell),
        cmocka_unit_test(enums_have_names_and_numbers),
        cmocka_unit_test(class_tile_template_and_object_each_beat_the_one_before),
        cmocka_unit_test(a_class_value_is_completed_from_its_own_class),
        cmocka_unit_test(every_kind_of_thing_takes_class_defaults),
        cmocka_unit_test(object_types_give_defaults_to_objects_and_tiles),
        cmocka_unit_test(object_types_are_checked_like_any_source),
        cmocka_unit_test(a_class_that_holds_itself_loses_that_member),
        cmocka_unit_test(an_instance_overrides_field_by_field),
        cmocka_unit_test(a_template_may_bring_its_own_tileset),
        cmocka_unit_test(rules_give_properties_to_what_they_match),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
