/* Private to adapter.h: where the blocks of a page go in the page's texture.
 *
 * The maps of a pack share pages, and one map shows few blocks of each. So a texture has room only
 * for the blocks that are wanted, by shelf packing: side by side, in rows as high as their highest.
 * Once half the page is wanted, the texture is the whole page, and every block has its own place.
 */
#ifndef TL_ADAPTER_LAYOUT_H
#define TL_ADAPTER_LAYOUT_H

#include "draw.h"

#include <math.h>

typedef struct tl_i_adapter_block {
    bool is_wanted, is_uploaded;
    tl_cell shift; /* of a wanted one: from its place on the page to that in the texture */
} tl_i_adapter_block;

/* In these calls, `blocks` has an entry for each block of `page`, which is a page of `file`. */

static inline void tl_i_adapter_want_used(tl_i_adapter_block *blocks, tl_page page,
                                          const tl_level *level) {
    uint32_t first = 0, count = 0;
    for (uint32_t run = 0; (count = tl_used_blocks(level, run, &first)) != 0; run++)
        for (uint32_t own = first - page.first_block; count > 0; count--, own++)
            if (own < page.block_count)
                blocks[own].is_wanted = true;
}

/* Both give the size of the texture. */

static inline tl_cell tl_i_adapter_lay_out_whole(tl_i_adapter_block *blocks, tl_page page) {
    const tl_i_adapter_block in_place = {true, false, {0, 0}};
    const tl_cell size = {page.width, page.height};
    for (uint32_t i = 0; i < page.block_count; i++)
        blocks[i] = in_place;
    return size;
}

static inline tl_cell tl_i_adapter_lay_out(tl_i_adapter_block *blocks, tl_page page,
                                           const tl_file *file) {
    double area = 0;
    tl_cell size = {1, 1};
    for (uint32_t i = 0; i < page.block_count; i++) {
        if (!blocks[i].is_wanted)
            continue;
        const tl_block block = tl_block_at(file, page.first_block + i);
        area += (double)block.width * block.height;
        size.x = block.width > size.x ? block.width : size.x;
    }
    if (2 * area >= (double)page.width * page.height)
        return tl_i_adapter_lay_out_whole(blocks, page);

    /* A little wider than square, since the end of each shelf stays empty. */
    const int32_t widest = (int32_t)fmax(size.x, fmin(page.width, 1.25 * sqrt(area)));
    tl_cell shelf = {0, 0};
    for (uint32_t i = 0; i < page.block_count && size.y <= page.height; i++) {
        if (!blocks[i].is_wanted)
            continue;
        const tl_block block = tl_block_at(file, page.first_block + i);
        if (shelf.x + block.width > widest) {
            shelf.x = 0;
            shelf.y = size.y;
        }
        blocks[i].is_uploaded = false;
        blocks[i].shift.x = shelf.x - block.x;
        blocks[i].shift.y = shelf.y - block.y;
        shelf.x += block.width;
        size.x = shelf.x > size.x ? shelf.x : size.x;
        size.y = shelf.y + block.height > size.y ? shelf.y + block.height : size.y;
    }
    return size.y <= page.height ? size : tl_i_adapter_lay_out_whole(blocks, page);
}

#endif
