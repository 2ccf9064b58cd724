/* --header. */
#ifndef TILEDC_HEADER_H
#define TILEDC_HEADER_H

#include "document.h"

/* C constants for the names in a document. They all begin with the name of the file at `path`. */
buffer make_header(const document *doc, const char *path);

#endif
