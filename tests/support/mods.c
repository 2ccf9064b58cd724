/* Writes the sources that mods.h describes. */
#include "support/mods.h"

#include <stdlib.h>

enum { TILE = 8 };

tl_color themed_color(int column, int row, int theme) {
    return (tl_color){(uint8_t)(10 + column * 7), (uint8_t)(10 + row * 7), (uint8_t)(theme * 9),
                      255};
}

void put_themed_sheet(const char *name, int columns, int rows, int theme) {
    const int width = columns * TILE, height = rows * TILE;
    tl_color *pixels = malloc((size_t)width * (size_t)height * sizeof *pixels);
    assert_non_null(pixels);
    for (int i = 0; pixels && i < width * height; i++)
        pixels[i] = themed_color(i % width / TILE, i / width / TILE, theme);
    put_png(name, width, height, (const uint8_t *)pixels);
    free(pixels);
}

void retouch(const char *name, int x, int y, tl_color color) {
    int width, height;
    tl_color *pixels = (tl_color *)get_png(name, &width, &height);
    pixels[y * width + x] = color;
    put_png(name, width, height, (const uint8_t *)pixels);
}

const char *sheet_element(int first_gid, const char *image, const char *children) {
    const char *slash = strrchr(image, '/'), *name = slash ? slash + 1 : image;
    return text("<tileset firstgid='%d' name='%.*s' tilewidth='8' tileheight='8'>"
                "<image source='%s'/>%s</tileset>",
                first_gid, (int)strcspn(name, "."), name, image, children);
}

const char *layer_element(const char *four_gids) {
    return text("<layer name='ground' width='4' height='1'><data encoding='csv'>%s</data></layer>",
                four_gids);
}

void put_map_of(const char *name, const char *children) {
    put_text(name, text("<map version='1.10' orientation='orthogonal' width='4' height='1' "
                        "tilewidth='8' tileheight='8'>%s</map>",
                        children));
}

void run_tiledc(const char *arguments) {
    const outcome result = run("tiledc %s", arguments);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
}

int put_game_and_mod(void **state) {
    (void)state;
    run("rm -rf ./*");
    put_themed_sheet("art/town.png", 4, 4, 1);
    put_themed_sheet("art/cave.png", 2, 2, 2);
    const char *town = sheet_element(1, "../art/town.png", "");
    put_map_of("maps/town.tmx", text("%s%s", town, layer_element("1,2,3,4")));
    put_map_of("maps/cave.tmx",
               text("%s%s", sheet_element(1, "../art/cave.png", ""), layer_element("1,2,3,4")));
    put_map_of("maps/mod.tmx", text("%s%s%s", town, sheet_element(101, "../art/cave.png", ""),
                                    layer_element("2,7,12,16")));
    run_tiledc("maps/town.tmx maps/cave.tmx -o game.bin");
    run_tiledc("maps/mod.tmx --base game.bin -o mod.bin");
    return 0;
}

/* The base is closed at once, so every test also shows that a level keeps it open. */
static tl_level *try_over(const char *name, const char *base_name, tl_error *error) {
    tl_file *base = tl_file_open(&(tl_file_desc){.path = scratch(base_name), .copy = true}, error);
    tl_level *level = tl_open_over(scratch(name), base, error);
    tl_file_close(base);
    return level;
}

tl_level *open_over(const char *name, const char *base_name) {
    tl_error error;
    tl_level *level = try_over(name, base_name, &error);
    if (!level)
        fail_msg("%s", error.message);
    return level;
}

const char *refusal_over(const char *name, const char *base_name) {
    tl_error error;
    assert_null(try_over(name, base_name, &error));
    return text("%s", error.message);
}
