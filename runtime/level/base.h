/* What a file that lies over a base has to know of it. base.c makes the link, on opening.
 *
 * Such a file numbers the base's pages and blocks first, as the base does, and then its own:
 *
 *     block number    0 1 2 3 4 | 5 6
 *     record in BLCK  0 1 2 3 4 | 0 1
 *                     the base  | the file
 *
 * So the base's art words mean the same in every file over it, and so do its textures. */
#ifndef TL_LEVEL_BASE_H
#define TL_LEVEL_BASE_H

#include "internal.h"

/* `art` is reached through a pointer so that a game which opens no base links none of that code. */
struct tl_i_base_link {
    uint32_t (*art)(const tl_file *file, uint32_t stored);
    uint32_t *sheets; /* for each record of BORR, its index in the base's SHET, or TL_I_NONE */
};

/* In an art word of slices: their list is in a file over a base. Without it, it is in the base. */
#define TL_I_SLICES_OVER_BASE 0x20000000u

/* Turns an art word that `file` stores into one that can be drawn, in the numbering above. */
static inline uint32_t tl_i_art(const tl_file *file, uint32_t stored) {
    return file->base_link ? file->base_link->art(file, stored) : stored;
}

/* A drawable art word's list of slices. Each of its words still needs tl_i_art(list.file, ...). */
typedef struct tl_i_slice_list {
    const tl_file *file;
    uint32_t first; /* an index into its LIST */
} tl_i_slice_list;

static inline tl_i_slice_list tl_i_slices_of(const tl_file *file, uint32_t art) {
    const tl_i_slice_list list = {file->base && !(art & TL_I_SLICES_OVER_BASE) ? file->base : file,
                                  art & ~(TL_ART_KIND | TL_I_SLICES_OVER_BASE)};
    return list;
}

/* Gives the file that holds a block, and turns `*block` into the index of its record there. */
static inline const tl_file *tl_i_block_holder(const tl_file *file, uint32_t *block) {
    if (*block < file->first_block)
        return file->base;
    *block -= file->first_block;
    return file;
}

/* The record of BORR whose pictures a borrowed art word would be among; or TL_I_NONE. */
uint32_t tl_i_borrowed_sheet_of(const tl_file *file, uint32_t stored);

#endif
