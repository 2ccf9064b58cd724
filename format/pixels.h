/* How a block's pixels are stored. pixels.md beside this file is the specification. */
#ifndef TL_FORMAT_PIXELS_H
#define TL_FORMAT_PIXELS_H

enum { TL_ENCODING_DIRECT = 1 };

#endif
