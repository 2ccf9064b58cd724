/* The limits count what inheritance really stores, and not what it shares. */
#include "support/sources.h"

enum { MEMBERS = 100, OBJECTS = 2000 };

/* Written out, these objects would take 9 MB. */
#define LIMITS "--project types.json --max-source-bytes 400K --max-cell-bytes 100K"

static int put_class(void **state) {
    (void)state;
    const char *members = "";
    for (int i = 0; i < MEMBERS; i++)
        members = text("%s%s{'name':'m%d','type':'int','value':%d}", members, i ? "," : "", i, i);
    put_source("types.json", text("{'propertyTypes':[{'name':'Enemy','type':'class',"
                                  "'useAs':['object'],'members':[%s]}]}",
                                  members));
    return 0;
}

static void put_objects(const char *objects) {
    put_source("map", text(XML_MAP(XML_OBJECTS("%s")), objects));
}

static void assert_last_object_has(const char *options, const char *name, int value) {
    tl_level *level = compile(text("map " LIMITS " %s", options));
    const tl_objects all = tl_all_objects(level);
    const tl_props props = tl_object_at(&all, OBJECTS - 1).props;
    assert_int_equal(props.count, MEMBERS);
    assert_int_equal(tl_prop_int(props, "m99", -1), 99);
    assert_int_equal(tl_prop_int(props, name, -1), value);
    tl_close(level);
}

static void objects_that_share_a_set_count_it_once(void **state) {
    (void)state;
    put_objects(repeated("<object type='Enemy'/>", OBJECTS));
    assert_last_object_has("", "m5", 5);
    assert_last_object_has("--set object:Enemy:m5=7", "m5", 7);

    put_objects(repeated("<object type='Enemy'><properties><property name='m5' type='int' "
                         "value='8'/></properties></object>",
                         OBJECTS));
    assert_last_object_has("", "m5", 8);

    put_source("sign.tx", text("<template><object type='Enemy'><text>%s</text></object></template>",
                               repeated("x", 5000)));
    put_objects(repeated("<object template='sign.tx'/>", OBJECTS));
    assert_last_object_has("", "m5", 5);
}

static void sets_that_differ_count_each(void **state) {
    (void)state;
    const char *objects = "";
    for (int i = 0; i < 50; i++)
        objects = text("%s<object id='%d' type='Enemy'><properties><property name='m5' type='int' "
                       "value='%d'/></properties></object>",
                       objects, i + 1, i);
    put_objects(objects);
    assert_contains(refusal_of("map " LIMITS), "--max-cell-bytes");
    tl_level *level = compile("map --project types.json");
    for (uint32_t i = 0; i < 50; i++)
        assert_int_equal(tl_prop_int(tl_object_with_id(level, i + 1).props, "m5", -1), i);
    tl_close(level);
}

static void a_templates_outline_counts_only_as_a_collider(void **state) {
    (void)state;
    put_source("rock.tx", text("<template><object><polyline points='%s'/></object></template>",
                               repeated("0,0 9,9 ", 50)));
    put_objects(repeated("<object template='rock.tx'/>", OBJECTS));
    assert_string_equal(warnings_of("map " LIMITS), "");
    assert_contains(refusal_of("map " LIMITS " --set layer:things:collision=true"),
                    "--max-source-bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_that_share_a_set_count_it_once),
        cmocka_unit_test(sets_that_differ_count_each),
        cmocka_unit_test(a_templates_outline_counts_only_as_a_collider),
    };
    return cmocka_run_group_tests(tests, put_class, NULL);
}
