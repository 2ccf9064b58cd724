/* Files over a base: opening them over later builds of it, and using them as any other. */
#include "support/exercise.h"
#include "support/ledger.h"
#include "support/mods.h"

#include "format/records.h"
#include "tiledc/edit.h"

/* The mod shows the tiles of town.png at 1,0 and 2,1 and 3,2 and 3,3. */
static void assert_shows_theme(const char *mod, const char *base, int theme) {
    tl_level *level = open_over(mod, base);
    assert_color(texel_of_tile(level, 2, NULL), themed_color(1, 0, theme));
    assert_color(texel_of_tile(level, 7, NULL), themed_color(2, 1, theme));
    assert_color(texel_of_tile(level, 16, NULL), themed_color(3, 3, theme));
    tl_close(level);
}

static void a_missing_base_is_named(void **state) {
    (void)state;
    tl_error error;
    assert_null(tl_open(scratch("mod.bin"), &error));
    assert_int_equal(error.status, TL_ERROR_NOT_FOUND);
    assert_contains(error.message, "game.bin");
    assert_contains(refusal_over("mod.bin", "absent.bin"), "absent.bin");

    tl_level *mod = open_over("mod.bin", "game.bin");
    assert_null(tl_open_over(scratch("mod.bin"), tl_file_of(mod), &error));
    assert_int_equal(error.status, TL_ERROR_ARGUMENT);
    tl_close(mod);
}

/* That flag is what makes a runtime which knows no bases refuse the file, and name the tag. */
static void the_base_section_is_required(void **state) {
    (void)state;
    const tl_header_record *header = (const void *)get_bytes("mod.bin", NULL);
    const tl_section_record *sections = (const void *)(header + 1);
    uint32_t required = 0;
    for (uint32_t i = 0; i < header->section_count; i++) {
        if (sections[i].flags & TL_SECTION_REQUIRED) {
            assert_memory_equal(sections[i].tag, "BASE", 4);
            required++;
        }
    }
    assert_int_equal(required, 1);
}

static void a_mod_outlives_other_maps_and_another_root(void **state) {
    (void)state;
    static const char *const builds[] = {
        "maps/cave.tmx maps/mod.tmx maps/town.tmx", "maps/town.tmx", "maps/town.tmx --root .",
        "maps/town.tmx --root art", "maps/town.tmx --page-size 256 --strip-origins"};
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        put_themed_sheet("art/town.png", 4, 4, 3 + (int)i);
        run_tiledc(text("%s -o patched.bin", builds[i]));
        assert_shows_theme("mod.bin", "patched.bin", 3 + (int)i);
    }
}

static void tiles_keep_their_column_and_row_on_a_grown_sheet(void **state) {
    (void)state;
    put_themed_sheet("art/town.png", 7, 5, 1);
    run_tiledc("maps/town.tmx -o patched.bin");
    assert_shows_theme("mod.bin", "patched.bin", 1);
}

static void lost_art_is_named(void **state) {
    (void)state;
    run_tiledc("maps/cave.tmx -o patched.bin");
    assert_contains(refusal_over("mod.bin", "patched.bin"),
                    "lacks a tileset or image: \"town\" (../art/town.png)");
    run_tiledc("maps/town.tmx --strip-unused -o patched.bin");
    assert_contains(refusal_over("mod.bin", "patched.bin"), "lacks tile 6 of: \"town\"");
    run_tiledc("maps/town.tmx --strip-unused --keep town:6-15 -o patched.bin");
    assert_shows_theme("mod.bin", "patched.bin", 1);

    put_themed_sheet("art/town.png", 4, 3, 1);
    run_tiledc("maps/town.tmx -o patched.bin");
    assert_contains(refusal_over("mod.bin", "patched.bin"), "lacks tile 15 of: \"town\"");
    put_themed_sheet("art/town.png", 8, 2, 1);
    run_tiledc("maps/town.tmx -o patched.bin");
    assert_contains(refusal_over("mod.bin", "patched.bin"), "another arrangement: \"town\"");
}

static void a_resized_image_is_named(void **state) {
    (void)state;
    put_map_of("sky.tmx", "<imagelayer name='sky'><image source='art/cave.png'/></imagelayer>");
    run_tiledc("sky.tmx -o game.bin");
    run_tiledc("sky.tmx --base game.bin -o mod.bin");
    put_themed_sheet("art/cave.png", 3, 2, 2);
    run_tiledc("sky.tmx -o game.bin");
    assert_contains(refusal_over("mod.bin", "game.bin"), "another size: \"sky\" (art/cave.png)");
}

static void namesakes_in_other_folders_are_told_apart(void **state) {
    (void)state;
    const char *map = text("%s%s", sheet_element(1, "tiles.png", ""), layer_element("2,7,12,16"));
    for (int theme = 1; theme <= 2; theme++) {
        put_themed_sheet(text("%d/tiles.png", theme), 4, 4, theme);
        put_map_of(text("%d/map.tmx", theme), map);
    }
    run_tiledc("2/map.tmx -o game.bin");
    run_tiledc("2/map.tmx --base game.bin -o early.bin");
    run_tiledc("1/map.tmx 2/map.tmx -o game.bin");
    run_tiledc("2/map.tmx --base game.bin -o late.bin");
    assert_shows_theme("early.bin", "game.bin", 2);

    put_themed_sheet("2/tiles.png", 4, 4, 5);
    run_tiledc("1/map.tmx 2/map.tmx -o game.bin");
    assert_shows_theme("late.bin", "game.bin", 5);
    assert_contains(refusal_over("early.bin", "game.bin"), "several");
    run_tiledc("1/map.tmx --root . -o game.bin");
    assert_contains(refusal_over("late.bin", "game.bin"), "2/tiles.png");
}

static void note_block(const tl_quad *quad, void *is_shown) {
    ((bool *)is_shown)[quad->block] = true;
}

static void the_bases_pages_come_first_and_used_blocks_are_exact(void **state) {
    (void)state;
    put_themed_sheet("art/sky.png", 40, 40, 4);
    put_themed_sheet("art/new.png", 2, 2, 5);
    const char *sky = "<imagelayer><image source='../art/sky.png'/></imagelayer>";
    put_map_of("maps/sky.tmx", sky);
    put_map_of("maps/mod.tmx",
               text("%s%s%s%s", sheet_element(1, "../art/town.png", ""),
                    sheet_element(17, "../art/new.png", ""), sky, layer_element("2,17,16,18")));
    run_tiledc("maps/town.tmx maps/cave.tmx maps/sky.tmx -o game.bin");
    run_tiledc("maps/mod.tmx --base game.bin -o mod.bin");
    tl_level *level = open_over("mod.bin", "game.bin");
    const tl_file *file = tl_file_of(level), *base = tl_base_of(file);
    assert_int_equal(tl_page_count(file), tl_page_count(base) + 1);
    for (uint32_t i = 0; i < tl_page_count(file); i++) {
        const tl_page page = tl_page_at(file, i);
        assert_int_equal(tl_block_at(file, page.first_block + page.block_count - 1).page, i);
        assert_true(i >= tl_page_count(base) || page.hash == tl_page_at(base, i).hash);
    }

    bool is_shown[32] = {false}, is_listed[32] = {false};
    assert_true(tl_block_count(file) <= 32);
    tl_draw(level, &(tl_view){.width = 2000, .height = 2000}, note_block, is_shown);
    uint32_t first, count, end = 0;
    for (uint32_t run = 0; (count = tl_used_blocks(level, run, &first)) != 0; run++) {
        assert_true(first >= end);
        for (end = first; end < first + count; end++)
            is_listed[end] = true;
    }
    assert_memory_equal(is_shown, is_listed, sizeof is_shown);
    tl_close(level);
}

static void every_module_answers_as_without_a_base(void **state) {
    (void)state;
    const char *map = "\"$ROOT/tests/fuzz/sources/map.tmx\"";
    run_tiledc(text("%s -o game.bin", map));
    run_tiledc(text("%s --base game.bin -o mod.bin", map));
    tl_level *alone = compile(map), *over = open_over("mod.bin", "game.bin");
    assert_int_equal(exercise_reading(over), exercise_reading(alone));
    assert_int_equal(exercise_playing(over), exercise_playing(alone));
    assert_int_equal(hash_of_picture(over, NULL), hash_of_picture(alone, NULL));
    tl_close(over);
    tl_close(alone);
}

static void edits_and_saves_carry_over_to_a_patched_base(void **state) {
    (void)state;
    tl_level *level = open_over("mod.bin", "game.bin");
    assert_true(tl_set_gid(level, 1, 0, 0, 104));
    const uint64_t picture = hash_of_picture(level, NULL);
    uint8_t save[1024];
    const size_t size = tl_save_edits(level, save, sizeof save);
    assert_in_range(size, 1, sizeof save);
    tl_close(level);

    put_themed_sheet("art/cave.png", 3, 3, 2);
    run_tiledc("maps/cave.tmx maps/town.tmx --root . -o patched.bin");
    level = open_over("mod.bin", "patched.bin");
    assert_true(tl_load_edits(level, save, size, NULL, NULL));
    assert_int_equal(hash_of_picture(level, NULL), picture);
    tl_close(level);
}

static void reloading_follows_the_file_or_the_base(void **state) {
    (void)state;
    tl_level *level = open_over("mod.bin", "game.bin");
    assert_int_equal(tl_reload(level, scratch("mod.bin"), NULL), TL_RELOAD_UNCHANGED);
    run("sed s/2,7,12/3,7,12/ maps/mod.tmx >edited && mv edited maps/mod.tmx");
    run_tiledc("maps/mod.tmx --base game.bin -o mod.bin");
    assert_int_equal(tl_reload(level, scratch("mod.bin"), NULL), TL_RELOAD_DONE);
    assert_color(texel_of_tile(level, tl_gid_at(level, 1, 0, 0), NULL), themed_color(2, 0, 1));

    put_themed_sheet("art/town.png", 4, 4, 7);
    run_tiledc("maps/town.tmx -o patched.bin");
    tl_level *patched = open_over("mod.bin", "patched.bin");
    assert_int_equal(tl_reload_from(level, NULL, NULL), TL_RELOAD_FAILED);
    assert_int_equal(tl_reload_from(level, tl_file_of(patched), NULL), TL_RELOAD_DONE);
    assert_int_equal(tl_reload_from(level, tl_file_of(patched), NULL), TL_RELOAD_UNCHANGED);
    tl_close(patched);
    assert_color(texel_of_tile(level, 1, NULL), themed_color(0, 0, 7));
    tl_close(level);
}

static void the_last_to_close_frees_the_base(void **state) {
    (void)state;
    ledger account;
    tl_file_desc desc = {scratch("game.bin"), .copy = true,
                         .allocator = ledger_allocator(&account)};
    tl_file *base = tl_file_open(&desc, NULL);
    const size_t held = account.bytes;
    tl_level *mod = tl_open_over(scratch("mod.bin"), base, NULL);
    tl_level *plain = tl_open_over(scratch("game.bin"), base, NULL); /* it needs no base */
    tl_file_close(base);
    tl_close(mod);
    assert_int_equal(account.bytes, held);
    assert_color(texel_of_tile(plain, 2, NULL), themed_color(1, 0, 1));
    tl_close(plain);
    assert_int_equal(account.bytes, 0);
}

#define TEST(name) cmocka_unit_test_setup(name, put_game_and_mod)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_missing_base_is_named),
        TEST(the_base_section_is_required),
        TEST(a_mod_outlives_other_maps_and_another_root),
        TEST(tiles_keep_their_column_and_row_on_a_grown_sheet),
        TEST(lost_art_is_named),
        TEST(a_resized_image_is_named),
        TEST(namesakes_in_other_folders_are_told_apart),
        TEST(the_bases_pages_come_first_and_used_blocks_are_exact),
        TEST(every_module_answers_as_without_a_base),
        TEST(edits_and_saves_carry_over_to_a_patched_base),
        TEST(reloading_follows_the_file_or_the_base),
        TEST(the_last_to_close_frees_the_base),
    };
    return cmocka_run_group_tests_name("bases", tests, NULL, NULL);
}
