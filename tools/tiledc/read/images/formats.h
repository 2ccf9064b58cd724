/* From the bytes of an image file to pixels. Each call gives NULL, or the reason why it cannot,
 * which names the format. Safe on any thread. */
#ifndef TILEDC_IMAGE_FORMATS_H
#define TILEDC_IMAGE_FORMATS_H

#include "support/array.h"

typedef struct image_size {
    int32_t width, height;
} image_size;

/* Reads only the header. */
const char *measure_image(const buffer *bytes, image_size *size);

/* Gives straight RGBA from the pool. `size` is what measure_image() found. */
const char *decode_image(const buffer *bytes, image_size size, uint8_t **pixels);

#endif
