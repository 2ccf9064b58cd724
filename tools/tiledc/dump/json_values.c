/* Paths, images and properties in the JSON dump. */
#include "dump/bounds.h"
#include "dump/json_parts.h"
#include "support/array.h"
#include "support/paths.h"

#include <string.h>

void put_unless_empty(json_dump *dump, const char *key, const char *text) {
    if (*text)
        put_string(&dump->out, key, text);
}

void put_if_true(json_dump *dump, const char *key, bool truth) {
    if (truth)
        put_bool(&dump->out, key, true);
}

static const char *from_map_folder(const json_dump *dump, const char *path) {
    if (!*path || path_is_url(path) || path_is_absolute(path))
        return path;
    /* The root is not stored. Any folder stands in for it that is deep enough to climb out of. */
    buffer root = {0};
    buffer_print(&root, "/<root>");
    for (const char *up = path; !strncmp(up, "..", 2); up += up[2] ? 3 : 2)
        buffer_print(&root, "/<root>");
    const char *base = buffer_text(&root);
    return path_relative(path_join(base, dump->folder), path_join(base, path));
}

void put_image(json_dump *dump, const tl_image *image) {
    if (*image->path) {
        put_string(&dump->out, "image", from_map_folder(dump, image->path));
        put_integer(&dump->out, "imagewidth", image->width);
        put_integer(&dump->out, "imageheight", image->height);
    }
    if (image->color_key.a)
        put_string(&dump->out, "transparentcolor", spell_color(image->color_key).text);
}

static void put_value(json_dump *dump, const char *key, const tl_property *value, bool typed);

static void put_typed_value(json_dump *dump, const tl_property *value, bool named) {
    begin_line(&dump->out, NULL, '{');
    if (named)
        put_string(&dump->out, "name", value->name);
    put_string(&dump->out, "type", spell_type(value->type));
    put_unless_empty(dump, "propertytype", value->custom_type);
    put_value(dump, "value", value, true);
    end_value(&dump->out, '}');
}

/* Tiled states no types anywhere inside a class's value. */
static void put_members(json_dump *dump, const char *key, const tl_property *value, bool typed) {
    const bool is_list = value->type == TL_TYPE_LIST;
    begin_value(&dump->out, key, is_list ? '[' : '{');
    for (uint32_t i = 0; i < value->members.count; i++) {
        const tl_property member = tl_prop_at(value->members, i);
        if (!is_list)
            put_key(&dump->out, member.name);
        if (is_list && typed)
            put_typed_value(dump, &member, false);
        else
            put_value(dump, NULL, &member, false);
    }
    end_value(&dump->out, is_list ? ']' : '}');
}

static void put_value(json_dump *dump, const char *key, const tl_property *value, bool typed) {
    switch (value->type) {
    case TL_TYPE_INT:
    case TL_TYPE_FLOAT:
    case TL_TYPE_OBJECT:
        put_double(&dump->out, key, value->number);
        break;
    case TL_TYPE_BOOL:
        put_bool(&dump->out, key, value->number != 0);
        break;
    case TL_TYPE_COLOR:
        put_string(&dump->out, key, value->has_color ? spell_argb(value->color).text : "");
        break;
    case TL_TYPE_FILE:
        put_string(&dump->out, key, from_map_folder(dump, value->text));
        break;
    case TL_TYPE_CLASS:
    case TL_TYPE_LIST:
        put_members(dump, key, value, typed);
        break;
    default:
        put_string(&dump->out, key, value->text);
    }
}

void put_properties(json_dump *dump, tl_props props) {
    if (!props.count)
        return;
    begin_value(&dump->out, "properties", '[');
    for (uint32_t i = 0; i < props.count; i++) {
        const tl_property value = tl_prop_at(props, i);
        check_members(value.members);
        put_typed_value(dump, &value, true);
    }
    end_value(&dump->out, ']');
}
