/* Every encoding of cells. */
#include "read/syntax/decode.h"
#include "support/memory.h"
#include "support/sources.h"

#include <stdlib.h>

#define XML_CELLS(attributes, text)                                                                \
    XML_MAP(XML_SHEET("") XML_LAYER("<data " attributes ">" text "</data>"))
#define JSON_CELLS(members) JSON_MAP("'tilesets':[" JSON_SHEET("") "]," JSON_LAYER(members))

static void every_encoding_gives_the_same_cells(void **state) {
    (void)state;
    static const uint32_t wanted[] = {1, 2, 0, 0x80000003u, 16, 0xF0000001u};
    static const char *const maps[] = {
        XML_CELLS("encoding='csv'", "\n1,2,0,\n2147483651,16,4026531841\n"),
        XML_CELLS("encoding='csv'", " 1 , 2 ,,\r\n\t2147483651, 016 ,4026531841,\n"),
        XML_CELLS("encoding='csv'", " <![CDATA[1,2,0,]]>2147483651,<!-- 7, -->16,&#10;4026531841"),
        XML_CELLS("", "<tile gid='1'/><tile gid='2'></tile><tile/><tile gid='2147483651'/>"
                      "<tile gid='16'/><tile gid='4026531841'/>"),
        XML_CELLS("", "\n <tile gid=\"1\"/>\r\n <tile gid=\"2\" /><tile/><tile gid=\"2147483651\"/>"
                      "<tile gid=\"16\"/><tile gid=\"4026531841\"/>\n"),
        XML_CELLS("",
                  "<tile gid=\"1\"/><tile gid=\"2\"/><tile/><tile gid=\"2147483651\"/><!-- a -->"
                  "<tile gid=\"16\"/><tile gid=\"4026531841\"/>"),
        XML_CELLS("encoding='base64'", "\n AQAAAAIAAAAAAAAAAwAAgBAAAAABAADw\n"),
        XML_CELLS("encoding='base64' compression='zlib'", "eJxjZGBgYGKAAGYGhgYBIM3IwPABAAZwAYg="),
        XML_CELLS("encoding='base64' compression='gzip'",
                  "H4sIAAAAAAACA2NkYGBgYoAAZgaGBgEgzcjA8AEAZq9bgBgAAAA="),
        XML_CELLS("encoding='base64' compression='zstd'",
                  "KLUv/SAYwQAAAQAAAAIAAAAAAAAAAwAAgBAAAAABAADw"),
        JSON_CELLS("'data':[1,2,0,2147483651,16,4026531841]"),
        JSON_CELLS("'data' : [ 1.0, 2e0, 0, -2147483645, 16, 4026531841 ],'encoding':'csv'"),
        JSON_CELLS(
            "'encoding':'base64','compression':'','data':'AQAAAAIAAAAAAAAAAwAAgBAAAAABAADw'"),
        JSON_CELLS("'encoding':'base64','data':'\\nAQAAAAIAAAAAAAAAAwAAgBAAAAABAADw'"),
        JSON_CELLS("'encoding':'base64','compression':'zstd','data':'KLUv\\/"
                   "SAYwQAAAQAAAAIAAAAAAAAAAwAAgBAAAAABAADw'"),
        JSON_CELLS("'chunks':[{'x':0,'y':1,'width':3,'height':1,'data':[2147483651,16,4026531841]},"
                   "{'x':0,'y':0,'width':2,'height':1,'data':[1,2]}]"),
    };
    for (size_t i = 0; i < COUNT(maps); i++) {
        tl_level *level = compile_source(maps[i]);
        for (int32_t cell = 0; cell < 6; cell++)
            assert_int_equal(tl_gid_at(level, 1, cell % 3, cell / 3), wanted[cell]);
        tl_close(level);
    }
}

static void cells_lie_where_their_chunk_or_start_says(void **state) {
    (void)state;
    tl_level *level = compile_source(XML_CELLS(
        "encoding='csv'", "<chunk x='-3' y='-1' width='3' height='1'>1,2,3</chunk>"
                          "<chunk x='0' y='-1' width='1' height='2'>4,5</chunk>"
                          "<chunk x='500000000' y='-500000000' width='1' height='1'>6</chunk>"));
    assert_int_equal(tl_gid_at(level, 1, -2, -1), 2);
    assert_int_equal(tl_gid_at(level, 1, 0, 0), 5);
    assert_int_equal(tl_gid_at(level, 1, 500000000, -500000000), 6);
    tl_close(level);
    level = compile_source(JSON_CELLS("'startx':-16,'starty':4,'data':[1,2,3,4,5,6]"));
    assert_int_equal(tl_gid_at(level, 1, -14, 5), 6);
    tl_close(level);
}

static void cells_may_be_left_out(void **state) {
    (void)state;
    tl_level *level = compile_source(XML_CELLS("", "<tile gid='5'/>"));
    assert_int_equal(tl_gid_at(level, 1, 0, 0), 5);
    assert_int_equal(tl_gid_at(level, 1, 1, 0), 0);
    tl_close(level);
    level = compile_source(XML_MAP("<layer name='vast' width='500000000' height='500000000'>"
                                   "<data encoding='csv'>\n</data></layer><layer name='bare'/>"));
    assert_int_equal(tl_layer_count(level), 2);
    assert_int_equal(tl_layer_get(level, 1).cells.width, 0);
    tl_close(level);
}

static void overlaps_are_found_exactly(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        bool taken[16][16] = {{false}}, overlaps = false;
        const char *chunks = "";
        for (int i = 0; i < 4; i++) {
            const uint32_t x = random_below(&seed, 9), y = random_below(&seed, 9);
            const uint32_t width = 1 + random_below(&seed, 4), height = 1 + random_below(&seed, 4);
            for (uint32_t cell = 0; cell < width * height; cell++) {
                overlaps |= taken[y + cell / width][x + cell % width];
                taken[y + cell / width][x + cell % width] = true;
            }
            chunks =
                text("%s<chunk x='%d' y='%d' width='%u' height='%u'>%s</chunk>", chunks, (int)x - 5,
                     (int)y - 5, width, height, repeated("1,", (size_t)width * height));
        }
        put_source("map", text(XML_CELLS("encoding='csv'", "%s"), chunks));
        if (overlaps)
            assert_contains(warnings_of("map"), "overlaps another");
        else
            assert_string_equal(warnings_of("map"), "");
    }
}

/* The copy is exactly as long as the text, so that a sanitizer sees any read past it. */
static decoded decode_copy(const buffer *written, uint32_t *gids, size_t capacity) {
    char *copy = malloc(written->count ? written->count : 1);
    assert_non_null(copy);
    for (size_t i = 0; i < written->count; i++)
        copy[i] = (char)written->items[i];
    decoded result = decode_numbers((bulk){.text = copy, .length = written->count}, gids, capacity);
    if (result.bad)
        result.bad = (const char *)written->items + (result.bad - copy);
    free(copy);
    return result;
}

static void long_runs_of_numbers_decode_exactly(void **state) {
    (void)state;
    static const char *const separators[] = {",", ", ", ",\r\n\t ", " ,"};
    static const char *const faults[] = {"4294967296", "99999999999", "-1", "1.5", "x", "\xE9"};
    enum { MOST = 400 };
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 2000; round++) {
        uint32_t wanted[MOST], got[MOST + 1];
        const uint32_t count = 1 + random_below(&seed, MOST);
        const uint32_t fault = round % 3 ? MOST : random_below(&seed, count);
        size_t fault_offset = 0;
        buffer written = {0};
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t shift = 31 - random_below(&seed, 1 + round % 32);
            wanted[i] = (UINT32_MAX - random_below(&seed, UINT32_MAX)) >> shift;
            if (i)
                buffer_print(&written, "%s",
                             separators[random_below(&seed, 30) ? round % 2 : i % 4]);
            if (i == fault) {
                fault_offset = written.count;
                buffer_print(&written, "%s", faults[random_below(&seed, COUNT(faults))]);
            } else {
                buffer_print(&written, "%u", wanted[i]);
            }
        }
        const uint32_t room = round % 5 ? count : random_below(&seed, count);
        got[room] = 12345;
        const decoded result = decode_copy(&written, got, room);
        assert_int_equal(got[room], 12345);
        assert_int_equal(result.count, fault < count ? fault : count);
        assert_ptr_equal(result.bad, fault < count ? written.items + fault_offset : NULL);
        assert_memory_equal(got, wanted, 4 * (room < result.count ? room : result.count));
        release_memory();
    }
}

static void of_many_bad_layers_the_first_is_named(void **state) {
    (void)state;
    const char *cells = repeated("1,", 89999);
    const char *layers = "";
    for (int i = 0; i < 4; i++)
        layers = text("%s<layer name='%d' width='300' height='300'><data encoding='csv'>%sx"
                      "</data></layer>",
                      layers, i, cells);
    put_source("map", text(XML_MAP("%s"), layers));
    const char *messages = refusal_of("map --threads 4");
    assert_contains(messages, "layer \"0\": \"x\" is not a gid");
    assert_string_equal(strchr(messages, '\n'), "\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_cells),
        cmocka_unit_test(cells_lie_where_their_chunk_or_start_says),
        cmocka_unit_test(cells_may_be_left_out),
        cmocka_unit_test(overlaps_are_found_exactly),
        cmocka_unit_test(long_runs_of_numbers_decode_exactly),
        cmocka_unit_test(of_many_bad_layers_the_first_is_named),
    };
    return cmocka_run_group_tests(tests, put_small_sheet, NULL);
}
