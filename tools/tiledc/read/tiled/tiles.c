/* What a tileset says of single tiles: their classes, properties, images, collision shapes and
 * animations. A tile of a sheet of which it says nothing gets no entry. */
#include "read/tiled/parts.h"

#include <inttypes.h>
#include <math.h>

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
        node_warn(WARN_BAD_VALUE, element, NULL, "\"%.40s\" is not a tile id, and counts as 0",
                  key);
    if (id < 0)
        node_fail(element, NULL, "tile id %.0f is negative", id);
    return (uint32_t)fmin(id, UINT32_MAX);
}

/* Several elements may speak of one tile. Gives NULL if no gid could ever name it. */
static tile *tile_for(tileset_reader *work, node *element) {
    const uint32_t id = read_tile_id(element);
    if (id > TL_GID_MASK) {
        node_warn(WARN_BAD_VALUE, element, NULL,
                  "tile id %" PRIu32 " is out of range, so the tile is left out", id);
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
    /* Tiled does not show the group's properties, and moves them to the tile. */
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

void read_tiles(reader *in, const node *element, tileset *set) {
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
