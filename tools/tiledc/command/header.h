/* --header: a C header of constants for the names in the maps. */
#ifndef TILEDC_HEADER_H
#define TILEDC_HEADER_H

#include "document.h"

/* Every such header starts with these bytes, by which a later run knows that it may replace it. */
#define HEADER_MARK "/* Written by tiledc. Do not edit."

/* C constants for the names in a document. They all begin with the name of the file at `path`. */
buffer make_header(const document *doc, const char *path);

#endif
