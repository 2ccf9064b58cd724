/* Unpacks companion images, such as normal maps. A companion's block has the shape and place of the
 * block that it goes with, and only its bytes are its own. */
#include "../level/base.h"
#include "internal.h"

#include <string.h>

/* An index into the file's own COMP, which is sorted by suffix; or TL_I_NONE. */
static uint32_t companion_named(const tl_file *file, const char *suffix) {
    const tl_span all = {0, TL_COUNT(file, companions)};
    return tl_i_find_first(file, tl_i_section_companions, all, suffix, 0);
}

const char *tl_companion_at(const tl_file *file, uint32_t index) {
    const uint32_t in_base = file && file->base ? TL_COUNT(file->base, companions) : 0;
    if (index < in_base)
        return tl_i_string(file->base, TL_RECORD(file->base, companions, index)->suffix);
    index -= in_base;
    for (uint32_t i = 0; file && i < TL_COUNT(file, companions); i++) {
        const char *suffix = tl_i_string(file, TL_RECORD(file, companions, i)->suffix);
        if (file->base && companion_named(file->base, suffix) != TL_I_NONE)
            continue;
        if (index == 0)
            return suffix;
        index--;
    }
    return NULL;
}

bool tl_unpack_companion_block(const tl_file *file, const char *suffix, uint32_t index,
                               tl_alpha alpha, void *memory) {
    if (!suffix)
        return tl_unpack_block(file, index, alpha, memory);
    const tl_block place = tl_block_at(file, index);
    if (place.width == 0)
        return false;
    const tl_file *holder = tl_i_block_holder(file, &index);
    const tl_span blocks = TL_RECORD(holder, companions, companion_named(holder, suffix))->blocks;
    const tl_companion_block_record *own = TL_RECORD(
        holder, companion_blocks, index < blocks.count ? blocks.first + index : TL_I_NONE);
    if (own->encoding == 0) {
        memset(memory, 0, (size_t)place.width * (size_t)place.height * 4);
        return true;
    }
    tl_block_record record = *TL_RECORD(holder, blocks, index);
    record.encoding = (uint8_t)own->encoding;
    record.colors = own->colors;
    record.bytes = own->bytes;
    return tl_i_unpack_record(holder, &record, place, alpha, memory);
}
