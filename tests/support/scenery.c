#include "scenery.h"

#include <stdio.h>
#include <stdlib.h>

const char *noise_tileset(const noise_sheet *sheet) {
    const int width = sheet->tile_width * sheet->columns, height = sheet->tile_height * sheet->rows;
    uint8_t *pixels = malloc((size_t)width * (size_t)height * 4), *pixel = pixels;
    uint64_t state = sheet->seed;
    assert_non_null(pixels);
    for (int i = 0; i < width * height; i++, pixel += 4) {
        const int id =
            i / width / sheet->tile_height * sheet->columns + i % width / sheet->tile_width;
        for (int channel = 0; channel < 4; channel++)
            pixel[channel] = (uint8_t)random_below(&state, 256);
        if (id * 2 < sheet->columns * sheet->rows)
            pixel[3] = 255;
        else if (!sheet->translucent)
            pixel[3] = pixel[3] < 128 ? 0 : 255;
    }
    put_png(text("%s.png", sheet->name), width, height, pixels);
    free(pixels);
    return text("<tileset firstgid='%u' name='%s' tilewidth='%d' tileheight='%d'>"
                "<image source='%s.png'/>%s</tileset>",
                sheet->first_gid, sheet->name, sheet->tile_width, sheet->tile_height, sheet->name,
                sheet->inner ? sheet->inner : "");
}

uint32_t scattered_gid(const scatter *layer, int32_t x, int32_t y) {
    uint64_t state = ((uint64_t)(uint32_t)y << 32 | (uint32_t)x) * 0xD1342543DE82EF95u +
                     layer->seed * 0x2545F4914F6CDD1Du;
    if (random_between(&state, 0, 1) >= layer->density)
        return 0;
    const uint32_t gid = layer->first_gid + random_below(&state, layer->gid_count);
    return layer->flips ? gid | random_below(&state, 8) << 29 : gid;
}

const char *scatter_layer(const scatter *layer) {
    const tl_rect cells = layer->cells;
    char *csv = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&csv, &size);
    assert_non_null(stream);
    for (int i = 0; i < cells.width * cells.height; i++)
        (void)fprintf(stream, i ? ",%u" : "%u",
                      scattered_gid(layer, cells.x + i % cells.width, cells.y + i / cells.width));
    assert_int_equal(fclose(stream), 0);
    const char *extent = text("width='%d' height='%d'", cells.width, cells.height);
    const char *element =
        text("<layer %s %s><data encoding='csv'>%s%s%s</data></layer>", extent,
             layer->attributes ? layer->attributes : "",
             layer->infinite ? text("<chunk x='%d' y='%d' %s>", cells.x, cells.y, extent) : "", csv,
             layer->infinite ? "</chunk>" : "");
    free(csv);
    return element;
}

const char *map_around(const char *attributes, int width, int height, int tile_size,
                       const char *body) {
    return text("<map %s width='%d' height='%d' tilewidth='%d' tileheight='%d'>%s</map>",
                attributes, width, height, tile_size, tile_size, body);
}
