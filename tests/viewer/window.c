/* Works the windows with xdotool on a display of its own, and looks at that display's pixels. */
#include "support/picture.h"
#include "support/testing.h"

#include <SDL.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 1280, HEIGHT = 720, PATIENCE = 600 /* tries, a twentieth of a second apart */ };

#define EVENTUALLY(condition)                                                                      \
    for (int tries = 0; !(condition); tries++, SDL_Delay(50))                                      \
        if (tries == PATIENCE)                                                                     \
    fail_msg("never true: %s", #condition)

static pid_t server, program;

static pid_t start(const char *command) {
    const char *script = text("cd \"$0\" && exec %s", command), *folder = scratch("");
    pid_t child = fork();
    if (child == 0) {
        signal(SIGHUP, SIG_DFL);
        execl("/bin/sh", "sh", "-c", script, folder, (char *)NULL);
        _exit(127);
    }
    return child;
}

/* Gives the exit status. Sending 0 only waits. */
static int finish(pid_t *child, int sent) {
    int status = 0;
    if (*child && kill(*child, sent) == 0)
        EVENTUALLY(waitpid(*child, &status, WNOHANG) != 0);
    *child = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static bool file_has(const char *name, const char *part) {
    const char *contents = get_bytes(name, NULL);
    return contents && strstr(contents, part);
}

static int start_server(void **state) {
    (void)state;
    server = start(text("Xvfb -displayfd 1 -screen 0 %dx%dx24 -fbdir . -nocursor -noreset "
                        "-nolisten tcp >display 2>server.log",
                        WIDTH, HEIGHT));
    EVENTUALLY(file_has("display", "\n"));
    setenv("DISPLAY", text(":%ld", strtol(get_bytes("display", NULL), NULL, 10)), 1);
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1); /* SDL's X11 driver leaks through D-Bus */
    return setenv("SDL_VIDEODRIVER", "x11", 1);
}

static int stop_server(void **state) {
    (void)state;
    finish(&server, SIGTERM);
    return 0;
}

static int stop_program(void **state) {
    (void)state;
    finish(&program, SIGTERM);
    return 0;
}

/* The screen's file ends with its pixels, as blue, green, red and a spare byte. */
static tl_color screen_at(int x, int y) {
    uint8_t bytes[4] = {0};
    FILE *screen = fopen(scratch("Xvfb_screen0"), "rb");
    assert_non_null(screen);
    assert_int_equal(fseek(screen, 4L * ((y - HEIGHT) * WIDTH + x), SEEK_END), 0);
    assert_int_equal(fread(bytes, 4, 1, screen), 1);
    fclose(screen);
    return (tl_color){bytes[2], bytes[1], bytes[0], 255};
}

static bool shows(int x, int y, tl_color color) {
    return color_distance(screen_at(x, y), color) == 0;
}

static void act(const char *commands) {
    assert_int_equal(run("xdotool %s", commands).status, 0);
}

static const tl_color background = {0x12, 0x34, 0x56, 255};

/* At zoom 4 its two cells are 64 pixels wide, on either side of the screen's middle. */
static void save_map(const char *name, const char *cells) {
    put_sheet("sheet.png", 16, 16, 2, 2);
    put_text(
        name,
        text(
            "<map orientation='orthogonal' width='2' height='1' tilewidth='16' tileheight='16' "
            "backgroundcolor='#123456'><tileset firstgid='1' name='sheet' tilewidth='16' "
            "tileheight='16'><image source='sheet.png'/><tile id='1' type='lava'><properties>"
            "<property name='damage' type='int' value='7'/></properties><objectgroup>"
            "<object x='4' y='4' width='8' height='8'/></objectgroup></tile><tile id='3'>"
            "<animation><frame tileid='0' duration='300'/><frame tileid='2' duration='300'/>"
            "</animation></tile></tileset><layer id='1' name='floor' width='2' "
            "height='1'><properties>"
            "<property name='collision' type='bool' value='true'/></properties>"
            "<data encoding='csv'>%s</data></layer><group id='2' name='things'><objectgroup id='3' "
            "name='signs'>"
            "<object id='5' name='exit' x='40' y='0' width='16' height='16'><properties>"
            "<property name='to' value='caf\xC3\xA9&#10;\xC2\x9B'/></properties><ellipse/></object>"
            "</objectgroup></group></map>",
            cells));
}

static void open_viewer(const char *arguments) {
    EVENTUALLY(shows(640, 700, (tl_color){0, 0, 0, 255}));
    assert_int_equal(run("rm -rf temporary && mkdir temporary").status, 0);
    act("mousemove 900 600");
    program =
        start(text("env TMPDIR=temporary tiledview --zoom 4 %s >said 2>complained", arguments));
}

static void open_map(const char *arguments) {
    save_map("map.tmx", "1,2");
    open_viewer(arguments);
    EVENTUALLY(shows(600, 360, sheet_color(0)) && shows(670, 360, sheet_color(1)));
}

static void pans_and_zooms(void **state) {
    (void)state;
    open_map("map.tmx");
    act("mousedown 1 mousemove 950 620 mousemove 1000 650 mouseup 1");
    EVENTUALLY(shows(739, 410, sheet_color(0)) && shows(740, 410, sheet_color(1)));
    assert_true(shows(600, 360, background));
    act("key Left");
    EVENTUALLY(shows(803, 410, sheet_color(0)) && shows(804, 410, sheet_color(1)));
    act("key Tab mousemove 804 410 click 4 click 4");
    EVENTUALLY(shows(680, 410, sheet_color(0)) && shows(928, 410, sheet_color(1)));
    assert_true(shows(670, 410, background));
    act("key f key 1");
    EVENTUALLY(shows(624, 360, sheet_color(0)) && shows(623, 360, background));
    act("key q");
    assert_int_equal(finish(&program, 0), 0);
    assert_string_equal(get_bytes("said", NULL), "");
    assert_int_equal(run("rmdir temporary").status, 0);
}

static void toggles_layers_and_overlays(void **state) {
    (void)state;
    open_map("map.tmx --gles");
    static const struct {
        const char *key;
        int x, y; /* a pixel on a line */
    } overlays[] = {{"g", 640, 360}, {"t", 656, 360}, {"c", 576, 360}};
    for (size_t i = 0; i < 3; i++) {
        int x = overlays[i].x, y = overlays[i].y;
        tl_color left = screen_at(x - 1, y), right = screen_at(x, y);
        act(text("key %s", overlays[i].key));
        EVENTUALLY(!shows(x - 1, y, left) || !shows(x, y, right));
        act(text("key %s", overlays[i].key));
        EVENTUALLY(shows(x - 1, y, left) && shows(x, y, right));
    }
    act("mousemove 60 85 click 1"); /* under the map's name, "things" and "signs" */
    EVENTUALLY(shows(600, 360, background));
    act("click 1");
    EVENTUALLY(shows(600, 360, sheet_color(0)));
    act("key h");
    EVENTUALLY(!shows(600, 360, sheet_color(0)));
}

static void describes_what_is_under_the_pointer(void **state) {
    (void)state;
    open_map("map.tmx");
    act("mousemove 670 360");
    EVENTUALLY(!shows(1270, 4, background));
    act("click 1 mousemove 738 330 click 1 mousemove 768 360 click 1");
    EVENTUALLY(file_has("said", "to: "));
    assert_string_equal(get_bytes("said", NULL), "pixel 23, 8   cell 1, 0\n"
                                                 "floor: cell 1, 0\n"
                                                 "  sheet 1, gid 2\n"
                                                 "  class lava\n"
                                                 "  damage: 7\n\n"
                                                 "pixel 40, 0   cell 2, 0\n\n"
                                                 "pixel 48, 8   cell 3, 0\n"
                                                 "signs: object 5, exit\n"
                                                 "  at 40, 0, size 16 x 16\n"
                                                 "  to: caf\xC3\xA9\\n??\n\n");
}

static void describes_a_tile_wherever_it_is_drawn(void **state) {
    (void)state;
    static uint8_t post[48][32][4]; /* its right half is clear */
    for (int y = 0; y < 48; y++)
        memset(post[y], 255, sizeof post[y] / 2);
    put_png("post.png", 32, 48, (const uint8_t *)post);
    put_text("post.tmx",
             "<map orientation='orthogonal' width='2' height='1' tilewidth='16' tileheight='16'>"
             "<tileset firstgid='1' name='post' tilewidth='32' tileheight='48'>"
             "<image source='post.png'/></tileset><layer name='tall' width='2' height='1'>"
             "<data encoding='csv'>1,0</data></layer></map>");
    open_viewer("post.tmx");
    EVENTUALLY(shows(600, 230, (tl_color){255, 255, 255, 255}));
    act("mousemove 670 230 click 1 mousemove 600 230 click 1");
    EVENTUALLY(file_has("said", "gid"));
    assert_string_equal(get_bytes("said", NULL), "pixel 23, -25   cell 1, -2\n\n"
                                                 "pixel 6, -25   cell 0, -2\n"
                                                 "tall: cell 0, 0\n"
                                                 "  post 0, gid 1\n\n");
}

static void follows_a_source_through_a_bad_save(void **state) {
    (void)state;
    open_map("map.tmx");
    put_text("map.tmx", "<map");
    EVENTUALLY(!shows(4, 716, background) && file_has("complained", "map.tmx"));
    assert_true(shows(600, 360, sheet_color(0)));
    save_map("map.tmx", "1,2");
    EVENTUALLY(shows(4, 716, background));
    save_map("map.tmx", "4,1");
    EVENTUALLY(shows(670, 360, sheet_color(0)) && shows(600, 360, sheet_color(2)));
    EVENTUALLY(shows(600, 360, sheet_color(0)));
    assert_int_equal(finish(&program, SIGHUP), 0);
    assert_int_equal(run("rmdir temporary").status, 0);
}

static void follows_a_compiled_pack(void **state) {
    (void)state;
    save_map("map.tmx", "1,2");
    save_map("other.tmx", "3,3");
    assert_int_equal(run("tiledc map.tmx other.tmx -o pack.bin").status, 0);
    open_map("pack.bin");
    put_text("pack.bin", "nonsense");
    EVENTUALLY(!shows(4, 716, background));
    assert_true(shows(600, 360, sheet_color(0)));
    save_map("map.tmx", "2,2");
    assert_int_equal(run("rm pack.bin && tiledc map.tmx other.tmx -o pack.bin").status, 0);
    EVENTUALLY(shows(600, 360, sheet_color(1)) && shows(4, 716, background));
    act("key Next");
    EVENTUALLY(shows(600, 360, sheet_color(2)));
}

/* More layers and properties than the panels hold, with a value of every type. */
static void copes_with_long_lists(void **state) {
    (void)state;
    const char *layers = "", *values = "";
    for (int i = 0; i < 40; i++) {
        layers = text("%s<objectgroup name='empty %d' opacity='0.5' offsetx='1' parallaxx='2'/>",
                      layers, i);
        values = text(
            "%s<property name='z%d' value='so long that it has to wrap, and then wrap again'/>",
            values, i);
    }
    put_sheet("sheet.png", 16, 16, 2, 2);
    put_text(
        "long.tmx",
        text(
            "<map orientation='orthogonal' width='2' height='1' tilewidth='16' tileheight='16' "
            "backgroundcolor='#123456'><tileset firstgid='1' name='sheet' tilewidth='16' "
            "tileheight='16'>"
            "<image source='sheet.png'/></tileset><layer name='floor' width='2' height='1'>"
            "<data encoding='csv'>1,2147483650</data></layer>%s<objectgroup name='top'><object "
            "id='1' x='20' y='0'>"
            "<polyline points='0,0 8,16'/><properties><property name='a' type='bool' value='true'/>"
            "<property name='b' type='color' value='#ff102030'/><property name='c' type='object' "
            "value='1'/>"
            "<property name='d' type='list'><item type='float' "
            "value='0.5'/></property>%s</properties>"
            "</object></objectgroup></map>",
            layers, values));
    open_viewer("long.tmx");
    EVENTUALLY(shows(600, 360, sheet_color(0)));
    act("mousemove 672 360 click 1");
    EVENTUALLY(file_has("said", "gid 2, flags H\n") && !shows(1270, 690, background));
    assert_contains(get_bytes("said", NULL),
                    "  a: true\n  b: #ff102030\n  c: object 1\n  d: \n    - 0.5\n");
    act("mousemove 60 15");
    EVENTUALLY(shows(1270, 690, background) && !shows(1270, 4, background));
    act("mousemove 60 480 click --repeat 8 --delay 1 5 sleep 0.2 click 1"); /* the last row of
                                                                               layers */
    EVENTUALLY(shows(600, 360, background));
}

static void shows_a_world(void **state) {
    (void)state;
    save_map("map.tmx", "1,2");
    save_map("other.tmx", "3,3");
    assert_int_equal(run("sed s/floor/roof/ other.tmx >new && mv new other.tmx").status, 0);
    put_text("all.world", "{\"type\": \"world\", \"maps\": [{\"fileName\": \"map.tmx\", \"x\": 0, "
                          "\"y\": 0}, {\"fileName\": \"other.tmx\", \"x\": 1000, \"y\": 0}]}");
    open_map("all.world --view 0,0,32,16");
    const char *far_right = "", *back = "";
    for (int i = 0; i < 8; i++) {
        far_right = text("%s mousemove 900 600 mousedown 1 mousemove 400 600 mouseup 1", far_right);
        back = text("%s mousemove 400 600 mousedown 1 mousemove 900 600 mouseup 1", back);
    }
    act(far_right);
    EVENTUALLY(shows(600, 360, sheet_color(2)));
    act(back);
    EVENTUALLY(shows(600, 360, sheet_color(0)));

    /* It all fits beside the list, which stays with a map while the pointer crosses another. */
    act("key f");
    EVENTUALLY(shows(236, 360, sheet_color(0)) && shows(1250, 360, sheet_color(2)));
    act("mousemove 1250 360 click 1 mousemove 236 360 mousemove 60 85 click 1");
    EVENTUALLY(file_has("said", "other.tmx\npixel ") && shows(1250, 360, background));
    assert_true(shows(236, 360, sheet_color(0)));
}

static void samples_draw_the_level(void **state) {
    (void)state;
    static const char *const names[] = {"minimal", "sdl_renderer"};
    tl_close(compile("\"$ROOT/samples/level/level.tmx\""));
    assert_int_equal(run("tiledview compiled.bin --view 0,12,640,360 --zoom 2 --png a.png").status,
                     0);
    picture wanted;
    wanted.pixels = (tl_color *)get_png("a.png", &wanted.width, &wanted.height);
    for (int i = 0; i < 2; i++) {
        EVENTUALLY(shows(640, 700, (tl_color){0, 0, 0, 255}));
        program = start(text("\"$TILEDC_BUILD/samples/%s\" compiled.bin >said", names[i]));
        EVENTUALLY(shows(304, 300, pixel_at(&wanted, 304, 300)) &&
                   shows(270, 180, pixel_at(&wanted, 270, 180)));
        assert_int_equal(finish(&program, SIGTERM), 0);
    }
}

/* The inn is smaller than the window, so there the map's background shows at the left edge. */
static void the_game_follows_the_keys(void **state) {
    (void)state;
    const tl_color indoors = {0x1B, 0x16, 0x26, 255};
    act("mousemove 900 600");
    assert_int_equal(run("cp \"$TILEDC_BUILD\"/samples/game/*.bin .").status, 0);
    program = start("\"$TILEDC_BUILD/samples/game/game\" game.bin cellar.bin");
    EVENTUALLY(screen_at(20, 400).g > 80);
    act("key s");
    EVENTUALLY(get_bytes("game.save", NULL));
    act("keydown Left keydown Up"); /* the hero slides along the inn's front to its door */
    EVENTUALLY(shows(20, 400, indoors));
    act("keyup Left keyup Up key l");
    EVENTUALLY(screen_at(20, 400).g > 80);
    act("key Escape");
    assert_int_equal(finish(&program, 0), 0);
}

#define WINDOW_TEST(name) cmocka_unit_test_teardown(name, stop_program)

int main(void) {
    const struct CMUnitTest tests[] = {WINDOW_TEST(pans_and_zooms),
                                       WINDOW_TEST(toggles_layers_and_overlays),
                                       WINDOW_TEST(describes_what_is_under_the_pointer),
                                       WINDOW_TEST(describes_a_tile_wherever_it_is_drawn),
                                       WINDOW_TEST(follows_a_source_through_a_bad_save),
                                       WINDOW_TEST(follows_a_compiled_pack),
                                       WINDOW_TEST(copes_with_long_lists),
                                       WINDOW_TEST(shows_a_world),
                                       WINDOW_TEST(samples_draw_the_level),
                                       WINDOW_TEST(the_game_follows_the_keys)};
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
