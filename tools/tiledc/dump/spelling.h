/* Values as Tiled spells them. */
#ifndef TILEDC_SPELLING_H
#define TILEDC_SPELLING_H

#include "tiledc/level.h"

typedef struct spelling {
    char text[40];
} spelling;

/* The fewest digits that read back as the same number. */
spelling spell_double(double number);
spelling spell_float(double number); /* one stored in 32 bits */

spelling spell_argb(tl_color color);
spelling spell_color(tl_color color); /* without its alpha, if that is full */

/* A value that only a newer or damaged file can hold is spelled as the first of its kind. */
const char *spell_orientation(tl_orientation orientation);
const char *spell_render_order(tl_render_order order);
const char *spell_layer_kind(tl_layer_kind kind);
const char *spell_blend(tl_blend blend);
const char *spell_shape(tl_shape shape);
const char *spell_alignment(tl_alignment alignment);
const char *spell_text_align(tl_text_align align, bool vertical);
const char *spell_type(tl_type type);
const char *spell_wang_type(uint32_t type);

#endif
