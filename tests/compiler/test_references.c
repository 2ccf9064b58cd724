/* Tilesets that are absent or listed twice, and ids that repeat or lead nowhere. */
#include "support/sources.h"

#include "tiledc/edit.h"

#define USE(first_gid, file) "<tileset firstgid='" #first_gid "' source='" file "'/>"
#define CELLS(gids) XML_LAYER("<data encoding='csv'>" gids "</data>")
#define NAMING(name, id) "<property name='" name "' type='object' value='" #id "'/>"

static int put_tilesets(void **state) {
    put_source("a.tsx", XML_SHEET(""));
    put_source("b.tsx", XML_SHEET(""));
    return put_small_sheet(state);
}

static void an_unused_tileset_may_be_absent(void **state) {
    (void)state;
    put_source("map", XML_MAP(USE(1, "gone.tsx") USE(30, "a.tsx") USE(50, ":/automap-tiles.tsx")
                                  CELLS("30,31,0,0,0,45")));
    const char *said = warnings_of("map");
    assert_contains(said, "warning: cannot read tileset gone.tsx");
    assert_contains(said, "warning: cannot read tileset :/automap-tiles.tsx");
    refusal_of("map --strict");

    tl_level *level = compile("map");
    assert_int_equal(tl_tileset_count(level), 3);
    assert_int_equal(tl_tileset_named(level, "gone").first_gid, 1);
    assert_int_equal(tl_tileset_get(level, 2).first_gid, 30);
    assert_int_equal(tl_gid_at(level, 1, 1, 0), 31);
    tl_close(level);

    const char *dump = run("tiledc --dump=json map").out;
    put_text("dumped", dump);
    assert_string_equal(dump_of("dumped"), dump);
}

static void a_used_tileset_may_not(void **state) {
    (void)state;
    put_source("kind.tx", "<template>" USE(1, "gone.tsx") "<object gid='1'/></template>");
    put_source("idle", XML_MAP(USE(1, "gone.tsx")));
    static const char *const maps[] = {
        XML_MAP(USE(1, "a.tsx") USE(30, "gone.tsx") CELLS("1,0,0,0,0,2147483680")),
        XML_MAP(USE(1, "gone.tsx") XML_OBJECTS("<object gid='7'/>")),
        XML_MAP(XML_OBJECTS("<object template='kind.tx'/>")),
        XML_MAP(USE(1, "a.tsx") XML_OBJECTS("<object template='kind.tx' gid='1'/>")),
    };
    for (size_t i = 0; i < COUNT(maps); i++) {
        put_source("map", maps[i]);
        assert_contains(refusal_of("map"), "error: cannot read tileset gone.tsx");
        assert_contains(refusal_of("idle map"), "error: cannot read tileset gone.tsx");
    }
}

static void the_error_for_an_image_gives_the_way_round(void **state) {
    (void)state;
    put_source("map", XML_MAP("<imagelayer name='sketch'><image source='gone.png'/></imagelayer>"));
    assert_contains(refusal_of("map"), "give the layer draw=false, or use --no-textures");
    assert_contains(warnings_of("map --set layer:sketch:draw=false"), "gone.png");
    assert_contains(warnings_of("map --no-textures"), "gone.png");
}

static void assert_same_map(const char *twice, const char *once) {
    put_source("twice", twice);
    put_source("once", once);
    assert_string_equal(dump_of("twice"), dump_of("once"));
}

static void a_tileset_listed_twice_is_one(void **state) {
    (void)state;
    assert_same_map(XML_MAP(USE(1, "a.tsx") USE(17, "b.tsx") USE(33, "./a.tsx")
                                CELLS("1,17,33,48,0,2147483682") XML_OBJECTS("<object gid='35'/>")),
                    XML_MAP(USE(1, "a.tsx") USE(17, "b.tsx") CELLS("1,17,1,16,0,2147483650")
                                XML_OBJECTS("<object gid='3'/>")));
    /* The sheet has grown since the first range was given out. */
    assert_same_map(XML_MAP(USE(1, "a.tsx") USE(5, "b.tsx") USE(33, "a.tsx") CELLS("2,5,37,0,0,0")),
                    XML_MAP(USE(33, "a.tsx") USE(5, "b.tsx") CELLS("34,5,37,0,0,0")));
}

static void repeated_and_dangling_ids_are_warnings(void **state) {
    (void)state;
    put_source("map",
               XML_MAP("<properties>" NAMING("start", 9) NAMING("none", 0) NAMING(
                   "later", 1) "</properties>"
                               "<group id='2'/><objectgroup id='2' name='things'><object id='1'/>"
                               "<object id='1' name='door'><properties><property name='keys' "
                               "type='list'><item type='object' value='77'/></property>"
                               "</properties></object></objectgroup>"));
    const char *said = warnings_of("map");
    assert_contains(said, "layer \"things\": an earlier layer has id 2 too");
    assert_contains(said, "object \"door\": an earlier object has id 1 too");
    assert_contains(said, "map \"map\": property \"start\" names object 9, which the map lacks");
    assert_contains(said, "object \"door\": property \"keys\" names object 77");
    assert_string_equal(run("tiledc --check map 2>&1 | grep -c warning").out, "4\n");
    refusal_of("map --strict");

    tl_level *level = compile("map");
    assert_int_equal(tl_layer_with_id(level, 2), 1);
    assert_string_equal(tl_object_with_id(level, 1).name, "");
    tl_close(level);

    put_source("map", XML_MAP(XML_OBJECTS("<object id='2000000000'/><object id='2000000000'/>")));
    assert_contains(warnings_of("map"), "has id 2000000000 too");

    put_source("map", text(XML_MAP(XML_OBJECTS("%s")), repeated("<object id='1'/>", 1000)));
    assert_contains(warnings_of("map"), "989 more ids");
    assert_string_equal(run("tiledc --check map 2>&1 | grep -c warning").out, "11\n");
}

#define TWINS                                                                                      \
    "<object id='5' name='wall'/><object id='5' name='event'/><object id='5' name='third'/>"

static void each_object_of_one_id_can_be_edited_and_saved(void **state) {
    (void)state;
    tl_level *level = compile_source(XML_MAP(XML_OBJECTS(TWINS)));
    const tl_object event = tl_object_named(level, "event");
    assert_int_equal(event.id, 1272863753); /* saves hold this, so it must never change */
    assert_int_equal(event.authored_id, 5);
    assert_string_equal(tl_object_with_id(level, tl_object_named(level, "third").id).name, "third");
    assert_string_equal(tl_object_with_id(level, 5).name, "wall");
    assert_true(tl_set_object_visible(level, event.id, false));
    uint8_t save[512];
    const size_t size = tl_save_edits(level, save, sizeof save);
    tl_close(level);

    /* A patch adds objects, one of them with the id that Tiled would give next. */
    level = compile_source(XML_MAP(XML_OBJECTS("<object id='6'/><object id='6'/>" TWINS)));
    assert_true(tl_load_edits(level, save, size, NULL, NULL));
    const tl_objects all = tl_all_objects(level);
    for (uint32_t i = 0; i < all.count; i++) {
        const tl_object each = tl_object_at(&all, i);
        assert_int_equal(each.visible, strcmp(each.name, "event") != 0);
    }
    tl_close(level);

    /* Another takes the first twin away. The third must not be hidden in the second's place. */
    level = compile_source(
        XML_MAP(XML_OBJECTS("<object id='5' name='event'/><object id='5' name='third'/>")));
    tl_error error;
    assert_false(tl_load_edits(level, save, size, NULL, &error));
    assert_int_equal(error.status, TL_ERROR_NOT_FOUND);
    tl_close(level);

    level =
        compile_source(text(XML_MAP(XML_OBJECTS(TWINS "<object id='%u' name='far'/>")), event.id));
    assert_string_equal(tl_object_with_id(level, event.id).name, "far");
    assert_string_equal(tl_object_with_id(level, tl_object_named(level, "event").id).name, "event");
    tl_close(level);
}

static void a_tile_that_fell_off_its_sheet_is_a_warning(void **state) {
    (void)state;
#define SHRUNK                                                                                     \
    XML_SHEET("<tile id='20' type='gone'/><tile id='21'><animation>"                               \
              "<frame tileid='1' duration='9'/></animation></tile>")
    put_source("map", XML_MAP(SHRUNK CELLS("1,21,0,0,0,0")));
    assert_contains(warnings_of("map"), "tile 20 of tileset \"sheet\" shows nothing");
    put_source("map", XML_MAP(SHRUNK XML_OBJECTS("<object gid='21'/>")));
    assert_contains(warnings_of("map"), "the sheet has only 16 tiles");
    put_source("map", XML_MAP(SHRUNK CELLS("1,16,22,0,0,0")));
    assert_string_equal(warnings_of("map"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unused_tileset_may_be_absent),
        cmocka_unit_test(a_used_tileset_may_not),
        cmocka_unit_test(the_error_for_an_image_gives_the_way_round),
        cmocka_unit_test(a_tileset_listed_twice_is_one),
        cmocka_unit_test(repeated_and_dangling_ids_are_warnings),
        cmocka_unit_test(each_object_of_one_id_can_be_edited_and_saved),
        cmocka_unit_test(a_tile_that_fell_off_its_sheet_is_a_warning),
    };
    return cmocka_run_group_tests(tests, put_tilesets, NULL);
}
