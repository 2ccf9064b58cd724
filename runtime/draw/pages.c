/* Describes a file's texture pages, and the blocks that lie on them. Those of its base, if it has
 * one, come first: see level/base.h. */
#include "../level/base.h"
#include "internal.h"

uint32_t tl_page_count(const tl_file *file) {
    return file ? file->first_page + TL_COUNT(file, pages) : 0;
}

uint32_t tl_block_count(const tl_file *file) {
    return file ? file->first_block + TL_COUNT(file, blocks) : 0;
}

tl_page tl_page_at(const tl_file *file, uint32_t index) {
    tl_page page = {0, 0, 0, 0, 0};
    if (index < tl_page_count(file)) {
        const tl_file *holder = index < file->first_page ? file->base : file;
        const tl_page_record *record = TL_RECORD(holder, pages, index - holder->first_page);
        const tl_span blocks = TL_SPAN(holder, blocks, record->blocks);
        page.width = record->width;
        page.height = record->height;
        page.first_block = holder->first_block + blocks.first;
        page.block_count = blocks.count;
        page.hash = (uint64_t)record->hash[1] << 32 | record->hash[0];
    }
    return page;
}

/* A block that is misshapen, or not within its page, comes back empty. */
tl_block tl_block_at(const tl_file *file, uint32_t index) {
    const tl_block none = {0, 0, 0, 0, 0};
    if (index >= tl_block_count(file))
        return none;
    const tl_file *holder = tl_i_block_holder(file, &index);
    const tl_block_record *record = TL_RECORD(holder, blocks, index);
    if (!record->columns || !record->count || !record->width || !record->height)
        return none;
    const tl_page_record *page = TL_RECORD(holder, pages, record->page);
    const int32_t rows = (record->count + record->columns - 1) / record->columns;
    const tl_block block = {holder->first_page + record->page, record->x, record->y,
                            record->columns * (record->width + 2), rows * (record->height + 2)};
    const bool fits = block.width <= TL_BLOCK_MAX && block.height <= TL_BLOCK_MAX &&
                      block.x + block.width <= page->width &&
                      block.y + block.height <= page->height;
    return fits ? block : none;
}
