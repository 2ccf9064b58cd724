/* --dump and --dump=json. */
#include "support/cli_maps.h"

#include "dump/spelling.h"
#include "support/array.h"

#include "format/records.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const char rich_tileset[] =
    "<tileset name='rich' class='Set' tilewidth='8' tileheight='8' objectalignment='top' "
    "tilerendersize='grid' fillmode='preserve-aspect-fit' backgroundcolor='#102030'>"
    "<tileoffset x='1' y='-2'/><grid orientation='isometric' width='16' height='8'/>"
    "<transformations hflip='1' rotate='1'/><image source='set.png' trans='ff00ff'/>"
    "<tile id='1' type='Crate' probability='0.1'><properties><property name='hp' type='int' "
    "value='3'/></properties><objectgroup draworder='index'><object id='1' width='4' height='2'/>"
    "</objectgroup><animation><frame tileid='2' duration='90'/></animation></tile>"
    "<wangsets><wangset name='land' type='edge' tile='-1'>"
    "<wangcolor name='sand' color='#ffff00' tile='2' probability='0.5'/>"
    "<wangtile tileid='3' wangid='1,0,1,0,0,0,1,0'/></wangset></wangsets></tileset>";

static const char rich_map[] =
    "<map orientation='hexagonal' renderorder='left-up' width='2' height='2' tilewidth='8' "
    "tileheight='8' hexsidelength='4' staggeraxis='x' staggerindex='even' class='Cave' "
    "backgroundcolor='#80336699' parallaxoriginx='0.1'><properties>"
    "<property name='a' type='float' value='0.1'/><property name='b' type='color' value=''/>"
    "<property name='c' type='file' value='../../far/x.ogg'/><property name='d' type='list'>"
    "<item type='bool' value='true'/><item type='color' value='#ff010203'/></property>"
    "<property name='e' type='class'><properties>"
    "<property name='hp' type='int' value='4'/></properties></property>"
    "<property name='f' value='\"é\"&#10;&#155;'/></properties>"
    "<tileset firstgid='1' source='../art/rich.tsx'/>"
    "<tileset firstgid='9' name='loose' tilewidth='16' tileheight='16'>"
    "<tile id='0'><image source='../art/set.png'/></tile>"
    "<tile id='5' x='8' y='0' width='8' height='4'><image "
    "source='../art/set.png'/></tile></tileset>"
    "<group id='1' name='back' opacity='0.7' offsetx='1.5' parallaxy='0.3' tintcolor='#ff8040'>"
    "<layer id='2' name='ground' width='2' height='2' mode='multiply' visible='0'>"
    "<data encoding='csv'>1,2147483650,0,14</data></layer></group>"
    "<imagelayer id='3' name='sky' repeatx='1'><image source='../art/set.png'/></imagelayer>"
    "<objectgroup id='4' name='things' color='#aa0000'>"
    "<object id='1' template='../art/door.tx' x='1027.27' y='8'/>"
    "<object id='2' gid='2' rotation='30' visible='0' opacity='0.5'/>"
    "<object id='3'><polygon points='0,0 3.3,0 0,-4'/></object>"
    "<object id='4' width='9' height='9'><text bold='1' valign='bottom'>Hi</text></object>"
    "<object id='5' width='2' height='3'><ellipse/></object></objectgroup></map>";

static int put_rich_project(void **state) {
    put_small_project(state);
    put_text("art/rich.tsx", rich_tileset);
    put_text("art/door.tx", "<template><object name='door' width='8' height='16'><properties>"
                            "<property name='key' value='red'/></properties></object></template>");
    put_text("rooms/cave.tmx", rich_map);
    return 0;
}

/* `path` is keys and indices between slashes. `wanted` is JSON with ' for ", or NULL for nothing.
 */
static void assert_holds(const char *dump, const char *path, const char *wanted) {
    json_t *root = json_loads(dump, JSON_REJECT_DUPLICATES, NULL), *found = root;
    assert_non_null(root);
    for (char *step = strtok((char *)text("%s", path), "/"); step; step = strtok(NULL, "/"))
        found = json_is_array(found) ? json_array_get(found, strtoul(step, NULL, 10))
                                     : json_object_get(found, step);
    char *spelled = (char *)text("%s", wanted ? wanted : "");
    for (char *quote = spelled; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *expected = json_loads(spelled, JSON_DECODE_ANY, NULL);
    if (wanted ? !json_equal(found, expected) : found != NULL)
        fail_msg("%s is %s, not %s", path, json_dumps(found, JSON_ENCODE_ANY), spelled);
    json_decref(expected);
    json_decref(root);
}

static void json_spells_everything_as_tiled_does(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"class", "'Cave'"},
        {"renderorder", "'left-up'"},
        {"hexsidelength", "4"},
        {"staggerindex", "'even'"},
        {"backgroundcolor", "'#80336699'"},
        {"parallaxoriginx", "0.1"},
        {"nextobjectid", "6"},
        {"properties/0", "{'name':'a','type':'float','value':0.1}"},
        {"properties/1/value", "''"},
        {"properties/2/value", "'../../far/x.ogg'"},
        {"properties/3/value",
         "[{'type':'bool','value':true},{'type':'color','value':'#ff010203'}]"},
        {"properties/4", "{'name':'e','type':'class','value':{'hp':4}}"},
        {"properties/5/value", "'\\'é\\'\\n\\u009b'"},
        {"tilesets/0/image", "'../art/set.png'"},
        {"tilesets/0/transparentcolor", "'#ff00ff'"},
        {"tilesets/0/objectalignment", "'top'"},
        {"tilesets/0/tileoffset", "{'x':1,'y':-2}"},
        {"tilesets/0/grid", "{'orientation':'isometric','width':16,'height':8}"},
        {"tilesets/0/transformations/rotate", "true"},
        {"tilesets/0/tiles/0/type", "'Crate'"},
        {"tilesets/0/tiles/0/probability", "0.1"},
        {"tilesets/0/tiles/0/animation", "[{'tileid':2,'duration':90}]"},
        {"tilesets/0/tiles/0/objectgroup/objects/0/height", "2"},
        {"tilesets/0/tiles/1", NULL},
        {"tilesets/0/wangsets/0/colors",
         "[{'name':'sand','color':'#ffff00','tile':2,'probability':0.5}]"},
        {"tilesets/0/wangsets/0/wangtiles", "[{'tileid':3,'wangid':[1,0,1,0,0,0,1,0]}]"},
        {"tilesets/1/tiles/0/width", NULL},
        {"tilesets/1/tiles/1/x", "8"},
        {"layers/0/opacity", "0.7"},
        {"layers/0/tintcolor", "'#ff8040'"},
        {"layers/0/layers/0/mode", "'multiply'"},
        {"layers/0/layers/0/data", "[1,2147483650,0,14]"},
        {"layers/1/repeatx", "true"},
        {"layers/2/objects/0/name", "'door'"},
        {"layers/2/objects/0/template", NULL},
        {"layers/2/objects/0/x", "1027.27"},
        {"layers/2/objects/1/properties/0/value", "3"},
        {"layers/2/objects/2/polygon/1", "{'x':3.3,'y':0}"},
        {"layers/2/objects/3/text/valign", "'bottom'"},
        {"layers/2/objects/4/ellipse", "true"},
    };
    const char *dump = must("tiledc --dump=json rooms/cave.tmx");
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_holds(dump, cases[i][0], cases[i][1]);
    assert_null(strstr(dump, "\xC2\x9B"));
    assert_holds(must("tiledc --dump=json map.tmx"), "staggeraxis", NULL);
}

static void a_dump_compiles_to_the_same_dump(void **state) {
    (void)state;
    must("cp \"$ROOT\"/samples/level/* rooms && cd rooms && for map in *.tmx; do "
         "tiledc --dump=json $map > again.tmj && tiledc --dump=json again.tmj | cmp - again.tmj "
         "|| exit; done");
}

static void a_dump_does_not_depend_on_the_way_there(void **state) {
    (void)state;
    const char *dump = must("tiledc --dump=json rooms/cave.tmx");
    must("tiledc map.tmx rooms/cave.tmx -o both.bin && tiledc rooms/cave.tmx --root / -o deep.bin "
         "&& "
         "rm -r art rooms");
    assert_string_equal(must("tiledc --dump=json both.bin --map rooms/cave"), dump);
    assert_string_equal(must("tiledc --dump=json both.bin --map rooms/cave.tmx"), dump);
    assert_string_equal(must("tiledc --dump=json deep.bin"), dump);

    const outcome absent = run("tiledc --dump=json both.bin --map town");
    assert_int_equal(absent.status, 1);
    assert_contains(absent.err, "the maps are \"map.tmx\", \"rooms/cave.tmx\"");
}

static void far_apart_cells_dump_as_chunks(void **state) {
    (void)state;
    put_text("far.tmx", "<map orientation='oblique' skewx='3' width='1' height='1' tilewidth='8' "
                        "tileheight='8' infinite='1'><tileset firstgid='1' source='art/set.tsx'/>"
                        "<layer x='3'><data encoding='csv'>"
                        "<chunk x='99999999' y='0' width='1' height='1'>2</chunk>"
                        "<chunk x='-1' y='-99999984' width='1' height='1'>4</chunk>"
                        "</data></layer></map>");
    const char *dump = must("tiledc --dump=json far.tmx");
    assert_holds(dump, "skewx", "3");
    assert_holds(dump, "layers/0/x", "3");
    assert_holds(dump, "layers/0/chunks/0/x", "-16");
    assert_holds(dump, "layers/0/chunks/0/y", "-99999984");
    assert_holds(dump, "layers/0/chunks/0/data/15", "4");
    assert_holds(dump, "layers/0/chunks/1/data/15", "2");
    assert_holds(dump, "layers/0/chunks/2", NULL);
}

static void numbers_are_short_and_exact(void **state) {
    (void)state;
    assert_string_equal(spell_float(0.1f).text, "0.1");
    assert_string_equal(spell_float(16777216.0f).text, "16777216");
    assert_string_equal(spell_double(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(spell_double(4294967295.0).text, "4294967295");
    assert_string_equal(spell_double(-0.0).text, "0");
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const double number =
            ldexp(random_between(&seed, -1, 1), (int)random_below(&seed, 200) - 100);
        assert_true(strtod(spell_double(number).text, NULL) == number);
        assert_true((float)strtod(spell_float((float)number).text, NULL) == (float)number);
    }
}

static void the_summary_says_where_values_came_from(void **state) {
    (void)state;
    put_text("game.tiled-project",
             "{\"folders\":[\".\"],\"propertyTypes\":[{\"name\":\"Cave\",\"type\":\"class\","
             "\"useAs\":[\"map\"],\"members\":[{\"name\":\"dark\",\"type\":\"bool\",\"value\":true}"
             "]}]}");
    static const char *const lines[] = {
        "map \"map.tmx\": orthogonal, 2x1 cells of 8x8\n",
        "map \"rooms/cave.tmx\": hexagonal, 2x2 cells of 8x8, class \"Cave\"\n  .a: float = 0.1\n",
        "  .c: file = \"../far/x.ogg\", written \"../../far/x.ogg\"\n",
        "  .d: list\n    [0]: bool = true\n    [1]: color = #ff010203\n",
        "  .dark: bool = true (from class \"Cave\")\n  .e: class\n    .hp: int = 4\n",
        "  .f: string = \"\"é\"\\n\\u009b\"\n",
        "    tile 1, 1 frame, 1 shape, class \"Crate\"\n",
        "    wangset \"land\": edge, 1 colour, 1 tile\n",
        "\n    tilelayer \"ground\": id 2, 3 cells within 2x2 at 0,0, hidden, multiply\n",
        "      .wet: bool = true (from --set",
        "template \"art/door.tx\" gives name+size",
        "      .key: string = \"red\" (from template \"art/door.tx\")\n",
        "      .hp: int = 3 (from tile \"rich:1\")\n",
    };
    must("tiledc map.tmx rooms/cave.tmx --set layer:ground:wet=true -o both.bin");
    const char *summary = must("tiledc --dump both.bin");
    for (size_t i = 0; i < LENGTH(lines); i++)
        assert_contains(summary, lines[i]);
    assert_null(strstr(must("tiledc --dump both.bin --map map"), "cave"));
    assert_contains(must("tiledc --dump rooms/cave.tmx --strip-origins"), "(from template)\n");
}

static void the_summary_lists_worlds(void **state) {
    (void)state;
    put_text("all.world", "{\"maps\":[{\"fileName\":\"map.tmx\",\"x\":0,\"y\":0}]}");
    put_text("far.world", "{\"maps\":[{\"fileName\":\"map.tmx\",\"x\":-64,\"y\":8}]}");
    const char *summary = must("tiledc --dump all.world far.world rooms/cave.tmx");
    assert_contains(summary, "\"map.tmx\": orthogonal, 2x1 cells of 8x8, in the world at 0,0\n");
    assert_contains(summary, "\"rooms/cave.tmx\": hexagonal, 2x2 cells of 8x8, class");
    assert_contains(summary, "world \"all.world\": 1 map\n  \"map.tmx\" at 0,0\n");
    assert_contains(summary, "world \"far.world\": 1 map\n  \"map.tmx\" at -64,8\n");
}

static void repeated_object_ids_are_dumped_as_authored(void **state) {
    (void)state;
    put_text("twins.tmx", MAP_START "<objectgroup><object id='4'/><object id='4' name='twin'/>"
                                    "</objectgroup></map>");
    const char *dump = must("tiledc --dump=json twins.tmx");
    assert_holds(dump, "layers/0/objects/1/id", "4");
    assert_holds(dump, "nextobjectid", "5");
    assert_contains(must("tiledc --dump twins.tmx"), " (4 in Tiled) \"twin\"");
}

static void long_rows_of_long_gids_are_dumped_whole(void **state) {
    (void)state;
    const char *gids = "0";
    for (uint32_t i = 1; i < 400; i++)
        gids = text("%s,%u", gids, i % 3 ? TL_FLIP_HORIZONTAL | (1 + i % 4) : i % 2);
    put_text("long.tmx",
             text("<map orientation='orthogonal' width='400' height='1' tilewidth='8' "
                  "tileheight='8'><tileset firstgid='1' source='art/set.tsx'/><layer width='400' "
                  "height='1'><data encoding='csv'>%s</data></layer></map>",
                  gids));
    assert_holds(must("tiledc --dump=json long.tmx"), "layers/0/data", text("[%s]", gids));
}

static void the_summary_accounts_for_every_byte(void **state) {
    (void)state;
    size_t size = 0;
    const char *summary = must("tiledc rooms/cave.tmx -o cave.bin --dump");
    assert_non_null(get_bytes("cave.bin", &size));
    assert_string_equal(must("tiledc --dump cave.bin"), summary);
    assert_contains(summary, text("file: %zu bytes", size));
    assert_contains(summary, "PIXL pixels");
    assert_string_equal(must("tiledc --dump cave.bin | awk '/%%$/ {n += $(NF-1)} END {print n}'"),
                        text("%zu\n", size));
}

/* Makes each list's members the `shared` records that come before it, and mends the checksum. */
static void entangle_lists(uint8_t *bytes, size_t size, uint32_t shared) {
    tl_header_record *header = (tl_header_record *)bytes;
    const tl_section_record *section = (const tl_section_record *)(header + 1);
    while (memcmp(section->tag, "PROP", 4) != 0)
        section++;
    tl_property_record *records = (tl_property_record *)(bytes + section->offset);
    for (uint32_t i = shared; i < section->count; i++) {
        records[i].type = TL_TYPE_LIST;
        records[i].value[0] = i - shared;
        records[i].value[1] = shared;
    }
    const size_t start = offsetof(tl_header_record, section_count);
    const uint64_t checksum = XXH3_64bits(bytes + start, size - start);
    memcpy(header->checksum, &checksum, sizeof checksum);
}

static void properties_that_never_end_are_refused(void **state) {
    (void)state;
    must(
        "{ echo \"" MAP_START "<properties><property name='a' type='list'>\"; seq 3000 | "
        "sed 's/.*/<item value=\"&\"\\/>/'; echo '</property></properties></map>'; } > list.tmx && "
        "tiledc list.tmx -o list.bin");
    for (uint32_t shared = 1; shared <= 3; shared += 2) {
        size_t size = 0;
        uint8_t *bytes = (uint8_t *)get_bytes("list.bin", &size);
        entangle_lists(bytes, size, shared);
        put_bytes("tangle.bin", bytes, size);
        const char *cause = shared == 1 ? "nest too deeply" : "too many members";
        assert_contains(run("tiledc --dump tangle.bin").err, cause);
        assert_contains(run("tiledc --dump=json tangle.bin").err, cause);
    }
}

static void the_other_dumps_have_their_flags(void **state) {
    (void)state;
    assert_contains(must("tiledc --dump=terrain rooms/cave.tmx"), "land: ");
    assert_holds(must("tiledc --dump=colliders map.tmx --set layer:ground:collision=true"),
                 "0/layer", "7");
    must("tiledc --dump-atlas pages map.tmx && test -s pages/*.png");
}

#define TEST(name) cmocka_unit_test_setup(name, put_rich_project)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(json_spells_everything_as_tiled_does),
        TEST(a_dump_compiles_to_the_same_dump),
        TEST(a_dump_does_not_depend_on_the_way_there),
        TEST(far_apart_cells_dump_as_chunks),
        TEST(numbers_are_short_and_exact),
        TEST(the_summary_says_where_values_came_from),
        TEST(the_summary_lists_worlds),
        TEST(repeated_object_ids_are_dumped_as_authored),
        TEST(long_rows_of_long_gids_are_dumped_whole),
        TEST(the_summary_accounts_for_every_byte),
        TEST(properties_that_never_end_are_refused),
        TEST(the_other_dumps_have_their_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
