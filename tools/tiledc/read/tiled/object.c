/* Objects and their layers. An object holds only what its own element says: links.c finds its
 * template, and the resolve stage applies that. */
#include "read/tiled/parts.h"
#include "tiled_names.h"

#include <string.h>

static const char *const horizontal_alignments[] = {[TL_TEXT_START] = "left",
                                                    [TL_TEXT_CENTER] = "center",
                                                    [TL_TEXT_END] = "right",
                                                    [TL_TEXT_JUSTIFY] = "justify",
                                                    NULL};
static const char *const vertical_alignments[] = {
    [TL_TEXT_START] = "top", [TL_TEXT_CENTER] = "center", [TL_TEXT_END] = "bottom", NULL};

/* The child or member that gives an object each shape. Of several, the last here counts. */
static const struct {
    const char *name;
    tl_shape shape;
} shapes[] = {{"ellipse", TL_ELLIPSE}, {"capsule", TL_CAPSULE},   {"point", TL_POINT},
              {"polygon", TL_POLYGON}, {"polyline", TL_POLYLINE}, {"text", TL_TEXT}};

static const char *scan_coordinate(const node *shape, const char *text, float *coordinate) {
    double number;
    const char *end = scan_number(text, &number);
    if (!end)
        end = scan_non_finite(text, &number);
    if (end)
        *coordinate = (float)node_fit_real(shape, "points", number, 0);
    return end;
}

static void read_points(const node *shape, object *result) {
    result->points.count = 0;
    if (!is_xml(shape)) {
        for (cursor at = node_list(shape, LIST(NULL)); next_item(&at);)
            ARRAY_ADD(result->points, (tl_point_record){(float)node_real(&at.item, "x", 0),
                                                        (float)node_real(&at.item, "y", 0)});
        return;
    }
    for (const char *at = skip_space(node_peek(shape, "points")); *at;) {
        tl_point_record point;
        const char *end = scan_coordinate(shape, at, &point.x);
        end = end && *end == ',' ? scan_coordinate(shape, end + 1, &point.y) : NULL;
        if (!end || (*end && !is_space(*end)))
            node_fail(shape, NULL, "the points are malformed at \"%.24s\"", at);
        ARRAY_ADD(result->points, point);
        at = skip_space(end);
    }
}

static const object_text *read_text(const node *element) {
    static const struct {
        const char *key;
        tl_text_style style;
    } styles[] = {{"wrap", TL_TEXT_WRAP},           {"bold", TL_TEXT_BOLD},
                  {"italic", TL_TEXT_ITALIC},       {"underline", TL_TEXT_UNDERLINE},
                  {"strikeout", TL_TEXT_STRIKEOUT}, {"kerning", TL_TEXT_KERNING}};
    object_text *text = NEW(object_text);
    text->text = node_text(element, is_xml(element) ? NULL : "text");
    text->font = node_has(element, "fontfamily") ? node_text(element, "fontfamily") : "sans-serif";
    text->pixel_size = node_int(element, "pixelsize", 0);
    if (text->pixel_size <= 0)
        text->pixel_size = 16;
    if (!node_color(element, "color", &text->color))
        text->color = 0xFF000000u;
    for (size_t i = 0; i < LENGTH(styles); i++)
        if (node_flag(element, styles[i].key, styles[i].style == TL_TEXT_KERNING))
            text->style |= (uint16_t)styles[i].style;
    text->horizontal = node_choice(element, "halign", horizontal_alignments);
    text->vertical = node_choice(element, "valign", vertical_alignments);
    return text;
}

static bool json_gives_shape(const node *value, tl_shape shape) {
    if (shape == TL_ELLIPSE || shape == TL_CAPSULE || shape == TL_POINT)
        return node_flag(value, NULL, false);
    return node_field(value, NULL).kind == (shape == TL_TEXT ? SCALAR_OBJECT : SCALAR_ARRAY);
}

static void read_shape(const node *element, object *result) {
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        node child = node_child(element, shapes[i].name);
        tl_shape shape = shapes[i].shape;
        if (!child.handle || (!is_xml(element) && !json_gives_shape(&child, shape)))
            continue;
        result->shape = shape;
        result->given |= shape == TL_TEXT ? TL_FIELD_TEXT : TL_FIELD_SHAPE;
        if (shape == TL_TEXT)
            result->text = read_text(&child);
        else if (shape == TL_POLYGON || shape == TL_POLYLINE)
            read_points(&child, result);
    }
}

/* Gives the template's path, and lists it once however many objects name it. */
static const char *refer_to_template(reader *in, const node *element, const char *authored) {
    const table_value *known = table_get(&in->templates, authored, strlen(authored));
    if (known)
        return in->references.items[known->number].path;
    place where = node_place(element, "template");
    const char *path =
        resolve_reference(in->doc, in->path, copy_text(authored, strlen(authored)), where).path;
    table_put(&in->templates, authored, strlen(authored), NULL)->number = in->references.count;
    table_put(&in->templates, path, strlen(path), NULL)->number = in->references.count;
    ARRAY_ADD(in->references, (reference){.kind = FILE_TEMPLATE, .path = path, .place = where});
    return path;
}

static uint16_t given_fields(const node *element, const object *result) {
    return (uint16_t)((result->name ? TL_FIELD_NAME : 0) |
                      (result->class_name ? TL_FIELD_CLASS : 0) |
                      (result->width > 0 && result->height > 0 ? TL_FIELD_SIZE : 0) |
                      (node_has(element, "rotation") ? TL_FIELD_ROTATION : 0) |
                      (node_has(element, "opacity") ? TL_FIELD_OPACITY : 0) |
                      (node_has(element, "visible") ? TL_FIELD_VISIBLE : 0) |
                      (result->gid ? TL_FIELD_GID : 0));
}

object read_object(reader *in, node *element) {
    object result = {.id = node_hint(element, "id"),
                     .name = node_text(element, "name"),
                     .place = node_place(element, NULL),
                     .shape = TL_RECTANGLE};
    element->subject = (subject){"object", result.name, result.id};
    result.class_name = read_class(element);
    result.x = node_real(element, "x", 0);
    result.y = node_real(element, "y", 0);
    result.width = node_real(element, "width", 0);
    result.height = node_real(element, "height", 0);
    result.rotation = node_real(element, "rotation", 0);
    result.opacity = node_real(element, "opacity", 1);
    result.hidden = !node_flag(element, "visible", true);
    result.gid = node_gid(element, "gid");
    if (!(result.gid & TL_GID_MASK))
        result.gid = 0;
    result.given = given_fields(element, &result);
    read_shape(element, &result);
    const char *template = node_peek(element, "template");
    if (*template)
        result.template_path = refer_to_template(in, element, template);
    result.properties = read_properties(in, element);
    return result;
}

void read_object_layer(reader *in, const node *element, layer *result) {
    if (node_color(element, "color", &result->color))
        result->flags |= TL_LAYER_HAS_COLOR;
    if (node_strict_choice(element, "draworder", draw_order_names))
        result->flags |= TL_LAYER_INDEX_ORDER;
    cursor at = node_list(element, LIST("objects", "object"));
    ARRAY_RESERVE(result->objects, count_items(&at));
    while (next_item(&at))
        ARRAY_ADD(result->objects, read_object(in, &at.item));
}
