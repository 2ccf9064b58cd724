/* LDtk projects. The JSON here has ' for ", and only the members that matter. */
#include "support/picture.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

enum { SHEET = 24, SIDE = 40 }; /* pixels of the sheet, and of a level */

static void put_json(const char *name, const char *json) {
    char *copy = (char *)text("%s", json);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    put_text(name, copy);
}

/* No two pixels are alike, and some are clear. */
static tl_color art_at(int x, int y) {
    bool clear = (x * 3 + y * 5) % 7 == 0;
    return clear ? (tl_color){0} : (tl_color){(uint8_t)(x * 10), (uint8_t)(y * 10), 200, 255};
}

static void put_art(void) {
    tl_color pixels[SHEET * SHEET];
    for (int i = 0; i < SHEET * SHEET; i++)
        pixels[i] = art_at(i % SHEET, i / SHEET);
    put_png("art.png", SHEET, SHEET, (const uint8_t *)pixels);
}

static const char *sheet(int size, const char *more) {
    return text(
        "'tilesets': [{'uid': 1, 'identifier': 'Art', 'relPath': 'art.png', "
        "'tileGridSize': %d %s}, {'uid': 9, 'identifier': 'Icons', 'embedAtlas': 'LdtkIcons'}]",
        size, more);
}

static const char *layer(const char *type, const char *members) {
    return text("{'__identifier': '%s', '__type': '%s', 'layerDefUid': 2, '__gridSize': 8, "
                "'__cWid': 5, '__cHei': 5, %s}",
                type, type, members);
}

static const char *level_of(const char *name, const char *layers, const char *more) {
    return text("{'identifier': '%s', 'iid': 'iid-%s', 'pxWid': %d, 'pxHei': %d, "
                "'layerInstances': [%s] %s}",
                name, name, SIDE, SIDE, layers, more);
}

static void put_project(const char *definitions, const char *members) {
    put_art();
    put_json("game.ldtk", text("{'jsonVersion': '1.5.3', 'defs': {%s}, %s}", definitions, members));
}

static void put_level(const char *definitions, const char *layers, const char *more) {
    put_project(definitions, text("'levels': [%s]", level_of("Start", layers, more)));
}

static const char *plain_definitions(void) {
    return text("%s, 'layers': [{'uid': 2}]", sheet(8, ""));
}

static picture draw(const tl_level *level) {
    tl_view view = view_from(0, 0, SIDE, SIDE, 1);
    view.no_background = true;
    return render(DESKTOP_GL, level, &view);
}

/* ---- Tiles ---- */

static void paint_tile(tl_color *canvas, tl_rect at, tl_cell source, unsigned flips, double alpha) {
    for (int i = 0; i < at.width * at.height; i++) {
        int u = i % at.width, v = i / at.width, x = at.x + u, y = at.y + v;
        u = source.x + (flips & 1 ? at.width - 1 - u : u);
        v = source.y + (flips & 2 ? at.height - 1 - v : v);
        tl_color over = u < SHEET && v < SHEET ? art_at(u, v) : (tl_color){0};
        uint8_t *to = (uint8_t *)&canvas[y * SIDE + x], *from = (uint8_t *)&over;
        for (int channel = 0; over.a && x >= 0 && x < SIDE && y >= 0 && y < SIDE && channel < 4;
             channel++)
            to[channel] = (uint8_t)(from[channel] * alpha + to[channel] * (1 - alpha) + 0.5);
    }
}

/* Tiles of any size, stacked, shifted, flipped and translucent, against painting them in turn. */
static void tiles_keep_their_order(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 24; round++) {
        int size = (int[]){8, 8, 4, 10}[round % 4], count = round < 22 ? 60 : 900;
        double pivot = round % 3 / 2.0;
        tl_color canvas[SIDE * SIDE] = {0};
        const char *tiles = "";
        for (int i = 0; i < count; i++) {
            tl_cell at = {(int)random_below(&seed, 5) * 8, (int)random_below(&seed, 5) * 8};
            if (random_below(&seed, 5) == 0)
                at =
                    (tl_cell){(int)random_below(&seed, 60) - 12, (int)random_below(&seed, 60) - 12};
            tl_cell source = {(int)random_below(&seed, 3) * size,
                              (int)random_below(&seed, 3) * size};
            unsigned flips = random_below(&seed, 4);
            double alpha = random_below(&seed, 4) ? 1 : 0.6;
            tiles = text("%s%s{'px':[%d,%d],'src':[%d,%d],'f':%u,'t':0,'d':[1,2],'a':%g}", tiles,
                         i ? "," : "", at.x, at.y, source.x, source.y, flips, alpha);
            at.x += (int)((8 - size) * (flips & 1 ? 1 - pivot : pivot));
            at.y += (int)((8 - size) * (flips & 2 ? 1 - pivot : pivot));
            paint_tile(canvas, (tl_rect){at.x, at.y, size, size}, source, flips, alpha);
        }
        put_level(text("%s, 'layers': [{'uid': 2, 'tilePivotX': %g, 'tilePivotY': %g}]",
                       sheet(size, ""), pivot, pivot),
                  layer("AutoLayer", text("'__tilesetDefUid': 1, 'autoLayerTiles': [%s]", tiles)),
                  "");
        tl_level *level = compile("game.ldtk");
        picture got = draw(level);
        assert_int_equal(count_differences(&got, &(picture){SIDE, SIDE, canvas}, 3), 0);
        assert_in_range(tl_layer_count(level), 2, 64);
        tl_close(level);
    }
}

static void stacked_tiles_become_layers(void **state) {
    (void)state;
    put_level(
        text("%s, 'layers': [{'uid': 2, 'parallaxFactorX': 0.25, 'parallaxScaling': false}]",
             sheet(8, ", '__cWid': 4, 'tags': ['ground'], 'customData': [{'tileId': 5, 'data': "
                      "'hot'}], 'enumTags': [{'enumValueId': 'Solid', 'tileIds': [5, 3]}]")),
        layer("Tiles",
              "'__tilesetDefUid': 1, '__opacity': 0.5, '__pxTotalOffsetX': -3, "
              "'visible': false, 'gridTiles': [{'px': [8, 16], 'src': [8, 8], 'f': 1},\r\n"
              "\t{ 'src': [0,0], 'px': [8,16], 'd': [] }, {'px': [0, 0], 'src': [16, 0]}]"),
        ", '__bgColor': '#102030'");
    tl_level *level = compile("game.ldtk");
    tl_map map = tl_map_of(level);
    assert_string_equal(map.name, "Start");
    assert_true(map.width == 5 && map.tile_width == 8 && map.background.g == 0x20);
    assert_int_equal(tl_layer_count(level), 2);
    tl_layer lower = tl_layer_named(level, "Tiles"), upper = tl_layer_named(level, "Tiles.2");
    assert_int_equal(tl_gid_at(level, lower, 1, 2), 5 | TL_FLIP_HORIZONTAL);
    assert_int_equal(tl_gid_at(level, lower, 0, 0), 3);
    assert_int_equal(tl_gid_at(level, upper, 1, 2), 1);
    tl_layer_info info = tl_layer_get(level, upper);
    assert_true(info.id == 301 && !info.own.visible && info.own.opacity == 0.5f);
    assert_true(info.own.offset.x == -3 && info.own.parallax.x == 0.75 &&
                map.parallax_origin.x == 20);
    /* LDtk counted four columns, and the image now has three. */
    assert_string_equal(tl_prop_string(tl_tile_of(level, 5).props, "ldtk.data", ""), "hot");
    assert_true(tl_prop_bool(tl_tile_of(level, 5).props, "Solid", false));
    assert_int_equal(tl_tile_of(level, 4).props.count, 0);
    assert_int_equal(tl_prop(tl_tileset_named(level, "Art").props, "ldtk.tags").members.count, 1);
    tl_close(level);
}

static void parallax_scales_tiles(void **state) {
    (void)state;
    put_level(text("%s, 'layers': [{'uid': 2, 'parallaxFactorX': 0.5}]",
                   sheet(6, ", 'padding': 1, 'spacing': 2")),
              layer("Tiles", "'__tilesetDefUid': 1, 'gridTiles': [{'px': [0, 32], 'src': [9, 1]}]"),
              "");
    tl_level *level = compile("game.ldtk");
    tl_object tile = tl_object_with_id(level, 1);
    tl_box box = tl_object_bounds(&tile, TL_WORLD);
    assert_true(tile.gid == 2 && box.left == 10 && box.top == 26 && box.right == 13);
    tl_close(level);
}

/* ---- IntGrid ---- */

static void put_int_grid(const char *first_values, const char *more) {
    put_level(
        text("%s, 'layers': [{'uid': 2, 'identifier': 'IntGrid', '__type': 'IntGrid', 'gridSize': "
             "8, "
             "'intGridValuesGroups': [{'uid': 4, 'identifier': 'hazards'}], 'intGridValues': ["
             "{'value': 7, 'identifier': 'lava', 'color': '#ff4000', 'groupUid': 4}, "
             "{'value': 1, 'identifier': null, 'color': '#000000'}]}]",
             sheet(8, "")),
        layer("IntGrid", text("'intGridCsv': [%s,0,0,\n0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0] %s",
                              first_values, more)),
        "");
}

static void int_grid_values_are_tiles(void **state) {
    (void)state;
    put_int_grid("1,7,0", "");
    tl_level *level = compile("game.ldtk --set layer:IntGrid:collision=true");
    tl_tile lava = tl_tile_of(level, tl_gid_at(level, 1, 1, 0));
    assert_true(lava.id == 7 && tl_prop_int(lava.props, "value", 0) == 7);
    assert_string_equal(lava.class_name, "lava");
    assert_string_equal(tl_prop_string(lava.props, "identifier", ""), "lava");
    assert_string_equal(tl_prop_string(lava.props, "group", ""), "hazards");
    assert_int_equal(tl_prop_color(lava.props, "color", (tl_color){0}).g, 0x40);
    picture colors = draw(level);
    assert_int_equal(color_distance(pixel_at(&colors, 15, 7), (tl_color){255, 64, 0, 255}), 0);
    assert_int_equal(pixel_at(&colors, 16, 7).a, 0);
    assert_contains(run("tiledc --dump=colliders compiled.bin | tr -d ' '").out, "[8,0,8,8]");
    tl_close(level);

    put_int_grid("1,7,0",
                 ", '__tilesetDefUid': 1, 'autoLayerTiles': [{'px': [0, 0], 'src': [0, 0]}]");
    level = compile("game.ldtk");
    picture tiles = draw(level);
    assert_int_equal(tl_tile_of(level, tl_gid_at(level, tl_layer_named(level, "IntGrid"), 1, 0)).id,
                     7);
    assert_int_equal(pixel_at(&tiles, 15, 7).a, 0);
    assert_int_equal(color_distance(pixel_at(&tiles, 1, 0), art_at(1, 0)), 0);
    tl_close(level);
}

/* ---- Entities ---- */

static const char *entities(const char *list) {
    return layer("Entities", text("'entityInstances': [%s]", list));
}

static const char *field(const char *name, const char *type, const char *value) {
    return text("{'__identifier': '%s', '__type': '%s', '__value': %s}", name, type, value);
}

static void entities_have_their_fields(void **state) {
    (void)state;
    static const char *const fields[][3] = {
        {"hp", "Int", "12"},
        {"speed", "Float", "0.1"},
        {"angry", "Bool", "true"},
        {"says", "Multilines", "'a\\nb'"},
        {"tint", "Color", "'#010203'"},
        {"none", "Int", "null"},
        {"loot", "LocalEnum.Item", "'Key'"},
        {"sound", "FilePath", "'sounds/../growl.ogg'"},
        {"path", "Array<Point>", "[{'cx': 1, 'cy': 2}, null]"},
        {"icon", "Tile", "{'tilesetUid': 1, 'x': 8, 'y': 0, 'w': 8, 'h': 8}"},
        {"mate", "EntityRef", "{'entityIid': 'b'}"},
        {"far", "Array<EntityRef>", "[{'entityIid': 'c'}]"}};
    const char *list = field("empty", "String", "''");
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        list = text("%s, %s", list, field(fields[i][0], fields[i][1], fields[i][2]));
    const char *here =
        entities(text("{'__identifier': 'Mob', 'iid': 'a', 'defUid': 3, 'px': [20, 30], "
                      "'__pivot': [0.5, 1], 'width': 10, 'height': 6, '__tags': ['enemy'], "
                      "'fieldInstances': [%s]}, {'__identifier': 'Door', 'iid': 'b'}",
                      list));
    put_project(
        text("%s, 'entities': [{'uid': 3, 'identifier': 'Mob', 'renderMode': 'Ellipse'}], 'enums': "
             "[{'identifier': 'Item', 'values': [{'id': 'Coin'}, {'id': 'Key'}]}]",
             plain_definitions()),
        text("'levels': [%s, %s]",
             level_of("Start", here,
                      text(", 'fieldInstances': [%s]",
                           field("boss", "EntityRef", "{'entityIid': 'a'}"))),
             level_of("End", entities("{'iid': 'x'}, {'iid': 'c'}"), "")));
    tl_level *level = compile("game.ldtk --header game.h");
    tl_object mob = tl_prop_object(level, tl_map_of(level).props, "boss");
    tl_props props = mob.props;
    assert_string_equal(mob.class_name, "Mob");
    assert_true(mob.shape == TL_ELLIPSE && mob.x == 15 && mob.y == 24 && mob.width == 10);
    assert_true(tl_prop_int(props, "ldtk.x", 0) == 20 && tl_prop_int(props, "ldtk.y", 0) == 30);
    assert_string_equal(tl_prop_at(tl_prop(props, "ldtk.tags").members, 0).text, "enemy");
    assert_true(tl_prop(props, "hp").type == TL_TYPE_INT && tl_prop_int(props, "hp", 0) == 12);
    assert_true(tl_prop_float(props, "speed", 0) == 0.1 && tl_prop_bool(props, "angry", false));
    assert_true(tl_has_prop(props, "empty") && !tl_has_prop(props, "none"));
    assert_string_equal(tl_prop(props, "says").text, "a\nb");
    assert_int_equal(color_distance(tl_prop(props, "tint").color, (tl_color){1, 2, 3, 255}), 0);
    assert_string_equal(tl_prop(props, "loot").text, "Key");
    assert_string_equal(tl_prop(props, "loot").custom_type, "Item");
    assert_int_equal(tl_prop_int(props, "loot", 0), 1);
    assert_string_equal(tl_prop(props, "sound").text, "growl.ogg");
    assert_int_equal(tl_prop(props, "path").members.count, 2);
    assert_int_equal(tl_prop_int(tl_prop_at(tl_prop(props, "path").members, 0).members, "cy", 0),
                     2);
    assert_int_equal(tl_prop_int(tl_prop(props, "icon").members, "gid", 0), 2);
    assert_string_equal(tl_prop_object(level, props, "mate").name, "Door");
    tl_props far = tl_prop_at(tl_prop(props, "far").members, 0).members;
    assert_string_equal(tl_prop_string(far, "level", ""), "End");
    assert_int_equal(tl_prop_int(far, "id", 0), 2);
    assert_contains(get_bytes("game.h", NULL), "ITEM_KEY");
    tl_close(level);
}

/* Each gives the pixel of the sheet that a pixel of the level shows, or a negative x for none. The
 * entity covers 24 by 12 from (8, 8), has its pivot at the bottom right, and shows 6 by 6 of the
 * sheet from (2, 3). */
static tl_cell fit_pixel(const char *mode, int x, int y) {
    x -= 8, y -= 8;
    tl_cell at = {-9, 0};
    if (!strcmp(mode, "Stretch"))
        at = (tl_cell){x / 4, y / 2};
    if (!strcmp(mode, "FitInside") && x >= 12)
        at = (tl_cell){(x - 12) / 2, y / 2};
    if (!strcmp(mode, "Cover"))
        at = (tl_cell){x / 4, (y + 12) / 4};
    if (!strcmp(mode, "Repeat"))
        at = (tl_cell){x % 6, y % 6};
    if (!strncmp(mode, "FullSize", 8) && x >= 18 && y >= 6)
        at = (tl_cell){x - 18, y - 6};
    if (!strcmp(mode, "NineSlice")) /* with borders of 1 above and right, and 2 below and left */
        at = (tl_cell){x < 2     ? x
                       : x == 23 ? 5
                                 : 2 + (x - 2) % 3,
                       y < 1     ? y
                       : y >= 10 ? y - 6
                                 : 1 + (y - 1) % 3};
    return x < 0 || y < 0 || x >= 24 || y >= 12 ? (tl_cell){-1, 0} : (tl_cell){at.x + 2, at.y + 3};
}

static void check_picture(const char *mode, tl_cell (*pixel)(const char *, int, int)) {
    tl_level *level = compile("game.ldtk");
    picture got = draw(level);
    for (int i = 0; i < SIDE * SIDE; i++) {
        tl_cell at = pixel(mode, i % SIDE, i / SIDE);
        if (color_distance(got.pixels[i], at.x < 0 ? (tl_color){0} : art_at(at.x, at.y)))
            fail_msg("%s is wrong at %d, %d", mode, i % SIDE, i / SIDE);
    }
    tl_close(level);
}

static void entities_show_their_tiles(void **state) {
    (void)state;
    static const char *const modes[] = {"Stretch",  "FitInside",       "Cover",
                                        "Repeat",   "FullSizeCropped", "FullSizeUncropped",
                                        "NineSlice"};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        put_level(
            text("%s, 'entities': [{'uid': 3, 'tileRenderMode': '%s', 'nineSliceBorders': [1, 1, "
                 "2, 2]}]",
                 plain_definitions(), modes[i]),
            entities("{'defUid': 3, 'px': [32, 20], '__pivot': [1, 1], 'width': 24, 'height': 12, "
                     "'__tile': {'tilesetUid': 1, 'x': 2, 'y': 3, 'w': 6, 'h': 6}}, {'defUid': 3, "
                     "'width': 8, 'height': 8, '__tile': {'tilesetUid': 9, 'w': 8, 'h': 8}}"),
            "");
        check_picture(modes[i], fit_pixel);
    }
    tl_level *level = compile("game.ldtk");
    tl_objects pictures = tl_objects_in_layer(level, tl_layer_named(level, "Entities.2"));
    assert_int_equal(tl_objects_in_layer(level, tl_layer_named(level, "Entities")).count, 2);
    assert_int_equal(tl_prop_object(level, tl_object_at(&pictures, 0).props, "ldtk.entity").id, 1);
    tl_close(level);
}

/* ---- Backgrounds ---- */

static tl_cell background_pixel(const char *mode, int x, int y) {
    if (!strcmp(mode, "Repeat"))
        return (tl_cell){(x + 16) % SHEET, (y + 8) % SHEET};
    return y < 4 ? (tl_cell){-1, 0} : (tl_cell){(x + 5) / 4, (y - 4 + 2) / 4};
}

static void backgrounds_crop_and_repeat(void **state) {
    (void)state;
    put_level("", "",
              ", 'bgRelPath': 'art.png', 'bgPos': 'Cover', '__bgPos': {'topLeftPx': [0, 4], "
              "'scale': [4, 4], 'cropRect': [1.25, 0.5, 10, 9]}");
    check_picture("Cover", background_pixel);
    put_level("", "",
              ", 'bgRelPath': 'art.png', 'bgPos': 'Repeat', '__bgPos': {'topLeftPx': [8, 16], "
              "'scale': [1, 1], 'cropRect': [0, 0, 24, 24]}");
    check_picture("Repeat", background_pixel);
}

/* ---- Worlds ---- */

static const char *list_maps(const char *arguments) {
    tl_level *level = compile(arguments);
    const char *list = "";
    for (uint32_t i = 0; i < tl_map_count(tl_file_of(level)); i++) {
        tl_map map = tl_map_at(tl_file_of(level), i);
        list = text("%s%s@%g,%g ", list, map.name, map.world_position.x, map.world_position.y);
    }
    tl_close(level);
    return list;
}

static const char *world(const char *layout, const char *second) {
    return text("'worldLayout': '%s', 'levels': [%s, %s]", layout,
                level_of("A", "",
                         text(", 'worldX': -1, 'worldY': -1, 'worldDepth': 2, '__neighbours': "
                              "[{'levelIid': 'iid-%s', 'dir': 'e'}]",
                              second)),
                level_of(second, "", ", 'worldX': 256, 'worldY': -512"));
}

static void levels_lie_in_their_worlds(void **state) {
    (void)state;
    static const char *const layouts[][2] = {{"Free", "A@-1,-1 B@256,-512 "},
                                             {"GridVania", "A@-1,-1 B@256,-512 "},
                                             {"LinearHorizontal", "A@0,0 B@40,0 "},
                                             {"LinearVertical", "A@0,0 B@0,40 "}};
    for (int i = 0; i < 4; i++) {
        put_project("", world(layouts[i][0], "B"));
        assert_string_equal(list_maps("game.ldtk"), layouts[i][1]);
    }
    assert_int_equal(run("cp game.ldtk other.ldtk").status, 0);
    assert_string_equal(list_maps("game.ldtk other.ldtk"),
                        "game/A@0,0 game/B@0,40 other/A@0,0 other/B@0,40 ");

    put_project("", text("'worldLayout': null, 'levels': [], 'worlds': [{'identifier': 'Up', %s}, "
                         "{'identifier': 'Down', %s}]",
                         world("LinearHorizontal", "B"), world("LinearVertical", "C")));
    assert_string_equal(list_maps("game.ldtk"), "Up/A@0,0 B@40,0 Down/A@0,0 C@0,40 ");
    tl_level *level = compile("game.ldtk");
    tl_props props = tl_map_of(level).props;
    tl_props neighbour = tl_prop_at(tl_prop(props, "ldtk.neighbours").members, 0).members;
    assert_string_equal(tl_prop_string(props, "ldtk.world", ""), "Up");
    assert_true(tl_prop_int(props, "ldtk.depth", 0) == 2 &&
                tl_prop_int(props, "ldtk.width", 0) == SIDE);
    assert_string_equal(tl_prop_string(neighbour, "level", ""), "B");
    assert_string_equal(tl_prop_string(neighbour, "direction", ""), "e");
    tl_close(level);
}

static void levels_may_have_their_own_files(void **state) {
    (void)state;
    const char *tiles =
        layer("Tiles", "'__tilesetDefUid': 1, 'gridTiles': [{'px': [8, 0], 'src': [8, 0]}]");
    const char *more = ", 'bgRelPath': 'art.png', '__bgPos': {'cropRect': [0, 0, 5, 5]}";
    put_level(plain_definitions(), tiles, more);
    assert_int_equal(run("tiledc game.ldtk -o whole.bin").status, 0);
    put_project(plain_definitions(), "'levels': [{'identifier': 'Start', 'layerInstances': null, "
                                     "'externalRelPath': 'game/Start.ldtkl'}]");
    assert_contains(run("tiledc game.ldtk -o split.bin").err, "cannot read level game/Start.ldtkl");
    put_json("game/Start.ldtkl", "{}");
    assert_contains(run("tiledc game.ldtk -o split.bin").err, "not an LDtk level");
    put_json("game/Start.ldtkl", level_of("Start", tiles, more));
    assert_int_equal(
        run("tiledc game.ldtk -o split.bin --depfile split.d && cmp whole.bin split.bin").status,
        0);
    assert_contains(get_bytes("split.d", NULL), "game/Start.ldtkl");
    assert_contains(run("tiledc game/Start.ldtkl -o split.bin").err, "compile the .ldtk file");
}

/* ---- Faults ---- */

static void expect_message(int status, const char *part) {
    outcome done = run("tiledc game.ldtk -o out.bin");
    assert_contains(done.err, part);
    assert_int_equal(done.status, status);
}

static void faults_are_named(void **state) {
    (void)state;
    static const char *const lists[] = {"{'px': [1 2]}", "{'px': 'a'}", "{'px': [1e30, 0]}",
                                        "{} {}",         "7",           "{'f': 0},"};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        put_level(plain_definitions(),
                  layer("Tiles", text("'__tilesetDefUid': 1, 'gridTiles': [%s]", lists[i])), "");
        expect_message(1, "layer \"Tiles\": this is not part of a list of tiles");
    }
    put_level(plain_definitions(), layer("Tiles", "'__tilesetDefUid': 9, 'gridTiles': [{'f': 0}]"),
              "");
    expect_message(0, "no image file");
    put_level(plain_definitions(), layer("Shiny", "'visible': true"), "");
    expect_message(1, "Shiny");
    put_level("", entities(""), "");
    expect_message(1, "does not define it");
    put_level(
        plain_definitions(),
        entities(text("{'fieldInstances': [%s]}", field("to", "EntityRef", "{'entityIid': 'z'}"))),
        "");
    expect_message(0, "field \"to\" refers to an entity that is not in the project");
    put_level(text("%s, 'entities': [{'uid': 3, 'tileRenderMode': 'Repeat'}]", plain_definitions()),
              entities("{'defUid': 3, 'width': 99999, 'height': 99999, '__tile': {'tilesetUid': 1, "
                       "'w': 1, 'h': 1}}"),
              "");
    expect_message(1, "--max-cell-bytes");
    put_int_grid("1,3,0", "");
    expect_message(0, "value 3 is not defined");
    put_int_grid("1,0", "");
    expect_message(1, "24 values for 25 cells");
    put_int_grid("1,x,0", "");
    expect_message(1, "not an IntGrid value");
    put_json("game.ldtk", "{'jsonVersion': '0.9.3'}");
    expect_message(1, "1.0 or later");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tiles_keep_their_order),
                                       cmocka_unit_test(stacked_tiles_become_layers),
                                       cmocka_unit_test(parallax_scales_tiles),
                                       cmocka_unit_test(int_grid_values_are_tiles),
                                       cmocka_unit_test(entities_have_their_fields),
                                       cmocka_unit_test(entities_show_their_tiles),
                                       cmocka_unit_test(backgrounds_crop_and_repeat),
                                       cmocka_unit_test(levels_lie_in_their_worlds),
                                       cmocka_unit_test(levels_may_have_their_own_files),
                                       cmocka_unit_test(faults_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
