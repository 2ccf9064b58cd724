/* tiledview's command line and pictures. window.c has the window. */
#include "support/picture.h"
#include "support/testing.h"

#include <string.h>

static const char tileset[] =
    "<tileset firstgid='1' name='sheet' tilewidth='8' tileheight='8'><image source='sheet.png'/>"
    "<tile id='3'><animation><frame tileid='3' duration='100'/><frame tileid='0' duration='100'/>"
    "</animation></tile></tileset>";

/* Two cells by two. */
static void put_map(const char *name, const char *layer_attributes, const char *cells) {
    put_sheet("sheet.png", 8, 8, 2, 2);
    put_text(name, text("<map orientation='orthogonal' width='2' height='2' tilewidth='8' "
                        "tileheight='8' backgroundcolor='#123456'>%s<layer name='a' width='2' "
                        "height='2' %s><data encoding='csv'>%s</data></layer></map>",
                        tileset, layer_attributes, cells));
}

static picture draw(const char *arguments) {
    outcome done = run("rm -f out.png && tiledview --png out.png %s", arguments);
    assert_string_equal(done.err, "");
    assert_int_equal(done.status, 0);
    picture image;
    image.pixels = (tl_color *)get_png("out.png", &image.width, &image.height);
    return image;
}

#define assert_pixel(image, x, y, color)                                                           \
    assert_int_equal(color_distance(pixel_at(&(image), x, y), color), 0)
#define assert_size(image, wanted_width, wanted_height)                                            \
    assert_string_equal(text("%dx%d", (image).width, (image).height),                              \
                        text("%dx%d", wanted_width, wanted_height))

static const tl_color nothing = {0};

static void draws_the_whole_map_on_nothing(void **state) {
    (void)state;
    put_map("map.tmx", "", "1,2,3,0");
    assert_int_equal(run("tiledc map.tmx -o level.bin").status, 0);
    picture image = draw("level.bin");
    assert_size(image, 16, 16);
    assert_pixel(image, 7, 7, sheet_color(0));
    assert_pixel(image, 8, 7, sheet_color(1));
    assert_pixel(image, 7, 8, sheet_color(2));
    assert_pixel(image, 8, 8, nothing);
}

static void takes_a_view_and_a_zoom(void **state) {
    (void)state;
    put_map("map.tmx", "parallaxx='0.5'", "1,2,3,0");
    picture image = draw("map.tmx --view -3,-1,13,5 --zoom 3");
    assert_size(image, 39, 15);
    assert_pixel(image, 8, 3, nothing);
    assert_pixel(image, 9, 2, nothing);
    assert_pixel(image, 9, 3, sheet_color(0));
    assert_pixel(image, 32, 3, sheet_color(0));
    assert_pixel(image, 33, 3, sheet_color(1));
    image = draw("map.tmx --zoom=0.25");
    assert_size(image, 4, 4);
    assert_pixel(image, 2, 1, sheet_color(1));
}

static void takes_a_time(void **state) {
    (void)state;
    put_map("map.tmx", "", "4,0,0,0");
    picture early = draw("map.tmx --time 99"), late = draw("map.tmx --time 101");
    assert_pixel(early, 0, 0, sheet_color(3));
    assert_pixel(late, 0, 0, sheet_color(0));
}

static void writes_straight_alpha(void **state) {
    (void)state;
    put_map("map.tmx", "opacity='0.5'", "1,2,3,0");
    picture image = draw("map.tmx");
    tl_color wanted = sheet_color(0);
    wanted.a = 128;
    assert_in_range(color_distance(pixel_at(&image, 0, 0), wanted), 0, 2);
}

/* The second picture needs several strips, and neither has a whole number of pieces. */
static void joins_pieces_exactly(void **state) {
    (void)state;
    put_map("map.tmx", "", "1,2,3,4");
    static const tl_rect views[] = {{-40001, -1, 40020, 19}, {-2041, -2043, 2061, 2063}};
    for (const tl_rect *view = views; view < views + 2; view++) {
        picture image =
            draw(text("map.tmx --view=%d,%d,%d,%d", view->x, view->y, view->width, view->height));
        assert_size(image, view->width, view->height);
        int wrong = 0;
        for (int y = view->y; y < view->y + view->height; y++)
            for (int x = view->x; x < view->x + view->width; x++) {
                bool inside = x >= 0 && x < 16 && y >= 0 && y < 16;
                tl_color wanted = inside ? sheet_color((uint32_t)(y / 8 * 2 + x / 8)) : nothing;
                wrong += color_distance(pixel_at(&image, x - view->x, y - view->y), wanted) != 0;
            }
        assert_int_equal(wrong, 0);
    }
}

static void draws_the_sample_as_the_backend_does(void **state) {
    (void)state;
    tl_level *level = compile("\"$ROOT/samples/level/level.tmx\"");
    tl_view view = view_from(100, 60, 450, 300, 1.5);
    view.linear = true;
    picture wanted = render(DESKTOP_GL, level, &view);
    const char *arguments = "compiled.bin --view 100,60,300,200 --zoom 1.5";
    picture desktop = draw(text("%s --linear", arguments));
    picture embedded = draw(text("%s --linear --gles", arguments)), nearest = draw(arguments);
    assert_int_equal(count_differences(&desktop, &wanted, 1), 0);
    assert_int_equal(count_differences(&embedded, &wanted, 1), 0);
    assert_true(count_differences(&nearest, &wanted, 1) > 1000);
    tl_close(level);
}

static void draws_a_world_or_one_map(void **state) {
    (void)state;
    put_map("west.tmx", "", "1,1,1,1");
    put_map("east.tmx", "", "2,2,2,2");
    put_text("all.world",
             "{\"type\": \"world\", \"maps\": [{\"fileName\": \"west.tmx\", \"x\": -16,"
             " \"y\": 0}, {\"fileName\": \"east.tmx\", \"x\": 4, \"y\": 8}]}");
    picture world = draw("all.world"), east = draw("all.world --map east --view 0,0,1,1");
    assert_size(world, 36, 24);
    assert_pixel(world, 15, 15, sheet_color(0));
    assert_pixel(world, 19, 8, nothing);
    assert_pixel(world, 20, 8, sheet_color(1));
    assert_pixel(east, 0, 0, sheet_color(1));

    assert_int_equal(run("tiledc west.tmx east.tmx -o pack.bin").status, 0);
    picture first = draw("pack.bin");
    assert_pixel(first, 0, 0, sheet_color(0));
}

static void hands_a_source_to_tiledc_as_it_is(void **state) {
    (void)state;
    put_map("a $(b) ;c.tmx", "", "1,1,1,1");
    outcome done = run("mkdir temporary && TMPDIR=temporary \"$(command -v tiledview)\" "
                       "'a $(b) ;c.tmx' --png odd.png && rmdir temporary");
    assert_int_equal(done.status, 0);
    picture hidden = draw("'a $(b) ;c.tmx' -- --set layer:a:draw=false");
    assert_pixel(hidden, 0, 0, nothing);
}

static void says_what_is_wrong(void **state) {
    (void)state;
    static const struct {
        const char *arguments;
        int status;
        const char *message;
    } cases[] = {{"", 2, "no file"},
                 {"level.bin other.bin", 2, "other.bin"},
                 {"level.bin --shiny", 2, "--shiny"},
                 {"level.bin --png", 2, "must follow --png"},
                 {"level.bin --view 1,2,3", 2, "1,2,3"},
                 {"level.bin --view 0,0,0,4", 2, "above 0"},
                 {"level.bin --zoom nan", 2, "--zoom"},
                 {"level.bin --time -1", 2, "--time"},
                 {"level.bin --png out.png -- --strict", 2, "compiled already"},
                 {"map.tmx --png out.png -- --shiny", 2, "--shiny"},
                 {"absent.bin --png out.png", 1, "absent.bin"},
                 {"short.bin --png out.png", 1, "short"},
                 {"broken.tmx --png out.png", 1, "broken.tmx"},
                 {"level.bin --png out.png --map cellar", 1, "cellar"},
                 {"level.bin --png out.png --zoom 1e9", 1, "--view or --zoom"},
                 {"level.bin --png absent/out.png", 1, "absent/out.png"},

                 {"map.tmx", 1, "no display"}};
    put_map("map.tmx", "", "1,2,3,0");
    put_text("broken.tmx", "<map");
    put_sheet("out.png", 1, 1, 1, 1);
    assert_int_equal(run("tiledc map.tmx -o level.bin && head -c 99 level.bin >short.bin").status,
                     0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome done = run("SDL_VIDEODRIVER=offscreen tiledview %s", cases[i].arguments);
        assert_contains(done.err, cases[i].message);
        assert_int_equal(done.status, cases[i].status);
    }
    int width, height;
    get_png("out.png", &width, &height);
    assert_int_equal(width, 1);
}

static void spares_what_the_level_is_made_of(void **state) {
    (void)state;
    static const char *const refused[] = {
        "art/map.tmx --png art/sheet.png", "art/map.tmx --png art/sky.png",
        "art/map.tmx --png art/tree.png",  "art/map.tmx --png art/tiles.tsx",
        "art/map.tmx --png art/map.tmx",   "art/map.tmx --png link.png",
        "level.bin --png art/sheet.png",   "level.bin --png link.png",
        "level.bin --png level.bin"};
    put_sheet("art/sheet.png", 8, 8, 2, 2);
    put_sheet("art/sky.png", 8, 8, 1, 1);
    put_sheet("art/tree.png", 8, 8, 1, 2);
    put_text("art/tiles.tsx", "<tileset tilewidth='8' tileheight='8'><tile id='0'><image "
                              "source='tree.png'/></tile></tileset>");
    put_text(
        "art/map.tmx",
        text("<map orientation='orthogonal' width='3' height='1' tilewidth='8' tileheight='8'>%s"
             "<tileset firstgid='9' source='tiles.tsx'/><imagelayer><image "
             "source='sky.png'/></imagelayer></map>",
             tileset));
    assert_int_equal(run("tiledc art/map.tmx -o level.bin && ln -s art/sheet.png link.png").status,
                     0);
    const char *before = run("cksum art/* level.bin").out;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        outcome done = run("tiledview %s", refused[i]);
        assert_contains(done.err, "will not replace it");
        assert_int_equal(done.status, 1);
    }
    assert_string_equal(run("cksum art/* level.bin").out, before);
    /* An earlier picture is replaced, even if it shares its name with the art. */
    assert_int_equal(run("mkdir shots && tiledview art/map.tmx --png shots/sheet.png && "
                         "tiledview art/map.tmx --png shots/sheet.png")
                         .status,
                     0);
}

static void manual_and_help_have_the_same_options(void **state) {
    (void)state;
    outcome help = run("tiledview --help | sed -n 's/^  --\\([a-z]*\\).*/\\1/p'");
    outcome manual = run("sed -n 's/^.It Fl -\\([a-z]*\\).*/\\1/p' \"$ROOT/man/tiledview.1\"");
    assert_contains(help.out, "png\n");
    assert_string_equal(help.out, manual.out);
    assert_string_equal(run("tiledview --version").out, "tiledview " TL_VERSION "\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(draws_the_whole_map_on_nothing),
                                       cmocka_unit_test(takes_a_view_and_a_zoom),
                                       cmocka_unit_test(takes_a_time),
                                       cmocka_unit_test(writes_straight_alpha),
                                       cmocka_unit_test(joins_pieces_exactly),
                                       cmocka_unit_test(draws_the_sample_as_the_backend_does),
                                       cmocka_unit_test(draws_a_world_or_one_map),
                                       cmocka_unit_test(hands_a_source_to_tiledc_as_it_is),
                                       cmocka_unit_test(says_what_is_wrong),
                                       cmocka_unit_test(spares_what_the_level_is_made_of),
                                       cmocka_unit_test(manual_and_help_have_the_same_options)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
