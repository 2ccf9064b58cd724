#include "support/wang_maps.h"

#include <stdio.h>
#include <string.h>

wang_map *new_wang_map(tl_layout layout, tl_wang_type type, uint32_t color_count) {
    static wang_map map;
    memset(&map, 0, sizeof map);
    map.layout = layout;
    map.type = type;
    map.color_count = color_count;
    map.tile_contents = map.more = "";
    return &map;
}

void add_wang_tile(wang_map *map, const uint8_t colors[8], float weight) {
    assert_true(map->tile_count < WANG_MOST_TILES);
    memcpy(map->colors[map->tile_count], colors, 8);
    map->weights[map->tile_count++] = weight;
}

void add_wang_pairs(wang_map *map, uint32_t slots, uint8_t low, uint8_t high) {
    for (uint32_t mask = 0; mask < 256; mask++) {
        uint8_t colors[8] = {0};
        for (uint32_t slot = 0; slot < 8; slot++)
            if (slots >> slot & 1)
                colors[slot] = mask >> slot & 1 ? high : low;
        bool wanted = !(mask & ~slots) && (mask || low);
        for (uint32_t i = 0; wanted && i < map->tile_count; i++)
            wanted = memcmp(map->colors[i], colors, 8) != 0;
        if (wanted)
            add_wang_tile(map, colors, 1);
    }
}

static const char *orientation_of(tl_layout layout) {
    if (layout < TL_LAYOUT_STAGGERED_ROWS_ODD)
        return layout < TL_LAYOUT_ISOMETRIC || layout == TL_LAYOUT_COMPASS
                   ? "orientation='orthogonal'"
                   : "orientation='isometric'";
    const uint32_t stagger = layout - TL_LAYOUT_STAGGERED_ROWS_ODD;
    return text("orientation='%s' staggeraxis='%s' staggerindex='%s'",
                !is_hex(layout) ? "staggered" : "hexagonal' hexsidelength='8",
                stagger & 2 ? "x" : "y", stagger & 1 ? "even" : "odd");
}

static void print_set(const wang_map *map, FILE *file) {
    static const char *const types[] = {"corner", "edge", "mixed"};
    fprintf(file, "<wangsets><wangset name='set' type='%s' tile='-1'>\n", types[map->type]);
    for (uint32_t i = 1; i <= map->color_count; i++)
        fprintf(file, "<wangcolor name='c%u' color='#ff0000' tile='-1' probability='%g'/>\n", i,
                i == map->color_count && map->last_color_weight > 0 ? map->last_color_weight : 1);
    for (uint32_t i = 0; i < map->tile_count; i++) {
        const uint8_t *c = map->colors[i];
        fprintf(file, "<wangtile tileid='%u' wangid='%u,%u,%u,%u,%u,%u,%u,%u'/>\n", i, c[0], c[1],
                c[2], c[3], c[4], c[5], c[6], c[7]);
    }
    fputs("</wangset></wangsets>", file);
}

static void print_empty_layer(const char *name, int size, FILE *file) {
    fprintf(file,
            "<layer name='%s' width='%d' height='%d'><properties><property name='collision' "
            "type='bool' value='%s'/></properties><data encoding='csv'>",
            name, size, size, strcmp(name, "ground") == 0 ? "true" : "false");
    for (int i = 0; i < size * size; i++)
        fputs(i ? ",0" : "0", file);
    fputs("</data></layer>\n", file);
}

tl_level *compile_wang_map(const wang_map *map) {
    static bool has_sheet;
    if (!has_sheet)
        put_sheet("wang.png", 16, 16, 64, WANG_MOST_TILES / 64);
    has_sheet = true;

    FILE *file = fopen(scratch("map.tmx"), "w");
    assert_non_null(file);
    fprintf(file,
            "<map %s width='%d' height='%d' tilewidth='16' tileheight='16' infinite='%d'>\n"
            "<tileset firstgid='1' name='art' tilewidth='16' tileheight='16'>"
            "<image source='wang.png'/><transformations hflip='%u' vflip='%u' rotate='%u' "
            "preferuntransformed='%u'/>\n",
            orientation_of(map->layout), map->size, map->size, !map->size, map->transformations & 1,
            map->transformations >> 1 & 1, map->transformations >> 2 & 1,
            map->transformations >> 3 & 1);
    for (uint32_t i = 0; i < map->tile_count; i++)
        fprintf(file, "<tile id='%u' probability='%g'>%s</tile>\n", i, map->weights[i],
                map->tile_contents);
    print_set(map, file);
    fprintf(file, "</tileset>%s\n", map->more);
    print_empty_layer("ground", map->size, file);
    print_empty_layer("picture", map->size, file);
    fputs("</map>\n", file);
    assert_int_equal(fclose(file), 0);
    return compile("map.tmx --no-textures");
}

tl_rules wang_rules_of(const tl_level *level) {
    return (tl_rules){.set = tl_wang_set_named(level, "set")};
}

bool is_hex(tl_layout layout) {
    return layout >= TL_LAYOUT_HEX_ROWS_ODD;
}

uint32_t slots_of(tl_layout layout, tl_wang_type type) {
    if (type == TL_WANG_CORNER)
        return 0xAA;
    return type == TL_WANG_EDGE && !is_hex(layout) ? 0x55 : tl_layout_slots(layout);
}

wang_map *random_set(uint64_t *seed, tl_layout layout, tl_wang_type type) {
    static const uint32_t color_counts[] = {1, 2, 3, 9};
    wang_map *map = new_wang_map(layout, type, color_counts[random_below(seed, 4)]);
    const uint32_t slots = slots_of(layout, type), lowest = random_below(seed, 2);
    for (uint32_t count = 8 + random_below(seed, 40); map->tile_count < count;) {
        uint8_t colors[8] = {0};
        for (uint32_t slot = 0; slot < 8; slot++) {
            const uint32_t low = map->tile_count ? lowest : 1;
            if (slots >> slot & 1)
                colors[slot] = (uint8_t)(low + random_below(seed, map->color_count + 1 - low));
        }
        if (memcmp(colors, "\0\0\0\0\0\0\0", 8) != 0)
            add_wang_tile(map, colors, (float)random_below(seed, 3));
    }
    return map;
}

void assert_layer_equals(const tl_level *level, tl_layer layer, tl_rect area,
                         const uint32_t *gids) {
    for (int32_t i = 0; i < area.width * area.height; i++)
        assert_int_equal(tl_gid_at(level, layer, area.x + i % area.width, area.y + i / area.width),
                         gids[i]);
}
