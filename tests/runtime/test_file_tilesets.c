/* Tiles of image inputs in the other modules: edits, walks, colliders and saves. */
#include "support/aseprite_files.h"
#include "support/sources.h"

#include "format/records.h"
#include "support/memory.h"
#include "tiledc/collide.h"
#include "tiledc/edit.h"

enum { GROUND = 1 };

static void put_hero(int frames, int tag_count, const ase_tag *tags) {
    ase_writer out = begin_aseprite(8, 8, ASE_RGBA, 0);
    put_tags(&out, tag_count, tags);
    for (int i = 1; i < frames; i++)
        put_frame(&out, 100);
    put_bytes("art/hero.aseprite", out.bytes.items, out.bytes.count);
}

static int put_game(void **state) {
    put_sheet("maps/sheet.png", 8, 8, 4, 4);
    put_text("maps/town.tmx",
             XML_MAP(XML_SHEET("") XML_LAYER("<data encoding='csv'>1,0,0,0,0,2</data>")));
    put_text("other/cave.tmx", XML_MAP(""));
    put_sheet("maps/crate.png", 8, 8, 1, 1);
    put_sheet("other/crate.png", 8, 8, 1, 1);
    put_sheet("art/items.png", 8, 8, 2, 2);
    (void)state;
    return 0;
}

static void a_walk_names_file_wide_tiles_between_those_of_the_map(void **state) {
    tl_level *level = compile("maps/town.tmx maps/crate.png --images art/items.png:8x8");
    assert_true(tl_set_gid(level, GROUND, 1, 0, tl_image_gid(level, "items", 3)));
    assert_true(tl_set_gid(level, GROUND, 2, 0, tl_image_gid(level, "crate", 0)));
    assert_false(tl_set_gid(level, GROUND, 0, 1, tl_image_gid(level, "items", 3) + 1));
    const char *seen = "";
    tl_walk walk = tl_walk_cells(level, GROUND, (tl_rect){0, 0, 3, 2});
    while (tl_next_cell(&walk))
        seen = text("%s%s:%u ", seen, tl_tileset_get(level, walk.tileset).name, walk.id);
    assert_string_equal(seen, "sheet:0 art/items.png:3 crate.png:0 sheet:1 ");
    tl_close(level);
    (void)state;
}

static void a_rule_decides_whether_an_image_is_solid(void **state) {
    tl_level *level =
        compile("maps/town.tmx maps/crate.png art/items.png "
                "--set layer:ground:collision=true --set tileset:crate.png:solid=false");
    assert_true(tl_set_gid(level, GROUND, 1, 0, tl_image_gid(level, "crate", 0)));
    assert_true(tl_set_gid(level, GROUND, 0, 1, tl_image_gid(level, "items", 0)));
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    assert_false(tl_solid_at(colliders, (tl_point){12, 4}, NULL).layer);
    assert_true(tl_solid_at(colliders, (tl_point){4, 12}, NULL).layer);
    tl_colliders_destroy(colliders);
    tl_close(level);
    (void)state;
}

typedef struct save {
    uint8_t bytes[1024];
    size_t size;
} save;

static save saved_town(void) {
    put_sheet("art/items.png", 8, 8, 2, 2);
    put_hero(2, 1, &(ase_tag){"walk", 0, 1, ASE_FORWARD, 0});
    tl_level *level = compile("maps/town.tmx maps/crate.png --images art:8x8");
    const uint32_t gids[] = {tl_image_gid(level, "crate", 0),
                             tl_image_gid(level, "items", 3) | TL_FLIP_VERTICAL,
                             tl_animation_gid(level, "hero", "walk"), 5};
    for (int32_t x = 0; x < 4; x++)
        assert_true(tl_set_gid(level, GROUND, x, 0, gids[x]));
    save made;
    made.size = tl_save_edits(level, made.bytes, sizeof made.bytes);
    assert_in_range(made.size, 1, sizeof made.bytes);
    tl_close(level);
    return made;
}

static void a_save_outlasts_new_inputs_columns_frames_and_tags(void **state) {
    const save old = saved_town();
    put_sheet("art/items.png", 8, 8, 3, 2);
    put_hero(4, 2, (ase_tag[]){{"idle", 0, 0, ASE_FORWARD, 0}, {"walk", 1, 3, ASE_FORWARD, 0}});
    tl_level *level = compile("maps/town.tmx other/cave.tmx --images other --images art:8x8 "
                              "--images maps");
    assert_true(tl_load_edits(level, old.bytes, old.size, NULL, NULL));
    assert_int_equal(tl_gid_at(level, GROUND, 0, 0), tl_image_gid(level, "maps/crate", 0));
    assert_int_equal(tl_gid_at(level, GROUND, 1, 0),
                     tl_image_gid(level, "items", 4) | TL_FLIP_VERTICAL);
    assert_int_equal(tl_gid_at(level, GROUND, 2, 0), tl_animation_gid(level, "hero", "walk"));
    assert_int_equal(tl_gid_at(level, GROUND, 3, 0), 5);
    tl_close(level);
    (void)state;
}

static void note_misfit(void *names, const tl_misfit *misfit) {
    *(const char **)names = text("%s%s ", *(const char **)names, misfit->name);
}

static void a_lost_image_or_tag_is_a_misfit(void **state) {
    const save old = saved_town();
    put_hero(2, 1, &(ase_tag){"run", 0, 1, ASE_FORWARD, 0});
    tl_level *level = compile("maps/town.tmx other/crate.png --images art:8x8");
    const char *names = "";
    tl_load_edits(level, old.bytes, old.size,
                  &(tl_load_options){.report = note_misfit, .user = &names}, NULL);
    assert_string_equal(names, "crate.png ../art/hero.aseprite ");
    tl_close(level);
    (void)state;
}

static void ask_about_images(tl_level *level, const save *old) {
    for (uint32_t number = 0, last = 0; (number = tl_next_image(level, number)); last = number) {
        assert_true(number > last);
        const tl_tileset set = tl_tileset_get(level, number);
        const tl_tile tile = tl_tile_at(level, number, set.tile_count - 1);
        tl_prop_gid(level, tile.props, "animation");
        const uint32_t gid = tl_image_gid(level, set.name, 0);
        tl_set_gid(level, GROUND, 0, 0, gid);
    }
    tl_current_frame(level, tl_animation_gid(level, "hero", "walk"));
    tl_save_edits(level, NULL, 0);
    tl_load_edits(level, old->bytes, old->size, &(tl_load_options){.take_rest = true}, NULL);
}

/* The sanitizers watch the reads. */
static void any_word_of_the_file_may_be_damaged(void **state) {
    const save old = saved_town();
    assert_int_equal(run("tiledc maps/town.tmx maps/crate.png --images art:8x8 -o town.bin").status,
                     0);
    size_t size, opened = 0;
    const char *bytes = get_bytes("town.bin", &size);
    uint32_t *words = test_malloc(size);
    const uint32_t values[] = {0, 1, TL_OVER_BASE_ZONE, TL_FILE_ZONE + 1, UINT32_MAX};
    for (size_t i = 0; i < size / sizeof *words * COUNT(values); i++) {
        memcpy(words, bytes, size);
        words[i / COUNT(values)] = values[i % COUNT(values)];
        tl_file *file = tl_file_open(&(tl_file_desc){.bytes = words, .size = size}, NULL);
        tl_level *level = tl_level_open(file, NULL, NULL);
        if (level)
            ask_about_images(level, &old);
        opened += level != NULL;
        tl_close(level);
        tl_file_close(file);
    }
    assert_true(opened > size / 2);
    test_free(words);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_names_file_wide_tiles_between_those_of_the_map),
        cmocka_unit_test(a_rule_decides_whether_an_image_is_solid),
        cmocka_unit_test(a_save_outlasts_new_inputs_columns_frames_and_tags),
        cmocka_unit_test(a_lost_image_or_tag_is_a_misfit),
        cmocka_unit_test(any_word_of_the_file_may_be_damaged),
    };
    const int failures = cmocka_run_group_tests(tests, put_game, NULL);
    release_memory();
    return failures;
}
