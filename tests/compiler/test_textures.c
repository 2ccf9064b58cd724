/* What is stored of a map's art and where, seen as a renderer sees it. */
#include "compile.h" /* before cmocka, which has a fail() of its own */

#include "support/memory.h"
#include "support/parallel.h"
#include "support/testing.h"
#include "tiledc/draw.h"

#include <string.h>

/* ---- Art and maps ---- */

typedef struct art {
    int width, height;
    tl_color *pixels;
} art;

static art blank_art(int width, int height) {
    return (art){width, height, allocate((size_t)width * (size_t)height, sizeof(tl_color))};
}

static tl_color *at(art from, int x, int y) {
    return &from.pixels[y * from.width + x];
}

static void save(const char *name, art drawing) {
    put_png(name, drawing.width, drawing.height, (const uint8_t *)drawing.pixels);
}

/* Saves translucent noise. */
static art put_noise(const char *name, int width, int height, uint64_t seed) {
    const art noise = blank_art(width, height);
    for (int i = 0; i < width * height; i++) {
        noise.pixels[i] = sheet_color(random_below(&seed, 600));
        noise.pixels[i].a = (uint8_t)(255 - 100 * random_below(&seed, 3));
    }
    save(name, noise);
    return noise;
}

static const char *map_with(const char *content) {
    return text("<map version='1.10' orientation='orthogonal' width='4' height='1' tilewidth='8' "
                "tileheight='8'>%s</map>",
                content);
}

static const char *cells(const char *gids) {
    return text("<layer width='4' height='1'><data encoding='csv'>%s</data></layer>", gids);
}

static const char *sheet_of(int first_gid, const char *name, int size, const char *more) {
    return text("<tileset firstgid='%d' name='%s' tilewidth='%d' tileheight='%d'>"
                "<image source='%s.png'/>%s</tileset>",
                first_gid, name, size, size, name, more);
}

static tl_level *compile_with(const char *content, const char *options) {
    put_text("map.tmx", map_with(content));
    return compile(text("map.tmx %s", options));
}

/* ---- A renderer ---- */

/* Each pixel gets its texel, and the rim of one pixel gets what filtering would reach. */
typedef struct canvas {
    const tl_file *file;
    art picture;
    tl_quad last;
    int quads;
} canvas;

static void paint_quad(const tl_quad *quad, void *user) {
    static tl_color memory[TL_UNPACK_BYTES / 4];
    canvas *target = user;
    target->last = *quad;
    target->quads++;
    const tl_block block = tl_block_at(target->file, quad->block);
    assert_int_equal(block.page, quad->page);
    assert_true(tl_unpack_block(target->file, quad->block, TL_STRAIGHT, memory));
    for (int y = -1; y <= quad->height; y++) {
        for (int x = -1; x <= quad->width; x++) {
            const int left = (int)quad->corners[0].x + 1 + x, top = (int)quad->corners[0].y + 1 + y;
            if (left >= 0 && top >= 0 && left < target->picture.width &&
                top < target->picture.height)
                *at(target->picture, left, top) =
                    memory[(quad->y + y - block.y) * block.width + quad->x + x - block.x];
        }
    }
}

static tl_view view_of(int width, int height) {
    const int middle_x = width / 2, middle_y = height / 2;
    return (tl_view){.x = middle_x, .y = middle_y, .width = width, .height = height};
}

static canvas paint_tile(const tl_level *level, uint32_t gid) {
    const tl_rect size = tl_tile_of(level, gid).source;
    canvas target = {.file = tl_file_of(level),
                     .picture = blank_art(size.width + 2, size.height + 2)};
    const tl_view view = view_of(size.width, size.height);
    tl_draw_sprite(level, &view, &(tl_sprite){.gid = gid, .anchor = TL_ALIGN_TOP_LEFT}, paint_quad,
                   &target);
    return target;
}

static int clamp(int value, int length) {
    return value < 0 ? 0 : value >= length ? length - 1 : value;
}

static void check_tile(const tl_level *level, uint32_t gid, art drawing, tl_rect area) {
    const art got = paint_tile(level, gid).picture;
    assert_true(got.width == area.width + 2 && got.height == area.height + 2);
    for (int y = 0; y < got.height; y++) {
        for (int x = 0; x < got.width; x++) {
            const int u = area.x + clamp(x - 1, area.width), v = area.y + clamp(y - 1, area.height);
            const tl_color wanted =
                u < drawing.width && v < drawing.height ? *at(drawing, u, v) : (tl_color){0};
            if (memcmp(at(got, x, y), &wanted, sizeof wanted) != 0)
                fail_msg("gid %u differs at %d, %d", gid, x - 1, y - 1);
        }
    }
}

static void check_layout(const tl_file *file, int page_size) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < tl_page_count(file); i++) {
        const tl_page page = tl_page_at(file, i);
        const art taken = blank_art(page.width, page.height);
        int right = 0, bottom = 0;
        assert_int_equal(page.first_block, next);
        for (; next < page.first_block + page.block_count; next++) {
            const tl_block block = tl_block_at(file, next);
            assert_true(block.page == i && block.width > 0);
            for (int j = 0; j < block.width * block.height; j++)
                if (at(taken, block.x + j % block.width, block.y + j / block.width)->a++)
                    fail_msg("block %u overlaps another", next);
            right = block.x + block.width > right ? block.x + block.width : right;
            bottom = block.y + block.height > bottom ? block.y + block.height : bottom;
        }
        assert_true(right == page.width && bottom == page.height);
        assert_true(right <= page_size && bottom <= page_size);
    }
    assert_int_equal(next, tl_block_count(file));
}

static bool is_used(const tl_level *level, uint32_t block) {
    for (uint32_t i = 0, first, length; (length = tl_used_blocks(level, i, &first)); i++)
        if (block - first < length)
            return true;
    return false;
}

/* ---- Pixels ---- */

static void sheets_keep_every_tile(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        const int width = 1 + (int)random_below(&seed, 40),
                  height = 1 + (int)random_below(&seed, 40);
        const int margin = (int)random_below(&seed, 3), spacing = (int)random_below(&seed, 3);
        const int columns = 1 + (int)random_below(&seed, 14),
                  rows = 1 + (int)random_below(&seed, 14);
        const art drawing = put_noise("sheet.png", margin + columns * (width + spacing),
                                      margin + rows * (height + spacing), seed);
        tl_level *level = compile_with(
            text("<tileset firstgid='1' name='a' tilewidth='%d' tileheight='%d' margin='%d' "
                 "spacing='%d'><image source='sheet.png'/></tileset>%s",
                 width, height, margin, spacing, cells("1,0,0,0")),
            "--page-size 256");
        for (int id = 0; id < columns * rows; id++)
            check_tile(level, (uint32_t)id + 1, drawing,
                       (tl_rect){margin + id % columns * (width + spacing),
                                 margin + id / columns * (height + spacing), width, height});
        check_layout(tl_file_of(level), 256);
        tl_close(level);
    }
    (void)state;
}

static void pictures_of_any_size_come_back_with_seamless_slices(void **state) {
    tl_rect areas[70] = {{0, 0, 254, 254}, {1, 2, 255, 3},     {5, 5, 1, 505},    {0, 0, 504, 253},
                         {0, 0, 520, 510}, {500, 490, 40, 40}, {400, 0, 252, 300}};
    uint64_t seed = 2;
    const art drawing = put_noise("big.png", 520, 510, seed);
    const char *tiles = "";
    for (size_t i = 0; i < LENGTH(areas); i++) {
        if (!areas[i].width)
            areas[i] = (tl_rect){(int32_t)i, 0, 1 + (int32_t)random_below(&seed, 120),
                                 1 + (int32_t)random_below(&seed, 120)};
        tiles = text("%s<tile id='%zu' x='%d' y='%d' width='%d' height='%d'>"
                     "<image source='big.png'/></tile>",
                     tiles, i, areas[i].x, areas[i].y, areas[i].width, areas[i].height);
    }
    for (int page_size = 256; page_size < 3000; page_size += 900) {
        tl_level *level = compile_with(
            text("<tileset firstgid='1' name='a' tilewidth='8' tileheight='8'>%s</tileset>", tiles),
            text("--page-size %d", page_size));
        for (uint32_t i = 0; i < LENGTH(areas); i++)
            check_tile(level, i + 1, drawing, areas[i]);
        check_layout(tl_file_of(level), page_size);
        tl_close(level);
    }
    (void)state;
}

static void a_small_repeating_image_takes_few_quads(void **state) {
    const art drawing = put_noise("dots.png", 5, 3, 3);
    tl_level *level = compile_with(
        "<imagelayer repeatx='1' repeaty='1'><image source='dots.png'/></imagelayer>", "");
    canvas target = {.file = tl_file_of(level), .picture = blank_art(202, 202)};
    const tl_view view = view_of(200, 200);
    tl_draw(level, &view, paint_quad, &target);
    assert_in_range(target.quads, 1, 4);
    for (int i = 0; i < 200 * 200; i++)
        assert_memory_equal(at(target.picture, 1 + i % 200, 1 + i / 200),
                            at(drawing, i % 200 % 5, i / 200 % 3), 4);
    tl_close(level);
    (void)state;
}

static void a_color_key_adds_to_alpha_for_its_own_tileset_only(void **state) {
    const art drawing = blank_art(3, 1), keyed = blank_art(3, 1);
    drawing.pixels[0] = (tl_color){255, 0, 128, 255};
    drawing.pixels[1] = keyed.pixels[1] = (tl_color){255, 0, 128, 99};
    drawing.pixels[2] = keyed.pixels[2] = (tl_color){128, 0, 255, 255};
    save("key.png", drawing);
    const char *head = "name='a' tilewidth='3' tileheight='1'><image source='key.png'";
    tl_level *level = compile_with(text("<tileset firstgid='1' %s trans='ff0080'/></tileset>"
                                        "<tileset firstgid='2' %s/></tileset>",
                                        head, head),
                                   "");
    check_tile(level, 1, keyed, (tl_rect){0, 0, 3, 1});
    check_tile(level, 2, drawing, (tl_rect){0, 0, 3, 1});
    tl_close(level);
    (void)state;
}

static void a_tile_that_fell_off_its_sheet_is_white(void **state) {
    put_sheet("a.png", 8, 8, 2, 1);
    tl_level *level = compile_with(sheet_of(1, "a", 8, "<tile id='5' type='lost'/>"), "");
    const art white = blank_art(8, 8);
    memset(white.pixels, 255, sizeof(tl_color) * 64);
    check_tile(level, 6, white, (tl_rect){0, 0, 8, 8});
    tl_close(level);
    (void)state;
}

/* ---- What is left out ---- */

static void blank_and_equal_tiles_take_no_room(void **state) {
    const art drawing = blank_art(4, 1);
    drawing.pixels[0] = (tl_color){9, 9, 9, 0};
    drawing.pixels[1] = drawing.pixels[3] = sheet_color(0);
    drawing.pixels[2] = (tl_color){1, 2, 3, 254};
    save("a.png", drawing);
    put_sheet("b.png", 1, 1, 1, 1);
    tl_level *level =
        compile_with(text("%s%s", sheet_of(1, "a", 1, ""), sheet_of(5, "b", 1, "")), "");
    assert_int_equal(paint_tile(level, 1).quads, 0);
    const tl_quad first = paint_tile(level, 2).last;
    assert_true(first.opaque && !paint_tile(level, 3).last.opaque);
    assert_int_equal(paint_tile(level, 4).last.x, first.x);
    assert_int_equal(paint_tile(level, 5).last.x, first.x);
    const tl_page page = tl_page_at(tl_file_of(level), 0);
    assert_int_equal(page.width * page.height, 2 * 3 * 3);
    tl_close(level);
    (void)state;
}

static const char *drawn_ids(const char *content, const char *options) {
    tl_level *level = compile_with(content, options);
    const char *ids = "";
    for (uint32_t id = 0; id < tl_tileset_get(level, 1).tile_count; id++)
        if (paint_tile(level, id + 1).quads)
            ids = text("%s%x", ids, id);
    tl_close(level);
    return ids;
}

static void stripping_keeps_what_can_show(void **state) {
    put_sheet("a:b.png", 8, 8, 4, 4);
    const char *content = text(
        "<tileset firstgid='1' name='a:b' tilewidth='8' tileheight='8'><image source='./a:b.png'/>"
        "<tile id='1'><animation><frame tileid='2' duration='9'/></animation></tile>"
        "<tile id='6'><animation><frame tileid='7' duration='9'/></animation></tile>"
        "<tile id='14'><animation><frame tileid='15' duration='9'/></animation></tile>"
        "<wangsets><wangset name='w' type='corner' tile='-1'><wangcolor name='c' color='#ff0000'/>"
        "<wangtile tileid='6' wangid='0,1,0,1,0,1,0,1'/></wangset></wangsets></tileset>%s"
        "<objectgroup visible='0'><object gid='5'/></objectgroup>",
        cells("2,0,0,0"));
    assert_string_equal(drawn_ids(content, ""), "0123456789abcdef");
    assert_string_equal(drawn_ids(content, "--strip-unused"), "12467");
    assert_string_equal(drawn_ids(content, "--strip-unused --keep a:b:9-10 --keep a:b:14"),
                        "124679aef");
    assert_string_equal(drawn_ids(content, "--strip-unused --keep a:b"), "0123456789abcdef");
    const char *wrong[] = {"a", "a:b:", "a:b:4-", "a:b:5-4", "a:b:1-2-3", "a:bc", "a:b:16"};
    for (size_t i = 0; i < LENGTH(wrong); i++)
        assert_contains(run("tiledc map.tmx -o map.bin --strip-unused --keep %s", wrong[i]).err,
                        "TILESET[:ID[-ID]]");
    (void)state;
}

static void what_is_never_drawn_stores_no_pixels(void **state) {
    put_sheet("a.png", 8, 8, 2, 2);
    const char *content = text("%s%s<imagelayer name='guide'><image source='a.png'/></imagelayer>",
                               sheet_of(1, "a", 8, ""), cells("1,2,3,4"));
    const char *options[] = {"--no-textures",
                             "--set tileset:a:draw=false --set layer:guide:draw=false"};
    for (size_t i = 0; i < LENGTH(options); i++) {
        tl_level *level = compile_with(content, options[i]);
        assert_int_equal(tl_page_count(tl_file_of(level)) + tl_block_count(tl_file_of(level)), 0);
        assert_int_equal(tl_tile_of(level, 4).source.y, 8);
        tl_close(level);
    }
    (void)state;
}

/* ---- Where it lies ---- */

static void shown_tiles_share_a_block(void **state) {
    put_noise("a.png", 640, 640, 4);
    put_noise("b.png", 64, 64, 5);
    tl_level *level = compile_with(text("%s%s%s", sheet_of(1, "a", 32, ""),
                                        sheet_of(401, "b", 32, ""), cells("1,200,400,403")),
                                   "");
    const tl_file *file = tl_file_of(level);
    uint32_t block;
    assert_int_equal(tl_used_blocks(level, 0, &block), 1);
    assert_int_equal(tl_block_at(file, block).width * tl_block_at(file, block).height, 4 * 34 * 34);
    assert_int_equal(paint_tile(level, 403).last.block, block);
    assert_false(is_used(level, paint_tile(level, 2).last.block));
    check_layout(file, 2048);
    tl_close(level);
    (void)state;
}

static void maps_page_their_own_art_apart_and_shared_art_once(void **state) {
    put_noise("common.png", 400, 400, 6);
    for (int i = 0; i < 2; i++) {
        put_noise(text("own%d.png", i), 400, 400, 7 + (uint64_t)i);
        put_text(text("%d.tmx", i),
                 map_with(text("%s%s%s", sheet_of(1, "common", 200, ""),
                               sheet_of(5, text("own%d", i), 200, ""),
                               text("%s%s", cells("1,2,3,4"), cells("5,6,7,8")))));
    }
    tl_level *first = compile("0.tmx 1.tmx");
    tl_level *second = tl_level_open(tl_file_of(first), "1", NULL);
    const tl_quad shared = paint_tile(first, 1).last, own = paint_tile(second, 5).last;
    assert_int_equal(paint_tile(second, 1).last.block, shared.block);
    assert_int_not_equal(paint_tile(first, 5).last.page, shared.page);
    assert_int_not_equal(paint_tile(first, 5).last.page, own.page);
    assert_true(is_used(first, shared.block) && is_used(second, shared.block));
    assert_true(is_used(second, own.block) && !is_used(first, own.block));
    tl_close(second);
    tl_close(first);
    (void)state;
}

static uint64_t page_hash(const char *gids) {
    tl_level *level = compile_with(text("%s%s", sheet_of(1, "a", 8, ""), cells(gids)), "");
    const uint64_t hash = tl_page_at(tl_file_of(level), 0).hash;
    tl_close(level);
    return hash;
}

static void a_pages_hash_follows_its_pixels_alone(void **state) {
    const art drawing = put_noise("a.png", 16, 16, 9);
    const uint64_t before = page_hash("1,2,0,0");
    assert_int_equal(page_hash("2,0,2,1"), before);
    at(drawing, 15, 15)->g++;
    save("a.png", drawing);
    assert_int_not_equal(page_hash("1,2,0,0"), before);
    (void)state;
}

static void any_number_of_threads_gives_the_same_bytes(void **state) {
    put_noise("a.png", 700, 500, 10);
    put_text("map.tmx", map_with(text("%s%s", sheet_of(1, "a", 20, ""), cells("1,9,300,5"))));
    settings asked = default_settings();
    ARRAY_ADD(asked.inputs, scratch("map.tmx"));
    buffer bytes[2];
    for (unsigned i = 0; i < 2; i++) {
        compilation result;
        set_thread_count(1 + 6 * i);
        assert_true(compile_sources(&asked, &result, &(diagnostic_array){0}));
        bytes[i] = join_ranges(&result.level);
    }
    assert_int_equal(bytes[0].count, bytes[1].count);
    assert_memory_equal(bytes[0].items, bytes[1].items, bytes[0].count);
    (void)state;
}

static void the_atlas_shows_each_page(void **state) {
    const art drawing = put_noise("a.png", 400, 200, 11);
    tl_level *level = compile_with(sheet_of(1, "a", 200, ""), "--page-size 256");
    assert_int_equal(run("tiledc --dump-atlas pages compiled.bin").status, 0);
    for (uint32_t gid = 1; gid <= 2; gid++) {
        const tl_quad quad = paint_tile(level, gid).last;
        art page;
        page.pixels =
            (tl_color *)get_png(text("pages/page-%u.png", quad.page), &page.width, &page.height);
        assert_int_equal(page.width, tl_page_at(tl_file_of(level), quad.page).width);
        assert_memory_equal(at(page, quad.x, quad.y + 7), at(drawing, 200 * ((int)gid - 1), 7),
                            800);
    }
    assert_null(get_bytes("pages/page-2.png", NULL));
    assert_int_equal(run("tiledc --dump-atlas a.png compiled.bin").status, 1);
    tl_close(level);
    (void)state;
}

static void a_whole_page_is_its_blocks_on_transparency(void **state) {
    static tl_color memory[TL_UNPACK_BYTES / 4];
    put_noise("a.png", 96, 96, 1);
    put_noise("b.png", 400, 200, 2);
    tl_level *level = compile_with(
        text("%s%s%s", sheet_of(1, "a", 8, ""), sheet_of(200, "b", 100, ""), cells("1,2,200,0")),
        "--page-size 256");
    const tl_file *file = tl_file_of(level);
    assert_true(tl_page_count(file) > 1);
    for (uint32_t i = 0; i < 2 * tl_page_count(file); i++) {
        const tl_alpha alpha = i % 2 ? TL_STRAIGHT : TL_PREMULTIPLIED;
        const tl_page page = tl_page_at(file, i / 2);
        const size_t size = (size_t)page.width * (size_t)page.height * sizeof(tl_color);
        const art wanted = blank_art(page.width, page.height);
        for (uint32_t j = page.first_block; j < page.first_block + page.block_count; j++) {
            const tl_block block = tl_block_at(file, j);
            assert_true(tl_unpack_block(file, j, alpha, memory));
            for (int k = 0; k < block.width * block.height; k++)
                *at(wanted, block.x + k % block.width, block.y + k / block.width) = memory[k];
        }
        void *got = memset(allocate(size, 1), 0xAA, size);
        assert_true(tl_unpack_page(file, i / 2, alpha, got, memory));
        assert_memory_equal(got, wanted.pixels, size);
    }
    assert_false(tl_unpack_page(file, tl_page_count(file), TL_STRAIGHT, NULL, memory));
    assert_false(tl_unpack_page(NULL, 0, TL_STRAIGHT, NULL, memory));
    tl_close(level);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sheets_keep_every_tile),
        cmocka_unit_test(pictures_of_any_size_come_back_with_seamless_slices),
        cmocka_unit_test(a_small_repeating_image_takes_few_quads),
        cmocka_unit_test(a_color_key_adds_to_alpha_for_its_own_tileset_only),
        cmocka_unit_test(a_tile_that_fell_off_its_sheet_is_white),
        cmocka_unit_test(blank_and_equal_tiles_take_no_room),
        cmocka_unit_test(stripping_keeps_what_can_show),
        cmocka_unit_test(what_is_never_drawn_stores_no_pixels),
        cmocka_unit_test(shown_tiles_share_a_block),
        cmocka_unit_test(maps_page_their_own_art_apart_and_shared_art_once),
        cmocka_unit_test(a_pages_hash_follows_its_pixels_alone),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(a_whole_page_is_its_blocks_on_transparency),
        cmocka_unit_test(the_atlas_shows_each_page),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    release_memory();
    return failures;
}
