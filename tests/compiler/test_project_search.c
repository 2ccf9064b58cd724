/* Which Tiled project a map gets. */
#include "support/sources.h"

#define LEVEL XML_MAP_WITH("class='Level'", "")

static int gravity_of(const char *arguments) {
    tl_level *level = compile(arguments);
    const int gravity = tl_prop_int(tl_map_of(level).props, "gravity", 0);
    tl_close(level);
    return gravity;
}

/* `folder` may be NULL. */
static void put_project(const char *name, const char *folder, int gravity) {
    put_source(name, text("{'folders':[%s],'propertyTypes':[{'type':'class','name':'Level','useAs':"
                          "['map'],'members':[{'name':'gravity','type':'int','value':%d}]}]}",
                          folder ? text("'%s'", folder) : "", gravity));
}

static void the_nearest_project_that_lists_the_folder_counts(void **state) {
    (void)state;
    put_source("p/a/b/map", LEVEL);
    put_project("p/far.tiled-project", ".", 1);
    put_project("p/a/b/other.tiled-project", "../bb", 2);
    assert_int_equal(gravity_of("p/a/b/map"), 1);
    put_project("p/a/m.tiled-project", ".", 3);
    assert_int_equal(gravity_of("p/a/b/map"), 3);
    put_project("p/a/n.tiled-project", "b", 4);
    assert_int_equal(gravity_of("p/a/b/map"), 4);
    assert_int_equal(gravity_of("p/a/b/map --project p/a/b/other.tiled-project"), 2);
    assert_int_equal(gravity_of("p/a/b/map --no-project"), 0);
    put_project("p/a/o.tiled-project", "b", 5);
    assert_contains(warnings_of("p/a/b/map"), "o.tiled-project suits map as well");
    put_source("p/a/b/broken.tiled-project", "{");
    assert_contains(refusal_of("p/a/b/map"), "--no-project");
    assert_contains(refusal_of("p/a/b/map --project p/a/b/map"), "not a Tiled project");
    assert_contains(refusal_of("p/a/b/map --project gone"), "cannot read the project gone");
}

static void a_project_that_lists_no_folder_is_the_last_resort(void **state) {
    (void)state;
    put_source("q/a/map", LEVEL);
    put_project("q/far.tiled-project", NULL, 1);
    assert_int_equal(gravity_of("q/a/map"), 1);
    put_project("q/a/near.tiled-project", NULL, 2);
    assert_int_equal(gravity_of("q/a/map"), 2);
    put_project("q/listing.tiled-project", "a", 3);
    assert_int_equal(gravity_of("q/a/map"), 3);

    put_source("q/game/map", LEVEL);
    put_text("q/game/.git/HEAD", "");
    assert_int_equal(gravity_of("q/game/map"), 0);
}

static void a_project_beside_the_maps_counts_within_the_work_tree(void **state) {
    (void)state;
    put_source("r/assets/maps/map", LEVEL);
    put_project("r/tools/tiled/game.tiled-project", "..\\\\..\\\\assets", 1);
    put_project("r/examples/other.tiled-project", ".", 8);
    put_project("r/examples/bare.tiled-project", NULL, 9);
    assert_int_equal(gravity_of("r/assets/maps/map"), 0);
    put_text("r/.git/HEAD", "");
    assert_int_equal(gravity_of("r/assets/maps/map"), 1);
    put_project("r/assets/tiled/game.tiled-project", "../maps", 2);
    assert_int_equal(gravity_of("r/assets/maps/map --strict --root r/assets"), 2);

    put_source("r/assets/broken/b.tiled-project", "{");
    assert_contains(warnings_of("r/assets/maps/map"), "this project is passed over");
    assert_int_equal(gravity_of("r/assets/maps/map"), 2);
    put_project("r/game.tiled-project", ".", 3);
    assert_int_equal(gravity_of("r/assets/maps/map --strict"), 3);
}

static void a_work_trees_only_project_counts_whatever_it_lists(void **state) {
    (void)state;
    put_source("t/maps/map", LEVEL);
    put_text("t/.git/HEAD", "");
    static const char *const folders[] = {NULL, ".", "C:/Users/gone/game"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        put_project("t/tiled/game.tiled-project", folders[i], 4);
        assert_int_equal(gravity_of("t/maps/map"), 4);
    }
    put_project("t/other/game.tiled-project", ".", 5);
    assert_int_equal(gravity_of("t/maps/map"), 0);
}

static void custom_types_with_no_project_get_one_warning(void **state) {
    (void)state;
    const char *map = XML_MAP("<properties><property name='a' propertytype='E' value='x'/>"
                              "<property name='b' propertytype='E' value='y'/></properties>");
    put_source("s/a", map);
    put_source("s/b", map);
    const char *messages = warnings_of("s/a s/b");
    assert_contains(messages, "no Tiled project was found");
    assert_null(strstr(messages, "s/b"));
    assert_string_equal(warnings_of("s/a --no-project"), "");
    put_source("s/a", LEVEL); /* many games give a class and never define it */
    assert_string_equal(warnings_of("s/a"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_project_that_lists_the_folder_counts),
        cmocka_unit_test(a_project_that_lists_no_folder_is_the_last_resort),
        cmocka_unit_test(a_project_beside_the_maps_counts_within_the_work_tree),
        cmocka_unit_test(custom_types_with_no_project_get_one_warning),
        cmocka_unit_test(a_work_trees_only_project_counts_whatever_it_lists),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
