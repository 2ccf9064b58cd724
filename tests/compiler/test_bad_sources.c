/* Bad sources: what is messages, where, and what --strict adds. */
#include "support/sources.h"

#define DATA(attributes, text) XML_MAP(XML_LAYER("<data " attributes ">" text "</data>"))
#define PACKED(method, text) DATA("encoding='base64' compression='" method "'", text)
#define WANG(body) XML_MAP(XML_SHEET("<wangsets><wangset name='w'>" body "</wangset></wangsets>"))

typedef struct example {
    const char *source, *message;
} example;

static void check_all(const example *examples, size_t count, const char *(*check)(const char *),
                      const char *arguments) {
    for (size_t i = 0; i < count; i++) {
        put_source("map", examples[i].source);
        assert_contains(check(arguments), examples[i].message);
    }
}

static void bad_syntax_is_placed(void **state) {
    (void)state;
    static const example examples[] = {
        {" \n", "map: error: the file is empty"},
        {"hello", "neither XML nor JSON"},
        {"[{'layers':[]}]", "not a Tiled map"},
        {"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"},
        {"<map>\n<layer/>", "map:2:9: error: the file is cut short"},
        {"<map><!-- a", "cut short"},
        {"<map/>\n<map/>", "map:2:1: error: a second root element"},
        {"<map/> x", "map:1:8: error: text outside"},
        {"<!-- a -->x<map/>", "text outside"},
        {"<!-- only -->", "cut short"},
        {"<map>a", "cut short"},
        {"<map/></map>", "map:1:7: error: bad XML"},
        {"<map>\n<a>\n </b></map>", "map:3:2: error: bad XML"},
        {"<map>\n\n<a b='1' b='2'/></map>", "map:3:1: error: bad XML"},
        {"<map><a>&unknown;</a></map>", "bad XML"},
        {"<map a='salt & pepper'/>", "written &amp;"},
        {"<map <a/>", "the tag does not end"},
        {"<map><!x></map>", "begins no comment"},
        {"<map>\n<<<<<<< HEAD\n</map>", "merge conflict"},
        {"<map a='\xC3\xA9\xE9'/>", "map:1:10: error: the text is not valid UTF-8"},
        {"<map a='\xC0\xAF'/>", "not valid UTF-8"},
        {"<map a='\xC3xyz\xA9'/>", "not valid UTF-8"},
        {"<map a='&#xD800;'/>", "names no character"},
        {"<map a='\x1B'/>", "control character 0x1b"},
        {"<?xml version='1.0' encoding='martian'?><map/>", "unknown text encoding \"martian\""},
        {"<?xml version='1.0' encoding='ASCII'?>\n<map a='\xE9'/>",
         "map:2:9: error: the text is not valid ASCII"},
        {"<html/>", "not a Tiled map"},
        {"<template/>", "holds no object"},
        {"{'a':1\\u0000}", "bad JSON"},
        {"{'a':1}", "not a Tiled map"},
        {"{'layers':[{'data':[1,\n2]}],\n'a' 1}", "map:3:5: error: bad JSON"},
        {"{'layers':[{'objects':[{", "cut short"},
        {JSON_MAP(JSON_OBJECTS("{},\n{'a':}")), "map:2:6: error: bad JSON"},
        {JSON_MAP(JSON_OBJECTS("{}\n{}")), "map:2:1: error: bad JSON"},
    };
    check_all(examples, COUNT(examples), refusal_of, "map");
}

static void a_file_cut_anywhere_is_refused(void **state) {
    (void)state;
    static const char *const maps[] = {
        "<?xml version='1.0'?><!DOCTYPE a 'b'><map orientation='oblique' tilewidth='1' "
        "tileheight='1'><layer><![CDATA[0]]></layer></map>",
        "{'orientation':'oblique','tilewidth':1,'tileheight':1,'layers':[{'type':'group','data':[],"
        "'objects':[{'a':'\\\\'}]}]}"};
    for (size_t i = 0; i < COUNT(maps); i++) {
        put_source("map", maps[i]);
        assert_string_equal(warnings_of("map"), "");
        for (int length = 0; maps[i][length]; length++) {
            put_source("map", text("%.*s", length, maps[i]));
            assert_contains(refusal_of("map"), "error: ");
        }
    }
}

static void bad_cells_name_their_layer(void **state) {
    (void)state;
    static const example examples[] = {
        {DATA("encoding='csv'", "1,2,3"), "layer \"ground\": found 3 cells, but 3 by 2 needs 6"},
        {DATA("encoding='csv'", "1,2,3,4,5,6,7"), "found 7 cells"},
        {DATA("encoding='csv'", "1,2,3,\n4,4294967296,6"),
         "map:2:3: error: layer \"ground\": \"4294967296\""},
        {DATA("encoding='csv'", "1,&#120;"), "\"x\" is not a gid"},
        {DATA("encoding='hex'", ""), "unknown encoding \"hex\""},
        {DATA("", "1,2"), "no encoding is given"},
        {DATA("", "<tile/><tile/><tile/><tile/><tile/><tile/><tile/>"), "too many"},
        {DATA("", "<tile/><tile gid=\"4294967296\"/>"), "gid 4294967296 is out of range"},
        {DATA("encoding='base64'", "AAAA"), "found 3 bytes of cells"},
        {DATA("encoding='base64'", "AA*A"), "\"*A\" is not base64"},
        {DATA("encoding='csv'", "<chunk x='536870912' width='1' height='1'>0</chunk>"),
         "from the origin"},
        {PACKED("brotli", ""), "unknown compression \"brotli\""},
        {PACKED("zlib", "eJxjZGBgYGKAAGYGhgYBIA0AAyAAlw=="), "too few cells"},
        {PACKED("zlib", "eJxjZGBgYGKAAGYGhgYBIM3IwPCBEYc4ADGIAw8="), "too many cells"},
        {PACKED("zlib", "eJxjZGBgYGKAAGYG"), "cut short"},
        {PACKED("zlib", "eJxjZGBgYGKAAGYGhgYBIM3IwPABAAZwAYh4eA=="), "bytes after its end"},
        {PACKED("gzip", "AAAA"), "the gzip stream is damaged"},
        {PACKED("zstd", "KLUv/SAUoQAAAQAAAAIAAAAAAAAAAwAAgBAAAAA="), "too few cells"},
        {PACKED("zstd", "KLUv/SAw1QAAkAEAAAACAAMAAIAQAAAAAQAA8AIAO0HCQBE="), "too many cells"},
        {PACKED("zstd", "AAAAAAAAAAAA"), "the zstd stream is damaged"},
        {JSON_MAP(JSON_LAYER("'data':[]")),
         "map:/layers/0/data: error: layer \"ground\": found 0 cells"},
        {JSON_MAP(JSON_LAYER("'data':[1,,2,3,4,5]")), "is not a gid"},
        {JSON_MAP(JSON_LAYER("'data':['a',2,3,4,5,6]")), "is not a gid"},
        {JSON_MAP(JSON_LAYER("'data':['4294967296',2,3,4,5,6]")), "is not a gid"},
        {JSON_MAP(JSON_LAYER("'data':[[1]]")), "neither text nor a list of numbers"},
    };
    check_all(examples, COUNT(examples), refusal_of, "map");
}

static void bad_values_name_their_owner(void **state) {
    (void)state;
    static const example examples[] = {
        {"<map/>", "no orientation"},
        {"<map orientation='round'/>", "unknown orientation \"round\""},
        {XML_MAP(XML_OBJECTS("<object><polygon points='0,0 1'/></object>")),
         "points are malformed"},
        {XML_MAP("<objectgroup draworder='any'/>"), "unknown draworder"},
        {XML_MAP("<tileset/>"), "no firstgid"},
        {XML_MAP("<tileset firstgid='1' name='t'><image source='a'/></tileset>"),
         "tileset \"t\": its tilewidth"},
        {XML_MAP(XML_SHEET("<tile id='-1'/>")), "id -1 is negative"},
        {XML_MAP("<imagelayer><image><data>?</data></image></imagelayer>"), "not base64"},
        {WANG("<wangtile wangid='1,0'/>"), "not eight numbers"},
        {WANG("<wangcolor/><wangtile wangid='2,0,0,0,0,0,0,0'/>"),
         "Wang set \"w\": tile 0 has colour 2"},
        {JSON_MAP("'layers':[{'type':'sky'}]"), "unknown type of layer \"sky\""},
        {JSON_MAP("'tilesets':[" JSON_SHEET(",'tiles':{'-1':{}}") "]"),
         "map:/tilesets/0/tiles/-1: error"},
    };
    check_all(examples, COUNT(examples), refusal_of, "map");
}

static void what_tiled_opens_is_only_a_warning(void **state) {
    (void)state;
    static const example examples[] = {
        {XML_MAP("<group offsetx='1,5'/>"), "offsetx \"1,5\" is not a number"},
        {XML_MAP("<group x='1.5'/>"), "not a whole number"},
        {XML_MAP("<group tintcolor='123456'/>"), "not a colour"},
        {XML_MAP("<group mode='burn'/>"), "unknown mode \"burn\""},
        {XML_MAP(XML_SHEET("<terraintypes><terrain/></terraintypes><tile terrain='0,0,0,1'/>")),
         "its terrain"},
        {JSON_MAP("'tilesets':[" JSON_SHEET(",'tiles':{'a/~':{}}") "]"),
         "map:/tilesets/0/tiles/a~1~0: "},
        {JSON_MAP("'layers':3"), "a list belongs here"},
        {JSON_MAP("'class':[]"), "class is not text"},
        {JSON_MAP("'skewx':{}"), "skewx is not a number"},
        {JSON_MAP("'properties':[{'name':'a','type':'list','value':1}]"), "not a list"},
        {XML_MAP("<properties><property name='n' type='int' value='1.50'/></properties>"),
         "property \"n\": value 1.50 is not a whole number"},
        {XML_MAP("<group name='g'><properties><property name='y_sort' "
                 "value='yes'/></properties></group>"),
         "layer \"g\": property \"y_sort\": \"yes\" is not a bool, and counts as false"},
        {XML_MAP(
             XML_SHEET("<properties><property name='draw' type='int' value='2'/></properties>")),
         "tileset \"sheet\": property \"draw\": \"2\" is not a bool, and counts as true"},
    };
    check_all(examples, COUNT(examples), warnings_of, "map");
    check_all(examples, COUNT(examples), refusal_of, "map --strict");
}

static void one_run_names_every_missing_file_and_the_way_there(void **state) {
    (void)state;
    put_source("kinds/a.tx",
               "<template>\n<tileset firstgid='1' source='deep.tsx'/><object gid='1'/></template>");
    put_source(
        "map",
        XML_MAP("\n<tileset firstgid='1' source='one.tsx'/><tileset firstgid='9' source='two.tsx'/>"
                "<imagelayer><image source='sky.png'/></imagelayer>" XML_OBJECTS(
                    "<object template='gone.tx'/><object template='gone.tx'/>\n  <object "
                    "template='kinds/a.tx'/>")));
    const char *messages = refusal_of("map absent.tmx");
    assert_contains(messages, "map:2:1: warning: cannot read tileset one.tsx: ");
    assert_contains(messages, "two.tsx");
    assert_contains(messages, "sky.png");
    assert_contains(messages, "absent.tmx");
    assert_contains(messages, "kinds/a.tx:2:1: error: cannot read tileset kinds/deep.tsx");
    assert_contains(messages, "map:3:3: note: kinds/a.tx is named here");
    assert_contains(messages, "cannot read template gone.tx");
    assert_null(strstr(strstr(messages, "gone.tx") + 1, "gone.tx"));
    assert_string_equal(refusal_of("map absent.tmx --threads 1"), messages);
}

static void references_must_lead_to_the_right_kind_of_file(void **state) {
    (void)state;
    put_source("a.tx", "<template><object template='b.tx'/></template>");
    put_source("b.tx", "<template><object template='a.tx'/></template>");
    put_source("before.tx", "<template><object template='a.tx'/></template>");
    put_source("bare.tx", "<template/>");
    put_source("lone.tx", "<template><object gid='3'/></template>");
    run("mkfifo pipe");
    static const example examples[] = {
        {XML_MAP("<tileset firstgid='1' source='map'/>"), "is a map, not a Tiled tileset"},
        {XML_MAP("<tileset firstgid='1' source='pipe'/>"), "not a regular file"},
        {XML_MAP("<tileset firstgid='1' source='art:set.tsx'/>" XML_OBJECTS("<object gid='1'/>")),
         "fetches nothing"},
        {XML_MAP(XML_OBJECTS("<object template='before.tx'/>")),
         "leads back to itself through b.tx"},
        {XML_MAP(XML_OBJECTS("<object template='bare.tx'/>")), "holds no object"},
        {XML_MAP(XML_OBJECTS("<object template='lone.tx'/>")), "no tileset for gid 3"},
    };
    check_all(examples, COUNT(examples), refusal_of, "map");
}

#define FILE_VALUE(path)                                                                           \
    XML_MAP("<properties><property name='f' type='file' value='" path "'/></properties>")

static void strict_refuses_what_would_not_travel(void **state) {
    (void)state;
    static const example examples[] = {
        {"<map orientation='oblique' tilewidth='1' tileheight='1'/>", "declares no format version"},
        {"<map version='1.13' orientation='oblique' tilewidth='1' tileheight='1'/>",
         "1.13 is newer"},
        {FILE_VALUE("/sounds/a.ogg"), "is an absolute path"},
        {FILE_VALUE("C:\\a.ogg"), "is an absolute path"},
        {FILE_VALUE("res://a.ogg"), "is a URI"},
        {FILE_VALUE("sounds\\a.ogg"), "has backslashes"},
        {FILE_VALUE("../a.ogg"), "lies outside --root"},
    };
    check_all(examples, COUNT(examples), refusal_of, "map --strict --root .");
    for (size_t i = 0; i < COUNT(examples); i++) {
        put_source("map", examples[i].source);
        assert_string_equal(warnings_of("map --root ."), "");
    }
    put_source("map", FILE_VALUE("sounds/a.ogg"));
    assert_string_equal(warnings_of("map --strict --root ."), "");
}

static void strict_follows_links_out_of_the_root(void **state) {
    (void)state;
    put_source("inner/map", XML_MAP(XML_SHEET("")));
    run("ln -s ../sheet.png inner/sheet.png; ln -s inner alias");
    assert_string_equal(warnings_of("inner/map --strict --root ."), "");
    assert_contains(refusal_of("inner/map --strict --root inner"), "outside --root");
    run("rm inner/sheet.png; cp sheet.png inner");
    assert_string_equal(warnings_of("alias/map --strict --root alias"), "");
    assert_contains(refusal_of("inner/map --root nowhere"), "is not a folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_syntax_is_placed),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(bad_cells_name_their_layer),
        cmocka_unit_test(bad_values_name_their_owner),
        cmocka_unit_test(what_tiled_opens_is_only_a_warning),
        cmocka_unit_test(one_run_names_every_missing_file_and_the_way_there),
        cmocka_unit_test(references_must_lead_to_the_right_kind_of_file),
        cmocka_unit_test(strict_refuses_what_would_not_travel),
        cmocka_unit_test(strict_follows_links_out_of_the_root),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
