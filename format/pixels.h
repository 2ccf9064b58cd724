/* How a block's pixels are stored. pixels.md beside this file is the specification. */
#ifndef TL_FORMAT_PIXELS_H
#define TL_FORMAT_PIXELS_H

enum { TL_PAGE_MAX = 8192 }; /* pixels each way; a larger page is damaged */

/* A block's encoding. */
enum {
    TL_ENCODING_COPIES = 1, /* colours, picks among them, and copies of earlier pixels */
    TL_ENCODING_MEAN = 2,   /* a colour for each pixel, predicted by the mean of two neighbours */
    TL_ENCODING_SLOPE = 3   /* likewise, by the plane through three */
};

/* A block's streams, in order. Only TL_ENCODING_COPIES has more than the first four. */
enum {
    TL_STREAM_RED,
    TL_STREAM_GREEN,
    TL_STREAM_BLUE,
    TL_STREAM_ALPHA,
    TL_STREAM_PICKS,
    TL_STREAM_STEPS,
    TL_STREAM_LENGTHS,
    TL_STREAM_DISTANCE_LOW,
    TL_STREAM_DISTANCE_HIGH,
    TL_STREAM_COUNT
};

/* How a stream's bytes are packed: the low two bits of its header. */
enum { TL_PACKING_PLAIN, TL_PACKING_SAME, TL_PACKING_HUFFMAN };

enum {
    TL_CODE_BITS = 11,    /* the longest Huffman code */
    TL_CODE_LANES = 4,    /* bit strings in a stream, */
    TL_CODE_TURN = 5,     /* which take turns to give this many bytes */
    TL_PIXELS_PADDING = 8 /* bytes of PIXL after the last block */
};

/* How many byte values a code length of 12, 13, 14 or 15 passes over: 3, 9, 27 or 81. */
#define TL_CODE_GAP(length) (0x511B0903u >> ((length)-12u) * 8 & 255)

/* Where a step copies from. */
enum { TL_COPY_LEFT, TL_COPY_ABOVE, TL_COPY_LAST, TL_COPY_BEFORE_LAST, TL_COPY_FAR, TL_COPY_KINDS };

/* A step is picks + 4 * (length - 1 + 12 * kind). At its largest, either count goes on in
 * TL_STREAM_LENGTHS. */
enum { TL_STEP_PICKS = 3, TL_STEP_LENGTH = 12 };

#endif
