/* Reading images, and what follows from their real sizes. */
#include "support/testing.h"

#include "read/images/formats.h"
#include "support/memory.h"

#include <png.h>
#include <stb_image_write.h>
#include <string.h>
#include <webp/encode.h>

enum { WIDTH = 40, HEIGHT = 24 };

/* ---- Formats ---- */

static uint8_t *gradient(void) {
    uint8_t *pixels = allocate((size_t)WIDTH * HEIGHT, 4), *pixel = pixels;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++, pixel += 4)
            memcpy(pixel, &(tl_color){(uint8_t)(x * 4), (uint8_t)(y * 5), 128, 255}, 4);
    return pixels;
}

static void append(void *bytes, void *data, int size) {
    buffer_append(bytes, data, (size_t)size);
}

static void append_png(png_structp png, png_bytep data, size_t size) {
    buffer_append(png_get_io_ptr(png), data, size);
}

/* 16 bits, interlaced and with a gamma: all that libpng's short way of reading gets wrong. */
static buffer awkward_png(const uint8_t *pixels) {
    buffer bytes = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &bytes, append_png, NULL);
    png_set_IHDR(png, info, WIDTH, HEIGHT, 16, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_ADAM7, 0, 0);
    png_set_gAMA(png, info, 1.0);
    png_bytep rows[HEIGHT];
    for (size_t y = 0; y < HEIGHT; y++) {
        rows[y] = allocate(WIDTH, 8);
        for (size_t i = 0; i < (size_t)WIDTH * 8; i++)
            rows[y][i] = pixels[y * WIDTH * 4 + i / 2];
    }
    png_set_rows(png, info, rows);
    png_write_png(png, info, 0, NULL);
    png_destroy_write_struct(&png, &info);
    return bytes;
}

static const char *decode(buffer bytes, image_size *size, uint8_t **pixels) {
    const char *problem = measure_image(&bytes, size);
    return problem ? problem : decode_image(&bytes, *size, pixels);
}

static void check_format(buffer bytes, const char *name, const uint8_t *wanted, int slack) {
    image_size size;
    uint8_t *pixels = NULL;
    assert_null(decode(bytes, &size, &pixels));
    assert_int_equal(size.width, WIDTH);
    assert_int_equal(size.height, HEIGHT);
    for (size_t i = 0; pixels && i < (size_t)WIDTH * HEIGHT * 4; i++)
        assert_near(pixels[i], wanted[i], slack);

    const size_t cuts[] = {bytes.count - 20, bytes.count / 2, 12};
    for (size_t i = 0; i < LENGTH(cuts); i++) {
        bytes.count = cuts[i];
        const char *problem = decode(bytes, &size, &pixels);
        assert_non_null(problem);
        assert_contains(problem, name);
    }
}

static buffer webp_of(const uint8_t *pixels, bool is_lossless) {
    uint8_t *encoded;
    const size_t size = is_lossless
                            ? WebPEncodeLosslessRGBA(pixels, WIDTH, HEIGHT, WIDTH * 4, &encoded)
                            : WebPEncodeRGBA(pixels, WIDTH, HEIGHT, WIDTH * 4, 100, &encoded);
    const buffer bytes = {copy_bytes(encoded, size), size, size};
    WebPFree(encoded);
    return bytes;
}

/* An animation of two equal frames, each the chunk that holds a still image's pixels. */
static buffer animated_webp(buffer still) {
    enum { RIFF_HEADER = 12, FRAME_HEADER = 16 };
    const uint8_t frame[FRAME_HEADER] = {[6] = WIDTH - 1, [9] = HEIGHT - 1, [12] = 100};
    const uint8_t canvas[10] = {0x12 /* animated, with alpha */, [4] = WIDTH - 1, [7] = HEIGHT - 1};
    buffer bytes = {0};
    buffer_append(&bytes, "RIFF....WEBPVP8X\x0A\0\0\0", 20);
    buffer_append(&bytes, canvas, sizeof canvas);
    buffer_append(&bytes, "ANIM\6\0\0\0\0\0\0\0\0\0", 14);
    for (int i = 0; i < 2; i++) {
        buffer_append(&bytes, "ANMF", 4);
        buffer_append(&bytes, &(uint32_t){(uint32_t)still.count - RIFF_HEADER + FRAME_HEADER}, 4);
        buffer_append(&bytes, frame, sizeof frame);
        buffer_append(&bytes, still.items + RIFF_HEADER, still.count - RIFF_HEADER);
    }
    memcpy(bytes.items + 4, &(uint32_t){(uint32_t)bytes.count - 8}, 4);
    return bytes;
}

static void webp_decodes_with_straight_alpha(void **state) {
    uint8_t *pixels = gradient();
    pixels[4 * WIDTH + 3] = 77;
    check_format(webp_of(pixels, true), "WebP", pixels, 0);
    check_format(webp_of(pixels, false), "WebP", pixels, 8);
    check_format(animated_webp(webp_of(pixels, true)), "WebP", pixels, 0);
    (void)state;
}

static void each_format_decodes_whole_and_is_refused_cut_short(void **state) {
    const uint8_t *pixels = gradient();
    check_format(awkward_png(pixels), "PNG", pixels, 0);
    buffer jpeg = {0}, bmp = {0};
    stbi_write_jpg_to_func(append, &jpeg, WIDTH, HEIGHT, 4, pixels, 100);
    check_format(jpeg, "JPEG", pixels, 4);
    stbi_write_bmp_to_func(append, &bmp, WIDTH, HEIGHT, 4, pixels);
    check_format(bmp, "BMP", pixels, 0);
    for (stbi_write_tga_with_rle = 0; stbi_write_tga_with_rle < 2; stbi_write_tga_with_rle++) {
        buffer tga = {0};
        stbi_write_tga_to_func(append, &tga, WIDTH, HEIGHT, 4, pixels);
        check_format(tga, "TGA", pixels, 0);
    }
    (void)state;
}

static buffer bytes_of(const char *data, size_t size) {
    return (buffer){copy_bytes(data, size), size, size};
}

#define BYTES(literal) bytes_of(literal, sizeof(literal) - 1)

static void small_files_of_rarer_kinds_decode(void **state) {
    image_size size;
    uint8_t *pixels = NULL;
    /* A GIF of a red pixel and a transparent one. */
    assert_null(decode(BYTES("GIF89a\2\0\1\0\x80\0\0\xFF\0\0\0\0\xFF\x21\xF9\4\1\0\0\1\0"
                             "\x2C\0\0\0\0\2\0\1\0\0\2\2\x44\x0A\0\x3B"),
                       &size, &pixels));
    assert_memory_equal(pixels, "\xFF\0\0\xFF", 4);
    assert_true(pixels && pixels[7] == 0);
    /* A BMP that runs top down: red over blue. */
    assert_null(decode(BYTES("BM\x3E\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\xFE\xFF\xFF\xFF"
                             "\1\0\x18\0\0\0\0\0\x08\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                             "\0\0\xFF\0\xFF\0\0\0"),
                       &size, &pixels));
    assert_int_equal(size.height, 2);
    assert_memory_equal(pixels, "\xFF\0\0\xFF\0\0\xFF\xFF", 8);
    /* A GIF with a blue background, whose one red pixel lies in the middle of three. */
    assert_null(decode(BYTES("GIF89a\3\0\1\0\x80\1\0\xFF\0\0\0\0\xFF"
                             "\x2C\1\0\0\0\1\0\1\0\0\2\2\x44\1\0\x3B"),
                       &size, &pixels));
    assert_memory_equal(pixels, "\0\0\0\0\xFF\0\0\xFF\0\0\0\0", 12);
    /* A 32-bit BMP whose spare bytes are 0x40 and 0. */
    assert_null(decode(BYTES("BM\x3E\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\2\0\0\0\1\0\0\0"
                             "\1\0\x20\0\0\0\0\0\x08\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                             "\1\2\3\x40\4\5\6\0"),
                       &size, &pixels));
    assert_memory_equal(pixels, "\3\2\1\xFF\6\5\4\xFF", 8);
    /* One with a mask for alpha keeps it. */
    buffer masked = {0};
    stbi_write_bmp_to_func(append, &masked, 1, 1, 4, "\1\2\3\x40");
    assert_null(decode(masked, &size, &pixels));
    assert_memory_equal(pixels, "\1\2\3\x40", 4);
    (void)state;
}

static void other_formats_are_named(void **state) {
    const struct {
        buffer bytes;
        const char *word;
    } cases[] = {{BYTES("<?xml version='1.0'?>\n<!-- art -->\n<svg width='4'/>"), "SVG"},
                 {BYTES("version https://git-lfs.github.com/spec/v1\n"), "Git LFS"},
                 {BYTES("II*\0\x08\0\0\0"), "TIFF"},
                 {BYTES("<map version='1.10'/>"), "Tiled map"},
                 {BYTES("{ \"height\":2,\n \"layers\":[] }"), "Tiled map"},
                 {BYTES("some words"), "unknown"},
                 {BYTES(""), "empty"}};
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_contains(measure_image(&cases[i].bytes, &(image_size){0}), cases[i].word);
    (void)state;
}

/* ---- Through the compiler ---- */

static const char *map_with(const char *content) {
    return text("<map version='1.10' orientation='orthogonal' width='2' height='1' tilewidth='8' "
                "tileheight='8'>%s</map>",
                content);
}

static const char *cells(const char *gids) {
    return text("<layer name='ground' width='2' height='1'><data encoding='csv'>%s</data></layer>",
                gids);
}

static const char *sheet_of(int first_gid, const char *image, const char *tiles) {
    return text("<tileset firstgid='%d' name='set%d' tilewidth='8' tileheight='8' tilecount='2' "
                "columns='2'><image source='%s' width='16' height='8'/>%s</tileset>",
                first_gid, first_gid, image, tiles);
}

static outcome try_map(const char *content, const char *options) {
    put_text("map.tmx", map_with(content));
    return run("tiledc map.tmx -o map.bin %s", options);
}

static int count_of(const char *whole, const char *part) {
    int count = 0;
    for (; (whole = strstr(whole, part)); whole++)
        count++;
    return count;
}

static void one_run_names_every_missing_image_that_is_used(void **state) {
    put_text("art.webp", "RIFF....WEBPVP8L");
    const outcome done =
        try_map(text("%s%s%s%s<imagelayer name='sky'><image source='sky.png'/></imagelayer>",
                     sheet_of(1, "gone.png", ""), sheet_of(3, "art.webp", ""),
                     sheet_of(5, "spare.png", ""), cells("1,3")),
                "");
    assert_int_equal(done.status, 1);
    assert_contains(done.err, "error: tileset \"set1\": image \"gone.png\"");
    assert_contains(done.err, "WebP");
    assert_contains(done.err, "error: layer \"sky\": image \"sky.png\"");
    assert_contains(done.err, "warning: tileset \"set5\": image \"spare.png\"");
    (void)state;
}

static void objects_and_frames_use_a_collections_images(void **state) {
    put_sheet("one.png", 8, 8, 1, 1);
    const char *collection =
        "<tileset firstgid='1' name='things' tilewidth='8' tileheight='8'>"
        "<tile id='0'><image source='one.png'/><animation><frame tileid='4' duration='9'/>"
        "</animation></tile><tile id='4'><image source='frame.png'/></tile>"
        "<tile id='7'><image source='idle.png' width='5' height='6'/></tile></tileset>";
    const outcome done =
        try_map(text("%s<objectgroup><object gid='1'/></objectgroup>", collection), "");
    assert_int_equal(done.status, 1);
    assert_contains(done.err, "error: tileset \"things\": image \"frame.png\"");
    assert_contains(done.err, "warning: tileset \"things\": image \"idle.png\"");

    tl_level *level = compile_text(map_with(collection));
    assert_int_equal(tl_tile_of(level, 8).source.height, 6);
    tl_close(level);
    (void)state;
}

static void without_pixels_an_image_may_be_absent_but_its_real_size_counts(void **state) {
    put_sheet("grown.png", 8, 8, 3, 2);
    assert_int_equal(run("head -c 60 grown.png > headless.png").status, 0);
    const char *content =
        text("%s%s%s", sheet_of(1, "gone.png", ""), sheet_of(3, "headless.png", ""), cells("1,3"));
    assert_contains(try_map(content, "").err, "PNG, but it is cut short");
    const char *ways[] = {"--no-textures", "--set 'tileset:*:draw=false'"};
    for (size_t i = 0; i < LENGTH(ways); i++) {
        tl_level *level = compile(text("map.tmx %s", ways[i]));
        assert_int_equal(tl_tileset_get(level, 1).tile_count, 2);
        assert_int_equal(tl_tileset_get(level, 2).tile_count, 6);
        tl_close(level);
    }
    (void)state;
}

static void the_pixel_limit_counts_each_file_once(void **state) {
    put_sheet("sheet.png", 8, 8, 4, 4);
    const char *twice = text("%s%s", sheet_of(1, "sheet.png", ""), sheet_of(17, "sheet.png", ""));
    assert_int_equal(try_map(twice, "--max-pixel-bytes 4096").status, 0);
    const outcome done = try_map(twice, "--max-pixel-bytes 4095");
    assert_int_equal(done.status, 1);
    assert_contains(done.err, "\"sheet.png\" is 32 by 32");
    assert_contains(done.err, "--max-pixel-bytes");
    assert_int_equal(try_map(twice, "--max-pixel-bytes 4095 --no-textures").status, 0);

    put_bytes("huge.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\x20\0", 18);
    assert_contains(try_map(sheet_of(1, "huge.tga", ""), "").err, "65535 by 65535");
    assert_contains(try_map("<tileset firstgid='1' name='a' tilewidth='8' tileheight='8'>"
                            "<tile id='0' width='60000' height='60000'><image source='sheet.png'/>"
                            "</tile></tileset>",
                            "")
                        .err,
                    "--max-pixel-bytes");
    (void)state;
}

static void sheets_are_cut_as_they_are(void **state) {
    const struct {
        int width, margin, spacing, columns;
    } cases[] = {{32, 0, 0, 4}, {39, 0, 0, 4}, {27, 1, 1, 3},
                 {26, 1, 1, 2}, {7, 0, 0, 0},  {9, 20, 0, 0}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        put_sheet("sheet.png", cases[i].width, cases[i].width, 1, 1);
        tl_level *level = compile_text(
            map_with(text("<tileset firstgid='1' name='a' tilewidth='8' tileheight='8' margin='%d' "
                          "spacing='%d' columns='9' tilecount='81'>"
                          "<image source='sheet.png' width='72' height='72'/></tileset>",
                          cases[i].margin, cases[i].spacing)));
        const tl_tileset set = tl_tileset_get(level, 1);
        assert_int_equal(set.columns, cases[i].columns);
        assert_int_equal(set.tile_count, cases[i].columns * cases[i].columns);
        assert_int_equal(set.image.width, cases[i].width);
        tl_close(level);
    }
    (void)state;
}

static void impossible_tiles_are_errors(void **state) {
    put_sheet("sheet.png", 8, 8, 1, 1);
    const char *tilesets[] = {
        "tilewidth='0' tileheight='8'><image source='sheet.png'/>",
        "tilewidth='1' tileheight='1'><image source='gone.png' width='90000' height='90000'/>",
        ("tilewidth='8' tileheight='8'><tile id='0'><image source='gone.png' width='70000' "
         "height='1'/></tile>")};
    for (size_t i = 0; i < LENGTH(tilesets); i++) {
        const outcome done =
            try_map(text("<tileset firstgid='1' name='a' %s</tileset>", tilesets[i]), "");
        assert_int_equal(done.status, 1);
        assert_contains(done.err, "error: ");
    }
    (void)state;
}

static void collections_and_their_objects_take_real_sizes(void **state) {
    put_sheet("wide.png", 30, 10, 1, 1);
    put_sheet("tall.png", 12, 50, 1, 1);
    tl_level *level = compile_text(
        map_with("<tileset firstgid='1' name='a' tilewidth='1' tileheight='1' columns='5'>"
                 "<tile id='0'><image source='wide.png' width='3' height='3'/></tile>"
                 "<tile id='9' x='2' y='4' width='6' height='20'><image source='tall.png'/></tile>"
                 "</tileset><objectgroup><object name='a' gid='1'/>"
                 "<object name='b' gid='10' width='99'/></objectgroup>"));
    const tl_tileset set = tl_tileset_get(level, 1);
    assert_true(set.tile_width == 30 && set.tile_height == 20 && set.columns == 5);
    const tl_object a = tl_object_named(level, "a"), b = tl_object_named(level, "b");
    assert_true(a.width == 30 && a.height == 10 && b.width == 99 && b.height == 20);
    tl_close(level);
    (void)state;
}

static void gids_with_no_tile_warn_once_a_layer(void **state) {
    put_sheet("sheet.png", 8, 8, 2, 1);
    const outcome done = try_map(text("%s%s%s<objectgroup name='things'><object gid='9'/>"
                                      "<object gid='1'/></objectgroup>",
                                      sheet_of(5, "sheet.png", ""), cells("7,8"), cells("5,6")),
                                 "");
    assert_int_equal(done.status, 0);
    assert_contains(done.err, "layer \"ground\": gid 7 has no tile");
    assert_contains(done.err, "layer \"things\": gid 9 has no tile");
    assert_int_equal(count_of(done.err, "warning"), 2);
    (void)state;
}

static void a_templates_tileset_gets_gids_above_all_others(void **state) {
    put_sheet("sheet.png", 8, 8, 3, 1);
    put_text("own.tsx", "<tileset name='own' tilewidth='4' tileheight='8'>"
                        "<image source='sheet.png'/></tileset>");
    put_text("thing.tx", "<template><tileset firstgid='1' source='own.tsx'/>"
                         "<object name='thing' gid='2147483651'/></template>");
    const char *things = "<objectgroup><object template='thing.tx'/></objectgroup>";
    const char *gids[] = {"1,2", "1,40"};
    const uint32_t firsts[] = {4, 41};
    for (size_t i = 0; i < LENGTH(gids); i++) {
        tl_level *level = compile_text(
            map_with(text("%s%s%s", sheet_of(1, "sheet.png", ""), cells(gids[i]), things)));
        assert_int_equal(tl_tileset_named(level, "own").first_gid, firsts[i]);
        const tl_object thing = tl_object_named(level, "thing");
        assert_int_equal(thing.gid, TL_FLIP_HORIZONTAL | (firsts[i] + 2));
        assert_true(thing.width == 4);
        tl_close(level);
    }
    const outcome done = try_map(text("%s%s", sheet_of(0x0FFFFFFA, "sheet.png", ""), things), "");
    assert_int_equal(done.status, 1);
    assert_contains(done.err, "no gids are left");
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(webp_decodes_with_straight_alpha),
        cmocka_unit_test(each_format_decodes_whole_and_is_refused_cut_short),
        cmocka_unit_test(small_files_of_rarer_kinds_decode),
        cmocka_unit_test(other_formats_are_named),
        cmocka_unit_test(one_run_names_every_missing_image_that_is_used),
        cmocka_unit_test(objects_and_frames_use_a_collections_images),
        cmocka_unit_test(without_pixels_an_image_may_be_absent_but_its_real_size_counts),
        cmocka_unit_test(the_pixel_limit_counts_each_file_once),
        cmocka_unit_test(sheets_are_cut_as_they_are),
        cmocka_unit_test(impossible_tiles_are_errors),
        cmocka_unit_test(collections_and_their_objects_take_real_sizes),
        cmocka_unit_test(gids_with_no_tile_warn_once_a_layer),
        cmocka_unit_test(a_templates_tileset_gets_gids_above_all_others),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    release_memory();
    return failures;
}
