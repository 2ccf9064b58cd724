/* Maps, tilesets and objects, in XML and JSON, new and old. */
#include "support/sources.h"
#include "tiledc/terrain.h"

/* Compiles both, which must give the same dump, and opens the first. */
static tl_level *compile_both(const char *xml, const char *json) {
    put_source("map", json);
    const char *dump = dump_of("map");
    put_source("map", xml);
    assert_string_equal(dump_of("map"), dump);
    put_text("dump", dump);
    assert_string_equal(dump_of("dump"), dump);
    return compile("map");
}

static void assert_color(tl_color color, uint32_t argb) {
    assert_int_equal((uint32_t)color.a << 24 | (uint32_t)(color.r << 16 | color.g << 8 | color.b),
                     argb);
}

static void a_map_keeps_its_attributes(void **state) {
    (void)state;
    tl_level *level = compile_both(
        "<map class='Cave' orientation='hexagonal' renderorder='left-up' width='5' height='6' "
        "tilewidth='14' tileheight='12' hexsidelength='6' staggeraxis='x' staggerindex='even' "
        "infinite='1' parallaxoriginx='1.5e1' parallaxoriginy='-.25' backgroundcolor='#80102030'/>",
        "{'class':'Cave','orientation':'hexagonal','renderorder':'left-up','width':5,'height':6,"
        "'tilewidth':14,'tileheight':12.0,'hexsidelength':6,'staggeraxis':'x','infinite':true,"
        "'staggerindex':'even','parallaxoriginx':15,'parallaxoriginy':-0.25,"
        "'backgroundcolor':'#80102030','unknown':123456789012345678901234567890}");
    const tl_map map = tl_map_of(level);
    assert_string_equal(map.class_name, "Cave");
    assert_true(map.orientation == TL_HEXAGONAL && map.render_order == TL_LEFT_UP);
    assert_true(map.width == 5 && map.tile_height == 12 && map.hex_side == 6);
    assert_true(map.infinite && map.stagger_x && map.stagger_even);
    assert_true(map.parallax_origin.x == 15 && map.parallax_origin.y == -0.25);
    assert_color(map.background, 0x80102030);
    tl_close(level);
}

static void layers_keep_their_attributes(void **state) {
    (void)state;
    tl_level *level = compile_both(
        XML_MAP(
            "<group id='4' name='g' class='C' visible='0' locked='1' opacity='0.5' mode='screen' "
            "tintcolor='#f80' offsetx='1' offsety='2' parallaxx='3' parallaxy='4'>"
            "<imagelayer id='5' name='i' repeatx='1' repeaty='1'>"
            "<image source='sheet.png' trans='ff00ff'/></imagelayer></group>"
            "<editorsettings><layer/></editorsettings><objectgroup id='6' color='#010203' "
            "draworder='index'/>"),
        JSON_MAP("'layers':[{'type':'group','id':4,'name':'g','class':'C','visible':false,"
                 "'locked':true,'opacity':0.5,'mode':'screen','tintcolor':'#ff8800','offsetx':1,"
                 "'offsety':2,'parallaxx':3,'parallaxy':4,'layers':[{'type':'imagelayer','id':5,"
                 "'name':'i','repeatx':true,'repeaty':true,'image':'sheet.png',"
                 "'transparentcolor':'#ff00ff'}]},"
                 "{'type':'objectgroup','id':6,'color':'#010203','draworder':'index'}]"));
    assert_int_equal(tl_layer_count(level), 3);
    const tl_layer_info group = tl_layer_get(level, 1), picture = tl_layer_get(level, 2);
    assert_true(group.locked && !group.own.visible && group.blend == TL_BLEND_SCREEN);
    assert_true(group.own.offset.y == 2 && group.own.parallax.y == 4);
    assert_color(group.own.tint, 0xFFFF8800);
    assert_true(picture.parent == 1 && picture.repeat_x && picture.repeat_y);
    assert_color(picture.image.color_key, 0xFFFF00FF);
    assert_true(tl_layer_get(level, 3).index_order);
    tl_close(level);
}

static void objects_keep_their_shapes(void **state) {
    (void)state;
    tl_level *level = compile_both(
        XML_MAP(XML_SHEET("") XML_OBJECTS(
            "<object name='r' type='T' x='1.5' y='2' width='3' height='4' rotation='45' "
            "opacity='0.5' visible='0'/><object class='U'><ellipse/></object>"
            "<object><capsule/></object><object><point/></object>"
            "<object><polygon points=' 0,0  1e1,0 5,-2.5'/></object>"
            "<object><polyline points='0,0 1,1'/></object>"
            "<object><text fontfamily='Serif' pixelsize='9' wrap='1' bold='1' kerning='0' "
            "color='#ff0000' halign='justify' valign='bottom'> a\n &lt;b </text></object>"
            "<object gid='2147483650'/>")),
        JSON_MAP("'tilesets':[" JSON_SHEET("") "]," JSON_OBJECTS(
            "{'name':'r','type':'T','x':1.5,'y':2,'width':3,'height':4,'rotation':45,"
            "'opacity':0.5,'visible':false,'ellipse':false,'polygon':null} , "
            "{'class':'U','ellipse':true},{'capsule':true},{'point':true},"
            "{'polygon':[{'x':0,'y':0},{'x':10,'y':0},{'x':5,'y':-2.5}]},"
            "{'polyline':[{'x':0,'y':0},{'x':1,'y':1}]},"
            "{'text':{'fontfamily':'Serif','pixelsize':9,'wrap':true,'bold':true,'kerning':false,"
            "'color':'#ff0000','halign':'justify','valign':'bottom','text':' a\\n <b '}},"
            "{'gid':2147483650}")));
    for (uint32_t id = 1; id <= 8; id++)
        assert_int_equal(tl_object_with_id(level, id).shape, TL_RECTANGLE + id - 1);
    const tl_object box = tl_object_with_id(level, 1), sign = tl_object_with_id(level, 7);
    assert_true(box.x == 1.5f && box.rotation == 45 && box.opacity == 0.5f && !box.visible);
    assert_string_equal(tl_object_with_id(level, 2).class_name, "U");
    assert_string_equal(tl_object_text(&sign).text, " a\n <b ");
    assert_int_equal(tl_object_text(&sign).style, TL_TEXT_WRAP | TL_TEXT_BOLD);
    assert_int_equal(tl_object_with_id(level, 8).gid, 0x80000002u);
    tl_close(level);
}

static void tilesets_keep_their_attributes_and_tiles(void **state) {
    (void)state;
    tl_level *level = compile_both(
        XML_MAP("<tileset firstgid='5' name='c' tilewidth='8' tileheight='8' objectalignment='top' "
                "tilerendersize='grid' fillmode='preserve-aspect-fit' backgroundcolor='#123456'>"
                "<tileoffset x='1' y='-2'/><grid orientation='isometric' width='6' height='3'/>"
                "<transformations vflip='1' preferuntransformed='1'/>"
                "<tile id='9' type='T' probability='0.5' x='8' y='0' width='8' height='8'>"
                "<image source='sheet.png'/><objectgroup id='2'><properties><property name='p' "
                "value='1'/>"
                "</properties><object id='1' width='4' height='4'/></objectgroup>"
                "<animation><frame tileid='2' duration='30'/></animation></tile>"
                "<tile id='2'><image source='sheet.png'/></tile></tileset>"),
        JSON_MAP("'tilesets':[{'firstgid':5,'name':'c','tilewidth':8,'tileheight':8,"
                 "'objectalignment':'top','tilerendersize':'grid','fillmode':'preserve-aspect-fit',"
                 "'backgroundcolor':'#123456','tileoffset':{'x':1,'y':-2},"
                 "'grid':{'orientation':'isometric','width':6,'height':3},"
                 "'transformations':{'vflip':true,'preferuntransformed':true},"
                 "'editor':{'data':[1,2]},'tiles':[{'id':2,'image':'sheet.png'},"
                 "{'id':9,'class':'T','probability':0.5,'x':8,'width':8,'height':8,"
                 "'image':'sheet.png','properties':[{'name':'p','value':'1'}],"
                 "'objectgroup':{'id':2,'objects':[{'id':1,'width':4,'height':4}]},"
                 "'animation':[{'tileid':2,'duration':30}]}]}],'editorsettings':{'resolvedby':'"
                 "tiledc'}"));
    const tl_tileset set = tl_tileset_get(level, 1);
    assert_true(set.collection && set.grid_sized && set.keep_aspect && set.isometric_grid);
    assert_true(set.alignment == TL_ALIGN_TOP && set.offset_y == -2 && set.grid_height == 3);
    assert_int_equal(set.transformations, TL_MAY_FLIP_VERTICALLY | TL_PREFER_UNTRANSFORMED);
    const tl_tile tile = tl_tile_of(level, 14);
    assert_true(tile.probability == 0.5f && tile.source.x == 8 && tile.has_shapes);
    assert_int_equal(tl_prop_int(tile.props, "p", 0), 1);
    assert_int_equal(tl_frame_at(&tile, 0).duration, 30);
    tl_close(level);
}

static void an_embedded_image_is_read_from_either_form(void **state) {
    (void)state;
    const char *digits = run("base64 < sheet.png | tr -d '\\n'").out;
    const char *maps[] = {
        text(XML_MAP("<imagelayer><image format='png'><data encoding='base64'>\n%s\n</data></image>"
                     "</imagelayer>"),
             digits),
        text(JSON_MAP("'layers':[{'type':'imagelayer','image':'data:image/png;base64,%s'}]"),
             digits)};
    for (size_t i = 0; i < COUNT(maps); i++) {
        tl_level *level = compile_source(maps[i]);
        assert_int_equal(tl_layer_get(level, 1).image.width, 32);
        assert_string_equal(tl_layer_get(level, 1).image.path, "");
        tl_close(level);
    }
}

static void old_json_keys_tiles_and_properties_by_name(void **state) {
    (void)state;
    tl_level *level = compile_both(
        XML_MAP("<properties><property name='n' type='float' value='2'/>"
                "<property name='s' value='x'/></properties>" XML_SHEET(
                    "<tile id='3' probability='2'/><tile id='10'><properties>"
                    "<property name='hp' type='int' value='4'/></properties></tile>")),
        JSON_MAP(
            "'properties':{'s':'x','n':2},'propertytypes':{'n':'float'},'tilesets':[" JSON_SHEET(
                ",'tiles':{'3':{'probability':2}},'tileproperties':{'10':{'hp':'4'}},"
                "'tilepropertytypes':{'10':{'hp':'int'}}") "]"));
    assert_int_equal(tl_prop(tl_map_of(level).props, "n").type, TL_TYPE_FLOAT);
    assert_int_equal(tl_prop(tl_tile_of(level, 11).props, "hp").type, TL_TYPE_INT);
    tl_close(level);
}

static void elements_for_one_tile_add_up(void **state) {
    (void)state;
    tl_level *level = compile_source(
        XML_MAP(XML_SHEET("<tile id='1'><properties><property name='b' value='1'/><property "
                          "name='c' value='1'/></properties></tile>"
                          "<tile id='1'><properties><property name='a' value='2'/><property "
                          "name='b' value='2'/></properties></tile>")));
    assert_int_equal(tl_tile_of(level, 2).props.count, 3);
    assert_int_equal(tl_prop_int(tl_tile_of(level, 2).props, "b", 0), 2);
    tl_close(level);
}

static void old_files_get_ids_offsets_and_animations(void **state) {
    (void)state;
    tl_level *level = compile_source(
        XML_MAP_WITH("nextobjectid='7'",
                     XML_SHEET("<tile id='0'><properties><property name='animation-frame0' "
                               "value='3'/>"
                               "<property name='animation-delay0' "
                               "value='25'/></properties></tile>") "<group><objectgroup><object/"
                                                                   "><object "
                                                                   "id='2'/><object/></"
                                                                   "objectgroup></group>"
                                                                   "<imagelayer x='5' y='6'/>"));
    assert_int_equal(tl_layer_get(level, 3).id, 3);
    assert_true(tl_layer_get(level, 3).own.offset.y == 6);
    const tl_objects all = tl_all_objects(level);
    assert_int_equal(tl_object_at(&all, 2).id, 8);
    const tl_tile tile = tl_tile_of(level, 1);
    assert_true(tl_frame_at(&tile, 0).id == 3 && tl_frame_at(&tile, 0).duration == 250);
    tl_close(level);
}

static void assert_wang_tile(tl_level *level, uint32_t id, const char *colors) {
    const tl_wang_set set = tl_wang_set_at(level, 1, 0);
    assert_int_equal(set.tile_count, 1);
    assert_int_equal(tl_wang_tile_at(&set, 0).id, id);
    assert_memory_equal(tl_wang_tile_at(&set, 0).colors, colors, 8);
    tl_close(level);
}

static void wang_sets_of_every_age_are_read(void **state) {
    (void)state;
    assert_wang_tile(
        compile_both(XML_MAP(XML_SHEET(
                         "<wangsets><wangset name='w' type='edge' tile='-1'>"
                         "<wangcolor name='a' color='#ff0000' tile='2' probability='0.5'/>"
                         "<wangtile tileid='4' wangid='1,0,0,0,0,0,0,0'/>"
                         "<wangtile tileid='1' wangid='0,0,0,0,0,0,0,0'/>"
                         "<wangtile tileid='4' wangid='1,0,1,0,0,0,0,0'/></wangset></wangsets>")),
                     JSON_MAP("'tilesets':[" JSON_SHEET(
                         ",'wangsets':[{'name':'w','type':'edge','tile':-1,'colors':[{'name':'a',"
                         "'color':'#ff0000','tile':2,'probability':0.5}],"
                         "'wangtiles':[{'tileid':4,'wangid':[1,0,1,0,0,0,0,0]}]}]") "]")),
        4, "\1\0\1\0\0\0\0\0");
    assert_wang_tile(
        compile_both(XML_MAP(XML_SHEET(
                         "<wangsets><wangset name='w'><wangedgecolor name='e'/>"
                         "<wangcornercolor name='c'/><wangtile tileid='2' wangid='0x10000011'/>"
                         "</wangset></wangsets>")),
                     JSON_MAP("'tilesets':[" JSON_SHEET(
                         ",'wangsets':[{'name':'w','cornercolors':[{'name':'c'}],'edgecolors':[{'"
                         "name':'e'}],"
                         "'wangtiles':[{'tileid':2,'wangid':[1,1,0,0,0,0,0,1]}]}]") "]")),
        2, "\1\2\0\0\0\0\0\2");
    assert_wang_tile(
        compile_both(
            XML_MAP(XML_SHEET("<terraintypes><terrain name='a'/><terrain name='b'/>"
                              "</terraintypes><tile id='3' terrain='0,1,,0'/>")),
            JSON_MAP("'tilesets':[" JSON_SHEET(",'terrains':[{'name':'a'},{'name':'b'}],"
                                               "'tiles':{'3':{'terrain':[0,1,-1,0]}}") "]")),
        3, "\0\2\0\1\0\0\0\1");
}

static void forms_mix_and_paths_follow_their_file(void **state) {
    (void)state;
    put_source("sets/a.tsx", "{'name':'a','tilewidth':8,'tileheight':8,'image':'../sheet.png',"
                             "'properties':[{'name':'f','type':'file','value':'./x/../y.ogg'},"
                             "{'name':'u','type':'file','value':'https://example.org/a/../b'}]}");
    tl_level *level = compile_source(XML_MAP("<tileset firstgid='1' source='sets\\a.tsx'/>"));
    const tl_tileset set = tl_tileset_get(level, 1);
    assert_string_equal(set.path, "sets/a.tsx");
    assert_string_equal(set.image.path, "sheet.png");
    assert_string_equal(tl_prop(set.props, "f").text, "sets/y.ogg");
    assert_string_equal(tl_prop(set.props, "f").authored_path, "./x/../y.ogg");
    assert_string_equal(tl_prop(set.props, "u").text, "https://example.org/a/../b");
    tl_close(level);
}

static void a_file_url_names_a_file(void **state) {
    (void)state;
    put_sheet("my art/1%.png", 8, 8, 2, 1);
    const char *map = text(XML_MAP("<imagelayer><image source='file://%s'/></imagelayer>"),
                           scratch("my%20art/1%.png"));
    tl_level *level = compile_source(map);
    assert_string_equal(tl_layer_get(level, 1).image.path, "my art/1%.png");
    assert_int_equal(tl_layer_get(level, 1).image.width, 16);
    tl_close(level);
    assert_contains(refusal_of("map --strict"), "is a URI");
    put_source("map", XML_MAP("<imagelayer><image source='file://host/a.png'/></imagelayer>"));
    assert_contains(refusal_of("map"), "it is a URL");
}

static void a_name_in_the_wrong_case_is_found_with_a_warning(void **state) {
    (void)state;
    put_source("Tiles/Set.tsx", XML_SHEET(""));
    put_sheet("Tiles/sheet.png", 8, 8, 2, 1);
    tl_level *level = compile_source(XML_MAP("<tileset firstgid='1' source='tiles/SET.tsx'/>"));
    assert_int_equal(tl_tileset_get(level, 1).tile_count, 2);
    tl_close(level);
    if (run("test -e tiles").status != 0)
        assert_contains(warnings_of("map"), "tiles/SET.tsx differs in letter case");
    assert_contains(refusal_of("map --strict"), "error: tiles/SET.tsx differs in letter case");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_keeps_its_attributes),
        cmocka_unit_test(layers_keep_their_attributes),
        cmocka_unit_test(objects_keep_their_shapes),
        cmocka_unit_test(tilesets_keep_their_attributes_and_tiles),
        cmocka_unit_test(an_embedded_image_is_read_from_either_form),
        cmocka_unit_test(old_json_keys_tiles_and_properties_by_name),
        cmocka_unit_test(elements_for_one_tile_add_up),
        cmocka_unit_test(old_files_get_ids_offsets_and_animations),
        cmocka_unit_test(wang_sets_of_every_age_are_read),
        cmocka_unit_test(forms_mix_and_paths_follow_their_file),
        cmocka_unit_test(a_file_url_names_a_file),
        cmocka_unit_test(a_name_in_the_wrong_case_is_found_with_a_warning),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
