/* Lists the blocks that a map shows, as runs of rising block numbers.
 *
 * The compiler stores the runs of a file's own blocks. It cannot know which of a base's blocks will
 * hold the borrowed pictures, so it lists those instead. Each call then marks their blocks in a bit
 * set, and counts runs. The set is on the stack, and covers one window of the base at a time. */
#include "../level/base.h"
#include "internal.h"

#include <string.h>

enum { USED_WINDOW_BLOCKS = 16384 };

typedef struct used_window {
    uint32_t first, count; /* the blocks that it covers */
    uint8_t bits[USED_WINDOW_BLOCKS / 8];
} used_window;

static void used_mark_sprite(used_window *window, uint32_t art) {
    const uint32_t bit = ((art & TL_ART_BLOCK) >> TL_ART_BLOCK_SHIFT) - window->first;
    if ((art & TL_ART_KIND) == TL_ART_SPRITE && bit < window->count)
        window->bits[bit / 8] |= (uint8_t)(1u << bit % 8);
}

static bool used_is_marked(const used_window *window, uint32_t bit) {
    return bit < window->count && (window->bits[bit / 8] >> bit % 8 & 1);
}

static void used_mark_picture(used_window *window, const tl_file *file, uint32_t stored) {
    const uint32_t art = tl_i_art(file, stored);
    if ((art & TL_ART_KIND) != TL_ART_SLICES) {
        used_mark_sprite(window, art);
        return;
    }
    const tl_sheet_label *label =
        &TL_RECORD(file, borrowed_sheets, tl_i_borrowed_sheet_of(file, stored))->label;
    const tl_i_slice_list list = tl_i_slices_of(file, art);
    const uint64_t count = (uint64_t)(((uint32_t)label->width - 1) / TL_SLICE_SIZE + 1) *
                           (((uint32_t)label->height - 1) / TL_SLICE_SIZE + 1);
    if (list.first + count > TL_COUNT(list.file, lists))
        return;
    for (uint32_t i = 0; i < count; i++)
        used_mark_sprite(window, *TL_RECORD(list.file, lists, list.first + i));
}

/* Gives the run with that index. If there is none, takes the number of runs off `*index`. */
static tl_span used_run_in_window(const used_window *window, uint32_t *index) {
    tl_span run = {0, 0};
    for (uint32_t bit = 0; bit < window->count; bit++) {
        if (!used_is_marked(window, bit))
            continue;
        run.first = window->first + bit;
        for (run.count = 1; used_is_marked(window, bit + 1); bit++)
            run.count++;
        if (*index == 0)
            return run;
        --*index;
    }
    run.count = 0;
    return run;
}

/* The same for all of the base. */
static tl_span used_run_in_base(const tl_level *level, uint32_t *index) {
    const tl_file *file = level->file;
    const tl_span pictures =
        TL_SPAN(file, lists, *TL_RECORD(file, borrowed_by_maps, level->map_index));
    const uint32_t end = file->first_block;
    tl_span run = {0, 0};
    used_window window;
    for (window.first = 0; window.first < end && run.count == 0; window.first += window.count) {
        const uint32_t left = end - window.first;
        window.count = left < USED_WINDOW_BLOCKS ? left : (uint32_t)USED_WINDOW_BLOCKS;
        memset(window.bits, 0, sizeof window.bits);
        for (uint32_t i = 0; i < pictures.count; i++)
            used_mark_picture(&window, file, *TL_RECORD(file, lists, pictures.first + i));
        run = used_run_in_window(&window, index);
    }
    return run;
}

static tl_span used_own_run(const tl_level *level, uint32_t index) {
    const tl_file *file = level->file;
    /* Each run is two words: its first block, and how many. */
    const tl_span runs = TL_SPAN(file, lists, level->map.blocks);
    tl_span run = {0, 0};
    if (index < runs.count / 2) {
        run.first = *TL_RECORD(file, lists, runs.first + 2 * index);
        run.count = *TL_RECORD(file, lists, runs.first + 2 * index + 1);
        run = TL_SPAN(file, blocks, run);
        run.first += file->first_block;
    }
    return run;
}

uint32_t tl_used_blocks(const tl_level *level, uint32_t index, uint32_t *first_block) {
    if (!level)
        return 0;
    tl_span run = used_run_in_base(level, &index);
    if (run.count == 0)
        run = used_own_run(level, index);
    if (run.count > 0)
        *first_block = run.first;
    return run.count;
}
