/* Places blocks on pages, each as near the top as it goes. */
#include "bake/textures/parts.h"

#include <math.h>
#include <string.h>

typedef struct extent {
    uint32_t width, height;
} extent;

/* A stretch of the lower edge of what a page holds. It ends where the next begins. */
typedef struct ledge {
    uint32_t x, y;
} ledge;

typedef ARRAY(ledge) skyline; /* the last ledge marks the page's right side */

static extent extent_of(const tl_block_record *block) {
    const uint32_t rows = (block->count + block->columns - 1u) / block->columns;
    return (extent){block->columns * (block->width + 2u), rows * (block->height + 2u)};
}

/* Enough for a roughly square page. */
static uint32_t choose_width(const textures *out, size_t first, uint32_t page_size) {
    uint64_t area = 0;
    for (size_t i = first; i < out->blocks.count && area < (uint64_t)page_size * page_size; i++) {
        const extent size = extent_of(&out->blocks.items[i]);
        area += (uint64_t)size.width * size.height;
    }
    const uint32_t width = ((uint32_t)sqrt((double)area) * 9 / 8 / TL_BLOCK_MAX + 1) * TL_BLOCK_MAX;
    return width < page_size ? width : page_size;
}

/* Gives the highest place for a block, and the ledge at which that begins. */
static ledge find_place(const skyline *edge, uint32_t width, size_t *index) {
    ledge best = {0, UINT32_MAX};
    for (size_t i = 0; edge->items[i].x + width <= ARRAY_LAST(*edge)->x; i++) {
        ledge spot = edge->items[i];
        for (size_t j = i; edge->items[j].x < spot.x + width && spot.y < best.y; j++)
            spot.y = edge->items[j].y > spot.y ? edge->items[j].y : spot.y;
        if (spot.y < best.y) {
            best = spot;
            *index = i;
        }
    }
    return best;
}

static void occupy(skyline *edge, size_t index, ledge spot, extent size) {
    const uint32_t right = spot.x + size.width;
    size_t end = index + 1;
    while (end < edge->count && edge->items[end].x <= right)
        end++;
    const ledge rest = {right, edge->items[end - 1].y};
    const ledge added = {spot.x, spot.y + size.height};
    const size_t kept = index + (index == 0 || edge->items[index - 1].y != added.y);
    ARRAY_RESERVE(*edge, edge->count + 1);
    memmove(edge->items + kept + 1, edge->items + end, (edge->count - end) * sizeof(ledge));
    edge->count = kept + 1 + edge->count - end;
    if (kept > index)
        edge->items[index] = added;
    edge->items[kept] = rest;
}

static tl_page_record fill_page(textures *out, size_t first, uint32_t page_size) {
    tl_page_record page = {.blocks.first = (uint32_t)first};
    skyline edge = {0};
    ARRAY_ADD(edge, (ledge){0, 0});
    ARRAY_ADD(edge, (ledge){choose_width(out, first, page_size), 0});
    for (size_t i = first, index = 0; i < out->blocks.count; i++, page.blocks.count++) {
        tl_block_record *block = &out->blocks.items[i];
        const extent size = extent_of(block);
        const ledge spot = find_place(&edge, size.width, &index);
        if (spot.y > page_size - size.height)
            break;
        occupy(&edge, index, spot, size);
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
