#include "dump/spelling.h"

#include "support/array.h"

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

#define PICK(names, value) (names)[(size_t)(value) < LENGTH(names) ? (size_t)(value) : 0]

const char *spell_orientation(tl_orientation orientation) {
    static const char *const names[] = {"orthogonal", "isometric", "staggered", "hexagonal",
                                        "oblique"};
    return PICK(names, orientation);
}

const char *spell_render_order(tl_render_order order) {
    static const char *const names[] = {"right-down", "right-up", "left-down", "left-up"};
    return PICK(names, order);
}

const char *spell_layer_kind(tl_layer_kind kind) {
    static const char *const names[] = {"group", "tilelayer", "objectgroup", "imagelayer", "group"};
    return PICK(names, kind);
}

const char *spell_blend(tl_blend blend) {
    static const char *const names[] = {"normal",     "add",        "multiply",   "screen",
                                        "overlay",    "darken",     "lighten",    "color-dodge",
                                        "color-burn", "hard-light", "soft-light", "difference",
                                        "exclusion"};
    return PICK(names, blend);
}

const char *spell_shape(tl_shape shape) {
    static const char *const names[] = {"object",  "rectangle", "ellipse", "capsule", "point",
                                        "polygon", "polyline",  "text",    "tile"};
    return PICK(names, shape);
}

const char *spell_alignment(tl_alignment alignment) {
    static const char *const names[] = {"unspecified", "topleft",    "top",   "topright",
                                        "left",        "center",     "right", "bottomleft",
                                        "bottom",      "bottomright"};
    return PICK(names, alignment);
}

const char *spell_text_align(tl_text_align align, bool vertical) {
    static const char *const across[] = {"left", "center", "right", "justify"};
    static const char *const down[] = {"top", "center", "bottom"};
    return vertical ? PICK(down, align) : PICK(across, align);
}

const char *spell_type(tl_type type) {
    static const char *const names[] = {"string", "string", "int",    "float", "bool",
                                        "color",  "file",   "object", "class", "list"};
    return PICK(names, type);
}

const char *spell_wang_type(uint32_t type) {
    static const char *const names[] = {"corner", "edge", "mixed"};
    return PICK(names, type);
}
