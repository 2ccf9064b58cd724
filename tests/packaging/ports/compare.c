/* Holds each port's results against this machine's. */
#include "support/cli_maps.h"
#include "support/picture.h"

#include <string.h>

#define PORTS "\"$TILEDC_BUILD\"/ports"

enum { CANVAS_WIDTH = 640, CANVAS_HEIGHT = 384 };

static const char *native;

static const char *probe(const char *command) {
    must("cp square.bin live.bin && cp hexagonal.bin next.bin");
    must("%s > probed", command);
    return must("tr -d '\\r' < probed");
}

/* The sample level, on every kind of grid. */
static int probe_this_machine(void **state) {
    (void)state;
    must("cp \"$ROOT\"/samples/level/* . && for grid in isometric staggered hexagonal oblique; do "
         "sed \"s/orientation=.orthogonal./orientation='$grid' staggeraxis='x' staggerindex='odd' "
         "hexsidelength='7' skewx='5'/\" level.tmx > $grid.tmx; done");
    must("tiledc level.tmx isometric.tmx staggered.tmx hexagonal.tmx oblique.tmx -o niveau-é日.bin "
         "&& tiledc level.tmx -o square.bin && tiledc hexagonal.tmx -o hexagonal.bin");
    native = probe("\"$TILEDC_BUILD\"/tests/packaging/ports/probe");
    assert_contains(native, "oblique.tmx edits: ");
    assert_contains(native, "file reloaded: ");
    assert_null(strstr(native, ": 0 values"));
    return 0;
}

static void windows_agrees(void **state) {
    (void)state;
    /* The prefix is the test's own, and its server must end before the folder is removed. */
    assert_string_equal(
        probe("(export LC_ALL=C.UTF-8 WINEPREFIX=\"$PWD/wine\" WINEDEBUG=-all "
              "WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='; unset DISPLAY; "
              "wine " PORTS "/windows/probe.exe; status=$?; wineserver -w; "
              "exit $status)"),
        native);
}

static void arm32_agrees(void **state) {
    (void)state;
    assert_string_equal(probe("qemu-arm " PORTS "/arm32/probe.exe"), native);
}

static void arm64_agrees(void **state) {
    (void)state;
    assert_string_equal(probe("qemu-aarch64 " PORTS "/arm64/probe.exe"), native);
}

static void webassembly_agrees(void **state) {
    (void)state;
    assert_string_equal(probe("node " PORTS "/web/probe.js"), native);
}

static picture draw_in_chromium(double seconds) {
    must("cp \"$TILEDC_BUILD/web/index.html\" . && timeout 300 chromium --headless --disable-quic "
         "--no-first-run --disable-background-networking --disable-component-update --disable-sync "
         "--user-data-dir=\"$(mktemp -d \"$PWD/profile.XXXXXX\")\" "
         "$([ $(id -u) = 0 ] && echo --no-sandbox) --use-angle=swiftshader "
         "--enable-unsafe-swiftshader --window-size=800,700 --virtual-time-budget=10000 "
         "--screenshot=page.png \"file://$PWD/index.html?time=%g\"",
         seconds);
    picture page;
    page.pixels = (tl_color *)get_png("page.png", &page.width, &page.height);
    assert_true(page.width >= CANVAS_WIDTH && page.height >= CANVAS_HEIGHT);
    for (size_t y = 1; y < CANVAS_HEIGHT; y++)
        memmove(page.pixels + y * CANVAS_WIDTH, page.pixels + y * (size_t)page.width,
                CANVAS_WIDTH * sizeof(tl_color));
    return (picture){CANVAS_WIDTH, CANVAS_HEIGHT, page.pixels};
}

static void webgl_draws_the_same_picture(void **state) {
    (void)state;
    const double seconds = 0.6;
    tl_level *level = tl_open(scratch("square.bin"), NULL);
    const tl_box bounds = tl_bounds(level);
    const tl_view view = {.x = (bounds.left + bounds.right) / 2,
                          .y = (bounds.top + bounds.bottom) / 2,
                          .width = CANVAS_WIDTH,
                          .height = CANVAS_HEIGHT};
    const picture at_rest = render(DESKTOP_GL, level, &view);
    tl_set_time(level, seconds);
    const picture wanted = render(DESKTOP_GL, level, &view), got = draw_in_chromium(seconds);
    assert_int_equal(count_differences(&got, &wanted, 2), 0);
    assert_true(count_differences(&got, &at_rest, 2) > 0);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_agrees),
        cmocka_unit_test(arm32_agrees),
        cmocka_unit_test(arm64_agrees),
        cmocka_unit_test(webassembly_agrees),
        cmocka_unit_test(webgl_draws_the_same_picture),
    };
    return cmocka_run_group_tests(tests, probe_this_machine, NULL);
}
