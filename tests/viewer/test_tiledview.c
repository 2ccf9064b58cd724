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

/* The second picture needs several strips, and neither has a whole number of patches. */
static void joins_patches_exactly(void **state) {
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

    /* Neither a map outside the world, nor another world with one of its maps, shows in it. */
    put_map("inn.tmx", "", "3,3,3,3");
    put_text("other.world", "{\"maps\": [{\"fileName\": \"east.tmx\", \"x\": 99, \"y\": 0}]}");
    picture mixed = draw("all.world -- inn.tmx other.world");
    assert_size(mixed, 36, 24);
    assert_int_equal(count_differences(&mixed, &world, 0), 0);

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
    put_map("@d.tmx", "", "2,2,2,2");
    picture other = draw("@d.tmx");
    assert_pixel(other, 0, 0, sheet_color(1));
}

static void lets_tiledc_read_from_allowed_folders(void **state) {
    (void)state;
    put_sheet("outside/sky.png", 8, 8, 1, 1);
    put_text("game/map.tmx",
             "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"
             "<imagelayer><image source='../outside/sky.png'/></imagelayer></map>");
    assert_contains(run("git init -q game && tiledview game/map.tmx --png out.png").err, "--allow");
    picture image = draw("game/map.tmx --allow=game --allow outside");
    assert_pixel(image, 0, 0, sheet_color(0));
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
                 {"level.bin --png out.png --allow art", 2, "compiled already"},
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
    draw("map.tmx --view 0,0,1,1");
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

static void replaces_no_file_that_it_did_not_write(void **state) {
    (void)state;
    static const char *const refused[] = {
        "art/map.tmx --png art/sheet.png", "art/map.tmx --png art/sky.png",
        "art/map.tmx --png art/tree.png",  "art/map.tmx --png art/tiles.tsx",
        "art/map.tmx --png art/map.tmx",   "art/map.tmx --png link.png",
        "level.bin --png art/sheet.png",   "level.bin --png link.png",
        "level.bin --png level.bin",       "level.bin --png unused.png",
        "level.bin --png pages/page-0.png"};
    put_sheet("art/sheet.png", 8, 8, 2, 2);
    put_sheet("unused.png", 8, 8, 1, 1);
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
    assert_int_equal(
        run("tiledc art/map.tmx -o level.bin --dump-atlas pages && ln -s art/sheet.png link.png")
            .status,
        0);
    const char *before = run("cksum art/* level.bin").out;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        outcome done = run("tiledview %s", refused[i]);
        assert_contains(done.err, "not a picture that tiledview wrote");
        assert_int_equal(done.status, 1);
    }
    assert_string_equal(run("cksum art/* level.bin").out, before);
    /* An earlier picture is replaced, even if it shares its name with the art. */
    assert_int_equal(run("mkdir shots && tiledview art/map.tmx --png shots/sheet.png && "
                         "tiledview art/map.tmx --png shots/sheet.png")
                         .status,
                     0);
}

/* Version 1.0 wrote the same bytes but for the text chunk. */
static void replaces_an_empty_file_and_an_unmarked_picture(void **state) {
    (void)state;
    enum { MARK_CHUNK_BYTES = 30, END_CHUNK_BYTES = 12 };
    put_map("map.tmx", "", "1,2,3,0");
    assert_int_equal(run(": >old.png && tiledview map.tmx --png old.png --zoom 9").status, 0);
    size_t size = 0;
    char *bytes = (char *)get_bytes("old.png", &size);
    char *mark = bytes + size - END_CHUNK_BYTES - MARK_CHUNK_BYTES;
    assert_memory_equal(mark + 4, "tEXt", 4);
    memmove(mark, mark + MARK_CHUNK_BYTES, END_CHUNK_BYTES);
    put_bytes("old.png", bytes, size - MARK_CHUNK_BYTES);
    assert_int_equal(run("tiledview map.tmx --png old.png").status, 0);
    int width, height;
    get_png("old.png", &width, &height);
    assert_int_equal(width, 16);
}

static void shows_all_that_an_infinite_map_draws(void **state) {
    (void)state;
    static const struct {
        const char *orientation, *tile_offset, *layer_attributes, *gid, *more;
        int width, height;
    } cases[] = {
        {"orthogonal", "", "", "1", "", 8, 24},
        {"isometric", "", "", "1", "", 8, 24},
        {"orthogonal", "<tileoffset x='-3' y='-2'/>", "", "1", "", 11, 26},
        {"orthogonal", "", "offsetx='5'", "1", "", 13, 24},
        {"orthogonal", "", "", "536870913", "", 24, 8}, /* flipped along the diagonal */
        {"orthogonal", "", "", "1",
         "<objectgroup><object gid='1' x='40' y='0' width='8' height='24'/></objectgroup>", 64, 24},
        {"orthogonal", "", "", "1",
         "<imagelayer repeatx='1' offsetx='1' offsety='900'><image "
         "source='tall.png'/></imagelayer>",
         8, 24},
    };
    put_sheet("tall.png", 8, 24, 1, 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_text("map.tmx",
                 text("<map orientation='%s' infinite='1' width='1' height='1' tilewidth='8' "
                      "tileheight='8'><tileset firstgid='1' tilewidth='8' tileheight='24'>%s"
                      "<image source='tall.png'/></tileset><layer %s><data encoding='csv'><chunk "
                      "x='-2' y='-1' width='1' height='1'>%s</chunk></data></layer>%s</map>",
                      cases[i].orientation, cases[i].tile_offset, cases[i].layer_attributes,
                      cases[i].gid, cases[i].more));
        const picture image = draw("map.tmx");
        assert_size(image, cases[i].width, cases[i].height);
        int drawn = 0;
        for (int at = 0; at < image.width * image.height; at++)
            drawn += image.pixels[at].a != 0;
        assert_int_equal(drawn, strstr(cases[i].more, "gid") ? 2 * 8 * 24 : 8 * 24);
    }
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
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_the_whole_map_on_nothing),
        cmocka_unit_test(takes_a_view_and_a_zoom),
        cmocka_unit_test(takes_a_time),
        cmocka_unit_test(writes_straight_alpha),
        cmocka_unit_test(joins_patches_exactly),
        cmocka_unit_test(draws_the_sample_as_the_backend_does),
        cmocka_unit_test(draws_a_world_or_one_map),
        cmocka_unit_test(hands_a_source_to_tiledc_as_it_is),
        cmocka_unit_test(lets_tiledc_read_from_allowed_folders),
        cmocka_unit_test(says_what_is_wrong),
        cmocka_unit_test(replaces_no_file_that_it_did_not_write),
        cmocka_unit_test(replaces_an_empty_file_and_an_unmarked_picture),
        cmocka_unit_test(shows_all_that_an_infinite_map_draws),
        cmocka_unit_test(manual_and_help_have_the_same_options)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
