/* Equal tilesets in several maps are read once, which must change nothing but the time. Only one
 * that is written as Tiled writes it is shared, so single quotes give the result to compare with.
 */
#include "support/cli_maps.h"

#include <string.h>

/* One with a quote of ^ stands for both spellings. */
#define TILESET(first_gid, attributes, contents)                                                   \
    "<tileset firstgid=^" #first_gid "^ name=\"s\" tilewidth=\"8\" tileheight=\"8\"" attributes    \
    ">\n <image source=\"set.png\"/>" contents "\n</tileset>\n"
#define CELLS(gids)                                                                                \
    "<layer name='l' width='2' height='1'><data encoding='csv'>" gids "</data></layer>"

static void put_map(const char *name, const char *contents, char quote) {
    char *whole = (char *)text(MAP_START "%s</map>", contents);
    for (char *at = whole; (at = strchr(at, '^'));)
        *at = quote;
    put_text(name, whole);
}

/* Gives the messages. */
static const char *check_both_spellings(const char *first, const char *second) {
    outcome results[2];
    for (int i = 0; i < 2; i++) {
        put_map("art/a.tmx", first, i ? '"' : '\'');
        put_map("art/b.tmx", second, i ? '"' : '\'');
        put_map("other/c.tmx", second, i ? '"' : '\'');
        results[i] = run("tiledc art/a.tmx art/b.tmx other/c.tmx -o %d.bin", i);
    }
    assert_int_equal(results[0].status, results[1].status);
    if (results[0].status == 0)
        must("cmp 0.bin 1.bin");
    const size_t first_line = strcspn(results[0].err, "\n") + 1;
    assert_int_equal(strncmp(results[0].err, results[1].err, first_line), 0);
    return results[1].err;
}

static int put_sheets(void **state) {
    const int status = put_small_project(state);
    put_sheet("other/set.png", 8, 8, 3, 3);
    return status;
}

static void sharing_keeps_the_bytes(void **state) {
    (void)state;
    put_text("art/box.tx", "<template><object width='3' height='8'/></template>");
    put_text("other/box.tx", "<template><object width='5' height='8'/></template>");
#define SHAPED "<tile id=\"0\"><objectgroup><object template=\"box.tx\"/></objectgroup></tile>"
    check_both_spellings(TILESET(1, "", "") CELLS("1,2"), TILESET(70, "", "") CELLS("70,71"));
    check_both_spellings(TILESET(1, "", "") TILESET(50, "", "") CELLS("1,50"),
                         TILESET(1, " margin=\"1\"", "") CELLS("1,0"));
    check_both_spellings(TILESET(1, "", SHAPED) CELLS("1,2"), TILESET(5, "", SHAPED) CELLS("5,0"));
    check_both_spellings(TILESET(1, "", "<!-- </tileset> -->") CELLS("1,2"),
                         TILESET(1, " class=\"a>b\"", "") CELLS("1,2"));
    check_both_spellings("<tileset firstgid=^1^ source=\"set.tsx\"></tileset>" CELLS("1,2"),
                         CELLS("1,0") TILESET(1, "", ""));
}

static void messages_keep_their_positions(void **state) {
    (void)state;
    const char *plain = TILESET(1, "", "") CELLS("1,2");
    assert_contains(check_both_spellings(plain, "\n  " TILESET(1, " spacing=\"x\"", "")),
                    "art/b.tmx:3:3: warning");
    assert_contains(check_both_spellings(plain, TILESET(1, "", "<tile id=\"1\"><odd/></tile>")),
                    "art/b.tmx:3:40: warning");
    assert_contains(check_both_spellings(plain, TILESET(1, "", "<tile id=\"1\">")),
                    "art/b.tmx:4:1: error");
    assert_contains(check_both_spellings(plain, TILESET(1, "", "") "<layer a=\"1\" a=\"2\"/>"),
                    "art/b.tmx:5:1: error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(sharing_keeps_the_bytes, put_sheets),
        cmocka_unit_test_setup(messages_keep_their_positions, put_sheets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
