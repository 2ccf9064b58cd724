/* Puts the encoded blocks in order and on pages, so that a map needs few pages, and small ones.
 *
 *   1. The blocks are sorted by the maps that show their sheets, and cut into page groups. No page
 *      is shared between groups.
 *   2. Each group is sorted by the size of its sprites, tallest first, with the blocks that no map
 *      shows last, and is placed on pages.
 *   3. That order numbers the blocks, which gives each sprite its art word, and lays out PIXL.
 */
#include "bake/textures/atlas.h"

#include "format/pixels.h"

#include <xxhash.h>

/* Blocks that differ in who shows them share a page only while it is as small as this. */
enum { MIXED_PAGE_PIXELS = 512 * 512 };

typedef struct queued_block {
    const packed_block *block;
    map_set shown_by; /* of its first sprite's sheet */
    bool is_unused;   /* no map shows it */
    uint32_t page_group;
} queued_block;

typedef ARRAY(queued_block) block_queue;

/* ---- Order ---- */

/* For sorting: the empty set comes after all others. */
static uint32_t first_map_or_last(const map_set *maps) {
    return maps->first ? maps->first : UINT32_MAX;
}

static int compare_map_sets(const void *left, const void *right) {
    const queued_block *a = left, *b = right;
    if (a->shown_by.first != b->shown_by.first)
        return COMPARE(first_map_or_last(&a->shown_by), first_map_or_last(&b->shown_by));
    if (a->is_unused != b->is_unused)
        return COMPARE(a->is_unused, b->is_unused);
    return COMPARE(a->shown_by.hash, b->shown_by.hash);
}

static int compare_placing_order(const void *left, const void *right) {
    const queued_block *a = left, *b = right;
    const tl_block_record *a_shape = &a->block->shape, *b_shape = &b->block->shape;
    if (a->page_group != b->page_group)
        return COMPARE(a->page_group, b->page_group);
    if (a->is_unused != b->is_unused)
        return COMPARE(a->is_unused, b->is_unused);
    if (a_shape->height != b_shape->height)
        return COMPARE(b_shape->height, a_shape->height);
    if (a_shape->width != b_shape->width)
        return COMPARE(b_shape->width, a_shape->width);
    return COMPARE(a->block, b->block);
}

static uint64_t area_on_page(const tl_block_record *shape) {
    return (uint64_t)shape->count * (shape->width + 2u) * (shape->height + 2u);
}

/* Takes the blocks in runs that the same maps show. A run joins the group before it if they have
 * the same first map, or it has none, and together they are small. */
static void form_page_groups(const block_queue *blocks) {
    queued_block *queue = blocks->items;
    uint32_t page_group = 0;
    uint64_t group_area = 0;
    for (size_t first = 0, end = 0; first < blocks->count; first = end) {
        uint64_t area = 0;
        for (; end < blocks->count && !compare_map_sets(&queue[first], &queue[end]); end++)
            area += area_on_page(&queue[end].block->shape);
        const uint32_t first_map = queue[first].shown_by.first;
        const bool starts_another_map =
            first && first_map && first_map != queue[first - 1].shown_by.first;
        if (starts_another_map || group_area + area > MIXED_PAGE_PIXELS) {
            page_group++;
            group_area = 0;
        }
        group_area += area;
        for (size_t i = first; i < end; i++)
            queue[i].page_group = page_group;
    }
}

static block_queue order_blocks(const atlas *all) {
    block_queue queue = {0};
    for (size_t i = 0; i < all->blocks.count; i++) {
        const packed_block *block = &all->blocks.items[i];
        const sprite *first = &all->sprites.items[block->sprites[0]];
        ARRAY_ADD(queue, (queued_block){.block = block,
                                        .shown_by = all->sheets.items[first->sheet].shown_by,
                                        .is_unused = !first->last_map});
    }
    ARRAY_SORT(queue, compare_map_sets);
    form_page_groups(&queue);
    ARRAY_SORT(queue, compare_placing_order);
    return queue;
}

/* ---- Records ---- */

static void give_art_words(const atlas *all, const packed_block *block, uint32_t index) {
    for (uint32_t slot = 0; slot < block->shape.count; slot++) {
        sprite *item = &all->sprites.items[block->sprites[slot]];
        item->art = TL_ART_SPRITE | (item->is_opaque ? TL_ART_OPAQUE : 0) |
                    index << TL_ART_BLOCK_SHIFT | slot;
    }
}

/* Of its blocks' places and pixels. */
static void hash_page(const textures *out, const block_queue *queue, tl_page_record *page) {
    uint64_t hash = 0;
    for (size_t i = page->blocks.first; i < page->blocks.first + page->blocks.count; i++) {
        const tl_block_record *record = &out->blocks.items[i];
        const uint16_t layout[] = {record->x, record->y, record->columns};
        const uint64_t block_hash =
            XXH3_64bits_withSeed(layout, sizeof layout, queue->items[i].block->sprite_hash.low);
        hash = XXH3_64bits_withSeed(&block_hash, sizeof block_hash, hash);
    }
    page->hash[0] = (uint32_t)hash;
    page->hash[1] = (uint32_t)(hash >> 32);
}

/* Completes a block's record for one plane, whose bytes lie at `span`. */
static void record_plane(textures *out, size_t block, size_t plane, const encoded_plane *from,
                         tl_span span) {
    if (plane != COLOR_PLANE) {
        ARRAY_ADD(out->companion_blocks, (tl_companion_block_record){.bytes = span,
                                                                     .encoding = from->encoding,
                                                                     .colors = from->colors});
        return;
    }
    out->blocks.items[block].bytes = span;
    out->blocks.items[block].encoding = from->encoding;
    out->blocks.items[block].colors = from->colors;
}

/* Plane by plane, so that a game which unpacks no companion touches none of their bytes. */
static void lay_out_bytes(textures *out, const block_queue *queue, size_t plane_count) {
    static const uint8_t padding[TL_PIXELS_PADDING];
    uint32_t size = 0;
    for (size_t plane = 0; plane < plane_count; plane++) {
        for (size_t i = 0; i < queue->count; i++) {
            const encoded_plane *from = &queue->items[i].block->planes[plane];
            if (from->bytes.count > UINT32_MAX - TL_PIXELS_PADDING - size)
                fail(NOWHERE, "the textures pass the 4 GiB that a level file can hold");
            record_plane(out, i, plane, from, (tl_span){size, (uint32_t)from->bytes.count});
            if (from->bytes.count)
                ARRAY_ADD(out->pixels, (byte_range){from->bytes.items, from->bytes.count});
            size += (uint32_t)from->bytes.count;
        }
    }
    ARRAY_ADD(out->pixels, (byte_range){padding, sizeof padding});
}

void lay_out_blocks(const atlas *all, uint32_t page_size, textures *out) {
    if (!all->blocks.count)
        return;
    const block_queue queue = order_blocks(all);
    for (uint32_t i = 0, group_start = 0; i < queue.count; i++) {
        give_art_words(all, queue.items[i].block, i);
        ARRAY_ADD(out->blocks, queue.items[i].block->shape);
        if (i + 1 == queue.count || queue.items[i + 1].page_group != queue.items[i].page_group) {
            place_blocks(out, group_start, page_size);
            group_start = i + 1;
        }
    }
    for (size_t i = 0; i < out->pages.count; i++)
        hash_page(out, &queue, &out->pages.items[i]);
    lay_out_bytes(out, &queue, all->plane_count);
}
