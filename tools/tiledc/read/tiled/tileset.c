/* Tilesets, their tiles, and references to images. */
#include "read/files.h"
#include "read/reader.h"
#include "read/syntax/decode.h"
#include "values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                         "left",        "center",      "right", "bottomleft",
                                         "bottom",      "bottomright", NULL};
static const char *const render_sizes[] = {"tile", "grid", NULL};
static const char *const fill_modes[] = {"stretch", "preserve-aspect-fit", NULL};
static const char *const grid_orientations[] = {"orthogonal", "isometric", NULL};

/* ---- Images ---- */

static buffer decode_embedded(const node *holder, bulk text) {
    buffer bytes = {0};
    ARRAY_RESERVE(bytes, base64_capacity(text));
    decoded result = decode_base64(text, bytes.items, bytes.capacity);
    if (result.bad)
        node_fail(holder, NULL, "the embedded image is not base64");
    bytes.count = result.count;
    return bytes;
}

/* The base64 text of an image that its file holds, in a <data> element or a data: URI. */
static bulk embedded_text(const node *holder, const char *authored) {
    if (!*authored && is_xml(holder)) {
        node data = node_child(holder, "data");
        return node_bulk(&data, NULL);
    }
    const char *comma = strncmp(authored, "data:", 5) ? NULL : strchr(authored, ',');
    return comma ? (bulk){.text = comma + 1, .length = strlen(comma + 1)} : (bulk){0};
}

image *read_image(reader *in, const node *owner) {
    static const struct image_keys {
        const char *source, *width, *height, *color_key;
    } xml_keys = {"source", "width", "height", "trans"},
      json_keys = {"image", "imagewidth", "imageheight", "transparentcolor"};
    const struct image_keys *keys = is_xml(owner) ? &xml_keys : &json_keys;
    node holder = is_xml(owner) ? node_child(owner, "image") : *owner;
    const char *authored = node_peek(&holder, keys->source);
    bulk text = embedded_text(&holder, authored);
    if (!*authored && !text.length)
        return NULL;

    image *result = NEW(image);
    result->place = node_place(&holder, keys->source);
    if (text.text)
        result->embedded = decode_embedded(&holder, text);
    else
        result->file =
            resolve_reference(in->doc, in->path, node_text(&holder, keys->source), result->place);
    int32_t width = node_int(&holder, keys->width, 0), height = node_int(&holder, keys->height, 0);
    if (width > 0 && height > 0) {
        result->width = width;
        result->height = height;
    }
    /* This one colour is written without its '#'. */
    if (parse_color(node_peek(&holder, keys->color_key), &result->color_key) ||
        node_color(&holder, keys->color_key, &result->color_key))
        result->color_key |= 0xFF000000u;
    return result;
}

/* ---- Tiles ---- */

typedef struct tileset_reader {
    reader *in;
    tileset *set;
    table positions; /* from a tile's id to its position in `tiles` */
} tileset_reader;

/* JSON before 1.2 keys tiles by their ids. */
static uint32_t read_tile_id(const node *element) {
    const char *key = is_xml(element) ? "" : node_name(element);
    double id = 0;
    if (!*key)
        id = node_int(element, "id", 0);
    else if (!parse_number(key, &id))
        node_warn(element, NULL, "\"%.40s\" is not a tile id, and counts as 0", key);
    if (id < 0)
        node_fail(element, NULL, "tile id %.0f is negative", id);
    return (uint32_t)fmin(id, UINT32_MAX);
}

/* Several elements may speak of one tile. Gives NULL if no gid could ever name it. */
static tile *tile_for(tileset_reader *work, node *element) {
    const uint32_t id = read_tile_id(element);
    if (id > TL_GID_MASK) {
        node_warn(element, NULL, "tile id %" PRIu32 " is out of range, so the tile is left out",
                  id);
        return NULL;
    }
    bool added;
    table_value *known = table_put(&work->positions, &id, sizeof id, &added);
    if (added) {
        known->number = work->set->tiles.count;
        ARRAY_ADD(work->set->tiles,
                  (tile){.id = id, .probability = 1, .place = node_place(element, NULL)});
    }
    element->subject = (subject){"tile", NULL, id};
    return &work->set->tiles.items[known->number];
}

static void read_shapes(reader *in, node *element, tile *result) {
    layer *group = result->shapes = NEW(layer);
    group->kind = TL_OBJECT_LAYER;
    group->name = node_text(element, "name");
    read_layer_fields(in, element, group);
    read_object_layer(in, element, group);
    /* Tiled does not read back the id that it writes here in JSON. A dump of ours keeps it. */
    if (!in->is_dump && !is_xml(element))
        group->id = 0;
    /* Tiled no longer shows the group's properties, and moves them to the tile. */
    result->properties = merge_properties(&group->properties, &result->properties);
    group->properties = (properties){0};
}

/* The Mana World's way, from before Tiled had animations. Its delays are in hundredths. */
static void read_frame_properties(tile *result) {
    if (!find_property(&result->properties, "animation-frame0"))
        return;
    for (size_t i = 0;; i++) {
        const property *frame =
            find_property(&result->properties, format_text("animation-frame%zu", i));
        const property *delay =
            find_property(&result->properties, format_text("animation-delay%zu", i));
        if (!frame || !delay || !(frame->number >= 0 && frame->number <= TL_GID_MASK) ||
            !(delay->number >= 0 && delay->number * 10 <= INT32_MAX))
            return;
        ARRAY_ADD(result->frames,
                  (tl_frame_record){(uint32_t)frame->number, (uint32_t)delay->number * 10});
    }
}

static void read_frames(const node *element, tile *result) {
    result->frames.count = 0;
    for (cursor at = node_list(element, LIST("animation", "frame", "animation")); next_item(&at);) {
        uint32_t id;
        if (read_tileid(&at.item, &id))
            ARRAY_ADD(result->frames, (tl_frame_record){id, node_hint(&at.item, "duration")});
    }
    if (!result->frames.count && is_xml(element))
        read_frame_properties(result);
}

/* A dump spells out the defaults of a tile's class. They must not pass for the tile's own, or its
 * objects of another class would inherit them. */
static void mark_class_defaults(const reader *in, tile *result) {
    const custom_type *type = find_custom_type(in->project, result->class_name, USE_TILE);
    for (size_t i = 0; type && i < result->properties.count; i++) {
        property *each = &result->properties.items[i];
        if (find_property(&type->members, each->name)) {
            each->origin = TL_ORIGIN_CLASS;
            each->source = type->name;
        }
    }
}

/* Several elements may speak of one tile, so its properties are sorted once all are read. */
static void put_before_own(tile *result, properties earlier) {
    if (!earlier.count)
        return;
    for (size_t i = 0; i < result->properties.count; i++)
        ARRAY_ADD(earlier, result->properties.items[i]);
    result->properties = earlier;
}

static void read_tile(tileset_reader *work, node *element) {
    tile *result = tile_for(work, element);
    if (!result)
        return;
    properties earlier = result->properties;
    result->class_name = read_class(element);
    /* Tiled reads an attribute that is no number as 0. */
    const bool is_given = is_xml(element) && node_has(element, "probability");
    result->probability = (float)node_real(element, "probability", is_given ? 0 : 1);
    result->source = (tl_rect){node_size(element, "x"), node_size(element, "y"),
                               node_size(element, "width"), node_size(element, "height")};
    image *own = read_image(work->in, element);
    if (own)
        result->image = own;
    result->properties = read_properties(work->in, element);
    node shapes = node_child(element, "objectgroup");
    if (shapes.handle)
        read_shapes(work->in, &shapes, result);
    if (work->in->is_dump)
        mark_class_defaults(work->in, result);
    read_frames(element, result);
    put_before_own(result, earlier);
    read_tile_terrain(element, work->set, result->id);
}

/* JSON before 1.2 keeps the tiles' properties apart. */
static void read_tile_properties(tileset_reader *work, const node *element) {
    node all_types = node_child(element, "tilepropertytypes");
    for (cursor at = node_list(element, LIST("tileproperties")); next_item(&at);) {
        tile *result = tile_for(work, &at.item);
        if (!result)
            continue;
        node types = node_child(&all_types, node_name(&at.item));
        properties earlier = result->properties;
        result->properties = read_keyed_properties(work->in, &at.item, &types);
        put_before_own(result, earlier);
    }
}

static void read_tiles(reader *in, const node *element, tileset *set) {
    tileset_reader work = {.in = in, .set = set};
    cursor at = node_list(element, LIST("tiles", "tile"));
    ARRAY_RESERVE(set->tiles, count_items(&at));
    while (next_item(&at))
        read_tile(&work, &at.item);
    if (!is_xml(element))
        read_tile_properties(&work, element);
    for (size_t i = 0; i < set->tiles.count; i++)
        sort_properties(&set->tiles.items[i].properties);
    sort_tiles(set);
}

/* ---- Tilesets ---- */

static void read_geometry(const node *element, tileset *set) {
    set->tile_width = node_size(element, "tilewidth");
    set->tile_height = node_size(element, "tileheight");
    set->margin = node_size(element, "margin");
    set->spacing = node_size(element, "spacing");
    set->columns = (int32_t)node_hint(element, "columns");
    node offset = node_child(element, "tileoffset"), grid = node_child(element, "grid");
    set->offset_x = node_int(&offset, "x", 0);
    set->offset_y = node_int(&offset, "y", 0);
    set->grid_width = node_int(&grid, "width", 0);
    set->grid_height = node_int(&grid, "height", 0);
    if (set->grid_width <= 0 || set->grid_height <= 0) {
        set->grid_width = set->tile_width;
        set->grid_height = set->tile_height;
    }
    if (node_choice(&grid, "orientation", grid_orientations))
        set->flags |= TL_TILESET_ISOMETRIC_GRID;
}

static void read_appearance(const node *element, tileset *set) {
    /* In the order of their tl_transformation bits. */
    static const char *const transformations[] = {"hflip", "vflip", "rotate",
                                                  "preferuntransformed"};
    node allowed = node_child(element, "transformations");
    for (unsigned i = 0; i < LENGTH(transformations); i++)
        if (node_flag(&allowed, transformations[i], false))
            set->transformations |= (uint8_t)(1u << i);
    set->alignment = node_choice(element, "objectalignment", alignments);
    if (node_choice(element, "tilerendersize", render_sizes))
        set->flags |= TL_TILESET_GRID_SIZED;
    if (node_choice(element, "fillmode", fill_modes))
        set->flags |= TL_TILESET_KEEP_ASPECT;
    if (node_color(element, "backgroundcolor", &set->background))
        set->flags |= TL_TILESET_HAS_BACKGROUND;
}

tileset *read_tileset(reader *in, const node *element) {
    tileset *set = NEW(tileset);
    node named = *element;
    set->name = node_text(element, "name");
    named.subject = (subject){"tileset", set->name, -1};
    set->class_name = node_text(&named, "class");
    set->project = in->project;
    set->place = node_place(element, NULL);
    read_geometry(&named, set);
    read_appearance(&named, set);
    set->image = read_image(in, &named);
    if (!set->image)
        set->flags |= TL_TILESET_COLLECTION;
    else if (set->tile_width && set->tile_height)
        set->sheet_count = node_hint(&named, "tilecount");
    else
        node_fail(&named, NULL, "its tilewidth or tileheight is missing or 0");
    set->properties = read_properties(in, &named);

    read_terrain_types(in, &named, set);
    read_tiles(in, &named, set);
    read_wang_sets(in, &named, set);
    for (size_t i = 0; i < set->wang_sets.count; i++)
        sort_wang_tiles(&set->wang_sets.items[i]);
    return set;
}

void read_tileset_use(reader *in, const node *element, map *owner) {
    tileset_use use = {.first_gid = (uint32_t)node_whole(element, "firstgid", 1, TL_GID_MASK, 0)};
    if (!use.first_gid)
        node_fail(element, NULL, "the tileset has no firstgid");
    const char *authored = node_text(element, "source");
    if (authored) {
        place where = node_place(element, "source");
        ARRAY_ADD(in->references,
                  (reference){.kind = FILE_TILESET,
                              .path = resolve_reference(in->doc, in->path, authored, where).path,
                              .place = where,
                              .tileset = owner->tilesets.count});
    } else {
        use.tileset = read_tileset(in, element);
    }
    ARRAY_ADD(owner->tilesets, use);
}
