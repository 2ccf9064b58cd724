/* Maps and their layers. The tree of groups is flattened into one list, bottom first, in which each
 * group comes before its members. */
#include "read/tiled/parts.h"
#include "tiled_names.h"

static const char *const stagger_axes[] = {"y", "x", NULL};
static const char *const stagger_indices[] = {"odd", "even", NULL};

static const char *const xml_layer_kinds[] = {[TL_NO_LAYER] = "",
                                              [TL_TILE_LAYER] = "layer",
                                              [TL_OBJECT_LAYER] = "objectgroup",
                                              [TL_IMAGE_LAYER] = "imagelayer",
                                              [TL_GROUP_LAYER] = "group",
                                              NULL};
static const char *const json_layer_kinds[] = {[TL_NO_LAYER] = "",
                                               [TL_TILE_LAYER] = "tilelayer",
                                               [TL_OBJECT_LAYER] = "objectgroup",
                                               [TL_IMAGE_LAYER] = "imagelayer",
                                               [TL_GROUP_LAYER] = "group",
                                               NULL};

static void read_image_layer(reader *in, const node *element, layer *result) {
    result->image = read_image(in, element);
    if (node_flag(element, "repeatx", false))
        result->flags |= TL_LAYER_REPEAT_X;
    if (node_flag(element, "repeaty", false))
        result->flags |= TL_LAYER_REPEAT_Y;
    /* Before Tiled 0.15, x and y were the image's position in pixels. Tiled takes them whenever
     * there is no offsetx, even if there is an offsety. */
    if (is_xml(element) && !node_has(element, "offsetx")) {
        if (result->offset_y != 0)
            node_warn(WARN_BAD_VALUE, element, "offsety",
                      "Tiled ignores an image layer's offsety without offsetx");
        result->offset_x = result->x;
        result->offset_y = result->y;
    }
}

/* In XML, the other children of a map or group come by here too, and give TL_NO_LAYER. */
static tl_layer_kind kind_of_layer(const node *element) {
    const char *type = is_xml(element) ? node_name(element) : node_peek(element, "type");
    const int index = find_name(is_xml(element) ? xml_layer_kinds : json_layer_kinds, type);
    const tl_layer_kind kind = index < 0 ? TL_NO_LAYER : (tl_layer_kind)index;
    if (kind == TL_NO_LAYER && !is_xml(element))
        node_fail(element, "type", "unknown type of layer \"%.40s\"", type);
    return kind;
}

static void read_layers(reader *in, const node *holder, map *owner, tl_layer parent,
                        unsigned depth) {
    for (cursor at = node_list(holder, LIST("layers")); next_item(&at);) {
        node *element = &at.item;
        layer result = {.name = node_text(element, "name"), .parent = parent};
        element->subject = (subject){"layer", result.name, -1};
        result.kind = kind_of_layer(element);
        if (result.kind == TL_NO_LAYER)
            continue;
        read_layer_fields(in, element, &result);
        if (result.kind == TL_TILE_LAYER)
            read_cells(in, element, &result, owner->layers.count);
        else if (result.kind == TL_OBJECT_LAYER)
            read_object_layer(in, element, &result);
        else if (result.kind == TL_IMAGE_LAYER)
            read_image_layer(in, element, &result);
        ARRAY_ADD(owner->layers, result);

        if (result.kind != TL_GROUP_LAYER)
            continue;
        if (depth == in->doc->settings->limits.nesting)
            node_fail(element, NULL, "groups are nested more than %u deep (--max-nesting)", depth);
        read_layers(in, element, owner, (tl_layer)owner->layers.count, depth + 1);
    }
}

/* Old files have no ids. They get the ones that Tiled would give them. */
static void give_ids(const node *root, map *owner) {
    uint32_t next_layer = node_hint(root, "nextlayerid");
    uint32_t next_object = node_hint(root, "nextobjectid");
    next_layer = next_layer ? next_layer : 1;
    next_object = next_object ? next_object : 1;
    for (size_t i = 0; i < owner->layers.count; i++) {
        layer *each = &owner->layers.items[i];
        if (!each->id)
            each->id = next_layer++;
        for (size_t j = 0; j < each->objects.count; j++)
            if (!each->objects.items[j].id)
                each->objects.items[j].id = next_object++;
    }
}

static int32_t read_tile_size(const node *root, const char *key) {
    const int32_t size = node_int(root, key, 0);
    if (size < 1)
        node_warn(WARN_BAD_VALUE, root, key, "the map's %s is missing or below 1, and counts as 1",
                  key);
    return size < 1 ? 1 : size;
}

static int32_t read_map_side(const node *root, const char *key) {
    const int32_t side = node_size(root, key);
    if (side > TL_CELL_LIMIT)
        node_fail(root, key, "the map's %s is more than %d cells", key, TL_CELL_LIMIT);
    return side;
}

static void read_grid(const node *root, map *result) {
    if (!node_has(root, "orientation"))
        node_fail(root, NULL, "the map has no orientation");
    result->orientation = node_strict_choice(root, "orientation", orientation_names);
    result->render_order = node_choice(root, "renderorder", render_order_names);
    result->width = read_map_side(root, "width");
    result->height = read_map_side(root, "height");
    result->tile_width = read_tile_size(root, "tilewidth");
    result->tile_height = read_tile_size(root, "tileheight");
    result->hex_side = node_int(root, "hexsidelength", 0);
    result->skew_x = node_int(root, "skewx", 0);
    result->skew_y = node_int(root, "skewy", 0);
    if (node_flag(root, "infinite", false))
        result->flags |= TL_MAP_INFINITE;
    if (node_choice(root, "staggeraxis", stagger_axes))
        result->flags |= TL_MAP_STAGGER_X;
    if (node_choice(root, "staggerindex", stagger_indices))
        result->flags |= TL_MAP_STAGGER_EVEN;
}

void read_map(reader *in, const node *root) {
    map *result = NEW(map);
    result->path = in->path;
    result->project = in->project;
    result->place = node_place(root, NULL);
    result->class_name = node_text(root, "class");
    read_grid(root, result);
    result->parallax_x = node_real(root, "parallaxoriginx", 0);
    result->parallax_y = node_real(root, "parallaxoriginy", 0);
    if (node_color(root, "backgroundcolor", &result->background))
        result->flags |= TL_MAP_HAS_BACKGROUND;
    result->properties = read_properties(in, root);
    cursor at = node_list(root, LIST("tilesets", "tileset"));
    const size_t tileset_count = count_items(&at);
    ARRAY_RESERVE(result->tilesets, tileset_count);
    ARRAY_RESERVE(in->references, tileset_count);
    while (next_item(&at))
        read_tileset_use(in, &at.item, result);
    read_layers(in, root, result, 0, 0);
    give_ids(root, result);
    const bool must_merge = lists_a_tileset_twice(in);
    decode_cells(in, result, !must_merge);
    for (size_t i = 0; i < result->layers.count; i++)
        flatten_overlaps(in, root, &result->layers.items[i]);
    if (must_merge)
        merge_repeated_tilesets(in, result);
    ARRAY_ADD(in->maps, result);
}
