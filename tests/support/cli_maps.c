#include "support/cli_maps.h"

#include <stdlib.h>

const char *small_map(const char *layer_name, int gid) {
    return text(MAP_START "<tileset firstgid='1' source='art/set.tsx'/>\n"
                          "<layer id='7' name='%s' width='2' height='1'>"
                          "<data encoding='csv'>%d,2</data></layer></map>\n",
                layer_name, gid);
}

int put_small_project(void **state) {
    (void)state;
    must("rm -rf ./*");
    put_sheet("art/set.png", 8, 8, 2, 2);
    put_text("art/set.tsx", "<tileset version='1.10' name='set' tilewidth='8' tileheight='8'>\n"
                            "  <image source='set.png' width='16' height='16'/></tileset>\n");
    put_text("map.tmx", small_map("ground", 1));
    return 0;
}

const char *check_success(outcome done, const char *file, int line) {
    if (done.status != 0) {
        print_error("exit status %d\n%s\n", done.status, done.out);
        print_error("%s\n", done.err);
        _fail(file, line);
    }
    return done.out;
}

void assert_refused(const char *arguments, int status, const char *message) {
    const outcome done = run("tiledc %s", arguments);
    assert_contains(done.err, message);
    assert_int_equal(done.status, status);
    assert_string_equal(done.out, "");
}

void leave_outer_make(void) {
    static const char *const names[] = {"MAKEFLAGS", "MFLAGS",  "MAKELEVEL", "BUILD",  "CFLAGS",
                                        "CXXFLAGS",  "LDFLAGS", "PREFIX",    "DESTDIR"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        unsetenv(names[i]);
}
