/* tiledc --base: what a file over a base stores, and what it needs on the disk. */
#include "support/mods.h"

#include "shared.h"

#include <xxhash.h>

static const tl_color red = {255, 0, 0, 255};

static size_t size_of(const char *name) {
    size_t size;
    assert_non_null(get_bytes(name, &size));
    return size;
}

/* Compiles the source both ways, compares the pictures, and gives how many sprites it stores. */
static uint32_t sprites_over_base(const char *arguments) {
    tl_level *alone = compile(arguments);
    run_tiledc(text("%s --base game.bin -o mod.bin", arguments));
    tl_level *over = open_over("mod.bin", "game.bin");
    assert_int_equal(hash_of_picture(over, NULL), hash_of_picture(alone, NULL));
    const uint32_t count = count_own_sprites(tl_file_of(over));
    tl_close(over);
    tl_close(alone);
    return count;
}

static const char *errors_of(const char *arguments) {
    const outcome result = run("tiledc %s", arguments);
    assert_int_equal(result.status, 1);
    return result.err;
}

static void no_pixel_is_stored_and_no_image_is_needed(void **state) {
    (void)state;
    assert_int_equal(sprites_over_base("maps/mod.tmx"), 0);
    run_tiledc("maps/mod.tmx --no-textures -o bare.bin");
    assert_true(size_of("mod.bin") <= 2 * size_of("bare.bin"));
    run("rm -r art");
    run_tiledc("maps/mod.tmx --base game.bin --strict -o absent.bin");
    assert_int_equal(run("cmp mod.bin absent.bin").status, 0);
}

static void a_mod_may_lie_in_any_folder(void **state) {
    (void)state;
    put_map_of("mods/mine/deep.tmx",
               text("%s%s", sheet_element(1, "../../art/town.png", ""), layer_element("5,6,7,8")));
    assert_int_equal(sprites_over_base("mods/mine/deep.tmx"), 0);
    run("mv art/town.png copy.png");
    run_tiledc("mods/mine/deep.tmx --base game.bin -o absent.bin");
    assert_int_equal(run("cmp mod.bin absent.bin").status, 0);
    put_map_of("copy.tmx",
               text("%s%s", sheet_element(1, "copy.png", ""), layer_element("1,2,3,4")));
    assert_int_equal(sprites_over_base("copy.tmx"), 0);
}

static void only_new_and_changed_tiles_are_stored(void **state) {
    (void)state;
    retouch("art/town.png", 17, 9, red);
    assert_int_equal(sprites_over_base("maps/mod.tmx"), 1);
    put_themed_sheet("art/town.png", 5, 4, 1);
    assert_int_equal(sprites_over_base("maps/mod.tmx"), 4);
    put_themed_sheet("art/new.png", 3, 1, 3);
    put_map_of("maps/new.tmx",
               text("%s%s%s", sheet_element(1, "../art/cave.png", ""),
                    sheet_element(5, "../art/new.png", ""), layer_element("1,5,2,7")));
    assert_int_equal(sprites_over_base("maps/new.tmx"), 3);
}

static void an_erased_tile_stays_erased(void **state) {
    (void)state;
    for (int i = 0; i < 64; i++)
        retouch("art/town.png", 8 + i % 8, i / 8, (tl_color){0});
    assert_int_equal(sprites_over_base("maps/mod.tmx"), 0);
}

static void another_cut_or_colour_key_is_other_art(void **state) {
    (void)state;
    const tl_color key = themed_color(0, 0, 2);
    put_map_of("maps/keyed.tmx",
               text("<tileset firstgid='1' name='cave' tilewidth='8' tileheight='8'><image "
                    "source='../art/cave.png' trans='%02x%02x%02x'/></tileset>%s",
                    key.r, key.g, key.b, layer_element("1,2,3,4")));
    assert_int_equal(sprites_over_base("maps/keyed.tmx"), 3);
    put_map_of("maps/whole.tmx", "<imagelayer><image source='../art/cave.png'/></imagelayer>");
    assert_int_equal(sprites_over_base("maps/whole.tmx"), 1);
    run("rm -r art");
    assert_contains(errors_of("maps/whole.tmx --base game.bin --check"),
                    "the base does not hold it");
}

static void every_kind_of_picture_is_borrowed(void **state) {
    (void)state;
    static const char *const sources[] = {"map.tmx", "hexes.tmx", "diamonds.tmj", "game.ldtk"};
    run("cp -R \"$ROOT/tests/fuzz/sources\" all");
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        run_tiledc(text("all/%s -o game.bin", sources[i]));
        assert_int_equal(sprites_over_base(text("all/%s", sources[i])), 0);
        run("mkdir -p away && mv all/*.png away");
        run_tiledc(text("all/%s --base game.bin -o absent.bin", sources[i]));
        assert_int_equal(run("mv away/*.png all && cmp mod.bin absent.bin").status, 0);
    }
}

static void sliced_pictures_mix_with_the_bases(void **state) {
    (void)state;
    put_themed_sheet("art/sky.png", 33, 2, 4);
    put_themed_sheet("art/fog.png", 34, 3, 5);
    const char *sky = "<imagelayer><image source='../art/sky.png'/></imagelayer>";
    put_map_of("maps/sky.tmx", sky);
    put_map_of("maps/both.tmx",
               text("%s<imagelayer><image source='../art/fog.png'/></imagelayer>", sky));
    run_tiledc("maps/sky.tmx -o game.bin");
    assert_int_equal(sprites_over_base("maps/both.tmx"), 2);
    /* The same pixels in other bytes, and then other pixels. */
    run("printf more >>art/sky.png");
    assert_int_equal(sprites_over_base("maps/both.tmx"), 2);
    retouch("art/sky.png", 260, 3, red);
    assert_int_equal(sprites_over_base("maps/both.tmx"), 4);
}

static void blob_tiles_are_borrowed(void **state) {
    (void)state;
    put_themed_sheet("art/wall.png", 2, 3, 6);
    const char *blob = "<properties><property name='blob_template' value='2x3'/></properties>";
    const char *cells = layer_element("1,2,3,4");
    put_map_of("maps/plain.tmx", text("%s%s", sheet_element(1, "../art/wall.png", ""), cells));
    put_map_of("maps/blob.tmx", text("%s%s", sheet_element(1, "../art/wall.png", blob), cells));
    run_tiledc("maps/plain.tmx -o plain.bin");
    run_tiledc("maps/blob.tmx --base plain.bin -o stored.bin");
    run_tiledc("maps/blob.tmx -o game.bin");
    tl_level *alone = compile("maps/blob.tmx");
    run("rm -r art");
    run_tiledc("maps/blob.tmx --base game.bin -o mod.bin");
    tl_level *borrowed = open_over("mod.bin", "game.bin");
    tl_level *stored = open_over("stored.bin", "plain.bin");
    assert_int_equal(count_own_sprites(tl_file_of(borrowed)), 0);
    for (uint32_t gid = 7; gid < 7 + 47; gid++) {
        assert_true(hash_of_tile(alone, gid, NULL) != 0);
        assert_int_equal(hash_of_tile(borrowed, gid, NULL), hash_of_tile(alone, gid, NULL));
        assert_int_equal(hash_of_tile(stored, gid, NULL), hash_of_tile(alone, gid, NULL));
    }
    assert_contains(errors_of("maps/blob.tmx --base plain.bin --check"), "lacks its blob tiles");
    tl_close(stored);
    tl_close(borrowed);
    tl_close(alone);
}

static void a_base_may_be_only_a_tileset(void **state) {
    (void)state;
    put_text("art/town.tsx", "<tileset version='1.10' name='streets' tilewidth='8' tileheight='8'>"
                             "<image source='town.png'/></tileset>");
    run_tiledc("art/town.tsx -o game.bin");
    assert_int_equal(sprites_over_base("maps/town.tmx"), 0);
}

static void a_base_may_be_only_images(void **state) {
    (void)state;
    put_map_of("maps/sky.tmx",
               "<imagelayer repeatx='1'><image source='../art/cave.png'/></imagelayer>");
    run_tiledc("art/cave.png --images art/town.png:8x8 -o game.bin");
    assert_int_equal(sprites_over_base("maps/town.tmx"), 0);
    run("rm -r art");
    run_tiledc("maps/sky.tmx --base game.bin -o sky.bin");
    tl_level *level = open_over("sky.bin", "game.bin");
    tl_quad quads[8];
    assert_int_equal(tl_draw_sorted(level, &(tl_view){.y = 8, .width = 64, .height = 16}, quads, 8),
                     4);
    assert_true(quads[3].width == 16 && quads[3].corners[0].x == 48);
    assert_int_equal(count_own_sprites(tl_file_of(level)), 0);
    tl_close(level);
}

static void what_a_stripped_base_lacks_is_stored(void **state) {
    (void)state;
    run_tiledc("maps/town.tmx maps/cave.tmx --strip-unused -o game.bin");
    assert_int_equal(sprites_over_base("maps/mod.tmx"), 12);
    assert_int_equal(sprites_over_base("maps/mod.tmx --strip-unused"), 3);
    run("rm -r art");
    run_tiledc("maps/town.tmx --base game.bin --check");
    assert_contains(errors_of("maps/mod.tmx --base game.bin --check"),
                    "tileset \"town\": the base lacks tile 6");
}

static void an_image_that_is_broken_or_unclear_is_an_error(void **state) {
    (void)state;
    put_text("art/town.png", "half saved");
    assert_contains(errors_of("maps/mod.tmx --base game.bin --check"), "town.png");

    const char *map = text("%s%s", sheet_element(1, "tiles.png", ""), layer_element("1,2,3,4"));
    for (int i = 0; i < 2; i++) {
        put_themed_sheet(text("%d/tiles.png", i), 2, 2, i);
        put_map_of(text("%d/map.tmx", i), map);
    }
    put_map_of("which.tmx", map);
    run_tiledc("0/map.tmx 1/map.tmx -o game.bin");
    assert_contains(errors_of("which.tmx --base game.bin --check"), "fits several images");
}

static void an_unfit_base_is_named(void **state) {
    (void)state;
    assert_contains(errors_of("maps/mod.tmx --base none.bin --check"), "--base none.bin");
    assert_contains(errors_of("maps/mod.tmx --base maps/town.tmx --check"), "not a level");
    assert_contains(errors_of("maps/mod.tmx --base mod.bin --check"), "over a base itself");
    assert_contains(errors_of("maps/mod.tmx --base \"$ROOT/tests/frozen/version-1.bin\" --check"),
                    "compile it again");
    assert_contains(errors_of("maps/mod.tmx --base game.bin -o game.bin"), "would overwrite");
}

static void dumps_and_depfiles_know_the_base(void **state) {
    (void)state;
    assert_contains(errors_of("--dump mod.bin"), "its base: game.bin (give --base FILE)");
    const char *summary = run("tiledc --dump mod.bin --base game.bin").out;
    assert_contains(summary, "from the base: \"town\" (../art/town.png)\n");
    assert_contains(summary, "from the base: \"cave\" (../art/cave.png), not shown\n");
    assert_string_equal(run("tiledc --dump=json mod.bin --base game.bin").out,
                        run("tiledc --dump=json maps/mod.tmx").out);
    run_tiledc("maps/mod.tmx --base game.bin -o mod.bin --depfile mod.d");
    assert_contains(get_bytes("mod.d", NULL), "game.bin");
}

/* Released mods hold these hashes, so every later base must have the ones of format/base.md. */
static void labels_are_as_specified(void **state) {
    (void)state;
    put_map_of("labels.tmx",
               "<tileset firstgid='1' name='grid' tilewidth='6' tileheight='7' margin='1' "
               "spacing='2'><image source='art/town.png' trans='010203'/></tileset>"
               "<tileset firstgid='99' name='part' tilewidth='9' tileheight='9'><tile id='0' x='3' "
               "y='5' width='8' height='9'><image source='art/town.png'/></tile></tileset>"
               "<imagelayer name='whole' repeaty='1'><image source='art/town.png'/></imagelayer>");
    static const struct {
        const char *owner;
        uint32_t words[9]; /* the shape's six, the margin, the spacing and the colour key */
    } wanted[] = {{"grid", {1, 0, 0, 0, 6, 7, 1, 2, 0xFF010203}},
                  {"part", {3, 0, 3, 5, 8, 9}},
                  {"whole", {2, 128}}};
    size_t size;
    const char *png = get_bytes("art/town.png", &size);
    const uint64_t seed = XXH3_64bits("town.png", strlen("town.png"));
    tl_level *level = compile("labels.tmx");
    const tl_file *file = tl_file_of(level);
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        const tl_i_sheet_name name = {
            (uint32_t)XXH3_64bits_withSeed(wanted[i].words, 6 * sizeof(uint32_t), seed),
            (uint32_t)XXH3_64bits(wanted[i].words, sizeof wanted[i].words), XXH3_64bits(png, size),
            "art/town.png", wanted[i].owner};
        const tl_i_sheet_match match = tl_i_find_sheet(file, &name);
        const tl_i_sheet_name found =
            tl_i_name_of_sheet(file, &TL_RECORD(file, sheets, match.index)->label);
        assert_true(match.is_found && found.cut == name.cut && found.hash == name.hash);
        assert_string_equal(found.owner, name.owner);
    }
    tl_close(level);
}

/* At each step the watching compiler must come to what a clean build gives. */
static void watch_follows_the_base(void **state) {
    (void)state;
    put_themed_sheet("wider.png", 6, 4, 1);
    put_text("watch.sh",
             "tiledc maps/mod.tmx --base game.bin -o watched.bin --watch 2>log &\n"
             "trap \"kill $!\" EXIT\n"
             "await() {\n"
             "    for try in $(seq 1200); do eval \"$1\" && return; sleep 0.05; done\n"
             "    echo \"never: $1\"; cat log; exit 1\n"
             "}\n"
             "agrees() {\n"
             "    cp mod.bin before.bin && tiledc maps/mod.tmx --base game.bin -o mod.bin &&\n"
             "        ! cmp -s before.bin mod.bin && await 'cmp -s watched.bin mod.bin' || exit\n"
             "}\n"
             "await 'cmp -s watched.bin mod.bin'\n"
             "tiledc maps/town.tmx -o game.bin; agrees\n"
             "mv game.bin away.bin; await 'tail -n 1 log | grep -q failed'\n"
             "mv wider.png art/town.png; tiledc maps/town.tmx maps/cave.tmx -o game.bin; agrees\n");
    const outcome result = run("sh watch.sh");
    assert_string_equal(result.out, "");
    assert_int_equal(result.status, 0);
}

#define TEST(name) cmocka_unit_test_setup(name, put_game_and_mod)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(no_pixel_is_stored_and_no_image_is_needed),
        TEST(a_mod_may_lie_in_any_folder),
        TEST(only_new_and_changed_tiles_are_stored),
        TEST(an_erased_tile_stays_erased),
        TEST(another_cut_or_colour_key_is_other_art),
        TEST(every_kind_of_picture_is_borrowed),
        TEST(sliced_pictures_mix_with_the_bases),
        TEST(blob_tiles_are_borrowed),
        TEST(a_base_may_be_only_a_tileset),
        TEST(a_base_may_be_only_images),
        TEST(what_a_stripped_base_lacks_is_stored),
        TEST(an_image_that_is_broken_or_unclear_is_an_error),
        TEST(an_unfit_base_is_named),
        TEST(dumps_and_depfiles_know_the_base),
        TEST(labels_are_as_specified),
        TEST(watch_follows_the_base),
    };
    return cmocka_run_group_tests_name("--base", tests, NULL, NULL);
}
