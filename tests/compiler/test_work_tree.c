/* The rule that a map in a git work tree takes its sources from there, and --allow. */
#include "support/sources.h"

#define PICTURE(path) XML_MAP("<imagelayer><image source='" path "'/></imagelayer>")
#define TILESET(path) XML_MAP("<tileset firstgid='1' source='" path "'/>")
#define LDTK(members) "{'jsonVersion':'1.5.3'," members "}"

/* game/ is a work tree, and home/ is not. */
static int put_folders(void **state) {
    (void)state;
    put_text("game/.git/HEAD", "");
    put_sheet("game/art.png", 8, 8, 1, 1);
    put_sheet("home/sheet.png", 8, 8, 1, 1);
    put_source("home/set.tsx", XML_SHEET(""));
    put_source("home/thing.tx", "<template><object/></template>");
    put_source("home/map.tmx", PICTURE("sheet.png"));
    put_source("home/types.xml", "<objecttypes/>");
    put_source("home/level.ldtkl", "{'layerInstances':[]}");
    return 0;
}

static void assert_needs_allow(const char *arguments, const char *file) {
    const char *messages = refusal_of(arguments);
    assert_contains(messages, file);
    assert_contains(messages, "outside the git work tree");
    assert_contains(messages, "give --allow home\n");
    warnings_of(text("%s --allow home", arguments));
}

static void every_kind_of_source_is_held_to_it(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {PICTURE("../home/sheet.png"), "home/sheet.png"},
        {PICTURE("..\\home\\SHEET.png"), "home/sheet.png"},
        {XML_MAP("<tileset firstgid='1'><tile id='0'><image source='../home/sheet.png'/></tile>"
                 "</tileset>"),
         "home/sheet.png"},
        {TILESET("../home/set.tsx"), "home/set.tsx"},
        {XML_MAP(XML_OBJECTS("<object template='../home/thing.tx'/>")), "home/thing.tx"},
        {"<tileset tilewidth='8' tileheight='8'><image source='../home/sheet.png'/></tileset>",
         "home/sheet.png"},
        {"{'maps':[{'fileName':'../home/map.tmx'}]}", "home/map.tmx"},
        {LDTK("'defs':{'tilesets':[{'relPath':'../home/sheet.png','tileGridSize':8}]},"
              "'levels':[{'identifier':'A'}]"),
         "home/sheet.png"},
        {LDTK("'levels':[{'identifier':'A','externalRelPath':'../home/level.ldtkl'}]"),
         "home/level.ldtkl"},
    };
    for (size_t i = 0; i < COUNT(examples); i++) {
        put_source("game/input", examples[i][0]);
        assert_needs_allow("game/input", examples[i][1]);
    }
    put_source("game/input", text(PICTURE("file://%s"), scratch("home/sheet.png")));
    assert_needs_allow("game/input --no-textures", "home/sheet.png");
}

static void projects_are_held_to_it(void **state) {
    (void)state;
    put_source("game/p/map", XML_MAP(""));
    put_source("game/p/a.tiled-project", "{'objectTypesFile':'../../home/types.xml'}");
    assert_needs_allow("game/p/map", "home/types.xml");
    put_source("home/a.tiled-project", "{'folders':['.'],'objectTypesFile':''}");
    run("ln -sf ../../home/a.tiled-project game/p/a.tiled-project");
    assert_needs_allow("game/p/map", "home/a.tiled-project");
    assert_string_equal(warnings_of("game/p/map --project home/a.tiled-project"), "");
    run("rm home/a.tiled-project game/p/a.tiled-project");
}

static void links_are_followed(void **state) {
    (void)state;
    run("ln -s ../home/sheet.png game/link.png; ln -s ../home game/folder; ln -s game alias;"
        "ln -s ../game/art.png home/back.png; ln -s game/map map-link");
    put_source("game/map", PICTURE("link.png"));
    assert_needs_allow("game/map", "game/link.png leads to ");
    assert_needs_allow("alias/map", "home/sheet.png");
    put_source("game/map", PICTURE("folder/sheet.png"));
    assert_needs_allow("game/map", "home/sheet.png");
    assert_string_equal(warnings_of("game/map --allow game/folder"), "");
    put_source("game/map", text(PICTURE("%s"), scratch("home/sheet.png")));
    assert_needs_allow("map-link", "home/sheet.png");
    put_source("game/map", PICTURE("../home/back.png"));
    assert_string_equal(warnings_of("alias/map"), "");
}

static void the_outermost_tree_counts_and_git_may_be_a_file(void **state) {
    (void)state;
    put_text("game/module/.git", "gitdir: ../.git/modules/module\n");
    put_source("game/module/map", PICTURE("../art.png"));
    assert_string_equal(warnings_of("game/module/map"), "");
    put_text("linked/.git", "gitdir: elsewhere\n");
    put_source("linked/map", PICTURE("../home/sheet.png"));
    assert_needs_allow("linked/map", "home/sheet.png");
}

static void the_rule_follows_the_map_through_other_files(void **state) {
    (void)state;
    put_source("library/set.tsx",
               "<tileset><tile><image source='../home/sheet.png'/></tile></tileset>");
    put_source("game/map", TILESET("../library/set.tsx"));
    assert_needs_allow("game/map --allow library", "home/sheet.png");
    assert_needs_allow("game/map library/set.tsx", "home/sheet.png");
    put_source("all.world", "{'maps':[{'fileName':'game/map'}]}");
    assert_needs_allow("all.world --allow library", "home/sheet.png");
    /* A map in no work tree may show the image, which gives the other no right to. */
    put_source("game/map", PICTURE("../home/sheet.png"));
    assert_needs_allow("home/map.tmx game/map", "home/sheet.png");
}

static void what_the_rule_leaves_alone(void **state) {
    (void)state;
    put_source("home/free", PICTURE("../game/art.png"));
    assert_string_equal(warnings_of("home/free"), "");
    put_source("game/map", XML_MAP("<properties><property name='f' type='file' "
                                   "value='../home/sheet.png'/></properties>"));
    assert_string_equal(warnings_of("game/map home/map.tmx"), "");
    put_source("game/map", TILESET("../home/gone.tsx"));
    assert_contains(warnings_of("game/map"), "cannot read tileset");
}

static void allow_takes_a_whole_folder_that_exists(void **state) {
    (void)state;
    put_source("game/map", PICTURE("../home/sheet.png"));
    run("mkdir ho");
    assert_needs_allow("game/map --allow ho", "home/sheet.png");
    assert_contains(refusal_of("game/map --allow nowhere"), "--allow nowhere is not a folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_source_is_held_to_it),
        cmocka_unit_test(projects_are_held_to_it),
        cmocka_unit_test(links_are_followed),
        cmocka_unit_test(the_outermost_tree_counts_and_git_may_be_a_file),
        cmocka_unit_test(the_rule_follows_the_map_through_other_files),
        cmocka_unit_test(what_the_rule_leaves_alone),
        cmocka_unit_test(allow_takes_a_whole_folder_that_exists),
    };
    return cmocka_run_group_tests(tests, put_folders, NULL);
}
