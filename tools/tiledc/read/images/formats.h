/* From the bytes of an image file to pixels. Each call gives NULL, or the reason why it cannot,
 * which names the format. Safe on any thread. */
#ifndef TILEDC_IMAGE_FORMATS_H
#define TILEDC_IMAGE_FORMATS_H

#include "support/array.h"

#include <stdbool.h>

typedef struct image_size {
    int32_t width, height;
} image_size;

/* Whether the bytes begin as an image does, and as no map, tileset or world can. It need not be of
 * a format that can be read. */
bool is_image(const buffer *bytes);

/* Reads only the header. */
const char *measure_image(const buffer *bytes, image_size *size);

/* Gives straight RGBA from the pool. `size` is what measure_image() found. */
const char *decode_image(const buffer *bytes, image_size size, uint8_t **pixels);

#endif
