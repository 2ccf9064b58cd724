/* The limits on sources, each just met and just passed. */
#include "support/sources.h"

static void assert_needs(const char *arguments, const char *flag, size_t amount) {
    assert_string_equal(warnings_of(text("%s %s %zu", arguments, flag, amount)), "");
    assert_contains(refusal_of(text("%s %s %zu", arguments, flag, amount - 1)), flag);
}

static void source_bytes(void **state) {
    (void)state;
    put_source("map", XML_MAP(""));
    assert_needs("map", "--max-source-bytes", strlen(XML_MAP("")));
}

static void cell_bytes_count_over_all_maps(void **state) {
    (void)state;
    put_source("a", XML_MAP(XML_LAYER("<data encoding='csv'>0,0,0,0,0,0</data>")));
    put_source("b", JSON_MAP(JSON_LAYER("'data':[0,0,0,0,0,0]")));
    assert_needs("a b", "--max-cell-bytes", 48);
    put_source(
        "map",
        XML_MAP(
            "<layer width='2000000000' height='2000000000'><data encoding='csv'>0</data></layer>"));
    assert_contains(refusal_of("map"), "--max-cell-bytes");
}

static void files_count_once_each(void **state) {
    (void)state;
    put_source("set.tsx", XML_SHEET(""));
    put_source("a", XML_MAP("<tileset firstgid='1' source='set.tsx'/>"));
    put_source("b", XML_MAP("<tileset firstgid='1' source='./set.tsx'/>"));
    assert_needs("a b", "--max-files", 4);
}

static void references_count_along_the_longest_way(void **state) {
    (void)state;
    for (int i = 1; i < 32; i++)
        put_source(text("%d.tx", i),
                   text("<template><object template='%d.tx'/></template>", i + 1));
    put_source("32.tx", "<template><object/></template>");
    put_source("map", XML_MAP(XML_OBJECTS("<object template='1.tx'/>")));
    assert_string_equal(warnings_of("map"), "");
    assert_needs("map", "--max-references", 32);
    put_source("map", XML_MAP(XML_OBJECTS("<object template='1.tx'/><object template='16.tx'/>")));
    assert_needs("map", "--max-references", 32);
}

static const char *nested(const char *open, const char *close, size_t depth) {
    return text("%s%s", repeated(open, depth), repeated(close, depth));
}

static void groups_and_values_nest_to_the_limit(void **state) {
    (void)state;
    const char *values =
        nested("<properties><property name='a' type='class'>", "</property></properties>", 65);
    const char *maps[] = {
        text(XML_MAP("%s"), nested("<group>", "</group>", 64)),
        text(JSON_MAP("'layers':[%s]"), nested("{'type':'group','layers':[", "]}", 64)),
        text(JSON_MAP("'properties':[%s]"), nested("{'type':'list','value':[", "]}", 64)),
        text(XML_MAP("%s%s%s"), repeated("<group>", 64), values, repeated("</group>", 64))};
    for (size_t i = 0; i < COUNT(maps); i++) {
        put_source("map", maps[i]);
        assert_string_equal(warnings_of("map"), "");
        assert_needs("map", "--max-nesting", 64);
    }
}

static void no_flag_lets_nesting_exhaust_the_stack(void **state) {
    (void)state;
    const char *maps[] = {text(XML_MAP("%s"), nested("<group>", "</group>", 100000)),
                          text(JSON_MAP("'a':%s"), nested("[", "]", 100000)),
                          text(JSON_MAP(JSON_OBJECTS("%s")), nested("[", "]", 100000))};
    for (size_t i = 0; i < COUNT(maps); i++) {
        put_source("map", maps[i]);
        assert_contains(refusal_of("map --max-nesting 512"), "--max-nesting");
    }
}

static const char *with_attributes(int count) {
    const char *attributes = "";
    for (int i = 0; i < count; i++)
        attributes = text("%s a%d='='", attributes, i);
    return text(XML_MAP("<group%s/>"), attributes);
}

static void attributes_and_wang_colours(void **state) {
    (void)state;
    put_source("map", with_attributes(256));
    assert_string_equal(warnings_of("map"), "");
    put_source("map", with_attributes(257));
    assert_contains(refusal_of("map"), "more than 256 attributes");
    put_source("map", text(XML_MAP(XML_SHEET("<terraintypes>%s</terraintypes>")),
                           repeated("<terrain/>", 256)));
    assert_contains(refusal_of("map"), "more than 255 colours");
}

/* Class 0 is for maps, and each class holds `width` values of the next. */
static void put_classes(int count, int width) {
    const char *types = text("{'type':'class','name':'%d'}", count - 1);
    for (int i = 0; i < count - 1; i++) {
        const char *members = "";
        for (int j = 0; j < width; j++)
            members = text("%s%s{'name':'%d','type':'class','propertyType':'%d','value':{}}",
                           members, j ? "," : "", j, i + 1);
        types = text("%s,{'type':'class','name':'%d','useAs':['map','property'],'members':[%s]}",
                     types, i, members);
    }
    put_source("types.json", text("{'propertyTypes':[%s]}", types));
    put_source("map", XML_MAP_WITH("class='0'", ""));
}

static void classes_do_not_multiply_past_the_limits(void **state) {
    (void)state;
    put_classes(11, 1);
    assert_needs("map --project types.json", "--max-nesting", 10);
    put_classes(40, 4);
    assert_contains(refusal_of("map --project types.json"), "--max-source-bytes");
}

static void enums_do_not_multiply_past_the_limits(void **state) {
    (void)state;
    const char *word = repeated("x", 1000);
    put_source("types.json", text("{'propertyTypes':[{'name':'E','values':['%s']}]}", word));
    put_source(
        "map",
        text(XML_MAP("<properties><property name='a' type='list'>%s</property></properties>"),
             repeated("<item type='int' propertytype='E' value='0'/>", 100)));
    assert_needs("map --project types.json", "--max-source-bytes", 100100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(source_bytes),
        cmocka_unit_test(cell_bytes_count_over_all_maps),
        cmocka_unit_test(files_count_once_each),
        cmocka_unit_test(references_count_along_the_longest_way),
        cmocka_unit_test(groups_and_values_nest_to_the_limit),
        cmocka_unit_test(no_flag_lets_nesting_exhaust_the_stack),
        cmocka_unit_test(attributes_and_wang_colours),
        cmocka_unit_test(classes_do_not_multiply_past_the_limits),
        cmocka_unit_test(enums_do_not_multiply_past_the_limits),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
