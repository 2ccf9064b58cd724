/* The numbers of the pixel codec. pixels.md beside this file is the specification, and
 * runtime/draw/unpack.c opens with an overview. The format fixes every value here. */
#ifndef TL_FORMAT_PIXELS_H
#define TL_FORMAT_PIXELS_H

enum {
    TL_PAGE_MAX = 8192,   /* pixels each way; a larger page is damaged */
    TL_PIXELS_PADDING = 8 /* bytes of PIXL after the last block, for a reader of whole words */
};

/* ---- Blocks ---- */

typedef enum tl_pixel_encoding {
    TL_ENCODING_COPIES = 1, /* LZ77: copies of earlier pixels, and picks from recent colours */
    TL_ENCODING_MEAN = 2,   /* each pixel is predicted as (left + above) / 2 */
    TL_ENCODING_SLOPE = 3   /* each pixel is predicted as left + above - above left */
} tl_pixel_encoding;

/* A block's streams of bytes, in order. Only TL_ENCODING_COPIES has more than the colours' four. */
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
    TL_STREAM_COUNT,
    TL_COLOR_STREAM_COUNT = TL_STREAM_ALPHA + 1
};

/* ---- Picks and steps, in TL_ENCODING_COPIES ---- */

enum {
    TL_COLOR_SLOTS = 256, /* the k-th colour, counting from 1, is kept in slot k mod this */
    TL_PICK_NEW = 0       /* takes the next unused colour; any other pick names a slot */
};

/* How far back a copy reaches. */
typedef enum tl_copy_kind {
    TL_COPY_LEFT,        /* one pixel */
    TL_COPY_ABOVE,       /* one row */
    TL_COPY_LAST,        /* the more recent of two remembered distances */
    TL_COPY_BEFORE_LAST, /* the other, which becomes the more recent */
    TL_COPY_FAR,         /* a distance from the streams, which becomes the more recent */
    TL_COPY_KINDS
} tl_copy_kind;

/* A step is one byte: picks + TL_STEP_LENGTH_UNIT * (length - 1) + TL_STEP_KIND_UNIT * kind. A
 * count that is at its largest goes on in TL_STREAM_LENGTHS. */
enum {
    TL_STEP_MAX_PICKS = 3,
    TL_STEP_MAX_LENGTH = 12,
    TL_STEP_LENGTH_UNIT = TL_STEP_MAX_PICKS + 1,
    TL_STEP_KIND_UNIT = TL_STEP_LENGTH_UNIT * TL_STEP_MAX_LENGTH,
    TL_LENGTH_ESCAPE = 255 /* in TL_STREAM_LENGTHS: the value is in the next two bytes */
};

/* A far distance is low + high * this. It is a whole number of rows, so that copies from straight
 * above all have low bytes from one small set, which packs well. */
#define TL_DISTANCE_UNIT(width) (256 / (width) * (width))

/* ---- Streams ---- */

/* A stream begins with the number (size << TL_PACKING_BITS) + packing. */
typedef enum tl_packing { TL_PACKING_PLAIN, TL_PACKING_SAME, TL_PACKING_HUFFMAN } tl_packing;
enum { TL_PACKING_BITS = 2 };

/* A number is a varint (LEB128): seven bits a byte, lowest first. */
enum { TL_NUMBER_BITS = 7, TL_NUMBER_GOES_ON = 0x80, TL_NUMBER_MAX_BYTES = 3 };

enum {
    TL_CODE_BITS = 11, /* the longest Huffman code */
    /* A code of n bits takes TL_CODE_SPACE >> n of this. A complete set takes all of it. */
    TL_CODE_SPACE = 1 << TL_CODE_BITS,
    TL_CODE_LANES = 4,    /* the bit strings that a stream's codes are dealt among */
    TL_BYTES_PER_TURN = 5 /* how many bytes in a row go to one lane */
};

/* Code lengths are stored as nibbles. One above TL_CODE_BITS instead skips this many byte values,
 * none of which occurs. */
#define TL_CODE_GAP(nibble) ((nibble) == 12 ? 3u : (nibble) == 13 ? 9u : (nibble) == 14 ? 27u : 81u)

#endif
