/* An LDtk project's definitions: tilesets, IntGrid values, enums, and kinds of layer and entity.
 * Levels name them by uid. Each sheet becomes a tileset, and so do the values of each IntGrid
 * layer, with a square of its colour as each value's picture. */
#include "read/images/formats.h"
#include "read/ldtk/parts.h"
#include "sheets.h"

#include <math.h>
#include <png.h>
#include <string.h>

enum {
    LARGEST_SWATCH = 64,
    LARGEST_VALUE = 1 << 20,
    LARGEST_LAYER_UID = INT32_MAX / LDTK_IDS_PER_LAYER - 2
};

static void *define(ldtk_project *defined, ldtk_definition kind, const node *element, size_t size) {
    const int32_t key[] = {(int32_t)kind, node_int(element, "uid", -1)};
    return table_put(&defined->by_uid, key, sizeof key, NULL)->pointer = allocate(1, size);
}

const void *find_definition(const ldtk_project *defined, ldtk_definition kind, const node *owner,
                            const char *key) {
    const int32_t wanted[] = {(int32_t)kind, node_int(owner, key, -1)};
    const table_value *found = table_get(&defined->by_uid, wanted, sizeof wanted);
    return found ? found->pointer : NULL;
}

/* Every level lists every tileset, so a tile has the same gid in all of them. */
static tileset_use add_tileset(ldtk_project *defined, const node *element, tileset *set,
                               int64_t id_limit) {
    if (id_limit > TL_GID_MASK / 2 - defined->next_gid)
        node_fail(element, NULL, "there are more tiles than gids can number");
    set->name = element->subject.name;
    set->project = defined->types;
    set->place = node_place(element, NULL);
    ARRAY_ADD(defined->tilesets, (tileset_use){.first_gid = defined->next_gid, .tileset = set});
    defined->next_gid += (uint32_t)(id_limit ? id_limit : 1);
    return *ARRAY_LAST(defined->tilesets);
}

/* `positions` is the set's own table from an id to its place, from 1. */
static tile *tile_with_id(tileset *set, table *positions, uint32_t id) {
    table_value *known = table_put(positions, &id, sizeof id, NULL);
    if (!known->number) {
        ARRAY_ADD(set->tiles, (tile){.id = id, .place = set->place, .probability = 1});
        known->number = set->tiles.count;
    }
    return &set->tiles.items[known->number - 1];
}

static void settle_tiles(tileset *set) {
    sort_tiles(set);
    for (size_t i = 0; i < set->tiles.count; i++)
        sort_properties(&set->tiles.items[i].properties);
}

/* ---- Tilesets ---- */

image *read_ldtk_image(const ldtk_project *defined, const node *owner, const char *key) {
    const char *authored = node_text(owner, key);
    if (!authored)
        return NULL;
    image *result = NEW(image);
    result->place = node_place(owner, key);
    result->file = resolve_reference(defined->in->doc, defined->in->path, authored, result->place);
    return result;
}

/* Tiles are numbered by the image as it is, which may have grown since LDtk saw it. If it
 * cannot be read, either the base has it or resolve_images() will say why. */
static void measure_sheet(const document *doc, const node *element, image *picture) {
    buffer bytes;
    image_size size;
    if (load_file(doc, picture->file.path, picture->place, &bytes) ||
        measure_image(&bytes, &size)) {
        size = (image_size){node_size(element, "pxWid"), node_size(element, "pxHei")};
        measure_in_base(doc, picture->file.authored, &size.width, &size.height);
    }
    discard(bytes.items, bytes.capacity);
    picture->width = size.width;
    picture->height = size.height;
}

uint32_t gid_in_sheet(const ldtk_sheet *sheet, tl_rect crop) {
    const tileset *set = sheet->tiles.tileset;
    if (!set || crop.width != set->tile_width || crop.height != set->tile_height)
        return 0;
    int32_t step = set->tile_width + set->spacing;
    int32_t x = crop.x - set->margin, y = crop.y - set->margin;
    if (x < 0 || y < 0 || x % step || y % step || x / step >= set->columns ||
        y / step >= sheet->rows)
        return 0;
    return sheet->tiles.first_gid + (uint32_t)(y / step * set->columns + x / step);
}

/* LDtk's ids count a partial column at the right edge, and ours do not. */
static void tag_tile(const ldtk_sheet *sheet, table *positions, const node *definition, int32_t id,
                     const char *name, property value) {
    int32_t columns = node_size(definition, "__cWid");
    tileset *set = sheet->tiles.tileset;
    if (!name || !columns || id % columns >= set->columns || id / columns >= sheet->rows)
        return;
    uint32_t own_id = (uint32_t)(id / columns * set->columns + id % columns);
    add_property(&tile_with_id(set, positions, own_id)->properties, name, value);
}

static void read_tile_tags(const ldtk_sheet *sheet, const node *element) {
    table positions = {0};
    for (cursor at = node_list(element, LIST("customData")); next_item(&at);)
        tag_tile(sheet, &positions, element, node_size(&at.item, "tileId"), "ldtk.data",
                 string_value(node_text(&at.item, "data")));
    for (cursor tag = node_list(element, LIST("enumTags")); next_item(&tag);) {
        const char *name = node_text(&tag.item, "enumValueId");
        for (cursor at = node_list(&tag.item, LIST("tileIds")); next_item(&at);)
            tag_tile(sheet, &positions, element, node_size(&at.item, NULL), name,
                     number_value(TL_TYPE_BOOL, 1));
    }
    settle_tiles(sheet->tiles.tileset);
}

static void read_sheet(ldtk_project *defined, const node *element) {
    ldtk_sheet *sheet = define(defined, LDTK_SHEET, element, sizeof *sheet);
    sheet->name = element->subject.name;
    sheet->image = read_ldtk_image(defined, element, "relPath");
    if (!sheet->image)
        return;
    measure_sheet(defined->in->doc, element, sheet->image);
    tileset *set = NEW(tileset);
    set->image = sheet->image;
    set->tile_width = set->tile_height = set->grid_width = set->grid_height =
        (int32_t)node_whole(element, "tileGridSize", 1, UINT16_MAX, 1);
    set->margin = (int32_t)node_whole(element, "padding", 0, UINT16_MAX, 0);
    set->spacing = (int32_t)node_whole(element, "spacing", 0, UINT16_MAX, 0);
    set->columns = (int32_t)sheet_tiles_along(set, set->image->width, set->tile_width);
    sheet->rows = (int32_t)sheet_tiles_along(set, set->image->height, set->tile_height);
    sheet->tiles = add_tileset(defined, element, set, (int64_t)set->columns * sheet->rows);
    set->sheet_count = (uint32_t)(set->columns * sheet->rows);
    property tags = text_list(element, "tags");
    if (tags.members.count)
        add_property(&set->properties, "ldtk.tags", tags);
    read_tile_tags(sheet, element);
}

/* ---- Layers ---- */

/* A square of one colour, as a PNG file. */
static image *make_swatch(uint32_t color, int32_t side, place where) {
    static const uint8_t indices[LARGEST_SWATCH * LARGEST_SWATCH];
    const uint8_t palette[] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color};
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)side,
                     .height = (png_uint_32)side,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = 1};
    image *result = NEW(image);
    *result = (image){.place = where, .width = side, .height = side};
    png_alloc_size_t size = 256;
    ARRAY_RESERVE(result->embedded, size);
    if (!png_image_write_to_memory(&png, result->embedded.items, &size, 0, indices, 0, palette))
        fail(where, "cannot make the picture of an IntGrid value: %s", png.message);
    result->embedded.count = size;
    return result;
}

static void read_value(tile *result, const node *element, int32_t side, const table *groups) {
    uint32_t color = 0xFF000000;
    node_color(element, "color", &color);
    result->class_name = node_text(element, "identifier");
    result->image = make_swatch(color, side, node_place(element, NULL));
    properties *set = &result->properties;
    add_property(set, "value", number_value(TL_TYPE_INT, result->id));
    add_property(set, "color",
                 (property){.type = TL_TYPE_COLOR, .color = color, .has_color = true});
    if (result->class_name)
        add_property(set, "identifier", string_value(result->class_name));
    int32_t uid = node_int(element, "groupUid", 0);
    const table_value *group = table_get(groups, &uid, sizeof uid);
    if (group && group->pointer)
        add_property(set, "group", string_value(group->pointer));
}

static tileset_use read_values(ldtk_project *defined, const node *element) {
    table groups = {0}, positions = {0};
    for (cursor at = node_list(element, LIST("intGridValuesGroups")); next_item(&at);) {
        int32_t uid = node_int(&at.item, "uid", 0);
        table_put(&groups, &uid, sizeof uid, NULL)->pointer =
            (void *)node_text(&at.item, "identifier");
    }
    int32_t side = (int32_t)node_whole(element, "gridSize", 1, UINT16_MAX, 1);
    side = side < LARGEST_SWATCH ? side : LARGEST_SWATCH;
    tileset *set = NEW(tileset);
    *set = (tileset){.flags = TL_TILESET_COLLECTION | TL_TILESET_GRID_SIZED,
                     .place = node_place(element, NULL),
                     .tile_width = side,
                     .tile_height = side,
                     .grid_width = side,
                     .grid_height = side};
    for (cursor at = node_list(element, LIST("intGridValues")); next_item(&at);) {
        uint32_t value = (uint32_t)node_whole(&at.item, "value", 1, LARGEST_VALUE, 1);
        read_value(tile_with_id(set, &positions, value), &at.item, side, &groups);
    }
    settle_tiles(set);
    return add_tileset(defined, element, set,
                       set->tiles.count ? ARRAY_LAST(set->tiles)->id + 1 : 0);
}

static double read_fraction(const node *element, const char *key, double least) {
    return fmin(fmax(node_real(element, key, 0), least), 1);
}

static void read_layer_kind(ldtk_project *defined, const node *element) {
    ldtk_layer_kind *kind = define(defined, LDTK_LAYER, element, sizeof *kind);
    kind->uid = (uint32_t)node_whole(element, "uid", 0, LARGEST_LAYER_UID, 0);
    kind->pivot = (tl_point){read_fraction(element, "tilePivotX", 0),
                             read_fraction(element, "tilePivotY", 0)};
    kind->parallax = (tl_point){1 - read_fraction(element, "parallaxFactorX", -1),
                                1 - read_fraction(element, "parallaxFactorY", -1)};
    kind->scale = node_flag(element, "parallaxScaling", true) ? fmax(kind->parallax.x, 0.01) : 1;
    if (!strcmp(node_peek(element, "__type"), "IntGrid"))
        kind->values = read_values(defined, element);
}

/* ---- Entities and enums ---- */

static void add_type(ldtk_project *defined, const node *element, custom_type type) {
    type.name = element->subject.name;
    type.place = node_place(element, NULL);
    ARRAY_ADD(defined->types->types, type);
}

static void read_entity_kind(ldtk_project *defined, const node *element) {
    static const char *const fits[] = {
        [FIT_INSIDE] = "FitInside",        [FIT_COVER] = "Cover",
        [FIT_REPEAT] = "Repeat",           [FIT_STRETCH] = "Stretch",
        [FIT_CROPPED] = "FullSizeCropped", [FIT_UNCROPPED] = "FullSizeUncropped",
        [FIT_NINE_SLICE] = "NineSlice",    NULL};
    ldtk_entity_kind *kind = define(defined, LDTK_ENTITY, element, sizeof *kind);
    kind->is_ellipse = !strcmp(node_peek(element, "renderMode"), "Ellipse");
    kind->fit = node_choice(element, "tileRenderMode", fits);
    kind->opacity = node_real(element, "tileOpacity", 1);
    read_numbers(element, "nineSliceBorders", kind->borders, BORDER_COUNT);
    add_type(defined, element, (custom_type){.uses = USE_OBJECT});
}

static void read_enum(ldtk_project *defined, const node *element) {
    custom_type type = {.is_enum = true, .uses = USE_PROPERTY};
    for (cursor at = node_list(element, LIST("values")); next_item(&at);) {
        const char *value = format_text("%s", node_peek(&at.item, "id"));
        const char *key = format_text("%s.%s", element->subject.name, value);
        table_put(&defined->enum_numbers, key, strlen(key), NULL)->number = type.values.count;
        ARRAY_ADD(type.values, value);
    }
    add_type(defined, element, type);
}

static int compare_types(const void *first, const void *second) {
    const custom_type *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : COMPARE(a->uses, b->uses);
}

void read_ldtk_definitions(ldtk_project *defined, const node *definitions) {
    static const struct {
        const char *list, *noun;
        void (*read)(ldtk_project *, const node *);
    } parts[] = {{"tilesets", "tileset", read_sheet},
                 {"layers", "layer", read_layer_kind},
                 {"entities", "entity", read_entity_kind},
                 {"enums", "enum", read_enum},
                 {"externalEnums", "enum", read_enum}};
    for (size_t i = 0; i < LENGTH(parts); i++)
        for (cursor at = node_list(definitions, LIST(parts[i].list)); next_item(&at);) {
            const char *name = node_text(&at.item, "identifier");
            at.item.subject = (subject){parts[i].noun, name ? name : "", -1};
            parts[i].read(defined, &at.item);
        }
    ARRAY_SORT(defined->types->types, compare_types);
}
