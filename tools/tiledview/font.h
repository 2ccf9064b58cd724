/* A small proportional bitmap font. */
#ifndef TILEDVIEW_FONT_H
#define TILEDVIEW_FONT_H

#include <stdint.h>

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 9 };

typedef struct glyph {
    uint64_t bits; /* bit y * GLYPH_WIDTH + x is set where there is ink */
    int advance;
} glyph;

/* Takes one character of UTF-8. Latin-1 letters lose their accents; others outside ASCII are boxes.
 */
glyph next_glyph(const char **text);
int text_width(const char *text);

#endif
