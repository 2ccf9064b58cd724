/* Gathers sprites into blocks, so that those that are needed together are unpacked together. */
#include "bake/textures/encoding.h"
#include "bake/textures/parts.h"
#include "support/memory.h"
#include "support/parallel.h"

#include <string.h>
#include <xxhash.h>

enum {
    /* Small blocks spare a view what it does not show; large ones pack better. */
    SHOWN_BLOCK_PIXELS = 16384,
    SPARE_BLOCK_PIXELS = 65536,
    /* Sprites that differ in who shows them share a page only while it is as small as this. */
    MIXED_PAGE_PIXELS = 512 * 512
};

/* A sprite's place in the queue. A family has pages of its own. */
typedef struct entry {
    audience audience;
    uint32_t family, sprite;
    uint8_t width, height;
    bool is_spare; /* no map shows it */
} entry;

typedef struct block_plan {
    const entry *entries;
    buffer bytes;
    uint64_t hash;
} block_plan;

typedef struct packer {
    atlas *atlas;
    textures *out;
    ARRAY(entry) entries;
    ARRAY(block_plan) plans; /* beside the blocks */
} packer;

static int compare_audiences(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (a->audience.first != b->audience.first) /* The empty audience comes last. */
        return COMPARE(a->audience.first - 1, b->audience.first - 1);
    if (a->is_spare != b->is_spare)
        return COMPARE(a->is_spare, b->is_spare);
    return COMPARE(a->audience.hash, b->audience.hash);
}

static int compare_kinds(const entry *a, const entry *b) {
    if (a->family != b->family)
        return COMPARE(a->family, b->family);
    if (a->is_spare != b->is_spare)
        return COMPARE(a->is_spare, b->is_spare);
    return a->height != b->height ? COMPARE(b->height, a->height) : COMPARE(b->width, a->width);
}

static int compare_turns(const void *left, const void *right) {
    const entry *a = left, *b = right;
    const int kind = compare_kinds(a, b);
    return kind ? kind : COMPARE(a->sprite, b->sprite);
}

static void queue_sprites(packer *state) {
    for (uint32_t i = 0; i < state->atlas->sprites.count; i++) {
        const sprite *item = &state->atlas->sprites.items[i];
        if (item->is_kept && item->original == i)
            ARRAY_ADD(state->entries,
                      (entry){.audience = state->atlas->sheets.items[item->sheet].audience,
                              .sprite = i,
                              .width = item->width,
                              .height = item->height,
                              .is_spare = !item->last_map});
    }
}

static void found_families(packer *state) {
    ARRAY_SORT(state->entries, compare_audiences);
    entry *entries = state->entries.items;
    uint32_t family = 0;
    uint64_t family_area = 0;
    for (size_t first = 0, end = 0; first < state->entries.count; first = end) {
        uint64_t area = 0;
        for (; end < state->entries.count && !compare_audiences(&entries[first], &entries[end]);
             end++)
            area += (uint64_t)(entries[end].width + 2) * (uint64_t)(entries[end].height + 2);
        const uint32_t first_map = entries[first].audience.first;
        const bool is_stranger =
            first && first_map && first_map != entries[first - 1].audience.first;
        if (is_stranger || family_area + area > MIXED_PAGE_PIXELS) {
            family++;
            family_area = 0;
        }
        family_area += area;
        for (size_t i = first; i < end; i++)
            entries[i].family = family;
    }
    ARRAY_SORT(state->entries, compare_turns);
}

/* Shapes a block for up to `waiting` sprites: as wide as may be, with few empty places. */
static tl_block_record shape_block(const entry *first, size_t waiting) {
    const uint32_t most_columns = TL_BLOCK_MAX / (first->width + 2u);
    const uint32_t most_rows = TL_BLOCK_MAX / (first->height + 2u);
    const uint32_t target = first->is_spare ? SPARE_BLOCK_PIXELS : SHOWN_BLOCK_PIXELS;
    uint32_t count = target / ((uint32_t)first->width * first->height);
    count = count < 1 ? 1 : count > 256 ? 256 : count;
    count = count < most_columns * most_rows ? count : most_columns * most_rows;
    if (count >= waiting)
        count = (uint32_t)waiting;
    else if (count > most_columns)
        count -= count % most_columns;
    const uint32_t rows = (count + most_columns - 1) / most_columns;
    return (tl_block_record){.width = first->width,
                             .height = first->height,
                             .count = (uint16_t)count,
                             .columns = (uint8_t)((count + rows - 1) / rows)};
}

static void plan_blocks(packer *state, uint32_t page_size) {
    const entry *entries = state->entries.items;
    size_t family_start = 0;
    for (size_t first = 0, end = 0; first < state->entries.count;) {
        while (end < state->entries.count && !compare_kinds(&entries[first], &entries[end]))
            end++;
        const tl_block_record block = shape_block(&entries[first], end - first);
        if (state->plans.count > TL_ART_BLOCK >> 8)
            fail(NOWHERE, "the tilesets have too many tiles for one level file");
        for (uint32_t slot = 0; slot < block.count; slot++) {
            sprite *item = &state->atlas->sprites.items[entries[first + slot].sprite];
            item->art = TL_ART_SPRITE | (item->is_opaque ? TL_ART_OPAQUE : 0) |
                        (uint32_t)state->plans.count << 8 | slot;
        }
        ARRAY_ADD(state->out->blocks, block);
        ARRAY_ADD(state->plans, (block_plan){.entries = &entries[first]});
        first += block.count;
        if (first == state->entries.count || entries[first].family != entries[first - 1].family) {
            place_blocks(state->out, family_start, page_size);
            family_start = state->plans.count;
        }
    }
}

static void encode_planned(void *context, size_t index) {
    const packer *state = context;
    tl_block_record *block = &state->out->blocks.items[index];
    block_plan *plan = &state->plans.items[index];
    const size_t area = (size_t)block->width * block->height;
    uint32_t *pixels = allocate_dirty(area * block->count, 4);
    const uint16_t layout[] = {block->x, block->y, block->columns};
    plan->hash = XXH3_64bits(layout, sizeof layout);
    for (size_t slot = 0; slot < block->count; slot++) {
        const uint32_t which = plan->entries[slot].sprite;
        copy_sprite(state->atlas, which, pixels + slot * area);
        plan->hash = XXH3_64bits_withSeed(&state->atlas->sprites.items[which].hash, 8, plan->hash);
    }
    plan->bytes = encode_block(block, pixels);
    discard(pixels, area * block->count * 4);
}

static void store_page(packer *state, tl_page_record *page) {
    buffer *pixels = &state->out->pixels;
    uint64_t hash = 0;
    for (size_t i = page->blocks.first; i < page->blocks.first + page->blocks.count; i++) {
        const block_plan *plan = &state->plans.items[i];
        if (plan->bytes.count > UINT32_MAX - pixels->count)
            fail(NOWHERE, "the textures pass the 4 GiB that a level file can hold");
        state->out->blocks.items[i].bytes =
            (tl_span){(uint32_t)pixels->count, (uint32_t)plan->bytes.count};
        buffer_append(pixels, plan->bytes.items, plan->bytes.count);
        discard(plan->bytes.items, plan->bytes.capacity);
        hash = XXH3_64bits_withSeed(&plan->hash, sizeof plan->hash, hash);
    }
    page->hash[0] = (uint32_t)hash;
    page->hash[1] = (uint32_t)(hash >> 32);
}

void pack_sprites(atlas *all, uint32_t page_size, textures *out) {
    packer state = {.atlas = all, .out = out};
    queue_sprites(&state);
    found_families(&state);
    plan_blocks(&state, page_size);
    parallel_for("packing textures", state.plans.count, encode_planned, &state);

    size_t size = TL_PIXELS_PADDING;
    for (size_t i = 0; i < state.plans.count; i++)
        size += state.plans.items[i].bytes.count;
    ARRAY_RESERVE(out->pixels, size);
    for (size_t i = 0; i < out->pages.count; i++)
        store_page(&state, &out->pages.items[i]);
    if (out->blocks.count)
        buffer_append(&out->pixels, (uint8_t[TL_PIXELS_PADDING]){0}, TL_PIXELS_PADDING);
}
