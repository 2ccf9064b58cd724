/* Places blocks on pages by skyline packing: each goes as near the top as it can, and then as far
 * left. The skyline is the lower edge of what the page holds, as level segments. Gaps above it are
 * never used again.
 *
 *     +-------+-----+=====+
 *     |   A   |  B  |              = is the skyline. The next block goes beside B if it is narrow
 *     |       +=====+              enough, else under B, else under A.
 *     +=======+
 */
#include "bake/textures/atlas.h"

#include <assert.h>
#include <math.h>
#include <string.h>

typedef struct extent {
    uint32_t width, height;
} extent;

/* It ends where the next begins. */
typedef struct segment {
    uint32_t x, y;
} segment;

/* By rising x, from 0. The last segment only marks the page's right side. */
typedef ARRAY(segment) skyline;

static extent extent_of(const tl_block_record *block) {
    const uint32_t rows = (block->count + block->columns - 1u) / block->columns;
    return (extent){block->columns * (block->width + 2u), rows * (block->height + 2u)};
}

/* Enough for a roughly square page, with an eighth to spare, in whole widest blocks. */
static uint32_t choose_width(const textures *out, size_t first, uint32_t page_size) {
    uint64_t area = 0;
    for (size_t i = first; i < out->blocks.count && area < (uint64_t)page_size * page_size; i++) {
        const extent size = extent_of(&out->blocks.items[i]);
        area += (uint64_t)size.width * size.height;
    }
    const uint32_t width = ((uint32_t)sqrt((double)area) * 9 / 8 / TL_BLOCK_MAX + 1) * TL_BLOCK_MAX;
    return width < page_size ? width : page_size;
}

/* Gives the highest place for a block, and the segment at which that begins. The place is level
 * with the lowest segment that the block spans. */
static segment find_place(const skyline *line, uint32_t width, size_t *index) {
    segment best = {0, UINT32_MAX};
    for (size_t i = 0; line->items[i].x + width <= ARRAY_LAST(*line)->x; i++) {
        segment spot = line->items[i];
        for (size_t j = i; line->items[j].x < spot.x + width && spot.y < best.y; j++)
            spot.y = line->items[j].y > spot.y ? line->items[j].y : spot.y;
        if (spot.y < best.y) {
            best = spot;
            *index = i;
        }
    }
    return best;
}

/* Replaces the segments under a new block with its lower edge, and what is left of the last of
 * them. The new one merges with the segment before it if the two are level. */
static void occupy(skyline *line, size_t index, segment spot, extent size) {
    const uint32_t right = spot.x + size.width;
    size_t end = index + 1;
    while (end < line->count && line->items[end].x <= right)
        end++;
    const segment rest = {right, line->items[end - 1].y};
    const segment added = {spot.x, spot.y + size.height};
    const size_t kept = index + (index == 0 || line->items[index - 1].y != added.y);
    ARRAY_RESERVE(*line, line->count + 1);
    memmove(line->items + kept + 1, line->items + end, (line->count - end) * sizeof(segment));
    line->count = kept + 1 + line->count - end;
    if (kept > index)
        line->items[index] = added;
    line->items[kept] = rest;
    assert(line->items[0].x == 0 && line->items[kept - 1].x < rest.x);
}

static tl_page_record fill_page(textures *out, size_t first, uint32_t page_size) {
    tl_page_record page = {.blocks.first = (uint32_t)first};
    skyline line = {0};
    ARRAY_ADD(line, (segment){0, 0});
    ARRAY_ADD(line, (segment){choose_width(out, first, page_size), 0});
    for (size_t i = first, index = 0; i < out->blocks.count; i++, page.blocks.count++) {
        tl_block_record *block = &out->blocks.items[i];
        const extent size = extent_of(block);
        const segment spot = find_place(&line, size.width, &index);
        if (spot.y > page_size - size.height)
            break;
        occupy(&line, index, spot, size);
        block->page = (uint16_t)out->pages.count;
        block->x = (uint16_t)spot.x;
        block->y = (uint16_t)spot.y;
        if (spot.x + size.width > page.width)
            page.width = (uint16_t)(spot.x + size.width);
        if (spot.y + size.height > page.height)
            page.height = (uint16_t)(spot.y + size.height);
    }
    return page;
}

void place_blocks(textures *out, size_t first, uint32_t page_size) {
    while (first < out->blocks.count) {
        if (out->pages.count > UINT16_MAX)
            fail(NOWHERE, "the textures need more than 65,536 pages; raise --page-size");
        const tl_page_record page = fill_page(out, first, page_size);
        ARRAY_ADD(out->pages, page);
        first += page.blocks.count;
    }
}
