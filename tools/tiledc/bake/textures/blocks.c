/* Gathers sprites into blocks, so that those that are needed together are unpacked together.
 *
 *   1. A batch's sprites are sorted by the maps that show their sheets, and cut into page groups.
 *      No page is shared between groups.
 *   2. Each group is sorted by size, tallest first, with the sprites that no map shows last. Each
 *      run of one size and segment is cut into blocks, and the group's blocks are placed on pages.
 *   3. The blocks are encoded in parallel. After the last batch, their bytes are laid out.
 *
 * A segment is a run of a sheet's sprites that no block reaches out of. So when a map starts or
 * stops showing a tile, the blocks of all other segments keep their bytes.
 */
#include "bake/textures/atlas.h"
#include "bake/textures/encoding.h"
#include "support/cache.h"
#include "support/memory.h"
#include "support/parallel.h"

#include <string.h>
#include <xxhash.h>

enum {
    BLOCK_SLOTS = TL_ART_SLOT + 1,
    /* Small blocks spare a view what it does not show; large ones pack better. */
    SHOWN_BLOCK_PIXELS = 16384,
    UNUSED_BLOCK_PIXELS = 65536,
    /* Sprites that differ in who shows them share a page only while it is as small as this. */
    MIXED_PAGE_PIXELS = 512 * 512,
    SEGMENT_SPRITES = 512,
    SMALL_SHEET_SPRITES = 32 /* sheets with fewer share segments, as a collection's images do */
};

typedef struct queued_sprite {
    map_set shown_by;
    uint32_t page_group, segment, sprite;
    uint8_t width, height;
    bool is_unused; /* no map shows it */
} queued_sprite;

typedef struct encoded_plane {
    buffer bytes;
    uint32_t colors;
    uint8_t encoding;
} encoded_plane;

typedef struct block_plan {
    const uint32_t *sprites; /* one for each of its slots */
    encoded_plane *planes;
    uint64_t hash; /* of its place and its pixels */
} block_plan;

struct packer {
    atlas *atlas;
    textures *out;
    uint32_t page_size;
    ARRAY(block_plan) plans; /* beside the blocks */
    /* Of the batch at hand */
    ARRAY(queued_sprite) queue;
    size_t first_block;
};

/* For sorting: the empty set comes after all others. */
static uint32_t first_map_or_last(const map_set *maps) {
    return maps->first ? maps->first : UINT32_MAX;
}

static int compare_map_sets(const void *left, const void *right) {
    const queued_sprite *a = left, *b = right;
    if (a->shown_by.first != b->shown_by.first)
        return COMPARE(first_map_or_last(&a->shown_by), first_map_or_last(&b->shown_by));
    if (a->is_unused != b->is_unused)
        return COMPARE(a->is_unused, b->is_unused);
    return COMPARE(a->shown_by.hash, b->shown_by.hash);
}

/* Sprites that are equal by this may share a block. */
static int compare_kinds(const queued_sprite *a, const queued_sprite *b) {
    if (a->page_group != b->page_group)
        return COMPARE(a->page_group, b->page_group);
    if (a->is_unused != b->is_unused)
        return COMPARE(a->is_unused, b->is_unused);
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

static void queue_sprites(packer *state, const word_array *sprites) {
    state->queue.count = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        const sprite *item = &state->atlas->sprites.items[sprites->items[i]];
        ARRAY_ADD(state->queue,
                  (queued_sprite){.shown_by = state->atlas->sheets.items[item->sheet].shown_by,
                                  .segment = segment_of(state->atlas, sprites->items[i]),
                                  .sprite = sprites->items[i],
                                  .width = item->width,
                                  .height = item->height,
                                  .is_unused = !item->last_map});
    }
}

/* Takes the sprites in runs that the same maps show. A run joins the group before it if they have
 * the same first map, or it has none, and together they are small. */
static void form_page_groups(packer *state) {
    ARRAY_SORT(state->queue, compare_map_sets);
    queued_sprite *queue = state->queue.items;
    uint32_t page_group = 0;
    uint64_t group_area = 0;
    for (size_t first = 0, end = 0; first < state->queue.count; first = end) {
        uint64_t area = 0;
        for (; end < state->queue.count && !compare_map_sets(&queue[first], &queue[end]); end++)
            area += (uint64_t)(queue[end].width + 2) * (uint64_t)(queue[end].height + 2);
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
    ARRAY_SORT(state->queue, compare_packing_order);
}

/* How many such sprites a block may hold: whole rows of them, if there is more than one. */
static uint32_t block_capacity(const queued_sprite *first) {
    const uint32_t most_columns = TL_BLOCK_MAX / (first->width + 2u);
    const uint32_t most_rows = TL_BLOCK_MAX / (first->height + 2u);
    const uint32_t target = first->is_unused ? UNUSED_BLOCK_PIXELS : SHOWN_BLOCK_PIXELS;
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

static void plan_blocks(packer *state) {
    const queued_sprite *queue = state->queue.items;
    uint32_t *order = allocate_dirty(state->queue.count, sizeof *order); /* block by block */
    for (size_t i = 0; i < state->queue.count; i++)
        order[i] = queue[i].sprite;
    size_t group_start = state->plans.count;
    for (size_t first = 0, end = 0; first < state->queue.count;) {
        while (end < state->queue.count && !compare_kinds(&queue[first], &queue[end]))
            end++;
        uint32_t *sprites = &order[first];
        const uint32_t count =
            gather_block(state->atlas, sprites, end - first, block_capacity(&queue[first]));
        const tl_block_record block = shape_block(&queue[first], count);
        if (state->plans.count > TL_ART_BLOCK >> TL_ART_BLOCK_SHIFT)
            fail(NOWHERE, "the tilesets have too many tiles for one level file");
        for (uint32_t slot = 0; slot < block.count; slot++) {
            sprite *item = &state->atlas->sprites.items[sprites[slot]];
            item->art = TL_ART_SPRITE | (item->is_opaque ? TL_ART_OPAQUE : 0) |
                        (uint32_t)state->plans.count << TL_ART_BLOCK_SHIFT | slot;
        }
        ARRAY_ADD(state->out->blocks, block);
        ARRAY_ADD(state->plans, (block_plan){.sprites = sprites});
        first += block.count;
        if (first == state->queue.count || queue[first].page_group != queue[first - 1].page_group) {
            place_blocks(state->out, group_start, state->page_size);
            group_start = state->plans.count;
        }
    }
}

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

static void encode_planned(void *context, size_t index) {
    const packer *state = context;
    const atlas *all = state->atlas;
    const tl_block_record *block = &state->out->blocks.items[state->first_block + index];
    block_plan *plan = &state->plans.items[state->first_block + index];
    digest hashes[BLOCK_SLOTS];
    for (size_t slot = 0; slot < block->count; slot++)
        hashes[slot] = all->sprites.items[plan->sprites[slot]].hash;
    const digest sprite_hash = digest_of(hashes, block->count * sizeof *hashes);
    const uint16_t layout[] = {block->x, block->y, block->columns};
    plan->hash = XXH3_64bits_withSeed(layout, sizeof layout, sprite_hash.low);

    plan->planes = allocate(all->plane_count, sizeof *plan->planes);
    for (size_t plane = 0; plane < all->plane_count; plane++)
        plan->planes[plane] =
            encode_plane((block_plane){all, plan->sprites, plane, *block}, sprite_hash);
}

static void hash_page(const packer *state, tl_page_record *page) {
    uint64_t hash = 0;
    for (size_t i = page->blocks.first; i < page->blocks.first + page->blocks.count; i++)
        hash = XXH3_64bits_withSeed(&state->plans.items[i].hash, sizeof hash, hash);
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
static void lay_out_bytes(const packer *state) {
    static const uint8_t padding[TL_PIXELS_PADDING];
    textures *out = state->out;
    uint32_t size = 0;
    for (size_t plane = 0; plane < state->atlas->plane_count; plane++) {
        for (size_t i = 0; i < state->plans.count; i++) {
            const encoded_plane *from = &state->plans.items[i].planes[plane];
            if (from->bytes.count > UINT32_MAX - TL_PIXELS_PADDING - size)
                fail(NOWHERE, "the textures pass the 4 GiB that a level file can hold");
            record_plane(out, i, plane, from, (tl_span){size, (uint32_t)from->bytes.count});
            ARRAY_ADD(out->pixels, (byte_range){from->bytes.items, from->bytes.count});
            size += (uint32_t)from->bytes.count;
        }
    }
    if (state->plans.count)
        ARRAY_ADD(out->pixels, (byte_range){padding, sizeof padding});
}

packer *begin_packing(atlas *all, uint32_t page_size, textures *out) {
    return copy_bytes(&(packer){.atlas = all, .out = out, .page_size = page_size}, sizeof(packer));
}

void pack_sprites(packer *state, const word_array *sprites) {
    state->first_block = state->plans.count;
    queue_sprites(state, sprites);
    form_page_groups(state);
    plan_blocks(state);
    parallel_for(NULL, state->plans.count - state->first_block, encode_planned, state);
}

void end_packing(packer *state) {
    for (size_t i = 0; i < state->out->pages.count; i++)
        hash_page(state, &state->out->pages.items[i]);
    lay_out_bytes(state);
}
