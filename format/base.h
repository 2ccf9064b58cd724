/* The records by which one file takes its art from another, its base. base.md beside this file is
 * the specification. records.h includes this file, and explains its terms. */
#ifndef TL_FORMAT_BASE_H
#define TL_FORMAT_BASE_H

/* What a sheet is known by. A sheet is an image as it was cut into pictures of one size: the tiles
 * of a tileset, or the one picture of an image layer or of a collection's tile. */
typedef struct tl_sheet_label {
    uint32_t key;          /* a hash of what a later build must keep; SHET is sorted by it */
    uint32_t cut;          /* a hash of all that says how the image was cut */
    uint32_t hash[2];      /* of the image file's bytes */
    uint32_t path;         /* string: the image's, from the base's root; empty if it is embedded */
    uint32_t owner;        /* string: the name of the first tileset or layer that uses it */
    int32_t width, height; /* of each picture */
    uint32_t columns, count; /* of pictures */
} tl_sheet_label;

/* A sheet that this file holds, for files over it. */
typedef struct tl_sheet_record {
    tl_sheet_label label;
    int32_t image_width, image_height;
    uint32_t companion_hash; /* of the bytes of its companion images; 0 if it has none */
    uint32_t tileset;        /* the number in TSET of one whose tiles are its pictures; or 0, */
    uint32_t art;            /* and then this is its only picture */
    uint32_t dropped;        /* 0, or a number in LIST: a bit for each picture, set if not stored */
} tl_sheet_record;

/* A file has one of these if it was compiled over a base. */
typedef struct tl_base_record {
    uint32_t name;  /* string: the base's file name at that time, for messages */
    tl_span needed; /* LIST: the borrowed pictures that the base must hold, rising */
} tl_base_record;

enum { TL_BORROWED_REQUIRED = 1 }; /* a base that lacks the sheet must be refused */

/* A sheet of the base. Its pictures have the art words from `first_art` on. */
typedef struct tl_borrowed_sheet_record {
    uint32_t first_art; /* BORR is sorted by it */
    uint32_t flags;
    tl_sheet_label label; /* as the base had it */
} tl_borrowed_sheet_record;

#define TL_BASE_SECTIONS(X)                                                                        \
    X(sheets, "SHET", tl_sheet_record)                                                             \
    X(bases, "BASE", tl_base_record)                                                               \
    X(borrowed_sheets, "BORR", tl_borrowed_sheet_record)                                           \
    X(borrowed_by_maps, "BMAP", tl_span)

#endif
