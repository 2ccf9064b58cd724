/* A level holds no absolute path of the machine that built it. */
#include "support/sources.h"

#define FILE_PROPERTY(name) "<property name='" name "' type='file' value='%s'/>"

/* Every kind of reference that a map can make, each by an absolute path below `home`. */
static void put_game(const char *home) {
    const char *art = scratch(text("%s/art", home));
    put_sheet(text("%s/art/sheet.png", home), 8, 8, 4, 4);
    put_source(text("%s/art/things.tsx", home),
               text("<tileset name='things' tilewidth='8' tileheight='8'><tile id='0'>"
                    "<image source='%s/sheet.png'/></tile></tileset>",
                    art));
    put_source(text("%s/art/chest.tx", home), text("<template><object><properties>" FILE_PROPERTY(
                                                       "sound") "</properties></object></template>",
                                                   text("%s/creak.ogg", art)));
    put_source(text("%s/maps/map.tmx", home),
               text(XML_MAP("<properties>" FILE_PROPERTY("music") FILE_PROPERTY(
                        "font") "</properties>"
                                "<tileset firstgid='1' source='%s/things.tsx'/>"
                                "<imagelayer name='sky'><image "
                                "source='%s/sheet.png'/></imagelayer>" XML_OBJECTS(
                                    "<object id='1' template='%s/chest.tx'/>")),
                    text("%s/theme.ogg", art), "/elsewhere/serif.ttf", art, art, art));
}

static void paths_of_this_machine_are_stored_relative(void **state) {
    (void)state;
    put_game("someone");
    tl_level *level = compile("someone/maps/map.tmx");
    assert_string_equal(tl_tileset_get(level, 1).path, "../art/things.tsx");
    assert_string_equal(tl_tile_of(level, 1).image.path, "../art/sheet.png");
    assert_string_equal(tl_layer_get(level, 1).image.authored_path, "../art/sheet.png");
    const tl_object chest = tl_object_with_id(level, 1);
    assert_string_equal(chest.template_path, "../art/chest.tx");
    assert_string_equal(tl_prop_string(chest.props, "sound", ""), "../art/creak.ogg");
    assert_string_equal(tl_prop(tl_map_of(level).props, "music").authored_path, "../art/theme.ogg");
    assert_string_equal(tl_prop_string(tl_map_of(level).props, "font", ""), "/elsewhere/serif.ttf");
    tl_close(level);
}

static void two_checkouts_give_the_same_bytes(void **state) {
    (void)state;
    put_game("someone");
    put_game("another/deeper");
    assert_int_equal(
        run("tiledc someone/maps/map.tmx -o a.bin && tiledc another/deeper/maps/map.tmx "
            "-o b.bin && cmp a.bin b.bin && ! grep -q someone a.bin")
            .status,
        0);
}

static void links_and_file_urls_leak_nothing_either(void **state) {
    (void)state;
    put_game("someone/game");
    assert_int_equal(run("ln -s someone/game link && cd link/maps && "
                         "sed -i 's,value=.,&file://,' map.tmx && grep -q file: map.tmx")
                         .status,
                     0);
    tl_level *level = compile("link/maps/map.tmx");
    assert_string_equal(tl_tile_of(level, 1).image.path, "../art/sheet.png");
    assert_string_equal(tl_prop(tl_map_of(level).props, "music").authored_path, "../art/theme.ogg");
    tl_close(level);
    assert_int_equal(run("tiledc link/maps/map.tmx -o c.bin && ! grep -q someone c.bin").status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_of_this_machine_are_stored_relative),
        cmocka_unit_test(two_checkouts_give_the_same_bytes),
        cmocka_unit_test(links_and_file_urls_leak_nothing_either),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
