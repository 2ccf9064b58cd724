/* Art that is too large to be decoded all at once. */
#include "support/mods.h"

#include "shared.h"

#include <stdlib.h>

/* Each sheet takes 4 MB, and so is a batch. Tile 0 is the same on all, and tile 1 is its own. */
enum { SHEETS = 16, SIDE = 1024, TILE = 64, TILES = SIDE / TILE * (SIDE / TILE) };

static const char *sheet_name(int sheet) {
    return text("%d.png", sheet);
}

static uint32_t gid_of(int sheet, int tile) {
    return (uint32_t)(1 + sheet * TILES + tile);
}

static void put_map(const char *name, const char *four_gids, const char *more) {
    const char *tilesets = "";
    for (int i = 0; i < SHEETS; i++)
        tilesets = text("%s<tileset firstgid='%u' name='%d' tilewidth='64' tileheight='64'>"
                        "<image source='%s'/></tileset>",
                        tilesets, gid_of(i, 0), i, sheet_name(i));
    put_map_of(name, text("%s%s%s", tilesets, layer_element(four_gids), more));
}

static int put_sheets(void **state) {
    (void)state;
    tl_color *pixels = calloc((size_t)SIDE * SIDE, sizeof *pixels);
    for (int sheet = 0; pixels && sheet < SHEETS; sheet++) {
        for (int y = 0; y < TILE; y++)
            for (int x = 0; x < 2 * TILE; x++)
                pixels[y * SIDE + x] = sheet_color(x < TILE ? 0 : (uint32_t)sheet + 1);
        put_png(sheet_name(sheet), SIDE, SIDE, (const uint8_t *)pixels);
    }
    free(pixels);
    put_map("map.tmx", text("%u,%u,%u,%u", gid_of(3, 0), gid_of(3, 1), gid_of(7, 1), gid_of(9, 2)),
            "");
    return 0;
}

static void equal_tiles_of_different_batches_are_stored_once(void **state) {
    (void)state;
    tl_level *level = compile("map.tmx");
    assert_int_equal(count_own_sprites(tl_file_of(level)), SHEETS + 1);
    for (int i = 0; i < SHEETS; i++) {
        assert_color(texel_of_tile(level, gid_of(i, 0), NULL), sheet_color(0));
        assert_color(texel_of_tile(level, gid_of(i, 1), NULL), sheet_color((uint32_t)i + 1));
        assert_int_equal(hash_of_tile(level, gid_of(i, 2), NULL), 0);
    }
    tl_close(level);
}

static void a_shown_tile_is_never_left_in_a_block_of_unused_ones(void **state) {
    (void)state;
    put_map("twin.tmx", text("%u,%u,0,0", gid_of(3, 1), gid_of(9, 0)), "");
    tl_level *level = compile("twin.tmx");
    uint32_t sprites = 0, first, count;
    for (uint32_t run = 0; (count = tl_used_blocks(level, run, &first)) != 0; run++)
        for (uint32_t i = first; i < first + count; i++)
            sprites += TL_RECORD(tl_file_of(level), blocks, i)->count;
    assert_int_equal(sprites, 2);
    assert_int_equal(count_own_sprites(tl_file_of(level)), SHEETS + 2);
    assert_color(texel_of_tile(level, gid_of(9, 0), NULL), sheet_color(0));
    tl_close(level);
}

static void the_batches_share_a_page(void **state) {
    (void)state;
    tl_level *level = compile("map.tmx");
    assert_int_equal(tl_page_count(tl_file_of(level)), 1);
    tl_close(level);
}

static void a_dropped_tile_shows_an_equal_one_of_any_batch(void **state) {
    (void)state;
    tl_level *level = compile("map.tmx --strip-unused");
    assert_int_equal(count_own_sprites(tl_file_of(level)), 3);
    assert_color(texel_of_tile(level, gid_of(0, 0), NULL), sheet_color(0));
    assert_color(texel_of_tile(level, gid_of(SHEETS - 1, 0), NULL), sheet_color(0));
    assert_int_equal(hash_of_tile(level, gid_of(0, 1), NULL), 0);
    tl_close(level);
}

static void the_bytes_do_not_depend_on_the_threads(void **state) {
    (void)state;
    run_tiledc("map.tmx --threads 1 -o one.bin");
    for (int threads = 2; threads <= 64; threads *= 4) {
        run_tiledc(text("map.tmx --threads %d -o many.bin", threads));
        assert_int_equal(run("cmp one.bin many.bin").status, 0);
    }
}

/* Its header is sound, so only decoding finds the damage. */
static void damage_in_a_late_batch_is_an_error_only_if_it_is_shown(void **state) {
    (void)state;
    run("cp 12.png whole.png && head -c 2000 whole.png > 12.png");
    const outcome unused = run("tiledc map.tmx -o unused.bin");
    assert_int_equal(unused.status, 0);
    assert_contains(unused.err, "warning: tileset \"12\": image \"12.png\" cannot be read");
    tl_level *level = tl_open(scratch("unused.bin"), NULL);
    assert_int_equal(hash_of_tile(level, gid_of(12, 1), NULL), 0);
    assert_color(texel_of_tile(level, gid_of(13, 1), NULL), sheet_color(14));
    tl_close(level);

    put_map("shown.tmx", text("%u,0,0,0", gid_of(12, 1)), "");
    const outcome shown = run("tiledc shown.tmx -o shown.bin");
    assert_int_equal(shown.status, 1);
    assert_contains(shown.err, "error: tileset \"12\": image \"12.png\" cannot be read");
    assert_null(get_bytes("shown.bin", NULL));

    put_map("both.tmx", text("%u,0,0,0", gid_of(12, 1)),
            "<imagelayer><image source='gone.png'/></imagelayer>");
    const outcome both = run("tiledc both.tmx -o both.bin");
    assert_contains(both.err, "12.png\" cannot be read");
    assert_contains(both.err, "gone.png\" cannot be read");

    put_map("later.tmx", text("%u,0,0,0", gid_of(12, 1)),
            "<tileset firstgid='9000' tilewidth='70000' tileheight='1'><image "
            "source='0.png'/></tileset>");
    const outcome later = run("tiledc later.tmx -o later.bin");
    assert_contains(later.err, "cannot be cut from a sheet");
    assert_contains(later.err, "12.png\" cannot be read");

    put_map_of("uncut.tmx", text("<tileset firstgid='1' tilewidth='2000' tileheight='2000'>"
                                 "<image source='12.png'/></tileset>%s",
                                 layer_element("1,0,0,0")));
    const outcome uncut = run("tiledc uncut.tmx -o uncut.bin");
    assert_int_equal(uncut.status, 1);
    assert_contains(uncut.err, "12.png\" cannot be read");
    run("mv whole.png 12.png");
}

static void few_sheets_are_in_memory_at_once(void **state) {
    (void)state;
    if (run("ulimit -d 40000 && tiledc --version").status != 0) /* a sanitizer maps far more */
        skip();
    /* All the sheets take 64 MB. The limit is in KB. */
    assert_int_equal(run("ulimit -d 40000 && tiledc map.tmx --threads 1 -o small.bin").status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_tiles_of_different_batches_are_stored_once),
        cmocka_unit_test(a_shown_tile_is_never_left_in_a_block_of_unused_ones),
        cmocka_unit_test(the_batches_share_a_page),
        cmocka_unit_test(a_dropped_tile_shows_an_equal_one_of_any_batch),
        cmocka_unit_test(the_bytes_do_not_depend_on_the_threads),
        cmocka_unit_test(damage_in_a_late_batch_is_an_error_only_if_it_is_shown),
        cmocka_unit_test(few_sheets_are_in_memory_at_once),
    };
    return cmocka_run_group_tests(tests, put_sheets, NULL);
}
