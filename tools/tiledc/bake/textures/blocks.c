/* Gathers sprites into blocks, so that those that are needed together are unpacked together.
 *
 * A batch's sprites are sorted by kind: by the first map that shows their sheet, by size and by
 * segment, with those that no map shows last. Each run of one kind is cut into blocks, which are
 * encoded in parallel. layout.c later gives the blocks their order and their places.
 *
 * A segment is a run of a sheet's sprites that no block reaches out of. So when a map starts or
 * stops showing a tile, the blocks of all other segments keep their bytes.
 */
#include "bake/textures/atlas.h"
#include "bake/textures/encoding.h"
#include "support/cache.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    BLOCK_SLOTS = TL_ART_SLOT + 1,
    /* Small blocks spare a view what it does not show; large ones pack better. */
    SHOWN_BLOCK_PIXELS = 16384,
    UNUSED_BLOCK_PIXELS = 65536,
    SEGMENT_SPRITES = 512,
    SMALL_SHEET_SPRITES = 32 /* sheets with fewer share segments, as a collection's images do */
};

typedef struct queued_sprite {
    uint32_t first_map; /* that shows its sheet; UINT32_MAX if no map shows the sprite */
    uint32_t segment, sprite;
    uint8_t width, height;
} queued_sprite;

typedef ARRAY(queued_sprite) sprite_queue;

/* ---- Planning ---- */

/* Sprites that are equal by this may share a block. */
static int compare_kinds(const queued_sprite *a, const queued_sprite *b) {
    if (a->first_map != b->first_map)
        return COMPARE(a->first_map, b->first_map);
    if (a->height != b->height)
        return COMPARE(b->height, a->height);
    return a->width != b->width ? COMPARE(b->width, a->width) : COMPARE(a->segment, b->segment);
}

static int compare_packing_order(const void *left, const void *right) {
    const queued_sprite *a = left, *b = right;
    const int kind = compare_kinds(a, b);
    return kind ? kind : COMPARE(a->sprite, b->sprite);
}

/* The segment's first sprite. What the only map of a file shows is one segment, which saves room.
 */
static uint32_t segment_of(const atlas *all, uint32_t index) {
    const sprite *item = &all->sprites.items[index];
    const sheet *owner = &all->sheets.items[item->sheet];
    if (item->last_map && all->map_count == 1)
        return 0;
    const bool is_small = owner->grid.count * owner->slices < SMALL_SHEET_SPRITES;
    const uint32_t start = is_small ? 0 : owner->first_sprite;
    return index - (index - start) % SEGMENT_SPRITES;
}

static sprite_queue queue_sprites(const atlas *all, const word_array *sprites) {
    sprite_queue queue = {0};
    ARRAY_RESERVE(queue, sprites->count);
    for (size_t i = 0; i < sprites->count; i++) {
        const sprite *item = &all->sprites.items[sprites->items[i]];
        const uint32_t first_map = all->sheets.items[item->sheet].shown_by.first;
        ARRAY_ADD(queue, (queued_sprite){.first_map = item->last_map ? first_map : UINT32_MAX,
                                         .segment = segment_of(all, sprites->items[i]),
                                         .sprite = sprites->items[i],
                                         .width = item->width,
                                         .height = item->height});
    }
    ARRAY_SORT(queue, compare_packing_order);
    return queue;
}

/* How many such sprites a block may hold: whole rows of them, if there is more than one. */
static uint32_t block_capacity(const queued_sprite *first) {
    const uint32_t most_columns = TL_BLOCK_MAX / (first->width + 2u);
    const uint32_t most_rows = TL_BLOCK_MAX / (first->height + 2u);
    const uint32_t target =
        first->first_map == UINT32_MAX ? UNUSED_BLOCK_PIXELS : SHOWN_BLOCK_PIXELS;
    uint32_t count = target / ((uint32_t)first->width * first->height);
    count = count < 1 ? 1 : count > BLOCK_SLOTS ? BLOCK_SLOTS : count;
    count = count < most_columns * most_rows ? count : most_columns * most_rows;
    return count > most_columns ? count - count % most_columns : count;
}

/* As wide as may be, with few empty places. */
static tl_block_record shape_block(const queued_sprite *first, uint32_t count) {
    const uint32_t most_columns = TL_BLOCK_MAX / (first->width + 2u);
    const uint32_t rows = (count + most_columns - 1) / most_columns;
    return (tl_block_record){.width = first->width,
                             .height = first->height,
                             .count = (uint16_t)count,
                             .columns = (uint8_t)((count + rows - 1) / rows)};
}

static void plan_blocks(atlas *all, const sprite_queue *queue) {
    const queued_sprite *queued = queue->items;
    uint32_t *order = allocate_dirty(queue->count, sizeof *order); /* block by block */
    for (size_t i = 0; i < queue->count; i++)
        order[i] = queued[i].sprite;
    for (size_t first = 0, end = 0; first < queue->count;) {
        while (end < queue->count && !compare_kinds(&queued[first], &queued[end]))
            end++;
        const uint32_t count =
            gather_block(all, &order[first], end - first, block_capacity(&queued[first]));
        if (all->blocks.count > TL_ART_BLOCK >> TL_ART_BLOCK_SHIFT)
            fail(NOWHERE, "the tilesets have too many tiles for one level file");
        ARRAY_ADD(all->blocks, (packed_block){.shape = shape_block(&queued[first], count),
                                              .sprites = &order[first]});
        first += count;
    }
}

/* ---- Encoding ---- */

typedef struct block_plane {
    const atlas *all;
    const uint32_t *sprites;
    size_t plane;
    tl_block_record shape;
} block_plane;

/* Gives an encoded_plane. A companion's plane that is all zeros takes no bytes. */
static void *encode_pixels(void *argument) {
    const block_plane *from = argument;
    tl_block_record block = from->shape;
    const size_t area = (size_t)block.width * block.height, count = area * block.count;
    uint32_t *pixels = allocate_dirty(count, sizeof *pixels);
    for (size_t slot = 0; slot < block.count; slot++)
        copy_sprite(from->all, from->sprites[slot], from->plane, pixels + slot * area);
    encoded_plane *result = NEW(encoded_plane);
    if (from->plane == COLOR_PLANE || !are_all_zero(pixels, count))
        result->bytes = encode_block(&block, pixels);
    discard(pixels, count * sizeof *pixels);
    result->colors = block.colors;
    result->encoding = block.encoding;
    return result;
}

/* `sprite_hash` stands for all its sprites, in order. */
static encoded_plane encode_plane(block_plane from, digest sprite_hash) {
    digest key = cache_key("block");
    const uint64_t numbers[] = {sprite_hash.low, sprite_hash.high, from.plane};
    digest_add(&key, numbers, sizeof numbers);
    return *(const encoded_plane *)cached(key, RESULT_IS_READ, encode_pixels, &from);
}

typedef struct new_blocks {
    const atlas *all;
    packed_block *items;
} new_blocks;

static void encode_planned(void *context, size_t index) {
    const atlas *all = ((const new_blocks *)context)->all;
    packed_block *block = &((const new_blocks *)context)->items[index];
    digest hashes[BLOCK_SLOTS];
    for (size_t slot = 0; slot < block->shape.count; slot++)
        hashes[slot] = all->sprites.items[block->sprites[slot]].hash;
    block->sprite_hash = digest_of(hashes, block->shape.count * sizeof *hashes);
    block->planes = allocate(all->plane_count, sizeof *block->planes);
    for (size_t plane = 0; plane < all->plane_count; plane++)
        block->planes[plane] = encode_plane((block_plane){all, block->sprites, plane, block->shape},
                                            block->sprite_hash);
}

void pack_sprites(atlas *all, const word_array *sprites) {
    if (!sprites->count)
        return;
    const size_t first = all->blocks.count;
    const sprite_queue queue = queue_sprites(all, sprites);
    plan_blocks(all, &queue);
    discard(queue.items, queue.capacity * sizeof *queue.items);
    parallel_for(NULL, all->blocks.count - first, encode_planned,
                 &(new_blocks){all, all->blocks.items + first});
}
