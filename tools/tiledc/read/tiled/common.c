/* The fields that several kinds of element share: those of all layers, classes, tile ids, and
 * references to images. */
#include "read/syntax/decode.h"
#include "read/tiled/parts.h"
#include "tiled_names.h"

#include <inttypes.h>
#include <string.h>

void read_layer_fields(reader *in, const node *element, layer *result) {
    result->id = node_hint(element, "id");
    result->class_name = node_text(element, "class");
    result->place = node_place(element, NULL);
    result->x = node_int(element, "x", 0);
    result->y = node_int(element, "y", 0);
    result->opacity = node_real(element, "opacity", 1);
    result->offset_x = node_real(element, "offsetx", 0);
    result->offset_y = node_real(element, "offsety", 0);
    result->parallax_x = node_real(element, "parallaxx", 1);
    result->parallax_y = node_real(element, "parallaxy", 1);
    result->blend = node_choice(element, "mode", blend_names);
    if (!node_flag(element, "visible", true))
        result->flags |= TL_LAYER_HIDDEN;
    if (node_flag(element, "locked", false))
        result->flags |= TL_LAYER_LOCKED;
    if (node_color(element, "tintcolor", &result->tint))
        result->flags |= TL_LAYER_HAS_TINT;
    result->properties = read_properties(in, element);
}

const char *read_class(const node *element) {
    const char *name = node_text(element, "class");
    return name ? name : node_text(element, "type");
}

bool read_tileid(const node *element, uint32_t *id) {
    const int32_t number = node_int(element, "tileid", 0);
    *id = (uint32_t)number;
    if (*id > TL_GID_MASK)
        node_warn(WARN_BAD_VALUE, element, "tileid",
                  "tileid %" PRId32 " is out of range, so this is left out", number);
    return *id <= TL_GID_MASK;
}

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
