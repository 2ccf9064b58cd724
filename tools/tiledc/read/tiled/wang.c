/* Wang sets, and the two older kinds of terrain that Tiled turns into them.
 *
 * A tile's "wangid" is eight colours, counted from 1, in these slots:    7 0 1
 * Even slots are edges, and odd ones are corners.                        6   2
 *                                                                        5 4 3
 */
#include "read/tiled/parts.h"

#include "tiledc/terrain.h"

#include <stdlib.h>
#include <string.h>

enum { WANG_SLOTS = 8, MAX_WANG_COLORS = 255, TERRAIN_CORNERS = 4 };

static const char *const wang_types[] = {
    [TL_WANG_CORNER] = "corner", [TL_WANG_EDGE] = "edge", [TL_WANG_MIXED] = "mixed", NULL};

/* Before Tiled 1.5, edges and corners each counted their own colours. */
typedef struct old_colors {
    word_array edges, corners; /* for each, its number among all the set's colours */
} old_colors;

static wang_color *add_color(reader *in, const node *element, wang_set *set) {
    if (set->colors.count == MAX_WANG_COLORS)
        node_fail(element, NULL, "more than %d colours", MAX_WANG_COLORS);
    wang_color color = {.name = node_text(element, "name"),
                        .class_name = node_text(element, "class"),
                        .tile = node_int(element, "tile", 0),
                        .probability = (float)node_real(element, "probability", 1),
                        .properties = read_properties(in, element)};
    if (!node_color(element, "color", &color.color))
        color.color = 0xFF000000u;
    ARRAY_ADD(set->colors, color);
    return ARRAY_LAST(set->colors);
}

/* Reads a JSON array or text with commas, where a number left out is -1. False unless there are
 * exactly `count` of them. */
static bool read_numbers(const node *owner, const char *key, double *numbers, size_t count) {
    if (!is_xml(owner)) {
        cursor at = node_list(owner, LIST(key));
        while (next_item(&at) && at.index <= count)
            numbers[at.index - 1] = node_int(&at.item, NULL, -1);
        return at.index == count;
    }
    const char *text = node_peek(owner, key);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = -1;
        const char *end = scan_number(skip_space(text), &numbers[i]);
        text = skip_space(end ? end : text);
        if (*text++ != (i + 1 < count ? ',' : '\0'))
            return false;
    }
    return true;
}

static bool read_wang_id(const node *element, double slots[WANG_SLOTS]) {
    const char *text = is_xml(element) ? node_peek(element, "wangid") : "";
    if (!*text || strchr(text, ','))
        return read_numbers(element, "wangid", slots, WANG_SLOTS);
    /* Before Tiled 1.5 it was one hexadecimal number, with slot 0 in its last digit. */
    char *end;
    unsigned long long nibbles = strtoull(text, &end, 16);
    for (unsigned i = 0; i < WANG_SLOTS; i++)
        slots[i] = (double)(nibbles >> 4 * i & 15);
    return !*end && nibbles <= UINT32_MAX;
}

static void read_wang_tile(const node *element, wang_set *set, const old_colors *old) {
    tl_wang_tile_record result = {0};
    if (!read_tileid(element, &result.id))
        return;
    double slots[WANG_SLOTS];
    if (!read_wang_id(element, slots))
        node_fail(element, "wangid", "the wangid of tile %u is not eight numbers", result.id);
    for (unsigned i = 0; i < WANG_SLOTS; i++) {
        if (slots[i] < 0 || slots[i] > (double)set->colors.count)
            node_fail(element, "wangid", "tile %u has colour %g, but the set has %zu", result.id,
                      slots[i], set->colors.count);
        const word_array *unified = i % 2 == 0 ? &old->edges : &old->corners;
        uint32_t color = (uint32_t)slots[i];
        result.colors[i] =
            (uint8_t)(color && color <= unified->count ? unified->items[color - 1] : color);
    }
    ARRAY_ADD(set->tiles, result);
}

static old_colors read_colors(reader *in, const node *element, wang_set *set) {
    enum { PLAIN, EDGE, CORNER, KIND_COUNT };
    static const char *const elements[] = {
        [PLAIN] = "wangcolor", [EDGE] = "wangedgecolor", [CORNER] = "wangcornercolor", NULL};
    static const char *const members[] = {
        [PLAIN] = "colors", [EDGE] = "edgecolors", [CORNER] = "cornercolors"};
    old_colors old = {0};
    /* Colours are numbered as they come. JSON has a list for each kind, and XML one for all. */
    for (int list = 0; list < (is_xml(element) ? 1 : KIND_COUNT); list++) {
        for (cursor at = node_list(element, LIST(members[list])); next_item(&at);) {
            const int kind = is_xml(element) ? find_name(elements, node_name(&at.item)) : list;
            if (kind >= 0)
                add_color(in, &at.item, set);
            if (kind == EDGE)
                ARRAY_ADD(old.edges, (uint32_t)set->colors.count);
            if (kind == CORNER)
                ARRAY_ADD(old.corners, (uint32_t)set->colors.count);
        }
    }
    return old;
}

static wang_set read_wang_set(reader *in, node *element) {
    wang_set set = {.name = node_text(element, "name"), .place = node_place(element, NULL)};
    element->subject = (subject){"Wang set", set.name, -1};
    set.class_name = node_text(element, "class");
    set.tile = node_int(element, "tile", 0);
    set.type = node_has(element, "type") ? node_choice(element, "type", wang_types) : TL_WANG_MIXED;
    set.properties = read_properties(in, element);
    old_colors old = read_colors(in, element, &set);
    if (old.edges.count && !old.corners.count)
        set.type = TL_WANG_EDGE;
    if (old.corners.count && !old.edges.count)
        set.type = TL_WANG_CORNER;
    for (cursor at = node_list(element, LIST("wangtiles", "wangtile")); next_item(&at);)
        read_wang_tile(&at.item, &set, &old);
    return set;
}

void read_wang_sets(reader *in, const node *element, tileset *set) {
    for (cursor at = node_list(element, LIST("wangsets", "wangset", "wangsets")); next_item(&at);)
        ARRAY_ADD(set->wang_sets, read_wang_set(in, &at.item));
}

void read_terrain_types(reader *in, const node *element, tileset *set) {
    wang_set terrains = {
        .name = "Terrains", .place = set->place, .type = TL_WANG_CORNER, .tile = -1};
    for (cursor at = node_list(element, LIST("terrains", "terrain", "terraintypes"));
         next_item(&at);) {
        /* Terrain types have no colours, so each gets one that differs from its neighbours'. */
        add_color(in, &at.item, &terrains)->color = 0xFF000000u | (uint32_t)at.index * 0x9E3779u;
    }
    if (terrains.colors.count)
        ARRAY_ADD(set->wang_sets, terrains);
}

void read_tile_terrain(const node *element, tileset *set, uint32_t id) {
    /* A terrain lists the top left, top right, bottom left and bottom right corners. */
    static const unsigned slots[TERRAIN_CORNERS] = {7, 1, 5, 3};
    if (!set->wang_sets.count || !node_has(element, "terrain"))
        return;
    wang_set *terrains = &set->wang_sets.items[0];
    tl_wang_tile_record result = {.id = id};
    double corners[TERRAIN_CORNERS] = {0};
    bool valid = read_numbers(element, "terrain", corners, TERRAIN_CORNERS);
    for (unsigned i = 0; valid && i < TERRAIN_CORNERS; i++) {
        valid = corners[i] >= -1 && corners[i] < (double)terrains->colors.count;
        result.colors[slots[i]] = (uint8_t)(valid ? corners[i] + 1 : 0);
    }
    if (valid)
        ARRAY_ADD(terrains->tiles, result);
    else
        node_warn(WARN_BAD_VALUE, element, "terrain",
                  "its terrain is not four of the tileset's terrain types");
}

static int compare_wang_tiles(const void *a, const void *b) {
    const tl_wang_tile_record *first = *(const tl_wang_tile_record *const *)a;
    const tl_wang_tile_record *second = *(const tl_wang_tile_record *const *)b;
    return first->id != second->id ? COMPARE(first->id, second->id) : COMPARE(first, second);
}

/* Of several entries for one tile the last counts, and one with no colours is no entry. */
void sort_wang_tiles(wang_set *set) {
    static const uint8_t no_colors[WANG_SLOTS];
    size_t count = set->tiles.count;
    const tl_wang_tile_record **order = allocate_dirty(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = &set->tiles.items[i];
    sort_items(order, count, sizeof *order, compare_wang_tiles);
    set->tiles.items = allocate_dirty(count, sizeof **order);
    set->tiles.capacity = count;
    set->tiles.count = 0;
    for (size_t i = 0; i < count; i++)
        if ((i + 1 == count || order[i + 1]->id != order[i]->id) &&
            memcmp(order[i]->colors, no_colors, WANG_SLOTS) != 0)
            set->tiles.items[set->tiles.count++] = *order[i];
}
