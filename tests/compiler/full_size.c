/* The default limits at their real sizes, just met and just passed, under caps on memory and time.
 * This takes gigabytes, so it is `make test-full-size` and not part of `make test`. */
#include "support/testing.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAP "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"

static outcome compile_within(unsigned mebibytes, unsigned seconds) {
    return run("ulimit -v %u; timeout %u tiledc map.tmx --threads 2 -o out.bin", mebibytes * 1024,
               seconds);
}

static void assert_compiles(unsigned mebibytes) {
    const outcome done = compile_within(mebibytes, 300);
    assert_string_equal(done.err, "");
    assert_int_equal(done.status, 0);
}

/* A refusal must come before the memory is taken. */
static void assert_refused(const char *flag) {
    const outcome done = compile_within(400, 60);
    assert_contains(done.err, flag);
    assert_int_equal(done.status, 1);
}

static void a_source_of_256_mib(void **state) {
    (void)state;
    const char *head = MAP "<layer width='1' height='1'><data encoding='csv'>0";
    const char *tail = "</data></layer></map>";
    put_text("map.tmx", head);
    assert_int_equal(run("{ head -c %zu /dev/zero | tr '\\0' ' '; printf '%s'; } >>map.tmx",
                         (256u << 20) - strlen(head) - strlen(tail), tail)
                         .status,
                     0);
    assert_compiles(1024);
    assert_int_equal(run("echo >>map.tmx").status, 0);
    assert_refused("--max-source-bytes");
}

static void put_cell_map(const char *more) {
    assert_int_equal(run("{ echo \"" MAP "<layer width='16384' height='16384'>"
                         "<data encoding='base64' compression='gzip'>\"; cat cells; echo "
                         "\"</data></layer>%s</map>\"; "
                         "} >map.tmx",
                         more)
                         .status,
                     0);
}

static void cells_of_1_gib(void **state) {
    (void)state;
    assert_int_equal(run("head -c 1073741824 /dev/zero | gzip -1 | base64 >cells").status, 0);
    put_cell_map("");
    assert_compiles(1536);
    put_cell_map("<layer width='1' height='1'><data encoding='csv'>0</data></layer>");
    assert_refused("--max-cell-bytes");
}

static void put_black_png(uint32_t width, uint32_t height) {
    FILE *file = fopen(scratch("black.png"), "wb");
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(writer);
    uint8_t *row = calloc(width, 1);
    assert_true(file && info && row);
    png_init_io(writer, file);
    png_set_IHDR(writer, info, width, height, 1, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(writer, info);
    for (uint32_t y = 0; y < height; y++)
        png_write_row(writer, row);
    png_write_end(writer, NULL);
    png_destroy_write_struct(&writer, &info);
    free(row);
    assert_int_equal(fclose(file), 0);
}

static void pixels_of_2_gib(void **state) {
    (void)state;
    put_text("map.tmx", MAP "<imagelayer><image source='black.png'/></imagelayer></map>");
    put_black_png(32768, 16384);
    assert_compiles(3072);
    put_black_png(32768, 16385);
    assert_refused("--max-pixel-bytes");
}

static void put_template_map(int templates) {
    FILE *file = fopen(scratch("map.tmx"), "w");
    assert_non_null(file);
    (void)fputs(MAP "<objectgroup>", file);
    for (int i = 0; i < templates; i++) {
        put_text(text("%d.tx", i), "<template><object/></template>");
        (void)fprintf(file, "<object template='%d.tx'/>", i);
    }
    (void)fputs("</objectgroup></map>", file);
    assert_int_equal(fclose(file), 0);
}

static void files_to_16384(void **state) {
    (void)state;
    put_template_map(16383);
    assert_compiles(512);
    put_template_map(16384);
    assert_refused("--max-files");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_of_256_mib),
        cmocka_unit_test(cells_of_1_gib),
        cmocka_unit_test(pixels_of_2_gib),
        cmocka_unit_test(files_to_16384),
    };
    return cmocka_run_group_tests_name("full size", tests, NULL, NULL);
}
