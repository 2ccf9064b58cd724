/* Expanding quarter-tile templates. */
#include "support/picture.h"
#include "support/testing.h"

#include "tiledc/edit.h"
#include "tiledc/terrain.h"

#include <string.h>

enum { TILE = 8, MARGIN = 1, SPACING = 2, SIZE = 12, MOST_PIXELS = 64 * 64 };

/* The art is a rule: a pixel of a solid cell is dark if it touches one that is not, even at a
 * corner. Its place in its tile tints it, so that a quarter from the wrong side shows. */
typedef struct shape {
    const uint8_t *cells;
    int width, height;
} shape;

static bool is_solid(shape of, int x, int y) {
    return x >= 0 && y >= 0 && x < of.width * TILE && y < of.height * TILE &&
           of.cells[y / TILE * of.width + x / TILE];
}

static tl_color shade(shape of, int x, int y, uint8_t blue) {
    if (!is_solid(of, x, y))
        return (tl_color){0};
    bool inside = true;
    for (int i = 0; i < 9; i++)
        inside &= is_solid(of, x + i % 3 - 1, y + i / 3 - 1);
    return (tl_color){inside ? 250 : 20, (uint8_t)(y % TILE * 28 + x % TILE * 4), blue, 255};
}

/* Each tile of a template is the middle cell of a shape of three by three. */
static const char *const strip[] = {"....#....", ".#..#..#.", "...###...", ".#.###.#.",
                                    "#########"};
static const char *const block[] = {"....#....", ".#.###.#.", "....##.##",
                                    "...##.##.", ".##.##...", "##.##...."};

/* Two templates, side by side. */
static void put_templates(const char *const *tiles, int columns, int rows) {
    static tl_color pixels[MOST_PIXELS];
    const int step = TILE + SPACING, width = MARGIN + 2 * columns * step;
    for (int i = 0; i < 2 * columns * rows; i++) {
        const int column = i % (2 * columns), row = i / (2 * columns);
        uint8_t cells[9];
        for (int j = 0; j < 9; j++)
            cells[j] = tiles[row * columns + column % columns][j] == '#';
        for (int j = 0; j < TILE * TILE; j++)
            pixels[(MARGIN + row * step + j / TILE) * width + MARGIN + column * step + j % TILE] =
                shade((shape){cells, 3, 3}, TILE + j % TILE, TILE + j / TILE,
                      column < columns ? 0 : 200);
    }
    put_png("rock.png", width, MARGIN + rows * step, (const uint8_t *)pixels);
}

static void put_map(const char *property, const char *tiles) {
    put_sheet("next.png", TILE, TILE, 2, 2);
    put_text("map.tmx",
             text("<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8' "
                  "infinite='1'><tileset firstgid='1' name='rock' tilewidth='8' tileheight='8' "
                  "margin='1' spacing='2'><properties><property name='blob_template' %s/>"
                  "</properties><image source='rock.png'/>%s</tileset>"
                  "<tileset firstgid='13' name='next' tilewidth='8' tileheight='8'>"
                  "<image source='next.png'/></tileset><layer name='ground' width='1' height='1'>"
                  "<data encoding='csv'><chunk x='-9' y='0' width='1' height='1'>14</chunk></data>"
                  "</layer></map>",
                  property, tiles));
}

static void check_painted_picture(const char *options) {
    tl_level *level = compile(text("map.tmx %s", options));
    assert_int_equal(tl_tile_of(level, tl_gid_at(level, 1, -9, 0)).tileset, 2);
    const tl_tileset blobs = tl_tileset_named(level, "rock blobs");
    assert_true(blobs.generated);
    assert_int_equal(blobs.first_gid, 17);
    assert_int_equal(blobs.tile_count, 2 * 47);

    const tl_rules rules = {.set = tl_wang_set_named(level, "rock 2")};
    uint64_t seed = 1;
    for (int round = 0; round < 4; round++) {
        uint8_t cells[SIZE * SIZE];
        for (int i = 0; i < SIZE * SIZE; i++) {
            cells[i] = random_below(&seed, 3) > 0;
            assert_true(tl_paint_cell(level, 1, &rules, i % SIZE, i / SIZE, cells[i]));
        }
        const tl_view view = view_from(0, 0, SIZE * TILE, SIZE * TILE, 1);
        const picture drawn = render(DESKTOP_GL, level, &view);
        for (int i = 0; i < view.width * view.height; i++) {
            const int x = i % view.width, y = i / view.width;
            const tl_color got = pixel_at(&drawn, x, y);
            const tl_color wanted = shade((shape){cells, SIZE, SIZE}, x, y, 200);
            assert_memory_equal(&got, &wanted, sizeof got);
        }
    }
    tl_close(level);
}

static void both_forms_draw_any_shape(void **state) {
    (void)state;
    put_templates(block, 2, 3);
    put_map("value='2x3'", "");
    check_painted_picture("");
    put_templates(strip, 5, 1);
    put_map("type='bool' value='true'", "");
    check_painted_picture("--strip-unused");
}

static void tiles_take_after_their_template(void **state) {
    (void)state;
    put_templates(block, 2, 3);
    put_map(
        "value='true'",
        "<tile id='0' type='stone'><properties><property name='hp' type='int' value='3'/>"
        "</properties><objectgroup><object width='8' height='4'/></objectgroup><animation>"
        "<frame tileid='0' duration='50'/><frame tileid='2' duration='70'/></animation></tile>");
    tl_level *level = compile("map.tmx --no-textures");
    const tl_tile made = tl_tile_of(level, 17 + 30);
    assert_string_equal(made.class_name, "stone");
    assert_int_equal(tl_prop_int(made.props, "hp", 0), 3);
    assert_int_equal(tl_tile_shapes(&made).count, 1);
    assert_int_equal(tl_frame_at(&made, 1).id, 47 + 30);
    assert_string_equal(tl_tile_of(level, 17 + 47).class_name, "");
    tl_close(level);

    const outcome first = run("tiledc --dump=json map.tmx | tee again.tmj");
    assert_null(strstr(first.out, "blobs"));
    assert_string_equal(run("tiledc --dump=json again.tmj").out, first.out);
    level = compile("again.tmj");
    assert_int_equal(tl_tileset_named(level, "rock blobs").first_gid, 17);
    tl_close(level);
}

static void a_sheet_must_hold_whole_templates(void **state) {
    (void)state;
    put_templates(block, 2, 3);
    put_map("value='5x1'", "");
    outcome done = run("tiledc map.tmx -o out.bin");
    assert_int_equal(done.status, 1);
    assert_contains(done.err, "tileset \"rock\": blob_template is \"5x1\"");
    assert_contains(done.err, "4 by 3 tiles");

    put_map("value='2x3'", "");
    done = run("tiledc map.tmx -o out.bin --max-pixel-bytes 20000");
    assert_int_equal(done.status, 1);
    assert_contains(done.err, "94 blob tiles");

    put_map("type='bool' value='false'", "");
    tl_level *level = compile("map.tmx");
    assert_int_equal(tl_tileset_count(level), 2);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_draw_any_shape),
        cmocka_unit_test(tiles_take_after_their_template),
        cmocka_unit_test(a_sheet_must_hold_whole_templates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
