/* Images as inputs. Each becomes a file-wide tileset. */
#ifndef TILEDC_IMAGE_INPUTS_H
#define TILEDC_IMAGE_INPUTS_H

#include "read/reader.h"

/* ---- folders.c ---- */

/* Whether an input is meant as an image, even if it cannot be read as one. */
bool is_image_input(const char *path, const buffer *bytes);

/* The absolute paths of the files that one --images stands for, in a fixed order. */
text_array find_images(const document *doc, const char *pattern);

/* ---- tilesets.c ---- */

void read_image_input(reader *in, buffer bytes); /* takes the bytes over */

/* Lists the images among the inputs in the document, once it has its root. */
void list_image_inputs(document *doc, reader *const *inputs, size_t count);

#endif
