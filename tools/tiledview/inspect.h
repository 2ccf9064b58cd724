/* Describes things in lines of text. A line that begins with a space belongs to the one above. */
#ifndef TILEDVIEW_INSPECT_H
#define TILEDVIEW_INSPECT_H

#include "text.h"
#include "tiledc/debug_overlay.h"

void describe_map(text *out, const tl_level *level);
void describe_layer(text *out, const tl_level *level, tl_layer layer);

/* The objects and cells at a point of the screen, topmost first. Outlines them too. */
void describe_point(text *out, const tl_debug_overlay *lines, tl_point screen);

#endif
