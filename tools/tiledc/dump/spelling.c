/* Numbers, colours and enums as text. */
#include "dump/spelling.h"

#include "tiled_names.h"

#include "support/array.h"

#include "tiledc/terrain.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* %g drops trailing zeros, so starting from the digits that always survive misses no shorter form.
 */
static spelling spell_number(double number, bool single) {
    spelling result;
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, number + 0.0); /* never -0 */
        const double read = strtod(result.text, NULL);
        if (read == number ||
            (single && read <= FLT_MAX && read >= -FLT_MAX && (float)read == number))
            break;
    }
    return result;
}

spelling spell_double(double number) {
    return spell_number(number, false);
}

spelling spell_float(double number) {
    return spell_number(number, true);
}

spelling spell_argb(tl_color color) {
    spelling result;
    snprintf(result.text, sizeof result.text, "#%02x%02x%02x%02x", color.a, color.r, color.g,
             color.b);
    return result;
}

spelling spell_color(tl_color color) {
    if (color.a < 255)
        return spell_argb(color);
    spelling result;
    snprintf(result.text, sizeof result.text, "#%02x%02x%02x", color.r, color.g, color.b);
    return result;
}

#define NAME_OF(names, value) (names)[(size_t)(value) < LENGTH(names) ? (size_t)(value) : 0]

const char *spell_orientation(tl_orientation orientation) {
    return orientation_names[orientation];
}

const char *spell_render_order(tl_render_order order) {
    return render_order_names[order];
}

const char *spell_layer_kind(tl_layer_kind kind) {
    static const char *const names[] = {
        [TL_NO_LAYER] = "group",           [TL_TILE_LAYER] = "tilelayer",
        [TL_OBJECT_LAYER] = "objectgroup", [TL_IMAGE_LAYER] = "imagelayer",
        [TL_GROUP_LAYER] = "group",
    };
    return NAME_OF(names, kind);
}

const char *spell_blend(tl_blend blend) {
    return blend_names[blend];
}

const char *spell_shape(tl_shape shape) {
    static const char *const names[] = {
        [TL_NO_OBJECT] = "object",  [TL_RECTANGLE] = "rectangle", [TL_ELLIPSE] = "ellipse",
        [TL_CAPSULE] = "capsule",   [TL_POINT] = "point",         [TL_POLYGON] = "polygon",
        [TL_POLYLINE] = "polyline", [TL_TEXT] = "text",           [TL_TILE] = "tile",
    };
    return NAME_OF(names, shape);
}

const char *spell_alignment(tl_alignment alignment) {
    return alignment_names[alignment];
}

const char *spell_text_align(tl_text_align align, bool vertical) {
    static const char *const across[] = {
        [TL_TEXT_START] = "left",
        [TL_TEXT_CENTER] = "center",
        [TL_TEXT_END] = "right",
        [TL_TEXT_JUSTIFY] = "justify",
    };
    static const char *const down[] = {
        [TL_TEXT_START] = "top",
        [TL_TEXT_CENTER] = "center",
        [TL_TEXT_END] = "bottom",
    };
    return vertical ? NAME_OF(down, align) : NAME_OF(across, align);
}

const char *spell_type(tl_type type) {
    static const char *const names[] = {
        [TL_TYPE_NONE] = "string", [TL_TYPE_STRING] = "string", [TL_TYPE_INT] = "int",
        [TL_TYPE_FLOAT] = "float", [TL_TYPE_BOOL] = "bool",     [TL_TYPE_COLOR] = "color",
        [TL_TYPE_FILE] = "file",   [TL_TYPE_OBJECT] = "object", [TL_TYPE_CLASS] = "class",
        [TL_TYPE_LIST] = "list",
    };
    return NAME_OF(names, type);
}

const char *spell_wang_type(uint32_t type) {
    static const char *const names[] = {
        [TL_WANG_CORNER] = "corner",
        [TL_WANG_EDGE] = "edge",
        [TL_WANG_MIXED] = "mixed",
    };
    return NAME_OF(names, type);
}
