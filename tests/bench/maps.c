#include "bench/maps.h"

#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#define PUT(...) (void)fprintf(file, __VA_ARGS__)

const char *const *list_maps(const char *folder) {
    static const char *paths[MOST_LISTED_MAPS + 1];
    setenv("FOLDER", folder, 1);
    char *rest, *lines = (char *)run("cd \"$ROOT\" && cd \"$FOLDER\" && "
                                     "find \"$PWD\" -name '*.tm[xj]' -o -name '*.json' | sort")
                             .out;
    size_t count = 0;
    for (char *line = strtok_r(lines, "\n", &rest); line && count < MOST_LISTED_MAPS;
         line = strtok_r(NULL, "\n", &rest))
        paths[count++] = line;
    paths[count] = NULL;
    return paths;
}

static FILE *create(const char *name) {
    if (!get_bytes("sheet.png", NULL))
        put_sheet("sheet.png", 16, 16, 16, 16);
    FILE *file = fopen(scratch(name), "w");
    if (!file)
        abort();
    return file;
}

static FILE *begin_map(const char *name, int width, int height, bool json, bool infinite) {
    FILE *file = create(name);
    if (json)
        PUT("{\"type\":\"map\",\"version\":\"1.10\",\"orientation\":\"orthogonal\",\"renderorder\":"
            "\"right-down\",\"width\":%d,\"height\":%d,\"tilewidth\":16,\"tileheight\":16,"
            "\"infinite\":false,\"tilesets\":[{\"firstgid\":1,\"name\":\"sheet\",\"tilewidth\":16,"
            "\"tileheight\":16,\"tilecount\":256,\"columns\":16,\"margin\":0,\"spacing\":0,"
            "\"image\":\"sheet.png\",\"imagewidth\":256,\"imageheight\":256}],\n\"layers\":[",
            width, height);
    else
        PUT("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.10\" "
            "orientation=\"orthogonal\" renderorder=\"right-down\" width=\"%d\" height=\"%d\" "
            "tilewidth=\"16\" tileheight=\"16\" infinite=\"%d\">\n <tileset firstgid=\"1\" "
            "name=\"sheet\" tilewidth=\"16\" tileheight=\"16\" tilecount=\"256\" columns=\"16\">\n"
            "  <image source=\"sheet.png\" width=\"256\" height=\"256\"/>\n </tileset>\n",
            width, height, infinite);
    return file;
}

static void end_map(FILE *file, bool json) {
    PUT(json ? "]}\n" : "</map>\n");
    if (fclose(file) != 0)
        abort();
}

static void put_base64(FILE *file, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (size_t j = i; j < i + 3; j++)
            group = group << 8 | (j < size ? bytes[j] : 0);
        for (size_t j = 0; j < 4; j++)
            (void)putc(i + j <= size ? digits[group >> (18 - 6 * j) & 63] : '=', file);
    }
}

static void put_cells(FILE *file, const uint32_t *gids, int width, int height, cell_form form) {
    const size_t count = (size_t)width * (size_t)height, size = count * sizeof *gids;
    if (form == CELLS_CSV || form == CELLS_JSON) {
        for (size_t i = 0; i < count; i++)
            PUT("%s%s%u",
                i == 0               ? ""
                : form == CELLS_JSON ? ", "
                                     : ",",
                i % (size_t)width ? "" : "\n", gids[i]);
        return;
    }
    uLongf packed_size = size + size / 8 + 1024;
    uint8_t *packed = malloc(packed_size);
    if (!packed)
        abort();
    if (form == CELLS_ZSTD)
        packed_size = ZSTD_compress(packed, packed_size, gids, size, 3);
    else if (form == CELLS_ZLIB &&
             compress(packed, &packed_size, (const Bytef *)gids, size) != Z_OK)
        abort();
    put_base64(file, form == CELLS_BASE64 ? (const uint8_t *)gids : packed,
               form == CELLS_BASE64 ? size : packed_size);
    free(packed);
}

static void put_layer(FILE *file, int id, const uint32_t *gids, int width, int height,
                      cell_form form) {
    static const char *const encodings[] = {[CELLS_CSV] = "\"csv\"",
                                            [CELLS_BASE64] = "\"base64\"",
                                            [CELLS_ZLIB] = "\"base64\" compression=\"zlib\"",
                                            [CELLS_ZSTD] = "\"base64\" compression=\"zstd\""};
    if (form == CELLS_JSON)
        PUT("%s{\"id\":%d,\"name\":\"layer %d\",\"type\":\"tilelayer\",\"opacity\":1,\"visible\":"
            "true,\"x\":0,\"y\":0,\"width\":%d,\"height\":%d,\"data\":[",
            id > 1 ? "," : "", id, id, width, height);
    else
        PUT(" <layer id=\"%d\" name=\"layer %d\" width=\"%d\" height=\"%d\">\n  <data encoding=%s>",
            id, id, width, height, encodings[form]);
    put_cells(file, gids, width, height, form);
    PUT(form == CELLS_JSON ? "]}\n" : "\n</data>\n </layer>\n");
}

static void put_cell_map(const char *name, int width, int height, cell_form form, uint64_t seed) {
    FILE *file = begin_map(name, width, height, form == CELLS_JSON, false);
    const size_t count = (size_t)width * (size_t)height;
    uint32_t *gids = calloc(count, sizeof *gids);
    if (!gids)
        abort();
    for (uint32_t layer = 0; layer < 4; layer++) {
        for (size_t i = 0; i < count; i++)
            gids[i] =
                random_below(&seed, 1u << layer) ? 0 : 1 + layer * 64 + random_below(&seed, 64);
        put_layer(file, (int)layer + 1, gids, width, height, form);
    }
    free(gids);
    end_map(file, form == CELLS_JSON);
}

const char *write_cell_map(int width, int height, cell_form form) {
    const char *name =
        text("cells-%dx%d-%d.%s", width, height, form, form == CELLS_JSON ? "tmj" : "tmx");
    put_cell_map(name, width, height, form, 1);
    return name;
}

static void put_object(FILE *file, int id, uint64_t *seed, bool json) {
    static const char *const shapes[2][3] = {
        {">\n", ">\n   <polygon points=\"0,0 24,3.5 12,18\"/>\n", " gid=\"7\">\n"},
        {"", "\"polygon\":[{\"x\":0,\"y\":0},{\"x\":24,\"y\":3.5},{\"x\":12,\"y\":18}],",
         "\"gid\":7,"}};
    const double x = random_between(seed, 0, 16000), y = random_between(seed, 0, 16000);
    const uint32_t hp = random_below(seed, 1000), kind = random_below(seed, 40);
    if (json)
        PUT("%s{\"id\":%d,\"name\":\"thing %d\",\"type\":\"kind %u\",\"x\":%.2f,\"y\":%.2f,"
            "\"width\":16,\"height\":16,\"rotation\":0,\"visible\":true,%s\"properties\":["
            "{\"name\":\"hp\",\"type\":\"int\",\"value\":%u},{\"name\":\"says\",\"type\":"
            "\"string\","
            "\"value\":\"line %u\"},{\"name\":\"speed\",\"type\":\"float\",\"value\":%.2f}]}\n",
            id > 1 ? "," : "", id, id, kind, x, y, shapes[1][id % 3], hp, hp * kind, x / 999);
    else
        PUT("  <object id=\"%d\" name=\"thing %d\" type=\"kind %u\" x=\"%.2f\" y=\"%.2f\" "
            "width=\"16\" height=\"16\"%s   <properties>\n    <property name=\"hp\" type=\"int\" "
            "value=\"%u\"/>\n    <property name=\"says\" value=\"line %u\"/>\n    <property "
            "name=\"speed\" type=\"float\" value=\"%.2f\"/>\n   </properties>\n  </object>\n",
            id, id, kind, x, y, shapes[0][id % 3], hp, hp * kind, x / 999);
}

const char *write_object_map(int count, bool json) {
    const char *name = text("objects-%d.%s", count, json ? "tmj" : "tmx");
    FILE *file = begin_map(name, 1000, 1000, json, false);
    uint64_t seed = 2;
    PUT(json ? "{\"id\":1,\"name\":\"things\",\"type\":\"objectgroup\",\"opacity\":1,\"visible\":"
               "true,\"objects\":["
             : " <objectgroup id=\"1\" name=\"things\">\n");
    for (int id = 1; id <= count; id++)
        put_object(file, id, &seed, json);
    PUT(json ? "]}" : " </objectgroup>\n");
    end_map(file, json);
    return name;
}

const char *write_scattered_map(int chunks) {
    const char *name = text("scattered-%d.tmx", chunks);
    FILE *file = begin_map(name, 32, 32, false, true);
    uint64_t seed = 3;
    PUT(" <layer id=\"1\" name=\"islands\" width=\"32\" height=\"32\">\n  <data "
        "encoding=\"csv\">\n");
    for (int i = 0; i < chunks; i++) {
        uint32_t gids[256];
        for (size_t j = 0; j < 256; j++)
            gids[j] = random_below(&seed, 12);
        PUT("<chunk x=\"%d\" y=\"%d\" width=\"16\" height=\"16\">",
            ((int)random_below(&seed, 100000) - 50000) * 16, (i - chunks / 2) * 48);
        put_cells(file, gids, 16, 16, CELLS_CSV);
        PUT("\n</chunk>\n");
    }
    PUT("  </data>\n </layer>\n");
    end_map(file, false);
    return name;
}

const char *write_tile_map(int tiles) {
    const int width = 1600, height = tiles / 100 * 16;
    tl_color *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);
    if (!pixels)
        abort();
    uint64_t seed = 4;
    for (int i = 0; i < width * height; i++)
        pixels[i] =
            i && random_below(&seed, 3) ? pixels[i - 1] : sheet_color(random_below(&seed, 32));
    put_png(text("tiles-%d.png", tiles), width, height, (const uint8_t *)pixels);
    free(pixels);
    const char *name = text("tiles-%d.tmx", tiles);
    FILE *file = begin_map(name, 1, 1, false, false);
    PUT(" <tileset firstgid=\"257\" name=\"many\" tilewidth=\"16\" tileheight=\"16\">\n"
        "  <image source=\"tiles-%d.png\" width=\"%d\" height=\"%d\"/>\n",
        tiles, width, height);
    for (int id = 0; id < tiles; id += 4)
        PUT("  <tile id=\"%d\" type=\"kind %d\"/>\n", id, id % 40);
    PUT(" </tileset>\n");
    put_layer(file, 1, &(uint32_t){257}, 1, 1, CELLS_CSV);
    end_map(file, false);
    return name;
}

const char *write_world(int maps) {
    const char *name = text("world-%d.world", maps);
    FILE *file = create(name);
    PUT("{\"type\":\"world\",\"maps\":[");
    for (int i = 0; i < maps; i++) {
        put_cell_map(text("room-%d.tmx", i), 32, 32, CELLS_CSV, (uint64_t)i);
        PUT("%s{\"fileName\":\"room-%d.tmx\",\"x\":%d,\"y\":%d}\n", i ? "," : "", i, i % 32 * 512,
            i / 32 * 512);
    }
    end_map(file, true);
    return name;
}
