/* Files of each released format version must open, whole, for ever. Never write them again.
 *
 * These tests ask what the files mean: their values, their pixels and the save's effect. A new
 * section or field, or other wording in a dump, changes none of that. */
#include "support/testing.h"

#include "tiledc/collide.h"
#include "tiledc/draw.h"
#include "tiledc/edit.h"
#include "tiledc/terrain.h"

#include <jansson.h>
#include <string.h>
#include <xxhash.h>

static const char *const MAPS[] = {"map", "hexes", "diamonds", "room_1_2"};

static tl_file *file;

static int open_frozen(void **state) {
    (void)state;
    if (run("cp \"$ROOT\"/tests/frozen/* .").status != 0)
        return -1;
    file = tl_file_open(&(tl_file_desc){.path = scratch("version-1.bin")}, NULL);
    return file ? 0 : -1;
}

static int close_frozen(void **state) {
    (void)state;
    tl_file_close(file);
    return 0;
}

static tl_level *open_map(const char *name) {
    tl_level *level = tl_level_open(file, name, NULL);
    assert_non_null(level);
    return level;
}

static void the_maps_keep_their_grids_and_places(void **state) {
    (void)state;
    static const struct {
        const char *name;
        tl_orientation orientation;
        double world_x, world_y;
    } wanted[] = {{"map.tmx", TL_ORTHOGONAL, 0, 0},
                  {"hexes.tmx", TL_HEXAGONAL, 200, -40},
                  {"diamonds.tmj", TL_ISOMETRIC, -30, 8},
                  {"room_1_2.tmx", TL_OBLIQUE, 16, 72}};
    assert_int_equal(tl_map_count(file), 4);
    for (size_t i = 0; i < 4; i++) {
        tl_level *level = open_map(MAPS[i]);
        const tl_map map = tl_map_of(level);
        assert_string_equal(map.name, wanted[i].name);
        assert_int_equal(map.orientation, wanted[i].orientation);
        assert_near(map.world_position.x, wanted[i].world_x, 0);
        assert_near(map.world_position.y, wanted[i].world_y, 0);
        tl_close(level);
    }
}

static void cells_and_tiles_keep_their_values(void **state) {
    (void)state;
    tl_level *level = open_map("map");
    assert_int_equal(tl_gid_at(level, tl_layer_named(level, "ground"), 3, 1),
                     2 | TL_FLIP_HORIZONTAL);
    assert_int_equal(tl_gid_at(level, tl_layer_named(level, "front/glow"), 5, 1), 20);
    assert_int_equal(tl_layer_get(level, tl_layer_with_id(level, 4)).blend, TL_BLEND_ADD);
    assert_string_equal(tl_tileset_named(level, "tiles").path, "tiles.tsx");
    assert_string_equal(tl_tile_of(level, 2).class_name, "Crate");
    assert_string_equal(tl_tile_of(level, 20).image.path, "strip.png");
    tl_set_time(level, 0.12);
    assert_int_equal(tl_current_frame(level, 3), 15);
    tl_close(level);

    level = open_map("hexes");
    assert_int_equal(tl_gid_at(level, tl_layer_named(level, "ground"), -16, -1), 3 | TL_TURN_120);
    assert_int_equal(tl_gid_at(level, tl_layer_named(level, "marks"), 40, 2), 4);
    tl_close(level);
}

static void objects_and_properties_keep_their_values_and_origins(void **state) {
    (void)state;
    tl_level *level = open_map("map");
    const tl_props of_map = tl_map_of(level).props;
    assert_near(tl_prop_float(of_map, "gravity", 0), 9.81, 0);
    assert_int_equal(tl_prop(of_map, "gravity").origin, TL_ORIGIN_CLASS);
    assert_string_equal(tl_prop(of_map, "music").authored_path, "../theme.ogg");
    assert_string_equal(tl_prop_at(tl_prop(of_map, "loot").members, 1).text, "key");

    const tl_object boss = tl_object_named(level, "boss"), sign = tl_object_with_id(level, 3);
    assert_string_equal(boss.template_path, "thing.tx");
    assert_int_equal(boss.inherited,
                     TL_FIELD_SIZE | TL_FIELD_GID | TL_FIELD_CLASS | TL_FIELD_TILE_CLASS);
    assert_int_equal(tl_prop_int(boss.props, "hp", 0), 12);
    assert_string_equal(tl_prop(boss.props, "hp").source, "thing.tx");
    assert_string_equal(tl_prop(boss.props, "cost").source, "tiles:1");
    assert_string_equal(tl_prop(tl_prop(boss.props, "stats").members, "weak").text, "Ice");
    assert_int_equal(tl_prop_object(level, boss.props, "friend").gid, 20);
    assert_int_equal(tl_objects_of_class(level, "Crate").count, 2);
    assert_string_equal(tl_object_text(&sign).text, "Hello");
    tl_close(level);
}

static void the_walls_stop_rays(void **state) {
    (void)state;
    tl_level *level = open_map("map");
    tl_colliders *colliders = tl_colliders_create(level, NULL);
    assert_non_null(colliders);
    const tl_hit floor = tl_cast_ray(colliders, (tl_point){20, 10}, (tl_point){20, 22}, NULL);
    assert_int_equal(floor.gid, 13);
    assert_near(floor.position.y, 16, 0.05);
    assert_true(tl_cast_ray(colliders, (tl_point){36, -4}, (tl_point){36, 4}, NULL).one_way);
    assert_int_equal(tl_solid_at(colliders, (tl_point){7.5, 4.5}, NULL).object, 4);
    assert_int_equal(tl_solid_at(colliders, (tl_point){16, 10}, NULL).layer, 0);
    tl_colliders_destroy(colliders);
    tl_close(level);
}

/* The id of a tile of "land" has a bit for each corner of grass. Tile 6 is a flip of another. */
static void the_terrain_chooses_its_tiles(void **state) {
    (void)state;
    tl_level *level = open_map("map");
    const tl_rules land = {.set = tl_wang_set_named(level, "land")};
    const uint8_t sand = (uint8_t)tl_wang_color_named(&land.set, "sand").number;
    const uint8_t grass = (uint8_t)tl_wang_color_named(&land.set, "grass").number;
    static const size_t slot_of_bit[4] = {7, 1, 5, 3};
    for (uint32_t id = 0; id < 16; id++) {
        uint8_t colors[8] = {0}, shown[8];
        for (size_t bit = 0; bit < 4; bit++)
            colors[slot_of_bit[bit]] = id >> bit & 1 ? grass : sand;
        const uint32_t gid = tl_wang_gid(&land, colors, 0, 0);
        assert_true(tl_wang_colors(&land, gid, shown));
        assert_memory_equal(shown, colors, sizeof colors);
        if (id == 6)
            assert_int_not_equal(gid & ~TL_GID_MASK, 0);
        else
            assert_int_equal(gid, id + 1);
    }
    tl_close(level);
}

/* Whether `now` has every value of `then`. Its objects may have gained members. */
static bool holds_values(json_t *now, json_t *then) {
    if (json_is_number(now) && json_is_number(then))
        return json_number_value(now) == json_number_value(then);
    if (json_is_array(now) && json_is_array(then)) {
        bool holds = json_array_size(now) == json_array_size(then);
        for (size_t i = 0; holds && i < json_array_size(then); i++)
            holds = holds_values(json_array_get(now, i), json_array_get(then, i));
        return holds;
    }
    if (!json_is_object(now) || !json_is_object(then))
        return json_equal(now, then);
    for (void *at = json_object_iter(then); at; at = json_object_iter_next(then, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, "version") == 0 || strcmp(key, "editorsettings") == 0)
            continue; /* these describe the dump, not the map */
        if (!holds_values(json_object_get(now, key), json_object_iter_value(at))) {
            print_error("differs within \"%s\"\n", key);
            return false;
        }
    }
    return true;
}

/* Parses the next JSON document that begins a line, and moves past it. */
static json_t *next_document(const char **rest) {
    while (**rest != '{' && **rest != '[') {
        *rest += strcspn(*rest, "\n");
        assert_int_equal(*(*rest)++, '\n');
    }
    json_error_t error;
    json_t *document = json_loads(*rest, JSON_DISABLE_EOF_CHECK, &error);
    assert_non_null(document);
    *rest += error.position;
    return document;
}

/* version-1.txt lists each map and its colliders as JSON, between lines for people. The dumps are
 * the way to read all of those values through the runtime. */
static void every_recorded_value_is_still_there(void **state) {
    (void)state;
    static const char *const dumps[] = {"json", "colliders"};
    const char *record = get_bytes("version-1.txt", NULL);
    for (size_t map = 0; map < 4; map++) {
        for (size_t i = 0; i < 2; i++) {
            const char *dump =
                run("tiledc --dump=%s --map %s version-1.bin", dumps[i], MAPS[map]).out;
            json_t *now = next_document(&dump), *then = next_document(&record);
            if (!holds_values(now, then))
                fail_msg("the %s of %s", dumps[i], MAPS[map]);
            json_decref(now);
            json_decref(then);
        }
    }
}

static uint64_t hash_of_blocks(tl_alpha alpha) {
    static uint32_t pixels[TL_UNPACK_BYTES / sizeof(uint32_t)];
    uint64_t hash = 0;
    for (uint32_t i = 0; i < tl_block_count(file); i++) {
        const tl_block block = tl_block_at(file, i);
        const uint32_t place[] = {block.page, (uint32_t)block.x, (uint32_t)block.y,
                                  (uint32_t)block.width, (uint32_t)block.height};
        assert_true(tl_unpack_block(file, i, alpha, pixels));
        hash = XXH3_64bits_withSeed(place, sizeof place, hash);
        hash = XXH3_64bits_withSeed(pixels, (size_t)block.width * (size_t)block.height * 4, hash);
    }
    return hash;
}

/* The hashes are those that the runtime of 1.0.0 gives. */
static void the_blocks_keep_their_pixels(void **state) {
    (void)state;
    assert_int_equal(hash_of_blocks(TL_PREMULTIPLIED), UINT64_C(0xB40D9D0A69090959));
    assert_int_equal(hash_of_blocks(TL_STRAIGHT), UINT64_C(0xB6072DCA5857E47B));
}

static void the_level_gives_its_picture(void **state) {
    (void)state;
    assert_int_equal(
        run("tiledview version-1.bin --map map --png now.png --time 120 --zoom 2").status, 0);
    int width, height, now_width, now_height;
    const uint8_t *then = get_png("version-1.png", &width, &height);
    const uint8_t *now = get_png("now.png", &now_width, &now_height);
    assert_true(width == now_width && height == now_height);
    for (int i = 0; i < width * height * 4; i++) { /* drivers round blending differently */
        const int alpha = i | 3;
        assert_near(now[i] * (i == alpha ? 1 : now[alpha] / 255.0),
                    then[i] * (i == alpha ? 1 : then[alpha] / 255.0), 2);
    }
}

static void the_save_gives_its_edits(void **state) {
    (void)state;
    tl_level *level = open_map("map");
    size_t size;
    const char *save = get_bytes("version-1.save", &size);
    assert_true(tl_load_edits(level, save, size, NULL, NULL));
    const tl_layer ground = tl_layer_named(level, "ground"),
                   added = tl_layer_named(level, "rubble");
    assert_int_equal(tl_gid_at(level, ground, 0, 2), 0);
    assert_int_equal(tl_gid_at(level, ground, 1, 2), 9);
    for (int32_t x = -21; x <= 2; x++)
        assert_int_equal(tl_gid_at(level, ground, x, 0),
                         x > -21 && x < 2 ? 5 | TL_FLIP_VERTICAL : 0);
    assert_true(tl_layer_get(level, added).y_sort);
    assert_int_equal(tl_gid_at(level, added, 3, 0), 20);
    assert_int_equal(tl_gid_at(level, added, 30000, -30000), 7);
    assert_false(tl_layer_get(level, tl_layer_named(level, "sky")).own.visible);
    assert_true(tl_layer_get(level, tl_layer_named(level, "front")).own.opacity == 0.5f);
    assert_int_equal(tl_layer_get(level, ground).own.tint.b, 64);
    assert_true(tl_layer_get(level, tl_layer_named(level, "glow")).own.offset.y == -1);
    assert_false(tl_object_with_id(level, 2).visible);
    tl_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_maps_keep_their_grids_and_places),
        cmocka_unit_test(cells_and_tiles_keep_their_values),
        cmocka_unit_test(objects_and_properties_keep_their_values_and_origins),
        cmocka_unit_test(the_walls_stop_rays),
        cmocka_unit_test(the_terrain_chooses_its_tiles),
        cmocka_unit_test(every_recorded_value_is_still_there),
        cmocka_unit_test(the_blocks_keep_their_pixels),
        cmocka_unit_test(the_level_gives_its_picture),
        cmocka_unit_test(the_save_gives_its_edits),
    };
    return cmocka_run_group_tests_name("frozen", tests, open_frozen, close_frozen);
}
