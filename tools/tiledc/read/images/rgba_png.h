/* A fast way through the one kind of PNG that nearly all game art is. */
#ifndef TILEDC_RGBA_PNG_H
#define TILEDC_RGBA_PNG_H

#include "read/images/formats.h"

#include <stdbool.h>

/* Decodes a sound PNG of 8-bit RGBA that is not interlaced, whose header libpng has checked. For
 * anything else it gives false, and libpng must read the file or say what is wrong with it.
 * `pixels` needs room for one more byte a row than the image takes. */
bool decode_rgba_png(const buffer *bytes, image_size size, uint8_t *pixels);

#endif
