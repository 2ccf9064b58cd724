/* Images as inputs: the command line, names, grids and Aseprite's animations. */
#include "support/aseprite_files.h"
#include "support/sources.h"

#include "support/memory.h"
#include "tiledc/draw.h"

/* ---- What a sprite shows ---- */

static void keep_quad(const tl_quad *quad, void *kept) {
    *(tl_quad *)kept = *quad;
}

/* The first pixel of the sprite's last quad. */
static tl_color color_of(const tl_level *level, uint32_t gid) {
    const tl_view view = tl_make_view(0, 0, 4000, 4000, 1);
    tl_quad quad = {0};
    tl_draw_sprite(level, &view, &(tl_sprite){.gid = gid}, keep_quad, &quad);
    assert_int_not_equal(quad.width, 0);
    tl_color *pixels = allocate(TL_UNPACK_BYTES, 1);
    assert_true(tl_unpack_block(tl_file_of(level), quad.block, TL_STRAIGHT, pixels));
    const tl_block block = tl_block_at(tl_file_of(level), quad.block);
    return pixels[(quad.y - block.y) * block.width + quad.x - block.x];
}

static void assert_shows(const tl_level *level, uint32_t gid, uint32_t color_number) {
    const tl_color shown = color_of(level, gid), wanted = sheet_color(color_number);
    assert_memory_equal(&shown, &wanted, sizeof shown);
}

static const char *found_for(const tl_level *level, const char *name) {
    return tl_image_tileset(level, name).name;
}

static const char *all_images(const tl_level *level) {
    const char *names = "";
    for (uint32_t number = 0; (number = tl_next_image(level, number));)
        names = text("%s%s ", names, tl_tileset_get(level, number).name);
    return names;
}

static int put_game(void **state) {
    put_text("game/maps/town.tmx", XML_MAP(""));
    put_text("game/maps/cave.tmx", XML_MAP(""));
    put_sheet("game/art/abed/base.png", 8, 8, 3, 2);
    put_sheet("game/art/annie/base.png", 8, 8, 2, 1);
    put_sheet("game/art/sky.day.png", 300, 20, 1, 1);
    put_text("game/art/notes.txt", "no image");
    put_text("game/art/._sky.png", "left by macOS");
    (void)state;
    return 0;
}

/* ---- The command line ---- */

static void an_image_is_an_input_that_every_level_can_draw(void **state) {
    tl_level *town = compile("game/maps/town.tmx game/art/sky.day.png game/maps/cave.tmx "
                             "--strip-unused");
    tl_level *cave = tl_level_open(tl_file_of(town), "cave", NULL);
    assert_string_equal(tl_map_of(town).name, "town.tmx");
    assert_int_equal(tl_tileset_count(cave), 0);
    const uint32_t gid = tl_image_gid(cave, "sky.day", 0);
    assert_int_equal(gid, tl_image_gid(town, "sky.day.png", 0));
    assert_int_equal(tl_image_gid(cave, "sky.day", 1), 0);
    assert_shows(cave, gid, 0);
    const tl_tile tile = tl_tile_of(cave, gid | TL_FLIP_HORIZONTAL);
    assert_int_equal(tile.gid, gid);
    assert_int_equal(tile.source.width, 300);
    assert_string_equal(tl_tileset_get(cave, tile.tileset).path, "../art/sky.day.png");
    tl_close(cave);
    tl_close(town);
    (void)state;
}

static void folders_and_patterns_work_in_an_option_file_and_the_last_grid_counts(void **state) {
    put_text("art.args", "--images game/art:4x4\n--images game/art/*/base.png:8x8\n"
                         "--images game/art/sky.day.png\n");
    tl_level *level = compile("game/maps/town.tmx @art.args --depfile art.d");
    assert_string_equal(all_images(level), "art/sky.day.png art/abed/base.png art/annie/base.png ");
    assert_int_equal(tl_image_tileset(level, "sky.day").tile_count, 1);
    assert_int_equal(tl_image_tileset(level, "abed/base").columns, 3);
    for (uint32_t id = 0; id < 6; id++)
        assert_shows(level, tl_image_gid(level, "abed/base", id), id);
    assert_int_equal(tl_image_gid(level, "abed/base", 6), 0);
    assert_contains(get_bytes("art.d", NULL), "game/art/annie:");
    assert_contains(run("tiledc @art.args --dump").out, "tileset \"abed/base.png\"");
    tl_close(level);
    (void)state;
}

static void a_grid_has_a_margin_and_spacing(void **state) {
    tl_level *level = compile("--images game/art/abed/base.png:2x3,7,6");
    assert_int_equal(tl_image_tileset(level, "base").tile_count, 2);
    assert_int_equal(tl_tile_of(level, tl_image_gid(level, "base", 1)).source.x, 15);
    assert_shows(level, tl_image_gid(level, "base", 1), 1);
    assert_string_equal(tl_map_of(level).name, "images");
    tl_close(level);
    (void)state;
}

static void rules_reach_images(void **state) {
    tl_level *level = compile("--images game/art/abed:8x8 --set 'tileset:*.png:speed=3' "
                              "--set tile:base.png:4:hp=7");
    assert_int_equal(tl_prop_int(tl_image_tileset(level, "base").props, "speed", 0), 3);
    assert_int_equal(tl_prop_int(tl_tile_of(level, tl_image_gid(level, "base", 4)).props, "hp", 0),
                     7);
    tl_close(level);
    (void)state;
}

static void bad_images_and_grids_are_refused(void **state) {
    size_t size;
    const char *png = get_bytes("game/art/abed/base.png", &size);
    put_bytes("cut.png", png, size - 20);
    put_text("logo.svg", "<svg width='4'/>");
    assert_contains(refusal_of("cut.png"), "cut short");
    assert_contains(refusal_of("logo.svg"), "an SVG drawing");
    assert_contains(refusal_of("--images game/maps/town.tmx"), "a Tiled map");
    assert_contains(refusal_of("--images gone.png"), "cannot read image gone.png");
    assert_contains(refusal_of("--images game/maps"), "holds no image");
    assert_contains(refusal_of("--images 'game/*.png'"), "holds no image");
    assert_contains(refusal_of("--images game/art/annie:8x9"), "16 by 8, too small");
    const char *const grids[] = {"8", "8x", "0x8", "8x8,", "8x8,1,1,1", "8x70000"};
    for (size_t i = 0; i < COUNT(grids); i++)
        assert_int_equal(run("tiledc --check --images game/art:%s", grids[i]).status, 2);
    put_text("high.tmx", XML_MAP(XML_LAYER("<data encoding='csv'>268435455,0,0,0,0,0</data>")));
    assert_contains(refusal_of("high.tmx game/art/sky.day.png"), "gids from 201326592 up");
    (void)state;
}

static void a_link_in_a_folder_cannot_leave_the_work_tree(void **state) {
    assert_int_equal(run("mkdir -p tree/art && git init -q tree && "
                         "ln -s ../../game/art/sky.day.png tree/art/sky.png")
                         .status,
                     0);
    assert_contains(refusal_of("--images tree/art"), "outside the git work tree");
    assert_contains(refusal_of("--images 'tree/*/*.png'"), "outside the git work tree");
    assert_string_equal(warnings_of("--images tree/art --allow game"), "");
    (void)state;
}

/* ---- Names ---- */

static void a_name_is_the_end_of_a_path(void **state) {
    tl_level *level = compile("game/maps/town.tmx --images game/art");
    const char *const names[] = {"abed/base",       "art/abed/base.png", "../art/abed/base.png",
                                 "./abed/base.png", "art\\abed\\base",   "game/art/abed/base"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_string_equal(found_for(level, names[i]), "art/abed/base.png");
    const char *const others[] = {"base", "bed/base", "old/abed/base", "abed/base.gif", "",
                                  "..",   NULL};
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_int_equal(tl_image_tileset(level, others[i]).number, 0);
        assert_int_equal(tl_image_gid(level, others[i], 0), 0);
    }
    tl_close(level);
    (void)state;
}

static void a_property_leads_to_its_image(void **state) {
    put_text("game/maps/inn.tmx",
             XML_MAP("<properties><property name='sheet' value='art/annie/base.png'/>"
                     "<property name='sky' type='file' value='../art/sky.day.png'/>"
                     "<property name='namesake' type='file' value='sky.day.png'/>"
                     "<property name='hp' type='int' value='3'/></properties>"));
    tl_level *level = compile("game/maps/inn.tmx --images game/art");
    const tl_props props = tl_map_of(level).props;
    assert_int_equal(tl_prop_gid(level, props, "sheet"), tl_image_gid(level, "annie/base", 0));
    assert_shows(level, tl_prop_gid(level, props, "sheet"), 0);
    assert_int_equal(tl_prop_gid(level, props, "sky"), tl_image_gid(level, "sky.day", 0));
    assert_int_equal(tl_prop_gid(level, props, "namesake"), 0);
    assert_int_equal(tl_prop_gid(level, props, "hp"), 0);
    assert_int_equal(tl_prop_gid(level, props, "absent"), 0);
    tl_close(level);
    (void)state;
}

static size_t size_with(const char *arguments) {
    size_t size;
    assert_int_equal(run("tiledc %s -o sized.bin", arguments).status, 0);
    get_bytes("sized.bin", &size);
    return size;
}

static void a_map_pays_nothing_for_the_images(void **state) {
    const char *one = "game/maps/town.tmx", *two = "game/maps/town.tmx game/maps/cave.tmx";
    assert_near((double)(size_with(text("%s --images game/art", two)) - size_with(two)),
                (double)(size_with(text("%s --images game/art", one)) - size_with(one)), 4);
    (void)state;
}

/* ---- Animations ---- */

/* Frame N lasts 100 + N ms, and the two halves of it have the colours 2N and 2N + 1. */
static void put_animation(int height, int frames, int tag_count, const ase_tag *tags) {
    ase_writer out = begin_aseprite(2, height, ASE_RGBA, 0);
    put_layer(&out, (layer_chunk){.flags = AS_VISIBLE});
    put_tags(&out, tag_count, tags);
    for (int i = 0; i < frames; i++) {
        const tl_color halves[] = {sheet_color(2 * (uint32_t)i), sheet_color(2 * (uint32_t)i + 1)};
        if (i > 0)
            put_frame(&out, 100 + i);
        put_cel(&out, (cel_chunk){.width = 2, .height = 1, .data = halves});
    }
    put_bytes("hero.aseprite", out.bytes.items, out.bytes.count);
}

static const char *steps_of(const tl_level *level, const char *tag) {
    const tl_tile tile = tl_tile_of(level, tl_animation_gid(level, "hero", tag));
    const char *steps = tl_prop_string(tile.props, "direction", "none");
    for (uint32_t i = 0; i < tile.frame_count; i++) {
        const tl_frame frame = tl_frame_at(&tile, i);
        assert_true(frame.duration == 100 + frame.id || frame.duration == 0);
        steps =
            frame.duration ? text("%s %u", steps, frame.id) : text("%s, halt %u", steps, frame.id);
    }
    return steps;
}

static void tags_have_their_directions_and_repeats(void **state) {
    const ase_tag tags[] = {
        {"walk", 1, 3, ASE_FORWARD, 0},    {"back", 1, 3, ASE_REVERSE, 0},
        {"sway", 0, 3, ASE_PING_PONG, 0},  {"dip", 1, 3, ASE_PING_PONG_REVERSE, 0},
        {"hit", 0, 1, ASE_FORWARD, 2},     {"nod", 0, 2, ASE_PING_PONG, 3},
        {"stand", 2, 2, ASE_PING_PONG, 0}, {"long\xFF", 2, 9, ASE_FORWARD, 0}};
    put_animation(1, 4, COUNT(tags), tags);
    tl_level *level = compile("hero.aseprite");
    assert_string_equal(steps_of(level, NULL), "forward 0 1 2 3");
    assert_string_equal(steps_of(level, "walk"), "forward 1 2 3");
    assert_string_equal(steps_of(level, "back"), "reverse 3 2 1");
    assert_string_equal(steps_of(level, "sway"), "pingpong 0 1 2 3 2 1");
    assert_string_equal(steps_of(level, "dip"), "pingpong_reverse 3 2 1 2");
    assert_string_equal(steps_of(level, "hit"), "forward 0 1 0 1, halt 1");
    assert_string_equal(steps_of(level, "nod"), "pingpong 0 1 2 1 0 1 2, halt 2");
    assert_string_equal(steps_of(level, "stand"), "pingpong 2");
    assert_string_equal(steps_of(level, "long?"), "forward 2 3");
    assert_string_equal(steps_of(level, "run"), "none");
    assert_shows(level, tl_image_gid(level, "hero", 3), 6);
    tl_set_time(level, 0.15);
    assert_shows(level, tl_animation_gid(level, "hero", "walk"), 4);
    tl_set_time(level, 60);
    assert_shows(level, tl_animation_gid(level, "hero", "hit"), 2);
    tl_close(level);
    (void)state;
}

static void each_cell_of_a_grid_is_animated_even_on_a_tall_canvas(void **state) {
    put_animation(30000, 3, 1, &(ase_tag){"walk", 1, 2, ASE_FORWARD, 0});
    tl_level *level = compile("--images hero.aseprite:1x200");
    tl_set_time(level, 0.15);
    assert_shows(level, tl_animation_gid(level, "hero", "walk"), 4);
    assert_shows(level, tl_animation_gid(level, "hero", "walk") + 1, 5);
    assert_shows(level, tl_image_gid(level, "hero", 300 + 1), 3);
    tl_close(level);
    (void)state;
}

static void repeats_are_bounded(void **state) {
    put_animation(1, 20, 1, &(ase_tag){"spin", 0, 19, ASE_FORWARD, UINT16_MAX});
    assert_contains(refusal_of("hero.aseprite"), "more than 1048576 frames");
    (void)state;
}

/* ---- Over a base ---- */

static tl_level *open_mod(const char *path) {
    tl_file *base = tl_file_open(&(tl_file_desc){.path = scratch("base.bin")}, NULL);
    tl_level *level = tl_open_over(scratch(path), base, NULL);
    tl_file_close(base);
    assert_non_null(level);
    return level;
}

static void a_mod_has_its_own_images_and_those_of_any_build_of_its_base(void **state) {
    put_animation(1, 2, 1, &(ase_tag){"walk", 0, 1, ASE_FORWARD, 0});
    put_text("mod/map.tmx", XML_MAP("<properties><property name='sky' type='file' "
                                    "value='../game/art/sky.day.png'/></properties>"));
    put_sheet("mod/annie/base.png", 8, 8, 4, 1);
    assert_int_equal(run("tiledc --images game/art/annie:8x8 -o base.bin && "
                         "tiledc mod/map.tmx --images mod:8x8 --base base.bin -o mod.bin && "
                         "tiledc mod/map.tmx --images mod:8x8 -o alone.bin && "
                         "tiledc hero.aseprite --images game/art:8x8 --images game/art/sky.day.png "
                         "-o base.bin")
                         .status,
                     0);
    tl_level *level = open_mod("mod.bin");
    assert_string_equal(all_images(level), "annie/base.png hero.aseprite game/art/sky.day.png "
                                           "game/art/abed/base.png game/art/annie/base.png ");
    assert_shows(level, tl_image_gid(level, "annie/base", 3), 3);
    assert_int_equal(tl_image_tileset(level, "game/art/annie/base").tile_count, 2);
    assert_shows(level, tl_image_gid(level, "abed/base", 5), 5);
    assert_shows(level, tl_prop_gid(level, tl_map_of(level).props, "sky"), 0);
    assert_string_equal(steps_of(level, "walk"), "forward 0 1");
    tl_set_time(level, 0.15);
    assert_shows(level, tl_animation_gid(level, "hero", "walk"), 2);
    tl_close(level);

    level = open_mod("alone.bin");
    assert_shows(level, tl_image_gid(level, "annie/base", 3), 3);
    tl_close(level);
    (void)state;
}

static void a_mod_shows_an_animation_that_it_has_changed(void **state) {
    put_animation(1, 2, 0, NULL);
    assert_int_equal(run("tiledc hero.aseprite -o base.bin && "
                         "tiledc hero.aseprite --base base.bin -o same.bin")
                         .status,
                     0);
    put_animation(1, 3, 0, NULL);
    assert_int_equal(run("tiledc hero.aseprite --base base.bin -o changed.bin").status, 0);
    tl_level *same = open_mod("same.bin"), *changed = open_mod("changed.bin");
    for (uint32_t frame = 0; frame < 3; frame++) {
        assert_shows(same, tl_image_gid(same, "hero", frame % 2), 2 * (frame % 2));
        assert_shows(changed, tl_image_gid(changed, "hero", frame), 2 * frame);
    }
    tl_close(same);
    tl_close(changed);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_is_an_input_that_every_level_can_draw),
        cmocka_unit_test(folders_and_patterns_work_in_an_option_file_and_the_last_grid_counts),
        cmocka_unit_test(a_grid_has_a_margin_and_spacing),
        cmocka_unit_test(rules_reach_images),
        cmocka_unit_test(bad_images_and_grids_are_refused),
        cmocka_unit_test(a_link_in_a_folder_cannot_leave_the_work_tree),
        cmocka_unit_test(a_name_is_the_end_of_a_path),
        cmocka_unit_test(a_property_leads_to_its_image),
        cmocka_unit_test(a_map_pays_nothing_for_the_images),
        cmocka_unit_test(tags_have_their_directions_and_repeats),
        cmocka_unit_test(each_cell_of_a_grid_is_animated_even_on_a_tall_canvas),
        cmocka_unit_test(repeats_are_bounded),
        cmocka_unit_test(a_mod_has_its_own_images_and_those_of_any_build_of_its_base),
        cmocka_unit_test(a_mod_shows_an_animation_that_it_has_changed),
    };
    const int failures = cmocka_run_group_tests(tests, put_game, NULL);
    release_memory();
    return failures;
}
